"""What the import dialog offers once files have come in."""

import io
import json
from base64 import b64decode

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.importers.makers import foundry, uvtt
from tests.importers.test_likeness import GROUND, SQUARE
from tests.importers.test_portals import OPENING
from tests.page.screens import eventually


def blank(name, width, height):
    data = io.BytesIO()
    Image.new("RGB", (width, height), (width % 256, 120, 90)).save(data, "PNG")
    return name, data.getvalue(), "image/png"


def map_file(name, content):
    return name, json.dumps(content).encode(), ""


def finish(gm, page):
    """Accept, and give every scene's document by its name."""
    page.press("Done")
    expect(page.page.get_by_role("dialog")).to_have_count(0)
    scenes = gm.ask("list-scenes")["scenes"]
    documents = {each["name"]: gm.ask("export-scene", scene=each["id"])["document"] for each in scenes}
    assert len(documents) == len(scenes)
    return documents


def test_two_floors_and_their_pictures_are_one_dialog_whose_choices_are_remembered(gm, gm_page):
    secret = {"_id": "a" * 16, "c": [0, 0, 100, 0], "door": 2}
    lit = {"walls": [secret], "tokenVision": False}
    floors = [map_file(f"{name}.json", foundry(_id=name, name=name, **lit)) for name in ("Cellar", "Attic", "Yard")]
    gm_page.drop_all([blank("attic.png", 300, 300), *floors[:2], blank("cellar.png", 400, 200)])
    expect(gm_page.dialog).to_contain_text("the picture is 300 × 300 pixels, and Attic is 100 × 50 ft")
    expect(gm_page.page.get_by_role("dialog")).to_have_count(1)
    gm_page.fill("DC", "18")
    scenes = finish(gm, gm_page)
    for name, picture in [("Cellar", blank("", 400, 200)), ("Attic", blank("", 300, 300))]:
        scene = scenes[name]
        assert (scene["ambient"], scene["walls"][0]["concealment"]) == ("dark", 18)
        assert b64decode(scene["image"]["data"]) == picture[1]

    gm_page.drop_all(floors[2:])
    expect(gm_page.dialog).to_contain_text("Yard is added: 100 by 50 ft, with")
    gm_page.dialog.get_by_label("Make it dark").uncheck()
    yard = finish(gm, gm_page)["Yard"]
    assert (yard.get("ambient", "bright"), yard["walls"][0]["concealment"]) == ("bright", 18)
    gm_page.drop_all([map_file("field.dd2vtt", uvtt(SQUARE))])
    expect(gm_page.dialog.get_by_label("Make it dark")).not_to_be_checked()
    expect(gm_page.dialog.get_by_role("button", name="Done")).to_be_focused()
    for absent in ("secret door", "Openings"):
        expect(gm_page.dialog).not_to_contain_text(absent)


def test_a_label_keeps_the_files_name_from_players_and_the_file_still_finds_its_scene(gm, gm_page):
    file = map_file("lich-tomb.dd2vtt", uvtt(SQUARE, *GROUND, portals=[OPENING]))
    gm_page.drop_all([file, blank("lich-tomb.png", 200, 200)])
    gm_page.fill("Players see it called", "A cave")
    gm_page.choose("Openings that the file does not mark as closed are", "Open doors")
    tomb = finish(gm, gm_page)["lich-tomb"]
    assert (tomb["id"], tomb["label"], tomb["ambient"], "image" in tomb) == ("a-cave", "A cave", "dark", True)
    assert [wall["door"] for wall in tomb["walls"] if "door" in wall] == ["open"]

    gm_page.drop_all([file])
    expect(gm_page.dialog).to_contain_text("lich-tomb is unchanged")
    gm_page.choose("Openings that the file does not mark as closed are", "Windows")
    tomb = finish(gm, gm_page)["lich-tomb"]
    assert [wall.get("door") for wall in tomb["walls"] if "door" in wall or "sight" in wall] == [None]


@pytest.mark.parametrize("way", ["Escape", "Close"])
def test_closing_the_dialog_applies_what_it_shows(gm, scene, gm_page, way):
    gm.ask("set-scene", scene=scene, approval=True)
    expect(gm_page.page.get_by_role("switch", name="Approve finds")).to_be_checked()
    gm_page.drop_all([map_file("lich-tomb.dd2vtt", uvtt(SQUARE, *GROUND))])
    gm_page.dialog.get_by_label("Players see it called").press_sequentially("A cave")
    if way == "Escape":
        gm_page.page.keyboard.press(way)
    else:
        gm_page.press(way, gm_page.dialog)
    expect(gm_page.page.get_by_role("dialog")).to_have_count(0)
    eventually(lambda: {each["id"] for each in gm.ask("list-scenes")["scenes"]} & {"a-cave", "lich-tomb"} == {"a-cave"})
    eventually(lambda: gm.ask("export-scene", scene="a-cave")["document"].get("ambient") == "dark")
    assert gm.ask("export-scene", scene="a-cave")["document"]["label"] == "A cave"
    assert gm.ask("export-scene", scene="a-cave")["document"]["approval"]


def test_a_picture_is_art_for_the_scene_on_show_or_a_scene_scaled_by_its_name_or_a_drag(gm, gm_page):
    gm_page.drop_all([blank("hall.png", 600, 300)])
    assert "image" in finish(gm, gm_page)["The hall"]

    gm_page.drop_all([blank("Crypt [22 x 17].png", 440, 340)])
    gm_page.press("Import", gm_page.dialog)
    crypt = finish(gm, gm_page)["Crypt [22 x 17]"]
    assert (crypt["width"], crypt["height"]) == (110, 85)

    # Squares of 100 pixels, first with a corner at (30, 60), then with one at the picture's own and a shaky hand.
    for name, drag, offset in [("Mill", (230, 160, 530, 460), [1.5, 3]), ("Barn", (203, 98, 498, 402), [0, 0])]:
        gm_page.drop_all([blank(f"{name}.png", 1200, 600)])
        preview = gm_page.dialog.get_by_role("img", name="The picture under its grid")
        box = preview.bounding_box()
        zoom = box["width"] / 1200
        for (x, y), act in [(drag[:2], gm_page.page.mouse.down), (drag[2:], gm_page.page.mouse.up)]:
            gm_page.page.mouse.move(box["x"] + x * zoom, box["y"] + box["height"] / 2 + (y - 300) * zoom)
            act()
        gm_page.press("Import", gm_page.dialog)
        scene = finish(gm, gm_page)[name]
        assert scene["width"] == pytest.approx(60, abs=0.5 if any(offset) else 0)
        assert scene.get("grid", {}).get("offset", [0, 0]) == pytest.approx(offset, abs=0.2)


def test_a_picture_is_not_imported_while_its_scale_is_mistyped(gm, gm_page):
    gm_page.drop_all([blank("Mill.png", 900, 900)])
    across = gm_page.dialog.get_by_label("Squares across")
    across.fill("3")
    across.press("o")
    gm_page.press("Import", gm_page.dialog)
    expect(across).to_be_focused()
    across.fill("30")
    gm_page.press("Import", gm_page.dialog)
    assert finish(gm, gm_page)["Mill"]["width"] == 150
