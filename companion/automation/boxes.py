"""Finding which of many rectangles lie near a spot, at a cost that does not grow with their number."""

from collections.abc import Iterator

from protocol.base import Point

Box = tuple[float, float, float, float]
"""Left, top, right and bottom."""

_SQUARE = 10
_FINEST = 32
_MOST_CACHED = 20_000


class Boxes:
    """Grids of growing coarseness. Each box is filed in the finest one whose cells are at least its size."""

    def __init__(self) -> None:
        self._boxes: dict[str, tuple[Box, int]] = {}
        self._grids: dict[int, dict[tuple[int, int], dict[str, Box]]] = {}
        self._answers: dict[tuple[float, float, float], list[tuple[str, Box]]] = {}

    def set(self, id: str, box: Box | None) -> None:
        """File a box, or with None forget it."""
        self._answers.clear()
        if old := self._boxes.pop(id, None):
            grid = self._grids[old[1]]
            for cell in _cells(*old):
                del grid[cell][id]
                if not grid[cell]:
                    del grid[cell]
        if box:
            size = _FINEST
            while size < max(box[2] - box[0], box[3] - box[1]):
                size *= 4
            self._boxes[id] = box, size
            for cell in _cells(box, size):
                self._grids.setdefault(size, {}).setdefault(cell, {})[id] = box

    def near(self, point: Point, margin: float) -> list[tuple[str, Box]]:
        """All that are within a margin of the point along both axes, and some that are a little farther."""
        key = point[0] // _SQUARE, point[1] // _SQUARE, margin
        answer = self._answers.get(key)
        if answer is None:
            if len(self._answers) >= _MOST_CACHED:
                self._answers.clear()
            x, y = key[0] * _SQUARE, key[1] * _SQUARE
            answer = self._touching((x - margin, y - margin, x + _SQUARE + margin, y + _SQUARE + margin))
            self._answers[key] = answer
        return answer

    def _touching(self, box: Box) -> list[tuple[str, Box]]:
        left, top, right, bottom = box
        found = {
            id: other
            for size, grid in self._grids.items()
            for cell in _cells(box, size)
            if cell in grid
            for id, other in grid[cell].items()
            if other[0] <= right and other[2] >= left and other[1] <= bottom and other[3] >= top
        }
        return list(found.items())


def _cells(box: Box, size: int) -> Iterator[tuple[int, int]]:
    for x in range(int(box[0] // size), int(box[2] // size) + 1):
        for y in range(int(box[1] // size), int(box[3] // size) + 1):
            yield x, y
