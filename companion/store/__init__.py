"""The campaign on disk: one SQLite database."""

from pathlib import Path

from companion.store.database import Database
from companion.store.outbox import Outbox
from companion.store.pictures import Pictures
from companion.store.receipts import Receipts
from companion.store.scenes import Scenes
from companion.store.seats import Seats


class Store:
    """Every table of one database. With no path, it lives in memory.

    Methods that write belong inside `with store.transaction():`, unless they say that they commit.
    """

    def __init__(self, path: Path | None) -> None:
        self.database = database = Database(path)
        self.transaction = database.transaction
        self.close = database.close
        self.scenes = Scenes(database)
        self.seats = Seats(database)
        self.receipts = Receipts(database)
        self.pictures = Pictures(database)
        self.outbox = Outbox(database)
