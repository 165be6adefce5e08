"""The GM's say: approval, pausing, whispers, preparing and resetting."""

import pytest

from companion.importers.exports import pictures_named
from tests.helpers import SEAT, across, detections, do, new_game, play, refusal, strangers, told, undoable

MIRA = {"id": "mira", "name": "Mira", "at": [10, 50], "group": "party", "stats": {"passive": 18}}
GOBLIN = {"id": "goblin", "label": "A goblin", "at": [120, 50], "hide": 10, "group": "foes"}
PIT = {"id": "pit", "kind": "trap", "at": [92, 50], "concealment": 12}
WALK = {"token": "mira", "path": [[110, 50]]}


def held(subject, **fields):
    things = {"tokens": [MIRA, GOBLIN]} if subject == "goblin" else {"tokens": [MIRA], "objects": [PIT]}
    game = new_game(["mira"], ambient="dim", approval=True, **things)
    return game, play(game, "move", **WALK, **fields)


def decide(game, subject, verdict):
    return do(game, "decide", observer="mira", subject=subject, verdict=verdict)


@pytest.mark.parametrize("subject", ["goblin", "pit"])
@pytest.mark.parametrize("halt", [True, False])
def test_a_held_find_stops_the_move_and_tells_the_player_only_that_it_is_paused(subject, halt):
    game, result = held(subject, halt=halt)
    assert (result.data["at"], result.data["halted"], "would_halt" in result.data) == ([60, 50], True, False)
    assert [each["type"] for each in told(result, seat=SEAT)] == ["scene-changed", "token-moved"]
    assert (game.view(SEAT)["paused"], game.level("mira", subject)) == (True, "unaware")
    assert refusal(game, "search", SEAT, token="mira").startswith("paused")
    assert [(each["observer"], each["subject"]) for each in game.view()["held"]] == [("mira", subject)]
    assert not told(do(game, "move", token="mira", path=[[65, 50]]), "detection-held")
    assert len(detections(decide(game, subject, "reveal"))) == 1
    assert (game.level("mira", subject), "paused" in game.view(SEAT), "held" in game.view()) == ("seen", False, False)
    assert refusal(game, "decide", observer="mira", subject=subject, verdict="deny").startswith("conflict")


@pytest.mark.parametrize("subject", ["goblin", "pit"])
def test_a_find_by_an_ally_whom_nobody_plays_waits_too_and_one_by_a_stranger_does_not(subject):
    dull = MIRA | {"stats": {"passive": 1}}
    others = [MIRA | {"id": id, "at": [85, y], "group": id} for id, y in (("party", 45), ("rivals", 55))]
    game = new_game(["mira"], ambient="dim", approval=True, tokens=[dull, *others])
    result = do(game, "put", **{"tokens": [GOBLIN]} if subject == "goblin" else {"objects": [PIT]})
    assert [each["observer"] for each in told(result, "detection-held")] == ["party"]
    assert [each["observer"] for each in detections(result)] == ["rivals"]
    assert told(result, seat=SEAT) == []
    assert told(do(game, "decide", observer="party", subject=subject, verdict="reveal"), seat=SEAT)


def with_porter(group):
    """Only Mira is played. The porter stands where he would find the pit."""
    tokens = [MIRA | {"group": group}, MIRA | {"id": "porter", "at": [85, 45], "group": group}]
    return new_game(["mira"], ambient="dim", approval=True, tokens=tokens)


def assert_only_the_porters_find_waits(result):
    assert [each["observer"] for each in told(result, "detection-held")] == ["porter"] and not detections(result)


STAGE = "put", {"tokens": [{"id": "mira", "staged": True}]}
REGROUP = "put", {"tokens": [{"id": "mira", "group": "scouts"}]}
REMOVE = "remove", {"ids": ["mira"]}
DESCEND = "transfer", {"tokens": ["mira"], "to": "below", "at": [10, 10]}


@pytest.mark.parametrize(
    ("group", "leave", "how"),
    [("party", *REGROUP), *((group, *each) for group in ("party", "heroes") for each in (STAGE, REMOVE, DESCEND))],
)
def test_an_allys_find_waits_while_the_players_hero_is_away(group, leave, how):
    game = with_porter(group)
    across([game, new_game(id="below")], leave, **how)
    do(game, "forget", ground=True)
    assert_only_the_porters_find_waits(do(game, "put", objects=[PIT]))


def test_and_while_the_party_is_between_players():
    game = with_porter("party")
    game.hold(SEAT, [])
    assert_only_the_porters_find_waits(do(game, "put", objects=[PIT]))


def test_and_if_the_hero_was_removed_while_the_scene_was_being_prepared():
    game = new_game(["mira"], preparing=True, approval=True, tokens=[MIRA, MIRA | {"id": "porter", "at": [85, 45]}])
    do(game, "remove", ids=["mira"])
    do(game, "set-scene", preparing=False)
    assert_only_the_porters_find_waits(do(game, "put", objects=[PIT]))


def test_but_not_once_a_monster_that_a_player_borrowed_is_gone():
    game = with_porter("foes")
    do(game, "remove", ids=["mira"])
    assert [each["observer"] for each in detections(do(game, "put", objects=[PIT]))] == ["porter"]


def test_a_reset_gives_a_seat_its_token_back_even_if_its_ground_was_forgotten():
    game = new_game(["mira"], preparing=True, tokens=[MIRA])
    do(game, "set-scene", preparing=False)
    do(game, "remove", ids=["mira"])
    do(game, "forget", ground=True)
    do(game, "reset-scene")
    assert game.scene.held_by(SEAT) == ["mira"]


def test_an_allys_find_waits_after_a_reset_that_leaves_the_hero_away():
    game = with_porter("heroes")
    do(game, "set-scene", preparing=True)
    do(game, "set-scene", preparing=False)
    across([game, new_game(id="below")], "transfer", tokens=["mira"], to="below", at=[10, 10])
    do(game, "reset-scene")
    do(game, "set-scene", preparing=False)
    assert "mira" not in game.scene.tokens
    assert_only_the_porters_find_waits(do(game, "put", objects=[PIT]))


def test_the_find_of_an_ally_who_goes_ahead_to_a_new_floor_waits():
    below = new_game(id="below", ambient="dim", approval=True, objects=[PIT])
    _, arrival = across([with_porter("heroes"), below], "transfer", tokens=["porter"], to="below", at=[85, 45])
    assert_only_the_porters_find_waits(arrival)


def test_the_find_of_an_ally_of_a_mirrored_tabletops_character_waits():
    game = with_porter("heroes")
    game.revoke(SEAT)
    game.mirror({"mira": {"group": "party"}})
    assert_only_the_porters_find_waits(do(game, "put", objects=[PIT]))


def test_nothing_waits_in_a_scene_that_has_never_had_a_player():
    game = new_game([], ambient="dim", approval=True, tokens=[MIRA | {"at": [85, 45]}])
    assert len(detections(do(game, "put", objects=[PIT]))) == 1


@pytest.mark.parametrize("subject", ["goblin", "pit"])
def test_a_held_find_still_waits_for_the_gm_once_no_player_has_its_finder(subject):
    game, _ = held(subject)
    game.hold(SEAT, [])
    assert not detections(do(game, "move", token="mira", path=[[65, 50]]))
    assert len(detections(decide(game, subject, "reveal"))) == 1


@pytest.mark.parametrize("subject", ["goblin", "pit"])
def test_a_denied_find_stands_even_against_a_search_until_it_is_cleared(subject):
    game, _ = held(subject)
    assert [each["type"] for each in told(decide(game, subject, "deny"), seat=SEAT)] == ["scene-changed"]
    assert play(game, "move", token="mira", path=[[75, 50]]).data["halted"] is False
    result = do(game, "search", token="mira", total=30)
    assert not told(result, "detection-held") and result.data["missed"][0]["summary"].endswith("but you denied it")
    assert game.level("mira", subject) == "unaware"
    assert told(do(game, "clear-override", subject=subject), "detection-held")


@pytest.mark.parametrize("subject", ["goblin", "pit"])
def test_a_hint_makes_aware_and_leaves_it_to_a_search(subject):
    game, _ = held(subject)
    (hint,) = told(decide(game, subject, "hint"), "presence-sensed", SEAT)
    assert hint["line"]["text"] == "Mira has a feeling that something is near."
    assert play(game, "move", token="mira", path=[[75, 50]]).data["halted"] is False
    assert (game.level("mira", subject), game.view(SEAT)["objects"]) == ("aware", [])
    assert told(do(game, "search", token="mira", total=30), "detection-held")


def test_a_search_whose_find_waits_says_so_and_says_when_a_roll_was_kept():
    game = new_game(
        ["mira"], approval=True, tokens=[MIRA | {"stats": {"passive": 5}}], objects=[PIT | {"at": [20, 50]}]
    )
    do(game, "queue-rolls", faces=[19, 2])
    lines = [each["line"] for each in told(play(game, "search", token="mira")) if "line" in each]
    assert lines[0] == {"number": 0, "text": "Mira searches (19)."}
    decide(game, "pit", "hint")
    (held,) = told(play(game, "search", token="mira"), "detection-held")
    assert held["why"]["summary"].endswith("It keeps the roll of its first search")


def test_a_new_hide_is_contested_afresh_and_plain_view_is_never_held():
    game, _ = held("goblin")
    decide(game, "goblin", "deny")
    assert told(do(game, "put", tokens=[{"id": "goblin", "hide": 5}]), "detection-held")
    assert [each["cause"] for each in detections(do(game, "set-scene", ambient="bright"))] == ["plain-view"]
    assert "held" not in game.view()


@pytest.mark.parametrize(
    "command",
    [
        {"type": "remove", "ids": ["goblin"]},
        {"type": "unhide", "token": "goblin"},
        {"type": "put", "tokens": [{"id": "goblin", "staged": True}]},
        {"type": "conceal", "subject": "goblin"},
        {"type": "set-scene", "approval": False},
        {"type": "undo"},
    ],
)
def test_a_find_that_is_moot_stops_waiting(command):
    game, _ = held("goblin")
    game.apply(command)
    assert "held" not in game.view() and "paused" not in game.view(SEAT)


def test_a_monsters_find_and_another_players_turn_do_not_wait():
    game, _ = held("goblin")
    do(game, "put", tokens=[{"id": "bram", "at": [5, 5], "group": "party"}])
    game.hold("friend", ["bram"])
    assert game.apply({"type": "move", "token": "bram", "path": [[5, 10]]}, "friend").data["halted"] is False
    assert detections(do(game, "put", tokens=[MIRA | {"id": "wolf", "at": [110, 50], "group": None}]))


def test_a_whisper_reaches_only_its_tokens_seats_or_says_that_it_would_not():
    game = new_game(["mira"], tokens=[MIRA, MIRA | {"id": "bram"}, GOBLIN])
    game.hold("friend", ["bram"])
    result = do(game, "whisper", tokens=["mira"], text="<b>{observer}</b>")
    assert [each["text"] for each in told(result, seat=SEAT)] == [
        "<b>{observer}</b>"
    ] and "friend" not in result.updates
    assert refusal(game, "whisper", tokens=["goblin"], text="Hi").startswith("conflict")


BEACON = {
    "id": "beacon",
    "fires": "once",
    "when": {"event": "first-sight", "observer": "sentry"},
    "do": [{"type": "custom", "name": "lit"}],
}
SENTRY = {"id": "sentry", "at": [150, 50], "duty": {}, "group": "foes"}
WALL = {"id": "wall", "a": [50, 0], "b": [50, 100]}


def test_what_is_seen_while_the_walls_are_drawn_leaves_no_trace():
    game = new_game(["mira"], preparing=True, tokens=[MIRA], triggers=[])
    result = do(game, "put", tokens=[SENTRY, GOBLIN], triggers=[BEACON])
    assert (game.level("sentry", "mira"), game.level("mira", "goblin")) == ("seen", "seen")
    assert not any("line" in each for each in told(result) if each["type"] != "creature-hid")
    assert SEAT not in result.updates and game.view(SEAT)["tokens"] == [] and game.outline(SEAT)["explored"] == []
    assert refusal(game, "move", SEAT, **WALK).startswith("forbidden")
    do(game, "put", walls=[WALL])
    assert game.level("sentry", "mira") == "unaware"
    do(game, "set-scene", preparing=False)
    assert (strangers(game), game.scene.tokens["sentry"].alert) == ([], "calm")
    assert [each["event"]["line"]["text"] for each in do(game, "history").data["entries"]] == ["Play starts."]
    assert max(x for ring in game.outline(SEAT)["explored"] for x, y in ring if y < 99) <= 50
    assert told(do(game, "move", token="mira", path=[[10, 190]]), "custom")


def test_ending_it_judges_afresh():
    game = new_game(["mira"], preparing=True, tokens=[MIRA, SENTRY, GOBLIN], triggers=[BEACON])
    result = do(game, "set-scene", preparing=False)
    assert {"custom", "alert-changed", "creature-noticed", "hidden-creature-detected"} <= {
        e["type"] for e in told(result)
    }


def test_a_rehearsal_springs_no_trap():
    game = new_game(preparing=True, tokens=[MIRA], objects=[PIT])
    assert do(game, "move", **WALK).data["halted"] is False
    assert game.scene.objects["pit"].armed


def test_preparing_again_keeps_what_was_known_and_adds_nothing():
    game = new_game(["mira"], tokens=[MIRA | {"at": [80, 50]}, SENTRY], objects=[PIT], triggers=[BEACON])
    do(game, "set-scene", preparing=True)
    do(game, "put", tokens=[{"id": "sentry", "at": [150, 10]}, GOBLIN], walls=[WALL | {"a": [100, 0], "b": [100, 200]}])
    result = do(game, "set-scene", preparing=False)
    assert strangers(game) == [{"label": "Creature", "size": 5, "at": [150, 50], "level": "aware"}]
    assert (len(game.view(SEAT)["objects"]), game.level("sentry", "mira"), detections(result)) == (1, "aware", [])


def test_a_held_tokens_arrival_ends_it_and_a_monsters_does_not():
    games = [new_game(["mira"], tokens=[MIRA, GOBLIN]), new_game(id="cellar", preparing=True, tokens=[SENTRY])]
    across(games, "transfer", tokens=["goblin"], to="cellar", at=[5, 5])
    assert games[1].view()["preparing"]
    results = across(games, "transfer", tokens=["mira"], to="cellar", at=[5, 5])
    assert "preparing" not in games[1].view() and told(results[1], "alert-changed")


def test_reset_goes_back_to_how_it_was_prepared_and_can_be_undone():
    fields = {"tokens": [MIRA, SENTRY | {"at": [190, 190]}, GOBLIN], "objects": [PIT], "triggers": [BEACON]}
    game = new_game(
        ["mira"], preparing=True, ambient="dim", walls=[WALL | {"b": [50, 200], "door": "closed"}], **fields
    )
    assert refusal(game, "reset-scene").startswith("conflict")
    prepared = game.view()
    do(game, "set-scene", preparing=False)
    at_the_start = game.view(SEAT) | {"resets": 1}, game.outline(SEAT)
    do(game, "set-door", wall="wall", state="open")
    do(game, "move", **WALK, halt=False)
    do(game, "advance", seconds=100)
    do(game, "remove", ids=["goblin"])
    played = undoable(game)
    do(game, "reset-scene")
    assert game.view() == prepared | {"prepared": True, "resets": 1}
    do(game, "undo")
    assert undoable(game) == played
    do(game, "redo")
    do(game, "set-scene", preparing=False)
    assert (game.view(SEAT), game.outline(SEAT)) == at_the_start


def test_reset_neither_copies_nor_loses_those_who_took_the_stairs():
    games = [
        new_game(["mira"], preparing=True, tokens=[MIRA]),
        new_game(["bram"], id="cellar", tokens=[MIRA | {"id": "bram"}]),
    ]
    do(games[0], "set-scene", preparing=False)
    across(games, "transfer", tokens=["mira"], to="cellar", at=[5, 5])
    across(games[::-1], "transfer", tokens=["bram"], to="s", at=[5, 5])
    do(games[0], "reset-scene")
    assert [(list(game.scene.tokens), game.scene.held_by(SEAT)) for game in games] == [(["bram"],) * 2, (["mira"],) * 2]
    assert across(games[::-1], "transfer", tokens=["mira"], to="s", at=[5, 5])[0].data == {"tokens": {"mira": "mira"}}


def test_reset_brings_back_a_removed_hero_with_her_seat_unless_that_was_revoked():
    for revoke, expected in ((False, ["mira"]), (True, [])):
        game = new_game(["mira"], preparing=True, tokens=[MIRA])
        do(game, "set-scene", preparing=False)
        do(game, "put", tokens=[MIRA | {"id": "bram"}])
        do(game, "remove", ids=["mira"])
        if revoke:
            game.revoke(SEAT)
            game.hold(SEAT, ["bram"])
            game.hold(SEAT, [])
        do(game, "reset-scene")
        assert game.scene.held_by(SEAT) == expected


def test_reset_keeps_a_newcomers_hide_and_restores_a_trigger_whose_stairs_lead_nowhere():
    stairs = {
        "id": "stairs",
        "when": {"event": "creature-woke"},
        "do": [{"type": "transfer", "tokens": ["{observer}"], "to": "gone", "at": [5, 5]}],
    }
    games = [new_game(["mira"], id="above", tokens=[MIRA | {"hide": 17}]), new_game(preparing=True, triggers=[stairs])]
    across(games, "transfer", tokens=["mira"], to="s", at=[5, 5])
    do(games[1], "remove", ids=["stairs"])
    do(games[1], "reset-scene")
    assert (games[1].view()["tokens"][0]["hide"], list(games[1].scene.triggers)) == (17, ["stairs"])


def test_an_export_names_the_pictures_that_a_reset_would_need():
    game = new_game(preparing=True, tokens=[MIRA | {"image": "a" * 64}])
    do(game, "set-scene", preparing=False)
    do(game, "remove", ids=["mira"])
    assert pictures_named(do(game, "export-scene").data["document"]) == {"a" * 64}


def test_a_triggers_pause_stops_a_players_walk():
    pause = {"id": "pause", "when": {"event": "token-moved"}, "do": [{"type": "set-scene", "paused": True}]}
    game = new_game(["mira"], tokens=[MIRA], triggers=[pause])
    result = play(game, "move", **WALK, halt=False)
    assert (result.data["at"], told(result, "play-changed")[0]["change"]) == ([15, 50], "paused")


def test_a_trigger_names_an_effect_as_a_command_may():
    action = {"type": "apply-effect", "name": "Fog Cloud", "token": "{observer}"}
    game = new_game(
        tokens=[MIRA], triggers=[{"id": "t", "when": {"event": "effect-began", "name": "Torch"}, "do": [action]}]
    )
    result = do(game, "apply-effect", name="torch", token="mira")
    assert [each["name"] for each in told(result, "effect-began")] == ["torch", "fog-cloud"]
