"""Whether an occurrence is the one that a trigger waits for."""

import dataclasses
from collections.abc import Iterator

import numpy as np

from companion.automation.index import Index, tags_of, whos_of
from companion.automation.occurrence import Occurrence
from companion.engine import Scene, Turn, contests
from companion.engine.rolls import StoredDice
from companion.facts import Lighting
from companion.geometry.body import Body
from companion.rules.model import Level, Phase
from protocol.scene import SceneObject, Token
from protocol.triggers import Trigger, When

_LIGHT_NAMES = {Lighting.BRIGHT: "bright", Lighting.DIM: "dim"}


def set_off(turn: Turn, index: Index, occurrence: Occurrence) -> Iterator[Trigger]:
    """The triggers that it sets off, in order of id. Each is judged after the one before has acted."""
    scene, token, subject = turn.scene, occurrence.token, occurrence.subject
    tags = tags_of(scene, subject) if subject else ()
    for trigger in index.find(occurrence.event, {subject, occurrence.name, None}, whos_of(token, tags)):
        current = scene.triggers.get(trigger.id)
        ready = current is not None and current.enabled and not is_spent(scene, trigger, token)
        if ready and _fits(scene, trigger.when, occurrence, tags) and _passes_difficulty(turn, trigger, token):
            yield trigger


def is_spent(scene: Scene, trigger: Trigger, token: Token | None) -> bool:
    """With no token concerned, once per token is once."""
    fired = scene.fired.get(trigger.id)
    if fired is None or trigger.fires == "always":
        return False
    return trigger.fires == "once" or token is None or token.id in fired


def _fits(scene: Scene, when: When, occurrence: Occurrence, tags: tuple[str, ...]) -> bool:
    token, (before, least) = occurrence.token, occurrence.closing
    crossing = when.event.endswith("-zone")
    asked = (
        (when.subject, occurrence.subject),
        (when.zone if crossing else when.name, occurrence.name),
        (when.level or when.state, occurrence.state),
        (when.observer, token and token.id),
        (when.group, token and token.group_name),
    )
    if any(wanted is not None and wanted != given for wanted, given in asked):
        return False
    if when.tag and when.tag not in tags and not (token and when.tag in token.tags):
        return False
    if when.distance is not None and not (least <= when.distance < before and _is_meant(scene, when, occurrence)):
        return False
    if when.light and not (token and _light_on(scene, token) == when.light):
        return False
    return crossing or not when.zone or (token is not None and when.zone in scene.stage.space.zones_at(token.at))


def _is_meant(scene: Scene, when: When, occurrence: Occurrence) -> bool:
    """A `came-within` with no subject is about creatures of other groups."""
    token, other = occurrence.token, scene.tokens.get(occurrence.subject or "")
    return bool(when.subject or (token and other and (other.group is None or other.group != token.group)))


def _slot_in_play(scene: Scene, token: Token | None) -> int | None:
    slot = scene.slots.get(token.id) if token else None
    return slot if slot in scene.stage.profiles else None


def _light_on(scene: Scene, token: Token) -> str | None:
    slot = _slot_in_play(scene, token)
    return None if slot is None else _LIGHT_NAMES.get(scene.stage.light_on(slot), "dark")


def _passes_difficulty(turn: Turn, trigger: Trigger, concerned: Token | None) -> bool:
    """The rule system's passive contest against a clue at the token's own feet."""
    if trigger.when.difficulty is None:
        return True
    stage, slot = turn.stage, _slot_in_play(turn.scene, concerned)
    if slot is None or (token := stage.token(slot)).bystander:
        return False
    packed = stage.space.survey(slot, Body(token.at, elevation=token.elevation), np.array([token.at], np.float64))
    facts, view = stage.view_of_point(slot, packed.item(0))
    if not view.level:
        return False
    key, memos = (token.id, trigger.id), turn.scene.tables["memos"]
    watcher = dataclasses.replace(
        contests.watcher(turn, slot, slot),
        facts=facts,
        view=view,
        level=Level.UNAWARE,
        dice=StoredDice(turn, *key, "passive", ""),
        memo=memos.get(key),
    )
    clue = contests.hidden(turn, SceneObject(id=trigger.id, at=token.at, concealment=trigger.when.difficulty))
    findings = stage.system.contest(contests.contest(turn, clue, [watcher], Phase.PASSIVE))
    if watcher.memo != memos.get(key):
        turn.set("memos", key, watcher.memo)
    return any(finding.level >= Level.LOCATED for finding in findings)
