"""Clients as the core sees them, the streams that they follow, and the frames that wait to go to them."""

import secrets
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import Any, Protocol, TypeVar

import msgpack

from companion.server.encoding import ENCODERS, Encoder
from companion.server.seats import Seat
from companion.server.turns import Turns
from protocol import limits
from protocol.base import Json
from protocol.codec import MSGPACK, Codec

T = TypeVar("T")

UNAUTHORIZED = 4401
"""The close code after which a client should not come back with the same key."""
GREET_AGAIN = 4409
"""The close code for a seat whose role has changed. A client learns its role only from `hello`."""


class Sink(Protocol):
    """Where a connection's frames go. Neither method may block or raise."""

    def write(self, frames: list[bytes]) -> None: ...

    def hang_up(self, code: int, reason: str) -> None: ...


class Outline(Protocol):
    """What a feed's followers draw at one moment."""

    def whole(self) -> Json: ...

    def since(self, earlier: Any) -> Json | None:
        """The frame for one who has an earlier outline of the same feed, if anything differs."""


@dataclass(frozen=True, slots=True)
class Subscription:
    """What a `subscribe` asked for."""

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
    greeted: float = 0
    """When it said `hello`, by `time.monotonic`. Its commands' deadlines count from then."""
    subscriptions: dict[str | None, Subscription | None] = field(default_factory=dict)
    """By scene. The one under None covers each scene that has no entry."""
    feeds: dict[str, "SeatFeed"] = field(default_factory=dict)
    upload: bytearray = field(default_factory=bytearray, repr=False)
    waiting: list[bytes] = field(default_factory=list, repr=False)
    extra_cost: float = 0
    """What its latest command counts for beyond one, judged only by what was asked. Its socket collects it."""
    busy: float = 0
    """Seconds that its latest command took, not counting its wait in line."""
    dismissal: str | None = None
    """Why it must go, once that is so. It is then closed with `close_code`."""
    close_code: int = UNAUTHORIZED

    @property
    def largest_frame(self) -> int:
        """In bytes."""
        return limits.GM_FRAME if self.seat and self.seat.role == "gm" else limits.FRAME


class SendQueue:
    """Gathers frames, so that each connection gets one write per commit."""

    def __init__(self) -> None:
        self._due: list[Connection] = []

    def add(self, connection: Connection, frame: bytes) -> None:
        if not connection.waiting:
            self._due.append(connection)
        connection.waiting.append(frame)

    def send(self, connection: Connection, message: Json) -> None:
        self.add(connection, connection.encode(message))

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


class SeatFeed:
    """One seat's stream of updates in a scene, or the one that all who see everything share.

    Everything here counts only the stream's own updates, so that `seq`, the epoch and the reach of a resume tell a seat
    nothing of what it has not perceived. Followers may leave while a large frame is encoded, but none can join.
    """

    def __init__(self, scene: str, seat: str | None, turns: Turns) -> None:
        self.scene, self.seat, self._turns = scene, seat, turns
        self.epoch = secrets.token_hex(8)
        self.seq = 0
        self.used = 0.0
        self.followers: dict[Connection, Subscription] = {}
        self.outlined: dict[Connection, bool] = {}
        """Those who asked for outlines, and whether each has had a whole one."""
        self._audiences: dict[tuple[Encoder, frozenset[str] | None], dict[Connection, None]] = {}
        self._recent: deque[bytes] = deque()
        self._recent_bytes = 0
        self._outline: Outline | None = None

    def join(self, connection: Connection, subscription: Subscription) -> None:
        self.leave(connection)
        self.followers[connection] = subscription
        self._audiences.setdefault((connection.encode, subscription.only), {})[connection] = None
        if subscription.outlines:
            self.outlined[connection] = False

    def leave(self, connection: Connection) -> None:
        if subscription := self.followers.pop(connection, None):
            audience = connection.encode, subscription.only
            del self._audiences[audience][connection]
            if not self._audiences[audience]:
                del self._audiences[audience]
            self.outlined.pop(connection, None)

    def position(self) -> Json:
        return {"epoch": self.epoch, "seq": self.seq}

    def publish(self, events: list[Json], queue: SendQueue) -> None:
        """Number a committed update, and queue it for each follower."""
        self.seq += 1
        in_job, slowly = self._turns.job, self._turns.encoding
        for (encode, only), audience in list(self._audiences.items()) if in_job else self._audiences.items():
            if update := self._update(self.seq, events, only):
                frame = slowly(update, encode) if in_job else encode(update)
                for connection in audience:
                    queue.add(connection, frame)
        self._recent.append(packed := slowly(events, ENCODERS[MSGPACK]) if in_job else msgpack.packb(events))
        self._recent_bytes += len(packed)
        while len(self._recent) > limits.RESUME_UPDATES or self._recent_bytes > limits.RESUME_BYTES:
            self._recent_bytes -= len(self._recent.popleft())

    def missed(self, epoch: str | None, after: int | None, only: frozenset[str] | None) -> list[Json] | None:
        """The updates after a position, or None if it is not one from which this feed can resume."""
        forgotten = self.seq - len(self._recent)
        if epoch != self.epoch or after is None or not forgotten <= after <= self.seq:
            return None
        later = enumerate(islice(self._recent, after - forgotten, None), after + 1)
        return [update for seq, packed in later if (update := self._update(seq, msgpack.unpackb(packed), only))]

    def draw(self, outline: Outline, queue: SendQueue) -> None:
        """Queue what changed in the outline, and the whole of it for those who have just joined."""
        earlier, self._outline = self._outline, outline
        drawn = [connection for connection, has_one in self.outlined.items() if has_one]
        if drawn and (changes := self._read(partial(outline.since, earlier))):
            self._share(changes, drawn, queue)
        if new := [connection for connection, has_one in self.outlined.items() if not has_one]:
            self._share(self._read(outline.whole), new, queue)
            self.outlined = dict.fromkeys(self.outlined, True)

    def _read(self, outline: Callable[[], T]) -> T:
        """It is slow if drawing the outline was."""
        return self._turns.slowly(outline) if self._turns.job else outline()

    def _share(self, message: Json, connections: list[Connection], queue: SendQueue) -> None:
        frames = {encode: self._turns.encoding(message, encode) for encode in {each.encode for each in connections}}
        for connection in connections:
            if connection in self.outlined:
                queue.add(connection, frames[connection.encode])

    def _update(self, seq: int, events: list[Json], only: frozenset[str] | None) -> Json | None:
        if only is not None:
            events = [event for event in events if event["type"] in only]
        return {"type": "update", "scene": self.scene, "seq": seq, "events": events} if events else None
