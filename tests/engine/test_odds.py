"""`odds` against values worked out from the rules, and against real plays."""

import pytest

from companion import Game
from companion.rules import registry
from companion.rules.model import Finding, Level, Roll
from companion.rules.perception_dc import DcStats
from companion.rules.system import System
from tests.helpers import SEAT, do, new_game, refusal
from tests.plays import CASTS, UNNOTICED, errors, tally, yard

DARKVISION = {"darkvision": 60}
PAST = [[190, 95]]
"""From x = 10. A guard at (100, 50) has it in darkvision from x = 60, and never within earshot."""

LAMP = {"type": "put", "lights": [{"id": "lamp", "at": [100, 95], "bright": 30, "dim": 30}]}
PLATE = {"id": "plate", "when": {"event": "token-moved"}, "do": [LAMP]}


@pytest.fixture
def house_rules(monkeypatch):
    monkeypatch.setattr(registry, "BUILT_IN", (*registry.BUILT_IN, TwoStrikes, Inkling, Fistful))
    registry.reload()
    yield
    monkeypatch.undo()
    registry.reload()


def rogue(id="rogue", x=10, **fields):
    return {"id": id, "at": [x, 95], "group": "party", **fields}


def guard(id="guard", x=100, **fields):
    return {"id": id, "at": [x, 50], "senses": DARKVISION, **fields}


def hall(*tokens, **document):
    return new_game(**{"ambient": "dark", "tokens": list(tokens), **document})


def odds(game, tokens=("rogue",), path=PAST, hide=True, **fields):
    return do(game, "odds", tokens=list(tokens), path=path, hide=hide, **fields).data


def risks(answer):
    return [(step["at"][0], step["risk"], step["observers"]) for step in answer["steps"] if step["risk"]]


def agrees(game, plays=200, **query):
    query = {"tokens": ["rogue"], "path": PAST, "hide": True, **query}
    answer = do(game, "odds", **query).data
    assert max(errors(answer, tally(game, query, plays), plays).values()) < 3.5
    return answer


def test_a_file_keeps_its_gaps_and_the_odds_say_who_ends_behind():
    """In a close file each is 5 ft behind the one ahead. The third starts 30 ft behind the second."""
    game = hall(rogue("a", 50), rogue("b", 45), rogue("c", 15), rogue("d", 10))
    assert odds(game, "abcd", [[90, 95]])["behind"] == {"c": 25, "d": 25}
    assert "behind" not in odds(game, "ab", [[90, 95]])


# One Hide total.


def test_a_hide_must_meet_the_dc_of_a_guard_that_sees_it_dimly():
    answer = odds(hall(rogue(), guard(name="Grub", stats={"passive": 15})))
    assert (answer["unnoticed"], answer["exact"], answer["finds"]) == (11 / 20, True, {})
    assert [step["at"] for step in answer["steps"]] == [[x, 95] for x in range(10, 195, 5)]
    assert risks(answer) == [(60, 9 / 20, ["guard"])]
    assert answer["summary"] == "55% to go unnoticed. The greatest risk is from Grub."


def test_one_total_meets_every_guard_so_only_a_sharper_one_adds_to_the_risk():
    guards = [guard("first", 90, stats={"passive": 12}), guard("dull", 120), guard("sharp", 150, stats={"passive": 17})]
    answer = odds(hall(rogue(), *guards))
    assert answer["unnoticed"] == 9 / 20
    assert risks(answer) == [(50, 6 / 20, ["first"]), (110, 5 / 20, ["sharp"])]


def test_each_marcher_rolls_for_itself_and_comes_into_view_in_its_turn():
    game = hall(rogue(), rogue("rear", 5, stats={"hide_bonus": 4}), guard(stats={"passive": 15}))
    answer = odds(game, ["rogue", "rear"])
    assert answer["unnoticed"] == pytest.approx(11 / 20 * 15 / 20)
    assert risks(answer) == [(60, 0.45, ["guard"]), (65, pytest.approx(11 / 20 * 5 / 20), ["guard"])]


@pytest.mark.parametrize(("total", "unnoticed"), [(9, 0), (10, 1), (None, 0)])
def test_without_hide_they_go_as_they_are(total, unnoticed):
    assert odds(hall(rogue(hide=total), guard(stats={"passive": 15})), hide=False)["unnoticed"] == unnoticed


def test_a_new_hide_takes_the_place_of_the_old():
    assert odds(hall(rogue(hide=30), guard(stats={"passive": 15})))["unnoticed"] == 11 / 20


def test_one_that_is_too_exposed_to_hide_is_noticed_at_the_start():
    answer = odds(hall(rogue(), guard(), ambient="bright"))
    assert (answer["unnoticed"], risks(answer)) == (0, [(10, 1, ["guard"])])
    assert answer["summary"].endswith("has noticed before they set off.")


def test_no_total_helps_in_lamplight():
    lamp = {"id": "lamp", "at": [150, 95], "bright": 10, "dim": 10}
    (_, early, _), (x, late, _) = risks(odds(hall(rogue(), guard(stats={"passive": 15}), lights=[lamp])))
    assert (early, x, late) == (9 / 20, 140, 11 / 20)


@pytest.mark.parametrize("fields", [{"bystander": True}, {"group": "party"}, {"staged": True}])
def test_only_foes_count(fields):
    answer = odds(hall(rogue(), guard(**fields)), hide=False)
    assert (answer["unnoticed"], answer["summary"]) == (1, "Nobody can notice them.")


def test_a_group_that_a_seat_plays_is_no_foe_of_the_party():
    assert odds(hall(rogue(), guard(group="pets"), player=["guard"]), hide=False)["unnoticed"] == 1


def test_the_party_is_a_foe_of_those_who_sneak_up_on_it():
    assert odds(hall(rogue(group="goblins"), guard(group="party", stats={"passive": 15})))["unnoticed"] == 11 / 20


def test_a_guard_from_which_the_gm_conceals_them_is_no_risk():
    game = hall(rogue(), guard())
    do(game, "conceal", subject="rogue", observer="guard")
    assert odds(game, hide=False)["unnoticed"] == 1


def test_pass_without_trace_adds_ten():
    game = hall(rogue(), guard(stats={"passive": 20}), ruleset="dnd5e-2014")
    assert odds(game)["unnoticed"] == 6 / 20
    do(game, "apply-effect", name="pass-without-trace", token="rogue")
    assert odds(game)["unnoticed"] == 16 / 20


# The other systems.


def test_a_2024_hide_under_15_fails_which_matters_only_in_view():
    game = hall(rogue(), guard(stats={"passive": 5}), ruleset="dnd5e-2024")
    assert odds(game)["unnoticed"] == 6 / 20
    assert odds(game, path=[[40, 95]])["unnoticed"] == 1


def fog(**fields):
    return {"id": "fog", "polygon": [[0, 80], [200, 80], [200, 110], [0, 110]], "obscures": "light", **fields}


@pytest.mark.parametrize(("activity", "rolls"), [(None, 2), ("avoid-notice", 1)])
def test_pf2e_rolls_to_hide_and_again_to_sneak_unless_it_avoids_notice(activity, rolls):
    hero = rogue(x=80, stats={"stealth": 5, "activity": activity}, staged=True)
    game = hall(hero, guard(senses={}, stats={"perception": 3}), ambient="dim", ruleset="pf2e")
    do(game, "put", tokens=[{"id": "rogue", "staged": False, "hide": 30}])
    assert odds(game, path=[[120, 95]])["unnoticed"] == pytest.approx((13 / 20) ** rolls)


def test_heads_are_counted_by_group():
    def unnoticed(*groups):
        guards = [guard(f"guard{n}", 100 + 10 * n, group=group) for n, group in enumerate(groups)]
        return odds(hall(rogue(), *guards, ruleset="necrocarcerus"))["unnoticed"]

    assert unnoticed("a", "a", "a") == pytest.approx(4 / 6)
    assert unnoticed("a", "a", "b", "b") == pytest.approx(5 / 6)


def test_hide_in_shadows_takes_the_better_of_two_dice():
    guards = [guard(f"guard{n}", 100 + 10 * n, group="watch") for n in range(3)]
    game = hall(rogue(stats={"hide_in_shadows": 25}), *guards, ruleset="necrocarcerus")
    assert odds(game)["unnoticed"] == pytest.approx(0.25 * (1 - (2 / 6) ** 2) + 0.75 * 4 / 6)


def test_each_observer_rolls_once_however_long_it_watches():
    game = hall(rogue(), guard(), guard("other", 130, stats={"perception": 14}), ruleset="perception-score")
    assert odds(game)["unnoticed"] == pytest.approx((1 - 0.5**2) * (1 - 0.7**2))


def test_a_kept_roll_meets_an_easier_check_later():
    """Vigilance 40 is at -20 in the mist, and at -10 in the dim light beyond it."""
    mist = fog(polygon=[[0, 90], [100, 90], [100, 110], [0, 110]])
    watcher = guard(senses={}, conditions=["vigilant"], stats={"vigilance": 40})
    answer = odds(hall(rogue(), watcher, ambient="dim", zones=[mist], ruleset="alacrity"))
    assert (answer["unnoticed"], [risk for _, risk, _ in risks(answer)]) == (0.7, [0.2, 0.1])


def test_eye_and_ear_have_a_die_each():
    game = hall(rogue(), guard(at=[100, 75], stats={"per": 8}), ruleset="per-netbook")
    assert odds(game)["unnoticed"] == pytest.approx((1 - 6 / 20) * (1 - 8 / 20))


def test_a_roll_that_has_been_made_stands():
    game = hall(rogue(x=80, staged=True), guard(), ruleset="perception-score")
    do(game, "queue-rolls", faces=[20, 20])
    do(game, "put", tokens=[{"id": "rogue", "staged": False, "hide": True}])
    assert odds(game, hide=False)["unnoticed"] == 1
    assert odds(game, hide=True)["unnoticed"] == 0.75


class TwoStrikes(System):
    """A hider rolls 2d4. A watcher rolls a d6 for each degree of cover, and sees it if two beat the total."""

    name, title, stats_model = "two-strikes", "Two strikes", DcStats

    def hide(self, hider, dice, total, ability, skill):
        return Roll(sum(dice.roll("hide", 4, 2)))

    def test(self, contest, watcher):
        (face,) = watcher.dice.roll(f"cover {watcher.facts.cover}", 6)
        strikes = set(watcher.memo or ())
        if face > contest.subject.roll.total:
            strikes.add(int(watcher.facts.cover))
        watcher.memo = sorted(strikes) or None
        return Finding(watcher.member.id, Level.SEEN if len(strikes) > 1 else Level.UNAWARE)


class Inkling(TwoStrikes):
    """On a d4, a watcher sees a hider with a 4, and grows aware of it with a 3."""

    name = "inkling"

    def test(self, contest, watcher):
        (face,) = watcher.dice.roll("look", 4)
        return Finding(watcher.member.id, {4: Level.SEEN, 3: Level.AWARE}.get(face, Level.UNAWARE))


def test_house_rules_with_dice_on_both_sides_and_a_memo(house_rules):
    scrub = {"id": "scrub", "polygon": [[100, 80], [200, 80], [200, 110], [100, 110]], "cover": "half"}
    game = hall(rogue(), guard(), zones=[scrub], ruleset=TwoStrikes.name)
    noticed = sum((max(6 - a - b, 0) / 6) ** 2 for a in range(1, 5) for b in range(1, 5)) / 16
    assert odds(game)["unnoticed"] == pytest.approx(1 - noticed)


# Finds.


def test_passive_finds_are_sure_or_absent():
    objects = [
        {"id": "easy", "kind": "trap", "at": [60, 110], "concealment": 9},
        {"id": "hard", "kind": "trap", "at": [90, 110], "concealment": 20},
        {"id": "far", "kind": "trap", "at": [90, 180], "concealment": 1},
    ]
    assert odds(hall(rogue(), objects=objects, ambient="bright"))["finds"] == {"easy": 1}


def test_each_marcher_has_a_try_at_a_clue():
    clue = {"id": "clue", "kind": "clue", "at": [60, 110]}
    game = hall(rogue(), rogue("rear", 5), objects=[clue], ambient="bright", ruleset="perception-score")
    assert odds(game, ["rogue", "rear"])["finds"] == {"clue": 1 - 0.75**2}


def test_a_pf2e_hero_that_searches_gets_a_secret_check():
    clue = {"id": "clue", "kind": "clue", "at": [60, 110], "concealment": 18}
    game = hall(rogue(stats={"perception": 5, "activity": "search"}), objects=[clue], ambient="bright", ruleset="pf2e")
    assert odds(game, hide=False)["finds"] == {"clue": 8 / 20}


def test_what_a_trigger_reveals_is_found():
    trigger = PLATE | {"do": [{"type": "reveal", "subject": "clue", "observer": "{observer}"}]}
    clue = {"id": "clue", "kind": "clue", "at": [60, 110], "concealment": 30}
    assert odds(hall(rogue(), objects=[clue], triggers=[trigger]))["finds"] == {"clue": 1}


def test_a_find_that_would_wait_for_approval_counts():
    clue = {"id": "clue", "kind": "clue", "at": [60, 110], "concealment": 5}
    game = hall(rogue(), objects=[clue], ambient="bright", approval=True, player=["rogue"])
    assert odds(game)["finds"] == {"clue": 1}


def test_a_find_that_the_gm_has_denied_to_one_is_left_to_its_twin():
    clue = {"id": "clue", "kind": "clue", "at": [60, 110], "concealment": 5}
    game = hall(rogue(), rogue("twin", 5), objects=[clue], ambient="bright", approval=True, player=["rogue", "twin"])
    do(game, "move", token="rogue", path=[[40, 95]])
    do(game, "decide", observer="rogue", subject="clue", verdict="deny")
    do(game, "move", token="rogue", path=[[10, 95]], halt=False)
    assert odds(game, hide=False)["finds"] == {}
    assert odds(game, ["rogue", "twin"], hide=False)["finds"] == {"clue": 1}


def test_a_scene_that_is_being_prepared_is_judged_as_if_in_play():
    game = hall(rogue(), guard(stats={"passive": 15}), triggers=[PLATE], preparing=True)
    saved = game.save()
    assert (odds(game)["unnoticed"], game.save()) == (0, saved)


# Guards and triggers.


@pytest.mark.parametrize(("speed", "unnoticed"), [(30, 1), (10, 11 / 20)])
def test_slow_marchers_give_a_patrol_time_to_come_round(speed, unnoticed):
    """At 30 ft a round the march takes 4 s, and the guard is then 90 ft off. At 10 it takes 12 s."""
    patrol = guard(at=[140, 95], stats={"passive": 15}, duty={"route": [[140, 95], [40, 95]]})
    answer = odds(hall(rogue(speed=speed), patrol), path=[[30, 95]])
    assert (answer["unnoticed"], answer["exact"]) == (unnoticed, True)


def test_a_guard_that_is_sure_to_come_to_a_glow_is_followed():
    """The wall hides the bearer from the guard's post, but not the ground that the torch lights."""
    wall = {"id": "wall", "a": [0, 80], "b": [60, 80]}
    tokens = [rogue(x=30, speed=5, light={"bright": 20, "dim": 40}), guard(at=[55, 60])]
    assert odds(hall(*tokens, walls=[wall]), path=[[45, 95]], hide=False)["unnoticed"] == 1
    tokens[1]["duty"] = {}
    answer = agrees(hall(*tokens, walls=[wall]), 3, path=[[45, 95]], hide=False)
    assert (answer["unnoticed"], answer["exact"]) == (0, True)


def test_a_guards_search_makes_it_an_estimate():
    game = hall(rogue(x=40, speed=5), guard(at=[120, 95], stats={"passive": 5}, duty={}))
    do(game, "set-alert", alert="suspicious", at=[100, 95])
    answer = odds(game, path=[[50, 95]])
    # At a disadvantage in the gloom, the lower of two d20 must beat the Hide's one.
    assert answer["unnoticed"] == pytest.approx(1 - sum(((20 - total) / 20) ** 2 for total in range(1, 21)) / 20)
    assert not answer["exact"]
    assert answer["summary"].startswith("About 69%")


def test_a_guard_that_may_only_grow_suspicious_makes_it_an_estimate(house_rules):
    answers = [odds(hall(rogue(), guard(duty=duty), ruleset=Inkling.name)) for duty in (None, {})]
    assert [(each["unnoticed"], each["exact"]) for each in answers] == [(0.75, True), (0.75, False)]


def test_a_hider_that_may_have_been_found_may_give_cover():
    ogre = {"id": "ogre", "at": [100, 75], "size": 10, "hide": True, "staged": True, "bystander": True}
    game = hall(rogue(), guard(), ogre, ruleset="perception-score")
    assert odds(game)["exact"]
    patrol = guard(at=[100, 5], duty={"route": [[100, 50]]})
    assert not odds(hall(rogue(), patrol, ogre | {"staged": False}, ruleset="perception-score"))["exact"]


def test_what_is_left_to_chance_after_a_sure_notice_spoils_only_the_finds():
    searcher = guard("searcher", 190, duty={}, stats={"passive": 5})
    clue = {"id": "clue", "kind": "clue", "at": [160, 110], "concealment": 30}
    game = hall(rogue(), guard(x=20), searcher, objects=[clue])
    do(game, "set-alert", alert="suspicious", at=[190, 70])
    answer = odds(game, hide=False)
    assert (answer["unnoticed"], answer["exact"], answer["finds_exact"]) == (0, True, False)


def test_finds_are_estimates_once_a_guard_may_have_been_alarmed():
    clue = {"id": "clue", "kind": "clue", "at": [160, 110], "concealment": 5}
    answers = [odds(hall(rogue(), guard(duty=duty), objects=[clue])) for duty in (None, {})]
    assert [(each["exact"], each["finds_exact"]) for each in answers] == [(True, True), (True, False)]


def test_triggers_count_but_leave_no_trace():
    trigger = PLATE | {"do": [LAMP, {"type": "webhook", "to": "log"}]}
    game = hall(rogue(), guard(), triggers=[trigger], webhooks={"log": {"gm": True}})
    saved, result = game.save(), do(game, "odds", tokens=["rogue"], path=PAST, hide=True)
    assert (result.data["unnoticed"], result.data["exact"]) == (0, True)
    assert (result.row, result.updates, result.webhooks, game.save()) == (None, {}, (), saved)
    assert not do(game, "queue-rolls", faces=[1]).webhooks


@pytest.mark.parametrize(("action", "exact"), [({"type": "halt"}, True), ({"type": "unhide", "token": "rogue"}, False)])
def test_a_trigger_that_may_act_on_a_find_makes_it_an_estimate(action, exact):
    trigger = {"id": "gasp", "when": {"event": "hidden-object-detected"}, "do": [action]}
    objects = [{"id": "clue", "kind": "clue", "at": [50, 110]}]
    game = hall(rogue(senses=DARKVISION), guard(), objects=objects, triggers=[trigger], ruleset="perception-score")
    assert odds(game)["exact"] is exact


def test_with_route_they_go_round_walls():
    game = hall(rogue(), guard(at=[20, 20]), walls=[{"id": "wall", "a": [50, 60], "b": [50, 200]}])
    assert [odds(game, path=[[90, 95]], route=route, hide=False)["unnoticed"] for route in (False, True)] == [1, 0]


# Real plays.


def test_the_yard_is_cast_for_every_system():
    assert CASTS.keys() == {system.name for system in registry.BUILT_IN}


@pytest.mark.parametrize("ruleset", CASTS)
def test_it_agrees_with_real_plays(ruleset):
    game, query = yard(ruleset)
    answer = agrees(game, **query)
    assert answer["exact"]
    assert 0.05 < answer["unnoticed"] < 0.95
    assert answer["unnoticed"] + sum(step["risk"] for step in answer["steps"]) == pytest.approx(1)


def test_the_comparison_can_fail():
    assert errors({"unnoticed": 0.5, "finds": {}}, {UNNOTICED: 130}, 200)[UNNOTICED] > 3.5


@pytest.mark.parametrize("ruleset", CASTS)
def test_it_changes_nothing_and_knows_no_roll_to_come(ruleset):
    game, query = yard(ruleset)
    twin, answer = game.copy(), do(game, "odds", **query).data
    assert game.save() == twin.save()
    other = game.copy(seed="other dice")
    do(other, "queue-rolls", faces=[1] * 20)
    assert do(other, "odds", **query).data == answer
    for each in (game, twin):
        do(each, "sneak", tokens=query["tokens"])
        do(each, "march", tokens=query["tokens"], path=query["path"], halt=False)
    assert Game.load(game.save()).view() == Game.load(twin.save()).view()


# Bad input.


def test_refusals():
    game = hall(rogue(), guard(staged=True), player=["rogue"])
    assert refusal(game, "odds", tokens=["nobody"], path=PAST) == "not-found: No token 'nobody' in scene 's'."
    assert "staged" in refusal(game, "odds", tokens=["guard"], path=PAST)
    assert refusal(game, "odds", tokens=["rogue", "rogue"], path=PAST).startswith("invalid")
    assert refusal(game, "odds", SEAT, tokens=["rogue"], path=PAST).startswith("forbidden")


def test_too_long_a_march_is_refused():
    game = hall(*(rogue(f"hero{n}", 10 + n) for n in range(20)))
    saved = game.save()
    assert refusal(game, "odds", tokens=sorted(game.scene.tokens), path=[[10, 10], [190, 190]] * 5).startswith(
        "too-large"
    )
    assert game.save() == saved


def test_too_much_walking_by_guards_is_refused():
    game = hall(rogue(speed=1), *(guard(f"guard{n}", duty={"route": [[10, 5], [190, 5]]}, senses={}) for n in range(6)))
    assert refusal(game, "odds", tokens=["rogue"], path=PAST).startswith("too-large: `odds` may follow 5,000 steps")


class Fistful(TwoStrikes):
    name = "fistful"

    def hide(self, hider, dice, total, ability, skill):
        return Roll(sum(dice.roll("hide", 20, 10)))


def test_too_many_dice_are_refused(house_rules):
    game = hall(rogue(), ruleset=Fistful.name)
    assert refusal(game, "odds", tokens=["rogue"], path=PAST, hide=True).startswith("too-large: `odds` may try")


def test_a_trigger_that_waits_for_a_found_thing_to_be_near_makes_it_an_estimate():
    pit = {"id": "pit", "kind": "trap", "at": [50, 105], "concealment": 12}
    when = {"event": "came-within", "subject": "pit", "distance": 10, "level": "seen"}
    game = hall(
        rogue(), ruleset="pf2e", ambient="bright", objects=[pit], triggers=[{"id": "t", "when": when, "do": [LAMP]}]
    )
    assert do(game, "odds", tokens=["rogue"], path=PAST).data["exact"] is False
