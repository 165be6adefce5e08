"""What an import gives, and its account of what came in and what did not."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from protocol.base import Json
from protocol.plain import scene_name
from protocol.scene import Document


@dataclass(frozen=True, slots=True)
class Identity:
    """What is known of a scene in a file, besides its document, that helps to tell which scene it updates."""

    kind: Literal["map", "document", "export"] = "map"
    """Another program's map, a scene document that somebody wrote, or one that a server exported."""
    former_ids: tuple[str, ...] = ()
    """The ids that earlier releases gave it."""
    unique: bool = False
    """Its id was drawn at random, so no other map has it by chance."""
    names_rules: bool = False
    named_after_file: bool = False
    portals_guessed: bool = False
    """It is a Universal VTT map, and nobody said how to read its open portals."""


@dataclass(slots=True)
class ImportResult:
    """Everything that one file held."""

    scenes: list[Document] = field(default_factory=list)
    actors: list[Json] = field(default_factory=list)
    """Token fields, one set for each actor of a file that has no scenes."""
    account: list[str] = field(default_factory=list)
    identities: dict[str, Identity] = field(default_factory=dict)
    """By the scene's id. One that is not listed has the default."""
    written_for: str | None = None
    """The rule system of a file's single creature."""

    @property
    def token(self) -> Json | None:
        """The fields to put on a token, if the file was a single actor."""
        return self.actors[0] if len(self.actors) == 1 else None


class ImportReport:
    """Remarks for the GM, each made once however many things it concerns."""

    def __init__(self) -> None:
        self._remarks: Counter[tuple[str, str]] = Counter()

    def say(self, remark: str) -> None:
        self._remarks[remark, ""] = 1

    def count(self, remark: str, noun: str, number: int = 1) -> None:
        """Add to the number of things that `remark` concerns. Its `{}` becomes, for instance, "3 walls"."""
        if number:
            self._remarks[remark, noun] += number

    def lines(self) -> list[str]:
        return [
            printable(remark.replace("{}", counted(number, noun), 1) if noun else remark)
            for (remark, noun), number in self._remarks.items()
        ]


def counted(number: int, noun: str) -> str:
    plural = noun.removesuffix("y") + "ies" if noun.endswith("ry") else noun + "s"
    return f"{number:,} {noun if number == 1 else plural}"


def printable(text: str) -> str:
    """`text` as one line with no control characters, which is safe to print in a terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def summary(scene: Document) -> str:
    """The line that opens a scene's account."""
    alias = f" (to players, {scene.label})" if scene.label else ""
    return printable(f"{scene_name(scene.name, scene.id)}{alias}: {contents(scene)}")


def contents(scene: Document, *, with_light: bool = True) -> str:
    """Its size, its light, and how much is in it."""
    doors = [wall for wall in scene.walls if wall.door]
    numbers = {
        "wall": len(scene.walls) - len(doors),
        "door": sum(not door.secret for door in doors),
        "secret door": sum(door.secret for door in doors),
        "light": len(scene.lights),
        "zone": len(scene.zones),
        "token": len(scene.tokens),
        "object": len(scene.objects),
        "trigger": len(scene.triggers),
    }
    parts = [counted(number, noun) for noun, number in numbers.items() if number] or ["no walls"]
    if scene.image:
        parts.append("its picture")
    size = f"{round(scene.width, 1):g} by {round(scene.height, 1):g} ft"
    light = f", {scene.ambient}" if with_light else ""
    return f"{size}{light}, with {', '.join(parts)}."
