"""A core on a real file, for what cannot be brought about through a socket."""

import asyncio

import pytest

from companion.server.core import Core
from companion.server.exploring import Backlog
from companion.server.local import LocalClient
from companion.server.runtime import Runtime
from companion.store import open_store


class Bench(Runtime):
    """A core whose clock and loop turns are in the test's hands."""

    def __init__(self, path):
        self.path, self.now, self.holding, self.store = path, 0.0, False, None
        self.timers, self._slow, self._turning = [], [], False
        self.reopen()

    def reopen(self, **options):
        if self.store:
            self.store.close()
        self.timers, self._slow = [], []
        self.store = open_store(self.path)
        self.store.connection.execute("PRAGMA synchronous = OFF")  # No test here cuts the power.
        self.core = Core(self.store, "gm", self, clock=lambda: self.now, **options)
        self.gm = self.join("gm")

    def join(self, key):
        return LocalClient(self.core, key)

    def soon(self, callback):
        if not self.holding:
            callback()

    def in_one_turn(self, client, *commands):
        """Hand over commands as if they had arrived together, leaving the turn's commit to the test."""
        self.holding = True
        for number, command in enumerate(commands):
            self.core.receive(client.connection, client.connection.encode({**command, "id": f"turn-{number}"}))
        self.holding = False

    def later(self, seconds, callback):
        if not isinstance(getattr(callback, "__self__", None), Backlog):  # That one goes by the real clock.
            self.timers.append((self.now + seconds, callback))

    def wait(self, seconds):
        """Let time go by, and call back each timer when it is due."""
        end = self.now + seconds
        while self.timers and (timer := min(self.timers, key=lambda timer: timer[0]))[0] <= end:
            self.timers.remove(timer)
            self.now = max(self.now, timer[0])
            timer[1]()
        self.now = end

    async def pause(self):
        if self._turning:
            await asyncio.sleep(0)

    def begin(self, client, command):
        """Hand over a slow command, with the id "slow". It goes on only with each `turn`."""
        if rest := self.core.receive(client.connection, client.connection.encode({**command, "id": "slow"})):
            self._slow.append(rest)

    def turn(self, times):
        self._turning = True
        for coroutine in self._slow * times:
            if coroutine in self._slow:
                try:
                    coroutine.send(None)
                except StopIteration:
                    self._slow.remove(coroutine)
        self._turning = False

    def disk_works(self, works):
        self.store.connection.execute(f"PRAGMA query_only = {int(not works)}")


@pytest.fixture
def bench(tmp_path):
    made = Bench(tmp_path / "campaign.sqlite3")
    yield made
    made.store.close()
