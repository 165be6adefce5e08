"""Hiding, and the acts and sounds that give a hider away."""

import math
from collections.abc import Collection
from typing import Any

from companion.engine import contests, knowledge
from companion.engine.journal import EVER_SEEN, LEVEL
from companion.engine.judge import judge
from companion.engine.rolls import own_dice
from companion.engine.stage import eye_height, group_of
from companion.engine.state import Hiding
from companion.engine.turn import Turn
from companion.rules.model import Act, Exposure, Finding, Level, Phase, Roll
from protocol.base import Json
from protocol.commands import Hide, Noise, PointOut, Unhide
from protocol.errors import Refusal
from protocol.scene import Token

_HOW = {"attack": "Its attack gave it away", "search": "Searching gave it away", "door": "The door gave it away"}


def can_hide(token: Token) -> bool:
    return "dead" not in token.conditions and "unconscious" not in token.conditions


def hide(turn: Turn, command: Hide) -> Json:
    token, system = turn.scene.token(command.token), turn.stage.system
    if command.total is not None and not system.totals:
        raise Refusal("invalid", f"total: under `{system.name}` only observers roll, so a Hide has no total.")
    if not can_hide(token):
        raise Refusal("cannot-hide", "A creature that is dead or unconscious cannot hide.")
    if command.object is not None:
        roll = _hide_object(turn, token, command.object, command)
    else:
        if command.force:
            turn.set("tokens", token.id, token.model_copy(update={"cover": "three-quarters"}))
        elif not token.staged and not _may_hide(turn, turn.scene.slots[token.id]):
            raise Refusal("cannot-hide", "It is too exposed to hide from the creatures that it can see.")
        roll = start_hide(turn, token, command.total, command.ability, command.skill, force=command.force)
    return {
        "total": roll.total,
        "hidden": token.id in turn.scene.hides or command.object is not None,
        "summary": roll.summary or None,
    }


def _may_hide(turn: Turn, slot: int) -> bool:
    stage = turn.stage
    if stage.system.hides_openly(stage.profiles[slot].creature):
        return True
    seen = (turn.scene.journal.cells[slot] & LEVEL == Level.SEEN).nonzero()[0].tolist()
    foes = [other for other in seen if stage.groups[other] not in (0, stage.groups[slot])]
    return stage.system.may_hide([stage.view(foe, slot) for foe in foes])


def _hide_object(turn: Turn, token: Token, id: str, command: Hide) -> Roll:
    scene, thing = turn.scene, turn.scene.subject(id)
    if isinstance(thing, Token):
        raise Refusal("invalid", f"object: {id!r} is a token, not an object or a secret door.")
    creature, dice = turn.stage.roller(token), own_dice(turn, token, "hide-object")
    roll = turn.stage.system.hide(creature, dice, command.total, command.ability, command.skill)
    change: dict[str, Any] = {} if roll.total is None else {"concealment": roll.total}
    if id in scene.objects:
        change["known_to"] = tuple(dict.fromkeys((*scene.objects[id].known_to, token.group_name)))
    turn.set(str(scene.kind_of(id)), id, thing.model_copy(update=change))
    return roll


def start_hide(
    turn: Turn, token: Token, total: int | None, ability: str | None = None, skill: str | None = None, *, force: bool
) -> Roll:
    """Roll, and unless the roll fails and is not forced, begin a new Hide."""
    creature, dice = turn.stage.roller(token), own_dice(turn, token, "hide")
    roll = turn.stage.system.hide(creature, dice, total, ability, skill)
    if force:
        turn.set("ambushes", group_of(token), None)  # An earlier attack was not the first of this ambush.
    if force or not roll.failed:
        begin(turn, token, Hiding(roll, dice.occasion))
    else:
        end_hide(turn, token.id)
    return roll


def begin(turn: Turn, token: Token, hiding: Hiding) -> None:
    scene = turn.scene
    turn.set("hides", token.id, hiding)
    turn.set("peeks", token.id, None)
    turn.phases[scene.slots[token.id]] = Phase.HIDE
    event = {"type": "creature-hid", "token": token.id}
    turn.tell(event if hiding.roll.total is None else event | {"total": hiding.roll.total}, token.id)


def unhide(turn: Turn, command: Unhide) -> Json:
    end_hide(turn, turn.scene.token(command.token).id)
    return {}


def end_hide(turn: Turn, id: str) -> None:
    if id in turn.scene.hides:
        turn.set("hides", id, None)
        turn.tell({"type": "creature-unhid", "token": id}, id)


def act(turn: Turn, token: Token, what: Act, witnesses: Collection[int] | None = None) -> Exposure:
    """Apply an act's effect on its actor's Hide. `witnesses` place it by the act; by default, those who hear it."""
    scene, stage = turn.scene, turn.stage
    slot, hiding = scene.slots[token.id], scene.hides.get(token.id)
    turn.set("peeks", token.id, None)
    exposure = stage.system.exposure(stage.profiles[slot].creature, what) if hiding else Exposure.ENDS
    attack = what.kind == "attack"
    if exposure is Exposure.NONE or not (hiding or attack):
        return exposure
    foes = [other for other in stage.profiles if stage.groups[other] != stage.groups[slot]]
    if witnesses is None:
        witnesses = [other for other in foes if stage.view(other, slot)[1].heard]
    earlier = scene.journal.cells[:, slot] & LEVEL
    if attack or exposure is Exposure.LOCATED:
        knowledge.pin(turn, token.id, [stage.things[other].id for other in witnesses], Level.LOCATED)
    if exposure is Exposure.ENDS:
        turn.set("hides", token.id, None)
    judge(turn)
    if hiding:
        # The Hide is put back for a moment, as announcing a detection reads and spends it.
        hiding = scene.hides.get(token.id, hiding)
        turn.set("hides", token.id, hiding)
        fooled = [o for o in set(foes) & set(witnesses if attack else foes) if stage.things[o].id not in hiding.spent]
        cells = {stage.things[other].id: scene.journal.cells.item(other, slot) for other in fooled}
        detections = [
            (_given_away(id, cell, what), cell & ~EVER_SEEN)
            for id, cell in sorted(cells.items())
            if cell & LEVEL >= Level.LOCATED and (exposure is Exposure.ENDS or cell & LEVEL > earlier[scene.slots[id]])
        ]
        if detections and not hiding.blown:
            contests.announce(turn, token, detections, "attack" if attack else "noise")
        if exposure is Exposure.ENDS:
            end_hide(turn, token.id)
        judge(turn)
    return exposure


def _given_away(observer: str, cell: int, what: Act) -> Finding:
    level = Level(cell & LEVEL)
    summary = _HOW.get(what.kind, "The noise gave it away")
    return Finding(observer, level, "sight" if level is Level.SEEN else "hearing", summary)


def hearers(turn: Turn, noise: Noise, source: Token | None) -> list[int]:
    """Those who hear a noise, in order of id."""
    stage = turn.stage
    at = source.at if source else noise.at
    assert at is not None
    elevation = source.elevation if source else 0
    paths = stage.space.sound_paths(at, elevation + (eye_height(source) if source else 0), stage.system.carry(noise))
    found = []
    for slot in paths.nonzero()[0].tolist():
        if slot in stage.profiles and (listener := stage.token(slot)).id != noise.token:
            distance = max(math.dist((*listener.at, listener.elevation), (*at, elevation)) - listener.size / 2, 0)
            if stage.system.hears(stage.member(slot), noise, distance, bool(paths[slot] == 2)):
                found.append(slot)
    return sorted(found, key=lambda slot: stage.things[slot].id)


def noise(turn: Turn, command: Noise) -> Json:
    token = None if command.token is None else turn.scene.in_play(command.token)
    if token and "dead" in token.conditions:
        raise Refusal("invalid", "The dead make no sound. To have a noise come from there, give `at`.")
    heard = hearers(turn, command, token)
    if token:
        act(turn, token, Act(command.kind), heard)
    knowledge.alert(turn, heard, turn.scene.slots[token.id] if token else None, "noise", command.text)
    return {}


def point_out(turn: Turn, command: PointOut) -> Json:
    scene, stage = turn.scene, turn.stage
    token, subject = scene.in_play(command.token), scene.in_play(command.subject)
    if scene.level(token.id, subject.id) < Level.LOCATED:
        raise Refusal("invalid", "It can point out only a creature that it has located or seen itself.")
    slot = scene.slots[token.id]
    allies = [ally for ally in stage.allies(slot) if ally != slot and stage.view(ally, slot)[1].sight]
    knowledge.alert(turn, allies, scene.slots[subject.id], "ally")
    knowledge.pin(turn, subject.id, [stage.things[ally].id for ally in allies], Level.LOCATED)
    judge(turn)
    act(turn, token, Act("point-out"))
    return {}
