"""Commands about the campaign, its roster and the bestiary, and their results."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, StrictInt, model_validator

from protocol import limits
from protocol.base import AnyCase, Faces, Id, Json, Model, Name, doc
from protocol.commands import Command
from protocol.figures import Figures
from protocol.results import Generated


class GetCampaign(Command):
    """The campaign's name, rules and roster."""

    type: Literal["get-campaign"] = "get-campaign"


class SetCampaign(Command):
    """Name the campaign, or choose the rules that new and imported scenes follow. Null clears either."""

    type: Literal["set-campaign"] = "set-campaign"
    name: Name | None = None
    ruleset: Annotated[Id | None, AnyCase] = None


class PutCharacter(Command):
    """Add a character to the roster, or change one. A hero changes in every scene where it stands."""

    type: Literal["put-character"] = "put-character"
    character: Annotated[Id | None, doc("The one to change. Without it, a new one is made.")] = None
    hero: Annotated[
        bool | None, doc("A hero is one creature, which players can hold. Any other is copied as it is placed.")
    ] = None
    resting: Annotated[bool | None, doc("A hero that `add-party` leaves out.")] = None
    figures: Annotated[Json | None, doc("`Figures`, merged as `put` does. A new character needs a `name`.")] = None
    ruleset: Annotated[Id | None, AnyCase, doc("What `figures.stats` are for; the campaign's by default.")] = None
    replace: Annotated[bool, doc("`figures` replace the old as in `replace-figures`, rather than merge.")] = False
    seats: Annotated[list[Id] | None, Field(max_length=50), doc("Replaces the seats that hold a hero.")] = None
    scene: Id | None = None
    token: Annotated[
        Id | None,
        doc("In place of `figures`: a token in `scene`. It becomes the hero, seats and all, or is copied."),
    ] = None

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if (self.scene is None) != (self.token is None):
            raise ValueError("give `scene` and `token` together")
        if self.token is not None and self.figures is not None:
            raise ValueError("give `figures` or `token`, not both")
        return self


class DeleteCharacter(Command):
    """Take a character off the roster. Its tokens stay, as ordinary ones, with their seats."""

    type: Literal["delete-character"] = "delete-character"
    character: Id


class FindCreatures(Command):
    """Search the roster and the bestiary by name, best match first."""

    type: Literal["find-creatures"] = "find-creatures"
    text: Annotated[Name, doc("Any part of a name. Empty lists from the start.")] = ""
    ruleset: Annotated[Id | None, AnyCase, doc("The rules to give figures for. By default, the campaign's.")] = None
    limit: Annotated[StrictInt, Field(ge=1, le=limits.CREATURES_FOUND)] = 20


class RollUp(Command):
    """As `generate`, for a creature in no scene. It changes nothing: `put-character` can store the stats."""

    type: Literal["roll-up"] = "roll-up"
    ruleset: Annotated[Id | None, AnyCase, doc("By default, the campaign's.")] = None
    stats: Annotated[Json, doc("Those that it has so far.")] = {}
    params: Annotated[Json, doc("As the schema in `list-systems` defines them. `stats` fill any gaps.")] = {}
    faces: Annotated[Faces, doc("Dice rolled by hand.")] = []


class CharacterEntry(Model):
    """A character on the roster."""

    id: Id
    hero: bool
    resting: bool
    figures: Annotated[Figures, doc("Its `stats` are for the campaign's `ruleset`.")]
    summary: Annotated[str, doc("Its passive score and senses, in words.")]
    seats: list[Id]
    tokens: Annotated[dict[Id, Id], doc("A hero's token in each scene where it stands.")]


class CampaignEntry(Model):
    """The campaign."""

    name: Name | None = None
    ruleset: Annotated[Id, doc("The rules that a new scene would follow.")]
    chosen: Annotated[bool, doc("Whether those were chosen, for the campaign or by `--ruleset`.")]
    characters: Annotated[list[CharacterEntry], doc("In order of name.")]


class CharacterSaved(Model):
    """The character."""

    character: Id


class CreatureEntry(Model):
    """A creature that `add-creature` can place."""

    name: Name
    source: Annotated[Id, doc("`campaign`, or a part of the bestiary such as `srd-5.1`.")]
    source_title: Annotated[str, doc("The same, for people.")]
    hero: bool = False
    summary: Annotated[str, doc("Its passive score and senses, in words.")]
    notes: Annotated[list[str], doc("What was guessed, and traits that are the GM's to play.")] = []
    figures: Figures


class Creatures(Model):
    """What a search found."""

    creatures: list[CreatureEntry]
    credit: Annotated[str, doc("To show with the bestiary's entries.")]


COMMANDS = (GetCampaign, SetCampaign, PutCharacter, DeleteCharacter, FindCreatures, RollUp)
RESULTS: dict[str, type[Any]] = {
    "get-campaign": CampaignEntry,
    "put-character": CharacterSaved,
    "find-creatures": Creatures,
    "roll-up": Generated,
}
