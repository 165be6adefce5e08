"""What a command gives back, and the moments that a game can return to."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from companion.automation.actions import WebhookRequest
from companion.automation.messages import WebhookMessage
from companion.engine import (
    Aside,
    Change,
    UndoStep,
)
from protocol.base import Json
from protocol.events import EVENTS, Event
from protocol.notices import RuleNote
from protocol.telling import Notice

Changes = tuple[Change, ...]


@dataclass(frozen=True)
class Result:
    """What one command did to one scene."""

    scene: str
    data: Json
    """The reply, as whoever gave the command may have it."""
    row: bytes | None = None
    """What to store, if anything changed. `Game.load` takes it."""
    updates: Mapping[str | None, list[Json]] = field(default_factory=dict)
    """The events for each seat that has any, as they travel. The GM's are under None."""
    webhooks: tuple[WebhookMessage, ...] = ()
    edited: bool = False
    """More changed than play does: the scene's settings, its triggers, a token's fields, or who holds one."""
    heroes_edited: frozenset[str] = frozenset()
    """The characters whose tokens were given other figures or seats."""
    told: frozenset[str] = frozenset()
    """The seats whose logs it added to."""
    heroes_reordered: frozenset[str] = frozenset()
    """The characters whose tokens were given another place in the marching order."""

    @cached_property
    def events(self) -> list[Event]:
        """The GM's update, as models."""
        return [EVENTS.get(each["type"], RuleNote).model_validate(each) for each in self.updates.get(None, ())]


@dataclass(slots=True)
class Commit:
    """A link in a chain that runs forward in time, so it lives only while a bookmark before it does."""

    changes: Changes = ()
    next: "Commit | None" = None


class Untold(NamedTuple):
    """What a long `advance` has done so far. Players get it whole, as the sizes of its parts turn on secrets."""

    changes: Changes = ()
    notices: tuple[Notice, ...] = ()
    asides: tuple[Aside, ...] = ()
    requests: tuple[WebhookRequest, ...] = ()


class Bookmark(NamedTuple):
    """A moment that `Game.rewind` can return to."""

    commit: Commit
    past: tuple[UndoStep, ...]
    future: tuple[UndoStep, ...]
    untold: Untold | None
