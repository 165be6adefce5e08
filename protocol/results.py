"""The `data` of each scene command's result. Commands that are not listed give an empty one."""

from typing import Annotated, Any, Literal

from protocol.base import Id, Json, LevelName, Model, Point, doc
from protocol.frames import Outline
from protocol.mapless import Situation
from protocol.notices import Miss, Noticed, Surprise
from protocol.scene import Document
from protocol.snapshot import Snapshot


class Moved(Model):
    """Where a move ended."""

    at: Point
    halted: Annotated[bool, doc("It stopped short of the last waypoint.")]
    would_halt: Annotated[Point | None, doc("With `halt` false: where it would have stopped.")] = None
    path: Annotated[list[Point], doc("The waypoints walked, after the start.")] = []


class Marched(Model):
    """Where a march ended."""

    halted: Annotated[bool, doc("It stopped short of the last waypoint.")]
    at: Annotated[dict[Id, Point], doc("Where each is.")]
    would_halt: Annotated[Point | None, doc("With `halt` false: where the leader would have stopped.")] = None
    path: Annotated[list[Point], doc("The waypoints that the leader walked, after the start.")] = []


class ClosedUp(Model):
    """How closing up went."""

    halted: Annotated[bool, doc("Some stopped short of their places.")]
    shut_out: Annotated[list[Id], doc("Those with no way to the leader. They stay where they are.")]


class WallCut(Model):
    """A door or a window was placed."""

    cut: Annotated[bool, doc("False if it lies along no wall.")]


class Duplicated(Model):
    """The copies."""

    ids: Annotated[list[Id], doc("In the order of the originals.")]


class Advanced(Model):
    """How far the clock got."""

    time: int
    halted: Annotated[bool, doc("Something happened in the last second that the GM should look at.")]


class Applied(Model):
    """An effect has begun."""

    effect: Annotated[Id | None, doc("GM only: its id.")] = None


class Risk(Model):
    """One step of the leader's."""

    at: Annotated[Point, doc("Where it ends. The first is the start.")]
    risk: Annotated[float, doc("The chance that they are first noticed here.")]
    observers: Annotated[list[Id], doc("Who may notice them here.")] = []


class Chances(Model):
    """The odds of a march."""

    unnoticed: Annotated[float, doc("The chance, from 0 to 1, that no foe locates or sees any of them.")]
    exact: Annotated[bool, doc("False if that and `steps` are estimates, as guards or triggers may act first.")]
    steps: list[Risk]
    finds: Annotated[dict[Id, float], doc("For each hidden thing that they may find, the chance that they do.")]
    finds_exact: Annotated[bool, doc("False if `finds` are estimates, as a guard that notices them acts on it.")]
    summary: str
    behind: Annotated[
        dict[Id, float], doc("For each who would end behind its place in a close file, by how many feet, gap by gap.")
    ] = {}


class Routed(Model):
    """A way round walls."""

    path: Annotated[list[Point], doc("Waypoints after the start.")]
    length: float


class Hearer(Model):
    """How a noise reached one creature."""

    token: Id
    way: Annotated[list[Point], doc("From the noise, round each corner, to the creature.")]
    summary: str


class Sounded(Model):
    """Who heard a noise."""

    heard: Annotated[list[Hearer] | None, doc("GM only.")] = None


class Transferred(Model):
    """Who went."""

    tokens: Annotated[dict[Id, Id], doc("The id that each has now. One that was taken there gains a number.")]


class StairsAdded(Model):
    """The ids of the two ends."""

    stairs: Id
    landing: Annotated[Id, doc("The end in the other scene.")]


class StairsTaken(Model):
    """Who went."""

    tokens: Annotated[dict[Id, Id], doc("GM only: the id that each has now.")] = {}


class Hid(Model):
    """How a Hide went."""

    total: Annotated[int | None, doc("Null where only observers roll, or the roll is secret.")]
    hidden: Annotated[bool, doc("False if the check failed outright.")]
    summary: str | None = None


class Sneaked(Model):
    """How each Hide went."""

    hides: dict[Id, Hid]


class Find(Model):
    """One success in a search."""

    observer: Id
    subject: Id
    total: int | None = None


class Searched(Model):
    """How a search went."""

    total: Annotated[int | None, doc("The named token's roll, unless it is secret. The GM gets it as it was used.")]
    found: Annotated[list[Find], doc("Highest roll first.")]
    missed: Annotated[list[Miss], doc("GM only: why each hidden thing in range was not found.")] = []


class Modifier(Model):
    """One term of a sum."""

    name: str
    value: int


class Factor(Model):
    """One thing that bears on an attack. Two that cancel are both given."""

    kind: Literal["advantage", "disadvantage", "off-guard", "cover", "flat-check"]
    value: Annotated[int | None, doc("What cover adds to AC, or the flat check's DC.")] = None
    why: Annotated[str, doc("It names nobody.")]


class Attacked(Model):
    """How to roll an attack."""

    mode: Literal["advantage", "disadvantage", "normal"]
    modifiers: list[Modifier] = []
    flat_check: Annotated[int | None, doc("The DC of a flat check to make first.")] = None
    note: str | None = None
    factors: Annotated[list[Factor], doc("The same, part by part, for a program that applies it.")] = []
    target: Annotated[Id | None, doc("GM only: who is at a guessed spot.")] = None


class SneakGiven(Model):
    """Which move a Sneak was taken for."""

    move: Literal["next", "last"]


class Attempted(Model):
    """How an attempt went."""

    total: int | None
    noticed: Annotated[list[Noticed] | None, doc("GM only.")] = None


class CheckResult(Model):
    """One roll of a named check."""

    token: Annotated[Id | None, doc("Absent for a roll made by the group as a whole.")] = None
    dice: Annotated[str, doc("Such as `d20`; empty if nothing is rolled.")]
    faces: list[int]
    target: int | None
    modifiers: list[Modifier]
    total: int | None = None
    success: Annotated[bool | None, doc("Null if there is no target to meet.")]
    outcome: str
    summary: str


class Checked(Model):
    """A named check."""

    results: list[CheckResult]
    passed: Annotated[list[Id], doc("Those who succeeded. In a roll for the whole group, all who are conscious.")] = []
    whispered: Annotated[list[Id], doc("Those of them whose seats got the `whisper`.")] = []


class SheetLine(Model):
    """One derived figure."""

    name: str
    value: int | float | str


class CharacterSheet(Model):
    """What a rule system derives from a token's stats."""

    passive: Annotated[SheetLine, doc("The one figure to show at a glance.")]
    lines: list[SheetLine]


class Generated(Model):
    """A rolled-up character."""

    stats: Json
    summary: str
    sheet: CharacterSheet
    dice: Annotated[list[str], doc("What was rolled, in order, such as `3d6`.")] = []


class Surprised(Model):
    """Who is surprised."""

    creatures: list[Surprise]


class Batched(Model):
    """Each command's `data`, in order."""

    results: list[Json]
    unused: Annotated[dict[Id, list[int]], doc("Those of its `dice` for which no roll was due.")] = {}


class Reverted(Model):
    """What was undone or redone."""

    command: str


class Explanation(Model):
    """Why a level is what it is."""

    level: LevelName
    word: Annotated[str, doc("The level in the rule system's own words.")]
    summary: str
    facts: Json
    odds: Annotated[float | None, doc("The chance that a passive roll still to come finds it.")] = None
    search_odds: Annotated[float | None, doc("The chance that a search from here finds it.")] = None


class HeroAnswer(Model):
    """One of the party. One that is staged has only its score."""

    token: Id
    score: Annotated[SheetLine, doc("The first figure of its `sheet`.")]
    notices: Annotated[Explanation | None, doc("What it has of the situation's subject.")] = None
    noticed: Annotated[Explanation | None, doc("What that has of it, if it is a creature.")] = None


class Answer(Model):
    """How things stand in a mapless scene."""

    situation: Situation | None = None
    heroes: Annotated[list[HeroAnswer], doc("In order of name.")]


class LevelTable(Model):
    """Levels above `unaware`, by observer and subject."""

    levels: dict[Id, dict[Id, LevelName]]


class HidingSquares(Model):
    """Row by row from the top left."""

    kind: Annotated[Literal["total", "odds"], doc("What the numbers are.")]
    squares: Annotated[
        list[int | Literal["safe", "exposed"]],
        doc("The least Hide total that goes unnoticed, or the percent chance to; `safe` and `exposed` are certain."),
    ]
    seen_by_others: Annotated[
        list[int],
        doc("Indexes of the squares that are `exposed` only as creatures outside the group would have `hide` refused."),
    ] = []
    felt: Annotated[
        list[int], doc("Indexes of the `exposed` squares where one of the group senses it through walls or rock.")
    ] = []


class Shift(Model):
    """A level that would change."""

    observer: Id
    subject: Id
    level: LevelName
    was: LevelName


class RollDue(Model):
    """Dice that one creature would roll."""

    token: Id
    dice: Annotated[str, doc("Such as `d100` or `2d20`.")]
    purpose: Annotated[str, doc("For people, such as `to wake`.")]


class Preview(Model):
    """What a command would do."""

    result: Json
    events: Annotated[list[Json], doc("Detections and other happenings, as the GM would get them.")]
    shifts: Annotated[list[Shift], doc("For held tokens, hiders, and the tokens that the command changes.")]
    rolls: Annotated[list[RollDue], doc("In the order in which a `batch` would use each token's `dice`.")] = []


class Entry(Model):
    """One line of history."""

    number: int
    time: Annotated[float, doc("Unix seconds.")]
    event: Json


class Entries(Model):
    """History, newest first."""

    entries: list[Entry]


class Exported(Model):
    """A scene document."""

    document: Document


class Viewed(Model):
    """A view through other eyes."""

    snapshot: Snapshot
    outline: Outline


class Retold(Model):
    """What each player would get."""

    events: Annotated[list[list[Json]], doc("For each of `players`, in order.")]


class Added(Model):
    """The creatures that were placed."""

    tokens: Annotated[list[Id], doc("Their ids.")]


RESULTS: dict[str, type[Any]] = {
    "add-creature": Added,
    "add-party": Added,
    "set-situation": Answer,
    "who-notices": Answer,
    "move": Moved,
    "march": Marched,
    "close-up": ClosedUp,
    "cut-wall": WallCut,
    "duplicate": Duplicated,
    "advance": Advanced,
    "apply-effect": Applied,
    "odds": Chances,
    "sneak": Sneaked,
    "create-diversion": Hid,
    "route": Routed,
    "noise": Sounded,
    "transfer": Transferred,
    "add-stairs": StairsAdded,
    "take-stairs": StairsTaken,
    "hide": Hid,
    "search": Searched,
    "attack": Attacked,
    "give-sneak": SneakGiven,
    "attempt": Attempted,
    "check": Checked,
    "generate": Generated,
    "start-combat": Surprised,
    "batch": Batched,
    "undo": Reverted,
    "redo": Reverted,
    "explain": Explanation,
    "sheet": CharacterSheet,
    "levels": LevelTable,
    "hiding-map": HidingSquares,
    "what-if": Preview,
    "history": Entries,
    "export-scene": Exported,
    "view-as": Viewed,
    "retell": Retold,
}
