import pytest

from companion import Game
from tests.helpers import detections, do, new_game, refusal, with_dice
from tests.rules.helpers import alone, check, edit, explain, finders, share_finding, sheet_of, token, under, walk, zone

PF = "pf2e"
INVISIBLE = {"conditions": ["invisible"]}


def dusk(x=20, foe=None, senses=None, **scene):
    """Perception DC 17 against Stealth +8."""
    pc = token("pc", stats={"perception": 7}, senses=senses, group="party")
    return under(PF, pc, token("foe", x, stats={"stealth": 8}, **foe or {}), **{"ambient": "dim"} | scene)


def state(game, observer="pc"):
    return explain(game, observer, "foe")["word"]


def undetected(x=20, **scene):
    game = dusk(x, **scene)
    do(game, "hide", token="foe", total=30, skill="Avoid Notice")
    assert state(game) == "undetected"
    return game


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
    assert check(alone(PF, perception=modifier), "perception", die, dc=20)["outcome"] == outcome


def test_the_other_checks_and_the_sheet():
    game = alone(PF, perception=7, stealth=8)
    assert check(game, "stealth", 5)["total"] == 13
    assert [check(game, "flat", face)["success"] for face in (10, 11)] == [False, True]
    assert (sheet_of(game)["Perception DC"], sheet_of(game)["Stealth DC"]) == (17, 18)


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
    flats = [
        do(dusk(200, senses=one, **light), "attack", token="pc", target="foe").data.get("flat_check") for one in senses
    ]
    assert flats == [plain, low_light, darkvision, greater]


def test_attacks_on_the_hidden_and_from_hiding():
    game = dusk()
    do(game, "hide", token="foe", total=25)
    attack = do(game, "attack", token="pc", target="foe").data
    assert (attack["mode"], attack["flat_check"]) == ("normal", 11)
    assert do(game, "attack", token="pc", at=[40, 40]).data["flat_check"] == 11
    assert do(game, "attack", token="foe", target="pc").data["mode"] == "advantage"


def test_imprecise_and_vague_senses():
    assert state(dusk(ambient="dark")) == "hidden"
    assert state(dusk(50, senses={"scent": 60}, ambient="dark")) == "undetected"
    game = dusk(50, senses={"tremorsense": 60}, ambient="dark")
    assert state(game) == "unnoticed"
    walk(game, "foe", [50, 5])
    assert state(game) == "undetected"
    do(game, "hide", token="foe", total=30)
    result = walk(game, "foe", [50, 0], faces=[8])
    assert [(event["level"], event["sense"]) for event in detections(result)] == [("located", "tremorsense")]


@pytest.mark.parametrize(("cover", "need"), [(None, 9), ("half", 7), ("three-quarters", 5)])
def test_hide(cover, need):
    game = dusk(zones=[zone("crates", 15, 25, cover=cover)], ambient="bright" if cover else "dim")
    with_dice(game, [need - 1], "hide", token="foe")
    assert state(game) == "observed"
    result = with_dice(game, [need], "hide", token="foe")
    assert (state(game), finders(result)) == ("hidden", [])
    with_dice(game, [], "move", token="pc", path=[[0, 5]])
    assert state(game) == "hidden"
    result = do(
        game, "batch", commands=[{"type": "remove", "ids": ["crates"]}, {"type": "set-scene", "ambient": "bright"}]
    )
    assert (state(game), finders(result)) == ("observed", ["pc"])
    assert refusal(game, "hide", token="foe").startswith("cannot-hide")


def test_hide_leaves_a_lower_level_alone():
    game = undetected()
    with_dice(game, [15], "hide", token="foe")
    assert state(game) == "undetected"


@pytest.mark.parametrize(
    ("face", "seeing", "blind"), [(9, "undetected", "undetected"), (8, "hidden", "hidden"), (1, "observed", "hidden")]
)
def test_sneak(face, seeing, blind):
    for ambient, word in (("dim", seeing), ("dark", blind)):
        game = dusk(ambient=ambient)
        do(game, "hide", token="foe", total=30)
        walk(game, "foe", [20, 15], faces=[face])
        assert state(game) == word
        game = Game.load(game.save())
        walk(game, "pc", [0, 5])
        assert state(game) == word


def test_a_sneak_may_cross_the_open_but_not_end_there():
    zones = [zone("west", 15, 25, cover="three-quarters"), zone("east", 45, 55, cover="three-quarters")]
    for path, face, word in (
        ([20, 20], 5, "undetected"),
        ([50, 0], 8, "hidden"),
        ([50, 0], 9, "undetected"),
        ([35, 0], 20, "observed"),
    ):
        game = undetected(zones=zones, ambient="bright")
        result = walk(game, "foe", path, faces=[face])
        assert (state(game), len(detections(result))) == (word, word != "undetected")


def test_a_short_move_can_be_a_step():
    game = dusk(options={"short_moves": "step"})
    do(game, "hide", token="foe", total=30)
    with_dice(game, [], "move", token="foe", path=[[20, 5]])
    assert state(game) == "hidden"
    walk(game, "foe", [20, 15], faces=[15])
    assert state(game) == "undetected"


def test_seek_raises_one_level_at_a_time():
    game = undetected()
    for total, word, count in ((17, "undetected", 0), (18, "hidden", 1), (17, "hidden", 0), (18, "observed", 1)):
        result = do(game, "search", token="pc", total=total)
        assert (state(game), len(detections(result))) == (word, count)
    for faces, total in (([], 28), ([20], None)):
        game = undetected()
        with_dice(game, faces, "search", token="pc", total=total)
        assert state(game) == "observed"


def test_seek_has_an_area():
    game = undetected(55)
    for at, word in ((None, "undetected"), ([39, 0], "undetected"), ([40, 0], "hidden")):
        do(game, "search", token="pc", total=20, at=at)
        assert state(game) == word


@pytest.mark.parametrize(("cover", "odds"), [(None, 0.5), ("half", 0.4), ("three-quarters", 0.3)])
def test_seek_odds_match_the_die(cover, odds):
    game = undetected(zones=[zone("crates", 15, 25, cover=cover)])
    share = share_finding(game, [[face] for face in range(1, 21)], {"type": "search", "token": "pc"})
    assert share == explain(game, "pc", "foe")["search_odds"] == odds


def test_turning_invisible():
    game = dusk(ambient="bright")
    edit(game, "foe", **INVISIBLE)
    do(game, "put", tokens=[token("late", 10, 10, stats={"perception": 7})])
    assert (state(game), state(game, "late")) == ("hidden", "undetected")
    result = do(game, "search", token="late", total=40)
    assert (state(game, "late"), finders(result)) == ("hidden", ["late"])
    result = do(game, "search", token="late", total=40)
    assert (state(game, "late"), finders(result)) == ("hidden", [])
    walk(game, "foe", [20, 5])
    assert state(game) == "undetected"


def test_seeking_what_is_already_observed_detects_nothing():
    game = dusk(foe=INVISIBLE, senses={"truesight": 60})
    result = do(game, "search", token="pc", total=40)
    assert (state(game), finders(result)) == ("observed", [])


def test_point_out():
    game = undetected()
    do(
        game,
        "put",
        tokens=[token("ally", 0, 5, group="party"), token("blind", 0, 10, group="party", conditions=["blinded"])],
    )
    do(game, "search", token="pc", total=18)
    do(game, "point-out", token="pc", subject="foe")
    assert (state(game, "ally"), state(game, "blind")) == ("hidden", "undetected")
    walk(game, "foe", [20, 15], faces=[15])
    assert state(game, "ally") == "undetected"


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
    game = undetected()
    do(game, **command, token="foe")
    assert state(game) == word


@pytest.mark.parametrize(("face", "word"), [(9, "undetected"), (8, "hidden"), (1, "observed")])
def test_avoid_notice_sets_initiative(face, word):
    game = dusk()
    with_dice(game, [face], "hide", token="foe", skill="avoid-notice")
    assert state(game) == word
    assert f"Initiative {face + 8}" in do(game, "start-combat").data["creatures"][0]["summary"]


def test_hazards():
    game = alone(PF, perception=7)
    result = with_dice(
        game,
        [],
        "put",
        objects=[token("easy", 10, concealment=17), token("hard", 10, concealment=18), token("plot", 10)],
    )
    assert [event["subject"] for event in detections(result)] == ["easy"]
    assert with_dice(game, [10], "search", token="pc").data["found"] == []
    assert [find["subject"] for find in with_dice(game, [11], "search", token="pc").data["found"]] == ["hard"]


def test_an_attempt():
    game = dusk(ambient="bright")
    assert [len(with_dice(game, [face], "attempt", token="foe").data["noticed"]) for face in (8, 9)] == [1, 0]


def test_stealth_does_not_fool_scent():
    game = dusk(90, foe={"hide": 30}, senses={"scent": 60}, ambient="dark")
    result = walk(game, "pc", [40, 0])
    assert [(event["level"], event["sense"]) for event in detections(result)] == [("aware", "scent")]


@pytest.mark.parametrize(("total", "word"), [(16, "observed"), (17, "unnoticed")])
def test_a_latecomer_is_measured_against_the_roll_already_made(total, word):
    game = dusk(90, foe={"hide": total})
    with_dice(game, [], "move", token="pc", path=[[40, 0]])
    assert state(game) == word


def test_a_sneak_that_stops_in_view_of_a_far_observer_is_seen():
    game = dusk(100, foe={"hide": 30}, ambient="bright", zones=[zone("crates", 95, 105, cover="half")])
    result = walk(game, "foe", [110, 0], faces=[20])
    assert [event["cause"] for event in detections(result)] == ["plain-view"]


def test_the_concealed_condition_allows_a_hide_and_asks_a_flat_check_of_eyes_alone():
    game = dusk(ambient="bright", foe={"conditions": ["concealed"]})
    assert do(game, "attack", token="pc", target="foe").data["flat_check"] == 5
    do(game, "hide", token="foe", total=17)
    assert state(game) == "hidden"
    bat = dusk(ambient="bright", foe={"conditions": ["concealed"]}, senses={"blindsight": 30})
    assert not do(bat, "attack", token="pc", target="foe").data.get("flat_check")


@pytest.mark.parametrize(("condition", "after_seek"), [("hidden", "observed"), ("undetected", "hidden")])
def test_a_hide_by_condition_holds_in_the_open_until_a_seek(condition, after_seek):
    game = dusk(ambient="bright", foe={"conditions": [condition]})
    do(game, "hide", token="foe")
    assert state(game) == condition
    do(game, "search", token="pc", total=17)
    walk(game, "pc", (0, 5))
    assert state(game) == condition
    do(game, "search", token="pc", total=18)
    walk(game, "pc", (0, 0))
    assert state(game) == after_seek


def test_a_hide_by_condition_gives_way_to_a_sneak_or_a_total():
    game = dusk(ambient="bright", foe={"conditions": ["undetected"], "hide": True})
    walk(game, "foe", (25, 0))
    assert state(game) == "observed"
    game = dusk(foe={"conditions": ["hidden"]})
    do(game, "hide", token="foe", total=16)
    assert state(game) == "observed"


@pytest.mark.parametrize("start", [20, 3.3, 11.1])
def test_five_feet_is_a_step_from_any_spot(start):
    game = dusk(start, options={"short_moves": "step"})
    edit(game, "pc", at=[0, 20])
    do(game, "hide", token="foe", total=30)
    with_dice(game, [], "move", token="foe", path=[[round(start + 5, 1), 0]])
    assert state(game) == "hidden"


@pytest.mark.parametrize(
    ("conditions", "command"),
    [
        ([], {"type": "hide", "total": 30}),
        ([], {"type": "create-diversion", "total": 30}),
        (["hidden"], {"type": "hide"}),
    ],
)
@pytest.mark.parametrize("behind_a_wall", [False, True])
def test_a_sneak_has_its_own_cover_and_not_that_of_an_earlier_hide(conditions, command, behind_a_wall):
    """Each Sneak is 16 against DC 17. The first crosses the open, and the second has +4 all the way."""
    zones = [zone("west", 15, 25, cover="three-quarters"), zone("east", 45, 55, cover="three-quarters")]
    game = undetected(zones=zones, ambient="bright")
    walk(game, "foe", [50, 0], faces=[8])
    assert state(game) == "hidden"
    edit(game, "foe", conditions=conditions)
    do(game, "put", walls=[{"id": "screen", "a": [35, -500 if behind_a_wall else 499], "b": [35, 500]}])
    do(game, **command, token="foe")
    do(game, "remove", ids=["screen"])
    do(game, "give-sneak", token="foe", total=16)
    walk(game, "foe", [50, 15])
    assert state(game) == "undetected"


def test_a_diversion_does_not_fool_scent():
    game = dusk(90, senses={"scent": 60}, ambient="dark")
    do(game, "create-diversion", token="foe", total=30)
    walk(game, "pc", [40, 0])
    assert state(game) == "undetected"


@pytest.mark.parametrize(("face", "word"), [(9, "undetected"), (8, "hidden")])
def test_avoid_notice_is_rolled_after_a_hide_by_condition(face, word):
    game = dusk(foe={"conditions": ["hidden"]})
    edit(game, "foe", stats={"activity": "avoid-notice"})
    do(game, "hide", token="foe")
    at_once = with_dice(game.copy(), [face], "start-combat")
    assert f"Initiative {face + 8}" in at_once.data["creatures"][0]["summary"]
    walk(game, "foe", [20, 15], faces=[face])
    assert state(game) == word


def test_a_creature_that_is_hidden_by_its_condition_still_rolls_to_hide_an_object():
    rogue = {"id": "rogue", "at": [10, 10], "conditions": ["hidden"], "stats": {"stealth": 7}}
    game = new_game([], ruleset="pf2e", tokens=[rogue], objects=[{"id": "key", "at": [10, 15]}])
    do(game, "queue-rolls", faces=[4])
    do(game, "hide", token="rogue", object="key")
    assert game.scene.objects["key"].concealment == 4 + 7


def test_observers_with_one_reason_share_a_line_that_says_whom_it_is_about():
    watchers = [{"id": name.lower(), "name": name, "at": [10, y]} for name, y in (("Grub", 10), ("Hob", 30))]
    elm = {"id": "elm", "name": "Elm", "at": [40, 20], "cover": "three-quarters", "hide": 40}
    game = new_game(ruleset="pf2e", tokens=[*watchers, elm])
    first, *_ = detections(do(game, "put", tokens=[{"id": "elm", "cover": None}]))
    assert first["line"]["why"] == ["Grub and Hob: The hider has neither cover nor concealment"]
