"""Failed commits, faults in a command, and stopping."""

import os
import signal
import sqlite3
import sys
from contextlib import closing

import pytest

from companion.rules import registry
from companion.views import GmView
from companion.webhooks import Target
from protocol.errors import Refusal
from tests.server.games import b64, hall, new_game, place, step
from tests.server.harness import failure_of
from tests.server.test_access import close_code


def state(bench):
    gm = bench.join("gm")
    scenes = [scene["id"] for scene in gm.welcome["scenes"]]
    held = [[seat["name"], seat["tokens"], seat["role"]] for seat in gm.ask("list-seats")["seats"]]
    return held, [gm.ask("subscribe", scene=scene)["snapshot"] for scene in scenes]


def test_commands_that_arrive_together_share_a_commit_and_nothing_leaves_before_it(bench):
    game, key = new_game(bench.gm)
    player = bench.join(key)
    player.ask("subscribe", scene=game)
    counts = len(bench.gm.frames), len(player.frames), bench.core.metrics.commits
    bench.in_one_turn(bench.gm, step(game, 11), step(game, 12), {"type": "sheet", "scene": game, "token": "mira"})
    assert (len(bench.gm.frames), len(player.frames), bench.core.metrics.commits) == counts
    bench.core.commit()
    assert (len(bench.gm.frames) - 3, len(player.frames) - 2, bench.core.metrics.commits - 1) == counts


def test_a_failed_commit_refuses_its_whole_turn(bench):
    game, key = new_game(bench.gm)
    player = bench.join(key)
    seq = player.ask("subscribe", scene=game)["seq"]
    before = state(bench)
    bench.disk_works(False)
    bench.in_one_turn(player, step(game, 11, request="r"), step(game, 12))
    bench.core.commit()
    assert [frame["error"]["code"] for frame in player.frames[2:]] == ["unavailable"] * 2
    assert state(bench) == before
    bench.disk_works(True)
    assert player.send(step(game, 11, request="r"))["ok"]
    assert (player.frames[-2]["seq"], player.frames[-2]["events"][0]["at"]) == (seq + 1, [11, 10])


@pytest.mark.parametrize(
    "command",
    [
        {"type": "create-scene", "document": hall("new")},
        {"type": "delete-scene", "scene": "a"},
        {"type": "transfer", "scene": "a", "tokens": ["mira"], "to": "b", "at": [5, 5]},
        {"type": "set-scene", "scene": "a", "name": "Renamed"},
        {"type": "create-seat", "name": "new", "role": "player", "scene": "a", "tokens": ["ogre"]},
        {"type": "set-seat", "name": "ann", "role": "gm", "scene": "a", "tokens": [], "new_key": True},
        {"type": "delete-seat", "name": "ann"},
    ],
    ids=lambda command: command["type"],
)
def test_a_failed_commit_leaves_memory_as_it_was_and_a_good_one_survives(bench, command):
    gm = bench.gm
    gm.ask("create-scene", document=hall("a"))
    gm.ask("create-scene", document=hall("b", tokens=[]))
    player = bench.join(gm.ask("create-seat", name="ann", role="player", scene="a", tokens=["mira"])["key"])
    player.ask("subscribe")
    before, told = state(bench), len(player.frames)
    bench.disk_works(False)
    assert gm.send(command)["error"]["code"] == "unavailable"
    assert (state(bench), len(player.frames), player.close_code) == (before, told, None)
    assert player.ask("list-scenes") == {"scenes": [{"id": "a", "name": None}]}
    bench.disk_works(True)
    assert gm.send(command)["ok"]
    after = state(bench)
    bench.reopen()
    assert state(bench) == after != before


@pytest.mark.parametrize("where", ["rule system", "view"])
def test_a_fault_in_one_command_leaves_its_scene_untouched(bench, monkeypatch, caplog, where):
    gm = bench.gm
    game, _ = new_game(gm)
    gm.ask("subscribe", scene=game)
    before = state(bench)
    batch = [{"type": "move", "token": "mira", "path": [[12, 10]]}, {"type": "hide", "token": "ogre"}]

    def fail(*args, **kwargs):
        raise ZeroDivisionError("a secret detail")

    with monkeypatch.context() as patch:
        patch.setattr(*((GmView, "update") if where == "view" else (registry.find("perception-dc"), "hide")), fail)
        with pytest.raises(Refusal) as refused:
            gm.ask("batch", scene=game, commands=batch)
    assert refused.value.code == "internal" and "secret" not in refused.value.message and "secret" in caplog.text
    assert state(bench) == before
    gm.ask("batch", scene=game, commands=batch)
    assert place(gm, game) == 12


def test_webhook_messages_share_their_commands_commit(bench):
    hook = Target(url="http://127.0.0.1/", format="signed", secret=b64(bytes(24)), gm=True, events={"token-moved"})
    game, _ = new_game(bench.gm)
    bench.reopen(targets={"hook": hook})
    for works in (False, True):
        bench.disk_works(works)
        bench.gm.send(step(game, 12))
        assert bench.store.count_webhook_messages("hook") == works


@pytest.mark.skipif(sys.platform != "linux", reason="caps another process's file size")
def test_a_full_disk_refuses_and_recovers(start_server):
    import resource

    server = start_server(fresh=True)
    gm = server.connect()
    game, _ = new_game(gm)
    original = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    full = (server.data / "campaign.sqlite3-wal").stat().st_size + 20_000
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (full, original[1]))
    results = [gm.send(step(game, 11 + n / 100)) for n in range(30)]
    last = max(n for n, result in enumerate(results) if result["ok"])
    assert results[-1]["error"]["code"] == "unavailable" and server.get("/health").status_code == 503
    assert place(gm, game) == 11 + last / 100
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, original)
    assert gm.send(step(game, 40))["ok"] and server.get("/health").json() == {"status": "ok"}
    server.kill()
    assert place(server.start().connect(), game) == 40


def serve_again(server, *args):
    return failure_of("serve", "--port=0", f"--data={server.data}", *args).splitlines()[-1]


def test_a_second_server_is_refused_the_folder_and_the_port(server, gm, tmp_path):
    assert "Another server" in serve_again(server)
    assert f"port {server.port}" in serve_again(server, f"--data={tmp_path}", f"--port={server.port}")
    gm.drain()


@pytest.mark.skipif(os.name != "posix", reason="deletes an open file")
def test_deleting_the_lock_file_lets_no_second_server_in(server, gm):
    (server.data / "server.lock").unlink()
    assert "Another server" in serve_again(server)
    gm.drain()


@pytest.mark.skipif(os.name != "posix", reason="sends signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_signal_closes_cleanly(start_server, name):
    server = start_server(fresh=True)
    gm = server.connect()
    server.process.send_signal(getattr(signal, name))
    assert close_code(gm) == 1001
    assert server.process.wait(30) == 0
    assert "Traceback" not in server.log() and not (server.data / "campaign.sqlite3-wal").exists()


def test_a_newer_format_is_refused_untouched(start_server):
    server = start_server()
    server.stop()
    with closing(sqlite3.connect(server.data / "campaign.sqlite3")) as database:
        database.execute("PRAGMA user_version = 99")
    before = {file.name: file.read_bytes() for file in server.data.iterdir()}
    assert "format 99" in serve_again(server)
    assert {file.name: file.read_bytes() for file in server.data.iterdir()} == before
