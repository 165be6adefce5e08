"""The points by which a body is seen, kept as tiles, and the light on them."""

import math

from companion.facts import LIGHT_SHIFT, OBSERVER_DAYLIGHT, SUBJECT_DAYLIGHT
from companion.geometry.kernels.areas import ground
from companion.geometry.kernels.jit import inline, inner
from companion.geometry.kernels.light import illuminate, light_facts
from companion.geometry.kernels.rays import CENTRE, fan, origin_of, point_of, side
from companion.geometry.kernels.world import DAZZLED, OUTLINE, TINTED, Row, World, tiles, walls

STANDOFF = 2
"""How far from a wall its face is looked at: just enough that rounding cannot put the point behind it."""


@inline
def count_points(mask: int) -> int:
    """How many points a mask holds."""
    return (mask * 0x200040008001 & 0x111111111111111) % 15


@inline
def extent(body: Row) -> int:
    """How far a body's points lie from its centre, along either axis."""
    reach: int = body.rings * body.step + STANDOFF
    return reach


@inline
def off_wall(wall: Row, hand: int) -> tuple[int, int]:
    """The way from a wall to its face on the side that has this sign."""
    run_x, run_y = wall.bx - wall.ax, wall.by - wall.ay
    scale = hand * STANDOFF / max(1.0, math.sqrt(run_x * run_x + run_y * run_y))
    return round(-run_y * scale), round(run_x * scale)


@inline
def hand_of(wall: Row, x: int, y: int) -> int:
    """The sign of `side`."""
    return max(-1, min(1, side(wall, x, y)))


@inner
def place(w: World, body: Row) -> None:
    """Lay out a body's points. A door has a tile for each face, and between them one for those who see it edge-on."""
    body.effect, cover, _ = ground(w, body.x, body.y)
    body.cover = max(body.own_cover, cover if body.radius else 0)
    if body.wall >= 0:
        body.tiles, body.points = 3, 1
        for face in range(3):
            tile = tiles(w)[body.tile + face]
            x, y = off_wall(walls(w)[body.wall], face - 1)
            tile.x, tile.y, tile.valid = body.x + x, body.y + y, CENTRE
        return
    across = (2 * body.rings + 3) // 3
    body.tiles, body.points = across * across, 0
    for index in range(body.tiles):
        tile = tiles(w)[body.tile + index]
        column, row = index % across * 3 + 1 - body.rings, index // across * 3 + 1 - body.rings
        tile.x, tile.y, tile.valid = body.x + column * body.step, body.y + row * body.step, CENTRE
        if body.rings:
            inside = 0
            for bit in range(9):
                inside |= (max(point_of((column, row, 1), bit)) <= body.rings) << bit
            tile.valid = fan(w, OUTLINE, origin_of(body), (tile.x, tile.y, body.step), inside)[0]
        body.points += count_points(tile.valid)


@inner
def glare_at(w: World, body: Row) -> int:
    """The Lighting and OBSERVER_DAYLIGHT at a body's centre, as they are packed in facts."""
    packed = light_facts(illuminate(w, (body.x, body.y, 0), body.z, CENTRE), 4)
    return packed & 7 << LIGHT_SHIFT | (OBSERVER_DAYLIGHT if packed & SUBJECT_DAYLIGHT else 0)


@inner
def relight(w: World, body: Row) -> None:
    """Find the light on a body, and note what its changing makes stale."""
    for index in range(body.tile, body.tile + body.tiles):
        tile = tiles(w)[index]
        light = illuminate(w, (tile.x, tile.y, body.step), body.z, tile.valid)
        if light != tile.light:
            tile.light = light
            body.owed |= TINTED
    if body.watches:
        glare = glare_at(w, body)
        if glare != body.glare:
            body.glare = glare
            body.owed |= DAZZLED
