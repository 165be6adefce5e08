"""Kill a busy server again and again, and check that no acknowledged command is lost or half applied.

    python -m benchmarks.crashes [RUNS]

Each writer keeps a few commands in flight. Command n of a counter moves two tokens to x = n in one batch, so a
half-applied one would part them. A traveller transfers a pair of tokens between two scenes, so a half-applied command
would lose or double them. After each restart, every unanswered request is sent again and must act exactly once.
"""

import contextlib
import random
import sys
import tempfile
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor

from websockets.exceptions import ConnectionClosed

from tests.server.harness import Server

IN_FLIGHT = 4


class Writer:
    """Sends numbered commands, and remembers how far it got."""

    def __init__(self, name):
        self.name, self.sent, self.acknowledged = name, 0, 0

    def document(self, id, tokens=("a", "b")):
        return {"id": id, "width": 100, "height": 100, "tokens": [{"id": token, "at": [0, 0]} for token in tokens]}

    def tokens(self, gm, scene):
        return gm.ask("export-scene", scene=scene)["document"].get("tokens", [])

    def request(self, number):
        return {**self.command(number), "request": f"{self.name}-{number}"}

    def write_until_killed(self, gm):
        waiting = deque()
        with contextlib.suppress(ConnectionClosed):
            while True:
                self.sent += 1
                waiting.append(gm.post(self.request(self.sent)))
                if len(waiting) == IN_FLIGHT:
                    result = gm.result(waiting.popleft())
                    assert result["ok"], result
                    self.acknowledged += 1

    def recover(self, gm):
        """Check the saved state, retry what was unanswered, and return how many of those had been saved."""
        saved = self.progress(gm)
        assert self.acknowledged <= saved <= self.sent, (self.name, self.acknowledged, saved, self.sent)
        unanswered = saved - self.acknowledged
        for number in range(self.acknowledged + 1, self.sent + 1):
            assert gm.send(self.request(number))["ok"]
            assert self.progress(gm) == max(saved, number), "a retry acted twice"
        self.acknowledged = self.sent
        return unanswered


class Counter(Writer):
    def set_up(self, gm):
        gm.ask("create-scene", document=self.document(self.name))

    def command(self, number):
        moves = [{"type": "move", "token": token, "path": [[number / 10, 0]], "teleport": True} for token in "ab"]
        return {"type": "batch", "scene": self.name, "commands": moves}

    def progress(self, gm):
        a, b = self.tokens(gm, self.name)
        assert a["at"] == b["at"], "half a batch was saved"
        return round(a["at"][0] * 10)


class Traveller(Writer):
    def set_up(self, gm):
        gm.ask("create-scene", document=self.document("floor-0"))
        gm.ask("create-scene", document=self.document("floor-1", ()))

    def command(self, number):
        floors = {"scene": f"floor-{1 - number % 2}", "to": f"floor-{number % 2}"}
        return {"type": "transfer", "tokens": ["a", "b"], "at": [number / 10, 0], **floors}

    def progress(self, gm):
        floors = sorted((self.tokens(gm, f"floor-{number}") for number in (0, 1)), key=len)
        assert [len(floor) for floor in floors] == [0, 2], "half a transfer was saved"
        return round(floors[1][0]["at"][0] * 10)


def crash(runs, seed=1):
    """Returns the number of commands, and of those that were saved but not yet acknowledged at a kill."""
    dice, writers, unanswered = random.Random(seed), [Counter("one"), Counter("two"), Traveller("stairs")], 0
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(len(writers)) as pool:
        server = Server(folder).start()
        try:
            for writer in writers:
                writer.set_up(server.connect())
            for _ in range(runs):
                working = [pool.submit(writer.write_until_killed, server.connect()) for writer in writers]
                time.sleep(dice.uniform(0.005, 0.3))
                server.kill()
                for work in working:
                    work.result()
                server.close()
                gm = server.start().connect()
                unanswered += sum(writer.recover(gm) for writer in writers)
        finally:
            server.close()
    return sum(writer.sent for writer in writers), unanswered


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 200
    commands, unanswered = crash(runs)
    print(f"{runs} kills over {commands} commands: none lost, half applied or repeated.")
    print(f"{unanswered} had been saved but not yet acknowledged.")
