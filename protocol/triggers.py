"""Triggers: what the GM wants done when something happens."""

from typing import Annotated, Literal

from pydantic import Field

from protocol.base import Feet, Id, Json, LevelName, Name, Record, Total, doc


class When(Record):
    """What sets a trigger off. Each field that is given narrows it."""

    event: Annotated[
        Id, doc("An event's type, or `entered-zone`, `left-zone`, `came-within`, `first-sight` or `light-changed`.")
    ]
    zone: Id | None = None
    distance: Annotated[Feet | None, doc("For `came-within`: how near `subject`.")] = None
    light: Annotated[Literal["bright", "dim", "dark"] | None, doc("For `light-changed`: the new light.")] = None
    observer: Annotated[Id | None, doc("The token concerned: the mover or the observer.")] = None
    subject: Id | None = None
    group: Annotated[Id | None, doc("The group of the token concerned.")] = None
    tag: Annotated[Id | None, doc("A tag of the token concerned or of the subject.")] = None
    level: LevelName | None = None
    difficulty: Annotated[Total | None, doc("Only if it would passively notice a clue of this concealment.")] = None


class Trigger(Record):
    """Known only to the GM. Its actions run inside the command that set it off."""

    id: Id
    name: Name | None = None
    enabled: bool = True
    fires: Literal["once-per-token", "once", "always"] = "once-per-token"
    when: When
    do: Annotated[list[Json], Field(min_length=1, max_length=20)]
