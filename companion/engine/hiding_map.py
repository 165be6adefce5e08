"""Where a creature could hide from a group: the real contest, held dry once for each distinct situation."""

import bisect
import dataclasses
from typing import Any

import numpy as np
from numpy.typing import NDArray

from companion.engine import contests
from companion.engine.stage import group_of
from companion.engine.turn import Turn
from companion.engine.verdicts import look_of
from companion.rules.dice import KeyedDice
from companion.rules.model import Finding, Level, Phase, Roll, Watcher
from protocol import limits
from protocol.base import Json
from protocol.errors import Refusal
from protocol.queries import HidingMap
from protocol.scene import Token

_TOTALS = range(-30, 130)
_MOST_PAIRS = 50 * limits.SURVEY_SQUARES


def hiding_map(turn: Turn, command: HidingMap) -> Json:
    scene, totals = turn.scene, turn.stage.system.totals
    token = scene.token(command.token).model_copy(update={"cover": None})
    observers = [other for other in scene.group(command.group) if not other.staged]
    if any(group_of(other) == group_of(token) for other in observers):
        raise Refusal("invalid", "group: a creature cannot hide from its own group.")
    count = command.columns * command.rows
    if count > limits.SURVEY_SQUARES or count * len(observers) > _MOST_PAIRS:
        most = min(limits.SURVEY_SQUARES, _MOST_PAIRS // max(len(observers), 1))
        raise Refusal("too-large", f"Against this group, a hiding map has at most {most:,} squares.")
    rows, columns = np.divmod(np.arange(count), command.columns)
    points = (np.stack([columns, rows], axis=1) + 0.5) * command.size + command.origin
    if np.abs(points).max() > limits.COORDINATE:
        raise Refusal("invalid", f"The squares reach beyond {limits.COORDINATE:,} ft from the origin.")
    answers = np.array([_against(turn, token, other, points) for other in observers]).reshape(len(observers), count)
    if totals:
        need = answers.max(axis=0, initial=_TOTALS.start)
        safe, exposed = need == _TOTALS.start, need == _TOTALS.stop
        numbers = np.maximum(need, _least_total(turn, token))
    else:
        chance = answers.prod(axis=0)
        safe, exposed, numbers = chance == 1, chance == 0, np.clip(np.rint(chance * 100), 1, 99)
    squares = numbers.astype(int).astype(object)
    squares[safe], squares[exposed] = "safe", "exposed"
    return {"kind": "total" if totals else "odds", "squares": squares.tolist()}


def _least_total(turn: Turn, token: Token) -> int:
    """The lowest Hide check that does not fail outright."""
    creature, dice, hide = turn.stage.roller(token), KeyedDice(b"", ()), turn.stage.system.hide
    return _TOTALS.start + bisect.bisect(_TOTALS, False, key=lambda n: not hide(creature, dice, n, None, None).failed)


def _against(turn: Turn, token: Token, observer: Token, points: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each point, the total needed against one observer, or the chance to go unnoticed by it."""
    stage, slot = turn.stage, turn.scene.slots[observer.id]
    packed = stage.space.survey(slot, stage.body(token, stage.verdicts.profile(token)), points)
    flat = np.hypot(*(points - observer.at).T)
    distances = np.maximum(np.hypot(flat, token.elevation - observer.elevation) - observer.size / 2, 0)
    base = contests.watcher(turn, slot, slot)
    reach = stage.system.notice_range(base.member, contests.hidden(turn, token, Roll()), Phase.HIDE, False)
    _, firsts, inverse = np.unique(packed * 2 + (distances <= reach), return_index=True, return_inverse=True)
    rest, values = look_of(token) | stage.profiles[slot].key, []
    for i in firsts.tolist():
        facts, view = stage.verdicts.view(int(packed[i]) | rest)
        dice, distance = KeyedDice(b"", ()), float(distances[i])
        watcher = dataclasses.replace(base, facts=facts, view=view, distance=distance, level=Level.SEEN, dice=dice)
        values.append(_value(turn, token, watcher, observer.bystander))
    return np.array(values, np.float64)[inverse]


def _value(turn: Turn, token: Token, watcher: Watcher[Any], bystander: bool) -> float:
    system, view = turn.stage.system, watcher.view

    def finding(total: int | None) -> Finding:
        if not view.level or bystander:
            return Finding(watcher.member.id, view.level if view.plain or view.felt else Level.UNAWARE)
        contest = contests.contest(turn, contests.hidden(turn, token, Roll(total)), [watcher], Phase.HIDE)
        contest.dry = True
        return next(iter(system.contest(contest)), Finding(watcher.member.id))

    def unnoticed(total: int) -> bool:
        return finding(total).level < system.spent_at

    if not system.totals:
        found = finding(None)
        return float(found.level < system.spent_at) if found.odds is None else 1 - float(found.odds)
    if unnoticed(_TOTALS.start):
        return _TOTALS.start
    return _TOTALS.start + bisect.bisect_left(_TOTALS, True, key=unnoticed) if unnoticed(_TOTALS[-1]) else _TOTALS.stop
