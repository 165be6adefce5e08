"""A change made for a client, and the shapes of the functions that make one."""

from collections.abc import Callable, Coroutine
from typing import Any

from companion.server.campaign import Campaign
from companion.server.changes import Change
from companion.server.connections import Connection
from companion.server.seats import Seat
from protocol.base import Json
from protocol.commands import CommandId
from protocol.errors import Refusal


class Call(Change):
    """One command from one connection."""

    __slots__ = ("connection", "id", "reply", "salt")

    def __init__(self, campaign: Campaign, connection: Connection, id: CommandId) -> None:
        super().__init__(campaign)
        self.connection = connection
        self.id = id
        self.reply = b""
        self.salt: bytes | None = None
        """Set if the result holds a key, which must not be stored."""

    @property
    def seat(self) -> Seat:
        if (seat := self.connection.seat) is None:
            raise Refusal("unauthorized", "Send `hello` first, with a key.")
        return seat

    def answer(self, verdict: Json) -> None:
        """Make the result frame, from `ok` and either `data` or `error`."""
        self.reply = self.connection.encode({"type": "result", "id": self.id, **verdict})


def refused(refusal: Refusal) -> Json:
    """A refusal as a verdict."""
    return {"ok": False, "error": {"code": refusal.code, "message": refusal.message}}


Handler = Callable[[Call, Any], Json]
"""Does a command and returns its data, or raises a Refusal."""

Preparer = Callable[[Campaign, Connection, Any], Coroutine[Any, Any, Handler]]
"""Does a command's slow part, which changes no scene or seat, and returns the handler that finishes it."""
