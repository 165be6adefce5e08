"""The server with `websockets.asyncio.server` in place of our own channel, over the same core and event loop.

`python -m benchmarks.library_server plain serve` sends through the library. With `direct`, the library only reads: each
update is framed once, and written to every transport, as ours is. Neither has rate limits, a bound on what is unsent,
or a web page, so they do a little less work than a real replacement would.
"""

import asyncio
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from unittest.mock import patch

from websockets.asyncio.server import ServerConnection, broadcast, serve
from websockets.exceptions import ConnectionClosed
from websockets.frames import Frame, Opcode
from websockets.protocol import State

from companion.cli import main
from companion.server.app import App
from companion.server.connections import Connection
from companion.server.encoding import ENCODERS
from companion.store.directory import FIRST
from protocol import limits
from protocol.base import Json
from protocol.codec import MSGPACK


class PlainSink:
    """`broadcast` is the library's quickest way to send, as it needs no task."""

    encode = staticmethod(ENCODERS[MSGPACK])

    def __init__(self, socket: ServerConnection) -> None:
        self.socket = socket

    def write(self, frames: list[bytes]) -> None:
        for frame in frames:
            broadcast((self.socket,), frame)

    def hang_up(self, code: int, reason: str) -> None:
        self.socket.transport.close()


class DirectSink(PlainSink):
    @staticmethod
    def encode(message: Json) -> bytes:
        return Frame(Opcode.BINARY, ENCODERS[MSGPACK](message)).serialize(mask=False)

    def write(self, frames: list[bytes]) -> None:
        if self.socket.protocol.state is State.OPEN:
            self.socket.transport.write(b"".join(frames))


async def _serve(app: Any, host: str, port: int, ready: Callable[[str, None], None]) -> None:
    await app._host.start()
    core = app._host.tenants[FIRST].core

    async def handle(socket: ServerConnection) -> None:
        connection = Connection(sink(socket), MSGPACK, sink.encode)
        try:
            with suppress(ConnectionClosed):
                async for message in socket:
                    if rest := core.receive(connection, message):
                        await rest
        finally:
            core.followers.disconnect(connection)

    options: Json = {"subprotocols": [MSGPACK.subprotocol], "compression": None, "max_size": limits.GM_FRAME}
    async with serve(handle, host, port, backlog=1024, **options) as server:
        ready(f"http://{host}:{server.sockets[0].getsockname()[1]}/", None)
        await asyncio.Future()


if __name__ == "__main__":
    sink = {"plain": PlainSink, "direct": DirectSink}[sys.argv.pop(1)]
    with patch.object(App, "_serve", _serve):
        main()
