"""The values that the tables hold besides the protocol's models, and the stored form of them all.

A row is a list of [kind, key, value], which msgpack can hold. It is the storage format: changing what it means,
or a model's default (stored models leave defaults out), needs a migration.
"""

import zlib
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from companion.engine.journal import PAIRS, Journal
from companion.rules.model import Roll
from protocol.base import Json, Model
from protocol.scene import LISTS, Header

Row = list[list[Any]]
_ALL_PAIRS = "all-pairs"
_SLOT = "<u2"


class Hiding(NamedTuple):
    """One Hide."""

    roll: Roll
    occasion: str
    """Keys the secret rolls made against it."""
    finders: frozenset[str] = frozenset()
    """Those who have detected it at any level."""
    spent: frozenset[str] = frozenset()
    """Those who now perceive it like any creature."""
    blown: bool = False
    """Spent for everyone. It lives on only so that its player is not told."""


class Memory(NamedTuple):
    """What a held token last had of a creature, or what a group knows of an object. It outlives its subject."""

    kind: str
    """The list that the subject is in."""
    stamp: int = 0
    """Orders memories."""
    at: list[float] | None = None
    face: Json | None = None
    gone: bool = False
    """The object was removed unseen, so a new one with its id is not known."""


def _hiding(value: list[Any]) -> Hiding:
    return Hiding(Roll(*value[0]), value[1], frozenset(value[2]), frozenset(value[3]), value[4])


_READERS: dict[str, Callable[[Any], Any]] = {
    **{kind: model.model_validate for kind, model in LISTS.items()},
    "header": Header.model_validate,
    "hides": _hiding,
    "memories": lambda value: Memory(*value),
}


def entry(kind: str, key: Any, value: Any) -> list[Any]:
    """One change in its stored form."""
    if kind == PAIRS:
        return [kind, [slots.astype(_SLOT, copy=False).tobytes() for slots in key], value.tobytes()]
    if isinstance(value, Model):
        value = value.plain()
    elif isinstance(value, Hiding):
        value = [value.roll, value.occasion, sorted(value.finders), sorted(value.spent), value.blown]
    return [kind, key, value]


def dump(journal: Journal) -> Row:
    """The whole state, the same for equal states."""
    row = [entry(kind, key, table[key]) for kind, table in sorted(journal.tables.items()) for key in sorted(table)]
    count = max(journal.tables["slots"].values(), default=-1) + 1
    return [*row, [_ALL_PAIRS, count, zlib.compress(journal.cells[:count, :count].tobytes(), 1)]]


def load(journal: Journal, rows: Iterable[Row]) -> None:
    """Apply a dump and the rows that followed it."""
    latest: dict[tuple[str, Any], Any] = {}
    for row in rows:
        for kind, key, value in row:
            if kind == _ALL_PAIRS:
                journal.reserve(key)
                journal.cells[:key, :key] = np.frombuffer(zlib.decompress(value), np.uint8).reshape(key, key)
            elif kind == PAIRS:
                observers, subjects = (np.frombuffer(slots, _SLOT) for slots in key)
                journal.reserve(int(max(observers.max(), subjects.max())) + 1)
                journal.cells[observers, subjects] = np.frombuffer(value, np.uint8)
            else:
                latest[kind, tuple(key) if isinstance(key, list) else key] = value
    for (kind, key), value in latest.items():
        if value is not None:
            journal.write(kind, key, _READERS[kind](value) if kind in _READERS else value)
