"""What an event is, and how one that tells what happened becomes a sentence for one reader."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Container, Hashable, Iterable, Mapping, Sequence
from itertools import accumulate
from typing import Annotated, Any, ClassVar, Protocol, Self, TypeVar

from protocol.base import Json, Model, doc
from protocol.counting import several
from protocol.plain import capital as capital
from protocol.plain import name_from, spaced

_ARTICLE = re.compile(r"^(?:(?:An?|The|Some)(?= )|Some(?:thing|one|body)\b)")
"""Words that lose their capital in mid-sentence. "An" and "Somerled" are names themselves."""
_PLAIN_LABELS = ("Creature", "Trap", "Clue", "Secret door")
"""What a thing with no `label` is shown as."""
_NOUNS = ("Door", "Secret door", "Light", "Zone", "Trap", "Clue", "Stairs", "Trigger")
_WORDS = re.compile(r"[a-z]+([-_ ][a-z]+)*")
"""An id that a person wrote, and that can stand as a name."""


class Event(Model):
    """Anything in an update's `events`."""

    type: str


class Line(Model):
    """A sentence of one update. The first event that it tells of holds its words, and the rest only its number."""

    number: int
    text: Annotated[str | None, doc("Plain text, which may hold anything that a user typed.")] = None
    why: Annotated[list[str], doc("Reasons, for those who see everything.")] = []


class Player(Protocol):
    """Someone who knows only what some tokens have perceived."""

    @property
    def seat(self) -> str | None: ...

    @property
    def tokens(self) -> Collection[str]:
        """Those that it holds in play."""

    @property
    def addressed_as(self) -> Collection[str]:
        """The same, and those that it held when the command began."""

    @property
    def secret_rolls(self) -> bool:
        """Whether the rules keep its own totals from it."""

    def handle(self, id: str) -> str:
        """The id by which it knows a thing."""


def stem_of(kind: str, thing: Mapping[str, Any]) -> tuple[str, bool]:
    """What a thing is numbered under, as "Torch" in "Torch 2", and whether that is more than the word for its kind."""
    own = thing.get("name") or thing.get("label")
    if kind == "walls":
        noun = _noun_for_wall(thing)
    elif kind == "tokens":
        noun = "Creature"
    elif kind == "objects":
        noun = thing.get("kind", "clue")
    else:
        noun, own = kind.removesuffix("s"), own or (spaced(thing["id"]) if _WORDS.fullmatch(thing["id"]) else None)
    stem = capital(re.sub(r"^(An?|The) (?=.)", "", own or noun, flags=re.IGNORECASE))
    return stem, stem not in _NOUNS


def _noun_for_wall(wall: Mapping[str, Any]) -> str:
    return "secret door" if wall.get("secret") else "door" if wall.get("door") else "wall"


class Names:
    """What one reader calls things, in mid-sentence."""

    def __init__(self, find: Callable[[str], tuple[str, Mapping[str, Any]] | None]) -> None:
        """`find` gives the list that holds an id, and the fields that the reader has of it."""
        self._find = find

    def with_former(self, names: Mapping[str, str]) -> "Names":
        """The same, but with these names, which things had at some earlier time."""
        return Names(lambda id: ("tokens", {"id": id, "name": names[id]}) if id in names else self._find(id))

    def of(self, id: str | None, label: str | None = None) -> str:
        """`label` is what an event called it."""
        kind, thing = (id and self._find(id)) or ("", {})
        match kind:
            case "tokens":
                stranger = thing.get("level") and not (thing.get("mine") or thing.get("group"))
                fallback = "something" if stranger else name_from(thing["id"], "a creature")
            case "objects":
                fallback = "stairs" if thing.get("kind") == "stairs" else f"a {thing.get('kind', 'clue')}"
            case "walls":
                fallback = f"a {_noun_for_wall(thing)}"
            case "triggers":
                return str(thing.get("name") or name_from(thing.get("id", ""), "a trigger"))
            case _:
                fallback = name_from(thing.get("id", ""), "something")
        called = label if label != id else None if kind else name_from(id or "", "something")
        name = thing.get("name") or called or thing.get("label") or fallback
        return f"a {name.lower()}" if name in _PLAIN_LABELS else _ARTICLE.sub(lambda word: word[0].lower(), name)

    def lacks(self, id: str) -> bool:
        return self._find(id) is None

    def listed(self, ids: Iterable[str]) -> str:
        """As in "Mira, Wren and Bram"."""
        return in_words([self.of(id) for id in dict.fromkeys(ids)])

    def doing(self, ids: Sequence[str], one: str, many: str) -> str:
        """The names, and the form of a verb that fits their number."""
        return f"{capital(self.listed(ids))} {many if len(set(ids)) > 1 else one}"

    def first(self, id: str | None) -> str:
        """A name that opens a sentence."""
        return capital(self.of(id))


class Notice(Event):
    """An event that tells what happened. It is made in the GM's form, and no player hears of it unless it says so."""

    line: Line | None = None

    as_cause: ClassVar[str | None] = None
    """How the trigger editor offers it, with WHO for its token and WHAT for its subject. If None, none waits for it."""
    token_field: ClassVar[str | None] = None
    """The field that names the token concerned, for triggers."""
    subject_field: ClassVar[str | None] = None
    subject_kind: ClassVar[str] = "token"
    """What its subject can be, in the words of an error."""

    always_concerns_party: ClassVar[bool] = False
    """See `is_party_news`."""

    always_history: ClassVar[bool] = False
    """The scene's history keeps it, whoever holds its tokens."""

    keeps_its_place: ClassVar[bool] = False
    """It shares a line only with those just before it, so that it is never told before its cause."""

    parts_lines: ClassVar[bool] = False
    """Nothing after it shares a line with anything before it, so that what it causes is never told first."""

    @classmethod
    def is_party_news(cls, event: Json) -> bool:
        """Whether the GM's log has it among the party's news, even if it names none of the party."""
        return cls.always_concerns_party

    def for_player(self, player: Player) -> Self | None:
        """What a player hears of it, if anything."""
        return None

    def is_history(self, held: Container[str]) -> bool:
        """Whether the scene's history keeps it, given the tokens that seats hold."""
        return self.always_history

    def shares_line_by(self) -> Hashable:
        """Events of one update that give the same value, other than None, are told in one sentence."""
        return None

    def joins_lines_by(self, events: Sequence[Self]) -> Hashable:
        """Given the events of its line. Lines that give the same value, other than None, become one."""
        return None

    def words(self, names: Names, events: Sequence[Self]) -> list[str]:
        """The sentence for itself and the others of its line, and then the reasons."""
        return []

    def only(self, *kept: str, **changed: Any) -> Self:
        """A copy that has these fields and no others, so that a field which is added later cannot leak."""
        given = {name: getattr(self, name) for name in kept if name in self.model_fields_set}
        return self.model_construct(**given, **changed)

    def but(self, changed: Json) -> Self:
        """A copy with other values, unchecked, for fields that it was given. Thrice as quick as `model_copy`."""
        copy, put = object.__new__(type(self)), object.__setattr__
        put(copy, "__dict__", self.__dict__ | changed)
        put(copy, "__pydantic_fields_set__", self.__pydantic_fields_set__)
        put(copy, "__pydantic_extra__", None)
        put(copy, "__pydantic_private__", None)
        return copy

    def plain(self) -> Json:
        return {"type": self.type} | self.model_dump(mode="json", exclude_unset=True, exclude_none=True)


def with_lines(notices: Sequence[Notice], names: Names) -> list[Json]:
    """One update's notices as they travel, each with its `line`."""
    events = [notice.plain() for notice in notices]
    lines: dict[Hashable, list[int]] = {}
    run, parts = 0, list(accumulate(int(notice.parts_lines) for notice in notices))
    for index, notice in enumerate(notices):
        shared = notice.shares_line_by()
        if notice.keeps_its_place and not (index and notices[index - 1].type == notice.type):
            run = index
        key = notice.type, shared, parts[index], run if notice.keeps_its_place else None
        lines.setdefault(index if shared is None else key, []).append(index)
    joined = _joined(notices, lines.values(), parts) if len(lines) > 1 else lines.values()
    for number, (first, *others) in enumerate(joined):
        if words := notices[first].words(names, [notices[index] for index in (first, *others)]):
            events[first]["line"] = {"number": number, "text": words[0]} | ({"why": words[1:]} if words[1:] else {})
            for index in others:
                events[index]["line"] = {"number": number}
    return events


def _joined(notices: Sequence[Notice], lines: Iterable[list[int]], parts: Sequence[int]) -> Iterable[list[int]]:
    """Each line is the places of its notices. Those of one part that are joined take the place of the first."""
    joined: dict[Hashable, list[int]] = {}
    for line in lines:
        first = notices[line[0]]
        alike = first.joins_lines_by([notices[index] for index in line])
        joined.setdefault(line[0] if alike is None else (first.type, alike, parts[line[0]]), []).extend(line)
    return joined.values()


def in_words(names: Sequence[str]) -> str:
    """Like names are counted, as in "Mira and three goblins"."""
    names = [several(name, count) for name, count in Counter(names).items()]
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names)


def duration_in_words(seconds: int) -> str:
    """As in "1 hour and 5 seconds"."""
    parts = {"hour": seconds // 3600, "minute": seconds // 60 % 60, "second": seconds % 60}
    return in_words([f"{count} {unit}{'s' * (count > 1)}" for unit, count in parts.items() if count]) or "no time"


E = TypeVar("E", bound=Event)


def by_type(base: type[E], namespace: dict[str, Any]) -> dict[str, type[E]]:
    """The events that a module declares, in its order."""
    models = (each for each in namespace.values() if isinstance(each, type) and issubclass(each, base))
    return {field.default: model for model in models if not (field := model.model_fields["type"]).is_required()}
