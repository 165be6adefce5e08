"""Stairs: two objects in two scenes, each of which leads to the other.

Invariants:

- Only a walk that ends on them, or `take-stairs`, sends anyone. Passing over them, a guard's round and arriving do not.
- An end names the other by its id, so either can be moved.
- Both ends are made in one command, and deleted in one.
"""

import hashlib
import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count, pairwise

from companion.engine import editing, knowledge, transfer
from companion.engine.context import CommandContext, Departure
from companion.engine.scene import Scene
from companion.engine.things import gap, group_of
from companion.rules.distance import feet_between
from protocol import limits
from protocol.base import Json, Point
from protocol.commands import AddStairs, March, Move, Put, Remove, SceneCommand, TakeStairs, Transfer
from protocol.errors import Refusal
from protocol.scene import Landing, SceneObject, Token

_IN_FILE = 15
"""A player's marcher that is further than this from the one ahead has fallen behind, and stays."""


def add(ctx: CommandContext, command: AddStairs) -> Json:
    scene = ctx.scene
    if command.to == scene.id:
        raise Refusal("invalid", "to: that is the same scene, and stairs join two.")
    there, places = ctx.find_scene(command.to), (scene.id, command.at, command.stairs, command.to_at)
    ids = (f"stairs-{hashlib.blake2b(ascii((places, n)).encode(), digest_size=5).hexdigest()}" for n in count())
    far = next(id for id in ids if not (scene.kind_of(id) or there.stairs(id)))
    if command.at:
        near = SceneObject(id=far, kind="stairs", at=command.at)
    else:
        near = _named(scene, command.stairs or "")
        _delete_far_end(ctx, near)
    near = near.model_copy(update={"leads_to": Landing(scene=command.to, stairs=far)})
    editing.place(ctx, [("objects", near)])
    end = {"id": far, "kind": "stairs", "at": command.to_at, "leads_to": {"scene": scene.id, "stairs": near.id}}
    _edit_there(ctx, Put(scene=command.to, objects=[end]))
    return {"stairs": near.id, "landing": far}


def remove(ctx: CommandContext, command: Remove) -> Json:
    """`remove`, which takes the far end of any stairs too."""
    for id in sorted(ctx.scene.objects.keys() & command.ids):
        _delete_far_end(ctx, ctx.scene.objects[id])
    return editing.remove(ctx, command)


def _delete_far_end(ctx: CommandContext, near: SceneObject) -> None:
    """Unless it leads to other stairs, as it does when these are a copy."""
    with suppress(Refusal):
        scene, far = _far_end(ctx, near)
        if far.leads_to and (far.leads_to.scene, far.leads_to.stairs) == (ctx.scene.id, near.id):
            _edit_there(ctx, Remove(scene=scene, ids=[far.id]))


def _edit_there(ctx: CommandContext, edit: SceneCommand) -> None:
    ctx.departures.append(Departure(edit.scene, (0, 0), ctx.scene.header.ruleset, (), (), ctx.budget.chain, edit=edit))


def _named(scene: Scene, id: str) -> SceneObject:
    if id not in scene.objects or scene.objects[id].kind != "stairs":
        raise scene.missing("stairs", id)
    return scene.objects[id]


def _far_end(ctx: CommandContext, near: SceneObject) -> tuple[str, SceneObject]:
    """With the id of its scene."""
    if near.leads_to is None or near.leads_to.scene == ctx.scene.id:
        raise Refusal("conflict", "These stairs have not been joined to another floor.")
    try:
        there = ctx.find_scene(near.leads_to.scene)
    except Refusal as refusal:
        if refusal.code != "not-found":
            raise
        raise Refusal("conflict", "These stairs led to a scene that has been deleted.") from None
    there.room_for_tokens()
    if (far := there.stairs(near.leads_to.stairs)) is None:
        raise Refusal("conflict", f"The other end of these stairs is no longer in {there.title}.")
    return near.leads_to.scene, far


def take(ctx: CommandContext, command: TakeStairs) -> Json:
    scene, tokens = ctx.scene, [ctx.scene.token_in_play(id) for id in command.tokens]
    if ctx.actor.gm:
        return _send(ctx, command)
    near = scene.objects.get(command.stairs)
    if not (near and near.kind == "stairs" and all(_can_reach(scene, token, near) for token in tokens)):
        raise Refusal("forbidden", "Those stairs are out of reach.")
    try:
        _send(ctx, command)
    except Refusal:  # Its reason would tell of a scene that the player does not have.
        raise Refusal("conflict", "The way is barred. Ask your GM.") from None
    return {}


def _can_reach(scene: Scene, token: Token, stairs: SceneObject) -> bool:
    return gap(token, stairs) <= limits.STAIRS_REACH and not scene.awareness.first_wall(token.id, stairs.at)


def _send(ctx: CommandContext, command: TakeStairs) -> Json:
    near = _named(ctx.scene, command.stairs)
    to, far = _far_end(ctx, near)
    if ctx.scene.header.preparing and not (there := ctx.find_scene(to)).preparing:
        raise Refusal("conflict", f"{there.title} is in play, so nobody can go there until you start play here.")
    going = Transfer(scene=command.scene, tokens=command.tokens, to=to, at=far.at, without_stats=True)
    data = transfer.leave(ctx, going, near.id)
    # Trying stairs out from a scene that is being prepared must not hand the other floor to the players.
    ctx.departures[-1] = replace(ctx.departures[-1], landing=far.id, starts_play=not ctx.scene.header.preparing)
    return data


def land(scene: Scene, departure: Departure) -> None:
    """Those who have come by stairs know the way back, be it dark or concealed."""
    if landing := scene.objects.get(departure.landing or ""):
        for group in knowledge.group_keys(each.token for each in departure.travellers):
            knowledge.learn(scene, group, landing)


def reached(ctx: CommandContext, walk: Move | March, way: Sequence[Point]) -> TakeStairs | None:
    """What follows if a walk has brought its leader on to stairs. `way` is its start and its waypoints."""
    scene, ids = ctx.scene, [walk.token] if isinstance(walk, Move) else walk.tokens
    if ctx.foresight or getattr(walk, "teleport", False) or not scene.is_in_play(ids[0]):
        return None
    leader, file = scene.tokens[ids[0]], [scene.tokens[id] for id in ids if scene.is_in_play(id)]
    under = [each for each in scene.objects.values() if each.kind == "stairs" and _steps_on(scene, leader, way, each)]
    # While a scene is being prepared, dragging a monster only says where it stands.
    if not under or (scene.header.preparing and not scene.sides.in_party(leader.id)):
        return None
    if not ctx.actor.gm and scene.keeps_waiting(ctx.actor.tokens):
        return None
    nearest = min(under, key=lambda each: (math.dist(each.at, leader.at), each.id))
    going = file if ctx.actor.gm else _keeping_up(file)
    return TakeStairs(scene=scene.id, stairs=nearest.id, tokens=[token.id for token in going])


def _steps_on(scene: Scene, token: Token, way: Sequence[Point], stairs: SceneObject) -> bool:
    radius = max(stairs.trigger, token.size / 2)
    if not feet_between(token.at, stairs.at) <= radius < max(feet_between(point, stairs.at) for point in way):
        return False
    is_evident = stairs.concealment is None or scene.knows(group_of(token), stairs.id)
    return is_evident and _can_reach(scene, token, stairs)


def _keeping_up(file: list[Token]) -> Iterable[Token]:
    yield file[0]
    for ahead, token in pairwise(file):
        if gap(token, ahead) > _IN_FILE:
            return
        yield token
