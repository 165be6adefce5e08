"""Finding which of many rectangles lie near a step, at a cost that does not grow with their number."""

from collections.abc import Iterator

Box = tuple[float, float, float, float]
"""Left, top, right and bottom."""

_SMALLEST = 32


class Boxes:
    """Grids of growing coarseness. Each box is filed in the finest one whose cells are at least its size."""

    def __init__(self) -> None:
        self._boxes: dict[str, tuple[Box, int]] = {}
        self._grids: dict[int, dict[tuple[int, int], dict[str, Box]]] = {}

    def set(self, id: str, box: Box | None) -> None:
        """File a box, or with None forget it."""
        if old := self._boxes.pop(id, None):
            grid = self._grids[old[1]]
            for cell in _cells(*old):
                del grid[cell][id]
                if not grid[cell]:
                    del grid[cell]
        if box:
            size = _SMALLEST
            while size < max(box[2] - box[0], box[3] - box[1]):
                size *= 4
            self._boxes[id] = box, size
            for cell in _cells(box, size):
                self._grids.setdefault(size, {}).setdefault(cell, {})[id] = box

    def touching(self, box: Box) -> list[str]:
        """Those that meet a small box. One may be listed twice."""
        left, top, right, bottom = box
        return [
            id
            for size, grid in self._grids.items()
            for cell in _cells(box, size)
            if cell in grid
            for id, other in grid[cell].items()
            if other[0] <= right and other[2] >= left and other[1] <= bottom and other[3] >= top
        ]


def _cells(box: Box, size: int) -> Iterator[tuple[int, int]]:
    for x in range(int(box[0] // size), int(box[2] // size) + 1):
        for y in range(int(box[1] // size), int(box[3] // size) + 1):
            yield x, y
