"""What happened in a step or a command, in the terms that triggers ask about. Only what some trigger asks for."""

import itertools
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from companion.automation.index import ANYONE, TriggerIndex, keys_of, spot_of, tags_of
from companion.engine import STEP, CommandContext, NetChanges, Scene, StepReport, group_of, nearest, only_moved
from companion.rules.model import LEVEL_NAMES
from protocol.base import Point
from protocol.notices import Detection
from protocol.scene import LISTS, Token, Zone
from protocol.telling import Notice

_SLACK = 0.002
"""Places are rounded to thousandths of a foot."""


class Occurrence(NamedTuple):
    """Its token is as it was at the time, whatever other triggers have done since."""

    event: str
    token: Token | None = None
    """The token concerned: the mover or the observer."""
    subject: str | None = None
    name: str | None = None
    """The zone that was crossed, or the name of a custom event or an effect."""
    state: str | None = None
    """The level reached, a door's new state, a guard's alert or the GM's verdict."""
    closing: tuple[float, float] = (0, 0)
    """For `came-within`: the distance before the step, and the least during it."""
    notice: Notice | None = None
    """The event, if the engine told of it."""
    hiding: bool = False
    """For `creature-noticed`: the creature is hiding, so that there was no such event."""


def occurrences(ctx: CommandContext, index: TriggerIndex, news: StepReport, changes: NetChanges) -> list[Occurrence]:
    """In an order that depends only on the game: changes, light, the engine's events, and then levels."""
    scene, events, found = ctx.scene, index.events, []
    for kind, changed in sorted(changes.tables.items()):
        for id, (before, after) in sorted(changed.items()) if kind in LISTS and kind != "triggers" else ():
            found += _of_change(ctx, index, kind, id, before, after, id in news.jumped)
    if "scene-changed" in events:
        settings = [changes.of(scene.settings).get(""), changes.of(scene.counters).get("round")]
        found[:0] = [Occurrence("scene-changed") for change in settings if change and change[0] is not change[1]]
    if news.relit and "light-changed" in events:
        found += _of_light(scene, index, news.relit, changes)
    found += [_of_notice(scene, notice) for notice in news.notices if notice.type in events]
    if news.noticed_hiding and "creature-noticed" in events:
        found += _of_hiders(scene, news)
    if changes.levels and ("first-sight" in events or "awareness-changed" in events):
        found += _of_levels(scene, index, changes)
    return found


def _of_change(
    ctx: CommandContext, index: TriggerIndex, kind: str, id: str, before: Any, after: Any, jumped: bool
) -> list[Occurrence]:
    scene, events = ctx.scene, index.events
    if before is after:
        return []
    if after is None:
        return [Occurrence("things-removed", subject=id)]
    found = []
    if before and kind == "tokens" and before.at != after.at and not (before.staged or after.staged):
        if "token-moved" in events:
            found.append(Occurrence("token-moved", after))
        if not index.movers.keys().isdisjoint(keys_of(after)):
            found += _of_step(scene, index, before.at, after, jumped)
    if before and kind == "walls" and before.door and after.door and before.door != after.door:
        opener = scene.tokens.get(min(ctx.actor.tokens, default=""))
        found.append(Occurrence("door-changed", opener, id, state=after.door))
    if "things-changed" in events and not only_moved(before, after):
        found.append(Occurrence("things-changed", subject=id))
    return found


def _of_notice(scene: Scene, notice: Notice) -> Occurrence:
    fields = vars(notice)
    token, subject = (
        scene.tokens.get(fields.get(notice.token_field or "") or ""),
        fields.get(notice.subject_field or ""),
    )
    state = fields.get("level") or fields.get("alert") or fields.get("verdict")
    return Occurrence(notice.type, token, subject, fields.get("name"), state, notice=notice)


def _of_hiders(scene: Scene, news: StepReport) -> Iterator[Occurrence]:
    """One for each group and hider. The token concerned is the one that found it, and not an ally whom that told."""
    finds = {
        (group_of(scene.tokens[each.observer]), each.subject): each
        for each in reversed(news.notices)
        if isinstance(each, Detection) and each.level != "aware" and each.observer in scene.tokens
    }
    for observer, subject in news.noticed_hiding:
        find = finds.get((group_of(scene.tokens[observer]), subject))
        token = scene.tokens[find.observer if find else observer]
        level = LEVEL_NAMES[scene.awareness.level(token.id, subject)]
        yield Occurrence("creature-noticed", token, subject, state=level, notice=find, hiding=True)


def _of_light(scene: Scene, index: TriggerIndex, relit: list[str], changes: NetChanges) -> Iterator[Occurrence]:
    for id in sorted(set(relit)):
        token = scene.tokens.get(id)
        if token and index.awaits("light-changed", None, keys_of(token)):
            before = changes.of(scene.tokens).get(id, (token,))[0]
            if before and not before.staged:
                yield Occurrence("light-changed", token)


def _of_levels(scene: Scene, index: TriggerIndex, changes: NetChanges) -> Iterator[Occurrence]:
    watched = {*index.events.get("first-sight", ()), *index.events.get("awareness-changed", ())}
    shifts = scene.awareness.shifts(changes, (), None if None in watched else [*filter(None, watched)])
    for (observer, id), shift in sorted(shifts.items()):
        token = scene.tokens.get(observer)
        if not token or token.staged or token.bystander or scene.are_allies(token, id):
            continue
        if id in scene.tokens and scene.tokens[id].staged:
            continue
        keys = keys_of(token, tags_of(scene, id))
        for event, changed in (("awareness-changed", shift.was != shift.now), ("first-sight", shift.first_sight)):
            if changed and (index.awaits(event, id, keys) or index.awaits(event, None, keys)):
                yield Occurrence(event, token, id, state=LEVEL_NAMES[shift.now])


def _of_step(scene: Scene, index: TriggerIndex, start: Point, token: Token, jumped: bool) -> list[Occurrence]:
    """For a token that has just come from `start`. Anything longer than a step is a jump too, which crosses nothing."""
    (x, y), (to_x, to_y), radius = start, token.at, token.size / 2
    walked = not jumped and math.hypot(to_x - x, to_y - y) <= STEP + _SLACK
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
            keys = keys_of(token)
            if index.awaits("entered-zone", place, keys) or index.awaits("left-zone", place, keys):
                crossed += _crossings(scene, scene.zones[place], start, token.at, walked)
        elif place == ANYONE:
            subjects.update(_strangers(scene, index, token))
        elif place != token.id and index.awaits("came-within", place, keys_of(token, tags_of(scene, place))):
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
    inside = [zone.id in scene.awareness.zones_at(probe) for probe in probes]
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


def _strangers(scene: Scene, index: TriggerIndex, token: Token) -> Iterator[str]:
    reach = index.reach[ANYONE] + token.size / 2 + STEP + _SLACK
    for other in scene.tokens.values():
        near = math.dist(other.at, token.at) <= reach and group_of(other) != group_of(token)
        if near and index.awaits("came-within", None, keys_of(token, other.tags)):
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
    return Occurrence(
        "came-within", token, id, state=LEVEL_NAMES[scene.awareness.level(token.id, id)], closing=(before, least)
    )
