"""Reading what happened out of the journal's records and the engine's notices. Only what some trigger asks for."""

from collections.abc import Iterator
from typing import Any

from companion.automation import steps
from companion.automation.index import Index, whos_of
from companion.automation.occurrence import Occurrence
from companion.engine import Happenings, Notice, Turn
from companion.engine.journal import EVER_SEEN, LEVEL, PAIRS, Record
from companion.engine.stage import only_moved
from companion.rules.model import LEVEL_NAMES
from protocol.scene import LISTS, Token

Changes = dict[tuple[str, str], tuple[Any, Any]]
"""By list and id, a thing's first and last value."""

_SUBJECT_FIELDS = {
    "trap-sprung": "object",
    "attack-made": "target",
    "creature-hid": "token",
    "creature-unhid": "token",
    "trigger-fired": "trigger",
    "trigger-failed": "trigger",
}


def changes_in(records: list[Record]) -> Changes:
    changes: Changes = {}
    for kind, key, before, after in records:
        if kind in LISTS or kind == "header" or (kind == "play" and key == "round"):
            changes[kind, key] = changes.get((kind, key), (before,))[0], after
    return changes


def occurrences(turn: Turn, index: Index, happenings: Happenings, changes: Changes) -> list[Occurrence]:
    """In an order that depends only on the game: changes, light, the engine's events, and then levels."""
    events, found = index.events, []
    for (kind, id), (before, after) in sorted(changes.items()) if len(changes) > 1 else changes.items():
        found += _of_change(turn, index, kind, id, before, after)
    if happenings.relit and "light-changed" in events:
        found += _of_light(turn, index, happenings.relit, changes)
    if happenings.notices:
        found += [_of_notice(turn, notice) for notice in happenings.notices if notice.event["type"] in events]
    if "first-sight" in events or "awareness-changed" in events:
        found += _of_levels(turn, index, happenings.records)
    return found


def _of_change(turn: Turn, index: Index, kind: str, id: str, before: Any, after: Any) -> list[Occurrence]:
    scene, events = turn.scene, index.events
    if kind == "triggers" or before is after:
        return []
    if kind not in LISTS:
        return [Occurrence("scene-changed")]
    if after is None:
        return [Occurrence("things-removed", subject=id)]
    found = []
    if before and kind == "tokens" and before.at != after.at and not (before.staged or after.staged):
        if "token-moved" in events:
            found.append(Occurrence("token-moved", after))
        if not index.movers.keys().isdisjoint(whos_of(after)):
            found += steps.along(scene, index, before.at, after)
    if before and kind == "walls" and before.door and after.door and before.door != after.door:
        opener = scene.tokens.get(min(turn.actor.tokens, default=""))
        found.append(Occurrence("door-changed", opener, id, state=after.door))
    if "things-changed" in events and not only_moved(before, after):
        found.append(Occurrence("things-changed", subject=id))
    return found


def _of_notice(turn: Turn, notice: Notice) -> Occurrence:
    event, kind = notice.event, notice.event["type"]
    facts = notice.context if kind == "custom" else event
    token = turn.scene.tokens.get(facts.get("observer") or facts.get("token", ""))
    subject = facts.get(_SUBJECT_FIELDS.get(kind, "subject"))
    return Occurrence(kind, token, subject, event.get("name"), event.get("level"), notice=notice)


def _of_light(turn: Turn, index: Index, relit: list[str], changes: Changes) -> Iterator[Occurrence]:
    for id in sorted(set(relit)):
        token = turn.scene.tokens.get(id)
        if token and index.awaits("light-changed", None, whos_of(token)):
            before = changes.get(("tokens", id), (token,))[0]
            if before and not before.staged:
                yield Occurrence("light-changed", token)


def _of_levels(turn: Turn, index: Index, records: list[Record]) -> list[Occurrence]:
    sights, shifts = index.events.get("first-sight", ()), index.events.get("awareness-changed", ())
    ids = turn.scene.journal.ids
    earlier: dict[tuple[int, int], int] = {}
    for kind, key, before, _ in reversed(records):
        if kind == PAIRS:
            for row, column, cell in zip(key[0].tolist(), key[1].tolist(), before.tolist(), strict=True):
                id = ids[column]
                if id in shifts or None in shifts or id in sights or None in sights:
                    earlier[row, column] = cell
    stage, cells, found = turn.stage, turn.scene.journal.cells, []
    for (row, column), was in earlier.items():
        token, subject, now = stage.things.get(row), stage.things.get(column), cells.item(row, column)
        if subject is None or not isinstance(token, Token) or token.bystander:
            continue
        whos = whos_of(token, subject.tags)
        for event, changed in (("awareness-changed", (was ^ now) & LEVEL), ("first-sight", now & ~was & EVER_SEEN)):
            wanted = changed and (index.awaits(event, subject.id, whos) or index.awaits(event, None, whos))
            if wanted and stage.groups[row] != stage.groups[column]:
                found.append((token.id, subject.id, event, LEVEL_NAMES[now & LEVEL]))
    tokens = turn.scene.tokens
    return [Occurrence(event, tokens[id], other, state=level) for id, other, event, level in sorted(found)]
