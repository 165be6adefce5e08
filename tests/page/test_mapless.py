"""Play with no map, on the GM's page and on players' phones."""

import json

import pytest
from playwright.sync_api import expect

from tests.page.screens import PHONE, eventually

# From each system's page of rules: the stats of a keen hero and a dull one, the fields typed for a hider in dim light,
# where it needs no cover, and the reason why the keen one notices it.
CASES = {
    "perception-dc": ({"wisdom": 18}, {"wisdom": 8}, {"Its Hide": "8"}, "Perception DC 14, -5 for dim light = 9"),
    "perception-score": ({"perception": 16}, {"perception": 5}, {"Dice for Mira": "16 3"}, "rolled 16, 3 on 2d20"),
    "per-netbook": ({"per": 16}, {"per": 3}, {"Dice for Mira": "14"}, "Vision 16, -2 for dim light = 14"),
    "necrocarcerus": ({}, {"role": "hireling"}, {"Its Hide": "0"}, "Passive score 1, exceeds Stealth 0"),
    "alacrity": ({"mind": 70}, {"mind": 20}, {"Dice for Mira": "40"}, "-10 for dim light = 60"),
}
COUNT_ACTIONS = """() => {
    window.actions = 0;
    addEventListener("click", (event) => event.target.matches("input") || window.actions++, true);
    addEventListener("change", () => window.actions++, true);
}"""


@pytest.fixture
def campaign(gm, scene):
    """Chooses the rules and saves Mira and Bram, who are in play in the hall. Gives each one's key."""

    def clear():
        for character in gm.ask("get-campaign")["characters"]:
            gm.ask("delete-character", character=character["id"])
        gm.ask("set-campaign", ruleset=None)

    def save(ruleset, *stats):
        gm.ask("set-campaign", ruleset=ruleset)
        gm.ask("remove", scene=scene, ids=["mira", "bram"])
        keys = {name: gm.ask("create-seat", name=name, role="player")["key"] for name in ("Mira", "Bram")}
        for name, each in zip(keys, stats, strict=True):
            gm.ask("put-character", hero=True, figures={"name": name, "stats": each}, seats=[name])
        gm.ask("add-party", scene=scene, at=[12.5, 12.5])
        return keys

    yield save
    clear()


def open_mapless(screen, title="The hall"):
    screen.press(title)
    screen.press("Play with no map")
    expect(row(screen, "Mira")).to_be_visible()


def row(screen, name):
    return screen.page.get_by_role("listitem", name=name, exact=True)


def headline(screen):
    return screen.page.get_by_role("region", name="The party").get_by_role("heading", level=2)


@pytest.mark.parametrize("ruleset", CASES)
def test_the_first_answer_takes_five_actions_at_most(ruleset, campaign, visit, server, record_property):
    keen, dull, typed, reason = CASES[ruleset]
    campaign(ruleset, keen, dull)
    screen = visit(server.link).ready()
    screen.page.evaluate(COUNT_ACTIONS)
    open_mapless(screen)
    screen.press("Dim")
    for label, text in typed.items():
        screen.fill(label, text, screen.page)
    screen.press("Who notices?")
    expect(row(screen, "Mira")).to_contain_text("Sees it")
    expect(row(screen, "Mira")).to_contain_text(reason)
    expect(row(screen, "Bram")).to_contain_text("It sees Bram")
    record_property("actions", actions := screen.page.evaluate("window.actions"))
    assert actions == 5

    screen.press("Behind a door")
    expect(row(screen, "Mira")).to_contain_text("Senses something")
    screen.press("Undo")
    expect(row(screen, "Mira")).to_contain_text("Sees it")


def test_an_evening_on_phones(campaign, visit, server, gm, scene, stored):
    keys = campaign("perception-dc", {"wisdom": 18}, {"wisdom": 8})
    stood = {id: token["at"] for id, token in stored("tokens").items()}
    screen = visit(server.link, **PHONE).ready()
    mira, bram = (visit(f"{server.http}/#key={key}", **PHONE).ready() for key in keys.values())
    open_mapless(screen)
    expect(mira.page.get_by_role("region", name="Your character")).to_contain_text("Perception DC: 14")
    expect(mira.map).to_have_count(0)

    # A goblin hides behind a door. Mira listens, and is too slow; the GM's typed die then serves her.
    screen.page.get_by_label("Which").fill("goblin")
    screen.fill("Its Hide", "23", screen.page)
    screen.press("Behind a door")
    screen.page.get_by_role("button", name="Who notices?").dblclick()
    expect(headline(screen)).to_have_text("Nobody notices")
    assert sum("set-situation" in frame for frame in screen.sent) == 1
    expect(mira.page.get_by_role("button", name="Listen")).to_be_visible()
    expect(mira.page.get_by_role("button", name="Open door")).to_have_count(0)
    bram.press("Listen")
    expect(bram.log).to_contain_text("hears nothing")
    screen.fill("Dice for Mira", "21", screen.page)
    screen.press("All listen")
    expect(screen.page.get_by_role("alert")).to_have_text("Mira rolls a d20, which has no 21.")
    screen.fill("Dice for Mira", "20", screen.page)
    screen.press("All listen")
    expect(row(screen, "Mira")).to_contain_text("Knows where")
    expect(mira.page.get_by_role("list", name="Around you")).to_contain_text("unseen")
    screen.page.get_by_role("button", name="Shout").dblclick()
    expect(bram.log).to_contain_text("Bram hears something.")
    assert sum('"noise":120' in frame for frame in screen.sent) == 1
    screen.press("Surprise?")
    expect(screen.dialog.get_by_role("listitem").filter(has_text="Bram")).to_contain_text("Surprised")
    screen.press("Done")

    # Only Mira passes the check, and Bram's phone gets nothing at all.
    screen.press("It is gone")
    expect(bram.page.get_by_text("You notice nothing unusual.")).to_be_visible()
    bram.settle()
    eventually(lambda: json.loads(bram.frames[-1]).get("id") == json.loads(bram.sent[-1])["id"])
    before = len(bram.frames)
    screen.press("Check for everyone…")
    for label, text in {"DC": "15", "Dice for Mira": "11", "Dice for Bram": "15"}.items():
        screen.fill(label, text)
    screen.fill("Whisper to those who pass", "A draught from the left.")
    screen.press("Roll")
    expect(screen.dialog).to_contain_text("Mira passed. Whispered to Mira.")
    screen.fill("Message", "It smells of <b>smoke</b>.")
    screen.press("Whisper", screen.dialog)
    expect(mira.log).to_contain_text("A draught from the left.")
    expect(mira.log).to_contain_text("It smells of <b>smoke</b>.")
    assert bram.frames[before:] == []
    screen.press("Done")
    assert screen.page.evaluate("document.querySelector('.gm').scrollWidth <= innerWidth")

    screen.press("Put back as they stood")
    expect(mira.map).to_be_visible()
    assert {id: token["at"] for id, token in stored("tokens").items()} == stood
    open_mapless(screen)
    assert len(gm.ask("list-scenes")["scenes"]) == 2


def test_a_creature_is_named_as_on_a_map_and_the_gm_is_told_what_stays_behind(
    campaign, visit, server, gm, scene, stored
):
    campaign("perception-dc", {}, {})
    gm.ask("apply-effect", scene=scene, token="mira", name="torch")
    gm.ask("put", scene=scene, tokens=[{"id": "bram", "hide": 17}])
    screen = visit(server.link).ready()
    open_mapless(screen)
    expect(screen.page.get_by_text("Any light, Hide or condition stays there")).to_be_visible()
    which = screen.page.get_by_label("Which")
    which.fill("3 gobiln")
    screen.press("Who notices?")
    expect(screen.page.get_by_role("alert")).to_have_text("There is no creature called “gobiln”. Did you mean Goblin?")
    which.fill("3 gob")
    screen.press("Who notices?")
    expect(which).to_have_value("Goblin")
    expect(screen.page.locator(".toast")).to_contain_text("one stands for all 3")
    screen.press("Put back as they stood")
    expect(screen.map).to_be_visible()
    assert (stored("tokens")["mira"]["light"]["bright"], stored("tokens")["bram"]["hide"]) == (20, 17)


def test_an_empty_roster_leads_to_adding_heroes(campaign, visit, server):
    screen = visit(server.link).ready()
    screen.press("The hall")
    screen.press("Play with no map")
    screen.press("Add a hero…")
    screen.fill("Name", "Wren")
    screen.press("Add")
    screen.press("Asleep", row(screen, "Wren"))
    screen.press("Who notices?")
    expect(row(screen, "Wren")).to_contain_text("not conscious")
    screen.press("Present", row(screen, "Wren"))
    expect(row(screen, "Wren")).not_to_contain_text("not conscious")


def test_a_check_for_everyone_starts_on_a_roll_and_keeps_a_whisper_that_cannot_go(campaign, visit, server):
    campaign("necrocarcerus", {}, {})
    screen = visit(server.link, **PHONE).ready()
    open_mapless(screen)
    screen.press("Who notices?")
    expect(screen.page.get_by_text("It was put in cover")).to_be_visible()
    screen.press("Check for everyone…")
    expect(screen.dialog).not_to_contain_text("Params")
    screen.fill("Whisper to those who pass", "Psst")
    screen.press("Roll")
    expect(screen.page.get_by_role("alert")).to_contain_text("nobody would get the whisper")
    screen.dialog.get_by_label("Against").tap()
    screen.fill("Against", "0")
    screen.press("Roll")
    expect(screen.dialog).to_contain_text("Active check")
    expect(screen.dialog).to_contain_text("Whispered to")
