"""Slow work, on a real event loop and real threads. A `Gate` holds it, so no test depends on how long it takes."""

import asyncio
import json
import threading
import time

import pytest

from companion.game import Game, GameSet, effort
from companion.server import clocks, hosted, slices
from companion.server.core import Core
from companion.server.encoding import ENCODERS
from companion.server.handlers import files
from companion.server.local import LocalClient
from companion.server.logs import campaign_at_work
from companion.server.runtime import LoopRuntime
from companion.server.turns import Turns
from companion.store import open_store
from protocol.bulk import dump_with_pauses, with_pauses
from protocol.codec import JSON, MSGPACK
from tests.server.games import PATROL, events_of, hall, step
from tests.server.harness import PATIENCE

POSTS = [{"id": f"post{n}", "a": [n, 40], "b": [n, 41]} for n in range(400)]
LARGE = hall("large")["walls"] + POSTS


class Gate:
    """Holds the next call of a function, once that has done its work, so that its scene is as changed as can be."""

    def __init__(self, monkeypatch, owner, name):
        self._loop, self.reached, self._opened = asyncio.get_running_loop(), asyncio.Event(), threading.Event()
        real, calls = getattr(owner, name), []

        def held(*arguments, **options):
            value = real(*arguments, **options)
            if threading.current_thread() is not threading.main_thread() and not calls:
                calls.append(name)
                self._loop.call_soon_threadsafe(self.reached.set)
                assert self._opened.wait(PATIENCE)
            return value

        monkeypatch.setattr(owner, name, held)

    def open(self):
        self._opened.set()


class Client(LocalClient):
    def post(self, command):
        """Hand over a command at once. Gives a task, which ends with its result or with None if it gets none."""
        id = next(self._ids)
        rest = self.core.receive(self.connection, self.connection.encode({**command, "id": id}))

        async def result():
            if rest:
                await rest
            self.core.commit()
            return next((frame for frame in self.frames if frame["type"] == "result" and frame["id"] == id), None)

        return asyncio.create_task(result())

    async def do(self, type, /, **fields):
        result = await asyncio.wait_for(self.post({"type": type, **fields}), PATIENCE)
        assert result["ok"], result
        return result["data"]

    async def x_of(self, scene, token="mira"):
        tokens = (await self.do("export-scene", scene=scene))["document"]["tokens"]
        return next(each["at"][0] for each in tokens if each["id"] == token)


class Runtime(LoopRuntime):
    patience = float("inf")
    offloaded = 0

    async def offload(self, work):
        self.offloaded += 1
        return await super().offload(work)


class Tables:
    """A campaign with two scenes. Ann holds Mira in `large`, and Sam holds her in `small`."""

    def __init__(self, monkeypatch, path):
        self._monkeypatch, self.path, self._gates = monkeypatch, path, []
        self.open()

    def open(self):
        self.store = open_store(self.path)
        self.core = Core(self.store, "gm", Runtime())
        self.gm = self.join("gm")

    async def set_up(self):
        for name, scene, fields in (("ann", "large", {"walls": LARGE, **PATROL}), ("sam", "small", {})):
            await self.gm.do("create-scene", document=hall(scene, **fields))
            key = (await self.gm.do("create-seat", name=name, role="player", scene=scene, tokens=["mira"]))["key"]
            setattr(self, name, self.join(key))

    def join(self, key="gm"):
        return Client(self.core, key)

    async def hold(self, client, command, owner=GameSet, name="apply"):
        """Send a command, and wait until it is held. Gives the gate, and the command's task."""
        self._gates.append(gate := Gate(self._monkeypatch, owner, name))
        task = client.post(command)
        await asyncio.wait_for(gate.reached.wait(), PATIENCE)
        return gate, task

    def close(self):
        self.core.abandon()
        self.core.runtime.stopped = True
        for gate in self._gates:
            gate.open()
        self.store.close()


@pytest.fixture
async def tables(monkeypatch, tmp_path):
    monkeypatch.setattr(effort, "LARGE", len(POSTS))
    monkeypatch.setattr("companion.server.exploring.Backlog.add", lambda *_: None)  # It goes by the real clock.
    made = Tables(monkeypatch, tmp_path / "campaign.sqlite3")
    await made.set_up()
    yield made
    made.close()


async def settle():
    """Let everything go on that can."""
    for _ in range(20):
        await asyncio.sleep(0)


def large(type, **fields):
    return {"type": type, "scene": "large", **fields}


async def test_an_ordinary_step_is_done_on_the_spot(tables):
    await tables.sam.do("subscribe", outlines=True)
    before = tables.core.runtime.offloaded
    assert tables.core.receive(tables.sam.connection, MSGPACK.encode(step("small", 15))) is None
    await settle()
    assert events_of(tables.sam, "token-moved") and tables.core.runtime.offloaded == before


@pytest.mark.parametrize("field", ["running", "paused"])
async def test_the_clock_is_started_and_paused_on_the_spot(tables, monkeypatch, field):
    await tables.sam.do("subscribe")
    monkeypatch.setattr(effort, "SMALL", 0)
    before = tables.core.runtime.offloaded
    await tables.gm.do("set-scene", scene="small", **{field: True})
    assert tables.core.runtime.offloaded == before


@pytest.mark.parametrize(
    ("command", "owner", "name"),
    [
        (step("large", 40), GameSet, "apply"),
        (large("march", tokens=["mira"], path=[[40, 10]]), GameSet, "apply"),
        (large("odds", tokens=["mira"], path=[[40, 10]]), GameSet, "apply"),
        (large("advance", seconds=60), GameSet, "apply"),
        (large("set-scene", ambient="dark"), GameSet, "apply"),
        (large("export-scene"), GameSet, "apply"),
        (large("subscribe"), Game, "view"),
        (large("subscribe", outlines=True), Game, "present_outline"),
        ({"type": "create-scene", "document": hall("new", walls=LARGE)}, Game, "save"),
    ],
    ids=lambda value: value["type"] if isinstance(value, dict) else getattr(value, "__name__", value),
)
async def test_another_table_plays_on_meanwhile(tables, command, owner, name):
    gate, slow = await tables.hold(tables.gm, command, owner, name)
    assert (await tables.sam.post(step("small", 20)))["data"]["at"] == [20, 10]
    assert [scene["id"] for scene in tables.join().welcome["scenes"]] == ["large", "small"]
    gate.open()
    assert (await slow)["ok"]


async def test_another_table_plays_on_while_a_scene_loads(tables):
    tables.close()
    tables.open()
    await tables.gm.do("subscribe", scene="small")
    gate, slow = await tables.hold(tables.join(), step("large", 20), Game, "load")
    assert (await tables.gm.post(step("small", 20)))["ok"]
    gate.open()
    assert (await slow)["data"]["at"] == [20, 10]


@pytest.mark.parametrize("mode", ["beside", "replace"])
async def test_another_table_plays_on_while_a_file_is_imported(tables, mode):
    tables.gm.connection.upload += JSON.encode(hall("large", walls=LARGE, ambient="dim"))
    target = {"scene": "large"} if mode == "replace" else {}
    command = {"type": "import-file", "filename": "large.json", "mode": mode, **target}
    gate, slow = await tables.hold(tables.gm, command, Game, "save")
    assert (await tables.sam.post(step("small", 20)))["ok"]
    gate.open()
    [scene] = (await slow)["data"]["scenes"]
    assert (await tables.gm.do("subscribe", scene=scene))["snapshot"]["ambient"] == "dim"


async def test_a_checkpoint_is_folded_off_the_loop_and_before_the_next_change(tables):
    tables.core.campaign.scenes["large"].room = 0
    gate, _ = await tables.hold(tables.gm, step("large", 20), Game, "save")
    behind = tables.ann.post(step("large", 30))
    assert (await tables.sam.post(step("small", 20)))["ok"]
    gate.open()
    assert (await behind)["ok"] and len(tables.store.rows("large")) == 2
    assert Game.load(*tables.store.rows("large")).scene.tokens["mira"].at == (30, 10)


async def test_its_own_scene_waits_in_order_and_nothing_leaves_before_the_commit(tables):
    watcher = tables.join()
    await watcher.do("subscribe", scene="large")
    gate, first = await tables.hold(tables.gm, step("large", 20))
    behind = [tables.ann.post(step("large", 30)), tables.join().post(large("subscribe"))]
    behind.append(tables.join().post(step("large", 40)))
    await settle()
    assert not events_of(watcher, "token-moved") and not any(task.done() for task in (first, *behind))
    gate.open()
    snapshot = (await asyncio.gather(first, *behind))[2]["data"]["snapshot"]
    assert [event["at"][0] for event in events_of(watcher, "token-moved")] == [20, 30, 40]
    assert snapshot["tokens"][0]["at"] == [30, 10]


async def test_a_stranger_to_the_scene_cannot_tell_that_it_is_busy(tables):
    await tables.hold(tables.gm, step("large", 20))
    for command in (step("large", 30), large("subscribe"), large("log")):
        assert tables.core.receive(tables.sam.connection, MSGPACK.encode(command)) is None
        tables.core.commit()
        assert tables.sam.frames[-1]["error"]["code"] == "not-found"


async def test_work_that_ends_wakes_none_who_wait_for_other_scenes():
    """With hundreds of tables, waking all would swamp the server."""
    turns, passed = Turns(), []
    turns.runtime = LoopRuntime()

    async def pass_through(scene):
        async with turns.hold([scene]):
            passed.append(scene)

    async with turns.hold(["busy"]):
        waiting = asyncio.create_task(pass_through("busy"))
        await settle()
        await pass_through("other")
        assert not turns.is_stirring()
    await asyncio.wait_for(waiting, PATIENCE)
    assert passed == ["other", "busy"]


async def test_a_players_outline_comes_before_its_next_answer_and_the_next_update(tables):
    await tables.ann.do("subscribe", outlines=True)
    await tables.ann.do("list-scenes")
    tables.ann.frames.clear()
    gate, _ = await tables.hold(tables.gm, step("large", 45), Game, "present_outline")
    behind = [tables.ann.post({"type": "list-scenes"}), tables.join().post(step("large", 40))]
    await settle()
    gate.open()
    await asyncio.gather(*behind)
    assert [frame["type"] for frame in tables.ann.frames[:2]] == ["update", "outline"]


@pytest.mark.parametrize("deadline", [{}, {"deadline": 0}])
@pytest.mark.parametrize(
    ("command", "owner", "name"),
    [
        (large("add-creature", name="goblin", at=[20, 20]), GameSet, "apply"),
        ({"type": "create-scene", "document": hall("new", walls=LARGE)}, Game, "save"),
    ],
    ids=["add-creature", "create-scene"],
)
async def test_a_retry_meanwhile_acts_once(tables, command, owner, name, deadline):
    commits = tables.core.metrics.commits
    gate, first = await tables.hold(tables.gm, command | {"request": "r"}, owner, name)
    again = tables.join().post(command | {"request": "r"} | deadline)
    await settle()
    gate.open()
    assert (await again)["data"] == (await first)["data"] and tables.core.metrics.commits == commits + 1


async def test_a_retry_of_an_import_waits_for_the_file_that_the_first_attempt_is_reading(tables):
    tables.gm.connection.upload += JSON.encode(hall("new"))
    command = {"type": "import-file", "filename": "new.json", "request": "r"}
    gate, first = await tables.hold(tables.gm, command, files, "read_file")
    again = tables.join().post(command)
    await settle()
    gate.open()
    assert (await again)["data"]["scenes"] == (await first)["data"]["scenes"] == ["new"]


async def test_a_failed_commit_rolls_it_back_before_the_next_in_line_looks(tables):
    gate, slow = await tables.hold(tables.gm, step("large", 20))
    behind = tables.join().post(large("subscribe"))
    tables.store.connection.execute("PRAGMA query_only = 1")
    gate.open()
    assert (await slow)["error"]["code"] == "unavailable"
    assert (await behind)["data"]["snapshot"]["tokens"][0]["at"] == [10, 10]


async def test_it_spares_another_tables_commit_when_it_fails(tables):
    gate, slow = await tables.hold(tables.gm, large("what-if", command=step("large", 20)))
    tables.store.connection.execute("PRAGMA query_only = 1")
    assert (await tables.sam.post(step("small", 20)))["error"]["code"] == "unavailable"
    gate.open()
    assert (await slow)["ok"] and await tables.gm.x_of("small") == 10


async def test_stairs_into_a_busy_scene_wait_with_nothing_half_done(tables):
    down = {"type": "transfer", "tokens": ["ogre"], "to": "large", "at": [80, 20]}
    trigger = {"id": "down", "when": {"event": "creature-hid"}, "do": [down]}
    await tables.gm.do("put", scene="small", triggers=[trigger])
    await tables.sam.do("subscribe")
    gate, slow = await tables.hold(tables.gm, step("large", 20))
    hiding = tables.join().post({"type": "hide", "scene": "small", "token": "mira", "force": True})
    await settle()
    small = tables.core.campaign.scenes["small"].game.scene
    assert "ogre" in small.tokens and not small.hides and not tables.sam.frames[-1].get("events")
    gate.open()
    assert (await slow)["ok"] and (await hiding)["ok"]
    assert "ogre" not in small.tokens and len(tables.core.campaign.scenes["large"].game.scene.tokens) == 3


async def test_transfers_that_cross_do_not_wait_for_each_other_for_ever(tables):
    await tables.gm.do("create-scene", document=hall("other", walls=LARGE))
    gate, slow = await tables.hold(tables.gm, step("large", 20))
    crossing = [
        tables.join().post({"type": "transfer", "scene": scene, "to": to, "tokens": [token], "at": [30, 20]})
        for scene, to, token in (("other", "large", "ogre"), ("large", "other", "mira"))
    ]
    gate.open()
    assert all(result["ok"] for result in await asyncio.wait_for(asyncio.gather(slow, *crossing), PATIENCE))


async def test_a_change_to_a_hero_waits_for_its_scene_and_holds_up_no_other(tables):
    hero = (await tables.gm.do("put-character", scene="large", token="mira", hero=True))["character"]
    gate, slow = await tables.hold(tables.gm, step("large", 20))
    renaming = tables.join().post({"type": "put-character", "character": hero, "figures": {"name": "Mara"}})
    await settle()
    assert (await tables.sam.post(step("small", 20)))["ok"]
    assert (await tables.join().do("get-campaign"))["characters"][0]["figures"]["name"] == "mira"
    gate.open()
    assert (await slow)["ok"] and (await renaming)["ok"]
    mira = (await tables.gm.do("subscribe", scene="large"))["snapshot"]["tokens"][0]
    assert (mira["name"], mira["at"]) == ("Mara", [20, 10])


async def test_nobody_sees_the_roster_while_a_change_to_it_may_yet_fail(tables):
    hero = (await tables.gm.do("put-character", scene="large", token="mira", hero=True))["character"]
    reader, rename = tables.join(), {"type": "put-character", "character": hero, "figures": {"name": "Mara"}}
    gate, slow = await tables.hold(tables.gm, rename, Game, "follow_roster")
    reading = reader.post({"type": "get-campaign"})
    await settle()
    tables.store.connection.execute("PRAGMA query_only = 1")
    gate.open()
    assert (await slow)["error"]["code"] == "unavailable"
    assert (await reading)["data"]["characters"][0]["figures"]["name"] == "mira"


async def test_a_command_whose_key_is_replaced_meanwhile_does_nothing(tables):
    gate, slow = await tables.hold(tables.ann, step("large", 20))
    await tables.gm.do("set-seat", name="ann", new_key=True)
    gate.open()
    assert (await slow)["error"]["code"] == "unauthorized" and await tables.gm.x_of("large") == 10


async def test_tidying_leaves_a_busy_scene_alone(tables, monkeypatch):
    monkeypatch.setattr(hosted, "SCENE_LINGER", -1)
    gate, slow = await tables.hold(tables.gm, step("large", 20))
    tables.core.tidy()
    assert [bool(scene.game) for scene in tables.core.campaign.scenes.values()] == [True, False]
    gate.open()
    assert (await slow)["ok"]


async def test_a_tick_of_the_clock_waits_its_turn(tables):
    timers = []
    tables.core.runtime.later = lambda seconds, beat: timers.append(beat)
    await tables.gm.do("set-scene", scene="large", running=True)
    gate, slow = await tables.hold(tables.gm, step("large", 20))
    timers.pop()()
    await settle()
    assert not timers
    gate.open()
    assert (await tables.join().do("subscribe", scene="large"))["snapshot"]["time"] == 1
    assert (await slow)["ok"] and len(timers) == 1


@pytest.mark.parametrize("large_from", [len(POSTS), 10 * len(POSTS)], ids=["slow to tick", "slow only to stop"])
async def test_a_slow_scenes_clock_stops_when_nobody_is_there(tables, monkeypatch, large_from):
    monkeypatch.setattr(effort, "LARGE", large_from)
    timers, campaign, now = [], tables.core.campaign, time.time()
    tables.core.runtime.later, campaign.clock = lambda seconds, beat: timers.append(beat), lambda: now
    await tables.gm.do("set-scene", scene="large", running=True)
    for _ in range(2):
        now += 0.6 * clocks.UNATTENDED
        timers.pop()()
        await campaign.turns.take(lambda: campaign.turns.claim("large"))
    snapshot = (await tables.gm.do("subscribe", scene="large"))["snapshot"]
    assert (snapshot["time"], campaign.scenes["large"].summary.running) == (1, False)


async def test_work_goes_on_if_whoever_awaited_it_is_cancelled(tables):
    gate, slow = await tables.hold(tables.gm, step("large", 20))
    slow.cancel()
    await settle()
    gate.open()
    assert await tables.join().x_of("large") == 20


async def test_what_proved_slow_goes_by_a_thread_until_it_is_quick_again(tables):
    runtime, offloaded = tables.core.runtime, []
    for x, runtime.patience in ((15, -1), (20, float("inf")), (25, float("inf"))):
        before = runtime.offloaded
        await tables.sam.post(step("small", x))
        offloaded.append(runtime.offloaded - before)
    assert offloaded == [0, 1, 0]


async def test_the_time_taken_to_read_a_file_counts_as_its_senders(tables, monkeypatch):
    monkeypatch.setattr("companion.server.handlers.files.inspect", lambda data: time.sleep(0.05) or 1 / 0)
    await tables.gm.do("upload", offset=0, data="AAAA")
    assert not (await tables.gm.post({"type": "store-picture"}))["ok"] and tables.gm.connection.busy >= 0.05


async def test_the_log_knows_its_campaign_in_a_job_and_on_a_thread(tables):
    turns = tables.core.campaign.turns
    campaign_at_work.set("club")
    assert await turns.take(lambda: (turns.slowly(campaign_at_work.get), campaign_at_work.get())) == ("club", "club")


async def test_draining_finishes_what_was_accepted_and_refuses_the_rest(tables):
    gate, slow = await tables.hold(tables.gm, step("large", 20))
    behind = tables.ann.post(step("large", 30))
    draining = asyncio.create_task(tables.core.drain())
    await settle()
    assert (await tables.sam.post(step("small", 20)))["error"]["code"] == "unavailable" and not draining.done()
    gate.open()
    await draining
    assert (await slow)["ok"] and (await behind)["ok"] and tables.core.is_idle
    assert Game.load(*tables.store.rows("large")).scene.tokens["mira"].at == (30, 10)


async def test_draining_halts_passing_time(tables, monkeypatch):
    monkeypatch.setattr(slices, "SLICE_SECONDS", -1)
    gate, slow = await tables.hold(tables.gm, large("advance", seconds=600))
    draining = asyncio.create_task(tables.core.drain())
    await settle()
    gate.open()
    await draining
    assert (await slow)["data"] == {"time": 2, "halted": True}


async def test_once_abandoned_it_saves_and_answers_nothing(tables):
    gate, slow = await tables.hold(tables.gm, step("large", 20))
    behind = tables.ann.post(step("large", 30))
    tables.core.abandon()
    gate.open()
    assert await asyncio.gather(slow, behind) == [None, None] and tables.core.is_idle
    assert Game.load(*tables.store.rows("large")).scene.tokens["mira"].at == (10, 10)


@pytest.mark.parametrize("codec", [JSON, MSGPACK], ids=lambda codec: codec.name)
def test_pauses_change_no_byte_of_a_frame(codec):
    message = {"walls": POSTS, "by id": {post["id"]: [post] for post in POSTS}, "few": [[1.5, None], (2, 3)]}
    assert with_pauses(message) != message and ENCODERS[codec](with_pauses(message)) == codec.encode(message)
    assert dump_with_pauses(message, sort_keys=True) == json.dumps(message, sort_keys=True)


@pytest.mark.parametrize(
    "change",
    [
        {"type": "put-character", "figures": {"name": "Mara"}},
        {"type": "put-character", "seats": ["sam"]},
        {"type": "delete-character"},
    ],
    ids=["renamed", "given away", "deleted"],
)
async def test_a_hero_who_is_slowly_placed_does_not_undo_a_change_to_the_roster_meanwhile(tables, change):
    hero = (await tables.gm.do("put-character", figures={"name": "Ida"}, hero=True, seats=["ann"]))["character"]
    gate, slow = await tables.hold(tables.gm, large("add-party", at=[20, 20]))
    other = tables.join()
    await other.do(change["type"], **change, character=hero)
    roster = [each | {"tokens": {}} for each in (await other.do("get-campaign"))["characters"]]
    gate.open()
    assert (await slow)["ok"] == (change["type"] != "delete-character")
    assert [each | {"tokens": {}} for each in (await other.do("get-campaign"))["characters"]] == roster
    if roster:
        await other.do("undo", scene="large")
        assert (await other.do("get-campaign"))["characters"] == roster


async def test_those_who_waited_for_the_whole_campaign_go_before_a_newcomer(tables):
    hero = (await tables.gm.do("put-character", scene="large", token="mira", hero=True))["character"]
    newcomer, steps = tables.join(), []
    rename = {"type": "put-character", "character": hero, "figures": {"name": "Mara"}}
    gate, slow = await tables.hold(tables.gm, rename, Game, "follow_roster")
    steps.append(tables.sam.post(step("small", 20)))
    await settle()
    # The second step arrives in the very turn of the loop in which the campaign is free again.
    soon = asyncio.get_running_loop().call_soon
    tables.gm.write = lambda frames: soon(lambda: steps.append(newcomer.post(step("small", 30))))
    gate.open()
    await slow
    await asyncio.gather(*steps)
    assert await newcomer.x_of("small") == 30


async def test_a_scene_that_is_deleted_while_another_loads_is_left_out_of_a_journal(tables, caplog):
    await tables.gm.do("set-seat", name="ann", scene="small", tokens=["mira"])
    key = tables.ann.connection.key
    for scene in ("small", "large"):
        await tables.gm.do("whisper", scene=scene, tokens=["mira"], text=f"In {scene}.")
    tables.close()
    tables.open()
    gate, slow = await tables.hold(tables.join(key), {"type": "log"}, Game, "load")
    await tables.gm.do("delete-scene", scene="small")
    gate.open()
    assert (await slow)["ok"] and "cannot open" not in caplog.text


async def test_a_seat_that_replaces_its_own_key_has_the_new_one_before_it_is_hung_up(tables, monkeypatch):
    monkeypatch.setattr("companion.server.turns._BULKY", 0)  # So that telling the GM of it lets other commits in.
    deputy = tables.join((await tables.gm.do("create-seat", name="deputy", role="gm"))["key"])
    await tables.gm.do("subscribe", scene="large")
    hung_up_after = []
    deputy.hang_up = lambda code, reason: hung_up_after.append(list(deputy.frames))
    rekey = {"type": "set-seat", "name": "deputy", "new_key": True, "role": "player", "scene": "large"}
    result = await asyncio.wait_for(deputy.post(rekey | {"tokens": ["mira"]}), PATIENCE)
    assert result in hung_up_after[0] and tables.join(result["data"]["key"]).welcome
