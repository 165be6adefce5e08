"""The server: a synchronous core that knows no sockets (`core`), under an asyncio shell (`app`)."""
