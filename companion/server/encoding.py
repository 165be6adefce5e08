"""Encoding what the server sends. Besides plain values, a message may hold pauses and outlines.

An outline stays in its arrays until here. Making a list of each of its points was a quarter of a step among pillars.
Clients do not use orjson, as it would send a mistaken NaN as null, which means something.
"""

from collections.abc import Callable
from functools import partial

import msgpack
import orjson

from companion.geometry.shapes import Canonical
from protocol.base import Json
from protocol.bulk import after_pause, bulk
from protocol.codec import JSON, MSGPACK, Codec

Encoder = Callable[[Json], bytes]


def _for_json(value: object) -> object:
    if isinstance(value, Canonical):
        return value.ring_arrays
    return list(value) if isinstance(value, tuple) else after_pause(value)  # orjson knows no named tuple.


def _for_msgpack(value: object) -> object:
    return value.rings if isinstance(value, Canonical) else after_pause(value)


ENCODERS: dict[Codec, Encoder] = {
    JSON: partial(orjson.dumps, default=_for_json, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS),
    MSGPACK: partial(msgpack.packb, default=_for_msgpack),
}


def size_of(message: object) -> int:
    """Roughly how many items it holds, with the points of its outlines."""
    values = message.values() if type(message) is dict else ()
    return bulk(message) + sum(len(value.points) for value in values if isinstance(value, Canonical))
