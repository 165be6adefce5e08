"""Running a game from the GM's screen."""

import re

from playwright.sync_api import expect

from tests.page.screens import LAPTOP, eventually


def open_gate(gm, scene):
    gm.ask("set-door", scene=scene, wall="gate", state="open")


def test_a_sneaks_own_roll_is_not_listed_as_something_noticed(gm, scene, gm_page):
    gm.ask("set-scene", scene=scene, ruleset="pf2e")
    gm.ask("remove", scene=scene, ids=[each["id"] for each in gm.ask("subscribe", scene=scene)["snapshot"]["tokens"]])
    gm.ask("put", scene=scene, tokens=[{"id": "rat", "at": [12.5, 52.5], "hide": 10}])
    gm_page.settle()
    gm_page.drag((12.5, 52.5), (22.5, 52.5), drop=False)
    expect(gm_page.page.get_by_role("region", name="What if")).to_contain_text("Nobody would notice anything new.")


def test_dragging_shows_what_would_be_noticed_and_changes_nothing_until_the_drop(gm, scene, gm_page, stored):
    gm_page.drag((52.5, 27.5), (67.5, 27.5), drop=False)
    expect(gm_page.page.get_by_role("region", name="What if")).to_contain_text("Mira spots Snikt.")
    gm_page.page.keyboard.press("Escape")
    gm_page.page.mouse.up()
    expect(gm_page.page.get_by_role("region", name="What if")).to_be_hidden()
    assert stored("tokens")["mira"]["at"] == [52.5, 27.5]
    assert gm.ask("history", scene=scene)["entries"] == []

    gm_page.drag((52.5, 27.5), (77.5, 27.5), drop=False)
    expect(gm_page.page.get_by_text("Let go to jump from the wall")).to_be_visible()
    gm_page.page.mouse.up()
    expect(gm_page.log).to_contain_text("Mira spots Snikt.")
    assert stored("tokens")["mira"]["at"] == [77.5, 27.5], "she jumps from the shut door to the end"


def test_dragging_a_light_previews_whom_it_would_show(gm, scene, gm_page, stored):
    gm.ask("set-scene", scene=scene, ambient="dark")
    open_gate(gm, scene)
    gm_page.drag((107.5, 52.5), (82.5, 30), drop=False)
    expect(gm_page.page.get_by_role("region", name="What if")).to_contain_text("Mira spots Snikt.")
    assert stored("lights")["brazier"]["at"] == [107.5, 52.5]


def test_light_on_the_map_follows_the_switch_and_the_ambient(gm_page):
    gm_page.press("Dark")
    eventually(lambda: gm_page.ground(104, 51)[0] > 2 * gm_page.ground(21, 11)[0])
    gm_page.click(107.5, 52.5)
    eventually(lambda: gm_page.ground(104, 51) == gm_page.ground(21, 11))


def test_a_refused_hide_is_explained_at_the_button_and_a_typed_roll_is_used(gm, scene, gm_page, stored):
    gm.ask("put", scene=scene, tokens=[{"id": "thug", "name": "Thug", "at": [52.5, 12.5]}])
    gm_page.settle()
    gm_page.click(52.5, 12.5)
    gm_page.inspector.get_by_label("Total rolled at the table").fill("23")
    gm_page.press("Hide", gm_page.inspector)
    expect(gm_page.page.get_by_role("alert")).to_contain_text("Ambush hides it anyway")
    gm_page.press("Ambush", gm_page.inspector)
    eventually(lambda: stored("tokens")["thug"].get("hide") == 23)
    expect(gm_page.inspector.get_by_label("Total rolled at the table")).to_have_value("")


def test_one_click_sets_an_ambush_and_one_undo_takes_it_back(gm, scene, gm_page, stored):
    wolves = [{"id": "w1", "at": [72.5, 47.5]}, {"id": "w2", "at": [82.5, 47.5], "staged": True}]
    gm.ask("put", scene=scene, tokens=wolves)
    gm_page.page.keyboard.down("Shift")
    gm_page.drag((66, 41), (90, 56))
    gm_page.page.keyboard.up("Shift")
    gm_page.press("Set an ambush")
    eventually(lambda: all("hide" in stored("tokens")[id] for id in ("w1", "w2")))
    assert "staged" not in stored("tokens")["w2"]
    gm_page.page.keyboard.press("Control+z")
    eventually(lambda: not any("hide" in stored("tokens")[id] for id in ("w1", "w2")))

    first, second = gm_page.inspector.get_by_label("Total for").all()
    expect(gm_page.inspector).to_contain_text("The die plus its modifiers")
    for slip, total in [("00", 100), ("999", 999)]:
        first.fill(slip)
        expect(gm_page.inspector).to_contain_text(f"{total} is far more than a d20")
    # No d20 with a wolf's modifiers gives 44, so it cannot come back by chance.
    second.fill("44")
    gm_page.press("Set an ambush")
    expect(first).to_have_value("")
    first.fill("9")
    expect(gm_page.inspector).to_contain_text("Keeps its total of 44")
    expect(gm_page.inspector).not_to_contain_text("far more")
    gm_page.press("Set an ambush")
    eventually(lambda: [stored("tokens")[id]["hide"] for id in ("w1", "w2")] == [9, 44])


def test_the_grid_gives_reasons_and_takes_overrides(gm, scene, gm_page):
    open_gate(gm, scene)
    gm_page.tab("Awareness")
    expect(gm_page.page.get_by_role("button", name="Mira of Snikt: seen")).to_be_visible()
    gm_page.press("Mira of Vexil: unaware")
    expect(gm_page.dialog).to_contain_text("40")
    gm_page.dialog.get_by_label("Keep a reveal up").check()
    gm_page.press("Reveal", gm_page.dialog)
    gm_page.press("Close", gm_page.dialog)
    gm_page.press("Mira of Vexil: seen, overruled")
    gm_page.press("Let the rules decide")
    expect(gm_page.dialog).not_to_contain_text("is revealed to")


def test_the_party_strip_and_the_history(gm, scene, gm_page):
    party = gm_page.page.get_by_role("region", name="The party")
    expect(party.get_by_role("listitem")).to_have_text([re.compile("Bram.*DC 8 "), re.compile("Mira.*DC 15 ")])
    open_gate(gm, scene)
    gm_page.tab("History")
    history = gm_page.page.get_by_role("tabpanel")
    expect(history).to_contain_text("Mira spots Snikt.")
    gm_page.choose("Creature", "Vexil", history)
    expect(history).to_contain_text("Nothing on record")


def test_the_feed_keeps_to_the_party_unless_asked(gm, scene, gm_page):
    gm.ask("hide", scene=scene, token="vexil", total=41)
    gm.ask("hide", scene=scene, token="bram", total=7)
    expect(gm_page.log).to_contain_text("Bram hides")
    expect(gm_page.log).not_to_contain_text("Vexil")
    gm_page.press("Everyone")
    expect(gm_page.log).to_contain_text("Vexil hides (41).")


def test_the_hiding_map_tells_safe_ground_from_exposed(gm, scene, gm_page):
    gm_page.click(82.5, 27.5)
    gm_page.press("Where can it hide?")
    card = gm_page.page.get_by_role("region", name="Hiding map")
    expect(card).to_have_attribute("aria-busy", "false")
    expect(card).to_contain_text("Alt-drag puts it on a square without walking")
    behind_the_wall, in_plain_view = gm_page.ground(101, 46), gm_page.ground(31, 11)
    assert behind_the_wall[1] > behind_the_wall[0]
    assert in_plain_view[0] > in_plain_view[1] + 30

    gm.ask("put", scene=scene, tokens=[{"id": "cook", "at": [112.5, 57.5]}])
    expect(card).to_contain_text("Others would see it")
    red, green, blue, _ = gm_page.ground(100.5, 45.5)
    assert blue > max(red, green)
    gm_page.page.mouse.move(*gm_page.pixel(72.5, 47.5))
    expect(card).to_contain_text("Someone outside Party would see it here")
    gm_page.press("Close the hiding map")
    eventually(lambda: gm_page.ground(101, 46) == gm_page.ground(31, 11))


def test_viewing_as_a_creature_hides_what_it_cannot_see(gm_page):
    gm_page.press("View as")
    gm_page.press("Mira")
    eventually(lambda: gm_page.ground(101, 46)[3] == 0)
    assert gm_page.ground(31, 11)[3] == 255
    gm_page.press("Back to the GM’s view")
    eventually(lambda: gm_page.ground(101, 46)[3] == 255)


def test_combat_reports_surprise_and_counts_rounds(gm, scene, gm_page):
    open_gate(gm, scene)
    gm_page.press("Play")
    gm_page.press("Start combat…")
    gm_page.press("Start", gm_page.dialog)
    expect(gm_page.dialog.get_by_role("listitem").filter(has_text="Bram")).to_contain_text("Surprised")
    expect(gm_page.dialog.get_by_role("listitem").filter(has_text="Mira")).to_contain_text("Ready")
    gm_page.press("Done")
    gm_page.press("Next round")
    expect(gm_page.page.get_by_role("button", name="Round 2")).to_be_visible()


def test_the_gms_own_dice_are_used(gm_page):
    gm_page.press("Play")
    gm_page.press("Use my own dice…")
    gm_page.fill("Faces", "17 four")
    expect(gm_page.dialog.get_by_role("alert")).to_contain_text("“four” is not a number")
    gm_page.fill("Faces", "17, 4")
    gm_page.press("Save")
    expect(gm_page.dialog).to_be_hidden()
    gm_page.click(47.5, 27.5)
    gm_page.press("Search", gm_page.inspector)
    expect(gm_page.page.get_by_text("Bram searches (17)")).to_be_visible()


def test_every_rule_system_has_working_forms(gm, scene, gm_page):
    gm_page.click(52.5, 27.5)
    gm_page.inspector.get_by_text("Stats", exact=True).click()
    for system in gm.ask("list-systems")["systems"]:
        gm.ask("set-scene", scene=scene, ruleset=system["name"])
        stats = gm_page.inspector.locator("details[open] .fields > *")
        expect(stats).to_have_count(len(system["stats"]["properties"]))
        if system["checks"]:
            gm_page.press("Check", gm_page.inspector)
            expect(gm_page.dialog.get_by_label("Check", exact=True).locator("option")).to_have_count(
                len(system["checks"])
            )
            gm_page.press("Cancel")
    gm.ask("set-scene", scene=scene, ruleset="perception-score")
    gm_page.press("More", gm_page.inspector)
    gm_page.press("Roll up its perception…", gm_page.page.locator("#more"))
    gm_page.press("Roll", gm_page.dialog)
    gm_page.press("Done")
    gm_page.press("Check", gm_page.inspector)
    gm_page.press("Roll", gm_page.dialog)
    expect(gm_page.dialog.get_by_role("listitem")).to_contain_text("Mira")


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


def test_a_reveal_that_is_not_kept_up_can_be_taken_back(gm, scene, gm_page):
    open_gate(gm, scene)
    gm_page.tab("Awareness")
    gm_page.press("Mira of Vexil: unaware")
    gm_page.press("Reveal", gm_page.dialog)
    expect(gm_page.dialog.get_by_role("heading", name="Seen")).to_be_visible()
    gm_page.press("Let the rules decide")
    eventually(
        lambda: gm.ask("explain", scene=scene, observer="mira", subject="vexil")["level"] in ("unaware", "aware")
    )


def test_overrides_on_a_group_or_everyone_are_listed_and_cleared(gm, scene, gm_page):
    open_gate(gm, scene)
    gm.ask("conceal", scene=scene, subject="vexil", level="aware")
    gm_page.tab("Awareness")
    gm_page.press("Mira of Snikt: seen")
    gm_page.dialog.get_by_label("For everyone in “party”").check()
    gm_page.press("Conceal", gm_page.dialog)
    expect(gm_page.dialog).to_contain_text("Snikt is concealed from everyone in “party”, later arrivals too.")
    gm_page.press("Close", gm_page.dialog)

    gm.ask("remove", scene=scene, ids=["mira", "bram"])
    standing = gm_page.page.get_by_role("region", name="Overruled")
    expect(standing).to_contain_text("Vexil is concealed from everyone (at most aware)")
    gm_page.press("Clear for everyone")
    expect(standing).not_to_contain_text("Vexil")
    gm_page.press("Clear for everyone in “party”")
    expect(standing).to_be_hidden()
