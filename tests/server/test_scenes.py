"""Scenes as wholes: taking one to another server, deleting one, and what one command may cost the rest."""

import pytest

from benchmarks.trace import HALL, trace
from companion.server.local import LocalClient
from tests.server.games import hall
from tests.server.imports import another_server, bring, export

STAIRS = {
    "id": "stairs",
    "when": {"event": "creature-hid"},
    "do": [{"type": "transfer", "tokens": ["{observer}"], "to": "cellar", "at": [5, 5]}],
}


@pytest.fixture
def gm(bench):
    bench.gm.ask("create-scene", document=hall("hall"))
    return bench.gm


def heard(client):
    return [event for frame in client.frames if frame["type"] == "update" for event in frame["events"]]


def test_an_export_plays_on_at_another_server_with_its_finds_triggers_history_and_seats(gm):
    gm.ask("create-seat", name="ana", role="player", scene="hall", tokens=["mira"])
    chime = {"id": "chime", "when": {"event": "token-moved"}, "do": [{"type": "whisper", "text": "Ding."}]}
    gm.ask("put", scene="hall", objects=[{"id": "key", "at": [12, 12], "concealment": 40}], triggers=[chime])
    gm.ask("reveal", scene="hall", subject="key", group="party")
    gm.ask("move", scene="hall", token="mira", path=[[15, 10]])

    there = another_server()
    assert "ana holds mira. That seat is new here, and needs a new link." in str(bring(there, export(gm, "hall"), "h"))
    events = [entry["event"] for entry in there.ask("history", scene="hall")["entries"]]
    assert [each.get("subject") or each["text"] for each in events] == ["Ding.", "key"]
    ana = LocalClient(there.core, there.ask("set-seat", name="ana", new_key=True)["key"])
    assert [thing["at"] for thing in ana.ask("subscribe", scene="hall")["snapshot"]["objects"]] == [[12, 12]]
    ana.ask("move", scene="hall", token="mira", path=[[20, 10]])
    assert [event["type"] for event in heard(ana)] == ["token-moved"]


def test_a_seat_that_an_export_made_has_no_key_until_it_is_given_one(gm):
    key = gm.ask("create-seat", name="ana", role="player", scene="hall", tokens=["mira"])["key"]
    there = another_server()
    bring(there, export(gm, "hall"), "hall.json")
    assert [there.core.campaign.seats.find(each) for each in (key, "")] == [None, None]


def test_deleting_the_scene_that_stairs_lead_to_warns_and_leaves_undo_working(gm):
    gm.ask("create-scene", document={"id": "cellar", "width": 20, "height": 20})
    gm.ask("put", scene="hall", triggers=[STAIRS])
    gm.ask("hide", scene="hall", token="mira")
    gm.ask("subscribe", scene="hall")

    assert gm.ask("delete-scene", scene="cellar") == {
        "warnings": ["Stairs in 'hall' led to 'cellar', and now lead nowhere."]
    }
    assert [(event["type"], event["trigger"]) for event in heard(gm)] == [("trigger-failed", "stairs")]
    gm.ask("undo", scene="hall")
    assert {token["id"] for token in export(gm, "hall")["tokens"]} == {"mira", "ogre"}


@pytest.mark.parametrize("loss", ["remove", "transfer"])
def test_undo_gives_nothing_to_the_next_seat_of_a_revoked_name(bench, gm, loss):
    gm.ask("create-scene", document={"id": "cellar", "width": 20, "height": 20})
    gm.ask("create-seat", name="ana", role="player", scene="hall", tokens=["mira"])
    fields = {"ids": ["mira"]} if loss == "remove" else {"tokens": ["mira"], "to": "cellar", "at": [5, 5]}
    gm.ask(loss, scene="hall", **fields)
    gm.ask("delete-seat", name="ana")
    gm.ask("undo", scene="hall")
    assert "mira" in {token["id"] for token in export(gm, "hall")["tokens"]}
    assert bench.join(gm.ask("create-seat", name="ana", role="player")["key"]).welcome["scenes"] == []


def test_a_watchers_preview_of_sixty_long_moves_is_refused(bench, gm):
    watcher = bench.join(gm.ask("create-seat", name="tv", role="watcher", all=True)["key"])
    moves = [{"type": "move", "token": "ogre", "path": [[90, 9_000 * (n % 2)]]} for n in range(60)]
    reply = watcher.send({"type": "what-if", "scene": "hall", "command": {"type": "batch", "commands": moves}})
    assert reply["error"]["code"] == "too-large"


def test_a_step_crosses_few_files_and_enters_the_judge_once():
    calls = trace(HALL)
    assert len({file for file, _ in calls}) <= 49  # So that it cannot grow unnoticed.
    assert [n for (file, name), n in calls.items() if name == "judge" and file.endswith("judge.py")] == [1]


@pytest.mark.parametrize("way", ["import-file", "create-scene"])
def test_an_export_gives_nothing_to_another_seat_of_the_same_name(bench, gm, way):
    gm.ask("create-seat", name="guest", role="player", scene="hall", tokens=["mira"])
    document = export(gm, "hall") | {"id": "copy"}
    gm.ask("delete-seat", name="guest")
    key = gm.ask("create-seat", name="guest", role="player")["key"]
    result = bring(gm, document, "copy.json") if way == "import-file" else gm.ask(way, document=document)
    assert "Another seat called guest held mira. If yours is the same player, give that back." in result["account"]
    assert bench.join(key).welcome["scenes"] == []


def test_a_seat_is_known_to_its_exports_after_a_new_key_a_restart_and_a_move_to_another_server(bench, gm):
    gm.ask("create-seat", name="ana", role="player", scene="hall", tokens=["mira"])
    document, there = export(gm, "hall"), another_server()
    bring(there, document, "hall.json")
    bench.reopen()
    for server in (bench.gm, there):
        key = server.ask("set-seat", name="ana", new_key=True)["key"]
        server.ask("create-scene", document=document | {"id": "copy"})
        assert sorted(scene["id"] for scene in LocalClient(server.core, key).welcome["scenes"]) == ["copy", "hall"]


def test_a_player_hears_what_it_finds_on_arriving_and_the_gm_who_left(bench, gm):
    rat = {"id": "rat", "label": "A rat", "at": [15, 5], "hide": 1}
    gm.ask("create-scene", document={"id": "cellar", "name": "The cellar", "width": 20, "height": 20, "tokens": [rat]})
    ana = bench.join(gm.ask("create-seat", name="ana", role="player", scene="hall", tokens=["mira"])["key"])
    ana.ask("subscribe")
    gm.ask("subscribe", scene="hall")
    gm.ask("transfer", scene="hall", tokens=["mira"], to="cellar", at=[5, 5])
    lines = [[event["line"]["text"] for event in heard(each) if "line" in event] for each in (ana, gm)]
    assert lines == [["Mira spots a rat in plain view."], ["Mira goes to The cellar."]]
    assert [frame["type"] for frame in ana.frames if frame.get("scene") == "cellar"] == ["scene-opened", "update"]
