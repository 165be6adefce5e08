"""The values that a scene's tables hold, besides the things on its map.

They are stored field by field. A new field with a default needs nothing more. Renaming one, or changing a default or a
meaning, needs a migration.
"""

from dataclasses import dataclass, field, replace
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, PlainSerializer

from companion.engine.lasting import Lasting
from companion.engine.levels import PlacedPairs
from companion.engine.things import LONE, group_of, lone_member
from companion.rules.model import Level, Roll
from protocol.base import Json, Point
from protocol.scene import Token

IdSet = Annotated[frozenset[str], PlainSerializer(sorted)]


@dataclass(frozen=True, slots=True)
class Sneaking:
    """A hider's latest moves, as far as one Sneak that is rolled at the table would cover them."""

    renewal: str
    total: int | None = None
    """The table's roll, if there has been one."""
    natural: int | None = None
    feet: float = 0
    """Covered so far. It is written as 0 just before the first move, which marks that place in the journal."""
    spent: IdSet = frozenset()
    """Those whom the Hide had ceased to fool before the first move."""
    closed: bool = False
    """Its roll came after its moves, so it covers no more."""

    def without(self, ids: set[str]) -> Self:
        return replace(self, spent=self.spent - ids)


@dataclass(frozen=True, slots=True)
class Hiding:
    """One Hide."""

    roll: Roll
    occasion: str
    """Keys the secret rolls made against it."""
    finders: IdSet = frozenset()
    """Those who have detected it at any level."""
    spent: IdSet = frozenset()
    """Those who now perceive it like any creature."""
    revealed: IdSet = frozenset()
    """Those of `finders` who have only the GM's word."""
    blown: bool = False
    """Spent for everyone. It lives on only so that its player is not told."""

    @property
    def shown(self) -> int | bool:
        """As a token's `hide` gives it."""
        return True if self.roll.total is None else self.roll.total

    def found_since(self, earlier: Self) -> frozenset[str]:
        """Those who have found more of it, if it is the same Hide and nothing else has changed."""
        same = self.roll is earlier.roll and (self.occasion, self.blown) == (earlier.occasion, earlier.blown)
        grown = same and self.finders >= earlier.finders and self.spent >= earlier.spent
        return (self.finders - earlier.finders) | (self.spent - earlier.spent) if grown else frozenset()

    def without(self, ids: set[str]) -> Self:
        return replace(self, finders=self.finders - ids, spent=self.spent - ids, revealed=self.revealed - ids)


@dataclass(frozen=True, slots=True)
class Bound:
    """The least and the most that the GM lets an observer have. By default, the rules decide."""

    least: Level = Level.UNAWARE
    most: Level = Level.SEEN


UNBOUND = Bound()


@dataclass(frozen=True, slots=True)
class Overrides:
    """The GM's word on one subject. The narrowest entry that covers an observer is the one that counts."""

    observers: dict[str, Bound] = field(default_factory=dict)
    groups: dict[str, Bound] = field(default_factory=dict)
    everyone: Bound = UNBOUND
    last_groups: dict[str, str] = field(default_factory=dict)
    """The group that each of `observers` was in, so that a word on that group reaches one who is away."""

    def __bool__(self) -> bool:
        return any(bound != UNBOUND for bound in (self.everyone, *self.groups.values(), *self.observers.values()))

    def on(self, observer: Token) -> Bound:
        return self.observers.get(observer.id) or self.groups.get(group_of(observer)) or self.everyone

    def without(self, ids: set[str]) -> Self:
        observers = {id: bound for id, bound in self.observers.items() if id not in ids}
        groups = {key: bound for key, bound in self.groups.items() if ids.isdisjoint(lone_member(key))}
        last_groups = {id: key for id, key in self.last_groups.items() if id not in ids}
        return replace(self, observers=observers, groups=groups, last_groups=last_groups)

    def renamed(self, ids: dict[str, str]) -> Self:
        """For observers that have new ids, by their old ones."""
        lone = {LONE + old: LONE + new for old, new in ids.items()}
        observers = {ids.get(id, id): bound for id, bound in self.observers.items()}
        groups = {lone.get(key, key): bound for key, bound in self.groups.items()}
        last_groups = {ids.get(id, id): lone.get(key, key) for id, key in self.last_groups.items()}
        return replace(self, observers=observers, groups=groups, last_groups=last_groups)


@dataclass(frozen=True, slots=True)
class Traveller:
    """A token between two scenes, with all that goes with it."""

    token: Token
    identity: str
    seats: tuple[str, ...] | None
    hide: Roll | None
    overrides: Overrides | None
    effects: tuple[Lasting, ...] = ()
    scouts: bool = False
    """Nobody plays it, but its group has a player, who may follow."""


@dataclass(frozen=True, slots=True)
class CalledAway:
    """A hero as it stood when it came into play in another scene."""

    traveller: Traveller
    ruleset: str


@dataclass(frozen=True, slots=True)
class Memory:
    """What a held token last had of a creature. It outlives the creature."""

    moment: int = 0
    """Orders memories."""
    at: Point | None = None
    face: Json | None = None


@dataclass(frozen=True, slots=True)
class KnownObject:
    """An object or secret door, as a group last saw it. It outlives the thing."""

    kind: Literal["objects", "walls"]
    face: Json
    gone: bool = False
    """It was removed unseen, so a new one with its id is not known."""
    revealed: bool = False
    """The group has only the GM's word."""


@dataclass(frozen=True, slots=True)
class StoredRoll:
    """Faces that were rolled, so that the same occasion gets them again."""

    occasion: str
    sides: int
    faces: Annotated[tuple[int, ...], Field(min_length=1)]


@dataclass(frozen=True, slots=True)
class Try:
    """Where a player's token tried an action, and the roll that it got."""

    at: Point
    occasion: str
    total: int | None = None
    """If it was rolled at the table."""
    time: int = 0
    slot: int | None = None
    """Names its stored dice. Games from before the clock have none, and go by the order of their tries."""


@dataclass(frozen=True, slots=True)
class Tries:
    """A player's tries at one action since its rolls were last renewed, oldest first."""

    renewal: str
    made: tuple[Try, ...]


@dataclass(frozen=True, slots=True)
class KeptSearch:
    """The roll of a player's first search that could sense one hidden thing."""

    renewal: str
    against: str
    """The occasion of the Hide, if the thing is a creature."""
    occasion: str
    roll: Roll
    time: int = 0


@dataclass(frozen=True, slots=True)
class FirstAttack:
    """How things stood when a group first attacked, for `start-combat` to judge surprise by."""

    moment: int
    time: float
    placed: PlacedPairs
    clock: int = 0
    concerned: IdSet = frozenset()
    """Those who were attacked or had a line to it. Empty if that is not known."""
    wary: IdSet = frozenset()
    """Those who were alarmed, or had lost a foe only a moment before."""


@dataclass(frozen=True, slots=True)
class HeldFind:
    """A finding that waits for the GM."""

    occasion: str
    """That of the Hide, if the subject is hiding."""
    level: Level
    sense: str
    summary: str
    cause: Literal["passive", "search"]
    extra: Json = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Ruling:
    """The GM has let a Hide or an object stand against one observer. After a hint, a search may still find it."""

    occasion: str
    hinted: bool = False


@dataclass(frozen=True, slots=True)
class Prepared:
    """The scene at the end of its last preparation."""

    export: str
    """As JSON, deflated, in base64."""
    pictures: tuple[dict[Literal["asset"], str], ...] = ()
    """Those that it names, where the store and exports can find them."""
    revoked: IdSet = frozenset()
    """Seats that have been revoked since. Another seat of the same name gets nothing from it."""


@dataclass(frozen=True, slots=True)
class Title:
    """What the GM calls a thing."""

    stem: str
    number: int
    text: str | None = None
    """None for the first to bear a name of its own, which needs no number."""


@dataclass(frozen=True, slots=True)
class HistoryEntry:
    time: float
    event: Json
    names: dict[str, str] = field(default_factory=dict)
    """What the GM then called the things that it tells of."""


@dataclass(frozen=True, slots=True)
class LogLine:
    """A sentence, as one reader was told it."""

    update: int
    """The number of the first line that came with it."""
    time: float
    text: str
    why: tuple[str, ...] = ()
    events: tuple[Json, ...] = ()
    aside: bool = False
    """It is the GM's, and does not concern the party."""


@dataclass(frozen=True, slots=True, eq=False)
class TrailStep:
    """A step that could change what a seat sees. It is known by identity."""

    left: tuple[tuple[str, Point], ...]
    """Each token that stepped, and the place that it left."""
    not_for: tuple[str, ...] = ()
    """The seats whose tokens have changed hands since."""
    jump: bool = False
    """It did not cross the ground between."""


class SeenWall(NamedTuple):
    """A door, or a wall that restricts movement, as it was seen. A lock cannot be seen."""

    id: str
    a: Point
    b: Point
    move: Literal["blocks", "limited", "open"]
    one_way: Literal["left", "right"] | None
    bottom: float | None
    top: float | None
    door: Literal["open", "closed"] | None
    secret: bool
    """It counts as a door only while the seat's group knows of it."""
