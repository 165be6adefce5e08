"""A Cloudflare quick tunnel: running `cloudflared`, and reading from its log how that is going."""

import asyncio
import logging
import os
import re
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress

from companion.server import tether
from companion.store.folder import GM_KEY_VARIABLE
from protocol.sharing import WayIn

log = logging.getLogger("companion")

START_SECONDS = 90

# The address stands alone in a box. Errors name other addresses in the same domain.
_ADDRESS = re.compile(r"\|\s+(https://[a-z0-9-]+\.trycloudflare\.com)\s+\|")
_CONNECTED = "Registered tunnel connection"
_DROPPED = re.compile("Unregistered tunnel connection|Retrying connection")
# An error that ends the program has neither a time nor a level.
_COMPLAINT = re.compile(r"(?:\d\S+ (?:ERR|FTL) |(?!\d))(?!Configuration file)(\S.*)")


def find_cloudflared() -> str | None:
    return shutil.which("cloudflared")


class Tunnel:
    """One run of cloudflared."""

    def __init__(self, on_change: Callable[[], object]) -> None:
        self.status = WayIn(state="starting")
        self._on_change = on_change
        self._url: str | None = None
        self._complaint: str | None = None

    async def run(self, program: str, target: str) -> None:
        """Carry visitors to `target` until this is cancelled, or until it fails, which `status` then explains."""
        try:
            await self._run(program, target)
            problem = "The tunnel has stopped."
            if self.status.state == "starting":
                problem = "The tunnel could not start. Check that the server’s computer is online."
        except TimeoutError:
            problem = "The tunnel could not reach Cloudflare. A firewall may be blocking outgoing port 7844."
        except OSError as error:
            problem, self._complaint = "The tunnel could not start.", error.strerror
        self._become(WayIn(state="failed", problem=problem, detail=self._complaint))
        log.warning("%s %s", problem, self._complaint or "")

    async def _run(self, program: str, target: str) -> None:
        # The user's own configuration, in a file or in variables, could send visitors to some other service.
        command = [program, "tunnel", "--config", os.devnull, "--no-autoupdate", "--url", target]
        env = {name: value for name, value in os.environ.items() if not name.startswith(("TUNNEL_", GM_KEY_VARIABLE))}
        pipe, merged = asyncio.subprocess.PIPE, asyncio.subprocess.STDOUT
        tethered = [sys.executable, "-I", tether.__file__, *command]
        process = await asyncio.create_subprocess_exec(
            *tethered, env=env, stdin=pipe, stdout=pipe, stderr=merged, start_new_session=True
        )
        assert process.stdin and process.stdout
        try:
            async with asyncio.timeout(START_SECONDS) as patience:
                while not process.stdout.at_eof():
                    with suppress(ValueError):  # A line too long to be one that matters.
                        self._read((await process.stdout.readline()).decode(errors="replace").strip())
                    if self.status.state == "on":
                        patience.reschedule(None)
        finally:
            process.stdin.close()
            await process.wait()

    def _read(self, line: str) -> None:
        """The address is logged some seconds before it works, so it is kept back until then."""
        if address := _ADDRESS.search(line):
            self._url = f"{address[1]}/"
        elif _CONNECTED in line and self._url:
            self._complaint = None
            self._become(WayIn(state="on", url=self._url))
            log.info("The tunnel is open at %s", self._url)
        elif _DROPPED.search(line) and self.status.state == "on":
            self._become(WayIn(state="reconnecting", url=self._url))
        elif complaint := _COMPLAINT.match(line):
            self._complaint = complaint[1][:300]

    def _become(self, status: WayIn) -> None:
        self.status = status
        self._on_change()
