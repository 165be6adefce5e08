"""Webhook messages that are waiting to be delivered."""

from companion.store.database import Database
from protocol import limits

_PRUNE_EVERY = 100


class Outbox:
    """A queue per target, which holds at least its newest `limits.OUTBOX` messages."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._execute = database.execute

    def add(self, target: str, body: bytes) -> None:
        number = self._execute("INSERT INTO outbox (target, body) VALUES (?, ?)", (target, body)).lastrowid
        if number and number % _PRUNE_EVERY == 0:
            for (name,) in self._execute("SELECT DISTINCT target FROM outbox").fetchall():
                self._execute(
                    "DELETE FROM outbox WHERE target = :target AND number <="
                    " (SELECT number FROM outbox WHERE target = :target ORDER BY number DESC LIMIT 1 OFFSET :kept)",
                    {"target": name, "kept": limits.OUTBOX},
                )

    def first(self, target: str) -> tuple[int, bytes] | None:
        """The number and body of the oldest message."""
        found: tuple[int, bytes] | None = self._execute(
            "SELECT number, body FROM outbox WHERE target = ? ORDER BY number LIMIT 1", (target,)
        ).fetchone()
        return found

    def remove(self, number: int) -> None:
        """Drop a message, and commit."""
        with self._database.transaction():
            self._execute("DELETE FROM outbox WHERE number = ?", (number,))

    def count(self, target: str) -> int:
        return int(self._execute("SELECT count(*) FROM outbox WHERE target = ?", (target,)).fetchone()[0])
