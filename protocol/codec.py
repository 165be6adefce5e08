"""The two encodings. They carry the same messages."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import msgpack
import pydantic_core

from protocol import limits
from protocol.bulk import unpack_with_pauses
from protocol.errors import Refusal


@dataclass(frozen=True, slots=True)
class Codec:
    """One websocket subprotocol."""

    name: str
    text: bool
    encode: Callable[[Any], bytes]
    _load: Callable[[Any], Any]

    @property
    def subprotocol(self) -> str:
        return f"companion.v1.{self.name}"

    def decode(self, frame: str | bytes) -> Any:
        """Read one frame, or raise a Refusal."""
        if isinstance(frame, str) and not self.text:
            raise Refusal("invalid", f"{self.subprotocol} takes binary frames, and this one is text.")
        try:
            return self._load(frame)
        except ValueError as error:
            raise Refusal("invalid", f"The frame is not valid {self.name}: {str(error) or 'bad format'}.") from None

    def decode_command(self, frame: str | bytes) -> Any:
        """The same for a client's. One that would take far more memory than its size suggests is refused first."""
        if len(frame) > limits.VALUES and _too_many_values(frame, self.text):
            raise Refusal("too-large", f"A frame may hold {limits.VALUES} values.")
        return self.decode(frame)


def _unpack(frame: bytes) -> Any:
    return msgpack.unpackb(frame) if len(frame) <= limits.FRAME else unpack_with_pauses(frame)


JSON = Codec("json", True, pydantic_core.to_json, partial(pydantic_core.from_json, allow_inf_nan=False))
MSGPACK = Codec("msgpack", False, msgpack.packb, _unpack)
CODECS = {codec.subprotocol: codec for codec in (MSGPACK, JSON)}


def check_plain(message: object) -> None:
    """Refuse a decoded frame that is too deep, or that holds a value which one encoding has and the other lacks."""
    level: list[Any] = [message]
    for _ in range(limits.NESTING + 1):
        below: list[Any] = []
        for value in level:
            kind = type(value)
            if kind is str or kind is bool or value is None:
                continue
            if kind is dict:
                below += value.values()
                if bytes in map(type, value):
                    raise Refusal("invalid", "A map's keys are text, not bytes.")
            elif kind is list:
                below += value
            elif not (math.isfinite(value) if kind is float else kind is int and -(2**63) <= value < 2**63):
                raise Refusal("invalid", f"{_locate(message, value)}: not text, a finite number or a 64-bit integer.")
        if not below:
            return
        level = below
    raise Refusal("too-large", f"A command may nest {limits.NESTING} deep.")


def _locate(message: object, wanted: object) -> str:
    """The path of a value, in the style of validation errors."""
    places: deque[tuple[str, object]] = deque([("", message)])
    while True:
        path, value = places.popleft()
        if value is wanted:
            return path.lstrip(".") or "The frame"
        if isinstance(value, dict):
            places += ((f"{path}.{key!s:.60}", item) for key, item in value.items())
        elif isinstance(value, list):
            places += ((f"{path}[{index}]", item) for index, item in enumerate(value))


def _too_many_values(frame: str | bytes, text: bool) -> bool:
    if isinstance(frame, str):
        return sum(map(frame.count, ",[{")) > limits.VALUES
    if text:
        return sum(map(frame.count, b",[{")) > limits.VALUES
    room = limits.VALUES

    def count(values: Any) -> None:
        nonlocal room
        room -= len(values)
        if room < 0:
            raise OverflowError

    longest = sum(limits.THINGS.values())
    try:
        msgpack.unpackb(frame, list_hook=count, object_pairs_hook=count, max_array_len=longest, max_map_len=longest)
    except (OverflowError, ValueError) as error:
        return isinstance(error, OverflowError) or "exceeds max_" in str(error)
    return False
