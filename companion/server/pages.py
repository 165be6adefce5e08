"""The files of the page, the overlay and the JavaScript client, as they were when the server started.

The page names its files under `/v/EDITION/`, where the edition is a hash of them all. A browser keeps those for good,
so a later visit asks only whether the page itself has changed. After an upgrade it has, and names another edition.
"""

import gzip
import hashlib
import posixpath
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

_FOLDERS = {"/client/": "client", "/overlay/": "examples/overlay", "/": "page"}
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".svg": "image/svg+xml",
}
_IN_EDITION = re.compile(r"/v/(\w+)(?:/page|(?=/client/))(/.*)")
_LINK = re.compile(rb'\b(?:href|src)="')
_STYLE_IMPORT = re.compile(rb'@import "([^"]+)";')


@dataclass(frozen=True)
class File:
    mime: str
    body: bytes

    @cached_property
    def tag(self) -> str:
        """A weak one, as it stands for the compressed form too."""
        return f'W/"{hashlib.sha256(self.body).hexdigest()[:32]}"'

    @cached_property
    def gzipped(self) -> bytes:
        return gzip.compress(self.body, 6, mtime=0)


class Found(NamedTuple):
    file: File
    is_lasting: bool
    """Whether its path can never come to mean other bytes."""


class Pages:
    """A request's path is only looked up here, and never given to the file system."""

    def __init__(self, root: Path) -> None:
        bodies = {
            prefix + file.relative_to(root / folder).as_posix(): file.read_bytes()
            for prefix, folder in _FOLDERS.items()
            for file in (root / folder).rglob("*")
            if file.suffix in _TYPES and file.is_file()
        }
        hashes = (hashlib.sha256(part).digest() for path in sorted(bodies) for part in (path.encode(), bodies[path]))
        self._edition = hashlib.sha256(b"".join(hashes)).hexdigest()[:16]
        bodies |= {path: _with_imports(path, bodies) for path in bodies if path.endswith(".css")}
        bodies["/index.html"] = _LINK.sub(rb"\g<0>v/%b/page/" % self._edition.encode(), bodies["/index.html"])
        self._files = {path: File(_TYPES[posixpath.splitext(path)[1]], body) for path, body in bodies.items()}

    def find(self, path: str) -> Found | None:
        """Asked for another edition, as while servers are upgraded one by one, it gives its own, but not to keep."""
        edition = None
        if match := _IN_EDITION.fullmatch(path):
            edition, path = match.groups()
        file = self._files.get(f"{path}index.html" if path.endswith("/") else path)
        return Found(file, edition == self._edition) if file else None


def _with_imports(path: str, bodies: dict[str, bytes]) -> bytes:
    """A style sheet with those that it imports written out, so that they take one request."""
    return _STYLE_IMPORT.sub(lambda found: bodies[f"{posixpath.dirname(path)}/{found[1].decode()}"], bodies[path])
