"""Naming things in a trigger's text as its reader knows them."""

import re
from collections.abc import Iterable

from companion.automation.occurrence import Occurrence
from companion.engine import Scene
from companion.views.changes import sorted_by_id
from companion.views.vantage import Vantage
from companion.wording import name_of
from protocol.base import Json
from protocol.triggers import PLACEHOLDER

_SENTENCE_START = re.compile(r"(?:^|[.!?]\s|\n)\s*$")


def glimpse(scene: Scene, vantage: Vantage | None, ids: Iterable[str]) -> Json:
    """The part of a snapshot that lists these things: a vantage's, or with None the GM's."""
    ids = set(ids)
    lists: dict[str, Iterable[Json | None]]
    if vantage is None:
        kinds = ("tokens", "objects", "walls")
        lists = {kind: [scene.tables[kind][id].plain() for id in ids if id in scene.tables[kind]] for kind in kinds}
    else:
        doors = {id for slot in vantage.slots for id in vantage.doors(slot)} if ids & scene.walls.keys() else set()
        lists = {
            "tokens": map(vantage.creature, ids),
            "objects": (vantage.found(id, "objects") for id in ids),
            "walls": (vantage.door(id, id in doors) for id in ids),
        }
    return {kind: sorted_by_id(filter(None, entries)) for kind, entries in lists.items()}


def fill(text: str, occurrence: Occurrence, scene: Scene, vantage: Vantage | None, kin: bool) -> str:
    """Replace the placeholders, and nothing else. `kin` says that the reader is of the token concerned's group."""
    token = occurrence.token

    def call(id: str | None) -> str:
        if id is None:
            return "something"
        if token and id == token.id and (kin or vantage is None):
            # By the occurrence, as the token may have left the scene since.
            return name_of({"tokens": [token.plain()]}, id)
        if vantage is None and id not in scene.slots and id not in scene.walls:
            return id
        return name_of(glimpse(scene, vantage, [id]), vantage.name_for(id) if vantage else id)

    def replace(found: re.Match[str]) -> str:
        if found[1] == "group" and token and token.group:
            name = token.group if kin or vantage is None else "others"
        else:
            name = call(occurrence.subject if found[1] == "subject" else token.id if token else None)
        return name[:1].upper() + name[1:] if _SENTENCE_START.search(text[: found.start()][-8:]) else name

    return PLACEHOLDER.sub(replace, text)
