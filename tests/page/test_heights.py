"""Heights, and other words on the map."""

from playwright.sync_api import expect

from tests.page.screens import eventually

RECORD_TEXT = """{
    window.written = {};
    const { fillText } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
        const [centre, half] = [this.getTransform().e, this.measureText(text).width / 2];
        written[text] = centre - half >= 0 && centre + half <= this.canvas.width;
        fillText.call(this, text, ...place);
    };
}"""


def expect_written(screen, *texts):
    """Reload the page, and wait for the map to show each text whole."""
    screen.reload_with(RECORD_TEXT)
    eventually(lambda: all(map(screen.page.evaluate("written").get, texts)))
    screen.ready()


def test_a_zones_outline_shows_on_a_lit_floor(gm_page):
    floor = gm_page.ground(52, 43)[0]
    assert max(gm_page.ground(52 + n / 4, 45)[0] for n in range(6)) > floor + 60


def test_a_wall_with_heights_is_hatched_and_labelled(gm, scene, gm_page):
    heights = {10: {"top": 3}, 22: {"bottom": 7}, 34: {"bottom": 0, "top": 10}, 44: {}}
    walls = [{"id": f"wall{x}", "a": [x, 2], "b": [x, 22], **each} for x, each in heights.items()]
    gm.ask("put", scene=scene, walls=walls)
    expect_written(gm_page, "3 ft high", "from 7 ft up", "0 to 10 ft")

    def brightest_beside(x):
        return max(gm_page.ground(x + 0.7, 6 + n / 8)[0] for n in range(9))

    assert brightest_beside(10) > brightest_beside(44) + 40


def test_elevation_is_on_tokens_for_the_gm_and_for_players(gm, scene, gm_page, join):
    tokens = [{"id": "bat", "at": [37.5, 17.5], "elevation": 30}, {"id": "mira", "elevation": -2.5}]
    gm.ask("put", scene=scene, tokens=tokens)
    for screen in (gm_page, join("mira")):
        expect_written(screen, "↑ 30 ft", "↓ 2.5 ft")


def test_the_facts_give_height_and_blocker_in_words(gm, scene, gm_page):
    ogre = {"id": "big", "name": "The ogre", "at": [37.5, 27.5], "size": 10}
    imp = {"id": "imp", "name": "Imp", "at": [27.5, 27.5], "size": 2.5, "hide": 30}
    gm.ask("put", scene=scene, tokens=[ogre, imp, {"id": "mira", "elevation": 1}])
    gm_page.tab("Awareness")
    gm_page.page.get_by_role("button", name="Mira of Imp").click()
    gm_page.dialog.get_by_text("The facts").click()
    expect(gm_page.dialog).to_contain_text("1 ft below the observer")
    expect(gm_page.dialog.locator(".values div", has_text="Stands behind")).to_contain_text("The ogre")


def test_a_tiny_creature_keeps_its_name_and_a_label_at_the_edge_is_whole(gm, scene, gm_page, join):
    rat = {"id": "rat", "name": "Rat", "label": "A very long-tailed rat", "at": [20.5, 27.5], "size": 2.5}
    gm.ask("put", scene=scene, tokens=[rat])
    expect_written(gm_page, "Rat", "Ra")
    expect_written(join("mira"), "A very long-tailed rat")


def test_a_long_name_is_not_cut_through_a_letter(gm, scene, gm_page):
    zone = {"id": "threshold", "name": "x" * 26 + "🕯🕯🕯", "polygon": [[5, 5], [55, 5], [55, 20], [5, 20]]}
    gm.ask("set-scene", scene=scene, width=60, height=40)
    gm.ask("put", scene=scene, zones=[zone])
    expect_written(gm_page, "x" * 26 + "🕯…")
