"""What each kind of work costs out of a command's budget. A unit is about 10 microseconds on an ordinary map.

A command is priced by what it asks for, and never by what it turns up. So no refusal can tell a player how much is
hidden. Only triggers and `what-if`, which are not a player's, also pay for the contests that they cause.
"""

from collections.abc import Iterable

from companion.engine.context import Budget
from companion.engine.footing import count_steps
from companion.engine.scene import Scene
from companion.rules.model import ROUND
from protocol import limits
from protocol.base import Point
from protocol.commands import (
    AddCreature,
    AddParty,
    Advance,
    Attack,
    Attempt,
    Check,
    CloseUp,
    Conceal,
    CutWall,
    Duplicate,
    Forget,
    March,
    MendWall,
    Move,
    NewOuting,
    NextRound,
    Noise,
    Put,
    ReplaceFigures,
    Reveal,
    SceneCommand,
    Search,
    SetScene,
    SetSituation,
    Sneak,
    StartCombat,
    TakeStairs,
    Transfer,
)
from protocol.errors import Refusal
from protocol.scene import LISTS

STEP = 10
"""One step of a move, or one command that touches one thing."""
CONSIDERING = 1
"""Seeing whether one happening fits one trigger."""
DIFFICULTY = 20
ACTION = 10
IN_A_TRIGGER = 100
"""What a command costs besides its own price when a trigger gives it."""

_EVERY_TOKEN = 5 * STEP
_EVERY_PAIR = 100 * STEP
_ROUTE = 5 * STEP
_WINDING = 3
"""A route is priced as if it were this many times as long as the straight way."""
_TALK, _LOUDEST = 60, 250 * STEP
"""A noise that carries farther than talk pays for the ground that it covers, up to a limit."""
_CROWD = 100
"""Among more tokens than this, a `what-if` may ask for less."""


def price(scene: Scene, commands: Iterable[SceneCommand], *, preview: bool = False) -> int:
    """Of some commands in a row. A `preview` pays for the size of the scene too."""
    places: dict[str, Point] = {}
    total, tokens = 0, len(scene.tokens)
    for command in commands:
        match command:
            case Move():
                start = places.get(command.token) or getattr(scene.tokens.get(command.token), "at", command.path[0])
                cost = STEP * (1 if command.teleport else max(count_steps(start, command.path), 1))
                cost = _WINDING * cost + _ROUTE * len(command.path) if command.route else cost
                places[command.token] = command.path[-1]
            case March():
                leader = command.tokens[0]
                start = places.get(leader) or getattr(scene.tokens.get(leader), "at", command.path[0])
                steps = max(count_steps(start, command.path), 1) * (_WINDING if command.route else 1)
                cost = STEP * steps * len(command.tokens) + _ROUTE * len(command.path) * command.route
                places[leader] = command.path[-1]
            case CloseUp():
                file = [places.get(id) or scene.tokens[id].at for id in command.tokens if id in scene.tokens]
                cost = sum(STEP * _WINDING * count_steps(at, file[:1]) + _ROUTE for at in file)
            case Advance() | NextRound():
                cost = STEP * (1 + getattr(command, "seconds", ROUND) * len(scene.sides.guards))
            case AddCreature():
                tokens, cost = tokens + command.count, _EVERY_TOKEN + STEP * command.count
            case Sneak() | ReplaceFigures():
                cost = min(STEP * len(command.tokens), limits.OWN_WORK)
            case CutWall() | MendWall():
                cost = min(STEP * 5 + len(scene.walls) // STEP, limits.OWN_WORK // 10)
            case Duplicate():
                cost = STEP * len(command.ids)
            case Noise():
                cost = min(round(_EVERY_TOKEN * max(scene.awareness.system.carry(command) / _TALK, 1) ** 2), _LOUDEST)
            case Put() if preview:
                tokens += sum(patch["id"] not in scene.tokens for patch in command.tokens or ())
                cost = STEP * max(sum(len(getattr(command, kind) or ()) for kind in LISTS), 1)
            case _:
                cost = _flat_price(command)
        if preview:
            crowds = max(tokens // _CROWD, 1)
            one_token = isinstance(command, Move | March | CloseUp | Advance) or (
                isinstance(command, Put) and not _changes_map(command)
            )
            # Any other may touch every pair. One alone is always allowed, as the GM's screen previews such edits.
            cost = cost * crowds if one_token else max(cost, min(cost * crowds * crowds, limits.OWN_WORK))
        total += cost
    return total


def _changes_map(command: Put) -> bool:
    return bool(command.walls or command.lights or command.zones)


def _flat_price(command: SceneCommand) -> int:
    match command:
        case SetScene() if not command.model_fields_set.isdisjoint(("ruleset", "options")):
            return _EVERY_PAIR
        case SetSituation() | StartCombat() | NewOuting() | Forget(observer=None) | Search(group=True):
            return _EVERY_PAIR
        case SetScene() | Search() | Attack() | Attempt() | Transfer() | TakeStairs() | AddParty() | Check(token=None):
            return _EVERY_TOKEN
        case Reveal(observer=None) | Conceal(observer=None):
            return _EVERY_TOKEN
    return STEP


def check_own(work: int) -> None:
    if work > limits.OWN_WORK:
        most = f"as much work as {limits.OWN_WORK // STEP:,} steps"
        raise Refusal(
            "too-large", f"One command may ask for {most}, and this asks for {work // STEP:,}. Send it in parts."
        ).worded("That is too much to do at once. Do it in parts.")


def rehearse_step(scene: Scene, budget: Budget) -> None:
    """Pay for one judging in `odds`. How many steps guards will take cannot be told beforehand."""
    cost = STEP * max(len(scene.tokens) // _CROWD, 1)
    budget.own += cost
    if budget.own > limits.WORK:
        most = f"{limits.WORK // cost:,} steps here, the guards' included"
        raise Refusal("too-large", f"`odds` may follow {most}. Ask about a shorter way.").worded(
            "That way is too long to work out the odds. Try a shorter one."
        )
