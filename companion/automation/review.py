"""Checking triggers against their scene: when they are written, and when what they name comes or goes."""

from typing import Any

from companion.automation import names
from companion.automation.allowance import Allowance
from companion.automation.index import Index
from companion.automation.occurrences import Changes
from companion.engine import Turn
from companion.engine.editing import merge, without_nulls
from companion.engine.stage import system_for
from protocol.base import Json
from protocol.errors import Refusal, validate
from protocol.scene import LISTS, Header, Token
from protocol.triggers import PLACEHOLDER, Action, CommandAction, Trigger, WebhookAction

_BLANKS: dict[str, Json] = {
    "walls": {"a": [0, 0], "b": [1, 0], "door": "closed"},
    "zones": {"polygon": [[0, 0], [1, 0], [0, 1]]},
    "triggers": {"when": {"event": "custom"}, "do": [{"type": "halt"}]},
}
"""What to try a patch on, when it is not yet known what it will change."""


def needs_review(changes: Changes) -> bool:
    """False for a step, at little cost."""
    for (kind, _), (before, after) in changes.items():  # noqa: SIM110 (`any` takes twice as long)
        if kind != "tokens" or before is None or after is None:
            return True
    return False


def review(turn: Turn, index: Index, changes: Changes, allowance: Allowance) -> None:
    """Raises a Refusal for a trigger that cannot work as it is written."""
    affected: set[str] = set()
    for (kind, id), (before, after) in changes.items():
        if kind == "triggers" and after:
            try:
                _accept(turn, before, after, allowance, is_new_scene(changes))
            except Refusal as refusal:
                raise Refusal(refusal.code, f"triggers[{id!r}].{refusal.message}") from None
        if kind in LISTS and (not before or not after or kind == "walls"):
            affected.update(index.mentioned.get(id, ()))
    for id in sorted(affected):
        _follow(turn, turn.scene.triggers[id], allowance)


def is_new_scene(changes: Changes) -> bool:
    return ("header", "") in changes and changes["header", ""][0] is None


def _accept(turn: Turn, before: Trigger | None, trigger: Trigger, allowance: Allowance, new_scene: bool) -> None:
    scene, absent = turn.scene, _absent(turn, trigger)
    excused = {*trigger.missing, *(before.missing if before else ())}
    for mention in absent:
        if mention.id not in excused:
            raise Refusal("not-found", f"{mention.field}: {scene.missing(mention.what, mention.id).message}")
    for number, action in enumerate(trigger.do):
        try:
            if not before or action not in before.do:
                _try(turn, action, allowance, new_scene)
        except Refusal as refusal:
            raise Refusal(refusal.code, f"do[{number}]: {refusal.message}") from None
    if trigger.rearm:
        turn.set("fired", trigger.id, None)
    _keep(turn, trigger, absent)


def _try(turn: Turn, action: Action, allowance: Allowance, new_scene: bool) -> None:
    """Check what the action's own model cannot."""
    if isinstance(action, WebhookAction):
        allowance.check_target(action.to)
    if not isinstance(action, CommandAction):
        return
    for field, id in names.ids_in(action):
        if id == "{group}" and field not in ("tokens", "ids"):
            raise Refusal("invalid", f"{field}: {{group}} is several tokens, and this takes one.")
    for kind, patch in names.patches_in(action):
        _try_patch(turn, kind, patch)
    fields: dict[str, Any] = action.model_extra or {}
    if action.type == "set-scene":
        _try_header(turn.scene.header, fields)
    if action.type == "transfer" and fields["to"] == turn.scene.id:
        raise Refusal("invalid", "to: that is the same scene; use `move` with `teleport`.")
    # Floors lead to each other, so the first to be created has to name one that does not exist yet.
    if action.type == "transfer" and not new_scene:
        turn.transaction.open_scene(fields["to"])


def _try_header(header: Header, patch: Json) -> None:
    base: Json = header.plain() | ({"options": {}} if "ruleset" in patch else {})
    changed = validate(Header, merge(base, patch))
    system_for(changed.model_copy(update={"options": without_nulls(changed.options)}))


def _try_patch(turn: Turn, kind: str, patch: Json) -> None:
    old = None if PLACEHOLDER.fullmatch(patch["id"]) else turn.scene.tables[kind].get(patch["id"])
    base = old.plain() if old else _BLANKS.get(kind, {"at": [0, 0]})
    thing = validate(LISTS[kind], merge(base, patch), f"{kind}[{patch['id'][:60]!r}]")
    if isinstance(thing, Token):
        turn.stage.verdicts.profile(thing)


def _follow(turn: Turn, trigger: Trigger, allowance: Allowance) -> None:
    """Something that it names has come or gone."""
    absent = _absent(turn, trigger)
    live = trigger.enabled and not (trigger.fires == "once" and trigger.id in turn.scene.fired)
    for mention in absent if live else ():
        awaited = mention.field == "when.subject" and trigger.when.event == "things-removed"
        transferred = any(mention.id in scene.tokens for scene in turn.transaction.turns)
        if mention.id not in trigger.missing and not awaited and not transferred:
            allowance.complain(turn, trigger.id, f"{mention.field}: The {mention.what} {mention.id!r} is gone.")
    _keep(turn, trigger, absent)


def _absent(turn: Turn, trigger: Trigger) -> list[names.Mention]:
    return [mention for mention in names.mentions(trigger) if not mention.is_in(turn.scene)]


def _keep(turn: Turn, trigger: Trigger, absent: list[names.Mention]) -> None:
    """The list travels in an export, so that a scene with a dangling trigger can still be imported."""
    missing = tuple(sorted({mention.id for mention in absent}))
    if trigger.rearm or missing != trigger.missing:
        turn.set("triggers", trigger.id, trigger.model_copy(update={"missing": missing, "rearm": False}))
