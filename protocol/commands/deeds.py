"""What creatures do to hide, to find and to be found."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from protocol.base import AnyCase, Decibels, Feet, Id, Name, Point, Text, Total, doc
from protocol.commands.base import Marchers, SceneCommand

Natural = Annotated[
    int | None, Field(ge=1, le=20), doc("The d20 within `total`, for rules in which a 1 or a 20 matters. GM only.")
]


class Hide(SceneCommand):
    """Start a new Hide, or hide an object."""

    type: Literal["hide"] = "hide"
    token: Id
    total: Annotated[Total | None, doc("A roll made at the table.")] = None
    natural: Natural = None
    force: Annotated[bool, doc("Hide even in plain view, gaining three-quarters cover. GM only.")] = False
    ability: Annotated[Id | None, AnyCase] = None
    skill: Annotated[Id | None, AnyCase] = None
    object: Annotated[Id | None, doc("An object or secret door whose `concealment` the total becomes. GM only.")] = None
    secret: Annotated[
        bool, doc("Its seats are not told how it went: one that fails lasts, though it fools nobody. GM only.")
    ] = False


class GiveSneak(SceneCommand):
    """Use a Sneak that was rolled at the table, where the rules roll one for each move. It starts a Hide if need be."""

    type: Literal["give-sneak"] = "give-sneak"
    token: Id
    total: Annotated[Total, doc("Without any bonus for cover.")]
    natural: Natural = None
    move: Annotated[
        Literal["next", "last", "again"],
        doc("`last` replaces the server's latest roll, and `again` the table's. With no such roll, it is `next`."),
    ] = "next"


class Sneak(SceneCommand):
    """Start a Hide for each of some tokens. One that cannot hide does not stop the others."""

    type: Literal["sneak"] = "sneak"
    tokens: Marchers
    totals: Annotated[dict[Id, Total], doc("Rolls made at the table, by token. The server rolls for the rest.")] = {}


class TakeCover(SceneCommand):
    """Make more of the cover at hand, until the token moves or attacks."""

    type: Literal["take-cover"] = "take-cover"
    token: Id


class CreateDiversion(SceneCommand):
    """Draw watchers' eyes elsewhere, and hide from those who are fooled."""

    type: Literal["create-diversion"] = "create-diversion"
    token: Id
    total: Annotated[Total | None, doc("A roll made at the table.")] = None


class Unhide(SceneCommand):
    """Stop hiding."""

    type: Literal["unhide"] = "unhide"
    token: Id


class Search(SceneCommand):
    """Look and listen for hidden things."""

    type: Literal["search"] = "search"
    token: Id
    total: Annotated[Total | None, doc("A roll made at the table.")] = None
    natural: Natural = None
    at: Annotated[Point | None, doc("Measure ranges from this spot, which a player must have within 30 ft.")] = None
    group: Annotated[bool, doc("The token's whole group searches; for a player, those that it holds.")] = False
    listening: Annotated[bool, doc("It is told of as listening. The rules are the same.")] = False


class Attack(SceneCommand):
    """Attack a creature or a guessed spot. It gives the attacker away."""

    type: Literal["attack"] = "attack"
    token: Id
    target: Id | None = None
    at: Point | None = None
    ranged: bool = False
    hit: Annotated[bool | None, doc("Whether it hit, for traits that care. GM only.")] = None

    @model_validator(mode="after")
    def _one_aim(self) -> Self:
        if (self.target is None) == (self.at is None):
            raise ValueError("give either `target` or `at`")
        return self


class Noise(SceneCommand):
    """A sound, made by a token or at a spot. Those who hear it become aware."""

    type: Literal["noise"] = "noise"
    token: Id | None = None
    at: Annotated[Point | None, doc("GM only.")] = None
    range: Annotated[Feet, doc("How far it carries.")] = 60
    loudness: Annotated[Decibels | None, doc("Decibels at 20 ft, for `per-netbook`.")] = None
    kind: Annotated[Literal["sound", "whisper", "speech", "spell"], AnyCase] = "sound"
    text: Annotated[Text | None, doc("What hearers are told.")] = None

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.token is None) == (self.at is None):
            raise ValueError("give either `token` or `at`")
        return self


class PointOut(SceneCommand):
    """Show allies who see the token where a creature is. They have it located until it moves."""

    type: Literal["point-out"] = "point-out"
    token: Id
    subject: Id


class Attempt(SceneCommand):
    """Try an act unnoticed, such as picking a pocket. Only the GM learns who noticed."""

    type: Literal["attempt"] = "attempt"
    token: Id
    act: Annotated[Name | None, doc("What it is, in words.")] = None
    total: Total | None = None
    ability: Annotated[Id | None, AnyCase] = None
    skill: Annotated[Id | None, AnyCase] = None
