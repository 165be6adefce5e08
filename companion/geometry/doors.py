"""The doors to which each observer has a line. Players' views ask after most commands, so the answers are kept."""

from dataclasses import dataclass, field

import numpy as np

from companion.geometry.kernels import probes
from companion.geometry.kernels.world import Table
from companion.geometry.walls import Walls


@dataclass(slots=True)
class _Watch:
    ids: list[str]
    found: Table
    """Each door's facts, or OUT_OF_LINE."""
    edition: int = -1
    listed: list[tuple[str, int]] = field(default_factory=list)


class Doors:
    """A list stays the very same object until its contents change."""

    def __init__(self, handle: Table, walls: Walls) -> None:
        self.traced: set[int] = set()
        """The observers whose lines still hold, so that only the light on those doors can have changed."""
        self._handle, self._walls = handle, walls
        self._watches: dict[int, _Watch] = {}

    def in_line(self, observer: int, edition: int) -> list[tuple[str, int]]:
        """For an observer that has eyes, in a settled space."""
        watch, traced = self._watches.get(observer), observer in self.traced
        if watch is not None and traced and (watch.edition == edition or not watch.listed):
            return watch.listed
        ids, spots = self._walls.doors()
        if watch is None or watch.ids is not ids:
            watch = self._watches[observer] = _Watch(ids, np.full(len(ids), probes.OUT_OF_LINE, np.int32))
        if probes.watch_doors(self._handle, observer, spots, watch.found, traced):
            in_line = (watch.found != probes.OUT_OF_LINE).nonzero()[0].tolist()
            watch.listed = [(ids[index], watch.found.item(index)) for index in in_line]
        watch.edition = edition
        self.traced.add(observer)
        return watch.listed
