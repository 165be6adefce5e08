"""Commands that build the scene: put, remove and set-door."""

import itertools
from collections.abc import Collection, Iterable
from copy import deepcopy
from typing import Any

import numpy as np

from companion.engine import arrangement, knowledge, leaves, stealth, vantage
from companion.engine.context import CommandContext
from companion.engine.footing import ON_A_WALL, off_walls
from companion.engine.judge import judge
from companion.engine.perceptions import system_for
from companion.engine.scene import Scene
from companion.engine.things import group_of, same
from companion.rules import vocabulary
from companion.rules.model import Act, Level
from protocol import limits
from protocol.base import Json, Point, Record
from protocol.commands import Put, Remove, SetDoor
from protocol.errors import Refusal, validate
from protocol.scene import LISTS, Header, Peeking, SceneObject, Token, Wall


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
    """A copy that shares nothing."""
    return {key: without_nulls(v) if isinstance(v, dict) else deepcopy(v) for key, v in values.items() if v is not None}


def patched(scene: Scene, kind: str, old: Any, patch: Json) -> Any:
    """A thing with an entry of `put` applied. `old` is a thing, its fields, or None. Raises a Refusal for a bad one."""
    where, before = f"{kind}[{patch['id'][: limits.ID]!r}]", old if isinstance(old, Record) else None
    thing = validate(LISTS[kind], merge(before.plain() if before else old, patch), where)
    thing = vocabulary.checked(kind, thing, where, before)
    if isinstance(thing, Token):
        scene.awareness.creature(thing)
    return thing


def put(ctx: CommandContext, command: Put) -> Json:
    scene = ctx.scene
    things: dict[str, tuple[str, Any]] = {}
    peeks: dict[str, Peeking] = {}
    for kind, table in scene.lists.items():
        for patch in getattr(command, kind) or ():
            if (id := patch["id"]) in things:
                raise Refusal("invalid", f"The id {id!r} is given twice.").worded("The same thing is given twice.")
            thing = patched(scene, kind, old := table.get(id), patch)
            if isinstance(thing, Token):
                if "hide" in patch and thing.hide is None:
                    thing = thing.model_copy(update={"hide": False})
                if old and old.at != thing.at and "cover" not in patch and off_walls(scene, thing.at, old.at) != old.at:
                    thing = thing.model_copy(update={"cover": scene.cover_after_moving(thing)})
                if thing.peek and not (old and same(old.peek, thing.peek)):
                    peeks[id] = thing.peek
            things[id] = kind, thing
    if namesakes := {id for id in things if id in scene.identities and id not in scene.tokens}:
        scene.drop_entries(namesakes, for_good=True)  # What waits here is for another token of that id, which is away.
    place(ctx, things.values())
    _follow_doors(ctx, [thing for kind, thing in things.values() if kind == "walls"])
    for id, peek in peeks.items():
        try:
            vantage.check(scene, scene.tokens[id], peek)
        except Refusal as refusal:
            raise Refusal("invalid", f"tokens[{id!r}].peek: {refusal.message}").worded(refusal.words) from None
    return {}


def place(ctx: CommandContext, things: Collection[tuple[str, Any]]) -> None:
    """Add or replace checked things. A token's `hide` starts a Hide, or with False ends one."""
    scene = ctx.scene
    _check_room(scene, things)
    _admit_heroes(scene, things)
    knowledge.leave_play(scene, [thing.id for _, thing in things if isinstance(thing, Token) and thing.staged])
    plain = {w.id for _, w in things if isinstance(w, Wall) and not w.secret and scene.can_be_perceived(w.id)}
    if plain:
        _drop_secrecy(scene, plain)
    tokens, walls_moved = {}, False
    for kind, thing in things:
        old = scene.lists[kind].get(thing.id)
        if isinstance(thing, Token):
            tokens[thing.id] = thing
        elif not same(old, thing):
            if (isinstance(thing, SceneObject) or getattr(thing, "secret", False)) and not scene.can_be_perceived(
                thing.id
            ):
                scene.awareness.admit(thing.id)
            walls_moved |= isinstance(thing, Wall) and not (old and (old.a, old.b) == (thing.a, thing.b))
            scene.lists[kind].set(thing.id, deepcopy(thing) if kind == "triggers" else thing)
    # Every place is worked out before any token is set, so that the geometry is brought up to date only once.
    standing = {token.id: token for token in _on_walls(scene) if token.id not in tokens} if walls_moved else {}
    spots = {id: _standing_room(scene, token) for id, token in (standing | tokens).items()}
    for id, token in (standing | tokens).items():
        if id in tokens or spots[id] != token.at:
            _place_token(ctx, token.model_copy(update={"at": spots[id]}))
    _check_secret_doors(len(scene.slots) - len(scene.tokens) - len(scene.objects))


def _follow_doors(ctx: CommandContext, doors: list[Wall]) -> None:
    placed, gone = leaves.following(ctx.scene, doors)
    if placed:
        place(ctx, [("walls", wall) for wall in placed])
    if gone:
        take_out(ctx.scene, gone, for_good=True)


def leave_format_1_behind(ctx: CommandContext) -> None:
    """Tokens step off walls, and every pair is judged again, as that release had other rules for heights and sound."""
    scene = ctx.scene
    for id in scene.slots:
        scene.awareness.rejudge(id)
    scene.judged_by_format_1.put(None)
    place(ctx, [("tokens", token) for token in _on_walls(scene)])


def _on_walls(scene: Scene) -> list[Token]:
    places = np.array([token.at for token in scene.tokens.values()], np.float64).reshape(-1, 2)
    return [*itertools.compress(scene.tokens.values(), scene.awareness.near_a_wall(places, ON_A_WALL))]


def _check_room(scene: Scene, things: Iterable[tuple[str, Any]]) -> None:
    counts, secret = {kind: len(table) for kind, table in scene.lists.items()}, 0
    for kind, thing in things:
        if thing.id not in scene.lists[kind]:
            if other := scene.kind_of(thing.id):
                raise Refusal(
                    "invalid", f"The id {thing.id!r} is already used in `{other}`; ids are unique in a scene."
                ).worded("Something of another kind is already here in its place.")
            counts[kind] += 1
        secret += isinstance(thing, Wall) and thing.secret
    for kind, most in limits.THINGS.items():
        if counts[kind] > most:
            raise Refusal("too-large", f"A scene holds at most {most:,} {kind}.")
    _check_secret_doors(secret)


def _check_secret_doors(count: int) -> None:
    if count > limits.SECRET_DOORS:
        raise Refusal("too-large", f"A scene holds at most {limits.SECRET_DOORS:,} secret doors.")


def _admit_heroes(scene: Scene, things: Collection[tuple[str, Any]]) -> None:
    """Each stands here once, and is then no longer away."""
    placed = {thing.id: thing for kind, thing in things if kind == "tokens"}
    if any(token.character for token in placed.values()):
        heroes: dict[str, Token] = {}
        for token in {**scene.tokens, **placed}.values():
            if token.character and (first := heroes.setdefault(token.character, token)) is not token:
                raise Refusal(
                    "conflict", f"{first.name or first.id} is a hero, and can stand in a scene only once."
                ).worded(f"{first.name or 'That'} is a hero, and can stand in a scene only once.")
        for character in heroes.keys() & scene.called_away.keys():
            scene.called_away.set(character, None)


def _standing_room(scene: Scene, token: Token) -> Point:
    """Its place, off any wall."""
    if scene.header.mapless:
        return arrangement.spot_for(scene, token)
    old = scene.tokens.get(token.id)
    return off_walls(scene, token.at, old.at if old and old.at != token.at else None) if scene.walls else token.at


def _place_token(ctx: CommandContext, token: Token) -> None:
    scene, system, hide, old = ctx.scene, ctx.scene.awareness.system, token.hide, ctx.scene.tokens.get(token.id)
    scene.awareness.creature(token)
    others = without_nulls(token.other_systems)
    token = token.model_copy(update={"hide": None, "stats": without_nulls(token.stats), "other_systems": others})
    moved = old is not None and (old.at, old.elevation) != (token.at, token.elevation)
    if token.peek and (token.staged or (old and moved and same(old.peek, token.peek))):
        token = token.model_copy(update={"peek": None})
    if old and old.group != token.group:
        _leave_group(scene, old)
    if old is None:
        scene.awareness.admit(token.id)
        scene.holders.set(token.id, None)  # `undo` may have taken away a token of this id that was held.
    elif moved:
        scene.unpin(token.id)
    elif system.vanishes_to and "invisible" in set(token.conditions) - set(old.conditions):
        knowledge.pin(scene, token.id, scene.awareness.observers_of(token.id, Level.SEEN), system.vanishes_to)
    if old and old.stats != token.stats:
        stealth.tell_of_activity(ctx, old, token)
    if not same(old, token):
        scene.tokens.set(token.id, token)
    if hide is False or not stealth.can_hide(token):
        stealth.end_hide(ctx, token.id)
    elif hide is not None:
        stealth.start_hide(ctx, token, None if hide is True else hide, force=True)


def _leave_group(scene: Scene, token: Token) -> None:
    """Once a group has no member here, its name in `known_to` means the lone token with that id."""
    for thing in scene.objects.values() if token.group in scene.tokens else ():
        if token.group in thing.known_to:
            scene.awareness.rejudge(thing.id)


def _drop_secrecy(scene: Scene, ids: set[str]) -> None:
    """These doors are no longer secret, so there is nothing to know of them."""
    for key in [key for key in scene.known_objects if key[1] in ids]:
        scene.known_objects.set(key, None)
    _release(scene, ids, for_good=True)


def remove(ctx: CommandContext, command: Remove) -> Json:
    ids = set(command.ids)
    parts = sorted(id for id, trigger in ctx.scene.triggers.items() if trigger.part_of in ids)
    take_out(ctx.scene, [*command.ids, *parts], for_good=True)
    return {}


def take_out(scene: Scene, ids: Iterable[str], *, for_good: bool) -> None:
    """Delete things, with what is kept about them."""
    kinds = {id: scene.kind_of(id) for id in ids}
    for id, kind in kinds.items():
        if kind is None:
            raise scene.missing("thing", id)
    for id in kinds.keys() & scene.tokens.keys():
        if scene.is_played(id):
            scene.expect_player(scene.tokens[id].group)
        _leave_group(scene, scene.tokens[id])
    _release(scene, set(kinds), for_good=for_good)
    for id, kind in kinds.items():
        scene.lists[str(kind)].set(id, None)


def _release(scene: Scene, ids: set[str], *, for_good: bool) -> None:
    knowledge.leave_play(scene, ids)
    for id in sorted(filter(scene.can_be_perceived, ids)):
        scene.awareness.release(id)
    scene.drop_entries(ids, for_good=for_good)


def drop_what_rules_kept(scene: Scene) -> None:
    """One system's memos and kept rolls mean nothing to another."""
    for key in list(scene.memos):
        scene.memos.set(key, None)
    scene.count("renewals")


def set_header(scene: Scene, header: Header) -> None:
    if header.image and header.image.data:
        raise Refusal("invalid", "image.data: a picture cannot be sent here; upload it and give its `asset`.")
    header = header.model_copy(update={"ruleset": system_for(header).name, "options": without_nulls(header.options)})
    old = scene.settings.value
    if not same(old, header):
        scene.settings.put(header)
        cut_for_players = header.image and header.image.shared == "explored" and not header.preparing
        if old and cut_for_players and old.image != header.image:
            scene.count("art_edition")
        if old and old.ruleset != header.ruleset:
            for token in scene.tokens.values():
                scene.awareness.creature(token)


def set_door(ctx: CommandContext, command: SetDoor) -> Json:
    scene, wall = ctx.scene, ctx.scene.walls.get(command.wall)
    if wall is None:
        raise scene.missing("door", command.wall)
    if wall.door is None:
        raise Refusal("invalid", f"Wall {wall.id!r} is not a door.").worded("That wall is not a door.")
    if wall.door == "locked" and not ctx.actor.gm:
        if command.state == "open":
            raise Refusal("forbidden", "The door is locked.")
    elif wall.door != command.state:
        scene.walls.set(wall.id, wall.model_copy(update={"door": command.state}))
        _follow_doors(ctx, [scene.walls[wall.id]])
        judge(ctx)
        for id in ctx.actor.tokens:
            if wall.secret:
                knowledge.learn(scene, group_of(scene.tokens[id]), scene.walls[wall.id])
            stealth.act(ctx, scene.tokens[id], Act("door"))
    return {}
