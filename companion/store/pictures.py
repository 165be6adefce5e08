"""Pictures, named by their SHA-256."""

from collections.abc import Container, Iterator

from companion.store.database import Database

_PIECE = 2**19
_GRACE = 24 * 3600


class Pictures:
    """Pictures are kept in pieces, so that saving a large one never holds up the game for long."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._execute = database.execute

    def save(self, asset: str, mime: str, data: bytes, now: float) -> Iterator[None]:
        """Commit a picture, yielding after each piece. It exists only once the last is in."""
        if not self._execute("SELECT 1 FROM pictures WHERE asset = ?", (asset,)).fetchone():
            for start in range(0, len(data), _PIECE):
                with self._database.transaction():
                    self._execute("REPLACE INTO pieces VALUES (?, ?, ?)", (asset, start, data[start : start + _PIECE]))
                yield
        with self._database.transaction():
            self._execute("REPLACE INTO pictures VALUES (?, ?, ?)", (asset, mime, now))

    def read(self, asset: str) -> tuple[str, bytes] | None:
        """The media type and the bytes. Any thread may call this."""
        with self._database.reader() as reader:
            rows = reader.execute(
                "SELECT mime, data FROM pieces JOIN pictures USING (asset) WHERE asset = ? ORDER BY start", (asset,)
            ).fetchall()
        return (rows[0][0], b"".join(data for _, data in rows)) if rows else None

    def prune(self, used: Container[str], now: float) -> None:
        """Drop pictures that are a day old and not in `used`, and half-saved ones. No `save` may be under way."""
        for (asset,) in self._execute("SELECT asset FROM pictures WHERE stored < ?", (now - _GRACE,)).fetchall():
            if asset not in used:
                self._execute("DELETE FROM pictures WHERE asset = ?", (asset,))
        self._execute("DELETE FROM pieces WHERE asset NOT IN (SELECT asset FROM pictures)")
