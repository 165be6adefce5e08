"""Distances that are compared with a range."""

import math
from collections.abc import Sequence


def feet_between(one: Sequence[float], other: Sequence[float], less: float = 0) -> float:
    """Rounded, so that what is exactly at a range is within it. In floating point, 64.4 - 34.4 is more than 30."""
    return round(math.dist(one, other) - less, 6)
