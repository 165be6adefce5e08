from itertools import product

import pytest

from tests.helpers import detections, do, refusal, told, with_dice
from tests.rules.helpers import (
    DOOR,
    alone,
    check,
    edit,
    explain,
    finders,
    refused,
    share_finding,
    sheet_of,
    token,
    under,
    walk,
    zone,
)

PER = "per-netbook"
D20 = range(1, 21)
SENSES = ("Vision", "Hearing", "Smell", "Taste", "Touch")


def dusk(x=50, stats=None, foe=None, **scene):
    return under(
        PER, token("pc", stats=stats or {"per": 12}), token("foe", x, **foe or {}), **{"ambient": "dim"} | scene
    )


@pytest.mark.parametrize(
    ("stats", "senses"),
    [
        ({"vision": 5, "hearing": 15}, [5, 15, 10, 10, 10]),
        ({"vision": 6, "other": 14}, [6, 10, 14, 14, 14]),
        ({"vision": 6, "other": 14, "specialty": "Smell"}, [6, 10, 14, 10, 10]),
        ({"race": "Elf"}, [10] * 5),
        ({"race": "gnome"}, [10] * 5),
        ({"race": "Tinker Gnome"}, [11, 10, 10, 10, 10]),
        ({"race": "dwarf"}, [10, 10, 10, 11, 10]),
        ({"race": "halfling"}, [10, 10, 10, 11, 10]),
        ({"race": "minotaur"}, [10, 10, 15, 10, 10]),
        ({"race": "minotaur", "per": 23}, [23, 23, 25, 23, 23]),
        ({"race": "orc"}, [10] * 5),
        ({"age": "old"}, [9, 9, 10, 10, 10]),
        ({"age": "venerable"}, [8, 8, 10, 10, 10]),
        ({"eyes": 1, "ears": 0}, [8, 0, 10, 10, 10]),
        ({"eyes": 0, "ears": 1}, [0, 8, 10, 10, 10]),
    ],
)
def test_senses(stats, senses):
    game = alone(PER, **stats)
    assert [sheet_of(game)[sense] for sense in SENSES] == senses
    assert [check(game, name)["target"] or 0 for name in ("sight", "hearing", "smell", "taste", "touch")] == senses


@pytest.mark.parametrize("race", ["orc", "goblin"])
def test_daylight_dazzles(race):
    game = dusk(1000, {"race": race}, ambient="bright")
    assert game.level("pc", "foe") == "seen"
    do(game, "set-scene", daylight=True)
    assert [sheet_of(game)[name] for name in ("PER", *SENSES)] == [8] * 6
    assert game.level("pc", "foe") == "located"


def test_impossible_stat_blocks():
    assert "which is 30, but 15 + 15 + 10 = 40" in refused(PER, vision=15, hearing=15)
    assert "'half-elf'" in refused(PER, race="kender")
    assert "PER 2 to 17" in refused(PER, race="dwarf", per=18)
    assert "from 0 to 25" in refused(PER, per=26)
    assert "did you mean 'blind-fighting'" in refused(PER, proficiencies=["blindfighting"])


@pytest.mark.parametrize(
    ("race", "coin", "rolls"),
    [
        *[(race, [], [3, 9, 18]) for race in (None, "human", "gnome", "halfling", "minotaur", "thri-kreen", "orc")],
        ("elf", [], [4, 10, 19]),
        ("half-elf", [1], [3, 9, 18]),
        ("half-elf", [2], [4, 10, 19]),
        ("dwarf", [], [2, 8, 17]),
        ("satyr", [], [5, 11, 20]),
    ],
)
def test_generate(race, coin, rolls):
    game = alone(PER, vision=5, hearing=15)
    made = [
        with_dice(game, [*[face] * 3, *coin], "generate", token="pc", params={"race": race}).data for face in (1, 3, 6)
    ]
    assert [one["stats"]["per"] for one in made] == rolls
    assert with_dice(game, [], "generate", token="pc", params={"being": "deity"}).data["stats"] == {"per": 19}


@pytest.mark.parametrize(
    ("feet", "level", "clarity"),
    [
        (45, "seen", "id"),
        (29, "seen", "detail"),
        (75, "seen", "type"),
        (80, "located", "spotted"),
        (160, "unaware", None),
    ],
)
def test_the_column_decides_what_is_learnt(feet, level, clarity):
    answer = explain(dusk(feet + 2.5, options={"visibility": "Moderate Fog"}), "pc", "foe")
    assert (answer["level"], answer["facts"].get("clarity")) == (level, clarity)


def test_the_movement_column_shows_only_a_mover():
    game = dusk(250, options={"visibility": "moderate-fog"})
    do(game, "put", tokens=[token("far", 310)])
    walk(game, "foe", [250, 10])
    walk(game, "far", [310, 10])
    assert (game.level("pc", "foe"), game.level("pc", "far")) == ("aware", "unaware")


@pytest.mark.parametrize(("per", "level"), [(3, "seen"), (2, "located"), (0, "unaware")])
def test_the_nearly_blind_and_the_deaf(per, level):
    assert dusk(10, {"per": per}, ambient="bright").level("pc", "foe") == level


def test_a_sight_check_and_then_fog():
    game = dusk()
    result = with_dice(game, [11], "hide", token="foe")
    assert finders(result) == []
    result = with_dice(game, [10], "hide", token="foe")
    assert detections(result)[0]["clarity"] == "id"
    do(game, "set-scene", options={"visibility": "dense-fog"})
    assert game.level("pc", "foe") == "aware"


def test_the_spotted_range_replaces_notice():
    game = dusk(140, options={"visibility": "moderate-fog"})
    result = with_dice(game, [10], "hide", token="foe")
    assert [event["level"] for event in detections(result)] == ["located"]
    edit(game, "foe", at=[160, 0])
    with_dice(game, [], "hide", token="foe")
    with_dice(game, [], "move", token="foe", path=[[160, 5]])


@pytest.mark.parametrize(
    ("per", "scene", "odds"),
    [
        (12, {}, 0.5),
        (12, {"zones": [zone("mist", 20, 30, obscures="light")]}, 0.5),
        (12, {"ambient": "bright", "zones": [zone("bush", 40, 60, cover="three-quarters")]}, 0.6),
        (25, {}, 0.95),
    ],
)
def test_odds_match_the_die(per, scene, odds):
    game = dusk(stats={"per": per}, **scene)
    assert share_finding(game, [[face] for face in D20], {"type": "hide", "token": "foe"}) == odds
    with_dice(game, [20], "hide", token="foe")
    assert explain(game, "pc", "foe")["search_odds"] == odds


def test_a_search_by_eye_and_ear():
    game = dusk(20, foe={"stats": {"dexterity": 18}})
    with_dice(game, [20], "hide", token="foe")
    share = share_finding(game, product(D20, D20), {"type": "search", "token": "pc"})
    assert share == explain(game, "pc", "foe")["search_odds"] == 0.7
    assert with_dice(game, [], "search", token="pc", total=11).data["found"] == []
    assert "from 1 to 20" in refusal(game, "search", token="pc", total=21)


def test_a_thri_kreen_catches_motion():
    game = dusk(stats={"per": 12, "race": "thri-kreen"})
    result = with_dice(game, [12], "hide", token="foe")
    assert finders(result) == []
    result = with_dice(game, [], "move", token="foe", path=[[50, 5]])
    assert finders(result) == ["pc"]
    assert check(game, "sight", motion=True, dim=True, mental=1)["target"] == 13


@pytest.mark.parametrize(
    ("foe", "odds"),
    [
        ({}, 0.6),
        ({"stats": {"dexterity": 18}}, 0.4),
        ({"stats": {"dexterity": 6}}, 0.75),
        ({"stats": {"dexterity": 25}}, 0),
        ({"conditions": ["silent"]}, 0),
    ],
)
def test_hearing_a_creeper(foe, odds):
    game = dusk(20, foe=foe | {"hide": True}, ambient="dark")
    assert share_finding(game, [[face] for face in D20], {"type": "move", "token": "foe", "path": [[20, 10]]}) == odds


@pytest.mark.parametrize(
    ("per", "feet", "door", "least"),
    [
        (10, 5, False, 10),
        (10, 20, False, 10),
        (10, 40, False, 16),
        (10, 640, False, 40),
        (10, 40, True, 36),
        (6, 80, False, 72),
        (18, 20, False, 1),
    ],
)
def test_decibels(per, feet, door, least):
    game = under(PER, token("pc", stats={"per": per}), walls=[*DOOR[:2], DOOR[2] | {"b": [10, 500]}] * door)
    do(game, "set-scene", width=700)
    for loudness, heard in ((least, 1), (least - 0.5, 0)):
        result = do(game, "noise", at=[feet + 2.5, 0], loudness=loudness)
        assert len(told(result, "presence-sensed")) == heard


def test_a_noise_without_a_loudness():
    game = under(PER, *(token(f"per{per}", 0, per, stats={"per": per}) for per in (5, 6, 8)))
    for fields, hearers in (({}, ["per6", "per8"]), ({"kind": "whisper"}, ["per8"]), ({"range": 5}, [])):
        result = do(game, "noise", at=[15, 5], **fields)
        assert [event["observer"] for event in told(result, "presence-sensed")] == hearers


@pytest.mark.parametrize(
    ("stats", "aim", "ranged", "terms"),
    [
        ({"per": 17, "dexterity": 18}, "table", False, {"vision": 1}),
        ({"per": 15, "dexterity": 18}, "table", True, {"vision": 2, "Dexterity": 2}),
        ({"per": 15, "dexterity": 18}, "dexterity", True, {"Dexterity": 2}),
        ({"per": 4}, "table", True, {"vision": -7}),
        ({"per": 4}, "dexterity", True, {"vision": -2}),
        ({"per": 4, "dexterity": 5, "proficiencies": ["Blind-Fighting"]}, "table", True, {"Dexterity": -1}),
        ({"per": 18, "proficiencies": ["blind fighting"]}, "table", True, {"vision": 3}),
    ],
)
def test_attack_modifiers(stats, aim, ranged, terms):
    attack = do(dusk(10, stats, options={"missile_aim": aim}), "attack", token="pc", target="foe", ranged=ranged).data
    assert {term["name"]: term["value"] for term in attack.get("modifiers", [])} == terms


def test_an_impossible_shot():
    assert "natural 20" in do(dusk(10, {"per": 1}), "attack", token="pc", at=[10, 0], ranged=True).data["note"]


@pytest.mark.parametrize(
    ("stats", "conditions", "ac"),
    [
        ({"eyes": 0}, [], "+0"),
        ({"eyes": 0, "levels_since_impaired": 0}, [], "-9"),
        ({"eyes": 0, "levels_since_impaired": 4}, [], "-5"),
        ({"eyes": 0, "levels_since_impaired": 12}, [], "+0"),
        ({"vision": 18, "hearing": 2, "levels_since_impaired": 0}, [], "-2"),
        ({"vision": 2, "hearing": 18}, [], "+0"),
        ({}, ["blinded"], "-9"),
    ],
)
def test_armour_class(stats, conditions, ac):
    assert sheet_of(alone(PER, conditions=conditions, **stats))["AC (positive is better)"] == ac


def test_judging_with_one_eye_or_ear():
    game = alone(PER, eyes=1)
    assert [check(game, "distance", rounds=rounds)["target"] for rounds in (0, 1, 4, 9)] == [4, 5, 8, 8]
    assert check(game, "direction")["target"] == 10
    assert check(alone(PER, ears=1), "direction")["target"] == 4


def test_mishearing():
    game = alone(PER, per=5)
    assert [check(game, "mishear", face, native=False)["outcome"] for face in (25, 26)] == ["misheard", "understood"]
    assert [check(game, "mishear", face)["outcome"] for face in (5, 6)] == ["misheard", "understood"]
    assert check(game, "mishear", noise=10)["target"] == 15
    deaf = alone(PER, ears=0)
    assert check(deaf, "mishear", 100)["outcome"] == "misheard"
    assert check(deaf, "mishear", read_lips=True)["outcome"] == "understood"


def test_thief_skills():
    game = alone(PER, per=16, hearing=21, vision=11)
    assert [check(game, "detect-noise", face, chance=0)["success"] for face in (1, 2, 100)] == [False, True, True]
    for name in ("find-traps", "remove-traps"):
        assert [check(game, name, face, chance=30)["success"] for face in (40, 41)] == [True, False]
    assert check(alone(PER, ears=0), "detect-noise", chance=95)["success"] is False


def test_an_attempt_goes_by_sight():
    game = dusk(5, ambient="bright")
    assert [len(with_dice(game, [face], "attempt", token="foe").data["noticed"]) for face in (12, 13)] == [1, 0]


EYELESS_SENSES = [{"blindsight": 30}, {"special": [{"name": "lifesense", "range": 30, "precise": True}]}]


@pytest.mark.parametrize("senses", EYELESS_SENSES)
@pytest.mark.parametrize(
    ("ambient", "foe", "clarity"),
    [("bright", {}, "detail"), ("dark", {}, "type"), ("bright", {"conditions": ["invisible"]}, "type")],
)
def test_another_sense_takes_nothing_from_what_the_eyes_make_out(senses, ambient, foe, clarity):
    game = under(PER, token("pc", senses=senses), token("foe", 10, **foe), ambient=ambient)
    assert explain(game, "pc", "foe")["facts"]["clarity"] == clarity


@pytest.mark.parametrize("senses", EYELESS_SENSES)
@pytest.mark.parametrize(("ambient", "odds"), [("bright", 1 - 0.2 * 0.5), ("dim", 1 - 0.3 * 0.5), ("dark", 0.5)])
def test_another_sense_is_tried_as_well_as_the_eyes(senses, ambient, odds):
    """Vision 16 and PER 10."""
    pc = token("pc", stats={"vision": 16, "other": 4}, senses=senses)
    foe = token("foe", 20, cover="three-quarters", conditions=["silent"])
    game = under(PER, pc, foe, ambient=ambient)
    with_dice(game, [20] if ambient == "dark" else [20, 20], "hide", token="foe")
    assert explain(game, "pc", "foe")["search_odds"] == pytest.approx(odds)


def test_two_senses_that_roll_under_per_have_one_chance():
    senses = {"blindsight": 30, "hearing": 0, "special": [{"name": "lifesense", "range": 60}]}
    game = under(PER, token("pc", senses=senses), token("foe", 20, cover="three-quarters"), ambient="dark")
    with_dice(game, [20], "hide", token="foe")
    share = share_finding(game, [[face] for face in D20], {"type": "search", "token": "pc"})
    assert share == explain(game, "pc", "foe")["search_odds"] == 0.5


@pytest.mark.parametrize(("stats", "vision"), [({"eyes": 0}, 0), ({"per": 2}, 2)])
def test_poor_eyes_are_given_as_the_reason_and_not_distance(stats, vision):
    summary = explain(dusk(10, stats, ambient="bright"), "pc", "foe")["summary"]
    assert summary.startswith(f"Vision {vision} makes nothing out")


def test_an_impossible_called_shot_hits_on_a_natural_20():
    note = do(dusk(5, {"eyes": 0}), "attack", token="pc", target="foe").data["note"]
    assert note == "A called shot hits only on a natural 20."


def test_locksmithing_is_no_misspelling_of_blacksmithing():
    game = alone(PER, eyes=0, proficiencies=["Locksmithing"])
    assert check(game, "proficiency", 12, name="locksmithing", score=12)["success"]
