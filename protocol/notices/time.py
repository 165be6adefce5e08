"""What guards, effects and the clock did."""

from collections.abc import Hashable, Sequence
from typing import Annotated, Literal, Self

from protocol.base import Alert, Id, Point, doc
from protocol.notices.parts import Why
from protocol.telling import Names, Notice, Player, duration_in_words

_VOWELS = tuple("aeiou")


class AlertChanged(Notice):
    """GM only: a guard grew suspicious, alarmed or calm."""

    type: Literal["alert-changed"] = "alert-changed"
    token: Id
    alert: Alert
    was: Alert
    subject: Annotated[Id | None, doc("The creature that caused it, which the guard may not know.")] = None
    at: Annotated[Point | None, doc("Where it goes to look.")] = None
    why: Why

    as_cause = "WHO, a guard, changes its alert over WHAT"
    token_field, subject_field, keeps_its_place = "token", "subject", True
    always_concerns_party = True
    always_history = True

    def shares_line_by(self) -> Hashable:
        return self.alert, self.why.summary

    def words(self, names: Names, events: Sequence[Self]) -> list[str]:
        return [f"{names.doing([each.token for each in events], 'is', 'are')} {self.alert}: {self.why.summary}."]


class GuardStuck(Notice):
    """GM only: a guard has no way to the next point of its round, or back to its post."""

    type: Literal["guard-stuck"] = "guard-stuck"
    token: Id
    to: Point

    as_cause = "WHO, a guard, finds its way barred"
    token_field = "token"
    always_concerns_party = True
    always_history = True

    def words(self, names: Names, events: Sequence[Self]) -> list[str]:
        return [f"{names.first(self.token)} finds its way barred. A door may be locked."]


class GroupCalledIn(Notice):
    """GM only: staged tokens came into play."""

    type: Literal["group-called-in"] = "group-called-in"
    tokens: list[Id]

    as_cause = "reinforcements are called in"
    always_concerns_party = True
    always_history = True

    def words(self, names: Names, events: Sequence[Self]) -> list[str]:
        return [f"{names.doing(self.tokens, 'is', 'are')} called in."]


class TimePassed(Notice):
    """GM only: an `advance` has ended. A running clock tells of it only when it halts."""

    type: Literal["time-passed"] = "time-passed"
    time: int
    seconds: int
    halted: bool

    as_cause = "the GM lets time pass"
    always_concerns_party = True
    always_history = True

    def words(self, names: Names, events: Sequence[Self]) -> list[str]:
        span = duration_in_words(self.seconds)
        return [f"The clock stops after {span}." if self.halted else f"The clock moves on {span}."]


class ClockFailed(Notice):
    """GM only: the server could not go on with a running clock, or with a long `advance`."""

    type: Literal["clock-failed"] = "clock-failed"
    reason: str

    def words(self, names: Names, events: Sequence[Self]) -> list[str]:
        return [f"The clock has stopped. {self.reason}"]


class _EffectNotice(Notice):
    effect: Annotated[Id | None, doc("GM only: its id.")] = None
    name: Annotated[Id | None, doc("Absent for a plain duration.")] = None
    title: str
    token: Annotated[Id | None, doc("The token that it is on.")] = None
    light: Annotated[bool, doc("It is an ordinary light.")] = False

    token_field = "token"
    always_history = True

    def for_player(self, player: Player) -> Self | None:
        return self.only("name", "title", "token", "light") if self.token in player.tokens else None


class EffectBegan(_EffectNotice):
    """Sent to the GM, and to the seats of the token that it is on, or of those that it closes in around."""

    type: Literal["effect-began"] = "effect-began"
    around: Annotated[list[Id], doc("The held tokens that notice that they are in it. A player gets its own.")] = []
    seems: Annotated[str | None, doc("GM only: what it is to them. Their seats get this as the `title`.")] = None

    as_cause = "an effect begins on WHO"

    def for_player(self, player: Player) -> Self | None:
        own = [id for id in self.around if id in player.tokens]
        return self.only(title=self.seems, around=own) if own and self.seems else super().for_player(player)

    def words(self, names: Names, events: Sequence[Self]) -> list[str]:
        if self.around and not self.seems:
            return [f"{self.title} closes in around {names.listed(self.around)}."]
        if self.light and self.token:
            light = self.title.lower()
            return [f"{names.first(self.token)} lights {'an' if light.startswith(_VOWELS) else 'a'} {light}."]
        return [f"{self.title} begins{f' on {names.of(self.token)}' if self.token else ''}."]


class EffectEnded(_EffectNotice):
    """Sent to the GM, and to the seats of the token that it was on."""

    type: Literal["effect-ended"] = "effect-ended"

    as_cause = "an effect ends on WHO"
    always_concerns_party = True

    def words(self, names: Names, events: Sequence[Self]) -> list[str]:
        if self.light and self.token:
            return [f"{names.first(self.token)}'s {self.title.lower()} goes out."]
        return [f"{self.title} ends{f' on {names.of(self.token)}' if self.token else ''}."]
