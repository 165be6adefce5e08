"""The GM screen's less common controls: what a creature does under More, new rolls, pictures and seats."""

import re

from playwright.sync_api import expect

from tests.page.screens import PHONE, eventually
from tests.page.test_ambush import picture
from tests.page.test_running import open_gate

MIRA, BRAM, SNIKT, VEXIL = (52.5, 27.5), (47.5, 27.5), (82.5, 27.5), (97.5, 27.5)


def more(gm_page, place, name):
    gm_page.click(*place)
    gm_page.press("More", gm_page.inspector)
    gm_page.press(name)


def test_an_attempt_is_noticed_only_by_those_who_beat_it(gm, scene, gm_page):
    gm.ask("put", scene=scene, tokens=[{"id": "thug", "name": "Thug", "at": [52.5, 12.5]}])
    more(gm_page, (52.5, 12.5), "Try something unnoticed…")
    gm_page.fill("What", "Palms a key")
    gm_page.fill("Total rolled at the table", "12")
    gm_page.press("Try it")
    expect(gm_page.dialog.get_by_role("listitem")).to_have_text([re.compile("^Mira")])  # Her 15 beats it, Bram's 8 not.
    gm_page.press("Done")
    expect(gm_page.log).to_contain_text("Thug makes an attempt (Palms a key), noticed by Mira.")


def test_a_noise_from_a_creature_or_a_spot_reaches_a_player_through_the_door(gm_page, join):
    mira = join("mira")
    gm_page.click(*VEXIL)
    gm_page.press("Noise", gm_page.inspector)
    noise = gm_page.page.get_by_role("form", name="Noise")
    gm_page.press("Shout")
    gm_page.fill("Those who hear it are told", "A bowstring creaks", noise)
    gm_page.press("Make it")
    expect(mira.log).to_contain_text("Mira hears something to the east: A bowstring creaks")

    gm_page.press("Play")
    gm_page.press("Make a noise somewhere")
    gm_page.click(72.5, 27.5)
    gm_page.fill("Those who hear it are told", "Water drips", noise)
    gm_page.press("Make it")
    expect(mira.log).to_contain_text("Water drips")


def test_pointing_out_needs_a_find_and_shows_an_ally_the_spot(gm, scene, gm_page, join):
    open_gate(gm, scene)
    bram = join("bram")
    more(gm_page, MIRA, "Point out a creature")
    gm_page.click(*VEXIL)
    expect(gm_page.page.get_by_role("alert")).to_contain_text("located or seen itself")
    gm_page.click(*SNIKT)
    expect(gm_page.page.get_by_text("Mira points out Snikt")).to_be_visible()
    expect(bram.page.get_by_role("button", name=re.compile("unseen · 35 ft"))).to_be_visible()


def test_a_player_gets_a_new_roll_only_once_it_is_allowed(gm, scene, gm_page, join):
    bram = join("bram")
    coin = {"id": "coin", "label": "A coin", "at": [42.5, 27.5], "concealment": 15}
    gm.ask("put", scene=scene, objects=[coin])
    gm.ask("queue-rolls", scene=scene, faces=[3, 3, 18, 18, 19, 19])
    bram.press("Search")
    expect(bram.page.get_by_text("Bram searches (3)")).to_be_visible()
    bram.press("Search")
    expect(bram.page.get_by_text("Bram searches (18) and finds nothing new.")).to_be_visible()
    expect(gm_page.log.get_by_text("Bram searches (3) and finds nothing.")).to_have_count(2)
    expect(gm_page.log).to_contain_text("It keeps the roll of its first search")
    gm_page.press("Play")
    expect(gm_page.page.get_by_role("button", name="Use my own dice… (2 waiting)")).to_be_visible()
    gm_page.press("Allow new rolls")
    expect(gm_page.page.get_by_text("may hide and search again")).to_be_visible()
    bram.press("Search")
    expect(bram.page.get_by_text("Bram searches (19) and finds a coin.")).to_be_visible()


def test_hiding_with_another_ability_and_avoiding_notice(gm, scene, gm_page, stored):
    gm.ask("put", scene=scene, tokens=[{"id": "bram", "stats": {"charisma": 18}}])
    gm.ask("queue-rolls", scene=scene, faces=[10])
    more(gm_page, BRAM, "Hide another way…")
    gm_page.choose("Ability", "Charisma")
    gm_page.press("Hide", gm_page.dialog)
    eventually(lambda: stored("tokens")["bram"].get("hide") == 14)

    gm.ask("set-scene", scene=scene, ruleset="pf2e")
    expect(gm_page.inspector.get_by_role("button", name="Take Cover")).to_be_visible()
    gm_page.come_to_rest()
    more(gm_page, MIRA, "Hide another way…")
    gm_page.choose("Action", "Avoid Notice")
    gm_page.press("Hide", gm_page.dialog)
    expect(gm_page.dialog).to_be_hidden()
    (mira,) = [each for each in gm.ask("start-combat", scene=scene)["creatures"] if each["token"] == "mira"]
    assert "from Avoid Notice" in mira["summary"]


def test_a_tokens_picture_is_chosen_removed_and_dropped(server, gm_page, stored):
    def face():
        asset = stored("tokens")["mira"].get("image")
        return asset and server.get(f"/art/{asset}", key=server.key).content

    gm_page.click(*MIRA)
    gm_page.inspector.get_by_text("Name and picture").click()
    with gm_page.page.expect_file_chooser() as chooser:
        gm_page.press("Choose a picture")
    chooser.value.set_files({"name": "mira.png", "mimeType": "image/png", "buffer": picture("red")})
    eventually(lambda: face() == picture("red"))
    gm_page.press("Remove", gm_page.inspector)
    eventually(lambda: face() is None)
    gm_page.drop("mira.png", picture("blue"), "image/png", at=gm_page.pixel(*MIRA))
    eventually(lambda: face() == picture("blue"))


def test_a_seat_is_given_a_creature_made_a_watcher_and_given_a_new_link(gm_page, visit):
    def link():
        found = gm_page.dialog.get_by_label("Link", exact=True).input_value()
        gm_page.press("Done")
        return found

    gm_page.press("Players")
    gm_page.press("Invite someone")
    gm_page.fill("Their name", "Sam")
    expect(gm_page.dialog).to_contain_text("their page stays empty")
    gm_page.press("Make a link")
    sam = visit(link(), **PHONE)
    expect(sam.page.get_by_role("heading", name="Welcome, Sam")).to_be_visible()

    gm_page.press("Change Sam")
    gm_page.press("Bram", gm_page.dialog)
    gm_page.press("Save")
    sam.press("Search")
    expect(sam.page.get_by_text("Bram searches")).to_be_visible()

    gm_page.press("Change Sam")
    gm_page.choose("Role", "Watcher: sees what its tokens see")
    gm_page.press("Save")
    expect(sam.page.get_by_role("button", name="Search")).to_be_hidden()
    expect(sam.log).to_contain_text("Bram searches")

    gm_page.press("New link for Sam")
    gm_page.press("Make a new link")
    visit(link(), **PHONE).ready()
    expect(sam.page.get_by_role("heading", name="This link does not work")).to_be_visible()


def test_aiming_while_seeing_through_a_creatures_eyes_gives_the_map_back(gm_page):
    more(gm_page, MIRA, "See through its eyes")
    gm_page.press("Attack")
    expect(gm_page.page.get_by_text("Click the target")).to_be_visible()
    gm_page.ready().click(*BRAM)
    expect(gm_page.log).to_contain_text("Mira attacks")


def test_a_scene_with_no_map_is_not_offered_as_a_place_to_click(gm, gm_page):
    gm.ask("create-scene", document={"id": "words", "name": "In words", "mapless": True})
    gm.ask("create-scene", document={"id": "vault", "name": "The vault", "width": 50, "height": 50})
    more(gm_page, MIRA, "Send to another scene…")
    expect(gm_page.dialog.get_by_role("option")).to_have_text(["The vault"])


def test_dice_that_a_group_search_did_not_need_are_told_of(gm_page):
    more(gm_page, MIRA, "Search as a group…")
    gm_page.fill("Dice for Bram", "3 4 5 6")
    gm_page.press("Search", gm_page.dialog)
    expect(gm_page.dialog).to_be_hidden()
    expect(gm_page.page.get_by_text("No roll needed the dice that are left for Bram.")).to_be_visible()
