"""Walking: a step at a time, past walls and traps, until the path ends or something halts it.

Invariants:

- Perception is judged once after each step, or after each joint step of several walkers, and then triggers act.
- Whether a player's move is refused or halted turns only on what its token has perceived. So a halt goes by a trap as
  its group last saw it, and only a wall that the token sees makes the move `blocked`.
"""

import itertools
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace

from companion.engine import explored, routes, stealth, traps
from companion.engine.context import CommandContext
from companion.engine.footing import STEP, Step, check_length, cut, in_the_way, off_walls
from companion.engine.judge import judge
from companion.engine.reactions import settle
from companion.engine.rolls import own_dice
from companion.engine.scene import Scene
from companion.engine.things import length_of
from companion.rules.model import Dice, Level, Phase, Roll
from protocol.base import Json, Point
from protocol.commands import Move
from protocol.notices import CheckMade, CheckRoll, Detection, DetectionHeld
from protocol.scene import SceneObject, Token

_LOOK_AHEAD = 32
"""How many of the GM's steps are tried against the walls at once."""


def move(ctx: CommandContext, command: Move) -> Json:
    scene, token = ctx.scene, ctx.scene.token(command.token)
    if command.teleport or token.staged:
        end = off_walls(scene, command.path[-1], token.at)
        steps = [Step(end, end, jump=True)]
    else:
        steps = plan(ctx, token, routes.find(ctx, token, command.path) if command.route else command.path)
    if token.staged:
        put_at(scene, token, steps[0].to)
        return {"at": list(steps[0].to), "halted": False, "path": [list(steps[0].to)]}
    walker = Walker(ctx, token, steps)
    would_halt = walk(ctx, [walker], command.halt)
    result: Json = {"at": list(walker.token.at), "halted": bool(walker.steps), "path": walker.path()}
    return result | {"would_halt": list(would_halt[0])} if would_halt else result


def plan(ctx: CommandContext, token: Token, waypoints: Sequence[Point]) -> list[Step]:
    check_length(ctx, token.at, waypoints)
    steps, start = [], token.at
    for waypoint in waypoints:
        # Only a leg's last step heeds a wall at its end, or a halt on the way would show that there is one.
        if (end := off_walls(ctx.scene, waypoint, start)) != start:
            leg = cut(start, [waypoint])
            steps += leg if end == waypoint else [*(Step(step.to, end) for step in leg[:-1]), Step(end, end)]
        start = end
    return steps


def walk(
    ctx: CommandContext, walkers: Sequence["Walker"], halt: bool, after_step: Callable[[], None] | None = None
) -> list[Point] | None:
    """Move tokens together. If they may not `halt`, gives where each was when they first would have."""
    outer_halt, ctx.halt, would_halt = ctx.halt, False, None
    try:
        while stepping := [walker for walker in walkers if walker.has_step()]:
            if len(stepping) < len(walkers) and any(walker.steps for walker in walkers if walker not in stepping):
                break
            if ctx.halt or any(walker.meets_known_trap() for walker in stepping):
                if halt or (not ctx.actor.gm and ctx.scene.keeps_waiting(ctx.actor.tokens)):
                    break
                would_halt = would_halt or [walker.token.at for walker in walkers]
            told, ctx.halt = len(ctx.notices), False
            jumped = frozenset(walker.token.id for walker in stepping if walker.steps[0].jump)
            _note_step(ctx, [walker.token for walker in stepping], jump=len(jumped) == len(stepping))
            for walker in stepping:
                walker.take_step()
            judge(ctx)
            alarmed = [walker.look_around(told) for walker in stepping]
            changed = len(ctx.scene.changes)
            settle(ctx, jumped)
            if after_step:
                told = len(ctx.notices)
                after_step()
                alarmed += [walker.has_found_something(told) for walker in stepping if len(ctx.notices) > told]
            ctx.halt |= any(alarmed)
            if not all([walker.carry_on(changed) for walker in stepping]):  # noqa: C419 (each must be asked)
                break
    finally:
        ctx.halt = outer_halt
        for walker in walkers:
            stand_still(ctx, walker.token.id)
    for walker in walkers:
        walker.finish()
    return would_halt


class Walker:
    """One token on its way. `walk` calls its methods in the order in which they are written."""

    def __init__(self, ctx: CommandContext, token: Token, steps: list[Step]) -> None:
        self.token = token
        self.steps = deque(steps)
        """Those still to be taken."""
        self.taken_from: Point | None = None
        """Where it was when a trigger moved or removed it, if one did."""
        self._ctx, self._scene, self._awareness = ctx, ctx.scene, ctx.scene.awareness
        self._waypoints: list[Point] = []
        self._came_from: Point | None = None
        self._moving = False
        self._sprung: list[SceneObject] = []
        self._changed = 0
        """How many changes the command had made before the latest step."""
        self._open_steps = 0
        """How many of the next steps are known to meet no wall."""
        self._walls_changed = False
        ends = [step.to for step in steps]
        if steps and not ctx.actor.gm:
            self._open_steps, sees_a_wall = self._awareness.obstacles(token.id, ends)
            if sees_a_wall:
                raise in_the_way()
        if steps and not steps[0].jump:
            stealth.prepare_to_travel(ctx, token)
        hiding = token.id in self._scene.hides
        self._distance = length_of(token.at, ends) if hiding else 0
        short = hiding and self._distance <= STEP + 1e-6
        self._seen_by = self._awareness.observers_of(token.id, Level.SEEN) if short else None

    def has_step(self) -> bool:
        """The GM's token walks up to a wall in its way, and jumps from there to the end of that leg."""
        if not self._ctx.actor.gm:
            return self._open_steps > 0
        if self.steps and not self.steps[0].jump and self._open_steps <= 0:
            ahead = [step.to for step in itertools.islice(self.steps, _LOOK_AHEAD)]
            self._open_steps = self._awareness.obstacles(self.token.id, ahead)[0]
        if self.steps and not self.steps[0].jump and self._open_steps <= 0:
            at, (to, leg_end, _) = self.token.at, self.steps[0]
            if wall := self._awareness.first_wall(self.token.id, to):
                while self.steps.popleft().to != leg_end:
                    pass
                leg_end = off_walls(self._scene, leg_end, at)  # A trigger may have raised a wall there.
                self.steps.appendleft(Step(leg_end, leg_end, jump=True))
                short = off_walls(self._scene, wall, at)
                if short != at and not self._awareness.first_wall(self.token.id, short):
                    self.steps.appendleft(Step(short, leg_end))
        return bool(self.steps)

    def meets_known_trap(self) -> bool:
        """Whether the step meets an armed trap as its group last saw it."""
        scene, gm = self._scene, self._ctx.actor.gm
        return bool(scene.known_objects) and traps.halts(scene, self.token, self.steps[0], gm=gm)

    def take_step(self) -> None:
        scene, token, step = self._scene, self.token, self.steps.popleft()
        if not self._moving and not step.jump:
            self._set_off()
        self._changed = len(scene.changes)
        self._came_from, self._open_steps = token.at, self._open_steps - 1
        if step.jump:
            self.token = put_at(scene, token, step.to)
        self._sprung = (
            traps.set_off_by(scene, self.token, token.at, step) if scene.objects and not scene.header.preparing else []
        )
        if step.to == step.leg_end:
            self._waypoints.append(step.to)
        if not step.jump:
            self.token = put_at(scene, token, step.to)

    def _set_off(self) -> None:
        scene, token, system = self._scene, self.token, self._awareness.system
        self._moving = True
        start_moving(self._ctx, token.id)
        if hiding := scene.hides.get(token.id):
            self._ctx.phases[token.id] = Phase.STEP
            given = stealth.count_sneak(scene, token, self._distance) if system.rolls_to_sneak else None
            if given and given.total is not None:
                roll = system.given_sneak(hiding.roll, given.total, self._distance)
                scene.hides.set(token.id, replace(hiding, roll=system.with_natural(roll, given.natural)))
                if not given.feet:
                    self._tell_of_sneak(roll)
                return
            roller, dice = stealth.roller(scene, token), own_dice(self._ctx, token, "sneak")

            def sneak(earlier: Roll, dice: Dice) -> Roll:
                return system.sneak(roller, earlier, dice, self._distance)

            if (roll := stealth.own_roll(self._ctx, sneak, dice, hiding.roll)) != hiding.roll:
                scene.hides.set(token.id, replace(hiding, roll=roll))
                if system.rolled_anew(hiding.roll, roll):
                    self._tell_of_sneak(roll)

    def _tell_of_sneak(self, roll: Roll) -> None:
        made = CheckRoll(token=self.token.id, outcome=str(roll.total), summary=roll.summary)
        self._ctx.tell(CheckMade(name="sneak", rolls=[made], sneaking=True))

    def look_around(self, told: int) -> bool:
        """Spring the step's traps, and say whether it gives reason to halt. `told` counts the notices before it."""
        ctx = self._ctx
        if self._sprung:
            for trap in sorted(self._sprung, key=lambda trap: trap.id):
                traps.spring(ctx, self.token, trap)
            judge(ctx)
            return True
        return (len(ctx.notices) > told and self.has_found_something(told)) or self._met_someone()

    def has_found_something(self, told: int) -> bool:
        finds = (each for each in self._ctx.notices[told:] if isinstance(each, Detection | DetectionHeld))
        return any(each.observer == self.token.id for each in finds)

    def _met_someone(self) -> bool:
        """Whether a player's token has just placed a creature for the first time."""
        if self._ctx.actor.gm:
            return False
        scene, id = self._scene, self.token.id
        for other in self._awareness.newly_placed(id, scene.changes[self._changed :]):
            if other in scene.tokens and not scene.tokens[other].bystander:
                memory = scene.memories.get((id, other))
                if memory is None or memory.at is None:
                    return True
        return False

    def carry_on(self, changed: int) -> bool:
        """Take in what triggers did since the scene had this many changes. False if they moved or removed it."""
        scene, expected = self._scene, self.token
        self.token = scene.tokens.get(expected.id, expected)
        if expected.id not in scene.tokens or self.token.staged or self.token.at != expected.at:
            self.taken_from = expected.at
            return False
        if len(scene.changes) > changed and any(each.table == scene.walls.name for each in scene.changes[changed:]):
            self._walls_changed, self._open_steps = True, 0
            if self.steps and not self._ctx.actor.gm:
                self._open_steps = self._awareness.obstacles(expected.id, [step.to for step in self.steps])[0]
        if self._moving and expected.id in scene.hides:
            self._ctx.phases[expected.id] = Phase.STEP
        return True

    def finish(self) -> None:
        scene, id = self._scene, self.token.id
        if self._came_from is None or id not in scene.tokens:
            return
        unplanned = self.steps or self._walls_changed
        if unplanned and (rest := off_walls(scene, self.token.at, self._came_from)) != self.token.at:
            _note_step(self._ctx, [self.token])
            self.token = put_at(scene, self.token, rest)
        if self._moving:
            come_to_rest(self._ctx, id)
        seeing = () if self._seen_by is None else self._awareness.observers_of(id, Level.SEEN).keys() - self._seen_by
        scene.stepped_out.set(id, tuple(sorted(seeing)) or None)

    def path(self) -> list[list[float]]:
        """The waypoints that it has passed, and then where it stopped."""
        stopped_short = self._came_from is not None and self._waypoints[-1:] != [self.token.at]
        return [list(point) for point in (*self._waypoints, *[self.token.at] * stopped_short)]


def start_moving(ctx: CommandContext, id: str) -> None:
    if ctx.scene.awareness.system.sees_motion:
        ctx.scene.awareness.set_moving(id, True)


def stand_still(ctx: CommandContext, id: str) -> None:
    """Call it however a walk ends."""
    ctx.phases.pop(id, None)
    if ctx.scene.awareness.system.sees_motion:
        ctx.scene.awareness.set_moving(id, False)


def come_to_rest(ctx: CommandContext, id: str) -> bool:
    """Have a token that has stopped judged again, if that could change anything. Says whether it could."""
    awareness = ctx.scene.awareness
    if matters := awareness.system.sees_motion and awareness.stopping_matters(id):
        ctx.phases[id] = Phase.STOP
        awareness.rejudge(id)
    return matters


def _note_step(ctx: CommandContext, tokens: list[Token], *, jump: bool = False) -> None:
    """Put a step on the trail if it can change what a seat sees. Call it just before these tokens take it."""
    scene = ctx.scene
    if ctx.budget.preview or not scene.holders or (jump and ctx.midway):
        return
    shown = [token for token in tokens if token.id in scene.holders or scene.awareness.sheds_light(token.id)]
    if shown and ctx.midway:
        ctx.midway = False  # The trail is empty, and its first view is the one that the next step sets out from.
    elif shown:
        explored.note_step(scene, shown, jump=jump)


def put_at(scene: Scene, token: Token, at: Point) -> Token:
    token = token.model_copy(update={"at": at, "cover": scene.cover_after_moving(token), "peek": None})
    scene.tokens.set(token.id, token)
    if scene.pins or scene.revealed_pins:
        scene.unpin(token.id)
    return token
