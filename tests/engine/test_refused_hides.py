"""Whom a refused Hide names."""

import pytest

from companion import GameSet, Refusal
from companion.engine import Actor
from tests.helpers import SEAT, new_game, refusal

MIRA = {"id": "mira", "name": "Mira", "at": [5, 5], "group": "party", "senses": {"darkvision": 60}}
HOB = {"id": "hob", "name": "Hob", "label": "A hobgoblin", "at": [25, 5]}
SNIKT = {"id": "snikt", "name": "Snikt", "label": "A goblin", "at": [5, 25]}
LURKER = {"id": "lurker", "name": "Lurker", "at": [25, 25], "conditions": ["invisible"]}
OWL_EYES = {"senses": {"darkvision": 60}}


def why(game, seat=None):
    return refusal(game, "hide", seat, token="mira").removeprefix("cannot-hide: It is too exposed to hide. ")


def test_each_reader_gets_its_own_names_and_nobody_who_is_unseen():
    game = new_game(["mira"], tokens=[MIRA, HOB, SNIKT, LURKER])
    assert why(game) == "Hob and Snikt have it in view."
    assert why(game, SEAT) == "A goblin and a hobgoblin have it in view."


def test_a_creature_with_no_label_is_not_called_by_its_id():
    game = new_game(["mira"], tokens=[MIRA, {"id": "assassin", "at": [25, 5]}])
    assert why(game, SEAT) == "A creature has it in view."


@pytest.mark.parametrize(
    ("hob", "snikt", "named"), [(OWL_EYES, {}, "Hob has"), ({}, OWL_EYES, "Snikt has"), (OWL_EYES, OWL_EYES, "Hob and")]
)
def test_where_one_foe_is_enough_a_player_does_not_learn_which_sees_in_the_dark(hob, snikt, named):
    game = new_game(["mira"], ruleset="dnd5e-2024", ambient="dark", tokens=[MIRA, HOB | hob, SNIKT | snikt])
    assert why(game).startswith(named)
    assert why(game, SEAT) == "Of a goblin and a hobgoblin, at least one has it in view."


def test_a_crowd_is_counted():
    crowd = [{"id": f"g{n}", "name": f"Guard {n}", "at": [60, 10 * n]} for n in range(1, 9)]
    assert why(new_game(tokens=[MIRA, *crowd])) == "Guard 1, Guard 2, Guard 3, Guard 4 and 4 others have it in view."


def test_a_player_with_no_seat_is_given_no_names():
    games, player = GameSet([new_game(tokens=[MIRA, HOB])]), Actor(gm=False, tokens=frozenset(["mira"]))
    with pytest.raises(Refusal, match="from the creatures that it can see"):
        games.apply({"type": "hide", "scene": "s", "token": "mira"}, actor=player)
