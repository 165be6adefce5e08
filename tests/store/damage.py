"""Ways to damage a campaign's file, and to see what is left of it."""

import os
import sqlite3
import sys
from contextlib import closing, contextmanager

from companion.server.host import Host
from companion.server.settings import Settings
from companion.server.startup import open_folder
from companion.store.database import read_format, reading
from companion.store.opening import open_store, reader_for


def sql(path, statement, *values):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement, values).fetchall()


def flip(path, table, where="1", column="value", at=None):
    """Change one bit in the last such value, by default in its middle. Doing it again puts it back."""
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        [*_, (value,)] = connection.execute(f"SELECT {column} FROM {table} WHERE typeof({column}) = 'blob' AND {where}")
        changed = bytearray(value)
        changed[len(value) // 2 if at is None else at] ^= 0x10
        connection.execute(f"UPDATE {table} SET {column} = ? WHERE {column} = ? AND {where}", (changed, value))


def rows_of(scene):
    """For `where`, in the table `journal`."""
    return f"place >> 32 = (SELECT number FROM scenes WHERE id = '{scene}')"


def wipe_page(path, table):
    """Overwrite a table's root page."""
    [(page,)] = sql(path, "SELECT rootpage FROM sqlite_master WHERE name = ?", table)
    [(size,)] = sql(path, "PRAGMA page_size")
    with path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)


def open_and_die(path, step):
    """For a process of its own, which ends with 9 as it is about to open or rename its `step`th file."""

    def count_down(event, _):
        nonlocal step
        if event in ("sqlite3.connect", "os.rename") and not (step := step - 1):
            os._exit(9)

    sys.addaudithook(count_down)
    open_store(path).close()


def contents(path):
    with reading(path) as connection:
        return list(reader_for(read_format(path))(connection))


def files(folder):
    """All but the lock and SQLite's index of its log, which hold nothing of the campaign."""
    return {file.name: file.read_bytes() for file in folder.iterdir() if not file.name.endswith((".lock", "-shm"))}


@contextmanager
def started(folder):
    """A core, after all that a server does to its folder at the start. The GM's key is "gm"."""
    with open_folder(folder, "gm") as directory:
        yield Host(directory, Settings()).open_first()
