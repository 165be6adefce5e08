import pytest

from tests.rules.table import Table, alone, refused, token, zone

NECRO = "necrocarcerus"
PANEL = {"id": "panel", "a": [-10, 0], "b": [-10, 5], "door": "closed", "secret": True, "concealment": 6}


def member(id, y, x=0, **fields):
    return token(id, x, y, group="party", **fields)


def party(foe=None, **scene):
    """Four characters, one of them distracted, an ally and two hirelings."""
    members = [member("a", 0), member("b", 3), member("c", 6), member("d", 9, conditions=["distracted"])]
    members += [
        member(id, 12, stats={"role": role}) for id, role in (("e", "Ally"), ("f", "hireling"), ("g", "hireling"))
    ]
    return Table(NECRO, *members, token("foe", 25, stats=foe), **{"ambient": "dim"} | scene)


def passive(table):
    (result,) = table.do("check", group="party", name="passive")["results"]
    return result["total"]


def test_the_head_count_must_exceed_stealth():
    table = party(walls=[PANEL])
    assert passive(table) == 4
    table.do("hide", 4, token="foe")
    assert table.finders == []
    table.do("hide", 3, token="foe")
    assert table.finders == ["a", "b", "c", "e"]
    assert table.do("search", 2, token="a") == {"total": 6, "found": []}
    assert table.do("search", 3, token="g")["total"] == 7
    assert table.level("g", "panel") == "seen"


def test_hirelings_may_count():
    assert passive(party(options={"hirelings_count": True})) == 6


@pytest.mark.parametrize("condition", ["distracted", "asleep", "unconscious", "blinded", "dead"])
def test_one_who_stops_counting_and_starts_again(condition):
    table = party()
    table.put("b", conditions=[condition])
    table.do("hide", token="foe", total=3)
    assert (passive(table), table.finders, table.sheet("b")["Adds to its group's score"]) == (3, [], 0)
    table.put("b", conditions=[])
    assert table.finders == ["a", "b", "c", "e"]


def test_members_need_light_of_their_own():
    members = member("a", 0), member("b", 20), member("dwarf", 25, senses={"darkvision": 10})
    table = Table(NECRO, *members, token("foe", 25), ambient="dark", lights=[token("lamp", 12, dim=15)])
    table.do("hide", token="foe", total=2)
    assert (passive(table), table.finders) == (2, [])
    table.do("put", lights=[token("candle", 0, 20, dim=2)])
    assert table.finders == ["a", "b", "dwarf"]


def test_only_what_is_lit_can_be_searched_and_nothing_is_heard():
    table = Table(NECRO, member("a", 0, light={"dim": 10}), token("foe", 25, hide=0), ambient="dark")
    table.walk("foe", [25, 5])
    table.do("search", token="a", total=20)
    assert table.level("a", "foe") == "unaware"


def test_a_split_party_is_two_parties():
    table = Table(NECRO, member("a", 0), member("b", 5), member("far", 0, -70), token("foe", 25, hide=2), ambient="dim")
    assert passive(table) == 2
    assert table.do("search", token="far", total=20)["found"] == []
    table.walk("far", [-60, 0])
    assert table.finders == ["a", "b", "far"]


def test_a_member_out_of_view_counts_but_does_not_detect():
    table = Table(
        NECRO,
        member("a", 0),
        member("b", 0, -30),
        token("foe", 25),
        ambient="dim",
        zones=[zone("fog", -20, -10, obscures="heavy")],
    )
    table.do("hide", token="foe", total=1)
    assert table.finders == ["a"]


def test_a_hireling_still_sees_what_is_in_plain_view():
    table = party()
    table.do("hide", token="foe", total=9)
    table.do("set-scene", ambient="bright")
    assert table.finders == list("abcdefg")


@pytest.mark.parametrize(("grade", "sides"), [("unskilled", 6), ("Skilled", 8), ("expert", 10), ("master", 12)])
def test_stealth_dice(grade, sides):
    table = alone(NECRO, {"hide_in_shadows": "maximum"}, stealth=grade, hide_in_shadows=40)
    assert table.do("hide", 40, token="pc")["total"] == sides
    assert table.do("hide", 41, 2, token="pc")["total"] == 2
    table.do("set-scene", options={"stealth_dice": {grade.lower(): 20}})
    assert table.do("hide", 1, token="pc")["total"] == 20


def test_hide_in_shadows_rerolls_by_default():
    table = alone(NECRO, hide_in_shadows=40)
    assert [table.do("hide", *faces, token="pc")["total"] for faces in ((40, 2, 5), (40, 5, 2), (41, 2))] == [5, 5, 2]
    assert table.do("attempt", 3, token="pc")["total"] == 3


@pytest.mark.parametrize(("face", "finders"), [(40, []), (41, ["a", "b", "c", "e"])])
def test_hide_in_shadows_may_deny_searchers_their_die(face, finders):
    table = party({"hide_in_shadows": 40}, options={"hide_in_shadows": "passive-only"})
    table.do("hide", face, 4, token="foe")
    table.restart()
    assert table.explain("a", "foe")["search_odds"] == bool(finders)
    table.do("search", 6, token="a")
    assert table.finders == finders


@pytest.mark.parametrize("total", [4, 6, 9, 10])
def test_search_odds_match_the_die(total):
    table = party()
    table.do("hide", token="foe", total=total)
    share = table.share([[face] for face in range(1, 7)], {"type": "search", "token": "a"})
    assert share == table.explain("a", "foe")["search_odds"] == (10 - total) / 6


@pytest.mark.parametrize("name", ["active", "tracking"])
def test_a_group_rolls_one_die(name):
    for face, success in ((2, False), (3, True)):
        (result,) = party().do("check", group="party", name=name, faces=[face], params={"against": 6})["results"]
        assert (result["total"], result["success"]) == (face + 4, success)


def test_an_attempt_is_noticed_by_numbers():
    table = party(ambient="bright")
    assert table.do("attempt", 4, token="foe")["noticed"] == []
    assert [one["observer"] for one in table.do("attempt", 3, token="foe")["noticed"]] == ["a", "b", "c", "e"]


def test_bad_stats_are_refused():
    assert "'character', 'ally' or 'hireling'" in refused(NECRO, role="mule")
    assert "from 0 to 100" in refused(NECRO, hide_in_shadows=101)


def test_a_scout_who_comes_in_range_finds_for_those_behind():
    table = Table(NECRO, member("a", 0), member("b", 5, -20), token("foe", 80, hide=1), ambient="dim")
    table.walk("a", [25, 0])
    assert table.finders == ["a", "b"]


def test_reinforcements_out_of_view_raise_the_count():
    fog = zone("fog", -20, -10, obscures="heavy")
    table = Table(NECRO, member("a", 0), member("b", 0, -70), token("foe", 25, hide=1), ambient="dim", zones=[fog])
    table.walk("b", [-60, 0])
    assert table.finders == ["a"]
