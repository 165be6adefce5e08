"""The ground that each source lights or darkens, and the light of a stretch of ground."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import shapely

from companion.facts import Lighting
from companion.geometry import shapes
from companion.geometry.kernels.world import LIGHT, UNIT
from companion.geometry.rows import Values
from companion.geometry.shapes import EMPTY, Rings, Shape, common, merged, without
from companion.geometry.sources import Key
from companion.geometry.space import Space
from companion.geometry.walls import Box, overlap
from companion.geometry.workings import Workings
from companion.geometry.zones import Area

_SURPLUS = 1e-6
"""Added to a light's radius, so that its rim never coincides with that of a sense of the same range."""


@dataclass(eq=False)
class Shine:
    """One source's shape. It is replaced when that changes."""

    values: Values
    edition: int
    at: tuple[float, float]
    box: Box
    darkness: int
    priority: int
    extent: Any
    """A shapely polygon that holds all that it reaches."""
    field: Shape
    """What it would reach if it had no radius."""
    radii: tuple[float, float]
    restless: bool
    """Whether it has moved, and so is likely to move again."""

    @cached_property
    def whole(self) -> Shape:
        """Out to its larger radius."""
        return self._within(self.radii[1])

    @cached_property
    def bright(self) -> Shape:
        return self._within(self.radii[0]) if self.radii[0] and not self.darkness else EMPTY

    @cached_property
    def rings(self) -> dict[str, Rings]:
        whole = shapes.canonical(self.whole)
        dim, darkness = ([], whole) if self.darkness else (whole, [])
        return {"bright": shapes.canonical(self.bright), "dim": dim, "darkness": darkness}

    def _within(self, radius: float) -> Shape:
        return common(self.field, shapes.disc(*self.at, radius + _SURPLUS))


class Glows:
    """Keeps each source's shape until it, or a wall within its reach, changes."""

    def __init__(self, space: Space) -> None:
        self._space = space
        self._shines: dict[int, Shine] = {}
        self._checked: dict[int, int] = {}

    def every(self) -> dict[Key, Shine]:
        """By light id or carrier's slot."""
        return {key: self._shine(row) for key, row in self._space.sources.rows.items()}

    def floor(self, box: Box) -> Lighting:
        """The least ambient light in a box."""
        zoned = (area.ambient for area in self._space.zones.areas.values() if area.ambient and overlap(area.box, box))
        return Lighting(min([int(self._space.memory.world["ambient"]), *zoned]))

    def near(self, boxes: list[Box], only_darkness: bool = False) -> list[Shine]:
        """Those that could reach any of some boxes."""
        tables = self._space.memory.tables
        if not len(tables["darks"] if only_darkness else self._space.sources.rows):
            return []
        table = tables["sources"]
        x, y, reach = table["x"], table["y"], table["reach"]
        left, top, right, bottom = np.array(boxes).T[:, :, None]
        apart = np.maximum(np.maximum(left - x, x - right), np.maximum(top - y, y - bottom)).min(axis=0)
        wanted = (apart <= reach) & (reach > 0) & (table["darkness"] >= only_darkness)
        return [self._shine(row) for row in np.flatnonzero(wanted).tolist()]

    def _shine(self, index: int) -> Shine:
        if self._checked.get(index) != self._space.edition:
            self._shines[index], self._checked[index] = self._current(index), self._space.edition
        return self._shines[index]

    def _current(self, index: int) -> Shine:
        tables, walls = self._space.memory.tables, self._space.walls
        row = tables["sources"][index]
        row["mask"] = 0  # the kernels' scratch
        values, old = row.item(), self._shines.get(index)
        moved = old is not None and (old.restless or old.values[:2] != values[:2])
        if old is not None and old.values != values:
            old = None
        if old is not None and (old.edition == walls.edition or not walls.changed_since(old.edition, old.box)):
            old.edition = walls.edition
            return old
        x, y, _, eye, radius, bright, reach, darkness, priority, _, _, through_walls, _, *axis, cosine = values
        nodes, at = tables["wall_tree"][: 0 if through_walls else None], (x / UNIT, y / UNIT)
        lit = shapes.swept(nodes, tables["walls"], LIGHT, (x, y, eye, radius), reach + 10, shapes.LIGHT_MARGIN)
        box, extent = shapes.box_of(lit), shapely.polygons(lit.points)
        if cosine > -1:
            lit = common(lit, shapes.sector(*at, reach / UNIT, (axis[0], axis[1]), math.acos(cosine)))
        new = Shine(
            values, walls.edition, at, box, darkness, priority, extent, lit, (bright / UNIT, reach / UNIT), moved
        )
        if old is not None and "rings" in vars(old) and old.rings == new.rings:
            new.rings = old.rings
        return new


@dataclass(eq=False)
class Ground:
    """The light within a frame, as shapes."""

    space: Space
    frame: Shape
    shines: list[Shine]
    workings: Workings
    _lit: dict[Lighting, tuple[Shape, Shape]] = field(default_factory=dict)

    def prevailing(self, darkness: Shine) -> Shape:
        """Where a darkness is not overridden."""
        stronger = [light.whole for light in self.shines if not light.darkness and light.priority > darkness.priority]
        return self.workings.do(without, darkness.whole, self.workings.merged(stronger))

    def restrict(self, shape: Shape, lightings: tuple[bool, ...]) -> tuple[Shape, Shape]:
        """The part of a shape whose light is one of those wanted, of dark, dim and bright.

        It comes in two pieces, so that only the second is redone when a restless light moves.
        """
        dark, dim, bright = lightings
        if dark == dim == bright:
            return shape, EMPTY
        if dark <= dim <= bright:
            steady, shifting = self._at_least(Lighting.DIM if dim else Lighting.BRIGHT)
            if steady is self.frame:
                return shape, EMPTY
            return self.workings.do(common, shape, steady), self.workings.do(common, shape, shifting)
        lit = merged(self._at_least(Lighting.BRIGHT if dark == dim else Lighting.DIM))
        if dark != dim != bright:
            lit = without(lit, merged(self._at_least(Lighting.BRIGHT)))
        return without(shape, lit) if dark else common(shape, lit), EMPTY

    def _at_least(self, level: Lighting) -> tuple[Shape, Shape]:
        """The ground that steady light brings up to a level, and that restless light does."""
        if level not in self._lit:
            do, merge = self.workings.do, self.workings.merged
            darks = [shine for shine in self.shines if shine.darkness]
            steady = [do(without, self._ambient(level), merge([dark.whole for dark in darks]))]
            shifting: list[Shape] = []
            for light in self.shines if steady[0] is not self.frame else ():
                if not light.darkness:
                    lit = light.bright if level is Lighting.BRIGHT else light.whole
                    if darks:
                        lit = do(without, lit, merge([dark.whole for dark in darks if dark.priority >= light.priority]))
                    (shifting if light.restless else steady).append(lit)
            self._lit[level] = merge(steady), merge(shifting)
        return self._lit[level]

    def _ambient(self, level: Lighting) -> Shape:
        do, merge, box = self.workings.do, self.workings.merged, shapes.box_of(self.frame)
        areas = [area for area in self.space.zones.areas.values() if area.ambient and overlap(area.box, box)]
        brighter = [do(_filled, area) for area in areas if area.ambient >= level]
        if self.space.memory.world["ambient"] < level:
            return merge(brighter)
        darker = merge([do(_filled, area) for area in areas if area.ambient < level])
        return self.frame if darker is EMPTY else merge([do(without, self.frame, darker), *brighter])


def _filled(area: Area) -> Shape:
    """A zone's rings are even-odd, and may cross themselves."""
    whole: Any = shapely.Polygon()
    for ring in area.rings:
        whole ^= shapely.make_valid(shapely.Polygon(ring / UNIT)).buffer(0)
    rings = shapely.get_rings(shapely.orient_polygons(shapely.get_parts(whole)))
    return (
        EMPTY if whole.is_empty else shapes.gathered([shapes.polygon(shapely.get_coordinates(r)[:-1]) for r in rings])
    )
