"""The server's encoders, against the standard library and plain msgpack."""

import json
from typing import NamedTuple

import msgpack
import numpy as np
import pytest

from companion.geometry.shapes import EMPTY, Canonical
from companion.server.encoding import ENCODERS, size_of
from protocol.codec import JSON, MSGPACK

RINGS = [[[0.0, 0.0], [30.25, 0.0], [0.07, -12.5]], [[1.0, -1.0], [1.0, -2.0], [2.0, -2.0], [2.0, -1.0]]]
SHAPE = Canonical(np.array(RINGS[0] + RINGS[1]), np.array([3, 7]))
EACH_CODEC = pytest.mark.parametrize("codec, load", [(JSON, json.loads), (MSGPACK, msgpack.unpackb)])


class Place(NamedTuple):
    x: float
    y: float


@EACH_CODEC
def test_an_outline_is_sent_as_its_rings(codec, load):
    assert load(ENCODERS[codec]({"visible": SHAPE, "clear": EMPTY})) == {"visible": RINGS, "clear": []}


@EACH_CODEC
def test_plain_values_arrive_as_they_were(codec, load):
    plain = {"text": 'é\u2028"</script>\0🗝', "numbers": [-(2**63), 2**63 - 1, 1e-7, 1e22, 0.1], "rest": [True, None]}
    sent = plain | {"at": Place(1.5, np.float64(2))}
    assert load(ENCODERS[codec](sent)) == plain | {"at": [1.5, 2]}


def test_an_outlines_points_count_towards_the_size_of_its_frame():
    assert size_of({"visible": SHAPE}) == size_of({"visible": EMPTY}) + 7
