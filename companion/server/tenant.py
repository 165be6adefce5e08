"""A campaign while a server has it open: its core, its clients, and all that is kept for them and for no other."""

import asyncio
from collections import defaultdict
from contextlib import suppress
from contextvars import copy_context
from time import monotonic
from typing import Protocol

from companion.server.core import Core
from companion.server.pyramids import Pyramids
from companion.server.rate_limits import RateLimiter
from companion.server.runtime import LoopRuntime
from companion.server.tiles import Tiles
from companion.server.webhook_queue import WebhookQueue
from companion.store.directory import FIRST, CampaignRecord
from companion.webhooks import Sender
from protocol.base import Json
from protocol.errors import Refusal
from protocol.sharing import Share, Sharing

PICTURES_AT_ONCE = 4
_BUSY_SECONDS = 60
"""Over which `busy_percent` is reckoned, so that one large import does not leave its GM waiting."""


class Visitor(Protocol):
    """A websocket or an HTTP request."""

    def hang_up(self, code: int, reason: str) -> None: ...

    def abandon(self) -> asyncio.Future[None] | None: ...


class WaysIn(Protocol):
    """The server's doors."""

    def reach(self) -> Json: ...

    def sharing(self) -> Sharing: ...

    async def share(self, command: Share) -> None: ...


class Tenant(LoopRuntime):
    """Runs one core on the event loop, from when it is made until `stop`."""

    def __init__(self, id: str, core: Core, ways_in: WaysIn | None, decoding: asyncio.Lock) -> None:
        super().__init__()
        campaign = core.campaign
        self.id, self.core, core.runtime = id, core, self
        self.is_first = id == FIRST
        """It is the host's own, so its GM may open and close the ways in."""
        self.visitors: set[Visitor] = set()
        self.keys_seen: set[bytes] = set()
        self.rate_limiters: dict[str, RateLimiter] = {}
        """By player's seat, so that more connections buy no more commands."""
        self.downloads = defaultdict[str, asyncio.Semaphore](lambda: asyncio.Semaphore(PICTURES_AT_ONCE))
        self.tiles = Tiles(Pyramids(campaign.store, decoding, lambda: campaign.limits.megabytes), campaign.turns)
        self._ways_in = ways_in
        self._context = copy_context()
        """In which the log names this campaign."""
        self._gm_time = RateLimiter(1, _BUSY_SECONDS)
        self._last_visit = monotonic()
        self._sender = Sender(campaign.targets, WebhookQueue(campaign.store))
        self._sender.on_change = core.followers.campaign_changed
        self._sending = asyncio.create_task(self._sender.run())

    # Its clients.

    def admit(self, visitor: Visitor) -> None:
        self.visitors.add(visitor)

    def see_off(self, visitor: Visitor) -> None:
        self.visitors.discard(visitor)
        self._last_visit = monotonic()

    def charge_gm(self, seconds: float) -> float:
        """Count the time that a GM's command took, and give the seconds to wait before reading the next."""
        percent = self.core.campaign.limits.busy_percent
        return self._gm_time.spend(0, seconds * 100 / percent) if percent else 0

    # For its core.

    def webhooks_queued(self) -> None:
        self._sender.wake()

    def about(self) -> Json:
        reach = self._ways_in.reach() if self._ways_in else super().about()
        return {**reach, "webhooks": self._sender.status()}

    def sharing(self) -> Sharing | None:
        return self._ways_in.sharing() if self._ways_in and self.is_first else None

    async def share(self, command: Share) -> None:
        if not (self._ways_in and self.is_first):
            raise Refusal("forbidden", "Only the GM who runs the server may share it.")
        await self._ways_in.share(command)

    # For its host.

    def follow(self, record: CampaignRecord) -> None:
        """Take up the key and limits that the host has set."""
        self.core.campaign.limits = record.limits
        self._context.run(self.core.replace_gm_key, record.gm_digest)

    def is_idle(self, seconds: float) -> bool:
        unvisited = not self.visitors and monotonic() >= self._last_visit + seconds
        return unvisited and self.core.is_idle and not self.has_work()

    def has_work(self) -> bool:
        """Whether it has messages that may yet be delivered or a running clock, or cannot be sure."""
        # In a scene that cannot open, a clock can neither tick nor be switched off.
        clocks = (scene.summary.running and not scene.fault for scene in self.core.campaign.scenes.values())
        if self.core.refusing or any(clocks):
            return True
        try:
            return any(target["pending"] and target["state"] != "gone" for target in self._sender.status())
        except Refusal:
            return True

    def health(self) -> str:
        if self.core.fault:
            return "cannot-save"
        return "cannot-open-scene" if any(scene.fault for scene in self.core.campaign.scenes.values()) else "ok"

    def gauges(self) -> dict[str, int]:
        campaign = self.core.campaign
        gauges = {
            "connections": len(self.core.followers.connections),
            "seats": len(campaign.seats.named),
            "scenes": len(campaign.scenes),
            "scenes_loaded": sum(bool(scene.game) for scene in campaign.scenes.values()),
            "scenes_failing": sum(bool(scene.fault) for scene in campaign.scenes.values()),
        }
        with suppress(Refusal):  # Metrics are most wanted when a store is failing.
            gauges["webhooks_pending"] = sum(target["pending"] for target in self._sender.status())
        return gauges

    def stop(self, code: int, reason: str) -> list[asyncio.Future[None]]:
        """Answer what is done, drop slow work, and send everyone away. Gives what must end before the store closes."""
        self.core.commit()
        self.core.abandon()
        self.stopped = True
        self._sending.cancel()
        ending: list[asyncio.Future[None]] = [self._sending]
        for visitor in list(self.visitors):
            visitor.hang_up(code, reason)
            if waiting := visitor.abandon():
                ending.append(waiting)
        return ending

    def forget(self) -> None:
        """Once it has stopped, free all that is large. The rest refers to itself, and waits for the collector."""
        if self.core.is_idle:
            for scene in self.core.campaign.scenes.values():
                scene.feeds.clear()
                scene.unload()
        del self.tiles
