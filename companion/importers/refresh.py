"""Bringing a scene that is being played up to date with a changed map.

Only what differs between the two imports is sent, so whatever else the GM or the players did stays as it is.
"""

import base64
import hashlib
from collections.abc import Container, Mapping
from typing import Any

from protocol.base import Json, Model
from protocol.errors import Refusal, validate
from protocol.scene import LISTS, Document, Token, Wall

_HEADER = {"name", "width", "height", "grid", "ambient", "daylight"}


def refresh_commands(
    earlier: Document, fresh: Document, present: Container[str], ruleset: str | None = None
) -> list[Json]:
    """The commands, for a `batch`, that carry the changes from `earlier` to `fresh` into the played scene.

    `present` holds the ids now in the scene. If it maps them to the things themselves, a field changed both in
    play and in the file keeps its played value. `ruleset` is the scene's, if it may have changed since the import.
    """
    gone: set[str] = set()
    for kind in LISTS.keys() - {"tokens"}:
        kept = {thing.id for thing in getattr(fresh, kind)}
        gone.update(thing.id for thing in getattr(earlier, kind) if thing.id not in kept and thing.id in present)

    put: Json = {}
    for kind in LISTS:
        before = {thing.id: thing for thing in getattr(earlier, kind)}
        for thing in getattr(fresh, kind):
            old = before.get(thing.id)
            if old is None and (thing.id not in present or thing.id in gone):
                put.setdefault(kind, []).append(_addition(thing, fresh.ruleset, ruleset or earlier.ruleset))
            elif old is not None and old != thing and kind != "tokens" and thing.id in present:
                played = present[thing.id] if isinstance(present, Mapping) else None
                if patch := _change(old, thing, played):
                    put.setdefault(kind, []).append({"id": thing.id, **patch})

    header = _difference(*(scene.model_dump(mode="json", include=_HEADER) for scene in (earlier, fresh)))
    if (asset := _asset(fresh)) and asset != _asset(earlier):
        header["image"] = {"asset": asset}
    commands = {"set-scene": header, "remove": {"ids": sorted(gone)} if gone else {}, "put": put}
    return [{"type": type, **fields} for type, fields in commands.items() if fields]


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
        return {**_difference(before, before | changed), **{k: v for k, v in changed.items() if v == before[k]}}

    now = played.model_dump(mode="json")
    no_longer_a_door = {"door", "secret"} if changed.get("door", "") is None else set()
    merged = now | {key: value for key, value in changed.items() if now[key] == before[key] or key in no_longer_a_door}
    try:
        validate(type(old), merged)
    except Refusal:
        return {}  # The two edits contradict each other, and the GM's stands.
    return _difference(now, merged)


def _difference(before: Json, after: Json) -> Json:
    """The JSON Merge Patch that turns `before` into `after`."""
    patch: dict[str, Any] = {key: None for key in before if key not in after}
    for key, value in after.items():
        old = before.get(key)
        if value != old:
            patch[key] = _difference(old, value) if isinstance(old, dict) and isinstance(value, dict) else value
    return patch


def _asset(scene: Document) -> str | None:
    if scene.image and scene.image.data:
        return hashlib.sha256(base64.b64decode(scene.image.data)).hexdigest()
    return scene.image.asset if scene.image else None
