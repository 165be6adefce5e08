"""Users' text, made safe for a terminal."""

import re

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """`text` on one line, without the characters that would move the cursor, recolour or reorder what follows."""
    return _CONTROLS.sub(lambda match: " " if match[0].isspace() else "\ufffd", text)
