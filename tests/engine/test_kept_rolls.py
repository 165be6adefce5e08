"""A player cannot search or hide until the dice are kind, and the GM hears of every try."""

import pytest

from companion import Game
from tests.games import SYSTEMS
from tests.helpers import SEAT, across, detections, do, new_game, play, refusal, told

EVERY_SYSTEM = pytest.mark.parametrize("ruleset", SYSTEMS)
MIRA = {"id": "mira", "name": "Mira", "at": [50, 50], "group": "party"}
# By system: the face on which a search fails, the face on which it succeeds, and a total that is missed in passing.
FACES = dict.fromkeys(SYSTEMS[:4], (2, 19, 16)) | {
    "perception-score": (20, 1, None),
    "per-netbook": (20, 1, None),
    "necrocarcerus": (1, 6, 4),
    "alacrity": (99, 2, None),
}
RENEWALS = [
    {"type": "allow-rolls"},
    {"type": "allow-rolls", "tokens": ["mira"]},
    {"type": "next-round"},
    {"type": "new-outing"},
]


def kinds_told(result):
    return [event["type"] for event in told(result, seat=SEAT)]


def queue(game, face):
    do(game, "queue-rolls", faces=[face] * 8, replace=True)


def hidden_near_mira(ruleset, kind, **scene):
    """One hidden thing, 20 ft off, which she has missed in passing."""
    game = new_game(["mira"], ruleset=ruleset, tokens=[MIRA], **scene)
    hide(game, kind)
    return game


def hide(game, kind, id="it", y=50):
    bad, _, total = FACES[game.ruleset]
    bush = {"id": "bush", "polygon": [[65, 0], [75, 0], [75, 99], [65, 99]], "cover": "three-quarters"}
    things = {
        "door": {"walls": [{"id": id, "a": [70, y - 5], "b": [70, y], "door": "closed", "secret": True}]},
        "trap": {"objects": [{"id": id, "at": [70, y], "kind": "trap"}]},
        "creature": {"tokens": [{"id": id, "at": [70, y], "hide": total or True}], "zones": [bush]},
    }[kind]
    if kind != "creature":
        next(iter(things.values()))[0]["concealment"] = total
    queue(game, bad)
    assert detections(do(game, "put", **things)) == []


def search(game, lucky, **fields):
    """What Mira's player finds, on dice that would or would not find it."""
    queue(game, FACES[game.ruleset][lucky])
    return [event["subject"] for event in detections(play(game, "search", token="mira", **fields))]


@EVERY_SYSTEM
@pytest.mark.parametrize("kind", ["door", "trap", "creature"])
def test_neither_shuffling_nor_aiming_nor_a_restart_buys_a_second_search(ruleset, kind):
    game = hidden_near_mira(ruleset, kind)
    assert search(game.copy(), lucky=True) == ["it"]
    assert search(game, lucky=False) == []
    for at in ([55, 50], [50, 60], [20, 50], [50, 50]):
        play(game, "move", token="mira", path=[at])
        assert search(game, lucky=True) == []
    assert search(game, lucky=True, at=[70, 50]) == search(game, lucky=True, group=True) == []
    assert search(Game.load(game.save()), lucky=True) == []


@EVERY_SYSTEM
@pytest.mark.parametrize("renewal", RENEWALS)
def test_the_gm_or_a_new_round_allows_one_more_search(ruleset, renewal):
    game = hidden_near_mira(ruleset, "door")
    assert search(game, lucky=False) == []
    game.apply(renewal)
    assert search(game.copy(), lucky=True) == ["it"]
    assert search(game, lucky=False) == search(game, lucky=True) == []


def test_allowing_another_token_new_rolls_allows_this_one_none():
    game = hidden_near_mira("perception-dc", "door")
    do(game, "put", tokens=[{"id": "borin", "at": [190, 190]}])
    search(game, lucky=False)
    do(game, "allow-rolls", tokens=["borin"])
    assert search(game, lucky=True) == []


@EVERY_SYSTEM
def test_a_trip_downstairs_buys_no_second_search(ruleset):
    game, cellar = hidden_near_mira(ruleset, "door"), new_game(id="cellar", ruleset=ruleset)
    search(game, lucky=False)
    across([game, cellar], "transfer", tokens=["mira"], to="cellar", at=[5, 5])
    queue(game, FACES[ruleset][0])
    across([cellar, game], "transfer", tokens=["mira"], to="s", at=[55, 50])
    assert search(game, lucky=True) == []


@EVERY_SYSTEM
def test_a_roll_is_kept_only_against_what_that_search_could_sense(ruleset):
    game = hidden_near_mira(ruleset, "trap")
    hide(game, "trap", "far", y=150)
    search(game, lucky=False)
    hide(game, "trap", "later", y=55)
    assert search(game, lucky=True) == ["later"]
    queue(game, FACES[ruleset][0])
    play(game, "move", token="mira", path=[[50, 150]])
    assert search(game, lucky=True) == ["far"]


@EVERY_SYSTEM
def test_a_new_hide_is_searched_for_afresh(ruleset):
    game = hidden_near_mira(ruleset, "creature")
    search(game, lucky=False)
    hide(game, "creature")
    assert search(game, lucky=True) == ["it"]


@EVERY_SYSTEM
def test_each_of_the_gms_searches_is_a_new_roll(ruleset):
    game = hidden_near_mira(ruleset, "door")
    search(game, lucky=False)
    queue(game, FACES[ruleset][1])
    assert [find["subject"] for find in do(game, "search", token="mira").data["found"]] == ["it"]


@EVERY_SYSTEM
def test_the_gms_search_with_her_token_does_not_wipe_the_players_roll(ruleset):
    game = hidden_near_mira(ruleset, "door")
    search(game, lucky=False)
    assert do(game, "search", token="mira").data["found"] == []
    assert search(game, lucky=True) == []


@EVERY_SYSTEM
def test_a_players_totals_are_the_same_whether_or_not_anything_is_hidden(ruleset):
    def results(game):
        do(game, "queue-rolls", faces=[], replace=True)
        return [(r.data, told(r, seat=SEAT)) for r in (play(game, "search", token="mira") for _ in range(8))]

    game, empty = hidden_near_mira(ruleset, "trap"), new_game(["mira"], ruleset=ruleset, tokens=[MIRA])
    for each in (game, empty):
        search(each, lucky=False)
    assert results(game) == results(empty)


@pytest.mark.parametrize("ruleset", SYSTEMS[:3])
def test_the_player_gets_a_fresh_total_and_the_gm_the_one_that_was_used(ruleset):
    game = hidden_near_mira(ruleset, "door")
    search(game, lucky=False)
    queue(game, 19)
    result = play(game, "search", token="mira")
    (made,) = told(result, "search-made")
    assert (result.data, kinds_told(result)) == ({"total": 19, "found": []}, ["own-roll"])
    assert (made["total"], [(miss["subject"], miss["total"]) for miss in made["missed"]]) == (2, [("it", 2)])
    assert "keeps the roll of its first search" in made["missed"][0]["summary"]


def test_a_trusted_player_cannot_raise_a_total_by_searching_again():
    game = hidden_near_mira("perception-dc", "door", options={"trust_totals": True})
    assert [play(game, "search", token="mira", total=total).data["found"] for total in (3, 25)] == [[], []]


@pytest.mark.parametrize("old", SYSTEMS)
@pytest.mark.parametrize("new", ["perception-dc", "pf2e", "necrocarcerus", "alacrity"])
def test_a_roll_kept_under_other_rules_does_not_count(old, new):
    game = hidden_near_mira(old, "door")
    search(game, lucky=False)
    queue(game, FACES[new][0])
    changes = [{"type": "put", "walls": [{"id": "it", "concealment": 30}]}, {"type": "set-scene", "ruleset": new}]
    do(game, "batch", commands=changes)
    do(game, "put", walls=[{"id": "it", "concealment": FACES[new][2]}])
    assert search(game, lucky=True) == ["it"] * (old != new)


@EVERY_SYSTEM
def test_a_player_may_aim_a_search_30_ft_from_its_edge_and_the_gm_anywhere(ruleset):
    game = new_game(["mira"], ruleset=ruleset, tokens=[MIRA])
    assert play(game, "search", token="mira", at=[82.5, 50]).data["found"] == []
    assert refusal(game, "search", SEAT, token="mira", at=[83, 50]).startswith("forbidden")
    assert told(do(game, "search", token="mira", at=[190, 50]), "search-made")[0]["at"] == [190, 50]


@EVERY_SYSTEM
@pytest.mark.parametrize("kind", ["door", "trap", "creature"])
def test_the_gm_alone_hears_of_every_search_and_why_it_failed(ruleset, kind):
    game = hidden_near_mira(ruleset, kind)
    for _ in range(2):
        result = play(game, "search", token="mira")
        ((miss,),) = [made["missed"] for made in told(result, "search-made")]
        assert (miss["observer"], miss["subject"], kinds_told(result)) == ("mira", "it", ["own-roll"])
        assert str(FACES[ruleset][0]) in miss["summary"]
        assert result.data.keys() == {"total", "found"}
    do(game, "allow-rolls")
    queue(game, FACES[ruleset][1])
    (made,) = told(play(game, "search", token="mira"), "search-made")
    assert (made["found"], made["missed"]) == (["it"], [])


def test_a_search_in_dim_light_shows_the_lower_die_that_was_used():
    goblin = {"id": "goblin", "at": [90, 50], "hide": 14}
    game = new_game(ambient="dim", tokens=[MIRA, goblin])
    do(game, "queue-rolls", faces=[19, 7])
    result = do(game, "search", token="mira")
    (line,) = [made["line"] for made in told(result, "search-made")]
    assert (result.data["total"], line["text"]) == (7, "Mira searches (7) and finds nothing.")
    assert "dim light" in line["why"][0] and "Hide 14" in line["why"][0]


@pytest.mark.parametrize(
    ("things", "reason"),
    [
        ({}, "Nothing hidden is in its sight or hearing"),
        ({"objects": [{"id": "pit", "at": [150, 50], "concealment": 1}]}, "Beyond the 30 ft"),
        ({"objects": [{"id": "plot", "at": [60, 50]}]}, "no concealment to beat"),
    ],
)
def test_a_search_that_could_not_succeed_says_why(things, reason):
    (made,) = told(do(new_game(tokens=[MIRA], **things), "search", token="mira", total=30), "search-made")
    assert reason in made["line"]["why"][0]


# Hiding.

ROLLED_HIDES = pytest.mark.parametrize("ruleset", [name for name in SYSTEMS if FACES[name][2]])


def hide_total(game, face, **fields):
    """As the GM is told it."""
    queue(game, face)
    result = play(game, "hide", token="mira", **fields)
    (event,) = told(result, "creature-hid") + told(result, "hide-failed")
    return event["total"]


@ROLLED_HIDES
def test_a_players_hide_within_30_ft_of_an_earlier_try_keeps_its_roll(ruleset):
    game = new_game(["mira"], ruleset=ruleset, tokens=[MIRA])
    assert hide_total(game, 2) == 2
    for at in ([55, 50], [80, 50], [50, 20]):
        play(game, "move", token="mira", path=[at])
        assert hide_total(game, 6) == 2
    play(game, "move", token="mira", path=[[50, 85]])
    assert hide_total(game, 5) == 5


@ROLLED_HIDES
def test_a_try_elsewhere_does_not_wipe_the_roll_that_was_made_here(ruleset):
    game = new_game(["mira"], ruleset=ruleset, tokens=[MIRA])
    for at, face, total in (([50, 50], 2, 2), ([150, 50], 3, 3), ([55, 50], 6, 2), ([150, 55], 6, 3)):
        play(game, "move", token="mira", path=[at])
        assert hide_total(game, face) == total


@ROLLED_HIDES
@pytest.mark.parametrize("renewal", RENEWALS)
def test_the_gm_or_a_new_round_allows_one_more_hide(ruleset, renewal):
    game = new_game(["mira"], ruleset=ruleset, tokens=[MIRA])
    hide_total(game, 2)
    game.apply(renewal)
    assert [hide_total(game, 5), hide_total(game, 6)] == [5, 5]


@ROLLED_HIDES
def test_a_trip_downstairs_buys_no_second_hide(ruleset):
    game, cellar = new_game(["mira"], ruleset=ruleset, tokens=[MIRA]), new_game(id="cellar", ruleset=ruleset)
    hide_total(game, 2)
    across([game, cellar], "transfer", tokens=["mira"], to="cellar", at=[5, 5])
    across([cellar, game], "transfer", tokens=["mira"], to="s", at=[55, 50])
    assert hide_total(game, 6) == 2


def test_a_trusted_player_cannot_raise_a_total_by_attempting_again():
    game = new_game(["mira"], options={"trust_totals": True}, tokens=[MIRA])
    tries = [play(game, "attempt", token="mira", act="palm the key", total=total) for total in (5, 19)]
    assert [each.data["total"] for each in tries] == [5, 5]
    assert do(game, "attempt", token="mira", act="palm the key", total=19).data["total"] == 19


def test_a_trusted_player_cannot_raise_a_total_by_hiding_again():
    game = new_game(["mira"], options={"trust_totals": True}, tokens=[MIRA])
    assert [hide_total(game, 1, total=total) for total in (3, 25)] == [3, 3]


@pytest.mark.parametrize("ruleset", [name for name in SYSTEMS if not FACES[name][2]])
def test_where_only_observers_roll_hiding_again_does_not_make_them_roll_again(ruleset):
    bad, good, _ = FACES[ruleset]
    game = new_game(["mira"], ruleset=ruleset, ambient="dim", tokens=[MIRA, {"id": "guard", "at": [70, 50]}])

    def is_found(face):
        queue(game, face)
        return bool(detections(play(game, "hide", token="mira")))

    assert is_found(good)
    play(game, "move", token="mira", path=[[50, 60]])
    assert is_found(bad)
    do(game, "allow-rolls")
    assert not is_found(bad)


def test_the_gm_hears_of_a_hide_that_fails_outright_and_why():
    game = new_game(["mira"], ruleset="dnd5e-2024", tokens=[MIRA])
    queue(game, 14)
    result = play(game, "hide", token="mira")
    (failed,) = told(result, "hide-failed")
    assert (result.data["total"], result.data["hidden"], kinds_told(result)) == (14, False, ["own-roll"])
    assert (failed["total"], failed["line"]["text"]) == (14, "Mira fails to hide (14).")
    assert "under the DC of 15" in failed["summary"]
