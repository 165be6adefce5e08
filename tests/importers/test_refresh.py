"""Importing a changed map into a scene that the real engine is playing."""

from collections import ChainMap

import pytest

from companion.engine import apply, create
from companion.importers import refresh_commands
from protocol.commands import Batch
from protocol.scene import Art
from tests.importers.makers import by_id, fixture, scene_of


class Game:
    def __init__(self, data, knows_things):
        self.data, self.knows_things = data, knows_things
        self.imported = scene_of(data)
        self.scene = create(self.imported.model_copy(update={"image": None}), b"secret", 0)

    def run(self, *commands):
        apply(lambda _: self.scene, Batch(scene=self.scene.id, commands=list(commands)))

    def reimport(self, data=None):
        scene, fresh = self.scene, scene_of(data or self.data)
        things = ChainMap(scene.walls, scene.lights, scene.zones, scene.tokens, scene.objects)
        commands = refresh_commands(
            self.imported, fresh, things if self.knows_things else set(things), scene.header.ruleset
        )
        self.run(*commands)
        self.imported = fresh
        return commands

    def wall(self, id):
        return next(wall for wall in self.data["walls"] if wall["_id"] == id)


@pytest.fixture(params=[True, False], ids=["things", "ids"])
def game(request):
    return Game(fixture("chapel.json"), request.param)


def test_an_unchanged_file_changes_nothing(game):
    game.run({"type": "set-door", "wall": "gate", "state": "open"}, {"type": "remove", "ids": ["pew", "ogre"]})
    assert game.reimport() == []


def test_an_unplayed_scene_becomes_the_changed_map(game):
    game.wall("north").update(c=[500, 300, 1400, 400], dir=0)
    game.wall("panel").update(door=0)
    game.wall("pane").update(sight=20)
    game.wall("pew").update(door=2, flags={})
    game.data["walls"][1] = {"_id": "new", "c": [0, 0, 9, 9]}
    game.data["lights"][0]["config"] = {"dim": 5}
    game.data["regions"][0]["shapes"].pop()
    game.data |= {"name": "Ruin", "width": 1900, "tokenVision": False, "templates": [], "tiles": []}
    game.reimport()
    for kind in ("walls", "lights", "zones", "objects"):
        assert dict(getattr(game.scene, kind)) == by_id(getattr(game.imported, kind))
    assert (game.scene.header.name, game.scene.header.width) == ("Ruin", 95)


def test_the_game_is_kept(game):
    game.run(
        {"type": "set-door", "wall": "gate", "state": "open"},
        {"type": "move", "token": "mira", "path": [[20, 20]], "teleport": True},
        {"type": "put", "walls": [{"id": "mine", "a": [1, 1], "b": [2, 2]}], "lights": [{"id": "lamp", "on": False}]},
        {"type": "remove", "ids": ["pew"]},
        {"type": "set-scene", "ambient": "dark"},
    )
    game.wall("gate").update(c=[1500, 300, 1580, 300], ds=0)
    game.wall("pew").update(c=[0, 0, 50, 50])
    game.data["lights"][0]["config"]["dim"] = 45
    game.data["tokens"] = [game.data["tokens"][0] | {"x": 900}, {"_id": "rat", "x": 600, "y": 600}]
    game.reimport()
    scene = game.scene
    assert (scene.walls["gate"].b, scene.walls["gate"].door) == ((54, 0), "open")
    assert (scene.lights["lamp"].dim, scene.lights["lamp"].on) == (45, False)
    assert (set(scene.tokens), scene.tokens["mira"].at) == ({"mira", "ogre", "rat"}, (20, 20))
    assert ("mine" in scene.walls, "pew" in scene.walls, scene.header.ambient) == (True, False, "dark")


def test_a_door_that_the_gm_made_secret_can_become_a_wall(game):
    game.run({"type": "put", "walls": [{"id": "gate", "secret": True, "door": "closed"}]})
    game.wall("gate").update(door=0)
    game.reimport()
    assert (game.scene.walls["gate"].door, game.scene.walls["gate"].secret) == (None, False)


def test_where_both_changed_a_field_the_gm_wins_and_an_untouched_door_follows_the_file():
    game = Game(fixture("chapel.json"), knows_things=True)
    game.run({"type": "put", "walls": [{"id": "panel", "concealment": 20}, {"id": "pew", "bottom": 2}]})
    game.wall("panel").update(ds=2, flags={"vtt-companion": {"dc": 10}})
    game.wall("pew").update(flags={"wall-height": {"top": 1}})
    game.reimport()
    assert (game.scene.walls["panel"].concealment, game.scene.walls["panel"].door) == (20, "locked")
    assert (game.scene.walls["pew"].bottom, game.scene.walls["pew"].top) == (2, 3)


def test_a_new_token_suits_the_system_that_the_scene_has_changed_to(game):
    game.run({"type": "set-scene", "ruleset": "pf2e"})
    for id in ("scout", "hound"):
        game.data["tokens"].append({"_id": id, "x": 600, "y": 600, "actor": fixture(f"{id}.json")})
    game.reimport()
    assert game.scene.tokens["hound"].stats == {"perception": 8, "stealth": 6}
    assert game.scene.tokens["scout"].stats == {}
    assert game.scene.tokens["scout"].other_systems["dnd5e-2014"]["passive"] == 15


def test_an_edited_universal_vtt_map_keeps_its_open_door():
    game = Game(fixture("cellar.dd2vtt"), knows_things=True)
    door = game.imported.walls[0].id
    game.run({"type": "set-door", "wall": door, "state": "open"})
    game.data["line_of_sight"][0][2]["x"] = 2.5
    game.data["portals"].reverse()
    remove, put = game.reimport()
    assert (len(remove["ids"]), len(put["walls"]), game.scene.walls[door].door) == (2, 2, "open")


def test_only_a_different_picture_is_sent():
    held = scene_of(fixture("cellar.dd2vtt")).model_copy(update={"image": Art(data="YWJj")})
    abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
    assert refresh_commands(held.model_copy(update={"image": Art(asset=abc)}), held, set()) == []
    other = held.model_copy(update={"image": Art(asset="0" * 64)})
    assert refresh_commands(other, held, set()) == [{"type": "set-scene", "image": {"asset": abc}}]


def test_the_game_moves_with_a_map_that_is_cropped_anew():
    game = Game(fixture("cellar.dd2vtt"), knows_things=True)
    lamp = game.imported.lights[0].id
    fog = {"id": "fog", "polygon": [[0, 0], [9, 0], [9, 9]]}
    game.run(
        {"type": "put", "tokens": [{"id": "rat", "at": [7, 7]}], "zones": [fog], "lights": [{"id": lamp, "at": [8, 8]}]}
    )
    game.data["resolution"]["map_origin"] = {"x": 0, "y": 0}
    game.reimport()
    scene = game.scene
    assert dict(scene.walls) == by_id(game.imported.walls)
    assert (scene.tokens["rat"].at, scene.lights[lamp].at) == ((17, 12), (18, 13))
    assert scene.zones["fog"].polygon == ((10, 5), (19, 5), (19, 14))
