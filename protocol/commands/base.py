"""What every command has, and the types that several share."""

from typing import Annotated

from pydantic import AfterValidator, Field, StrictInt

from protocol import limits
from protocol.base import Id, Json, Model, Name, Point, doc


def _has_id(patch: Json) -> Json:
    if not isinstance(patch.get("id"), str):
        raise ValueError("each entry needs an `id`, which is text")
    return patch


Patch = Annotated[Json, AfterValidator(_has_id)]
TokenIds = Annotated[list[Id], Field(min_length=1, max_length=limits.THINGS["tokens"])]
Marchers = Annotated[list[Id], Field(min_length=1, max_length=limits.MARCHERS), doc("In order. The first leads.")]
Waypoints = Annotated[list[Point], Field(min_length=1, max_length=limits.WAYPOINTS), doc("Waypoints after the start.")]
Seconds = Annotated[StrictInt, Field(ge=1, le=limits.DAY)]
CommandId = Annotated[StrictInt, Field(ge=-(2**53), le=2**53)] | Name | None


class Command(Model):
    """Anything that a client sends."""

    type: str
    id: Annotated[CommandId, doc("Echoed in the result.")] = None
    request: Annotated[Name | None, doc("Unique. Sent again, it gets its first result and does nothing.")] = None
    deadline: Annotated[
        StrictInt | None,
        Field(ge=0, le=2**53),
        doc("Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`."),
    ] = None


ENVELOPE = frozenset({"id", "request", "deadline"})
"""The fields that say how a command is sent, rather than what it does."""


class SceneCommand(Command):
    """A command that the engine runs on one scene."""

    scene: Id


def type_of(model: type[Command]) -> str:
    """A command's name on the wire."""
    return str(model.model_fields["type"].default)
