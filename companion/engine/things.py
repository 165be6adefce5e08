"""Where things are, and what anyone can tell by looking at them."""

import math
from collections.abc import Sequence
from typing import get_args

from pydantic import BaseModel

from companion.rules.distance import feet_between
from companion.rules.model import Clarity
from companion.rules.system import ARMS_LENGTH
from protocol.base import Json, Point
from protocol.notices import Direction
from protocol.scene import SceneObject, Token, Wall

Subject = Token | SceneObject | Wall
"""What can be perceived: a creature, an object or a secret door."""

LONE = "\1"
"""Starts the key of a lone token's group. No id holds a control character, so no named group has such a key."""
FOES = "foes"
"""The group of a creature that is brought in by name, unless it is given another."""
_EYE_HEIGHT = 1.2
_DIRECTIONS: tuple[Direction, ...] = get_args(Direction)


def group_of(token: Token) -> str:
    """The key of its group."""
    return token.group or LONE + token.id


def lone_member(group: str) -> tuple[str, ...]:
    """The id in a lone token's group key. A named group has none."""
    return (group.removeprefix(LONE),) if group.startswith(LONE) else ()


def place_of(thing: Subject) -> Point:
    if isinstance(thing, Wall):
        return (thing.a[0] + thing.b[0]) / 2, (thing.a[1] + thing.b[1]) / 2
    return thing.at


def nearest(a: Point, b: Point, point: Point) -> Point:
    """The point of the segment from a to b that is nearest."""
    dx, dy = b[0] - a[0], b[1] - a[1]
    along = ((point[0] - a[0]) * dx + (point[1] - a[1]) * dy) / (dx * dx + dy * dy or 1)
    along = min(max(along, 0), 1)
    return a[0] + dx * along, a[1] + dy * along


def length_of(start: Point, path: Sequence[Sequence[float]]) -> float:
    """Of the way from a start through some points."""
    return sum(map(math.dist, [start, *path], path))


def direction(start: Point, end: Point) -> Direction:
    """The nearest of the eight."""
    return _DIRECTIONS[round(math.atan2(end[1] - start[1], end[0] - start[0]) * 4 / math.pi) % 8]


def eye_height(token: Token) -> float:
    """Above its own elevation."""
    return token.size * _EYE_HEIGHT if token.height is None else token.height


def eyes_at(token: Token) -> Point:
    """Where it looks from."""
    return token.peek.at if token.peek else token.at


def gap(token: Token, thing: Subject) -> float:
    """From the token's edge to the thing's centre."""
    x, y = place_of(thing)
    rise = token.elevation - (0 if isinstance(thing, Wall) else thing.elevation)
    return max(feet_between((*token.at, rise), (x, y, 0), less=token.size / 2), 0)


def can_touch(token: Token, wall: Wall) -> bool:
    """Whether any part of a door is within arm's length. One with no top or bottom is at every height."""
    below = 0 if wall.bottom is None else wall.bottom - token.elevation - eye_height(token)
    above = 0 if wall.top is None else token.elevation - wall.top
    closest = (*nearest(wall.a, wall.b, token.at), max(below, above, 0))
    return feet_between((*token.at, 0), closest, less=token.size / 2) <= ARMS_LENGTH


def same(one: BaseModel | None, other: BaseModel | None) -> bool:
    """Unlike `==`, it does not mind which fields were given and which are defaults."""
    if one is None or other is None:
        return one is other
    return vars(one) == vars(other) and one.model_extra == other.model_extra


def only_moved(before: object, after: object) -> bool:
    """Whether two versions of a token differ in `at` alone."""
    if not (isinstance(before, Token) and isinstance(after, Token)):
        return False
    return vars(before) | {"at": after.at} == vars(after) and before.__pydantic_extra__ == after.__pydantic_extra__


def creature_face(token: Token, clarity: Clarity = Clarity.NONE) -> Json:
    """What anyone who sees a creature learns, besides its place."""
    face: Json = {"label": public_label(token), "size": token.size}
    if token.image:
        face["image"] = token.image
    if token.name and clarity >= Clarity.ID:
        face["name"] = token.name
    return face


def door_face(wall: Wall) -> Json:
    """A lock cannot be seen."""
    return {"a": list(wall.a), "b": list(wall.b), "door": "open" if wall.door == "open" else "closed"}


def public_label(thing: Subject) -> str:
    if isinstance(thing, Token):
        return thing.label or "Creature"
    return thing.label or ("Secret door" if isinstance(thing, Wall) else thing.kind.capitalize())
