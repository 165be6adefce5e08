"""What one command did to one scene, in the forms that the store and the views want."""

from functools import cached_property
from typing import Any, NamedTuple

from companion.engine.journal import LEVEL, PAIRS, Record
from companion.engine.scene import Scene
from companion.engine.stage import only_moved
from companion.engine.state import Row, entry
from protocol.base import Json


class Notice(NamedTuple):
    """Something that happened. `event` is the GM's form; views decide who else gets what of it."""

    event: Json
    tokens: frozenset[str] = frozenset()
    """The tokens whose seats are entitled to it."""
    context: Json = {}
    """What a view needs to tell it to those seats, as things stood at the time."""


class Delta:
    """Read it before the scene's next command."""

    def __init__(self, scene: Scene, records: list[Record], notices: list[Notice]) -> None:
        self.scene = scene
        self.notices = notices
        self.patches: list[Record] = []
        self.changed: dict[str, dict[Any, tuple[Any, Any]]] = {}
        """The first and last value of each key that was set."""
        for record in records:
            kind, key, before, after = record
            if kind == PAIRS:
                self.patches.append(record)
            else:
                table = self.changed.setdefault(kind, {})
                table[key] = (table[key][0] if key in table else before, after)
        tokens = self.changed.get("tokens", {})
        self.edited: set[str] = {id for id, change in tokens.items() if not only_moved(*change)}
        """Tokens that changed in more than their place."""
        self.moved: set[str] = tokens.keys() - self.edited

    def row(self) -> Row:
        row = [entry(kind, key, after) for kind, table in self.changed.items() for key, (_, after) in table.items()]
        return row + [entry(PAIRS, patch.key, patch.after) for patch in self.patches]

    @cached_property
    def shifts(self) -> dict[str, dict[str, int]]:
        """By observer and subject, the earlier level of each changed cell of a held token or of something hidden."""
        if not self.patches:
            return {}
        stage, slots = self.scene.stage, self.scene.slots
        stage.catch_up()
        return self.earlier_levels(stage.held, [slots[id] for id in self.changed.get("hides", ()) if id in slots])

    def earlier_levels(self, observers: Any, subjects: list[int]) -> dict[str, dict[str, int]]:
        """The same for a mask of observers, and for hidden things and these other subjects."""
        ids, watched = self.scene.journal.ids, self.scene.stage.hidden
        if subjects:
            watched = watched.copy()
            watched[subjects] = True
        found: dict[str, dict[str, int]] = {}
        for _, (rows, columns), before, _ in self.patches:
            kept = (observers[rows] | watched[columns]).nonzero()[0]
            for row, column, cell in zip(
                rows[kept].tolist(), columns[kept].tolist(), before[kept].tolist(), strict=True
            ):
                if row != column and (observer := ids[row]) and (subject := ids[column]):
                    found.setdefault(observer, {}).setdefault(subject, cell & LEVEL)
        return found
