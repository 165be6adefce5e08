"""What 500 triggers that do not fire add to a move, through the socket.

    python -m benchmarks.triggers [SEED]

One server holds two copies of a scene, one with the triggers. Each move is sent to both in turn, so that they meet
the same load. Both have the zones that the triggers watch, and a subscriber.
"""

import itertools
import random
import statistics
import sys
import tempfile
import time

from benchmarks import maps
from protocol.base import Json
from tests.server.harness import Peer, Server

TRIGGERS = 500
MOVES = 1_000
WARM_UP = 100
MOST = 0.10
CASES = (
    ("dungeon", "ordinary", 1, False),
    ("dungeon", "ordinary", 6, False),
    ("field", "heavy", 1, False),
    ("dungeon", "ordinary", 1, True),
    ("dungeon", "ordinary", 6, True),
)
"""A kind of map, its size, the steps in each move, and whether the party keeps failing a `difficulty`."""


def idle_triggers(rng: random.Random, document: Json, contested: bool) -> tuple[list[Json], list[Json]]:
    """Zones, and triggers of eight kinds, all over the map. They wait for others, or are too hard for the party."""
    foes = [token for token in document["tokens"] if token["group"] != "party"]
    lights, side = document["lights"], document["width"]
    zones, triggers = [], []
    for number in range(TRIGGERS):
        foe, other = rng.sample(foes, 2)
        x, y, zone = rng.uniform(0, side), rng.uniform(0, side), f"zone{number}"
        when = [
            {"event": "entered-zone", "zone": zone, "group": "party" if contested else "latecomers", "difficulty": 30},
            {"event": "left-zone", "zone": zone, "tag": "cursed"},
            {"event": "came-within", "subject": rng.choice(lights)["id"], "distance": 10, "observer": foe["id"]},
            {"event": "first-sight", "subject": foe["id"], "group": "latecomers"},
            {"event": "awareness-changed", "subject": foe["id"], "tag": "cursed", "level": "seen"},
            {"event": "light-changed", "tag": "vampire", "light": "bright"},
            {"event": "hidden-creature-detected", "observer": other["id"], "tag": "cursed"},
            {"event": "trap-sprung", "group": foe["group"]},
        ][number % 8]
        if "zone" in when:
            zones.append({"id": zone, "polygon": [[x, y], [x + 20, y], [x + 20, y + 20], [x, y + 20]]})
        triggers.append({"id": f"trigger{number}", "when": when, "do": [{"type": "whisper", "text": "Hello"}]})
    return zones, triggers


def measure(gm: Peer, rng: random.Random, document: Json, steps: int, contested: bool) -> tuple[float, float]:
    """The median seconds for a move without the triggers, and with them."""
    zones, triggers = idle_triggers(rng, document, contested)
    scenes = {f"{document['id']}-{steps}-{contested}-{len(listed)}": listed for listed in ([], triggers)}
    for id, listed in scenes.items():
        gm.ask("create-scene", document=document | {"id": id, "zones": zones, "triggers": listed})
        gm.ask("subscribe", scene=id)
    places = {token["id"]: token["at"] for token in document["tokens"] if token["group"] == "party"}
    times: dict[str, list[float]] = {id: [] for id in scenes}
    for token in itertools.islice(itertools.cycle(places), WARM_UP + MOVES):
        (x, y), reach = places[token], 5 * steps
        ends = [[x + reach, y], [x - reach, y], [x, y + reach], [x, y - reach]]
        places[token] = rng.choice([end for end in ends if min(end) > 0 and max(end) < document["width"]])
        for id in rng.sample(list(scenes), 2):
            start = time.perf_counter()
            gm.ask("move", scene=id, token=token, path=[places[token]], halt=False)
            times[id].append(time.perf_counter() - start)
        if any(event["type"].startswith("trigger-") for event in gm.events()):
            raise AssertionError("a trigger fired")
        gm.received.clear()
    bare, laden = (statistics.median(each[WARM_UP:]) for each in times.values())
    return bare, laden


def run(seed: int = 0) -> list[tuple[str, str, str, bool]]:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        server = Server(folder).start()
        try:
            gm = server.connect()
            for kind, size, steps, contested in CASES:
                document = maps.generate(kind, size, seed).plain()
                bare, laden = measure(gm, random.Random(seed), document, steps, contested)
                added = laden / bare - 1
                what = f"{TRIGGERS} idle triggers on a move of {5 * steps} ft, {size} {kind}"
                what += ", with failed contests" if contested else ""
                measured = f"{added:+.1%} ({bare * 1e6:.0f} to {laden * 1e6:.0f} µs)"
                rows.append((what, measured, f"under {MOST:.0%}", added < MOST))
        finally:
            server.close()
    return rows


if __name__ == "__main__":
    for what, measured, target, met in run(int(sys.argv[1]) if sys.argv[1:] else 0):
        print(f"{what}: {measured}; target {target}, {'met' if met else 'MISSED'}")
