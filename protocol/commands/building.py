"""Commands that build a scene, and that take changes back."""

from typing import Annotated, Literal

from pydantic import Field

from protocol import limits
from protocol.base import Ambient, AnyCase, DoorState, Extent, Faces, Id, Json, Name, bounded, doc
from protocol.commands.base import Patch, SceneCommand


class Put(SceneCommand):
    """Add or change things by `id`, as JSON Merge Patch does: maps merge, lists replace, null clears."""

    type: Literal["put"] = "put"
    walls: Annotated[list[Patch], bounded("walls")] | None = None
    lights: Annotated[list[Patch], bounded("lights")] | None = None
    zones: Annotated[list[Patch], bounded("zones")] | None = None
    tokens: Annotated[list[Patch], bounded("tokens")] | None = None
    objects: Annotated[list[Patch], bounded("objects")] | None = None
    triggers: Annotated[list[Patch], bounded("triggers")] | None = None


class Remove(SceneCommand):
    """Delete things."""

    type: Literal["remove"] = "remove"
    ids: Annotated[list[Id], Field(max_length=sum(limits.THINGS.values()))]


class SetScene(SceneCommand):
    """Change the scene itself, merging as `put` does. A new `ruleset` takes over stats and Hides where it can."""

    type: Literal["set-scene"] = "set-scene"
    name: Name | None = None
    label: Name | None = None
    ambient: Ambient | None = None
    daylight: bool | None = None
    ruleset: Annotated[Id | None, AnyCase] = None
    options: Json | None = None
    width: Extent | None = None
    height: Extent | None = None
    grid: Json | None = None
    image: Json | None = None
    running: Annotated[bool | None, doc("The server advances the clock in real time.")] = None
    approval: bool | None = None
    paused: bool | None = None
    preparing: bool | None = None


class ResetScene(SceneCommand):
    """Put the scene back as it was when its preparation ended, and prepare it again."""

    type: Literal["reset-scene"] = "reset-scene"


class SetDoor(SceneCommand):
    """Open, close or lock a door. A player needs a token within reach, and cannot lock or unlock."""

    type: Literal["set-door"] = "set-door"
    wall: Id
    state: DoorState


class Batch(SceneCommand):
    """Several changes as one: one update, one commit, one undo."""

    type: Literal["batch"] = "batch"
    commands: Annotated[list[Json], Field(max_length=limits.BATCH), doc("Each without `id` and `scene`.")]
    dice: Annotated[
        dict[Id, Faces],
        Field(max_length=limits.THINGS["tokens"]),
        doc("Faces rolled by hand, by token. Each uses its own for its next rolls in these commands."),
    ] = {}


class Undo(SceneCommand):
    """Take back the scene's last change, whoever made it."""

    type: Literal["undo"] = "undo"


class Redo(SceneCommand):
    """Put back what `undo` took."""

    type: Literal["redo"] = "redo"
