"""The first result of each `request`, so that a retry does nothing."""

from typing import Any

from companion.store.database import Database
from companion.store.scenes import unpack
from protocol import limits

_PRUNE_EVERY = 1_000


class Receipts:
    """Holds at least each seat's latest `limits.REQUESTS` results."""

    def __init__(self, database: Database) -> None:
        self._execute = database.execute
        self._serials: dict[str, int] = {}

    def find(self, seat: str, request: str) -> Any:
        """The stored result, or None."""
        found = self._execute("SELECT result FROM receipts WHERE seat = ? AND request = ?", (seat, request)).fetchone()
        return found and unpack(found[0])

    def add(self, seat: str, request: str, result: bytes) -> None:
        if seat not in self._serials:
            latest = self._execute("SELECT coalesce(max(serial), 0) FROM receipts WHERE seat = ?", (seat,))
            self._serials[seat] = latest.fetchone()[0]
        self._serials[seat] = serial = self._serials[seat] + 1
        self._execute("INSERT INTO receipts VALUES (?, ?, ?, ?)", (seat, request, serial, result))
        if serial % _PRUNE_EVERY == 0:
            self._execute("DELETE FROM receipts WHERE seat = ? AND serial <= ?", (seat, serial - limits.REQUESTS))

    def forget(self, seat: str) -> None:
        self._execute("DELETE FROM receipts WHERE seat = ?", (seat,))
