"""Explored ground: the writes that keep it, and the map that it gives a seat.

A seat explores what its tokens see after every step and every command. `movement.py` puts steps on the scene's trail.
Before anything else changes, the trail and the present view are folded into the seats' stored plans.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

from companion.engine.context import CommandContext
from companion.engine.journal import Change
from companion.engine.plans import NO_PLAN, Plan
from companion.engine.records import SeenWall, TrailStep
from companion.engine.scene import Scene
from companion.engine.things import group_of
from companion.geometry.shapes import Rings
from protocol.base import Point
from protocol.errors import Refusal
from protocol.scene import Token, Wall

TABLES = frozenset(("trail", "seen_ground", "seen_walls", "last_views"))
"""Those that a fold changes."""
LONGEST_TRAIL = 128
"""A move that finds the trail this long folds it first."""


# Keeping it.


def fold(scene: Scene) -> None:
    """Bring the stored plans up to date. Call it before any change but a step that could alter what a token sees.

    With no rule system nobody sees, so the trail is then dropped.
    """
    with suppress(Refusal):
        for seat, plan in scene.explorer.plans().items() if scene.holders else ():
            scene.explorer.store(seat, plan)
    for number in range(len(scene.trail)):
        scene.trail.set(number, None)


def fold_unless_preview(ctx: CommandContext) -> None:
    if not ctx.budget.preview:
        fold(ctx.scene)


def note_step(scene: Scene, tokens: Sequence[Token], *, jump: bool = False) -> None:
    """Put a step on the trail. Call it just before these tokens take it."""
    if any(token.peek for token in tokens):  # The step ends the peek, so its view could not be drawn again.
        fold(scene)
    elif not scene.header.preparing:
        scene.explorer.setting_out(step := TrailStep(tuple((token.id, token.at) for token in tokens), jump=jump))
        scene.trail.set(len(scene.trail), step)


def note_guard(scene: Scene, guard: Token, to: Point, *, marching: bool) -> None:
    """The same for a guard that is held or carries a light. Most lights are far from any seat's view.

    Such a step can be left out only while no held token is on the trail, as an earlier view might take it in.
    """
    trail, holders, awareness = scene.trail, scene.holders, scene.awareness
    if guard.id not in holders and not awareness.sheds_light(guard.id):
        return
    after_a_hero = not marching and trail and any(id in holders for id, _ in trail[len(trail) - 1].left)
    if after_a_hero or len(trail) >= LONGEST_TRAIL:
        fold(scene)
    if marching or guard.id in holders or awareness.may_see_light_of(filter(scene.is_in_play, holders), guard.id, to):
        note_step(scene, [guard])


def fold_for_door(ctx: CommandContext, door: Wall) -> None:
    """Before a guard opens or shuts one. Most are far from any seat's view, and then there is nothing to keep."""
    scene = ctx.scene
    if ctx.budget.preview or not scene.holders:
        return
    if scene.trail or scene.awareness.may_see_door(filter(scene.is_in_play, scene.holders), door):
        fold(scene)


def detach(scene: Scene, seat: str, *, keep: bool) -> None:
    """A seat's tokens are about to change hands, which is no step to undo. It may `keep` what it has seen, or lose all.

    Steps that were taken before must neither show it what other tokens saw, nor bring back an older plan.
    """
    with suppress(Refusal):
        scene.explorer.store(seat, scene.explorer.plan(seat) if keep else NO_PLAN)
    if keep or scene.held_by(seat):
        for number, step in list(scene.trail.items()):
            scene.trail.set(number, _not_for(step, seat))

    def detached(changes: Iterable[Change]) -> Iterable[Change]:
        for change in changes:
            name, key, before, after = change
            if name == scene.trail.name:
                yield Change(name, key, before and _not_for(before, seat), after and _not_for(after, seat))
            elif name in (scene.seen_ground.name, scene.seen_walls.name):
                if key[0] != seat:
                    yield change
            elif (name, key) != (scene.last_views.name, seat):
                yield change

    scene.rewrite_undo_steps(lambda step: replace(step, changes=tuple(detached(step.changes))))


def forget_all(scene: Scene) -> None:
    """Each seat starts again from what it sees now. It keeps a plan, which is how a reset knows that it was here."""
    fold(scene)
    for seat in sorted(scene.last_views):
        scene.explorer.store(seat, replace(NO_PLAN, last_view=""))


def _not_for(step: TrailStep, seat: str) -> TrailStep:
    return step if seat in step.not_for else replace(step, not_for=(*step.not_for, seat))


# Reading it.


class KnownMap(NamedTuple):
    """All that a seat's routes may depend on. Neither part may be changed."""

    rings: Rings
    """The ground that it has explored, filled even-odd."""
    walls: Sequence[Wall]
    """The doors, and the walls that restrict movement, of which it has seen a part, each as it last saw it.

    They are in order of place. One that was moved may be there twice, under one id.
    """


class _MapMade(NamedTuple):
    walls: frozenset[SeenWall]
    doors: frozenset[SeenWall]
    known: KnownMap


_maps: WeakKeyDictionary[Scene, dict[str, _MapMade]] = WeakKeyDictionary()


def known_map(scene: Scene, seat: str) -> KnownMap:
    """It is the very same object for as long as nothing in it changes."""
    plan, made = scene.explorer.plan(seat), _maps.setdefault(scene, {})
    groups = {group_of(scene.tokens[id]) for id in scene.held_by(seat) if scene.is_in_play(id)}
    doors, last = known_doors(scene, plan, groups), made.get(seat)
    if last and (last.walls is plan.walls or last.walls == plan.walls) and last.doors == doors:
        walls = last.known.walls
    else:
        evident = (wall for wall in plan.walls if wall in doors or (wall.door != "open" and wall.move != "open"))
        walls = tuple(_wall(wall, wall in doors) for wall in sorted(evident, key=lambda w: (w.a, w.b, w.id, repr(w))))
    known = KnownMap(plan.ground.rings, walls)
    made[seat] = _MapMade(plan.walls, doors, last.known if last and last.known == known else known)
    return made[seat].known


def known_doors(scene: Scene, plan: Plan, groups: Iterable[str]) -> frozenset[SeenWall]:
    """The plan's doors, less the secret ones that none of these groups knows to be in that place."""

    def is_known(door: SeenWall) -> bool:
        faces = (known.face for group in groups if (known := scene.known_objects.get((group, door.id))))
        return any((face.get("a"), face.get("b")) == (list(door.a), list(door.b)) for face in faces)

    unknown = {door for door in plan.doors if door.secret and not is_known(door)}
    return plan.doors - unknown if unknown else plan.doors


@lru_cache(maxsize=4096)
def _wall(seen: SeenWall, is_door: bool) -> Wall:
    return Wall.model_validate(seen._asdict() | {"door": seen.door if is_door else None, "secret": False})
