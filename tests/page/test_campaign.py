"""The campaign, its roster and the bestiary, from the GM's screen."""

import json

import pytest
from playwright.sync_api import expect

from tests.page.screens import PHONE, ambush, eventually
from tests.page.test_importing import GROUND, floor
from tests.page.test_preparing import STAT_BLOCK


@pytest.fixture(autouse=True)
def roster(gm):
    """Gives a way to read the campaign's characters by name, and empties it afterwards."""
    yield lambda: {each["figures"]["name"]: each for each in gm.ask("get-campaign")["characters"]}
    gm.ask("set-campaign", name=None, ruleset=None)
    for character in gm.ask("get-campaign")["characters"]:
        gm.ask("delete-character", character=character["id"])


def pathbuilder(name, level):
    """Trained in Perception, with Wisdom 14: its modifier is its level, plus 2, plus 2."""
    abilities = {"str": 10, "dex": 10, "con": 10, "int": 10, "wis": 14, "cha": 10}
    build = {"name": name, "keyability": "str", "ancestry": "Human", "level": level, "abilities": abilities}
    return json.dumps({"success": True, "build": build | {"proficiencies": {"perception": 2}}}).encode()


def choose_files(screen, within, label, files):
    with screen.page.expect_file_chooser() as chooser:
        screen.press(label, within)
    chooser.value.set_files([{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()])


def region(screen, name):
    return screen.page.get_by_role("region", name=name, exact=True)


def test_files_become_a_party_that_is_placed_held_and_levelled_up(gm, gm_page, roster, stored, visit):
    gm_page.press("Campaign")
    gm_page.fill("Name", "The <b>Salt</b> Road")
    files = {"a.json": pathbuilder("Ash", 1), "tower.dd2vtt": floor(GROUND), "w.json": pathbuilder("Wren", 3)}
    choose_files(gm_page, region(gm_page, "Heroes"), "Choose files…", files)
    expect(gm_page.dialog).to_contain_text("Wren joins the heroes")
    expect(gm_page.dialog).to_contain_text("The campaign now plays Pathfinder")
    expect(gm_page.dialog).to_contain_text("tower.dd2vtt: That file holds 1 map")
    assert (gm.ask("get-campaign")["ruleset"], len(gm.ask("list-scenes")["scenes"])) == ("pf2e", 1)

    gm_page.press("Invite a player for Wren")
    gm_page.fill("Their name", "Sam")
    gm_page.press("Make a link")
    sam = visit(gm_page.dialog.get_by_label("Link", exact=True).input_value(), **PHONE)
    expect(sam.page.get_by_text("The <b>Salt</b> Road")).to_be_visible()
    gm_page.press("Done", gm_page.dialog)
    expect(gm_page.dialog).to_contain_text("Held by Sam")

    gm_page.press("Rest Ash")
    expect(gm_page.dialog).to_contain_text("resting")
    gm_page.press("Switch this scene", gm_page.dialog)
    gm_page.press("Place the party", gm_page.dialog)
    gm_page.click(22.5, 42.5)
    sam.ready()
    assert "ash" not in stored("tokens")
    assert (stored("tokens")["wren"]["at"], stored("tokens")["wren"]["stats"]["perception"]) == ([22.5, 42.5], 7)

    gm_page.drop("newer.json", pathbuilder("Wren", 4), at=gm_page.pixel(22.5, 12.5))
    expect(gm_page.page.get_by_text("Wren is updated")).to_be_visible()
    assert (stored("tokens")["wren"]["stats"]["perception"], len(roster())) == (8, 2)
    gm_page.press("Edit Wren")
    gm_page.fill("Perception", "11")
    eventually(lambda: stored("tokens")["wren"]["stats"]["perception"] == 11)


def test_heroes_of_two_games_leave_the_rules_to_the_gm_who_is_told_so(gm, gm_page):
    system = {"abilities": {"wis": {"value": 14}, "dex": {"value": 10}}, "skills": {"prc": {"value": 1}}}
    actor = {"name": "Wren", "type": "character", "system": system}
    files = {"a.json": pathbuilder("Ash", 1), "w.json": json.dumps(actor).encode()}
    gm_page.press("Campaign")
    choose_files(gm_page, region(gm_page, "Heroes"), "Choose files…", files)
    expect(gm_page.dialog).to_contain_text("written for different games, so choose a rule system")
    assert not gm.ask("get-campaign").get("chosen")


def test_a_saved_party_goes_to_the_next_scene_and_back(gm, scene, gm_page, join, roster, stored):
    phone = join("mira")
    gm.ask("create-scene", document=ambush("vault") | {"name": "The vault", "preparing": True, "tokens": []})
    gm.ask("whisper", scene=scene, tokens=["mira"], text="A draught.")
    expect(phone.log.locator(".headline")).to_have_text("A draught.")
    gm_page.press("Campaign")
    gm_page.press("Save to the roster")
    expect(gm_page.dialog).to_contain_text("Held by seat-mira")
    gm_page.press("Done")
    gm_page.click(52.5, 27.5)
    expect(gm_page.inspector).to_contain_text("count in every scene")

    gm_page.press("The hall")
    gm_page.press("The vault")
    gm_page.press("Place the party", region(gm_page, "Absent heroes"))
    expect(gm_page.advice).to_contain_text("Lights and Hides stay behind; only stairs carry them")
    gm_page.click(22.5, 42.5)
    expect(region(gm_page, "Preparing")).to_contain_text("calls Bram and Mira away from The hall. Lights and Hides")
    gm_page.press("Start play")
    expect(phone.page.get_by_role("heading", level=1)).to_have_text("The vault")
    expect(phone.log).to_contain_text("Elsewhere: A draught.")
    expect(phone.log.locator(".headline")).to_have_count(0)

    gm_page.press("The vault")
    gm_page.press("The hall")
    expect(region(gm_page, "Absent heroes")).to_contain_text("Bram and Mira are now in The vault")
    offer = region(gm_page, "Absent heroes").bounding_box()
    assert offer["height"] < 50 and offer["y"] + offer["height"] <= gm_page.map.bounding_box()["y"]
    gm_page.press("Put back as they stood")
    expect(phone.page.get_by_role("heading", level=1)).to_have_text("The hall")
    assert [stored("tokens")[id]["at"] for id in ("mira", "bram")] == [[52.5, 27.5], [47.5, 27.5]]


def test_placing_the_party_asks_before_it_leaves_out_a_players_character(gm, scene, gm_page):
    gm.ask("create-seat", name="Sam", role="player", scene=scene, tokens=["mira"])
    gm.ask("create-scene", document=ambush("vault") | {"name": "The vault", "preparing": True, "tokens": []})
    gm_page.press("The hall")
    gm_page.press("The vault")
    expect(region(gm_page, "Absent heroes")).to_contain_text("The party is in The hall.")  # The roster is empty.
    expect(gm_page.advice).to_contain_text("Place the party")
    gm_page.press("Place the party", region(gm_page, "Absent heroes"))
    expect(gm_page.dialog).to_contain_text("Bring the party here?")
    gm_page.press("Cancel", gm_page.dialog)

    elm = gm.ask("put-character", figures={"name": "Elm"}, hero=True, resting=True)["character"]
    gm.ask("create-seat", name="Kim", role="player", characters=[elm])
    gm.ask("put-character", figures={"name": "Ansa"}, hero=True)
    expect(region(gm_page, "Absent heroes")).to_contain_text("Ansa is not here.")
    gm_page.press("Place the party", region(gm_page, "Absent heroes"))
    expect(gm_page.dialog).to_contain_text("Bram and Mira (played by Sam), in The hall, are not on the roster.")
    expect(gm_page.dialog).to_contain_text("Elm (played by Kim) is resting.")
    gm_page.press("Bring them too")
    gm_page.ready().click(22.5, 42.5)
    tokens = eventually(lambda: gm.ask("subscribe", scene="vault")["snapshot"]["tokens"])
    seats = {token["name"]: token.get("seats") for token in tokens}
    assert seats == {"Ansa": None, "Bram": None, "Elm": ["Kim"], "Mira": ["Sam"]}


def test_a_hero_in_another_group_says_why_it_is_not_in_the_party_and_alarms_wait_for_it(
    gm, scene, gm_page, roster, stored
):
    gm.ask("put-character", hero=True, scene=scene, token="mira")
    gm.ask("put", scene=scene, tokens=[{"id": id, "group": "Foxes"} for id in ("mira", "bram")])
    gm_page.settle()
    gm_page.click(*stored("tokens")["mira"]["at"])
    expect(gm_page.inspector).to_contain_text("Not in the party.")
    gm.ask("put", scene=scene, tokens=[{"id": "mira", "group": "party"}])
    expect(gm_page.inspector).not_to_contain_text("Not in the party.")
    gm.ask("put", scene=scene, tokens=[{"id": "mira", "group": "Foxes"}])
    gm_page.settle()
    gm_page.press("Alarm")
    gm_page.click(15, 20)
    gm_page.click(30, 20)
    eventually(lambda: [each["when"]["group"] for each in stored("triggers").values()] == ["Foxes"])


def test_editing_a_hero_who_stands_here_is_a_step_to_undo(gm, scene, gm_page, roster, stored):
    gm.ask("put-character", hero=True, scene=scene, token="mira")
    gm.ask("put", scene=scene, tokens=[{"id": "mira", "conditions": ["invisible"]}])
    gm_page.press("Campaign")
    gm_page.press("Edit Mira")
    gm_page.dialog.get_by_text("Size, nature and picture").click()
    gm_page.press("Deafened", gm_page.dialog)
    eventually(lambda: roster()["Mira"]["figures"].get("conditions") == ["deafened"])
    assert stored("tokens")["mira"]["conditions"] == ["deafened", "invisible"]
    gm_page.fill("Size (ft)", "4")
    eventually(lambda: roster()["Mira"]["figures"].get("size") == 4)
    gm_page.press("Replace figures…", gm_page.dialog)
    gm_page.fill("Or a stat block", STAT_BLOCK)
    gm_page.press("Replace", gm_page.dialog)
    eventually(lambda: roster()["Mira"]["figures"].get("size") != 4)
    for _ in range(4):
        gm.ask("undo", scene=scene)
    assert (roster()["Mira"]["figures"]["stats"], stored("tokens")["mira"].get("conditions", [])) == (
        {"passive": 15},
        [],
    )


def test_heroes_are_typed_in_pasted_or_taken_from_the_bestiary(gm, gm_page, roster, stored):
    gm_page.press("Campaign")
    gm_page.choose(
        "Rule system", next(s["title"] for s in gm.ask("list-systems")["systems"] if s["name"] == "per-netbook")
    )
    expect(gm_page.dialog).to_contain_text("but the campaign plays")
    gm_page.press("Type one in…", region(gm_page, "Heroes"))
    gm_page.fill("Name", "Mira")
    gm_page.fill("PER", "14")
    gm_page.press("Add", gm_page.dialog)
    gm_page.press("From the bestiary…", region(gm_page, "Heroes"))
    gm_page.fill("Name", "Lael")
    gm_page.fill("Find a creature", "elf")
    gm_page.press("Add", gm_page.dialog)
    gm_page.press("Paste…", region(gm_page, "Your monsters"))
    gm_page.fill("Stat block", STAT_BLOCK)
    gm_page.press("Add", gm_page.dialog)
    expect(region(gm_page, "Your monsters")).to_contain_text("Cave Lurker")
    mira, lael = (roster()[name]["figures"]["stats"] for name in ("Mira", "Lael"))
    assert (mira["per"], lael["race"]) == (14, "elf")

    gm_page.press("Switch this scene", gm_page.dialog)
    gm_page.press("Save to the roster")
    expect(gm_page.dialog).not_to_contain_text("In this scene only")
    token = stored("tokens")["mira"]
    assert (token["character"], token["stats"]["per"]) == (roster()["Mira"]["id"], 14)

    gm_page.press("Delete Cave Lurker")
    gm_page.press("Delete", gm_page.dialog)
    expect(gm_page.dialog).to_have_accessible_name("Campaign")
    assert set(roster()) == {"Bram", "Lael", "Mira"}

    gm.ask("create-seat", name="Sam", role="player", characters=[roster()["Mira"]["id"]])
    gm_page.press("Done")
    gm_page.press("Players")
    gm_page.press("Change Sam")
    gm_page.press("Mira", gm_page.dialog)
    gm_page.press("Lael", gm_page.dialog)
    gm_page.press("Save")
    eventually(lambda: [roster()[name]["seats"] for name in ("Mira", "Lael")] == [[], ["Sam"]])


def test_the_creature_tool_places_kind_after_kind_and_tells_only_chosen_names(gm, scene, gm_page, join, stored):
    gm.ask("set-scene", scene=scene, ruleset="dnd5e-2014")
    phone, keyboard, box = join("mira"), gm_page.page.keyboard, gm_page.page.get_by_label("Find a creature")

    def placed(name):
        return eventually(lambda: [token for token in stored("tokens").values() if token["name"].startswith(name)])

    gm_page.press("Creature")
    expect(box).to_be_focused()
    keyboard.type("bugb")
    expect(gm_page.page.get_by_role("option", selected=True)).to_contain_text("darkvision 60")
    expect(region(gm_page, "Bestiary")).to_contain_text("Wizards of the Coast")
    gm_page.page.get_by_label("Count").fill("5")
    gm_page.page.mouse.dblclick(*gm_page.pixel(22.5, 42.5))
    keyboard.type("2 wolf")
    gm_page.page.get_by_label("Tell players its name").check()
    gm_page.click(42.5, 47.5)
    assert [len(placed(name)) for name in ("Wolf", "Bugbear")] == [2, 5]
    expect(phone.log).to_contain_text("two wolves")
    assert [frame for frame in phone.frames if "bugbear" in frame.lower()] == []

    sides = gm_page.page.get_by_role("group", name="Side")
    gm_page.press("Hero", sides)
    keyboard.type("2 scout")
    expect(gm_page.advice).to_have_text("Click to place 2 × Scout, to join the party")
    gm_page.click(12.5, 12.5)
    assert [scout["group"] for scout in placed("Scout")] == ["party", "party"]
    keyboard.type("commoner")
    expect(gm_page.advice).to_have_text("Click to place Commoner, to join the party")
    expect(sides.get_by_role("button", pressed=True)).to_have_text("Hero")
    gm_page.press("Bystander", sides)
    gm_page.click(12.5, 47.5)
    assert [(each["group"], each["bystander"]) for each in placed("Commoner")] == [("bystanders", True)]
    assert {wolf["group"] for wolf in placed("Wolf")} == {"foes"}

    keyboard.type("ogre")  # The 2 was for the wolves alone.
    gm_page.page.get_by_label("Staged").check()
    gm_page.fill("Group", "giants", region(gm_page, "Bestiary"))
    gm_page.click(101, 44)
    (ogre,) = placed("Ogre")
    expect(gm_page.advice).to_have_text("Click to place Ogre, to join the group “giants”")
    expect(sides.get_by_role("button", pressed=True)).to_have_count(0)
    assert not ogre.get("bystander")
    assert (ogre["at"], ogre["size"], ogre["staged"], ogre["group"]) == ([100, 45], 10, True, "giants")
    gm_page.settle()
    keyboard.press("Control+z")
    eventually(lambda: "ogre" not in stored("tokens"))
    keyboard.press("Escape")
    expect(box).to_be_hidden()


def test_figures_are_replaced_and_saved_as_a_monster(gm, scene, gm_page, roster, stored):
    gm.ask("set-scene", scene=scene, ruleset="dnd5e-2014")

    def more(action):
        gm_page.press("More")
        gm_page.press(action, gm_page.page.locator(".menu:popover-open"))

    gm_page.click(82.5, 27.5)
    more("Replace figures…")
    gm_page.fill("Find a creature", "grimlock")
    gm_page.press("Replace")
    eventually(lambda: stored("tokens")["snikt"].get("conditions") == ["blinded"])
    gm_page.page.keyboard.press("Escape")
    gm_page.click(82.5, 27.5)
    more("Save as your own monster…")
    gm_page.fill("Name", "Blind raider")
    gm_page.press("Save")
    raider = eventually(lambda: roster().get("Blind raider"))
    assert (raider["hero"], raider["figures"]["conditions"]) == (False, ["blinded"])

    more("Replace figures…")
    choose_files(gm_page, gm_page.dialog, "Or choose a file…", {"notes.txt": b"Buy milk"})
    expect(gm_page.page.get_by_role("alert")).to_be_visible()
    gm_page.fill("Or a stat block", STAT_BLOCK)
    gm_page.press("Replace")
    eventually(lambda: not stored("tokens")["snikt"].get("conditions"))
    snikt = stored("tokens")["snikt"]
    assert (snikt["name"], snikt["senses"]) == ("Snikt", {"darkvision": 60})


def test_a_file_for_other_rules_warns_and_one_of_a_like_name_can_update(gm, scene, gm_page, roster):
    gm.ask("set-campaign", ruleset="dnd5e-2014")
    gm.ask("set-scene", scene=scene, ruleset="dnd5e-2014")
    gm_page.press("Campaign")
    expect(gm_page.dialog.get_by_label("Rule system")).to_have_value("dnd5e-2014")
    heroes = region(gm_page, "Heroes")
    choose_files(gm_page, heroes, "Choose files…", {"a.json": pathbuilder("Ash (Human Rogue)", 1)})
    expect(gm_page.dialog.get_by_role("button", name="Fill in its stats…")).to_be_visible()
    choose_files(gm_page, heroes, "Choose files…", {"a.json": pathbuilder("Ash", 2)})
    expect(gm_page.dialog).to_contain_text("already have")
    gm_page.press("Update Ash (Human Rogue)")
    expect(gm_page.dialog).to_contain_text("is updated")
    assert [each["figures"]["other_systems"]["pf2e"]["perception"] for each in roster().values()] == [6]

    gm_page.press("Edit Ash (Human Rogue)")
    gm_page.press("Replace figures…")
    choose_files(gm_page, gm_page.dialog, "Or choose a file…", {"a.json": pathbuilder("Ash", 3)})
    expect(gm_page.page.locator("dialog")).to_have_count(1)
    expect(gm_page.dialog).to_contain_text("replace those of")

    gm_page.press("Place the party", gm_page.dialog)
    gm_page.click(22.5, 42.5)
    gm.ask("add-creature", scene=scene, name="Goblin", count=2, at=[22.5, 12.5])
    gm.ask("add-creature", scene=scene, name="Grimlock", count=2, at=[32.5, 12.5])
    expect(gm_page.page.get_by_text("No stats: fill in…")).to_be_visible()
    gm_page.page.get_by_role("button", name="No stats: fill in…").click()
    gm_page.fill("Wisdom", "14")
    expect(gm_page.page.get_by_text("No stats: fill in…")).to_have_count(0)


def test_a_monster_does_not_replace_a_hero_of_its_name(gm, gm_page, roster):
    gm.ask("put-character", hero=True, figures={"name": "Cave Lurker"})
    before = roster()
    gm_page.press("Campaign")
    gm_page.press("Paste…", region(gm_page, "Your monsters"))
    gm_page.fill("Stat block", STAT_BLOCK)
    gm_page.press("Add", gm_page.dialog)
    expect(gm_page.page.get_by_text("A hero is called Cave Lurker")).to_be_visible()
    assert roster() == before


def test_a_pasted_stat_block_replaces_or_adds_and_an_unknown_name_is_explained(gm, scene, gm_page, stored):
    def paste():
        gm_page.page.evaluate(
            """(text) => {
                const clipboardData = new DataTransfer();
                clipboardData.setData("text/plain", text);
                document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
            }""",
            STAT_BLOCK,
        )

    gm_page.press("Creature")
    expect(gm_page.page.get_by_label("Find a creature")).to_be_focused()
    gm_page.page.keyboard.type("5 gobiln")
    gm_page.press("Did you mean Goblin?")
    expect(gm_page.advice).to_have_text("Click to place 5 × Goblin, to join the foes")
    gm_page.page.get_by_label("Find a creature").fill("zzyx")
    gm_page.click(22.5, 42.5)
    expect(gm_page.dialog).to_contain_text("Neither the roster nor the bestiary has “zzyx”")
    gm_page.press("Cancel", gm_page.dialog)
    before = stored("tokens")
    paste()
    gm_page.press("Add", gm_page.dialog)
    (added,) = eventually(lambda: [token for id, token in stored("tokens").items() if id not in before])
    gm_page.press("Done", gm_page.dialog)
    gm_page.click(52.5, 27.5)
    expect(gm_page.inspector).to_contain_text("Mira")
    paste()
    gm_page.press("Replace", gm_page.dialog)
    eventually(lambda: stored("tokens")["mira"]["stats"] == added["stats"])


def test_kinds_that_share_a_letter_get_different_marks(gm_page):
    marks = gm_page.page.evaluate(
        """async (names) => {
            const { initials } = await import("./things.js");
            const tokens = names.map((name) => ({ id: name, name }));
            const scene = { tokens, walls: [], lights: [], zones: [], objects: [], triggers: [] };
            return names.map((name) => initials(name, scene));
        }""",
        ["Goblin 1", "Goblin 11", "Goblin Boss 1", "Grimlock 1", "Wolf 2", "Mira"],
    )
    assert marks == ["Go1", "Go11", "Gb1", "Gr1", "W2", "Mi"]
