"""Saved scenes. Each is a checkpoint followed by one row per command."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import msgpack

from companion.store.database import Database

# A row's key is its scene's number followed by its position. A scene's rows thus lie together with no index, and
# appending one changes a single page.
_POSITIONS = 2**32
_LEAST_FOLD = 2**17


@dataclass(frozen=True, slots=True)
class Card:
    """What can be said of a scene without loading it."""

    name: str | None
    holdings: dict[str, list[str]]
    playing: list[str]
    """The seats that hold a token in play."""
    pictures: list[str]
    """Every picture that it has ever used, as undo may bring one back."""
    label: str | None = None

    def pack(self) -> bytes:
        return pack([self.name, self.holdings, self.playing, self.pictures, self.label])


def pack(value: object) -> bytes:
    """A value as the database holds it."""
    packed: bytes = msgpack.packb(value)
    return packed


def unpack(data: bytes) -> Any:
    """The inverse of `pack`."""
    return msgpack.unpackb(data, strict_map_key=False)


class Journal:
    """One scene's place in the database."""

    def __init__(self, database: Database, number: int) -> None:
        self._execute = database.execute
        self.number = number
        self._span = (number * _POSITIONS, (number + 1) * _POSITIONS - 1)
        self._last = self._span[0]
        self._room = _LEAST_FOLD

    @property
    def overgrown(self) -> bool:
        """Whether the rows outweigh the checkpoint, so that it is time for a new one."""
        return self._room < 0

    def read(self) -> Iterator[Any]:
        """The checkpoint and each later row. Must run to its end before `append`."""
        rows = self._execute("SELECT place, row FROM journal WHERE place BETWEEN ? AND ? ORDER BY place", self._span)
        for self._last, row in rows.fetchall():
            self._room = max(_LEAST_FOLD, len(row)) if self._last == self._span[0] else self._room - len(row)
            yield unpack(row)

    def append(self, row: bytes) -> None:
        self._last += 1
        self._room -= len(row)
        self._execute("INSERT INTO journal VALUES (?, ?)", (self._last, row))

    def fold(self, checkpoint: bytes) -> None:
        """Replace every row with a checkpoint. Positions keep counting, as the transaction may yet fail."""
        self._room = max(_LEAST_FOLD, len(checkpoint))
        self._execute("DELETE FROM journal WHERE place BETWEEN ? AND ?", self._span)
        self._execute("INSERT INTO journal VALUES (?, ?)", (self._span[0], checkpoint))

    def set_card(self, id: str, card: Card) -> None:
        self._execute("REPLACE INTO scenes VALUES (?, ?, ?)", (self.number, id, card.pack()))

    def last_import(self) -> Any:
        """The document that a file last gave for this scene, or None."""
        found = self._execute("SELECT document FROM imports WHERE scene = ?", (self.number,)).fetchone()
        return found and unpack(found[0])

    def set_import(self, document: bytes) -> None:
        self._execute("REPLACE INTO imports VALUES (?, ?)", (self.number, document))

    def erase(self) -> None:
        self._execute("DELETE FROM journal WHERE place BETWEEN ? AND ?", self._span)
        self._execute("DELETE FROM imports WHERE scene = ?", (self.number,))
        self._execute("DELETE FROM scenes WHERE number = ?", (self.number,))


class Scenes:
    """The list of scenes."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._last: int = database.execute("SELECT coalesce(max(number), 0) FROM scenes").fetchone()[0]

    def all(self) -> Iterator[tuple[str, Card, Journal]]:
        """Each scene, oldest first."""
        for number, id, card in self._database.execute("SELECT number, id, card FROM scenes ORDER BY number"):
            yield id, Card(*unpack(card)), Journal(self._database, number)

    def new(self) -> Journal:
        """A place for another scene, which exists once it has a card and a checkpoint."""
        self._last += 1
        return Journal(self._database, self._last)
