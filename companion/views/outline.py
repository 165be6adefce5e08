"""What a page draws, and the `outline` frames that carry it."""

from collections.abc import Container, Iterable
from dataclasses import dataclass

from companion.engine import Plan, Scene, SeenWall, explored
from companion.facts import Grade
from companion.geometry.ground import Ground
from companion.geometry.shapes import Canonical, Rings
from companion.views.knowledge import PlayerKnowledge
from protocol.base import Json


@dataclass(frozen=True, slots=True)
class LightsOutline:
    """One moment's, for those who see everything. Its frames share their rings with the geometry."""

    scene: str
    lights: dict[str, dict[str, Rings]]
    """By the id of each light or bearer."""

    def whole(self) -> Json:
        return self._frame(self.lights) | {"whole": True}

    def since(self, earlier: "LightsOutline") -> Json | None:
        """The frame for one who has the earlier outline, if anything differs."""
        before, now = earlier.lights, self.lights
        changed = [id for id, rings in now.items() if (was := before.get(id)) is not rings and was != rings]
        gone = sorted(before.keys() - now)
        return self._frame(changed) | {"gone": gone} if changed or gone else None

    def _frame(self, ids: Iterable[str]) -> Json:
        return {"type": "outline", "scene": self.scene, "lights": [{"id": id} | self.lights[id] for id in sorted(ids)]}


@dataclass(frozen=True, slots=True)
class PlayerOutline:
    """One moment's. Later commands do not change it.

    Its frames share their rings with it, and hold `visible` and `clear` as shapes, which the server encodes.
    """

    scene: str
    visible: Canonical
    clear: Canonical
    ground: Ground
    doors: list[tuple[str, SeenWall]]
    """Those out of view, each with its handle."""

    @classmethod
    def of(cls, scene: Scene, knowledge: PlayerKnowledge, plan: Plan, listed: Container[str]) -> "PlayerOutline":
        """`listed` are the doors that the snapshot has."""
        known = explored.known_doors(scene, plan, knowledge.groups)
        doors = [(knowledge.handle(door.id), door) for door in known if door.id not in listed]
        doors.sort(key=lambda entry: (entry[0], entry[1].a, entry[1].b, entry[1].door))
        visible, clear = (scene.awareness.sight_outline(knowledge.tokens, how) for how in (Grade.OBSCURED, Grade.CLEAR))
        return cls(scene.id, visible, clear, plan.ground, doors)

    def whole(self) -> Json:
        return self._in_sight() | {"explored": self.ground.rings, "doors": self._door_entries()}

    def since(self, earlier: "PlayerOutline") -> Json | None:
        """The frame for one who has the earlier outline, if anything differs."""
        news: Json = {}
        if (more := self.ground.beyond(earlier.ground)) is None:
            news["explored"] = self.ground.rings
        elif more:
            news["newly_explored"] = more
        if self.doors != earlier.doors and (doors := self._door_entries()) != earlier._door_entries():
            news["doors"] = doors
        same_sight = (self.visible.data, self.clear.data) == (earlier.visible.data, earlier.clear.data)
        return None if same_sight and not news else self._in_sight() | news

    def _in_sight(self) -> Json:
        return {"type": "outline", "scene": self.scene, "visible": self.visible, "clear": self.clear}

    def _door_entries(self) -> list[Json]:
        return [{"id": id, "a": list(door.a), "b": list(door.b), "door": door.door} for id, door in self.doors]
