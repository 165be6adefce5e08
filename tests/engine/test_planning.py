"""The GM's previews: the hiding map and what-if."""

import itertools

import pytest

from companion import Refusal
from tests.games import SYSTEMS, Author
from tests.helpers import do, new_game

GUARD = {"id": "guard", "at": [2.5, 2.5], "group": "watch"}
ROGUE = {"id": "rogue", "at": [150, 150]}
STRIP = {"token": "rogue", "group": "watch", "origin": [5, 0], "columns": 14, "rows": 1}


def test_the_map_gives_the_total_needed():
    game = new_game(ambient="dim", tokens=[GUARD | {"stats": {"passive": 14}}, ROGUE])
    # Arm's length is plain view; then 14 - 5 for dim light, the hider keeping ties; past 60 ft, no contest.
    assert do(game, "hiding-map", **STRIP).data == {"kind": "total", "squares": ["exposed", *[9] * 11, "safe", "safe"]}


def test_the_map_asks_for_no_less_than_a_hide_check_needs():
    bushes = {"id": "bushes", "polygon": [[10, -5], [90, -5], [90, 10], [10, 10]], "cover": "three-quarters"}
    game = new_game(ruleset="dnd5e-2024", ambient="dim", zones=[bushes], tokens=[GUARD, ROGUE])
    assert do(game, "hiding-map", **STRIP).data["squares"] == ["exposed", *[15] * 13]


def test_under_the_2024_rules_dim_light_alone_is_nowhere_to_hide():
    game = new_game(ruleset="dnd5e-2024", ambient="dim", tokens=[GUARD, ROGUE])
    assert do(game, "hiding-map", **STRIP).data["squares"] == ["exposed"] * 14


def test_the_map_gives_odds_where_observers_roll():
    guards = [GUARD | {"id": id, "stats": {"perception": 10}} for id in "ab"]
    game = new_game(ruleset="perception-score", ambient="dim", tokens=[*guards, ROGUE])
    # Each guard notices one time in four, so both miss nine times in sixteen.
    assert do(game, "hiding-map", **STRIP).data == {"kind": "odds", "squares": ["exposed", *[56] * 11, "safe", "safe"]}


@pytest.mark.parametrize("ruleset", ["perception-dc", "dnd5e-2014", "necrocarcerus"])
def test_the_map_agrees_with_really_hiding_there(ruleset):
    things = Author(4, ruleset, groups=("watch", "watch")).things()
    del things["triggers"]
    watchers = [token | {"bystander": False} for token in things["tokens"]]
    game = new_game(ruleset=ruleset, ambient="dim", **things | {"tokens": [*watchers, ROGUE]})
    grid = {"origin": [0, 0], "columns": 6, "rows": 6, "size": 12.5}
    squares = do(game, "hiding-map", token="rogue", group="watch", **grid).data["squares"]

    def found(at, total):
        put = {"type": "put", "tokens": [{"id": "rogue", "at": at, "hide": total}]}
        return any(e.get("subject") == "rogue" for e in do(game, "what-if", command=put).data["events"])

    assert len(set(squares)) > 1
    for (row, column), need in zip(itertools.product(range(6), repeat=2), squares, strict=True):
        at = [12.5 * (column + 0.5), 12.5 * (row + 0.5)]
        if isinstance(need, int):
            assert (found(at, need - 1), found(at, need)) == (True, False)
        else:
            assert found(at, 100 if need == "exposed" else -20) == (need == "exposed")


def test_what_if_says_who_would_notice_whom_and_where():
    game = new_game(ambient="dark", tokens=[GUARD | {"light": {"bright": 20}}, ROGUE | {"at": [62.5, 2.5], "hide": 30}])
    preview = do(game, "what-if", command={"type": "move", "token": "guard", "path": [[102.5, 2.5]]}).data
    assert [(event["subject"], event["observer_at"]) for event in preview["events"]] == [("rogue", [42.5, 2.5])]
    assert preview["shifts"] == [{"observer": "guard", "subject": "rogue", "level": "seen", "was": "unaware"}]
    assert game.level("guard", "rogue") == "unaware"


def squares_and_refusals(game, token, group, origin, side, size):
    """Yields each square's place, what the map says of it, and whether `hide` is refused to a token put there."""
    grid = {"origin": origin, "columns": side, "rows": side, "size": size}
    squares = do(game, "hiding-map", token=token, group=group, **grid).data["squares"]
    for (row, column), square in zip(itertools.product(range(side), repeat=2), squares, strict=True):
        at = [origin[0] + size * (column + 0.5), origin[1] + size * (row + 0.5)]
        commands = [{"type": "put", "tokens": [{"id": token, "at": at}]}, {"type": "hide", "token": token}]
        try:
            do(game, "what-if", command={"type": "batch", "commands": commands})
        except Refusal as refusal:
            assert refusal.code == "cannot-hide"
            yield at, square, True
        else:
            yield at, square, False


@pytest.mark.parametrize("ruleset", SYSTEMS)
def test_the_map_never_offers_a_square_where_hide_is_refused(ruleset):
    outcomes = set()
    for seed in range(6):
        author = Author(seed, ruleset, groups=("watch", "rivals", None))
        document = author.document("s") | {"triggers": []}
        document["tokens"][0] |= {"group": "watch"}
        game = new_game(**document | {"tokens": [*document["tokens"], author.token("rogue") | {"group": None}]})
        for word in ({"type": "conceal"}, {"type": "reveal"}, {"type": "reveal", "lasting": True}):
            if author.chance(0.3) and game.scene.is_in_play(subject := author.pick()):
                do(game, **word, observer="rogue", subject=subject)
        # The squares' centres are on the grid that the walls are on.
        for at, square, refused in squares_and_refusals(game, "rogue", "watch", [0, 0], 8, 10):
            assert square == "exposed" or not refused, (seed, at)
            outcomes.add((square == "exposed", refused))
    assert {(True, True), (False, False)} <= outcomes


@pytest.mark.parametrize("ruleset", SYSTEMS)
def test_a_square_hidden_from_the_group_is_not_offered_if_another_foe_has_it_in_plain_view(ruleset):
    wall = {"id": "wall", "a": [20, -500], "b": [20, 500]}
    game = new_game(ruleset=ruleset, walls=[wall], tokens=[GUARD, ROGUE, {"id": "cook", "at": [60, 60]}])
    assert {each[1:] for each in squares_and_refusals(game, "rogue", "watch", [40, 40], 2, 5)} == {("exposed", True)}
    do(game, "remove", ids=["cook"])
    assert {each[1:] for each in squares_and_refusals(game, "rogue", "watch", [40, 40], 2, 5)} == {("safe", False)}


@pytest.mark.parametrize("ruleset", SYSTEMS)
def test_the_map_says_which_squares_only_another_group_rules_out(ruleset):
    """A wall parts two bright rooms. The first square is in the guard's, and the second in the cook's."""
    wall = {"id": "wall", "a": [20, -500], "b": [20, 500]}
    game = new_game(ruleset=ruleset, walls=[wall], tokens=[GUARD, ROGUE, {"id": "cook", "at": [40, 10]}])
    squares = {"token": "rogue", "origin": [0, 0], "columns": 2, "rows": 1, "size": 20}
    for group, others in (("watch", [1]), ("cook", [0])):
        answer = do(game, "hiding-map", group=group, **squares).data
        assert (answer["squares"], answer["seen_by_others"]) == (["exposed"] * 2, others)
    do(game, "put", tokens=[{"id": "rogue", "at": [30, 10]}])
    assert do(game, "hide", token="rogue", force=True).data["hidden"]


def test_the_map_says_which_squares_are_felt_through_a_wall():
    """The squares are 5, 10, 15 and 20 ft from the guard, and all but the first are behind the wall."""
    wall = {"id": "wall", "a": [10, -500], "b": [10, 500]}
    game = new_game(walls=[wall], tokens=[GUARD | {"senses": {"tremorsense": 15}}, ROGUE])
    answer = do(game, "hiding-map", **STRIP | {"columns": 4}).data
    assert answer == {"kind": "total", "squares": ["exposed", "exposed", "exposed", "safe"], "felt": [1, 2]}


@pytest.mark.parametrize(("start", "square"), [([30, 120], "safe"), ([120, 30], "exposed")])
def test_a_square_on_a_wall_is_judged_on_the_side_where_the_token_would_stand(start, square):
    slant = {"id": "slant", "a": [-200, -200], "b": [200, 200]}
    game = new_game(walls=[slant], tokens=[GUARD | {"at": [120, 10]}, ROGUE | {"at": start, "size": 0.1}])
    assert [each[1] for each in squares_and_refusals(game, "rogue", "watch", [45, 45], 1, 5)] == [square]


def test_a_tail_in_the_crowd_whom_the_token_has_not_noticed_does_not_make_a_square_usable():
    tail = {"id": "tail", "at": [60, 20], "conditions": ["tailing", "blinded"], "hide": True}
    wall = {"id": "wall", "a": [20, -500], "b": [20, 500]}
    game = new_game(
        ruleset="perception-score", walls=[wall], tokens=[GUARD, ROGUE, {"id": "cook", "at": [60, 60]}, tail]
    )
    assert {each[1:] for each in squares_and_refusals(game, "rogue", "watch", [40, 40], 2, 5)} == {("exposed", True)}


@pytest.mark.parametrize("staged", [False, True])
def test_the_dead_are_offered_no_square(staged):
    game = new_game(ambient="dark", tokens=[GUARD, ROGUE | {"conditions": ["dead"], "staged": staged}])
    assert set(do(game, "hiding-map", **STRIP).data["squares"]) == {"exposed"}
