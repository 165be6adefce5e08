"""Past each stated limit, a server that is short of memory and time still gives a clear refusal."""

import sys

import psutil
import pytest

from protocol import limits
from tests.server.games import b64, hall, new_game, place, png

SPARE_BYTES = 2**30
SPARE_SECONDS = 60


@pytest.fixture(scope="module")
def game(server):
    """A scene and its player's key, on a server that is capped from here on."""
    made = new_game(server.connect())
    if sys.platform == "linux":
        process = psutil.Process(server.process.pid)
        process.rlimit(psutil.RLIMIT_AS, (process.memory_info().vms + SPARE_BYTES,) * 2)
        process.rlimit(psutil.RLIMIT_CPU, (int(sum(process.cpu_times()[:2])) + SPARE_SECONDS,) * 2)
    return made


def many(kind, count, **fields):
    return {"type": "put", kind: [{"id": f"t{n}", **fields} for n in range(count)]}


def scene(**fields):
    return {"type": "create-scene", "document": hall("too-much", **fields)}


def token(**fields):
    return {"type": "put", "tokens": [{"id": "mira", **fields}]}


def walk(*path):
    return {"type": "move", "token": "mira", "path": list(path)}


PAST = {
    "name": lambda: token(name="n" * (limits.NAME + 1)),
    "id": lambda: token(id="n" * (limits.ID + 1), at=[0, 0]),
    "size": lambda: token(size=limits.TOKEN_SIZE + 1),
    "at": lambda: token(at=[limits.COORDINATE + 1, 0]),
    "path": lambda: walk(*[[10, 10]] * (limits.WAYPOINTS + 1)),
    "steps": lambda: walk([10, limits.COORDINATE]),
    "walls": lambda: scene(walls=[{"id": "w", "a": [0, 0], "b": [1, 1]}] * (limits.THINGS["walls"] + 1)),
    "walls[0]": lambda: scene(walls=[{}] * limits.THINGS["walls"]),
    "lights": lambda: many("lights", limits.THINGS["lights"] + 1, at=[0, 0]),
    "tokens": lambda: many("tokens", limits.THINGS["tokens"] - 1, at=[0, 0]),  # With the two already there.
    "MB": lambda: {"type": "set-scene", "image": {"data": b64(png() + bytes(limits.IMAGE_BYTES))}},
}


@pytest.mark.parametrize("named", PAST)
def test_past_a_limit(gm, game, named):
    command = PAST[named]()
    error = gm.send(command if "document" in command else {**command, "scene": game[0]})["error"]
    assert error["code"] == ("invalid" if named in ("size", "at", "walls[0]") else "too-large")
    assert named in error["message"] and len(error["message"]) < 500
    assert place(gm, game[0]) == 10


def test_a_players_walk_is_shorter(server, game):
    result = server.connect(game[1]).send({**walk([10, 15 + 5 * limits.PLAYER_STEPS]), "scene": game[0]})
    assert result["error"]["code"] == "too-large"


def test_an_upload_stops_at_its_limit(bench, monkeypatch):
    monkeypatch.setattr(limits, "UPLOAD_BYTES", 5)
    bench.gm.ask("upload", offset=0, data=b64(b"12345"))
    assert bench.gm.send({"type": "upload", "offset": 5, "data": b64(b"6")})["error"]["code"] == "too-large"
