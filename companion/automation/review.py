"""Checking triggers against their scene: when they are written, and when what they name comes or goes."""

from typing import Any

from companion.automation import mentions
from companion.automation.actions import TriggerLog
from companion.automation.index import TriggerIndex
from companion.automation.mentions import Mention
from companion.engine import (
    CommandContext,
    NetChanges,
    Scene,
    check_elsewhere,
    merge,
    patched,
    system_for,
    titles,
    without_nulls,
)
from companion.rules.fields import slug
from protocol.base import Json
from protocol.errors import Refusal, validate
from protocol.plain import spaced
from protocol.scene import Header
from protocol.triggers import EFFECT_EVENTS, PLACEHOLDER, Action, CommandAction, Trigger, WebhookAction

_BLANKS: dict[str, Json] = {
    "walls": {"a": [0, 0], "b": [1, 0], "door": "closed"},
    "zones": {"polygon": [[0, 0], [1, 0], [0, 1]]},
    "triggers": {"when": {"event": "custom"}, "do": [{"type": "halt"}]},
}
"""What to try a patch on, when it is not yet known what it will change."""


def review(ctx: CommandContext, index: TriggerIndex, changes: NetChanges, log: TriggerLog, new_scene: bool) -> None:
    """Raises a Refusal for a trigger that cannot work as it is written."""
    scene = ctx.scene
    for id, (before, after) in changes.of(scene.triggers).items():
        try:
            if after and ctx.restoring:
                _keep(scene, after, _absent(scene, after))
            elif after:
                _accept(ctx, before, after, log, new_scene)
        except Refusal as refusal:
            raise refusal.under(f"triggers[{id!r}].") from None
    affected: set[str] = set()
    for table in scene.lists.values():
        for id, (before, after) in changes.of(table).items():
            if not before or not after or table is scene.walls:
                affected.update(index.mentioned.get(id, ()))
    for id in sorted(affected):
        _follow(ctx, scene.triggers[id], log)


def _accept(ctx: CommandContext, before: Trigger | None, trigger: Trigger, log: TriggerLog, new_scene: bool) -> None:
    scene, absent = ctx.scene, _absent(ctx.scene, trigger)
    # What it named before may have left since, in the very command that has its `missing` brought up to date.
    excused = {*trigger.missing, *(mention.id for mention in (_absent(scene, before) if before else ()))}
    for mention in absent:
        if mention.id not in excused:
            raise scene.missing(mention.what, mention.id).under(f"{mention.field}: ")
    when = trigger.when
    if when.event in EFFECT_EVENTS and when.name and (not before or before.when != when):
        _check_effect(scene, "when.name", when.name)
    for number, action in enumerate(trigger.do):
        try:
            if not before or action not in before.do:
                _try(ctx, action, log, new_scene)
        except Refusal as refusal:
            raise refusal.under(f"do[{number}]: ") from None
    if when.event in EFFECT_EVENTS and when.name and when.name != slug(when.name):
        trigger = trigger.model_copy(update={"when": when.model_copy(update={"name": slug(when.name)})})
        scene.triggers.set(trigger.id, trigger)
    if trigger.rearm:
        scene.fired.set(trigger.id, None)
    _keep(scene, trigger, absent)


def _try(ctx: CommandContext, action: Action, log: TriggerLog, new_scene: bool) -> None:
    """Check what the action's own model cannot."""
    scene = ctx.scene
    if isinstance(action, WebhookAction):
        log.check_target(action.to)
    if not isinstance(action, CommandAction):
        return
    for field, id in mentions.ids_in(action):
        if id == "{group}" and field not in ("tokens", "totals", "ids"):
            raise Refusal("invalid", f"{field}: {{group}} is several tokens, and this takes one.").worded(
                "That action takes one creature, and not a whole group."
            )
    for kind, patch in mentions.patches_in(action):
        old = None if PLACEHOLDER.fullmatch(patch["id"]) else scene.lists[kind].get(patch["id"])
        patched(scene, kind, old or _BLANKS.get(kind, {"at": [0, 0]}), patch)
    fields: dict[str, Any] = action.model_extra or {}
    if action.type == "set-scene":
        _try_header(scene.header, {name: value for name, value in fields.items() if name != "running"})
    if action.type == "apply-effect":
        _check_effect(scene, "name", fields["name"])
    if action.type == "check" and (found := PLACEHOLDER.search(fields.get("whisper") or "")):
        raise Refusal("invalid", f"whisper: it is the same for all who pass, so it cannot hold {found[0]}.")
    if action.type == "transfer":
        check_elsewhere(scene, fields["to"])
    # Floors lead to each other, so the first to be created has to name one that does not exist yet.
    if action.type == "transfer" and not new_scene:
        ctx.find_scene(fields["to"])


def _check_effect(scene: Scene, field: str, name: str) -> None:
    if slug(name) not in (effects := scene.awareness.system.effects):
        raise Refusal("invalid", f"{field}: no effect {name!r}. There are: {', '.join(effects)}.").worded(
            f"These rules have no effect called “{spaced(name)}”."
        )


def _try_header(header: Header, patch: Json) -> None:
    base: Json = header.plain() | ({"options": {}} if "ruleset" in patch else {})
    changed = validate(Header, merge(base, patch))
    system_for(changed.model_copy(update={"options": without_nulls(changed.options)}))


def _follow(ctx: CommandContext, trigger: Trigger, log: TriggerLog) -> None:
    """Something that it names has come or gone. A token that took the stairs is expected back."""
    absent = _absent(ctx.scene, trigger)
    live = trigger.enabled and not (trigger.fires == "once" and trigger.id in ctx.scene.fired)
    away = {id for departure in ctx.departures for id in departure.former_ids}
    for mention in absent if live else ():
        awaited = mention.field == "when.subject" and trigger.when.event == "things-removed"
        if mention.id not in trigger.missing and not awaited and mention.id not in away:
            title = titles.title_of(ctx.scene, mention.id)
            reason = f"{mention.field}: The {mention.what} {title or mention.id!r} is gone."
            log.fail(ctx, trigger.id, reason, f"{title or _former_name(ctx.scene, mention)} is gone.")
    _keep(ctx.scene, trigger, absent)


def _former_name(scene: Scene, mention: Mention) -> str:
    """What something that this command removed was called."""
    was = (each.before for each in scene.changes if each.key == mention.id and each.table in scene.lists)
    return next((old.name for old in was if old and old.name), "Something that it names")


def _absent(scene: Scene, trigger: Trigger) -> list[Mention]:
    return [mention for mention in mentions.mentions(trigger) if not mention.is_in(scene)]


def _keep(scene: Scene, trigger: Trigger, absent: list[Mention]) -> None:
    """The list travels in an export, so that a scene with a dangling trigger can still be imported."""
    missing = tuple(sorted({mention.id for mention in absent}))
    if trigger.rearm or missing != trigger.missing:
        scene.triggers.set(trigger.id, trigger.model_copy(update={"missing": missing, "rearm": False}))
