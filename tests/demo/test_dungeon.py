"""The demo dungeon is an infiltration that a newcomer can try at once, and shows off every kind of find."""

import pytest

from companion import Game
from companion.demo import dungeon, prepare
from tests.helpers import detections, do, told

PARTY = ["mira", "bram", "tobin", "wren"]
NAVE, CELL, FAR_CORNER, POST = [62.5, 52.5], [62.5, 12.5], [87.5, 67.5], (57.5, 27.5)


@pytest.fixture(scope="module")
def document():
    return prepare(dungeon().model_copy(update={"image": None}))


@pytest.fixture
def game(document):
    return Game(document).copy(seed=1)


def finds(result):
    return [(event["observer"], event["subject"], event["sense"], event["cause"]) for event in detections(result)]


def fired(result):
    return [event["trigger"] for event in told(result, "trigger-fired")]


def jump(game, token, at):
    return do(game, "move", token=token, path=[at], teleport=True)


def sneak(game, total=14):
    return do(game, "sneak", tokens=PARTY, totals=dict.fromkeys(PARTY, total))


def march(game, to):
    return do(game, "march", tokens=PARTY, path=[to], route=True, halt=False)


def odds(game, to, **fields):
    return do(game, "odds", tokens=PARTY, path=[to], route=True, **fields).data["unnoticed"]


def noticed_by(game):
    others = game.scene.tokens.keys() - {*PARTY, "anselm"}
    return {id for id in others for hero in PARTY if game.level(id, hero) in ("located", "seen")}


# The infiltration.


def test_a_new_server_has_it_lit_with_no_news_and_can_reset_it(gm):
    start = gm.ask("subscribe", scene="abbey")["snapshot"]
    assert {(each["thing"], each["name"]) for each in start["effects"]} == {
        ("mira", "torch"),
        ("odda", "hooded-lantern"),
    }
    assert not start.get("exposure")
    assert not start["awareness"].keys() & set(PARTY)
    assert [each["event"]["type"] for each in gm.ask("history", scene="abbey")["entries"]] == ["play-changed"]
    gm.ask("march", scene="abbey", tokens=PARTY, path=[NAVE], route=True)
    gm.ask("reset-scene", scene="abbey")
    again = gm.ask("subscribe", scene="abbey")["snapshot"]
    assert start["image"]["asset"]
    assert [again[part] for part in ("image", "effects")] == [start[part] for part in ("image", "effects")]
    assert {each["id"]: each["at"] for each in again["tokens"]} == {each["id"]: each["at"] for each in start["tokens"]}


def test_waiting_in_the_porch_is_safe_until_the_torch_burns_out(game):
    result = do(game, "advance", seconds=4000)
    assert result.data == {"time": 3600, "halted": True}
    assert [each["token"] for each in told(result, "effect-ended")] == ["mira"]
    assert not told(result, "alert-changed") + told(result, "guard-stuck") + detections(result)


def test_the_lantern_goes_through_a_door_in_the_first_round(game):
    states = set()
    for _ in range(6):
        do(game, "advance", seconds=1)
        states.add(game.scene.walls["tunnel-door"].door)
    assert states == {"open", "closed"}
    assert game.scene.tokens["odda"].at[0] < 120


@pytest.mark.parametrize("to", [[52.5, 50], NAVE, [57.5, 65], [97.5, 47.5]])
def test_crossing_the_nave_is_a_fair_gamble_if_they_sneak(game, to):
    assert odds(game, to) == 0
    # Against Hob's DC of 8, Hide bonuses of +4, +3, +6 and +5.
    assert odds(game, to, hide=True) == pytest.approx(0.85 * 0.8 * 0.95 * 0.9, abs=0.001)


def test_sneakers_have_a_minute_in_the_nave_before_the_lantern_comes(game):
    sneak(game)
    march(game, [77.5, 47.5])
    assert not do(game, "advance", seconds=60).data["halted"]
    assert not noticed_by(game)
    assert do(game, "advance", seconds=60).data["halted"]
    assert "odda" in noticed_by(game)


def test_a_noise_draws_the_sentry_off_and_he_comes_back(game):
    result = do(game, "noise", at=FAR_CORNER)
    assert [(each["token"], each["alert"]) for each in told(result, "alert-changed")] == [("hob", "suspicious")]
    do(game, "advance", seconds=15)
    assert list(game.scene.tokens["hob"].at) == FAR_CORNER
    do(game, "advance", seconds=90)
    assert (game.scene.tokens["hob"].at, game.scene.tokens["hob"].alert) == (POST, "calm")


def test_a_noise_near_the_sleeper_wakes_him(game):
    assert [each["token"] for each in told(do(game, "noise", at=NAVE), "creature-woke")] == ["snikt"]


def test_the_cell_can_be_reached_unnoticed_but_only_with_care(game):
    assert odds(game, CELL, hide=True) == 0
    sneak(game)
    do(game, "end-effect", token="mira")
    do(game, "noise", at=FAR_CORNER)
    do(game, "advance", seconds=12)
    result = march(game, CELL)
    assert fired(result) == ["reached"]
    assert {each["observer"] for each in detections(result)} <= set(PARTY)
    assert not noticed_by(game)


def test_blundering_in_raises_the_alarm_and_brings_reinforcements(game):
    result = march(game, NAVE)
    assert fired(result) == ["alarm"]
    assert [sorted(each["tokens"]) for each in told(result, "group-called-in")] == [["marl", "rusk"]]
    assert game.scene.lights["beacon"].on
    assert game.scene.tokens["ghoul"].staged


def test_the_guards_pass_the_pit_and_the_unwary_spring_it(game):
    for token, sprung in (("hob", []), ("tobin", ["pit"])):
        jump(game, token, [82.5, 52.5])
        result = do(game, "move", token=token, path=[[92.5, 52.5]], halt=False)
        assert [each["object"] for each in told(result, "trap-sprung")] == sprung
        do(game, "undo"), do(game, "undo")
    assert "crash" in fired(result)


def test_a_trap_and_a_guard_that_the_gm_adds_set_off_none_of_its_triggers(game):
    darts = {"id": "darts", "kind": "trap", "at": [17.5, 52.5], "concealment": 40}
    added = do(game, "put", objects=[darts], tokens=[{"id": "wolf", "at": [22.5, 57.5], "duty": {}}])
    walked = do(game, "move", token="tobin", path=[darts["at"]], halt=False)
    assert game.scene.tokens["wolf"].alert == "alarmed" and told(walked, "trap-sprung")
    assert fired(added) + fired(walked) == []


# The finds.


def test_a_torch_carried_up_the_nave_finds_one_thing_at_each_halt(game):
    jump(game, "mira", [37.5, 47.5])
    walk = [finds(do(game, "move", token="mira", path=[[92.5, 47.5]])) for _ in range(3)]
    assert walk == [[("mira", subject, "sight", "passive")] for subject in ("snikt", "pit", "tracks")]


def test_light_puts_a_hider_in_plain_view(game):
    assert ("mira", "grub", "sight", "plain-view") in finds(jump(game, "mira", [77.5, 99]))


def test_a_find_alerts_an_ally(game):
    result = jump(game, "mira", [52.5, 50])
    assert ("wren", "snikt") in [(each["observer"], each["subject"]) for each in told(result, "presence-sensed")]


def test_the_archer_is_found_only_by_a_search_or_her_own_attack(game):
    assert "vex" not in [subject for _, subject, _, _ in finds(jump(game, "mira", [92.5, 17.5]))]
    assert ("mira", "vex", "sight", "search") in finds(do(game, "search", token="mira", total=19))
    do(game, "undo")
    assert ("mira", "vex", "sight", "attack") in finds(do(game, "attack", token="vex", target="mira"))


def test_the_crawler_is_felt_by_the_dwarf_and_heard_as_it_moves(game):
    assert finds(jump(game, "wren", [42.5, 82.5])) == []
    assert [find[:3] for find in finds(jump(game, "bram", [50, 85]))] == [("bram", "crawler", "tremorsense")]
    assert ("wren", "crawler", "hearing", "passive") in finds(do(game, "move", token="crawler", path=[[62.5, 88]]))


def test_only_blindsight_shows_the_shade_and_coming_near_wakes_the_ghoul(game):
    assert finds(jump(game, "wren", [132.5, 52.5])) == []
    result = jump(game, "tobin", [137.5, 62.5])
    assert [find[:3] for find in finds(result)] == [("tobin", "shade", "blindsight")]
    assert fired(result) == ["waking"]


def test_a_draught_hints_at_the_secret_door_and_a_search_finds_it(game):
    jump(game, "mira", [87.5, 45])
    result = do(game, "move", token="mira", path=[[87.5, 35]], halt=False)
    assert fired(result) == ["draught"]
    assert "vault-door" not in [subject for _, subject, _, _ in finds(result)]
    assert ("mira", "vault-door", "sight", "search") in finds(do(game, "search", token="mira", total=17))
