"""Running commands. Each is committed whole or leaves no trace, and nothing is left to judge when it ends."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

from companion.engine import (
    alerts,
    approval,
    casting,
    checks,
    clock,
    closing_up,
    combat,
    copying,
    creatures,
    cutting,
    editing,
    effects,
    explain,
    explored,
    heroes,
    hiding_map,
    mapless,
    marching,
    movement,
    noises,
    odds,
    overrides,
    peeking,
    preparing,
    reactions,
    reports,
    rolls,
    routes,
    saving,
    searching,
    settings,
    sneaking,
    stairs,
    stealth,
    tactics,
    titles,
    transfer,
    undo,
    work,
)
from companion.engine.context import GM, CommandContext, Departure, Savepoint
from companion.engine.freeing import free
from companion.engine.journal import Change, NetChanges
from companion.engine.judge import judge
from companion.engine.scene import Scene, UndoStep
from companion.rules import vocabulary
from companion.rules.model import LEVEL_NAMES
from protocol import commands, limits, queries
from protocol.base import Json
from protocol.catalog import parse_change
from protocol.commands import Batch, Redo, SceneCommand, SetScene, Undo
from protocol.errors import Refusal
from protocol.notices import StairsBarred
from protocol.queries import ExportScene, WhatIf
from protocol.scene import LISTS, Document
from protocol.telling import with_lines

T = TypeVar("T")

_ONLY_STEPS = frozenset[type[SceneCommand]]((commands.Move, commands.March, commands.CloseUp, commands.Advance, Batch))
"""Commands that fold the trail themselves before any change but a step. For any other, it is folded first."""


class Outcome(NamedTuple):
    """A command's reply, and what it changed. Its notices and departures are on its context."""

    data: Json
    changes: tuple[Change, ...] = ()


def create(ctx: CommandContext, document: Document, secret: bytes) -> None:
    """Fill an empty scene, and judge every pair."""
    scene, document = ctx.scene, vocabulary.checked_document(document)
    scene.secret.put(secret.hex())
    saving.set_up(scene, document)
    things = [(kind, thing) for kind in LISTS for thing in getattr(document, kind)]
    if document.game is None:
        editing.place(ctx, things)
    else:
        saving.resume_game(ctx, things, document.game)
    _settle(ctx)
    titles.follow_edits(scene)
    _commit(ctx, {})
    free(ctx.notices)


def apply(ctx: CommandContext, command: SceneCommand, link: object = None) -> Outcome:
    """Run one command. If it raises, nothing has changed. Steps to undo that share a `link` go back together."""
    scene, kind = ctx.scene, type(command)  # Asking a model whether it is an instance of another is slow.
    scene.awareness.resume()
    try:
        if not (kind is ExportScene or (kind is SetScene and vars(command)["ruleset"])):
            _ = scene.awareness.system  # Only those two work on a scene whose house rules are no longer installed.
        if kind in queries.COMMANDS:
            data = _HANDLERS[kind](ctx, command)
            ctx.roll_back(Savepoint())
            return Outcome(data)
        if kind is Undo or kind is Redo:
            return _commit(ctx, _HANDLERS[kind](ctx, command))
        if scene.triggers and kind is not Batch:  # Alone, no command asks for too much, but it leaves triggers less.
            ctx.budget.spent += work.price(scene, [command])
        return _commit(ctx, _run(ctx, command), command.type, link)
    except BaseException:
        ctx.roll_back(Savepoint())
        raise


@contextmanager
def _from_outside(ctx: CommandContext) -> Iterator[None]:
    """Around a change that is no command of this scene's. If it raises, nothing has changed."""
    ctx.scene.awareness.resume()
    try:
        explored.fold(ctx.scene)
        yield
    except BaseException:
        ctx.roll_back(Savepoint())
        raise


def arrive(ctx: CommandContext, departure: Departure, command: str, link: object) -> tuple[Change, ...]:
    """The other half of a transfer, as part of the command that caused it."""
    chain, ctx.budget.chain = ctx.budget.chain, departure.chain
    try:
        with _from_outside(ctx):
            _receive(ctx, departure)
            return _commit(ctx, {}, command, link).changes
    finally:
        ctx.budget.chain = chain


def _receive(ctx: CommandContext, departure: Departure) -> None:
    if ctx.scene.header.preparing and departure.starts_play and any(each.seats for each in departure.travellers):
        # The heroes that were set out here have yet to come, or are coming now.
        heroes.call_away(ctx, filter(ctx.roster.is_in_play, ctx.scene.heroes()))
        preparing.end(ctx)
        _settle(ctx)
    if departure.edit:
        _run(ctx, departure.edit)
    else:
        transfer.arrive(ctx, departure)
        stairs.land(ctx.scene, departure)
    _settle(ctx)


def perform(
    ctx: CommandContext, change: Callable[[], None], undoable_as: str | None = None, link: object = None
) -> tuple[Change, ...]:
    """Make a change that no command asked for. Unless it is a step to undo, nothing before it can be undone either."""
    scene = ctx.scene
    with _from_outside(ctx):
        folded = len(scene.changes)
        change()
        if len(scene.changes) == folded:
            ctx.roll_back(Savepoint())
            return ()
        _settle(ctx)
        changes = _commit(ctx, {}, undoable_as, link).changes
    if undoable_as is None:
        scene.past = scene.future = ()
    return changes


def hold(scene: Scene, seat: str, tokens: Sequence[str]) -> tuple[Change, ...]:
    """Set which of the scene's tokens a seat holds. No level turns on that, so it works with no rules."""
    wanted = {scene.token(id).id for id in tokens}
    if wanted != set(scene.held_by(seat)):
        explored.detach(scene, seat, keep=True)
    return _set_holdings(scene, seat, wanted)


def revoke(scene: Scene, seat: str) -> tuple[Change, ...]:
    """Leave nothing to a seat's name, nor anything that undo could bring back."""
    undo.forget_seat(scene, seat)
    preparing.forget_seat(scene, seat)
    explored.detach(scene, seat, keep=False)
    for key in list(scene.log.of(seat)):
        scene.log.set((seat, key), None)
    scene.logged.set(seat, None)
    return _set_holdings(scene, seat, set())


def _set_holdings(scene: Scene, seat: str, wanted: set[str]) -> tuple[Change, ...]:
    if not all(map(scene.sides.in_party, wanted)):
        scene.party_grew.put(True)
    for id in sorted(wanted | {id for id, seats in scene.holders.items() if seat in seats}):
        seats = set(scene.holders.get(id, ()))
        if (seat in seats) != (id in wanted):
            scene.holders.set(id, tuple(sorted(seats ^ {seat})) or None)
    return scene.take_changes()


def run_for_trigger(ctx: CommandContext, command: SceneCommand) -> Json:
    """Run a command as the GM, inside another. If it raises, only its own changes are rolled back."""
    actor, savepoint = ctx.actor, ctx.savepoint()
    ctx.actor = GM
    try:
        return _run(ctx, command)
    except BaseException:
        ctx.roll_back(savepoint)
        raise
    finally:
        ctx.actor = actor


def _run(ctx: CommandContext, command: SceneCommand) -> Json:
    phases, ctx.phases = ctx.phases, {}
    try:
        if ctx.scene.judged_by_format_1:
            editing.leave_format_1_behind(ctx)
            _settle(ctx)
        if ctx.scene.party_grew and type(command) is not SetScene:  # That may be giving it rules to judge by.
            reactions.follow_party(ctx)
            _settle(ctx)
        if not (ctx.budget.preview or ctx.midway) and (
            type(command) not in _ONLY_STEPS or len(ctx.scene.trail) >= explored.LONGEST_TRAIL
        ):
            explored.fold(ctx.scene)
        data = _HANDLERS[type(command)](ctx, command)
        _settle(ctx, only_steps=type(command) in _ONLY_STEPS)
    finally:
        ctx.phases = phases
    return data


def _settle(ctx: CommandContext, *, only_steps: bool = False) -> None:
    if ctx.scene.effects:
        effects.follow_edits(ctx, only_steps=only_steps)
    if ctx.scene.awareness.needs_judging or ctx.unshared:
        judge(ctx)
    ctx.phases.clear()
    reactions.settle(ctx)


def _commit(ctx: CommandContext, data: Json, undoable_as: str | None = None, link: object = None) -> Outcome:
    scene = ctx.scene
    assert not scene.awareness.needs_judging or not undoable_as
    told = ctx.notices if ctx.notices and not scene.header.preparing else ()
    for notice in [notice for notice in told if notice.is_history(scene.holders)][-limits.HISTORY :]:
        number = scene.count("history")
        scene.history.set(number, reports.history_entry(scene, notice, ctx.now))
        scene.history.set(number - limits.HISTORY, None)
    changed = {change.table for change in scene.changes}
    if not ctx.forgot_ground:
        changed -= explored.TABLES  # Storing what was already explored does not count.
    if undoable_as and not changed.isdisjoint(titles.KINDS):
        titles.follow_edits(scene)
    if undoable_as and not changed:
        scene.roll_back(0)  # A command that does nothing is no step to undo.
    changes = kept = scene.take_changes()
    if scene.running.name in changed:
        changed.remove(scene.running.name)
        kept = tuple(change for change in changes if change.table != scene.running.name)
    if undoable_as and changed:
        scene.add_undo_step(UndoStep(undoable_as, kept, link=link))
    return Outcome(data, changes)


def _walk(ctx: CommandContext, command: commands.Move | commands.March) -> Json:
    """A walk that ends on stairs takes them. If they lead nowhere, the walk still stands."""
    leader = ctx.scene.tokens.get(command.token if isinstance(command, commands.Move) else command.tokens[0])
    data = movement.move(ctx, command) if isinstance(command, commands.Move) else marching.march(ctx, command)
    if data["halted"] or not (leader and ctx.scene.objects):
        return data
    if going := stairs.reached(ctx, command, [leader.at, *data["path"]]):
        _settle(ctx, only_steps=True)
        try:
            run_for_trigger(ctx, going)
        except Refusal as refusal:
            ctx.tell(StairsBarred(token=leader.id, stairs=going.stairs, reason=refusal.words))
    return data


def _batch(ctx: CommandContext, command: Batch) -> Json:
    def each(action: Callable[[Any], T], items: Sequence[Any]) -> list[T]:
        done: list[T] = []
        try:
            for item in items:
                done.append(action(item))
        except Refusal as refusal:
            raise refusal.under(f"commands[{len(done)}]: ", refusal.faults) from None
        return done

    def parse(message: Json) -> SceneCommand:
        if message.get("type") == "batch":
            raise Refusal("invalid", "A batch cannot hold another.")
        return parse_change(message, command.scene)

    def run(nested: SceneCommand) -> Json:
        _pay(ctx, nested)  # Priced again, as the scene may not be as the batch alone would leave it.
        if not (ctx.midway or ctx.budget.preview or _walks(nested)):
            explored.fold(ctx.scene)
            ctx.midway = True
        return _run(ctx, nested)

    parsed = each(parse, command.commands)
    work.check_own(work.price(ctx.scene, parsed, preview=ctx.budget.preview))
    outer = ctx.scene.dice_in_hand  # A trigger may give one batch inside another.
    hand = {ctx.scene.token(id).id: list(faces) for id, faces in command.dice.items()}
    ctx.scene.dice_in_hand = outer | hand
    try:
        results = each(run, parsed)
    finally:
        ctx.midway, ctx.scene.dice_in_hand = False, outer
    unused = {id: faces for id, faces in hand.items() if faces}
    return {"results": results} | ({"unused": unused} if unused else {})


def _walks(command: SceneCommand) -> bool:
    return type(command) in _ONLY_STEPS and not getattr(command, "teleport", False)


def _pay(ctx: CommandContext, command: SceneCommand) -> None:
    ctx.budget.own += work.price(ctx.scene, [command], preview=ctx.budget.preview)
    ctx.budget.spent += work.price(ctx.scene, [command])
    work.check_own(ctx.budget.own)


def _what_if(ctx: CommandContext, command: WhatIf) -> Json:
    scene, nested = ctx.scene, parse_change(command.command, command.scene)
    ctx.budget.preview = True
    if not isinstance(nested, Batch):
        _pay(ctx, nested)
    result = _run(ctx, nested)
    changed = NetChanges(scene, scene.changes)
    touched = changed.of(scene.tokens).keys()
    shifts = [
        {"observer": observer, "subject": subject, "level": LEVEL_NAMES[level], "was": LEVEL_NAMES[shift.was]}
        for (observer, subject), shift in sorted(scene.awareness.shifts(changed, touched, touched).items())
        if (level := scene.awareness.level(observer, subject)) != shift.was
    ]
    due = {"rolls": made} if (made := rolls.made_so_far(scene)) else {}
    return {"result": result, "events": with_lines(ctx.notices, scene.names()), "shifts": shifts} | due


_HANDLERS: dict[type[SceneCommand], Callable[[CommandContext, Any], Json]] = {
    commands.Put: editing.put,
    commands.AddCreature: creatures.add_creature,
    commands.AddParty: creatures.add_party,
    commands.ReplaceFigures: creatures.replace_figures,
    commands.Remove: stairs.remove,
    commands.SetScene: settings.set_scene,
    commands.ResetScene: preparing.reset,
    commands.SetDoor: editing.set_door,
    commands.CutWall: cutting.cut_wall,
    commands.MendWall: cutting.mend_wall,
    commands.Duplicate: copying.duplicate,
    commands.Move: _walk,
    commands.March: _walk,
    commands.CloseUp: closing_up.close_up,
    commands.AddStairs: stairs.add,
    commands.TakeStairs: stairs.take,
    commands.Sneak: marching.sneak,
    commands.Advance: clock.advance,
    commands.SetAlert: alerts.set_alert,
    commands.CallIn: alerts.call_in,
    commands.Decide: approval.decide,
    commands.SendWhisper: approval.whisper,
    commands.Peek: peeking.peek,
    commands.Transfer: transfer.leave,
    commands.Hide: stealth.hide,
    commands.Unhide: stealth.unhide,
    commands.GiveSneak: sneaking.give_sneak,
    commands.TakeCover: tactics.take_cover,
    commands.CreateDiversion: tactics.create_diversion,
    commands.ApplyEffect: casting.apply_effect,
    commands.EndEffect: casting.end_effect,
    commands.SetDuration: casting.set_duration,
    commands.Noise: noises.noise,
    commands.PointOut: stealth.point_out,
    commands.Search: searching.search,
    commands.Attempt: searching.attempt,
    commands.Reveal: overrides.reveal,
    commands.Conceal: overrides.conceal,
    commands.ClearOverride: overrides.clear_override,
    commands.Forget: overrides.forget,
    commands.Attack: combat.attack,
    commands.StartCombat: combat.start_combat,
    commands.NextRound: combat.next_round,
    commands.EndCombat: combat.end_combat,
    commands.NewOuting: combat.new_outing,
    commands.QueueRolls: checks.queue_rolls,
    commands.AllowRolls: checks.allow_rolls,
    commands.Check: checks.check,
    commands.Generate: checks.generate,
    commands.SetSituation: mapless.set_situation,
    commands.Batch: _batch,
    commands.Undo: undo.revert,
    commands.Redo: undo.revert,
    queries.WhoNotices: mapless.who_notices,
    queries.Route: routes.route,
    queries.Odds: lambda ctx, query: odds.odds(ctx, query, _run),
    queries.Sheet: checks.sheet,
    queries.WhatIf: _what_if,
    queries.Explain: explain.explain,
    queries.HidingMap: hiding_map.hiding_map,
    queries.Levels: reports.levels,
    queries.History: reports.history,
    queries.ExportScene: saving.export_scene,
}
