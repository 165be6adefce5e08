"""Union, intersection and difference of rings.

Rings lie end to end in one array of points, and wind positively round what they hold. Every point is shaken a little,
so that edges only ever cross cleanly, and a walk along each ring then counts the windings at its side. If rounding
could have decided anything, the answer is UNSURE, and the caller shakes harder.
"""

import numpy as np

from companion.geometry.kernels.jit import entry, inline, inner
from companion.geometry.kernels.world import Row, Table

UNSURE, CRAMPED = -1, -2
"""In place of a count. CRAMPED asks for room for more crossings."""

BOX = np.dtype([(name, np.float64) for name in ("left", "top", "right", "bottom")])
"""n edges make a binary tree: box i holds boxes 2i and 2i + 1, and box n + i holds edge i."""
KNOT = np.dtype(
    [*((name, np.float64) for name in ("x", "y", "share")), *((name, np.int32) for name in ("to", "cut", "turn", "on"))]
)
"""The start of each edge, then two for each crossing, one on either edge.

`to` is the edge's end, or the edge crossed. `cut` is the next crossing along the edge, `share` how far along this one
is, and `turn` what it adds to the winding. `on` is the next knot round the result.
"""
DEPTH = 160
"""More than a search of two trees can stack."""


@inline
def _side(a: Row, b: Row, point: Row) -> float:
    """Positive on the hand that a ring holds, and 0 if it is too close to call."""
    one, other = (b.x - a.x) * (point.y - a.y), (b.y - a.y) * (point.x - a.x)
    side: float = one - other if abs(one - other) > 4e-16 * (abs(one) + abs(other)) else 0.0
    return side


@inline
def _noise(seed: int) -> float:
    """From -0.5 to 0.5."""
    mixed = seed * 0x2545F4914F6CDD1D
    mixed = (mixed ^ mixed >> 29) * 0x5851F42D4C957F2D
    return (mixed >> 20 & 0xFFFFFFFF) / 2**32 - 0.5


@inner
def _lay_out(points: Table, ends: Table, shake: float, knots: Table, boxes: Table) -> None:
    count, start, seed = len(points), 0, int(shake * 1e13)
    for end in ends:
        for index in range(start, end):
            knot = knots[index]
            knot.x = points[index, 0] + shake * _noise(seed + 2 * index)
            knot.y = points[index, 1] + shake * _noise(seed + 2 * index + 1)
            knot.to, knot.cut, knot.on = index + 1 if index + 1 < end else start, -1, -1
        start = end
    for index in range(count):
        a, b, box = knots[index], knots[knots[index].to], boxes[count + index]
        box.left, box.top, box.right, box.bottom = min(a.x, b.x), min(a.y, b.y), max(a.x, b.x), max(a.y, b.y)
    for index in range(count - 1, 0, -1):
        a, b, box = boxes[2 * index], boxes[2 * index + 1], boxes[index]
        box.left, box.top = min(a.left, b.left), min(a.top, b.top)
        box.right, box.bottom = max(a.right, b.right), max(a.bottom, b.bottom)


@inline
def _cut(knots: Table, index: int, edge: int, crossed: int, before: float, after: float) -> None:
    """Put a crossing in its place along an edge, given the sides of the other edge on which that starts and ends."""
    knot, a, b = knots[index], knots[edge], knots[knots[edge].to]
    knot.share = before / (before - after)
    knot.x, knot.y = a.x + knot.share * (b.x - a.x), a.y + knot.share * (b.y - a.y)
    knot.to, knot.turn, knot.on = crossed, 1 if before < 0 else -1, -1
    last = edge
    while knots[last].cut >= 0 and knots[knots[last].cut].share < knot.share:
        last = knots[last].cut
    knot.cut, knots[last].cut = knots[last].cut, index


@inline
def _cross(knots: Table, used: int, one: int, other: int) -> int:
    """Note where two edges cross, if they do. Gives the number of knots."""
    if knots[one].to == other or knots[other].to == one:
        return used
    a, b, c, d = knots[one], knots[knots[one].to], knots[other], knots[knots[other].to]
    side_a, side_b, side_c, side_d = _side(c, d, a), _side(c, d, b), _side(a, b, c), _side(a, b, d)
    if (side_a * side_b > 0) | (side_c * side_d > 0):
        return used
    if side_a * side_b == 0 or side_c * side_d == 0:
        return UNSURE
    if used + 2 > len(knots):
        return CRAMPED
    _cut(knots, used, one, other, side_a, side_b)
    _cut(knots, used + 1, other, one, side_c, side_d)
    return used + 2


@inner
def _find_crossings(count: int, knots: Table, boxes: Table, stack: Table) -> int:
    """Search the two halves of each box against each other. Gives the number of knots."""
    used = count
    for parent in range(1, count):
        one, other, depth = 2 * parent, 2 * parent + 1, 0
        while True:
            a, b = boxes[one], boxes[other]
            if (a.left <= b.right) & (b.left <= a.right) & (a.top <= b.bottom) & (b.top <= a.bottom):
                if one < count or other < count:
                    larger = a.right - a.left + a.bottom - a.top > b.right - b.left + b.bottom - b.top
                    if one >= count or (other < count and not larger):
                        one, other = other, one
                    stack[depth], stack[depth + 1] = 2 * one + 1, other
                    one, depth = 2 * one, depth + 2
                    continue
                used = _cross(knots, used, one - count, other - count)
                if used < 0:
                    return used
            if not depth:
                break
            depth -= 2
            one, other = stack[depth], stack[depth + 1]
    return used


@inner
def _windings(count: int, knots: Table, boxes: Table, stack: Table, start: int, second: int) -> tuple[int, int, bool]:
    """How often each layer winds round the outer side of an edge, at its very start, and whether that is sure."""
    here, ahead = knots[start], knots[knots[start].to]
    firsts = seconds = 0
    stack[0], depth = 1, 1
    while depth:
        depth -= 1
        index = stack[depth] + 0
        box = boxes[index]
        if box.right < here.x or not box.top <= here.y <= box.bottom:
            continue
        if index < count:
            stack[depth], stack[depth + 1] = 2 * index, 2 * index + 1
            depth += 2
            continue
        edge = index - count
        a, b = knots[edge], knots[knots[edge].to]
        if edge == start:
            side = -1.0
        elif a.to != start:
            side = 0.0 if here.y in (a.y, b.y) else _side(a, b, here)
        elif (a.y > here.y) == (ahead.y > here.y):
            side = _side(a, b, ahead)
        else:
            continue
        if side == 0 or a.y == b.y:
            return 0, 0, False
        turn = (1 if side > 0 else -1) if (side > 0) == (b.y > a.y) else 0
        firsts, seconds = firsts + turn * (edge < second), seconds + turn * (edge >= second)
    return firsts, seconds, True


@inner
def _link(count: int, knots: Table, start: int, end: int, firsts: int, seconds: int, second: int, within: bool) -> bool:
    """Walk round a ring, linking each stretch that has the result on just one side. False if links clash."""
    for edge in range(start, end):
        here, cut = edge, knots[edge].cut + 0
        while True:
            there = knots[edge].to + 0 if cut < 0 else cut - (cut - count & 1)
            outer = firsts > 0 and (seconds > 0) == within
            held = firsts + (edge < second) > 0 and (seconds + (edge >= second) > 0) == within
            if held != outer:
                knot = knots[here if held else there]
                if knot.on >= 0:
                    return False
                knot.on = there if held else here
            if cut < 0:
                break
            turn, in_second = knots[cut].turn, knots[cut].to >= second
            firsts, seconds = firsts + turn * (not in_second), seconds + turn * in_second
            here, cut = there, knots[cut].cut + 0
    return True


@inner
def _trace(points: Table, knots: Table, used: int, out: Table, out_ends: Table) -> int:
    rings = written = 0
    for start in range(used):
        index = start
        while knots[index].on >= 0:
            knot = knots[index]
            x, y = (points[index, 0], points[index, 1]) if index < len(points) else (knot.x, knot.y)
            out[written, 0], out[written, 1] = x, y
            index, written = knot.on + 0, written + 1
            knot.on = -1
            if index == start:
                out_ends[rings] = written
                rings += 1
        if index != start:
            return UNSURE
    return rings


@entry
def overlay(
    points: Table,
    ends: Table,
    second: int,
    within: bool,
    shake: float,
    knots: Table,
    boxes: Table,
    stack: Table,
    out: Table,
    out_ends: Table,
) -> int:
    """What the rings before point `second` hold, within or outside what the rest hold. Gives its number of rings."""
    count, start = len(points), 0
    _lay_out(points, ends, shake, knots, boxes)
    used = _find_crossings(count, knots, boxes, stack)
    if used < 0:
        return used
    for end in ends:
        firsts, seconds, sure = _windings(count, knots, boxes, stack, start, second)
        if not (sure and _link(count, knots, start, end, firsts, seconds, second, within)):
            return UNSURE
        start = end
    return _trace(points, knots, used, out, out_ends)
