"""Keys, roles and revocation."""

import os
import subprocess
import sys
import time

import psutil
import pytest
from websockets.exceptions import ConnectionClosed

from protocol.catalog import COMMANDS
from tests.server.games import hall, new_game, place, step, unique

DECISIONS = {
    ("player", "watcher", "watcher-of-all"): "hello subscribe unsubscribe list-scenes list-systems log",
    ("player",): """move hide unhide search attack noise point-out attempt set-door peek
        march apply-effect end-effect take-cover create-diversion take-stairs""",
    ("player", "watcher-of-all"): "sheet route",
    ("watcher-of-all",): "explain levels hiding-map what-if history export-scene view-as retell odds who-notices",
    (): """follow-campaign
        create-scene delete-scene create-seat list-seats set-seat delete-seat server-info qr-code upload import-file
        store-picture read-stat-block put remove set-scene transfer reveal conceal clear-override forget queue-rolls
        allow-rolls start-combat next-round end-combat new-outing check generate batch undo redo
        sneak give-sneak close-up advance set-duration set-alert call-in decide whisper reset-scene set-situation
        get-campaign set-campaign put-character delete-character find-creatures add-creature add-party replace-figures
        cut-wall mend-wall duplicate share roll-up
        add-stairs foundry-open foundry-sync foundry-act foundry-aim
        foundry-show foundry-clock foundry-walk foundry-deed""",
}
"""Who besides a GM may send each command."""
GRANTS = {kind: who for who, kinds in DECISIONS.items() for kind in kinds.split()}


def close_code(peer):
    with pytest.raises(ConnectionClosed) as closed:
        while True:
            peer.next()
    return closed.value.rcvd and closed.value.rcvd.code


def test_every_command_has_an_access_decision():
    assert GRANTS.keys() == COMMANDS.keys(), "decide who may send it, and add it to DECISIONS"


@pytest.mark.parametrize("standing", ["gm", "player", "watcher", "watcher-of-all"])
def test_a_seat_is_forbidden_exactly_what_was_decided(server, gm, standing):
    role = "watcher" if standing == "watcher-of-all" else standing
    peer = server.connect(gm.ask("create-seat", name=unique("s"), role=role, all=standing == "watcher-of-all")["key"])
    codes = {kind: peer.refused(kind, no_such_field=1)["code"] for kind in GRANTS}
    assert codes == {kind: "invalid" if standing in ("gm", *who) else "forbidden" for kind, who in GRANTS.items()}


def test_nothing_is_answered_before_hello(server):
    peer = server.connect("")
    assert {peer.refused(kind)["code"] for kind in ("list-scenes", "subscribe", "no-such-command")} == {"unauthorized"}
    assert peer.ask("hello", key=server.key)["role"] == "gm"


def test_a_wrong_key_is_refused_and_closed(server):
    peer = server.connect("")
    assert peer.refused("hello", key="wrong")["code"] == "unauthorized"
    assert close_code(peer) == 4401


def test_a_stranger_may_not_send_much(server):
    peer = server.connect("")
    peer.post({"type": "hello", "key": "k" * 200_000})
    assert close_code(peer) == 1009


def test_a_scene_that_a_player_does_not_know_is_like_one_that_does_not_exist(server, gm):
    mine, key = new_game(gm)
    player, other = server.connect(key), unique("other")

    def answers():
        return [player.refused("subscribe", scene=other), player.send(step(other, 12))["error"]]

    missing = answers()
    gm.ask("create-scene", document=hall(other))
    assert answers() == missing and missing[0]["code"] == "not-found"
    assert [scene["id"] for scene in player.ask("list-scenes")["scenes"]] == [mine]


def test_taking_a_token_away_acts_at_once(server, gm):
    game, key = new_game(gm)
    player = server.connect(key)
    player.ask("subscribe", scene=game)
    gm.ask("set-seat", name=game, scene=game, tokens=[])
    assert player.send(step(game, 12))["error"]["code"] == "not-found"
    assert player.frames("scene-closed") == [{"type": "scene-closed", "scene": game}]
    told = len(player.received)
    gm.send(step(game, 15))
    player.drain()
    assert len(player.received) == told + 1


@pytest.mark.parametrize("command", [{"type": "delete-seat"}, {"type": "set-seat", "new_key": True}])
def test_revoking_closes_open_connections(server, gm, command):
    game, key = new_game(gm)
    player = server.connect(key)
    new = gm.send({**command, "name": game})["data"].get("key")
    assert close_code(player) == 4401
    assert server.connect("").refused("hello", key=key)["code"] == "unauthorized"
    if new:
        assert server.connect(new).send(step(game, 12))["ok"]


def test_a_reused_name_inherits_nothing(server, gm):
    game, key = new_game(gm)
    server.connect(key).send(step(game, 12, request="r"))
    gm.ask("delete-seat", name=game)
    heir = server.connect(gm.ask("create-seat", name=game, role="player")["key"])
    assert heir.welcome["scenes"] == []
    assert heir.send(step(game, 12, request="r"))["error"]["code"] == "not-found"


def test_a_demoted_watcher_stops_seeing_everything(server, gm):
    game, _ = new_game(gm)
    name = unique("watcher")
    key = gm.ask("create-seat", name=name, role="watcher", all=True)["key"]
    watcher = server.connect(key)
    before = watcher.ask("subscribe", scene=game)
    assert "ogre" in repr(before)
    gm.ask("set-seat", name=name, all=False, scene=game, tokens=["mira"])
    assert close_code(watcher) == 4409
    watcher = server.connect(key)
    assert watcher.welcome["all"] is False
    gm.send(step(game, 85, "ogre"))
    watcher.ask("subscribe", scene=game, epoch=before["epoch"], after=before["seq"])
    assert "ogre" not in repr(watcher.received)


def test_seats_are_listed_and_bad_ones_refused(server, gm):
    game, key = new_game(gm)
    server.connect(key)
    assert gm.refused("create-seat", name=game, role="player")["code"] == "conflict"
    for bad in ({"tokens": ["mira"]}, {"all": True}):
        assert gm.refused("create-seat", name="bad", role="player", **bad)["code"] == "invalid"
    assert gm.refused("create-seat", name="bad", role="player", scene=game, tokens=["mria"])["code"] == "not-found"
    seats = {seat.pop("name"): seat for seat in gm.ask("list-seats")["seats"]}
    assert seats[game].pop("creatures") == [{"scene": game, "token": "mira", "name": "Mira"}]
    assert seats[game] == {"role": "player", "all": False, "tokens": {game: ["mira"]}, "connections": 1}
    assert "bad" not in seats


def test_keys_are_in_no_log_and_no_database(start_server):
    server = start_server("--log-level=debug", env={"COMPANION_GM_KEY": None})
    gm = server.connect()
    seat = {"type": "create-seat", "name": "ann", "role": "player", "request": "r"}
    key = gm.send(seat)["data"]["key"]
    server.connect(key)
    server.get("/metrics", server.key)
    server.connect("").refused("hello", key=key + "x")
    files = {file.name: file.read_bytes() for file in server.data.iterdir()} | {"log": server.log().encode()}
    for secret in (key, server.key):
        found = [name for name, data in files.items() if secret.encode() in data or bytes.fromhex(secret) in data]
        assert found == (["gm.key"] if secret == server.key else [])
    if os.name == "posix":
        assert [path.name for path in (server.data, *server.data.iterdir()) if path.stat().st_mode & 0o077] == []
    first = server.link
    server.kill()
    assert server.start().link == first
    assert server.connect().send(seat)["data"]["key"] == key


def test_the_gm_key_is_replaced_while_the_server_runs(start_server):
    server = start_server("--hide-key", env={"COMPANION_GM_KEY": None})
    old = (server.data / "gm.key").read_text(encoding="utf-8").strip()
    assert old not in server.output()
    gm = server.connect(old)
    game, key = new_game(gm)
    command = [sys.executable, "-m", "companion", "new-key", f"--data={server.data}"]
    new = subprocess.check_output(command, env=server.env, text=True).strip()
    assert close_code(gm) == 4401
    assert server.connect("").refused("hello", key=old)["code"] == "unauthorized"
    server.connect(key).send(step(game, 12))
    assert place(server.connect(new), game) == 12


def test_guessing_slows_every_key_from_that_address(server):
    guesser = {"X-Forwarded-For": "guesser"}
    for _ in range(8):
        assert server.get("/metrics", "wrong", guesser).status_code == 401
    started = time.monotonic()
    server.connect(additional_headers=guesser)
    assert time.monotonic() - started > 0.35
    crowd = [server.connect("", additional_headers=guesser) for _ in range(24)]
    for peer in crowd:
        peer.post({"type": "hello", "key": "wrong"})
    assert {close_code(peer) for peer in crowd} == {4401, 1013}


@pytest.mark.parametrize("right", [False, True])
def test_of_a_burst_of_keys_only_the_wrong_are_turned_away(server, gm, right):
    keys = [gm.ask("create-seat", name=unique("tv"), role="watcher")["key"] if right else "wrong" for _ in range(40)]
    crowd = [server.connect("", additional_headers={"X-Forwarded-For": f"burst {right}"}) for _ in keys]
    (process := psutil.Process(server.process.pid)).suspend()  # So that all arrive in one turn of its loop.
    try:
        for peer, key in zip(crowd, keys, strict=True):
            peer.post({"type": "hello", "key": key})
    finally:
        process.resume()
    if right:
        assert all(peer.result(1)["ok"] for peer in crowd)
    else:
        assert set(map(close_code, crowd)) == {4401, 1013}


def test_a_key_that_is_replaced_gets_nothing_of_what_its_seat_is_given_with_that(bench):
    game, key = new_game(bench.gm)
    player = bench.join(key)
    player.ask("subscribe", scene=game)
    told = len(player.frames)
    bench.gm.ask("set-seat", name=game, new_key=True, scene=game, tokens=["ogre"])
    assert "ogre" not in str(player.frames[told:])
