"""Bringing a scene that is being played up to date with a changed map.

Only what differs between the two imports is sent, so whatever else the GM or the players did stays as it is.
"""

import base64
import hashlib
from collections import Counter
from collections.abc import Container, Iterable, Mapping
from typing import Any

from protocol.base import Json, Model, Point
from protocol.errors import Refusal, validate
from protocol.scene import LISTS, Document, Token, Wall

_HEADER = {"name", "width", "height", "grid", "ambient", "daylight"}
_PLACES = {"a", "b", "at", "polygon", "holes"}
_KINDS = {model: kind for kind, model in LISTS.items()}


def same_map(earlier: Document, fresh: Document) -> bool:
    """Whether an import is a version of an earlier one, and not another map whose file has the same name."""
    before, after = ({wall.id for wall in scene.walls} for scene in (earlier, fresh))
    if not before or not after:
        return (earlier.width, earlier.height) == (fresh.width, fresh.height)
    return 4 * len(before & after) >= min(len(before), len(after))


def refresh_commands(
    earlier: Document, fresh: Document, present: Container[str], ruleset: str | None = None
) -> list[Json]:
    """The commands, for a `batch`, that carry the changes from `earlier` to `fresh` into the played scene.

    `present` holds the ids now in the scene. If it maps them to the things themselves, a field changed both in
    play and in the file keeps its played value, and the game moves with a map whose corner has moved.
    `ruleset` is the scene's, if it may have changed since the import.
    """
    gone: set[str] = set()
    for kind in LISTS.keys() - {"tokens"}:
        kept = {thing.id for thing in getattr(fresh, kind)}
        gone.update(thing.id for thing in getattr(earlier, kind) if thing.id not in kept and thing.id in present)

    patches: dict[str, dict[str, Json]] = {kind: {} for kind in LISTS}
    for kind in LISTS:
        before = {thing.id: thing for thing in getattr(earlier, kind)}
        for thing in getattr(fresh, kind):
            old = before.get(thing.id)
            if old is None and (thing.id not in present or thing.id in gone):
                patches[kind][thing.id] = _addition(thing, fresh.ruleset, ruleset or earlier.ruleset)
            elif old is not None and old != thing and kind != "tokens" and thing.id in present:
                played = present[thing.id] if isinstance(present, Mapping) else None
                if patch := _change(old, thing, played):
                    patches[kind][thing.id] = patch
    if isinstance(present, Mapping) and (shift := _shift(earlier, fresh)):
        _carry_along(patches, (thing for id, thing in present.items() if id not in gone), fresh, shift)
    put = {kind: [{"id": id, **patch} for id, patch in by_id.items()] for kind, by_id in patches.items() if by_id}

    header = difference(*(scene.model_dump(mode="json", include=_HEADER) for scene in (earlier, fresh)))
    if (asset := _asset(fresh)) and asset != _asset(earlier):
        header["image"] = {"asset": asset}
    commands = {"set-scene": header, "remove": {"ids": sorted(gone)} if gone else {}, "put": put}
    return [{"type": type, **fields} for type, fields in commands.items() if fields]


def _shift(earlier: Document, fresh: Document) -> Point | None:
    """How far most of the walls have moved as one, as they do when a map is cropped anew."""
    before = {wall.id: wall for wall in earlier.walls}
    moves = Counter(
        (round(end[0] - was[0], 3), round(end[1] - was[1], 3))
        for wall in fresh.walls
        if (old := before.get(wall.id))
        for end, was in ((wall.a, old.a), (wall.b, old.b))
    )
    for move, ends in moves.most_common(1):
        if any(move) and ends > max(moves.total() / 2, 4):
            return move
    return None


def _carry_along(patches: dict[str, dict[str, Json]], played: Iterable[Any], fresh: Document, shift: Point) -> None:
    """Move the tokens, and whatever else the file does not place, so that they keep their spots among the walls."""

    def moved(place: Any) -> Any:
        if place and not isinstance(place[0], tuple):
            return [round(place[0] + shift[0], 3), round(place[1] + shift[1], 3)]
        return [moved(part) for part in place]

    filed = {thing.id: thing for kind in LISTS.keys() - {"tokens"} for thing in getattr(fresh, kind)}
    for thing in played:
        by_id = patches[_KINDS[type(thing)]]
        for key in _PLACES.intersection(type(thing).model_fields).difference(by_id.get(thing.id, ())):
            if (place := getattr(thing, key)) and place != getattr(filed.get(thing.id), key, None):
                by_id.setdefault(thing.id, {})[key] = moved(place)


def _addition(thing: Model, written_for: str, ruleset: str) -> Json:
    if isinstance(thing, Token) and written_for != ruleset:
        aside = {**thing.other_systems, written_for: thing.stats}
        stats = aside.pop(ruleset, {})
        thing = thing.model_copy(update={"stats": stats, "other_systems": {k: v for k, v in aside.items() if v}})
    return thing.plain()


def _change(old: Model, new: Model, played: object) -> Json:
    before, after = old.model_dump(mode="json"), new.model_dump(mode="json")
    changed = {key: value for key, value in after.items() if value != before[key]}
    if isinstance(old, Wall) and isinstance(new, Wall):
        if old.door and new.door and not isinstance(played, Wall):
            changed.pop("door", None)  # It may have been opened in play.
        if old.door and not new.door:
            changed |= {"door": None, "secret": False}
    if not isinstance(played, type(old)):
        return {**difference(before, before | changed), **{k: v for k, v in changed.items() if v == before[k]}}

    now = played.model_dump(mode="json")
    no_longer_a_door = {"door", "secret"} if changed.get("door", "") is None else set()
    merged = now | {key: value for key, value in changed.items() if now[key] == before[key] or key in no_longer_a_door}
    try:
        validate(type(old), merged)
    except Refusal:
        return {}  # The two edits contradict each other, and the GM's stands.
    return difference(now, merged)


def difference(before: Json, after: Json) -> Json:
    """The JSON Merge Patch that turns `before` into `after`."""
    patch: dict[str, Any] = {key: None for key in before if key not in after}
    for key, value in after.items():
        old = before.get(key)
        if value != old:
            patch[key] = difference(old, value) if isinstance(old, dict) and isinstance(value, dict) else value
    return patch


def _asset(scene: Document) -> str | None:
    if scene.image and scene.image.data:
        return hashlib.sha256(base64.b64decode(scene.image.data)).hexdigest()
    return scene.image.asset if scene.image else None
