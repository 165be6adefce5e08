"""All of a scene's state, and the one way to change it.

State is a set of tables and one dense array of levels. Values are never changed in place, so a record of
(kind, key, before, after) can be replayed in either direction. Rollback, what-if, undo, the store and the views
all read these records; everything else in the engine is a cache, rebuilt from the keys marked `stale`.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Slots = NDArray[np.intp]
Cells = NDArray[np.uint8]

PAIRS = "pairs"
"""The kind of a record that changes cells. Its key is (observers, subjects) and its values are arrays."""

LEVEL = 0b11
EVER_SEEN = 0b100
CLARITY_SHIFT = 3
"""A cell holds the level, whether the subject was ever seen, and the clarity."""


class Record(NamedTuple):
    """One change. None means that the key is absent."""

    kind: str
    key: Any
    before: Any
    after: Any


class Journal:
    """Tables, cells, and the records of the command in progress."""

    def __init__(self) -> None:
        self.tables: defaultdict[str, dict[Any, Any]] = defaultdict(dict)
        self.cells: Cells = np.zeros((0, 0), np.uint8)
        """By observer slot and subject slot."""
        self.ids: list[str | None] = []
        """The inverse of the `slots` table."""
        self.records: list[Record] = []
        self.stale: defaultdict[str, set[Any]] = defaultdict(set)
        self.on_write: Callable[[str, Any], None] | None = None
        """Told of each kind and key that is written, for a cache outside the engine."""

    def set(self, kind: str, key: Any, value: Any) -> None:
        """Set a key, or delete it with None."""
        before = self.tables[kind].get(key)
        if before is not value:
            self.records.append(Record(kind, key, before, value))
            self.write(kind, key, value)

    def set_cells(self, observers: Slots, subjects: Slots, values: Cells) -> None:
        key = (observers.astype(np.uint16), subjects.astype(np.uint16))
        self.records.append(Record(PAIRS, key, self.cells[observers, subjects], values))
        self.cells[observers, subjects] = values

    def invert(self, records: Iterable[Record]) -> None:
        """Take back earlier records, given newest first, as a new change."""
        for kind, key, before, _ in records:
            if kind == PAIRS:
                self.set_cells(key[0], key[1], before)
            else:
                self.set(kind, key, before)

    def rollback(self, savepoint: int) -> None:
        """Return to when there were this many records, leaving no trace."""
        self.invert(self.records[savepoint:][::-1])
        del self.records[savepoint:]

    def take(self) -> list[Record]:
        """End the command, and hand over its records."""
        records, self.records = self.records, []
        return records

    def write(self, kind: str, key: Any, value: Any) -> None:
        """Change a table with no record, as loading does."""
        table = self.tables[kind]
        if kind == "slots":
            self._assign(key, table.get(key), value)
        if value is None:
            table.pop(key, None)
        else:
            table[key] = value
        self.stale[kind].add(key)
        if self.on_write:
            self.on_write(kind, key)

    def _assign(self, id: str, old: int | None, new: int | None) -> None:
        # Stored rows hold net changes, so a slot's new owner may be written before its old one is struck out.
        if old is not None and self.ids[old] == id:
            self.ids[old] = None
        if new is not None:
            self.ids.extend([None] * (new + 1 - len(self.ids)))
            self.ids[new] = id
            self.reserve(new + 1)
        self.stale["slot"].update(slot for slot in (old, new) if slot is not None)

    def reserve(self, count: int) -> None:
        """Make room for this many slots, with little to spare, as the cost is their square."""
        if count > len(self.cells):
            self.cells = np.pad(self.cells, (0, count + count // 32 + 8 - len(self.cells)))
