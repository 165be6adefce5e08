"""What the GM is told of why a hider was found, and of the rolls behind it."""

import pytest

from tests.helpers import SEAT, detections, do, new_game, play, told, with_dice
from tests.rules.helpers import SYSTEMS, token, under, zone


@pytest.mark.parametrize("ruleset", SYSTEMS)
def test_a_find_in_fog_names_the_sense_that_made_it(ruleset):
    tobin = token("tobin", senses={"blindsight": 10, "hearing": 0}, group="party")
    game = under(ruleset, tobin, token("crawler", 200), zones=[zone("fog", -50, 250, obscures="heavy")])
    do(game, "hide", token="crawler", force=True)
    do(game, "put", tokens=[{"id": "crawler", "cover": None}])
    [line] = (each["line"] for each in detections(do(game, "move", token="tobin", path=[[192, 0]], teleport=True)))
    assert line["text"] == "Tobin senses crawler by blindsight."
    assert "blindsight" in line["why"][0]


def hiding(*heroes, **scene):
    game = new_game([heroes[0]["id"]], ruleset="pf2e", tokens=[each | {"group": "party"} for each in heroes], **scene)
    do(game, "sneak", tokens=[each["id"] for each in heroes], totals={each["id"]: 9 for each in heroes})
    return game


def sneaks(result):
    return [event["line"]["text"] for event in told(result, "check-made") if "text" in event["line"]]


def test_the_gm_alone_is_told_of_each_sneak_even_if_the_total_is_the_same():
    game = hiding(token("tobin", 5, 5))
    for x in (25, 45):
        result = with_dice(game, [11], "move", token="tobin", path=[[x, 5]])
        assert sneaks(result) == ["Tobin sneaks (11)."]
        assert [event["type"] for event in told(result, seat=SEAT)] == ["token-moved"]
    result = play(game, "move", token="tobin", path=[[65, 5]])
    assert sneaks(result)
    assert not told(result, "check-made", SEAT)
    assert do(game, "history", types=["check-made"]).data["entries"] == []


def test_a_sneak_from_the_table_has_a_line_even_if_the_total_is_the_same():
    game = hiding(token("tobin", 5, 5))
    do(game, "give-sneak", token="tobin", total=9)
    assert sneaks(do(game, "move", token="tobin", path=[[15, 5]])) == ["Tobin sneaks (9)."]


def test_only_the_partys_sneaks_are_in_the_partys_feed():
    game = hiding(token("tobin", 5, 5), ambient="dark")
    do(game, "put", tokens=[token("goblin", 300, 5, hide=10)])
    with_dice(game, [11], "move", token="tobin", path=[[15, 5]])
    with_dice(game, [12], "move", token="goblin", path=[[290, 5]])
    assert [game.log(party=party)[0]["text"] for party in (False, True)] == [
        "Goblin sneaks (12).",
        "Tobin sneaks (11).",
    ]


def test_a_marchs_sneaks_share_a_line():
    game = hiding(token("tobin", 10, 5), token("wren", 5, 5))
    result = with_dice(game, [11, 4], "march", tokens=["tobin", "wren"], path=[[40, 5]])
    assert sneaks(result) == ["Tobin (11) and wren (4) sneak."]


def test_a_move_with_no_new_roll_has_no_line():
    travelling = hiding(token("tobin", 5, 5, stats={"activity": "avoid-notice"}))
    assert not sneaks(do(travelling, "move", token="tobin", path=[[25, 5]]))
    game = hiding(token("tobin", 5, 5), options={"short_moves": "step"})
    do(game, "give-sneak", token="tobin", total=17)
    assert sneaks(do(game, "move", token="tobin", path=[[15, 5]])) == ["Tobin sneaks (17)."]
    assert not sneaks(do(game, "move", token="tobin", path=[[45, 5]]))
    assert not sneaks(do(game, "move", token="tobin", path=[[50, 5]]))
