"""Cutting doors into walls, duplicating, editing several things at once, and drawing and selecting zones."""

from playwright.sync_api import expect

from tests.page.screens import eventually

SNIKT, VEXIL = (82.5, 27.5), (97.5, 27.5)


def spans(stored, **fields):
    walls = stored("walls").values()
    return sorted(sorted([wall["a"], wall["b"]]) for wall in walls if all(wall.get(k) == v for k, v in fields.items()))


def test_doors_are_cut_by_a_click_or_a_drag_and_moved_and_mended(gm, scene, gm_page, stored):
    faces = [{"id": f"face{y}", "a": [70, y], "b": [115, y]} for y in (40.7, 42)]
    gm.ask("put", scene=scene, walls=[*faces, {"id": "slab", "a": [10, 40], "b": [40, 40]}])
    gm_page.press("Door")
    gm_page.page.mouse.dblclick(*gm_page.pixel(60.2, 11))
    eventually(lambda: [[60, 10], [60, 15]] in spans(stored, door="closed"))
    gm_page.drag((15, 40), (25, 40))
    eventually(lambda: [[15, 40], [25, 40]] in spans(stored, door="closed"))
    expect(gm_page.page.get_by_role("alert")).to_have_count(0)

    gm_page.press("Secret")
    gm_page.fill("DC", "22", gm_page.page)
    gm_page.click(81, 40.5)
    eventually(lambda: spans(stored, concealment=22) == [[[80, 40.7], [85, 40.7]], [[80, 42], [85, 42]]])

    gm_page.press("Select")
    gm_page.click(60, 12.5, button="right")
    gm_page.drag((60, 12.5), (32, 40))
    eventually(lambda: [[30, 40], [35, 40]] in spans(stored, door="closed"))
    assert [[60, 10], [60, 15]] in spans(stored, door=None)
    assert [[25, 40], [30, 40]] in spans(stored, door=None)

    gm_page.click(82.5, 42)
    gm_page.page.keyboard.press("Delete")
    gm_page.press("Make it wall again", gm_page.dialog)
    eventually(lambda: not spans(stored, concealment=22))
    assert [[80, 40.7], [85, 40.7]] in spans(stored, door=None)
    assert [[80, 42], [85, 42]] in spans(stored, door=None)


def test_duplicating_and_editing_several_at_once(gm, scene, gm_page, stored):
    gm.ask("put", scene=scene, tokens=[{"id": "vexil", "conditions": ["deafened"]}])
    gm_page.click(*SNIKT)
    gm_page.page.keyboard.press("Control+d")
    expect(gm_page.inspector.get_by_role("heading", name="Snikt 2")).to_be_visible()
    gm_page.inspector.get_by_role("button", name="Duplicate").dblclick()
    gm_page.press("Select all 3 like this")
    assert len({tuple(token["at"]) for token in stored("tokens").values()}) == 6
    gm_page.page.keyboard.down("Shift")
    gm_page.click(*VEXIL)
    gm_page.page.keyboard.up("Shift")

    for fold in ("Group and label", "Conditions"):
        gm_page.inspector.get_by_text(fold, exact=True).click()
    expect(gm_page.inspector.get_by_label("Group", exact=True)).to_have_value("raiders")
    expect(gm_page.inspector.get_by_label("Players are told")).to_have_attribute("placeholder", "Mixed")
    expect(gm_page.inspector.get_by_role("button", name="Deafened")).to_have_attribute("aria-pressed", "mixed")
    gm_page.press("Blinded", gm_page.inspector)
    conditions = lambda: sorted(token.get("conditions", []) for token in stored("tokens").values())  # noqa: E731
    eventually(lambda: conditions() == [[], [], *[["blinded"]] * 3, ["deafened", "blinded"]])
    gm_page.fill("Players are told", "A shadow", gm_page.inspector)
    eventually(lambda: [token.get("label") for token in stored("tokens").values()].count("A shadow") == 4)
    gm.ask("undo", scene=scene)
    assert all(token.get("label") != "A shadow" for token in stored("tokens").values())

    gm_page.press("Deselect")
    gm_page.tab("Things")
    gm_page.page.get_by_label("Select all doors").check()
    gm_page.press("Locked", gm_page.inspector)
    eventually(lambda: len(spans(stored, door="locked")) == 2)


def test_a_click_selects_the_smallest_zone_and_a_drag_still_pans(gm, scene, gm_page, stored):
    everywhere = [[0, 0], [120, 0], [120, 60], [0, 60]]
    gm.ask("put", scene=scene, zones=[{"id": "all", "name": "Gloom", "polygon": everywhere}])
    for place, name in [((54, 40), "Threshold"), (SNIKT, "Snikt"), ((20, 40), "Gloom")]:
        gm_page.click(*place)
        expect(gm_page.inspector.get_by_role("heading", name=name)).to_be_visible()
    gm_page.drag((20, 40), (20, 50))
    gm_page.click(SNIKT[0], SNIKT[1] + 10)
    expect(gm_page.inspector.get_by_role("heading", name="Snikt")).to_be_visible()
    assert stored("zones")["all"]["polygon"] == everywhere


def test_a_drag_with_the_zone_tool_draws_a_plain_rectangle(gm_page, stored):
    def drawn():
        gm_page.come_to_rest()
        return [zone for id, zone in stored("zones").items() if id != "threshold"]

    mouse = gm_page.page.mouse
    gm_page.press("Zone")
    gm_page.drag((10, 20), (30, 40), drop=False)
    gm_page.page.keyboard.press("Escape")
    mouse.up()
    gm_page.drag((10, 20), (30, 21))
    expect(gm_page.page.get_by_role("alert")).to_contain_text("to the opposite one")
    assert drawn() == []

    gm_page.drag((31, 44), (9, 21))
    (zone,) = drawn()
    assert (zone["name"], zone["polygon"]) == ("Area", [[10, 20], [30, 20], [30, 45], [10, 45]])
    assert zone.get("obscures") is None

    # The right button pans the map 10 ft east. Then a click that slips lays a first corner.
    mouse.move(*gm_page.pixel(70, 40))
    mouse.down(button="right")
    mouse.move(*gm_page.pixel(80, 40))
    mouse.up(button="right")
    gm_page.drag((79, 40), (81, 40))
    for corner in [(100, 40), (100, 50), (80, 40)]:
        gm_page.click(*corner)
    assert [zone["polygon"] for zone in drawn()][1:] == [[[70, 40], [90, 40], [90, 50]]]


def test_one_creature_or_several_are_given_a_light_to_carry(gm_page, stored):
    def lit():
        return {id for id, token in stored("tokens").items() if token.get("light")}

    gm_page.click(*SNIKT)
    gm_page.inspector.locator("summary", has_text="Light").click()
    gm_page.choose("Carries", "Torch", gm_page.inspector)
    assert lit() == {"snikt"}
    gm_page.page.keyboard.down("Shift")
    gm_page.click(*VEXIL)
    gm_page.inspector.locator("summary", has_text="Light").evaluate("summary => summary.parentNode.open = true")
    gm_page.choose("Carries", "Torch", gm_page.inspector)
    assert lit() == {"snikt", "vexil"}
    gm_page.choose("Carries", "No light", gm_page.inspector)
    assert not lit()
