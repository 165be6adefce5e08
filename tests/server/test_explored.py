"""Explored ground on the wire, and across devices, restarts, exports and seats."""

import pytest
import shapely

from companion.server.core import Core
from companion.server.local import LocalClient
from companion.server.runtime import Runtime
from companion.store import open_store
from tests.outlines import ground
from tests.server.games import hall, new_game, step, unique

WEST, BOTH = [[[0, 0], [50, 0], [50, 50], [0, 50]]], [[[0, 0], [100, 0], [100, 50], [0, 50]]]
EAST = [[[50, 0], [100, 0], [100, 50], [50, 50]]]


def outlines(peer):
    peer.drain()
    frames = [frame for frame in peer.received if frame["type"] == "outline"]
    peer.received.clear()
    return frames


def first_outline(server, key, scene):
    peer = server.connect(key)
    peer.ask("subscribe", scene=scene, outlines=True)
    return outlines(peer)[0]


@pytest.mark.parametrize("encoding", ["msgpack", "json"])
def test_it_comes_whole_and_then_only_what_is_new_and_whole_again_when_it_shrinks(server, gm, encoding):
    game, key = new_game(gm)
    player = server.connect(key, encoding)
    player.ask("subscribe", scene=game, outlines=True)

    def news(command=None):
        assert command is None or gm.send(command)["ok"]
        [frame] = outlines(player)
        return {name: frame[name] for name in frame.keys() - {"type", "scene", "visible", "clear"}}

    assert news() == {"explored": WEST, "doors": []}
    assert news(step(game, 70)) == {"newly_explored": EAST}
    assert news(step(game, 20)) == {}
    assert news({"type": "undo", "scene": game}) == {}
    assert first_outline(server, key, game)["explored"] == BOTH
    assert news({"type": "forget", "scene": game, "ground": True}) == {"explored": EAST}
    assert news({"type": "undo", "scene": game}) == {"newly_explored": WEST}
    assert news({"type": "undo", "scene": game}) == {"explored": WEST}


def test_doors_are_sent_when_they_pass_out_of_view_and_back(server, gm):
    game, key = new_game(gm)
    gm.ask("put", scene=game, walls=[{"id": "gate", "a": [20, 30], "b": [25, 30], "door": "locked"}])
    player = server.connect(key)
    [door] = player.ask("subscribe", scene=game, outlines=True)["snapshot"]["walls"]
    outlines(player)
    for x, doors in ((70, [{"id": door["id"], "a": [20, 30], "b": [25, 30], "door": "closed"}]), (10, [])):
        gm.send(step(game, x))
        assert [frame["doors"] for frame in outlines(player)] == [doors]


def test_a_walk_made_with_no_page_open_is_there_for_the_next_device(server, gm):
    game, key = new_game(gm, ambient="dark")
    gm.ask("put", scene=game, tokens=[{"id": "mira", "light": {"bright": 5}}])
    assert server.connect(key).send(step(game, 40))["ok"]
    seen = ground(first_outline(server, key, game)["explored"])
    assert seen.contains(shapely.box(10, 4, 40, 16)) and not seen.contains(shapely.Point(25, 18))


def test_a_player_cannot_supply_it(server, gm):
    game, key = new_game(gm)
    player = server.connect(key)
    for command in ({"type": "outline", "scene": game}, {"type": "subscribe", "scene": game}, step(game, 15)):
        assert not player.send(command | {"explored": BOTH})["ok"]
    assert first_outline(server, key, game)["explored"] == WEST


def test_a_new_scene_with_an_old_name_inherits_nothing(server, gm):
    game, key = new_game(gm)
    gm.send(step(game, 70))
    gm.ask("delete-scene", scene=game)
    gm.ask("create-scene", document=hall(game))
    gm.ask("set-seat", name=game, scene=game, tokens=["mira"])
    assert first_outline(server, key, game)["explored"] == WEST


@pytest.mark.parametrize("away", [False, True])
def test_an_export_keeps_it_for_the_same_seat_only(server, gm, away):
    game, key = new_game(gm)
    for x in (70, 10):
        gm.send(step(game, x))
    if away:
        gm.ask("set-seat", name=game, scene=game, tokens=[])
    document = gm.ask("export-scene", scene=game)["document"]

    def imported(key):
        gm.ask("create-scene", document=document | {"id": (id := unique("copy"))})
        gm.ask("set-seat", name=game, scene=id, tokens=["mira"])
        return first_outline(server, key, id)["explored"]

    assert imported(key) == BOTH
    gm.ask("delete-seat", name=game)
    assert imported(gm.ask("create-seat", name=game, role="player")["key"]) == WEST


def explored_by(core, key):
    player = LocalClient(core, key)
    player.ask("subscribe", outlines=True)
    return next(frame["explored"] for frame in player.frames if frame["type"] == "outline")


def explore_both_rooms(core):
    gm = LocalClient(core, "gm")
    game, key = new_game(gm)
    for x in (70, 10):
        gm.send(step(game, x))
    return gm, game, key


def test_it_survives_a_restart(tmp_path):
    core = Core(open_store(tmp_path / "campaign"), "gm")
    _, _, key = explore_both_rooms(core)
    core.campaign.store.close()
    core = Core(open_store(tmp_path / "campaign"), "gm")
    assert explored_by(core, key) == BOTH
    core.campaign.store.close()


def test_revoking_a_seat_reaches_a_scene_that_it_has_left_and_that_is_not_loaded():
    gm, game, _ = explore_both_rooms(core := Core(open_store(None), "gm"))
    gm.ask("set-seat", name=game, scene=game, tokens=[])
    core.campaign.scenes[game].unload()
    gm.ask("delete-seat", name=game)
    assert (
        explored_by(core, gm.ask("create-seat", name=game, role="player", scene=game, tokens=["mira"])["key"]) == WEST
    )


def test_a_quiet_scene_is_worked_out_ahead_so_that_the_next_command_draws_nothing(monkeypatch):
    core, turns = Core(open_store(None), "gm"), []
    core.runtime = Runtime()  # As the real server does, once it has a loop.
    core.runtime.later = lambda seconds, turn: turns.append(turn)
    gm, game, key = explore_both_rooms(core)
    while turns:
        turns.pop()()
    with monkeypatch.context() as patch:
        patch.delattr("companion.engine.sensing.Sensing.sight_outline")
        gm.ask("allow-rolls", scene=game)
    assert explored_by(core, key) == BOTH
