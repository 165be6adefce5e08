"""The values that pass between the engine and a rule system."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto
from fractions import Fraction
from typing import Any, Generic, Literal, NamedTuple, Protocol, TypeVar

from companion.facts import Cover, Facts, Grade, Lighting
from protocol.base import Json, LevelName, Point
from protocol.scene import Senses, Zone

S = TypeVar("S")

ROUND = 6
"""In seconds."""
LEVEL_NAMES: tuple[LevelName, ...] = ("unaware", "aware", "located", "seen")
NOT_CONSCIOUS = "The observer is not conscious"
PETRIFIED = "The observer is petrified"
BURROWING = "The observer is burrowing"


class Level(IntEnum):
    """How much an observer knows of a subject."""

    UNAWARE = 0
    AWARE = 1
    LOCATED = 2
    SEEN = 3


class Clarity(IntEnum):
    """How much can be made out, in systems that say. From ID up, a player learns the creature's name."""

    NONE = 0
    MOVEMENT = 1
    SPOTTED = 2
    TYPE = 3
    ID = 4
    DETAIL = 5


class Dice(Protocol):
    """Keyed dice for one roller, subject and occasion. Asking for a `kind` again gives the same faces."""

    def roll(self, kind: str, sides: int, count: int = 1) -> tuple[int, ...]: ...

    def made(self, kind: str) -> bool:
        """Whether that roll already exists."""


@dataclass(frozen=True, slots=True)
class Creature(Generic[S]):
    """A token as the rules see it. It has no id or place, so that like creatures share cached judgements."""

    stats: S
    senses: Senses = field(default_factory=Senses)
    conditions: frozenset[str] = frozenset()
    aid: tuple[str, int] | None = None
    """The title and `stealth` of the effect that helps it most. This and the next are set only as it rolls or acts."""
    in_combat: bool = False
    ground: frozenset[tuple[str, str]] = frozenset()
    """What the system's `standing_in` makes of its zones, as it rolls."""

    @property
    def aid_terms(self) -> dict[str, int]:
        """`aid`, as a part of a sum."""
        return dict([self.aid]) if self.aid else {}

    @property
    def conscious(self) -> bool:
        return self.conditions.isdisjoint(("asleep", "unconscious", "dead", "petrified"))

    @property
    def present(self) -> bool:
        """Whether its body is there, to give cover, shed light or spring a trap."""
        return present(self.conditions)

    @property
    def audible(self) -> bool:
        """Whether a noise that it makes can be heard. One that is `silent` has no footsteps, but can still shout."""
        return self.present and self.conditions.isdisjoint(("dead", "petrified"))


def present(conditions: frozenset[str]) -> bool:
    """Whether a creature is above the ground and on this plane."""
    return conditions.isdisjoint(("burrowing", "ethereal"))


class Look(NamedTuple):
    """All that may matter about a subject that is not hiding."""

    conditions: frozenset[str] = frozenset()
    """As the system's `look_of` gives them."""
    creature: bool = True
    moving: bool = False
    """Only ever true under a system that `sees_motion`."""


class Perception(NamedTuple):
    """What an observer's senses would give if the subject were not hiding. At UNAWARE, no passive contest is held."""

    level: Level = Level.UNAWARE
    sense: str = "none"
    sight: Grade = Grade.UNSEEN
    plain: bool = False
    """In plain view: a hider is found with no contest."""
    heard: bool = False
    felt: bool = False
    """Located by a sense that hiding does not fool."""
    clarity: Clarity = Clarity.NONE
    obstacle: str = "Too far away to make out"
    """Why the subject is not seen, if it is not."""
    sensed: str = ""
    """The name of an imprecise special sense that reaches it, if one does."""
    cover: Cover = Cover.NONE
    """What it has, if it is in sight."""

    def by_its_sense(self, how: str) -> str:
        """With the sense that sees the subject, unless that is sight."""
        return how if self.sense == "sight" else f"{how}, by {self.sense}"

    def reason(self, creature: bool = True) -> str:
        """Why the level is what it is, for the GM."""
        if self.level is Level.SEEN:
            how = "In plain view" if self.plain else "In view, but obscured" if self.sight < Grade.CLEAR else "In view"
            return self.by_its_sense(how)
        if self.level:
            return f"{self.obstacle}, but within reach of {self.sense}"
        listening = creature and self.obstacle not in (NOT_CONSCIOUS, PETRIFIED, BURROWING)
        return f"{self.obstacle}, and not heard" if listening else self.obstacle


class SoundWay(NamedTuple):
    """How a sound gets to a listener."""

    distance: float
    """Along its way round walls, less the listener's radius."""
    doors: int = 0
    """The closed ones that it passes."""
    bends: bool = False

    @property
    def words(self) -> str:
        return f"{self.distance:.0f} ft {'round corners' if self.bends else 'in a straight line'}"

    @property
    def door_words(self) -> str:
        return "a door" if self.doors == 1 else f"{self.doors} doors"


class Roll(NamedTuple):
    """A creature's own roll: to hide, sneak, search or act unnoticed."""

    total: int | None = None
    """None where only observers roll."""
    summary: str = ""
    failed: bool = False
    detail: Any = None
    """Plain JSON values that the system wants back in contests, such as the natural die. Stored with a Hide."""


@dataclass(frozen=True, slots=True)
class Hidden(Generic[S]):
    """The subject of a contest."""

    kind: Literal["creature", "trap", "clue", "door"]
    roll: Roll
    """Its Hide, or its concealment as the total."""
    notice: float
    creature: Creature[S] | None = None
    tags: tuple[str, ...] = ()
    fields: Mapping[str, Any] = field(default_factory=dict)
    """Those that rule systems have added to it, where it gives them."""
    own_notice: bool = False
    """It gives `notice` itself, which is otherwise the default."""
    zones: Callable[[], Sequence[Zone]] = field(default=tuple, compare=False)
    """Those that a creature stands in now."""


@dataclass(slots=True)
class Member(Generic[S]):
    """A creature on the map."""

    id: str
    creature: Creature[S]
    at: Point = (0, 0)
    light: Lighting = Lighting.BRIGHT
    """At its own centre."""
    daylight: bool = False


@dataclass(slots=True)
class Watcher(Generic[S]):
    """One observer's side of a contest."""

    member: Member[S]
    facts: Facts
    view: Perception
    """In a search, `heard` also holds through one closed door."""
    distance: float
    """From its edge, or from the spot that it searches, to the subject's centre."""
    level: Level
    """What it has now."""
    dice: Dice
    """Its secret rolls against this Hide, or those of this search."""
    zones: Callable[[], Sequence[Zone]]
    """Those that it stands in."""
    search: Roll | None = None
    memo: Any = None
    """Plain JSON values kept for this observer and subject, across Hides and restarts. Assign to change it."""


class Phase(Enum):
    """Why a contest is held."""

    PASSIVE = auto()
    """Light, walls, stats or the observer's place changed."""
    HIDE = auto()
    """The Hide has just begun."""
    STEP = auto()
    """The hider is moving."""
    STOP = auto()
    """The hider's move has ended. Only under a system that `sees_motion`."""
    SEARCH = auto()
    ATTEMPT = auto()
    """A seen creature tries an act unnoticed. Plain view does not settle it."""


@dataclass(slots=True)
class Contest(Generic[S]):
    """One hidden thing against those members of one group that have not found it."""

    subject: Hidden[S]
    watchers: Sequence[Watcher[S]]
    phase: Phase
    group: Callable[[], Sequence[Member[S]]]
    """The whole group in play, watchers included."""
    outing: int = 0
    aimed: bool = False
    """A search centred on a spot."""
    dry: bool = False
    """Only asking: give `odds` in place of any roll not yet `made`. In a dry search, `Watcher.search` is None."""
    in_combat: bool = False


@dataclass(slots=True)
class Finding:
    """What one watcher has after a contest. Below LOCATED, it stays aware if it knew of the subject."""

    observer: str
    level: Level = Level.UNAWARE
    sense: str = "sight"
    summary: str = ""
    plain: bool = False
    odds: Fraction | None = None
    """In a dry contest: the chance that rolls still to come find the subject."""
    extra: Mapping[str, Any] = field(default_factory=dict)
    """Fields for the detection event: `critical`, `warning_rounds`."""
    notes: Sequence[Json] = ()
    """Events for the GM alone. The engine adds `observer` and `subject`."""
    total: int | None = None
    """In a search: the total that was used against this subject, if it is not the roll's own."""


class Act(NamedTuple):
    """Something that a hider does, which may give it away."""

    kind: Literal["attack", "search", "door", "point-out", "sound", "whisper", "speech", "spell"]
    ranged: bool = False
    hit: bool | None = None


class Exposure(Enum):
    """What an act does to the actor's Hide."""

    NONE = auto()
    LOCATED = auto()
    """It goes on hiding, but those who hear the act have it located until it moves."""
    ENDS = auto()


class Aim(NamedTuple):
    """The circumstances of an attack. For a guessed spot they are the same whether or not anyone is there."""

    level: Level
    """What the attacker has of its target; AWARE for a guess."""
    view: Perception
    unseen: bool
    """The target does not see the attacker."""
    peeked: bool
    """The target sees it only because of the one step that it has just taken out of hiding."""
    guessed: bool
    ranged: bool
    blockers: Sequence[float] = ()
    """The size of each creature that stands between it and its target."""
    target_size: float = 5
    attacker_size: float = 5
    screened: bool = False
    """One of those creatures gives the cover that `view` has."""

    @property
    def seen_cover(self) -> Cover:
        """The cover that the attacker sees its target to have."""
        return self.view.cover if self.level is Level.SEEN else Cover.NONE


class Threat(NamedTuple):
    """What a creature faces as combat starts."""

    noticed: bool
    """It had some foe located or seen before the first attack."""
    foes: Sequence[frozenset[str]]
    """The distinct sets of conditions among its foes."""
    hide: Roll | None = None
    """Its own Hide, if it is hiding."""
