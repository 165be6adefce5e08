import pytest

from tests.rules.table import Table, alone, token, zone

PF = "pf2e"
INVISIBLE = {"conditions": ["invisible"]}


def dusk(x=20, foe=None, senses=None, **scene):
    """Perception DC 17 against Stealth +8."""
    pc = token("pc", stats={"perception": 7}, senses=senses, group="party")
    return Table(PF, pc, token("foe", x, stats={"stealth": 8}, **foe or {}), **{"ambient": "dim"} | scene)


def state(table, observer="pc"):
    return table.explain(observer, "foe")["word"]


def undetected(x=20, **scene):
    table = dusk(x, **scene)
    table.do("hide", token="foe", total=30, skill="Avoid Notice")
    assert state(table) == "undetected"
    return table


@pytest.mark.parametrize(
    ("die", "modifier", "outcome"),
    [
        (10, 20, "critical success"),
        (10, 19, "success"),
        (10, 10, "success"),
        (10, 9, "failure"),
        (10, 1, "failure"),
        (10, 0, "critical failure"),
        (20, 0, "critical success"),
        (20, -1, "success"),
        (20, -10, "failure"),
        (1, 29, "success"),
        (1, 19, "failure"),
        (1, 18, "critical failure"),
    ],
)
def test_degrees_against_dc_20(die, modifier, outcome):
    assert alone(PF, perception=modifier).check("perception", die, dc=20)["outcome"] == outcome


def test_the_other_checks_and_the_sheet():
    table = alone(PF, perception=7, stealth=8)
    assert table.check("stealth", 5)["total"] == 13
    assert [table.check("flat", face)["success"] for face in (10, 11)] == [False, True]
    assert (table.sheet()["Perception DC"], table.sheet()["Stealth DC"]) == (17, 18)


@pytest.mark.parametrize(
    ("light", "plain", "low_light", "darkvision", "greater"),
    [
        ({"ambient": "bright"}, None, None, None, None),
        ({"ambient": "dim"}, 5, None, None, None),
        ({"ambient": "dark"}, 11, 11, None, None),
        ({"lights": [token("gloom", 200, dim=20, darkness=True, rank=2)]}, 11, 11, None, None),
        ({"lights": [token("gloom", 200, dim=20, darkness=True, rank=4)]}, 11, 11, 5, None),
        ({"ambient": "bright", "zones": [zone("mist", 50, 60, obscures="light")]}, 5, 5, 5, 5),
    ],
)
def test_light_sets_the_flat_check_at_any_range(light, plain, low_light, darkvision, greater):
    senses = (None, {"low_light": 1}, {"darkvision": 60}, {"greater_darkvision": 60})
    flats = [dusk(200, senses=one, **light).do("attack", token="pc", target="foe").get("flat_check") for one in senses]
    assert flats == [plain, low_light, darkvision, greater]


def test_attacks_on_the_hidden_and_from_hiding():
    table = dusk()
    table.do("hide", token="foe", total=25)
    attack = table.do("attack", token="pc", target="foe")
    assert (attack["mode"], attack["flat_check"]) == ("normal", 11)
    assert table.do("attack", token="pc", at=[40, 40])["flat_check"] == 11
    assert table.do("attack", token="foe", target="pc")["mode"] == "advantage"


def test_imprecise_and_vague_senses():
    assert state(dusk(ambient="dark")) == "hidden"
    assert state(dusk(50, senses={"scent": 60}, ambient="dark")) == "undetected"
    table = dusk(50, senses={"tremorsense": 60}, ambient="dark")
    assert state(table) == "unnoticed"
    table.walk("foe", [50, 5])
    assert state(table) == "undetected"
    table.do("hide", token="foe", total=30)
    table.walk("foe", [50, 0], faces=[8])
    assert [(event["level"], event["sense"]) for event in table.detections] == [("located", "tremorsense")]


@pytest.mark.parametrize(("cover", "need"), [(None, 9), ("half", 7), ("three-quarters", 5)])
def test_hide(cover, need):
    table = dusk(zones=[zone("crates", 15, 25, cover=cover)], ambient="bright" if cover else "dim")
    table.do("hide", need - 1, token="foe")
    assert state(table) == "observed"
    table.do("hide", need, token="foe")
    assert (state(table), table.finders) == ("hidden", [])
    table.without_dice("move", token="pc", path=[[0, 5]])
    assert state(table) == "hidden"
    table.do("batch", commands=[{"type": "remove", "ids": ["crates"]}, {"type": "set-scene", "ambient": "bright"}])
    assert (state(table), table.finders) == ("observed", ["pc"])
    assert table.refusal("hide", token="foe").startswith("cannot-hide")


def test_hide_leaves_a_lower_level_alone():
    table = undetected()
    table.do("hide", 15, token="foe")
    assert state(table) == "undetected"


@pytest.mark.parametrize(
    ("face", "seeing", "blind"), [(9, "undetected", "undetected"), (8, "hidden", "hidden"), (1, "observed", "hidden")]
)
def test_sneak(face, seeing, blind):
    for ambient, word in (("dim", seeing), ("dark", blind)):
        table = dusk(ambient=ambient)
        table.do("hide", token="foe", total=30)
        table.walk("foe", [20, 15], faces=[face])
        assert state(table) == word
        table.restart()
        table.walk("pc", [0, 5])
        assert state(table) == word


def test_a_sneak_may_cross_the_open_but_not_end_there():
    zones = [zone("west", 15, 25, cover="three-quarters"), zone("east", 45, 55, cover="three-quarters")]
    for path, face, word in (
        ([20, 20], 5, "undetected"),
        ([50, 0], 8, "hidden"),
        ([50, 0], 9, "undetected"),
        ([35, 0], 20, "observed"),
    ):
        table = undetected(zones=zones, ambient="bright")
        table.walk("foe", path, faces=[face])
        assert (state(table), len(table.detections)) == (word, word != "undetected")


def test_a_short_move_can_be_a_step():
    table = dusk(options={"short_moves": "step"})
    table.do("hide", token="foe", total=30)
    table.without_dice("move", token="foe", path=[[20, 5]])
    assert state(table) == "hidden"
    table.walk("foe", [20, 15], faces=[15])
    assert state(table) == "undetected"


def test_seek_raises_one_level_at_a_time():
    table = undetected()
    for total, word, detections in ((17, "undetected", 0), (18, "hidden", 1), (17, "hidden", 0), (18, "observed", 1)):
        table.do("search", token="pc", total=total)
        assert (state(table), len(table.detections)) == (word, detections)
    for faces, total in (([], 28), ([20], None)):
        table = undetected()
        table.do("search", *faces, token="pc", total=total)
        assert state(table) == "observed"


def test_seek_has_an_area():
    table = undetected(55)
    for at, word in ((None, "undetected"), ([39, 0], "undetected"), ([40, 0], "hidden")):
        table.do("search", token="pc", total=20, at=at)
        assert state(table) == word


@pytest.mark.parametrize(("cover", "odds"), [(None, 0.5), ("half", 0.4), ("three-quarters", 0.3)])
def test_seek_odds_match_the_die(cover, odds):
    table = undetected(zones=[zone("crates", 15, 25, cover=cover)])
    share = table.share([[face] for face in range(1, 21)], {"type": "search", "token": "pc"})
    assert share == table.explain("pc", "foe")["search_odds"] == odds


def test_turning_invisible():
    table = dusk(ambient="bright")
    table.put("foe", **INVISIBLE)
    table.do("put", tokens=[token("late", 10, 10, stats={"perception": 7})])
    assert (state(table), state(table, "late")) == ("hidden", "undetected")
    table.do("search", token="late", total=40)
    assert (state(table, "late"), table.finders) == ("hidden", ["late"])
    table.do("search", token="late", total=40)
    assert (state(table, "late"), table.finders) == ("hidden", [])
    table.walk("foe", [20, 5])
    assert state(table) == "undetected"


def test_seeking_what_is_already_observed_detects_nothing():
    table = dusk(foe=INVISIBLE, senses={"truesight": 60})
    table.do("search", token="pc", total=40)
    assert (state(table), table.finders) == ("observed", [])


def test_point_out():
    table = undetected()
    table.do(
        "put", tokens=[token("ally", 0, 5, group="party"), token("blind", 0, 10, group="party", conditions=["blinded"])]
    )
    table.do("search", token="pc", total=18)
    table.do("point-out", token="pc", subject="foe")
    assert (state(table, "ally"), state(table, "blind")) == ("hidden", "undetected")
    table.walk("foe", [20, 15], faces=[15])
    assert state(table, "ally") == "undetected"


@pytest.mark.parametrize(
    ("command", "word"),
    [
        ({"type": "noise", "kind": "speech"}, "hidden"),
        ({"type": "noise", "kind": "spell"}, "observed"),
        ({"type": "search"}, "observed"),
        ({"type": "attack", "target": "pc"}, "observed"),
    ],
)
def test_other_actions_give_it_away(command, word):
    table = undetected()
    table.do(**command, token="foe")
    assert state(table) == word


@pytest.mark.parametrize(("face", "word"), [(9, "undetected"), (8, "hidden"), (1, "observed")])
def test_avoid_notice_sets_initiative(face, word):
    table = dusk()
    table.do("hide", face, token="foe", skill="avoid-notice")
    assert state(table) == word
    assert f"Initiative {face + 8}" in table.do("start-combat")["creatures"][0]["summary"]


def test_hazards():
    table = alone(PF, perception=7)
    table.without_dice(
        "put", objects=[token("easy", 10, concealment=17), token("hard", 10, concealment=18), token("plot", 10)]
    )
    assert [event["subject"] for event in table.detections] == ["easy"]
    assert table.do("search", 10, token="pc")["found"] == []
    assert [find["subject"] for find in table.do("search", 11, token="pc")["found"]] == ["hard"]


def test_an_attempt():
    table = dusk(ambient="bright")
    assert [len(table.do("attempt", face, token="foe")["noticed"]) for face in (8, 9)] == [1, 0]


def test_stealth_does_not_fool_scent():
    table = dusk(90, foe={"hide": 30}, senses={"scent": 60}, ambient="dark")
    table.walk("pc", [40, 0])
    assert [(event["level"], event["sense"]) for event in table.detections] == [("aware", "scent")]


@pytest.mark.parametrize(("total", "word"), [(16, "observed"), (17, "unnoticed")])
def test_a_latecomer_is_measured_against_the_roll_already_made(total, word):
    table = dusk(90, foe={"hide": total})
    table.without_dice("move", token="pc", path=[[40, 0]])
    assert state(table) == word


def test_a_sneak_that_stops_in_view_of_a_far_observer_is_seen():
    table = dusk(100, foe={"hide": 30}, ambient="bright", zones=[zone("crates", 95, 105, cover="half")])
    table.walk("foe", [110, 0], faces=[20])
    assert [event["cause"] for event in table.detections] == ["plain-view"]
