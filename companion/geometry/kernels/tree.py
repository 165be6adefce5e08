"""Trees of bounding boxes. Unlike a grid's, their size does not depend on how long or far apart things are.

Nodes lie in depth-first order, and each knows the node after its subtree, so a search needs no stack and one tree may
simply follow another in the same table.
"""

from companion.geometry.kernels.jit import entry, inline
from companion.geometry.kernels.world import Row, Table

Beam = tuple[int, int, int, int, int]
"""A segment, as its start and its run, swept by a square of this half width."""


@inline
def frame(node: Row, left: int, top: int, right: int, bottom: int) -> None:
    """Give a node a box that holds this one."""
    node.x, node.y = (left + right) >> 1, (top + bottom) >> 1
    node.half_x, node.half_y = right - node.x, bottom - node.y


@entry
def plant(nodes: Table, start: int, boxes: Table) -> None:
    """Build a tree in 2n - 1 nodes from `start`, over n rows of (left, top, right, bottom, item). Reorders them."""
    nodes[start].item, nodes[start].skip = 0, len(boxes)
    for index in range(start, start + 2 * len(boxes) - 1):
        node = nodes[index]
        first, last = node.item, node.skip  # until it is built, a node holds its range of rows
        left = top = low_x = low_y = 1 << 40
        right = bottom = high_x = high_y = -left
        for row in range(first, last):
            x0, y0, x1, y1 = boxes[row, 0], boxes[row, 1], boxes[row, 2], boxes[row, 3]
            left, top, right, bottom = min(left, x0), min(top, y0), max(right, x1), max(bottom, y1)
            low_x, high_x = min(low_x, x0 + x1), max(high_x, x0 + x1)
            low_y, high_y = min(low_y, y0 + y1), max(high_y, y0 + y1)
        frame(node, left, top, right, bottom)
        node.skip = index + 2 * (last - first) - 1
        if last - first == 1:
            node.item = boxes[first, 4]
            continue
        axis, pivot = (0, low_x + high_x) if high_x - low_x > high_y - low_y else (1, low_y + high_y)
        middle = first + 0
        for row in range(first, last):
            if 2 * (boxes[row, axis] + boxes[row, axis + 2]) < pivot:
                for column in range(5):
                    boxes[row, column], boxes[middle, column] = boxes[middle, column], boxes[row, column]
                middle += 1
        if middle == first:
            middle = (first + last) // 2
        node.item = -1
        near, far = nodes[index + 1], nodes[index + 2 * (middle - first)]
        near.item, near.skip, far.item, far.skip = first, middle, middle, last


@inline
def meets(node: Row, beam: Beam) -> bool:
    """Whether a beam touches a node's box."""
    x, y, run_x, run_y, pad = beam
    off_x, off_y, half_x, half_y = node.x - x, node.y - y, node.half_x + pad, node.half_y + pad
    touches: bool = (
        (abs(2 * off_x - run_x) <= 2 * half_x + abs(run_x))
        & (abs(2 * off_y - run_y) <= 2 * half_y + abs(run_y))
        & (abs(run_x * off_y - run_y * off_x) <= abs(run_x) * half_y + abs(run_y) * half_x)
    )
    return touches


@inline
def seek(nodes: Table, index: int, beam: Beam) -> int:
    """The next leaf from this node on that a beam touches, or -1."""
    while index < len(nodes):
        node = nodes[index]
        if not meets(node, beam):
            index = node.skip
        elif node.item >= 0:
            return index
        else:
            index += 1
    return -1
