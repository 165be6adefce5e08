"""What a set of tokens knows, as pure functions of the scene. Everything that reaches a player is read here.

The rule to keep: a value may depend only on these tokens' own state, their levels, their memories, and things that
they perceive at this moment.
"""

import hashlib
import math
from collections.abc import Iterable

from companion.engine import Scene, knowledge
from companion.engine.journal import CLARITY_SHIFT, LEVEL
from companion.engine.stage import eye_height, group_of, nearest
from companion.engine.state import Memory
from companion.rules.model import LEVEL_NAMES, Clarity, Level
from companion.rules.system import ARMS_LENGTH
from protocol.base import Json
from protocol.scene import Token, Wall

_GM_ONLY = ("tags", "notice", "dice", "other_systems")
_PUBLIC_HEADER = {"id", "name", "width", "height", "grid"}


class Vantage:
    """The knowledge of some tokens in play. Make a new one when they, or their groups, change."""

    def __init__(self, scene: Scene, tokens: Iterable[str]) -> None:
        self.scene = scene
        self.own = sorted(id for id in tokens if not scene.tokens[id].staged)
        self.slots = [scene.slots[id] for id in self.own]
        self.groups = knowledge.group_keys(scene.tokens[id] for id in self.own)
        self.cast = [(id, scene.slots[id], scene.tokens[id].group, scene.tokens[id].bystander) for id in self.own]
        self._handles: dict[str, str] = {}

    def is_ally(self, id: str) -> bool:
        token = self.scene.tokens.get(id)
        return token is not None and not token.staged and group_of(token) in self.groups

    def name_for(self, id: str) -> str:
        """What these tokens know a thing by: its id in their own groups, and otherwise an opaque handle."""
        if self.is_ally(id):
            return id
        if id not in self._handles:
            digest = hashlib.blake2b(id.encode(), key=self.scene.secret[:64], digest_size=8, person=b"handle")
            self._handles[id] = f"~{digest.hexdigest()}"
        return self._handles[id]

    def status(self) -> Json:
        header = self.scene.header
        status = {key: value for key, value in header.plain().items() if key in _PUBLIC_HEADER}
        status["ruleset"] = header.ruleset
        if header.label:
            status["name"] = header.label
        if header.image and header.image.shared:
            status["image"] = header.image.plain()
        if self.trusted():
            status["options"] = {"trust_totals": True}
        if round := self.scene.play.get("round"):
            status["round"] = round
        return status

    def trusted(self) -> bool:
        return bool(self.scene.stage.system.options.trust_totals)

    def known_ids(self) -> set[str]:
        """Everything that `creature` or `found` may have an entry for."""
        scene, owners = self.scene, {*self.own, *self.groups}
        perceived = scene.journal.cells[self.slots].max(axis=0, initial=0).nonzero()[0].tolist()
        remembered = (subject for owner, subject in scene.memories if owner in owners)
        return {*self.own, *remembered, *(id for slot in perceived if (id := scene.journal.ids[slot]))}

    def creature(self, id: str) -> Json | None:
        scene, token = self.scene, self.scene.tokens.get(id)
        if token and self.is_ally(id):
            return self._mine(token) if id in self.own else _ally(token)
        cell = 0
        if token:
            column, cells = scene.slots[id], scene.journal.cells
            cell = max((cells.item(slot, column) for slot in self.slots), key=_by_level, default=0)
        level = cell & LEVEL
        if token and level == Level.SEEN:
            entry = knowledge.public_face(token, cell) | _place(token)
        else:
            memories = [m for own in self.own if (m := scene.memories.get((own, id))) and m.kind == "tokens"]
            if not level and not memories:
                return None
            entry = _recalled(memories)
            if token and level == Level.LOCATED:
                entry |= _place(token)
        if cell >> CLARITY_SHIFT:
            entry["clarity"] = Clarity(cell >> CLARITY_SHIFT).name.lower()
        return {"id": self.name_for(id), **entry, "level": LEVEL_NAMES[level or Level.AWARE]}

    def level(self, observer: str, subject: str) -> str:
        """An entry of `awareness`, which lists creatures outside these tokens' groups."""
        if self.scene.tokens[observer].bystander or self.is_ally(subject):
            return "unaware"
        if subject in self.scene.tokens:
            return LEVEL_NAMES[self.scene.level(observer, subject)]
        memory = self.scene.memories.get((observer, subject))
        return "aware" if memory and memory.kind == "tokens" else "unaware"

    def found(self, id: str, kind: str) -> Json | None:
        """An object or secret door, as it was when last in view."""
        for group in self.groups:
            memory = self.scene.memories.get((group, id))
            if memory and memory.kind == kind and memory.face and (kind == "objects" or "secret" in memory.face):
                return {"id": self.name_for(id), **memory.face}
        return None

    def doors(self, slot: int) -> list[str]:
        """The doors that one token sees, or could touch."""
        scene, stage = self.scene, self.scene.stage
        conscious, doors = stage.profiles[slot].creature.conscious, []
        for id, packed in stage.space.doors_in_line(slot) if conscious else ():
            wall, view = scene.walls[id], stage.view_of_point(slot, packed)[1]
            evident = not wall.secret or wall.door == "open" or any(knowledge.knows(scene, g, id) for g in self.groups)
            if evident and (view.level is Level.SEEN or can_touch(stage.token(slot), wall)):
                doors.append(id)
        return doors

    def door(self, id: str, in_view: bool) -> Json | None:
        found = self.found(id, "walls")
        if not in_view:
            return found
        return (found or {"id": self.name_for(id)}) | knowledge.door_face(self.scene.walls[id])

    def _mine(self, token: Token) -> Json:
        entry = {key: value for key, value in self.scene.describe(token).items() if key not in _GM_ONLY}
        if "hide" in entry and self.scene.stage.system.secret_rolls:
            entry["hide"] = True
        return entry | {"level": "seen", "mine": True}


def can_touch(token: Token, wall: Wall) -> bool:
    """Whether any part of a door is within arm's length. One with no top or bottom is at every height."""
    below = 0 if wall.bottom is None else wall.bottom - token.elevation - eye_height(token)
    above = 0 if wall.top is None else token.elevation - wall.top
    flat = math.dist(token.at, nearest(wall.a, wall.b, token.at))
    return math.hypot(flat, max(below, above, 0)) - token.size / 2 <= ARMS_LENGTH


def _by_level(cell: int) -> tuple[int, int]:
    return cell & LEVEL, cell


def _place(token: Token) -> Json:
    return {"at": list(token.at), "elevation": token.elevation} if token.elevation else {"at": list(token.at)}


def _ally(token: Token) -> Json:
    entry = {"id": token.id, "group": token.group, **knowledge.public_face(token), **_place(token), "level": "seen"}
    return entry | {"name": token.name} if token.name else entry


def _recalled(memories: list[Memory]) -> Json:
    entry: Json = {}
    for memory in sorted(memories, key=lambda memory: memory.stamp):
        entry |= memory.face or {}
        if memory.at:
            entry["at"] = memory.at
    return entry
