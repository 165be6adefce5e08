"""The ground that each source lights or darkens, and the light of a stretch of ground."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import shapely

from companion.facts import Lighting
from companion.geometry import shapes
from companion.geometry.kernels.world import LIGHT, UNIT
from companion.geometry.rows import Values
from companion.geometry.shapes import EMPTY, Rings, Shape, Workings, common, merged, without
from companion.geometry.sources import Key
from companion.geometry.space import Space
from companion.geometry.walls import Box, overlap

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
    field: Shape
    """What it would reach if it had no radius."""
    radii: tuple[float, float]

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

    def every(self) -> dict[Key, Shine]:
        """By light id or carrier's slot."""
        return {key: self._shine(row) for key, row in self._space.sources.rows.items()}

    def near(self, boxes: list[Box]) -> list[Shine]:
        """Those that could reach any of some boxes."""
        table = self._space.memory.tables["sources"]
        x, y, reach = table["x"], table["y"], table["reach"]
        left, top, right, bottom = np.array(boxes).T[:, :, None]
        apart = np.maximum(np.maximum(left - x, x - right), np.maximum(top - y, y - bottom)).min(axis=0)
        return [self._shine(row) for row in np.flatnonzero((apart <= reach) & (reach > 0)).tolist()]

    def _shine(self, index: int) -> Shine:
        tables, walls = self._space.memory.tables, self._space.walls
        row = tables["sources"][index]
        row["mask"] = 0  # the kernels' scratch
        values, old = row.item(), self._shines.get(index)
        if old is not None and old.values != values:
            old = None
        if old is not None and (old.edition == walls.edition or not walls.changed_since(old.edition, old.box)):
            old.edition = walls.edition
            return old
        x, y, _, eye, radius, bright, reach, darkness, priority, _, _, through_walls, _, *axis, cosine = values
        nodes, at = tables["wall_tree"][: 0 if through_walls else None], (x / UNIT, y / UNIT)
        lit = shapes.swept(nodes, tables["walls"], LIGHT, (x, y, eye, radius), reach + 10, shapes.LIGHT_MARGIN)
        box = shapes.box_of(lit)
        if cosine > -1:
            lit = common(lit, shapes.sector(*at, reach / UNIT, (axis[0], axis[1]), math.acos(cosine)))
        new = Shine(values, walls.edition, at, box, darkness, priority, lit, (bright / UNIT, reach / UNIT))
        if old is not None and "rings" in vars(old) and old.rings == new.rings:
            new.rings = old.rings
        self._shines[index] = new
        return new


@dataclass(eq=False)
class Ground:
    """The light within a frame, as shapes."""

    space: Space
    frame: Shape
    shines: list[Shine]
    workings: Workings
    _lit: dict[Lighting, Shape] = field(default_factory=dict)

    def prevailing(self, darkness: Shine) -> Shape:
        """Where a darkness is not overridden."""
        stronger = [light.whole for light in self.shines if not light.darkness and light.priority > darkness.priority]
        return self.workings.do(without, darkness.whole, self.workings.merged(stronger))

    def restrict(self, shape: Shape, lightings: tuple[bool, ...]) -> Shape:
        """The part of a shape whose light is one of those wanted, of dark, dim and bright."""
        dark, dim, bright = lightings
        if dark == dim == bright:
            return shape
        if dark == dim or dim == bright:
            lit = self._at_least(Lighting.BRIGHT if dark == dim else Lighting.DIM)
        else:
            lit = without(self._at_least(Lighting.DIM), self._at_least(Lighting.BRIGHT))
        if dark:
            return without(shape, lit)
        return shape if lit is self.frame else self.workings.do(common, shape, lit)

    def _at_least(self, level: Lighting) -> Shape:
        if level not in self._lit:
            darks = [shine for shine in self.shines if shine.darkness]
            pieces = [without(self._ambient(level), merged([dark.whole for dark in darks]))]
            for light in self.shines if pieces[0] is not self.frame else ():
                if not light.darkness:
                    overriding = [dark.whole for dark in darks if dark.priority >= light.priority]
                    pieces.append(
                        without(light.bright if level is Lighting.BRIGHT else light.whole, merged(overriding))
                    )
            self._lit[level] = self.workings.merged([piece for piece in pieces if piece is not EMPTY])
        return self._lit[level]

    def _ambient(self, level: Lighting) -> Shape:
        box = shapes.box_of(self.frame)
        areas = [area for area in self.space.zones.areas.values() if area.ambient and overlap(area.box, box)]
        brighter = [_filled(area.rings) for area in areas if area.ambient >= level]
        if self.space.memory.world["ambient"] < level:
            return merged(brighter)
        darker = merged([_filled(area.rings) for area in areas if area.ambient < level])
        return self.frame if darker is EMPTY else merged([without(self.frame, darker), *brighter])


def _filled(rings: list[Shape]) -> Shape:
    whole = EMPTY
    for ring in rings:
        part = shapes.solid(shapely.make_valid(shapely.polygons(ring / UNIT)))
        whole = shapes.solid(shapely.symmetric_difference(whole, part))
    return whole
