"""Writing triggers, what is kept of their firing, and what becomes of them as the scene changes."""

from typing import get_args

import pytest

from companion import Game
from protocol import commands
from protocol.errors import Refusal
from protocol.triggers import CommandType
from tests.automation.helpers import ENTER, HALL, MIRA, failures, fired, hall_game, strip, trigger, walk, whisper
from tests.helpers import across, arrived, do, new_game

BEACON = {"id": "beacon", "at": [0, 0], "on": False}
LIGHT_IT = {"type": "put", "lights": [{"id": "beacon", "on": True}]}


def test_every_nestable_command_but_batch_is_an_action():
    assert {*get_args(CommandType), "batch", "whisper"} == {
        model.model_fields["type"].default for model in commands.CHANGES
    }


@pytest.mark.parametrize(
    ("when", "action", "words"),
    [
        ({"event": "enter-zone"}, whisper(), "not 'enter-zone'"),
        ({"event": "entered-zone"}, whisper(), "needs `zone`"),
        (ENTER | {"zone": "hal"}, whisper(), "triggers['t'].when.zone: No zone 'hal'"),
        (ENTER | {"zone": "mira"}, whisper(), "No zone 'mira'"),
        (ENTER | {"observer": "mria"}, whisper(), "No token 'mria'"),
        (ENTER | {"distance": 5}, whisper(), "`distance` does not apply"),
        ({"event": "first-sight", "subject": "ghost"}, whisper(), "'ghost'"),
        ({"event": "combat-started"}, whisper(), "no token to whisper to"),
        (ENTER, whisper("{subject}"), "has no {subject}"),
        (ENTER, {"type": "wisper"}, "did you mean 'whisper'"),
        (ENTER, {"type": "whisper", "txt": "x"}, "txt: no such field"),
        (ENTER, {"type": "undo"}, "cannot do 'undo'"),
        (ENTER, {"type": "create-seat", "name": "x", "role": "gm"}, "cannot do 'create-seat'"),
        (ENTER, {"type": "next-round", "scene": "other"}, "leave out `scene`"),
        (ENTER, {"type": "move", "token": "mira", "pth": []}, "pth: no such field"),
        (ENTER, {"type": "unhide", "token": "{group}"}, "several tokens"),
        (ENTER, {"type": "unhide", "token": "{obsever}"}, "No token '{obsever}'"),
        (ENTER, {"type": "set-door", "wall": "gate", "state": "open"}, "do[0].wall: No door 'gate'"),
        (ENTER, {"type": "put", "lights": [{"id": "becon", "on": True}]}, "No light 'becon'"),
        (ENTER, {"type": "put", "lights": [{"id": "beacon", "onn": True}]}, "onn: no such field"),
        (ENTER, {"type": "put", "tokens": [{"id": "{observer}", "stats": {"pasive": 3}}]}, "pasive: no such field"),
        (ENTER, {"type": "set-scene", "grid": {"sise": 5}}, "sise: no such field"),
        (ENTER, {"type": "set-scene", "options": {"tyes": "hider"}}, "tyes: no such field"),
        (ENTER, {"type": "transfer", "tokens": ["{group}"], "to": "nowhere", "at": [0, 0]}, "nowhere"),
        (ENTER, {"type": "noise", "at": [0, 0], "text": "{observer}!"}, "cannot hold {observer}"),
        (ENTER, {"type": "check", "token": "{observer}", "name": "perception", "whisper": "{observer}!"}, "who pass"),
        (ENTER, {"type": "custom", "name": "x", "public": True, "data": {"a": "{observer}"}}, "GM's ids"),
        (ENTER, {"type": "webhook", "to": "discord"}, "No webhook target 'discord'"),
        (ENTER, {"type": "webhook", "to": "x", "url": "http://127.0.0.1/"}, "url: no such field"),
    ],
)
def test_a_faulty_trigger_is_refused_when_written(when, action, words):
    game = hall_game(lights=[BEACON])
    with pytest.raises(Refusal) as refusal:
        do(game, "put", triggers=[trigger(when, action)])
    assert words in refusal.value.message
    assert game.scene.triggers == {}


def test_a_scene_with_a_faulty_trigger_is_not_created():
    with pytest.raises(Refusal, match="No light 'beacon'"):
        hall_game(trigger(ENTER, LIGHT_IT))


def test_a_trigger_may_name_what_it_puts_there_and_a_group_that_has_yet_to_arrive():
    summon = {"type": "put", "tokens": [{"id": "imp", "at": [90, 90]}]}
    game = hall_game(trigger(ENTER | {"group": "rivals"}, summon, {"type": "move", "token": "imp", "path": [[80, 90]]}))
    do(game, "put", tokens=[{"id": "mira", "group": "rivals"}])
    walk(game, "mira", 60)
    assert game.scene.tokens["imp"].at == (80, 90)


@pytest.mark.parametrize(
    ("fires", "expected"),
    [("once", ["mira"]), ("once-per-token", ["mira", "borin"]), ("always", ["mira", "borin", "mira"])],
)
def test_how_often_it_fires(fires, expected):
    game, seen = hall_game(trigger(ENTER, fires=fires)), []
    for token, x in (("mira", 100), ("borin", 100), ("mira", 10)):
        result = walk(game, token, x)
        seen += [token for _, token in fired(result)]
    assert seen == expected
    assert game.view()["fired"] == {"t": expected[:2]}


def test_undo_and_what_if_leave_it_ready_and_redo_uses_it_up():
    game = hall_game(trigger(ENTER, LIGHT_IT, fires="once"), lights=[BEACON])
    preview = do(game, "what-if", command={"type": "move", "token": "mira", "path": [[60, 50]]}).data
    assert [event["type"] for event in preview["events"]] == ["trigger-fired"]
    for _ in range(2):
        assert (game.scene.fired, game.scene.lights["beacon"].on) == ({}, False)
        result = walk(game, "mira", 60)
        assert fired(result) == [("t", "mira")]
        do(game, "undo")
    result = do(game, "redo")
    assert (fired(result), game.scene.lights["beacon"].on) == ([], True)
    result = walk(game, "borin", 60)
    assert fired(result) == []


def test_editing_keeps_it_used_up_until_it_is_rearmed():
    game = hall_game(trigger(ENTER, fires="once"))
    walk(game, "mira", 100)
    do(game, "put", triggers=[{"id": "t", "name": "Renamed"}])
    result = walk(game, "mira", 10)
    assert fired(result) == []
    do(game, "put", triggers=[{"id": "t", "rearm": True}])
    assert "rearm" not in game.view()["triggers"][0]
    result = walk(game, "mira", 100)
    assert fired(result) == [("t", "mira")]


@pytest.mark.parametrize(
    "edit",
    [
        {"type": "put", "triggers": [{"id": "t", "enabled": False}]},
        {"type": "put", "triggers": [{"id": "t", "when": {"observer": "borin"}}]},
        {"type": "put", "zones": [strip("hall", 400, 500)]},
        {"type": "remove", "ids": ["t"]},
        {"type": "remove", "ids": ["hall"]},
    ],
)
def test_an_edit_takes_effect_at_once_and_so_does_its_undo(edit):
    game = hall_game(trigger(ENTER))
    do(game, **edit)
    result = walk(game, "mira", 100)
    assert fired(result) == []
    do(game, "undo")
    do(game, "undo")
    result = walk(game, "mira", 100)
    assert fired(result) == [("t", "mira")]


def test_a_target_that_is_deleted_is_reported_and_the_move_still_succeeds():
    game = hall_game(trigger(ENTER, LIGHT_IT), lights=[BEACON])
    result = do(game, "remove", ids=["beacon"])
    assert failures(result) == [("t", "do[0].lights: The light 'beacon' is gone.")]
    assert game.view()["triggers"][0]["missing"] == ["beacon"]
    result = walk(game, "mira", 100)
    assert result.data == arrived([100, 50])
    assert failures(result) == [("t", "do[0]: No light 'beacon' in scene 's'.")]
    do(game, "put", lights=[BEACON])
    assert "missing" not in game.view()["triggers"][0]


def test_a_scene_with_a_dangling_trigger_can_be_edited_exported_and_imported():
    game = hall_game(trigger(ENTER))
    do(game, "remove", ids=["hall"])
    do(game, "put", triggers=[{"id": "t", "name": "Renamed"}])
    document = do(game, "export-scene").data["document"]
    assert Game(document).scene.triggers == game.scene.triggers


def test_nobody_is_warned_of_a_spent_trigger_or_of_a_token_that_took_the_stairs():
    tidy = trigger(ENTER, {"type": "remove", "ids": ["beacon"]}, fires="once")
    game = hall_game(tidy, trigger(ENTER | {"observer": "borin"}, id="u"), lights=[BEACON])
    cellar = new_game(id="cellar", zones=[HALL], tokens=[MIRA])
    result = walk(game, "mira", 60)
    assert (game.scene.lights, failures(result)) == ({}, [])
    result, _ = across([game, cellar], "transfer", tokens=["borin"], to="cellar", at=[0, 0])
    assert failures(result) == []


def test_once_means_once_across_a_crash(start_server):
    server = start_server()
    document = {"id": "s", "width": 200, "height": 200, "zones": [HALL], "tokens": [MIRA]}
    gm = server.connect()
    gm.ask("create-scene", document=document | {"triggers": [trigger(ENTER, whisper("Cold"), fires="once")]})
    key = gm.ask("create-seat", name="p", role="player", scene="s", tokens=["mira"])["key"]
    for x, expected in ((100, ["Cold"]), (10, [])):
        player = server.connect(key)
        player.ask("subscribe", scene="s")
        player.ask("move", scene="s", token="mira", path=[[x, 50]])
        assert [event["text"] for event in player.events() if event["type"] == "whisper"] == expected
        server.kill()
        server.start()
    assert server.connect().ask("subscribe", scene="s")["snapshot"]["fired"] == {"t": ["mira"]}


def test_a_player_hears_the_stairs_whisper_before_the_scene_closes(server, gm):
    stairs = {"type": "transfer", "tokens": ["{observer}"], "to": "below", "at": [5, 5]}
    size = {"width": 200, "height": 200}
    above = {"id": "above", "zones": [HALL], "tokens": [MIRA], "triggers": [trigger(ENTER, whisper("Down"), stairs)]}
    gm.ask("create-scene", document=above | size)
    gm.ask("create-scene", document={"id": "below"} | size)
    player = server.connect(gm.ask("create-seat", name="p", role="player", scene="above", tokens=["mira"])["key"])
    player.ask("subscribe")
    player.ask("move", scene="above", token="mira", path=[[100, 50]])
    assert [event["text"] for event in player.events() if event["type"] == "whisper"] == ["Down"]
    assert [frame["scene"] for frame in player.frames("scene-opened")] == ["above", "below"]
