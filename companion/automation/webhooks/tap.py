"""Turning one scene's changes into letters, each holding only what its target may know."""

import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from companion.automation import phrasing
from companion.automation.actions import Post
from companion.automation.occurrence import Occurrence
from companion.automation.webhooks import letters
from companion.automation.webhooks.letters import Letter
from companion.automation.webhooks.targets import STATE_EVENTS, Target
from companion.engine import Delta, Notice, Scene
from companion.views import Overview, SeatView
from companion.views.notices import for_seat
from companion.views.vantage import Vantage
from companion.wording import describe
from protocol.base import Json
from protocol.errors import Refusal

EVENTS_PER_LETTER = 50
_NAMING_FIELDS = ("observer", "subject", "token", "object", "target")
_UNTOLD = {"first-sight": "{observer} sees {subject}.", "came-within": "{observer} comes near {subject}."}


class Tap:
    """Make it before the scene's next command, and give it every delta."""

    def __init__(self, scene: Scene, targets: Mapping[str, Target]) -> None:
        self._scene = scene
        self._targets = targets
        self._views: dict[str | None, Overview | SeatView] = {}
        """By group, for targets that follow changes of state. The GM's is under None."""
        for group in {target.group for target in targets.values() if target.events & STATE_EVENTS}:
            # A scene whose rule system is missing must still open.
            with suppress(Refusal):
                self._views[group] = Overview(scene) if group is None else SeatView.of_group(scene, group)

    def letters(self, delta: Delta) -> list[tuple[str, bytes]]:
        """Each target's name with a letter for the outbox."""
        updates = {group: view.update(delta) for group, view in self._views.items()}
        found: list[tuple[str, bytes]] = []
        for name, target in self._targets.items() if updates or delta.notices else ():
            notices = [notice for notice in delta.notices if notice.event["type"] in target.events]
            events = [event for event in updates.get(target.group, ()) if event["type"] in target.events]
            posts = [(n, post) for n in delta.notices for post in n.context.get("posts", ()) if post.action.to == name]
            if notices or events or posts:
                reader = _Reader(self._scene, target, self._vantage(target.group))
                written = [*reader.news(events if target.group in updates else reader.told(notices))]
                written += [letter for fired, post in posts for letter in reader.post(fired, post)]
                found += [(name, letter.pack()) for letter in written]
        return found

    def _vantage(self, group: str | None) -> Vantage | None:
        if group is None:
            return None
        view = self._views.get(group)
        return (view if isinstance(view, SeatView) else SeatView.of_group(self._scene, group)).vantage


class _Reader:
    """One target's knowledge after one command. Without a vantage it is the GM's."""

    def __init__(self, scene: Scene, target: Target, vantage: Vantage | None) -> None:
        self._scene, self._target, self._vantage = scene, target, vantage

    def told(self, notices: list[Notice]) -> list[Json]:
        return for_seat(self._vantage, notices) if self._vantage else [notice.event for notice in notices]

    def news(self, events: list[Json]) -> Iterator[Letter]:
        size = EVENTS_PER_LETTER if self._target.format == "signed" else len(events) + 1
        for start in range(0, len(events), size):
            some = events[start : start + size]
            yield from self._write("update", self._sentences(some), some)

    def post(self, fired: Notice, post: Post) -> list[Letter]:
        """A group gets nothing unless it perceived the cause, since the arrival of a message would tell it."""
        occurrence, token = post.occurrence, post.occurrence.token
        kin = token is not None and token.group_name == self._target.group
        events = self.told([occurrence.notice, fired] if occurrence.notice else [fired])
        if not events and not (kin and self._is_evident(occurrence)):
            return []
        text = post.action.text or (None if events else _UNTOLD.get(occurrence.event, "{observer} sets something off."))
        lines = [phrasing.fill(text, occurrence, self._scene, self._vantage, kin)] if text else self._sentences(events)
        return self._write("trigger", lines, events)

    def _is_evident(self, occurrence: Occurrence) -> bool:
        """Whether a group knows of what one of its members did, though no event tells it."""
        if occurrence.notice or occurrence.subject is None:
            return not occurrence.notice
        known = phrasing.glimpse(self._scene, self._vantage, [occurrence.subject])
        placed = occurrence.event != "came-within" or all(token["level"] != "aware" for token in known["tokens"])
        return any(known.values()) and placed

    def _sentences(self, events: list[Json]) -> list[str]:
        parts: list[Any] = [*events, *(p for e in events for p in e.get("noticed") or e.get("creatures") or ())]
        ids = {part[field] for part in parts for field in _NAMING_FIELDS if field in part}
        snapshot = phrasing.glimpse(self._scene, self._vantage, self._vantage.known_ids() if self._vantage else ids)
        return [line.text for line in describe(events, snapshot)]

    def _write(self, kind: str, lines: list[str], events: list[Json]) -> list[Letter]:
        return letters.write(self._target, kind, self._scene.id, lines, events, time.time())
