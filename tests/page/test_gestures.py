"""One gesture is one action: double clicks and taps, held keys and long presses."""

import re

import pytest
from playwright.sync_api import expect

from tests.page.hands import Finger, Mouse, changes, middle_of
from tests.page.screens import LAPTOP, PHONE, ambush, around, eventually

TABLET = {**LAPTOP, "has_touch": True}
MIRA = (52.5, 27.5)
REPEATING = {"Undo", "Redo", "Zoom in", "Zoom out", "Next round", "+Round", "+1 min", "+10 min"}
# These would open the server to others, sign the device out, or set the page changing by itself.
LEFT_ALONE = re.compile(r"Share|Leave$|Run$")
LAST = re.compile(r"^The hall|Delete$|Delete this|Remove|Revoke|Cancel|Close$|Done|blank|no map")
# Buttons that differ only in these are alike.
PARTICULARS = re.compile(r"(?<!\+)\b\d+|Mira.*|Bram.*|Snikt.*|Vexil.*|(?<=Select ).*")

REACHABLE = """() => {
    const layer = document.querySelector(".menu:popover-open") ?? [...document.querySelectorAll("dialog[open]")].at(-1);
    window.reachable = [...(layer ?? document).querySelectorAll("button:enabled, summary, [type=checkbox]")]
        .filter((each) => each.checkVisibility() && !each.closest("[inert]"));
    const name = (each) =>
        each.matches("input, .pill") ? "A box" : (each.getAttribute("aria-label") ?? each.textContent);
    const page = document.querySelector("[inert]") ? "Picking on the map" : "";
    return [layer ? layer.id || layer.getAttribute("aria-label") : page, reachable.map(name)];
}"""
AIM = """(index) => {
    reachable[index].scrollIntoView({ block: "nearest", inline: "nearest" });
    const { x, y, width, height } = reachable[index].getBoundingClientRect();
    return [x + width / 2, y + height / 2];
}"""
ON_SHOW = """() => comeToRest().then(() => [...document.querySelectorAll(
    "dialog[open], .menu:popover-open, details[open], :checked, [aria-pressed=true], [aria-selected=true], .inspector"
)].map((each) => `${each.tagName} ${each.id} ${each.getAttribute("aria-label")}`))"""


def double_every_button(hand):
    """Double-presses each button, and each in whatever that opens. The second half must add nothing to the first."""
    screen, page = hand.screen, hand.screen.page
    done, opener, first_seen, last, turn = set(), {}, {}, ("", ""), 0
    page.on("filechooser", lambda chooser: chooser.set_files([]))
    while True:
        layer, names = page.evaluate(REACHABLE)
        keys = [(layer, PARTICULARS.sub("", name)) for name in names]
        fresh = [key for key in keys if key not in done and not any(map(LEFT_ALONE.match, key))]
        if not fresh and not layer:
            return {name for _, name in done}
        if not fresh:
            page.keyboard.press("Escape")
            screen.settle()
            continue
        if layer and not last[0]:
            opener[layer] = last
        if len(fresh) > 1:  # Come back for the rest, should this one close it.
            done.discard(opener.get(layer))
        # What has just appeared comes first, and what takes others away comes last.
        last = min(fresh, key=lambda key: (bool(LAST.search(key[1])), -first_seen.setdefault(key, turn)))
        done.add(last)
        turn += 1
        at, states = page.evaluate(AIM, keys.index(last)), []
        for second in (False, True):
            hand.press(*at, second)
            states.append((page.evaluate(ON_SHOW), changes(screen)))
        assert states[0] == states[1] or last[1] in REPEATING, last


@pytest.mark.parametrize(
    ("role", "device", "hand", "among"),
    [
        ("gm", LAPTOP, Mouse, {"Hide", "Delete Bell", "Delete this scene…", "Pause", "Invite someone"}),
        ("gm", PHONE, Finger, {"Delete this scene…", "Invite someone"}),
        ("player", PHONE, Finger, {"Hide", "Search", "Open door", "Douse"}),
    ],
    ids=["gm-mouse", "gm-phone", "player-phone"],
)
def test_no_button_acts_twice(start_server, visit, role, device, hand, among):
    server = start_server()
    gm = server.connect()
    for entry in gm.ask("list-scenes")["scenes"]:
        gm.ask("delete-scene", scene=entry["id"])
    for entry in gm.ask("get-campaign")["characters"][1:]:
        gm.ask("delete-character", character=entry["id"])
    ring = {"when": {"event": "entered-zone", "zone": "threshold"}, "do": [{"type": "halt"}]}
    triggers = [{"id": name.lower(), "name": name, **ring} for name in ("Bell", "Gong")]
    gm.ask("create-scene", document={**ambush("hall"), "triggers": triggers})
    key = gm.ask("create-seat", name="Ann", role="player", scene="hall", tokens=["mira"])["key"]
    screen = visit(server.link if role == "gm" else f"{server.http}/#key={key}", **device).ready()
    pressed = double_every_button(hand(screen))
    assert among <= pressed


def test_a_double_tap_on_move_leaves_the_door_shut(join, stored):
    phone = join("mira")
    finger = Finger(phone)
    finger.double(*phone.pixel(57.5, 27.5, around(*MIRA)))
    x, y = middle_of(phone.page.get_by_role("button", name="Move 5 ft"))
    finger.double(x + 60, y)
    under = phone.page.evaluate(
        "([x, y]) => document.elementFromPoint(x, y).closest('button').textContent", [x + 60, y]
    )
    assert (under, changes(phone)) == ("Open door", ["move"])
    finger.press(x + 60, y)
    eventually(lambda: stored("walls")["gate"]["door"] == "open")


@pytest.mark.parametrize(("device", "hand"), [(LAPTOP, Mouse), (TABLET, Finger)], ids=["mouse", "finger"])
def test_doubles_on_the_map_act_once_and_repeats_repeat(visit, server, scene, stored, device, hand):
    screen = visit(server.link, **device).ready()
    hand = hand(screen)
    hand.double(*screen.pixel(60, 27.5))
    hand.double(*screen.pixel(107.5, 52.5))
    assert (stored("walls")["gate"]["door"], stored("lights")["brazier"]["on"]) == ("open", False)
    for tool, corners in [("l", [(22.5, 42.5)]), ("w", [(10, 10), (20, 10)]), ("z", [(30, 10), (40, 10), (40, 20)])]:
        screen.page.keyboard.press(tool)
        screen.settle()
        for corner in corners[:-1]:
            hand.press(*screen.pixel(*corner))
        hand.double(*screen.pixel(*corners[-1]))
        if tool == "w":  # The wall has ended, so this only begins another.
            hand.press(*screen.pixel(20, 20))
    assert [len(stored(kind)) for kind in ("lights", "walls", "zones")] == [2, 5, 2]
    assert changes(screen) == ["set-door", "put", "put", "put", "put"]
    for name in ("Undo", "+Round"):
        hand.double(*middle_of(screen.page.get_by_role("button", name=name, exact=True)))
    assert [len(stored(kind)) for kind in ("lights", "walls", "zones")] == [2, 4, 1]
    expect(screen.page.get_by_role("timer")).to_contain_text("12")


def test_a_held_key_acts_once_unless_its_button_repeats(gm_page):
    for name in ("Pause", "+Round"):
        gm_page.page.get_by_role("button", name=name).focus()
        for _ in range(3):
            gm_page.page.keyboard.down("Enter")
            gm_page.come_to_rest()
        gm_page.page.keyboard.up("Enter")
    assert changes(gm_page) == ["set-scene", "advance", "advance", "advance"]


@pytest.mark.parametrize("contextmenu", [False, True], ids=["ios", "android"])
def test_a_long_press_inspects_and_does_nothing_else(visit, server, gm, scene, stored, contextmenu):
    route = [[72.5, 7.5], [92.5, 7.5], [112.5, 7.5], [112.5, 37.5]]
    gm.ask("put", scene=scene, tokens=[{"id": "snikt", "duty": {"route": route}}])
    screen = visit(server.link, **TABLET).ready()
    screen.page.evaluate("addEventListener('contextmenu', (e) => e.isTrusted && e.stopPropagation(), true)")
    finger = Finger(screen)

    def hold(place, until):
        x, y = screen.pixel(*place)
        finger.down(x, y)
        finger.touch("touchMove", (x + 6, y))
        for _ in range(2 * contextmenu):
            screen.map.dispatch_event("contextmenu")
        eventually(until)
        finger.touch("touchMove", (x + 60, y))
        finger.touch("touchEnd")
        screen.come_to_rest()

    hold((107.5, 52.5), screen.inspector.is_visible)
    hold((82.5, 27.5), screen.inspector.get_by_role("heading", name="Snikt").is_visible)
    assert changes(screen) == []
    screen.press("Edit its round")
    hold(route[1], lambda: len(stored("tokens")["snikt"]["duty"]["route"]) < 4)
    assert stored("tokens")["snikt"]["duty"]["route"] == [route[0], *route[2:]]
    assert screen.page.evaluate("getSelection().toString()") == ""
