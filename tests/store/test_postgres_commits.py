"""A commit across a network: what it costs, and the ways in which it fails."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from types import SimpleNamespace

import pytest

from companion.server.core import Core
from companion.server.local import LocalClient
from companion.store.directory import NO_LIMITS, digest
from companion.store.interface import AddScene, AppendRow, Away, Fenced, OutcomeUnknown, SaveReceipt, SceneSummary
from companion.store.postgres import PostgresDirectory, links
from tests.helpers import eventually
from tests.server.games import new_game, step
from tests.store.wiretap import Wiretap

SCENE, ROW = AddScene("s", b"1", SceneSummary()), AppendRow("s", 1, b"2")
SYNC = 5
"""The length of the message that ends a request."""


@pytest.fixture
def tapped(in_postgres, postgres):
    """A server that has `c`, with one scene, and reaches PostgreSQL through a wiretap."""
    with closing(Wiretap(postgres.port)) as tap:
        url = in_postgres.url.replace(f":{postgres.port}/", f":{tap.port}/")
        with closing(PostgresDirectory(url, in_postgres.folder)) as directory:
            directory.join("tapped")
            store = directory.open("c").store
            store.commit([SCENE])
            yield SimpleNamespace(tap=tap, directory=directory, store=store)


def on_loop(call, *arguments):
    async def run():
        return call(*arguments)

    return asyncio.run(run())


def lose_patience(directory):
    """Have the event loop's present connection give up on a silence sooner."""
    with directory._links.loop.lend() as link:
        link.patience = 0.2


def works(call, *arguments):
    with suppress(Away):
        on_loop(call, *arguments)
        return True


async def test_a_step_with_a_request_is_one_round_trip(tapped):
    tapped.directory.create("d", "key", NO_LIMITS)
    gm = LocalClient(Core(tapped.directory.open("d").store, "key"), "key")
    game, _ = new_game(gm)
    for x in range(11, 16):  # Each shape of statement is prepared once.
        gm.send(step(game, x, request=f"early-{x}"))
    before = tapped.tap.requests
    replies = [gm.send(step(game, x, request=f"to-{x}")) for x in range(16, 21)]
    assert all(reply["ok"] for reply in replies) and tapped.tap.requests - before == 5
    assert gm.send(step(game, 30, request="to-16"))["data"] == replies[0]["data"]


def test_campaigns_share_their_connections(in_postgres):
    for number in range(20):
        in_postgres.directory.create(f"c{number}", f"key {number}", NO_LIMITS)
        on_loop(in_postgres.directory.open(f"c{number}").store.commit, [SCENE])
    query = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
    eventually(lambda: in_postgres.sql(query) == [(3,)])


def test_commits_are_durable_whatever_the_database_prefers(in_postgres):
    in_postgres.sql(f"ALTER DATABASE {in_postgres.url.rpartition('/')[2]} SET synchronous_commit = off")
    in_postgres.sql("ALTER TABLE journal ADD mode text DEFAULT current_setting('synchronous_commit')")
    on_loop(in_postgres.another().open("c").store.commit, [SCENE])
    assert in_postgres.sql("SELECT mode, current_setting('synchronous_commit') FROM journal") == [("on", "off")]


@pytest.mark.parametrize("use", [lambda store: store.commit([ROW]), lambda store: store.picture("absent")])
def test_an_earlier_epoch_can_neither_write_nor_read(in_postgres, use):
    old = in_postgres.directory.open("c").store
    old.commit([SCENE])
    new = in_postgres.directory.open("c").store
    for each in (use, lambda store: store.receipt("ann", "new")):
        with pytest.raises(Fenced, match="nothing changed"):
            each(old)
    assert new.rows("s") == [b"1"]


@pytest.mark.parametrize("mode", ["fast", "immediate"])
def test_nothing_is_saved_while_the_database_is_away_and_then_play_resumes(in_postgres, postgres, mode, caplog):
    store, writes = in_postgres.reopen(), [SaveReceipt("ann", "r", b"result"), ROW]
    on_loop(store.commit, [SCENE])
    postgres.stop(mode)
    for attempt in (lambda: on_loop(store.commit, writes), lambda: store.commit(writes)):
        with pytest.raises(Away, match="nothing changed"):
            attempt()
    for call, *arguments in [
        (store.rows, "s"),
        (in_postgres.directory.find, digest("gm")),
        (in_postgres.directory.beat,),
    ]:
        with pytest.raises(Away):
            call(*arguments)
    postgres.start()
    eventually(lambda: works(store.commit, writes))
    assert (store.rows("s"), store.receipt("ann", "r"), in_postgres.directory.changes()) == (
        [b"1", b"2"],
        b"result",
        [],
    )
    assert "The connection to the database is lost" in caplog.text and postgres.password not in caplog.text


def test_a_database_that_hangs_holds_up_the_loop_once(in_postgres, postgres):
    in_postgres.directory.create("d", "key", NO_LIMITS)
    unlucky, other = in_postgres.reopen(), in_postgres.directory.open("d").store
    lose_patience(in_postgres.directory)
    with postgres.frozen():
        with pytest.raises(OutcomeUnknown, match="may or may not"):
            on_loop(unlucky.commit, [SCENE])
        with pytest.raises(Away, match=r"nothing changed: the database is away\."):
            on_loop(other.commit, [SCENE])
    eventually(lambda: works(other.commit, [SCENE]))
    with pytest.raises(OutcomeUnknown):
        unlucky.summaries()


def test_a_commit_whose_answer_is_lost_is_not_told_as_unsaved(tapped):
    tapped.store.commit([ROW])
    tapped.store.commit([AppendRow("s", 2, b"3")])
    tapped.tap.answers = False
    with pytest.raises(OutcomeUnknown):
        tapped.store.commit([AppendRow("s", 3, b"4")])
    tapped.tap.answers = True
    assert tapped.directory.open("c").store.rows("s") == [b"1", b"2", b"3", b"4"]


def test_a_commit_that_was_given_up_cannot_land_once_the_campaign_is_read_again(tapped):
    on_loop(tapped.store.commit, [ROW])
    tapped.tap.passes = lambda data: 0 if b"too late" in data else len(data)
    lose_patience(tapped.directory)
    with pytest.raises(OutcomeUnknown):
        on_loop(tapped.store.commit, [AppendRow("s", 2, b"too late")])
    store = tapped.directory.open("c").store
    assert b"fenced" in tapped.tap.deliver_late()
    assert store.rows("s") == [b"1", b"2"]


def test_a_server_that_freezes_before_its_last_bytes_holds_no_lock(tapped, in_postgres):
    tapped.store.commit([ROW])
    tapped.tap.passes = lambda data: len(data) - SYNC * (b"frozen" in data)
    with ThreadPoolExecutor() as threads:
        threads.submit(tapped.store.commit, [AppendRow("s", 2, b"frozen")])
        eventually(lambda: in_postgres.count("journal") == 3)
        in_postgres.sql("DELETE FROM servers WHERE address = 'tapped'")
        assert in_postgres.reopen().rows("s") == [b"1", b"2", b"frozen"]
        tapped.tap.close()


def test_a_takeover_waits_for_a_commit_that_is_under_way(in_postgres, monkeypatch):
    monkeypatch.setattr(links, "_WORKER_PATIENCE", 90)
    server = in_postgres.another()
    old = server.open("c").store
    old.commit([SCENE])
    waiting = "SELECT count(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock'"
    with ThreadPoolExecutor() as threads, in_postgres.connect() as blocker, blocker.transaction():
        blocker.execute("SELECT FROM marks FOR UPDATE")
        commit = threads.submit(old.commit, [ROW])
        eventually(lambda: in_postgres.sql(waiting) == [(1,)])
        rows = threads.submit(lambda: server.open("c").store.rows("s"))
        eventually(lambda: in_postgres.sql(waiting) == [(2,)])
    assert (commit.result(), rows.result()) == (None, [b"1", b"2"])


def test_a_commit_that_the_database_refuses_is_surely_unsaved(in_postgres, caplog):
    store = in_postgres.reopen()
    store.commit([SCENE])
    with in_postgres.connect() as blocker, blocker.transaction():
        blocker.execute("LOCK journal")
        with pytest.raises(Away, match=r"nothing changed: the database refused\."):
            on_loop(store.commit, [ROW])
    on_loop(store.commit, [ROW])
    assert "lock timeout" in caplog.text
