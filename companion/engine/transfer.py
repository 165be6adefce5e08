"""Taking the stairs: tokens leave one scene and enter another, in one transaction."""

import itertools
import math
from collections.abc import Iterator

from companion.engine import editing, knowledge, stealth
from companion.engine.journal import LEVEL
from companion.engine.judge import settle
from companion.engine.rolls import occasion
from companion.engine.stage import group_of
from companion.engine.state import Hiding
from companion.engine.turn import Turn
from companion.rules.model import Level
from protocol import limits
from protocol.base import Json, Point
from protocol.commands import Transfer
from protocol.errors import Refusal
from protocol.scene import Token

_RINGS = 3


def transfer(turn: Turn, command: Transfer) -> Json:
    source, target = turn.scene, turn.transaction.open_scene(command.to)
    if target is source:
        raise Refusal("invalid", "to: that is the same scene; use `move` with `teleport`.")
    tokens = [source.token(id) for id in dict.fromkeys(command.tokens)]
    for token in tokens:
        if target.kind_of(token.id):
            raise Refusal("conflict", f"Scene {target.id!r} already has something with the id {token.id!r}.")
    target.stage.catch_up()
    there = turn.transaction.turn(target)
    old, new = source.header.ruleset, target.header.ruleset
    spots = _spots(there, tokens[0], command.at)
    arrivals = [
        editing.for_system(token, old, new).model_copy(update={"at": spot, "cover": None})
        for token, spot in zip(tokens, itertools.cycle(spots))
    ]
    editing.place(there, [("tokens", token) for token in arrivals])
    for token in arrivals:
        there.set("holders", token.id, source.holders.get(token.id))
        if old == new and (hiding := source.hides.get(token.id)):
            stealth.begin(there, token, Hiding(hiding.roll, occasion(there, token, "hide")))
    _remember_scene(turn, tokens)
    editing.take_out(turn, [token.id for token in tokens])
    settle(there)
    there.phases.clear()
    return {}


def _spots(turn: Turn, scout: Token, at: Point) -> list[Point]:
    """`at`, and then the free squares around it that can be walked to, nearest first."""
    scene, savepoint = turn.scene, turn.transaction.savepoint()
    taken = [token.at for token in scene.tokens.values()]
    editing.place(turn, [("tokens", Token(id=scout.id, at=at))])
    scene.stage.catch_up()
    slot, size = scene.slots[scout.id], scene.header.grid.size
    spots = [
        spot
        for spot in _around(at, size)
        if all(math.dist(spot, other) >= size / 2 for other in taken) and scene.stage.space.obstacles(slot, [spot])[0]
    ]
    turn.transaction.rollback(savepoint)
    scene.stage.catch_up()
    return [at, *spots]


def _around(at: Point, size: float) -> Iterator[Point]:
    offsets = sorted(itertools.product(range(-_RINGS, _RINGS + 1), repeat=2), key=lambda step: math.hypot(*step))
    spots = ((at[0] + dx * size, at[1] + dy * size) for dx, dy in offsets[1:])
    return (spot for spot in spots if max(map(abs, spot)) <= limits.COORDINATE)


def _remember_scene(turn: Turn, tokens: list[Token]) -> None:
    """Held tokens keep what they knew of those that they leave behind, for when they come back."""
    scene, stage = turn.scene, turn.stage
    for token in tokens:
        row = scene.journal.cells[scene.slots[token.id]]
        for slot in (row & LEVEL >= Level.AWARE).nonzero()[0].tolist() if token.id in scene.holders else ():
            if slot in stage.profiles and group_of(stage.token(slot)) != group_of(token):
                knowledge.remember(turn, token.id, stage.token(slot), int(row[slot]), turn.count("clock"))
