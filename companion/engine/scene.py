"""One scene: its tables, its awareness, and the ways to find things in it."""

import hashlib
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from typing import Any

from companion.engine.awareness import Awareness
from companion.engine.explorer import Explorer
from companion.engine.journal import Change, Table
from companion.engine.records import UNBOUND, Bound
from companion.engine.sides import Sides
from companion.engine.state import State
from companion.engine.things import FOES, LONE, Subject, group_of
from companion.engine.titles import title_of
from protocol import limits
from protocol.base import Json
from protocol.errors import Refusal
from protocol.scene import LISTS, PARTY, CoverName, SceneObject, Token
from protocol.telling import Names

_LOOSE_CHANGES = 2_000


@dataclass(frozen=True, slots=True)
class UndoStep:
    """A command that can be taken back."""

    command: str
    changes: tuple[Change, ...]
    partners: frozenset[str] = frozenset()
    """The other scenes that it changed. Each has a step with the same `link`, and they go back together."""
    link: object = None
    condensed_at: int = 0
    """How many changes it had when they were last condensed."""
    words: str = ""
    """What it is called, once it has been undone."""


class Scene(State):
    """Anyone may read its tables. Only commands change them."""

    def __init__(self) -> None:
        super().__init__()
        self.awareness = Awareness(self)
        self.sides = Sides(self)
        self.explorer = Explorer(self, self.awareness)
        self.lists: dict[str, Table[str, Any]] = {kind: self.tables[kind] for kind in LISTS}
        """The tables that a document has as lists."""
        self.dice_in_hand: dict[str, list[int]] = {}
        """By token, the faces that came with the command in progress and have yet to be used."""
        self.party_watched_by: Callable[[str], Collection[str] | None] = lambda seat: None
        """If a seat is a screen that the whole table sees, the heroes in play, here or elsewhere. A server sets it."""
        self.past: tuple[UndoStep, ...] = ()
        self.future: tuple[UndoStep, ...] = ()

    @property
    def id(self) -> str:
        return self.settings[""].id

    @property
    def dice_secret(self) -> bytes:
        return bytes.fromhex(self.secret[""])

    def handle_of(self, id: str) -> str:
        """The opaque id by which players know a thing outside their groups."""
        digest = hashlib.blake2b(id.encode(), key=self.dice_secret[:64], digest_size=8, person=b"handle")
        return f"~{digest.hexdigest()}"

    def add_undo_step(self, step: UndoStep) -> None:
        """A step that has the same link as the last is more of the same command."""
        if step.link is not None and self.past and self.past[-1].link is step.link:
            last = self.past[-1]
            step = replace(last, changes=last.changes + step.changes)
            if len(step.changes) > 2 * last.condensed_at + _LOOSE_CHANGES:
                changes = self.condensed(step.changes)
                step = replace(step, changes=changes, condensed_at=len(changes))
            self.past = (*self.past[:-1], step)
        else:
            self.past, self.future = (*self.past[1 - limits.UNDO :], step), ()

    def rewrite_undo_steps(self, new: Callable[[UndoStep], UndoStep]) -> None:
        self.past, self.future = tuple(map(new, self.past)), tuple(map(new, self.future))

    # Finding things.

    def kind_of(self, id: str) -> str | None:
        """The list that holds this id."""
        return next((kind for kind, things in self.lists.items() if id in things), None)

    def can_be_perceived(self, id: str) -> bool:
        """Whether this is a token, an object or a secret door."""
        return id in self.slots

    def token(self, id: str) -> Token:
        if id not in self.tokens:
            raise self.missing("token", id)
        return self.tokens[id]

    def token_in_play(self, id: str) -> Token:
        token = self.token(id)
        if token.staged:
            raise Refusal("invalid", f"Token {id!r} is staged, so it is not in play.").worded(
                "That creature is staged, so it is not in play."
            )
        return token

    def subject(self, id: str) -> Subject:
        if id not in self.slots:
            raise self.missing("token, object or secret door", id)
        return self.tokens.get(id) or self.objects.get(id) or self.walls[id]

    def missing(self, what: str, id: str) -> Refusal:
        return Refusal("not-found", f"No {what} {id!r} in scene {self.id!r}.").worded(
            f"There is no such {what.replace('token', 'creature')} here any more."
        )

    # Groups.

    def group_key(self, name: str) -> str:
        """The group that a name means. A lone token answers to its id, unless a group here has that name."""
        lone = name in self.tokens and self.tokens[name].group is None
        return LONE + name if lone and all(token.group != name for token in self.tokens.values()) else name

    def group_name(self, token: Token) -> str | None:
        """What commands, triggers and `known_to` call a token's group, if anything."""
        if token.group is None and any(other.group == token.id for other in self.tokens.values()):
            return None
        return token.group or token.id

    def is_in_group(self, token: Token, *names: str) -> bool:
        """Whether any of these names means the token's group."""
        return (token.group or token.id) in names and self.group_name(token) is not None

    def group(self, name: str) -> list[Token]:
        """Its members, staged or not, in order of id."""
        key = self.group_key(name)
        if not (members := [token for _, token in sorted(self.tokens.items()) if group_of(token) == key]):
            raise self.missing("group", name)
        return members

    def are_allies(self, token: Token, other: str) -> bool:
        return other == token.id or (other in self.tokens and self.tokens[other].group == token.group is not None)

    def bound(self, observer: Token, subject: str) -> Bound:
        """What the GM has said of a pair. It has no force inside a group."""
        overrides = self.overrides.get(subject)
        return UNBOUND if overrides is None or self.are_allies(observer, subject) else overrides.on(observer)

    def knows(self, group: str, id: str) -> bool:
        """Whether a group has found an object or a secret door."""
        known = self.known_objects.get((group, id))
        return known is not None and not known.gone

    def was_told_of(self, token: Token, thing: SceneObject) -> bool:
        """Whether a token knows of an object without finding it, and so passes a trap safely."""
        is_local = thing.known_to_locals and not token.character and group_of(token) not in self.sides.party
        return is_local or self.is_in_group(token, *thing.known_to)

    def heroes(self) -> dict[str, str]:
        """Each hero's token, by character."""
        return {token.character: id for id, token in sorted(self.tokens.items()) if token.character}

    # Seats.

    def held_by(self, seat: str) -> list[str]:
        return sorted(id for id, seats in self.holders.items() if seat in seats and id in self.tokens)

    def is_played(self, id: str) -> bool:
        """Whether a player has this token: through a seat, or as a character in the tabletop that the scene mirrors."""
        return id in self.holders or self.mirrored.get(id, {}).get("group") == PARTY

    def has_player(self, group: str | None) -> bool:
        """Whether what a named group finds is passed on to a player, be it only when their token comes here."""
        if group is None:
            return False
        if group in self.played_elsewhere or (group == PARTY and (self.holders or self.last_views or self.mirrored)):
            return True
        if any(self.tokens[id].group == group for id in self.holders.keys() & self.tokens.keys()):
            return True
        return bool(self.mirrored) and any(self.is_played(each.id) for each in self.awareness.members(group))

    def expect_player(self, group: str | None) -> None:
        """Note that a group has a player who is not here. One who had borrowed a foe is not expected back."""
        if group not in (None, FOES):
            self.played_elsewhere.set(str(group), True)

    def cover_after_moving(self, token: Token) -> CoverName | None:
        """A move ends a token's cover, unless that is a status in the tabletop that the scene mirrors."""
        return token.cover and self.mirrored.get(token.id, {}).get("cover")

    def keeps_waiting(self, tokens: Iterable[str]) -> bool:
        """Whether the seat of these tokens is paused: by the GM, or while a find of its own waits."""
        return self.header.paused or bool(self.held and any(map(self.held.of, tokens)))

    def seats(self) -> set[str]:
        """Those that have the scene."""
        return set().union(*self.held_in_play().values())

    # As documents and sentences have things.

    def describe(self, token: Token) -> Json:
        """The token with its Hide."""
        described = token.plain()
        if hiding := self.hides.get(token.id):
            described["hide"] = hiding.shown
        return described

    def listed(self, kind: str) -> list[Json]:
        """One of the document's lists, in order of id."""
        things = [thing for _, thing in sorted(self.lists[kind].items())]
        return [self.describe(thing) if kind == "tokens" else thing.plain() for thing in things]

    def settings_in_full(self) -> Json:
        """The header, with the two defaults that no reader should have to guess."""
        return self.header.plain() | {"ruleset": self.header.ruleset, "ambient": self.header.ambient}

    def names(self) -> Names:
        """What the GM calls things."""
        return Names(self._as_named)

    def _as_named(self, id: str) -> tuple[str, Json] | None:
        if (kind := self.kind_of(id)) is None:
            return None
        thing = self.lists[kind][id]
        if kind == "triggers" and not thing.name and thing.part_of and self.kind_of(thing.part_of) not in (None, kind):
            return kind, {"name": self.names().first(thing.part_of)}
        title = None if kind == "tokens" else title_of(self, id)
        return kind, vars(thing) | {"name": title} if title else vars(thing)
