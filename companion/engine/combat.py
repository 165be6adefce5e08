"""Attacks, surprise, and the passing of rounds and outings."""

import math
import zlib
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from companion.engine import knowledge, stealth
from companion.engine.journal import LEVEL
from companion.engine.rolls import own_dice
from companion.engine.stage import group_of
from companion.engine.turn import Turn
from companion.facts import Cover
from companion.rules.model import Act, Aim, Exposure, Level, Perception, Threat
from protocol.base import Json, Point
from protocol.commands import Attack, EndCombat, NewOuting, NextRound, Noise, StartCombat
from protocol.errors import Refusal
from protocol.scene import Token

_AMBUSH_SECONDS = 3600
"""An attack longer ago than this was not the start of the combat now being declared."""


def attack(turn: Turn, command: Attack) -> Json:
    scene, stage = turn.scene, turn.stage
    token = scene.in_play(command.token)
    slot = scene.slots[token.id]
    if command.target == token.id:
        raise Refusal("invalid", "target: a creature cannot attack itself.")
    if command.at is not None:
        target, at = _occupant(turn, command.at, token), command.at
        aim = Aim(Level.AWARE, Perception(), False, False, True, command.ranged)
    else:
        target = scene.in_play(str(command.target))
        at, view = target.at, stage.view(slot, scene.slots[target.id])[1]
        unseen = scene.level(target.id, token.id) < Level.SEEN
        peeked = target.id in scene.tables["peeks"].get(token.id, ())
        aim = Aim(scene.level(token.id, target.id), view, unseen, peeked, False, command.ranged)
    report = stage.system.attack(stage.member(slot), aim).plain()
    if not scene.play.get("round") and not _first_attack(turn, [group_of(token)]):
        _note_who_has_noticed(turn, group_of(token))
    event = {"type": "attack-made", "token": token.id, "at": list(at), "mode": report["mode"]}
    turn.tell(event | {"target": target.id} if target else event)
    witnesses = [
        other
        for other, profile in stage.profiles.items()
        if stage.groups[other] != stage.groups[slot]
        and profile.creature.conscious
        and (stage.things[other] is target or stage.view(other, slot)[0].cover is not Cover.TOTAL)
    ]
    if stealth.act(turn, token, Act("attack", command.ranged, command.hit), witnesses) is not Exposure.NONE:
        knowledge.alert(turn, stealth.hearers(turn, Noise(scene=scene.id, token=token.id), token), slot, "noise")
    return report | {"target": target.id} if target and aim.guessed else report


def _occupant(turn: Turn, at: Point, attacker: Token) -> Token | None:
    inside = [
        token
        for token in turn.scene.tokens.values()
        if not token.staged
        and token is not attacker
        and max(abs(token.at[0] - at[0]), abs(token.at[1] - at[1])) <= token.size / 2
    ]
    return min(inside, key=lambda token: (math.dist(token.at, at), token.id), default=None)


def _note_who_has_noticed(turn: Turn, group: str) -> None:
    """At a group's first attack, keep a bit for each pair that is located or seen, for `start-combat`."""
    journal, count = turn.scene.journal, max(turn.scene.slots.values()) + 1
    bits = zlib.compress(np.packbits(journal.cells[:count, :count] & Level.LOCATED).tobytes(), 1)
    turn.set("ambushes", group, [turn.count("clock"), turn.transaction.now, journal.ids[:count], bits])


def _first_attack(turn: Turn, groups: Iterable[str]) -> list[Any] | None:
    """The record of the earliest recent attack by any of these groups."""
    records = (turn.scene.tables["ambushes"].get(group) for group in groups)
    return min((r for r in records if r and turn.transaction.now - r[1] <= _AMBUSH_SECONDS), default=None)


def _had_noticed(turn: Turn, tokens: list[Token]) -> NDArray[np.bool_]:
    """Among these tokens, who had whom located or seen before the first attack."""
    scene = turn.scene
    slots = [scene.slots[token.id] for token in tokens]
    noticed: NDArray[np.bool_] = scene.journal.cells[np.ix_(slots, slots)] & LEVEL >= Level.LOCATED
    if first := _first_attack(turn, knowledge.group_keys(tokens)):
        ids, bits = first[2:]
        then = np.unpackbits(np.frombuffer(zlib.decompress(bits), np.uint8), count=len(ids) ** 2).reshape(
            len(ids), len(ids)
        )
        old_slots = {id: slot for slot, id in enumerate(ids)}
        present = [i for i, token in enumerate(tokens) if token.id in old_slots]
        old = [old_slots[tokens[i].id] for i in present]
        noticed[np.ix_(present, present)] = then[np.ix_(old, old)]
    return noticed


def start_combat(turn: Turn, command: StartCombat) -> Json:
    scene, stage = turn.scene, turn.stage
    if command.tokens is None:
        ids = [id for id, token in scene.tokens.items() if not token.staged and not token.bystander]
    else:
        ids = command.tokens
    tokens = [token for id in sorted(set(ids)) if "dead" not in (token := scene.in_play(id)).conditions]
    groups = stage.groups[[scene.slots[token.id] for token in tokens]]
    noticed = (_had_noticed(turn, tokens) & (groups[:, None] != groups)).any(axis=1)
    sides: dict[frozenset[str], set[str]] = {}
    for token in tokens:
        sides.setdefault(frozenset(token.conditions), set()).add(group_of(token))
    creatures = []
    for token, alerted in zip(tokens, noticed.tolist(), strict=True):
        foes = [conditions for conditions, having in sides.items() if having != {group_of(token)}]
        member, dice = stage.member(scene.slots[token.id]), own_dice(turn, token, "surprise")
        hiding = scene.hides.get(token.id)
        surprised, summary = stage.system.surprise(member, Threat(alerted, foes, hiding and hiding.roll), dice)
        creatures.append({"token": token.id, "surprised": surprised, "summary": summary})
    _set_round(turn, 1)
    turn.tell({"type": "combat-started", "creatures": creatures}, *(token.id for token in tokens))
    return {"creatures": creatures}


def _set_round(turn: Turn, number: int | None) -> None:
    turn.set("play", "round", number)
    for group in list(turn.scene.tables["ambushes"]):
        turn.set("ambushes", group, None)
    turn.count("allowed")


def next_round(turn: Turn, command: NextRound) -> Json:
    _set_round(turn, turn.scene.play.get("round", 0) + 1)
    return {}


def end_combat(turn: Turn, command: EndCombat) -> Json:
    _set_round(turn, None)
    return {}


def new_outing(turn: Turn, command: NewOuting) -> Json:
    turn.count("outing")
    turn.count("allowed")
    for id in turn.scene.hides:
        turn.stage.rejudge(id)
    return {}
