"""Stairs between scenes, deleting and exporting them, and scenes that cannot open."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.page.screens import PHONE, ambush, eventually
from tests.page.test_ambush import picture, store
from tests.page.test_importing import scenes
from tests.page.test_running import open_gate
from tests.store.damage import flip, rows_of

VAULT = {"id": "vault", "name": "The vault", "width": 120, "height": 60}


def send_mira_to_the_vault(gm_page):
    gm_page.click(52.5, 27.5)
    gm_page.press("More", gm_page.inspector)
    gm_page.press("Send to another scene…")
    gm_page.press("Choose the spot")
    expect(gm_page.page.get_by_text("Click where they arrive")).to_be_visible()
    gm_page.ready().click(32.5, 12.5)


def tokens_in(gm, scene):
    return [token["id"] for token in gm.ask("export-scene", scene=scene)["document"].get("tokens", [])]


def test_a_token_whose_id_is_taken_stays_selected_for_the_gm_and_its_player(gm, scene, visit, server):
    gm.ask("create-scene", document=VAULT | {"tokens": [{"id": "mira", "name": "An impostor", "at": [92.5, 42.5]}]})
    key = gm.ask("create-seat", name="Sam", role="player", scene=scene, tokens=["bram", "mira"])["key"]
    sam, gm_page = visit(f"{server.http}/#key={key}", **PHONE).ready(), visit(server.link).ready()
    sam.press("Mira")
    send_mira_to_the_vault(gm_page)
    expect(gm_page.inspector.get_by_role("heading")).to_have_text("Mira")
    assert tokens_in(gm, "vault") == ["mira", "mira-2"]
    expect(sam.page.get_by_role("heading", name="The vault")).to_be_visible()


@pytest.mark.parametrize(("answer", "arrived"), [("Cancel", []), ("Send anyway", ["mira"])])
def test_the_gm_is_asked_before_stats_are_left_behind(gm, scene, visit, server, answer, arrived):
    gm.ask("create-scene", document=VAULT | {"ruleset": "alacrity"})
    gm_page = visit(server.link).ready()
    send_mira_to_the_vault(gm_page)
    expect(gm_page.dialog).to_contain_text("Mira has stats that mean nothing under the rules of The vault")
    expect(gm_page.dialog).not_to_contain_text("without_stats")
    gm_page.press(answer)
    expect(gm_page.dialog).to_be_hidden()
    assert tokens_in(gm, "vault") == arrived
    expect(gm_page.inspector).to_have_count(len(arrived))


def test_stairs_can_be_told_to_leave_stats_behind(gm, scene, visit, server, stored):
    gm.ask("create-scene", document=VAULT | {"ruleset": "alacrity"})
    gm_page = visit(server.link).ready()
    gm_page.tab("Triggers")
    gm_page.press("New trigger")
    gm_page.choose("Zone", "Threshold")
    gm_page.choose("Then", "Send to another scene")
    gm_page.choose("Scene", "The vault")
    gm_page.fill("Feet from the left", "12.5")
    gm_page.fill("Feet from the top", "12.5")
    gm_page.press("Save")
    eventually(lambda: stored("triggers"))
    gm.ask("move", scene=scene, token="mira", path=[[52.5, 37.5], [52.5, 27.5]])
    assert tokens_in(gm, "vault") == []

    gm_page.press("Edit Trigger 1")
    gm_page.dialog.get_by_label("Send them even if").check()
    gm_page.press("Save")
    eventually(lambda: stored("triggers")["trigger"]["do"][0].get("without_stats"))
    gm.ask("move", scene=scene, token="mira", path=[[52.5, 37.5]])
    assert tokens_in(gm, "vault") == ["bram", "mira"]


def test_deleting_warns_first_of_stairs_and_players_and_then_says_what_broke(gm, scene, gm_page):
    up = {"type": "transfer", "tokens": ["{group}"], "to": scene, "at": [12.5, 12.5]}
    gm.ask("create-scene", document=VAULT | {"triggers": [{"id": "up", "when": {"event": "token-moved"}, "do": [up]}]})
    gm.ask("create-seat", name="Sam", role="player", scene=scene, tokens=["mira"])
    gm_page.press("The hall")
    gm_page.press("Delete this scene…")
    expect(gm_page.dialog).to_contain_text("Stairs in The vault lead here")
    expect(gm_page.dialog).to_contain_text("Creatures held by Sam are here")
    assert scenes(gm) == [scene, "vault"]
    gm_page.press("Delete", gm_page.dialog)
    expect(gm_page.dialog).to_contain_text("Stairs in 'The vault' led to 'The hall', and now lead nowhere.")
    gm_page.press("Done")

    gm_page.press("The vault")
    gm_page.press("Delete this scene…")
    expect(gm_page.dialog).to_contain_text("for good")
    expect(gm_page.dialog.get_by_role("status")).to_have_count(0)


@pytest.mark.parametrize("way", ["delete", "replace"])
def test_an_export_brings_the_whole_game_back(gm, scene, gm_page, join, way):
    mira = join("mira")
    once = {"id": "once", "when": {"event": "door-changed"}, "do": [{"type": "whisper", "to": "gm", "text": "Creak."}]}
    gm.ask("put", scene=scene, triggers=[once], tokens=[{"id": "snikt", "image": store(gm, picture("green"))}])
    open_gate(gm, scene)
    mira.press("Search")
    expect(gm_page.log).to_contain_text("Mira searches")
    before = gm.ask("subscribe", scene=scene)["snapshot"], gm.ask("history", scene=scene)
    gm_page.press("The hall")
    with gm_page.page.expect_download() as download:
        gm_page.press("Export this scene")

    if way == "delete":
        gm_page.press("The hall")
        gm_page.press("Delete this scene…")
        gm_page.press("Delete", gm_page.dialog)
        expect(gm_page.page.get_by_role("heading", name="Bring a map")).to_be_visible()
    else:
        gm.ask("remove", scene=scene, ids=["snikt", "once"])
    gm_page.drop("hall.json", download.value.path().read_bytes())
    if way == "replace":
        gm_page.press("Replace that scene")
    gm_page.press("Done")
    expect(gm_page.page.get_by_role("region", name="Preparing")).to_be_hidden()

    snapshot = gm.ask("subscribe", scene=scene)["snapshot"]
    assert (snapshot, gm.ask("history", scene=scene)) == before
    expect(gm_page.log).to_contain_text("Mira spots Snikt.")
    expect(mira.page.get_by_role("button", name="A goblin · 30 ft")).to_be_visible()


def flip_a_byte(server):
    """Damage the hall, or mend it, between two runs of the server."""
    server.stop()
    flip(server.data / "campaign.sqlite3", "journal", rows_of("hall"))
    server.start()


@pytest.fixture
def damaged(start_server):
    """A server whose first scene cannot open, and the link of a player who plays there and in the vault."""
    server = start_server()
    gm = server.connect()
    gm.ask("delete-scene", scene="abbey")
    key = gm.ask("create-seat", name="Sam", role="player")["key"]
    for document in (ambush("hall"), ambush("vault") | VAULT):
        gm.ask("create-scene", document=document)
        gm.ask("set-seat", name="Sam", scene=document["id"], tokens=["mira"])
    flip_a_byte(server)
    return server, f"{server.http}/#key={key}"


def test_a_damaged_scene_says_why_and_can_be_left_or_deleted(damaged, visit):
    server, link = damaged
    gm_page, sam = visit(server.link), visit(link, **PHONE).ready()
    sam.page.clock.install()
    sam.page.reload()
    for screen in (gm_page, sam.ready()):
        expect(screen.page.get_by_text("The scene cannot open.")).to_be_visible()
    sam.press("Search")
    expect(sam.page.get_by_text("Mira searches")).to_be_visible()

    gm_page.press("The hall")
    gm_page.press("The vault")
    gm_page.ready().press("The vault")
    gm_page.press("The hall")
    gm_page.press("Delete it…")
    gm_page.press("Delete", gm_page.dialog)
    gm_page.ready()
    assert scenes(server.connect()) == ["vault"]
    sam.page.clock.fast_forward(10_000)
    expect(sam.page.get_by_text("cannot open")).to_be_hidden()


def test_open_pages_follow_a_scene_that_is_mended_and_breaks_again(damaged, visit):
    server, link = damaged
    server.connect().ask("delete-scene", scene="vault")
    screens = visit(server.link), visit(link, **PHONE)

    def shows(broken):
        for screen in screens:
            expect(screen.page.get_by_text("The scene cannot open.")).to_have_count(int(broken))
            expect(screen.map).to_have_count(int(not broken))

    shows(broken=True)
    flip_a_byte(server)
    shows(broken=False)
    flip_a_byte(server)
    shows(broken=True)
    screens[0].press("Delete it…")
    screens[0].press("Delete", screens[0].dialog)
    expect(screens[0].page.get_by_role("heading", name="Bring a map")).to_be_visible()


def test_a_scene_that_is_passed_over_quickly_is_not_left_followed(gm, scene, visit, server):
    for id in ("vault", "well"):
        gm.ask("create-scene", document=VAULT | {"id": id, "name": f"The {id}"})
    gm_page = visit(server.link).ready()
    gm_page.press("The hall")
    choices = gm_page.page.get_by_role("button", name=re.compile("The (vault|well)"))
    expect(choices).to_have_count(2)
    choices.evaluate_all("(buttons) => buttons.forEach((button) => button.click())")

    def followed():
        gm_page.settle()
        return [frame["scene"] for frame in map(json.loads, gm_page.sent) if frame["type"] == "subscribe"]

    eventually(lambda: "well" in followed())
    assert followed() == [scene, "well"]
