"""Keeping the sentences that each reader is told, as the scene's `log`, and reading them back.

A line is stored as its reader got it, so it can hold no more than their updates did. Each reader has its own numbers.
"""

import itertools
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace

from companion.engine import GM_READER, Change, LogLine, Scene, UndoStep
from companion.views.changes import Difference, copied_json
from companion.views.knowledge import PlayerKnowledge
from protocol import limits
from protocol.base import Json
from protocol.notices import NOTICES

Told = dict[str | None, list[Json]]
"""Events by seat. The GM's are under None."""

_LEFT_OUT = ("line", "why", "missed", "listened", "noticed", "witnesses", "creatures", "rolls", "summary")
"""The bulky fields of events, which a line's words already give."""
_ROLES = ("observer", "subject", "token", "target")


def told_to_absent(scene: Scene, difference: Difference, present: Container[str | None]) -> Told:
    """What each seat that has no view hears of a command, as it would have if it had one."""
    holds, left = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
    gone = ((id, was) for id, (was, _) in difference.of(scene.holders).items() if id not in scene.tokens)
    for tokens, holders in ((holds, scene.holders.items()), (left, gone)):
        for id, seats in () if scene.header.preparing else holders:
            for seat in seats or ():
                tokens[seat].add(id)
    told: Told = {}
    for seat in sorted(seat for seat in holds.keys() | left.keys() if seat not in present):
        knowledge = PlayerKnowledge(scene, holds[seat], seat=seat)
        knowledge.addressed_as = left[seat].union(knowledge.tokens)
        if events := knowledge.told(difference.for_players):
            told[seat] = events
    return told


def write(scene: Scene, told: Told, now: float, link: object) -> tuple[Change, ...]:
    """Keep the lines among each reader's events. If the latest step to undo has this `link`, they go back with it."""
    added: list[Change] = []
    for seat, events in told.items():
        reader, most = (GM_READER, limits.GM_LOG) if seat is None else (seat, limits.PLAYER_LOG)
        first = scene.logged.get(reader, 0) + 1
        if not (lines := list(_lines(scene, events, LogLine(first, now, ""), for_gm=seat is None))[-most:]):
            continue
        for number, line in enumerate(lines, first):
            scene.log.set((reader, _key(number)), line)
            added.append(scene.changes[-1])
        scene.logged.set(reader, first + len(lines) - 1)
        if (excess := len(kept := scene.log.of(reader)) - most) > 0:
            for key in sorted(kept)[:excess]:
                scene.log.set((reader, key), None)
    if added and link is not None and scene.past and scene.past[-1].link is link:
        scene.add_undo_step(UndoStep("", tuple(added), link=link))
    return scene.take_changes()


def _key(number: int) -> str:
    """Keys sort as their numbers do."""
    return f"{number:09}"


def _lines(scene: Scene, events: Sequence[Json], blank: LogLine, *, for_gm: bool) -> Iterator[LogLine]:
    sentences: list[list[Json]] = []
    numbered: dict[int, list[Json]] = {}
    for event in events:
        if line := event.get("line"):
            if "text" in line:
                sentences.append(numbered.setdefault(line["number"], []))
            numbered[line["number"]].append(event)
    for told in sentences:
        why = told[0]["line"].get("why", [])
        if (more := len(why) - limits.LOG_REASONS) > 0:
            why = [*why[: limits.LOG_REASONS], f"And {more} more"]
        kept = ({name: each[name] for name in each if name not in _LEFT_OUT} for each in told[: limits.LOG_EVENTS])
        aside = for_gm and not any(_concerns_party(scene, each) for each in told)
        yield replace(blank, text=told[0]["line"]["text"], why=tuple(why), events=copied_json(tuple(kept)), aside=aside)


def _concerns_party(scene: Scene, event: Json) -> bool:
    if (kind := NOTICES.get(event["type"])) and kind.is_party_news(event):
        return True
    parts = (event, *event.get("noticed", ()), *event.get("rolls", ()))
    named = [each.get(role) for each in parts for role in _ROLES]
    return any(id in scene.tokens and scene.sides.in_party(id) for id in (*named, *event.get("followers", ())))


def read(scene: Scene, seat: str | None, limit: int, before: int | None = None, party: bool = False) -> list[Json]:
    """Newest first, as `log` gives them."""
    lines = scene.log.of(GM_READER if seat is None else seat)
    keys = (key for key in sorted(lines, reverse=True) if before is None or int(key) < before)
    return [
        {"scene": scene.id, "number": int(key), "update": line.update, "time": line.time, "text": line.text}
        | {"why": list(line.why), "events": list(copied_json(line.events))}
        for key in itertools.islice((key for key in keys if not (party and lines[key].aside)), limit)
        for line in [lines[key]]
    ]
