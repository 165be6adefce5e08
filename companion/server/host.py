"""The campaigns that one server has open, and the one place where a key is matched with its campaign.

Invariants:

- A campaign is opened when a key asks for it or it has work left, and closed when it is idle. One that is closed costs
  no memory and no file. The first is never idle.
- One campaign is opened or closed by one task at a time, and all who want it meanwhile wait for that.
- The directory is called only off the event loop, on threads that no campaign's slow command can fill.
- No refusal from here names a campaign, a file or a cause. The log does.
"""

import asyncio
import logging
import secrets
from collections import Counter
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import copy_context
from functools import partial
from time import monotonic
from typing import Any, TypeVar

from websockets.frames import CloseCode

from companion.server.connections import UNAUTHORIZED
from companion.server.core import Core
from companion.server.logs import campaign_at_work
from companion.server.metrics import GAUGES, Metrics, exposition
from companion.server.opening import add_demo_if_empty, look_over
from companion.server.settings import Settings
from companion.server.tenant import Tenant, WaysIn
from companion.store import open_store
from companion.store.directory import (
    FIRST,
    BeingWithdrawn,
    CampaignRecord,
    Directory,
    Elsewhere,
    Opened,
    Withdrawn,
    digest,
)
from companion.store.interface import Away
from companion.webhooks import read_targets
from protocol.errors import Refusal

T = TypeVar("T")
log = logging.getLogger("companion")

_NEWS_SECONDS = 0.5
_RETRY_SECONDS = 2
_FAILURE_MEMORY = 300
_FINISH_SECONDS = 3
_THREADS = 4
_FAREWELLS = {
    "restored": (CloseCode.SERVICE_RESTART, "The host is restoring this campaign from a backup."),
    "deleted": (UNAUTHORIZED, "The host has deleted this campaign."),
    "lost": (CloseCode.SERVICE_RESTART, "This campaign has moved to another server."),
}
_NOT_NOW = "The campaign cannot be opened just now. Try again shortly."


class Host:
    """Serves a directory's campaigns. `open_first` needs no event loop, and `start` comes before all else."""

    def __init__(self, directory: Directory, settings: Settings, ruleset: str | None = None) -> None:
        self.directory, self.settings, self._ruleset = directory, settings, ruleset
        self.ways_in: WaysIn | None = None
        self.tenants: dict[str, Tenant] = {}
        self.lobby = Core(open_store(None), secrets.token_bytes(32))
        """An empty campaign that no key opens. It answers those who have opened no other."""
        self.wrong_keys = 0
        self.has_many = False
        """Whether it has known of a campaign besides the first. Until then, all that it does is the first's doing."""
        self._first: Core | None = None
        self._keys: dict[bytes, Tenant] = {}
        """Where keys have led, by digest, while those campaigns are open."""
        self._changing: dict[str, asyncio.Task[Any]] = {}
        self._failures: dict[str, tuple[str, float]] = {}
        """Why each campaign that cannot open last failed to, and when."""
        self._closed = Metrics()
        self._decoding, self._news = asyncio.Lock(), asyncio.Lock()
        self._asking, self._opening = (ThreadPoolExecutor(_THREADS, name) for name in ("directory", "opening"))
        self._chores: list[asyncio.Task[None]] = []
        self.is_stopping = False

    def open_first(self) -> Core:
        """Open the host's own campaign before serving, so that a fault in it stops the start."""
        opened = self.directory.open(FIRST)
        assert isinstance(opened, Opened)
        self._first = self.make_core(opened)
        return self._first

    async def start(self) -> None:
        if self._first:
            self._settle(FIRST, self._first)
            self._first = None
        self._chores = [asyncio.create_task(self._repeat(chore)) for chore in (self.follow_directory, self.attend)]

    async def stop(self, code: int, reason: str) -> None:
        """Close every campaign, and open no more. Slow work that was accepted has a few seconds to finish."""
        self.is_stopping = True
        for chore in self._chores:
            chore.cancel()

        async def finish(tenant: Tenant) -> None:
            if not tenant.core.is_idle:
                with suppress(TimeoutError):
                    async with asyncio.timeout(_FINISH_SECONDS):
                        await tenant.core.drain()
            self.close(tenant, code, reason)

        await asyncio.gather(*map(finish, self.tenants.values()))
        while self.tenants or self._changing:
            for tenant in list(self.tenants.values()):
                self.close(tenant, code, reason)
            await asyncio.wait(list(self._changing.values()))
        self.lobby.campaign.store.close()

    # From a key to its campaign.

    async def locate(self, key: str) -> str | None:
        """The id of a key's campaign, without opening it. However many there are, a wrong key costs two lookups."""
        if known := self._keys.get(wanted := digest(key)):
            if known.core.campaign.seats.find(key):
                return known.id
            del self._keys[wanted]
        with _discreetly():
            id = await self.ask(partial(self.directory.find, wanted))
            if id and (tenant := self.tenants.get(id)) and not self._lets_in(tenant, key):
                if (await self.ask(partial(self.directory.record, id))).gm_digest != wanted:
                    return None
                await self._take_news()  # It is a GM's that was made a moment ago.
            return id
        return None

    async def resolve(self, key: str) -> Tenant | Elsewhere | None:
        """The open campaign in which a key has a seat, or the server that has it. It may refuse as `unavailable`."""
        found = None
        if id := await self.locate(key):
            with _discreetly():
                found = self.tenants.get(id) or await self.open(id)
        if isinstance(found, Tenant) and found.core.refusing:
            raise Refusal("unavailable", _NOT_NOW)
        return None if isinstance(found, Tenant) and not self._lets_in(found, key) else found

    def _lets_in(self, tenant: Tenant, key: str) -> bool:
        """Whether the key has a seat in this open campaign. If so, the directory is not asked about it again."""
        if not (seat := tenant.core.campaign.seats.find(key)):
            return False
        self._keys[seat.digest] = tenant
        tenant.keys_seen.add(seat.digest)
        return True

    async def ask(self, question: Callable[[], T]) -> T:
        """Call the directory."""
        return await asyncio.wrap_future(self._asking.submit(question))

    # Opening and closing.

    async def open(self, id: str) -> Tenant | Elsewhere:
        while id not in self.tenants:
            if self.is_stopping:
                raise Refusal("unavailable", "The server is stopping.")
            change = self._changing.get(id) or self._change(id, self._open(id))
            if isinstance(outcome := await asyncio.shield(change), Refusal):
                raise outcome
            if isinstance(outcome, Elsewhere):
                return outcome
        return self.tenants[id]

    def close(self, tenant: Tenant, code: int, reason: str) -> None:
        """Stop serving a campaign at once. It is released soon after."""
        if self.tenants.get(tenant.id) is tenant:
            del self.tenants[tenant.id]
            for key in tenant.keys_seen:
                self._keys.pop(key, None)
            self._change(tenant.id, self._release(tenant, tenant.stop(code, reason)))
            self._closed.add(tenant.core.metrics)

    def make_core(self, opened: Opened) -> Core:
        """This runs off the event loop."""
        record = opened.record
        targets = self.settings.webhooks if record.id == FIRST else read_targets(record.webhooks)
        core = Core(
            opened.store,
            record.gm_digest,
            keeps_clocks=self.keeps_clocks(opened),
            default_ruleset=self._ruleset,
            targets=targets,
            limits=record.limits,
        )
        core.campaign.targets_text = record.webhooks
        if record.id != FIRST:  # Not from its id, which could be guessed, and may later be another campaign's.
            core.campaign.tag = digest(record.gm_digest.hex())[:8].hex()
        look_over(core)
        return core

    def keeps_clocks(self, opened: Opened) -> bool:
        """Whether the clocks that were running go on. After a restart, time stands still until the GM says."""
        return False

    def _change(self, id: str, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        async def alone() -> T:
            try:
                return await work
            finally:
                del self._changing[id]

        task = self._changing[id] = asyncio.create_task(alone())
        return task

    async def _open(self, id: str) -> Tenant | Elsewhere | Refusal:
        campaign_at_work.set(id)
        try:
            taken = await asyncio.wrap_future(self._opening.submit(copy_context().run, self._take, id))
        except Exception as error:
            return self._note_failure(id, error)
        self._failures.pop(id, None)
        return taken if isinstance(taken, Elsewhere) else self._settle(id, taken)

    def _take(self, id: str) -> Core | Elsewhere:
        if isinstance(opened := self.directory.open(id), Elsewhere):
            return opened
        try:
            core = self.make_core(opened)
            with suppress(Refusal):  # With no room for it, the GM is let in all the same.
                add_demo_if_empty(core)
        except BaseException as error:
            self.directory.release(id, unfinished=isinstance(error, Away))  # Its clocks and webhooks may be waiting.
            raise
        return core

    def _settle(self, id: str, core: Core) -> Tenant:
        self.has_many |= id != FIRST
        tenant = self.tenants[id] = Tenant(id, core, self.ways_in, self._decoding)
        log.debug("Opened the campaign %r.", id)
        return tenant

    def _note_failure(self, id: str, error: Exception) -> Refusal:
        refusal = error if isinstance(error, Refusal) else Refusal("unavailable", str(error))
        if refusal.code != "not-found" and not isinstance(refusal, BeingWithdrawn):
            if id not in self._failures or self._failures[id][0] != refusal.message:
                trace = None if isinstance(error, Refusal | OSError) else error
                log.warning("The campaign %r cannot open. %s", id, refusal.message, exc_info=trace)
            self._failures[id] = refusal.message, monotonic()
        return refusal

    async def _release(self, tenant: Tenant, ending: list[asyncio.Future[None]]) -> None:
        await asyncio.wait(ending)
        await self.ask(partial(self.directory.release, tenant.id, unfinished=tenant.has_work()))
        tenant.forget()
        log.debug("Closed the campaign %r.", tenant.id)

    # Chores.

    async def follow_directory(self) -> None:
        """Take up what the host has changed, and close the campaigns that nobody is using."""
        await self._take_news()
        if not self.has_many and any(record.id != FIRST for record in await self.ask(self.directory.campaigns)):
            self.has_many = True
        for tenant in list(self.tenants.values()):
            if not tenant.is_first and tenant.is_idle(self.settings.idle_seconds):
                self.close(tenant, CloseCode.GOING_AWAY, "")

    async def _take_news(self) -> None:
        async with self._news:  # One at a time, or an older key could follow a newer.
            tenants = dict(self.tenants)  # News is of those that were open when it was asked for.
            self._act_on(await self.ask(self.directory.changes), tenants)

    def _act_on(self, changes: list[CampaignRecord | Withdrawn], tenants: dict[str, Tenant]) -> None:
        for news in changes:
            if (tenant := tenants.get(news.id)) is None or tenant.stopped:
                continue
            if isinstance(news, Withdrawn):
                why = "another server has taken" if news.reason == "lost" else f"is being {news.reason}"
                log.info("Closed the campaign %r, which %s.", news.id, why)
                self.close(tenant, *_FAREWELLS[news.reason])
            elif news.webhooks != tenant.core.campaign.targets_text:  # Every scene is made with them.
                self.close(tenant, CloseCode.SERVICE_RESTART, "The host has changed this campaign's webhooks.")
            else:
                tenant.follow(news)

    async def attend(self) -> None:
        """Open the campaigns that have work to do with nobody in them."""
        await self._open_each(await self.ask(self.directory.unattended))

    async def _open_each(self, ids: list[str]) -> None:
        for id in ids:
            if id not in self._failures or monotonic() >= self._failures[id][1] + _RETRY_SECONDS:
                with suppress(Refusal):
                    await self.open(id)

    async def _repeat(self, chore: Callable[[], Coroutine[Any, Any, None]]) -> None:
        complaint = None
        while True:
            try:
                await chore()
                complaint = None
            except Exception as error:
                if str(error) != complaint:
                    log.error("%s", error, exc_info=not isinstance(error, Refusal | OSError))
                complaint = str(error)
            await asyncio.sleep(_NEWS_SECONDS)

    def commit(self) -> None:
        for tenant in list(self.tenants.values()):
            tenant.core.commit()

    def tidy(self) -> None:
        recent = monotonic() - _FAILURE_MEMORY
        self._failures = {id: failure for id, failure in self._failures.items() if failure[1] > recent}
        for tenant in list(self.tenants.values()):
            tenant.core.tidy()

    # How it is doing.

    def health(self) -> str:
        """Among many, no campaign's trouble is told to strangers, or takes the server away from the rest."""
        first = self.tenants.get(FIRST)
        return first.health() if first and not self.has_many else "ok"

    def exposition(self) -> tuple[str, bytes]:
        """The whole server's metrics."""
        total, gauges, tenants = Metrics(), Counter(dict.fromkeys(GAUGES, 0)), self.tenants.values()
        for metrics in (self._closed, self.lobby.metrics, *(tenant.core.metrics for tenant in tenants)):
            total.add(metrics)
        for tenant in tenants:
            gauges.update(tenant.gauges())
        gauges["campaigns_open"] = len(tenants)
        gauges["campaigns_failing"] = len(self._failures) + sum(bool(tenant.core.fault) for tenant in tenants)
        return exposition(total, gauges, self.wrong_keys, {tenant.id: tenant.core.metrics for tenant in tenants})


@contextmanager
def _discreetly() -> Iterator[None]:
    """A campaign that is gone is no error, and any other refusal loses its cause."""
    try:
        yield
    except Refusal as refusal:
        if refusal.code != "not-found":
            raise Refusal("unavailable", _NOT_NOW) from None
