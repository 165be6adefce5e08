"""What observers see of the ground, and what sources light, as shapes for a page to draw.

Outlines are flat: they take everything to be at one elevation, though walls still judge a source by its height.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby
from typing import Any
from weakref import WeakKeyDictionary

import shapely

from companion.facts import BEYOND, Grade, Lighting, Obscurement, lighting_of
from companion.geometry import shapes
from companion.geometry.body import Body, Eyes
from companion.geometry.glows import Glows, Ground, Shine
from companion.geometry.kernels.rays import Origin
from companion.geometry.kernels.world import FOG, HAZE, SIGHT, UNIT
from companion.geometry.rows import direction, units
from companion.geometry.shapes import EMPTY, Shape, common, merged, without
from companion.geometry.shapes import Rings as Rings
from companion.geometry.sources import Key
from companion.geometry.space import Space
from companion.geometry.walls import Box, overlap
from companion.geometry.workings import Workings

HORIZON = 1_000
"""How far an outline runs from its observer, in feet, until the scene's bounds are set."""
OFF_MAP = 60
"""How far an outline runs past the scene's bounds, round an observer who is outside them."""
_REMEMBERED = 64

Lightings = tuple[bool, ...]
"""Whether ground counts when it is dark, dim and bright."""
Spans = tuple[tuple[float, float], ...]
"""Stretches of distance from an observer's edge."""


@dataclass(eq=False)
class _View:
    """What one observer has a line to."""

    key: tuple[object, ...]
    edition: int
    eyes: Eyes
    origin: Origin
    reach: float
    box: Box
    extent: Any
    """A prepared shapely polygon that holds all of it."""
    parts: list[tuple[Shape, Obscurement]]
    met: WeakKeyDictionary[Shine, bool] = field(default_factory=WeakKeyDictionary)

    @property
    def at(self) -> tuple[float, float]:
        return self.origin[0] / UNIT, self.origin[1] / UNIT

    def meets(self, shine: Shine) -> bool:
        """Whether a source may reach any of it."""
        if (met := self.met.get(shine)) is None:
            met = self.met[shine] = overlap(shine.box, self.box) and self.extent.intersects(shine.extent)
        return met


@dataclass
class _Sight:
    """The last outlines of some observers, and all that bore on them."""

    edition: int
    bearing: tuple[list[_View], list[Shine], list[Lighting], int]
    workings: Workings
    outlines: tuple[Rings, Rings]


class Outliner:
    """Draws a Space's outlines, and keeps them while nothing that bears on them changes."""

    def __init__(self, space: Space) -> None:
        self._space = space
        self._glows = Glows(space)
        self._bounds: tuple[float, float] | None = None
        self._views: dict[int, _View] = {}
        self._sights: dict[tuple[int, ...], _Sight] = {}
        self._shines: tuple[int, dict[Key, dict[str, Rings]]] = (-1, {})

    def set_bounds(self, width: float, height: float) -> None:
        """Clip what observers see to the scene."""
        self._bounds = (width, height)

    def shines(self) -> dict[Key, dict[str, Rings]]:
        """Each source's "bright", "dim" (which holds the bright) and "darkness", by light id or carrier's slot."""
        self._space.settle()
        if self._shines[0] != self._space.edition:
            self._shines = self._space.edition, {key: shine.rings for key, shine in self._glows.every().items()}
        return self._shines[1]

    def sight(self, slots: Sequence[int]) -> tuple[Rings, Rings]:
        """The ground that any of some observers see at all, and that any of them see clearly."""
        space, key = self._space, tuple(sorted(slots))
        space.settle()
        watchers = [slot for slot in key if slot in space.bodies and space.bodies[slot].eyes is not None]
        views = [self._view(slot) for slot in watchers]
        if not views:
            return [], []
        known = self._sights.get(key)
        if known is not None and known.edition == space.edition and known.bearing[0] == views:
            return known.outlines
        lefts, tops, rights, bottoms = zip(*(view.box for view in views), strict=True)
        box = min(lefts), min(tops), max(rights), max(bottoms)
        shines, floor = self._shining(views, self._glows.floor(box), known.bearing[1] if known else [])
        glares = [lighting_of(int(space.memory.tables["bodies"][slot]["glare"])) for slot in watchers]
        bearing = (views, shines, glares, int(space.memory.world["ambient"]))
        if known is None and len(self._sights) >= _REMEMBERED:
            del self._sights[next(iter(self._sights))]
        if known is None or known.bearing != bearing:
            workings = Workings(known.workings if known else None)
            frame = workings.do(shapes.rectangle, settings=tuple(edge / UNIT for edge in box))
            outlines = _draw(views, glares, floor, Ground(space, frame, shines, workings))
            known = self._sights[key] = _Sight(0, bearing, workings, outlines)
        known.edition = space.edition
        return known.outlines

    def _shining(self, views: list[_View], floor: Lighting, earlier: list[Shine]) -> tuple[list[Shine], Lighting]:
        """The sources that bear on some views, and the least light there, given the least that is ambient.

        A steady light is kept while it is near, since merging one more is cheaper than merging all but one.
        """
        boxes = [view.box for view in views]
        if floor > Lighting.DARK and any(view.meets(dark) for dark in self._glows.near(boxes, True) for view in views):
            floor = Lighting.DARK
        if floor is Lighting.BRIGHT:
            return [], floor
        kept = {shine for shine in earlier if not shine.restless and not shine.darkness}
        near = self._glows.near(boxes)
        for view in views:
            kept.update([shine for shine in near if shine not in kept and view.meets(shine)])
        return [shine for shine in near if shine in kept], floor

    def _view(self, slot: int) -> _View:
        space = self._space
        body, row = space.bodies[slot], space.memory.tables["bodies"][slot]
        origin = (int(row["x"]), int(row["y"]), int(row["eye"]), int(row["radius"]))
        key, view = (origin, body.eyes, body.ahead, self._bounds, space.zones.edition), self._views.get(slot)
        if view is None or view.key != key or space.walls.changed_since(view.edition, view.box):
            view = self._views[slot] = self._look(key, body, origin, int(row["effect"]))
        view.edition = space.walls.edition
        return view

    def _look(self, key: tuple[object, ...], body: Body, origin: Origin, effect: int) -> _View:
        assert body.eyes is not None
        tables, x, y = self._space.memory.tables, origin[0] / UNIT, origin[1] / UNIT
        left, top, right, bottom = self._limits(x, y)
        reach = max(x - left, right - x, y - top, bottom - y) + 1
        seen = shapes.swept(tables["wall_tree"], tables["walls"], SIGHT, origin, units(reach), shapes.EYE_MARGIN)
        box, extent, parts = shapes.box_of(seen), shapely.polygons(seen.points), []
        shapely.prepare(extent)
        if box[0] < left * UNIT or box[1] < top * UNIT or box[2] > right * UNIT or box[3] > bottom * UNIT:
            seen = common(seen, shapes.rectangle(left, top, right, bottom))
        if body.ahead is not None:
            seen = common(seen, shapes.sector(x, y, reach, direction(body.ahead), math.pi / 2 - 1e-8))
        for channel, obscurement in ((FOG, Obscurement.HEAVY), (HAZE, Obscurement.LIGHT)):
            if effect >> channel & 1:
                parts.append((seen, obscurement))
                break
            if self._space.memory.world["effects"] >> channel & 1:
                free = shapes.swept(tables["edge_tree"], tables["edges"], channel, origin, units(reach), 1)
                parts.append((without(seen, free), obscurement))
                seen = common(seen, free)
        else:
            parts.append((seen, Obscurement.NONE))
        return _View(key, 0, body.eyes, origin, reach, box, extent, parts)

    def _limits(self, x: float, y: float) -> Box:
        """In feet. They depend on nothing that could be hidden."""
        if self._bounds is None:
            return x - HORIZON, y - HORIZON, x + HORIZON, y + HORIZON
        width, height = self._bounds
        if 0 <= x <= width and 0 <= y <= height:
            return 0, 0, width, height
        return min(0, x - OFF_MAP), min(0, y - OFF_MAP), max(width, x + OFF_MAP), max(height, y + OFF_MAP)


def _draw(views: list[_View], glares: list[Lighting], floor: Lighting, ground: Ground) -> tuple[Rings, Rings]:
    """Pieces that need the same light are merged before they are clipped to it, so that is done once for a party."""
    parts = [(view, *part) for view, glare in zip(views, glares, strict=True) for part in _shaded(view, glare, ground)]
    workings, outlines = ground.workings, []
    for grade in (Grade.OBSCURED, Grade.CLEAR):
        needing: dict[Lightings, list[Shape]] = defaultdict(list)
        for view, part, obscurement, gloom in parts:
            for lightings, spans in _needs(view.eyes, grade, obscurement, gloom, floor):
                needing[lightings].append(workings.do(_within, part, settings=(view.origin, view.reach, spans)))
        pieces = [ground.restrict(workings.merged(group), lightings) for lightings, group in needing.items()]
        steady, shifting = workings.merged([piece[0] for piece in pieces]), [piece[1] for piece in pieces]
        outlines.append(workings.do(_outline, steady, *shifting))
    return outlines[0], outlines[1]


def _outline(*pieces: Shape) -> Rings:
    return shapes.welded(merged(pieces))


def _within(part: Shape, origin: Origin, reach: float, spans: Spans) -> Shape:
    """As much of a part as lies at these distances."""
    x, y, _, radius = (length / UNIT for length in origin)
    pieces = []
    for near, far in spans:
        piece = part if far > 2 * reach else common(part, shapes.disc(x, y, far + radius))
        pieces.append(piece if near < 0 else without(piece, shapes.disc(x, y, near + radius)))
    return merged(pieces)


def _shaded(view: _View, glare: Lighting, ground: Ground) -> Iterator[tuple[Shape, Obscurement, Lighting]]:
    """A view's parts, divided by the darkness that rays to them take. DARK stands for none."""
    shadows = []
    for gloom in (Lighting.DEEP_DARKNESS, Lighting.DARKNESS):
        pieces = [ground.frame] if glare is gloom else []
        for source in ground.shines if not pieces else ():
            if source.darkness == Lighting.DARK - gloom:
                darkness = ground.prevailing(source)
                pieces += [darkness, *shapes.beyond(darkness, source.at, view.at, view.reach)]
        shadows.append((merged(pieces), gloom))
    for part, obscurement in view.parts:
        for shadow, gloom in shadows:
            if shadow is not EMPTY:
                yield common(part, shadow), obscurement, gloom
                part = without(part, shadow)
        yield part, obscurement, Lighting.DARK


@lru_cache(maxsize=1024)
def _needs(
    eyes: Eyes, grade: Grade, obscurement: Obscurement, gloom: Lighting, floor: Lighting
) -> list[tuple[Lightings, Spans]]:
    """Each set of lightings in which ground makes a grade, with all the distances at which it does."""
    columns = [gloom] * 3 if gloom < Lighting.DARK else [floor, max(floor, Lighting.DIM), Lighting.BRIGHT]
    passing = eyes.grades[[*range(len(eyes.ranges)), BEYOND]][:, columns, obscurement] >= grade
    ends = (-1.0, *eyes.ranges, math.inf)
    needs = []
    for lightings in sorted({tuple(row) for row in passing.tolist() if any(row)}):
        spans, band = [], 0
        for enough, run in groupby(all(row >= lightings) for row in passing):
            first, band = band, band + len(list(run))
            if enough and ends[first] < math.inf:
                spans.append((ends[first], ends[band]))
        needs.append((lightings, tuple(spans)))
    return needs
