"""A player's view. Its events are the difference between two readings of a Vantage, so they can hold nothing more."""

from collections.abc import Callable, Iterable
from typing import Self

from companion.engine import Actor, Delta, Scene
from companion.views import access, notices
from companion.views.changes import (
    Awareness,
    Change,
    copied,
    level_event,
    listing_events,
    moved,
    sorted_by_id,
    thing_events,
)
from companion.views.vantage import Vantage
from protocol.base import Json
from protocol.commands import SceneCommand
from protocol.scene import LISTS

_ROUTINE = {"tokens", "lights", "memories", "play", "history", "rolls", "tries", "pins", "peeks"}
"""Tables whose changes reach a seat only as levels, memories, places and doors in line."""


class SeatView:
    """What a seat knows through the tokens that it holds."""

    def __init__(self, scene: Scene, seat: str | Callable[[], Iterable[str]]) -> None:
        """Takes a seat's name, or a function that gives the tokens to see through."""
        self.scene = scene
        self._tokens = (lambda: scene.held_by(seat)) if isinstance(seat, str) else seat
        scene.stage.catch_up()
        self.vantage = Vantage(scene, self._tokens())
        self._status = self.vantage.status()
        self.shown: dict[str, dict[str, Json]] = {"tokens": {}, "objects": {}, "walls": {}}
        """Entries by list and real id."""
        self._awareness: Awareness = {}
        self._lines: list[list[tuple[str, int]]] = []
        self._doors: set[str] = set()
        self._reread(self.vantage.known_ids(), self._look_for_doors(), [])

    @classmethod
    def of_group(cls, scene: Scene, group: str) -> Self:
        return cls(scene, lambda: [id for id, token in scene.tokens.items() if token.group_name == group])

    def snapshot(self) -> Json:
        lists = {kind: sorted_by_id(self.shown.get(kind, {}).values()) for kind in LISTS}
        return self._status | lists | {"awareness": copied(self._awareness)}

    def shows_picture(self, asset: str) -> bool:
        if not self.vantage.own:
            return False
        art = self._status.get("image", {}).get("asset")
        return asset == art or any(token.get("image") == asset for token in self.shown["tokens"].values())

    def admit(self, command: SceneCommand) -> tuple[SceneCommand, Actor]:
        """Check a player's command, and turn its handles into ids."""
        self.scene.stage.catch_up()
        return access.admit(self, command)

    def redact(self, command: SceneCommand, data: Json) -> Json:
        """A result's data, as a player may have it."""
        return access.redact(self.vantage, command, data)

    def update(self, delta: Delta) -> list[Json]:
        changed, held = delta.changed, self.vantage.own
        self.scene.stage.catch_up()
        dirty, events = set(delta.edited), []
        if not _ROUTINE.issuperset(changed) or delta.edited or "round" in changed.get("play", ()):
            events = self._take_in(delta, dirty)
        vantage = self.vantage
        if delta.patches:
            for id in vantage.own:
                dirty.update(delta.shifts.get(id, ()))
                if id not in self.scene.holders:  # Shifts are listed only for held tokens.
                    dirty.update(vantage.known_ids(), *self.shown.values())
        for (owner, id), (before, after) in changed["memories"].items() if "memories" in changed else ():
            if owner in vantage.own or owner in vantage.groups:
                dirty.add(id)
                if (before or after) and (before or after).kind == "walls":
                    self._lines = []
        if not delta.moved.isdisjoint(vantage.own):
            self._lines = []  # What it can touch turns on its exact place.
        moves = self._follow_moves(delta.moved - dirty)
        walls, levels = self._look_for_doors(), []
        if "walls" in changed:
            walls |= self._doors & changed["walls"].keys()
        if dirty or walls:
            changes: list[Change] = []
            levels = self._reread(dirty, walls, changes)
            moves = thing_events(changes, moves)
        events += moves
        if delta.notices:
            events += notices.for_seat(vantage, delta.notices, held)
        return events + levels

    def _take_in(self, delta: Delta, dirty: set[str]) -> list[Json]:
        """Follow the rarer changes: of the seat's tokens, of the scene itself and of Hides."""
        events, vantage = [], Vantage(self.scene, self._tokens())
        if vantage.cast != self.vantage.cast:
            self.vantage = vantage
            dirty.update(vantage.known_ids(), *self.shown.values())
            gone = self._awareness.keys() - set(vantage.own)
            events += listing_events(self._awareness, {(o, s): None for o in gone for s in self._awareness[o]})
        if "header" in delta.changed or "play" in delta.changed:
            dirty.update(vantage.own)
            if (status := vantage.status()) != self._status:
                self._status = status
                events.append({"type": "scene-changed", "status": status})
        dirty.update(delta.changed.get("hides", ()))
        self._lines = []
        return events

    def _follow_moves(self, ids: set[str]) -> list[Json]:
        """For tokens that only moved, and whose level did not change: a place that was known stays known."""
        events, shown = [], self.shown["tokens"]
        for id in ids:
            entry, at = shown.get(id), list(self.scene.tokens[id].at)
            if entry and entry["level"] != "aware" and entry["at"] != at:
                shown[id] = entry | {"at": at}
                events.append(moved(entry["id"], at))
        return events if len(events) < 2 else thing_events([], events)

    def _reread(self, ids: set[str], walls: set[str], changes: list[Change]) -> list[Json]:
        """Read these things again, adding to `changes`. Gives the events for `awareness`."""
        scene, vantage, shown = self.scene, self.vantage, self.shown
        wanted: dict[tuple[str, str], str] = {}
        for id in ids:
            before, after = shown["tokens"].get(id), vantage.creature(id)
            self._show(changes, "tokens", id, after)
            for observer in vantage.own:
                if before:
                    wanted[observer, before["id"]] = "unaware"
                if after:
                    wanted[observer, after["id"]] = vantage.level(observer, id)
            if id not in scene.tokens or id in shown["objects"] or id in shown["walls"]:
                self._show(changes, "objects", id, vantage.found(id, "objects"))
                walls.add(id)
        for id in walls:
            self._show(changes, "walls", id, vantage.door(id, id in self._doors))
        return [
            level_event(self._awareness, observer, subject, level, was)
            for (observer, subject), level in sorted(wanted.items())
            if (was := self._awareness.get(observer, {}).get(subject, "unaware")) != level
        ]

    def _show(self, changes: list[Change], kind: str, id: str, entry: Json | None) -> None:
        before = self.shown[kind].get(id)
        if entry != before:
            changes.append((kind, before, entry))
            if entry is None:
                del self.shown[kind][id]
            else:
                self.shown[kind][id] = entry

    def _look_for_doors(self) -> set[str]:
        """Update which doors are in view. Gives those that came or went."""
        vantage = self.vantage
        lines = [self.scene.stage.space.doors_in_line(slot) for slot in vantage.slots]
        if lines == self._lines and lines:
            return set()
        earlier, self._lines = self._doors, lines
        self._doors = {id for slot in vantage.slots for id in vantage.doors(slot)}
        return earlier ^ self._doors
