"""Plane shapes in feet: making them, clipping them, and giving them the form that a page gets.

The clipping is our own, as a step with outlines takes two to three times as long with shapely's: see
docs/performance.md. That comparison replaces functions here by name, so callers must not look inside a Shape.

Invariants:

- A Shape never changes, so `OperationCache` can know it by identity. A clipping that leaves nothing gives EMPTY itself.
- A ring that turns from x towards y adds ground, and one that turns the other way is a hole.
- Edges that would coincide are kept a tiny margin apart, so that rounding never decides which is in front. Each scale
  is well below the next, in feet:

      the clipper's jitter      1e-10    how far clipping moves a vertex to break a tie
      _DIFFERENCE_MARGIN        2e-9     what a difference takes off besides
      a shadow's margin         2e-8     for each unit of LIGHT_MARGIN or EYE_MARGIN, round a low wall's shadow
      a visibility margin       1e-7     for each unit of LIGHT_MARGIN or EYE_MARGIN, from a wall
      _CRACK                    3e-6     how far pieces are grown, to close the gaps that margins leave
      canonical rounding        1e-2

- Canonical rings depend only on the ground covered. A player gets them, so they must not show how a wall is divided,
  as at a secret door, nor anything that lies behind it.
"""

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from companion.geometry.clipper import EMPTY as EMPTY
from companion.geometry.clipper import Canonical as Canonical
from companion.geometry.clipper import Rings as Rings
from companion.geometry.clipper import Shape as Shape
from companion.geometry.clipper import clipper_for
from companion.geometry.kernels.heights import CORNERS, shadows
from companion.geometry.kernels.rays import Origin
from companion.geometry.kernels.sweep import sweep
from companion.geometry.kernels.world import UNIT, Array
from companion.geometry.walls import Box, overlap
from protocol.base import Point

LIGHT_MARGIN, EYE_MARGIN = 1, 2
"""Sight keeps farther from walls and shadows than light does, so that their edges never coincide."""

_DIFFERENCE_MARGIN = 2e-9
_CRACK = 3e-6
_ANGLES = np.linspace(0, math.tau, 257)
_CIRCLE = np.column_stack((np.cos(_ANGLES), np.sin(_ANGLES)))[:-1:4]
_INSCRIBED = 0.998
"""Less than the share of its radius that all of a disc's polygon reaches."""
_OPEN_ANGLES = _ANGLES.clip(1e-3, math.tau - 1e-3)
_OPEN_CIRCLE = np.column_stack((np.cos(_OPEN_ANGLES), np.sin(_OPEN_ANGLES)))


# Making shapes.


def polygon(points: Array, pole: Point | None = None) -> Shape:
    """The shape of one ring."""
    return Shape(np.ascontiguousarray(points, np.float64), np.array([len(points)], np.int64), pole)


def rectangle(left: float, top: float, right: float, bottom: float) -> Shape:
    """The ground within four sides."""
    return polygon(np.array((left, top, right, top, right, bottom, left, bottom)).reshape(4, 2))


def visibility_polygon(
    nodes: Array, walls: Array, channel: int, origin: Origin, reach: int, margin: int, rise: tuple[int, int] = (0, 0)
) -> Shape:
    """What rays from an origin reach, within a square of this half width.

    They end between the two heights of `rise`, and a wall that any of them could pass over or under stops none.

    Each origin adds its own fraction to the margin, so that two polygons' edges along one wall do not coincide.
    """
    count, own_margin = 512 + 2 * len(walls), margin + (origin[0] * 7919 + origin[1] * 104729) % 1009 / 1100
    while True:
        ring = np.empty((count, 2))
        count = sweep(nodes, walls, (channel, *rise), origin, reach, own_margin, ring)
        if count <= len(ring):
            return polygon(ring[:count].copy(), (origin[0] / UNIT, origin[1] / UNIT))


def low_shadows(
    nodes: Array,
    walls: Array,
    channel: int,
    origin: Origin,
    floors: tuple[int, int],
    box: Box,
    margin: int,
    *,
    least: bool = False,
) -> Shape:
    """The ground in a box that is hidden, at either of two heights, by walls that a visibility polygon leaves out.

    That polygon is for rays to the first height. A limited wall hides its whole shadow, but not for the `least`.
    """
    left, top, right, bottom = map(round, box)
    around, room = (left - UNIT, top - UNIT, right + UNIT, bottom + UNIT), 32
    while True:
        points, ends = np.empty((room * CORNERS, 2)), np.empty(room * CORNERS, np.int64)
        count = shadows(nodes, walls, channel, origin, floors, around, not least, margin, points, ends)
        if count >= 0:
            return _dissolved([Shape(points[: ends[count - 1]], ends[:count])]) if count else EMPTY
        room *= 8


def disc(x: float, y: float, radius: float) -> Shape:
    """A circle's inscribed polygon, with its vertices at fixed angles."""
    return polygon(_CIRCLE * radius + (x, y))


def sector(x: float, y: float, reach: float, axis: tuple[float, float], half_angle: float) -> Shape:
    """A cone from a point, out to beyond `reach`."""
    angles = math.atan2(axis[1], axis[0]) + np.linspace(-half_angle, half_angle, 7)
    return polygon(np.vstack(((x, y), np.column_stack((np.cos(angles), np.sin(angles))) * 2 * reach + (x, y))))


def behind_darkness(
    darkness: Shape, source: tuple[float, float], eye: tuple[float, float], reach: float
) -> list[Shape]:
    """The ground whose ray from an eye passes nearest to a source inside that source's darkness.

    Those nearest points lie on the circle that has the eye and the source as its diameter. Clipping a thin band along
    that circle, left open at the eye, gives the arcs that are in the darkness. The ground behind each arc is a wedge.
    """
    if source == eye:
        return []
    half = (np.array(source) - eye) / 2
    axes = np.array((half, (-half[1], half[0])))
    radii = -_OPEN_CIRCLE @ axes
    circle, inner = half + radii, half + radii * (1 - _DIFFERENCE_MARGIN * 10 / math.hypot(*half))

    def angles_of(points: Array) -> Array:
        angles: Array = np.arctan2(points @ axes[1], points @ axes[0])
        return angles

    band, circle_angles, wedges = polygon(np.vstack((circle, inner[::-1])) + eye), angles_of(circle), []
    for ring in rings_of(intersection(band, darkness)):
        arc = ring - eye
        angles = angles_of(arc)
        between = circle[(angles.min() < circle_angles) & (circle_angles < angles.max())]
        near = np.vstack((arc[angles.argmin()], between, arc[angles.argmax()]))
        far = near * (1 + 2 * reach / np.hypot(near[:, :1], near[:, 1:]))
        wedges.append(polygon(np.vstack((far, near[::-1])) + eye))
    return wedges


def from_shapely(area: Any) -> Shape:
    """The shape of a valid polygon or multipolygon."""
    import shapely  # slow to load, and warming up the kernels does not need it

    rings = shapely.get_rings(shapely.orient_polygons(shapely.get_parts(area)))
    return EMPTY if area.is_empty else side_by_side([polygon(shapely.get_coordinates(ring)[:-1]) for ring in rings])


# Clipping.


def intersection(one: Shape, other: Shape) -> Shape:
    """The ground that two shapes share."""
    if not overlap(one.box, other.box):
        return EMPTY
    clipper = clipper_for((one, other)).subject([one], other.box).clip([other], one.box)
    return clipper.result(inside=True, tidy_clip=other.tidy)


def difference(one: Shape, other: Shape) -> Shape:
    """The ground of one shape outside another. The other is grown a little, so that a shared edge leaves no sliver."""
    if other is EMPTY or not overlap(one.box, other.box):
        return one
    return beyond(one, [other])


def beyond(one: Shape, others: Sequence[Shape], slack: float = _DIFFERENCE_MARGIN, speck: float = 0.0) -> Shape:
    """The ground of one shape that is more than `slack` from some others, less any ring of less area than a `speck`."""
    return clipper_for((one, *others)).subject([one]).clip(others, one.box, slack).result(speck=speck)


def union(*shapes: Shape) -> Shape:
    """The ground of any of some shapes."""
    filled = [shape for shape in shapes if shape is not EMPTY]
    if len(filled) < 2:
        return filled[0] if filled else EMPTY
    return _dissolved(filled)


def within_disc(shape: Shape, x: float, y: float, radius: float) -> Shape:
    """The part of a shape that is in a disc."""
    return shape if _fits(shape, x, y, radius) else intersection(shape, disc(x, y, radius))


def outside_disc(shape: Shape, x: float, y: float, radius: float) -> Shape:
    """The rest of it."""
    return EMPTY if _fits(shape, x, y, radius) else difference(shape, disc(x, y, radius))


def _fits(shape: Shape, x: float, y: float, radius: float) -> bool:
    left, top, right, bottom = box_in_feet(shape)
    return math.hypot(max(x - left, right - x), max(y - top, bottom - y)) < _INSCRIBED * radius


def side_by_side(shapes: Sequence[Shape]) -> Shape:
    """A union that leaves the rings as they are, so that they may cross. That is enough for clipping."""
    if len(shapes) < 2:
        return shapes[0] if shapes else EMPTY
    starts = accumulate((len(shape.points) for shape in shapes), initial=0)
    ends = [shape.ends + start for shape, start in zip(shapes, starts, strict=False)]
    return Shape(np.concatenate([shape.points for shape in shapes]), np.concatenate(ends))


def _dissolved(shapes: Sequence[Shape], by: float = 0.0) -> Shape:
    """Their ground, with every edge pushed out `by` a little, in rings that do not cross."""
    return clipper_for(shapes).subject(shapes, by=by).result()


def without_gaps(shape: Shape, width: float) -> Shape:
    """A shape with its gaps of up to this small width filled, and its other edges where they were."""
    if (swollen := _dissolved([shape], width / 2)) is EMPTY:
        return EMPTY
    (left, top), (right, bottom) = swollen.points.min(axis=0) - 1, swollen.points.max(axis=0) + 1
    return difference(swollen, _dissolved([difference(rectangle(left, top, right, bottom), swollen)], width / 2))


# Reading shapes.


def rings_of(shape: Shape) -> list[Array]:
    """The points of each ring."""
    return shape.ring_arrays


def box_in_feet(shape: Shape) -> Box:
    """The box round a shape."""
    return shape.box


def box_of(shape: Shape) -> Box:
    """A box just outside a shape, in the kernels' units."""
    left, top, right, bottom = box_in_feet(shape)
    return left * UNIT - 2, top * UNIT - 2, right * UNIT + 2, bottom * UNIT + 2


def canonical(shape: Shape) -> Canonical:
    """A shape in the form that a page gets."""
    return clipper_for([shape]).canonical(shape)


def canonical_union(*pieces: Shape) -> Canonical:
    """That of the ground of some pieces, with no cracks where they abut."""
    return canonical(_dissolved(pieces, _CRACK))
