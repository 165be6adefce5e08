"""The things that a trigger names, and the filling in of its placeholders for them."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from companion.engine import Scene
from protocol.base import Json
from protocol.notices.parts import HIDEABLE
from protocol.scene import LISTS
from protocol.triggers import PLACEHOLDER, SUBJECT_KINDS, CommandAction, Trigger, WhisperAction

_FIELDS = {
    **dict.fromkeys(("token", "tokens", "totals", "target", "observer"), "token"),
    "subject": HIDEABLE,
    "object": "object or secret door",
    "stairs": "object",
    "wall": "door",
    "toward": "token or object",
    "thing": "token, light or zone",
    "ids": "thing",
}
_TESTS: dict[str, Callable[[Scene, str], bool]] = {
    HIDEABLE: Scene.can_be_perceived,
    "object or secret door": lambda scene, id: scene.can_be_perceived(id) and id not in scene.tokens,
    "token, object, wall or light": lambda scene, id: scene.kind_of(id) in ("tokens", "objects", "walls", "lights"),
    "token or object": lambda scene, id: scene.kind_of(id) in ("tokens", "objects"),
    "token, light or zone": lambda scene, id: scene.kind_of(id) in ("tokens", "lights", "zones"),
    "door": lambda scene, id: id in scene.walls and scene.walls[id].door is not None,
    "thing": lambda scene, id: scene.kind_of(id) is not None,
}
_REQUIRED = {
    kind: {n for n, field in model.model_fields.items() if field.is_required()} for kind, model in LISTS.items()
}


class Mention(NamedTuple):
    """An id that a trigger needs, where it says so, and what kind of thing it must be."""

    id: str
    field: str
    what: str

    def is_in(self, scene: Scene) -> bool:
        return _TESTS[self.what](scene, self.id) if self.what in _TESTS else self.id in scene.lists[f"{self.what}s"]


def mentions(trigger: Trigger) -> list[Mention]:
    """All that must be in the scene for it to work. Placeholders, and what it puts there itself, are left out."""
    when = trigger.when
    made: set[str] = set()
    kinds = {"zone": "zone", "observer": "token", "subject": SUBJECT_KINDS.get(when.event, "token")}
    found = [Mention(id, f"when.{field}", what) for field, what in kinds.items() if (id := getattr(when, field))]
    for number, action in enumerate(trigger.do):
        if isinstance(action, CommandAction):
            needed = (mention for mention in needed_by(action) if mention.id not in made)
            found += [mention._replace(field=f"do[{number}].{mention.field}") for mention in needed]
            made.update(patch["id"] for _, patch in patches_in(action))
        elif isinstance(action, WhisperAction):
            readers = (id for id in action.tokens or () if id not in made and not PLACEHOLDER.fullmatch(id))
            found += [Mention(id, f"do[{number}].tokens", "token") for id in readers]
    return found


def needed_by(action: CommandAction) -> list[Mention]:
    """What a command names. An entry of `put` that is not a whole thing must change one that exists."""
    named = [Mention(id, field, _FIELDS[field]) for field, id in ids_in(action)]
    partial = ((kind, patch) for kind, patch in patches_in(action) if not patch.keys() >= _REQUIRED[kind])
    named += [Mention(patch["id"], kind, kind[:-1]) for kind, patch in partial]
    return [mention for mention in named if not PLACEHOLDER.fullmatch(mention.id)]


def ids_in(action: CommandAction) -> Iterator[tuple[str, str]]:
    """Each field and id by which a command other than `put` names a thing."""
    for field, value in (action.model_extra or {}).items() if action.type != "put" else ():
        if field in _FIELDS and value:
            yield from ((field, id) for id in ([value] if isinstance(value, str) else value))


def patches_in(action: CommandAction) -> Iterator[tuple[str, Json]]:
    """Each list and entry of a `put`."""
    for kind, patches in (action.model_extra or {}).items() if action.type == "put" else ():
        yield from ((kind, patch) for patch in patches or ())


def aimed(action: CommandAction | WhisperAction, one: Callable[[str], str], members: list[str]) -> Json:
    """The command with ids in place of placeholders. `one` gives a placeholder's value, and `members` the group."""

    def single(id: str) -> str:
        return one(found[1]) if (found := PLACEHOLDER.fullmatch(id)) else id

    def several(id: str) -> list[str]:
        return members if id == "{group}" else [single(id)]

    def filled(field: str, value: Any) -> Any:
        if action.type == "put" and isinstance(value, list):
            return [patch | {"id": id} for patch in value for id in several(patch["id"])]
        if field == "totals" and value:
            return {id: total for each, total in value.items() for id in several(each)}
        if not isinstance(value, str | list) or (field not in _FIELDS and field != "group"):
            return value
        if isinstance(value, str):
            return single(value)
        return list(dict.fromkeys(id for each in value for id in several(each)))

    return {field: filled(field, value) for field, value in action.plain().items()}
