"""Ids that come out the same each time a file is read."""

import hashlib
import re
import unicodedata
from pathlib import PureWindowsPath

from protocol import limits

_SLUG = 80


def title(filename: str) -> str:
    """A file's name without its folder or extension. macOS spells accents apart, so they are joined."""
    stem = PureWindowsPath(filename.encode(errors="replace").decode()).stem
    return unicodedata.normalize("NFC", stem)[: limits.NAME]


def slug(name: str) -> str:
    words = "-".join(re.findall(r"[^\W_]+", name.casefold()))
    return words if 0 < len(words) <= _SLUG else f"{words[:_SLUG] or 'map'}-{digest(name)}"


def digest(*parts: object) -> str:
    return hashlib.blake2s(ascii(parts).encode(), digest_size=5).hexdigest()


class Ids:
    """Hands out each id once. A repeat gets a number."""

    def __init__(self) -> None:
        self._uses: dict[str, int] = {}

    def claim(self, wanted: str) -> str:
        id = wanted
        while id in self._uses:
            self._uses[wanted] += 1
            id = f"{wanted}~{self._uses[wanted]}"
        self._uses[id] = 1
        return id
