"""What several notices share."""

from typing import Literal

from pydantic import Field

from protocol.base import Model

UNSENT = Field(exclude=True)
HIDEABLE = "token, object or secret door"
"""As a `subject_kind`: anything that can be found."""

Direction = Literal["east", "south-east", "south", "south-west", "west", "north-west", "north", "north-east"]
"""Clockwise from +x. North is the top of the map."""


def in_brackets(total: int | None) -> str:
    return "" if total is None else f" ({total})"


class Why(Model):
    """The reason for a detection."""

    summary: str
