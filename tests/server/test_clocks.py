"""The running clock. The guard walks 5 ft a second, out of Mira's sight."""

from unittest.mock import Mock

import pytest

from companion.engine import dispatch
from protocol.commands import Advance
from tests.server.games import PATROL, events_of, new_game, place, status, step


@pytest.fixture
def running(bench):
    """A scene whose clock has just been started, and a player who follows it. No GM does."""
    game, key = new_game(bench.gm, **PATROL)
    player = bench.join(key)
    player.ask("subscribe", scene=game)
    bench.gm.ask("set-scene", scene=game, running=True)
    return game, player


def test_a_real_server_keeps_time_for_a_player_alone(server, gm):
    game, key = new_game(gm, tokens=[PATROL["tokens"][0], PATROL["tokens"][1] | {"bystander": True}], walls=[])
    gm.ask("put", scene=game, tokens=[{"id": "ogre", "duty": {"foes": ["nobody"]}}])
    player, starter = server.connect(key), server.connect()
    player.ask("subscribe", scene=game)
    starter.ask("set-scene", scene=game, running=True)
    starter.close()
    while len(moves := [event["at"] for event in player.events() if event["type"] == "token-moved"]) < 2:
        player.next()
    assert moves == [[65, 10], [70, 10]]
    gm.ask("set-scene", scene=game, running=False)


def test_ticks_are_one_step_to_undo(bench, running):
    game, _ = running
    bench.wait(4)
    assert (status(bench, game), place(bench.gm, game, "ogre")) == ((4, True), 80)
    bench.gm.ask("undo", scene=game)
    bench.wait(3)
    assert (status(bench, game), place(bench.gm, game, "ogre")) == ((0, False), 60)


def test_a_player_is_sent_nothing_for_ticks_that_it_does_not_perceive(bench, running):
    _, player = running
    told = len(player.frames)
    bench.wait(30)
    assert player.frames[told:] == []


def test_a_late_loop_makes_one_tick(bench, running):
    game, _ = running
    bench.now += 20
    bench.wait(0.9)
    assert status(bench, game) == (1, True)
    bench.wait(2)
    assert status(bench, game) == (3, True)


def fire_late(bench, seconds):
    """Run the earliest timer as a busy loop would."""
    bench.timers.sort(key=lambda timer: timer[0])
    due, callback = bench.timers.pop(0)
    bench.now = max(bench.now, due) + seconds
    callback()


def test_a_tick_gives_way_on_a_busy_server_and_loses_nothing_if_that_passes(bench, running):
    game, _ = running
    bench.wait(0.5)
    fire_late(bench, 0.05)
    assert status(bench, game) == (0, True)
    bench.wait(0.1)
    assert status(bench, game) == (1, True)
    bench.wait(2.9)
    assert status(bench, game) == (4, True)


def test_time_runs_slow_but_never_stops_on_a_server_that_stays_busy(bench, running):
    game, _ = running
    end = bench.now + 20
    while bench.now < end:
        fire_late(bench, 0.05)
    assert status(bench, game) == (3, True)  # A second until each is due, and five more until it waits no longer.


def test_switching_off_and_on_leaves_one_clock(bench, running):
    game, _ = running
    for on in (False, True, False, True):
        bench.gm.ask("set-scene", scene=game, running=on)
    bench.wait(5)
    assert status(bench, game) == (5, True)


def test_a_minute_with_nobody_switches_it_off(bench, running):
    game, player = running
    bench.wait(100)
    player.close()
    bench.wait(300)
    assert status(bench, game) == (159, False)
    assert not bench.timers


@pytest.mark.parametrize("command", [{"type": "set-scene", "paused": True}, {"type": "start-combat"}])
def test_what_the_engine_stops_stays_stopped(bench, running, command):
    game, _ = running
    bench.wait(2)
    assert bench.gm.send({"scene": game, **command})["ok"]
    bench.wait(5)
    assert status(bench, game) == (2, False)


def test_a_scene_can_be_created_running_and_deleted_running(bench):
    game, _ = new_game(bench.gm, running=True)
    bench.wait(3)
    assert status(bench, game) == (3, True)
    bench.gm.ask("delete-scene", scene=game)
    bench.gm.ask("create-scene", document={"id": game, "width": 9, "height": 9})
    bench.wait(3)
    assert status(bench, game) == (0, False) and not bench.timers


def test_a_restart_stops_it_where_it_was(bench, running):
    game, _ = running
    bench.wait(4)
    bench.reopen()
    bench.gm.ask("subscribe", scene=game)
    bench.wait(5)
    assert (status(bench, game), place(bench.gm, game, "ogre")) == ((4, False), 80)
    assert bench.gm.send({"type": "undo", "scene": game})["error"]["code"] == "conflict"


def test_an_hour_of_ticks_keeps_little(bench, running):
    game, player = running
    bench.gm.ask("subscribe", scene=game)
    scene = bench.core.campaign.scenes[game]
    bench.wait(3600)
    assert status(bench, game) == (3600, True)
    assert len(scene.game.scene.past[-1].changes) < 3600
    assert sum(map(len, bench.store.rows(game))) < 2**18
    assert bench.store.connection.execute("SELECT count(*) FROM receipts").fetchone() == (0,)
    assert bench.gm.ask("history", scene=game)["entries"] == []
    assert player.send(step(game, 12))["ok"]


def test_a_fault_stops_it_and_the_gm_alone_is_told(bench, running, monkeypatch):
    game, player = running
    bench.gm.ask("subscribe", scene=game)
    bench.wait(2)
    monkeypatch.setitem(dispatch._HANDLERS, Advance, lambda ctx, command: 1 / 0)
    bench.wait(5)
    assert status(bench, game) == (2, False)
    [failure] = events_of(bench.gm, "clock-failed")
    assert "met a fault" in failure["line"]["text"] and not events_of(player, "clock-failed")


def test_on_a_full_disk_the_gm_is_told_once_and_it_does_not_start_again(bench, running):
    game, _ = running
    bench.gm.ask("subscribe", scene=game)
    bench.wait(2)
    bench.disk_works(False)
    bench.wait(5)
    assert ["could not save" in event["reason"] for event in events_of(bench.gm, "clock-failed")] == [True]
    bench.disk_works(True)
    bench.wait(5)
    assert (status(bench, game), place(bench.gm, game, "ogre")) == ((2, False), 70)


def test_a_clock_that_a_restart_could_not_switch_off_does_not_start_again(bench, running, monkeypatch):
    game, _ = running
    bench.wait(2)
    with monkeypatch.context() as full_disk:
        full_disk.setattr(type(bench.store), "commit", Mock(side_effect=OSError("No space left on device")))
        bench.reopen()
    bench.gm.ask("subscribe", scene=game)
    bench.wait(5)
    assert (status(bench, game), place(bench.gm, game, "ogre")) == ((2, False), 70)
    bench.gm.ask("set-scene", scene=game, running=True)
    bench.wait(2)
    assert status(bench, game) == (4, True)
