"""Keeping the roster and the scenes in step, as part of the transaction that changed either.

Invariants, for every scene that can open:

- A hero's token has the roster's figures and seats. An edit to either is carried to the other, and to its other tokens.
- A hero is in play in at most one scene. It may also stand in any that are being prepared, or be staged.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Protocol

from companion.game import Game, Result
from companion.roster import Character
from companion.server.campaign import Campaign
from companion.server.hosted import CannotOpen
from companion.store.interface import SceneSummary


class _Work(Protocol):
    """A `Transaction`."""

    campaign: Campaign

    def game(self, id: str) -> Game: ...

    def edit(self, id: str, change: Callable[[Game], Result]) -> None: ...

    def save_character(self, id: str, character: Character | None) -> None: ...


def follow_scenes(
    work: _Work, results: Sequence[Result], before: Mapping[str, SceneSummary], *, undoable: bool
) -> None:
    """After a command. `before` has the summaries, as they were, of the scenes whose results are `edited`."""
    scenes = work.campaign.scenes
    travelled = {hero for id, was in before.items() for hero in was.heroes.keys() - scenes[id].summary.heroes.keys()}
    edited_in = {
        hero: result.scene
        for result in results
        if result.edited
        for hero in (travelled | result.heroes_edited) & scenes[result.scene].summary.heroes.keys()
    }
    edited = {hero for hero, scene in sorted(edited_in.items()) if _take_from(work, scene, hero)}
    for result in results:
        _keep_order(work, result.scene, result.heroes_reordered)
    for id, was in before.items():
        if not scenes[id].summary.heroes:
            continue
        if undoable:  # Otherwise a hero that the roster lacks was deleted, and undo has brought its token back.
            _adopt(work, id)
            edited |= _keep_seats(work, id, was)
        with suppress(CannotOpen):
            _bring_into_line(work, id, scenes[id].summary.heroes)
        for other, heroes in _in_play_elsewhere(work, id, set(scenes[id].summary.in_play) - set(was.in_play)).items():
            with suppress(CannotOpen):
                _call_away(work, heroes, other, id, together=undoable)
    follow_roster(work, edited)


def follow_new_scene(work: _Work, id: str) -> None:
    """Its heroes stay where they are in play. Strangers join the roster, resting if it already has a party."""
    summary = work.campaign.scenes[id].summary
    _adopt(work, id, resting=any(each.hero for each in work.campaign.characters.values()))
    _bring_into_line(work, id, summary.heroes)
    for other, heroes in _in_play_elsewhere(work, id, set(summary.in_play)).items():
        with suppress(CannotOpen):
            _call_away(work, heroes, id, other, together=False)


def follow_roster(work: _Work, heroes: set[str]) -> None:
    """After these have changed on the roster, or left it. A scene that cannot open follows at its next edit."""
    for id, scene in work.campaign.scenes.items() if heroes else ():
        gone = heroes.intersection(scene.summary.called_away) - work.campaign.characters.keys()
        if concerned := gone | heroes.intersection(scene.summary.heroes):
            with suppress(CannotOpen):
                _bring_into_line(work, id, concerned)


def _call_away(work: _Work, heroes: set[str], scene: str, to: str, *, together: bool) -> None:
    destination, now = work.game(to), work.campaign.clock()
    work.edit(scene, lambda game: game.call_away(heroes, destination, now, together=together))


def _take_from(work: _Work, scene: str, hero: str, *, resting: bool = False) -> bool:
    """Put a hero on the roster as a scene has it. Says whether that changed anything."""
    game, old = work.game(scene), work.campaign.characters.get(hero)
    token = work.campaign.scenes[scene].summary.heroes[hero]
    figures, seats = game.figures(token), game.scene.holders.get(token, ())
    if not (old and old.hero):
        seats = work.campaign.seats.with_party_watchers(seats)
    if old and old.hero and old.seats == seats and old.under(game.ruleset).plain() == figures.plain():
        return False
    resting, order = (old.resting, old.order) if old else (resting, game.scene.tokens[token].order)
    new = Character(figures=figures, ruleset=game.ruleset, seats=seats, resting=resting, order=order)
    work.save_character(hero, new)
    return True


def _keep_order(work: _Work, scene: str, heroes: frozenset[str]) -> None:
    """Note these heroes' places, for the next scene. Their tokens in others keep the places that they have."""
    characters, tokens = work.campaign.characters, work.campaign.scenes[scene].summary.heroes
    for id in sorted(heroes & tokens.keys() & characters.keys()):
        order = work.game(scene).scene.tokens[tokens[id]].order
        work.save_character(id, characters[id].model_copy(update={"order": order}))


def _keep_seats(work: _Work, scene: str, was: SceneSummary) -> set[str]:
    """A held token that has become a hero brings its seats. Gives the heroes that gained any."""
    gained = set()
    for id, token in work.campaign.scenes[scene].summary.heroes.items():
        seats = {seat for seat, tokens in was.holdings.items() if token in tokens and token not in was.heroes.values()}
        if (hero := work.campaign.characters.get(id)) and hero.hero and not seats.issubset(hero.seats):
            work.save_character(id, hero.model_copy(update={"seats": tuple(sorted(seats.union(hero.seats)))}))
            gained.add(id)
    return gained


def _adopt(work: _Work, scene: str, *, resting: bool = False) -> None:
    for hero in sorted(work.campaign.scenes[scene].summary.heroes.keys() - work.campaign.characters.keys()):
        with suppress(CannotOpen):
            _take_from(work, scene, hero, resting=resting)


def _bring_into_line(work: _Work, scene: str, heroes: Iterable[str]) -> None:
    characters = work.campaign.characters
    if wanted := {id: each if (each := characters.get(id)) and each.hero else None for id in sorted(heroes)}:
        now = work.campaign.clock()
        work.edit(scene, lambda game: game.follow_roster(wanted, now))


def _in_play_elsewhere(work: _Work, scene: str, heroes: set[str]) -> dict[str, set[str]]:
    others = (other for other in work.campaign.scenes.values() if other.id != scene) if heroes else ()
    return {other.id: there for other in others if (there := heroes.intersection(other.summary.in_play))}
