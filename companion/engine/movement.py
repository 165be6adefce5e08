"""Walking a path step by step, and halting."""

import math
from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray

from companion.engine import traps
from companion.engine.journal import LEVEL, Cells
from companion.engine.judge import judge, settle
from companion.engine.rolls import own_dice
from companion.engine.turn import Turn
from companion.engine.verdicts import MOVING, verdict_of
from companion.rules.model import Level, Phase
from protocol import limits
from protocol.base import Json, Point
from protocol.commands import Move
from protocol.errors import Refusal
from protocol.scene import Token

STEP = 5


def cut(start: Point, path: Sequence[Point], most: int) -> list[Point]:
    """The end of each step: every leg in the fewest equal steps of at most 5 ft."""
    steps: list[Point] = []
    for end in path:
        count = math.ceil(round(math.dist(start, end) / STEP, 6))
        if len(steps) + count > most:
            raise Refusal("too-large", f"path: a move is at most {most:,} steps of {STEP} ft.")
        (x, y), dx, dy = start, end[0] - start[0], end[1] - start[1]
        steps += [(round(x + dx * i / count, 3), round(y + dy * i / count, 3)) for i in range(1, count)]
        if end != start:
            steps.append(end)
        start = end
    return steps


def move(turn: Turn, command: Move) -> Json:
    scene, token = turn.scene, turn.scene.token(command.token)
    if command.teleport or token.staged:
        steps = [command.path[-1]]
    else:
        steps = cut(token.at, command.path, limits.STEPS if turn.actor.gm else limits.PLAYER_STEPS)
    if token.staged:
        _arrive(turn, token, steps[0])
        return {"at": list(steps[0]), "halted": False}
    slot = scene.slots[token.id]
    open_steps = len(steps) if turn.actor.gm or not steps else _before_walls(turn, slot, steps)
    if open_steps == 0:
        return {"at": list(token.at), "halted": bool(steps)}
    hiding = scene.hides.get(token.id)
    distance = sum(map(math.dist, [token.at, *steps], steps)) if hiding else 0
    earlier = scene.journal.cells[:, slot] & LEVEL if hiding and distance <= STEP + 1e-6 else None
    at, taken, would_halt = _walk(turn, token, steps, open_steps, command, distance)
    if token.id in scene.tokens and taken:
        turn.set("peeks", token.id, None if earlier is None else _newly_seeing(turn, slot, earlier))
    result: Json = {"at": list(at), "halted": taken < len(steps)}
    return result if would_halt is None else result | {"would_halt": list(would_halt)}


def _before_walls(turn: Turn, slot: int, steps: list[Point]) -> int:
    """How many steps a player's token can take. Only a wall that it sees refuses the move."""
    count, crossings = turn.stage.space.obstacles(slot, steps)
    if any(turn.stage.view_of_point(slot, facts)[1].level is Level.SEEN for facts in crossings):
        raise Refusal("blocked", "A wall or a closed door is in the way.")
    return count


def _walk(
    turn: Turn, token: Token, steps: list[Point], open_steps: int, command: Move, distance: float
) -> tuple[Point, int, Point | None]:
    """Gives where the token got to, the steps that it took, and where it would have halted if told not to."""
    scene, stage, slot = turn.scene, turn.stage, turn.scene.slots[token.id]
    walking, outer_halt = not command.teleport, turn.halt
    taken, would_halt, at, turn.halt = 0, None, token.at, False
    ghosts = traps.ghosts(turn, token)
    try:
        while taken < open_steps:
            end = steps[taken]
            if turn.halt or (walking and traps.feared(turn, token, at, end, ghosts)):
                if command.halt:
                    break
                would_halt = would_halt or at
            if walking and not taken:
                _set_off(turn, token, distance)
            sprung = traps.on_step(turn, token, at if walking else None, end) if scene.objects else []
            mark, turn.halt, at = len(turn.notices), False, end
            known = None if turn.actor.gm else scene.journal.cells[slot].copy()
            _arrive(turn, token, end)
            judge(turn)
            for trap in sprung:
                traps.spring(turn, token, trap)
            halt = bool(sprung) or _found_something(turn, token, mark) or _met_someone(turn, token, known)
            judged = len(scene.journal.records)
            settle(turn)
            turn.halt |= halt
            taken += 1
            current = scene.tokens.get(token.id)
            if current is None or current.staged or current.at != end:
                at = current.at if current else at
                break
            token = current
            if not turn.actor.gm and any(record.kind == "walls" for record in scene.journal.records[judged:]):
                open_steps = taken + stage.space.obstacles(slot, steps[taken:])[0] if steps[taken:] else taken
            if walking and token.id in scene.hides:
                turn.phases[slot] = Phase.STEP
    finally:
        stage.looks[slot] &= ~MOVING
        turn.phases.pop(slot, None)
        turn.halt = outer_halt
    if stage.system.sees_motion and walking and taken and token.id in scene.slots and _stopping_matters(turn, slot):
        turn.phases[slot] = Phase.STOP
        stage.rejudge(token.id)
    return at, taken, would_halt


def _stopping_matters(turn: Turn, slot: int) -> bool:
    """Whether someone perceives it differently now that it is still, or it stands hidden in plain view."""
    stage = turn.stage
    if slot not in stage.profiles:
        return False
    count = min(len(stage.space.facts), len(stage.eyes))
    keys = stage.space.facts[:count, slot] | stage.looks[slot] | stage.eyes[:count]
    for key in set(keys[stage.eyes[:count] != 0].tolist()):
        still = stage.verdicts.view(key)[1]
        if verdict_of(still) != verdict_of(stage.verdicts.view(key | MOVING)[1]):
            return True
        if still.plain and stage.hidden[slot] and stage.special[:count, slot][keys == key].any():
            return True
    return False


def _set_off(turn: Turn, token: Token, distance: float) -> None:
    stage, slot = turn.stage, turn.scene.slots[token.id]
    if stage.system.sees_motion:
        stage.looks[slot] |= MOVING
    if hiding := turn.scene.hides.get(token.id):
        turn.phases[slot] = Phase.STEP
        roll = stage.system.sneak(stage.roller(token), hiding.roll, own_dice(turn, token, "sneak"), distance)
        if roll != hiding.roll:
            turn.set("hides", token.id, hiding._replace(roll=roll))


def _arrive(turn: Turn, token: Token, at: Point) -> None:
    turn.set("tokens", token.id, token.model_copy(update={"at": at, "cover": None}))
    turn.set("pins", token.id, None)


def _newly_seeing(turn: Turn, slot: int, earlier: NDArray[Any]) -> list[str] | None:
    journal = turn.scene.journal
    seeing = (journal.cells[: len(earlier), slot] & LEVEL == Level.SEEN) & (earlier != Level.SEEN)
    return sorted(str(journal.ids[other]) for other in seeing.nonzero()[0]) or None


def _found_something(turn: Turn, token: Token, mark: int) -> bool:
    return any(event["observer"] == token.id for event in turn.detections(mark))


def _met_someone(turn: Turn, token: Token, known: Cells | None) -> bool:
    """Whether a player's token has just placed a creature for the first time."""
    if known is None:
        return False
    scene = turn.scene
    now = scene.journal.cells[scene.slots[token.id]]
    for slot in (now & ~known & Level.LOCATED).nonzero()[0].tolist():
        other = turn.stage.things[slot]
        if isinstance(other, Token) and not other.bystander:
            memory = scene.memories.get((token.id, other.id))
            if memory is None or memory.at is None:
                return True
    return False
