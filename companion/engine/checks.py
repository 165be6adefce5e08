"""Dice and stats away from the map: queued rolls, named checks, sheets and new characters."""

from dataclasses import dataclass
from typing import Any

from companion.engine import editing
from companion.engine.rolls import own_dice
from companion.engine.turn import Turn
from companion.rules.dice import KeyedDice
from companion.rules.model import Creature, Dice, Member
from protocol import limits
from protocol.base import Json
from protocol.commands import AllowRolls, Check, Generate, QueueRolls
from protocol.errors import Refusal, validate
from protocol.queries import Sheet


def queue_rolls(turn: Turn, command: QueueRolls) -> Json:
    queued = command.faces if command.replace else turn.scene.play.get("queued", []) + command.faces
    if len(queued) > limits.QUEUED_FACES:
        raise Refusal("too-large", f"faces: at most {limits.QUEUED_FACES:,} can wait in the queue.")
    turn.set("play", "queued", queued)
    return {}


def allow_rolls(turn: Turn, command: AllowRolls) -> Json:
    if command.tokens is None:
        turn.count("allowed")
    for id in command.tokens or ():
        key = turn.scene.token(id).id, "allowed"
        turn.set("tries", key, turn.scene.tables["tries"].get(key, 0) + 1)
    return {}


@dataclass(slots=True)
class _GivenDice:
    """Faces given with a command, which its rollers share, and then a roller's own dice."""

    given: list[int]
    own: Dice
    rolled: dict[str, tuple[int, ...]]

    def made(self, kind: str) -> bool:
        return kind in self.rolled

    def roll(self, kind: str, sides: int, count: int = 1) -> tuple[int, ...]:
        faces = self.rolled.get(kind, ())
        while len(faces) < count and self.given:
            if self.given[0] > sides:
                raise Refusal("invalid", f"faces: {self.given[0]} is not a face of a d{sides}.")
            faces += (self.given.pop(0),)
        if len(faces) < count:
            faces += self.own.roll(f"{kind} {len(faces)}", sides, count - len(faces))
        self.rolled[kind] = faces
        return faces[:count]


def check(turn: Turn, command: Check) -> Json:
    scene, system = turn.scene, turn.stage.system
    if command.name not in system.checks:
        names = ", ".join(system.checks) or "none"
        raise Refusal("invalid", f"name: `{system.name}` has no check {command.name!r}. It has: {names}.")
    named, given = system.checks[command.name], list(command.faces)
    tokens = scene.group(command.group) if command.group is not None else [scene.token(str(command.token))]
    tokens = [token for token in tokens if not token.staged] or tokens
    dice = {token.id: _GivenDice(given, own_dice(turn, token, "check"), {}) for token in tokens}
    params = validate(named.params, command.params, "params")
    results = named.run(system, [turn.stage.describe(token) for token in tokens], params, dice.__getitem__)
    return {"results": [result.model_dump(mode="json") for result in results]}


def sheet(turn: Turn, command: Sheet) -> Json:
    return turn.stage.system.sheet(turn.stage.describe(turn.scene.token(command.token))).plain()


def generate(turn: Turn, command: Generate) -> Json:
    scene, system = turn.scene, turn.stage.system
    token = None if command.token is None else scene.token(command.token)
    dice = own_dice(turn, token, "generate") if token else KeyedDice(scene.secret, (str(turn.count("generated")),))
    stats, summary = system.generate(validate(system.generate_model, command.params, "params"), dice)
    stats = editing.without_nulls(editing.merge(token.stats if token else {}, stats))
    if token:
        editing.place(turn, [("tokens", token.model_copy(update={"stats": stats}))])
    creature: Creature[Any] = Creature(validate(system.stats_model, stats, "stats"))
    return {"stats": stats, "summary": summary, "sheet": system.sheet(Member("", creature)).plain()}
