"""Being noticed with no contest, and what that means for surprise."""

import pytest

from tests.helpers import SEAT, do, new_game, play, told

WALL = {"id": "wall", "a": [50, 0], "b": [50, 100]}
MIRA = {"id": "mira", "name": "Mira", "at": [20, 20], "group": "party"}
BRAM = {"id": "bram", "name": "Bram", "at": [10, 20], "group": "party"}
ORC = {"id": "orc", "name": "Grok", "label": "An orc", "at": [150, 20], "group": "orcs"}
IN_VIEW, BEHIND = [20, 150], [20, 20]


def jump(game, token, at):
    return do(game, "move", token=token, path=[at], teleport=True)


def notices(result, seat=None):
    return [(each["observer"], each["subject"]) for each in told(result, "creature-noticed", seat)]


def surprised(game, now=0, **fields):
    result = game.apply({"type": "start-combat", **fields}, now=now)
    return {each["token"]: each["surprised"] for each in result.data["creatures"]}


def test_each_side_notices_the_other_once_until_it_forgets():
    game = new_game(walls=[WALL], tokens=[MIRA, BRAM, ORC])
    assert notices(jump(game, "mira", IN_VIEW)) == [("mira", "orc"), ("orc", "mira")]
    assert notices(jump(game, "bram", [10, 150])) == [("orc", "bram")]
    for token in ("mira", "bram"):
        jump(game, token, BEHIND)
    assert notices(jump(game, "mira", IN_VIEW)) == []
    do(game, "forget")  # What is in view stays known.
    jump(game, "mira", BEHIND)
    assert notices(jump(game, "mira", IN_VIEW)) == []
    jump(game, "mira", BEHIND)
    do(game, "forget", group="orcs")
    assert notices(jump(game, "mira", IN_VIEW)) == [("orc", "mira")]


def test_a_player_hears_of_its_own_first_notice_whatever_an_ally_has():
    game = new_game(["bram"], walls=[WALL], tokens=[MIRA, BRAM, ORC])
    assert notices(jump(game, "mira", IN_VIEW), SEAT) == []
    (event,) = told(jump(game, "bram", [10, 150]), "creature-noticed", SEAT)
    assert (event["observer"], event["subject"][0], event["line"]) == (
        "bram",
        "~",
        {"number": 0, "text": "Bram sees an orc."},
    )
    jump(game, "bram", BEHIND)
    assert notices(jump(game, "bram", [10, 150]), SEAT) == []


def test_a_player_with_two_tokens_hears_once():
    game = new_game(["bram", "mira"], ambient="dark", tokens=[MIRA, BRAM, ORC])
    assert len(notices(do(game, "set-scene", ambient="bright"), SEAT)) == 1


def test_bystanders_hiders_and_quarrels_between_monsters_are_no_notice():
    others = [{"id": "cat", "at": [150, 30], "bystander": True}, {"id": "rat", "at": [150, 40], "hide": 5}]
    game = new_game(ambient="dark", tokens=[MIRA, ORC, *others])
    assert notices(do(game, "set-scene", ambient="bright")) == [("mira", "orc"), ("orc", "mira"), ("rat", "mira")]
    assert notices(do(game, "unhide", token="rat")) == []


def test_a_group_in_which_a_seat_holds_a_token_is_the_party():
    game = new_game(["mira"], walls=[WALL], tokens=[MIRA | {"group": "rogues"}, ORC])
    assert ("orc", "mira") in notices(jump(game, "mira", IN_VIEW))


def test_being_noticed_does_not_halt_a_move_and_the_gm_sees_the_partys_exposure():
    torch = {"light": {"bright": 5, "dim": 10}}
    game = new_game(["mira"], ambient="dark", walls=[WALL], tokens=[MIRA | torch, BRAM, ORC])
    assert "exposure" not in game.view()
    assert play(game, "move", token="mira", path=[[20, 190]]).data["halted"] is False
    assert game.view()["exposure"] == {"mira": {"orc": "seen"}}
    play(game, "move", token="mira", path=[BEHIND])
    assert game.view()["exposure"] == {"mira": {"orc": "aware"}}
    assert "exposure" not in game.view(SEAT)


def test_one_who_saw_a_hero_within_the_last_minute_is_not_surprised():
    for seconds, expected in ((60, False), (61, True)):
        game = new_game(walls=[WALL], tokens=[MIRA, ORC])
        jump(game, "mira", IN_VIEW)
        jump(game, "mira", BEHIND)
        do(game, "hide", token="mira", total=25)
        do(game, "advance", seconds=seconds)
        assert surprised(game)["orc"] is expected


def test_neither_a_corpse_nor_another_of_the_partys_groups_puts_a_hero_on_guard():
    others = [{"id": "wolf", "at": [25, 20], "group": "pets"}, {"id": "rat", "at": [150, 190], "conditions": ["dead"]}]
    game = new_game(["mira", "wolf"], walls=[WALL], tokens=[MIRA, ORC | {"conditions": ["invisible"]}, *others])
    jump(game, "mira", IN_VIEW)
    jump(game, "mira", BEHIND)
    assert surprised(game) == {"mira": True, "orc": False, "wolf": True}


def test_setting_an_ambush_in_plain_view_still_surprises():
    game = new_game(tokens=[MIRA, ORC])
    do(game, "hide", token="orc", force=True, total=30)
    assert surprised(game) == {"mira": True, "orc": False}


def test_an_alarmed_guard_is_not_surprised_unless_the_first_attack_is_what_alarmed_it():
    guard, hider = ORC | {"duty": {}}, MIRA | {"hide": 30, "cover": "three-quarters"}
    game = new_game(tokens=[hider, guard])
    do(game, "attack", token="mira", target="orc")
    assert game.scene.tokens["orc"].alert == "alarmed"
    assert surprised(game)["orc"] is True
    assert surprised(new_game(tokens=[hider, guard | {"alert": "alarmed"}]))["orc"] is False


def test_an_idle_attack_freezes_nothing():
    game = new_game(walls=[WALL], tokens=[MIRA, ORC])
    do(game, "attack", token="mira", at=[25, 20])
    jump(game, "mira", IN_VIEW)
    assert surprised(game) == {"mira": False, "orc": False}


def test_an_attack_on_someone_else_or_long_ago_freezes_nothing():
    for fields, now in (({"tokens": ["mira", "orc"]}, 0), ({}, 601)):
        game = new_game(walls=[WALL], tokens=[MIRA, ORC, {"id": "rat", "at": [25, 20]}])
        do(game, "attack", token="mira", target="rat")
        jump(game, "mira", IN_VIEW)
        assert surprised(game, now, **fields)["orc"] is False


def test_combat_started_with_the_party_takes_in_the_foes_nearby():
    foes = [
        {"id": "lurker", "at": [20, 180], "hide": 30, "cover": "three-quarters"},
        {"id": "round-the-corner", "at": [55, 85]},
        {"id": "far-behind-the-wall", "at": [55, 5]},
        {"id": "cat", "at": [22, 92], "bystander": True},
    ]
    game = new_game(walls=[WALL], tokens=[MIRA | {"at": [30, 80]}, *foes])
    assert surprised(game, tokens=["mira"]).keys() == {"mira", "lurker", "round-the-corner"}
    assert surprised(game, tokens=["mira", "lurker"]).keys() == {"mira", "lurker"}


def lines(game):
    return [line["text"] for line in reversed(game.log(SEAT))]


@pytest.mark.parametrize("held", [["mira"], ["bram", "mira"]])
def test_a_player_is_told_once_when_it_comes_to_see_what_it_had_only_heard(held):
    game = new_game(held, ambient="dark", tokens=[MIRA, BRAM, ORC])
    jump(game, "orc", [25, 20])
    for ambient in ("bright", "dark", "bright"):
        do(game, "set-scene", ambient=ambient)
    who = held[0].title()
    assert lines(game) == [f"{who} hears something.", f"{who} now sees an orc."]


def test_so_it_is_if_it_lost_the_creature_in_between_or_another_of_its_tokens_heard_it():
    game = new_game(["bram", "mira"], ambient="dark", walls=[WALL], tokens=[MIRA, BRAM | {"at": [190, 190]}, ORC])
    jump(game, "orc", [25, 20])
    jump(game, "orc", [150, 20])
    do(game, "set-scene", ambient="bright")
    assert lines(game) == ["Mira hears something.", "Bram now sees an orc."]


def test_a_player_is_told_what_it_notices_and_finds_in_the_order_of_its_steps():
    # Mira hears the first orc from 30 ft, finds the rat within its 10 ft of notice, and then hears the second orc.
    rat = {"id": "rat", "label": "A rat", "at": [100, 20], "hide": 2, "notice": 10}
    unseen = {"conditions": ["invisible"], "group": "orcs"}
    orcs = [{"id": "first", "at": [70, 25], **unseen}, {"id": "second", "at": [160, 25], **unseen}]
    game = new_game(["mira"], ambient="dim", tokens=[MIRA, rat, *orcs])
    events = do(game, "move", token="mira", path=[[150, 20]], halt=False).updates[SEAT]
    kinds = [each["type"] for each in events if "line" in each]
    assert kinds == ["creature-noticed", "hidden-creature-detected", "creature-noticed"]


def test_a_guard_that_finds_a_whole_party_makes_one_line_and_its_warning_another():
    heroes = [{"id": name, "at": [5, 10 * n], "group": "party", "hide": 20} for n, name in enumerate("ABC", 1)]
    guard = {"id": "guard", "at": [40, 20], "group": "watch", "senses": {"hearing": 0}}
    blind = {"id": "goblin", "at": [60, 20], "group": "watch", "conditions": ["blinded"]}
    game = new_game(["goblin"], ambient="dark", tokens=[*heroes, guard, blind])
    do(game, "set-scene", ambient="bright")
    lines = [line["text"] for line in game.log()]
    assert {"Guard spots A, B and C in plain view.", "Goblin is alerted to A, B and C."} <= set(lines)
    assert [line["text"] for line in game.log("player")] == ["Goblin is alerted to three creatures."]
