"""Pictures as raw tiles in temporary files: made when first wanted, one at a time, and kept while there is room."""

import asyncio
import logging
import subprocess
import sys
import tempfile
import weakref
from collections.abc import Callable
from threading import Lock
from typing import IO

from companion.server import pyramid
from companion.server.pyramid import HEAD, TILE_BYTES, Layout, Place
from companion.store.interface import Away, Store
from companion.store.pictures import read_picture
from protocol.errors import Refusal

log = logging.getLogger("companion")

MOST_MEGABYTES = 2048
MOST_KEPT = 32
_LONGEST_SECONDS = 100
_RETRY_SECONDS = 30


class Pyramid:
    """One picture's tiles, unmasked. Any thread may read it, and its file goes when the last lets go of it."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._lock = file, Lock()
        weakref.finalize(self, file.close)
        file.seek(0)
        self.layout = Layout(*HEAD.unpack(file.read(HEAD.size)))
        self.size = self.layout.offset(Place(self.layout.levels, 0, 0))

    def read(self, place: Place) -> bytes:
        with self._lock:
            self._file.seek(self.layout.offset(place))
            return self._file.read(TILE_BYTES)


class Pyramids:
    """By asset."""

    def __init__(self, store: Store, turn: asyncio.Lock, megabytes: Callable[[], int | None]) -> None:
        """All of a server's campaigns share `turn`, as decoding takes much memory. `megabytes` gives the limit."""
        self._store, self._shared_turn, self._megabytes = store, turn, megabytes
        self._ready: dict[str, Pyramid] = {}
        """The longest unused first."""
        self._making: dict[str, asyncio.Task[Pyramid | None]] = {}
        """One that has failed stays a while, so that asking again and again costs nothing."""
        self._turn = asyncio.Lock()

    async def get(self, asset: str) -> Pyramid:
        if found := self._ready.pop(asset, None):
            self._ready[asset] = found
            return found
        if asset not in self._making:
            self._making[asset] = asyncio.create_task(self._make(asset))
        if made := await asyncio.shield(self._making[asset]):
            return made
        raise Refusal("unavailable", "The map's art cannot be read. The server's log says why.")

    async def _make(self, asset: str) -> Pyramid | None:
        try:
            async with self._turn, self._shared_turn:  # So a campaign has one place in the shared line.
                made = await asyncio.to_thread(self._decode, asset)
        except (Refusal, OSError, subprocess.SubprocessError) as error:
            log.error("The picture %s cannot be cut into tiles for players: %s", asset, error)
            wait = 0 if isinstance(error, Away) else _RETRY_SECONDS
            asyncio.get_running_loop().call_later(wait, self._making.pop, asset)
            return None
        del self._making[asset]
        self._ready[asset] = made
        while len(self._ready) > 1 and self._is_overfull():
            del self._ready[next(iter(self._ready))]
        return made

    def _is_overfull(self) -> bool:
        room = min(self._megabytes() or MOST_MEGABYTES, MOST_MEGABYTES) * 2**20
        return len(self._ready) > MOST_KEPT or sum(each.size for each in self._ready.values()) > room

    def _decode(self, asset: str) -> Pyramid:
        if not (picture := read_picture(self._store, asset)):
            raise Refusal("not-found", "this server does not hold it.")
        file = tempfile.TemporaryFile()  # noqa: SIM115  The pyramid closes it.
        try:
            command = [sys.executable, "-P", pyramid.__file__]
            ran = subprocess.run(
                command, input=picture[1], stdout=file, stderr=subprocess.PIPE, timeout=_LONGEST_SECONDS, check=False
            )
            if ran.returncode:
                cause = ran.stderr.decode(errors="replace").strip().rpartition("\n")[2]
                raise Refusal("unavailable", cause or f"decoding ended with status {ran.returncode}.")
        except BaseException:
            file.close()
            raise
        return Pyramid(file)
