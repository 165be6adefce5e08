"""A trigger's spots and things are picked with a click on the map, while the editor steps aside."""

import pytest
from playwright.sync_api import expect

from tests.page.screens import eventually

VAULT = (0, 0, 40, 30)


@pytest.fixture
def editor(gm, scene, visit, server):
    """The GM's screen, with a new trigger begun in the hall. There is a vault too."""
    gm.ask("create-scene", document={"id": "vault", "name": "Vault", "width": 40, "height": 30})
    screen = visit(server.link).ready()
    screen.tab("Triggers")
    screen.press("New trigger")
    screen.fill("Name", "Chute")
    screen.choose("Zone", "Threshold")
    return screen


def begin_picking(screen, scene_name):
    screen.press("Pick on the map")
    expect(screen.page.get_by_text(f"Picking a spot in {scene_name}")).to_be_visible()
    screen.come_to_rest()


def expect_spot(screen, left, top):
    expect(screen.dialog.get_by_label("Feet from the left")).to_have_value(left)
    expect(screen.dialog.get_by_label("Feet from the top")).to_have_value(top)


def test_a_spot_is_clicked_and_pinned_and_giving_up_loses_nothing(editor, stored):
    def is_pinned(x, y):
        return editor.colour(editor.page.locator("canvas").last, editor.pixel(x, y))[3] > 0

    editor.choose("Then", "Make a noise at a spot")
    editor.fill("Feet from the left", "20")
    editor.fill("Carries (ft)", "far")
    editor.dialog.get_by_label("Hearers are told").fill("A clang")  # The cursor is still in it.
    begin_picking(editor, "The hall")
    assert is_pinned(20, 32.5)
    editor.page.keyboard.press("w")  # This is no time for the Wall tool.
    editor.click(-3, 30)
    expect(editor.page.get_by_role("alert")).to_have_text("That is off the map.")
    editor.page.keyboard.press("Escape")
    expect_spot(editor, "20", "")
    expect(editor.dialog.get_by_label("Carries (ft)")).to_have_value("far")
    expect(editor.dialog.get_by_role("button", name="Pick on the map")).to_be_focused()

    editor.fill("Carries (ft)", "30")
    begin_picking(editor, "The hall")
    editor.click(11, 49)
    expect_spot(editor, "12.5", "47.5")
    assert (is_pinned(12.5, 47.5), is_pinned(20, 32.5)) == (True, False)
    editor.press("Save")
    noise = {"type": "noise", "at": [12.5, 47.5], "range": 30, "text": "A clang"}
    assert eventually(lambda: stored("triggers"))["chute"]["do"] == [noise]
    eventually(lambda: not is_pinned(12.5, 47.5))


def test_a_door_is_listed_in_order_and_clicked_and_a_teleport_says_what_it_is(gm, scene, editor, stored):
    doors = [
        {"id": id, "name": name, "a": [x, 5], "b": [x, 10], "door": "closed"}
        for id, name, x in [("a", "Door 10", 20), ("b", "Door 9", 30)]
    ]
    gm.ask("put", scene=scene, walls=doors)
    editor.choose("Then", "Work a door")
    door = editor.dialog.get_by_label("Door", exact=True)
    expect(door).to_contain_text("Door 9Door 10")
    editor.press("Pick “Door” on the map")
    expect(editor.page.get_by_text("Picking “Door” in The hall")).to_be_visible()
    editor.come_to_rest()
    editor.click(25, 50)
    expect(editor.page.get_by_role("alert")).to_contain_text("not one of the choices")
    editor.click(30, 7.5)
    expect(door).to_have_value("b")
    editor.press("Add an action")
    editor.choose("And then", "Teleport a creature to a spot")
    editor.press("Save")
    card = "leave Door 9 open, then teleport whoever set it off to 62.5, 32.5"
    expect(editor.page.get_by_role("tabpanel")).to_contain_text(card)
    assert stored("triggers")["chute"]["do"][1]["teleport"]


def test_a_landing_is_clicked_in_its_own_scene_and_the_trigger_stays_in_this_one(editor, stored):
    editor.choose("Then", "Send to another scene")
    editor.press("Pick on the map")
    expect(editor.page.get_by_role("alert")).to_have_text("Choose the scene first.")
    editor.choose("Scene", "Vault")
    begin_picking(editor, "Vault")
    editor.press("Cancel")
    expect_spot(editor, "", "")
    begin_picking(editor, "Vault")
    editor.click(36, 9, VAULT)
    expect_spot(editor, "37.5", "7.5")
    editor.press("Save")
    (action,) = eventually(lambda: stored("triggers"))["chute"]["do"]
    assert (action["to"], action["at"]) == ("vault", [37.5, 7.5])


def test_the_editor_comes_back_if_the_other_scene_is_deleted(gm, editor, stored):
    editor.choose("Then", "Send to another scene")
    editor.choose("Scene", "Vault")
    begin_picking(editor, "Vault")
    gm.ask("delete-scene", scene="vault")
    editor.choose("Then", "Halt the move")
    editor.press("Save")
    assert eventually(lambda: stored("triggers"))["chute"]["do"] == [{"type": "halt"}]
