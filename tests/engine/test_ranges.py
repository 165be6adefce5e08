"""What is exactly at a range is within it, wherever on the map that is. In floating point, 64.4 - 34.4 exceeds 30."""

import pytest

from tests.helpers import detections, do, new_game, play, told, with_dice

OFF_THE_GRID = pytest.mark.parametrize("x", [round(20 + 0.7 * step, 1) for step in range(0, 70, 3)])


def beyond(x, feet):
    return [round(x + feet, 3), 50]


def mira_at(x, **scene):
    return new_game(["mira"], tokens=[{"id": "mira", "at": [x, 50], "group": "party"}], **scene)


@OFF_THE_GRID
def test_a_hidden_object_is_noticed_at_30_ft_from_a_creatures_edge(x):
    at, too_far = ({"id": id, "at": beyond(x, feet), "concealment": 1} for id, feet in (("at", 32.5), ("far", 32.51)))
    assert [each["subject"] for each in detections(do(mira_at(x), "put", objects=[at, too_far]))] == ["at"]


@OFF_THE_GRID
def test_a_trap_springs_at_its_rim(x):
    game = mira_at(x, objects=[{"id": "pit", "kind": "trap", "at": beyond(x, 15), "concealment": 40, "trigger": 10}])
    assert "trap-sprung" in [each["type"] for each in told(play(game, "move", token="mira", path=[beyond(x, 5)]))]


@OFF_THE_GRID
def test_pass_without_trace_reaches_an_ally_at_30_ft(x):
    game = mira_at(x, ruleset="dnd5e-2014")
    do(game, "put", tokens=[{"id": "ally", "at": beyond(x, 32.5), "group": "party"}])
    do(game, "apply-effect", name="pass-without-trace", token="mira")
    assert with_dice(game, [5], "hide", token="ally").data["total"] == 5 + 10


@OFF_THE_GRID
def test_a_hide_keeps_its_total_at_30_ft(x):
    game = mira_at(x, options={"trust_totals": True})
    play(game, "hide", token="mira", total=3)
    play(game, "move", token="mira", path=[beyond(x, 30)])
    assert play(game, "hide", token="mira", total=25).data["total"] == 3
