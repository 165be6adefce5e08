"""Running clocks: a second of a scene's time for each real one."""

import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from weakref import WeakSet

from companion.engine import Stretch
from companion.server.campaign import Campaign
from companion.server.hosted import HostedScene, changes_to
from companion.server.refusals import as_refusal
from companion.server.runtime import Later
from companion.server.transaction import Perform, Transaction
from companion.store.interface import Away
from protocol.commands import Advance, SetScene
from protocol.notices import ClockFailed

log = logging.getLogger("companion")

UNATTENDED = 60
"""Seconds for which a clock runs on with nobody following its scene, and no command sent to it."""
_BUSY = 0.01
"""A timer that is this many seconds late shows that the server has more to do than it can keep up with."""
_RETRY, _LONGEST_DELAY = 0.1, 5
"""A tick then tries again within so many seconds, until it is so many overdue."""


@dataclass(slots=True)
class _Run:
    """One clock, from when it is switched on until it is off."""

    scene: HostedScene
    later: Later
    due: float
    stretch: Stretch = field(default_factory=Stretch)


class Clocks:
    """Each running scene has one timer. A tick that is late, or that a long command holds up, is not made up for.

    Ticks give way to commands, so on an overloaded server time runs slow and players are still answered.
    """

    def __init__(self, campaign: Campaign, commit: Callable[[], object], perform: Perform) -> None:
        self._campaign, self._turns, self._commit, self._perform = campaign, campaign.turns, commit, perform
        self._runs: dict[HostedScene, _Run] = {}
        self._stopping: WeakSet[HostedScene] = WeakSet()
        """Time passes no more in these, but a full disk or a fault has kept their clocks from being switched off."""

    def stop_all(self) -> None:
        """For a server that has just started: time stands still until the GM says otherwise."""
        for scene in [scene for scene in self._campaign.scenes.values() if scene.summary.running]:
            if self._switch_off(scene):
                scene.unload()
                log.info("Stopped the clock of the scene %r, which was running.", scene.id)

    def carry_on(self, later: Later) -> None:
        """For a server that has taken over from another. Each clock gives its players the usual time to come back."""
        for scene in self._campaign.scenes.values():
            if scene.summary.running:
                scene.used = self._campaign.clock()
                self.follow(scene, later)

    def follow(self, scene: HostedScene, later: Later) -> None:
        """Call it after each commit that may have switched the scene's clock on or off."""
        if not scene.summary.running:
            self._runs.pop(scene, None)
            self._stopping.discard(scene)
        elif scene not in self._runs:
            run = self._runs[scene] = _Run(scene, later, self._campaign.clock() + 1)
            self._set_timer(run, 1)

    def _set_timer(self, run: _Run, seconds: float) -> None:
        run.later(seconds, partial(self._beat, run, self._campaign.clock() + seconds))

    def _beat(self, run: _Run, expected: float) -> None:
        now = self._campaign.clock()
        if now - expected > _BUSY and now - run.due < _LONGEST_DELAY:
            self._set_timer(run, min(now - expected, _RETRY))
        else:
            self._turns.start_unattended(partial(self._beat_in_turn, run))

    def _beat_in_turn(self, run: _Run) -> None:
        scene, clock = run.scene, self._campaign.clock
        self._commit()
        self._turns.claim(scene.id)
        if self._runs.get(scene) is not run:
            return
        if not self._campaign.still_has(scene) or (scene.fault and scene in self._stopping):
            del self._runs[scene]
            return
        if any(feed.followers for feed in scene.feeds.values()):
            scene.used = clock()
        is_attended = clock() < scene.used + UNATTENDED
        if not self._turns.is_held(changes_to(scene.id)):
            with scene.upkeep():
                if is_attended and scene not in self._stopping:
                    self._tick(run)
                if scene in self._stopping or not is_attended:
                    self._switch_off(scene)
        now = clock()
        run.due = run.due + 1 if 0.5 < run.due + 1 - now < 1.5 else now + 1
        self._set_timer(run, run.due - now)

    def _tick(self, run: _Run) -> None:
        second = Advance(scene=run.scene.id, seconds=1)
        try:
            self._perform(lambda transaction: transaction.apply(second, part_of=run.stretch))
        except Away:
            pass  # This second is lost, like a late one. The database will be back.
        except Exception as error:
            self._stopping.add(run.scene)
            report_failure(self._perform, run.scene.id, error)

    def _switch_off(self, scene: HostedScene) -> bool:
        with suppress(Exception):  # The log has the cause, from the commit or from the tick that failed.
            self._perform(lambda transaction: transaction.apply(SetScene(scene=scene.id, running=False)))
        if scene.summary.running:
            self._stopping.add(scene)
        return not scene.summary.running


def report_failure(perform: Perform, scene: str, error: Exception) -> None:
    """Tell the GM why time has stopped. That saves nothing, so it works even if the disk does not."""
    notice = ClockFailed(reason=as_refusal(error, "passing time").words)

    def tell(transaction: Transaction) -> None:
        transaction.record(transaction.game(scene, needs_rules=False).announce(notice))

    with suppress(Exception):  # The scene may be gone.
        perform(tell)
