"""Peek and Listen. Mira starts within reach of the gate, and Bram in the open."""

import math

import pytest
from playwright.sync_api import expect

from tests.page.screens import PHONE, around, eventually

MIRA, BRAM, BY_THE_CORNER = (52.5, 27.5), (47.5, 27.5), (27.5, 17.5)


@pytest.fixture
def corner(gm, scene):
    """Mira stands just short of a wall's end, and a guard well back on its other side."""
    tokens = [{"id": "mira", "at": BY_THE_CORNER}, {"id": "guard", "label": "A guard", "at": [37.5, 2.5]}]
    gm.ask("put", scene=scene, walls=[{"id": "screen", "a": [30, 0], "b": [30, 20]}], tokens=tokens)


@pytest.fixture
def peek(stored):
    return lambda: stored("tokens")["mira"].get("peek")


@pytest.fixture
def sees_guard(gm, scene):
    return lambda: gm.ask("explain", scene=scene, observer="mira", subject="guard")["level"] == "seen"


def test_a_player_peeks_through_a_keyhole_and_stops(join, peek):
    mira = join("mira")
    mira.press("Peek")
    expect(mira.log).to_contain_text("Mira spots a goblin.")
    assert peek()["wall"] == "gate"
    mira.press("Peek")
    eventually(lambda: not peek())


def test_a_player_leans_round_a_corner_and_a_tap_redirects_it(corner, join, peek, sees_guard, stored):
    mira = join("mira")
    assert not sees_guard()
    mira.press("Peek")
    expect(mira.page.get_by_text("Tap to peek another way")).to_be_visible()
    assert sees_guard()
    assert mira.colour(mira.map, mira.pixel(*peek()["at"], around(*BY_THE_CORNER)))[3] == 255, "the eye is drawn"
    mira.tap(7.5, 17.5, around(*BY_THE_CORNER))
    eventually(lambda: math.dist(peek()["at"], (22.5, 17.5)) < 0.1)
    assert stored("tokens")["mira"]["at"] == list(BY_THE_CORNER)


def test_a_player_finds_the_corner_by_torchlight(corner, gm, scene, join, sees_guard):
    gm.ask("set-scene", scene=scene, ambient="dark")
    lights = [{"id": "sconce", "at": [40, 2], "bright": 5, "dim": 5}]
    gm.ask("put", scene=scene, lights=lights, tokens=[{"id": "mira", "light": {"bright": 10, "dim": 20}}])
    join("mira").press("Peek")
    eventually(sees_guard)


def test_the_gm_has_a_creature_lean_aims_it_and_stops_it(corner, gm_page, peek, sees_guard):
    gm_page.click(*BY_THE_CORNER)
    gm_page.press("Peek", gm_page.inspector)
    expect(gm_page.inspector.get_by_role("button", name="Peek", pressed=True)).to_be_visible()
    assert sees_guard()
    gm_page.click(27.5, 47.5)
    eventually(lambda: math.dist(peek()["at"], (27.5, 22.5)) < 0.1)
    gm_page.press("Peek", gm_page.inspector)
    eventually(lambda: not peek())


@pytest.mark.parametrize("who", ["gm", "player"])
def test_a_narrow_passage_has_a_corner_only_at_its_end(who, gm, scene, gm_page, join, sees_guard):
    """It runs east, and then turns north to the guard."""
    outline = [[2, 40], [35, 40], [35, 5], [40, 5], [40, 45], [2, 45]]
    walls = [{"id": f"passage{n}", "a": outline[n - 1], "b": outline[n]} for n in range(len(outline))]
    tokens = [{"id": "mira", "at": [12.5, 42.5]}, {"id": "guard", "at": [37.5, 7.5]}]
    gm.ask("put", scene=scene, walls=walls, tokens=tokens)
    gm_page.settle()
    gm_page.click(12.5, 42.5)
    screen = gm_page if who == "gm" else join("mira")
    screen.press("Peek")
    expect(screen.page.get_by_role("alert")).to_contain_text("no corner or closed door")
    gm.ask("move", scene=scene, token="mira", path=[[32.5, 42.5]])
    assert not sees_guard()
    eventually(lambda: screen.settle() or '"at":[32.5,42.5]' in "".join(screen.frames))
    screen.settle()
    screen.press("Peek")
    eventually(sees_guard)


@pytest.mark.parametrize("who", ["gm", "player"])
def test_a_lean_keeps_a_creature_in_sight(who, corner, gm, scene, gm_page, join, sees_guard):
    """The guard is seen through a slit in a wall to the west, which a lean round the corner would close."""
    walls = [{"id": "left", "a": [22, 0], "b": [22, 17]}, {"id": "right", "a": [22, 18], "b": [22, 60]}]
    gm.ask("put", scene=scene, walls=walls, tokens=[{"id": "guard", "at": [2.5, 17.5]}])
    assert sees_guard()
    gm_page.settle()
    gm_page.click(*BY_THE_CORNER)
    screen = gm_page if who == "gm" else join("mira")
    screen.press("Peek")
    expect(screen.page.get_by_role("button", name="Peek", pressed=True)).to_be_visible()
    assert sees_guard()
    assert sum('"type":"peek"' in frame for frame in screen.sent) == 1


def test_cancelling_the_dice_cancels_the_peek(corner, gm, scene, gm_page, peek):
    gm.ask("set-scene", scene=scene, ruleset="per-netbook")
    gm.ask("hide", scene=scene, token="guard", force=True)
    gm_page.click(*BY_THE_CORNER)
    gm_page.inspector.get_by_role("switch", name="Ask me for every roll").press("Enter")
    gm_page.press("Peek", gm_page.inspector)
    gm_page.press("Cancel", gm_page.dialog)
    gm_page.come_to_rest()
    assert not gm_page.dialog.is_visible() and not peek()


def test_a_lean_that_could_only_blind_is_refused(gm, scene, gm_page, peek):
    """Mira looks down a pipe at the guard, and only a step to the south would show anything else."""
    ends = [([10, 17], [27, 17]), ([10, 18], [27, 18]), ([27, 17], [27, 16]), ([27, 16], [30, 16])]
    ends += [([30, 16], [30, 20]), ([27, 18], [27, 40]), ([10, 0], [10, 17]), ([10, 18], [10, 40])]
    ends += [([0, 16.9], [10, 16.9]), ([0, 18.1], [10, 18.1])]
    walls = [{"id": f"pipe{n}", "a": a, "b": b} for n, (a, b) in enumerate(ends)]
    tokens = [{"id": "mira", "at": [27.5, 17.5]}, {"id": "guard", "at": [2.5, 17.5]}]
    gm.ask("put", scene=scene, walls=walls, tokens=tokens)
    gm_page.settle()
    gm_page.click(27.5, 17.5)
    gm_page.press("Peek")
    expect(gm_page.page.get_by_role("alert")).to_contain_text("without losing sight of a creature")
    assert not peek()


@pytest.mark.parametrize(("walked", "leans_east"), [(7.5, True), (47.5, False)])
def test_a_player_leans_toward_unexplored_ground(walked, leans_east, gm, scene, join, peek):
    """Mira stands behind the middle of a screen, having been round one of its ends."""
    walls = [{"id": "screen", "a": [25, 20], "b": [30, 20]}, {"id": "divide", "a": [27.5, 0], "b": [27.5, 20]}]
    gm.ask("put", scene=scene, walls=walls, tokens=[{"id": "mira", "at": [walked, 17.5]}])
    gm.ask("remove", scene=scene, ids=["bram"])
    mira = join("mira")
    gm.ask("move", scene=scene, token="mira", path=[[27.5, 21]], teleport=True)
    mira.page.reload()
    mira.ready().press("Peek")
    assert (eventually(peek)["at"][0] > 27.5) == leans_east


def test_in_the_open_there_is_nothing_to_peek_round_or_listen_at(gm_page, join):
    gm_page.click(*BRAM)
    for screen in (gm_page, join("bram")):
        screen.press("Peek")
        expect(screen.page.get_by_role("alert")).to_contain_text("no corner or closed door")
        expect(screen.page.get_by_role("button", name="Listen")).to_be_hidden()


def test_listening_at_a_door_takes_a_10(gm, scene, gm_page, join):
    gm.ask("put", scene=scene, tokens=[{"id": "cook", "name": "Cook", "at": [67.5, 27.5]}])
    mira = join("mira")
    gm_page.click(*MIRA)
    gm_page.inspector.get_by_label("Total rolled at the table").fill("9")
    gm_page.press("Listen", gm_page.inspector)
    gm_page.log.get_by_text("Mira listens (9) and finds nothing.").click()
    expect(gm_page.log.get_by_text("Mira fails to hear through Door 1")).to_be_visible()

    gm.ask("set-scene", scene=scene, options={"trust_totals": True})
    for total, outcome in [(9, "nothing new"), (10, "something")]:
        gm.ask("allow-rolls", scene=scene)
        mira.page.get_by_label("Total rolled at the table").fill(str(total))
        mira.press("Listen")
        expect(mira.log.locator("p").first).to_have_text(f"Mira listens ({total}) and hears {outcome}.")


def test_what_listening_gave_stays_in_the_log(join):
    mira = join("mira")
    mira.press("Listen")
    expect(mira.log).to_contain_text("Mira listens")
    mira.page.reload()
    expect(mira.ready().log).to_contain_text("Mira listens")


@pytest.mark.parametrize("width", [360, 900])
def test_the_most_buttons_fit_whole(gm, scene, join, width):
    gm.ask("hide", scene=scene, token="mira", total=15)
    buttons = join("mira", **PHONE | {"viewport": {"width": width, "height": 700}}).page.locator(".actions button")
    expect(buttons).to_have_text(["Stop hiding", "Search", "Peek", "Listen", "Open door"])
    for button in buttons.all():
        box, words = button.bounding_box(), button.locator("span")
        assert box["width"] >= 44
        assert box["x"] + box["width"] <= width
        assert words.evaluate("span => span.scrollWidth") <= min(words.bounding_box()["width"] + 1, box["width"])
