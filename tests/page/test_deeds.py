"""The GM screen's less common controls: what a creature does under More, new rolls, pictures and seats."""

import re

from playwright.sync_api import expect

from tests.page.screens import PHONE, eventually
from tests.page.test_ambush import picture
from tests.page.test_running import open_gate

MIRA, BRAM, SNIKT, VEXIL = (52.5, 27.5), (47.5, 27.5), (82.5, 27.5), (97.5, 27.5)


def more(desk, place, name):
    desk.click(*place)
    desk.press("More", desk.card)
    desk.press(name)


def test_an_attempt_is_noticed_only_by_those_who_beat_it(gm, scene, desk):
    gm.ask("put", scene=scene, tokens=[{"id": "thug", "name": "Thug", "at": [52.5, 12.5]}])
    more(desk, (52.5, 12.5), "Try something unnoticed…")
    desk.fill("What", "Palms a key")
    desk.fill("Total rolled at the table", "12")
    desk.press("Try it")
    expect(desk.dialog.get_by_role("listitem")).to_have_text([re.compile("^Mira")])  # Her 15 beats it, Bram's 8 not.
    desk.press("Done")
    expect(desk.log).to_contain_text("Thug makes an attempt (Palms a key), noticed by Mira.")


def test_a_noise_from_a_creature_or_a_spot_reaches_a_player_through_the_door(desk, join):
    mira = join("mira")
    desk.click(*VEXIL)
    desk.press("Noise", desk.card)
    desk.fill("Those who hear it are told", "A bowstring creaks")
    desk.press("Make it")
    expect(mira.log).to_contain_text("Mira hears something: A bowstring creaks")

    desk.press("Play")
    desk.press("Make a noise somewhere")
    desk.click(72.5, 27.5)
    desk.fill("Those who hear it are told", "Water drips")
    desk.press("Make it")
    expect(mira.log).to_contain_text("Water drips")


def test_pointing_out_needs_a_find_and_shows_an_ally_the_spot(gm, scene, desk, join):
    open_gate(gm, scene)
    bram = join("bram")
    more(desk, MIRA, "Point out a creature")
    desk.click(*VEXIL)
    expect(desk.page.get_by_role("alert")).to_contain_text("located or seen itself")
    desk.click(*SNIKT)
    expect(desk.page.get_by_text("Mira points out Snikt")).to_be_visible()
    expect(bram.page.get_by_role("button", name=re.compile("unseen · 35 ft"))).to_be_visible()


def test_a_player_gets_a_new_roll_only_once_it_is_allowed(gm, scene, desk, join):
    bram = join("bram")
    gm.ask("queue-rolls", scene=scene, faces=[3, 3, 9, 9])
    bram.press("Search")
    expect(bram.page.get_by_text("Bram searches (3)")).to_be_visible()
    bram.press("Search")
    desk.press("Play")
    expect(desk.page.get_by_role("button", name="Use my own dice… (2 waiting)")).to_be_visible()
    desk.press("Allow new rolls")
    expect(desk.page.get_by_text("may hide and search again")).to_be_visible()
    bram.press("Search")
    expect(bram.page.get_by_text("Bram searches (9)")).to_be_visible()


def test_hiding_with_another_ability_and_avoiding_notice(gm, scene, desk, stored):
    gm.ask("put", scene=scene, tokens=[{"id": "bram", "stats": {"charisma": 18}}])
    gm.ask("queue-rolls", scene=scene, faces=[10])
    more(desk, BRAM, "Hide another way…")
    desk.choose("Ability", "Charisma")
    desk.press("Hide", desk.dialog)
    eventually(lambda: stored("tokens")["bram"].get("hide") == 14)

    gm.ask("set-scene", scene=scene, ruleset="pf2e")
    more(desk, MIRA, "Hide another way…")
    desk.choose("Action", "Avoid Notice")
    desk.press("Hide", desk.dialog)
    expect(desk.dialog).to_be_hidden()
    (mira,) = [each for each in gm.ask("start-combat", scene=scene)["creatures"] if each["token"] == "mira"]
    assert "from Avoid Notice" in mira["summary"]


def test_a_tokens_picture_is_chosen_removed_and_dropped(server, desk, stored):
    def face():
        asset = stored("tokens")["mira"].get("image")
        return asset and server.get(f"/art/{asset}", key=server.key).content

    desk.click(*MIRA)
    desk.card.get_by_text("Name and picture").click()
    with desk.page.expect_file_chooser() as chooser:
        desk.press("Choose a picture")
    chooser.value.set_files({"name": "mira.png", "mimeType": "image/png", "buffer": picture("red")})
    eventually(lambda: face() == picture("red"))
    desk.press("Remove", desk.card)
    eventually(lambda: face() is None)
    desk.drop("mira.png", picture("blue"), "image/png", at=desk.pixel(*MIRA))
    eventually(lambda: face() == picture("blue"))


def test_a_seat_is_given_a_creature_made_a_watcher_and_given_a_new_link(desk, visit):
    def link():
        found = desk.dialog.get_by_label("Link", exact=True).input_value()
        desk.press("Done")
        return found

    desk.press("Players")
    desk.press("Invite someone")
    desk.fill("Their name", "Sam")
    expect(desk.dialog).to_contain_text("their page stays empty")
    desk.press("Make a link")
    sam = visit(link(), **PHONE)
    expect(sam.page.get_by_role("heading", name="Welcome, Sam")).to_be_visible()

    desk.press("Change Sam")
    desk.press("Bram", desk.dialog)
    desk.press("Save")
    sam.press("Search")
    expect(sam.page.get_by_text("Bram searches")).to_be_visible()

    desk.press("Change Sam")
    desk.choose("Role", "Watcher: sees what its tokens see")
    desk.press("Save")
    expect(sam.log).to_contain_text("What is noticed is told here.")
    expect(sam.page.get_by_role("button", name="Search")).to_be_hidden()

    desk.press("New link for Sam")
    desk.press("Make a new link")
    visit(link(), **PHONE).ready()
    expect(sam.page.get_by_role("heading", name="This link does not work")).to_be_visible()
