from itertools import product

import pytest

from tests.rules.table import Table, alone, refused, token

SCORE = "perception-score"
D20 = range(1, 21)
CLASSES = [
    *[(name, 15, 8) for name in ("ranger", "Ninja")],
    *[(name, 12, 7) for name in ("barbarian", "druid", "thief", "assassin", "Thief Acrobat", "yakuza")],
    *[(name, 9, 6) for name in ("monk", "bard")],
]
SKILLS = {
    "ranger": {"tracking"},
    **dict.fromkeys(("thief", "assassin", "monk", "thief-acrobat"), frozenset({"hear-noise", "find-traps"})),
    "barbarian": {"tracking", "detect-magic", "detect-illusion", "back-protection"},
    "ninja": {"disguise", "escape", "find-traps"},
    "yakuza": {"hear-noise"},
    **dict.fromkeys(("druid", "bard", "fighter"), frozenset()),
}


def dusk(x=50, stats=None, **foe):
    return Table(SCORE, token("pc", stats=stats or {"perception": 12}), token("foe", x, **foe), ambient="dim")


@pytest.mark.parametrize(("name", "minimum", "dice"), CLASSES)
def test_class_minimums_and_dice(name, minimum, dice):
    assert f"needs Perception {minimum} to 18" in refused(SCORE, **{"class": name, "perception": minimum - 1})
    table = alone(SCORE)
    assert table.do("generate", *[1] * dice, token="pc", params={"class": name})["stats"]["perception"] == minimum
    assert (
        table.do("generate", 6, *[1] * (dice - 3), 5, 6, token="pc", params={"class": name})["stats"]["perception"]
        == 17
    )


def test_other_classes_roll_again_under_five():
    table = alone(SCORE)
    assert (
        table.do("generate", 1, 1, 2, 1, 1, 2, 1, 2, token="pc", params={"class": "cleric"})["stats"]["perception"] == 5
    )
    assert table.do("generate", 2, 3, 4, token="pc", params={"dice": 3})["stats"]["perception"] == 9


def test_bad_stats_are_refused():
    assert "from 3 to 18" in refused(SCORE, perception=19)
    assert "did you mean 'ranger'" in refused(SCORE, **{"class": "rangr"})
    assert "'secret-door'" in refused(SCORE, bonus={"doors": 1})


@pytest.mark.parametrize(
    ("scores", "reading"),
    [((3, 4), "severely impaired"), ((9, 11), "average"), ((12, 14), "above average"), ((15, 18), "exceptional")],
)
def test_readings(scores, reading):
    assert {alone(SCORE, perception=score).sheet()["Reading"] for score in scores} == {reading}


@pytest.mark.parametrize("name", SKILLS)
def test_class_skills(name):
    for perception, bonus in ((16, 0), (17, 5), (18, 10)):
        table = alone(SCORE, **{"class": name, "perception": perception})
        for skill in {"remove-traps"}.union(*SKILLS.values()):
            assert table.check("skill", skill=skill, chance=30)["target"] == 30 + bonus * (skill in SKILLS[name])


@pytest.mark.parametrize(
    ("name", "dice", "percent"),
    [
        ("wake", "d20", 50),
        ("search", "d20", 50),
        ("notice", "2d20", 25),
        ("secret-door", "d100", 10),
        ("trap", "d100", 10),
        ("listen", "d100", 10),
    ],
)
def test_checks_at_an_average_score(name, dice, percent):
    table = alone(SCORE)
    throws = list(product(range(1, 101 if dice == "d100" else 21), repeat=1 + (dice == "2d20")))
    results = [table.check(name, *faces) for faces in throws]
    assert {result["dice"] for result in results} == {dice}
    assert 100 * sum(result["success"] for result in results) == percent * len(throws)


def test_understanding():
    table = alone(SCORE, intelligence=15, wisdom=8)
    assert table.check("understand", 15)["success"] is True
    assert table.check("understand", 9, ability="Wisdom")["success"] is False


@pytest.mark.parametrize(
    ("stats", "foe", "options", "up_to"),
    [
        ({"perception": 4}, [], {}, 3),
        ({"perception": 4}, ["silent"], {}, 3),
        ({"perception": 5}, [], {}, 2),
        ({"perception": 16}, [], {}, 2),
        ({"perception": 17}, [], {}, 1),
        ({"perception": 17}, ["silent"], {}, 2),
        ({"perception": 18}, ["invisible"], {}, 2),
        ({"perception": 18}, ["invisible"], {"bonus_against_unseen": True}, 1),
        ({"perception": 15, "class": "ranger"}, [], {}, 1),
        ({"perception": 17, "class": "ranger"}, [], {}, 0),
        ({"perception": 15, "class": "ninja"}, [], {}, 2),
    ],
)
def test_surprise(stats, foe, options, up_to):
    ambusher = token("foe", 50, conditions=foe, senses={"darkvision": 60})
    table = Table(SCORE, token("pc", stats=stats), ambusher, ambient="dark", options=options)
    assert [face for face in range(1, 7) if table.surprised(face) == ["pc"]] == list(range(1, up_to + 1))


def test_one_passive_roll_and_then_a_search():
    table = dusk()
    table.do("hide", 3, 13, token="foe")
    table.without_dice("move", token="pc", path=[[0, 20], [0, 0]])
    assert table.level("pc", "foe") == "aware"
    table.do("search", 12, token="pc")
    assert table.finders == ["pc"]


def test_a_mover_is_heard_on_d100_once_per_hide():
    table = dusk(20, conditions=["invisible"])
    table.without_dice("hide", token="foe")
    table.walk("foe", [20, 15], faces=[13])
    table.without_dice("move", token="foe", path=[[20, 0]])
    assert table.finders == []
    table.put("pc", stats={"bonus": {"Listen": 1}})
    table.walk("foe", [20, 5])
    assert [(event["level"], event["sense"]) for event in table.detections] == [("located", "hearing")]


def test_traps_and_secret_doors_need_a_search():
    table = alone(SCORE, perception=12, bonus={"secret-door": 30})
    door = {"id": "door", "a": [10, -5], "b": [10, 5], "door": "closed", "secret": True}
    table.without_dice("put", walls=[door], objects=[token("needle", 5, kind="trap")])
    assert [find["subject"] for find in table.do("search", 42, 42, token="pc")["found"]] == ["door"]
    assert table.explain("pc", "needle")["search_odds"] == 0.12
    table.do("put", objects=[{"id": "needle", "dice": "d20"}])
    assert table.explain("pc", "needle")["search_odds"] == 0.6
    table.without_dice("search", token="pc", total=12)
    assert table.finders == ["pc"]
    assert "from 1 to 100" in table.refusal("search", token="pc", total=0)


def test_a_clue_is_noticed_on_2d20():
    table = alone(SCORE, perception=12)
    table.do("put", 12, 12, objects=[token("a", 5)])
    assert table.finders == ["pc"]
    table.do("put", 12, 13, objects=[token("b", 5)])
    assert table.finders == []


def test_odds_match_the_dice():
    table = dusk(20)
    (square,) = table.do("hiding-map", token="foe", group="pc", origin=[17.5, -2.5], columns=1, rows=1)["squares"]
    assert table.share(product(D20, D20), {"type": "hide", "token": "foe"}) == 0.36 == (100 - square) / 100
    table.do("hide", 20, 20, token="foe")
    # Twenty-five evenly spaced faces stand for the d100: three of them, like twelve of the hundred, are 12 or less.
    share = table.share(product(D20, range(4, 101, 4)), {"type": "search", "token": "pc"})
    assert share == table.explain("pc", "foe")["search_odds"]


def test_an_attempt_is_rolled_by_those_who_see():
    table = dusk(5)
    assert table.do("attempt", 12, 13, token="foe")["noticed"] == []
    assert [one["observer"] for one in table.do("attempt", 12, 12, token="foe")["noticed"]] == ["pc"]


def steps(table):
    return [(note["observer"], note["step"], note["passed"]) for note in table.told("tailing-progressed")]


def test_a_tail_is_found_over_several_outings_and_restarts():
    table = Table(
        SCORE, token("pc", stats={"perception": 12, "intelligence": 9}), token("spy", 90, conditions=["tailing"])
    )
    table.do("hide", 13, token="spy")
    assert steps(table) == [("pc", 1, False)]
    table.without_dice("hide", token="spy")
    table.without_dice("move", token="spy", path=[[10, 0]])
    table.do("new-outing", 12)
    assert steps(table) == [("pc", 1, True)]
    table.restart()
    table.without_dice("move", token="pc", path=[[0, 5]])
    table.do("new-outing", 13)
    assert steps(table) == [("pc", 2, False)]
    table.do("new-outing", 12, 10)
    assert (steps(table), table.finders, table.level("pc", "spy")) == ([("pc", 2, True), ("pc", 3, False)], [], "aware")
    assert table.share(product(D20, D20), {"type": "new-outing"}) == 12 * 9 / 400
    table.restart()
    table.do("new-outing", 1, 9)
    assert (table.finders, table.level("pc", "spy")) == (["pc"], "seen")
    table.without_dice("hide", token="spy")
    assert table.finders == ["pc"]


def test_two_adventurers_each_keep_their_own_progress():
    table = Table(
        SCORE, token("a", group="party"), token("b", 5, group="party"), token("spy", 40, conditions=["tailing"])
    )
    table.do("hide", 5, 50, token="spy")
    table.do("new-outing", 11, 5)
    assert steps(table) == [("a", 2, False), ("b", 1, True)]
    table.do("new-outing", 20, 15)
    assert (steps(table), table.finders) == ([("a", 2, False), ("b", 2, False)], [])


def test_a_tail_out_of_view_is_not_tested_until_it_shows():
    table = Table(SCORE, token("pc"), token("spy", 20, conditions=["tailing"]), ambient="dark")
    table.without_dice("hide", token="spy")
    table.without_dice("move", token="spy", path=[[20, 5]])
    table.do("set-scene", 50, ambient="bright")
    assert steps(table) == [("pc", 1, False)]
    table.do("search", 10, token="pc")
    assert table.finders == ["pc"]
