"""Commands that bring creatures from the campaign or the bestiary into a scene."""

from typing import Annotated, Literal, Self

from pydantic import Field, StrictBool, StrictInt, model_validator

from protocol import limits
from protocol.base import AnyCase, Id, Name, Point, Total, doc
from protocol.commands.base import SceneCommand, TokenIds
from protocol.figures import Figures

Source = Annotated[Id, AnyCase, doc("`campaign`, or a `source` that `find-creatures` gives. By default, the first.")]


class AddCreature(SceneCommand):
    """Place creatures from the campaign's roster or the bestiary, on `at` and the squares around it."""

    type: Literal["add-creature"] = "add-creature"
    name: Annotated[Name, doc("In any letter case. The campaign's own come before the bestiary's.")]
    source: Source | None = None
    at: Point
    count: Annotated[StrictInt, Field(ge=1, le=limits.CREATURES_AT_ONCE)] = 1
    group: Annotated[Id | None, doc("By default `party` for a hero, and `foes` for any other.")] = None
    label: Annotated[Name | None, doc("What players who see one are told.")] = None
    hide: Annotated[Total | StrictBool | None, doc("Each starts hidden: with this total, or if true a roll.")] = None
    staged: bool = False
    bystander: bool = False


class AddParty(SceneCommand):
    """Bring in the campaign's heroes, each with its players. Those who are here already stay as they are."""

    type: Literal["add-party"] = "add-party"
    at: Annotated[Point | None, doc("Without it, each goes back to where it stood when it was called away.")] = None
    characters: Annotated[
        list[Id] | None, Field(min_length=1, max_length=limits.CREATURES_AT_ONCE), doc("By default, all but `resting`.")
    ] = None


class ReplaceFigures(SceneCommand):
    """Give creatures another's size, senses, stats and innate conditions. Stats for unrelated rules stay."""

    type: Literal["replace-figures"] = "replace-figures"
    tokens: TokenIds
    figures: Annotated[Figures | None, doc("As an import gives them. Name, label and picture are ignored.")] = None
    name: Annotated[Name | None, doc("In place of `figures`: a creature as in `add-creature`.")] = None
    source: Source | None = None

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if (self.figures is None) == (self.name is None):
            raise ValueError("give either `figures` or `name`")
        return self
