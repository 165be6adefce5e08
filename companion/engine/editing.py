"""Commands that build the scene: put, remove, set-scene and set-door."""

import itertools
from collections.abc import Collection, Iterable, Iterator
from typing import Any

import numpy as np

from companion.engine import knowledge, stealth
from companion.engine.journal import LEVEL
from companion.engine.judge import judge
from companion.engine.stage import group_of, system_for
from companion.engine.turn import Turn
from companion.rules import registry
from companion.rules.model import Act, Level
from protocol import limits
from protocol.base import Json
from protocol.commands import Put, Remove, SetDoor, SetScene
from protocol.errors import Refusal, validate
from protocol.scene import LISTS, Header, SceneObject, Token, Wall

_BY_ID = ("slots", "holders", "hides", "pins", "overrides", "peeks", "fired")
_BY_PAIR = ("rolls", "tries", "memos")


def merge(target: Any, patch: Any) -> Any:
    """JSON Merge Patch, but a null that clears nothing is kept, so that validation can name a misspelt field."""
    if not isinstance(patch, dict):
        return patch
    merged = dict(target) if isinstance(target, dict) else {}
    for key, value in patch.items():
        if value is None and key in merged:
            del merged[key]
        else:
            merged[key] = merge(merged.get(key), value)
    return merged


def without_nulls(values: Json) -> Json:
    return {key: without_nulls(v) if isinstance(v, dict) else v for key, v in values.items() if v is not None}


def put(turn: Turn, command: Put) -> Json:
    scene = turn.scene
    things: dict[str, tuple[str, Any]] = {}
    for kind, model in LISTS.items():
        for patch in getattr(command, kind) or ():
            id = patch["id"]
            if id in things:
                raise Refusal("invalid", f"The id {id!r} is given twice.")
            old = scene.tables[kind].get(id)
            thing = validate(model, merge(old.plain() if old else None, patch), f"{kind}[{id[: limits.ID]!r}]")
            if isinstance(thing, Token):
                if "hide" in patch and thing.hide is None:
                    thing = thing.model_copy(update={"hide": False})
                if old and old.at != thing.at and "cover" not in patch:
                    thing = thing.model_copy(update={"cover": None})
            things[id] = kind, thing
    place(turn, things.values())
    return {}


def place(turn: Turn, things: Collection[tuple[str, Any]]) -> None:
    """Add or replace validated things. A token's `hide` starts a Hide, or with False ends one."""
    scene = turn.scene
    staged = [thing.id for _, thing in things if isinstance(thing, Token) and thing.staged]
    knowledge.leave_play(turn, staged)
    _drop_secrecy(turn, {w.id for _, w in things if isinstance(w, Wall) and not w.secret and w.id in scene.slots})
    free = _free_slots(turn)
    for kind, thing in things:
        old = scene.tables[kind].get(thing.id)
        if old is None and (other := scene.kind_of(thing.id)):
            raise Refusal("invalid", f"The id {thing.id!r} is already used in `{other}`; ids are unique in a scene.")
        if thing.id not in scene.slots and (isinstance(thing, Token | SceneObject) or getattr(thing, "secret", False)):
            turn.set("slots", thing.id, next(free))
        if isinstance(thing, Token):
            _place_token(turn, old, thing)
        elif old is None or vars(old) != vars(thing):
            turn.set(kind, thing.id, thing)
    _check_counts(turn)


def _free_slots(turn: Turn) -> Iterator[int]:
    ids = turn.scene.journal.ids
    return (slot for slot in itertools.count() if slot >= len(ids) or ids[slot] is None)


def _check_counts(turn: Turn) -> None:
    scene = turn.scene
    for kind, most in limits.THINGS.items():
        if len(scene.tables[kind]) > most:
            raise Refusal("too-large", f"A scene holds at most {most:,} {kind}.")
    if len(scene.slots) - len(scene.tokens) - len(scene.objects) > limits.SECRET_DOORS:
        raise Refusal("too-large", f"A scene holds at most {limits.SECRET_DOORS:,} secret doors.")


def _place_token(turn: Turn, old: Token | None, token: Token) -> None:
    scene, system, hide = turn.scene, turn.stage.system, token.hide
    turn.stage.verdicts.profile(token)
    others = without_nulls(token.other_systems)
    token = token.model_copy(update={"hide": None, "stats": without_nulls(token.stats), "other_systems": others})
    if old is None:
        turn.set("holders", token.id, None)
    elif (old.at, old.elevation) != (token.at, token.elevation):
        turn.set("pins", token.id, None)
    elif system.vanishes_to and "invisible" in set(token.conditions) - set(old.conditions):
        watching = (scene.journal.cells[:, scene.slots[token.id]] & LEVEL == Level.SEEN).nonzero()[0]
        knowledge.pin(turn, token.id, [str(scene.journal.ids[slot]) for slot in watching], system.vanishes_to)
    if old is None or vars(old) != vars(token):
        turn.set("tokens", token.id, token)
    if hide is False or not stealth.can_hide(token):
        stealth.end_hide(turn, token.id)
    elif hide is not None:
        stealth.start_hide(turn, token, None if hide is True else hide, force=True)


def _drop_secrecy(turn: Turn, ids: set[str]) -> None:
    """These doors are no longer secret, so they need no slot."""
    if ids:
        for key in [key for key in turn.scene.memories if key[1] in ids]:
            turn.set("memories", key, None)
        _release(turn, ids)


def remove(turn: Turn, command: Remove) -> Json:
    ids = set(command.ids)
    take_out(turn, command.ids)
    for key in [key for key in turn.scene.memories if key[0].lstrip("\1") in ids and _is_own(turn, key)]:
        turn.set("memories", key, None)
    return {}


def _is_own(turn: Turn, key: tuple[str, str]) -> bool:
    """Whether a memory belongs to a token, rather than to a group that happens to have a token's id for its name."""
    return key[0].startswith("\1") or turn.scene.memories[key].kind == "tokens"


def take_out(turn: Turn, ids: Iterable[str]) -> None:
    """Delete things, with all that is kept about them but memories."""
    scene = turn.scene
    kinds = {id: scene.kind_of(id) for id in ids}
    for id, kind in kinds.items():
        if kind is None:
            raise scene.missing("thing", id)
    _release(turn, set(kinds))
    for id, kind in kinds.items():
        turn.set(str(kind), id, None)


def _release(turn: Turn, ids: set[str]) -> None:
    scene, cells = turn.scene, turn.scene.journal.cells
    knowledge.leave_play(turn, ids)
    slotted = ids & scene.slots.keys()
    for id in sorted(slotted):
        columns = cells[scene.slots[id]].nonzero()[0]
        if len(columns):
            scene.journal.set_cells(np.full(len(columns), scene.slots[id]), columns, np.zeros(len(columns), np.uint8))
    for kind, id in itertools.product(_BY_ID, sorted(ids)):
        turn.set(kind, id, None)
    if not slotted:
        return
    for kind in _BY_PAIR:
        for key in [key for key in scene.tables[kind] if key[0] in ids or (kind != "tries" and key[1] in ids)]:
            turn.set(kind, key, None)
    for kind in ("pins", "overrides"):
        for subject, observers in list(scene.tables[kind].items()):
            if not ids.isdisjoint(observers):
                turn.set(kind, subject, {id: v for id, v in observers.items() if id not in ids} or None)
    for id, hiding in list(scene.hides.items()):
        if not ids.isdisjoint(hiding.finders):
            turn.set("hides", id, hiding._replace(finders=hiding.finders - ids, spent=hiding.spent - ids))


def swap_system(current: Json, others: dict[str, Json], old: str, new: str) -> tuple[Json, dict[str, Json]]:
    """Set one system's stats or options aside, and bring back another's."""
    kept = {name: values for name, values in (others | {old: current}).items() if values and name != new}
    return others.get(new, {}), kept


def for_system(token: Token, old: str, new: str) -> Token:
    if old == new:
        return token
    stats, others = swap_system(token.stats, token.other_systems, old, new)
    return token.model_copy(update={"stats": stats, "other_systems": others})


def set_scene(turn: Turn, command: SetScene) -> Json:
    scene, old = turn.scene, turn.scene.header
    patch = command.model_dump(exclude_unset=True, exclude={"type", "id", "request", "scene"})
    base = old.plain()
    if "ruleset" in patch:
        name = patch["ruleset"] = registry.find(command.ruleset or Header.model_fields["ruleset"].default).name
        if name != old.ruleset:
            base["options"], base["other_systems"] = swap_system(old.options, old.other_systems, old.ruleset, name)
            for token in list(scene.tokens.values()):
                stealth.end_hide(turn, token.id)
                turn.set("tokens", token.id, for_system(token, old.ruleset, name))
            for key in list(scene.tables["memos"]):
                turn.set("memos", key, None)
    set_header(turn, validate(Header, merge(base, patch)))
    return {}


def set_header(turn: Turn, header: Header) -> None:
    if header.image and header.image.data:
        raise Refusal("invalid", "image.data: a picture cannot be sent here; upload it and give its `asset`.")
    name = system_for(header).name
    header = header.model_copy(update={"ruleset": name, "options": without_nulls(header.options)})
    old = turn.scene.tables["header"].get("")
    if old is None or vars(old) != vars(header):
        turn.set("header", "", header)
        judge(turn)
        if old and old.ruleset != name:
            for token in turn.scene.tokens.values():
                turn.stage.verdicts.profile(token)


def set_door(turn: Turn, command: SetDoor) -> Json:
    wall = turn.scene.walls.get(command.wall)
    if wall is None:
        raise turn.scene.missing("door", command.wall)
    if wall.door is None:
        raise Refusal("invalid", f"Wall {wall.id!r} is not a door.")
    if wall.door == "locked" and not turn.actor.gm:
        if command.state == "open":
            raise Refusal("forbidden", "The door is locked.")
    elif wall.door != command.state:
        turn.set("walls", wall.id, wall.model_copy(update={"door": command.state}))
        judge(turn)
        for id in turn.actor.tokens:
            if wall.secret:
                knowledge.learn(turn, group_of(turn.scene.tokens[id]), turn.scene.walls[wall.id])
            stealth.act(turn, turn.scene.tokens[id], Act("door"))
    return {}
