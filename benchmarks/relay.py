"""The floor: a bare websockets relay that makes one durable SQLite commit per message, and then sends it to all.

Run as `python -m benchmarks.relay [DATABASE]`. With no database it only broadcasts. It prints its port.
"""

import asyncio
import sqlite3
import sys

from websockets.asyncio.server import ServerConnection, broadcast, serve

from benchmarks.rig import run_async


async def main(path: str | None) -> None:
    clients: set[ServerConnection] = set()
    database = sqlite3.connect(path, isolation_level=None) if path else None
    if database:
        database.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE log (message BLOB)")

    async def handle(client: ServerConnection) -> None:
        clients.add(client)
        try:
            async for message in client:
                if database:
                    database.execute("INSERT INTO log VALUES (?)", (message,))
                broadcast(clients, message)
        finally:
            clients.discard(client)

    async with serve(handle, "127.0.0.1", 0, compression=None, ping_interval=None, backlog=2048) as server:
        print(next(iter(server.sockets)).getsockname()[1], flush=True)
        await asyncio.Future()


if __name__ == "__main__":
    run_async(main(sys.argv[1] if sys.argv[1:] else None))
