"""A client's way from an HTTP request to a seat, and its frames from there to the core."""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from time import perf_counter
from typing import Literal

from websockets.frames import CloseCode, Frame, Opcode
from websockets.http11 import Request
from websockets.protocol import Event, State

from companion.server.channel import HEARTBEAT_SECONDS, Channel
from companion.server.connections import Connection
from companion.server.encoding import ENCODERS, Encoder
from companion.server.host import Host
from companion.server.logs import campaign_at_work
from companion.server.rate_limits import GuessLimiter, RateLimiter
from companion.server.seats import Seat
from companion.server.site import Download, Site, header, reply
from companion.server.tenant import Tenant
from companion.store.directory import FIRST, Elsewhere
from protocol import limits
from protocol.codec import CODECS, JSON, Codec, check_plain
from protocol.errors import Refusal, validate
from protocol.session import Hello

log = logging.getLogger("companion")

HELLO_SECONDS = 5
FRAMES_BEFORE_HELLO = 10
STRANGERS_PER_ADDRESS = 256
_QUEUE_SECONDS = 120
_BYTES_PER_COMMAND = 4096
_WATCHER_SHARE = 0.1


def _framing(codec: Codec) -> Encoder:
    """Encodes a message as a whole websocket frame. With no compression, its bytes suit every connection."""
    opcode, encode = Opcode.TEXT if codec.text else Opcode.BINARY, ENCODERS[codec]
    return lambda message: Frame(opcode, encode(message)).serialize(mask=False)


_FRAMING = {codec: _framing(codec) for codec in CODECS.values()}


@dataclass(eq=False, slots=True)
class Door:
    """The listener by which a client came."""

    kind: Literal["main", "network", "tunnel"]
    is_open: bool = True


class SocketRegistry:
    """What all clients of one server share."""

    def __init__(self, host: Host) -> None:
        self.host = host
        self.settings = host.settings
        self.guesses = GuessLimiter()
        self.site = Site(host, self.guesses)
        self.clients: set[ClientSocket] = set()
        self.strangers: Counter[str] = Counter()
        """By address, the connections that have not said hello."""

    def new_socket(self, door: Door) -> "ClientSocket":
        return ClientSocket(self, door)

    def count(self) -> int:
        """Of the connections to which `max_connections` applies."""
        return len(self.clients)


class ClientSocket(Channel):
    """One connection: an HTTP request, or a websocket."""

    def __init__(self, registry: SocketRegistry, door: Door) -> None:
        super().__init__()
        self.door = door
        self._registry = registry
        self.tenant: Tenant | None = None
        """The campaign that its key has opened."""
        self._core = registry.host.lobby
        self._address = self._peer = ""
        self._stranger = True
        self._tries = 0
        self._connection = Connection(self, JSON, _FRAMING[JSON])
        self._rate_limiter = RateLimiter(registry.settings.commands_per_second)
        self._fragments = bytearray()
        self._text = False

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        registry = self._registry
        self._address = self._peer = self._comes_from()
        registry.clients.add(self)
        registry.strangers[self._peer] += 1
        crowding = registry.strangers[self._peer] > STRANGERS_PER_ADDRESS and not registry.settings.is_proxy(self._peer)
        full = registry.count() > registry.settings.max_connections + STRANGERS_PER_ADDRESS
        if crowding or full or not self.door.is_open:
            self.transport.abort()
        self.deadline(HELLO_SECONDS)

    @property
    def seat(self) -> Seat | None:
        return self._connection.seat

    @property
    def largest(self) -> int:
        return self._connection.largest_frame

    def finished(self) -> None:
        self._registry.clients.discard(self)
        self._cease_to_be_stranger()
        self._core.followers.disconnect(self._connection)
        self._leave()

    def overflowed(self) -> None:
        self._core.metrics.cut_off += 1
        log.warning("Cut off a client at %r that stopped reading.", self._address)

    def handle(self, event: Event) -> Awaitable[None] | None:
        campaign_at_work.set(self.tenant.id if self.tenant else FIRST)
        if isinstance(event, Request):
            return self._open(event)
        assert isinstance(event, Frame)
        message = self._assemble(event)
        if (seat := self._connection.seat) is None:
            return self._greet(message)
        started = perf_counter()
        if message is not None and (rest := self._core.receive(self._connection, message)):
            return self._charge_after(rest, seat, len(event.data))
        self._connection.busy = perf_counter() - started
        return self._charge(seat, len(event.data))

    def _charge(self, seat: Seat, size: int) -> Awaitable[None] | None:
        """Count a frame against its seat's rate. Gives the wait before the next is read, if there is one."""
        connection = self._connection
        busy, extra, connection.busy, connection.extra_cost = connection.busy, connection.extra_cost, 0, 0
        if seat.role == "gm":
            wait = self.tenant.charge_gm(busy) if self.tenant else 0
        else:
            # How long a command took depends on what its seat cannot see, so only those who see all pay for that.
            cost = 1 + extra + size / _BYTES_PER_COMMAND
            wait = self._rate_limiter.spend(cost, busy / _WATCHER_SHARE if seat.all else 0)
        if not wait:
            return None
        self._core.metrics.throttled += 1
        return asyncio.sleep(wait)

    async def _charge_after(self, rest: Awaitable[None], seat: Seat, size: int) -> None:
        await rest
        if wait := self._charge(seat, size):
            await wait

    def _assemble(self, frame: Frame) -> str | bytes | None:
        """The message that a frame completes, if any."""
        if frame.opcode is Opcode.TEXT or frame.opcode is Opcode.BINARY:
            self._text = frame.opcode is Opcode.TEXT
        elif frame.opcode is not Opcode.CONT:
            return None
        if self._fragments or not frame.fin:
            self._fragments += frame.data
            if len(self._fragments) > self.largest:
                self.too_big()
                return None
            if not frame.fin:
                return None
        data = bytes(self._fragments or frame.data)
        self._fragments.clear()
        # JSON is read straight from its bytes. To the other codec, all that matters of a text frame is that it is one.
        return "" if self._text and not self._connection.codec.text else data

    def _comes_from(self) -> str:
        return "the tunnel" if self.door.kind == "tunnel" else (self.transport.get_extra_info("peername") or [""])[0]

    def _address_in(self, request: Request) -> str:
        """The client's own, where it came by way of something that is trusted to tell it."""
        if self.door.kind == "tunnel":
            # Cloudflare writes this header itself. The suffix keeps a visitor apart from any address nearer home.
            return f"{header(request, 'CF-Connecting-IP')[:64] or 'someone'} by the tunnel"
        told = header(request, "X-Forwarded-For").rpartition(",")[2].strip()[:64]
        return told if told and self._registry.settings.is_proxy(self._peer) else self._peer

    def _open(self, request: Request) -> Awaitable[None] | None:
        self._address = self._address_in(request)
        if request.path.partition("?")[0] != "/ws":
            return self._answer(request)
        if self._registry.count() > self._registry.settings.max_connections:
            self.protocol.send_response(reply(503, b"The server has all the connections that it allows.\n"))
        else:
            self.protocol.send_response(self.protocol.accept(request))
            codec = CODECS.get(self.protocol.subprotocol or "", JSON)
            self._connection = Connection(self, codec, _FRAMING[codec])
            self.deadline(HELLO_SECONDS, f"Send `hello` within {HELLO_SECONDS} seconds.")
        self.flush()
        return None

    async def _answer(self, request: Request) -> None:
        self.deadline(_QUEUE_SECONDS)
        async with AsyncExitStack() as until_sent:
            answer = await self._registry.site.answer(request, self._address, self._enter, until_sent)
            if isinstance(answer, Download):
                try:
                    await self.stream(answer.head, answer.pieces)
                except Refusal as refusal:
                    # It is too late for a status. The client sees that the body is short, and keeps none of it.
                    log.error("%s", refusal.message)
                    self.transport.abort()
            else:
                self.respond(answer)
            await self.lost.wait()

    def _greet(self, message: str | bytes | None) -> Awaitable[None] | None:
        self._tries += 1
        if self._tries > FRAMES_BEFORE_HELLO:
            self._core.commit()
            self.hang_up(CloseCode.POLICY_VIOLATION, "Send `hello` first.")
        elif message is not None and self._stranger:
            if hello := _hello_in(self._connection.codec, message):
                return self._try_key(hello, message)
            self._registry.host.lobby.receive(self._connection, message)
        return None

    async def _try_key(self, hello: Hello, frame: str | bytes) -> None:
        connection = self._connection
        try:
            tenant = await self._enter(hello.key)
        except Refusal as refusal:
            self.hang_up(CloseCode.TRY_AGAIN_LATER, refusal.message)
            return
        if self.protocol.state is not State.OPEN:
            return
        if rest := self._core.receive(connection, frame):
            await rest
        self._core.commit()
        if tenant and (seat := connection.seat):
            self._cease_to_be_stranger()
            if seat.role == "player":
                self._rate_limiter = tenant.rate_limiters.setdefault(seat.name, self._rate_limiter)
            if self.protocol.state is State.OPEN:
                self.keep_alive()
                if seconds := self._pulse_seconds(hello):
                    self._pulse(connection.encode({"type": "pulse", "seconds": seconds}), seconds)
            log.debug("The seat %r connected from %r.", seat.name or "gm", self._address)
        else:
            self._leave()

    def _pulse_seconds(self, hello: Hello) -> int | None:
        return HEARTBEAT_SECONDS if hello.pulse else None

    def _pulse(self, frame: bytes, seconds: int) -> None:
        if not self.lost.is_set():
            self.write([frame])
            asyncio.get_running_loop().call_later(seconds, self._pulse, frame, seconds)

    async def _enter(self, key: str) -> Tenant | None:
        """Join the campaign that a key opens, from `hello` or from an HTTP request. A wrong key is counted."""
        host, guesses = self._registry.host, self._registry.guesses
        async with guesses.turn(self._address):  # Only while it is looked up, as a campaign may be slow to open.
            if not await host.locate(key):
                guesses.wrong_key(self._address)
                host.wrong_keys += 1
                return None
        tenant = await self._find(key)
        if isinstance(tenant, Elsewhere):
            raise Refusal("unavailable", "The server that has this campaign does not answer. Try again shortly.")
        if tenant:
            self.tenant, self._core = tenant, tenant.core
            tenant.admit(self)
            campaign_at_work.set(tenant.id)
        return tenant

    async def _find(self, key: str) -> Tenant | Elsewhere | None:
        return await self._registry.host.resolve(key)

    def _leave(self) -> None:
        if self.tenant:
            self.tenant.see_off(self)
        self.tenant, self._core = None, self._registry.host.lobby

    def _cease_to_be_stranger(self) -> None:
        if self._stranger:
            self._stranger = False
            strangers = self._registry.strangers
            strangers[self._peer] -= 1
            if not strangers[self._peer]:
                del strangers[self._peer]


def _hello_in(codec: Codec, frame: str | bytes) -> Hello | None:
    """If the frame is a sound one."""
    with suppress(Refusal):
        if len(frame) <= limits.FRAME and isinstance(message := codec.decode_command(frame), dict):
            check_plain(message)
            return validate(Hello, message) if message.get("type") == "hello" else None
    return None
