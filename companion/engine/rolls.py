"""Dice in a scene: made when first needed, from the GM's queue or the scene's secret, and then stored."""

import math
from dataclasses import dataclass

from companion.engine.turn import Turn
from companion.rules.dice import KeyedDice
from protocol.scene import Token

_SPOT = 5
"""A place nearer than this to an earlier try is the same spot, as is any in the same square of this side."""
_SPOTS_KEPT = 16


@dataclass(frozen=True, slots=True)
class StoredDice:
    """One roller's dice against one subject. A new occasion replaces the last one's rolls."""

    turn: Turn
    roller: str
    subject: str
    action: str
    occasion: str

    def made(self, kind: str) -> bool:
        stored = self.turn.scene.tables["rolls"].get((self.roller, self.subject, self.action, kind))
        return stored is not None and stored[0] == self.occasion

    def roll(self, kind: str, sides: int, count: int = 1) -> tuple[int, ...]:
        scene, key = self.turn.scene, (self.roller, self.subject, self.action, kind)
        stored = scene.tables["rolls"].get(key)
        if stored and stored[:2] == [self.occasion, sides] and len(stored[2]) >= count:
            return tuple(stored[2][:count])
        faces = list(stored[2]) if stored and stored[:2] == [self.occasion, sides] else []
        queued = scene.play.get("queued", [])
        # A face that this die cannot show waits for one that can, as refusing would tell a player that a roll was due.
        while len(faces) < count and queued and queued[0] <= sides:
            faces.append(queued[0])
            queued = queued[1:]
            self.turn.set("play", "queued", queued)
        faces += KeyedDice(scene.secret, (*key[:3], self.occasion)).roll(kind, sides, count)[len(faces) :]
        self.turn.set("rolls", key, [self.occasion, sides, faces])
        return tuple(faces)


def occasion(turn: Turn, token: Token, action: str) -> str:
    """Names one try at an action. Each of the GM's is new; a player's is new only from a new spot, or by leave."""
    tries = turn.scene.tables["tries"]
    if turn.actor.gm:
        number = tries.get((token.id, action), 0) + 1
        turn.set("tries", (token.id, action), number)
        return str(number)
    leave = f"{turn.scene.play.get('allowed', 0)}.{tries.get((token.id, 'allowed'), 0)}"
    given, spots = tries.get((token.id, f"{action} spots")) or (leave, [])
    spots = spots if given == leave else []
    spot = next((spot for spot in spots if math.dist(spot, token.at) < _SPOT), None)
    if spot is None:
        spot = list(token.at)
        turn.set("tries", (token.id, f"{action} spots"), [leave, [*spots[1 - _SPOTS_KEPT :], spot]])
    return f"{leave}@{int(spot[0] // _SPOT)},{int(spot[1] // _SPOT)}"


def own_dice(turn: Turn, token: Token, action: str) -> StoredDice:
    """Dice for a new try at an action."""
    return StoredDice(turn, token.id, "", action, occasion(turn, token, action))
