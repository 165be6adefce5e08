"""The scene document. Lengths are feet, y runs down, and angles are degrees clockwise from +x."""

from collections import Counter
from typing import Annotated, Any, Literal, Self

from pydantic import Field, StrictBool, StrictInt, ValidationInfo, field_validator, model_validator
from pydantic_core import PydanticKnownError

from protocol import limits
from protocol.base import (
    Alert,
    Ambient,
    AnyCase,
    Coordinate,
    Degrees,
    Depth,
    DoorState,
    Extent,
    Feet,
    Id,
    Json,
    Name,
    Point,
    Record,
    Total,
    bounded,
    doc,
)
from protocol.figures import AssetId as AssetId
from protocol.figures import Conditions, Extensible, Size, Speed
from protocol.figures import Glow as Glow
from protocol.figures import Senses as Senses
from protocol.figures import SpecialSense as SpecialSense
from protocol.mapless import HEIGHT, WIDTH
from protocol.triggers import Trigger

CoverName = Annotated[Literal["half", "three-quarters"], AnyCase]
Barrier = Annotated[Literal["blocks", "limited", "open", "proximity", "distance"], AnyCase]
Ring = Annotated[tuple[Point, ...], Field(min_length=3, max_length=limits.POLYGON_POINTS)]
Ids = Annotated[tuple[Id, ...], Field(max_length=100)]
Encoded = Annotated[str, Field(max_length=limits.IMAGE_BYTES * 4 // 3 + 4)]
"""A picture in base64."""
Parts = Annotated[tuple[Id, ...], Field(max_length=limits.CUT_PIECES)]


class Thing(Extensible):
    """Anything in a scene's lists. Ids are unique within the scene."""

    id: Id
    tags: Annotated[Ids, doc("The GM's own words, for triggers and house rules.")] = ()


class Findable(Thing):
    """Something that can be hidden and found."""

    name: Annotated[Name | None, doc("What the GM calls it.")] = None
    label: Annotated[Name | None, doc("What a player who sees it is told.")] = None
    notice: Annotated[Feet | None, doc("How near it can be found: 60 for a creature and 30 for others.")] = None


class Thresholds(Record):
    """How near a `proximity` wall, or how far from a `distance` wall, a source must be to pass it."""

    sight: Feet = 0
    light: Feet = 0
    sound: Feet = 0


class PlainWall(Findable):
    """A wall that is no door."""

    a: Point
    b: Point
    sight: Barrier = "blocks"
    light: Barrier = "blocks"
    sound: Barrier = "blocks"
    move: Annotated[Literal["blocks", "limited", "open"], AnyCase] = "blocks"
    threshold: Thresholds | None = None
    one_way: Annotated[
        Literal["left", "right"] | None, AnyCase, doc("Blocks only sources on this hand, walking from `a` to `b`.")
    ] = None
    bottom: Annotated[Coordinate | None, doc("Rays pass under this height.")] = None
    top: Annotated[Coordinate | None, doc("Rays pass over this height.")] = None
    cut_from: Annotated[Id | None, doc("The wall that it was part of, before `cut-wall`.")] = None


class Cut(Record):
    """What `cut-wall` did for a door or a window, so that it can be mended or done again."""

    a: Point
    b: Point
    depth: Depth = (3, 3)
    taken: Annotated[tuple[PlainWall, ...], Field(max_length=limits.CUT_PIECES), doc("What stood there.")] = ()
    leaves: Annotated[Parts, doc("Those of `taken` that stand while a secret door is shut.")] = ()
    jambs: Annotated[Parts, doc("The walls that were added to seal its sides.")] = ()

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if self.a == self.b:
            raise ValueError("`a` and `b` are the same point")
        if any(each.bottom is not None and each.top is not None and each.bottom > each.top for each in self.taken):
            raise ValueError("`bottom` is above `top`")
        return self


class Wall(PlainWall):
    """A segment that restricts sight, light, sound or movement. It may be a door."""

    door: DoorState | None = None
    secret: Annotated[bool, doc("A closed secret door is a plain wall until found.")] = False
    concealment: Annotated[Total | None, doc("What finding a secret door must beat.")] = None
    cut: Annotated[Cut | None, doc("Set by `cut-wall`.")] = None
    twin: Annotated[Id | None, doc("The same secret door on a thick wall's other face. They open together.")] = None

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if self.secret and self.door is None:
            raise ValueError("only a door can be `secret`; give it `door`")
        if self.bottom is not None and self.top is not None and self.bottom > self.top:
            raise ValueError("`bottom` is above `top`")
        return self


class Light(Glow, Thing):
    """A fixed source of light or darkness."""

    name: Name | None = None
    at: Point
    elevation: Coordinate = 0


class Zone(Thing):
    """An area that obscures, covers, silences or has its own light, or that only triggers care about."""

    name: Name | None = None
    polygon: Ring
    holes: Annotated[tuple[Ring, ...], Field(max_length=100)] = ()
    obscures: Annotated[Literal["light", "heavy"] | None, AnyCase] = None
    cover: Annotated[CoverName | None, doc("Given to a creature whose centre is inside.")] = None
    silence: bool = False
    ambient: Annotated[Ambient | None, doc("Replaces the scene's. Where zones overlap, the brightest wins.")] = None


class Peeking(Record):
    """Where a token's eyes are, while they are not at its centre."""

    at: Point
    wall: Annotated[Id | None, doc("The door through whose keyhole it looks.")] = None
    facing: Annotated[Degrees | None, doc("The axis of a keyhole's cone.")] = None


class Duty(Record):
    """What a guard does by itself while time passes."""

    route: Annotated[
        tuple[Point, ...],
        Field(max_length=limits.ROUND_POINTS),
        doc("Walked in a circle. With none, it stays put."),
    ] = ()
    waits: Annotated[
        tuple[Annotated[StrictInt, Field(ge=0, le=limits.DAY)], ...], doc("Seconds spent at each point of `route`.")
    ] = ()
    foes: Annotated[Ids, doc("The groups that it guards against. By default, the party.")] = ()

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if len(self.waits) > len(self.route):
            raise ValueError("there are more `waits` than points in `route`")
        return self


class Token(Findable):
    """A creature."""

    at: Annotated[Point, doc("Its centre.")]
    size: Size = 5.0
    elevation: Coordinate = 0
    height: Annotated[Feet | None, doc("Its eyes above its feet; 1.2 times its size by default.")] = None
    facing: Degrees | None = None
    group: Annotated[Id | None, doc("Members always see each other. Without one, it is its own group.")] = None
    image: AssetId | None = None
    senses: Senses = Senses()  # Not a factory, which every dump of a token would call.
    conditions: Conditions = ()
    light: Glow | None = None
    cover: Annotated[CoverName | None, doc("Lasts until it next moves.")] = None
    peek: Annotated[Peeking | None, doc("Set by the command `peek`. Lasts until it next moves or attacks.")] = None
    hide: Annotated[Total | StrictBool | None, doc("Its Hide: a total, or true to roll one.")] = None
    staged: Annotated[bool, doc("Not in play: it exists only for the GM.")] = False
    bystander: Annotated[bool, doc("Makes no passive contests, and is never the observer in an event.")] = False
    speed: Speed = 30
    order: Annotated[StrictInt | None, Field(ge=0, le=1000), doc("Its place when its group marches.")] = None
    duty: Annotated[Duty | None, doc("Makes it a guard.")] = None
    alert: Annotated[Alert, doc("A guard's.")] = "calm"
    stats: Annotated[Json, doc("As the scene's rule system defines them.")] = Field(default_factory=dict)
    other_systems: Annotated[dict[Id, Json], doc("Stats set aside, by rule system.")] = Field(default_factory=dict)
    innate: Annotated[Ids, doc("Those of its `conditions`, and `light`, that are part of its figures.")] = ()
    character: Annotated[Id | None, doc("The hero on the campaign's roster that it is.")] = None


class Landing(Record):
    """The far end of some stairs."""

    scene: Id
    stairs: Id


class SceneObject(Findable):
    """A trap, a clue, or one end of some stairs. Stairs with no `concealment` are plain to anyone who sees them."""

    kind: Annotated[Literal["trap", "clue", "stairs"], AnyCase] = "clue"
    at: Point
    elevation: Coordinate = 0
    concealment: Annotated[Total | None, doc("What finding it must beat, where the system uses a number.")] = None
    trigger: Annotated[Feet, doc("A trap springs when a path passes within this radius.")] = 2.5
    armed: bool = True
    known_to: Annotated[Ids, doc("Groups that know of it, and pass a trap safely.")] = ()
    known_to_locals: Annotated[bool, doc("So does every creature that is neither of the party nor a hero.")] = False
    leads_to: Annotated[Landing | None, doc("For stairs. GM only.")] = None


class Grid(Record):
    """The grid that clients draw and snap to. Perception ignores it."""

    type: Annotated[Literal["square", "hex-rows", "hex-columns", "none"], AnyCase] = "square"
    size: Annotated[float, Field(strict=True, ge=0.1, le=limits.RANGE), doc("A cell, side to side.")] = 5
    offset: Annotated[Point, doc("Where the grid's own origin lies.")] = (0, 0)


class Art(Record):
    """The map's picture, stretched over the scene's size."""

    asset: AssetId | None = None
    data: Annotated[
        Encoded | None,
        doc("The picture in base64, in a document. The server stores it and fills in `asset`."),
    ] = None
    shared: Annotated[
        bool | Literal["explored"],
        doc(
            "Whether players may have it. With `explored`, they get no `asset`, and only tiles of what they have seen."
        ),
    ] = False


class Header(Record):
    """Everything about a scene but its lists."""

    id: Id
    name: Name | None = None
    label: Annotated[Name | None, doc("What players get as its `name`, if that would tell them too much.")] = None
    ruleset: Annotated[Id, AnyCase] = "perception-dc"
    options: Annotated[Json, doc("As the rule system defines them.")] = Field(default_factory=dict)
    other_systems: Annotated[dict[Id, Json], doc("Options set aside, by rule system.")] = Field(default_factory=dict)
    width: Extent
    height: Extent
    grid: Grid = Field(default_factory=Grid)
    ambient: Ambient = "bright"
    daylight: Annotated[bool, doc("Bright ambient light is the sun's.")] = False
    image: Art | None = None
    approval: Annotated[bool, doc("The finds of players' tokens and their groups wait for the GM to `decide`.")] = False
    paused: Annotated[bool, doc("Players' commands are refused.")] = False
    preparing: Annotated[bool, doc("Players do not have it, and nothing is found for good, fired or posted.")] = False
    mapless: Annotated[StrictBool, doc("It is played by `set-situation`, and the server sets its size and places.")] = (
        False
    )

    @model_validator(mode="before")
    @classmethod
    def _size_without_a_map(cls, data: Any) -> Any:
        if isinstance(data, dict) and data.get("mapless") is True:
            return data | {"width": WIDTH, "height": HEIGHT}
        return data


class SavedPlay(Record):
    """The game played on an exported scene: who knows and holds what, its dice, history and fired triggers."""

    format: int
    tables: Annotated[dict[str, list[tuple[Any, Any]]], doc("Not for other programs to read or write.")]
    levels: Json


class Document(Header):
    """A whole scene, as it is created, imported and exported."""

    time: Annotated[StrictInt, Field(ge=0, le=2**40), doc("The scene's clock, in seconds.")] = 0
    running: Annotated[bool, doc("The server advances the clock in real time. An export leaves it out.")] = False
    walls: Annotated[list[Wall], bounded("walls")] = []
    lights: Annotated[list[Light], bounded("lights")] = []
    zones: Annotated[list[Zone], bounded("zones")] = []
    tokens: Annotated[list[Token], bounded("tokens")] = []
    objects: Annotated[list[SceneObject], bounded("objects")] = []
    triggers: Annotated[list[Trigger], bounded("triggers")] = []
    game: Annotated[SavedPlay | None, doc("Leave it out of an export to start the scene afresh.")] = None
    pictures: Annotated[
        dict[AssetId, Encoded],
        doc("In base64, by asset: the pictures that its tokens and triggers name. The server stores them."),
    ] = {}
    seats: Annotated[
        dict[Id, Id], doc("In an export: what tells each seat that holds a token from others of its name. No key.")
    ] = {}
    source: Annotated[
        Json | None, doc("In an export: what recognises the files that the scene came from. Leave it as it is.")
    ] = None

    @field_validator(*limits.THINGS, mode="before")
    @classmethod
    def _count_first(cls, things: object, info: ValidationInfo) -> object:
        if isinstance(things, list) and len(things) > (most := limits.THINGS[str(info.field_name)]):
            sizes = {"field_type": "List", "max_length": most, "actual_length": len(things)}
            raise PydanticKnownError("too_long", sizes)
        return things

    @model_validator(mode="after")
    def _unique_ids(self) -> Self:
        for id, count in Counter(thing.id for kind in LISTS for thing in getattr(self, kind)).items():
            if count > 1:
                raise ValueError(f"the id {id!r} is used {count} times; ids are unique within a scene")
        return self


PARTY = "party"
"""The players' group, which can be named before any of it has arrived."""

LISTS: dict[str, type[Wall | Light | Zone | Token | SceneObject | Trigger]] = {
    "walls": Wall,
    "lights": Light,
    "zones": Zone,
    "tokens": Token,
    "objects": SceneObject,
    "triggers": Trigger,
}
