"""Traps along a path: those that would spring, and those that the mover believes would."""

import math

from companion.engine import knowledge
from companion.engine.stage import group_of, nearest
from companion.engine.turn import Turn
from companion.rules.model import Level
from protocol.base import Point
from protocol.scene import SceneObject, Token


def _sets_off(token: Token, start: Point | None, end: Point, at: Point, elevation: float, trigger: float) -> bool:
    """Whether a step, or with no start a landing, comes within a trigger. Stepping away from it does not."""
    if "flying" in token.conditions or abs(at[0] - end[0]) > trigger + abs(end[0] - (start or end)[0]):
        return False
    point = end if start is None else nearest(start, end, at)
    return point != start and math.dist((*point, token.elevation), (*at, elevation)) <= trigger


def _is_safe(token: Token, trap: SceneObject | None) -> bool:
    return trap is not None and token.group_name in trap.known_to


def on_step(turn: Turn, token: Token, start: Point | None, end: Point) -> list[SceneObject]:
    """The traps that this step springs."""
    traps = (trap for trap in turn.scene.objects.values() if trap.kind == "trap" and trap.armed)
    met = (trap for trap in traps if _sets_off(token, start, end, trap.at, trap.elevation, trap.trigger))
    return sorted((trap for trap in met if not _is_safe(token, trap)), key=lambda trap: trap.id)


def ghosts(turn: Turn, token: Token) -> list[str]:
    """Objects that its group remembers, and that were removed unseen."""
    group = group_of(token)
    return [id for (owner, id), memory in turn.scene.memories.items() if memory.gone and owner == group]


def feared(turn: Turn, token: Token, start: Point, end: Point, ghosts: list[str]) -> bool:
    """Whether the step meets an armed trap as its group last saw it. Going by the real one would tell of changes."""
    scene, group = turn.scene, group_of(token)
    for id in (*scene.objects, *ghosts):
        face = memory.face if (memory := scene.memories.get((group, id))) else None
        if face and face.get("armed") and not _is_safe(token, scene.objects.get(id)):
            at = face["at"][0], face["at"][1]
            if _sets_off(token, start, end, at, face.get("elevation", 0), face["trigger"]):
                return True
    return False


def spring(turn: Turn, victim: Token, trap: SceneObject) -> None:
    scene, stage, slot = turn.scene, turn.stage, turn.scene.slots[trap.id]
    trap = trap.model_copy(update={"armed": False})
    turn.set("objects", trap.id, trap)
    seeing = [stage.token(other) for other in stage.profiles if stage.view(other, slot)[1].level]
    witnesses = [victim, *(token for token in seeing if knowledge.cap(scene, token.id, trap.id) == Level.SEEN)]
    for group in knowledge.group_keys(witnesses):
        knowledge.learn(turn, group, trap)
    placing = {token.id for token in witnesses if scene.level(token.id, victim.id) >= Level.LOCATED}
    event = {"type": "trap-sprung", "object": trap.id, "token": victim.id, "at": list(trap.at)}
    turn.tell(event, *(token.id for token in witnesses), placing=placing)
