"""Reveals, seats and What if mean what they show, on a laptop and on a phone."""

import pytest
from playwright.sync_api import expect

from tests.page.screens import LAPTOP, PHONE, eventually

DEVICES = pytest.mark.parametrize("device", [LAPTOP, PHONE], ids=["laptop", "phone"])


@DEVICES
def test_every_reveal_shows_and_can_be_cleared(gm, scene, server, visit, device):
    def level(observer, subject):
        return gm.ask("explain", scene=scene, observer=observer, subject=subject)["level"]

    screen = visit(server.link, **device).ready()
    screen.tab("Awareness")
    screen.press("Mira of Vexil: unaware")
    screen.press("Reveal", screen.dialog)
    expect(screen.dialog).to_contain_text("Vexil is revealed to Mira, until it moves.")
    screen.press("Close", screen.dialog)
    screen.press("Mira of Vexil: seen, overruled")
    screen.press("Clear for Mira", screen.dialog)
    expect(screen.dialog).not_to_contain_text("is revealed")
    screen.press("Close", screen.dialog)
    assert level("mira", "vexil") != "seen"

    gm.ask("reveal", scene=scene, subject="oubliette", observer="bram")
    gm.ask("reveal", scene=scene, subject="bookcase")
    gm.ask("reveal", scene=scene, subject="snikt", group="party", lasting=True)
    expect(screen.page.get_by_role("button", name="seen, overruled")).to_have_count(6)
    listed = screen.page.get_by_role("tabpanel").get_by_role("region", name="Overruled")
    expect(listed.get_by_role("status")).to_have_count(3)
    expect(listed).to_contain_text("is revealed to Bram, Mira, Snikt and Vexil.")
    screen.press("Clear for all 4")
    screen.press("Clear for everyone in “party”")
    expect(listed.get_by_role("status")).to_have_count(1)
    screen.page.get_by_role("rowheader", name="pitfall").get_by_role("button").click()
    expect(screen.inspector).to_contain_text("is revealed to Bram and Mira.")
    screen.press("Clear for Bram and Mira", screen.inspector)
    expect(screen.page.get_by_role("region", name="Overruled")).to_have_count(0)
    assert "seen" not in {level("mira", subject) for subject in ("oubliette", "bookcase", "snikt")}


@DEVICES
def test_a_player_called_gm_is_given_creatures_loses_one_elsewhere_and_is_revoked(gm, scene, server, visit, device):
    def held():
        return next((seat["tokens"] for seat in gm.ask("list-seats")["seats"] if seat["name"] == "gm"), None)

    beasts = [{"id": name.lower(), "name": name, "at": [5, 5 + 10 * n]} for n, name in enumerate(["Owl", "Mule"])]
    gm.ask("create-scene", document={"id": "yard", "name": "The yard", "width": 50, "height": 50, "tokens": beasts})
    gm.ask("create-seat", name="gm", role="player", scene="yard", tokens=["mule", "owl"])
    gm.ask("put", scene=scene, tokens=[{"id": f"r{n}", "name": f"Rat {n}", "at": [112.5, 5 * n]} for n in range(10)])
    screen = visit(server.link, **device).ready()
    screen.click(82.5, 27.5)
    screen.press("More", screen.inspector)
    screen.press("Give to a player…")
    screen.press("gm", screen.dialog)
    screen.press("Save")
    eventually(lambda: held().get(scene) == ["snikt"])

    screen.press("Players")
    screen.press("Change gm")
    screen.choose("Another creature", "Rat 3")
    screen.press("Save")
    expect(screen.dialog).to_contain_text("Rat 3, Snikt")
    screen.press("Take Owl, in The yard, from gm")
    screen.press("Take away", screen.dialog)
    expect(screen.dialog).to_contain_text("Mule, in The yard")
    expect(screen.dialog).not_to_contain_text("Owl")
    assert held() == {scene: ["r3", "snikt"], "yard": ["mule"]}
    screen.press("Revoke gm")
    screen.press("Revoke", screen.dialog)
    expect(screen.dialog).to_contain_text("Nobody is invited yet")
    assert held() is None


def test_a_note_of_refusal_lets_a_click_through(gm_page):
    gm_page.tab("Things")
    gm_page.press("Undo")
    note = gm_page.page.get_by_role("alert")
    expect(note).to_contain_text("nothing to undo")
    feed = gm_page.page.get_by_role("tab", name="Feed")
    tab, over = feed.bounding_box(), note.bounding_box()
    x, y = tab["x"] + tab["width"] / 2, tab["y"] + tab["height"] / 2
    assert 0 < x - over["x"] < over["width"] and 0 < y - over["y"] < over["height"], "the note lies over the tab"
    gm_page.page.mouse.click(x, y)
    expect(feed).to_have_attribute("aria-selected", "true")


def test_a_hero_is_given_and_taken_from_its_token(gm, scene, gm_page):
    def heroes():
        return gm.ask("list-seats")["seats"][0].get("characters", [])

    gm.ask("create-seat", name="Ann", role="player")
    gm_page.click(52.5, 27.5)
    gm_page.press("More", gm_page.inspector)
    gm_page.press("Save as a hero")
    expect(gm_page.inspector).to_contain_text("A hero of the roster")
    for count in (1, 0):
        gm_page.press("More", gm_page.inspector)
        gm_page.press("Give to a player…")
        gm_page.press("Ann", gm_page.dialog)
        gm_page.press("Save")
        expect(gm_page.dialog).to_have_count(0)
        assert len(heroes()) == count
    gm.ask("delete-character", character=gm.ask("get-campaign")["characters"][0]["id"])


@DEVICES
def test_a_long_what_if_waits_to_be_read_to_its_end(gm, scene, server, visit, stored, device):
    when = {"event": "entered-zone", "zone": "threshold"}
    omens = [
        {"id": f"omen-{n:02}", "when": when, "do": [{"type": "whisper", "text": f"Omen {n} of 30."}]}
        for n in range(1, 31)
    ]
    gm.ask("put", scene=scene, triggers=omens)
    screen = visit(server.link, **device).ready()
    forecast = screen.page.locator(".forecast")
    for choice, end in [("Cancel", [52.5, 27.5]), ("Move", [52.5, 42.5])]:
        screen.drag((52.5, 27.5), (52.5, 42.5), drop=False)
        expect(forecast).to_contain_text("Omen 30 of 30.")
        expect(forecast).to_contain_text("Let go to read it")
        screen.page.mouse.up()
        forecast.get_by_role("group", name="Forecast").hover()
        screen.page.mouse.wheel(0, 20_000)
        expect(forecast.get_by_role("listitem").last).to_be_in_viewport(ratio=0.9)
        assert stored("tokens")["mira"]["at"] == [52.5, 27.5]
        screen.press(choice, forecast)
        expect(forecast).to_be_hidden()
        eventually(lambda end=end: stored("tokens")["mira"]["at"] == end)
