"""What the bridge needs of the server, and the scenes that stand for a Foundry scene's levels."""

import re
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple, Protocol, TypeVar

from companion.bridge import baseline, claims
from companion.engine import GM, Actor, Scene
from companion.importers.foundry import Converter
from protocol.base import Json
from protocol.commands import Batch, SceneCommand
from protocol.errors import Refusal
from protocol.scene import Document, Header

T = TypeVar("T")


class SceneEditor(Protocol):
    """One command's work. All that is done through it is committed together, or not at all."""

    def find(self, id: str) -> Scene | None: ...

    def create(self, document: Document) -> object: ...

    def apply(self, command: SceneCommand, actor: Actor = GM) -> Json: ...

    def mirror(self, id: str, entries: Mapping[str, Json | None]) -> None: ...

    def study(self, scene: Scene, work: Callable[[], T], *, long: bool = False) -> T:
        """Work out something that may be slow, perhaps on another thread. It may read scenes, but use no editor."""


class MirroredLevel(NamedTuple):
    """One level of a Foundry scene. Before version 14 there is only one."""

    scene: Scene
    converter: Converter


def converters(frame: Json, ruleset: str = Header.model_fields["ruleset"].default) -> list[Converter]:
    first = Converter(frame, ruleset)
    others = (level for level in first.canvas.levels if level != first.canvas.level)
    return [first, *(Converter(frame, ruleset, level) for level in others)]


def own_frame(editor: SceneEditor, frame: Json, tokens: Collection[str] | None = None) -> Json:
    """The frame, with the id that its world's scenes have here or are to have."""
    if (claim := claims.claim_of(frame)) is None:
        return frame

    def present(frame: Json) -> list[Scene]:
        return [scene for converter in converters(frame) if (scene := editor.find(converter.header().id))]

    apart = claims.set_apart(frame, claim)
    return apart if present(apart) or claims.belong_elsewhere(present(frame), claim, tokens) else frame


def levels_of(editor: SceneEditor, frame: Json) -> list[MirroredLevel]:
    """Each converts for its scene's present rule system, which the GM may have changed."""
    levels, claim, frame = [], claims.claim_of(frame), own_frame(editor, frame)
    for converter in converters(frame):
        header = converter.header()
        scene = editor.find(header.id)
        if scene is None or (claim and scene.mirrored.get(baseline.WORLD) != claim):
            raise Refusal("not-found", f"No scene {header.id!r}. Send `foundry-open` first.")
        levels.append(MirroredLevel(scene, Converter(frame, scene.header.ruleset, converter.canvas.level)))
    return levels


def level_of(editor: SceneEditor, frame: Json, token: str) -> MirroredLevel:
    """The one that a token is on."""
    levels = levels_of(editor, frame)
    if level := next((level for level in levels if token in level.scene.tokens), None):
        return level
    raise levels[0].scene.missing("token", token)


def run_batch(editor: SceneEditor, scene: Scene, commands: list[Json], actor: Actor = GM) -> list[Json]:
    """Each command's data. They make one update and one step to undo; none makes neither."""
    if not commands:
        return []
    actor = actor._replace(overheard=True)  # A player's roll comes as the GM's, and the player is told why it failed.
    try:
        results: list[Json] = editor.apply(Batch(scene=scene.id, commands=commands), actor)["results"]
    except Refusal as refusal:
        # The sender never saw this batch, so a place in it would mean nothing.
        raise Refusal(refusal.code, re.sub(r"^commands\[\d+\]: ", "", refusal.message)) from None
    return results
