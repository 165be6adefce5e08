"""A player's view. Its events are the difference between two readings of `PlayerKnowledge`, so they hold no more.

Which things are read again after a command is only a matter of speed: reading one that did not change sends nothing.
"""

from collections.abc import Callable, Iterable
from itertools import chain
from operator import itemgetter
from typing import Self

from companion.engine import Plan, Scene
from companion.geometry.ground import Ground
from companion.geometry.shapes import EMPTY
from companion.views.changes import (
    Difference,
    EntryChange,
    Listing,
    copied,
    copied_json,
    copied_rings,
    level_event,
    listing_events,
    moved,
    sorted_by_id,
    thing_events,
)
from companion.views.knowledge import PlayerKnowledge
from companion.views.outline import PlayerOutline
from protocol.base import Json
from protocol.notices import Undone
from protocol.scene import LISTS

_NO_GROUND = Ground({})
_is_seen = itemgetter(1)


class PlayerView:
    """What a seat knows through the tokens that it holds."""

    def __init__(
        self, scene: Scene, tokens: Callable[[], Iterable[str]], seat: str | None = None, for_gm: bool = False
    ) -> None:
        """`tokens` gives those to see through, whenever that may have changed. It has the explored ground of `seat`."""
        self.scene = scene
        self._tokens, self._seat = tokens, seat
        self.knowledge = PlayerKnowledge(scene, tokens(), for_gm, seat)
        self.shown: dict[str, dict[str, Json]] = {"tokens": {}, "objects": {}, "walls": {}}
        """Entries by list and real id."""
        self._rare_tables = {each.name for each in (scene.settings, scene.holders, scene.hides, scene.held)}
        self._tables_read = self._rare_tables | {
            each.name for each in (scene.counters, scene.memories, scene.known_objects, scene.walls, scene.log)
        }
        self._status = self.knowledge.status()
        self._listing: Listing = {}
        self._lines: list[list[tuple[str, bool]]] = []
        self._doors: set[str] = set()
        self._map_edition = -1
        """As it was when doors were last looked for."""
        self._reread(self.knowledge.known_ids(), self._look_for_doors(), [])

    @classmethod
    def of_seat(cls, scene: Scene, seat: str) -> Self:
        return cls(scene, lambda: scene.held_by(seat), seat)

    @classmethod
    def of_tokens(cls, scene: Scene, ids: set[str]) -> Self:
        """With the explored ground of the seat that holds them all and the fewest others, if there is one."""
        holdings = {seat: scene.held_by(seat) for id in ids for seat in scene.holders.get(id, ())}
        seats = sorted((len(held), seat) for seat, held in holdings.items() if ids.issubset(held))
        return cls(scene, lambda: ids, seats[0][1] if seats else None, for_gm=True)

    @classmethod
    def of_group(cls, scene: Scene, name: str) -> Self:
        return cls(scene, lambda: [id for id, token in scene.tokens.items() if scene.is_in_group(token, name)])

    def snapshot(self) -> Json:
        lists = {kind: sorted_by_id(self.shown.get(kind, {}).values()) for kind in LISTS}
        return copied_json(self._status | lists) | {"awareness": copied(self._listing)}

    def outline(self) -> Json:
        now = self.present_outline()
        rings = {"visible": now.visible.rings, "clear": now.clear.rings, "explored": copied_rings(now.ground.rings)}
        return now.whole() | rings

    def present_outline(self) -> PlayerOutline:
        if self.scene.header.mapless:
            return PlayerOutline(self.scene.id, EMPTY, EMPTY, _NO_GROUND, [])
        return PlayerOutline.of(self.scene, self.knowledge, self.plan(), self.shown["walls"])

    def plan(self) -> Plan:
        explorer = self.scene.explorer
        return explorer.at_a_glance(self.knowledge.tokens) if self._seat is None else explorer.plan(self._seat)

    def shows_picture(self, asset: str) -> bool:
        if not self.knowledge.tokens:
            return False
        art = self._status.get("image", {}).get("asset")
        return asset == art or any(token.get("image") == asset for token in self.shown["tokens"].values())

    def update(self, difference: Difference) -> list[Json]:
        return self._follow_moves(difference.moved) if self._only_watches(difference) else self._follow_all(difference)

    def _only_watches(self, difference: Difference) -> bool:
        """Whether nothing can differ for the seat but where others stand. That is so after most of their steps."""
        if difference.edited or difference.for_players or not self._tables_read.isdisjoint(difference.tables):
            return False
        for id in self.knowledge.tokens:
            if id in difference.moved or id in difference.shifted or id not in self.scene.holders:
                return False
        return not self.knowledge.tokens or self._map_edition == self.scene.awareness.map_edition

    def _follow_all(self, difference: Difference) -> list[Json]:
        scene, changed, held = self.scene, difference.tables, self.knowledge.tokens
        dirty, events = set(difference.edited), []
        if dirty or not self._rare_tables.isdisjoint(changed) or "round" in changed.get(scene.counters.name, ()):
            events = self._follow_rare_changes(difference, dirty)
        knowledge = self.knowledge
        if difference.levels:
            for id in knowledge.tokens:
                dirty.update(difference.shifted.get(id, ()))
                if id not in scene.holders:  # Shifts are listed only for held tokens.
                    dirty.update(knowledge.known_ids(), *self.shown.values())
        if scene.memories.name in changed:
            dirty.update(id for observer, id in difference.of(scene.memories) if observer in knowledge.tokens)
        if scene.walls.name in changed:
            self._lines = []
        if scene.known_objects.name in changed:
            dirty.update(id for group, id in difference.of(scene.known_objects) if group in knowledge.groups)
            self._lines = []
        if not difference.moved.isdisjoint(knowledge.tokens) and not all(map(_is_seen, chain(*self._lines))):
            self._lines = []  # Whether it can touch a door that it does not see turns on its exact place.
        moves = self._follow_moves(difference.moved - dirty)
        walls, levels = self._look_for_doors(), []
        if scene.walls.name in changed:
            walls |= self._doors & difference.of(scene.walls).keys()
        if dirty or walls:
            changes: list[EntryChange] = []
            levels = self._reread(dirty, walls, changes)
            moves = thing_events(changes, moves)
        events += moves
        if difference.for_players:
            knowledge.addressed_as = {*held, *knowledge.tokens}
            events += knowledge.told(difference.for_players)
        undone = (events or levels) and difference.notices and type(difference.notices[-1]) is Undone
        if undone or (scene.log.name in changed and any(seat == self._seat for seat, _ in difference.of(scene.log))):
            events.append({"type": "log-changed"})
        return events + levels

    def _follow_rare_changes(self, difference: Difference, dirty: set[str]) -> list[Json]:
        """Those of the seat's tokens, of the scene itself and of Hides."""
        scene, events, knowledge = self.scene, [], PlayerKnowledge(self.scene, self._tokens(), seat=self._seat)
        if knowledge.cast != self.knowledge.cast:
            self.knowledge = knowledge
            dirty.update(knowledge.known_ids(), *self.shown.values())
            gone = self._listing.keys() - set(knowledge.tokens)
            events += listing_events(self._listing, {(o, s): None for o in gone for s in self._listing[o]})
        if not difference.tables.keys().isdisjoint(
            each.name for each in (scene.settings, scene.counters, scene.held, scene.holders)
        ):
            dirty.update(knowledge.tokens)
            if (status := knowledge.status()) != self._status:
                self._status = status
                events.append({"type": "scene-changed", "status": knowledge.status()})
        dirty.update(difference.of(scene.hides))
        self._lines = []
        return events

    def _follow_moves(self, ids: set[str]) -> list[Json]:
        """For tokens that only moved, and whose level did not change: a place that was known stays known."""
        events, shown = [], self.shown["tokens"]
        for id in ids:
            entry, at = shown.get(id), list(self.scene.tokens[id].at)
            if entry and entry["level"] != "aware" and entry["at"] != at:
                shown[id] = entry | {"at": at}
                events.append(moved(entry["id"], at.copy()))
        return events if len(events) < 2 else thing_events([], events)

    def _reread(self, ids: set[str], walls: set[str], changes: list[EntryChange]) -> list[Json]:
        """Read these things again, adding to `changes`. Gives the events for `awareness`."""
        scene, knowledge, shown = self.scene, self.knowledge, self.shown
        wanted: dict[tuple[str, str], str] = {}
        for id in ids:
            before, after = shown["tokens"].get(id), knowledge.creature(id)
            self._show(changes, "tokens", id, after)
            for observer in knowledge.tokens:
                if before:
                    wanted[observer, before["id"]] = "unaware"
                if after:
                    wanted[observer, after["id"]] = knowledge.level(observer, id)
            if id not in scene.tokens or id in shown["objects"] or id in shown["walls"]:
                self._show(changes, "objects", id, knowledge.found(id, "objects"))
                walls.add(id)
        for id in walls:
            self._show(changes, "walls", id, knowledge.door(id, id in self._doors))
        return [
            level_event(self._listing, observer, subject, level, was)
            for (observer, subject), level in sorted(wanted.items())
            if (was := self._listing.get(observer, {}).get(subject, "unaware")) != level
        ]

    def _show(self, changes: list[EntryChange], kind: str, id: str, entry: Json | None) -> None:
        before = self.shown[kind].get(id)
        if entry != before:
            changes.append((kind, before, entry))
            if entry is None:
                del self.shown[kind][id]
            else:
                self.shown[kind][id] = copied_json(entry)

    def _look_for_doors(self) -> set[str]:
        """Update which doors are in view. Gives those that came or went."""
        tokens, awareness = self.knowledge.tokens, self.scene.awareness
        lines = [*map(awareness.doors_in_line, tokens)]
        self._map_edition = awareness.map_edition if tokens else -1
        if lines == self._lines and lines:
            return set()
        earlier, self._lines = self._doors, lines
        self._doors = {
            door for id, line in zip(tokens, lines, strict=True) if line for door in self.knowledge.doors(id)
        }
        return earlier ^ self._doors
