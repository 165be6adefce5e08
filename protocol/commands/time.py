"""Commands for the clock, rounds, effects and guards."""

from typing import Annotated, Literal, Self

from pydantic import model_validator

from protocol.base import Alert, AnyCase, Id, Point, doc
from protocol.commands.base import SceneCommand, Seconds, TokenIds


class Advance(SceneCommand):
    """Let time pass. It halts after a second in which something happens to the party, or a guard becomes alarmed."""

    type: Literal["advance"] = "advance"
    seconds: Seconds


class ApplyEffect(SceneCommand):
    """Start one of the rule system's `effects`. A player may give its own tokens ordinary lights."""

    type: Literal["apply-effect"] = "apply-effect"
    name: Annotated[Id, AnyCase]
    token: Id | None = None
    at: Annotated[Point | None, doc("GM only.")] = None
    object: Annotated[Id | None, doc("In place of `at`: where this object or secret door is. GM only.")] = None
    seconds: Annotated[Seconds | None, doc("In place of its usual duration. GM only.")] = None

    @model_validator(mode="after")
    def _one_place(self) -> Self:
        if [self.token, self.at, self.object].count(None) != 2:
            raise ValueError("give either `token` or `at`, or else `object`")
        return self


class EndEffect(SceneCommand):
    """End an effect now. A player may douse its own tokens' ordinary lights."""

    type: Literal["end-effect"] = "end-effect"
    effect: Annotated[Id | None, doc("Its `id` in the snapshot's `effects`. GM only.")] = None
    token: Annotated[Id | None, doc("In place of `effect`: put out whatever light this token carries.")] = None

    @model_validator(mode="after")
    def _one_effect(self) -> Self:
        if (self.token is None) == (self.effect is None):
            raise ValueError("give either `effect` or `token`")
        return self


class SetDuration(SceneCommand):
    """Have a light, a zone, a token's light or one of its conditions end by the clock."""

    type: Literal["set-duration"] = "set-duration"
    thing: Annotated[Id, doc("A light, a zone or a token.")]
    condition: Annotated[Id | None, AnyCase, doc("The token's. Without it, the light that the token carries.")] = None
    seconds: Annotated[Seconds | None, doc("From now. Without it, the thing lasts for good.")] = None


class _ToAPlace(SceneCommand):
    at: Annotated[Point | None, doc("Where suspicious guards go to look.")] = None
    toward: Annotated[Id | None, doc("In place of `at`: where this token or object is now.")] = None

    @model_validator(mode="after")
    def _one_place(self) -> Self:
        if self.at is not None and self.toward is not None:
            raise ValueError("give `at` or `toward`, not both")
        return self


class SetAlert(_ToAPlace):
    """Calm guards, alarm them, or send them to look at a place."""

    type: Literal["set-alert"] = "set-alert"
    alert: Alert
    tokens: TokenIds | None = None
    group: Annotated[Id | None, doc("Its guards. With neither this nor `tokens`: every guard.")] = None

    @model_validator(mode="after")
    def _one_audience(self) -> Self:
        if self.tokens is not None and self.group is not None:
            raise ValueError("give `tokens` or `group`, not both")
        if self.alert != "suspicious" and (self.at or self.toward):
            raise ValueError("only a `suspicious` guard goes to a place")
        return self


class CallIn(_ToAPlace):
    """Bring a group's staged tokens into play. Given a place, they come as guards, and go to look at it."""

    type: Literal["call-in"] = "call-in"
    group: Id


class StartCombat(SceneCommand):
    """Begin round 1, and report who is surprised, from what each had noticed before the first attack."""

    type: Literal["start-combat"] = "start-combat"
    tokens: Annotated[TokenIds | None, doc("By default, all but bystanders. The party takes in foes nearby.")] = None


class NextRound(SceneCommand):
    """Begin a new round, which allows new rolls. Six seconds pass."""

    type: Literal["next-round"] = "next-round"


class EndCombat(SceneCommand):
    """Stop counting rounds."""

    type: Literal["end-combat"] = "end-combat"


class NewOuting(SceneCommand):
    """Begin a new outing, on which a creature that is `tailing` is tested again."""

    type: Literal["new-outing"] = "new-outing"
