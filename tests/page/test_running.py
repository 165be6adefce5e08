"""Running a game from the GM's screen."""

import re

from playwright.sync_api import expect

from tests.page.screens import LAPTOP, eventually


def open_gate(gm, scene):
    gm.ask("set-door", scene=scene, wall="gate", state="open")


def test_dragging_shows_what_would_be_noticed_and_changes_nothing_until_the_drop(gm, scene, desk, stored):
    desk.drag((52.5, 27.5), (67.5, 27.5), drop=False)
    expect(desk.page.get_by_role("region", name="What if")).to_contain_text("Mira spots Snikt.")
    desk.page.keyboard.press("Escape")
    desk.page.mouse.up()
    expect(desk.page.get_by_role("region", name="What if")).to_be_hidden()
    assert stored("tokens")["mira"]["at"] == [52.5, 27.5]
    assert gm.ask("history", scene=scene)["entries"] == []

    desk.drag((52.5, 27.5), (77.5, 27.5))
    expect(desk.log).to_contain_text("Mira spots Snikt.")
    assert stored("tokens")["mira"]["at"] == [62.5, 27.5], "she halts on the first step past the door"


def test_a_drag_walks_the_way_that_the_pointer_went(gm, scene, desk, stored):
    pit = {"id": "pit", "kind": "trap", "at": [32.5, 17.5], "concealment": 40}
    gm.ask("put", scene=scene, objects=[pit])
    desk.drag((47.5, 27.5), (47.5, 7.5), (17.5, 7.5))
    eventually(lambda: stored("tokens")["bram"]["at"] == [17.5, 7.5])
    assert stored("objects")["pit"].get("armed", True), "the straight line crosses the trap, and the corner avoids it"


def test_dragging_a_light_previews_whom_it_would_show(gm, scene, desk, stored):
    gm.ask("set-scene", scene=scene, ambient="dark")
    open_gate(gm, scene)
    desk.drag((107.5, 52.5), (82.5, 30), drop=False)
    expect(desk.page.get_by_role("region", name="What if")).to_contain_text("Mira spots Snikt.")
    assert stored("lights")["brazier"]["at"] == [107.5, 52.5]


def test_light_on_the_map_follows_the_switch_and_the_ambient(desk):
    desk.press("Dark")
    eventually(lambda: desk.ground(104, 51)[0] > 2 * desk.ground(21, 11)[0])
    desk.click(107.5, 52.5)
    eventually(lambda: desk.ground(104, 51) == desk.ground(21, 11))


def test_a_refused_hide_is_explained_at_the_button_and_a_typed_roll_is_used(gm, scene, desk, stored):
    gm.ask("put", scene=scene, tokens=[{"id": "thug", "name": "Thug", "at": [52.5, 12.5]}])
    desk.settle()
    desk.click(52.5, 12.5)
    desk.card.get_by_label("Total rolled at the table").fill("23")
    desk.press("Hide", desk.card)
    expect(desk.page.get_by_role("alert")).to_contain_text("Ambush hides it anyway")
    desk.press("Ambush", desk.card)
    eventually(lambda: stored("tokens")["thug"].get("hide") == 23)
    expect(desk.card.get_by_label("Total rolled at the table")).to_have_value("")


def test_one_click_sets_an_ambush_and_one_undo_takes_it_back(gm, scene, desk, stored):
    wolves = [{"id": "w1", "at": [72.5, 47.5]}, {"id": "w2", "at": [82.5, 47.5], "staged": True}]
    gm.ask("put", scene=scene, tokens=wolves)
    desk.page.keyboard.down("Shift")
    desk.drag((66, 41), (90, 56))
    desk.page.keyboard.up("Shift")
    desk.press("Set an ambush")
    eventually(lambda: all("hide" in stored("tokens")[id] for id in ("w1", "w2")))
    assert "staged" not in stored("tokens")["w2"]
    desk.page.keyboard.press("Control+z")
    eventually(lambda: not any("hide" in stored("tokens")[id] for id in ("w1", "w2")))


def test_the_grid_gives_reasons_and_takes_overrides(gm, scene, desk):
    open_gate(gm, scene)
    desk.tab("Awareness")
    expect(desk.page.get_by_role("button", name="Mira of Snikt: seen")).to_be_visible()
    desk.press("Mira of Vexil: unaware")
    expect(desk.dialog).to_contain_text("40")
    desk.dialog.get_by_label("Keep a reveal up").check()
    desk.press("Reveal", desk.dialog)
    desk.press("Close", desk.dialog)
    desk.press("Mira of Vexil: seen, overruled")
    desk.press("Let the rules decide")
    expect(desk.dialog).not_to_contain_text("You have revealed it")


def test_the_party_strip_and_the_history(gm, scene, desk):
    party = desk.page.get_by_role("region", name="The party")
    expect(party.get_by_role("button")).to_have_text([re.compile("Bram8$"), re.compile("Mira15$")])
    open_gate(gm, scene)
    desk.tab("History")
    history = desk.page.get_by_role("tabpanel")
    expect(history).to_contain_text("Mira spots Snikt.")
    desk.choose("Creature", "Vexil", history)
    expect(history).to_contain_text("Nothing on record")


def test_the_feed_keeps_to_the_party_unless_asked(gm, scene, desk):
    gm.ask("hide", scene=scene, token="vexil", total=41)
    gm.ask("hide", scene=scene, token="bram", total=7)
    expect(desk.log).to_contain_text("Bram hides")
    expect(desk.log).not_to_contain_text("Vexil")
    desk.press("Everyone")
    expect(desk.log).to_contain_text("Vexil hides (41).")


def test_the_hiding_map_tells_safe_ground_from_exposed(desk):
    desk.click(82.5, 27.5)
    desk.press("Where can it hide?")
    expect(desk.page.get_by_role("region", name="Hiding map")).to_have_attribute("aria-busy", "false")
    behind_the_wall, in_plain_view = desk.ground(101, 46), desk.ground(31, 11)
    assert behind_the_wall[1] > behind_the_wall[0]
    assert in_plain_view[0] > in_plain_view[1] + 30
    desk.press("Close the hiding map")
    eventually(lambda: desk.ground(101, 46) == desk.ground(31, 11))


def test_viewing_as_a_creature_hides_what_it_cannot_see(desk):
    desk.press("View as")
    desk.press("Mira")
    eventually(lambda: desk.ground(101, 46)[3] == 0)
    assert desk.ground(31, 11)[3] == 255
    desk.press("Back to the GM’s view")
    eventually(lambda: desk.ground(101, 46)[3] == 255)


def test_combat_reports_surprise_and_counts_rounds(gm, scene, desk):
    open_gate(gm, scene)
    desk.press("Play")
    desk.press("Start combat…")
    desk.press("Start", desk.dialog)
    expect(desk.dialog.get_by_role("listitem").filter(has_text="Bram")).to_contain_text("Surprised")
    expect(desk.dialog.get_by_role("listitem").filter(has_text="Mira")).to_contain_text("Ready")
    desk.press("Done")
    desk.press("Next round")
    expect(desk.page.get_by_role("button", name="Round 2")).to_be_visible()


def test_the_gms_own_dice_are_used(desk):
    desk.press("Play")
    desk.press("Use my own dice…")
    desk.fill("Faces", "17 four")
    expect(desk.dialog.get_by_role("alert")).to_contain_text("“four” is not a number")
    desk.fill("Faces", "17, 4")
    desk.press("Save")
    expect(desk.dialog).to_be_hidden()
    desk.click(47.5, 27.5)
    desk.press("Search", desk.card)
    expect(desk.page.get_by_text("Bram searches (17)")).to_be_visible()


def test_every_rule_system_has_working_forms(gm, scene, desk):
    desk.click(52.5, 27.5)
    desk.card.get_by_text("Stats", exact=True).click()
    for system in gm.ask("list-systems")["systems"]:
        gm.ask("set-scene", scene=scene, ruleset=system["name"])
        stats = desk.card.locator("details[open] .fields > *")
        expect(stats).to_have_count(len(system["stats"]["properties"]))
        if system["checks"]:
            desk.press("Check", desk.card)
            expect(desk.dialog.get_by_label("Check", exact=True)).to_have_value(next(iter(system["checks"])))
            desk.press("Cancel")
    gm.ask("set-scene", scene=scene, ruleset="perception-score")
    desk.press("More", desk.card)
    desk.press("Roll up its perception…")
    desk.press("Roll", desk.dialog)
    desk.press("Done")
    desk.press("Check", desk.card)
    desk.press("Roll", desk.dialog)
    expect(desk.dialog.get_by_role("listitem")).to_contain_text("Mira")


def test_the_map_zooms_by_wheel_pinch_and_key_and_pans_by_dragging(visit, server, scene):
    screen = visit(server.link, **LAPTOP, has_touch=True).ready()
    page, touches = screen.page, screen.page.context.new_cdp_session(screen.page)
    x, y = screen.pixel(21, 11)

    def pinch():
        for type, spread in [("touchStart", [-20, 20]), ("touchMove", [-60, 60]), ("touchEnd", [])]:
            fingers = [{"x": x + dx, "y": y, "id": id} for id, dx in enumerate(spread)]
            touches.send("Input.dispatchTouchEvent", {"type": type, "touchPoints": fingers})

    page.mouse.move(x, y)
    screen.map.focus()
    for bring_ground_up in [
        lambda: page.mouse.wheel(0, -100),
        pinch,
        lambda: page.keyboard.press("+"),
        lambda: screen.drag((21, 11), (21, 5)),
    ]:
        page.keyboard.press("0")
        eventually(lambda: screen.ground(21, -1)[3] == 0)
        bring_ground_up()
        eventually(lambda: screen.ground(21, -1)[3] == 255)
