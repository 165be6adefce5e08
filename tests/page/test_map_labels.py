"""Labels and names on the map keep clear of tokens and of the clock. The scene is that of `test_party.py`."""

import math
import re

import pytest
from playwright.sync_api import expect

from tests.page.screens import eventually
from tests.page.test_odds_card import chance
from tests.page.test_odds_card import open_hall as open_hall
from tests.page.test_party import MIRA
from tests.page.test_party import party as party

NOTE_LABELS = """() => {
    const { roundRect, fillText } = CanvasRenderingContext2D.prototype;
    let box;
    window.labels = {};
    CanvasRenderingContext2D.prototype.roundRect = function (x, y, width, height, ...more) {
        const [{ e, f }, { left, top }] = [this.getTransform(), this.canvas.getBoundingClientRect()];
        box = [left + e + x, top + f + y, width, height];
        roundRect.call(this, x, y, width, height, ...more);
    };
    CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
        if (box) labels[text] = box;
        box = undefined;
        fillText.call(this, text, ...place);
    };
}"""


def gap(label, centre):
    (left, top, width, height), (x, y) = label, centre
    return math.hypot(max(left - x, 0, x - left - width), max(top - y, 0, y - top - height))


@pytest.mark.parametrize("rows", [[22.5], [22.5, 32.5]], ids=["above", "both sides"])
def test_the_labels_of_the_odds_cover_no_token(open_hall, gm, scene, gm_page, rows):
    places = [(x, y) for x in (57.5, 62.5, 77.5, 82.5) for y in rows]
    statues = [{"id": f"statue{i}", "at": at, "bystander": True} for i, at in enumerate(places)]
    gm.ask("put", scene=scene, tokens=statues)
    gm_page.page.evaluate(NOTE_LABELS)
    gm_page.drag(MIRA, (82.5, 27.5), drop=False)
    expect(chance(gm_page, "If they sneak")).to_have_text(re.compile("^55%"))
    texts = {"0% unnoticed", "55% if they sneak", "60 ft", "Noticed here"}
    eventually(lambda: texts <= gm_page.page.evaluate("labels").keys())
    gm_page.come_to_rest()
    labels = gm_page.page.evaluate("labels")
    radius = gm_page.pixel(2.2, 0)[0] - gm_page.pixel(0, 0)[0]
    centres = [gm_page.pixel(*at) for at in [*places, (82.5, 27.5)]]
    for text in texts:
        assert min(gap(labels[text], centre) for centre in centres) >= radius, text


def test_labels_leave_the_halt_and_the_ghost_in_view(gm, scene, gm_page):
    gm.ask("set-scene", scene=scene, ambient="bright")
    gm.ask(
        "put", scene=scene, objects=[{"id": "pit", "kind": "trap", "at": [22.5, 52.5], "concealment": 5, "notice": 8}]
    )
    gm_page.page.evaluate(NOTE_LABELS)
    gm_page.drag(MIRA, (22.5, 47.5), drop=False)
    expect(gm_page.page.get_by_role("region", name="What if")).to_contain_text("Mira spots")
    eventually(lambda: "Halts here" in gm_page.page.evaluate("labels"))  # She spots it, with no halt, a square sooner.
    gm_page.come_to_rest()
    label = gm_page.page.evaluate("labels")["Halts here"]
    radius = gm_page.pixel(2.2, 0)[0] - gm_page.pixel(0, 0)[0]
    assert min(gap(label, gm_page.pixel(22.5, y)) for y in (42.5, 47.5)) >= radius


def test_the_clock_covers_no_token_of_a_fitted_map_and_no_name(gm, scene, gm_page):
    gm_page.page.evaluate(NOTE_LABELS)
    gm_page.page.set_viewport_size({"width": 1366, "height": 560})
    gm.ask("put", scene=scene, tokens=[{"id": "hob", "at": [112.5, 57.5], "name": "Hobart"}])
    _, top, _, height = eventually(lambda: gm_page.page.evaluate("labels").get("Hobart"))
    clock = gm_page.page.get_by_role("region", name="Clock").bounding_box()
    assert max(top + height, gm_page.pixel(112.5, 60)[1]) <= clock["y"]
    assert gm_page.colour(gm_page.map, gm_page.pixel(112.5, 59))[3] > 0
