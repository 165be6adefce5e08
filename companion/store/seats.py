"""Saved seats. Only the digests of their keys are kept."""

from companion.store.database import Database
from protocol.session import Role

SeatRow = tuple[str, Role, bool, bytes]


class Seats:
    """Rows of name, role, whether it sees everything, and digest."""

    def __init__(self, database: Database) -> None:
        self._execute = database.execute

    def all(self) -> list[SeatRow]:
        rows = self._execute("SELECT name, role, sees_all, digest FROM seats")
        return [(name, role, bool(sees_all), digest) for name, role, sees_all, digest in rows]

    def save(self, seat: SeatRow) -> None:
        self._execute("REPLACE INTO seats VALUES (?, ?, ?, ?)", seat)

    def delete(self, name: str) -> None:
        self._execute("DELETE FROM seats WHERE name = ?", (name,))
