"""What can wait until a change's updates have left: outlines, checkpoints, explored ground and clocks."""

import asyncio
import logging
from collections.abc import Callable
from functools import partial
from operator import attrgetter

from companion.server.campaign import Campaign
from companion.server.clocks import Clocks
from companion.server.connections import Connection, SeatFeed
from companion.server.exploring import Backlog
from companion.server.followers import Followers
from companion.server.hosted import HostedScene
from companion.server.transaction import Perform
from companion.store.interface import Away, Fenced, OutcomeUnknown

log = logging.getLogger("companion")

_OUTLINED = attrgetter("outlined")


class Chores:
    """Those of one campaign. A change's outlines leave before the next change begins, however slow they are."""

    def __init__(
        self, campaign: Campaign, followers: Followers, commit: Callable[[], object], perform: Perform
    ) -> None:
        self.clocks = Clocks(campaign, commit, perform)
        self._campaign, self._followers, self._turns = campaign, followers, campaign.turns
        self._backlog = Backlog(campaign.turns)
        self.drawing: dict[HostedScene, asyncio.Event] = {}
        """The scenes whose outlines are on their way, each with what says that they have left."""

    def catch_up(self) -> None:
        """Nothing may be waiting for a commit."""
        scenes, self._followers.undrawn = self._followers.undrawn, {}
        for scene in scenes:
            is_due = scene.room < 0 or any(map(_OUTLINED, scene.feeds.values()))
            if is_due and scene not in self.drawing and not self._turns.closing:
                self.drawing[scene] = asyncio.Event()
                self._turns.start_unattended(partial(self._draw_and_fold, scene), first=True)
            if later := self._turns.runtime.later:
                self._backlog.add(scene, later)
                self.clocks.follow(scene, later)

    def owed_to(self, connection: Connection) -> list[asyncio.Event]:
        scenes = (self._campaign.scenes.get(id) for id, feed in connection.feeds.items() if connection in feed.outlined)
        return [self.drawing[scene] for scene in scenes if scene in self.drawing] if self.drawing else []

    def _draw_and_fold(self, scene: HostedScene) -> None:
        self._turns.claim(scene.id)
        if scene.game and self._campaign.still_has(scene):
            for feed in list(scene.feeds.values()):
                if feed.outlined and not scene.fault and not (scene.game.is_midway and all(feed.outlined.values())):
                    guarded(self._draw, scene, feed)
            if scene.room < 0:
                guarded(self.fold, scene)
        self.drawing.pop(scene).set()

    def _draw(self, scene: HostedScene, feed: SeatFeed) -> None:
        feed.draw(scene.outline(feed), self._followers.queue)
        self._followers.queue.deliver()

    def fold(self, scene: HostedScene) -> None:
        """Replace a scene's rows with a checkpoint, which changes no game. Nothing may be waiting for a commit."""
        self._campaign.store.commit([scene.folded()])
        scene.position += 1


def guarded(action: Callable[..., object], *arguments: object) -> None:
    try:
        action(*arguments)
    except (Away, Fenced, OutcomeUnknown) as refusal:
        log.warning("%s", refusal.message)
    except Exception:
        log.exception("A fault after a commit.")
