"""Plane shapes in feet, and their canonical form."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import shapely

from companion.geometry.kernels.rays import Origin
from companion.geometry.kernels.sweep import sweep, tidy
from companion.geometry.kernels.world import UNIT, Table
from companion.geometry.walls import Box

Shape = Any
"""A shapely geometry."""
Rings = list[list[list[float]]]
"""Closed rings, filled even-odd."""

EMPTY: Shape = shapely.Polygon()
LIGHT_MARGIN, EYE_MARGIN = 1, 2
"""Sight keeps farther from walls and shadows than light does, so that their edges never coincide."""

_WELD = 3e-6
"""Wide enough to close the hairs of margin between pieces, and no more."""
_TURNS = np.linspace(0, math.tau, 257)
_FINE_CIRCLE = np.column_stack((np.cos(_TURNS), np.sin(_TURNS)))
_CIRCLE = _FINE_CIRCLE[:-1:4]


def swept(nodes: Table, walls: Table, channel: int, origin: Origin, reach: int, margin: int) -> Shape:
    """What rays from an origin reach, within a square of this half width.

    Each place adds its own fraction to the margin: clipping is several times slower where edges coincide.
    """
    count, hairs = 512, margin + (origin[0] * 7919 + origin[1] * 104729) % 1009 / 1100
    while True:
        ring = np.empty((count, 2))
        count = sweep(nodes, walls, channel, origin, reach, hairs, ring)
        if count <= len(ring):
            polygon = shapely.polygons(ring[:count])
            return polygon if shapely.is_valid(polygon) else shapely.make_valid(polygon, method="structure")


def disc(x: float, y: float, radius: float) -> Shape:
    """A circle's inscribed polygon, with its vertices at fixed bearings."""
    return shapely.polygons(_CIRCLE * radius + (x, y))


def sector(x: float, y: float, reach: float, axis: tuple[float, float], half_angle: float) -> Shape:
    """A cone from a point, out to beyond `reach`."""
    turns = math.atan2(axis[1], axis[0]) + np.linspace(-half_angle, half_angle, 7)
    return shapely.polygons(np.vstack(((x, y), np.column_stack((np.cos(turns), np.sin(turns))) * 2 * reach + (x, y))))


def beyond(darkness: Shape, source: tuple[float, float], eye: tuple[float, float], reach: float) -> list[Shape]:
    """The ground whose ray from an eye passes nearest to a source inside that source's darkness.

    Those nearest points lie on the circle that has the eye and the source as its diameter.
    """
    start, half = np.array(eye), (np.array(source) - eye) / 2
    circle = shapely.linestrings(start + half + _FINE_CIRCLE @ np.array((half, (-half[1], half[0]))))
    wedges = []
    for arc in shapely.get_parts(shapely.intersection(circle, darkness)):
        near = shapely.get_coordinates(arc) - start
        lengths = np.hypot(near[:, 0], near[:, 1])
        near, lengths = near[lengths > _WELD], lengths[lengths > _WELD, None]
        if len(near) > 1:
            far = near * (1 + 2 * reach / lengths)
            wedges.append(solid(shapely.make_valid(shapely.polygons(np.vstack((near, far[::-1])) + start))))
    return wedges


def solid(shape: Shape) -> Shape:
    """A shape without the lines and points that clipping can leave."""
    if isinstance(shape, shapely.Polygon | shapely.MultiPolygon):
        return shape
    parts = shapely.get_parts(shapely.get_parts(shape))
    return shapely.MultiPolygon([part for part in parts if isinstance(part, shapely.Polygon)])


def common(one: Shape, other: Shape) -> Shape:
    """The area that two shapes share."""
    return EMPTY if one is EMPTY or other is EMPTY else solid(shapely.intersection(one, other))


def without(one: Shape, other: Shape) -> Shape:
    """The area of one shape outside another."""
    return one if other is EMPTY else solid(shapely.difference(one, other))


def merged(shapes: Sequence[Shape]) -> Shape:
    """The area of any of some shapes."""
    if len(shapes) < 2:
        return shapes[0] if shapes else EMPTY
    return solid(shapely.union(*shapes) if len(shapes) == 2 else shapely.union_all(shapes))


def box_of(shape: Shape) -> Box:
    """A box just outside a shape."""
    left, top, right, bottom = shapely.bounds(shape).tolist()
    return left * UNIT - 2, top * UNIT - 2, right * UNIT + 2, bottom * UNIT + 2


class Workings:
    """The steps of one drawing, kept for the next, which mostly has the very same pieces."""

    def __init__(self, earlier: "Workings | None") -> None:
        self._earlier = earlier._steps if earlier else {}
        self._familiar = {id(shape) for inputs, _ in self._earlier.values() for shape in inputs}
        self._steps: dict[object, tuple[Sequence[Shape], Any]] = {}

    def do(self, step: Callable[..., Any], *inputs: Any, settings: tuple[Any, ...] = ()) -> Any:
        """`step(*inputs, *settings)`, unless it has been done."""
        key = (step, settings, *map(id, inputs))
        self._steps[key] = self._steps.get(key) or self._earlier.get(key) or (inputs, step(*inputs, *settings))
        return self._steps[key][1]

    def merged(self, shapes: Sequence[Shape]) -> Shape:
        """Those that were there last time are merged apart, so that one that keeps moving costs one step."""
        if len(shapes) < 2:
            return merged(shapes)
        key = (_union, (), *map(id, shapes))
        old = [shape for shape in shapes if id(shape) in self._familiar]
        if key not in self._steps and key not in self._earlier and 1 < len(old) < len(shapes):
            new = [shape for shape in shapes if id(shape) not in self._familiar]
            self._steps[key] = shapes, _union(self.do(_union, *old), *new)
        return self.do(_union, *shapes)


def _union(*shapes: Shape) -> Shape:
    return merged(shapes)


def welded(*pieces: Shape) -> Rings:
    """The rings of some pieces as one shape, with no cracks where they abut."""
    with np.errstate(divide="ignore", invalid="ignore"):  # a spike's sides have no mitre, and GEOS then bevels it
        whole = shapely.buffer(merged(pieces), _WELD, join_style="mitre", mitre_limit=2)
    return canonical(whole)


def canonical(shape: Shape) -> Rings:
    """Rings that depend only on the ground covered: rounded, with no vertex in line, and a fixed start and order."""
    rings = []
    for outline in shapely.get_rings(shapely.get_parts(shapely.orient_polygons(shape))):
        points = shapely.get_coordinates(outline)
        room = np.concatenate((points, points))
        if count := tidy(room, len(points) - 1):
            rings.append((room[:count] / 100).tolist())
    return sorted(rings)
