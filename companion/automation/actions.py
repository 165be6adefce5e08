"""Carrying out one firing of a trigger."""

from collections import defaultdict
from typing import Any, NamedTuple

from companion.automation import names, phrasing
from companion.automation.allowance import Allowance
from companion.automation.occurrence import Occurrence
from companion.engine import Turn, run
from companion.engine.movement import cut
from companion.engine.stage import group_of
from companion.views.vantage import Vantage
from protocol import limits
from protocol.base import Json
from protocol.catalog import parse_change
from protocol.commands import Move
from protocol.errors import Refusal
from protocol.triggers import PLACEHOLDER, Action, CommandAction, CustomAction, Trigger, WebhookAction, WhisperAction

_MOST_LISTED = 100
"""How many tokens are kept for a trigger that always fires."""


class Post(NamedTuple):
    """A `webhook` action. It rides in the `posts` of its `trigger-fired` notice, and so is rolled back with it."""

    action: WebhookAction
    occurrence: Occurrence


class Firing:
    """A trigger acting on one occurrence."""

    def __init__(self, turn: Turn, trigger: Trigger, occurrence: Occurrence, allowance: Allowance) -> None:
        self._turn, self._scene = turn, turn.scene
        self._trigger, self._occurrence, self._allowance = trigger, occurrence, allowance
        token, stage = occurrence.token, turn.stage
        self._group = token and group_of(token)
        self._members = sorted(stage.things[slot].id for slot in stage.members.get(self._group or "", ()))
        self._parties = _present({"token": token and token.id, "subject": occurrence.subject})
        self._posts: list[Post] = []

    def run(self) -> None:
        """Record it, and do each action. One that fails is reported, and the rest go on."""
        self._record()
        for number, action in enumerate(self._trigger.do):
            try:
                self._do(action)
            except Refusal as refusal:
                self._allowance.complain(self._turn, self._trigger.id, f"do[{number}]: {refusal.message}")

    def _record(self) -> None:
        trigger, token = self._trigger, self._occurrence.token
        fired = self._scene.fired.get(trigger.id)
        tokens = fired or []
        if token and token.id not in tokens and (trigger.fires != "always" or len(tokens) < _MOST_LISTED):
            tokens = [*tokens, token.id]
        if tokens != fired:
            self._turn.set("fired", trigger.id, tokens)
        self._turn.tell({"type": "trigger-fired", "trigger": trigger.id, **self._parties}, posts=self._posts)

    def _do(self, action: Action) -> None:
        match action:
            case WhisperAction():
                self._whisper(action)
            case CustomAction():
                event = {"type": "custom", "name": action.name} | _present({"data": self._with_ids(action.data)})
                self._turn.tell(event, public=action.public, **self._parties)
            case WebhookAction():
                self._allowance.check_target(action.to)
                self._posts.append(Post(action, self._occurrence))
            case CommandAction():
                self._command(action)
            case _:
                self._turn.halt = True

    def _command(self, action: CommandAction) -> None:
        for mention in names.needed_by(action):
            if not mention.is_in(self._scene):
                raise self._scene.missing(mention.what, mention.id)
        command = parse_change(names.aimed(action, self._id_for, self._members), self._scene.id)
        if isinstance(command, Move) and not command.teleport:
            self._allowance.walk(len(cut(self._scene.token(command.token).at, command.path, limits.STEPS)))
        with self._turn.nested():
            run(self._turn, command)

    def _id_for(self, placeholder: str) -> str:
        token = self._occurrence.token
        ids = {"observer": token.id, "group": token.group_name} if token else {}
        id = ids.get(placeholder, self._occurrence.subject if placeholder == "subject" else None)
        if id is None:
            raise Refusal("not-found", f"There was no {{{placeholder}}} this time.")
        return id

    def _with_ids(self, value: Any) -> Any:
        if isinstance(value, str):
            return PLACEHOLDER.sub(lambda found: self._id_for(found[1]), value)
        if isinstance(value, dict):
            return {key: self._with_ids(item) for key, item in value.items()}
        return [self._with_ids(item) for item in value] if isinstance(value, list) else value

    def _whisper(self, action: WhisperAction) -> None:
        scene, occurrence = self._scene, self._occurrence
        parties = self._readers(action.to)
        if not parties:
            self._turn.tell({"type": "whisper", "text": phrasing.fill(action.text, occurrence, scene, None, False)})
        for lead, readers in parties:
            kin = lead == self._parties.get("token") or lead in self._members
            versions: defaultdict[str, list[str]] = defaultdict(list)
            for reader in readers:
                vantage = Vantage(scene, [reader] if reader in scene.tokens else [])
                versions[phrasing.fill(action.text, occurrence, scene, vantage, kin)].append(reader)
            for text, ids in versions.items():
                self._turn.tell({"type": "whisper", "text": text, "token": lead}, *ids)

    def _readers(self, to: str) -> list[tuple[str, list[str]]]:
        """For each group, a member to address it to, and those whose seats get it. Nothing for the GM alone."""
        scene, stage = self._scene, self._turn.stage
        if to == "everyone":
            held = {group_of(stage.token(slot)) for slot in stage.profiles if stage.held[slot]}
            groups = sorted(sorted(stage.things[slot].id for slot in stage.members[group]) for group in held)
            return [(members[0], members) for members in groups]
        lead = self._parties.get("subject" if to == "subject" else "token")
        if to == "gm" or lead is None or (to == "subject" and lead not in scene.tokens):
            return []
        return [(lead, self._members if to == "group" and self._members else [lead])]


def _present(fields: Json) -> Json:
    return {key: value for key, value in fields.items() if value}
