"""Bringing levels up to date after a change.

Geometry hands over the pairs whose facts changed, and the stage those that changed for other reasons. Most are
settled as arrays, by cached verdicts. Only pairs with a hidden, pinned or overridden subject are looked at singly.
"""

from typing import Any

import numpy as np

from companion.engine import contests, heads, knowledge
from companion.engine.journal import LEVEL, Cells, Slots
from companion.engine.stage import Work, group_of
from companion.engine.turn import Turn
from companion.rules.model import Level, Watcher
from protocol.scene import SceneObject, Token, Wall


def settle(turn: Turn) -> None:
    """Judge until nothing is left to judge, and then let triggers act."""
    judge(turn)
    turn.report()


def judge(turn: Turn) -> None:
    stage, stale = turn.stage, turn.scene.journal.stale
    while stale or turn.finds:
        if stale.keys() <= _INERT:
            stale.clear()
        else:
            work = stage.sync()
            observers, subjects, relit = stage.refresh()
            turn.relit += [stage.things[slot].id for slot in relit if slot in stage.profiles]
            observers, subjects = _with_forced(turn, observers, subjects, work, relit)
            if len(observers):
                _judge_pairs(turn, observers, subjects, work)
        if turn.finds:
            contests.share(turn)


_INERT = {"play", "memories", "rolls", "tries", "memos", "peeks", "fired", "triggers", "history"}
"""Tables that no level depends on."""


def _with_forced(
    turn: Turn, observers: Slots, subjects: Slots, work: Work, relit: dict[int, int]
) -> tuple[Slots, Slots]:
    """Add the pairs that geometry does not know about. A pair may then appear twice, which is harmless."""
    stage = turn.stage
    count = min(len(stage.space.facts), len(turn.scene.journal.ids))
    if 2 * len(work.rows) > count:
        return np.divmod(np.arange(count * count), count)
    parts = [(observers, subjects)]
    columns = work.columns | {slot for slot in work.moved if stage.special[slot, slot] or stage.system.sees_motion}
    parts += [(np.full(count, slot), np.arange(count)) for slot in work.rows if slot < count]
    parts += [(np.arange(count), np.full(count, slot)) for slot in columns if slot < count]
    # A contest turns on exact distance and on the zones stood in, which the facts do not hold.
    for slot in work.moved | heads.reinforced(stage, work, relit) if stage.system.counts_heads else work.moved:
        if len(contested := stage.special[slot].nonzero()[0]):
            parts.append((np.full(len(contested), slot), contested))
    if len(parts) == 1:
        return observers, subjects
    rows, columns_of_rows = zip(*parts, strict=True)
    return np.concatenate(rows), np.concatenate(columns_of_rows)


def _judge_pairs(turn: Turn, observers: Slots, subjects: Slots, work: Work) -> None:
    stage = turn.stage
    verdicts = stage.verdicts.of(stage.space.facts[observers, subjects] | stage.looks[subjects] | stage.eyes[observers])
    groups = stage.groups[observers]
    in_play = groups != 0
    allied = (groups == stage.groups[subjects]) & in_play
    verdicts[allied] = Level.SEEN
    special = stage.special[observers, subjects] & (in_play ^ allied)
    if not work.rows and all(_only_hides(turn, slot) for slot in work.columns):
        # A pair that had nothing and senses nothing still has nothing.
        special &= (verdicts | turn.scene.journal.cells[observers, subjects] & Level.LOCATED) != 0
    if len(picked := special.nonzero()[0]):
        verdicts[picked] = _judge_singly(turn, observers[picked], subjects[picked], verdicts[picked])
    knowledge.write(turn, observers, subjects, verdicts, work.before)


def _only_hides(turn: Turn, slot: int) -> bool:
    """Whether a subject is a creature whose levels nothing but senses and contests can raise or lower."""
    thing = turn.stage.things.get(slot)
    return isinstance(thing, Token) and thing.id not in turn.scene.pins and thing.id not in turn.scene.overrides


def _judge_singly(turn: Turn, observers: Slots, subjects: Slots, sensed: Cells) -> list[int]:
    scene, stage = turn.scene, turn.stage
    pairs = list(zip(observers.tolist(), subjects.tolist(), strict=True))
    verdicts: dict[tuple[int, int], int] = dict(zip(pairs, sensed.tolist(), strict=True))
    watchers: dict[tuple[int, int], Watcher[Any]] = {}
    for pair, verdict in verdicts.items():
        observer, thing = stage.token(pair[0]), stage.things[pair[1]]
        allowed = knowledge.cap(scene, observer.id, thing.id) >= Level.LOCATED
        if not isinstance(thing, Token):
            known = allowed and _knows_object(turn, observer, thing, in_view=verdict > 0)
            verdicts[pair] = Level.SEEN if known else knowledge.WIPE
            if known:
                continue
        elif contests.is_open(turn, observer, thing):
            continue
        elif observer.bystander:
            view = stage.view(*pair)[1]
            verdicts[pair] = verdict if view.plain or view.felt else Level.UNAWARE
        else:
            verdicts[pair] = Level.UNAWARE
        if verdict and allowed and not observer.bystander:
            watchers[pair] = contests.watcher(turn, *pair)
    held = contests.hold(turn, watchers) if watchers else {}
    if stage.system.counts_heads and (others := heads.onlookers(turn, held, watchers)):
        held = contests.hold(turn, watchers | others)
    for subject, findings in held.items():
        verdicts |= contests.credit(turn, subject, findings, "passive")
    if scene.pins or scene.overrides:
        return [_bounded(turn, *pair, verdicts[pair]) for pair in pairs]
    return [verdicts[pair] for pair in pairs]


def _knows_object(turn: Turn, observer: Token, thing: SceneObject | Wall, in_view: bool) -> bool:
    group = group_of(observer)
    known = knowledge.knows(turn.scene, group, thing.id)
    if isinstance(thing, Wall):
        evident = in_view and thing.door == "open"
    else:
        evident = not known and (observer.group or observer.id) in thing.known_to
    if evident or (known and in_view):
        knowledge.learn(turn, group, thing)
    return known or evident


def _bounded(turn: Turn, observer: int, subject: int, verdict: int) -> int:
    """Apply pins and the GM's overrides."""
    scene, stage = turn.scene, turn.stage
    id, thing = stage.things[observer].id, stage.things[subject]
    if not isinstance(thing, Token):
        return verdict
    floor = scene.pins.get(thing.id, {}).get(id, 0) if stage.profiles[observer].creature.conscious else 0
    kind, level = scene.overrides.get(thing.id, {}).get(id) or (None, 0)
    if kind == "reveal":
        floor = max(floor, level)
    if verdict & LEVEL < floor:
        verdict = floor
    if kind == "conceal" and level < Level.LOCATED:
        # Not AWARE: concealing must not tell an observer that something is there.
        return Level.UNAWARE if level else knowledge.WIPE
    return int(level) if kind == "conceal" and verdict & LEVEL > level else verdict
