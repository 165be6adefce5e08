"""Who noticed whom or what."""

from collections.abc import Container, Hashable, Mapping, Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import ConfigDict, SkipValidation
from pydantic.json_schema import SkipJsonSchema

from protocol.base import Id, LevelName, Point, doc
from protocol.notices.parts import HIDEABLE, UNSENT, Direction, Why, in_brackets, shared_reasons
from protocol.telling import Names, Notice, Player, in_words

# By sense: what one observer does, what several do, and what is done to the subject.
_VERBS = {
    "hearing": ("hears", "hear", "heard"),
    "tremorsense": ("feels", "feel", "felt"),
    **dict.fromkeys(("scent", "smell"), ("smells", "smell", "smelled")),
    **dict.fromkeys(("sight", "darkvision", "truesight", "gm", "none"), ("spots", "spot", "spotted")),
}
_SENSES = ("senses", "sense", "sensed")
_CAUSES = {"search": " while searching", "plain-view": " in plain view", "attack": " attacking"}


def _all_of(called: Sequence[str]) -> str:
    """Several creatures that the reader has no name for are counted, as in "six creatures"."""
    return in_words(["a creature" if name == "something" and len(called) > 1 else name for name in called])


def _reasons(names: Names, events: Sequence["Detection | PresenceSensed"], called: Mapping[Any, str]) -> list[str]:
    """The observers'. `called` names the line's subjects, and a reason that fits only some says which."""
    if len(called) == 1:
        return shared_reasons(names, ((event.observer, f": {event.why.summary}") for event in events if event.why))
    subjects: dict[tuple[str, str], dict[str | None, str]] = {}
    for event in events:
        if event.why:
            subjects.setdefault((event.observer, event.why.summary), {})[event.subject] = called[event.subject]
    reasons = (
        (observer, f"{f', about {_all_of([*some.values()])}' if len(some) < len(called) else ''}: {summary}")
        for (observer, summary), some in subjects.items()
    )
    return shared_reasons(names, reasons)


class Detection(Notice):
    """An observer found something hidden."""

    observer: Id
    subject: Id
    level: LevelName
    sense: str
    cause: Literal["passive", "search", "plain-view", "attack", "noise", "reveal"]
    at: Annotated[Point | None, doc("Where the subject was. A player gets it from `located` up.")] = None
    observer_at: Point
    first: Annotated[bool, doc("The first for the observer's group; for a player, among its own tokens.")]
    label: Annotated[str | None, doc("What this seat may call the subject.")] = None
    public_label: Annotated[str | None, doc("GM only: the `label` that a player who sees it gets.")] = None
    critical: bool = False
    warning_rounds: int | None = None
    clarity: str | None = None
    why: Annotated[Why | None, doc("Only for those who see everything.")] = None
    finders: Annotated[SkipJsonSchema[SkipValidation[Sequence[str]]], UNSENT] = ()
    """Those of the observer's group who have found it, in order. Detections share it, so none has to copy it."""
    rank: Annotated[SkipJsonSchema[int], UNSENT] = 0
    """How many of them came before."""

    token_field, subject_field = "observer", "subject"
    always_history = True

    def for_player(self, player: Player) -> Self | None:
        if self.observer not in player.tokens:
            return None
        return self.only(
            *("observer", "level", "sense", "cause", "observer_at", "critical", "warning_rounds", "clarity"),
            subject=player.handle(self.subject),
            # Whether an ally out of earshot had already found it is not this player's to know.
            first=set(player.tokens).isdisjoint(self.finders[: self.rank]),
            at=None if self.level == "aware" else self.at,
            label=self.public_label if self.level == "seen" else None,
        )

    def shares_line_by(self) -> Hashable:
        return self.subject

    def words(self, names: Names, events: Sequence[Self]) -> list[str]:
        by_verb: dict[tuple[str, str, str], list[str]] = {}
        for find in events:
            by_verb.setdefault(_VERBS.get(find.sense, _SENSES), []).append(find.observer)
        labels: dict[str, str | None] = {}
        for find in events:
            # A thing with no name was labelled by its id, which is no use once the thing is gone.
            label = find.public_label if find.label == find.subject and names.lacks(find.subject) else find.label
            labels[find.subject] = label or labels.get(find.subject)
        called = {subject: names.of(subject, label) for subject, label in labels.items()}
        cause = _CAUSES.get(self.cause, "") if all(find.cause == self.cause for find in events) else ""
        ((one, many, _), observers), *others = by_verb.items()
        if cause == _CAUSES["plain-view"] and self.sense not in _VERBS:  # It may be in thick fog, and not in view.
            cause = f" by {in_words([*dict.fromkeys(find.sense for find in events if find.sense not in _VERBS)])}"
        clauses = [
            f"{names.doing(observers, one, many)} {_all_of([*called.values()])}{cause}",
            *(f"also {done} by {names.listed(ids)}" for (_, _, done), ids in others),
        ]
        return [f"{', '.join(clauses)}.", *_reasons(names, events, called)]


class HiddenCreatureDetected(Detection):
    """An observer found a hiding creature. Once per Hide and observer."""

    type: Literal["hidden-creature-detected"] = "hidden-creature-detected"

    as_cause = "WHO finds WHAT hiding"

    def joins_lines_by(self, events: Sequence[Self]) -> Hashable:
        """Hiders that the same observers found in the same way. A reveal stays apart, as it can be struck out."""
        finds = frozenset((find.observer, find.sense, find.cause) for find in events)
        return None if any(cause == "reveal" for _, _, cause in finds) else finds


class HiddenObjectDetected(Detection):
    """An observer found a trap, a clue or a secret door, for its whole group."""

    type: Literal["hidden-object-detected"] = "hidden-object-detected"

    as_cause = "WHO discovers WHAT (a trap, clue or door)"
    subject_kind = "object or secret door"


class DetectionHeld(Notice):
    """GM only: a find by one of the party waits for `decide`. No seat need hold the observer."""

    type: Literal["detection-held"] = "detection-held"
    observer: Id
    subject: Id
    level: LevelName
    at: Point
    why: Why

    as_cause = "WHO would find WHAT, if the GM agrees"
    token_field, subject_field, subject_kind = "observer", "subject", HIDEABLE
    always_history = True

    def words(self, names: Names, events: Sequence[Self]) -> list[str]:
        return [f"{names.first(self.observer)} would find {names.of(self.subject)}, if you agree.", self.why.summary]


class FindDecided(Notice):
    """GM only: the word on a held find."""

    type: Literal["find-decided"] = "find-decided"
    observer: Id
    subject: Id
    verdict: Literal["reveal", "hint", "deny"]

    as_cause = "the GM decides whether WHO finds WHAT"
    token_field, subject_field, subject_kind = "observer", "subject", HIDEABLE
    always_history = True

    def words(self, names: Names, events: Sequence[Self]) -> list[str]:
        who, what = names.of(self.observer), names.of(self.subject)
        sentences = {
            "reveal": f"The GM lets {who} find {what}.",
            "hint": f"The GM gives {who} a hint of {what}.",
            "deny": f"The GM rules that {who} misses {what}.",
        }
        return [sentences[self.verdict]]


class CreatureNoticed(Notice):
    """A group first located or saw a creature that is not hiding, with the party on one side.

    It comes again only after `forget`. A player gets it when its own tokens first do, whatever their allies have.
    """

    type: Literal["creature-noticed"] = "creature-noticed"
    observer: Id
    subject: Id
    level: LevelName
    sense: str
    at: Point
    why: Annotated[Why | None, doc("Only for those who see everything.")] = None
    earlier: Annotated[SkipJsonSchema[Sequence[str] | None], UNSENT] = None
    """In the form for players: the held tokens that had noticed it before."""
    first_in_a_while: Annotated[SkipJsonSchema[bool], UNSENT] = False
    """There has been none between these two groups for a minute."""

    as_cause = "WHO notices WHAT"
    token_field, subject_field = "observer", "subject"
    always_history = True

    def for_player(self, player: Player) -> Self | None:
        if self.earlier is None or self.observer not in player.tokens or set(self.earlier) & set(player.tokens):
            return None
        return self.only("observer", "level", "sense", "at", subject=player.handle(self.subject))

    def shares_line_by(self) -> Hashable:
        return self.observer, self.level == "seen" or self.sense

    def words(self, names: Names, events: Sequence[Self]) -> list[str]:
        verb = "sees" if self.level == "seen" else _VERBS.get(self.sense, _SENSES)[0]
        reasons = dict.fromkeys(event.why.summary for event in events if event.why)
        return [f"{names.first(self.observer)} {verb} {names.listed(event.subject for event in events)}.", *reasons]


class CreatureSeen(Notice):
    """Only for a player: its tokens first saw a creature that they had only located."""

    type: Literal["creature-seen"] = "creature-seen"
    observer: Id
    subject: Id
    located_by: Annotated[SkipJsonSchema[Sequence[str]], UNSENT] = ()
    """The held tokens that had located it before."""
    seen_by: Annotated[SkipJsonSchema[Sequence[str]], UNSENT] = ()
    """Those that had seen it."""

    def for_player(self, player: Player) -> Self | None:
        own = set(player.tokens)
        if self.observer not in own or own.isdisjoint(self.located_by) or not own.isdisjoint(self.seen_by):
            return None
        return self.only("observer", subject=player.handle(self.subject))

    def shares_line_by(self) -> Hashable:
        return self.observer

    def words(self, names: Names, events: Sequence[Self]) -> list[str]:
        return [f"{names.first(self.observer)} now sees {names.listed(event.subject for event in events)}."]


class PresenceSensed(Notice):
    """An observer learned that something is about, from a noise, a light's glow, an ally's find or the GM's word."""

    type: Literal["presence-sensed"] = "presence-sensed"
    observer: Id
    subject: Annotated[Id | None, doc("Absent if no creature made it, and for a player's glow or hint.")] = None
    cause: Literal["noise", "glow", "ally", "reveal", "hint"]
    text: str | None = None
    direction: Annotated[Direction | None, doc("Where a glow is, or where a noise's last leg came from.")] = None
    near: Annotated[bool | None, doc("Whether a noise came from within 30 ft.")] = None
    at: Annotated[Point | None, doc("GM only: where the noise, the glow or the ally was.")] = None
    why: Annotated[Why | None, doc("Only for those who see everything.")] = None
    repeats: Annotated[bool, doc("GM only: the observer's player already has this glow, from another bearer.")] = False

    as_cause = "WHO senses that WHAT is about"
    token_field, subject_field = "observer", "subject"

    def for_player(self, player: Player) -> Self | None:
        if self.observer not in player.tokens or self.repeats:
            return None
        subject = player.handle(self.subject) if self.subject and self.cause not in ("glow", "hint") else None
        return self.only("observer", "cause", "text", "direction", "near", subject=subject)

    def is_history(self, held: Container[str]) -> bool:
        """Only what held tokens sense, and who sees their glow. Otherwise one shout would push out every find."""
        return self.observer in held or (self.cause == "glow" and self.subject in held)

    def shares_line_by(self) -> Hashable:
        return self.subject, self.cause, self.text, None if self.why else (self.direction, self.near)

    def joins_lines_by(self, events: Sequence[Self]) -> Hashable:
        """Warnings that reached the same allies."""
        return frozenset(event.observer for event in events) if self.cause == "ally" else None

    def words(self, names: Names, events: Sequence[Self]) -> list[str]:
        observers = [event.observer for event in events]
        called = {subject: names.of(subject) for subject in dict.fromkeys(event.subject for event in events)}
        whom, reasons = _all_of([*called.values()]), _reasons(names, events, called)
        where = f" to the {self.direction}" if self.direction and not self.why else ""
        if self.cause == "ally":
            return [f"{names.doing(observers, 'is', 'are')} alerted to {whom}.", *reasons]
        if self.cause == "hint":
            return [f"{names.doing(observers, 'has', 'have')} a feeling that {whom} is near."]
        if self.cause == "reveal":
            return [f"{names.doing(observers, 'senses', 'sense')} that {whom} is about."]
        if self.cause == "glow":
            glow = f"the glow of the light that {whom} carries" if self.subject else "a glow"
            return [f"{names.doing(observers, 'sees', 'see')} {glow}{where}.", *reasons]
        heard = f"{names.doing(observers, 'hears', 'hear')} {whom}{' close by' if where and self.near else ''}{where}"
        return [f"{heard}: {self.text}" if self.text else f"{heard}.", *reasons]


class CreatureWoke(Notice):
    """A sleeper woke. Sent to the GM and to its own seats."""

    type: Literal["creature-woke"] = "creature-woke"
    token: Id
    cause: Literal["noise", "attack"]
    why: Annotated[Why | None, doc("Only for those who see everything.")] = None

    as_cause = "WHO wakes"
    token_field = subject_field = "token"
    always_concerns_party = True
    always_history = True

    def for_player(self, player: Player) -> Self | None:
        return self.only("token", "cause") if self.token in player.tokens else None

    def words(self, names: Names, events: Sequence[Self]) -> list[str]:
        return [f"{names.first(self.token)} wakes.", *([self.why.summary] if self.why else [])]


class RuleNote(Notice):
    """Something that a rule system tells the GM alone. House rules may give it a `type` and fields of their own."""

    model_config = ConfigDict(extra="allow")

    observer: Id
    subject: Id
    summary: str = ""

    token_field, subject_field = "observer", "subject"


class PerceptionMisread(RuleNote):
    """GM only: a critical failure. The GM may whisper a false lead."""

    type: Literal["perception-misread"] = "perception-misread"

    as_cause = "WHO misreads the signs of WHAT"
    subject_kind = HIDEABLE

    def words(self, names: Names, events: Sequence[Self]) -> list[str]:
        return [f"{names.first(self.observer)} misreads the signs of {names.of(self.subject)}.", self.summary]


class TailingProgressed(RuleNote):
    """GM only: a step in noticing a tail."""

    type: Literal["tailing-progressed"] = "tailing-progressed"
    step: int
    passed: bool

    as_cause = "WHO is tested against WHAT tailing it"

    def words(self, names: Names, events: Sequence[Self]) -> list[str]:
        verb = "grows suspicious of" if self.passed else "overlooks"
        return [f"{names.first(self.observer)} {verb} {names.of(self.subject)}, who is following.", self.summary]


class SecretCheckMade(RuleNote):
    """GM only: the rules rolled for an observer against something hidden, as for the Search activity."""

    type: Literal["secret-check-made"] = "secret-check-made"
    total: int

    as_cause = "WHO gets a secret check to find WHAT"
    subject_kind = HIDEABLE
    always_history = True

    def words(self, names: Names, events: Sequence[Self]) -> list[str]:
        who, what = names.first(self.observer), names.of(self.subject)
        return [f"{who} gets a secret check{in_brackets(self.total)} to find {what}.", self.summary]
