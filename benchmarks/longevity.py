"""Play a very long campaign, and show that start-up time, memory and disk use stay flat.

    python -m benchmarks.longevity [COMMANDS]

A party walks about the demo dungeon, hiding and searching, with a subscriber and a `request` on every command.
At intervals the server is measured, killed and started again.
"""

import random
import sys
import tempfile
import time

import psutil

from tests.server.harness import Server

IN_FLIGHT = 50
STAGES = (0.02, 0.1, 0.5, 1)


def play(gm, snapshot, numbers):
    dice, scene = random.Random(numbers.start), snapshot["id"]
    tokens = [token for token in snapshot["tokens"] if not token.get("staged")]
    for number in numbers:
        token = dice.choice(tokens)
        near = [value + dice.uniform(-2, 2) for value in token["at"]]
        choices = [{"type": "move", "path": [near]}, {"type": "hide", "force": True}, {"type": "search"}]
        [command] = dice.choices(choices, (96, 2, 2))
        id = gm.post({**command, "scene": scene, "token": token["id"], "request": f"{number:032x}"[::-1]})
        if number % IN_FLIGHT == 0 or number == numbers[-1]:
            gm.result(id)
            refusals = [result["error"] for result in gm.frames("result") if not result["ok"]]
            assert not refusals, refusals
            gm.received.clear()


def open_scene(server):
    gm = server.start().connect()
    return gm, gm.ask("subscribe", scene=gm.welcome["scenes"][0]["id"])["snapshot"]


def main(total):
    with tempfile.TemporaryDirectory() as folder:
        server = Server(folder)
        try:
            gm, snapshot = open_scene(server)
            print("commands  memory (MB)  disk (MB)  start to snapshot (s)  its CPU (s)")
            done = 0
            for share in STAGES:
                play(gm, snapshot, range(done, done := round(total * share)))
                memory = psutil.Process(server.process.pid).memory_info().rss / 1e6
                disk = sum(file.stat().st_size for file in server.data.iterdir()) / 1e6
                server.close()
                started = time.perf_counter()
                gm, _ = open_scene(server)
                seconds, cpu = time.perf_counter() - started, sum(psutil.Process(server.process.pid).cpu_times()[:2])
                print(f"{done:8}  {memory:11.0f}  {disk:9.1f}  {seconds:21.2f}  {cpu:11.2f}", flush=True)
        finally:
            server.close()


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
