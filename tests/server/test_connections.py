"""Clients that flood, stall, or send what is too large or not a command."""

import asyncio
import contextlib
import socket
import time
from types import SimpleNamespace

import msgpack
import pytest
from websockets.asyncio.client import connect as connect_async
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from companion.server import channel, clients
from companion.server.clients import ClientSocket, Door, SocketRegistry
from companion.server.host import Host
from companion.server.settings import Settings
from companion.store.folder_directory import FolderDirectory
from protocol import limits
from tests.server.games import hall, new_game, step, unique
from tests.server.test_access import close_code


def metric(server, name):
    lines = server.get("/metrics", server.key).text.splitlines()
    return next(float(line.split()[-1]) for line in lines if line.startswith(f"companion_{name} "))


def test_no_subprotocol_means_json_text_and_any_origin_will_do(server):
    with connect(server.url, proxy=None, origin="http://another.localhost") as socket:
        socket.send(['{"type": "hello", ', f'"id": "é", "key": "{server.key}"}}'])
        assert socket.recv().startswith('{"type":"result","id":"é","ok":true')
        assert socket.ping().wait(30)


def test_a_large_frame_may_follow_hello_without_waiting(server):
    peer = server.connect("")
    peer.post({"type": "hello", "key": server.key})
    walls = [{"id": f"w{n}", "a": [n, 0], "b": [n, 1]} for n in range(5000)]
    assert peer.ask("create-scene", document=hall(unique("large"), walls=walls))


def nested(depth):
    return [nested(depth - 1)] if depth else 1


def stats(value):
    return {"id": 1, "type": "put", "scene": "s", "tokens": [{"id": "t", "other_systems": {"x": {"y": value}}}]}


@pytest.mark.parametrize(
    ("encoding", "frame", "code", "named"),
    [
        ("json", "{", "invalid", "json"),
        ("json", "[]", "invalid", "`type`"),
        ("json", '{"type": "mvoe"}', "invalid", "'move'"),
        ("json", '{"type": "list-scenes", "sceen": 1}', "invalid", "sceen"),
        ("json", '{"type": "list-scenes", "id": {}}', "invalid", "id"),
        ("json", '{"type": "put", "x": 1e999}', "invalid", "x"),
        ("json", '{"type": "put", "x": [%d]}' % 2**64, "invalid", "x[0]"),  # noqa: UP031
        ("json", "[" * 10_000, "invalid", "json"),
        ("json", "[" + "[]," * limits.VALUES + "1]", "too-large", "values"),
        ("msgpack", "text", "invalid", "binary"),
        ("msgpack", b"\xc1", "invalid", "msgpack"),
        ("msgpack", msgpack.packb({b"type": "move"}), "invalid", "keys"),
        ("msgpack", msgpack.packb(stats(b"bytes")), "invalid", "tokens[0].other_systems.x.y"),
        ("msgpack", msgpack.packb(stats(float("nan"))), "invalid", "tokens[0].other_systems.x.y"),
        ("msgpack", msgpack.packb(stats(msgpack.Timestamp(0))), "invalid", "tokens[0].other_systems.x.y"),
        ("msgpack", msgpack.packb(stats(nested(limits.NESTING))), "too-large", "nest"),
        ("msgpack", msgpack.packb([[[]] * 1000] * (limits.VALUES // 1000 + 1)), "too-large", "values"),
        ("msgpack", msgpack.packb([0] * (limits.VALUES + 1)), "too-large", "values"),
    ],
    ids=lambda value: f"{value[:20]!r}",
)
def test_a_bad_frame_is_refused_by_name_and_the_connection_goes_on(server, encoding, frame, code, named):
    peer = server.connect(encoding=encoding)
    peer.socket.send(frame)
    error = peer.next()["error"]
    assert error["code"] == code and named in error["message"]
    peer.drain()


def test_a_players_frames_are_small(server, gm):
    player = server.connect(new_game(gm)[1])
    player.socket.send(b" " * (limits.FRAME + 1))
    assert player.next()["error"]["code"] == "too-large"
    with contextlib.suppress(ConnectionClosed):
        player.socket.send([b" " * 30_000] * 3)
    assert close_code(player) == 1009


def test_a_client_that_stops_reading_is_cut_off_and_the_rest_play_on(server):
    stall(server)


def stall(server, **options):
    gm = server.connect(**options)
    game, _ = new_game(gm)
    narrow = socket.socket()
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    narrow.connect(("127.0.0.1", server.port))
    stalled, healthy = server.connect(sock=narrow, max_queue=1, **options), server.connect(**options)
    for peer in (stalled, healthy):
        peer.ask("subscribe", scene=game)
    before = metric(server, "cut_off_total")
    for n in range(80):
        gm.ask("put", scene=game, tokens=[{"id": "ogre", "other_systems": {"notes": {"text": str(n % 10) * 200_000}}}])
    assert metric(server, "cut_off_total") == before + 1
    healthy.drain()
    assert len(healthy.frames("update")) == 80
    assert close_code(stalled) is None


def test_a_flood_is_delayed_on_all_the_seats_connections_and_the_gm_never_is(start_server):
    server = start_server(settings="commands_per_second = 10")
    gm = server.connect()
    game, key = new_game(gm)
    for n in range(100):
        gm.send(step(game, 80 + n % 2, "ogre"))
    assert metric(server, "throttled_total") == 0
    flooders, started = [server.connect(key), server.connect(key)], time.monotonic()
    lasts = [[flooder.post({"type": "list-scenes"}) for _ in range(24)][-1] for flooder in flooders]
    for flooder, last in zip(flooders, lasts, strict=True):
        assert flooder.result(last)["ok"]
    # The burst is 40, which would cover either connection alone. The last command of each is not waited for.
    assert time.monotonic() - started > (2 * 24 - 40 - 2) / 10


def test_long_walks_count_for_more(server, gm):
    game, key = new_game(gm)
    player, before = server.connect(key), metric(server, "throttled_total")
    for _ in range(40):
        player.post(step(game, 10, path=[[11, 10], [10, 10]] * (limits.PLAYER_STEPS // 2)))
    for _ in range(9):
        player.next()
    assert metric(server, "throttled_total") > before


@pytest.fixture
async def here(tmp_path):
    """A server in this process, whose waits a test can shorten. It runs on asyncio's own loop, as Windows does."""
    with contextlib.closing(FolderDirectory(tmp_path, "gm")) as directory:
        (host := Host(directory, Settings())).open_first()
        await host.start()
        registry, loop = SocketRegistry(host), asyncio.get_running_loop()
        async with await loop.create_server(lambda: ClientSocket(registry, Door("main")), "127.0.0.1", 0) as listener:
            yield SimpleNamespace(url=f"ws://127.0.0.1:{listener.sockets[0].getsockname()[1]}/ws", registry=registry)
        await host.stop(1001, "")


async def test_a_silent_connection_is_dropped(here, monkeypatch):
    def shorten(client, request):
        monkeypatch.setattr(clients, "HELLO_SECONDS", 0.05)  # Only now, so that the handshake has all its time.
        return upgrade(client, request)

    upgrade = ClientSocket._open
    monkeypatch.setattr(ClientSocket, "_open", shorten)
    async with asyncio.timeout(30), connect_async(here.url, proxy=None) as silent:
        await silent.wait_closed()
    assert silent.close_code == 1008


async def test_only_a_client_that_answers_no_ping_is_dropped(here, monkeypatch):
    monkeypatch.setattr(channel, "HEARTBEAT_SECONDS", 0.5)
    async with connect_async(here.url, proxy=None) as lively, connect_async(here.url, proxy=None) as gone:
        for peer in (lively, gone):
            await peer.send('{"type": "hello", "key": "gm"}')
            await peer.recv()
        gone.transport.pause_reading()
        async with asyncio.timeout(30):
            while len(here.registry.clients) > 1:
                await asyncio.sleep(0.05)
        await lively.send('{"type": "list-scenes"}')
        assert '"ok":true' in await lively.recv()
        gone.transport.abort()


def test_connections_are_limited(start_server):
    server = start_server(settings=f"max_connections = {limits.PLAYER_CONNECTIONS + 2}")
    _, key = new_game(server.connect())
    for _ in range(limits.PLAYER_CONNECTIONS):
        server.connect(key)
    last = server.connect("")
    assert last.refused("hello", key=key)["code"] == "rate-limited"
    with pytest.raises(InvalidStatus, match="503"):
        server.connect()
    assert server.get("/health").status_code == 200


def test_pulses_go_only_to_those_who_ask(server):
    for asked, pulses in (({}, []), ({"pulse": True}, [{"type": "pulse", "seconds": 20}])):
        (peer := server.connect("")).ask("hello", key=server.key, **asked)
        peer.drain()
        assert peer.frames("pulse") == pulses
