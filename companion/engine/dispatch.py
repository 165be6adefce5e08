"""The engine's entry points: each runs as one transaction, which is committed whole or leaves no trace."""

import contextlib
from collections.abc import Callable, Iterable
from typing import Any

from companion.engine import (
    checks,
    combat,
    editing,
    explain,
    hiding_map,
    movement,
    overrides,
    reports,
    searching,
    stealth,
    transfer,
    undo,
)
from companion.engine.delta import Delta
from companion.engine.judge import judge
from companion.engine.scene import Scene
from companion.engine.turn import GM, Actor, Outcome, React, Transaction, Turn
from companion.rules.model import LEVEL_NAMES
from protocol.base import Json
from protocol.catalog import parse_change
from protocol.commands import Batch, Redo, SceneCommand, SetScene, Undo
from protocol.errors import Refusal
from protocol.queries import ExportScene, Query, WhatIf
from protocol.scene import LISTS, Document, Header


def create(document: Document, secret: bytes, now: float = 0, react: React | None = None) -> Scene:
    """A new scene, with every pair judged."""
    scene = Scene()
    transaction = Transaction(lambda id: scene, now, react)
    turn = transaction.turn(scene)
    turn.set("play", "secret", secret)
    editing.set_header(turn, Header.model_construct(**{name: getattr(document, name) for name in Header.model_fields}))
    editing.place(turn, [(kind, thing) for kind in LISTS for thing in getattr(document, kind)])
    _finish(turn)
    transaction.commit({}, None)
    return scene


def apply(
    open_scene: Callable[[str], Scene],
    command: SceneCommand,
    actor: Actor = GM,
    now: float = 0,
    react: React | None = None,
) -> Outcome:
    """Run one command. If it raises, nothing has changed."""
    scene = open_scene(command.scene)
    if scene.journal.stale:
        # A scene whose rule system is no longer installed can still be exported, or given another.
        rescue = isinstance(command, ExportScene) or (isinstance(command, SetScene) and command.ruleset)
        with contextlib.suppress(Refusal) if rescue else contextlib.nullcontext():
            scene.stage.catch_up()
    transaction = Transaction(open_scene, now, react)
    turn = transaction.turn(scene, actor)
    try:
        if isinstance(command, Undo | Redo):
            return transaction.commit(undo.revert(turn, command), None)
        if isinstance(command, Query):
            data = _HANDLERS[command.type](turn, command)
            transaction.rollback({})
            return Outcome(data)
        return transaction.commit(run(turn, command), command.type)
    except BaseException:
        transaction.rollback({})
        raise


def hold(scene: Scene, seat: str, tokens: Iterable[str]) -> Outcome:
    """Set which of this scene's tokens a seat holds."""
    wanted = {scene.token(id).id for id in tokens}
    transaction = Transaction(lambda id: scene, 0, None)
    turn = transaction.turn(scene)
    lost = {id for id, seats in scene.holders.items() if seat in seats} - wanted
    for id in sorted(lost):
        turn.set("holders", id, [other for other in scene.holders[id] if other != seat] or None)
    for id in sorted(wanted):
        if seat not in scene.holders.get(id, ()):
            turn.set("holders", id, sorted([*scene.holders.get(id, ()), seat]))
    # Undo must not hand a token back to a seat that has lost it, so it stops short of any step that moved a holding.
    for name in ("past", "future"):
        stack = getattr(scene, name)
        moved = [i for i, step in enumerate(stack) for _, records in step.parts for r in records if r.kind == "holders"]
        setattr(scene, name, stack[moved[-1] + 1 :] if moved else stack)
    return transaction.commit({}, None)


def run(turn: Turn, command: SceneCommand) -> Json:
    """Run a change inside a transaction, as `batch`, `what-if` and triggers do."""
    phases, turn.phases = turn.phases, {}
    try:
        data = _HANDLERS[command.type](turn, command)
        _finish(turn)
    finally:
        turn.phases = phases
    return data


def _finish(turn: Turn) -> None:
    judge(turn)
    turn.phases.clear()
    turn.report()


def _batch(turn: Turn, command: Batch) -> Json:
    results = []
    for number, message in enumerate(command.commands):
        try:
            if message.get("type") == "batch":
                raise Refusal("invalid", "A batch cannot hold another.")
            results.append(run(turn, parse_change(message, command.scene)))
        except Refusal as refusal:
            raise Refusal(refusal.code, f"commands[{number}]: {refusal.message}") from None
    return {"results": results}


def _what_if(turn: Turn, command: WhatIf) -> Json:
    scene = turn.scene
    result = run(turn, parse_change(command.command, command.scene))
    delta = Delta(scene, scene.journal.records, turn.notices)
    touched = [scene.slots[id] for id in delta.changed.get("tokens", ()) if id in scene.slots]
    observers = scene.stage.held.copy()
    observers[touched] = True
    shifts = [
        {"observer": observer, "subject": subject, "level": LEVEL_NAMES[level], "was": LEVEL_NAMES[was]}
        for observer, subjects in sorted(delta.earlier_levels(observers, touched).items())
        for subject, was in sorted(subjects.items())
        if (level := scene.level(observer, subject)) != was
    ]
    return {"result": result, "events": [notice.event for notice in turn.notices], "shifts": shifts}


_HANDLERS: dict[str, Callable[[Turn, Any], Json]] = {
    "put": editing.put,
    "remove": editing.remove,
    "set-scene": editing.set_scene,
    "set-door": editing.set_door,
    "move": movement.move,
    "transfer": transfer.transfer,
    "hide": stealth.hide,
    "unhide": stealth.unhide,
    "noise": stealth.noise,
    "point-out": stealth.point_out,
    "search": searching.search,
    "attempt": searching.attempt,
    "reveal": overrides.reveal,
    "conceal": overrides.conceal,
    "clear-override": overrides.clear_override,
    "forget": overrides.forget,
    "attack": combat.attack,
    "start-combat": combat.start_combat,
    "next-round": combat.next_round,
    "end-combat": combat.end_combat,
    "new-outing": combat.new_outing,
    "queue-rolls": checks.queue_rolls,
    "allow-rolls": checks.allow_rolls,
    "check": checks.check,
    "generate": checks.generate,
    "sheet": checks.sheet,
    "batch": _batch,
    "what-if": _what_if,
    "explain": explain.explain,
    "hiding-map": hiding_map.hiding_map,
    "levels": reports.levels,
    "history": reports.history,
    "export-scene": reports.export_scene,
}
