"""Traps in a walker's way: those that it knows of, and those that it springs."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence

from companion.engine import knowledge
from companion.engine.context import CommandContext
from companion.engine.footing import Step, cut
from companion.engine.scene import Scene
from companion.engine.things import group_of, nearest
from companion.rules.distance import feet_between
from companion.rules.model import Level, present
from protocol.base import Point
from protocol.notices import TrapSprung
from protocol.scene import SceneObject, Token

Disc = tuple[Point, float]
"""The places, by their middle and their radius, in which one token would set a trap off."""

_SET_IN_A_WALL = 0.5
"""A trap this near a wall or a door is part of it, and works on both sides."""


def known_discs(scene: Scene, token: Token) -> Iterator[Disc]:
    """Those of the traps that were armed when the token's group last saw them."""
    for id, known in scene.known_objects.of(group_of(token)).items():
        face = known.face
        if face.get("armed") and not _passes_safely(scene, token, scene.objects.get(id)):
            at = face["at"][0], face["at"][1]
            if disc := _disc(token, at, face.get("elevation", 0), face["trigger"]):
                yield disc


def _disc(token: Token, at: Point, elevation: float, trigger: float) -> Disc | None:
    rise = token.elevation - elevation
    aloof = token.conditions and ("flying" in token.conditions or not present(frozenset(token.conditions)))
    return None if aloof or abs(rise) > trigger else (at, math.sqrt(trigger**2 - rise**2))


def holds_any(disc: Disc, points: Iterable[Point]) -> bool:
    return any(feet_between(disc[0], point) <= disc[1] for point in points)


def is_entered(disc: Disc, start: Point, step: Step) -> bool:
    """Whether a step, or a jump's landing, comes within a disc. Stepping away from its middle does not."""
    point = step.to if step.jump else nearest(start, step.to, disc[0])
    return (step.jump or point != start) and feet_between(point, disc[0]) <= disc[1]


def lies_across(disc: Disc, start: Point, path: Sequence[Point], is_open: Callable[[Point, Point], bool]) -> bool:
    """Whether a path enters a disc, at a step from which the way to the trap `is_open`."""
    legs = zip((start, *path), path, strict=False)
    for a, b in (leg for leg in legs if is_entered(disc, leg[0], Step(leg[1], leg[1]))):
        for step in cut(a, [b]):
            if is_entered(disc, a, step) and is_open(*_reaching(a, step.to, disc[0])):
                return True
            a = step.to
    return False


def halts(scene: Scene, token: Token, step: Step, *, gm: bool) -> bool:
    """Whether a step meets a known trap. A wall between counts, for a player, only if the token sees it."""
    for disc in () if step.jump else known_discs(scene, token):
        if is_entered(disc, token.at, step):
            steps, sees_a_wall = scene.awareness.obstacles(token.id, _reaching(token.at, step.to, disc[0]))
            if steps == 2 or not (sees_a_wall or gm):
                return True
    return False


def known_trap_bars(scene: Scene, token: Token, to: Point) -> bool:
    """Whether the GM's `move` straight to a place would halt before a trap that the token knows of."""
    return halts(scene, token, Step(to, to), gm=True)


def set_off_by(scene: Scene, token: Token, start: Point, step: Step) -> list[SceneObject]:
    """The traps that a step from `start` springs. The token is still there, unless the step is a jump."""
    (x, _), run = step.to, abs(step.to[0] - start[0])
    return [
        trap
        for trap in scene.objects.values()
        if trap.kind == "trap"
        and trap.armed
        and abs(trap.at[0] - x) <= trap.trigger + run
        and (disc := _disc(token, trap.at, trap.elevation, trap.trigger))
        and is_entered(disc, start, step)
        and not _passes_safely(scene, token, trap)
        and not _is_behind_a_wall(scene, token, step.to, trap)
    ]


def _is_behind_a_wall(scene: Scene, token: Token, end: Point, trap: SceneObject) -> bool:
    """Whether a token that is about to walk to `end` could not step aside to the trap."""
    return scene.awareness.obstacles(token.id, _reaching(token.at, end, trap.at))[0] < 2


def _reaching(start: Point, end: Point, trap: Point) -> tuple[Point, Point]:
    """From a step's nearest point to just short of a trap."""
    x, y = closest = nearest(start, end, trap)
    share = 1 - _SET_IN_A_WALL / max(math.dist(closest, trap), _SET_IN_A_WALL)
    return closest, (round(x + (trap[0] - x) * share, 3), round(y + (trap[1] - y) * share, 3))


def _passes_safely(scene: Scene, token: Token, trap: SceneObject | None) -> bool:
    return trap is not None and scene.was_told_of(token, trap)


def spring(ctx: CommandContext, victim: Token, trap: SceneObject) -> None:
    scene = ctx.scene
    if not scene.objects[trap.id].armed:
        return
    seeing = [scene.tokens[id] for id, (_, view) in scene.awareness.views_of(trap.id).items() if view.level]
    witnesses = [victim, *(token for token in seeing if scene.bound(token, trap.id).most is Level.SEEN)]
    trap = trap.model_copy(update={"armed": False})
    scene.objects.set(trap.id, trap)
    for group in knowledge.group_keys(witnesses):
        knowledge.learn(scene, group, trap, found=True)
    placing = {token.id: scene.awareness.level(token.id, victim.id) >= Level.LOCATED for token in witnesses}
    ctx.tell(TrapSprung(object=trap.id, token=victim.id, at=trap.at, witnesses=dict(sorted(placing.items()))))
