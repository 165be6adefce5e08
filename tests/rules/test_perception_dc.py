from itertools import product

import pytest

from tests.rules.table import DOOR, Table, alone, refused, token, zone

DC = "perception-dc"
MIRA = {"wisdom": 14, "skills": ["Perception"]}
BUSH = zone("bush", 40, 60, cover="three-quarters")


def least_safe_total(table):
    """The lowest Hide that `pc` misses."""
    for total in range(-5, 40):
        table.do("hide", token="foe", total=total)
        if not table.detections:
            return total
    return None


@pytest.mark.parametrize(
    ("ambient", "conditions", "dc"),
    [
        ("bright", [], 14),
        ("bright", ["advantage"], 19),
        ("bright", ["disadvantage"], 9),
        ("bright", ["advantage", "disadvantage"], 14),
        ("dim", [], 9),
        ("dim", ["advantage"], 14),
        ("dim", ["disadvantage"], 9),
    ],
)
def test_a_hide_that_meets_the_dc_goes_unnoticed(ambient, conditions, dc):
    table = Table(DC, token("pc", stats=MIRA, conditions=conditions), token("foe", 50), ambient=ambient, zones=[BUSH])
    assert least_safe_total(table) == dc


def test_ties_can_go_to_the_observer():
    table = Table(DC, token("pc", stats=MIRA), token("foe", 50), zones=[BUSH], options={"ties": "Observer"})
    assert least_safe_total(table) == 15


@pytest.mark.parametrize(
    ("stats", "dc"),
    [({}, 10), ({"wisdom": 9}, 9), ({"wisdom": 1}, 5), (MIRA | {"proficiency": 4}, 16), (MIRA | {"passive": 21}, 21)],
)
def test_the_dc(stats, dc):
    assert alone(DC, **stats).sheet()["Perception DC"] == dc


def test_a_detection_shows_its_sum():
    table = Table(DC, token("pc", stats=MIRA), token("foe", 50), ambient="dim")
    table.do("hide", token="foe", total=8)
    assert table.detections[0]["why"]["summary"] == "Perception DC 14, -5 for dim light = 9, beats Hide 8"


def test_dim_light_does_not_hinder_hearing_a_mover():
    table = Table(DC, token("pc", stats=MIRA), token("foe", 25, hide=13), ambient="dim")
    assert table.level("pc", "foe") == "unaware"
    table.put("foe", conditions=["silent"])
    table.walk("foe", [25, 5])
    assert table.finders == []
    table.put("foe", conditions=[])
    table.walk("foe", [25, 0])
    assert [event["sense"] for event in table.detections] == ["hearing"]


def test_the_hide_check():
    stats = {"dexterity": 16, "wisdom": 12, "skills": ["deception", "Trap Lore"], "hide_bonus": 1}
    table = Table(DC, token("pc", stats=stats), objects=[token("pit", 20, kind="trap")])
    assert table.do("hide", 10, token="pc")["total"] == 10 + 3 + 2 + 1
    assert table.do("hide", 10, token="pc", skill="trap lore", ability="Wisdom")["total"] == 10 + 1 + 2 + 1
    table.do("hide", 7, token="pc", object="pit", ability="wisdom", skill="survival")
    assert table.scene.objects["pit"].concealment == 7 + 1 + 1
    assert "strength, dexterity" in table.refusal("hide", token="pc", ability="luck")


def test_one_search_keeps_a_different_die_for_each_subject():
    foes = token("lit", 50, hide=18), token("misty", -50, hide=18)
    table = Table(DC, token("pc", stats=MIRA), *foes, zones=[BUSH, zone("mist", -60, -40, obscures="light")])
    result = table.do("search", 15, 14, token="pc")
    assert (result["total"], [find["subject"] for find in result["found"]]) == (19, ["lit"])
    assert [find["subject"] for find in table.do("search", token="pc", total=19)["found"]] == ["misty"]


def test_a_search_listens_through_a_door():
    table = Table(DC, token("pc"), token("foe", 20, hide=12), walls=DOOR)
    table.do("search", 13, 1, token="pc")
    assert table.level("pc", "foe") == "located"


def test_a_group_search_reports_the_highest_first():
    party = [token(id, 0, 5 * i, group="party") for i, id in enumerate("abc")]
    table = Table(DC, *party, token("foe", 50, hide=12), zones=[BUSH])
    found = table.do("search", 13, 1, 12, 20, 17, 1, token="a", group=True)["found"]
    assert [(find["observer"], find["total"]) for find in found] == [("c", 17), ("a", 13)]


@pytest.mark.parametrize(("ambient", "conditions"), [("bright", []), ("dim", []), ("bright", ["advantage"])])
def test_search_odds_match_the_dice(ambient, conditions):
    pc = token("pc", stats=MIRA, conditions=conditions)
    table = Table(DC, pc, token("foe", 50, hide=19), ambient=ambient, zones=[BUSH])
    share = table.share(product(range(1, 21), repeat=2), {"type": "search", "token": "pc"})
    assert 0 < share == table.explain("pc", "foe")["search_odds"]


def test_an_attempt_is_contested_in_plain_view():
    table = Table(
        DC, token("pc", stats={"dexterity": 14, "hide_bonus": 10}), token("keen", 5, stats=MIRA), token("dull", 10)
    )
    result = table.do("attempt", 10, token="pc")
    assert (result["total"], [one["observer"] for one in result["noticed"]]) == (12, ["keen"])


def test_a_voice_tells_of_a_presence_only():
    table = Table(DC, token("pc"), token("foe", 50, hide=20), ambient="dim")
    table.do("noise", token="foe", kind="speech")
    assert table.level("pc", "foe") == "aware"


def test_surprise_goes_by_what_was_noticed_before_the_first_attack():
    table = Table(DC, token("pc"), token("foe", 50, hide=20), ambient="dim")
    assert table.do("attack", token="foe", target="pc")["mode"] == "advantage"
    assert table.surprised() == ["pc"]


def test_named_checks():
    table = alone(DC, conditions=["deafened"], intelligence=18, **MIRA)
    assert table.check("perception", 11, dc=15)["success"] is True
    assert table.check("perception", 10, dc=15)["success"] is False
    assert table.check("perception", 3, 9, mode="advantage", modifier=1)["total"] == 14
    assert table.check("perception", 3, 9, mode="Disadvantage")["total"] == 7
    assert table.check("perception", sense="hearing")["success"] is False
    assert table.check("skill", 10, ability="intelligence")["modifiers"] == [{"name": "Intelligence", "value": 4}]


def test_generate_replaces_a_stated_dc():
    table = alone(DC, passive=20)
    result = table.do("generate", 6, 1, 5, 5, 1, 2, 3, 4, token="pc")
    assert (result["stats"], table.sheet()["Perception DC"]) == ({"wisdom": 16, "dexterity": 9}, 13)


def test_bad_stats_are_refused():
    assert "from 0 to 30" in refused(DC, wisdom=31)
    assert "did you mean 'perception'" in refused(DC, skills=["percepton"])
