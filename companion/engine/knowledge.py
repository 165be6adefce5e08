"""Writing what observers know: levels, pins, and the memories that outlast perception."""

from collections.abc import Collection, Iterable, Mapping

import numpy as np

from companion.engine.journal import CLARITY_SHIFT, EVER_SEEN, LEVEL, Cells, Slots
from companion.engine.scene import Scene
from companion.engine.stage import Subject, group_of
from companion.engine.state import Memory
from companion.engine.turn import Turn
from companion.rules.model import Clarity, Level
from protocol.base import Json
from protocol.scene import SceneObject, Token, Wall

WIPE = EVER_SEEN
"""A verdict that leaves the observer unaware, whatever it knew."""


def _next_cell(cell: int, verdict: int) -> int:
    if verdict == WIPE:
        return 0
    if verdict & LEVEL:
        return verdict | cell & EVER_SEEN | (EVER_SEEN if verdict & LEVEL == Level.SEEN else 0)
    return min(cell & LEVEL, Level.AWARE) | cell & EVER_SEEN


NEXT_CELL = np.array([[_next_cell(cell, verdict) for verdict in range(64)] for cell in range(64)], np.uint8)


def write(turn: Turn, observers: Slots, subjects: Slots, verdicts: Cells, before: Mapping[int, Subject | None]) -> None:
    """Apply verdicts. Held tokens that lose a creature remember it as it was `before` this change."""
    journal, stage = turn.scene.journal, turn.stage
    old = journal.cells[observers, subjects]
    new = NEXT_CELL[old, verdicts]
    changed = (new != old).nonzero()[0]
    if not len(changed):
        return
    observers, subjects, old, new = observers[changed], subjects[changed], old[changed], new[changed]
    journal.set_cells(observers, subjects, new)
    stamp = 0
    for i in stage.held[observers].nonzero()[0].tolist():
        if 0 < new.item(i) & LEVEL < old.item(i) & LEVEL:
            slot, observer = subjects.item(i), journal.ids[observers.item(i)]
            subject = before.get(slot) or stage.things.get(slot)
            if observer and isinstance(subject, Token) and subject.id != observer:
                stamp = stamp or turn.count("clock")
                remember(turn, observer, subject, old.item(i), stamp)


def write_pairs(turn: Turn, verdicts: Mapping[tuple[int, int], int]) -> None:
    if verdicts:
        observers, subjects = np.array(list(verdicts), np.intp).T
        write(turn, observers, subjects, np.array(list(verdicts.values()), np.uint8), {})


def remember(turn: Turn, observer: str, subject: Token, cell: int, stamp: int) -> None:
    """Keep what this cell gave of the subject, over what was kept before."""
    key = observer, subject.id
    memory = turn.scene.memories.get(key) or Memory("tokens")
    if cell & LEVEL >= Level.LOCATED:
        memory = memory._replace(stamp=stamp, at=list(subject.at))
    if cell & LEVEL == Level.SEEN:
        memory = memory._replace(face=public_face(subject, cell))
    turn.set("memories", key, memory)


def public_face(token: Token, cell: int = 0) -> Json:
    """What anyone who sees a creature learns, besides its place."""
    face: Json = {"label": token.label or "Creature", "size": token.size}
    if token.image:
        face["image"] = token.image
    if token.name and cell >> CLARITY_SHIFT >= Clarity.ID:
        face["name"] = token.name
    return face


def door_face(wall: Wall) -> Json:
    """A lock cannot be seen."""
    return {"a": list(wall.a), "b": list(wall.b), "door": "open" if wall.door == "open" else "closed"}


def public_label(thing: Subject) -> str:
    if isinstance(thing, Token):
        return str(public_face(thing)["label"])
    return thing.label or ("Secret door" if isinstance(thing, Wall) else thing.kind.capitalize())


def knows(scene: Scene, group: str, id: str) -> bool:
    """Whether a group has found an object or a secret door."""
    memory = scene.memories.get((group, id))
    return memory is not None and not memory.gone


def learn(turn: Turn, group: str, thing: SceneObject | Wall, *, found: bool = False) -> None:
    """Let a group know an object as it is now. A door seen standing open is known, but not `found` to be secret."""
    scene, key = turn.scene, (group, thing.id)
    earlier = scene.memories.get(key)
    if isinstance(thing, Wall):
        memory = Memory("walls", face=door_face(thing))
        if found or (earlier and earlier.face and "secret" in earlier.face):
            memory = memory._replace(face=door_face(thing) | {"secret": True, "label": public_label(thing)})
    else:
        face: Json = {"kind": thing.kind, "label": public_label(thing), "at": list(thing.at)}
        if thing.kind == "trap":
            face |= {"trigger": thing.trigger, "armed": thing.armed}
        if thing.elevation:
            face["elevation"] = thing.elevation
        memory = Memory("objects", face=face)
    if memory != earlier:
        if not knows(scene, *key):
            turn.stage.rejudge(thing.id)
        turn.set("memories", key, memory)


def cap(scene: Scene, observer: str, subject: str) -> int:
    """The highest level that the GM allows."""
    kind, level = scene.overrides.get(subject, {}).get(observer) or ("conceal", Level.SEEN)
    return int(level if kind == "conceal" else Level.SEEN)


def pin(turn: Turn, subject: str, observers: Iterable[str], level: int) -> None:
    """Hold these observers at least at this level until the subject moves."""
    pins = turn.scene.pins.get(subject, {})
    raised = {observer: int(level) for observer in observers if pins.get(observer, 0) < level}
    if raised:
        turn.set("pins", subject, pins | raised)


def alert(turn: Turn, observers: Iterable[int], subject: int | None, cause: str, text: str | None = None) -> None:
    """Tell observers that something is about."""
    scene, stage = turn.scene, turn.stage
    event: Json = {"type": "presence-sensed", "cause": cause} | ({"text": text} if text else {})
    raised = {}
    for slot in observers:
        observer = stage.token(slot)
        if subject is not None:
            id = event["subject"] = stage.things[subject].id
            if not cap(scene, observer.id, id):
                continue
            if scene.journal.cells.item(slot, subject) & LEVEL < Level.LOCATED:
                raised[slot, subject] = Level.AWARE
            elif not text:
                continue
        if not observer.bystander:
            turn.tell(event | {"observer": observer.id}, observer.id)
    write_pairs(turn, raised)


def leave_play(turn: Turn, ids: Collection[str]) -> None:
    """Things are about to vanish. Those who perceive that forget them; the rest must not be able to tell."""
    scene, stage, cells = turn.scene, turn.stage, turn.scene.journal.cells
    leaving = [scene.slots[id] for id in sorted(ids) if scene.slots.get(id) in stage.things]
    for slot in leaving:
        thing = stage.things[slot]
        if isinstance(thing, Token):
            held = {str(scene.journal.ids[row]): row for row in stage.held.nonzero()[0].tolist()}
            witnesses = [id for id, row in held.items() if cells[row, slot] & LEVEL >= Level.LOCATED]
            seats = {seat for id in witnesses for seat in scene.holders.get(id, ())}
            for observer, row in held.items():
                if seats.issuperset(scene.holders.get(observer, ())):
                    turn.set("memories", (observer, thing.id), None)
                elif cells[row, slot] & LEVEL:
                    remember(turn, observer, thing, 0, 0)
    gone = {stage.things[slot].id: slot for slot in leaving if not isinstance(stage.things[slot], Token)}
    for (group, id), memory in list(scene.memories.items()) if gone else ():
        if id in gone and memory.kind != "tokens":
            watching = any(stage.view(member, gone[id])[1].level for member in stage.members.get(group, ()))
            turn.set("memories", (group, id), None if watching else memory._replace(gone=True))
    for slot in leaving:
        rows = cells[:, slot].nonzero()[0]
        write(turn, rows, np.full(len(rows), slot), np.full(len(rows), WIPE, np.uint8), {})
        # An object is known or not, by the group, so a staged token keeps no level for one.
        objects = (stage.hidden & (stage.groups == 0) & (cells[slot] != 0)).nonzero()[0].tolist()
        write_pairs(turn, {(slot, other): WIPE for other in objects})


def group_keys(tokens: Iterable[Token]) -> list[str]:
    return sorted({group_of(token) for token in tokens})
