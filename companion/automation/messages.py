"""Turning one scene's changes into messages for webhooks, each holding only what its target may know."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import model_validator

from companion.automation.actions import WebhookRequest, fill
from companion.automation.occurrences import Occurrence
from companion.engine import Scene
from companion.views import Difference, GmView, PlayerKnowledge, PlayerView
from companion.wording import describe
from protocol.base import Id, Json, Model, doc
from protocol.errors import Refusal
from protocol.notices import NOTICES, CreatureNoticed
from protocol.telling import Notice, with_lines

STATE_EVENTS = frozenset({"token-moved", "door-changed", "awareness-changed"})
"""Those that only a view, kept current through every command, can give."""
_UNTOLD = {
    "first-sight": "{observer} sees {subject}.",
    "came-within": "{observer} comes near {subject}.",
    "creature-noticed": "{observer} notices {subject}.",
}


if TYPE_CHECKING:
    Subscribable = str
else:
    Subscribable = Literal[(*NOTICES, *sorted(STATE_EVENTS))]


class WebhookFilter(Model):
    """Whose knowledge one target has, and what it is told besides what triggers post to it."""

    group: Annotated[Id | None, doc("It is told only what this group has perceived.")] = None
    gm: Annotated[bool, doc("It is told everything.")] = False
    events: Annotated[frozenset[Subscribable], doc("Sent besides triggers' `webhook` actions.")] = frozenset()

    @model_validator(mode="after")
    def _has_an_audience(self) -> Self:
        if self.gm == (self.group is not None):
            raise ValueError('say whose knowledge it gets: either `group = "NAME"` or `gm = true`')
        return self

    @property
    def events_per_message(self) -> int | None:
        return None


@dataclass(frozen=True, slots=True)
class WebhookMessage:
    """What to tell one target, in no particular format."""

    target: str
    kind: str
    """`update`, or `trigger` for a `webhook` action."""
    scene: str
    lines: tuple[str, ...]
    events: tuple[Json, ...]


Happenings = tuple[Difference, Sequence[WebhookRequest]]
"""What a command did, and the posts that its triggers asked for."""


class MessageWriter:
    """Make it before the scene's next command, and give it every difference."""

    def __init__(self, scene: Scene, filters: Mapping[str, WebhookFilter]) -> None:
        self._scene, self._filters = scene, filters
        self._views: dict[str | None, GmView | PlayerView] = {}
        """By group, for targets that follow changes of state. The GM's is under None."""
        self._preparing = scene.header.preparing
        self._look_afresh()

    def _look_afresh(self) -> None:
        scene = self._scene
        for group in {each.group for each in self._filters.values() if each.events - NOTICES.keys()}:
            with suppress(Refusal):  # A scene whose rule system is missing must still open.
                self._views[group] = GmView(scene) if group is None else PlayerView.of_group(scene, group)

    def messages(self, latest: Happenings, whole: Happenings | None) -> Iterator[WebhookMessage]:
        """None while the scene is being prepared. Changes of state count from the moment that ends.

        A long command comes in parts, whose sizes turn on secrets. So a group gets the `whole` with the last part.
        """
        was_preparing, self._preparing = self._preparing, self._scene.header.preparing
        if self._preparing:
            return
        if was_preparing:
            self._look_afresh()
        updates = self._updates(whole[0], latest[0].notices) if whole and self._views and not was_preparing else {}
        for name, wanted in self._filters.items():
            if not (happenings := latest if wanted.gm else whole):
                continue
            told, requests = happenings[0].notices, happenings[1]
            notices, standing = [each for each in told if each.type in wanted.events], set(map(id, told))
            if wanted.group in updates:
                events = [event for event in updates[wanted.group] if event["type"] in wanted.events]
            else:
                events = self._told(notices, self._knowledge(wanted.group)) if notices else []
            size = wanted.events_per_message or len(events) + 1
            for start in range(0, len(events), size):
                yield self._message(name, "update", events[start : start + size])
            for request in requests:
                if request.action.to == name and id(request.fired) in standing:
                    yield from self._post(request, wanted.group)

    def _updates(self, difference: Difference, for_gm: Sequence[Notice]) -> dict[str | None, list[Json]]:
        difference = copy(difference)
        difference.notices, difference.for_players = for_gm, _for_a_group(difference.notices)
        return {group: view.update(difference) for group, view in self._views.items()}

    def _told(self, notices: Sequence[Notice], reader: PlayerKnowledge | None) -> list[Json]:
        return reader.told(_for_a_group(notices)) if reader else with_lines(notices, self._scene.names())

    def _knowledge(self, group: str | None) -> PlayerKnowledge | None:
        scene = self._scene
        if group is None:
            return None
        return PlayerKnowledge(scene, (id for id, token in scene.tokens.items() if scene.is_in_group(token, group)))

    def _post(self, request: WebhookRequest, group: str | None) -> Iterator[WebhookMessage]:
        """A group gets nothing unless it perceived the cause, since the arrival of a message would tell it."""
        scene, (action, occurrence, fired) = self._scene, request
        reader = self._knowledge(group)
        kin = bool(group and occurrence.token and scene.is_in_group(occurrence.token, group))
        notices = [occurrence.notice, fired] if occurrence.notice else [fired]
        events = self._told(notices, reader)
        if events or (reader and kin and _is_evident(occurrence, reader)):
            text = action.text or (None if events else _UNTOLD.get(occurrence.event, "{observer} sets something off."))
            yield self._message(action.to, "trigger", events, text and fill(text, occurrence, scene, reader, kin))

    def _message(self, target: str, kind: str, events: list[Json], text: str | None = None) -> WebhookMessage:
        lines = (text,) if text else tuple(sentence.text for sentence in describe(events))
        bare = tuple({key: value for key, value in event.items() if key != "line"} for event in events)
        return WebhookMessage(target, kind, self._scene.id, lines, bare)


def _for_a_group(notices: Sequence[Notice]) -> list[Notice]:
    """The GM's account of a group's first notice is also that of one who holds the whole group."""
    return [each.model_copy(update={"earlier": ()}) if isinstance(each, CreatureNoticed) else each for each in notices]


def _is_evident(occurrence: Occurrence, group: PlayerKnowledge) -> bool:
    """Whether a group knows of what one of its members did, though no event tells it."""
    if occurrence.notice or occurrence.subject is None:
        return not occurrence.notice
    known = group.entry(occurrence.subject)
    return known is not None and (occurrence.event != "came-within" or known[1].get("level") != "aware")
