"""The listening sockets."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

log = logging.getLogger("companion")


class Listener:
    """Keeps a port open. On Windows, asyncio closes it for good if one client resets while being accepted."""

    def __init__(self, server: asyncio.Server, listen: Callable[[int], Awaitable[asyncio.Server]]) -> None:
        self._server, self._listen = server, listen
        self.host, self.port = server.sockets[0].getsockname()[:2]

    async def mend(self) -> None:
        """Listen again if a socket has been closed. A failure is left for the next call."""
        sockets = self._server.sockets
        if sockets and all(each.fileno() != -1 for each in sockets):
            return
        self.close()
        with suppress(OSError):
            self._server = await self._listen(self.port)
            log.warning("Port %d had been closed, and is open again.", self.port)

    def close(self) -> None:
        self._server.close()
