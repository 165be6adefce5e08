"""Closing up: the leader stands still, and the others walk to their places in a close file behind it."""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice

from companion.engine import marching, movement, routes, traps
from companion.engine.context import CommandContext
from companion.engine.scene import Scene
from companion.engine.things import eye_height, length_of
from protocol.base import Json, Point
from protocol.commands import CloseUp
from protocol.errors import Refusal
from protocol.scene import Token

_MOST_TRIES = 300
_MOST_CLEARANCE = 1.25
"""Feet from a wall. A large creature squeezes into a corridor, as it does on a route."""
_SLACK = 0.01
"""Feet by which rounding may put a place out."""


def close_up(ctx: CommandContext, command: CloseUp) -> Json:
    scene, (leader, *others) = ctx.scene, marching.marchers(ctx, command.tokens)
    followers = [token for token in others if _way(ctx, token, leader.at) is not None]
    files = islice(_files(ctx, leader, followers), _MOST_TRIES)
    if (ways := next((ways for ways in files if len(ways) == len(followers)), None)) is None:
        name = scene.names().of(leader.id)
        raise Refusal("blocked", f"There is no room for a file behind {name}. Move {name} to more open ground.")
    plans = [movement.plan(ctx, token, way) for token, way in zip(followers, ways, strict=True)]
    walkers = [movement.Walker(ctx, token, steps) for token, steps in zip(followers, plans, strict=True) if steps]
    movement.walk(ctx, walkers, halt=True)
    shut_out = [token.id for token in others if token not in followers]
    return {"halted": any(walker.steps for walker in walkers), "shut_out": shut_out}


def _way(ctx: CommandContext, token: Token, to: Point) -> list[Point] | None:
    try:
        return [to] if token.at == to else routes.find(ctx, token, [to])
    except Refusal:
        return None


def _files(ctx: CommandContext, leader: Token, followers: Sequence[Token]) -> Iterator[list[list[Point]]]:
    """The followers' ways to ever longer files. Each takes its nearest place, and another if that is a dead end."""
    scene, ids = ctx.scene, {token.id for token in followers}
    standing = [token for token in scene.tokens.values() if token.id not in ids and _is_in_the_way(token, leader)]

    @cache
    def choices(number: int, ahead_at: Point) -> list[list[Point]]:
        token, ahead = followers[number], followers[number - 1] if number else leader
        priced = [
            (length_of(token.at, way) + extra, way)
            for place, extra in _places_by(token, ahead_at, (token.size + ahead.size) / 2)
            if _has_room(token, place, standing)
            and _can_follow_from(scene, token, place, ahead_at)
            and (way := _way(ctx, token, place))
        ]
        return [way for _, way in sorted(priced)]

    def extend(file: list[Token], ways: list[list[Point]]) -> Iterator[list[list[Point]]]:
        yield ways
        token = followers[len(ways)]
        for way in choices(len(ways), file[-1].at):
            if _has_room(token, way[-1], file):
                yield from extend([*file, token.model_copy(update={"at": way[-1]})], [*ways, way])

    return extend([leader], [])


def _places_by(token: Token, ahead: Point, reach: float) -> Iterator[tuple[Point, float]]:
    """Each with the feet that count against it: a slanting place is off the grid, and so a last resort."""
    if math.dist(token.at, ahead) <= reach + _SLACK:
        yield token.at, 0
    for eighth in range(8):
        # Rounded towards the one ahead, or the gap could be a hair over one step.
        dx, dy = (math.trunc(round(reach * part(eighth * math.pi / 4) * 1000, 3)) for part in (math.cos, math.sin))
        yield (round(ahead[0] + dx / 1000, 3), round(ahead[1] + dy / 1000, 3)), reach * (eighth % 2)


def _is_in_the_way(token: Token, leader: Token) -> bool:
    above = token.elevation - leader.elevation
    return not token.staged and "dead" not in token.conditions and -eye_height(token) < above < eye_height(leader)


def _has_room(token: Token, place: Point, others: Sequence[Token]) -> bool:
    return all(math.dist(place, other.at) >= (token.size + other.size) / 2 - _SLACK for other in others)


def _can_follow_from(scene: Scene, token: Token, place: Point, ahead: Point) -> bool:
    """Whether a place is on the map, clear of walls and known traps, and a straight walk from the one ahead."""
    if not (0 < place[0] < scene.header.width and 0 < place[1] < scene.header.height):
        return False
    if scene.awareness.walls_near(place, min(token.size / 4, _MOST_CLEARANCE)):
        return False
    if any(traps.holds_any(disc, [place]) for disc in traps.known_discs(scene, token)):
        return False
    eye, straight = token.elevation + eye_height(token), math.dist(place, ahead) + _SLACK
    way = scene.awareness.paths.route(place, [ahead], token.size, eye, 2 * straight)
    return way is not None and length_of(place, way) <= straight
