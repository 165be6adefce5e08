"""What the bridge needs of the server, and the scenes that stand for a Foundry scene's levels."""

from typing import NamedTuple, Protocol

from companion.engine import GM, Actor, Outcome, Scene
from companion.importers.foundry import Converter
from protocol.base import Json
from protocol.commands import Batch, SceneCommand
from protocol.errors import Refusal
from protocol.scene import Document, Header


class Desk(Protocol):
    """One command's work. All that is done through it is committed together, or not at all."""

    def find(self, id: str) -> Scene | None: ...

    def create(self, document: Document) -> None: ...

    def apply(self, command: SceneCommand, actor: Actor = GM) -> Json: ...

    def record(self, outcome: Outcome) -> Json: ...


class Level(NamedTuple):
    """One level of a Foundry scene. Before version 14 there is only one."""

    scene: Scene
    converter: Converter


def converters(frame: Json, ruleset: str = Header.model_fields["ruleset"].default) -> list[Converter]:
    first = Converter(frame, ruleset)
    others = (level for level in first.canvas.levels if level != first.canvas.level)
    return [first, *(Converter(frame, ruleset, level) for level in others)]


def levels_of(desk: Desk, frame: Json) -> list[Level]:
    """Each converts for its scene's present rule system, which the GM may have changed."""
    levels = []
    for converter in converters(frame):
        header = converter.header()
        if (scene := desk.find(header.id)) is None:
            raise Refusal("not-found", f"No scene {header.id!r}. Send `foundry-open` first.")
        levels.append(Level(scene, Converter(frame, scene.header.ruleset, converter.canvas.level)))
    return levels


def run_batch(desk: Desk, scene: Scene, commands: list[Json], actor: Actor = GM) -> list[Json]:
    """Each command's data. They make one update and one step to undo; none makes neither."""
    if not commands:
        return []
    try:
        results: list[Json] = desk.apply(Batch(scene=scene.id, commands=commands), actor)["results"]
    except Refusal as refusal:
        # The sender never saw this batch, so a place in it would mean nothing.
        raise Refusal(refusal.code, refusal.message.partition(": ")[2] or refusal.message) from None
    return results
