"""One scene: its journal, under names and types, and the caches over it."""

from collections.abc import Iterable
from typing import Any, NamedTuple, Self

from companion.engine import state
from companion.engine.journal import LEVEL, Journal, Record
from companion.engine.stage import Stage, Subject
from companion.engine.state import Hiding, Memory, Row
from companion.rules.model import Level
from protocol.base import Json
from protocol.errors import Refusal
from protocol.scene import LISTS, Header, Light, SceneObject, Token, Wall, Zone
from protocol.triggers import Trigger

_LEVELS = tuple(Level)


class Step(NamedTuple):
    """A command that can be taken back, with its records in each scene that it touched."""

    command: str
    parts: list[tuple["Scene", list[Record]]]


class Scene:
    """Read its tables freely; change them only through `journal`."""

    def __init__(self) -> None:
        self.journal = Journal()
        self.stage = Stage(self.journal)
        self.past: tuple[Step, ...] = ()
        self.future: tuple[Step, ...] = ()
        tables = self.tables = self.journal.tables
        self.walls: dict[str, Wall] = tables["walls"]
        self.lights: dict[str, Light] = tables["lights"]
        self.zones: dict[str, Zone] = tables["zones"]
        self.tokens: dict[str, Token] = tables["tokens"]
        """Their `hide` is always None; see `hides`."""
        self.objects: dict[str, SceneObject] = tables["objects"]
        self.triggers: dict[str, Trigger] = tables["triggers"]
        self.fired: dict[str, list[str]] = tables["fired"]
        """The tokens that have set off each trigger."""
        self.slots: dict[str, int] = tables["slots"]
        self.holders: dict[str, list[str]] = tables["holders"]
        """The seats that hold each token."""
        self.hides: dict[str, Hiding] = tables["hides"]
        self.pins: dict[str, dict[str, int]] = tables["pins"]
        """By subject and observer: the least level, until the subject moves."""
        self.overrides: dict[str, dict[str, list[Any]]] = tables["overrides"]
        """By subject and observer: `reveal` or `conceal`, and the level."""
        self.memories: dict[tuple[str, str], Memory] = tables["memories"]
        """By observer and creature, or by group and object."""
        self.history: dict[int, list[Any]] = tables["history"]
        self.play: dict[str, Any] = tables["play"]
        """The secret, the round, the outing, queued dice and counters."""

    @classmethod
    def restore(cls, rows: Iterable[Row]) -> Self:
        """Reopen from a checkpoint and the rows after it. No rule is consulted and no die is rolled."""
        scene = cls()
        state.load(scene.journal, rows)
        return scene

    def checkpoint(self) -> Row:
        return state.dump(self.journal)

    @property
    def header(self) -> Header:
        header: Header = self.tables["header"][""]
        return header

    @property
    def id(self) -> str:
        return self.header.id

    @property
    def secret(self) -> bytes:
        secret: bytes = self.play["secret"]
        return secret

    def held_by(self, seat: str) -> list[str]:
        return sorted(id for id, seats in self.holders.items() if seat in seats and id in self.tokens)

    def seats(self) -> set[str]:
        """Those that hold a token in play."""
        in_play = (id for id in self.holders if id in self.tokens and not self.tokens[id].staged)
        return {seat for id in in_play for seat in self.holders[id]}

    def kind_of(self, id: str) -> str | None:
        """The list that holds this id."""
        return next((kind for kind in LISTS if id in self.tables[kind]), None)

    def token(self, id: str) -> Token:
        if id not in self.tokens:
            raise self.missing("token", id)
        return self.tokens[id]

    def in_play(self, id: str) -> Token:
        token = self.token(id)
        if token.staged:
            raise Refusal("invalid", f"Token {id!r} is staged, so it is not in play.")
        return token

    def subject(self, id: str) -> Subject:
        if id not in self.slots:
            raise self.missing("token, object or secret door", id)
        return self.tokens.get(id) or self.objects.get(id) or self.walls[id]

    def group(self, name: str) -> list[Token]:
        """Its members in order of id. A token without a group is its own."""
        members = [token for _, token in sorted(self.tokens.items()) if token.group_name == name]
        if not members:
            raise self.missing("group", name)
        return members

    def missing(self, what: str, id: str) -> Refusal:
        return Refusal("not-found", f"No {what} {id!r} in scene {self.id!r}.")

    def level(self, observer: str, subject: str) -> Level:
        """Either may be gone from the scene, or staged: a memory keeps the observer aware."""
        slots = self.slots
        if observer in slots and subject in slots:
            level: int = self.journal.cells.item(slots[observer], slots[subject]) & LEVEL
            if level:
                return _LEVELS[level]
        return Level.AWARE if (observer, subject) in self.memories else Level.UNAWARE

    def describe(self, token: Token) -> Json:
        """The token as a document has it, with its Hide."""
        described = token.plain()
        if hiding := self.hides.get(token.id):
            described["hide"] = True if hiding.roll.total is None else hiding.roll.total
        return described

    def listed(self, kind: str) -> list[Json]:
        """One of the document's lists, in order of id."""
        things = [thing for _, thing in sorted(self.tables[kind].items())]
        return [self.describe(thing) if kind == "tokens" else thing.plain() for thing in things]
