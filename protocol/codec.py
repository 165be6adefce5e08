"""The two encodings. They carry the same messages."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import msgpack
import pydantic_core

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
            raise Refusal("invalid", f"The frame is not valid {self.name}: {error or 'bad format'}.") from None


JSON = Codec("json", True, pydantic_core.to_json, partial(pydantic_core.from_json, allow_inf_nan=False))
MSGPACK = Codec("msgpack", False, msgpack.packb, msgpack.unpackb)
CODECS = {codec.subprotocol: codec for codec in (MSGPACK, JSON)}
