"""Units of length, as people type them."""

import re

METRE = 10 / 3
"""Games count 1.5 m as 5 ft, so that a metric square and an 18 m darkvision stay whole."""

_UNITS = {
    r"ft|f|feet|foot|['’\u2032]|fu(?:ß|ss)|pi[eé]s?|pieds?|piedi|p[eé]s|фт|футов|フィート|尺|英尺": 1.0,
    r"m|mts?|meters?|m[eè]tres?|metr[io]s?|м|メートル|米": METRE,
    r"yds?|yards?": 3.0,
}


def feet_in(unit: str) -> float | None:
    """The feet in one `unit`, or None if it is not a length at the scale of a battle map."""
    unit = unit.strip(" .").lower()
    return next((feet for names, feet in _UNITS.items() if re.fullmatch(names, unit)), None)
