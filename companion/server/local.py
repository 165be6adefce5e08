"""A client inside the server's process, for driving the core without sockets."""

from itertools import count
from typing import Any, cast

from companion.server.connections import Connection
from companion.server.core import Core
from companion.server.encoding import ENCODERS
from companion.server.runtime import finish
from protocol.base import Json
from protocol.codec import MSGPACK, Codec
from protocol.errors import Refusal


class LocalClient:
    """A connection that has said hello. It keeps every frame that it gets, having passed it through the codec."""

    def __init__(self, core: Core, key: str, codec: Codec = MSGPACK) -> None:
        self.core = core
        self.frames: list[Json] = []
        self.close_code: int | None = None
        self.connection = Connection(self, codec, ENCODERS[codec])
        self._ids = count(1)
        self.welcome = self.ask("hello", key=key)

    def send(self, command: Json) -> Json:
        """Send a command, and return its result frame."""
        return self.send_frame(self.connection.codec.encode({**command, "id": next(self._ids)}))

    def send_frame(self, frame: str | bytes) -> Json:
        """Send anything, and return the result frame."""
        if rest := self.core.receive(self.connection, frame):
            finish(rest)
        return next(frame for frame in reversed(self.frames) if frame["type"] == "result")

    def ask(self, type: str, /, **fields: Any) -> Json:
        """Send a command, and return its data or raise its refusal."""
        result = self.send({"type": type, **fields})
        if not result["ok"]:
            raise Refusal(result["error"]["code"], result["error"]["message"])
        return cast(Json, result["data"])

    def close(self) -> None:
        self.core.followers.disconnect(self.connection)

    def write(self, frames: list[bytes]) -> None:
        self.frames += map(self.connection.codec.decode, frames)

    def hang_up(self, code: int, reason: str) -> None:
        self.close_code = code
