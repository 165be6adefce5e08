"""The view of those who see everything."""

import numpy as np

from companion.engine import Delta, Scene
from companion.engine.journal import LEVEL
from companion.engine.stage import group_of
from companion.rules.model import LEVEL_NAMES
from companion.views.changes import Awareness, Change, copied, level_event, listing_events, set_level, thing_events
from protocol.base import Json
from protocol.scene import LISTS, Token

_STATUS_TABLES = {"header", "overrides", "fired"}
_STATUS_COUNTERS = ("round", "outing", "queued")


class Overview:
    """The GM's view. It reads only tables, so it works even if the scene's rule system is missing."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self._status = self._read_status()
        self._awareness: Awareness = {}
        for observer, subject in self._listed_pairs(set(scene.slots)):
            set_level(self._awareness, observer, subject, self._listed_level(observer, subject))

    def snapshot(self) -> Json:
        lists = {kind: self.scene.listed(kind) for kind in LISTS}
        lists["tokens"] = [self._with_seats(token) for token in lists["tokens"]]
        return self._status | lists | {"awareness": copied(self._awareness)}

    def shows_picture(self, asset: str) -> bool:
        return True

    def update(self, delta: Delta) -> list[Json]:
        changed, events = delta.changed, []
        counted = not changed.get("play", {}).keys().isdisjoint(_STATUS_COUNTERS)
        if (counted or not _STATUS_TABLES.isdisjoint(changed)) and (status := self._read_status()) != self._status:
            self._status = status
            events.append({"type": "scene-changed", "status": status})
        restyled = delta.edited | changed.get("holders", {}).keys()
        for id, (before, after) in changed.get("hides", {}).items():
            if before is None or after is None or before.roll.total != after.roll.total:
                restyled.add(id)
        events += thing_events(self._changes(delta, restyled))
        events += [notice.event for notice in delta.notices]
        return events + self._level_events(delta, restyled | changed.get("slots", {}).keys())

    def _read_status(self) -> Json:
        scene, header = self.scene, self.scene.header
        status = header.plain() | {"ruleset": header.ruleset, "ambient": header.ambient}
        overrides = [
            {"observer": observer, "subject": subject, "kind": kind, "level": LEVEL_NAMES[level]}
            for subject, observers in sorted(scene.overrides.items())
            for observer, (kind, level) in sorted(observers.items())
        ]
        extra = {name: scene.play.get(name) for name in _STATUS_COUNTERS}
        extra |= {"overrides": overrides, "fired": dict(scene.fired)}
        return status | {name: value for name, value in extra.items() if value}

    def _with_seats(self, token: Json) -> Json:
        seats = self.scene.holders.get(token["id"])
        return token | {"seats": seats} if seats else token

    def _changes(self, delta: Delta, restyled: set[str]) -> list[Change]:
        scene, tokens = self.scene, delta.changed.get("tokens", {})
        changes: list[Change] = [
            (kind, before and before.plain(), after and after.plain())
            for kind, table in delta.changed.items()
            if kind in LISTS and kind != "tokens"
            for before, after in table.values()
        ]
        for id in tokens.keys() | restyled:
            before, after = tokens.get(id) or (None, scene.tokens.get(id))
            if before and after and id not in restyled:
                changes.append(("tokens", {"id": id, "at": list(before.at)}, {"id": id, "at": list(after.at)}))
            elif after:
                changes.append(("tokens", None, self._with_seats(scene.describe(after))))
            elif before:
                changes.append(("tokens", {"id": id}, None))
        return changes

    def _level_events(self, delta: Delta, recast: set[str]) -> list[Json]:
        scene, events, shifted = self.scene, [], set()
        for observer, subjects in sorted(delta.shifts.items()):
            for subject, was in sorted(subjects.items()):
                shifted.add((observer, subject))
                level = scene.journal.cells.item(scene.slots[observer], scene.slots[subject]) & LEVEL
                if level != was and self._is_rival(observer, subject):
                    events.append(level_event(self._awareness, observer, subject, LEVEL_NAMES[level], LEVEL_NAMES[was]))
        if recast:
            shifted.update(self._listed_pairs(recast & scene.slots.keys()))
            for observer, levels in self._awareness.items():
                shifted.update((observer, id) for id in (levels if observer in recast else recast & levels.keys()))
        return events + listing_events(self._awareness, {pair: self._listed_level(*pair) for pair in shifted})

    def _is_rival(self, observer: str, subject: str) -> bool:
        token, other = self.scene.tokens.get(observer), self.scene.tokens.get(subject)
        if token is None or token.bystander or subject not in self.scene.slots:
            return False
        return not isinstance(other, Token) or group_of(other) != group_of(token)

    def _is_hidden(self, id: str) -> bool:
        return id in self.scene.hides or id not in self.scene.tokens

    def _listed_level(self, observer: str, subject: str) -> str | None:
        scene = self.scene
        if self._is_rival(observer, subject) and (observer in scene.holders or self._is_hidden(subject)):
            level = scene.journal.cells.item(scene.slots[observer], scene.slots[subject]) & LEVEL
            return LEVEL_NAMES[level] if level else None
        return None

    def _listed_pairs(self, ids: set[str]) -> list[tuple[str, str]]:
        """The pairs with one of these ids in them that may belong in `awareness`."""
        scene, names = self.scene, self.scene.journal.ids
        held = np.array([id in scene.holders for id in names], np.bool_)
        hidden = np.array([id is not None and self._is_hidden(id) for id in names], np.bool_)
        slots = np.array([scene.slots[id] for id in ids], np.intp)
        cells = scene.journal.cells[: len(names), : len(names)]
        rows, columns = ((cells[slots] != 0) & (held[slots, None] | hidden)).nonzero()
        pairs = list(zip(slots[rows].tolist(), columns.tolist(), strict=True))
        rows, columns = ((cells[:, slots] != 0) & (held[:, None] | hidden[slots])).nonzero()
        pairs += zip(rows.tolist(), slots[columns].tolist(), strict=True)
        return [(str(names[row]), str(names[column])) for row, column in pairs]
