"""What creatures did."""

from collections.abc import Container, Hashable, Sequence
from typing import Annotated, Literal, Self

from pydantic.json_schema import SkipJsonSchema

from protocol.base import Id, Json, Model, Point, doc
from protocol.notices.parts import UNSENT, in_brackets, shared_reasons
from protocol.telling import Names, Notice, Player, capital, in_words


class CreatureHid(Notice):
    """A token began a Hide. Sent to the GM and to its own seats."""

    type: Literal["creature-hid"] = "creature-hid"
    token: Id
    total: int | None = None
    summary: Annotated[str | None, doc("GM only: how the total came about.")] = None
    goes_on: Annotated[bool | None, doc("It is the same Hide, in another scene or under kindred rules.")] = None
    secret: Annotated[bool | None, doc("The roll was secret, so no seat is sent this.")] = None

    as_cause = "WHO hides"
    token_field = subject_field = "token"

    def for_player(self, player: Player) -> Self | None:
        if self.secret or self.token not in player.tokens:
            return None
        return self.only("token", "goes_on", total=None if player.secret_rolls else self.total)

    def is_history(self, held: Container[str]) -> bool:
        return self.token in held

    def words(self, names: Names, events: Sequence[Self]) -> list[str]:
        hides = "is still hiding" if self.goes_on else "hides"
        return [f"{names.first(self.token)} {hides}{in_brackets(self.total)}.", *filter(None, [self.summary])]


class CreatureUnhid(Notice):
    """A token's Hide ended. Sent to the GM and to its own seats."""

    type: Literal["creature-unhid"] = "creature-unhid"
    token: Id

    as_cause = "WHO stops hiding"
    token_field = subject_field = "token"

    def for_player(self, player: Player) -> Self | None:
        return self.only("token") if self.token in player.tokens else None

    def words(self, names: Names, events: Sequence[Self]) -> list[str]:
        return [f"{names.first(self.token)} stops hiding."]


class HideFailed(Notice):
    """GM only: a Hide check that was too low to hide at all."""

    type: Literal["hide-failed"] = "hide-failed"
    token: Id
    total: int | None = None
    summary: str

    as_cause = "WHO fails to hide"
    token_field = "token"
    always_concerns_party = True

    def words(self, names: Names, events: Sequence[Self]) -> list[str]:
        return [f"{names.first(self.token)} fails to hide{in_brackets(self.total)}.", self.summary]


class OwnRoll(Notice):
    """Only for the seat that gave the command: how its search or its failed Hide went."""

    type: Literal["own-roll"] = "own-roll"
    token: Id
    text: Annotated[str, doc("What the token did, in words.")]
    seat: Annotated[SkipJsonSchema[str | None], UNSENT] = None

    def for_player(self, player: Player) -> Self | None:
        return self.only("token", "text") if self.seat and self.seat == player.seat else None

    def words(self, names: Names, events: Sequence[Self]) -> list[str]:
        return [f"{names.first(self.token)} {self.text}."]


class Miss(Model):
    """Why one searcher did not find one hidden thing."""

    observer: Id
    subject: Id
    total: Annotated[int | None, doc("The total that was used against it.")] = None
    summary: str


class Listened(Model):
    """How one searcher fared at a closed door, behind which there was something to hear."""

    observer: Id
    wall: Id
    heard: bool
    summary: str


class SearchMade(Notice):
    """GM only: a search, whatever came of it."""

    type: Literal["search-made"] = "search-made"
    token: Id
    at: Annotated[Point | None, doc("The spot that it was aimed at.")] = None
    total: Annotated[int | None, doc("The total used, or the plain roll if hidden things met different ones.")] = None
    found: list[Id]
    missed: Annotated[list[Miss], doc("Each within range. If none is, the nearest that the searcher could sense.")]
    listened: list[Listened] = []
    held: Annotated[bool, doc("It made a find that waits for the GM.")] = False
    listening: bool | None = None

    as_cause = "WHO searches"
    token_field = "token"
    always_concerns_party = True
    always_history = True

    def words(self, names: Names, events: Sequence[Self]) -> list[str]:
        found = "" if self.held and not self.found else f" and finds {names.listed(self.found) or 'nothing'}"
        searches = "listens" if self.listening else "searches"
        text = f"{names.first(self.token)} {searches}{in_brackets(self.total)}{found}."
        reasons = [
            f"{names.first(miss.observer)} misses {names.of(miss.subject)}: {miss.summary}" for miss in self.missed
        ]
        for each in self.listened:
            verb = "hears" if each.heard else "fails to hear"
            reasons.append(f"{names.first(each.observer)} {verb} through {names.of(each.wall)}: {each.summary}")
        return (
            [text, *reasons]
            if reasons or self.found or self.held
            else [text, "Nothing hidden is in its sight or hearing"]
        )


class PartyMarched(Notice):
    """GM only: several tokens walked in file."""

    type: Literal["party-marched"] = "party-marched"
    token: Annotated[Id, doc("The leader.")]
    followers: list[Id]
    feet: float
    halted: bool

    as_cause = "WHO leads a march"
    token_field = "token"
    always_history = True

    def words(self, names: Names, events: Sequence[Self]) -> list[str]:
        verb = f"leads {names.listed(self.followers)}" if self.followers else "walks"
        return [f"{names.first(self.token)} {verb} {self.feet:.0f} ft{', and halts' if self.halted else ''}."]


class TokensLeft(Notice):
    """GM only: tokens were sent to another scene."""

    type: Literal["tokens-left"] = "tokens-left"
    names: Annotated[list[str], doc("What the GM called each.")]
    to: Id
    to_name: str
    stairs: Annotated[Id | None, doc("The stairs that they took, if any.")] = None

    as_cause = "creatures leave for another scene"
    always_concerns_party = True
    always_history = True

    def words(self, names: Names, events: Sequence[Self]) -> list[str]:
        verb, by = "goes" if len(self.names) == 1 else "go", f" by {names.of(self.stairs)}" if self.stairs else ""
        return [f"{capital(in_words(self.names))} {verb} to {self.to_name}{by}."]


class StairsBarred(Notice):
    """A walk ended on stairs that could not be taken. Sent to the GM and to the walker's seats."""

    type: Literal["stairs-barred"] = "stairs-barred"
    token: Id
    stairs: Annotated[Id | None, doc("GM only.")] = None
    reason: Annotated[str | None, doc("GM only.")] = None

    as_cause = "WHO finds that WHAT (stairs) lead nowhere"
    token_field, subject_field, subject_kind = "token", "stairs", "object"

    def for_player(self, player: Player) -> Self | None:
        return self.only("token") if self.token in player.tokens else None

    def words(self, names: Names, events: Sequence[Self]) -> list[str]:
        stairs = names.of(self.stairs) if self.stairs else "the stairs"
        return [f"{names.first(self.token)} cannot take {stairs}. {self.reason or 'The way is barred.'}"]


class TrapSprung(Notice):
    """A trap went off. Sent to the GM and to those who saw or felt it."""

    type: Literal["trap-sprung"] = "trap-sprung"
    object: Id
    token: Annotated[Id | None, doc("Who sprang it, if the seat perceived them.")] = None
    at: Point
    witnesses: Annotated[dict[Id, bool], doc("GM only: who saw or felt it, and whether each saw who sprang it.")] = {}

    as_cause = "WHO springs WHAT"
    token_field, subject_field, subject_kind = "token", "object", "object"
    always_history = True

    def for_player(self, player: Player) -> Self | None:
        if not (placed := [self.witnesses[id] for id in player.tokens if id in self.witnesses]):
            return None
        victim = player.handle(self.token) if self.token and any(placed) else None
        return self.only("at", object=player.handle(self.object), token=victim)

    def words(self, names: Names, events: Sequence[Self]) -> list[str]:
        return [f"{names.first(self.token)} springs {names.of(self.object)}."]


class AttackMade(Notice):
    """GM only."""

    type: Literal["attack-made"] = "attack-made"
    token: Id
    target: Annotated[Id | None, doc("Absent if a guess was wrong.")] = None
    at: Point
    mode: Literal["advantage", "disadvantage", "normal"]

    as_cause = "WHO attacks WHAT"
    token_field, subject_field = "token", "target"

    def words(self, names: Names, events: Sequence[Self]) -> list[str]:
        target = names.of(self.target) if self.target else "an empty spot"
        return [f"{names.first(self.token)} attacks {target}{'' if self.mode == 'normal' else f' with {self.mode}'}."]


class Noticed(Model):
    """One observer's part in an attempt."""

    observer: Id
    summary: str


class AttemptMade(Notice):
    """GM only: who noticed an act meant to go unnoticed."""

    type: Literal["attempt-made"] = "attempt-made"
    token: Id
    act: str | None = None
    total: int | None = None
    noticed: list[Noticed]

    as_cause = "WHO tries something unnoticed"
    token_field = "token"

    def words(self, names: Names, events: Sequence[Self]) -> list[str]:
        act = f" ({self.act})" if self.act else ""
        outcome = f"noticed by {names.listed(each.observer for each in self.noticed)}" if self.noticed else "unnoticed"
        reasons = shared_reasons(names, ((each.observer, f": {each.summary}") for each in self.noticed if each.summary))
        return [f"{names.first(self.token)} makes an attempt{act}, {outcome}.", *reasons]


class ActivityChanged(Notice):
    """A token took up an exploration activity, or gave it up. Sent to the GM and to its own seats."""

    type: Literal["activity-changed"] = "activity-changed"
    token: Id
    activity: Annotated[str | None, doc("Its title. Absent if the token now has none.")] = None

    as_cause = "WHO changes its exploration activity"
    token_field = "token"
    always_history = True

    def for_player(self, player: Player) -> Self | None:
        return self.only("token", "activity") if self.token in player.tokens else None

    def words(self, names: Names, events: Sequence[Self]) -> list[str]:
        deed = f"will {self.activity} on the way" if self.activity else "gives up its exploration activity"
        return [f"{names.first(self.token)} {deed}."]


class CoverTaken(Notice):
    """A token took cover. Sent to the GM and to its own seats."""

    type: Literal["cover-taken"] = "cover-taken"
    token: Id
    cover: Literal["half", "three-quarters"]

    as_cause = "WHO takes cover"
    token_field = "token"
    always_history = True

    def for_player(self, player: Player) -> Self | None:
        return self.only("token", "cover") if self.token in player.tokens else None

    def words(self, names: Names, events: Sequence[Self]) -> list[str]:
        return [f"{names.first(self.token)} takes {'standard' if self.cover == 'half' else 'greater'} cover."]


class DiversionCreated(Notice):
    """A token tried a diversion. Sent to the GM and to its own seats."""

    type: Literal["diversion-created"] = "diversion-created"
    token: Id
    total: int | None = None
    fooled: Annotated[list[Id] | None, doc("GM only: those who saw it, and no longer do.")] = None

    as_cause = "WHO creates a diversion"
    token_field = "token"
    always_history = True

    def for_player(self, player: Player) -> Self | None:
        return self.only("token") if self.token in player.tokens else None

    def words(self, names: Names, events: Sequence[Self]) -> list[str]:
        outcome = "" if self.fooled is None else f", and fools {names.listed(self.fooled) or 'nobody'}"
        return [f"{names.first(self.token)} creates a diversion{in_brackets(self.total)}{outcome}."]


class CheckRoll(Model):
    """One roll of a check."""

    token: Annotated[Id | None, doc("Absent for a roll made by the group as a whole.")] = None
    outcome: Annotated[str, doc("For a Sneak, whose outcome differs by observer, its total.")]
    summary: str


class CheckMade(Notice):
    """GM only: how a `check` went, or what a hider rolled to move."""

    type: Literal["check-made"] = "check-made"
    name: Id
    rolls: list[CheckRoll]
    sneaking: Annotated[bool | None, doc("It is a hider's roll for a move, which the history does not keep.")] = None

    @classmethod
    def is_party_news(cls, event: Json) -> bool:
        return not event.get("sneaking")

    def is_history(self, held: Container[str]) -> bool:
        return not self.sneaking

    def shares_line_by(self) -> Hashable:
        return self.sneaking or None

    def words(self, names: Names, events: Sequence[Self]) -> list[str]:
        if self.sneaking:
            return _sneaks_in_words(names, [roll for event in events for roll in event.rolls])
        rollers = [names.of(roll.token) if roll.token else "the group" for roll in self.rolls]
        by_outcome: dict[str, list[str]] = {}
        for who, roll in zip(rollers, self.rolls, strict=True):
            by_outcome.setdefault(roll.outcome, []).append(who)
        outcomes = [f"{capital(in_words(who))}: {outcome}." for outcome, who in by_outcome.items()]
        reasons = [f"{capital(who)}: {roll.summary}" for who, roll in zip(rollers, self.rolls, strict=True)]
        return [" ".join([f"{capital(self.name.replace('-', ' '))} check.", *outcomes]), *reasons]


def _sneaks_in_words(names: Names, rolls: Sequence[CheckRoll]) -> list[str]:
    totals: dict[str | None, list[str]] = {}
    for roll in rolls:
        totals.setdefault(roll.token, []).append(roll.outcome)
    sneaks = " sneaks" if len(totals) == 1 else ""
    who = in_words([f"{names.of(id)}{sneaks} ({', then '.join(each)})" for id, each in totals.items()])
    return [f"{capital(who)}{'' if sneaks else ' sneak'}.", *dict.fromkeys(roll.summary for roll in rolls)]


class Surprise(Model):
    """How combat finds one creature."""

    token: Id
    surprised: bool
    summary: str


class CombatStarted(Notice):
    """Who is surprised. A player gets its own tokens, without the reason."""

    type: Literal["combat-started"] = "combat-started"
    creatures: list[Surprise]

    as_cause = "combat starts"
    always_concerns_party = True
    always_history = True

    def for_player(self, player: Player) -> Self | None:
        own = [each.model_copy(update={"summary": ""}) for each in self.creatures if each.token in player.tokens]
        return self.only(creatures=own) if own else None

    def words(self, names: Names, events: Sequence[Self]) -> list[str]:
        caught = [each.token for each in self.creatures if each.surprised]
        who = f" {names.doing(caught, 'is', 'are')} surprised." if caught else ""
        reasons = [f"{names.first(each.token)}: {each.summary}" for each in self.creatures if each.summary]
        return [f"Combat starts.{who}", *reasons]
