"""Approving finds, pausing and whispering. With the gate open, Mira (15) finds Snikt (12), and Bram (8) does not."""

import json

import pytest
from playwright.sync_api import expect

from tests.page.screens import LAPTOP, PHONE, around, eventually

MIRA = (52.5, 27.5)


def held(screen):
    return screen.page.get_by_role("region", name="Held finds")


def sent(screen, type):
    return [command for command in map(json.loads, screen.sent) if command["type"] == type]


def level(gm, scene, observer, subject):
    levels = gm.ask("levels", scene=scene, observers=[observer], subjects=[subject])["levels"]
    return levels.get(observer, {}).get(subject, "unaware")


@pytest.fixture
def phone(join):
    return join("mira")


@pytest.fixture
def waiting(gm_page, phone):
    """The GM has switched approval on, and Mira has opened the gate."""
    switch = gm_page.page.get_by_role("switch", name="Approve finds")
    switch.click()
    expect(switch).to_be_checked()
    phone.press("Open door")
    expect(held(gm_page)).to_contain_text("Mira would find Snikt")


@pytest.mark.usefixtures("waiting")
@pytest.mark.parametrize(("verdict", "outcome"), [("Reveal", "seen"), ("Hint", "aware"), ("Deny", "unaware")])
def test_a_held_find_is_settled_in_one_click(gm, scene, gm_page, phone, verdict, outcome):
    expect(held(gm_page)).to_contain_text("Hide 12")
    expect(held(gm_page)).to_contain_text("Reveal shows it to Mira’s player.")
    expect(phone.page.locator(".paused")).to_contain_text("The GM has paused")
    assert not any("A goblin" in frame for frame in phone.frames)
    gm_page.press(verdict)
    expect(held(gm_page)).to_be_hidden()
    expect(phone.page.locator(".paused")).to_be_hidden()
    assert level(gm, scene, "mira", "snikt") == outcome
    assert any("A goblin" in frame for frame in phone.frames) == (verdict == "Reveal")
    expect(gm_page.log).to_contain_text("The GM ")


@pytest.mark.usefixtures("waiting")
def test_held_finds_outlast_a_reload_and_a_double_click_settles_only_one(gm, scene, gm_page):
    gm.ask("put", scene=scene, objects=[{"id": "tracks", "name": "Tracks", "at": [42.5, 27.5], "concealment": 12}])
    gm_page.page.reload()
    expect(held(gm_page).get_by_role("listitem")).to_have_count(2)
    gm_page.ready().click(82.5, 27.5)
    expect(gm_page.inspector.get_by_role("button", name="Unhide")).to_be_in_viewport(ratio=1)
    room = gm_page.inspector.bounding_box()["y"] - gm_page.log.bounding_box()["y"]
    assert room >= 100, "five lines of the feed fit between the finds and the inspector"
    held(gm_page).get_by_role("button", name="Deny", exact=True).first.dblclick(delay=40)
    expect(held(gm_page).get_by_role("listitem")).to_have_count(1)
    assert len(sent(gm_page, "decide")) == 1
    expect(gm_page.page.locator(".error-note")).to_have_count(0)


@pytest.mark.usefixtures("waiting")
def test_switching_approval_off_asks_before_it_reveals_what_waits(gm, scene, gm_page, phone):
    gm_page.page.get_by_role("switch").click()
    expect(gm_page.dialog).to_contain_text("will be revealed")
    assert level(gm, scene, "mira", "snikt") == "unaware"
    gm_page.press("Reveal and stop")
    expect(phone.log).to_contain_text("Mira spots a goblin")


def test_a_search_whose_find_is_held_does_not_claim_to_have_found_nothing(gm, scene, gm_page, phone):
    gm.ask("set-scene", scene=scene, approval=True)
    gm.ask("put", scene=scene, objects=[{"id": "key", "label": "A key", "at": [52.5, 32.5], "concealment": 18}])
    gm.ask("remove", scene=scene, ids=["snikt", "vexil"])
    gm.ask("queue-rolls", scene=scene, faces=[20])
    phone.press("Search")
    expect(phone.log).to_contain_text("Mira searches")
    assert "nothing" not in phone.log.inner_text()
    gm_page.press("Reveal")
    expect(phone.log).to_contain_text("a key")


def test_a_card_says_which_players_a_reveal_would_reach(gm, scene, gm_page):
    """Bram is shut in the west room. Mira, whom nobody plays, is put in the east one."""
    gm.ask("create-seat", name="Sam", role="player", scene=scene, tokens=["bram"])
    gm.ask("set-scene", scene=scene, approval=True)
    tracks = {"id": "tracks", "name": "Tracks", "at": [112.5, 42.5], "concealment": 12}
    gm.ask("put", scene=scene, tokens=[{"id": "mira", "at": [112.5, 52.5]}], objects=[tracks])
    snikt, tracks = (held(gm_page).get_by_role("listitem").filter(has_text=name) for name in ("Snikt", "Tracks"))
    expect(snikt).to_contain_text("Nobody plays Mira. Reveal tells the players nothing new. No word reaches Bram.")
    expect(tracks).to_contain_text("Nobody plays Mira. Reveal shows it to Bram’s player.")
    gm.ask("put", scene=scene, tokens=[{"id": "bram", "at": [107.5, 52.5]}])
    expect(snikt).to_contain_text("Nobody plays Mira. Reveal warns Bram’s player.")


def test_approval_goes_on_in_a_new_scene_and_is_offered_where_the_party_arrives(gm, scene, gm_page):
    def approves(id):
        return gm.ask("export-scene", scene=id)["document"].get("approval", False)

    for id in ("attic", "cellar"):
        gm.ask("create-scene", document={"id": id, "name": f"The {id}", "width": 120, "height": 60})
    gm.ask("set-scene", scene=scene, approval=True)
    gm.ask("create-seat", name="Sam", role="player", scene=scene, tokens=["mira", "bram"])
    warning = gm_page.page.get_by_role("region", name="Finds are not held")
    gm.ask("transfer", scene=scene, tokens=["bram"], to="attic", at=[7.5, 7.5])
    expect(warning).to_contain_text("on in The hall, but off in The attic")
    gm.ask("undo", scene=scene)
    expect(warning).to_be_hidden()
    gm.ask("redo", scene=scene)
    gm_page.page.reload()
    gm_page.press("Switch it on")
    expect(warning).to_be_hidden()
    assert approves("attic")

    gm.ask("transfer", scene=scene, tokens=["mira"], to="cellar", at=[7.5, 7.5])
    gm_page.press("The hall")
    gm_page.press("The cellar")
    expect(warning).to_contain_text("but off in this scene")
    gm_page.press("Switch it on")
    expect(gm_page.page.get_by_role("switch", name="Approve finds")).to_be_checked()

    gm_page.press("The cellar")
    gm_page.press("New blank scene…")
    gm_page.fill("Name", "Crypt")
    gm_page.press("Create")
    gm_page.uncovered()
    assert approves("crypt")


def test_reveal_all_skips_what_an_earlier_reveal_settled(gm, scene, gm_page):
    gm.ask("create-seat", name="Sam", role="player", scene=scene, tokens=["mira", "bram"])
    gm.ask("set-scene", scene=scene, approval=True)
    gm.ask("put", scene=scene, objects=[{"id": id, "at": [42.5, 27.5], "concealment": 2} for id in ("ash", "mud")])
    gm_page.press("Reveal all")
    expect(held(gm_page)).to_be_hidden()
    assert [level(gm, scene, hero, id) for hero in ("mira", "bram") for id in ("ash", "mud")] == ["seen"] * 4
    expect(gm_page.page.locator(".error-note")).to_have_count(0)


def test_a_pause_is_calm_and_keeps_the_players_plan(gm_page, phone, stored):
    gm_page.page.get_by_role("button", name="Pause").dblclick(delay=40)
    expect(phone.page.locator(".paused")).to_be_visible()
    phone.press("Search")
    expect(phone.page.locator(".error-note.calm")).to_contain_text("paused")
    phone.tap(52.5, 42.5, around(*MIRA))
    phone.press("Move")
    expect(phone.page.locator(".error-note.calm")).to_contain_text("stays planned")

    gm_page.press("Resume")
    expect(phone.page.locator(".paused")).to_be_hidden()
    assert stored("tokens")["mira"]["at"] == list(MIRA)
    phone.press("Move 15 ft")
    eventually(lambda: stored("tokens")["mira"]["at"] == [52.5, 42.5])


def test_a_whisper_reaches_only_those_chosen(gm_page, phone, join):
    other = join("bram")
    gm_page.press("Whisper to players")
    gm_page.fill("Message", "You smell <b>smoke</b>.")
    gm_page.press("Whisper", gm_page.dialog)
    expect(gm_page.page.get_by_role("alert")).to_have_text("Choose who is to read it.")
    gm_page.press("Mira · seat-mira")
    gm_page.press("Whisper", gm_page.dialog)
    note = phone.page.get_by_role("region", name="Whisper")
    expect(note).to_have_text("You smell <b>smoke</b>.")
    expect(gm_page.log).to_contain_text("To Mira: You smell <b>smoke</b>.")

    gm_page.press("Whisper to players")
    gm_page.press("Everyone", gm_page.dialog)
    gm_page.dialog.get_by_label("Message").fill("A bell tolls.")
    gm_page.dialog.get_by_label("Message").press("Enter")
    expect(other.log).to_have_text("A bell tolls.")
    assert not any("smoke" in frame for frame in other.frames)
    expect(note).to_contain_text("A bell tolls.")
    phone.press("Next whisper")
    expect(note).to_have_text("You smell <b>smoke</b>.")
    phone.press("Put away")
    expect(note).to_be_hidden()
    expect(phone.log).to_contain_text("smoke")


@pytest.mark.parametrize(
    "device", [LAPTOP, {"viewport": {"width": 1120, "height": 700}}, {"viewport": {"width": 800, "height": 700}}, PHONE]
)
def test_the_top_bar_fits_at_its_fullest(gm, scene, visit, server, device):
    gm.ask("start-combat", scene=scene)
    gm.ask("set-scene", scene=scene, paused=True, name="The Drowned Abbey of Saint Orrery")
    screen = visit(server.link, **device).ready()
    boxes = [button.bounding_box() for button in screen.page.locator(".bar button:visible").all()]
    assert all(box["x"] >= 0 and box["x"] + box["width"] <= device["viewport"]["width"] for box in boxes)
    for i, one in enumerate(boxes):
        for other in boxes[:i]:
            beside = one["x"] >= other["x"] + other["width"] - 1 or other["x"] >= one["x"] + one["width"] - 1
            assert beside or abs(one["y"] - other["y"]) > 20
