"""Both encodings carry the same messages, and refuse what is not one."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protocol.codec import CODECS, JSON, MSGPACK
from protocol.errors import Refusal

both = pytest.mark.parametrize("codec", [JSON, MSGPACK], ids=lambda codec: codec.name)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)
scalars = st.none() | st.booleans() | st.integers(-(2**53), 2**53) | st.floats(allow_nan=False, allow_infinity=False)
values = st.recursive(
    scalars | st.text(), lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=10
)


def test_subprotocol_names():
    assert CODECS == {"companion.v1.msgpack": MSGPACK, "companion.v1.json": JSON}


def test_bytes_follow_each_specification():
    message = {"id": 7, "at": (1.5, "é")}
    assert MSGPACK.encode(message) == b"\x82\xa2id\x07\xa2at\x92\xcb\x3f\xf8\0\0\0\0\0\0\xa2\xc3\xa9"
    assert json.loads(JSON.encode(message)) == {"id": 7, "at": [1.5, "é"]}


@both
@seeded
@given(values)
def test_round_trip(codec, value):
    assert codec.decode(codec.encode(value)) == value


@pytest.mark.parametrize(
    ("codec", "frame"),
    [
        *((JSON, frame) for frame in ["", '{"type": "hel', "{} {}", '{"at": NaN}', b'"\xff"', "[" * 5000]),
        *((MSGPACK, frame) for frame in [b"", b"\x81\xa4typ", b"\x80\x80", b"\xc1", b"\xa1\xff", b"\x91" * 5000]),
        *((MSGPACK, frame) for frame in [b"\xdd\xff\xff\xff\xff", b"\x81\x01\x01", b"\x81\x90\x01", "{}"]),
    ],
    ids=lambda value: getattr(value, "name", None) or ascii(value[:12]),
)
def test_a_broken_frame_is_invalid_and_names_the_encoding(codec, frame):
    with pytest.raises(Refusal, match=codec.name) as refusal:
        codec.decode(frame)
    assert refusal.value.code == "invalid"
