"""The party strip, marching and sneaking.

The hall is dark. Mira, Bram and Wren stand in file in its west room, and a sentry with darkvision is in the east room.
"""

import re

import pytest
from playwright.sync_api import expect

from tests.page.screens import eventually
from tests.page.test_routes import last_sent
from tests.page.test_safety import type_keys

MIRA, BRAM, WREN = (22.5, 27.5), (17.5, 27.5), (12.5, 27.5)
FLAG_ABOVE = 39
"""Pixels from the leader to its flag, where nothing is in the way."""


@pytest.fixture(autouse=True)
def party(gm, scene):
    gm.ask("remove", scene=scene, ids=["snikt", "vexil", "oubliette", "brazier", "mira", "bram"])
    gm.ask("set-scene", scene=scene, ambient="dark")
    heroes = [
        {"id": name.lower(), "name": name, "at": at, "group": "party", "order": order, "stats": {"passive": 12}}
        for order, (name, at) in enumerate({"Mira": MIRA, "Bram": BRAM, "Wren": WREN}.items())
    ]
    hob = {"id": "hob", "name": "Hob", "at": [112.5, 7.5], "senses": {"darkvision": 60}, "stats": {"passive": 15}}
    gm.ask("put", scene=scene, tokens=[*heroes, hob])


@pytest.fixture
def strip(gm_page):
    return gm_page.page.get_by_role("region", name="The party")


@pytest.fixture
def places(stored):
    return lambda: [tuple(stored("tokens")[id]["at"]) for id in ("mira", "bram", "wren")]


def hero(strip, name):
    return strip.get_by_role("button", name=re.compile(f"^{name}"))


def drag_flag(screen, to, *, leader=MIRA, drop=True):
    screen.settle()
    x, y = screen.pixel(*leader)
    screen.page.mouse.move(x, y - FLAG_ABOVE)
    expect(screen.advice).to_contain_text("Drag to march the whole party")
    screen.page.mouse.down()
    screen.page.mouse.move(*screen.pixel(*to), steps=6)
    if drop:
        screen.page.mouse.up()


def test_the_strip_says_who_is_noticed_and_by_whom(gm, scene, gm_page, strip):
    standing = strip.get_by_role("button").first
    expect(standing).to_contain_text("Unnoticed")
    gm.ask("noise", scene=scene, token="wren", range=600)
    expect(standing).to_contain_text("Suspected")
    expect(hero(strip, "Wren")).to_contain_text("Hob")
    expect(hero(strip, "Bram")).to_contain_text("Unnoticed")

    # Hob, who now has no darkvision, hears Mira from 20 ft away.
    gm.ask("put", scene=scene, tokens=[{"id": "hob", "senses": {"darkvision": 0}}, {"id": "mira", "at": [92.5, 7.5]}])
    expect(standing).to_have_text("Located by Hob")
    expect(standing).to_have_attribute("title", re.compile("Hob knows where Mira"))

    gm.ask("put", scene=scene, tokens=[{"id": "hob", "name": "<b>Hob</b>", "senses": {"darkvision": 60}}])
    expect(standing).to_have_text("Seen by <b>Hob</b>")
    expect(hero(strip, "Mira")).to_contain_text("Seen by <b>Hob</b>")
    hero(strip, "Mira").click()
    expect(gm_page.inspector).to_contain_text("Seen by <b>Hob</b>.")
    expect(hero(strip, "Bram")).to_contain_text("Unnoticed")


def test_the_flag_marches_the_party_round_a_corner_in_one_command(gm, scene, gm_page, places):
    gm.ask("set-door", scene=scene, wall="gate", state="open")
    drag_flag(gm_page, (62.5, 57.5))
    eventually(lambda: places()[0] == (62.5, 57.5))
    assert all(60 < x < 65 and 30 < y < 57.5 for x, y in places()[1:]), "they follow down the far side of the wall"
    march = last_sent(gm_page, "march")
    assert (march["tokens"], march["path"], march["route"]) == (["mira", "bram", "wren"], [[62.5, 57.5]], True)
    gm_page.press("Undo")
    eventually(lambda: places() == [MIRA, BRAM, WREN])


def test_a_hero_is_dragged_alone_and_the_others_close_up(gm, scene, gm_page, strip, places):
    close_up, toast = strip.get_by_role("button", name="Close up"), gm_page.page.locator(".toast")
    expect(strip.get_by_role("button", name="Party sneaks")).to_be_visible()
    expect(close_up).to_have_count(0)
    gm_page.page.mouse.move(*gm_page.pixel(*MIRA))
    expect(gm_page.advice).to_contain_text("Drag to walk alone · Drag the Party flag")
    gm_page.drag(MIRA, (42.5, 27.5))
    eventually(lambda: places() == [(42.5, 27.5), BRAM, WREN])
    close_up.click()
    expect(toast).to_have_text("The party closes up behind Mira.")
    assert places() == [(42.5, 27.5), (37.5, 27.5), (32.5, 27.5)]
    expect(close_up).to_have_count(0)
    gm.ask("put", scene=scene, tokens=[{"id": "wren", "at": [72.5, 27.5]}])
    close_up.click()
    expect(toast).to_contain_text("Wren cannot reach Mira.")


def test_the_party_marches_by_keyboard(gm_page, strip, places):
    strip.get_by_role("button").first.press("Enter")
    type_keys(gm_page, "ArrowRight", "ArrowRight", "Enter")
    eventually(lambda: places() == [(32.5, 27.5), (27.5, 27.5), MIRA])


def test_a_march_stops_at_a_shut_door(gm_page, places):
    drag_flag(gm_page, (82.5, 27.5), drop=False)
    expect(gm_page.advice).to_contain_text(re.compile("The shut door .* is in the way.*Let go to march up to it"))
    gm_page.page.mouse.up()
    eventually(lambda: places() == [(57.5, 27.5), (52.5, 27.5), (47.5, 27.5)])


def test_a_march_never_goes_through_rock_but_alt_lifts_them_over(gm, scene, gm_page, places):
    gm.ask("put", scene=scene, walls=[{"id": "rock", "a": [40, 0], "b": [40, 60]}])
    drag_flag(gm_page, (52.5, 12.5))
    expect(gm_page.page.locator(".toast")).to_contain_text("no way")
    assert places() == [MIRA, BRAM, WREN]
    gm_page.page.keyboard.down("Alt")
    drag_flag(gm_page, (52.5, 12.5))
    eventually(lambda: places() == [(52.5, 12.5), (47.5, 12.5), (42.5, 12.5)])


def test_a_halt_is_foretold_and_then_explained(gm, scene, gm_page, places):
    gm.ask("set-scene", scene=scene, ambient="bright")
    pit = {"id": "pit", "name": "A pit", "kind": "trap", "at": [52.5, 27.5], "concealment": 5, "notice": 10}
    gm.ask("put", scene=scene, objects=[pit])
    drag_flag(gm_page, (57.5, 27.5), drop=False)
    expect(gm_page.page.get_by_role("region", name="What if")).to_contain_text("Mira spots a pit.")
    gm_page.page.mouse.up()
    expect(gm_page.page.locator(".toast")).to_have_text("The party stops short. Mira spots a pit.")
    assert places() == [(42.5, 27.5), (37.5, 27.5), (32.5, 27.5)]


def test_a_held_find_is_given_as_the_reason_for_a_halt(gm, scene, gm_page, places):
    gm.ask("create-seat", name="ann", role="player", scene=scene, tokens=["mira"])
    gm.ask("set-scene", scene=scene, ambient="bright", approval=True)
    key = {"id": "key", "name": "A key", "at": [52.5, 27.5], "concealment": 5, "notice": 10}
    gm.ask("put", scene=scene, objects=[key])
    drag_flag(gm_page, (57.5, 27.5))
    expect(gm_page.page.locator(".toast")).to_contain_text("The party stops short. Mira would find a key")

    # Wren's step finds the goblin in the gloom, and also lights the lamp that leaves it in plain view.
    gm.ask("remove", scene=scene, ids=["key"])
    gm.ask("set-scene", scene=scene, ambient="dim")
    goblin = {"id": "goblin", "name": "Goblin", "at": [7.5, 57.5], "hide": 3, "notice": 10}
    lamp = {"id": "lamp", "at": [7.5, 52.5], "bright": 10, "dim": 10, "on": False}
    gm.ask("put", scene=scene, tokens=[goblin], lights=[lamp])
    light = {"type": "put", "lights": [{"id": "lamp", "on": True}]}
    gm.ask("put", scene=scene, triggers=[{"id": "flare", "when": {"event": "detection-held"}, "do": [light]}])
    gm_page.settle()
    gm_page.drag((32.5, 27.5), (12.5, 52.5))
    expect(gm_page.page.locator(".toast")).to_have_text(
        "Wren stops short. Bram, Mira and Wren spot Goblin in plain view."
    )


def test_selected_foes_follow_the_one_that_is_held(gm, scene, gm_page, stored):
    gm.ask("put", scene=scene, tokens=[{"id": f"orc{n}", "at": [72.5 + 5 * n, 47.5]} for n in range(3)])
    gm_page.page.keyboard.down("Shift")
    gm_page.drag((66, 41), (90, 56))
    gm_page.page.keyboard.up("Shift")
    gm_page.drag((82.5, 47.5), (102.5, 47.5))
    eventually(lambda: [stored("tokens")[f"orc{n}"]["at"][0] for n in range(3)] == [92.5, 97.5, 102.5])


def test_the_order_is_set_by_mouse_and_by_keyboard_and_is_marched_in(gm_page, strip, stored):
    def saved():
        return sorted(("mira", "bram", "wren"), key=lambda id: stored("tokens")[id]["order"])

    hero(strip, "Wren").drag_to(hero(strip, "Mira"))
    eventually(lambda: saved() == ["wren", "mira", "bram"])
    expect(gm_page.inspector).to_be_hidden()
    hero(strip, "Wren").focus()
    type_keys(gm_page, "Shift+ArrowRight", "Shift+ArrowRight", "Shift+ArrowRight")
    eventually(lambda: saved() == ["mira", "bram", "wren"])
    hero(strip, "Bram").press("Shift+ArrowLeft")
    eventually(lambda: saved() == ["bram", "mira", "wren"])
    gm_page.page.reload()
    expect(strip.locator(".name")).to_have_text(["Bram", "Mira", "Wren"])
    drag_flag(gm_page.ready(), (17.5, 52.5), leader=BRAM)
    assert last_sent(gm_page, "march")["tokens"] == ["bram", "mira", "wren"]


def test_the_party_sneaks_with_typed_and_rolled_totals_and_stops(gm, scene, gm_page, strip, stored):
    gm.ask("queue-rolls", scene=scene, faces=[11])
    gm_page.press("Party sneaks")
    gm_page.fill("Mira", "17.5")
    gm_page.fill("Wren", "0")
    gm_page.press("Sneak", gm_page.dialog)
    expect(gm_page.page.get_by_role("alert")).to_have_text("“17.5” is not a whole number.")
    gm_page.fill("Mira", "17")
    gm_page.press("Sneak", gm_page.dialog)
    expect(gm_page.page.locator(".toast")).to_have_text("Mira (17), Bram (11) and Wren (0) sneak.")
    assert [stored("tokens")[id]["hide"] for id in ("mira", "bram", "wren")] == [17, 11, 0]
    gm_page.press("Stop sneaking")
    eventually(lambda: not any("hide" in token for token in stored("tokens").values()))


def test_it_says_who_could_not_hide_and_why(gm, scene, gm_page, stored):
    gm.ask("put", scene=scene, tokens=[{"id": "wren", "at": [102.5, 7.5], "senses": {"darkvision": 60}}])
    gm.ask("put", scene=scene, lights=[{"id": "lamp", "at": [107.5, 7.5], "bright": 20, "dim": 20}])
    gm_page.press("Party sneaks")
    gm_page.press("Sneak", gm_page.dialog)
    expect(gm_page.dialog.get_by_role("listitem").first).to_have_text(re.compile("Wren.*exposed.*Cannot hide"))
    assert ["hide" in stored("tokens")[id] for id in ("mira", "bram", "wren")] == [True, True, False]


def test_combat_for_the_party_takes_in_the_foes_nearby(gm, scene, gm_page, strip):
    lurker = {"id": "lurker", "name": "Lurker", "at": [32.5, 47.5], "hide": 40, "senses": {"darkvision": 60}}
    gm.ask("put", scene=scene, tokens=[lurker])
    strip.get_by_role("button").first.click()
    gm_page.press("Start combat…", gm_page.inspector)
    expect(gm_page.dialog).to_contain_text("the foes nearby join in")
    gm_page.press("Start", gm_page.dialog)
    expect(gm_page.dialog).to_contain_text("Lurker joins in.")
    assert sorted(last_sent(gm_page, "start-combat")["tokens"]) == ["bram", "mira", "wren"]
    expect(gm_page.dialog.get_by_role("listitem").filter(has_text=re.compile("^Bram"))).to_contain_text("Surprised")
    expect(gm_page.dialog.get_by_role("listitem").last).to_have_text(re.compile("^Lurker.*Ready"))


@pytest.fixture
def pathfinder(gm, scene):
    gm.ask("set-scene", scene=scene, ruleset="pf2e")


def test_only_pathfinder_has_activities_and_its_actions(gm_page, strip):
    gm_page.click(*MIRA)
    expect(gm_page.inspector.get_by_role("button", name="Attack", exact=True)).to_be_visible()
    expect(gm_page.inspector.get_by_role("button", name="Take Cover")).to_have_count(0)
    expect(strip.get_by_role("combobox")).to_have_count(0)


def test_avoid_notice_starts_a_hide_and_search_ends_it(pathfinder, gm_page, strip, stored):
    def wren():
        token = stored("tokens")["wren"]
        return token.get("stats", {}).get("activity"), "hide" in token

    gm_page.choose("Wren’s exploration activity", "Avoid Notice", strip)
    eventually(lambda: wren() == ("avoid-notice", True))
    gm_page.choose("Wren’s exploration activity", "Search", strip)
    eventually(lambda: wren() == ("search", False))
    gm_page.choose("Wren’s exploration activity", "Avoid Notice", strip)
    gm_page.press("Stop sneaking")
    eventually(lambda: wren() == (None, False))


def test_take_cover_and_create_a_diversion(pathfinder, gm, scene, gm_page, stored):
    gm.ask("set-scene", scene=scene, ambient="bright")
    gm.ask("put", scene=scene, tokens=[{"id": "hob", "at": [42.5, 7.5]}, {"id": "bram", "cover": "half"}])
    gm_page.click(*BRAM)
    gm_page.press("Take Cover")
    expect(gm_page.page.locator(".toast")).to_contain_text("Bram takes greater cover")
    gm_page.click(*MIRA)
    gm_page.inspector.get_by_label("Total rolled at the table").fill("35")
    gm_page.press("Create a Diversion")
    eventually(lambda: gm.ask("explain", scene=scene, observer="hob", subject="mira")["level"] == "located")


def test_a_crowded_strip_leaves_room_for_each_name(gm, scene, gm_page, strip):
    names = ["Wilhelmina", "Thorgrim", "Oskar"]
    more = [{"id": name, "name": name, "at": [7.5, 7.5 + 5 * i], "group": "party"} for i, name in enumerate(names)]
    gm.ask("put", scene=scene, tokens=[*more, {"id": "mira", "name": "Mirabelle"}])
    gm.ask("put", scene=scene, tokens=[{"id": id, "hide": 24} for id in ["mira", "bram", "wren", *names]])
    expect(strip.locator(".stealth")).to_have_count(6)
    for width in (1280, 1440, 1600, 1920):
        gm_page.page.set_viewport_size({"width": width, "height": 720})
        gm_page.settle()
        widths = strip.locator(".name").evaluate_all("all => all.map(name => [name.clientWidth, name.scrollWidth])")
        assert all(shown >= min(whole, 45) for shown, whole in widths), width


@pytest.mark.parametrize("count", [6, 8])
def test_a_large_party_is_all_in_view_and_is_ordered_across_rows(gm, scene, gm_page, strip, stored, count):
    more = [{"id": f"hero{i}", "at": [7.5, 5 * i + 2.5], "group": "party", "order": i} for i in range(3, count)]
    gm_page.page.set_viewport_size({"width": 1280, "height": 800})
    gm.ask("put", scene=scene, tokens=[*more, {"id": "mira", "hide": 24}, {"id": "hob", "name": "Hob the Unsleeping"}])
    gm.ask("noise", scene=scene, token="wren", range=600)
    expect(hero(strip, "Wren")).to_contain_text("Suspected by Hob the Unsleeping")
    spills = "all => all.filter(each => each.scrollWidth > each.clientWidth || each.scrollHeight > each.clientHeight)"
    assert strip.locator(".file, .told").evaluate_all(spills) == []
    hero(strip, "Bram").drag_to(strip.locator(".member").nth(count - 1))
    eventually(lambda: stored("tokens")["bram"]["order"] == count - 1)


def test_a_narrow_window_shows_every_hero_and_button(gm, scene, gm_page, strip):
    out_of_reach = """all => all.filter((each) => {
        const { left, right, top, bottom } = each.getBoundingClientRect();
        const corners = [[left + 6, top + 6], [right - 6, bottom - 6]];
        return !corners.every((corner) => each.contains(document.elementFromPoint(...corner)));
    }).map((each) => each.ariaLabel ?? each.textContent)"""
    for count in (4, 9):
        more = [{"id": f"hero{i}", "at": [7.5, 5 * i + 2.5], "group": "party"} for i in range(3, count)]
        gm.ask("put", scene=scene, tokens=[*more, {"id": "mira", "hide": 18}])
        expect(strip.locator(".member")).to_have_count(count)
        for width in (1024, 900, 768):
            gm_page.page.set_viewport_size({"width": width, "height": 700})
            gm_page.settle()
            buttons = gm_page.page.locator(".party button, .toolbar button")
            assert buttons.evaluate_all(out_of_reach) == [], (count, width)
            first, second = (strip.locator(".hero").nth(n).bounding_box() for n in (0, 1))
            assert first["x"] + first["width"] < second["x"], (count, width)
