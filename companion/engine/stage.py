"""The caches that make judging fast: the geometry, and per-slot arrays. All are derived from the journal.

Tokens, objects and secret doors each have a slot. `sync` brings the caches up to the tables and says which pairs
must be judged again for reasons that geometry cannot know.
"""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from companion.engine.journal import Journal, Slots
from companion.engine.verdicts import OBJECT, Profile, Verdicts, look_of
from companion.facts import OBSERVER_DAYLIGHT, Cover, Facts, Lighting, lighting_of
from companion.geometry.body import Body
from companion.geometry.space import Space
from companion.rules import registry
from companion.rules.model import Creature, Member, Perception
from companion.rules.system import System
from protocol.base import Point
from protocol.errors import validate
from protocol.scene import Glow, Header, SceneObject, Token, Wall

Subject = Token | SceneObject | Wall
_COVER = {None: Cover.NONE, "half": Cover.HALF, "three-quarters": Cover.THREE_QUARTERS}
_EYE_HEIGHT = 1.2
_OUTLINE = Glow(dim=10)
_SPARE_PROFILES = 1_000


def group_of(token: Token) -> str:
    """The key of its group. No id can start with this control character, so a lone token's is its own."""
    return token.group or f"\1{token.id}"


def place_of(thing: Subject) -> Point:
    if isinstance(thing, Wall):
        return (thing.a[0] + thing.b[0]) / 2, (thing.a[1] + thing.b[1]) / 2
    return thing.at


def nearest(a: Point, b: Point, point: Point) -> Point:
    """The point of the segment from a to b that is nearest."""
    dx, dy = b[0] - a[0], b[1] - a[1]
    along = ((point[0] - a[0]) * dx + (point[1] - a[1]) * dy) / (dx * dx + dy * dy or 1)
    along = min(max(along, 0), 1)
    return a[0] + dx * along, a[1] + dy * along


def eye_height(token: Token) -> float:
    """Above its own elevation."""
    return token.size * _EYE_HEIGHT if token.height is None else token.height


def gap(token: Token, thing: Subject) -> float:
    """From the token's edge to the thing's centre."""
    x, y = place_of(thing)
    rise = token.elevation - (0 if isinstance(thing, Wall) else thing.elevation)
    return max(math.hypot(token.at[0] - x, token.at[1] - y, rise) - token.size / 2, 0)


def only_moved(before: object, after: object) -> bool:
    """Whether two versions of a token differ in `at` alone."""
    return isinstance(before, Token) and isinstance(after, Token) and vars(before) | {"at": after.at} == vars(after)


def system_for(header: Header) -> System[Any, Any]:
    """Raises a Refusal for an unknown system, or options that do not fit it."""
    system = registry.find(header.ruleset)
    return system(validate(system.options_model, header.options, "options"))


@dataclass(slots=True)
class Work:
    """Pairs to judge again whatever their facts."""

    rows: set[int] = field(default_factory=set)
    columns: set[int] = field(default_factory=set)
    moved: set[int] = field(default_factory=set)
    before: dict[int, Subject | None] = field(default_factory=dict)
    """Things as they were when last judged."""


class Stage:
    """What is in play, as of the last `sync`."""

    verdicts: Verdicts
    system: System[Any, Any]

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._rules: tuple[str, Any] | None = None
        self._group_numbers: dict[str, int] = {}
        self._own_light = np.zeros(0, np.int32)
        self.space = Space()
        self.things: dict[int, Subject] = {}
        self.profiles: dict[int, Profile] = {}
        self.members: dict[str, set[int]] = {}
        self.eyes = np.zeros(0, np.int64)
        self.looks = np.zeros(0, np.int64)
        self.groups = np.zeros(0, np.int32)
        """0 for anything but a creature in play."""
        self.held = np.zeros(0, np.bool_)
        self.hidden = np.zeros(0, np.bool_)
        """Hiders, objects and secret doors."""
        self.unsensed = np.zeros(0, np.bool_)
        """Subjects that can be known without being sensed: objects, secret doors, the pinned and the overridden."""
        self.special = np.zeros((0, 0), np.bool_)
        """Pairs that senses alone do not settle: the subject is pinned, overridden or hidden from the observer."""

    def rejudge(self, id: str) -> None:
        """Have every observer judge this subject again, though no table says why."""
        self._journal.stale["column"].add(id)

    def catch_up(self) -> None:
        """Follow changes that need no judging, because they restored a state that was already judged."""
        if self._journal.stale:
            self.sync()
            self.refresh()

    def sync(self) -> Work:
        journal, work = self._journal, Work()
        stale, tables = journal.stale, journal.tables
        slots: dict[str, int] = tables["slots"]
        dirty = set(stale.get("slot", ()))
        if len(self.eyes) < len(journal.cells):
            self._grow(len(journal.cells))
        if "header" in stale or len(self.verdicts.profiles) > len(self.eyes) + _SPARE_PROFILES:
            dirty.update(self._sync_header(tables["header"][""], work))
        for kind, keys in stale.items():
            if kind in ("walls", "lights", "zones"):
                setter = getattr(self.space, f"set_{kind[:-1]}")
                for id in keys:
                    setter(id, tables[kind].get(id))
            if kind in ("tokens", "objects", "walls"):
                dirty.update(slots[id] for id in keys if id in slots)
            elif kind in ("hides", "pins", "overrides", "column"):
                work.columns.update(slots[id] for id in keys if id in slots)
            elif kind == "holders":
                for id in keys & slots.keys():
                    self.held[slots[id]] = id in tables[kind]
            elif kind == "zones":
                work.columns.update(self.hidden.nonzero()[0].tolist())
        for slot in sorted(dirty, reverse=True):
            self._sync_slot(slot, work)
        for slot in work.columns:
            self._flag(slot)
        stale.clear()
        return work

    def refresh(self) -> tuple[Slots, Slots, dict[int, int]]:
        """The pairs whose facts changed, and the light that was on each token on which it changed."""
        observers, subjects = self.space.refresh()
        relit = {}
        for slot in observers[observers == subjects].tolist():
            light = lighting_of(int(self.space.facts[slot, slot]))
            if light != self._own_light[slot]:
                relit[slot] = self._own_light.item(slot)
                self._own_light[slot] = light
        return observers, subjects, relit

    def token(self, slot: int) -> Token:
        token = self.things[slot]
        assert isinstance(token, Token)
        return token

    def view(self, observer: int, subject: int) -> tuple[Facts, Perception]:
        """The pair's facts, and what the observer would have of the subject in the open."""
        packed = self.space.facts.item(observer, subject)
        return self.verdicts.view(packed | self.looks.item(subject) | self.profiles[observer].key)

    def view_of_point(self, observer: int, packed: int) -> tuple[Facts, Perception]:
        return self.verdicts.view(packed | OBJECT | self.profiles[observer].key)

    def light_on(self, slot: int) -> Lighting:
        return lighting_of(self.space.facts.item(slot, slot))

    def member(self, slot: int) -> Member[Any]:
        token = self.token(slot)
        daylight = bool(self.space.facts.item(slot, slot) & OBSERVER_DAYLIGHT)
        return Member(token.id, self.profiles[slot].creature, token.at, self.light_on(slot), daylight)

    def describe(self, token: Token) -> Member[Any]:
        """The same for a token that may be staged, or changed since the last `sync`."""
        slot = self._journal.tables["slots"][token.id]
        if self.things.get(slot) is token:
            return self.member(slot)
        return Member(token.id, self.verdicts.profile(token).creature, token.at)

    def roller(self, token: Token) -> Creature[Any]:
        """The token as it makes a roll of its own."""
        return self.system.roller(self.describe(token))

    def allies(self, slot: int) -> list[int]:
        """Its whole group in play, in order of id."""
        return sorted(self.members[group_of(self.token(slot))], key=lambda other: self.things[other].id)

    def company(self, slot: int) -> list[int]:
        """Those who look and count heads with it: its allies, less other bystanders."""
        return [ally for ally in self.allies(slot) if ally == slot or not self.token(ally).bystander]

    def body(self, token: Token, profile: Profile) -> Body:
        light = token.light or (_OUTLINE if "outlined" in token.conditions else None)
        if light and light.facing is None:
            light = light.model_copy(update={"facing": token.facing or 0})
        ahead = token.facing if "distracted" in token.conditions else None
        cover = _COVER[token.cover]
        return Body(token.at, token.size, token.elevation, eye_height(token), cover, profile.eyes, ahead, light)

    def _grow(self, count: int) -> None:
        for name in ("eyes", "looks", "groups", "held", "hidden", "unsensed", "_own_light"):
            array = getattr(self, name)
            setattr(self, name, np.pad(array, (0, count - len(array))))
        self.special = np.pad(self.special, (0, count - len(self.special)))
        for slot in self.things:
            self._flag(slot)

    def _sync_header(self, header: Header, work: Work) -> list[int]:
        """Returns the slots that need a new profile."""
        self.space.set_ambient(header.ambient, header.daylight)
        rules = (header.ruleset, header.options)
        if rules == self._rules and len(self.verdicts.profiles) <= len(self.eyes) + _SPARE_PROFILES:
            return []
        self.system = system_for(header)
        self.verdicts = Verdicts(self.system)
        self._rules = rules
        slots = list(self.profiles)
        self.profiles.clear()
        return slots

    def _sync_slot(self, slot: int, work: Work) -> None:
        tables, id = self._journal.tables, self._journal.ids[slot]
        thing = tables["tokens"].get(id) or tables["objects"].get(id) or tables["walls"].get(id)
        if isinstance(thing, Token) and thing.staged:
            thing = None
        old = work.before[slot] = self.things.get(slot)
        if slot in self.profiles and only_moved(old, thing):
            self.things[slot] = token = tables["tokens"][id]
            self.space.move_body(slot, token.at)
            work.moved.add(slot)
            return
        profile = self.verdicts.profile(thing) if isinstance(thing, Token) else None
        if isinstance(old, Token):
            self._leave(slot, group_of(old), work)
        self.things.pop(slot, None)
        self.profiles.pop(slot, None)
        self.eyes[slot] = self.groups[slot] = 0
        self.looks[slot] = OBJECT
        self.held[slot] = id in tables["holders"]
        work.columns.add(slot)
        if thing is None:
            self.space.set_body(slot, None)
            return
        self.things[slot] = thing
        if profile:
            group = group_of(thing)
            self.profiles[slot] = profile
            self.members.setdefault(group, set()).add(slot)
            self.eyes[slot], self.looks[slot] = profile.key, look_of(thing)
            self.groups[slot] = self._group_numbers.setdefault(group, len(self._group_numbers) + 1)
            self.space.set_body(slot, self.body(thing, profile))
            work.rows.add(slot)
        elif isinstance(thing, Wall):
            self.space.set_body(slot, Body(place_of(thing), wall=thing.id))
        else:
            self.space.set_body(slot, Body(thing.at, elevation=thing.elevation))

    def _leave(self, slot: int, group: str, work: Work) -> None:
        self.members[group].remove(slot)
        work.rows.add(slot)
        if self.system.counts_heads:
            work.rows.update(self.members[group])

    def _flag(self, slot: int) -> None:
        tables, thing = self._journal.tables, self.things.get(slot)
        id = thing and thing.id
        hiding, bound = tables["hides"].get(id), id in tables["pins"] or id in tables["overrides"]
        self.hidden[slot] = hidden = thing is not None and (hiding is not None or not isinstance(thing, Token))
        self.unsensed[slot] = bound or (hidden and hiding is None)
        self.special[:, slot] = bound or (hidden and not (hiding and hiding.blown))
        if hiding and not bound:
            self.special[[tables["slots"][finder] for finder in hiding.spent], slot] = False
