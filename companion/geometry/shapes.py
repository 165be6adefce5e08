"""Plane shapes in feet, and their canonical form."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from companion.geometry.kernels.overlay import BOX, CRAMPED, DEPTH, KNOT, overlay
from companion.geometry.kernels.rays import Origin
from companion.geometry.kernels.rings import swell, tidy
from companion.geometry.kernels.sweep import sweep
from companion.geometry.kernels.world import UNIT, Table
from companion.geometry.walls import Box

Rings = list[list[list[float]]]
"""Closed rings, filled even-odd."""


@dataclass(frozen=True, slots=True, eq=False)
class Shape:
    """The ground that some rings wind round positively. They lie end to end in `points`."""

    points: Table
    ends: Table


EMPTY = Shape(np.zeros((0, 2)), np.zeros(0, np.int64))
LIGHT_MARGIN, EYE_MARGIN = 1, 2
"""Sight keeps farther from walls and shadows than light does, so that their edges never coincide."""

_SHAKE = 1e-10
"""Far below the hairs of margin, and far above rounding error."""
_SHAVE = 2e-9
"""Taken off with whatever is subtracted, so that a shared edge leaves no sliver."""
_WELD = 3e-6
"""Wide enough to close the hairs of margin between pieces, and no more."""
_TURNS = np.linspace(0, math.tau, 257)
_CIRCLE = np.column_stack((np.cos(_TURNS), np.sin(_TURNS)))[:-1:4]
_OPEN_TURNS = _TURNS.clip(1e-3, math.tau - 1e-3)
_OPEN_CIRCLE = np.column_stack((np.cos(_OPEN_TURNS), np.sin(_OPEN_TURNS)))


def polygon(points: Table) -> Shape:
    """One ring. It holds nothing, or is a hole, unless it turns from x towards y."""
    return Shape(np.ascontiguousarray(points, np.float64), np.array([len(points)], np.int64))


def rectangle(left: float, top: float, right: float, bottom: float) -> Shape:
    """The ground within four sides."""
    return polygon(np.array([(left, top), (right, top), (right, bottom), (left, bottom)]))


def swept(nodes: Table, walls: Table, channel: int, origin: Origin, reach: int, margin: int) -> Shape:
    """What rays from an origin reach, within a square of this half width.

    Each place adds its own fraction to the margin, so that edges along one wall run side by side and do not cross.
    """
    count, hairs = 512 + 2 * len(walls), margin + (origin[0] * 7919 + origin[1] * 104729) % 1009 / 1100
    while True:
        ring = np.empty((count, 2))
        count = sweep(nodes, walls, channel, origin, reach, hairs, ring)
        if count <= len(ring):
            return polygon(ring[:count].copy())


def disc(x: float, y: float, radius: float) -> Shape:
    """A circle's inscribed polygon, with its vertices at fixed bearings."""
    return polygon(_CIRCLE * radius + (x, y))


def sector(x: float, y: float, reach: float, axis: tuple[float, float], half_angle: float) -> Shape:
    """A cone from a point, out to beyond `reach`."""
    turns = math.atan2(axis[1], axis[0]) + np.linspace(-half_angle, half_angle, 7)
    return polygon(np.vstack(((x, y), np.column_stack((np.cos(turns), np.sin(turns))) * 2 * reach + (x, y))))


def beyond(darkness: Shape, source: tuple[float, float], eye: tuple[float, float], reach: float) -> list[Shape]:
    """The ground whose ray from an eye passes nearest to a source inside that source's darkness.

    Those nearest points lie on the circle that has the eye and the source as its diameter. A thin band along it, left
    open at the eye, falls into one piece for each arc that is in the darkness.
    """
    if source == eye:
        return []
    half = (np.array(source) - eye) / 2
    axes = np.array((half, (-half[1], half[0])))
    spokes = -_OPEN_CIRCLE @ axes
    circle, inner = half + spokes, half + spokes * (1 - _SHAVE * 10 / math.hypot(*half))

    def bearings(points: Table) -> Table:
        angles: Table = np.arctan2(points @ axes[1], points @ axes[0])
        return angles

    arcs, around, wedges = common(polygon(np.vstack((circle, inner[::-1])) + eye), darkness), bearings(circle), []
    for start, end in pairwise([0, *arcs.ends.tolist()]):
        arc = arcs.points[start:end] - eye
        turns = bearings(arc)
        between = circle[(turns.min() < around) & (around < turns.max())]
        near = np.vstack((arc[turns.argmin()], between, arc[turns.argmax()]))
        far = near * (1 + 2 * reach / np.hypot(near[:, :1], near[:, 1:]))
        wedges.append(polygon(np.vstack((far, near[::-1])) + eye))
    return wedges


def common(one: Shape, other: Shape) -> Shape:
    """The area that two shapes share."""
    return EMPTY if one is EMPTY or other is EMPTY else _overlaid(gathered([one, other]), len(one.points), True)


def without(one: Shape, other: Shape) -> Shape:
    """The area of one shape outside another."""
    if one is EMPTY or other is EMPTY:
        return one
    return _overlaid(gathered([one, _swollen(other, _SHAVE)]), len(one.points), False)


def merged(shapes: Sequence[Shape]) -> Shape:
    """The area of any of some shapes."""
    shapes = [shape for shape in shapes if shape is not EMPTY]
    if len(shapes) < 2:
        return shapes[0] if shapes else EMPTY
    return _united(gathered(shapes))


def gathered(shapes: Sequence[Shape]) -> Shape:
    """The rings of one or more shapes, as they are."""
    starts = accumulate((len(shape.points) for shape in shapes), initial=0)
    ends = [shape.ends + start for shape, start in zip(shapes, starts, strict=False)]
    return Shape(np.concatenate([shape.points for shape in shapes]), np.concatenate(ends))


def box_of(shape: Shape) -> Box:
    """A box just outside a shape."""
    x, y = shape.points.T
    return float(x.min()) * UNIT - 2, float(y.min()) * UNIT - 2, float(x.max()) * UNIT + 2, float(y.max()) * UNIT + 2


def welded(shape: Shape) -> Rings:
    """The canonical rings of a shape, with no cracks where its pieces abut."""
    return canonical(_united(_swollen(shape, _WELD)))


def canonical(shape: Shape) -> Rings:
    """Rings that depend only on the ground covered: rounded, with no vertex in line, and a fixed start and order."""
    out, ends = np.empty((2 * len(shape.points), 2)), np.empty_like(shape.ends)
    bounds = [0, *ends[: tidy(shape.points, shape.ends, out, ends)].tolist()]
    points = (out[: bounds[-1]] / 100).tolist()
    return sorted(points[start:end] for start, end in pairwise(bounds))


def _swollen(shape: Shape, by: float) -> Shape:
    count = len(shape.points)
    out, ends = np.empty((3 * count, 2)), np.empty_like(shape.ends)
    return _kept(out, ends, swell(shape.points, shape.ends, by, np.empty((2 * count, 2)), out, ends))


def _united(shape: Shape) -> Shape:
    return EMPTY if shape is EMPTY else _overlaid(shape, len(shape.points), False)


def _overlaid(shape: Shape, second: int, within: bool) -> Shape:
    count = len(shape.points)
    room, shake = 8 * count, _SHAKE
    boxes, stack = np.empty(2 * count, BOX), np.empty(DEPTH, np.int64)
    while shake < 1:
        knots, out, ends = np.empty(room, KNOT), np.empty((room, 2)), np.empty(room, np.int64)
        rings = overlay(shape.points, shape.ends, second, within, shake, knots, boxes, stack, out, ends)
        if rings >= 0:
            return _kept(out, ends, rings)
        room, shake = (4 * room, shake) if rings == CRAMPED else (room, 1.5 * shake)
    raise ArithmeticError("These rings cannot be overlaid.")


def _kept(points: Table, ends: Table, rings: int) -> Shape:
    return Shape(points[: ends[rings - 1]].copy(), ends[:rings].copy()) if rings else EMPTY
