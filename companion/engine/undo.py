"""Undo and redo: earlier changes, inverted as a new change. No rule is consulted and no trigger fires."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import replace

from companion.engine.context import CommandContext
from companion.engine.journal import Change
from companion.engine.scene import Scene, UndoStep
from companion.engine.undo_words import describe, names_in
from protocol.base import Json
from protocol.commands import Redo, Undo
from protocol.errors import Refusal
from protocol.notices import Undone


def next_step(scene: Scene, command: Undo | Redo) -> UndoStep:
    """The step that the command would take back."""
    if not (stack := scene.future if isinstance(command, Redo) else scene.past):
        raise Refusal("conflict", f"There is nothing to {command.type}.")
    return stack[-1]


def revert(ctx: CommandContext, command: Undo | Redo) -> Json:
    scene, step = ctx.scene, next_step(ctx.scene, command)
    names, travellers = names_in(scene, step), set(scene.identities if step.partners else ())
    scene.invert(step.changes)
    what = step.words or describe(scene, step, names_in(scene, step) | names, travellers)
    scene.awareness.restored()
    opposite = replace(step, changes=tuple(scene.changes), words=what)
    scene.running.put(None)  # Or its next tick would be the step to undo.
    if isinstance(command, Redo):
        scene.past, scene.future = (*scene.past, opposite), scene.future[:-1]
    else:
        scene.past, scene.future = scene.past[:-1], (*scene.future, opposite)
    ctx.tell(Undone(command=step.command, what=what, redo=isinstance(command, Redo)))
    return {"command": step.command}


def name_partners(scene: Scene, link: object, partners: Iterable[str]) -> None:
    """Say which other scenes the latest step changed, if it has this link."""
    if scene.past and scene.past[-1].link is link:
        step = scene.past[-1]
        scene.past = (*scene.past[:-1], replace(step, partners=step.partners.union(partners) - {scene.id}))


def forget_scenes(scene: Scene, deleted: frozenset[str], reversible: Container[object]) -> None:
    """Steps that also changed a deleted scene now go back without it.

    Those whose link is not `reversible` there give nothing back to a seat, as the tokens may have changed hands.
    """

    def alone(step: UndoStep) -> UndoStep:
        if step.partners & deleted and step.link not in reversible:
            gives_back = (each for each in step.changes if each.table == scene.holders.name and each.after is None)
            kept = {each.key for each in gives_back} - scene.tokens.keys()
            changes = (each for each in step.changes if each.table != scene.holders.name or each.key not in kept)
            step = replace(step, changes=tuple(changes))
        return replace(step, partners=step.partners - deleted)

    def without_losses(stack: tuple[UndoStep, ...]) -> tuple[UndoStep, ...]:
        """Tokens cannot go back to a deleted scene. They go back in one step to before they left for it, or stay."""
        kept: list[UndoStep] = []
        for step in stack:
            stranded = _brought_in(scene, step.changes) if step.partners & deleted else set()
            step = alone(step)
            while stranded and kept and not kept[-1].partners and not step.partners:
                step = replace(step, changes=kept.pop().changes + step.changes)
                stranded &= _brought_in(scene, step.changes)
            kept = [] if stranded else [*kept, step]
        return tuple(kept)

    scene.past, scene.future = without_losses(scene.past), without_losses(scene.future)


def _brought_in(scene: Scene, changes: Sequence[Change]) -> set[str]:
    """The tokens that were not there before these changes."""
    before = {each.key: each.before for each in reversed(changes) if each.table == scene.tokens.name}
    return {id for id, token in before.items() if token is None}


def forget_seat(scene: Scene, seat: str) -> None:
    """No step may hand a token or its log back to a seat that has been revoked, as a new seat could take its name."""

    def without_seat(change: Change) -> Change:
        if change.table != scene.holders.name:
            return change
        before, after = (tuple(other for other in seats or () if other != seat) or None for seats in change[2:])
        return change._replace(before=before, after=after)

    def rewritten(step: UndoStep) -> UndoStep:
        others = (each for each in step.changes if each.table != scene.log.name or each.key[0] != seat)
        return replace(step, changes=tuple(map(without_seat, others)))

    scene.rewrite_undo_steps(rewritten)


def stop_short_of_holdings(scene: Scene) -> None:
    """Once tokens have changed hands, a step that moved or removed a held token would restore its old holders."""

    def cut(stack: tuple[UndoStep, ...]) -> tuple[UndoStep, ...]:
        moved = [i for i, step in enumerate(stack) if any(each.table == scene.holders.name for each in step.changes)]
        return stack[moved[-1] + 1 :] if moved else stack

    scene.past, scene.future = cut(scene.past), cut(scene.future)
