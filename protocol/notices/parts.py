"""What several notices share."""

from collections.abc import Iterable
from typing import Literal

from pydantic import Field

from protocol.base import Model
from protocol.telling import Names, capital

UNSENT = Field(exclude=True)
HIDEABLE = "token, object or secret door"
"""As a `subject_kind`: anything that can be found."""

Direction = Literal["east", "south-east", "south", "south-west", "west", "north-west", "north", "north-east"]
"""Clockwise from +x. North is the top of the map."""


def in_brackets(total: int | None) -> str:
    return "" if total is None else f" ({total})"


def shared_reasons(names: Names, reasons: Iterable[tuple[str, str]]) -> list[str]:
    """A line for each reason, after all who have it. They are given as an observer, and the words after its name."""
    observers: dict[str, list[str]] = {}
    for observer, words in reasons:
        observers.setdefault(words, []).append(observer)
    return [f"{capital(names.listed(ids))}{words}" for words, ids in observers.items()]


class Why(Model):
    """The reason for a detection."""

    summary: str
