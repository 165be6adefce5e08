"""Shapely is the oracle: a room is sealed when its walls enclose an area."""

import math
from itertools import pairwise
from random import Random

import pytest
import shapely

from companion.importers.gaps import find_plugs
from tests.importers.makers import told, uvtt


def sealed(walls, inside):
    lines = shapely.MultiLineString([[(round(x * 1000), round(y * 1000)) for x, y in wall] for wall in walls])
    faces = shapely.polygonize(shapely.get_parts(shapely.node(lines)))
    return any(face.contains(shapely.Point(inside[0] * 1000, inside[1] * 1000)) for face in faces.geoms)


def chain(*points):
    return list(pairwise(points))


def room(gap):
    return chain((gap, 0), (10, 0), (10, 10), (0, 10), (0, 0))


def test_a_gap_just_under_half_a_foot_is_closed_once():
    assert find_plugs(room(0.499)) == [((0, 0), (0.499, 0))]


@pytest.mark.parametrize("gap", [0, 0.5, 3])
def test_joints_and_wider_openings_are_left_alone(gap):
    assert find_plugs(room(gap)) == []


def test_an_end_is_joined_to_the_side_of_a_wall():
    assert find_plugs([((0, 0), (10, 0)), ((4, 5), (4, 0.2))]) == [((4, 0.2), (4, 0))]


@pytest.mark.parametrize("end", [0, -0.2], ids=["touching", "overshooting"])
def test_a_wall_that_reaches_another_needs_no_plug(end):
    assert find_plugs([((0, 0), (10, 0)), ((4, 5), (4, end))]) == []


def test_two_corners_that_nearly_meet_are_joined():
    walls = chain((0, 5), (5, 5), (5, 0)) + chain((10, 5.2), (5.2, 5.2), (5.2, 10))
    assert find_plugs(walls) == [((5, 5), (5.2, 5.2))]


def test_a_wall_that_stops_short_at_both_ends_of_a_finely_drawn_curve_is_joined_and_the_curve_is_not():
    curve = chain(*((round(3 * math.cos(n / 200), 3), round(3 * math.sin(n / 200), 3)) for n in range(629)))
    plugs = find_plugs([*curve, ((-2.9, 0), (2.9, 0))])
    assert len(plugs) == 2
    assert sealed([*curve, ((-2.9, 0), (2.9, 0)), *plugs], (0, 1))


def test_many_finely_drawn_outlines_are_each_closed():
    def outline(x):
        return chain(*((round(x + math.cos(n / 40), 3), round(math.sin(n / 40), 3)) for n in range(251)))

    assert len(find_plugs([wall for x in range(0, 500, 5) for wall in outline(x)])) == 100


@pytest.mark.parametrize("seed", range(150))
def test_a_sloppily_drawn_room_ends_up_sealed(seed):
    random = Random(seed)
    sides = random.randint(3, 8)
    turns = [2 * math.pi * (n + random.uniform(0, 0.3)) / sides for n in range(sides)]
    corners = [(20 * math.cos(turn), 20 * math.sin(turn)) for turn in turns]
    walls = []
    for a, b in pairwise([*corners, corners[0]]):
        # One end stops short and the other may run on, which makes both end-to-end and end-to-side gaps.
        shares = random.uniform(0.01, 0.24), random.choice((-random.uniform(0, 0.24), random.uniform(0, 4)))
        along = [(b[axis] - a[axis]) / math.dist(a, b) for axis in (0, 1)]
        ends = zip((a, b), shares, strict=True)
        walls.append(tuple((round(x + by * along[0], 3), round(y + by * along[1], 3)) for (x, y), by in ends))
    random.shuffle(walls)
    plugs = find_plugs(walls)
    assert not sealed(walls, (0, 0))
    assert sealed(walls + plugs, (0, 0))
    assert all(math.dist(*plug) < 0.51 for plug in plugs)


def test_a_heap_of_walls_is_imported_with_a_warning():
    random = Random(0)
    heap = [[(random.random() / 3, random.random() / 3) for _ in "ab"] for _ in range(1_500)]
    assert "Gaps between walls were not closed" in told(uvtt(*heap))
