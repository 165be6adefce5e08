"""Crowds on the map, small windows and crowded phones."""

import itertools
import math

import pytest
from playwright.sync_api import expect

from tests.page.screens import PHONE

HEROES = ["Mira", "Bram", "Seraphina Moonwhisper-Ashgrove", "Thorgrim Ironfoot", "Wren", "Brother Aldous the Meek"]
SIZES = [(667, 375), (844, 390), (360, 640)]
WHISPERS = ["The walls remember. " * 100, "W" * 2000, "Run."]

# What the last frame drew on the tokens' canvas: each label's box and text, and each disc.
RECORD_DRAWING = """() => {
    const canvas = document.querySelector("[role=application]"), context = canvas.getContext("2d");
    const after = (name, note) => {
        const plain = context[name].bind(context);
        context[name] = (...given) => (note(context.getTransform(), ...given), plain(...given));
    };
    const ratio = devicePixelRatio;
    after("reset", () => (window.drawn = { labels: [], discs: [] }));
    after("arc", ({ e, f }, x, y, radius) => drawn.discs.push([e / ratio, f / ratio, radius]));
    after("roundRect", ({ e, f }, x, y, w, h) => drawn.labels.push([e / ratio + x, f / ratio + y, w, h]));
    after("fillText", (_, text) => drawn.labels.at(-1)?.length === 4 && drawn.labels.at(-1).push(text));
}"""
# The controls that a finger cannot land on, even after scrolling to them.
OUT_OF_REACH = """() => [...document.querySelectorAll("button, input, select")]
    .filter((control) => control.checkVisibility())
    .filter((control) => {
        control.scrollIntoView({ block: "center", inline: "center" });
        const { x, y, width, height } = control.getBoundingClientRect();
        const hit = document.elementFromPoint(x + width / 2, y + height / 2);
        const isTooSmall = control.matches("button") && width < 24;
        return isTooSmall || !(control.contains(hit) || hit?.closest("label")?.contains(control));
    })
    .map((control) => control.ariaLabel ?? control.textContent)"""
# The height of the map that no note lies over.
CLEAR_HEIGHT = """() => {
    const [area, above] = [".map-area", ".above"].map((part) => document.querySelector(part).getBoundingClientRect());
    return area.bottom - above.bottom;
}"""


@pytest.fixture
def crowd(gm, scene):
    """Six heroes in a huddle, beside five goblins. Gives the key of a seat that holds all six."""
    heroes = [
        {"id": name.split()[0].lower(), "name": name, "group": "party", "at": [22.5 + i % 3 * 5, 27.5 + i // 3 * 5]}
        for i, name in enumerate(HEROES)
    ]
    goblins = [
        {"id": f"g{i}", "name": f"Goblin skirmisher {i + 1}", "label": "A goblin", "at": [37.5 + i % 2 * 5, 20 + i * 4]}
        for i in range(5)
    ]
    goblins[0]["elevation"] = 10
    gm.ask("put", scene=scene, tokens=heroes + goblins)
    return gm.ask("create-seat", name="Sam", role="player", scene=scene, tokens=[each["id"] for each in heroes])["key"]


def test_names_cover_no_token_and_no_other_name(crowd, gm_page, visit, server):
    for screen in (gm_page, visit(f"{server.http}/#key={crowd}").ready()):
        screen.page.evaluate(RECORD_DRAWING)
        written = set()
        for zoom in ["Zoom out"] * 2 + ["Zoom in"] * 4:
            screen.press(zoom)
            screen.settle()
            drawn = screen.page.evaluate("drawn")
            written |= {label[4][:4] for label in drawn["labels"]}
            for (x, y, w, h, one), (u, v, s, t, other) in itertools.combinations(drawn["labels"], 2):
                assert x + w <= u or u + s <= x or y + h <= v or v + t <= y, (one, other)
            for (x, y, w, h, text), (u, v, radius) in itertools.product(drawn["labels"], drawn["discs"]):
                assert math.hypot(max(x - u, 0, u - x - w), max(y - v, 0, v - y - h)) >= radius - 2, text
        assert len(written & {name[:4] for name in HEROES}) >= 5  # The party's flag may take one name's room.

    # Two steps out, a square is 19 px wide: about what a dungeon has above a large party. One more, and it is 13 px.
    gm_page.press("Fit to the screen")
    for zooms, is_named in [(2, True), (1, False)]:
        for _ in range(zooms):
            gm_page.press("Zoom out")
        gm_page.settle()
        assert ("Vexil" in [label[4] for label in gm_page.page.evaluate("drawn.labels")]) == is_named

    # At 21 px, a hider has its badge as well, on the north-east of its rim.
    gm_page.press("Fit to the screen")
    gm_page.page.set_viewport_size({"width": 900, "height": 768})
    gm_page.settle()
    box, rim = gm_page.map.bounding_box(), gm_page.pixel(99, 26)
    assert any(math.dist((box["x"] + x, box["y"] + y), rim) < 3 for x, y, _ in gm_page.page.evaluate("drawn.discs"))


@pytest.mark.parametrize("mapless", [False, True])
def test_a_phone_keeps_its_map_and_controls_either_way_up(mapless, crowd, gm, scene, visit, server):
    gm.ask("set-scene", scene=scene, ruleset="pf2e", options={"trust_totals": True})
    if mapless:
        party = [{"id": f"h{i}", "name": name, "group": "party", "at": [5, 5]} for i, name in enumerate(HEROES)]
        scene = gm.ask("create-scene", document={"id": "nowhere", "mapless": True, "tokens": party})["scene"]
        held = [each["id"] for each in party]
        crowd = gm.ask("create-seat", name="Kim", role="player", scene=scene, tokens=held)["key"]
    phone = visit(f"{server.http}/#key={crowd}", **PHONE)
    expect(phone.log).to_be_visible()
    for text in reversed(WHISPERS):
        gm.ask("whisper", scene=scene, tokens=["h0" if mapless else "mira"], text=text)
    expect(phone.page.get_by_role("region", name="Whisper")).to_contain_text("2 more")
    for _ in range(2):
        for width, height in SIZES:
            phone.page.set_viewport_size({"width": width, "height": height})
            phone.settle()
            assert phone.page.evaluate(CLEAR_HEIGHT) >= 150
            expect(phone.page.get_by_role("button", name="Search")).to_be_in_viewport(ratio=1)
            assert phone.page.evaluate(OUT_OF_REACH) == []
            assert phone.page.evaluate("[...document.querySelectorAll('p')].every((p) => p.scrollWidth < innerWidth)")
        phone.press("Next whisper")


def test_a_gm_reaches_every_control_on_a_phone(crowd, visit, server):
    phone = visit(server.link, **PHONE).ready()
    for width, height in SIZES:
        phone.page.set_viewport_size({"width": width, "height": height})
        phone.settle()
        assert phone.map.bounding_box()["height"] >= 200
        assert phone.page.evaluate(OUT_OF_REACH) == []


def test_a_fitted_map_stays_whole_as_its_room_shrinks_and_sneaking_heroes_keep_their_names(gm, scene, gm_page):
    heroes = {"mira": [52.5, 27.5], "bram": [47.5, 27.5], "tobin": [2.5, 2.5], "wren": [2.5, 7.5]}
    sneaking = [{"id": id, "name": id.title(), "at": at, "group": "party", "hide": 17} for id, at in heroes.items()]
    gm.ask("put", scene=scene, tokens=sneaking)
    gm_page.page.set_viewport_size({"width": 1280, "height": 480})
    expect(gm_page.page.locator(".member .stealth")).to_have_count(4)
    gm_page.settle()
    cut = "names => names.filter(name => name.scrollWidth > name.clientWidth).map(name => name.textContent)"
    assert gm_page.page.locator(".member .name").evaluate_all(cut) == []
    gm_page.click(92.5, 12.5)
    expect(gm_page.inspector.get_by_label("Players are told")).to_have_value("A pitfall")


def test_the_controls_cover_neither_a_fitted_map_nor_each_other(gm, scene, gm_page):
    """A token in each corner shows where the map was really drawn."""
    corners = [{"id": f"c{x}-{y}", "at": [x, y]} for x in (0, 120) for y in (0, 60)]
    gm.ask("put", scene=scene, tokens=corners)
    gm.ask("set-scene", scene=scene, name="The Drowned Abbey of Saint Orrery")
    gm.ask("put", scene=scene, tokens=[{"id": f"h{i}", "at": [7.5, 7.5 + 5 * i], "group": "party"} for i in range(7)])
    expect(gm_page.page.locator(".member")).to_have_count(9)
    gm_page.page.evaluate(RECORD_DRAWING)
    for width, height in [(1366, 680), (1024, 768), (900, 768), (900, 600), (760, 700), (900, 510)]:
        gm_page.page.set_viewport_size({"width": width, "height": height})
        gm_page.settle()
        parts = (".board", ".toolbar", ".zoom", ".clock", ".bar")
        board, tools, zoom, clock, bar = (gm_page.page.locator(part).bounding_box() for part in parts)
        discs = [(board["x"] + x, board["y"] + y) for x, y, _ in gm_page.page.evaluate("drawn.discs")]
        assert min(x for x, _ in discs) >= tools["x"] + tools["width"], (width, height)
        assert max(y for _, y in discs) <= clock["y"], (width, height)
        assert tools["y"] + tools["height"] <= zoom["y"], (width, height)
        assert bar["height"] < 60, f"the top bar has two rows at {width} px"


def test_a_phone_lists_the_nearest_things_first(gm, scene, join):
    feet = {"Ant": 40, "Bat": 10, "Cat": 25}
    tokens = [{"id": name.lower(), "label": name, "at": [52.5 - away, 27.5]} for name, away in feet.items()]
    gm.ask("put", scene=scene, tokens=tokens)
    chips = join("mira").page.get_by_role("list", name="Around you").get_by_role("button")
    expect(chips).to_have_text(["Bat · 10 ft", "Cat · 25 ft", "Ant · 40 ft"])
