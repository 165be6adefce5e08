"""The polygon that can be reached from a point.

The sweep takes one quarter of the compass at a time, turned so that it lies ahead along x. A direction is then a slope,
and a wall's nearness (1 / x) is a straight line in that slope, so whatever stops rays changes only where a wall ends or
two such lines cross. It walks from one such slope to the next, and so never meets what lies hidden behind.
"""

import math

from companion.geometry.kernels.jit import entry, inline, inner
from companion.geometry.kernels.rays import Origin, kind_for, side
from companion.geometry.kernels.tree import Beam, seek
from companion.geometry.kernels.world import BLOCKS, OPEN, UNIT, Row, Table

_NUDGE = 1e-9
"""A difference of slope too small to matter, and far above rounding error."""
_STANDOFF = 1e-4
_STRIDE = 0.25

Line = tuple[float, float]
"""Nearness at slope 0, and its change for each unit of slope."""
View = tuple[Origin, int, int, int]
"""An origin, its channel, and the unit vector along the middle of a quarter."""


@inline
def _project(wall: Row, view: View) -> tuple[float, float, Line]:
    """The slopes between which a wall lies, and its nearness. The range is empty if it is behind or edge-on."""
    (x, y, _, _), _, cos, sin = view
    ax, ay = (wall.ax - x) * cos + (wall.ay - y) * sin, (wall.ay - y) * cos - (wall.ax - x) * sin
    bx, by = (wall.bx - x) * cos + (wall.by - y) * sin, (wall.by - y) * cos - (wall.bx - x) * sin
    turn = ax * by - ay * bx
    if turn < 0:
        ax, ay, bx, by, turn = bx, by, ax, ay, -turn
    if turn == 0 or (ax <= 0 and bx <= 0):
        return 9.0, -9.0, (0.0, 0.0)
    return ay / ax if ax > 0 else -9.0, by / bx if bx > 0 else 9.0, ((by - ay) / turn, (ax - bx) / turn)


@inline
def _at(line: Line, slope: float) -> float:
    return line[0] + line[1] * slope


@inline
def _spot(view: View, slope: float, depth: float) -> tuple[float, float]:
    """The point at a slope and depth, from the origin, in the map's own axes."""
    _, _, cos, sin = view
    return depth * (cos - slope * sin), depth * (sin + slope * cos)


@inner
def _wedge(view: View, stop: Line, first: float, last: float) -> Beam:
    """A beam that holds everything in front of a line, between two slopes of one sign, which fixes its heading."""
    x0, y0 = _spot(view, first, 1 / max(_at(stop, first), 5e-10))
    x1, y1 = _spot(view, last, 1 / max(_at(stop, last), 5e-10))
    pad = int(max(abs(x1 - x0), abs(y1 - y0)) / 2) + 3
    return view[0][0], view[0][1], math.floor((x0 + x1) / 2), math.floor((y0 + y1) / 2), pad


@inner
def _stop(nodes: Table, walls: Table, view: View, slope: float, reach: int) -> tuple[Line, float]:
    """What stops the ray at a slope, and the slope at which that ends."""
    stop, end = (1 / reach, 0.0), 1.0
    first, first_end, limited = (0.0, 0.0), 1.0, -1
    beam = _wedge(view, stop, slope, slope)
    leaf = seek(nodes, -1, beam)
    while leaf >= 0:
        index = nodes[leaf].item + 0
        wall = walls[index]
        low, high, line = _project(wall, view)
        in_front = low <= slope < high and _at(line, slope) > _at(stop, slope)
        kind = kind_for(wall, view[1], view[0]) if in_front else OPEN
        if kind != OPEN and kind != BLOCKS:
            if limited >= 0 and not (side(walls[limited], wall.ax, wall.ay) or side(walls[limited], wall.bx, wall.by)):
                kind = OPEN
            elif _at(line, slope) > _at(first, slope):
                line, high, first, first_end, limited = first, first_end, line, high, index
        if kind != OPEN and _at(line, slope) > _at(stop, slope):
            stop, end = line, high
            beam = _wedge(view, stop, slope, slope)
        leaf = seek(nodes, leaf, beam)
    return stop, end


@inner
def _next_change(nodes: Table, walls: Table, view: View, stop: Line, slope: float, end: float, reach: int) -> float:
    """The first slope, up to `end`, at which a wall ends in front of the stop or crosses it."""
    if stop[1] < 0:
        end = max(slope, min(end, (1 / reach - stop[0]) / stop[1]))
    beam = _wedge(view, stop, slope, end)
    leaf = seek(nodes, -1, beam)
    while leaf >= 0:
        wall = walls[nodes[leaf].item]
        low, high, line = _project(wall, view)
        if low < end and high > slope and kind_for(wall, view[1], view[0]) != OPEN:
            sooner = end
            for tip in (low, high):
                if slope < tip < sooner and _at(line, tip) >= _at(stop, tip) * (1 - _NUDGE):
                    sooner = tip
            crossing = (line[0] - stop[0]) / (stop[1] - line[1])
            if max(slope, low) < crossing < min(sooner, high):
                sooner = crossing
            if sooner < end:
                end = sooner
                beam = _wedge(view, stop, slope, end)
        leaf = seek(nodes, leaf, beam)
    return end


@inner
def _emit(ring: Table, count: int, view: View, stop: Line, slope: float, margin: float) -> int:
    shrink = max(0.5, 1 - margin * _STANDOFF * math.sqrt(stop[0] * stop[0] + stop[1] * stop[1]))
    x, y = _spot(view, slope, shrink / _at(stop, slope))
    if count < len(ring):
        ring[count, 0], ring[count, 1] = (view[0][0] + x) / UNIT, (view[0][1] + y) / UNIT
    return count + 1


@entry
def sweep(nodes: Table, walls: Table, channel: int, origin: Origin, reach: int, margin: float, ring: Table) -> int:
    """Trace, in feet, what rays reach within a square. Gives the number of vertices, which may not all have fitted.

    The polygon keeps `margin` hairs clear of every wall and shadow, so that clipping never has to decide whether two
    edges coincide: rounding would then let what is hidden show in the result.
    """
    count = 0
    for cos, sin in ((1, 0), (0, 1), (-1, 0), (0, -1)):
        view = (origin, channel, cos, sin)
        slope, before = -1.0, (0.0, 0.0)
        while slope < 1 - 8 * _NUDGE:
            probe = (slope + 4 * _NUDGE) or _NUDGE
            stop, end = _stop(nodes, walls, view, probe, reach)
            if slope == -1:
                count = _emit(ring, count, view, stop, slope + margin * _NUDGE, margin)
            elif stop != before:
                step = _at(stop, slope) / _at(before, slope) - 1
                edge = slope - math.copysign(margin * _NUDGE, step)
                count = _emit(ring, count, view, before, edge, margin)
                if abs(step) > _NUDGE:
                    count = _emit(ring, count, view, stop, edge, margin)
            before = stop
            slope = _next_change(
                nodes, walls, view, stop, probe, min(end, slope + _STRIDE, 1.0 if probe > 0 else 0.0), reach
            )
        count = _emit(ring, count, view, before, min(slope, 1 - margin * _NUDGE), margin)
    return count
