"""Dice that depend only on a secret and a key, so that no roll shifts another and none can be bought twice."""

import hashlib
from dataclasses import dataclass

import msgpack


@dataclass(frozen=True, slots=True)
class KeyedDice:
    """The same secret, key and kind always give the same faces."""

    secret: bytes
    key: tuple[str, ...]

    def roll(self, kind: str, sides: int, count: int = 1) -> tuple[int, ...]:
        # 64 bits a die makes the bias of the remainder negligible.
        stream = hashlib.shake_256(msgpack.packb([self.secret, self.key, kind, sides])).digest(8 * count)
        return tuple(int.from_bytes(stream[i : i + 8]) % sides + 1 for i in range(0, len(stream), 8))

    def made(self, kind: str) -> bool:
        return False
