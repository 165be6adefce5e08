import pytest

from tests.rules.table import Table, alone, refused, token, zone

OLD, NEW = BOTH = "dnd5e-2014", "dnd5e-2024"
BUSH = zone("bush", 40, 60, cover="three-quarters")
MIST = zone("mist", 30, 35, obscures="light")
GLOOM = {"id": "gloom", "at": [50, 0], "dim": 15, "darkness": True}
SUN = {"id": "sun", "bright": 8, "dim": 8, "daylight": True}


def score(ruleset, traits=(), conditions=(), senses=None, zones=(), **scene):
    """What passive Perception 30 comes to against a hider in a bush, or None if it cannot see it at all."""
    pc = token("pc", stats={"passive": 30, "traits": list(traits)}, conditions=list(conditions), senses=senses)
    table = Table(ruleset, pc, token("foe", 50), zones=[BUSH, *zones], options={"ties": "observer"}, **scene)
    for total in range(40, 14, -1):
        table.do("hide", token="foe", total=total)
        if table.detections:
            return total
    return None


@pytest.mark.parametrize(
    ("situation", "old", "new"),
    [
        ({}, 30, 30),
        ({"ambient": "dim"}, 25, 25),
        ({"ambient": "dim", "zones": [MIST]}, 25, 25),
        ({"ambient": "dark", "senses": {"darkvision": 60}}, 25, 25),
        ({"zones": [MIST], "senses": {"darkvision": 60}}, 25, 25),
        ({"lights": [GLOOM], "senses": {"darkvision": 60}}, None, None),
        ({"lights": [GLOOM], "senses": {"devils_sight": 60}}, 30, 30),
        ({"ambient": "dark", "senses": {"devils_sight": 60}}, 30, 30),
        ({"ambient": "dark", "senses": {"devils_sight": 30}}, None, None),
        ({"ambient": "dim", "senses": {"devils_sight": 60}}, 25, 30),
        ({"traits": ["Keen Sight"]}, 35, 35),
        ({"traits": ["keen-hearing"]}, 30, 30),
        ({"traits": ["skulker"], "ambient": "dim"}, 30, 25),
        ({"traits": ["skulker"], "zones": [MIST]}, 25, 25),
        ({"traits": ["sunlight-sensitivity"]}, 30, 30),
        ({"traits": ["sunlight-sensitivity"], "lights": [SUN | {"at": [0, 0]}]}, 25, 25),
        ({"traits": ["sunlight-sensitivity"], "lights": [SUN | {"at": [50, 0]}]}, 25, 25),
        ({"conditions": ["fast-pace"]}, 25, 25),
        ({"conditions": ["fast-pace"], "ambient": "dim"}, 20, 25),
        ({"conditions": ["slow-pace"]}, 30, 35),
        ({"conditions": ["blinded"]}, None, None),
    ],
)
def test_passive_perception_by_sight(situation, old, new):
    assert (score(OLD, **situation), score(NEW, **situation)) == (old, new)


@pytest.mark.parametrize(
    ("ruleset", "traits", "by_ear"),
    [(OLD, ["keen-hearing"], 15), (OLD, ["sunlight-sensitivity"], 10), (NEW, ["sunlight-sensitivity"], 5)],
)
def test_passive_perception_by_ear(ruleset, traits, by_ear):
    for total, heard in ((by_ear, []), (by_ear - 1, ["pc"])):
        foe = token("foe", 20, hide=total, conditions=["invisible"])
        table = Table(ruleset, token("pc", stats={"traits": traits}), foe, daylight=True, options={"ties": "hider"})
        table.walk("foe", [20, 5])
        assert table.finders == heard


@pytest.mark.parametrize("ruleset", BOTH)
def test_stats(ruleset):
    stats = {"wisdom": 14, "dexterity": 18, "proficiency": 3, "expertise": ["Stealth"], "skills": ["perception"]}
    table = alone(ruleset, **stats, bonus={"Perception": 1}, passive_bonus=5, hide_bonus=10)
    assert table.sheet()["Passive Perception"] == 10 + 2 + 3 + 1 + 5
    assert table.check("perception", 10)["total"] == 16
    assert table.do("hide", 2, token="pc")["total"] == 2 + 4 + 6 + 10
    table.put("pc", stats={"skills": ["Sleight of Hand"]})
    assert table.do("attempt", 2, token="pc")["total"] == 2 + 4 + 3
    assert "'stealth'" in refused(ruleset, skills=["sneaking"])
    assert "stealth" in table.refusal("hide", token="pc", skill="sneaking")


@pytest.mark.parametrize(("ruleset", "finders"), [(OLD, []), (NEW, ["pc"])])
def test_ties_and_traps(ruleset, finders):
    table = Table(ruleset, token("pc", stats={"passive": 15}), token("foe", 50), zones=[BUSH])
    table.do("hide", token="foe", total=15)
    assert table.finders == finders
    table.do("put", objects=[token("met", 20, kind="trap", concealment=15), token("missed", 20, concealment=16)])
    assert [event["subject"] for event in table.detections] == ["met"]


@pytest.mark.parametrize(("ruleset", "level"), [(OLD, "unaware"), (NEW, "seen")])
def test_whether_one_finder_ends_the_hide_for_all(ruleset, level):
    table = Table(ruleset, token("a"), token("b", 0, 5), token("foe", 50, hide=16), zones=[BUSH])
    table.do("search", token="a", total=17)
    assert (table.level("a", "foe"), table.level("b", "foe")) == ("seen", level)


def test_2024_needs_15_and_good_cover_from_every_foe():
    table = Table(NEW, token("pc", 50), token("foe"), zones=[BUSH])
    assert table.do("hide", 14, token="pc")["hidden"] is False
    assert table.do("hide", 15, token="pc")["hidden"] is True
    assert table.do("attempt", 3, token="pc")["total"] == 3
    table = Table(NEW, token("pc", 50), token("foe"), zones=[zone("fog", 20, 30, obscures="heavy")])
    assert table.do("hide", token="pc", total=20)["hidden"] is True
    table.do("put", tokens=[token("other", 90)])
    assert table.refusal("hide", token="pc", total=20).startswith("cannot-hide")


@pytest.mark.parametrize(("ruleset", "faces", "total"), [(OLD, [18], 18), (NEW, [18, 16], 16)])
def test_sunlight_and_the_hide_check(ruleset, faces, total):
    table = Table(ruleset, token("pc", stats={"traits": ["sunlight-sensitivity"]}), daylight=True)
    assert table.do("hide", *faces, token="pc")["total"] == total


@pytest.mark.parametrize(
    ("command", "traits", "old", "new"),
    [
        ({"type": "noise", "kind": "whisper"}, [], False, True),
        ({"type": "noise", "kind": "speech"}, [], False, False),
        ({"type": "noise", "kind": "spell"}, [], False, False),
        ({"type": "noise"}, [], False, False),
        ({"type": "search"}, [], True, True),
        ({"type": "attack", "target": "pc", "ranged": True, "hit": False}, [], False, False),
        ({"type": "attack", "target": "pc", "ranged": True, "hit": False}, ["skulker"], True, True),
        ({"type": "attack", "target": "pc", "hit": False}, ["skulker"], False, True),
        ({"type": "attack", "target": "pc", "ranged": True, "hit": True}, ["skulker"], False, False),
        ({"type": "attack", "target": "pc", "ranged": True}, ["skulker"], False, False),
    ],
)
def test_what_a_hide_survives(command, traits, old, new):
    for ruleset, survives in ((OLD, old), (NEW, new)):
        table = Table(ruleset, token("pc"), token("foe", 50, hide=20, stats={"traits": traits}), zones=[BUSH])
        table.do(**command, token="foe")
        assert (table.level("pc", "foe") != "seen") is survives


@pytest.mark.parametrize("ruleset", BOTH)
@pytest.mark.parametrize(
    ("peek", "path", "mode"), [(True, [37], "advantage"), (False, [37], "normal"), (True, [37, 32], "normal")]
)
def test_leaning_out_of_cover(ruleset, peek, path, mode):
    table = Table(ruleset, token("pc"), token("foe", 42, hide=20), zones=[BUSH], options={"peek": peek})
    for x in path:
        table.walk("foe", [x, 0])
    assert table.level("pc", "foe") == "seen"
    assert table.do("attack", token="foe", target="pc")["mode"] == mode
    assert table.do("attack", token="foe", target="pc")["mode"] == "normal"


@pytest.mark.parametrize("ruleset", BOTH)
def test_invisibility_and_its_cures(ruleset):
    seer = token("seer", 0, 5, senses={"see_invisible": 60})
    table = Table(
        ruleset,
        token("pc"),
        seer,
        token("foe", 50, conditions=["invisible"]),
        token("far", 90, conditions=["invisible"]),
    )
    assert [table.level(*pair) for pair in (("pc", "foe"), ("seer", "foe"), ("seer", "far"))] == [
        "unaware",
        "seen",
        "unaware",
    ]
    table.do("set-scene", ambient="dark")
    table.put("foe", conditions=["invisible", "outlined"])
    assert table.level("pc", "foe") == "seen"


def test_2024_surprise_is_a_poor_initiative():
    table = Table(NEW, token("pc"), token("foe", 50, hide=20), zones=[BUSH])
    foe, pc = table.do("start-combat")["creatures"]
    assert (foe["surprised"], pc["surprised"]) == (False, True)
    assert "disadvantage on Initiative" in pc["summary"]
