from itertools import product

import pytest

from tests.rules.table import DOOR, Table, alone, refused, token, zone

ALACRITY = "alacrity"
SMOKE = zone("smoke", 15, 35, obscures="light")
FOG = zone("fog", 15, 35, obscures="heavy")
BOTH = {"perception": 40, "vigilance": 70}


def dusk(x=25, stats=None, conditions=(), foe=None, **scene):
    pc = token("pc", stats=stats or {"mind": 45}, conditions=list(conditions))
    return Table(ALACRITY, pc, token("foe", x, **foe or {}), **{"ambient": "dim"} | scene)


@pytest.mark.parametrize(
    ("scene", "rung", "level"),
    [
        ({}, -10, "seen"),
        ({"options": {"rung": 20}}, 20, "seen"),
        ({"options": {"rung": -30}}, -30, "seen"),
        ({"zones": [zone("hall", -5, 5, rung=30)], "options": {"rung": -30}}, 30, "seen"),
        ({"zones": [SMOKE]}, -20, "seen"),
        ({"zones": [SMOKE], "options": {"rung": 50}}, -20, "seen"),
        ({"ambient": "dark", "lights": [token("torch", 25, dim=10, flicker=True)]}, -20, "seen"),
        ({"zones": [zone("wall", 15, 35, cover="half")]}, -20, "seen"),
        ({"zones": [SMOKE, zone("bush", 15, 35, cover="three-quarters")]}, -30, "seen"),
        ({"zones": [FOG]}, -40, "located"),
        ({"zones": [FOG], "ambient": "dark"}, -50, "located"),
        ({"ambient": "dark"}, -50, "located"),
        ({"foe": {"conditions": ["invisible"]}}, -50, "located"),
        ({"walls": DOOR}, -50, "located"),
    ],
)
def test_the_ladder(scene, rung, level):
    table = dusk(stats={"mind": 60}, **scene)
    table.do("hide", *[100] * (level == "seen"), token="foe")
    table.do("search", 61 + rung, token="pc")
    assert table.finders == []
    table.do("search", 60 + rung, token="pc")
    assert [event["level"] for event in table.detections] == [level]


def test_the_same_roll_stands_as_the_light_changes():
    table = dusk()
    table.do("hide", 40, token="foe")
    table.without_dice("put", zones=[SMOKE], lights=[token("lantern", 25, bright=10)])
    assert table.finders == []
    table.without_dice("remove", ids=["smoke"])
    assert [event["cause"] for event in table.detections] == ["plain-view"]
    table = dusk(zones=[SMOKE])
    table.do("hide", 30, token="foe")
    table.without_dice("remove", ids=["smoke"])
    assert table.finders == ["pc"]


def test_01_is_critical_whatever_the_target():
    table = dusk(stats={"mind": 0})
    table.do("hide", 1, token="foe")
    assert table.detections[0]["critical"] is True
    table = dusk()
    table.do("hide", 2, token="foe")
    assert "critical" not in table.detections[0]


def test_00_misreads_once_whatever_the_target():
    table = dusk(stats={"perception": 150})
    table.do("hide", 100, token="foe")
    assert (table.finders, len(table.told("perception-misread"))) == ([], 1)
    table.walk("pc", [0, 5])
    assert table.told("perception-misread") == []


@pytest.mark.parametrize(
    ("conditions", "options", "target"),
    [
        ([], {}, 40),
        (["vigilant"], {}, 70),
        ([], {"hostile": True}, 70),
        (["vigilant", "distracted"], {"hostile": True}, 40),
    ],
)
def test_which_skill(conditions, options, target):
    table = dusk(stats=BOTH, conditions=conditions, options=options)
    assert table.share([[face] for face in range(1, 101)], {"type": "hide", "token": "foe"}) == (target - 10) / 100
    map = table.do("hiding-map", token="foe", group="pc", origin=[22.5, -2.5], columns=1, rows=1)
    assert map["squares"] == [100 - (target - 10)]


@pytest.mark.parametrize(
    ("conditions", "speed", "feet", "rounds"),
    [
        ([], 30, 30, 1),
        ([], 30, 31, None),
        ([], 0, 30, 1),
        ([], 90, 90, 1),
        (["vigilant"], 30, 61, 3),
        (["vigilant"], 30, 180, 6),
        (["vigilant"], 30, 181, None),
        (["vigilant"], 10, 61, None),
    ],
)
def test_range_and_warning(conditions, speed, feet, rounds):
    table = dusk(feet + 2.5, conditions=conditions, foe={"stats": {"speed": speed}})
    if rounds is None:
        table.without_dice("hide", token="foe")
    else:
        table.do("hide", 2, token="foe")
    assert [event["warning_rounds"] for event in table.detections] == ([rounds] if rounds else [])


def test_a_slow_mover_is_tested_as_far_as_hearing():
    table = dusk(foe={"stats": {"speed": 5}})
    table.without_dice("hide", token="foe")
    table.walk("foe", [25, 5], faces=[35])
    assert [event["warning_rounds"] for event in table.detections] == [1]


def test_objects_keep_their_own_notice_range():
    table = alone(ALACRITY, conditions=["vigilant"])
    table.without_dice("put", objects=[token("pit", 60, kind="trap")])
    table.do("put", 50, objects=[{"id": "pit", "notice": 100}])
    assert table.detections[0]["warning_rounds"] == 2


@pytest.mark.parametrize("condition", ["blinded", "impaired", "unconscious"])
def test_the_skill_is_unavailable(condition):
    table = dusk(conditions=[condition])
    table.without_dice("hide", token="foe")
    table.without_dice("move", token="foe", path=[[25, 5]])
    assert table.check("perception")["success"] is False


def test_synergy_gives_the_other_skill_at_ten_less():
    table = dusk(stats=BOTH, options={"synergy": True})
    for faces, finders in (([30], ["pc"]), ([31, 50], ["pc"]), ([31, 51], [])):
        table.do("hide", *faces, token="foe")
        assert table.finders == finders
    throws = product(range(10, 101, 10), repeat=2)  # every target is a multiple of ten
    assert table.share(throws, {"type": "search", "token": "pc"}) == table.explain("pc", "foe")["search_odds"] == 0.68


@pytest.mark.parametrize(
    ("stats", "synergy", "thing", "faces"),
    [
        (BOTH, False, {"kind": "trap"}, [99]),
        ({"perception": 40}, True, {"kind": "trap"}, [99]),
        (BOTH, True, {"kind": "trap"}, [99, 60]),
        (BOTH, True, {"kind": "clue"}, [99]),
        (BOTH, True, {"kind": "clue", "synergy": True}, [99, 60]),
    ],
)
def test_where_synergy_applies(stats, synergy, thing, faces):
    table = alone(ALACRITY, {"synergy": synergy}, **stats)
    table.do("put", *faces, objects=[token("thing", 10, **thing)])
    assert table.finders == ["pc"] * (len(faces) - 1)


def test_named_checks():
    table = alone(ALACRITY, {"synergy": True, "rung": 10}, **BOTH)
    assert table.check("perception", 50)["outcome"] == "success"
    assert table.check("perception", 51, 70)["outcome"] == "success"
    assert table.check("vigilance", 21, rung=-50, synergy=False)["outcome"] == "failure"
    assert table.check("perception", 1, rung=-50)["outcome"] == "critical success"
    assert table.check("vigilance", 100, rung=50, synergy=False)["outcome"] == "critical failure"
    assert [table.check("vigilance", 1, rung=rung)["target"] for rung in range(-50, 51, 10)] == list(range(20, 121, 10))
    assert "multiple of 10" in table.refusal("check", token="pc", name="perception", params={"rung": 5})


def test_the_sheet_and_bad_stats():
    sheet = alone(ALACRITY, mind=45, vigilance=60).sheet()
    assert (sheet["Perception in use (%)"], sheet["Vigilance (%)"], sheet["Warning (rounds)"]) == (45, 60, 1)
    assert "from 0 to 100" in refused(ALACRITY, mind=-1)
