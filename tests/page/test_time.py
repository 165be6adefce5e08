"""The clock and effects on the GM's screen."""

import json

import pytest
from playwright.sync_api import expect

from tests.page.screens import eventually
from tests.page.test_heights import expect_written

# West of the wall, and out of everyone's sight.
PEN = [{"id": "pen", "a": [0, 18], "b": [60, 18]}]
WALKER = {"id": "walker", "name": "Walker", "at": [7.5, 7.5], "duty": {"route": [[7.5, 7.5], [52.5, 7.5]]}}
RECORD_WALKER = """() => {
    window.drawnAt = new Set();
    const { fillText } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
        if (text === "Wa") drawnAt.add(this.getTransform().e);
        fillText.call(this, text, ...place);
    };
}"""


@pytest.fixture
def clock(gm_page):
    return gm_page.page.get_by_role("region", name="Clock")


def stop_note(screen):
    return screen.page.get_by_role("status", name="Why the clock stopped")


def seconds_on(clock):
    hours, minutes, seconds = map(int, clock.get_by_role("timer").inner_text().split(":"))
    return hours * 3600 + minutes * 60 + seconds


def let_tick(clock, count):
    end = seconds_on(clock) + count
    eventually(lambda: seconds_on(clock) >= end, seconds=15 + 3 * count)


def test_each_button_lets_its_time_pass_and_undo_takes_it_back(gm, scene, gm_page, clock):
    for name, shown in {"+Round": "0:00:06", "+1 min": "0:01:06", "+10 min": "0:11:06"}.items():
        gm_page.press(name, clock)
        expect(clock.get_by_role("timer")).to_have_text(shown)
    gm_page.page.keyboard.press("Control+z")
    expect(clock.get_by_role("timer")).to_have_text("0:01:06")
    gm.ask("start-combat", scene=scene)
    expect(gm_page.page.get_by_role("button", name="Round 1")).to_be_visible()
    gm_page.press("+Round", clock)
    expect(gm_page.page.get_by_role("button", name="Round 2")).to_be_visible()


def test_a_torch_is_one_click_and_the_clock_says_when_it_burns_out(gm, scene, gm_page, clock, stored):
    gm_page.click(52.5, 27.5)
    gm_page.press("Torch", gm_page.inspector)
    in_force = gm_page.inspector.get_by_role("list", name="In force")
    expect(in_force).to_contain_text("1 h left")
    assert stored("tokens")["mira"]["light"]["bright"] == 20
    gm.ask("advance", scene=scene, seconds=3500)
    expect(in_force).to_contain_text("1 min 40 s left")
    gm_page.press("+10 min", clock)
    expect(stop_note(gm_page)).to_have_text("Stopped at 1:00:00. Mira's torch goes out.")
    board = gm_page.map.bounding_box()
    assert stop_note(gm_page).bounding_box()["x"] >= board["x"] + board["width"]  # So it can cover no token.
    expect(in_force).to_be_hidden()
    gm_page.press("+Round", clock)
    expect(stop_note(gm_page)).to_be_hidden()


def test_an_effect_goes_on_all_who_are_selected_and_a_second_click_ends_it(gm_page, stored):
    gm_page.click(52.5, 27.5)
    gm_page.page.keyboard.down("Shift")
    gm_page.click(47.5, 27.5)
    gm_page.page.keyboard.up("Shift")

    def invisible():
        return {id for id, token in stored("tokens").items() if "invisible" in token.get("conditions", [])}

    pill = gm_page.inspector.get_by_role("button", name="Invisibility", exact=True)
    pill.click()
    expect(pill).to_have_attribute("aria-pressed", "true")
    assert invisible() == {"mira", "bram"}
    pill.click()
    eventually(lambda: not invisible())


def test_fog_is_placed_round_shows_what_is_left_and_ends_from_the_clock(gm_page, clock, stored):
    gm_page.press("Effect")
    gm_page.press("Invisibility")
    gm_page.click(22.5, 27.5)
    expect(gm_page.page.get_by_role("alert")).to_have_text("Invisibility goes on a creature. Click one.")
    gm_page.press("Fog Cloud")
    gm_page.click(22.5, 27.5)
    eventually(lambda: len(stored("zones")) == 2)
    expect_written(gm_page, "Fog Cloud · 1 h")
    # Its radius is 20 ft, so the corner of the square round it is clear.
    assert gm_page.ground(22.5 + 17, 27.5 + 1)[0] > gm_page.ground(22.5 - 17, 27.5 + 17)[0] + 20
    gm_page.click(22.5, 27.5)
    expect(gm_page.inspector).to_contain_text("1 h left")
    gm_page.press("Effects in force", clock)
    gm_page.press("End Fog Cloud", clock)
    eventually(lambda: list(stored("zones")) == ["threshold"])


def test_a_light_a_zone_and_a_condition_can_be_given_durations(gm, scene, gm_page, stored):
    gm.ask("put", scene=scene, tokens=[{"id": "bram", "conditions": ["blinded"]}])
    gm_page.click(107.5, 52.5, button="right")
    gm_page.choose("Lasts", "For 1 min", gm_page.inspector)
    expect(gm_page.inspector).to_contain_text("1 min left")
    gm_page.choose("Lasts", "For good", gm_page.inspector)
    expect(gm_page.inspector).not_to_contain_text("left")
    gm_page.click(50, 40)
    gm_page.choose("Lasts", "For another time…", gm_page.inspector)
    gm_page.fill("Minutes", "1.5")
    gm_page.press("Set")
    expect(gm_page.inspector).to_contain_text("1 min 30 s left")
    gm_page.click(47.5, 27.5)
    gm_page.inspector.get_by_text("Conditions", exact=True).click()
    gm_page.choose("Blinded lasts", "For 6 s", gm_page.inspector)
    expect(gm_page.inspector).to_contain_text("6 s left")
    gm.ask("advance", scene=scene, seconds=6)
    assert not stored("tokens")["bram"].get("conditions")
    gm.ask("advance", scene=scene, seconds=84)
    assert not stored("zones")
    assert stored("lights")["brazier"].get("on", True)


def test_a_running_clock_leaves_typing_menus_and_drags_alone(gm, scene, gm_page, clock, stored):
    gm.ask("put", scene=scene, walls=PEN, tokens=[WALKER])
    gm_page.click(7.5, 7.5)
    gm_page.press("Run", clock)
    gm_page.inspector.get_by_text("Name and picture").click()
    name = gm_page.inspector.get_by_label("Name", exact=True)
    name.fill("Half typ")
    let_tick(clock, 2)
    expect(name).to_be_focused()
    expect(name).to_have_value("Half typ")
    gm_page.press("More", gm_page.inspector)
    let_tick(clock, 2)
    expect(gm_page.page.get_by_role("button", name="See through its eyes")).to_be_visible()
    gm_page.page.keyboard.press("Escape")
    gm_page.drag((47.5, 27.5), (27.5, 37.5), drop=False)
    let_tick(clock, 2)
    gm_page.page.mouse.up()
    eventually(lambda: stored("tokens")["bram"]["at"] == [27.5, 37.5])
    gm_page.press("Stop", clock)
    expect(clock.get_by_role("button", name="Run")).to_be_visible()
    expect(stop_note(gm_page)).to_be_hidden()


def test_the_note_of_a_pause_ends_with_it(gm_page, clock):
    gm_page.press("Run", clock)
    gm_page.press("Pause")
    expect(stop_note(gm_page)).to_contain_text("The game is paused.")
    gm_page.page.get_by_role("button", name="Resume").first.click()
    expect(stop_note(gm_page)).to_be_hidden()


def test_ticks_do_not_each_bring_queries(gm, scene, gm_page, clock):
    gm.ask("put", scene=scene, walls=PEN, tokens=[WALKER])
    gm_page.tab("History")
    gm_page.press("Run", clock)
    let_tick(clock, 2)
    gm_page.sent.clear()
    start = seconds_on(clock)
    let_tick(clock, 6)
    asked = [json.loads(frame)["type"] for frame in gm_page.sent]
    assert asked.count("history") <= (seconds_on(clock) - start) // 5 + 1
    assert "route" not in asked
    gm.ask("start-combat", scene=scene)
    expect(stop_note(gm_page)).to_contain_text("Combat has begun.")


def test_a_walking_guard_glides_unless_motion_is_reduced(gm, scene, gm_page, clock):
    gm.ask("put", scene=scene, walls=PEN, tokens=[WALKER])
    gm_page.page.evaluate(RECORD_WALKER)
    start, step = (gm_page.pixel(x, 0)[0] - gm_page.map.bounding_box()["x"] for x in (7.5, 12.5))

    def was_between_steps():
        return any(0.1 < (x - start) / (step - start) % 1 < 0.9 for x in gm_page.page.evaluate("[...drawnAt]"))

    gm_page.press("Run", clock)
    let_tick(clock, 2)
    assert not was_between_steps()
    gm_page.page.emulate_media(reduced_motion="no-preference")
    eventually(was_between_steps)
