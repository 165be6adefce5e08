"""What one step of a token crosses and comes near."""

import itertools
import math
from collections.abc import Iterator

from companion.automation.index import ANYONE, Index, spot_of, tags_of, whos_of
from companion.automation.occurrence import Occurrence
from companion.engine import Scene
from companion.engine.movement import STEP
from companion.engine.stage import group_of, nearest
from companion.rules.model import LEVEL_NAMES
from protocol.base import Point
from protocol.scene import Token, Zone

_SLACK = 0.002
"""Places are rounded to thousandths of a foot."""


def along(scene: Scene, index: Index, start: Point, token: Token) -> list[Occurrence]:
    """For a token that has just come from `start`. Anything longer than a step is a jump, which crosses nothing."""
    (x, y), (to_x, to_y), radius = start, token.at, token.size / 2
    walked = math.hypot(to_x - x, to_y - y) <= STEP + _SLACK
    boxes = index.boxes.near(token.at, radius + STEP + _SLACK)
    if not walked:
        boxes = list({*boxes, *index.boxes.near(start, radius + STEP + _SLACK)})
    if not boxes:
        return []
    left, right = (x - _SLACK, to_x + _SLACK) if x < to_x else (to_x - _SLACK, x + _SLACK)
    top, bottom = (y - _SLACK, to_y + _SLACK) if y < to_y else (to_y - _SLACK, y + _SLACK)
    crossed: list[tuple[float, str, str]] = []
    subjects: set[str] = set()
    for place, box in boxes:
        pad = 0 if place in scene.zones else radius
        if box[0] > right + pad or box[2] < left - pad or box[1] > bottom + pad or box[3] < top - pad:
            continue
        if not pad:
            whos = whos_of(token)
            if index.awaits("entered-zone", place, whos) or index.awaits("left-zone", place, whos):
                crossed += _crossings(scene, scene.zones[place], start, token.at, walked)
        elif place == ANYONE:
            subjects.update(_strangers(scene, index, token))
        elif place != token.id and index.awaits("came-within", place, whos_of(token, tags_of(scene, place))):
            subjects.add(place)
    if not crossed and not subjects:
        return []
    # At one spot, leaving a zone comes before entering the next.
    crossed.sort(key=lambda crossing: (crossing[0], crossing[1] != "left-zone", crossing[2]))
    found = [Occurrence(event, token, name=zone) for _, event, zone in crossed]
    return found + [near for id in sorted(subjects) if (near := _approach(scene, token, id, start, walked))]


def _crossings(scene: Scene, zone: Zone, start: Point, end: Point, walked: bool) -> Iterator[tuple[float, str, str]]:
    """How far along the step, and which way, it crosses the zone's edge."""
    cuts = sorted(set(_cuts(zone, start, end))) if walked else []
    if walked and not cuts:
        return
    between = [(a + b) / 2 for a, b in itertools.pairwise(cuts)]
    dx, dy = end[0] - start[0], end[1] - start[1]
    probes = [start, *((start[0] + dx * share, start[1] + dy * share) for share in between), end]
    inside = [zone.id in scene.stage.space.zones_at(probe) for probe in probes]
    for share, (was, now) in zip(cuts or [0], itertools.pairwise(inside), strict=True):
        if was != now:
            yield share, "entered-zone" if now else "left-zone", zone.id


def _cuts(zone: Zone, start: Point, end: Point) -> Iterator[float]:
    (x, y), dx, dy = start, end[0] - start[0], end[1] - start[1]
    slack = _SLACK / math.hypot(dx, dy)
    for ring in (zone.polygon, *zone.holes):
        for (ax, ay), (bx, by) in itertools.pairwise((*ring, ring[0])):
            side_a, side_b = (ax - x) * dy - (ay - y) * dx, (bx - x) * dy - (by - y) * dx
            if side_a * side_b <= 0 and side_a != side_b:
                share = ((ax - x) * (by - ay) - (ay - y) * (bx - ax)) / (side_a - side_b)
                if -slack <= share <= 1 + slack:
                    yield round(min(max(share, 0), 1), 6)


def _strangers(scene: Scene, index: Index, token: Token) -> Iterator[str]:
    reach = index.reach[ANYONE] + token.size / 2 + STEP + _SLACK
    for other in scene.tokens.values():
        near = math.dist(other.at, token.at) <= reach and group_of(other) != group_of(token)
        if near and index.awaits("came-within", None, whos_of(token, other.tags)):
            yield other.id


def _approach(scene: Scene, token: Token, id: str, start: Point, walked: bool) -> Occurrence | None:
    spot = spot_of(scene, id)
    if spot is None or (id in scene.tokens and scene.tokens[id].staged):
        return None
    at, elevation = spot
    closest = nearest(start, token.at, at) if walked else token.at
    before, least = (
        round(math.dist((*point, token.elevation), (*at, elevation)) - token.size / 2, 3) for point in (start, closest)
    )
    if least >= before:
        return None
    return Occurrence("came-within", token, id, state=LEVEL_NAMES[scene.level(token.id, id)], closing=(before, least))
