"""All of a scene's state: each table, with the type of its values and what follows from writing to it.

With `records.py`, this is the data format too. A new table needs nothing more, and renaming one needs a migration.
"""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field, JsonValue

from companion.engine.errands import Errand
from companion.engine.journal import Affects, Journal, PairTable, Single, Table, table
from companion.engine.lasting import Lasting
from companion.engine.levels import LevelGrid, SavedLevels, SlotTable
from companion.engine.records import (
    CalledAway,
    FirstAttack,
    HeldFind,
    Hiding,
    HistoryEntry,
    KeptSearch,
    KnownObject,
    LogLine,
    Memory,
    Overrides,
    Prepared,
    Ruling,
    SeenWall,
    Sneaking,
    StoredRoll,
    Title,
    TrailStep,
    Tries,
)
from companion.engine.things import lone_member
from companion.geometry.ground import unpacked
from companion.rules.model import Level
from protocol.base import Id, Json, Point
from protocol.mapless import Situation
from protocol.scene import Header, Light, SceneObject, Token, Wall, Zone
from protocol.triggers import Trigger

CounterName = Literal[
    "round", "outing", "renewals", "moment", "history", "generated", "travellers", "resets", "situations", "art_edition"
]
GM_READER = ""
"""No seat has an empty name."""


def _checked_rings(cell: str) -> str:
    unpacked(cell)
    return cell


def _itself(key: str) -> tuple[str]:
    return (key,)


def _first(key: tuple[str, ...]) -> tuple[str, ...]:
    return key[:1]


def _both(key: tuple[str, ...]) -> tuple[str, ...]:
    return key[:2]


def _lone_members(groups: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(id for group in groups for id in lone_member(group))


def _other_observers(levels: dict[str, Level], ids: set[str]) -> dict[str, Level]:
    return {id: level for id, level in levels.items() if id not in ids}


class State(Journal):
    """Keys are ids, unless they say otherwise. A group's key is `group_of` any of its members."""

    settings: Single[Header] = table(affects=Affects.RULES, in_document=True)
    walls: Table[str, Wall] = table(affects=Affects.MAP, in_document=True)
    lights: Table[str, Light] = table(affects=Affects.MAP, in_document=True)
    zones: Table[str, Zone] = table(affects=Affects.MAP, in_document=True)
    tokens: Table[str, Token] = table(affects=Affects.BODY, in_document=True)
    """Their `hide` is always None; see `hides`."""
    objects: Table[str, SceneObject] = table(affects=Affects.BODY, in_document=True)
    triggers: Table[str, Trigger] = table(in_document=True)

    titles: Table[str, Title] = table()
    """Of every thing but tokens and plain walls."""
    slots: SlotTable[int] = table(affects=Affects.BODY)
    """Each token's, object's and secret door's row and column in `levels`. `levels.py` says who may read them."""
    holders: Table[str, Annotated[tuple[Id, ...], Field(min_length=1)]] = table(
        affects=Affects.HOLDER, dropped_with=_itself
    )
    """The seats that hold each token."""
    hides: Table[str, Hiding] = table(affects=Affects.SUBJECT, dropped_with=_itself, without=Hiding.without)
    pins: Table[str, dict[str, Level]] = table(affects=Affects.SUBJECT, dropped_with=_itself, without=_other_observers)
    """By subject and observer: the least level, until the subject moves."""
    revealed_pins: Table[str, dict[str, Level]] = table(dropped_with=_itself, without=_other_observers)
    """Those of `pins` that the GM's `reveal` made."""
    overrides: Table[str, Overrides] = table(
        affects=Affects.SUBJECT, dropped_with=_itself, without=Overrides.without, awaits_return=True
    )
    memories: PairTable[Memory] = table(dropped_with=_first, awaits_return=True)
    """By observer and creature."""
    known_objects: PairTable[KnownObject] = table(dropped_with=lambda key: lone_member(key[0]), awaits_return=True)
    """By group and thing."""
    stepped_out: Table[str, tuple[str, ...]] = table(dropped_with=_itself)
    """Who sees a hider only because of the one step that it has just taken."""
    sneaks: Table[str, Sneaking] = table(dropped_with=_itself, without=Sneaking.without)
    glows: PairTable[Point] = table(dropped_with=_both)
    """By observer and bearer, where a glow that is still in view was first seen."""
    identities: Table[str, str] = table(dropped_with=_itself, awaits_return=True)
    """Of each token that has taken the stairs, be it here or away. Its id may change on the way, but not this."""
    called_away: Table[str, CalledAway] = table()
    """By character."""
    first_attacks: Table[str, FirstAttack] = table()
    """By group."""
    fighting: Table[str, bool] = table(dropped_with=_itself)
    """Those who take part in the combat."""
    noticed: PairTable[bool] = table(dropped_with=lambda key: (*lone_member(key[0]), key[1]), awaits_return=True)
    """By group and creature, with the party on one side."""
    last_notices: PairTable[int] = table(dropped_with=_lone_members)
    """By two groups, in order: the time of the latest `creature-noticed` between them."""
    lost_track: PairTable[int] = table(dropped_with=_both)
    """By observer and creature, for the party and guards: the time at which it was last located."""
    party_grew: Single[bool] = table()
    """Giving a seat a token is no command, so the next command sees to what follows from it."""
    errands: Table[str, Errand] = table(dropped_with=_itself)
    played_elsewhere: Table[str, bool] = table()
    """The named groups whose player's token has left, or was left behind by one who came here."""
    held: PairTable[HeldFind] = table(dropped_with=_both)
    """By observer and subject."""
    rulings: PairTable[Ruling] = table(dropped_with=_both, awaits_return=True)
    """By observer and subject."""
    before_preparing: Single[SavedLevels] = table()
    """The levels that play had left, while the scene is being prepared again."""
    prepared: Single[Prepared] = table()

    situation: Single[Situation] = table()
    """In a mapless scene."""
    noise_heard: Single[dict[str, str]] = table()
    """By token, how the situation's latest noise reached it."""

    clock: Single[int] = table(in_document=True)
    """See `time`."""
    running: Single[bool] = table(in_document=True)
    """No step to undo changes it."""
    effects: Table[str, Lasting] = table()

    trail: Table[int, TrailStep] = table()
    """The steps since the seats' plans were last stored, numbered from 0. The next three tables hold those plans."""
    seen_ground: PairTable[Annotated[str, AfterValidator(_checked_rings)]] = table()
    """By seat and cell of a `Ground`. See `plans.py` for those that begin with a letter."""
    seen_walls: PairTable[SeenWall] = table()
    """By seat and digest."""
    last_views: Table[str, str] = table()
    """For each seat that has a plan, its `last_view`."""

    secret: Single[Annotated[str, Field(pattern="^([0-9a-f]{2})+$")]] = table()
    """What every roll and handle is derived from, in hexadecimal."""
    queued: Single[tuple[int, ...]] = table()
    """Faces rolled by hand, waiting to be used."""
    rolls: Table[tuple[str, str, str, str], StoredRoll] = table(dropped_with=_both, awaits_return=True)
    """By roller, subject, action and kind."""
    try_counts: PairTable[int] = table(dropped_with=_first, awaits_return=True)
    """By token and action."""
    tries: PairTable[Tries] = table(dropped_with=_first, awaits_return=True)
    """By token and action."""
    kept_searches: PairTable[KeptSearch] = table(dropped_with=_both, awaits_return=True)
    """By searcher and subject."""
    diverted: PairTable[int] = table(dropped_with=_both)
    """By actor and watcher, the time of the last diversion."""
    memos: PairTable[JsonValue] = table(dropped_with=_both)
    """What the rule system keeps, by observer and subject."""

    fired: Table[str, tuple[str, ...]] = table(dropped_with=_itself)
    """The tokens that have set off each trigger."""
    history: Table[int, HistoryEntry] = table()
    log: PairTable[LogLine] = table()
    """By reader, which is a seat or `GM_READER`, and number."""
    logged: Table[str, int] = table()
    """Each reader's latest number. No step to undo changes it."""
    counters: Table[CounterName, int] = table()
    judged_by_format_1: Single[bool] = table()
    """It was migrated, and has tokens on walls and levels by older rules. The next command puts that right."""
    mirrored: Table[str, Json] = table()
    """What Foundry last said of each thing that it mirrors here."""

    def __init__(self) -> None:
        super().__init__()
        self.journaled[LevelGrid.name] = self.levels = LevelGrid(self.slots, self.changes)

    @property
    def header(self) -> Header:
        return self.settings[""]

    @property
    def time(self) -> int:
        """In seconds."""
        return self.clock.get("", 0)

    @property
    def in_combat(self) -> bool:
        return "round" in self.counters

    def occasion_of(self, id: str) -> str:
        """Tells one Hide of a creature's from the next. Empty for anything that is not hiding."""
        return hiding.occasion if (hiding := self.hides.get(id)) else ""

    def is_in_play(self, id: str) -> bool:
        return id in self.tokens and not self.tokens[id].staged

    def held_in_play(self) -> dict[str, tuple[str, ...]]:
        """The seats that see through each token. None does while the scene is being prepared."""
        return {} if self.header.preparing else {id: seats for id, seats in self.holders.items() if self.is_in_play(id)}

    def unpin(self, subject: str) -> None:
        self.pins.set(subject, None)
        self.revealed_pins.set(subject, None)

    def count(self, counter: CounterName) -> int:
        """Advance a counter, and give its new value."""
        value = self.counters.get(counter, 0) + 1
        self.counters.set(counter, value)
        return value
