"""A scene's triggers, filed by what sets them off, so that those that cannot fire cost a step nothing."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from companion.automation.boxes import Box, Boxes
from companion.automation.names import mentions
from companion.engine import Scene
from companion.engine.stage import place_of
from protocol import limits
from protocol.base import Point
from protocol.scene import Token
from protocol.triggers import Trigger, When

ANYONE = ""
"""Stands for the place of a `came-within` that has no subject."""

_PLACED = ("entered-zone", "left-zone", "came-within")
_EVERYWHERE = (-limits.COORDINATE, -limits.COORDINATE, limits.COORDINATE, limits.COORDINATE)
# No id holds a control character, so these keep groups and tags apart from tokens.
_GROUP, _TAG = "\1", "\2"

_EMPTY: dict[Any, Any] = {}

Whos = frozenset[str | None]
Shelf = dict[str | None, dict[str, Trigger]]


class Index:
    """It follows the journal's writes, so it stays true through undo, what-if and rollback."""

    def __init__(self, scene: Scene) -> None:
        self.events: dict[str, dict[str | None, Shelf]] = {}
        """Enabled triggers, by event, then by the subject, zone or name that they ask for, then by whom."""
        self.reach: dict[str, float] = {}
        """For each zone or subject that moves are watched around, how far around."""
        self.boxes = Boxes()
        self.movers: dict[str | None, dict[str, Trigger]] = {}
        """Triggers that watch a place, by whose moves they may care about."""
        self.mentioned: dict[str | None, dict[str, Trigger]] = {}
        """By id, the triggers that need it."""
        self._filed: dict[str, Trigger] = {}
        self._stale_triggers = set(scene.triggers)
        self._stale_places: set[str] = set()

    def __call__(self, kind: str, key: Any) -> None:
        """Hear of a write to the journal."""
        if kind == "triggers":
            self._stale_triggers.add(key)
        elif key in self.reach:
            self._stale_places.add(key)

    @staticmethod
    def of(scene: Scene) -> "Index":
        """The scene's index, up to date."""
        index = scene.journal.on_write
        if not isinstance(index, Index):
            index = scene.journal.on_write = Index(scene)
        if index._stale_triggers:
            index._refile(scene)
        while index._stale_places:
            place = index._stale_places.pop()
            index.boxes.set(place, _box(scene, place, index.reach[place]) if place in index.reach else None)
        return index

    def find(self, event: str, whats: Iterable[str | None], whos: Whos) -> list[Trigger]:
        """The triggers that may fit, in order of id."""
        shelves = self.events.get(event, _EMPTY)
        rows = (shelves[what][who] for what in whats if what in shelves for who in whos if who in shelves[what])
        return [trigger for _, trigger in sorted(pair for row in rows for pair in row.items())]

    def awaits(self, event: str, what: str | None, whos: Whos) -> bool:
        """Whether `find` would give any, at less cost."""
        return not whos.isdisjoint(self.events.get(event, _EMPTY).get(what, ()))

    def _refile(self, scene: Scene) -> None:
        places: set[str | None] = set()
        for id in self._stale_triggers:
            old, new = self._filed.pop(id, None), scene.triggers.get(id)
            if old:
                self._file(old, None)
            if new:
                self._filed[id] = new
                self._file(new, new)
            places.update(_what(each.when) for each in (old, new) if each and each.when.event in _PLACED)
        self._stale_triggers.clear()
        for what in places:
            shelves = (self.events.get(event, {}).get(what, {}) for event in _PLACED)
            distances = [
                each.when.distance or 0 for shelf in shelves for row in shelf.values() for each in row.values()
            ]
            self.reach.pop(what or ANYONE, None)
            if distances:
                self.reach[what or ANYONE] = max(distances)
            self._stale_places.add(what or ANYONE)

    def _file(self, trigger: Trigger, value: Trigger | None) -> None:
        for id in {mention.id for mention in mentions(trigger)}:
            _store(self.mentioned, (id, trigger.id), value)
        when, who = trigger.when, _who(trigger.when)
        if trigger.enabled:
            _store(self.events, (when.event, _what(when), who, trigger.id), value)
        if trigger.enabled and when.event in _PLACED:
            tag_may_be_the_subjects = when.event == "came-within" and not (when.observer or when.group)
            _store(self.movers, (None if tag_may_be_the_subjects else who, trigger.id), value)


@lru_cache(maxsize=4 * limits.THINGS["tokens"])
def _whos(id: str | None, group: str | None, tags: tuple[str, ...]) -> Whos:
    return frozenset((None, id, id and _GROUP + (group or id), *(_TAG + tag for tag in tags)))


def whos_of(token: Token | None, tags: tuple[str, ...] = ()) -> Whos:
    """Every key under which a trigger for this token may be filed. `tags` are the subject's."""
    return _whos(token.id, token.group, token.tags + tags) if token else _whos(None, None, tags)


def tags_of(scene: Scene, id: str) -> tuple[str, ...]:
    thing = scene.tokens.get(id) or scene.objects.get(id) or scene.lights.get(id) or scene.walls.get(id)
    return thing.tags if thing else scene.zones[id].tags if id in scene.zones else ()


def spot_of(scene: Scene, id: str) -> tuple[Point, float] | None:
    """The centre and elevation of anything that can be come near."""
    thing = scene.tokens.get(id) or scene.objects.get(id) or scene.lights.get(id)
    if thing:
        return thing.at, thing.elevation
    return (place_of(scene.walls[id]), 0) if id in scene.walls else None


def _what(when: When) -> str | None:
    return when.zone if when.event.endswith("-zone") else when.subject or when.name


def _who(when: When) -> str | None:
    return when.observer or (when.group and _GROUP + when.group) or (when.tag and _TAG + when.tag)


def _box(scene: Scene, place: str, reach: float) -> Box | None:
    if zone := scene.zones.get(place):
        xs, ys = zip(*zone.polygon, strict=True)
        return min(xs), min(ys), max(xs), max(ys)
    if spot := spot_of(scene, place):
        x, y = spot[0]
        return x - reach, y - reach, x + reach, y + reach
    return _EVERYWHERE if place == ANYONE else None


def _store(tree: dict[Any, Any], path: tuple[Any, ...], value: Trigger | None) -> None:
    """Set a leaf of nested maps or, with None, delete it and the maps that this empties."""
    key, rest = path[0], path[1:]
    if rest:
        _store(tree.setdefault(key, {}), rest, value)
    else:
        tree[key] = value
    if not tree[key]:
        del tree[key]
