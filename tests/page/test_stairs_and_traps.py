"""Laying stairs, traps and alarms on the page, and then walking into them."""

from playwright.sync_api import expect

from tests.page.screens import around, eventually
from tests.page.test_importing import GROUND, floor


def add_floors(gm, gm_page, scene):
    for id, name in (("attic", "An attic"), ("below", "The hall, below")):
        gm.ask("create-scene", document={"id": id, "name": name, "width": 120, "height": 60})
    gm_page.page.reload()
    gm_page.ready()
    return lambda kind: gm.ask("export-scene", scene="below")["document"][kind]


def test_stairs_are_two_clicks_and_work_from_a_phone(gm, gm_page, scene, join, stored):
    below, phone = add_floors(gm, gm_page, scene), join("mira")
    gm_page.press("Stairs")
    gm_page.click(52.5, 12.5)
    expect(gm_page.page.get_by_label("From The hall to")).to_have_value("below")
    expect(gm_page.page.get_by_text("Click where the stairs come out")).to_be_visible()
    gm_page.ready()
    # The second half of a double click, which comes after the other floor has opened.
    gm_page.page.mouse.down(click_count=2)
    gm_page.page.mouse.up(click_count=2)
    gm_page.settle()
    assert below("objects") == []
    gm_page.click(22.5, 22.5)
    expect(gm_page.inspector).to_contain_text("Stairs 1")
    expect(gm_page.inspector).to_contain_text("To The hall and back")
    assert [end["at"] for end in below("objects")] == [[22.5, 22.5]]

    phone.tap(52.5, 12.5, around(52.5, 27.5))
    phone.press("Move 15 ft")
    for name in ("The hall, below", "The hall", "The hall, below"):
        expect(phone.page.get_by_role("heading", level=1)).to_have_text(name)
        phone.press("Take the stairs")
    eventually(lambda: "mira" in stored("tokens"))
    assert not any("Stairs 1" in frame for frame in phone.frames)

    # If the news of her leaving came after the tool was put away, the map would follow her.
    expect(gm_page.page.get_by_role("region", name="The party")).to_be_hidden()
    gm_page.page.keyboard.press("Escape")
    gm_page.press("Show the other end")
    gm_page.page.get_by_role("button", name="Send the whole party").click()
    expect(gm_page.page.locator(".topbar, header").first).to_contain_text("The hall, below")
    assert [token["id"] for token in below("tokens")] == ["bram", "mira"]


def test_stairs_ask_for_a_floor_that_cannot_be_guessed_and_go_on_after_its_import(gm, gm_page):
    gm.ask("create-scene", document={"id": "inn", "name": "The inn", "width": 120, "height": 60})
    hero = gm.ask("put-character", hero=True, figures={"name": "Ash"})["character"]
    gm_page.page.reload()
    gm_page.ready().press("Stairs")
    gm_page.click(52.5, 12.5)
    expect(gm_page.page.get_by_label("From The hall to")).to_have_value("")
    gm_page.drop("tower.dd2vtt", floor(GROUND))
    gm_page.press("Done", gm_page.dialog)
    expect(gm_page.page.get_by_label("From The hall to")).to_have_value("tower")
    gm_page.settle()
    gm_page.page.mouse.click(500, 400)
    expect(gm_page.inspector).to_contain_text("To The hall and back")
    expect(gm_page.page.get_by_role("button", name="Place the party")).to_be_visible()
    gm.ask("delete-character", character=hero)


def test_traps_and_an_alarm_do_what_the_bar_said(gm, gm_page, scene, stored):
    below, bar = add_floors(gm, gm_page, scene), gm_page.page.locator(".kinds")
    gm_page.press("Trap or clue")
    bar.get_by_label("DC").fill("25")
    gm_page.choose("When sprung", "Tells them something", bar)
    bar.get_by_label("Words").fill("Darts!")
    for x in (12.5, 22.5, 32.5):
        gm_page.click(x, 7.5)
    expect(gm_page.inspector.get_by_role("heading")).to_have_text("Trap 3")
    assert [trap["concealment"] for id, trap in stored("objects").items() if id != "oubliette"] == [25] * 3
    assert [each["do"] for each in stored("triggers").values()] == [[{"type": "whisper", "text": "Darts!"}]] * 3
    gm_page.press("Delete", gm_page.inspector)
    eventually(lambda: len(stored("triggers")) == 2)

    gm_page.click(22.5, 7.5)
    gm_page.choose("When sprung", "Drops them to another floor", gm_page.inspector)
    expect(bar.get_by_label("From The hall to")).to_be_visible()
    gm_page.settle()
    gm_page.click(42.5, 42.5)
    expect(gm_page.inspector).to_contain_text("They land in The hall, below.")

    gm_page.press("Alarm")
    gm_page.click(40, 20)
    gm_page.click(40, 35)
    expect(gm_page.inspector).to_contain_text("enters Tripwire")

    gm.ask("put", scene=scene, tokens=[{"id": "orc", "at": [22.5, 2.5], "duty": {}, "conditions": ["blinded"]}])
    gm.ask("move", scene=scene, token="orc", path=[[22.5, 12.5], [2.5, 57.5]])
    assert stored("tokens")["orc"]["at"] == [2.5, 57.5]
    gm.ask("set-alert", scene=scene, alert="calm")
    assert gm.ask("move", scene=scene, token="bram", path=[[22.5, 27.5]])["halted"]
    assert stored("tokens")["orc"]["alert"] == "suspicious"
    gm.ask("move", scene=scene, token="bram", path=[[22.5, 7.5]])
    assert [(token["id"], token["at"]) for token in below("tokens")] == [("bram", [42.5, 42.5])]

    gm_page.tab("Things")
    expect(gm_page.page.get_by_role("button", name="Secret door 1")).to_be_visible()


def test_an_alarm_rings_for_a_party_whose_group_has_another_name(gm, gm_page, scene, stored):
    heroes = [id for id, token in stored("tokens").items() if token.get("group") == "party"]
    gm.ask("put", scene=scene, tokens=[{"id": id, "group": "Red Hand"} for id in heroes])
    gm.ask("create-seat", name="bo", role="player", scene=scene, tokens=["bram"])
    gm_page.settle()
    gm_page.press("Alarm")
    gm_page.click(15, 20)
    gm_page.click(30, 20)
    expect(gm_page.inspector).to_contain_text("enters Tripwire")
    gm.ask("move", scene=scene, token="bram", path=[[22.5, 12.5]], teleport=True)
    assert gm.ask("move", scene=scene, token="bram", path=[[22.5, 27.5]])["at"] == [22.5, 22.5]


def test_a_press_that_outlasts_its_scene_does_not_leave_the_map_stuck_to_the_mouse(gm, gm_page, scene):
    below, mouse = add_floors(gm, gm_page, scene), gm_page.page.mouse
    gm_page.press("Stairs")
    gm_page.click(52.5, 12.5)
    floors = gm_page.page.get_by_label("From The hall to")
    floors.select_option("attic")
    expect(gm_page.page.locator(".topbar, header").first).to_contain_text("An attic")
    mouse.move(*gm_page.ready().pixel(52.5, 12.5))
    mouse.down()
    floors.select_option("below")
    expect(gm_page.page.locator(".topbar, header").first).to_contain_text("The hall, below")
    gm_page.ready()
    mouse.move(1, 1)
    mouse.up()
    gm_page.click(22.5, 22.5)
    expect(gm_page.inspector).to_contain_text("Stairs 1")
    assert [end["at"] for end in below("objects")] == [[22.5, 22.5]]
