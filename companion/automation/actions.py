"""Carrying out one firing of a trigger."""

import re
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from companion.automation import mentions
from companion.automation.occurrences import Occurrence
from companion.engine import CommandContext, Scene, group_of, run_for_trigger, within_a_whisper, work
from companion.views import PlayerKnowledge
from protocol.catalog import parse_change
from protocol.commands import AddCreature, CloseUp, Duplicate, March, Move, Put, SceneCommand
from protocol.errors import Refusal
from protocol.notices import Custom, TriggerFailed, TriggerFired, Whisper
from protocol.scene import PARTY
from protocol.telling import Names, capital
from protocol.triggers import PLACEHOLDER, Action, CommandAction, CustomAction, Trigger, WebhookAction, WhisperAction

_MOST_LISTED = 100
"""How many tokens are kept for a trigger that always fires."""
_NEW_IDS: dict[type[SceneCommand], str] = {AddCreature: "tokens", Duplicate: "ids"}
"""For each command that names its new things itself, the field of its result that lists them."""
_SENTENCE_START = re.compile(r"(?:^|[.!?]\s|\n)\s*$")


class WebhookRequest(NamedTuple):
    """A `webhook` action. It counts only if `fired` is still among the notices when the command ends."""

    action: WebhookAction
    occurrence: Occurrence
    fired: TriggerFired


@dataclass(slots=True)
class TriggerLog:
    """What triggers have asked for and reported during one command."""

    targets: Collection[str] | None
    """The webhook targets that there are, or None to take any name."""
    requests: list[WebhookRequest] = field(default_factory=list)
    _failures: set[tuple[str, str]] = field(default_factory=set)

    def check_target(self, name: str) -> None:
        if self.targets is not None and name not in self.targets:
            raise Refusal("not-found", f"No webhook target {name!r}; targets are named by the server's host.").worded(
                f"The server's host has set up no webhook called “{name}”."
            )

    def fail(self, ctx: CommandContext, trigger: str, reason: str, explanation: str | None = None) -> None:
        """Tell the GM, once for each trigger and kind of reason."""
        key = trigger, reason.partition(":")[0]
        if key not in self._failures:
            self._failures.add(key)
            ctx.tell(TriggerFailed(trigger=trigger, reason=reason, explanation=explanation))


class Firing:
    """A trigger acting on one occurrence."""

    def __init__(self, ctx: CommandContext, trigger: Trigger, occurrence: Occurrence, log: TriggerLog) -> None:
        self._ctx, self._scene = ctx, ctx.scene
        self._trigger, self._occurrence, self._log = trigger, occurrence, log
        token = occurrence.token
        self._members = [ally.id for ally in ctx.scene.awareness.members(group_of(token))] if token else []
        self._fired = TriggerFired(trigger=trigger.id, token=token.id if token else None, subject=occurrence.subject)
        self._placed: defaultdict[str, dict[str, None]] = defaultdict(dict)
        """The tokens that it has `brought` or `moved`, in order."""

    def price(self) -> int:
        """Of all its actions. One that cannot be put together costs no more, as it will fail."""
        commands = []
        for action in self._trigger.do:
            with suppress(Refusal):
                commands += [self._command_for(action)] if isinstance(action, CommandAction) else []
        return (
            work.ACTION * len(self._trigger.do) + work.IN_A_TRIGGER * len(commands) + work.price(self._scene, commands)
        )

    def run(self) -> None:
        """Record it, and do each action. One that fails is reported, and the rest go on."""
        scene, trigger, earlier = self._scene, self._trigger, self._scene.fired.get(self._trigger.id)
        place, requested = len(self._ctx.notices), len(self._log.requests)
        self._record()
        failed: list[str] = []
        for number, action in enumerate(trigger.do):
            try:
                self._do(action)
            except Refusal as refusal:
                if any(fault.path.startswith("dice[") for fault in refusal.faults):
                    raise  # A mistyped die is the fault of the command that brought it.
                failed.append(action.type)
                self._log.fail(self._ctx, trigger.id, f"do[{number}]: {refusal.message}", refusal.words)
        if self._placed:
            self._amend(place, requested)
        # Stairs that took nobody must work next time, and so must a trigger that did nothing at all.
        if trigger.id in scene.triggers and (len(failed) == len(trigger.do) or "transfer" in failed):
            scene.fired.set(trigger.id, earlier)

    def _record(self) -> None:
        trigger, token = self._trigger, self._occurrence.token
        fired = self._scene.fired.get(trigger.id)
        tokens = fired or ()
        if token and token.id not in tokens and (trigger.fires != "always" or len(tokens) < _MOST_LISTED):
            tokens = (*tokens, token.id)
        if tokens != fired:
            self._scene.fired.set(trigger.id, tokens)
        self._ctx.tell(self._fired)

    def _amend(self, place: int, requested: int) -> None:
        """Its notice comes before all that it causes, and so was told before it had placed anyone."""
        told, requests = self._fired, self._log.requests
        self._ctx.notices[place] = whole = told.model_copy(update={how: [*ids] for how, ids in self._placed.items()})
        for number, (action, occurrence, fired) in enumerate(requests[requested:], requested):
            cause = occurrence._replace(notice=whole) if occurrence.notice is told else occurrence
            requests[number] = WebhookRequest(action, cause, whole if fired is told else fired)

    def _do(self, action: Action) -> None:
        match action:
            case WhisperAction():
                self._whisper(action)
            case CustomAction():
                given = {"data": self._with_ids(action.data), "public": action.public}
                fields = {name: value for name, value in given.items() if value}
                parties = {"token": self._fired.token, "subject": self._fired.subject}
                self._ctx.tell(Custom.model_validate({"name": action.name, **fields, **parties}))
            case WebhookAction():
                self._log.check_target(action.to)
                self._log.requests.append(WebhookRequest(action, self._occurrence, self._fired))
            case CommandAction():
                for mention in mentions.needed_by(action):
                    if not mention.is_in(self._scene):
                        raise self._scene.missing(mention.what, mention.id)
                self._give(self._command_for(action))
            case _:
                self._ctx.halt = True

    def _give(self, command: SceneCommand) -> None:
        """Run a command, and note whom it places."""
        scene = self._scene
        before = {id: scene.tokens.get(id) for id in _tokens_placed_by(command)}
        result = run_for_trigger(self._ctx, command)
        for id in result[_NEW_IDS[type(command)]] if type(command) in _NEW_IDS else before:
            if scene.is_in_play(id):
                if not (was := before.get(id)) or was.staged:
                    self._placed["brought"][id] = None
                elif was.at != scene.tokens[id].at:
                    self._placed["moved"][id] = None

    def _command_for(self, action: CommandAction) -> SceneCommand:
        members = self._in_file() if action.type in ("march", "close-up") else self._members
        return parse_change(mentions.aimed(action, self._id_for, members), self._scene.id)

    def _in_file(self) -> list[str]:
        """The group in its marching order. Those with no place in it come last."""
        places = {id: self._scene.tokens[id].order for id in self._members if id in self._scene.tokens}
        return sorted(places, key=lambda id: (places[id] is None, places[id] or 0, id))

    def _id_for(self, placeholder: str) -> str:
        token = self._occurrence.token
        ids = {"observer": token.id, "group": self._scene.group_name(token)} if token else {}
        id = ids.get(placeholder, self._occurrence.subject if placeholder == "subject" else None)
        if id is None:
            raise Refusal("not-found", f"There was no {{{placeholder}}} this time.").worded(
                "Nobody set it off this time, so it had nobody to act on."
            )
        return id

    def _with_ids(self, value: Any) -> Any:
        if isinstance(value, str):
            return PLACEHOLDER.sub(lambda found: self._id_for(found[1]), value)
        if isinstance(value, dict):
            return {key: self._with_ids(item) for key, item in value.items()}
        return [self._with_ids(item) for item in value] if isinstance(value, list) else value

    def _whisper(self, action: WhisperAction) -> None:
        scene, occurrence = self._scene, self._occurrence
        parties = self._named_readers(action) if action.tokens else self._readers(action.to)
        if not parties:
            self._ctx.tell(Whisper(text=fill(action.text, occurrence, scene, None, False)))
        reached = set(within_a_whisper(scene, [id for _, readers in parties for id in readers]))
        for lead, readers in parties:
            kin = lead == self._fired.token or lead in self._members
            versions: defaultdict[str, list[str]] = defaultdict(list)
            for reader in readers:
                versions[fill(action.text, occurrence, scene, PlayerKnowledge(scene, [reader]), kin)].append(reader)
            for text, ids in versions.items():
                whisper = Whisper(text=text, token=lead, readers=ids)
                unplayed = [id for id in ids if id not in reached and not _may_have_just_left(scene, id)]
                self._ctx.tell(whisper.model_copy(update={"unplayed": unplayed}) if unplayed else whisper)

    def _named_readers(self, action: WhisperAction) -> list[tuple[str, list[str]]]:
        ids = mentions.aimed(action, self._id_for, self._members)["tokens"]
        return [(self._scene.token(id).id, [id]) for id in ids]

    def _readers(self, to: str) -> list[tuple[str, list[str]]]:
        """For each group, a member to address it to, and those whose seats get it. Nothing for the GM alone."""
        scene = self._scene
        if to == "everyone":
            playing = {group_of(scene.tokens[id]) for id in scene.holders if scene.is_in_play(id)} | {PARTY}
            groups = sorted([token.id for token in scene.awareness.members(group)] for group in playing)
            return [(members[0], members) for members in groups if members]
        lead = self._fired.subject if to == "subject" else self._fired.token
        if to == "gm" or lead is None or (to == "subject" and lead not in scene.tokens):
            return []
        return [(lead, self._members if to == "group" and self._members else [lead])]


def _may_have_just_left(scene: Scene, id: str) -> bool:
    """The player of a token that this very command took out of play still gets a whisper."""
    return id not in scene.tokens or (scene.tokens[id].staged and id in scene.holders)


def _tokens_placed_by(command: SceneCommand) -> list[str]:
    match command:
        case Move():
            return [command.token]
        case March() | CloseUp():
            return list(command.tokens)
        case Put():
            return [patch["id"] for patch in command.plain().get("tokens", ())]
    return []


def fill(text: str, occurrence: Occurrence, scene: Scene, reader: PlayerKnowledge | None, kin: bool) -> str:
    """Replace the placeholders with what a player, or with None the GM, calls things.

    `kin` says that the reader is of the token concerned's group.
    """
    token = occurrence.token

    def call(id: str | None) -> str:
        if token and id == token.id and (kin or reader is None):
            # By the occurrence, as the token may have left the scene since.
            return Names(lambda _: ("tokens", vars(token))).of(id)
        return reader.names().of(id and reader.handle(id)) if reader else scene.names().of(id, id)

    def replace(found: re.Match[str]) -> str:
        if found[1] == "group" and token and token.group:
            name = token.group if kin or reader is None else "others"
        else:
            name = call(occurrence.subject if found[1] == "subject" else token.id if token else None)
        return capital(name) if _SENTENCE_START.search(text[: found.start()][-8:]) else name

    return PLACEHOLDER.sub(replace, text)
