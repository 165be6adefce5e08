"""Many clients at once: one update to 1,000 watchers, and many tables in one process."""

import asyncio
import contextlib
import random
from itertools import count
from statistics import median
from time import perf_counter
from typing import NamedTuple

import psutil

from benchmarks import living, maps, rig
from benchmarks.latency import alternate
from benchmarks.rig import Row, Wire
from protocol.base import Json
from protocol.codec import JSON
from protocol.scene import Document
from tests.server.harness import Server

WATCHERS = 1_000
WATCHERS_A_SEAT = 20
TABLE_COUNTS = (25, 50, 75, 100, 150, 200, 250, 350, 500, 750, 1_000, 1_250)
TARGET, TARGET_ALIVE = 1_000, 500
"""With no outlines, and with outlines and running guards."""
GUARDS = 5
CLIENTS = 6
SECONDS = 10
GIVE_UP = 2
"""A table whose step is this many seconds late plays no more in that trial."""
PATIENCE = 0.025
MOST_BEHIND = 1
"""Seconds of work on explored ground that may be left when play ends, for the server to have kept up."""
MOST_LOST = 0.01
"""The share of their time that running clocks may lose, as they give way on a busy server."""


async def fan_out(seed: int) -> Row:
    document, rng = maps.generate("dungeon", "ordinary", seed).plain(), random.Random(seed)
    id, at = next(iter(rig.party(document).items()))
    with rig.companion() as server, rig.relay(durable=False) as url:
        gm, watchers = await Wire.open(server.url, server.key), []
        await gm.ask("create-scene", document=document)
        for number in range(WATCHERS // WATCHERS_A_SEAT):
            key = (await gm.ask("create-seat", name=f"watchers {number}", role="watcher", all=True))["key"]
            watchers += [await Wire.open(server.url, key) for _ in range(WATCHERS_A_SEAT)]
        for wire in watchers:
            await wire.ask("subscribe", scene=document["id"])
        listeners = [await Wire.open(url) for _ in range(WATCHERS)]
        update: Json = {}

        async def ours() -> float:
            nonlocal at, update
            at, start = rig.stride(rng, at), perf_counter()
            await gm.ask("move", scene=document["id"], token=id, path=[at], halt=False)
            for wire in watchers:
                update = await wire.next()
            return perf_counter() - start

        async def bare() -> float:
            start = perf_counter()
            await listeners[0].post(update)
            for wire in listeners:
                await wire.next()
            return perf_counter() - start

        times = await alternate(ours, bare, samples=100)
        for wire in (gm, *watchers, *listeners):
            wire.close()
    return rig.ratio(f"one update to {WATCHERS:,} watchers, against a bare broadcast", *map(median, times), 1.5)


def guarded(document: Document, seed: int) -> tuple[Json, list[Json]]:
    """A table's scene, and the edits that put its foes on one side and send some of them on rounds."""
    duties = living.with_guards(living.on_one_side(document), seed, seats=False).scene.tokens.values()
    routes = {token.id: token.duty.plain() for token in duties if token.duty}
    walking = {id: {"duty": routes[id]} for id in list(routes)[:GUARDS]}
    foes = (token.id for token in document.tokens if token.group != "party")
    return document.plain(), [{"id": id, "group": "foes"} | walking.get(id, {}) for id in foes]


class CrowdTable:
    """The GM and five players, who speak JSON as pages do, and one of whom steps each second."""

    def __init__(self, number: int, scene: tuple[Json, list[Json]], seed: int) -> None:
        self.id, self.rng = f"table {number}", random.Random(f"{seed} {number}")
        self.document, self._guards = scene[0] | {"id": self.id}, scene[1]
        self.places = dict(list(rig.party(self.document).items())[: CLIENTS - 1])
        self.is_alive = self._wants_clock = False
        self.seconds_passed, self.seconds_lost = 0, 0.0
        self._ticked: float | None = None
        """When the clock was started or last ticked, while it runs."""
        self._requests = (f"{number}-{each}" for each in count())
        self._awaited: Json | None = None
        self._untold: set[Wire] = set()
        self._told = asyncio.Event()
        self._results: dict[Wire, asyncio.Queue[Json]] = {}
        self._readers: list[asyncio.Task[None]] = []

    async def make_seats(self, host: Wire) -> None:
        """Before any scene is loaded, as a new seat's name is struck out of each that is."""
        self._keys = {
            id: (await host.ask("create-seat", name=f"{self.id} {id}", role="player"))["key"] for id in self.places
        }

    async def create(self, host: Wire) -> None:
        await host.ask("create-scene", document=self.document)
        for id in self.places:
            await host.ask("set-seat", name=f"{self.id} {id}", scene=self.id, tokens=[id])

    async def connect(self, server: Server) -> None:
        self.gm = await Wire.open(server.url, server.key, JSON)
        self.players = {id: await Wire.open(server.url, key, JSON) for id, key in self._keys.items()}
        for wire in (self.gm, *self.players.values()):
            self._results[wire] = asyncio.Queue()
            self._readers.append(asyncio.create_task(self._read(wire)))
            await self._ask(wire, "subscribe")

    async def come_alive(self) -> None:
        """From now on everyone gets outlines, and guards walk while it plays."""
        self.is_alive = True
        await self._ask(self.gm, "put", tokens=self._guards)
        for wire in self._results:
            await self._ask(wire, "subscribe", outlines=True)

    def close(self) -> None:
        for reader, wire in zip(self._readers, self._results, strict=True):
            reader.cancel()
            wire.close()

    async def play(self, start: float, times: list[float]) -> None:
        """Each time runs from when the step was due, so that a late start counts against the server."""
        first, self._wants_clock = start + self.rng.random(), self.is_alive
        for due in (first + second for second in range(SECONDS)):
            if self._wants_clock:  # It stops when a guard is alarmed, say, and the GM then starts it again.
                await asyncio.sleep(due - self.rng.random() / 2 - perf_counter())
                self._wants_clock = False
                await self._ask(self.gm, "set-scene", running=True)
            await asyncio.sleep(due - perf_counter())
            began = min(due, perf_counter())
            await self._step()
            times.append(perf_counter() - began)
            if perf_counter() - due > GIVE_UP:
                break
        if self.is_alive:
            await asyncio.sleep(start + 1 + SECONDS - perf_counter())
            await self._ask(self.gm, "set-scene", running=False)

    async def _step(self) -> None:
        id = self.rng.choice(list(self.places))
        mover, to = self.players[id], rig.stride(self.rng, self.places[id])
        self._awaited, self._untold = {"type": "token-moved", "token": id}, set(self._results)
        self._told.clear()
        with contextlib.suppress(Blocked):
            at = tuple((await self._ask(mover, "move", token=id, path=[to], request=next(self._requests)))["at"])
            if at != self.places[id]:
                self.places[id] = at
                if self.is_alive:  # This does nothing, but it is answered only once the step's outlines have left.
                    await self._ask(mover, "unsubscribe", scene="no scene")
                await self._told.wait()

    async def _ask(self, wire: Wire, type: str, **fields: object) -> Json:
        await wire.post({"type": type, "scene": self.id, **fields})
        if not (result := await self._results[wire].get())["ok"]:
            raise Blocked if result["error"]["code"] == "blocked" else RuntimeError(result["error"])
        data: Json = result["data"]
        return data

    async def _read(self, wire: Wire) -> None:
        while True:
            if rig.is_outline(data := await wire.socket.recv(decode=False)):
                continue  # Each client would unpack its own, on its own device.
            frame = wire.unpack(data)
            if frame["type"] == "result":
                self._results[wire].put_nowait(frame)
            for event in frame.get("events", ()):
                if self._awaited and self._awaited.items() <= event.items():
                    self._untold.discard(wire)
                    if not self._untold:
                        self._told.set()
                elif wire is self.gm and event["type"] == "status-changed":
                    self._follow_clock(event["fields"])

    def _follow_clock(self, fields: Json) -> None:
        if "time" in fields or "running" in fields:
            now, stopped = perf_counter(), fields.get("running", True) is None
            if self._ticked and now - self._ticked > 1.5:  # After a shorter delay, the next tick comes on time.
                self.seconds_lost += now - self._ticked - 1
            self._ticked = None if stopped else now
            self.seconds_passed += "time" in fields
            self._wants_clock |= stopped


class Blocked(Exception):
    """A wall was in the way."""


class Trial(NamedTuple):
    """How some tables fared."""

    slow: float
    """The 99th percentile."""
    median: float
    busy: float
    """The server's processor seconds for each table and second, with what it had put off."""
    behind: float
    clocks: float
    """The seconds that passed in the scenes, for each real one."""
    lost: float
    """The same for those that running clocks lost."""
    memory: float
    """The server's bytes for each table."""

    @property
    def held(self) -> bool:
        return self.slow < PATIENCE and self.behind < MOST_BEHIND and self.lost < MOST_LOST

    def __str__(self) -> str:
        clocks = f"; clocks ran {self.clocks:.0%} of the time, and lost {self.lost:.1%}" if self.clocks else ""
        return (
            f"{self.slow * 1e3:.1f} ms (median {self.median * 1e3:.1f}); {self.busy * 1e3:.2f} ms of processor time"
            f" for each table and second; {self.behind:.1f} s behind after {SECONDS} s{clocks}"
            f"; {self.memory / 2**20:.1f} MB a table"
        )


async def _idle(process: psutil.Process) -> float:
    """Wait for the server to finish what it has put off, and give its processor time."""
    last = _processor_time(process)
    while True:
        await asyncio.sleep(0.25)
        if (now := _processor_time(process)) - last < 0.05:
            return now
        last = now


def _processor_time(process: psutil.Process) -> float:
    return float(sum(process.cpu_times()[:2]))


async def trial(scenes: list[tuple[Json, list[Json]]], size: int, seed: int, *, alive: bool) -> Trial:
    """On a new server, which has these tables alone."""
    tables, times = [CrowdTable(number, scenes[number % len(scenes)], seed) for number in range(size)], []
    with rig.companion() as server:
        host, process = await Wire.open(server.url, server.key), psutil.Process(server.process.pid)
        for table in tables:
            await table.make_seats(host)
        empty = process.memory_info().rss
        for table in tables:
            await table.create(host)
        for table in tables:
            await table.connect(server)
            if alive:
                await table.come_alive()
        began = await _idle(process)
        with rig.quiet_collector():
            start = perf_counter() + 0.5
            await asyncio.gather(*(table.play(start, times) for table in tables))
        played, ended = _processor_time(process), await _idle(process)
        memory = (process.memory_info().rss - empty) / size
        for each in (host, *tables):
            each.close()
    clocks = sum(table.seconds_passed for table in tables) / len(times)
    lost, busy = sum(table.seconds_lost for table in tables) / len(times), (ended - began) / len(times)
    return Trial(rig.percentile(times, 99), median(times), busy, ended - played, clocks, lost, memory)


async def most_tables(seed: int, what: str, target: int, *, alive: bool) -> list[Row]:
    """Try the target, and then halve the range of sizes that is left."""
    scenes = [guarded(maps.generate("dungeon", "ordinary", seed + n), seed) for n in range(10)]
    trials: dict[int, Trial] = {}
    sizes, size, most = [each for each in TABLE_COUNTS if each <= 1.5 * target], target, 0
    while sizes:
        trials[size] = await trial(scenes, size, seed, alive=alive)
        most = size if trials[size].held else most
        sizes = [each for each in sizes if (each > size if trials[size].held else each < size)]
        size = sizes[len(sizes) // 2] if sizes else 0
    found = f"{most:,}: {trials[most]}" if most else f"under {TABLE_COUNTS[0]}"
    return [
        (f"{target:,} tables, {what}: 99th percentile", str(trials[target]), "under 25 ms", trials[target].held),
        (f"the most tables under 25 ms and kept up with, {what}", found, f"{target:,} or more", most >= target),
    ]


def run(seed: int) -> list[Row]:
    rig.allow_many_sockets()
    return [
        rig.run_async(fan_out(seed)),
        *rig.run_async(most_tables(seed, "no outlines", TARGET, alive=False)),
        *rig.run_async(most_tables(seed, f"outlines and {GUARDS} running guards", TARGET_ALIVE, alive=True)),
    ]
