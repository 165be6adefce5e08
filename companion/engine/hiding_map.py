"""Where a creature could hide from a group. The real judgements are asked, once for each distinct situation."""

import bisect
import dataclasses
from typing import Any

import numpy as np
from numpy.typing import NDArray

from companion.engine import cover, stealth
from companion.engine.contests import ask, hidden, is_open, known_to, watcher
from companion.engine.context import CommandContext
from companion.engine.footing import ON_A_WALL, off_walls
from companion.engine.perceptions import View
from companion.engine.scene import Scene
from companion.rules.dice import KeyedDice
from companion.rules.model import Finding, Level, Phase, Roll, Watcher
from protocol import limits
from protocol.base import Json
from protocol.errors import Refusal
from protocol.queries import HidingMap
from protocol.scene import Token

Points = NDArray[np.float64]
Survey = tuple[NDArray[np.intp], list[View]]

_TOTALS = range(-30, 130)
_MOST_PAIRS = 50 * limits.SURVEY_SQUARES
_BYSTANDING = 4
"""How many creatures outside the group cost as much as one in it."""
_NO_DICE = KeyedDice(b"", ())


def hiding_map(ctx: CommandContext, command: HidingMap) -> Json:
    scene, totals = ctx.scene, ctx.scene.awareness.system.totals
    if (token := scene.token(command.token)).cover or token.peek:
        token = token.model_copy(update={"cover": None, "peek": None})
    observers = [other for other in scene.group(command.group) if not other.staged]
    if any(scene.are_allies(token, other.id) for other in observers):
        raise Refusal("invalid", "group: a creature cannot hide from its own group.")
    foes = [other for other in scene.tokens.values() if not other.staged and not scene.are_allies(token, other.id)]
    count = command.columns * command.rows
    most = min(limits.SURVEY_SQUARES, _MOST_PAIRS // max(len(observers), len(foes) // _BYSTANDING, 1))
    if count > most:
        raise Refusal("too-large", f"Against this group, a hiding map has at most {most:,} squares.")
    rows, columns = np.divmod(np.arange(count), command.columns)
    points = (np.stack([columns, rows], axis=1) + 0.5) * command.size + command.origin
    if np.abs(points).max() > limits.COORDINATE:
        raise Refusal("invalid", f"The squares reach beyond {limits.COORDINATE:,} ft from the origin.")
    for index in scene.awareness.near_a_wall(points, ON_A_WALL).nonzero()[0].tolist():
        points[index] = off_walls(scene, (points.item(index, 0), points.item(index, 1)), token.at)
    answers, felt = np.empty((len(observers), count)), np.zeros(count, np.bool_)
    for row, observer in enumerate(observers):
        survey = _survey(scene, observer, token, points)
        answers[row] = _against(scene, token, observer, points, survey)
        felt |= _felt_through_walls(survey)
    if totals:
        need = answers.max(axis=0, initial=_TOTALS.start)
        safe, exposed = need == _TOTALS.start, need == _TOTALS.stop
        numbers = np.maximum(need, _least_total(scene, token))
    else:
        chance = answers.prod(axis=0)
        safe, exposed, numbers = chance == 1, chance == 0, np.clip(np.rint(chance * 100), 1, 99)
    refused, by_others = np.zeros(count, np.bool_), np.zeros(count, np.bool_)
    refused[~exposed] = _refused(scene, token, foes, points[~exposed])
    if len(foes) > len(observers):
        by_others[refused] = ~_refused(scene, token, observers, points[refused])
    squares = numbers.astype(int).astype(object)
    squares[safe], squares[exposed | refused] = "safe", "exposed"
    reasons = {"seen_by_others": by_others, "felt": felt & exposed}
    indexes = {name: where.nonzero()[0].tolist() for name, where in reasons.items() if where.any()}
    return {"kind": "total" if totals else "odds", "squares": squares.tolist(), **indexes}


def _survey(scene: Scene, observer: Token, token: Token, points: Points) -> Survey:
    return cover.survey(scene, observer, token, known_to(scene, observer), points)


def _felt_through_walls(survey: Survey) -> NDArray[np.bool_]:
    """The points to which the observer has no line, but a sense that hiding does not fool, such as tremorsense."""
    indexes, views = survey
    return np.array([view.felt and not facts.line for facts, view in views], np.bool_)[indexes]


def _least_total(scene: Scene, token: Token) -> int:
    """The lowest Hide check that does not fail outright."""
    creature, hide = stealth.roller(scene, token), scene.awareness.system.hide
    return _TOTALS.start + bisect.bisect(
        _TOTALS, False, key=lambda n: not hide(creature, _NO_DICE, n, None, None).failed
    )


def _refused(scene: Scene, token: Token, foes: list[Token], points: Points) -> NDArray[np.bool_]:
    """The points at which `hide` would be refused, on account of any foe that the token sees from there."""
    refused = np.full(len(points), not stealth.can_hide(token))
    doubtful = np.zeros(len(points), np.bool_)
    for foe in foes if len(points) and not token.staged else ():
        if len(untried := (scene.awareness.may_be_in_line(foe.id, token, points) & ~doubtful).nonzero()[0]):
            indexes, views = _survey(scene, foe, token, points[untried])
            doubtful[untried] = np.array([stealth.too_exposed(scene, token, [view]) for view in views])[indexes]
    if not doubtful.any():
        return refused
    spots = points[doubtful]
    if surveys := [survey for foe in foes if (survey := _seen_foe(scene, token, foe, spots))]:
        situations = [*zip(*(indexes.tolist() for indexes, _ in surveys), strict=True)]
        verdicts = {each: _is_refused(scene, token, surveys, each) for each in set(situations)}
        refused[doubtful] |= np.array([verdicts[each] for each in situations])
    return refused


def _seen_foe(scene: Scene, token: Token, foe: Token, points: Points) -> Survey | None:
    """How a foe has the token at each point. An index is 0 where the token does not see the foe, and is negative where
    that turns on a contest. Otherwise it is one more than the view's."""
    bound, found = scene.bound(token, foe.id), is_open(scene, token, foe)
    indexes, views = scene.awareness.survey_from(token.id, foe, points)
    # These views leave out cover from creatures, so even a hiding foe that is plain in them may be missed.
    signs = [0 if view.level < Level.SEEN else 1 if found else -1 for _, view in views]
    told = bound.least is Level.SEEN or scene.pins.get(foe.id, {}).get(token.id) is Level.SEEN
    if bound.most < Level.SEEN or not (told or any(signs)):
        return None
    found_at = np.ones_like(indexes) if told else np.array(signs)[indexes]
    where = found_at.nonzero()[0]
    theirs, views = _survey(scene, foe, token, points[where])
    found_at[where] *= theirs + 1
    return found_at, views


def _is_refused(scene: Scene, token: Token, surveys: list[Survey], situation: tuple[int, ...]) -> bool:
    """Where the token may or may not find a hiding foe, a refusal either way counts."""
    views = [(index > 0, each[abs(index) - 1]) for index, (_, each) in zip(situation, surveys, strict=True) if index]
    sure = [view for certain, view in views if certain]
    cases = [sure, *([*sure, view] for certain, view in views if not certain)]
    return any(stealth.too_exposed(scene, token, case) for case in cases)


def _against(scene: Scene, token: Token, observer: Token, points: Points, survey: Survey) -> Points:
    """For each point, the total needed against one observer, or the chance to go unnoticed by it."""
    indexes, views = survey
    flat = np.hypot(*(points - observer.at).T)
    distances = np.maximum(np.hypot(flat, token.elevation - observer.elevation) - observer.size / 2, 0)
    base = dataclasses.replace(watcher(scene, observer, observer), level=Level.SEEN, dice=_NO_DICE)
    reach = scene.awareness.system.notice_range(base.member, hidden(scene, token, Roll()), Phase.HIDE, False)
    _, firsts, where = np.unique(indexes * 2 + (distances <= reach), return_index=True, return_inverse=True)
    values = []
    for i in firsts.tolist():
        facts, view = views[indexes[i]]
        looking = dataclasses.replace(base, facts=facts, view=view, distance=float(distances[i]))
        values.append(_value(scene, token, looking, observer.bystander))
    return np.array(values, np.float64)[where]


def _value(scene: Scene, token: Token, looking: Watcher[Any], bystander: bool) -> float:
    system, view = scene.awareness.system, looking.view

    def finding(total: int | None) -> Finding:
        if not view.level or bystander:
            return Finding(looking.member.id, view.level if view.plain or view.felt else Level.UNAWARE)
        return ask(scene, hidden(scene, token, Roll(total)), looking, Phase.HIDE)

    def unnoticed(total: int) -> bool:
        return finding(total).level < system.spent_at

    if not system.totals:
        found = finding(None)
        return float(found.level < system.spent_at) if found.odds is None else 1 - float(found.odds)
    if unnoticed(_TOTALS.start):
        return _TOTALS.start
    return _TOTALS.start + bisect.bisect_left(_TOTALS, True, key=unnoticed) if unnoticed(_TOTALS[-1]) else _TOTALS.stop
