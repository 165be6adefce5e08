"""The database's format, and transactions that are durable when they return."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from protocol.errors import Refusal

FORMAT = 1
APPLICATION = int.from_bytes(b"VTTC")

_SCHEMA = f"""
BEGIN;
CREATE TABLE scenes (number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, card BLOB NOT NULL);
CREATE TABLE journal (place INTEGER PRIMARY KEY, row BLOB NOT NULL);
CREATE TABLE imports (scene INTEGER PRIMARY KEY, document BLOB NOT NULL);
CREATE TABLE seats (name TEXT PRIMARY KEY, role TEXT NOT NULL, sees_all INTEGER NOT NULL, digest BLOB NOT NULL);
CREATE TABLE receipts (
    seat TEXT NOT NULL, request TEXT NOT NULL, serial INTEGER NOT NULL, result BLOB NOT NULL,
    PRIMARY KEY (seat, request)
) WITHOUT ROWID;
CREATE TABLE pictures (asset TEXT PRIMARY KEY, mime TEXT NOT NULL, stored REAL NOT NULL);
CREATE TABLE pieces (asset TEXT NOT NULL, start INTEGER NOT NULL, data BLOB NOT NULL, PRIMARY KEY (asset, start));
CREATE TABLE outbox (number INTEGER PRIMARY KEY AUTOINCREMENT, target TEXT NOT NULL, body BLOB NOT NULL);
CREATE INDEX outbox_by_target ON outbox (target);
PRAGMA application_id = {APPLICATION};
PRAGMA user_version = {FORMAT};
COMMIT;
"""


def open_existing(path: Path) -> sqlite3.Connection:
    """Connect to a file without ever creating it."""
    # SQLite refuses a host in a URI, so a Windows share goes in the path: file:////host/share.
    uri = re.sub("^file://(?!/)", "file:////", path.resolve().as_uri())
    return sqlite3.connect(f"{uri}?mode=rw", uri=True)


def holds_campaign(path: Path) -> bool:
    """Whether the file holds a campaign, rather than nothing yet. Refuses any other content, and leaves it as it is."""
    if not path.exists():
        return False
    try:
        with closing(open_existing(path)) as connection:
            application, version, changes = connection.execute(
                "SELECT * FROM pragma_application_id, pragma_user_version, pragma_schema_version"
            ).fetchone()
    except sqlite3.Error as error:
        raise Refusal("invalid", f"{path} cannot be read as a campaign: {error}.") from None
    if not changes:
        return False
    if application != APPLICATION:
        raise Refusal("invalid", f"{path} is not a VTT Companion campaign.")
    if version > FORMAT:
        raise Refusal("invalid", f"{path} has format {version}, and this release reads up to {FORMAT}. Upgrade it.")
    return True


class Database:
    """The one connection that writes."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        known = path is not None and holds_campaign(path)
        if path is not None and not known:
            path.touch(0o600)
        self._connection = sqlite3.connect(path or ":memory:", isolation_level=None)
        self.execute = self._connection.execute
        self.close = self._connection.close
        self.execute("PRAGMA journal_mode = WAL")
        self.execute("PRAGMA synchronous = FULL")
        self.execute(f"PRAGMA journal_size_limit = {8 * 2**20}")
        if not known:
            self._connection.executescript(_SCHEMA)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Commit the block's writes together, or undo them all. A fault of the disk becomes `unavailable`."""
        try:
            self.execute("BEGIN")
            yield
            self.execute("COMMIT")
        except sqlite3.Error as error:
            raise Refusal("unavailable", f"The server could not save, so nothing changed: {error}.") from error
        finally:
            self._connection.rollback()

    @contextmanager
    def reader(self) -> Iterator[sqlite3.Connection]:
        """A connection for another thread to read by, without holding up the writer."""
        if self.path is None:
            yield self._connection
        else:
            with closing(open_existing(self.path)) as connection:
                yield connection
