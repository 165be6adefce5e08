"""Gathering a scattered party. The porch is 25 ft square, with a doorway in the middle of its east wall."""

import math
import random
from itertools import combinations, pairwise

import pytest

from tests.helpers import do, new_game, refusal

CORNERS = [[35, 20], [35, 10], [10, 10], [10, 35], [35, 35], [35, 25]]
PORCH = [{"id": f"wall{n}", "a": a, "b": b} for n, (a, b) in enumerate(pairwise(CORNERS))]
DOOR = {"id": "door", "a": [35, 20], "b": [35, 25], "door": "closed"}
SQUARES = [(12.5 + 5 * x, 12.5 + 5 * y) for x in range(5) for y in range(5)]


def party(places, **fields):
    tokens = [{"id": f"h{n}", "at": at, "group": "party"} for n, at in enumerate(places)]
    return new_game(tokens=tokens + fields.pop("others", []), **fields), [token["id"] for token in tokens]


def places_of(game):
    tokens = do(game, "export-scene").data["document"]["tokens"]
    return [tuple(token["at"]) for token in sorted(tokens, key=lambda token: token["id"]) if token["id"][0] == "h"]


@pytest.mark.parametrize("seed", range(8))
def test_a_march_brings_nine_scattered_heroes_through_a_door_once_they_have_closed_up(seed):
    scattered = [(32.5, 22.5), *random.Random(seed).sample([at for at in SQUARES if at != (32.5, 22.5)], 8)]
    game, ids = party(scattered, walls=[*PORCH, DOOR | {"door": "open"}])

    def left_in_the_porch():
        places = do(game, "march", tokens=ids, path=[[77.5, 22.5]], route=True).data["at"]
        do(game, "undo")
        return [id for id, (x, _) in places.items() if x < 35]

    assert left_in_the_porch()
    assert do(game, "close-up", tokens=ids).data == {"halted": False, "shut_out": []}
    file = places_of(game)
    assert file[0] == scattered[0] and all(10 < x < 35 and 10 < y < 35 for x, y in file)
    assert all(math.dist(*pair) <= 5 for pair in pairwise(file))
    assert all(math.dist(*pair) > 4.98 for pair in combinations(file, 2))
    assert not left_in_the_porch()
    do(game, "undo")
    assert places_of(game) == scattered


def test_the_file_forms_on_the_side_that_they_come_from_and_round_others():
    # The second is nearest to the leader's west, but must come by the doorway, from the north.
    game, ids = party([(37.5, 32.5), (32.5, 32.5)], walls=PORCH)
    do(game, "close-up", tokens=ids)
    assert places_of(game)[1] == (37.5, 27.5)
    game, ids = party([(50, 50), (20, 40)], others=[{"id": "ox", "at": [45, 50]}])
    do(game, "close-up", tokens=ids)
    assert places_of(game)[1] == (50, 45)


def test_all_halt_when_one_springs_a_trap_on_the_way():
    pit = {"id": "pit", "kind": "trap", "at": [30, 50], "concealment": 40}
    game, ids = party([(80, 50), (20, 50), (10, 50)], objects=[pit])
    assert do(game, "close-up", tokens=ids).data["halted"]
    assert places_of(game) == [(80, 50), (30, 50), (20, 50)]


def test_one_that_is_shut_out_stays_and_the_rest_close_up():
    game, ids = party([(32.5, 22.5), (42.5, 22.5), (12.5, 22.5)], walls=[*PORCH, DOOR])
    assert do(game, "close-up", tokens=ids).data["shut_out"] == ["h1"]
    assert places_of(game) == [(32.5, 22.5), (42.5, 22.5), (27.5, 22.5)]


def test_it_is_refused_where_there_is_no_room():
    cell = pairwise([[10, 10], [15, 10], [15, 15], [10, 15], [10, 10]])
    game, ids = party([(12.5, 12.5)] * 2, walls=[{"id": f"w{n}", "a": a, "b": b} for n, (a, b) in enumerate(cell)])
    assert refusal(game, "close-up", tokens=ids).startswith("blocked: There is no room for a file")


def corridor(follower, others=()):
    """5 ft wide, with the leader at its dead end."""
    sides = pairwise([[0, 10], [100, 10], [100, 15], [0, 15]])
    walls = [{"id": f"w{n}", "a": a, "b": b} for n, (a, b) in enumerate(sides)]
    tokens = [{"id": "h0", "at": [97.5, 12.5]}, {"id": "h1", "at": [52.5, 12.5], **follower}, *others]
    game = new_game(tokens=tokens, walls=walls)
    do(game, "close-up", tokens=["h0", "h1"])
    return places_of(game)[1]


@pytest.mark.parametrize("how", [{"conditions": ["dead"]}, {"elevation": 60}])
def test_a_corpse_or_a_bird_takes_nobodys_place(how):
    assert corridor({}, [{"id": "crow", "at": [92.5, 12.5], **how}]) == (92.5, 12.5)


def test_a_large_follower_squeezes_into_a_corridor():
    assert corridor({"size": 10}) == (90, 12.5)
