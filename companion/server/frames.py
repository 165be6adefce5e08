"""Reading a client's frame, within its limits."""

from typing import Any

import msgpack

from companion.server.connections import Connection
from companion.server.seats import Seat
from protocol import limits
from protocol.commands import CommandId
from protocol.errors import Refusal


def largest_frame(seat: Seat | None) -> int:
    """In bytes."""
    return limits.GM_FRAME if seat and seat.role == "gm" else limits.FRAME


def decode(connection: Connection, frame: str | bytes) -> Any:
    """The frame's value. One that would take far more memory than its size suggests is refused before it does."""
    if len(frame) > limits.FRAME:
        if len(frame) > (largest := largest_frame(connection.seat)):
            raise Refusal("too-large", f"This seat's frames may hold {largest} bytes.")
        if len(frame) > limits.VALUES and _too_many_values(frame, connection.codec.text):
            raise Refusal("too-large", f"A frame may hold {limits.VALUES} values.")
    return connection.codec.decode(frame)


def command_id(message: object) -> CommandId:
    """The `id` to echo, even if the rest of the command is wrong."""
    id = message.get("id") if isinstance(message, dict) else None
    if (type(id) is int and abs(id) <= 2**53) or (type(id) is str and len(id) <= limits.NAME):
        return id
    return None


def _too_many_values(frame: str | bytes, text: bool) -> bool:
    if isinstance(frame, str):
        return sum(map(frame.count, ",[{")) > limits.VALUES
    if text:
        return sum(map(frame.count, b",[{")) > limits.VALUES
    room = limits.VALUES

    def count(values: Any) -> None:
        nonlocal room
        room -= len(values)
        if room < 0:
            raise OverflowError

    longest = sum(limits.THINGS.values())
    try:
        msgpack.unpackb(frame, list_hook=count, object_pairs_hook=count, max_array_len=longest, max_map_len=longest)
    except (OverflowError, ValueError) as error:
        return isinstance(error, OverflowError) or "exceeds max_" in str(error)
    return False
