"""Shapes as the kernels take them, and the working space in which they are clipped, as kernels cannot allocate.

A step makes some dozens of clippings, of about 10 µs each. Making their arrays anew would take three times that.
"""

import math
import threading
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from companion.geometry.kernels.overlay import EDGE_BOX, OUT_OF_ROOM, STACK_SIZE, VERTEX, overlay
from companion.geometry.kernels.rings import Box, bounds, canonicalize, gather
from companion.geometry.kernels.world import Array
from companion.geometry.lazy import lazy
from protocol.base import Point

Rings = list[list[list[float]]]
"""Closed rings, filled even-odd."""

_EVERYWHERE = (-math.inf, -math.inf, math.inf, math.inf)
_JITTER = 1e-10
_DOUBTFUL = 2e-10
"""From this jitter on, no rings are taken to be tidy."""
_ORDINARY = 4096
"""Each thread keeps room for this many points. More get room of their own, which is then let go."""


class Shape:
    """The ground that some rings wind round positively. They lie end to end in `points`. It never changes."""

    def __init__(self, points: Array, ends: Array, pole: Point | None = None, tidy: bool = False) -> None:
        self.points = points
        self.ends = ends
        """For each ring, the index after its last point."""
        self.pole, self.tidy = pole, tidy
        """The eye at which its long edges point, and whether its rings are known not to cross. Both only save work."""

    @lazy
    def box(self) -> Box:
        """In feet."""
        return bounds(self.points)

    @property
    def ring_arrays(self) -> list[Array]:
        """Each ring, as a view of its points."""
        return self._divided(self.points)

    def _divided(self, points: Any) -> list[Any]:
        return [points[start:end] for start, end in pairwise([0, *self.ends.tolist()])]


class Canonical(Shape):
    """One that depends only on the ground covered: rounded, with no vertex in line, and a fixed start and order."""

    @lazy
    def data(self) -> bytes:
        """It is the same for the same ground."""
        return self.points.tobytes() + self.ends.tobytes()

    @property
    def rings(self) -> Rings:
        """As a page gets them, in new lists."""
        return self._divided(self.points.tolist())


EMPTY = Canonical(np.zeros((0, 2)), np.zeros(0, np.int64))


class Clipper:
    """Add the subject's shapes, and then any of the clip's. `result` or `canonical` ends that."""

    def __init__(self, room: int) -> None:
        self._spare, self._points, self._ends = np.empty((2 * room, 2)), *_rings(3 * room)
        self._boxes, self._stack = np.empty(6 * room, EDGE_BOX), np.empty(STACK_SIZE, np.int64)
        self._vertices, (self._out, self._out_ends) = np.empty(8 * room, VERTEX), _rings(8 * room)
        self._count = self._clip_start = 0
        self._pole: Point | None = None

    def subject(self, shapes: Iterable[Shape], box: Box = _EVERYWHERE, by: float = 0.0) -> "Clipper":
        """Only what is in `box` need be right. The shapes are grown `by` so much."""
        self._count, self._pole = 0, None
        self.clip(shapes, box, by)
        self._clip_start = self._ends.item(self._count - 1) if self._count else 0
        return self

    def clip(self, shapes: Iterable[Shape], box: Box, by: float = 0.0) -> "Clipper":
        for each in shapes:
            self._count = gather(each.points, each.ends, box, by, self._spare, self._points, self._ends, self._count)
            self._pole = self._pole or each.pole
        return self

    def result(self, *, inside: bool = False, speck: float = 0.0, tidy_clip: bool = False) -> Shape:
        """The subject's ground outside the clip's, or inside it, less any ring of less area than a `speck`."""
        if not self._clip_start:
            return EMPTY
        ends, jitter = self._ends[: self._count], _JITTER
        points = self._points[: ends.item(-1)]
        vertices, out, out_ends = self._vertices, self._out, self._out_ends
        start, pole, boxes, stack = self._clip_start, self._pole, self._boxes, self._stack
        while jitter < 1:
            hints = pole or (0.0, 0.0), start if tidy_clip and jitter < _DOUBTFUL else len(points)
            rings = overlay(points, ends, start, inside, speck, jitter, hints, vertices, boxes, stack, out, out_ends)
            if rings > 0:
                return Shape(out[: out_ends.item(rings - 1)].copy(), out_ends[:rings].copy(), pole, True)
            if not rings:
                return EMPTY
            if rings == OUT_OF_ROOM:
                vertices, (out, out_ends) = np.empty(4 * len(out), VERTEX), _rings(4 * len(out))
            else:
                jitter *= 1.5
        raise ArithmeticError("These rings cannot be overlaid.")

    def canonical(self, shape: Shape) -> Canonical:
        out, ends = self._out, self._out_ends
        rings = canonicalize(shape.points, shape.ends, self._spare, self._ends, out, ends)
        return Canonical(out[: ends.item(rings - 1)].copy(), ends[:rings].copy(), shape.pole) if rings else EMPTY


class _Kept(threading.local):
    def __init__(self) -> None:
        self.clipper = Clipper(_ORDINARY)


def _rings(room: int) -> tuple[Array, Array]:
    return np.empty((room, 2)), np.empty(room, np.int64)


_kept = _Kept()


def clipper_for(shapes: Sequence[Shape]) -> Clipper:
    """One with room for these. It must be finished with before the next is asked for."""
    room = 0
    for shape in shapes:
        room += len(shape.points)
    return _kept.clipper if room <= _ORDINARY else Clipper(room)
