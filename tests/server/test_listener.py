"""Keeping the port open."""

import asyncio
from functools import partial

from companion.server.listener import Listener


def test_a_closed_port_is_opened_again_and_an_open_one_is_left_alone():
    def greet(reader, writer):
        writer.write(b"here")
        writer.close()

    async def check():
        listen = partial(asyncio.start_server, greet, "127.0.0.1")
        listener = Listener(first := await listen(0), listen)
        await listener.mend()
        assert first.is_serving()
        first.close()
        await listener.mend()
        reader, writer = await asyncio.open_connection(listener.host, listener.port)
        assert await reader.read() == b"here"
        writer.close()
        listener.close()

    asyncio.run(check())
