"""Questions about one scene. None changes anything or uses up a roll."""

from typing import Annotated, Literal

from pydantic import Field

from protocol import limits
from protocol.base import Id, Json, Point, doc
from protocol.commands import Marchers, SceneCommand, TokenIds, Waypoints


class Query(SceneCommand):
    """A command that only reads."""


class Explain(Query):
    """Why an observer has a subject at the level that it does."""

    type: Literal["explain"] = "explain"
    observer: Id
    subject: Id


class WhoNotices(Query):
    """In a `mapless` scene: the situation, each hero's score, who notices whom, and why."""

    type: Literal["who-notices"] = "who-notices"


class Sheet(Query):
    """Everything that the rule system derives from a token's stats."""

    type: Literal["sheet"] = "sheet"
    token: Id


class Route(Query):
    """The way that `move` with `route` would take."""

    type: Literal["route"] = "route"
    token: Id
    to: Point
    via: Annotated[list[Point], Field(max_length=limits.WAYPOINTS - 1), doc("Waypoints to pass first.")] = []
    through_doors: Annotated[bool, doc("As if every door that is not secret were open. GM only.")] = False


class Odds(Query):
    """How likely it is that tokens which march this way go unnoticed, and what they may find."""

    type: Literal["odds"] = "odds"
    tokens: Marchers
    path: Waypoints
    route: Annotated[bool, doc("As in `march`.")] = False
    hide: Annotated[bool, doc("They `sneak` first, with new rolls.")] = False
    instant: Annotated[bool, doc("No time passes, as in a `move`, so guards stay where they are.")] = False


class Levels(Query):
    """Who perceives whom, for any tokens."""

    type: Literal["levels"] = "levels"
    observers: Annotated[TokenIds, Field(max_length=200)]
    subjects: Annotated[TokenIds | None, doc("Everything by default.")] = None


class HidingMap(Query):
    """Where a creature could hide from a group, square by square."""

    type: Literal["hiding-map"] = "hiding-map"
    token: Id
    group: Annotated[Id, doc("A group, or the id of a token that has none.")]
    origin: Annotated[Point, doc("The top left corner of the first square.")]
    columns: Annotated[int, Field(ge=1, le=limits.SURVEY_SQUARES)]
    rows: Annotated[int, Field(ge=1, le=limits.SURVEY_SQUARES)]
    size: Annotated[float, Field(ge=0.1, le=1000), doc("A square's side.")] = 5


class WhatIf(Query):
    """Who would notice whom, and where, if a command were given."""

    type: Literal["what-if"] = "what-if"
    command: Annotated[Json, doc("Without `id` and `scene`.")]


class History(Query):
    """Who noticed whom, when and why, newest first."""

    type: Literal["history"] = "history"
    creature: Annotated[Id | None, doc("Only entries in which it has a part.")] = None
    types: Annotated[list[Id] | None, Field(max_length=100), doc("Only these events.")] = None
    before: Annotated[int | None, Field(ge=0, le=2**53), doc("Only entries numbered below this.")] = None
    limit: Annotated[int, Field(ge=1, le=1000)] = 100


class ExportScene(Query):
    """The scene as a document."""

    type: Literal["export-scene"] = "export-scene"
    lists: Annotated[
        list[Literal["walls", "lights", "zones", "tokens", "objects", "triggers"]] | None,
        Field(max_length=6),
        doc("Give just the scene's settings and these lists, with no `game` and no picture's data."),
    ] = None


class ViewAs(Query):
    """The snapshot and outline that a seat holding these tokens would have."""

    type: Literal["view-as"] = "view-as"
    tokens: Annotated[TokenIds, Field(max_length=50)]


class Retell(Query):
    """What players would be told of an update, for a GM's program that passes news on."""

    type: Literal["retell"] = "retell"
    events: Annotated[list[Json], Field(max_length=10_000), doc("As the GM got them.")]
    players: Annotated[list[list[Id]], Field(max_length=100), doc("The tokens that each holds.")]


COMMANDS: tuple[type[Query], ...] = (
    *(Explain, Sheet, Route, Odds, Levels, HidingMap, WhoNotices),
    *(WhatIf, History, ExportScene, ViewAs, Retell),
)
