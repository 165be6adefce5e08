"""Delivering the outbox: at least once, and in order for each target."""

import asyncio
import json
import logging
import math
import ssl
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple, Protocol

import httpx

from companion.automation.webhooks.letters import Letter
from companion.automation.webhooks.targets import Target
from protocol.base import Json

log = logging.getLogger("companion")

FIRST_WAIT = 1.0
LONGEST_WAIT = 300.0
LONGEST_ASKED_WAIT = 3_600.0
TIMEOUT = 15.0
_REPLY_BYTES = 16 * 2**10
_GONE = {"signed": (410,), "discord": (401, 404, 410)}
_REJECTED = {"signed": (413,), "discord": (400, 413)}
"""Statuses that fault one message, which would otherwise hold up the rest for ever."""


class Outbox(Protocol):
    """The stored queue of each target."""

    def first(self, target: str) -> tuple[int, bytes] | None: ...

    def remove(self, number: int) -> None: ...

    def count(self, target: str) -> int: ...


class Reply(NamedTuple):
    """What a target answered."""

    status: int
    wait: float
    """The seconds that it asks for before the next request."""


class Sender:
    """No address or secret is ever put in a log line or a status, so neither is an exception's text."""

    def __init__(
        self, targets: Mapping[str, Target], outbox: Outbox, first_wait: float = FIRST_WAIT, timeout: float = TIMEOUT
    ) -> None:
        self._targets = targets
        self._outbox = outbox
        self._first_wait = first_wait
        self._timeout = timeout
        self._news = {name: asyncio.Event() for name in targets}
        self._errors: dict[str, str] = {}

    def wake(self) -> None:
        """Hear that the outbox has new letters."""
        for news in self._news.values():
            news.set()

    def status(self) -> list[Json]:
        """A WebhookStatus for each target."""
        return [
            {"name": name, "pending": self._outbox.count(name), "failing": name in self._errors}
            | ({"error": self._errors[name]} if name in self._errors else {})
            for name in sorted(self._targets)
        ]

    async def run(self) -> None:
        """Deliver until cancelled."""
        if not self._targets:
            return
        for library in ("httpx", "httpcore"):
            # They log each request's address, and a Discord address is a password.
            logging.getLogger(library).setLevel(logging.WARNING)
        # Loading the trusted certificates takes long enough to hold up a command.
        client = await asyncio.to_thread(httpx.AsyncClient, timeout=None, follow_redirects=False)
        async with client, asyncio.TaskGroup() as group:
            for name in self._targets:
                group.create_task(self._serve(client, name))

    async def _serve(self, client: httpx.AsyncClient, name: str) -> None:
        target, back_off = self._targets[name], self._first_wait
        while True:
            try:
                reply = await self._deliver_next(client, name)
            except Exception as error:
                reply = Reply(0, 0)
                self._fail(name, _explain(error))
            if reply.status in _GONE[target.format]:
                self._fail(name, f"It is gone (HTTP {reply.status}). Correct its address and restart the server.")
                return
            if _is_settled(target, reply):
                back_off = self._first_wait
                await asyncio.sleep(reply.wait)
            elif reply.status == httpx.codes.TOO_MANY_REQUESTS and reply.wait:
                await asyncio.sleep(reply.wait)
            else:
                if reply.status:
                    self._fail(name, f"It answered HTTP {reply.status}.")
                await asyncio.sleep(max(reply.wait, back_off))
                back_off = min(back_off * 2, LONGEST_WAIT)

    async def _deliver_next(self, client: httpx.AsyncClient, name: str) -> Reply:
        target = self._targets[name]
        number, letter = await self._next(name)
        async with asyncio.timeout(self._timeout):
            reply = await _post(client, target, letter)
        if _is_settled(target, reply):
            self._outbox.remove(number)
            if not httpx.codes.is_success(reply.status):
                self._fail(name, f"It refused a message (HTTP {reply.status}), which was dropped.")
            elif self._errors.pop(name, None):
                log.info("Webhook %r is working again.", name)
        return reply

    async def _next(self, name: str) -> tuple[int, Letter]:
        while True:
            self._news[name].clear()
            if (first := self._outbox.first(name)) is None:
                await self._news[name].wait()
            elif (letter := Letter.unpack(first[1])).audience == self._targets[name].audience:
                return first[0], letter
            else:
                log.warning("Webhook %r: dropped a message written before its format or knowledge was changed.", name)
                self._outbox.remove(first[0])
                await asyncio.sleep(0)

    def _fail(self, name: str, error: str) -> None:
        if self._errors.get(name) != error:
            self._errors[name] = error
            log.warning("Webhook %r: %s", name, error)


def _is_settled(target: Target, reply: Reply) -> bool:
    return httpx.codes.is_success(reply.status) or reply.status in _REJECTED[target.format]


async def _post(client: httpx.AsyncClient, target: Target, letter: Letter) -> Reply:
    url = httpx.URL(target.url.get_secret_value().strip())
    if target.format == "discord":
        # Without it, Discord answers 204 even if it did not save the message.
        url = url.copy_merge_params({"wait": "true"})
    headers = letter.headers(target, time.time()) | {"accept-encoding": "identity", "user-agent": "vtt-companion"}
    async with client.stream("POST", url, content=letter.body, headers=headers) as response:
        body = b""
        async for chunk in response.aiter_raw():
            body += chunk
            if len(body) > _REPLY_BYTES:
                break
        return Reply(response.status_code, _asked_wait(response, body))


def _asked_wait(response: httpx.Response, body: bytes) -> float:
    headers = response.headers
    asked = headers.get("retry-after") if response.is_error else None
    if headers.get("x-ratelimit-remaining") == "0":
        asked = asked or headers.get("x-ratelimit-reset-after")
    if response.status_code == httpx.codes.TOO_MANY_REQUESTS:
        with suppress(ValueError, LookupError, TypeError):
            asked = json.loads(body)["retry_after"]
    with suppress(ValueError, TypeError):
        if math.isfinite(seconds := float(asked or 0)):
            return min(max(seconds, 0), LONGEST_ASKED_WAIT)
    return 0


def _explain(error: BaseException) -> str:
    if isinstance(error, TimeoutError):
        return "It did not answer in time."
    cause: BaseException | None = error
    while cause and not isinstance(cause, ssl.SSLError):
        cause = cause.__cause__ or cause.__context__
    if isinstance(error, httpx.ConnectError):
        return "Its TLS certificate or handshake is not valid." if cause else "It cannot be reached."
    return f"Delivery failed ({type(error).__name__})."
