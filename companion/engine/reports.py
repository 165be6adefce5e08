"""Queries that only read state: levels, history and the exported document."""

import numpy as np

from companion.engine.journal import LEVEL
from companion.engine.turn import Turn
from companion.rules.model import LEVEL_NAMES
from protocol.base import Json
from protocol.queries import ExportScene, History, Levels
from protocol.scene import LISTS


def levels(turn: Turn, command: Levels) -> Json:
    scene = turn.scene
    subjects = sorted(scene.slots) if command.subjects is None else [scene.subject(id).id for id in command.subjects]
    columns = np.array([scene.slots[id] for id in subjects], np.intp)
    table = {}
    for id in command.observers:
        row = (scene.journal.cells[scene.slots[scene.token(id).id], columns] & LEVEL).tolist()
        table[id] = {other: LEVEL_NAMES[n] for other, n in zip(subjects, row, strict=True) if n and other != id}
    return {"levels": table}


def history(turn: Turn, command: History) -> Json:
    entries = []
    for number, (time, event) in sorted(turn.scene.history.items(), reverse=True):
        concerned = (None, event.get("observer"), event.get("subject"), event.get("token"), event.get("object"))
        if command.creature in concerned and (command.before is None or number < command.before):
            entries.append({"number": number, "time": time, "event": event})
            if len(entries) == command.limit:
                break
    return {"entries": entries}


def export_scene(turn: Turn, command: ExportScene) -> Json:
    scene = turn.scene
    header = scene.header.plain() | {"ruleset": scene.header.ruleset, "ambient": scene.header.ambient}
    return {"document": header | {kind: scene.listed(kind) for kind in LISTS}}
