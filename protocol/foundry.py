"""Commands that carry Foundry's own documents, in its pixels. The Foundry module sends them; they are GM only."""

from typing import Annotated, Any, Literal

from pydantic import Field

from protocol import limits
from protocol.base import Feet, Id, Json, Model, Name, Total, doc
from protocol.commands import Command, TokenIds
from protocol.results import Factor, Hid, SneakGiven

_MOST = limits.THINGS
Pixels = Annotated[float, Field(strict=True)]
Spot = tuple[Pixels, Pixels]


class FoundryWaypoint(Model):
    """A token's top left corner in pixels, and its size in cells."""

    x: Pixels
    y: Pixels
    width: Annotated[float, Field(gt=0)] = 1
    height: Annotated[float, Field(gt=0)] = 1
    teleport: Annotated[bool, doc("It got here without crossing the ground between.")] = False


class FoundryToken(Model):
    """A token, with what only a running Foundry knows of it."""

    document: Annotated[Json, doc("The token document.")]
    actor: Annotated[Json, doc("Its actor, with prepared scores, and `assigned` if it is a player's own.")] = {}
    statuses: Annotated[list[Name], Field(max_length=200)] = []
    party: Annotated[bool, doc("A player owns it. Only a character, or an `assigned` actor, joins the party.")] = False
    path: Annotated[
        list[FoundryWaypoint], Field(max_length=limits.WAYPOINTS), doc("If it has just moved: its origin, then on.")
    ] = []


class FoundryCommand(Command):
    """A command about one Foundry scene."""

    frame: Annotated[
        Json,
        doc(
            "The scene document, with its `_id` and `levels` but without its other lists. "
            "Add `world`, a text that no other world has, so that worlds which share the `_id` get a scene each."
        ),
    ]


class FoundryOpen(FoundryCommand):
    """Make sure that there is a scene for each level of a Foundry scene. New ones are empty until `foundry-sync`."""

    type: Literal["foundry-open"] = "foundry-open"
    system: Annotated[Name | None, doc("The world's game system, which picks a new scene's rule system.")] = None
    edition: Annotated[Literal["legacy", "modern"], doc("dnd5e's rules version.")] = "modern"
    tokens: Annotated[
        list[Id] | None,
        doc("Its tokens. A scene that was mirrored with no `world` is taken only if its party has one."),
    ] = None


class FoundrySync(FoundryCommand):
    """Bring scenes up to these documents. A field changes only if Foundry has changed it, so the game goes on."""

    type: Literal["foundry-sync"] = "foundry-sync"
    whole: Annotated[bool, doc("These are all of its documents, so any others have been deleted.")] = False
    shows: Annotated[
        bool, doc("The sender carries out `foundry-show`. Without it, places and doors are always as Foundry has them.")
    ] = False
    walls: Annotated[list[Json], Field(max_length=_MOST["walls"])] = []
    lights: Annotated[list[Json], Field(max_length=_MOST["lights"])] = []
    regions: Annotated[list[Json], Field(max_length=_MOST["zones"])] = []
    templates: Annotated[list[Json], Field(max_length=_MOST["zones"])] = []
    tiles: Annotated[list[Json], Field(max_length=_MOST["walls"])] = []
    tokens: Annotated[list[FoundryToken], Field(max_length=_MOST["tokens"])] = []
    deleted: Annotated[list[Id], Field(max_length=sum(_MOST.values())), doc("Foundry's ids.")] = []


class FoundryAct(FoundryCommand):
    """What tokens do, by a roll or a button. Hiding brings a token that is `hidden` in Foundry into play."""

    type: Literal["foundry-act"] = "foundry-act"
    act: Annotated[
        Literal["hide", "ambush", "sneak", "unhide", "search", "attack"], doc("`ambush` hides with `force`.")
    ]
    tokens: TokenIds
    total: Annotated[Total | None, doc("Foundry's roll. Ignored where the rule system has no totals.")] = None
    natural: Annotated[int | None, Field(ge=1, le=20), doc("The d20 within that roll.")] = None
    avoid_notice: Annotated[bool, doc("The Stealth roll was for pf2e's Avoid Notice.")] = False
    move: Annotated[Literal["next", "last", "again"], doc("For `sneak`, as in `give-sneak`.")] = "next"
    blind: Annotated[bool, doc("The roller was not shown the roll, so a Hide is `secret`.")] = False
    target: Annotated[Id | None, doc("Of an attack, if it named one.")] = None
    ranged: bool = False
    hit: bool | None = None
    by_player: Annotated[bool, doc("Repeated from the same spot, it gets the same roll.")] = False
    heeds_pause: Annotated[bool, doc("It is refused with `paused` while the tokens' player would be.")] = False


class FoundryShow(FoundryCommand):
    """What Foundry must change to show the game as it is here. The sync that reports such a change changes nothing."""

    type: Literal["foundry-show"] = "foundry-show"
    busy: Annotated[list[Id], Field(max_length=_MOST["tokens"]), doc("Tokens that are moving, and must wait.")] = []


class FoundryClock(FoundryCommand):
    """Compare the scenes' clocks with the world's. Whichever is behind has time to make up, once any combat is over."""

    type: Literal["foundry-clock"] = "foundry-clock"
    world_time: Annotated[
        float | None, Field(ge=-(2**53), le=2**53), doc("In seconds. Without it, the clocks go their own ways.")
    ] = None


class FoundryWalk(FoundryCommand):
    """Walk a token that is about to move in Foundry, and halt at a find or a trap. The sync does not judge it again."""

    type: Literal["foundry-walk"] = "foundry-walk"
    token: Id
    path: Annotated[
        list[FoundryWaypoint], Field(min_length=2, max_length=limits.WAYPOINTS), doc("Its origin, then on.")
    ]
    onward: Annotated[bool, doc("More of the move follows.")] = False
    press_on: Annotated[bool, doc("If a trap that it knows of bars its first step, it takes that step.")] = False
    by_player: Annotated[bool, doc("It stays where it is while its player would be paused.")] = False


class FoundryDeed(FoundryCommand):
    """A button that needs no roll from Foundry, answered in words."""

    type: Literal["foundry-deed"] = "foundry-deed"
    deed: Literal["peek", "listen", "noise", "odds"]
    tokens: Annotated[list[Id], Field(max_length=_MOST["tokens"]), doc("One, but for `odds` or a noise at a spot.")]
    spot: Annotated[Spot | None, doc("In pixels: where to peek, to make a noise or to go.")] = None
    level: Annotated[Id | None, doc("The spot's, in version 14.")] = None
    kind: Annotated[Literal["sound", "whisper", "speech"], doc("Of a noise.")] = "sound"
    range: Annotated[Feet, doc("Of a noise.")] = 60
    by_player: Annotated[bool, doc("The answer holds only what the token knows.")] = False


class FoundryAim(FoundryCommand):
    """What would bear on an attack. It changes nothing."""

    type: Literal["foundry-aim"] = "foundry-aim"
    token: Id
    targets: Annotated[list[Id], Field(max_length=20)]
    ranged: bool = False
    by_player: Annotated[bool, doc("The answer holds only what the attacker has perceived.")] = False


class FoundryOpened(Model):
    """The scenes that mirror a Foundry scene."""

    scenes: Annotated[list[Id], doc("One for each level.")]
    created: Annotated[bool, doc("At least one is new.")]


class FoundryHalt(Model):
    """Where a move would have halted."""

    scene: Id
    token: Id
    corner: Annotated[Spot, doc("The token's `x` and `y` there.")]
    sprung: Annotated[list[Id], doc("Traps that it sprang farther on.")]


class FoundrySynced(Model):
    """What the GM may want to know after a change."""

    halts: list[FoundryHalt]
    near: Annotated[list[Id], doc("Staged tokens that the party has come near.")]
    account: Annotated[list[str], doc("With `whole`: what had no equivalent.")]
    problems: Annotated[list[str], doc("Documents that could not be read, and were left as they were.")]


class FoundryActed(Model):
    """How an act went."""

    hides: Annotated[dict[Id, Hid], doc("For `hide` and `ambush`, by token.")]
    found: Annotated[list[Id], doc("For `search`: what it turned up.")]
    sneaks: Annotated[dict[Id, SneakGiven], doc("For `sneak`, by token, under rules that roll for each move.")] = {}


class FoundryChange(Model):
    """An update to one of Foundry's documents."""

    collection: Literal["tokens", "walls", "lights"]
    id: Id
    fields: Json = {}
    waypoint: Annotated[Json | None, doc("Where a token is to move.")] = None
    walks: Annotated[bool, doc("It is near, with no wall between. Otherwise it jumps.")] = False


class FoundryArrival(Model):
    """A creature that Foundry has no token for."""

    actor: Annotated[str, doc("The name to look for among actors.")]
    document: Annotated[Json, doc("The token's fields. `_id` is its id here, which the module reports it by.")]


class FoundryShown(Model):
    """What Foundry does not yet show."""

    changes: list[FoundryChange]
    arrivals: list[FoundryArrival]
    lights: Annotated[list[Json], doc("The documents of new lights, each with its `_id`.")]
    unshown: Annotated[list[str], doc("The names of creatures that get no token, such as heroes.")]


class FoundryClocked(Model):
    """The time that each clock has to make up, in seconds."""

    world: Annotated[int, doc("To add to the world's time. After an undo it is negative.")]
    behind: Annotated[dict[Id, int], doc("For `advance`, by scene.")]


class FoundryStop(Model):
    """Where a move is to end instead."""

    passed: Annotated[int, doc("How many waypoints it passes first, not counting its origin.")]
    corner: Annotated[Spot | None, doc("The token's `x` and `y`, if it stops short of the next waypoint.")] = None
    cause: Annotated[
        Literal["halt", "known-trap", "paused"],
        doc("With `known-trap`, one bars its next step. With `paused`, it has not set off."),
    ]


class FoundryWalked(Model):
    """How far a token got."""

    stop: Annotated[FoundryStop | None, doc("Absent if it goes all the way.")] = None
    near: Annotated[list[Id], doc("Staged tokens that it has come near, if it is of the party.")] = []


class FoundryAnswer(Model):
    """Plain text, for whoever pressed the button."""

    text: str
    why: list[str] = []


class FoundryAimed(Model):
    """What bears on an attack."""

    factors: Annotated[dict[Id, list[Factor]], doc("By target. There are none if either token is out of play.")]


COMMANDS: tuple[type[Command], ...] = (
    *(FoundryOpen, FoundrySync, FoundryAct, FoundryAim),
    *(FoundryShow, FoundryClock, FoundryWalk, FoundryDeed),
)
RESULTS: dict[str, type[Any]] = {
    "foundry-open": FoundryOpened,
    "foundry-sync": FoundrySynced,
    "foundry-act": FoundryActed,
    "foundry-show": FoundryShown,
    "foundry-clock": FoundryClocked,
    "foundry-walk": FoundryWalked,
    "foundry-deed": FoundryAnswer,
    "foundry-aim": FoundryAimed,
}
