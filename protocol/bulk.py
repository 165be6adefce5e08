"""Encoding or decoding a large message on one thread without shutting out the others.

An encoder is compiled code, and keeps the interpreter until it ends, unless it calls back into Python. It does that for
each value that it does not know, such as a `_Pause`.
"""

import json
from typing import Any

import msgpack

from protocol.errors import Refusal

_LONG = 64
_PAUSE_EVERY = 16


class _Pause:
    """Stands for its value. It is no dataclass, as the JSON encoder knows those."""

    def __init__(self, value: object) -> None:
        self.value = value


def bulk(value: object) -> int:
    """Roughly how many items it holds. It does not look inside those of a long list, and so takes little time."""
    items = value.values() if type(value) is dict else value if isinstance(value, list | tuple) else ()
    return len(items) + (sum(map(bulk, items)) if len(items) < _LONG else 0)


def with_pauses(value: Any) -> Any:
    """A copy that an encoder with `after_pause` writes to the same bytes."""
    if type(value) is dict:
        return dict(zip(value, with_pauses(list(value.values())), strict=True))
    if type(value) is not list:
        return value
    if len(value) < _LONG:
        return list(map(with_pauses, value))
    copy = list(value)
    copy[::_PAUSE_EVERY] = map(_Pause, value[::_PAUSE_EVERY])
    return copy


def unpack_with_pauses(data: bytes, **options: Any) -> Any:
    """As `msgpack.unpackb`."""
    return msgpack.unpackb(data, object_hook=_same, list_hook=_same, **options)


def dump_with_pauses(value: object, **options: Any) -> str:
    """As `json.dumps`."""
    return json.dumps(with_pauses(value), default=after_pause, **options)


def load_with_pauses(text: str | bytes, **options: Any) -> Any:
    """As `json.loads`."""
    return json.loads(text, object_hook=_same, **options)


def _same(value: object) -> object:
    return value


def after_pause(value: object) -> object:
    """Encoders also bring here what they cannot write."""
    if type(value) is int:
        raise Refusal("invalid", f"A whole number may have 64 bits, and {value!s:.40} has more.")
    if not isinstance(value, _Pause):
        raise TypeError(f"A message cannot hold a {type(value).__name__}.")
    return value.value
