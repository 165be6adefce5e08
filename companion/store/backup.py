"""Copying a campaign out of its folder, and back in."""

import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path

from companion.store.database import holds_campaign, open_existing
from companion.store.folder import DATABASE, claim
from protocol.errors import Refusal


def backup(folder: Path, target: Path) -> None:
    """Write the campaign, as it is at one instant, to a new file. A server may be running."""
    if not holds_campaign(folder / DATABASE):
        raise Refusal("not-found", f"There is no campaign in {folder}.")
    if target.exists():
        raise Refusal("conflict", f"{target} already exists.")
    if not target.parent.is_dir():
        raise Refusal("not-found", f"There is no folder {target.parent}.")
    draft = target.with_name(f"{target.name}.partial")
    _copy(folder / DATABASE, draft)
    draft.replace(target)


def restore(source: Path, folder: Path) -> Path | None:
    """Make a backup the folder's campaign. Returns where the campaign that was there has been set aside."""
    if not holds_campaign(source):
        raise Refusal("not-found", f"There is no backup at {source}.")
    with claim(folder):
        draft = folder / f"{DATABASE}.partial"
        _copy(source, draft)
        aside = folder / f"replaced-{datetime.now():%Y%m%d-%H%M%S-%f}.sqlite3"
        # The files are moved, not read: the campaign being replaced may well be damaged.
        for suffix in ("", "-wal", "-shm"):
            if (file := folder / f"{DATABASE}{suffix}").exists():
                file.replace(f"{aside}{suffix}")
        draft.replace(folder / DATABASE)
    return aside if aside.exists() else None


def _copy(source: Path, target: Path) -> None:
    """Copy and verify a database, or leave no target."""
    target.unlink(missing_ok=True)
    target.touch(0o600)
    try:
        with closing(open_existing(source)) as original, closing(open_existing(target)) as copy:
            original.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
            if copy.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                raise sqlite3.DatabaseError("it is damaged")
    except sqlite3.Error as error:
        target.unlink()
        raise Refusal("invalid", f"{source} could not be copied: {error}.") from None
