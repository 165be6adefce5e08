"""Guards, their rounds and their alerts on the GM's screen."""

import pytest
from playwright.sync_api import expect

from tests.page.screens import eventually
from tests.page.test_heights import expect_written

POST = [72.5, 42.5]


@pytest.fixture
def sentry(gm, scene, gm_page, stored):
    """A selected creature in the east room, with a screen to its east. Gives it as the server has it now."""
    token = {"id": "sentry", "name": "Sentry", "group": "watch", "at": POST}
    gm.ask("put", scene=scene, tokens=[token], walls=[{"id": "screen", "a": [85, 35], "b": [85, 60]}])
    gm_page.tab("Things")
    expect(gm_page.page.get_by_label("Select Sentry")).to_be_visible()
    gm_page.click(*POST)
    return lambda: stored("tokens")["sentry"]


def is_marked(screen, x, y):
    """Whether anything but ground and fixtures is drawn at a place."""
    return screen.colour(screen.map, screen.pixel(x, y))[3] > 0


def test_a_guard_is_made_in_one_click_and_given_foes_and_a_speed(gm_page, sentry):
    gm_page.press("Make it a guard")
    expect(gm_page.inspector).to_contain_text("Calm, and holds its post.")
    gm_page.inspector.get_by_text("Foes", exact=True).click()
    gm_page.press("Raiders", gm_page.inspector)
    gm_page.inspector.get_by_text("Size and height").click()
    gm_page.fill("Speed (ft a round)", "15", gm_page.inspector)
    eventually(lambda: (sentry()["duty"].get("foes"), sentry().get("speed")) == (["raiders"], 15))
    gm_page.press("Take off duty")
    eventually(lambda: "duty" not in sentry())


def test_a_round_is_drawn_edited_and_cleared(gm_page, sentry):
    panel = gm_page.page.get_by_role("region", name="Round")

    def expect_round(route, waits=()):
        eventually(lambda: sentry().get("duty", {}).get("route", []) == route)
        eventually(lambda: sentry()["duty"].get("waits", []) == list(waits))
        expect(panel.get_by_role("listitem")).to_have_count(len(route))

    gm_page.press("Draw a round")
    gm_page.click(72.5, 7.5)
    gm_page.click(112.5, 7.5)
    gm_page.click(112.5, 42.5)
    gm_page.click(102.5, 42.5)
    gm_page.page.keyboard.press("Backspace")
    expect_round([POST, [72.5, 7.5], [112.5, 7.5], [112.5, 42.5]])
    gm_page.fill("Seconds’ wait at point 3", "20", panel)
    gm_page.drag((112.5, 7.5), (102.5, 12.5))
    expect_round([POST, [72.5, 7.5], [102.5, 12.5], [112.5, 42.5]], [0, 0, 20])
    gm_page.click(72.5, 7.5, button="right")
    expect_round([POST, [102.5, 12.5], [112.5, 42.5]], [0, 20])
    gm_page.click(*POST)
    gm_page.press("Edit its round")
    gm_page.press("Clear the round")
    expect_round([])


def test_a_round_is_shown_round_the_walls_and_not_through_a_players_eyes(gm, scene, gm_page, sentry):
    gm.ask("put", scene=scene, tokens=[{"id": "sentry", "duty": {"route": [POST, [97.5, 42.5]]}}])
    past_the_end = [(85, 33 + n / 4) for n in range(7)]
    eventually(lambda: any(is_marked(gm_page, *place) for place in past_the_end))
    assert not is_marked(gm_page, 83, 42.5)
    gm_page.click(52.5, 27.5)
    gm_page.press("More", gm_page.inspector)
    gm_page.press("See through its eyes")
    expect(gm_page.page.get_by_role("region", name="Clock")).to_be_hidden()
    assert not any(is_marked(gm_page, *place) for place in past_the_end)


def test_a_point_that_cannot_be_reached_is_refused_and_marked(gm, scene, gm_page, sentry):
    gm.ask("set-door", scene=scene, wall="gate", state="locked")
    gm.ask("put", scene=scene, walls=[{"id": "cell", "a": [0, 15], "b": [20, 0]}])
    expect_written(gm_page, "Sentry")
    gm_page.click(*POST)
    gm_page.press("Draw a round")
    gm_page.click(72.5, 7.5)
    gm_page.click(2.5, 2.5)
    expect(gm_page.page.get_by_role("alert")).to_contain_text("There is no way to point 3 of the round.")
    eventually(lambda: gm_page.page.evaluate("written['No way here']"))
    assert gm_page.colour(gm_page.map, gm_page.pixel(2.5, 2.5))[3] == 255
    assert sentry()["duty"]["route"] == [POST, [72.5, 7.5]]


def test_the_inspector_says_why_and_changes_the_alert(gm, scene, gm_page, sentry):
    gm_page.press("Make it a guard")
    box = gm_page.inspector.get_by_role("group", name="Guard", exact=True)
    expect(box).to_contain_text("Calm")
    gm.ask("noise", scene=scene, at=[72.5, 7.5], range=60)
    expect(box).to_contain_text("Suspicious, and is going to look.")
    expect(box.locator("small")).to_contain_text("noise")
    eventually(lambda: is_marked(gm_page, 72.5, 20))
    gm_page.press("Alarm", box)
    expect(box).to_contain_text("Alarmed, and is yours to play.")
    gm_page.press("Calm", box)
    expect(box).to_contain_text("Calm, and")
    assert not is_marked(gm_page, 72.5, 20)
    gm_page.press("Send to look", box)
    gm_page.click(72.5, 12.5)
    expect(box).to_contain_text("Suspicious")
    gm_page.press("+Round")
    eventually(lambda: sentry()["at"] == [72.5, 12.5])


def test_a_guards_way_to_a_noise_goes_round_the_wall_before_it_sets_off(gm, scene, gm_page, sentry):
    gm.ask("put", scene=scene, tokens=[{"id": "sentry", "duty": {}}])
    gm.ask("noise", scene=scene, at=[97.5, 42.5], range=60)
    eventually(lambda: any(is_marked(gm_page, 85, 33 + n / 4) for n in range(7)))
    assert not is_marked(gm_page, 83, 42.5)


def test_the_clock_says_which_guard_stopped_it(gm, scene, gm_page, sentry):
    gm.ask("put", scene=scene, tokens=[{"id": "sentry", "duty": {"route": [POST, [32.5, 27.5]]}}])
    gm_page.press("+1 min")
    expect(gm_page.page.get_by_role("status", name="Why the clock stopped")).to_contain_text("Sentry is alarmed")


def test_reinforcements_are_called_to_a_guard_or_to_a_place(gm, scene, gm_page, sentry, stored):
    reserve = [{"id": f"r{n}", "group": "reserve", "staged": True, "at": [112.5, 2.5 + 5 * n]} for n in range(2)]
    gm.ask("put", scene=scene, tokens=[*reserve, {"id": "sentry", "duty": {}}])

    def have_come():
        return all(stored("tokens")[each["id"]].get("alert") == "suspicious" for each in reserve)

    gm_page.press("Call in reserve")
    eventually(have_come)
    gm.ask("undo", scene=scene)
    gm_page.click(112.5, 2.5)
    gm_page.press("Call in to a place")
    gm_page.click(72.5, 7.5)
    eventually(have_come)


def test_a_new_trap_is_known_to_the_groups_outside_the_party(gm_page, stored):
    for preset, x in (("Trap", 12.5), ("Clue", 22.5)):
        gm_page.press("Trap or clue")
        gm_page.press(preset)
        gm_page.click(x, 7.5)
        expect(gm_page.inspector.get_by_role("heading")).to_have_text(f"{preset} 1")
    assert [stored("objects")[id].get("known_to_locals") for id in ("trap", "clue")] == [True, None]


def test_a_pf2e_hazard_has_a_least_proficiency(gm, scene, gm_page, stored):
    gm.ask("remove", scene=scene, ids=list(stored("tokens")))
    gm.ask("set-scene", scene=scene, ruleset="pf2e")
    for kind, id, place in (("objects", "oubliette", (92.5, 12.5)), ("walls", "bookcase", (60, 55))):
        gm_page.click(*place)
        gm_page.choose("Least proficiency", "Expert", gm_page.inspector)
        eventually(lambda kind=kind, id=id: stored(kind)[id].get("proficiency") == "expert")
