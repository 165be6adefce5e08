"""From format 1, which has no checksums, to the present one."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from companion import Game
from companion.server.local import LocalClient
from companion.store.backup import backup
from companion.store.database import FORMAT, read_format, wal_of
from companion.store.folder import DATABASE
from companion.store.folder_directory import restore_first
from companion.store.format1 import convert_scene
from companion.store.interface import pack
from companion.store.pictures import read_picture
from protocol.errors import Refusal
from tests.forking import PROCESSES
from tests.server import disks
from tests.server.games import png
from tests.server.test_files import asset_of
from tests.store.campaigns.make import shown
from tests.store.damage import contents, files, flip, open_and_die, rows_of, sql, started, wipe_page
from tests.store.test_campaigns import as_then

SAVED = Path(__file__).parent / "campaigns" / "format-1.sqlite3"
RECORD = json.loads(SAVED.with_suffix(".jsonl").read_text(encoding="utf-8"))


@pytest.fixture
def old(tmp_path):
    """A format-1 campaign, in the journal mode in which a server leaves it."""
    (tmp_path / "data").mkdir()
    file = Path(shutil.copyfile(SAVED, tmp_path / "data" / DATABASE))
    sql(file, "PRAGMA journal_mode = WAL")
    return file


def append(file, scene, *entries):
    """Add a row, as release 0.1.0 would."""
    sql(file, f"INSERT INTO journal SELECT max(place) + 1, ? FROM journal WHERE {rows_of(scene)}", pack(entries))


def opens_whole(folder):
    with started(folder) as core:
        return as_then(shown(core, RECORD["key"]), RECORD["shown"]) == RECORD["shown"]


def test_a_campaign_is_migrated_once_and_a_copy_kept(old):
    before = contents(old)
    assert opens_whole(old.parent) and opens_whole(old.parent)
    [kept] = old.parent.glob("format-1-*.sqlite3")
    assert (read_format(kept), read_format(old), contents(kept)) == (1, FORMAT, before)
    assert files(old.parent).keys() == {DATABASE, kept.name}
    assert sys.platform == "win32" or {file.stat().st_mode & 0o777 for file in (old, kept)} == {0o600}


def test_a_backup_does_not_migrate(old, tmp_path):
    backup(old.parent, tmp_path / "copy")
    assert read_format(old) == read_format(tmp_path / "copy") == 1


def test_what_a_killed_server_left_in_the_log_is_migrated_and_kept(old, tmp_path):
    message = pack(["id", "audience", b"body"])
    with closing(sqlite3.connect(old, isolation_level=None)) as server:
        server.execute("INSERT INTO outbox VALUES (7, 'hook', ?)", (message,))
        folder = shutil.copytree(old.parent, tmp_path / "crashed")
    assert wal_of(folder / DATABASE).stat().st_size and opens_whole(folder)
    with started(folder) as core:
        assert core.campaign.store.first_webhook_message("hook")[1] == message
    assert sql(next(folder.glob("format-1-*")), "SELECT body FROM outbox") == [(message,)]


def test_a_picture_that_only_an_old_trigger_names_is_kept_and_its_stairs_are_known(old):
    for picture in (png("blue"), png("pink")):
        sql(old, "INSERT INTO pictures VALUES (?, 'image/png', 0)", asset_of(picture))
        sql(old, "INSERT INTO pieces VALUES (?, 0, ?)", asset_of(picture), picture)
    actions = [
        {"type": "put", "tokens": [{"id": "wight", "image": asset_of(png("blue"))}]},
        {"type": "transfer", "tokens": ["wight"], "to": "cellar", "at": [5, 5]},
    ]
    append(old, "crypt", ["triggers", "t", {"id": "t", "when": {"event": "combat-started"}, "do": actions}])
    with started(old.parent) as core:
        assert [bool(read_picture(core.campaign.store, asset_of(png(colour)))) for colour in ("blue", "pink")] == [
            True,
            False,
        ]
        assert (core.campaign.scenes["crypt"].summary.ruleset, core.campaign.scenes["crypt"].summary.leads_to) == (
            "perception-dc",
            ("cellar",),
        )


def test_a_scene_whose_house_rules_are_missing_is_migrated_whole(old):
    append(old, "cellar", ["header", "", {"id": "cellar", "width": 50, "height": 50, "ruleset": "absent"}])
    with started(old.parent) as core:
        assert "'absent'" in core.campaign.scenes["cellar"].fault
        assert LocalClient(core, "gm").ask("export-scene", scene="cellar")["document"]["tokens"][0]["id"] == "tam"


BROKEN_CELLARS = {
    "undecodable": lambda file: flip(file, "journal", rows_of("cellar"), "row", at=0),
    "a wrong table": lambda file: append(file, "cellar", ["wallz", "w", {}]),
    "a wrong key": lambda file: append(file, "cellar", ["tokens", "tam", {"id": "tan", "at": [5, 5]}]),
    "a token with no slot": lambda file: append(file, "cellar", ["slots", "tam", None]),
    "no checkpoint": lambda file: sql(file, f"DELETE FROM journal WHERE {rows_of('cellar')} AND place % (1 << 32) = 0"),
}


@pytest.mark.parametrize("how", BROKEN_CELLARS)
def test_a_damaged_scene_stops_no_other_from_migrating(old, tmp_path, caplog, how):
    BROKEN_CELLARS[how](old)
    with pytest.raises(Refusal, match=r"has damage in the scene 'cellar'\."):
        restore_first(old, tmp_path / "other")
    with started(old.parent) as core:
        gm, crypt = LocalClient(core, "gm"), RECORD["shown"]["scenes"][1]
        assert as_then(gm.ask("subscribe", scene="crypt")["snapshot"], crypt) == crypt
        assert (
            "Could not migrate the scene 'cellar'" in caplog.text and "damaged" in core.campaign.scenes["cellar"].fault
        )
        with pytest.raises(Refusal, match="the scene 'cellar'"):
            backup(old.parent, tmp_path / "copy")
        gm.ask("delete-scene", scene="cellar")
    assert backup(old.parent, tmp_path / "copy") == []


@pytest.mark.parametrize(
    ("damage", "named"),
    [
        (lambda file: flip(file, "scenes", "id = 'crypt'", "card", at=0), "the summary of the scene 'crypt'"),
        (lambda file: flip(file, "imports", column="document", at=0), "the record of the last import"),
        (lambda file: flip(file, "receipts", column="result", at=0), "a saved result of the seat 'ann'"),
        (lambda file: flip(file, "pieces", column="data"), "the picture "),
        (lambda file: sql(file, "UPDATE seats SET role = 'plaxer'"), "the seat 'ann'"),
        (lambda file: sql(file, "INSERT INTO outbox VALUES (1, 'hook', x'c1')"), "a message for the webhook"),
    ],
)
def test_an_old_backup_is_checked_by_decoding_it(old, tmp_path, damage, named):
    damage(old)
    with pytest.raises(Refusal, match=f"has damage in {named}"):
        restore_first(old, tmp_path / "other")
    [skipped] = restore_first(old, tmp_path / "other", skip_damaged=True).skipped
    with started(tmp_path / "other") as core:
        assert skipped.startswith(named) and core.campaign.scenes["crypt"].summary.holdings == {"ann": ("mira",)}


def test_a_broken_structure_is_not_migrated(old):
    wipe_page(old, "receipts")
    before = files(old.parent)
    with pytest.raises(Refusal, match="--skip-damaged"), started(old.parent):
        pass
    assert files(old.parent) == before


def test_a_migration_may_be_killed_at_any_step(old, tmp_path):
    before, formats = old.read_bytes(), []
    for step in range(4, 99):
        file = shutil.copytree(old.parent, tmp_path / str(step)) / DATABASE
        (process := PROCESSES.Process(target=open_and_die, args=(file, step))).start()
        process.join()
        if (status := process.exitcode) == 0:
            break
        formats.append(read_format(file))
        assert status == 9 and (file.read_bytes() == before or any(file.parent.glob("format-1-*")))
        assert opens_whole(file.parent) and not any(file.parent.glob(f"{DATABASE}.*"))
    assert set(formats) == {1, FORMAT}


def test_a_migration_with_no_room_changes_nothing(old):
    serve = f'"$0" -m companion serve --port=0 --data "$1"; ls "$1"; cmp "$1/{DATABASE}" "$2"'
    (old.parent / "server.lock").touch()
    original = shutil.copyfile(old, old.parent.with_name("original"))
    command = [*disks.full(old.parent), "sh", "-c", serve, sys.executable, old.parent, original]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0 and "could not be migrated" in done.stderr and "Traceback" not in done.stderr
    assert done.stdout.split() == [DATABASE, "filler", "open.lock", "server.lock"]


def test_a_campaign_that_another_program_has_open_is_not_migrated(old):
    with closing(sqlite3.connect(old)) as other:
        other.execute("SELECT * FROM scenes").fetchall()
        with pytest.raises(Refusal, match="no other program"), started(old.parent):
            pass
    assert read_format(old) == 1 and files(old.parent).keys() == {DATABASE}


def test_a_token_that_was_saved_on_a_wall_steps_off_it_at_the_next_command():
    rows = [
        ["header", "", {"id": "s", "width": 100, "height": 100}],
        ["play", "secret", b"secret"],
        ["walls", "slant", {"id": "slant", "a": [-100, -100], "b": [200, 200]}],
        ["tokens", "mira", {"id": "mira", "at": [50, 50]}],
        ["slots", "mira", 0],
    ]
    game = Game.load(convert_scene("s", [pack(rows)])[1])
    game.apply({"type": "put", "tokens": [{"id": "left", "at": [10, 90]}, {"id": "right", "at": [90, 10]}]})
    assert sorted(game.level("mira", id) == "seen" for id in ("left", "right")) == [False, True]
