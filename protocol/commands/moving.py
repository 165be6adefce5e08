"""Commands that take creatures, or their eyes, somewhere."""

from typing import Annotated, Literal, Self

from pydantic import model_validator

from protocol.base import Id, Point, doc
from protocol.commands.base import Marchers, SceneCommand, TokenIds, Waypoints


class Move(SceneCommand):
    """Walk a token along a path, judging perception at every step."""

    type: Literal["move"] = "move"
    token: Id
    path: Waypoints
    halt: Annotated[bool, doc("Stop on finding something, and at traps.")] = True
    teleport: Annotated[bool, doc("Skip to the last waypoint. GM only.")] = False
    route: Annotated[bool, doc("Take the shortest way round walls from each waypoint to the next.")] = False


class March(SceneCommand):
    """Walk tokens in file, each in the footsteps of the one ahead. The GM's march takes time, outside combat."""

    type: Literal["march"] = "march"
    tokens: Marchers
    path: Waypoints
    halt: Annotated[bool, doc("All stop when one finds something, and at traps.")] = True
    route: Annotated[bool, doc("Take the shortest way round walls from each waypoint to the next.")] = False


class CloseUp(SceneCommand):
    """The first token stands still, and the others walk into a close file behind it. All halt together."""

    type: Literal["close-up"] = "close-up"
    tokens: Marchers


class Peek(SceneCommand):
    """Lean round a corner, or look through a keyhole. With neither `at` nor `wall`, stop."""

    type: Literal["peek"] = "peek"
    token: Id
    at: Annotated[Point | None, doc("A spot within 5 ft that the token could step to.")] = None
    wall: Annotated[Id | None, doc("A closed door within reach.")] = None

    @model_validator(mode="after")
    def _one_way_to_look(self) -> Self:
        if self.at is not None and self.wall is not None:
            raise ValueError("give `at` or `wall`, not both")
        return self


class Transfer(SceneCommand):
    """Send tokens to another scene, onto `at` and the squares around it. Their seats follow."""

    type: Literal["transfer"] = "transfer"
    tokens: TokenIds
    to: Id
    at: Point
    without_stats: Annotated[bool, doc("Go even if a token's stats mean nothing under that scene's rules.")] = False
