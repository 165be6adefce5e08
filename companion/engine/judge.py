"""Bringing levels up to date after a change.

Geometry hands over the pairs whose facts changed, and the stage those that changed for other reasons. Most are
settled by `triage`, by cached verdicts. Only pairs with a hidden, pinned or overridden subject are looked at singly.
"""

from typing import Any

import numpy as np

from companion.engine import contests, heads, knowledge
from companion.engine.journal import LEVEL, Cells, Slots
from companion.engine.stage import Work, group_of
from companion.engine.triage import COLUMN, CONTESTS, ROW, candidates, triage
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
            _judge_pairs(turn, candidates(observers, subjects, _forced(turn, work, relit), stage.special), work)
        if turn.finds:
            contests.share(turn)


_INERT = {"play", "memories", "rolls", "tries", "memos", "peeks", "ambushes", "fired", "triggers", "history"}
"""Tables that no level depends on."""


def _forced(turn: Turn, work: Work, relit: dict[int, int]) -> Cells:
    """By slot, the pairs to judge that geometry does not know about."""
    stage = turn.stage
    forced = bytearray(min(len(stage.space.facts), len(stage.special)))
    columns = work.columns | {slot for slot in work.moved if stage.special[slot, slot] or stage.system.sees_motion}
    # A contest turns on exact distance and on the zones stood in, which the facts do not hold.
    contesting = work.moved | heads.reinforced(stage, work, relit) if stage.system.counts_heads else work.moved
    for flag, slots in ((ROW, work.rows), (COLUMN, columns), (CONTESTS, contesting)):
        for slot in slots:
            if slot < len(forced):
                forced[slot] |= flag
    return np.frombuffer(forced, np.uint8)


def _judge_pairs(turn: Turn, pairs: Slots, work: Work) -> None:
    stage, known = turn.stage, turn.stage.verdicts
    thorough = bool(work.rows or work.columns)
    cells = turn.scene.journal.cells
    state = stage.space.facts, stage.eyes, stage.looks, stage.groups, stage.special, stage.unsensed, cells
    known.trim()
    while True:
        kept, unknown = triage(pairs, state, known.keys, known.values, knowledge.NEXT_CELL, thorough)
        if not len(unknown):
            break
        known.learn(unknown)
    if kept.shape[1]:
        observers, subjects, verdicts, single = kept.astype(np.intp)
        if len(picked := single.nonzero()[0]):
            verdicts[picked] = _judge_singly(turn, observers[picked], subjects[picked], verdicts[picked])
        knowledge.write(turn, observers, subjects, verdicts, work.before)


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
        evident = not known and observer.group_name in thing.known_to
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
