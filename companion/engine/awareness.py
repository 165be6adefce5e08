"""Who perceives whom in one scene. Everything is asked and answered by id; slots, bits and arrays stay inside.

It has three layers: `caches.py` follows the tables, `sensing.py` answers for the senses, and this one keeps the levels.
Levels are stored, not cached, so they can be read even when the scene's rule system is missing.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from companion.engine.bodies import stance_of
from companion.engine.caches import NO_SLOTS, Unjudged
from companion.engine.freeing import free
from companion.engine.glow_watch import GlowChange
from companion.engine.journal import Change, NetChanges
from companion.engine.levels import (
    CODE_OF,
    EVER_SEEN,
    FORGOTTEN,
    LEVEL,
    LEVEL_IN,
    NOTHING,
    VERDICT_IN,
    Cells,
    PlacedPairs,
    Slots,
    Verdict,
)
from companion.engine.perceptions import MOVING
from companion.engine.sensing import Sensing
from companion.engine.sift import COLUMN, CONTESTS, ROW, candidates, sift
from companion.engine.things import Subject, group_of
from companion.facts import Lighting
from companion.geometry.kernels.screens import ALTERED, ONLY_MOVED, RECAST
from companion.rules.distance import feet_between
from companion.rules.model import Level
from protocol.errors import Refusal
from protocol.scene import Token

Pair = tuple[str, str]
"""An observer and a subject."""
Decide = Callable[[dict[Pair, Verdict]], dict[Pair, Verdict]]

_MOST_CACHED = 100_000
_PLACED = Level.LOCATED.value


class Loss(NamedTuple):
    """A held token has less of a creature than it had."""

    observer: str
    subject: Token
    """As it was when last perceived."""
    had: Verdict


class LevelShift(NamedTuple):
    """How a pair's level changed."""

    was: Level
    now: Level
    first_sight: bool


class Awareness(Sensing):
    """The levels of every pair, and all that is needed to judge them."""

    # Levels, as last judged.

    def verdict(self, observer: str, subject: str) -> Verdict:
        """What the observer has of the subject, not counting a glow. Either may be gone from the scene."""
        slots = self._slots
        if observer in slots and subject in slots:
            return VERDICT_IN[self._grid.cells.item(slots[observer], slots[subject])]
        return NOTHING

    def judged_level(self, observer: str, subject: str) -> Level:
        """Its level, counting a glow. Nothing that reaches a player may turn on the difference."""
        slots = self._slots
        known = observer in slots and subject in slots
        return LEVEL_IN[self._grid.cells.item(slots[observer], slots[subject]) if known else 0]

    def level(self, observer: str, subject: str) -> Level:
        """The same, where a memory keeps the observer aware."""
        return self.judged_level(observer, subject) or Level((observer, subject) in self._state.memories)

    def subjects_of(self, observer: str, least: Level = Level.AWARE) -> dict[str, Level]:
        """All that it has at this level or above, itself included."""
        return self._above(self._grid.cells[self._slots[observer]], least)

    def observers_of(self, subject: str, least: Level = Level.AWARE) -> dict[str, Level]:
        """All who have it at this level or above."""
        return self._above(self._grid.cells[:, self._slots[subject]], least)

    def placing(self, subjects: Iterable[str]) -> list[str]:
        """All who have any of these located or seen."""
        cells = self._grid.cells.take([self._slots[id] for id in subjects if id in self._slots], axis=1)
        return [str(self._ids[slot]) for slot in dict.fromkeys((cells & _PLACED).nonzero()[0].tolist())]

    def _above(self, cells: Cells, least: Level) -> dict[str, Level]:
        slots = (cells & LEVEL >= least).nonzero()[0]
        return {str(self._ids[s]): LEVEL_IN[c] for s, c in zip(slots.tolist(), cells[slots].tolist(), strict=True)}

    def newly_placed(self, observer: str, changes: Iterable[Change]) -> list[str]:
        """What a token has located or seen, and had not before these changes."""
        row = self._slots[observer]
        was: dict[int, int] = {}
        for table, key, before, _ in changes:
            if table == self._grid.name:
                own = (key[0] == row).nonzero()[0]
                was = dict(zip(key[1][own].tolist(), before[own].tolist(), strict=True)) | was
        cells = self._grid.cells
        return [str(self._ids[slot]) for slot, cell in was.items() if cells.item(row, slot) & ~cell & Level.LOCATED]

    def known_pairs(self, ids: Iterable[str], observers: Iterable[str], subjects: Iterable[str]) -> list[Pair]:
        """The pairs above unaware that have one of `ids` in them, and one of these observers or subjects."""
        return self._grid.known_pairs(ids, self._grid.mask(observers), self._grid.mask(subjects))

    def shifts(
        self, changes: NetChanges, observers: Collection[str] = (), subjects: Collection[str] | None = ()
    ) -> dict[Pair, LevelShift]:
        """What changes to the grid did: to held tokens and these observers, and of hidden things and these subjects.

        With None for `subjects`, to every pair.
        """
        self._refresh()
        rows = self._held | self._grid.mask(observers) if observers else self._held
        if subjects is None:
            columns = np.ones_like(self._hidden)
        else:
            columns = self._hidden | self._grid.mask(subjects) if subjects else self._hidden
        shifts: dict[Pair, LevelShift] = {}
        for observer, subject, was in self._grid.earlier(changes, rows, columns):
            if (observer, subject) not in shifts:
                now = self._grid.cells.item(self._slots[observer], self._slots[subject])
                first_sight = bool(now & ~was & EVER_SEEN)
                shifts[observer, subject] = LevelShift(LEVEL_IN[was], LEVEL_IN[now], first_sight)
        return shifts

    def placed_pairs(self) -> PlacedPairs:
        """Who has whom located or seen, to be kept for `noticed_foes`."""
        return self._grid.placed_pairs()

    def noticed_foes(self, sides: Mapping[str, str], then: PlacedPairs | None) -> list[bool]:
        """For each of some tokens in play, whether it had one of another side located or seen, then or else now."""
        side = np.unique(list(sides.values()), return_inverse=True)[1]
        return list((self._grid.placed_among(list(sides), then) & (side[:, None] != side)).any(axis=1).tolist())

    @property
    def map_edition(self) -> int:
        """While it stays the same, a token that has not changed sees the same of the ground, and the same doors."""
        if self._stale:
            self._refresh()
        return self._space.edition

    # Changing levels.

    def admit(self, id: str) -> None:
        """Make room for a token, an object or a secret door."""
        self._grid.admit(id)

    def release(self, id: str) -> None:
        """Let go of one that has been withdrawn."""
        self._grid.release(id)

    def withdraw(self, id: str) -> None:
        """A thing leaves play. Nobody has it any more, and it keeps no level for objects, which groups know or not."""
        slot, cells = self._slots[id], self._grid.cells
        rows = cells[:, slot].nonzero()[0]
        objects = (self._hidden & (self._groups == 0) & (cells[slot] != 0)).nonzero()[0]
        for observers, subjects in ((rows, np.full(len(rows), slot)), (np.full(len(objects), slot), objects)):
            self._write(observers, subjects, np.full(len(observers), CODE_OF[FORGOTTEN], np.uint8), {})

    def apply(self, verdicts: Mapping[Pair, Verdict]) -> list[Loss]:
        """Apply verdicts that were reached outside `judge`."""
        if not verdicts:
            return []
        self._refresh()
        observers, subjects = np.array([(self._slots[o], self._slots[s]) for o, s in verdicts], np.intp).T
        return self._write(observers, subjects, np.array([CODE_OF[each] for each in verdicts.values()], np.uint8), {})

    def _write(self, observers: Slots, subjects: Slots, codes: Cells, was: Mapping[int, Subject | None]) -> list[Loss]:
        old = self._grid.cells[observers, subjects]
        new = self._next_cell[old, codes]
        changed = (new != old).nonzero()[0]
        if not len(changed):
            return []
        observers, subjects, old, new = observers[changed], subjects[changed], old[changed], new[changed]
        self._grid.set((observers, subjects), new)
        self._glows.follow_levels(observers, subjects, old)
        losses = []
        for i in self._held[observers].nonzero()[0].tolist():
            if 0 < new.item(i) & LEVEL < old.item(i) & LEVEL:
                slot, observer = subjects.item(i), self._ids[observers.item(i)]
                subject = was.get(slot) or self._things.get(slot)
                if observer and isinstance(subject, Token) and subject.id != observer:
                    losses.append(Loss(observer, subject, VERDICT_IN[old.item(i)]))
        return losses

    # Judging.

    @property
    def needs_judging(self) -> bool:
        return self._unjudged is not None or bool(self._stale and not self._restored)

    def rejudge(self, subject: str) -> None:
        """Have everyone judge a subject again, though no table says why."""
        if subject in self._slots:
            self._work().columns.add(self._slots[subject])

    def restored(self, *, lazily: bool = False) -> None:
        """Say that the tables are in a state that was judged before. If `lazily`, call `resume` before any write."""
        self._restored, self._unjudged = True, None
        self._glows.restored()
        self._screens.forget()
        if not lazily:
            self.resume()

    def resume(self) -> None:
        """Take in a restored state. If its rule system is missing, all of it is left to be judged under the next."""
        if self._restored:
            with suppress(Refusal):
                self._refresh()
            self._restored = False

    def judge(self, decide: Decide) -> tuple[list[Loss], list[str]]:
        """Bring levels up to date. Gives the losses, and the tokens on which the light changed.

        Most pairs are settled in bulk by their senses. `decide` gets the contested ones, each with what senses alone
        would give, and answers with their verdicts.
        """
        self._refresh()
        work, self._unjudged, cache = self._work(), None, self._cache
        relit = {s: was for s, was in work.lights.items() if was != self._own_light.item(s)} if work.lights else {}
        pairs = candidates(
            *self._with_screened(work, self._changed_pairs(work.pairs)), self._forced(work, relit), self._contested
        )
        arrays = self._space.facts, self._as_observer, self._as_subject, self._groups, self._contested, self._remembered
        state, thorough = (*arrays, self._grid.cells), bool(work.rows or work.columns)
        if work.columns:
            self._glows.look_again(work.columns)
        if len(cache) > _MOST_CACHED:
            cache.empty()
        while True:
            kept, unknown = sift(pairs, state, cache.sorted_keys, cache.codes, self._next_cell, thorough)
            if not len(unknown):
                break
            cache.learn(unknown)
        lit = [self._things[slot].id for slot in relit if slot in self._profiles] if relit else []
        if not kept.shape[1]:
            return [], lit
        observers, subjects, codes, contested = kept.astype(np.intp)
        if len(picked := contested.nonzero()[0]):
            things, rows = self._things, zip(*kept[:3, picked].tolist(), strict=True)
            sensed = {(things[observer].id, things[subject].id): VERDICT_IN[code] for observer, subject, code in rows}
            decided = decide(sensed)
            codes[picked] = [CODE_OF[decided[pair]] for pair in sensed]
            free(sensed, decided)
        return self._write(observers, subjects, codes, work.things), lit

    def _changed_pairs(self, lists: list[tuple[Slots, Slots]]) -> tuple[Slots, Slots]:
        if len(lists) == 1:
            return lists[0]
        if not lists:
            return NO_SLOTS, NO_SLOTS
        changed = np.zeros_like(self._contested)
        for pairs in lists:
            changed[pairs] = True
        observers, subjects = changed.nonzero()
        return np.ascontiguousarray(observers), np.ascontiguousarray(subjects)

    def _with_screened(self, work: Unjudged, changed: tuple[Slots, Slots]) -> tuple[Slots, Slots]:
        """Add the hiders that a creature has begun or ceased to screen, each with its observer."""
        if not (self._screens.in_use and len(self._hiders)):
            return changed
        how, stances = dict.fromkeys(work.things, ONLY_MOVED), {}
        if work.columns:
            how |= dict.fromkeys(work.columns, ALTERED) | dict.fromkeys(work.rows, RECAST)
        if self._screens.needs_stances:
            stances = {slot: stance_of(old) for slot, old in work.things.items() if isinstance(old, Token)}
        screened = self._screens.disturbed(changed, how, stances, (self._hiders, self._groups, self._contested))
        return self._changed_pairs([changed, screened]) if screened else changed

    def note_screen(self, observer: str, hider: str, matters: bool, blocker: str | None) -> None:
        """Say whether a passive contest turned on cover from creatures, so that it is held again when that changes."""
        slots = self._slots
        self._screens.note(slots[observer], slots[hider], matters, None if blocker is None else slots[blocker])

    def note_screens(self, hider: str, blockers: Mapping[str, str | None], ignored: Sequence[str]) -> None:
        """The same for a crowd: each observer's blocker, and those whose contests did not turn on one."""
        slots = np.array([-1 if id is None else self._slots[id] for id in blockers.values()], np.intp)
        self._screens.note_each(self._slots_of([*blockers]), self._slots[hider], slots, self._slots_of(ignored))

    def alike(self, observers: Sequence[str], subject: str) -> list[list[str]]:
        """Observers, sorted into those that are the same creature, in the same light, with the same view and level."""
        self._refresh()
        rows, column, kinds = self._slots_of(observers), self._slots[subject], defaultdict[object, list[str]](list)
        traits = self._keys(rows, column), self._space.facts[rows, rows], self._grid.cells[rows, column]
        for id, kind in zip(observers, zip(*(each.tolist() for each in traits), strict=True), strict=True):
            kinds[kind].append(id)
        return [*kinds.values()]

    def changed_glows(self) -> list[GlowChange]:
        """Where the table `glows` is out of date. Ask when nothing is left to judge."""
        return self._glows.changes(self._groups)

    def _forced(self, work: Unjudged, relit: dict[int, int]) -> bytearray:
        """By slot, the pairs to judge that geometry does not know about."""
        system, moved = self._cache.system, work.moved & self._profiles.keys()
        forced = bytearray(min(len(self._space.facts), len(self._contested)))
        for slot in moved:
            if system.sees_motion or self._contested.item(slot, slot):
                forced[slot] = COLUMN
        # A contest turns on exact distance and on the zones stood in, which the facts do not hold.
        contesting = moved | self._reinforced(work, moved, relit) if system.counts_heads else moved
        if relit:
            profiles = self._profiles
            contesting = contesting | {s for s in relit if s in profiles and system.minds_light(profiles[s].creature)}
        for flag, slots in ((ROW, work.rows), (COLUMN, work.columns), (CONTESTS, contesting)):
            for slot in slots:
                if slot < len(forced):
                    forced[slot] |= flag
        return forced

    def _reinforced(self, work: Unjudged, moved: set[int], relit: dict[int, int]) -> set[int]:
        """Those whose head count may have grown: an ally changed, came out of the dark, or came near."""
        changed = (work.rows | {slot for slot, was in relit.items() if was < Lighting.DIM}) & self._profiles.keys()
        members = {ally for group in {group_of(self._token(slot)) for slot in changed} for ally in self._members[group]}
        reach = self._cache.system.together
        for slot in moved - members:
            token, before = self._token(slot), work.things[slot]
            assert isinstance(before, Token)
            for ally in self._members[group_of(token)]:
                at = self._token(ally).at
                if ally != slot and feet_between(at, token.at) <= reach < feet_between(at, before.at):
                    members.add(ally)
        return members

    def set_moving(self, id: str, moving: bool) -> None:
        """Mark a token as on the move, for a system that `sees_motion`."""
        self._refresh()
        if (slot := self._slot_of.get(id)) in self._profiles:
            self._as_subject[slot] = self._profiles[slot].as_subject | MOVING * moving

    def stopping_matters(self, id: str) -> bool:
        """Whether someone perceives a token differently now that it is still, or it stands hidden in plain view."""
        self._refresh()
        if (slot := self._slot_of.get(id)) not in self._profiles:
            return False
        count = min(len(self._space.facts), len(self._groups))
        keys = self._space.facts[:count, slot] | self._as_subject[slot] | self._as_observer[:count]
        for key in set(keys[self._groups[:count] != 0].tolist()):
            still = self._cache[key][1]
            if Verdict.of(still) != Verdict.of(self._cache[key | MOVING][1]):
                return True
            if still.plain and self._hidden[slot] and self._contested[:count, slot][keys == key].any():
                return True
        return False
