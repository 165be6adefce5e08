"""Events. The first group keeps a snapshot current; the rest tell what happened."""

from typing import Annotated, Any, Literal

from protocol.base import Id, Json, LevelName, Model, Point, doc
from protocol.scene import DoorState, Light, SceneObject, Wall, Zone
from protocol.snapshot import KnownToken, Status
from protocol.triggers import Trigger


class Event(Model):
    """Anything in an update's `events`."""

    type: str


class SceneChanged(Event):
    """Replaces everything in the snapshot but its lists and `awareness`."""

    type: Literal["scene-changed"] = "scene-changed"
    status: Status


class ThingsChanged(Event):
    """Adds things, or replaces them whole."""

    type: Literal["things-changed"] = "things-changed"
    walls: list[Wall] = []
    lights: list[Light] = []
    zones: list[Zone] = []
    tokens: list[KnownToken] = []
    objects: list[SceneObject] = []
    triggers: list[Trigger] = []


class ThingsRemoved(Event):
    """Drops things from the snapshot's lists."""

    type: Literal["things-removed"] = "things-removed"
    ids: list[Id]


class TokenMoved(Event):
    """Sets a token's `at`."""

    type: Literal["token-moved"] = "token-moved"
    token: Id
    at: Point


class DoorChanged(Event):
    """Sets a wall's `door`."""

    type: Literal["door-changed"] = "door-changed"
    wall: Id
    state: DoorState


class AwarenessChanged(Event):
    """A level changed. Sets an entry of `awareness`; `unaware` deletes it, and then an observer with none."""

    type: Literal["awareness-changed"] = "awareness-changed"
    observer: Id
    subject: Id
    level: LevelName
    was: LevelName


class AwarenessListed(Event):
    """Entries join or leave `awareness` though no level changed, as when a Hide starts or ends. Null deletes."""

    type: Literal["awareness-listed"] = "awareness-listed"
    levels: dict[Id, dict[Id, LevelName | None]]


class Why(Model):
    """The reason for a detection."""

    summary: str


class Detection(Event):
    """An observer found something hidden."""

    observer: Id
    subject: Id
    level: LevelName
    sense: str
    cause: Literal["passive", "search", "plain-view", "attack", "noise", "reveal"]
    at: Annotated[Point | None, doc("Where the subject was. A player gets it from `located` up.")] = None
    observer_at: Point
    first: Annotated[bool, doc("The first for the observer's group; for a player, among its own tokens.")]
    label: Annotated[str | None, doc("What this seat may call the subject.")] = None
    critical: bool = False
    warning_rounds: int | None = None
    clarity: str | None = None
    why: Annotated[Why | None, doc("Only for those who see everything.")] = None


class HiddenCreatureDetected(Detection):
    """An observer found a hiding creature. Once per Hide and observer."""

    type: Literal["hidden-creature-detected"] = "hidden-creature-detected"


class HiddenObjectDetected(Detection):
    """An observer found a trap, a clue or a secret door, for its whole group."""

    type: Literal["hidden-object-detected"] = "hidden-object-detected"


class PresenceSensed(Event):
    """An observer learned that something is about, from a noise or from an ally's find."""

    type: Literal["presence-sensed"] = "presence-sensed"
    observer: Id
    subject: Annotated[Id | None, doc("Absent for a noise that no creature made.")] = None
    cause: Literal["noise", "ally", "reveal"]
    text: str | None = None


class CreatureHid(Event):
    """A token began a Hide. Sent to the GM and to its own seats."""

    type: Literal["creature-hid"] = "creature-hid"
    token: Id
    total: int | None = None


class CreatureUnhid(Event):
    """A token's Hide ended. Sent to the GM and to its own seats."""

    type: Literal["creature-unhid"] = "creature-unhid"
    token: Id


class TrapSprung(Event):
    """A trap went off. Sent to the GM and to those who saw or felt it."""

    type: Literal["trap-sprung"] = "trap-sprung"
    object: Id
    token: Annotated[Id | None, doc("Who sprang it, if the seat perceived them.")] = None
    at: Point


class AttackMade(Event):
    """GM only."""

    type: Literal["attack-made"] = "attack-made"
    token: Id
    target: Annotated[Id | None, doc("Absent if a guess was wrong.")] = None
    at: Point
    mode: Literal["advantage", "disadvantage", "normal"]


class Noticed(Model):
    """One observer's part in an attempt."""

    observer: Id
    summary: str


class AttemptMade(Event):
    """GM only: who noticed an act meant to go unnoticed."""

    type: Literal["attempt-made"] = "attempt-made"
    token: Id
    act: str | None = None
    total: int | None = None
    noticed: list[Noticed]


class RuleNote(Event):
    """Something that a rule system tells the GM alone."""

    observer: Id
    subject: Id
    summary: str


class PerceptionMisread(RuleNote):
    """GM only: a critical failure. The GM may whisper a false lead."""

    type: Literal["perception-misread"] = "perception-misread"


class TailingProgressed(RuleNote):
    """GM only: a step in noticing a tail."""

    type: Literal["tailing-progressed"] = "tailing-progressed"
    step: int
    passed: bool


class Surprise(Model):
    """How combat finds one creature."""

    token: Id
    surprised: bool
    summary: str


class CombatStarted(Event):
    """Who is surprised. A player gets its own tokens, without the reason."""

    type: Literal["combat-started"] = "combat-started"
    creatures: list[Surprise]


class Whisper(Event):
    """Text from a trigger, for this seat."""

    type: Literal["whisper"] = "whisper"
    text: str
    token: Annotated[Id | None, doc("The token whose seats it is for; absent if it is for the GM.")] = None


class TriggerFired(Event):
    """GM only."""

    type: Literal["trigger-fired"] = "trigger-fired"
    trigger: Id
    token: Id | None = None
    subject: Id | None = None


class TriggerFailed(Event):
    """GM only: a trigger could not act, or names something that is gone."""

    type: Literal["trigger-failed"] = "trigger-failed"
    trigger: Id
    reason: str


class Custom(Event):
    """A trigger's named event. For those who see everything, unless the trigger makes it public."""

    type: Literal["custom"] = "custom"
    name: str
    data: Json = {}


class Undone(Event):
    """GM only: a command was taken back or put back. The same update corrects the snapshot."""

    type: Literal["undone"] = "undone"
    command: Annotated[str, doc("Its type.")]
    redo: bool = False


EVENTS: dict[str, type[Any]] = {
    model.model_fields["type"].default: model
    for model in (
        *(SceneChanged, ThingsChanged, ThingsRemoved, TokenMoved, DoorChanged, AwarenessChanged, AwarenessListed),
        *(HiddenCreatureDetected, HiddenObjectDetected, PresenceSensed, CreatureHid, CreatureUnhid, TrapSprung),
        *(AttackMade, AttemptMade, PerceptionMisread, TailingProgressed, CombatStarted),
        *(Whisper, TriggerFired, TriggerFailed, Custom, Undone),
    )
}
