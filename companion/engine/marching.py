"""Several tokens as one: marching in file, and setting out to sneak."""

import math
from collections.abc import Sequence
from itertools import pairwise

from companion.engine import clock, movement, routes, stealth, work
from companion.engine.context import CommandContext
from companion.engine.footing import Step, check_length, cut, off_walls
from companion.engine.movement import Walker
from companion.engine.things import length_of
from companion.rules.model import ROUND
from protocol.base import Json, Point
from protocol.commands import Hide, March, Sneak
from protocol.errors import Refusal
from protocol.notices import PartyMarched
from protocol.scene import Token
from protocol.telling import duration_in_words

_MOST_GUARD_SECONDS = 10_000
_ELBOW_ROOM = 0.75
"""After a route, the least share of their full room that two marchers have."""


def march(ctx: CommandContext, command: March) -> Json:
    scene, tokens = ctx.scene, marchers(ctx, command.tokens)
    start = tokens[0].at
    plans = plan(ctx, tokens, command.path, route=command.route)
    walkers = [Walker(ctx, token, steps) for token, steps in zip(tokens, plans, strict=True)]
    if ctx.actor.gm and not (scene.in_combat or scene.running or ctx.time_is_passing):
        with clock.passing(ctx):
            pace = _Pace(ctx, walkers)
            would_halt = movement.walk(ctx, walkers, command.halt, pace.after_step)
            pace.finish()
    else:
        would_halt = movement.walk(ctx, walkers, command.halt)
    path, halted = walkers[0].path(), bool(walkers[0].steps)
    taken_from = walkers[0].taken_from
    feet = round(length_of(start, [*path[:-1], taken_from] if taken_from else path), 2)
    ctx.tell(PartyMarched(token=tokens[0].id, followers=command.tokens[1:], feet=feet, halted=halted))
    places = {walker.token.id: list(scene.tokens.get(walker.token.id, walker.token).at) for walker in walkers}
    result: Json = {"halted": halted, "at": places, "path": path}
    return result | {"would_halt": list(would_halt[0])} if would_halt else result


def marchers(ctx: CommandContext, ids: Sequence[str]) -> list[Token]:
    if twice := [id for number, id in enumerate(ids) if id in ids[:number]]:
        raise Refusal("invalid", f"tokens: {twice[0]!r} is given twice.").worded(
            "A creature cannot march in two places."
        )
    return [ctx.scene.token_in_play(id) for id in ids]


def plan(ctx: CommandContext, tokens: Sequence[Token], path: Sequence[Point], *, route: bool) -> list[list[Step]]:
    """Each marcher's steps. None has more than the leader."""
    leader = tokens[0]
    plans = [movement.plan(ctx, leader, routes.find(ctx, leader, path) if route else path)]
    trail, count = plans[0], len(plans[0])
    for ahead, token in pairwise(tokens):
        trail = [*cut(token.at, _way_into_line(ctx, token, ahead, route)), *trail][:count]
        room = _ELBOW_ROOM * min(math.dist(token.at, ahead.at), (token.size + ahead.size) / 2) if route else 0
        # The steps round a corner are short, and would leave them on top of each other.
        while trail and math.dist(trail[-1].to, plans[-1][-1].to if plans[-1] else ahead.at) < room:
            trail.pop()
        plans.append(_cut_short(ctx, token, trail))
    return plans


def _way_into_line(ctx: CommandContext, token: Token, ahead: Token, route: bool) -> list[Point]:
    check_length(ctx, token.at, [ahead.at])
    steps, sees_a_wall = ctx.scene.awareness.obstacles(token.id, [ahead.at])
    if token.at == ahead.at or not (route or (steps == 0 if ctx.actor.gm else sees_a_wall)):
        return [ahead.at]
    try:
        return routes.find(ctx, token, [ahead.at])
    except Refusal as refusal:
        who, whom = (each.name or each.label or each.id for each in (token, ahead))
        raise Refusal(refusal.code, f"{who} cannot fall in behind {whom}. {refusal.message}").worded(
            f"{who} cannot fall in behind {whom}. {refusal.words}"
        ) from None


def _cut_short(ctx: CommandContext, token: Token, steps: list[Step]) -> list[Step]:
    """Have the last leg end where the steps do, off any wall."""
    if not steps or steps[-1].to == steps[-1].leg_end:
        return steps
    *earlier, last = steps
    end = off_walls(ctx.scene, last.to, earlier[-1].to if earlier else token.at)
    on_earlier_legs = max((n + 1 for n, step in enumerate(earlier) if step.to == step.leg_end), default=0)
    return [*earlier[:on_earlier_legs], *(Step(step.to, end) for step in earlier[on_earlier_legs:]), Step(end, end)]


class _Pace:
    """Lets time pass as the leader covers ground, at the slowest marcher's speed."""

    def __init__(self, ctx: CommandContext, walkers: Sequence[Walker]) -> None:
        self._ctx, self._leader, self._at = ctx, walkers[0], walkers[0].token.at
        self._ids = {walker.token.id for walker in walkers}
        self._seconds_a_foot = ROUND / min(walker.token.speed for walker in walkers)
        self._owed = 0.0
        feet = length_of(self._at, [step.to for step in self._leader.steps])
        _pay_for_guards(ctx, math.ceil(feet * self._seconds_a_foot))

    def after_step(self) -> None:
        self._owed += math.dist(self._at, self._leader.token.at) * self._seconds_a_foot
        self._at = self._leader.token.at
        self._pass(math.floor(self._owed + 1e-3))

    def finish(self) -> None:
        """A part of a second counts as a whole one."""
        self._pass(math.ceil(self._owed - 1e-3))

    def _pass(self, seconds: int) -> None:
        self._owed -= seconds
        clock.pass_time(self._ctx, seconds, marchers=self._ids)


def _pay_for_guards(ctx: CommandContext, seconds: int) -> None:
    """Unlike `advance`, a march cannot be cut into slices. `odds` counts the guards' steps for itself."""
    budget, turns = ctx.budget, seconds * len(ctx.scene.sides.guards)
    if (budget.own or budget.chain) and not ctx.foresight:
        budget.own += work.STEP * turns
        work.check_own(budget.own)
    elif turns > _MOST_GUARD_SECONDS:
        long = duration_in_words(seconds)
        raise Refusal("too-large", f"That march would take {long}, too long among so many guards. Send it in parts.")


def sneak(ctx: CommandContext, command: Sneak) -> Json:
    hides = {}
    if strays := sorted(command.totals.keys() - set(command.tokens)):
        raise Refusal("invalid", f"totals: {strays[0]!r} is not among `tokens`.").worded(
            "A roll was given for someone who is not marching."
        )
    for token in marchers(ctx, command.tokens):
        try:
            hides[token.id] = stealth.hide(
                ctx, Hide(scene=command.scene, token=token.id, total=command.totals.get(token.id))
            )
        except Refusal as refusal:
            if refusal.code != "cannot-hide":
                raise
            hides[token.id] = {"total": None, "hidden": token.id in ctx.scene.hides, "summary": refusal.words}
    return {"hides": hides}
