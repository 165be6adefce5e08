"""One server of many, in this process, so that its work can be held at a chosen moment."""

import asyncio
from contextlib import closing
from types import SimpleNamespace

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode

from benchmarks.rig import Wire
from companion.game import Game, GameSet, effort
from companion.server.clients import Door
from companion.server.cluster.host import ClusterHost
from companion.server.cluster.sockets import ClusterRegistry
from companion.server.metrics import GAUGES
from companion.server.settings import Settings
from companion.store.directory import NO_LIMITS
from companion.store.interface import Away
from companion.store.postgres import PostgresDirectory
from companion.store.postgres.store import PostgresStore
from protocol.errors import Refusal
from tests.server.games import hall, step
from tests.server.harness import PATIENCE
from tests.server.test_turns import Gate
from tests.store.places import InPostgres


@pytest.fixture
async def one(database, tmp_path):
    """It does its chores only when a test calls them. `place` has the campaign `c`, as another server sees it."""
    with closing(InPostgres(tmp_path, database)) as place, closing(PostgresDirectory(database, tmp_path)) as directory:
        registry = ClusterRegistry(host := ClusterHost(directory, Settings(), None))
        await host.join("here")
        loop = asyncio.get_running_loop()
        listener = await loop.create_server(lambda: registry.new_socket(Door("main")), "127.0.0.1", 0)
        url = f"ws://127.0.0.1:{listener.sockets[0].getsockname()[1]}/ws"
        gm = await Wire.open(url, "gm")
        await gm.ask("create-scene", document=hall("s"))
        yield SimpleNamespace(host=host, place=place, url=url, gm=gm)
        listener.close()
        await stop(host)


@pytest.fixture
async def held(one, monkeypatch):
    """The gate at which a worker thread holds the GM's move of Mira from 10 to 20."""
    monkeypatch.setattr(effort, "LARGE", -1)
    monkeypatch.setattr("companion.server.exploring.Backlog.add", lambda *_: None)  # It goes by the real clock.
    gate = Gate(monkeypatch, GameSet, "apply")
    await one.gm.post(step("s", 20))
    await asyncio.wait_for(gate.reached.wait(), PATIENCE)
    yield gate
    gate.open()


def stop(host):
    return asyncio.create_task(host.stop(CloseCode.GOING_AWAY, ""))


async def ending(wire):
    """Whether each of its remaining results is `ok`, and the code with which it is closed."""
    results = []
    with pytest.raises(ConnectionClosed) as closed:
        async with asyncio.timeout(PATIENCE):
            while True:
                if (frame := await wire.next())["type"] == "result":
                    results.append(frame["ok"])
    return results, closed.value.rcvd.code


def stored_x(place):
    return Game.load(*place.reopen().rows("s")).scene.tokens["mira"].at[0]


async def test_a_hand_over_finishes_slow_work_and_leaves_new_commands_to_the_next_owner(one, held):
    late = await Wire.open(one.url, "gm")
    stopping = stop(one.host)
    await asyncio.sleep(0)
    await late.post(step("s", 30))
    with pytest.raises(ConnectionClosed, match="1013"):
        await Wire.open(one.url, "gm")
    held.open()
    assert (await ending(one.gm), await ending(late)) == (([True], 1001), ([], 1001))
    await stopping
    assert stored_x(one.place) == 20


async def test_a_hand_over_does_not_wait_for_ever(one, held, monkeypatch):
    monkeypatch.setattr("companion.server.host._FINISH_SECONDS", 0)
    await stop(one.host)
    assert (await ending(one.gm), stored_x(one.place)) == (([], 1001), 10)


async def test_slow_work_that_outlasts_its_ownership_is_neither_saved_nor_answered(one, held):
    one.place.sql("UPDATE campaigns SET owner = NULL")
    one.place.reopen()
    held.open()
    assert (await ending(one.gm), stored_x(one.place)) == (([], 1012), 10)


async def test_a_takeover_that_an_outage_cuts_short_is_left_for_another(one, monkeypatch):
    def away(_):
        raise Away("unavailable", "The database is away.")

    one.place.directory.create("d", "d", NO_LIMITS)
    one.place.directory.open("d")
    one.place.directory.release("d", unfinished=True)
    monkeypatch.setattr(PostgresStore, "summaries", away)
    with pytest.raises(Refusal):
        await one.host.open("d")
    assert one.place.directory.unattended() == ["d"]


async def test_one_look_adopts_every_orphan(one, monkeypatch):
    monkeypatch.setattr("companion.server.cluster.host._ADOPTED_AT_ONCE", 2)
    monkeypatch.setattr("companion.server.host.add_demo_if_empty", lambda core: None)
    for id in "def":
        one.place.directory.create(id, id, NO_LIMITS)
    one.place.sql("UPDATE campaigns SET unfinished = true WHERE owner IS NULL")
    await one.host.attend()
    assert set(one.host.tenants) == set("cdef")


async def test_a_damaged_scenes_clock_keeps_no_server_busy(one):
    await one.gm.ask("set-scene", scene="s", running=True)
    one.host.close(one.host.tenants["c"], CloseCode.GOING_AWAY, "")
    one.place.flip("journal")
    tenant = await one.host.open("c")
    assert tenant.core.campaign.scenes["s"].summary.running and tenant.health() == "cannot-open-scene"
    await stop(one.host)
    assert one.place.directory.unattended() == []


async def test_a_server_with_no_campaign_reports_every_gauge(one):
    one.host.close(one.host.tenants["c"], CloseCode.GOING_AWAY, "")
    assert [name for name in GAUGES if f"\ncompanion_{name} 0.0" not in one.host.exposition()[1].decode()] == []
