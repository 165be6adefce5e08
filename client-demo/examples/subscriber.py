"""Prints each detection as it happens. Usage: python subscriber.py LINK"""

import asyncio
import sys

from companion.client import Client
from protocol.events import Detection


async def main() -> None:
    async with Client(sys.argv[1]) as client:
        async for update in await client.follow():
            for event in update.events:
                if isinstance(event, Detection):
                    print(event.observer, "found", event.subject, "by", event.sense, flush=True)


asyncio.run(main())
