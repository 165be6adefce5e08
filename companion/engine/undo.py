"""Undo and redo: earlier records, inverted as a new change. No rule is consulted and no trigger fires."""

from companion.engine.scene import Step
from companion.engine.turn import Turn
from protocol.base import Json
from protocol.commands import Redo, Undo
from protocol.errors import Refusal


def revert(turn: Turn, command: Undo | Redo) -> Json:
    source, target = ("past", "future") if isinstance(command, Undo) else ("future", "past")
    stack: tuple[Step, ...] = getattr(turn.scene, source)
    if not stack:
        raise Refusal("conflict", f"There is nothing to {command.type}.")
    step = stack[-1]
    for scene, _ in step.parts:
        latest = getattr(scene, source)[-1:]
        if turn.transaction.open_scene(scene.id) is not scene or not latest or latest[0] is not step:
            raise Refusal(
                "conflict", f"That `{step.command}` also changed scene {scene.id!r}, which has changed since."
            )
    opposite = Step(step.command, [])
    for scene, records in step.parts:
        there = turn.transaction.turn(scene)
        scene.journal.invert(reversed(records))
        scene.stage.catch_up()
        opposite.parts.append((scene, list(scene.journal.records)))
        there.tell({"type": "undone", "command": step.command, "redo": isinstance(command, Redo)})
    for scene, _ in step.parts:
        setattr(scene, source, getattr(scene, source)[:-1])
        setattr(scene, target, (*getattr(scene, target), opposite))
    return {"command": step.command}
