"""Telling beforehand whether work on a game may take more than a few milliseconds. A wrong guess changes no result."""

from contextlib import suppress

from companion import engine
from companion.engine import Scene, count_steps
from protocol.base import Json
from protocol.bulk import bulk
from protocol.catalog import parse_change
from protocol.commands import Batch, CloseUp, Move, Noise, Put, Redo, Remove, ResetScene, SceneCommand, SetScene, Undo
from protocol.errors import Refusal
from protocol.queries import ExportScene, HidingMap, Levels, Odds, ViewAs, WhatIf
from protocol.scene import LISTS, Document

SMALL = 300
"""Up to this size, even work on the whole of a scene is quick."""
LARGE = 8_000
"""Above this size, even one step may be slow."""

_QUICK_STEPS = 20
_QUICK_PRICE = _QUICK_STEPS * engine.work.STEP
_QUICK_ITEMS = 60
_QUICK_CHANGES = 300
_QUICK_VIEWS = 3
_CLOCK_CONTROLS = {*SceneCommand.model_fields, "running", "paused"}


def size(scene: Scene | Document) -> int:
    """About 2,000 for an ordinary scene."""
    tokens = len(scene.tokens)
    return len(scene.walls) + 10 * (len(scene.lights) + len(scene.zones) + tokens) + tokens * tokens // 10


def is_behind(scene: Scene) -> bool:
    """Whether many steps' explored ground has yet to be drawn."""
    return scene.explorer.owed() > _QUICK_VIEWS


def is_long(scene: Scene, command: SceneCommand) -> bool:
    """Of a command on a scene that is not `LARGE`."""
    if type(command) is Move and not command.route and len(scene.trail) < engine.explored.LONGEST_TRAIL:
        token = scene.tokens.get(command.token)
        return bool(token and not command.teleport and count_steps(token.at, command.path) > _QUICK_STEPS)
    return is_behind(scene) or _asks_much(scene, command)


def _asks_much(scene: Scene, command: SceneCommand) -> bool:
    match command:
        case Odds() | HidingMap() | CloseUp():
            return True
        case SetScene() if command.model_fields_set <= _CLOCK_CONTROLS:
            return False
        case ExportScene() | ResetScene() | SetScene() | ViewAs() | Levels():
            return size(scene) > SMALL
        case Undo() | Redo():
            steps = scene.past if isinstance(command, Undo) else scene.future
            return bool(steps) and len(steps[-1].changes) > _QUICK_CHANGES
        case Put():
            return bulk([getattr(command, kind) for kind in LISTS]) > _QUICK_ITEMS
        case Remove():
            return len(command.ids) > _QUICK_ITEMS
        case Batch():
            return _hold_much(scene, command.commands)
        case WhatIf():
            return _hold_much(scene, [command.command])
        case Noise():
            return False  # Its price is for the rule system to say, which may refuse it.
    return engine.work.price(scene, [command]) > _QUICK_PRICE


def _hold_much(scene: Scene, nested: list[Json]) -> bool:
    with suppress(Refusal):
        return bulk(nested) > _QUICK_ITEMS or any(_asks_much(scene, parse_change(each, scene.id)) for each in nested)
    return False
