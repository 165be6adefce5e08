"""Searches and Hides, as the GM is told of them."""

from playwright.sync_api import expect

from tests.page.screens import eventually
from tests.page.test_running import open_gate

MIRA, VEXIL = (52.5, 27.5), (97.5, 27.5)


def test_a_failed_search_is_said_once_with_the_total_used_and_the_reason(gm, scene, gm_page):
    open_gate(gm, scene)
    gm.ask("set-scene", scene=scene, ambient="dim")
    gm.ask("queue-rolls", scene=scene, faces=[19, 7])
    gm_page.click(*MIRA)
    gm_page.press("Search", gm_page.inspector)
    gm_page.log.get_by_text("Mira searches (7) and finds nothing.").click()
    expect(gm_page.log.get_by_text("Mira misses Vexil")).to_be_visible()
    expect(gm_page.page.get_by_text("Mira searches")).to_have_count(1)


def test_a_toast_gives_the_sentence_when_the_feed_does_not(gm, scene, gm_page):
    roll = gm_page.inspector.get_by_label("Total rolled at the table")
    gm_page.click(*VEXIL)
    roll.fill("33")
    gm_page.press("Ambush", gm_page.inspector)
    expect(gm_page.page.get_by_role("status")).to_have_text("Vexil hides (33).")
    gm_page.tab("Things")
    roll.fill("4")
    gm_page.press("Search", gm_page.inspector)
    expect(gm_page.page.get_by_role("status")).to_have_text("Vexil searches (4) and finds nothing.")

    # Vexil's cover allows a Hide, but 3 is below Mira's 15 and Bram's 8.
    open_gate(gm, scene)
    roll.fill("3")
    gm_page.press("Ambush", gm_page.inspector)
    expect(gm_page.page.get_by_role("status")).to_have_text("Vexil hides (3). Bram and Mira still see it.")
    gm.ask("create-seat", name="Sam", role="player", scene=scene, tokens=["mira"])
    gm.ask("set-scene", scene=scene, approval=True)
    roll.fill("12")
    gm_page.press("Ambush", gm_page.inspector)
    expect(gm_page.page.get_by_role("status")).to_have_text("Vexil hides (12). Mira would find it.")


def test_anyones_failed_hide_is_in_the_feed_and_can_set_off_a_trigger(gm, scene, gm_page, join, stored):
    gm.ask("set-scene", scene=scene, ruleset="dnd5e-2024")
    gm_page.tab("Triggers")
    gm_page.press("New trigger")
    gm_page.choose("When", "Someone fails to hide")
    gm_page.fill("Words", "A twig snaps.")
    gm_page.press("Save")
    eventually(lambda: stored("triggers"))
    gm_page.tab("Feed")

    bram = join("bram")
    gm.ask("queue-rolls", scene=scene, faces=[3])
    bram.press("Hide")
    expect(bram.page.get_by_text("Bram fails to hide (3).")).to_contain_text("under the DC of 15")
    expect(bram.log).to_contain_text("A twig snaps.")
    gm.ask("hide", scene=scene, token="vexil", total=9)
    expect(gm_page.log).to_contain_text("Vexil fails to hide (9).")
    gm_page.log.get_by_text("Bram fails to hide (3).").click()
    expect(gm_page.log.locator("[open]")).to_contain_text("under the DC of 15")
