"""Forms mean what they show, and every roll can be typed."""

import itertools

import pytest
from playwright.sync_api import expect

from tests.page.screens import LAPTOP, PHONE, eventually

MIRA, BRAM = (52.5, 27.5), (47.5, 27.5)
SPLIT = {"PER": "12", "Vision": "16", "Hearing": "10", "Other senses": "10"}
STORED_SPLIT = {"per": 12, "vision": 16, "hearing": 10, "other": 10}


@pytest.fixture
def roster(gm):
    yield lambda: gm.ask("get-campaign")["characters"]
    gm.ask("set-campaign", ruleset=None)
    for character in gm.ask("get-campaign")["characters"]:
        gm.ask("delete-character", character=character["id"])


def marked(within):
    return within.locator("[aria-invalid=true]")


def select_party(screen):
    screen.click(*MIRA)
    screen.press("More", screen.inspector)
    screen.press("Select its group")


def test_fields_that_depend_on_each_other_can_be_typed_in_any_order(gm, scene, gm_page, stored):
    gm.ask("set-scene", scene=scene, ruleset="per-netbook")
    panel = gm_page.inspector
    gm_page.click(*MIRA)
    panel.get_by_text("Stats", exact=True).click()
    gm_page.fill("Vision", "16", panel)
    expect(panel.get_by_role("alert")).to_contain_text("must add up to three times PER, which is 30")
    expect(marked(panel)).to_have_value("16")
    # A mistake of its own holds nothing else up, and neither stops a field that has nothing to do with them.
    gm_page.fill("Eyes", "3", panel)
    expect(panel.get_by_text("Eyes: must be a whole number from 0 to 2. Not saved.")).to_be_visible()
    gm_page.fill("Dexterity", "12+2", panel)
    eventually(lambda: stored("tokens")["mira"].get("stats") == {"dexterity": 14})
    gm_page.fill("Hearing", "4", panel)
    eventually(lambda: stored("tokens")["mira"]["stats"] == {"dexterity": 14, "vision": 16, "hearing": 4})
    expect(marked(panel)).to_have_count(1)
    gm_page.press("Put it back", panel)
    expect(marked(panel)).to_have_count(0)
    expect(panel.get_by_label("Eyes", exact=True)).to_have_value("")

    select_party(gm_page)
    panel.get_by_text("Stats", exact=True).click()
    for order in list(itertools.permutations(SPLIT))[::5]:
        blank = dict.fromkeys((*STORED_SPLIT, "dexterity"))
        gm.ask("put", scene=scene, tokens=[{"id": id, "stats": blank} for id in ("mira", "bram")])
        expect(panel.get_by_label("Vision", exact=True)).to_have_attribute("placeholder", "")
        expect(panel.get_by_label("Vision", exact=True)).to_have_value("")
        for label in order:
            gm_page.fill(label, SPLIT[label], panel)
        eventually(lambda: all(stored("tokens")[id].get("stats") == STORED_SPLIT for id in ("mira", "bram")))
        expect(marked(panel)).to_have_count(0)

    gm.ask("put", scene=scene, walls=[{"id": "north-wall", "top": 4}])
    gm_page.click(60, 12)
    gm_page.fill("Bottom (ft)", "8 ft", panel)
    expect(panel.get_by_role("alert")).to_have_text("Bottom is above top.")
    for with_inches in ("9'6", "19'-6"):
        gm_page.fill("Top (ft)", with_inches, panel)
        expect(panel.get_by_text(f"“{with_inches}” is not a number.")).to_be_visible()
    gm_page.fill("Top (ft)", "20'", panel)
    eventually(lambda: stored("walls")["north-wall"].get("bottom") == 8)


@pytest.mark.parametrize("device", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_the_rosters_editor_stays_open_on_a_mistake_and_rolls_up(gm, scene, roster, visit, server, device):
    gm.ask("set-campaign", ruleset="perception-score")
    gm.ask("put-character", hero=True, figures={"name": "Wren"})
    screen = visit(server.link, **device).ready()
    screen.press("The hall")
    screen.press("Campaign and roster…")
    screen.dialog.get_by_role("button", name="Edit Wren").click()
    screen.dialog.get_by_label("Class", exact=True).fill("ranger")
    screen.dialog.get_by_label("Class", exact=True).press("Enter")
    expect(screen.dialog.get_by_role("alert")).to_have_text("The ranger class needs Perception 15 to 18, not 10.")
    screen.press("Done", screen.dialog)
    expect(marked(screen.dialog)).to_be_focused()
    screen.fill("Perception", "15")
    expect(marked(screen.dialog)).to_have_count(0)

    screen.press("Roll up its perception…")
    expect(screen.dialog).to_contain_text("The faces of 8d6")
    screen.fill("Dice rolled at the table", "6 6 7")
    screen.press("Roll", screen.dialog)
    expect(screen.dialog.get_by_role("alert")).to_have_text("Dice rolled at the table: 7 is not a face of a d6.")
    screen.fill("Dice rolled at the table", "6 6 5 1 1 1 1 1")
    screen.press("Roll", screen.dialog)
    eventually(lambda: roster()[0]["figures"]["stats"] == {"class": "ranger", "perception": 17})


def test_a_form_stays_open_on_a_mistake_and_sends_nothing(gm, scene, gm_page):
    gm.ask("set-scene", scene=scene, ruleset="perception-score")
    gm_page.click(*MIRA)
    gm_page.press("Check", gm_page.inspector)
    gm_page.choose("Check", "Listen")
    gm_page.fill("Modifier", "ten")
    gm_page.press("Roll", gm_page.dialog)
    expect(gm_page.dialog.get_by_role("alert")).to_have_text("Modifier: “ten” is not a number.")
    gm_page.fill("Modifier", "")
    gm_page.fill("Dice for Mira", "12+2")
    gm_page.press("Roll", gm_page.dialog)
    expect(gm_page.dialog.get_by_role("alert")).to_contain_text("Modifiers are added for you")
    assert all("what-if" in frame for frame in gm_page.sent if '"check"' in frame)
    gm_page.fill("Modifier", "500")
    gm_page.fill("Dice for Mira", "00")
    gm_page.press("Roll", gm_page.dialog)
    expect(marked(gm_page.dialog)).to_have_value("500")
    gm_page.fill("Modifier", "")
    gm_page.press("Roll", gm_page.dialog)
    expect(gm_page.dialog.get_by_role("listitem")).to_contain_text("rolled 100 on d100")


def test_a_group_ambush_takes_typed_rolls_under_every_system(gm, scene, gm_page, stored):
    gm.ask("remove", scene=scene, ids=["snikt", "vexil"])
    gm.ask("put", scene=scene, tokens=[{"id": "orc", "name": "Orc", "at": [50, 12.5]}])
    observers = {
        "perception-score": ("2d20", "20 20 1 1"),
        "per-netbook": ("d20", "20 1"),
        "alacrity": ("d100", "00 1"),
    }
    select_party(gm_page)
    for system in gm.ask("list-systems")["systems"]:
        gm.ask("put", scene=scene, tokens=[{"id": id, "hide": False} for id in ("mira", "bram")])
        gm.ask("set-scene", scene=scene, ruleset=system["name"])
        expect(gm_page.inspector.get_by_label("Total for Mira")).to_have_count(int(system["totals"]))
        if system["totals"]:
            gm_page.fill("Total for Mira", "12+9", gm_page.inspector)
            gm_page.fill("Total for Bram", "3", gm_page.inspector)
            gm_page.press("Set an ambush")
            eventually(lambda: [stored("tokens")[id].get("hide") for id in ("mira", "bram")] == [21, 3])
            expect(gm_page.inspector.get_by_label("Total for Mira")).to_have_value("")
            continue
        die, faces = observers[system["name"]]
        asking = gm_page.inspector.get_by_role("switch", name="Ask me for every roll")
        asking.press("Enter")
        gm_page.press("Set an ambush")
        expect(gm_page.dialog).to_contain_text(f"{die} to notice Bram, then {die} to notice Mira")
        gm_page.fill("Dice for Orc", faces)
        gm_page.press("Use these")
        expect(gm_page.dialog).to_be_hidden()
        levels = [gm.ask("explain", scene=scene, observer="orc", subject=id)["level"] for id in ("mira", "bram")]
        assert [level == "seen" for level in levels] == [True, False]
        asking.press("Enter")


def test_sleepers_surprise_and_head_counts_take_typed_dice(gm, scene, gm_page, stored):
    gm.ask("set-scene", scene=scene, ruleset="necrocarcerus")
    gm_page.click(*BRAM)
    gm_page.press("Check", gm_page.inspector)
    gm_page.choose("Check", "Active")
    gm_page.fill("Dice for Bram", "3")
    gm_page.press("Roll", gm_page.dialog)
    expect(gm_page.dialog).to_contain_text("d6 3 + 2 who count = 5")
    gm_page.press("Done")

    gm.ask("set-scene", scene=scene, ruleset="perception-score")
    gm.ask("put", scene=scene, tokens=[{"id": "mira", "conditions": ["asleep"]}])
    gm_page.press("Noise", gm_page.inspector)
    gm_page.fill("Dice for Mira", "1", gm_page.page)
    expect(gm_page.page.get_by_role("region", name="Who would hear it")).to_contain_text("rolled 1 on d20")
    gm_page.press("Make it")
    eventually(lambda: not stored("tokens")["mira"].get("conditions"))

    gm_page.press("Play")
    gm_page.press("Start combat…")
    gm_page.fill("Dice for Mira", "6")
    gm_page.fill("Dice for Bram", "1")
    gm_page.press("Start", gm_page.dialog)
    expect(gm_page.dialog.get_by_role("listitem").filter(has_text="Mira")).to_contain_text("d6 6")
    expect(gm_page.dialog.get_by_role("listitem").filter(has_text="Bram")).to_contain_text("d6 1")


def test_a_trusted_phone_says_whose_die_it_takes(gm, scene, join, stored):
    gm.ask("set-scene", scene=scene, ruleset="alacrity", options={"trust_totals": True})
    mira = join("mira")
    box = mira.page.get_by_label("Mira’s die, to search or listen")
    box.fill("4o")
    mira.press("Search")
    expect(mira.page.get_by_role("alert")).to_have_text("“4o” is not a number.")
    box.fill("00")
    mira.press("Hide")
    eventually(lambda: stored("tokens")["mira"].get("hide"))
    mira.press("Search")
    expect(box).to_have_value("")
    assert ['"total":100' in frame for frame in mira.sent if '"search"' in frame] == [True]
