"""The odds that a drag shows, for the party of `test_party.py`."""

import re

import pytest
from playwright.sync_api import expect

from tests.page.screens import eventually
from tests.page.test_party import MIRA, drag_flag
from tests.page.test_party import party as party


@pytest.fixture
def open_hall(gm, scene):
    """Hob's darkvision covers the hall's east half. A Hide against it needs 10 on the d20: 15, less 5 in the gloom."""
    gm.ask("remove", scene=scene, ids=["north-wall", "gate", "south-wall", "bookcase"])


def chance(screen, name):
    return screen.page.get_by_role("region", name="The odds").get_by_role("group", name=name)


def test_the_odds_of_one_hero_and_of_three(open_hall, gm, scene, gm_page):
    gm_page.drag(MIRA, (82.5, 27.5), drop=False)
    expect(chance(gm_page, "As they are")).to_have_text(re.compile("^0%.*Hob will notice"))
    expect(chance(gm_page, "If they sneak")).to_have_text(re.compile("^55%.*Hob may notice"))
    gm_page.page.keyboard.press("Escape")
    gm_page.page.mouse.up()
    expect(gm_page.page.get_by_role("region", name="The odds")).to_be_hidden()

    drag_flag(gm_page, (82.5, 27.5), drop=False)
    expect(chance(gm_page, "If they sneak")).to_have_text(re.compile(f"^{0.55**3:.0%}"))
    gm_page.page.mouse.move(*gm_page.pixel(42.5, 27.5))
    expect(chance(gm_page, "As they are")).to_have_text(re.compile("^100%.*Nobody"))
    card = gm_page.page.get_by_role("region", name="The odds")
    expect(card).to_contain_text("Getting there unnoticed")

    # Wren starts 30 ft south of Bram. After one step each she is 25 ft south and 5 ft west of him, not 5 ft away.
    gm.ask("put", scene=scene, tokens=[{"id": "wren", "at": [17.5, 57.5]}])
    gm_page.page.mouse.move(*gm_page.pixel(27.5, 27.5))
    expect(card).to_contain_text("Wren would lag 20 ft behind. To keep them together, first press Close up")
    expect(card).to_contain_text("Unnoticed as far as each gets")


def test_the_odds_say_when_they_are_lost_from_the_start(open_hall, gm, scene, gm_page):
    gm.ask("set-scene", scene=scene, ambient="bright")
    gm_page.drag(MIRA, (42.5, 27.5), drop=False)
    expect(chance(gm_page, "As they are")).to_have_text(re.compile("^0%.*noticed before they set off"))
    expect(gm_page.page.get_by_role("region", name="The odds")).to_contain_text("even if they then slip away")


def test_the_odds_are_for_the_whole_way_past_a_trap_that_would_halt_them(open_hall, gm, scene, gm_page):
    hidden = [{"id": id, "hide": 20} for id in ("mira", "bram", "wren")]
    sentry = {"id": "hob", "at": [92.5, 27.5], "senses": {"darkvision": 0}, "light": {"bright": 15, "dim": 45}}
    darts = {"id": "darts", "kind": "trap", "at": [32.5, 27.5], "concealment": 40}
    gm.ask("put", scene=scene, tokens=[*hidden, sentry], objects=[darts])
    drag_flag(gm_page, (82.5, 27.5), drop=False)
    expect(chance(gm_page, "Sneaking")).to_have_text(re.compile("^0%.*Hob will notice"))
    expect(gm_page.page.get_by_role("region", name="The odds")).to_contain_text("the whole way, past the halt too")
    # The lamp's dim light is enough to hide in.
    gm_page.page.mouse.move(*gm_page.pixel(62.5, 27.5))
    expect(chance(gm_page, "Sneaking")).to_have_text(re.compile("^100%.*Their Stealth holds"))


def test_the_odds_do_not_claim_to_get_them_past_a_shut_door_or_a_teleport(gm, scene, gm_page):
    drag_flag(gm_page, (82.5, 27.5), drop=False)
    odds = gm_page.page.get_by_role("region", name="The odds")
    expect(odds).to_contain_text("They cannot get there")
    expect(odds).not_to_contain_text("Getting there")
    jump = {"type": "move", "token": "{observer}", "path": [[102.5, 52.5]], "teleport": True}
    gm.ask(
        "put",
        scene=scene,
        triggers=[{"id": "rune", "when": {"event": "token-moved", "observer": "mira"}, "do": [jump]}],
    )
    expect(odds).to_contain_text("A trigger takes them elsewhere")
    expect(gm_page.page.get_by_role("region", name="What if")).to_contain_text("It moves Mira.")


def test_a_patrol_counts_against_a_march_but_not_against_a_move_which_takes_no_time(open_hall, gm, scene, gm_page):
    # In the 4 seconds of a 20 ft march, Hob walks from 70 ft short of its end to 50 ft.
    hob = {"id": "hob", "at": [112.5, 27.5], "duty": {"route": [[112.5, 27.5], [62.5, 27.5]]}}
    gm.ask("put", scene=scene, tokens=[hob])
    drag_flag(gm_page, (42.5, 27.5), drop=False)
    expect(chance(gm_page, "As they are")).to_have_text(re.compile("^≈?0%"))
    gm_page.page.keyboard.press("Escape")
    gm_page.page.mouse.up()
    gm_page.drag(MIRA, (42.5, 27.5), drop=False)
    expect(gm_page.advice).to_contain_text("20 ft")
    expect(gm_page.page.get_by_role("region", name="The odds")).to_have_attribute("aria-busy", "false")
    expect(chance(gm_page, "As they are")).to_have_text(re.compile("^100%"))


def test_the_route_is_coloured_where_the_risk_lies(open_hall, gm_page):
    gm_page.drag(MIRA, (82.5, 27.5), drop=False)
    # Hob's 60 ft reach the route at about x = 55.
    eventually(lambda: gm_page.colour(gm_page.map, gm_page.pixel(35, 27.5)) == [127, 212, 198, 255])
    assert [240, 138, 122, 255] in [gm_page.colour(gm_page.map, gm_page.pixel(x, 27.5)) for x in range(48, 58)]


def test_the_odds_name_what_may_be_found_and_are_not_given_for_foes(gm, scene, gm_page):
    gm.ask("set-scene", scene=scene, ambient="bright")
    gm.ask(
        "put", scene=scene, objects=[{"id": "key", "name": "A key", "at": [52.5, 12.5], "concealment": 5, "notice": 10}]
    )
    odds = gm_page.page.get_by_role("region", name="The odds")
    gm_page.drag(MIRA, (47.5, 12.5), drop=False)
    expect(odds.get_by_role("listitem")).to_have_text("A key 100%")
    gm_page.page.mouse.up()
    gm_page.drag((112.5, 7.5), (92.5, 7.5), drop=False)
    expect(gm_page.page.get_by_role("region", name="What if")).to_be_visible()
    expect(odds).to_be_hidden()


def test_one_question_of_odds_is_out_at_a_time(open_hall, gm_page):
    gm_page.reload_with(
        """const send = WebSocket.prototype.send, out = new Set();
        window.mostOut = 0;
        WebSocket.prototype.send = function (text) {
            const { type, id } = JSON.parse(text);
            if (type === "odds") mostOut = Math.max(mostOut, out.add(id).size);
            return send.call(this, text);
        };
        window.WebSocket = class extends WebSocket {
            constructor(...args) {
                super(...args);
                this.addEventListener("message", ({ data }) => out.delete(JSON.parse(data).id));
            }
        };"""
    )
    gm_page.ready().drag(MIRA, (82.5, 52.5), (32.5, 7.5), (102.5, 32.5), (82.5, 27.5), drop=False)
    expect(chance(gm_page, "If they sneak")).to_have_text(re.compile("^55%"))
    assert gm_page.page.evaluate("mostOut") == 1
