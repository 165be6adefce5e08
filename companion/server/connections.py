"""A client as the core sees it, and the frames that wait to go to it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol

from companion.server.seats import Seat
from protocol.base import Json
from protocol.codec import Codec

if TYPE_CHECKING:
    from companion.server.feeds import Feed

UNAUTHORIZED = 4401
"""The close code after which a client should not come back with the same key."""
GREET_AGAIN = 4409
"""The close code for a seat whose role has changed. A client learns its role only from `hello`."""

Encoder = Callable[[Json], bytes]


class Sink(Protocol):
    """Where a connection's frames go. Neither method may block or raise."""

    def write(self, frames: list[bytes]) -> None: ...

    def hang_up(self, code: int, reason: str) -> None: ...


@dataclass(frozen=True, slots=True)
class Wish:
    """What a subscription asked for."""

    only: frozenset[str] | None
    outlines: bool


@dataclass(eq=False, slots=True)
class Connection:
    """One client. Connections that share an `encode` share each update's bytes."""

    sink: Sink
    codec: Codec
    encode: Encoder
    seat: Seat | None = None
    key: str = field(default="", repr=False)
    wishes: dict[str | None, Wish | None] = field(default_factory=dict)
    """By scene. The one under None covers each scene that has no entry."""
    feeds: dict[str, "Feed"] = field(default_factory=dict)
    upload: bytearray = field(default_factory=bytearray, repr=False)
    waiting: list[bytes] = field(default_factory=list, repr=False)
    extra_cost: float = 0
    """What its latest command counts for beyond one, judged only by what was asked. The shell collects it."""
    dismissal: str | None = None
    """Why it must go, once that is so. It is then closed with `close_code`."""
    close_code: int = UNAUTHORIZED


class Post:
    """Gathers frames, so that each connection gets one write per commit."""

    def __init__(self) -> None:
        self._due: list[Connection] = []

    def queue(self, connection: Connection, frame: bytes) -> None:
        if not connection.waiting:
            self._due.append(connection)
        connection.waiting.append(frame)

    def send(self, connection: Connection, message: Json) -> None:
        self.queue(connection, connection.encode(message))

    def dismiss(self, connection: Connection, reason: str, code: int = UNAUTHORIZED) -> None:
        """Close a connection once what is queued for it has gone."""
        connection.dismissal, connection.close_code = reason, code
        self._due.append(connection)

    def deliver(self) -> None:
        due, self._due = self._due, []
        for connection in due:
            if frames := connection.waiting:
                connection.waiting = []
                connection.sink.write(frames)
            if connection.dismissal:
                connection.sink.hang_up(connection.close_code, connection.dismissal)
