"""Making the schema on first use, and the names by which the code knows what `schema.sql` declares."""

from importlib.resources import files

import psycopg

from companion.store.postgres.link import Link
from companion.store.records import KEYS, Found
from protocol.errors import Refusal

VERSION = 1
FENCED, NOT_AS_EXPECTED, WITHDRAWN = "VC001", "VC002", "VC003"
"""Our own SQLSTATEs."""
TABLES = (*KEYS, "marks")
"""All that hold a campaign."""


def prepare(link: Link) -> None:
    """Of servers that start at once, one makes the schema. The others wait on its names, and find them taken."""
    if (version := _version(link)) is None:
        try:
            link.execute(files(__package__).joinpath("schema.sql").read_bytes(), prepare=False)
        except (psycopg.errors.UniqueViolation, psycopg.ProgrammingError) as error:
            if _version(link) is None:
                raise Refusal(
                    "unavailable", f"The schema `companion` could not be made: {error.diag.message_primary}."
                ) from None
        version = _version(link)
    if version != VERSION:
        found = f"The database has schema version {version}, and this release reads {VERSION}."
        raise Refusal("conflict", f"{found} Install a newer release.")


def _version(link: Link) -> int | None:
    if not link.ask("SELECT 1 FROM pg_tables WHERE schemaname = 'companion' AND tablename = 'version'"):
        return None
    try:
        return int(link.execute("SELECT number FROM companion.version").fetchall()[0][0])
    except psycopg.errors.InsufficientPrivilege:
        raise Refusal("unavailable", "The schema `companion` belongs to another user. Connect as that one.") from None


def columns(table: str) -> str:
    """Those that SQLite has too, in its order."""
    return ", ".join((*KEYS[table], "value", "checksum"))


def encoded(part: object) -> object:
    return part.encode() if isinstance(part, str) else part


def decoded(found: Found) -> Found:
    """With the names in its key as text. Damage is for the checksum to find."""
    return *(part.decode(errors="replace") if isinstance(part, bytes) else part for part in found[:-2]), *found[-2:]
