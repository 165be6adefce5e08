"""A move happens when it is asked for or not at all, the page says which, and no plan outlives its moment."""

import pytest
from playwright.sync_api import expect

from tests.page.hands import Finger, changes, middle_of
from tests.page.screens import PHONE, around, eventually

MIRA = (52.5, 27.5)
SOUTH = (52.5, 42.5)


class Line:
    """A page's websocket, whose frames can be held up on their way to the server, or lost on their way back."""

    def __init__(self, screen):
        self.held = None
        self.losing_answers = False
        screen.page.route_web_socket("**/ws", self._connect)
        screen.page.reload()
        screen.ready()

    def _connect(self, page):
        server = page.connect_to_server()
        self.page, self.server, self.losing_answers = page, server, False
        page.on_message(lambda frame: server.send(frame) if self.held is None else self.held.append(frame))
        server.on_message(lambda frame: self.losing_answers or page.send(frame))

    def release(self):
        held, self.held = self.held, None
        for frame in held:
            self.server.send(frame)


def test_a_move_on_a_dying_connection_happens_at_once_or_never(join, stored):
    phone = join("mira")
    line, page = Line(phone), phone.page
    waiting, error = page.locator(".waiting-note"), page.get_by_role("alert")

    # The connection is dead before the way is known.
    line.held = []
    phone.tap(*SOUTH, around(*MIRA))
    phone.press("Move")
    expect(waiting).to_have_text("Waiting for the server…")
    expect(error).to_contain_text("did not happen")
    line.release()

    # It drops with the move unsent, and then with only the answer lost.
    for arrives in (False, True):
        phone.click(*SOUTH, around(*MIRA))
        move = page.get_by_role("button", name="Move 15 ft")
        expect(move).to_be_visible()
        line.held, line.losing_answers = None if arrives else [], True
        move.click()
        expect(waiting).to_have_text("Waiting for the server…")
        line.held = None
        line.page.close()
        if arrives:
            expect(waiting).to_have_text("That went through.")
        else:
            expect(error).to_contain_text("did not happen")
        assert tuple(stored("tokens")["mira"]["at"]) == (SOUTH if arrives else MIRA)


def test_the_buttons_hold_still_and_take_nothing_while_a_move_waits(join, stored):
    phone = join("mira")
    line, page = Line(phone), phone.page
    phone.tap(*SOUTH, around(*MIRA))
    move, cancel = (page.get_by_role("button", name=name) for name in ("Move 15 ft", "Cancel"))
    expect(move).to_be_visible()
    place, door = middle_of(cancel), phone.pixel(60, 27.5, around(*MIRA))
    line.held = []
    move.click()
    expect(page.locator(".controls").get_by_text("Waiting")).to_be_visible()
    expect(cancel).to_be_disabled()
    assert middle_of(cancel) == place
    for spot in (door, place):
        page.mouse.click(*spot)
        expect(page.get_by_role("alert")).to_contain_text("still waiting")
    assert [frame for frame in line.held if '"hide"' in frame or '"set-door"' in frame] == []
    line.release()
    expect(page.get_by_role("button", name="Hide", exact=True)).to_be_enabled()
    expect(page.get_by_role("alert")).to_be_hidden()
    assert tuple(stored("tokens")["mira"]["at"]) == SOUTH


def test_a_refused_move_leaves_working_buttons(join, gm, scene, stored):
    phone = join("mira")
    phone.tap(*SOUTH, around(*MIRA))
    expect(phone.page.get_by_role("button", name="Move 15 ft")).to_be_visible()
    gm.ask("put", scene=scene, tokens=[{"id": "mira", "conditions": ["unconscious"]}])
    phone.come_to_rest()
    phone.page.get_by_role("button", name="Move").click()
    expect(phone.page.get_by_role("alert")).to_be_visible()
    expect(phone.page.get_by_role("button", name="Cancel")).to_be_hidden()
    gm.ask("undo", scene=scene)
    phone.press("Open door")
    eventually(lambda: stored("walls")["gate"]["door"] == "open")


@pytest.mark.parametrize("step", ["undo", "redo", "reset-scene"])
def test_no_plan_outlives(gm_page, join, gm, scene, step):
    gm.ask("set-scene", scene=scene, preparing=True)
    gm.ask("set-scene", scene=scene, preparing=False)
    gm.ask("move", scene=scene, token="mira", path=[[52.5, 32.5]])
    if step == "redo":
        gm.ask("undo", scene=scene)
    phone = join("mira")
    phone.tap(*SOUTH, around(*MIRA))
    cancel = phone.page.get_by_role("button", name="Cancel")
    expect(cancel).to_be_visible()
    gm_page.click(47.5, 27.5)
    if step == "undo":  # A drag, which goes on afterwards.
        gm_page.drag((47.5, 27.5), (32.5, 27.5), drop=False)
    else:
        if step == "redo":  # A march.
            gm_page.page.keyboard.down("Shift")
            gm_page.click(*MIRA)
            gm_page.page.keyboard.up("Shift")
        gm_page.page.keyboard.press("ArrowUp")
    plan = gm_page.page.get_by_text("Esc cancels")
    expect(plan).to_be_visible()
    gm.ask(step, scene=scene)
    expect(cancel).to_be_hidden()
    expect(plan).to_be_hidden()
    gm_page.page.mouse.move(*gm_page.pixel(27.5, 27.5))
    gm_page.page.mouse.up()
    gm_page.page.keyboard.press("Enter")
    gm_page.come_to_rest()
    assert changes(gm_page) == []


def test_a_waypoint_by_a_doorway_leaves_the_door_alone(join, gm, scene, stored):
    gm.ask("remove", scene=scene, ids=["snikt", "vexil"])
    gm.ask("set-door", scene=scene, wall="gate", state="open")
    phone = join("mira", **PHONE)
    finger = Finger(phone)
    for place in [(62, 27.5), (60.5, 28), (67.5, 27.5)]:
        finger.press(*phone.pixel(*place, around(*MIRA)))
    phone.press("Move 15 ft")
    eventually(lambda: stored("tokens")["mira"]["at"] == [67.5, 27.5])
    assert changes(phone) == ["move"]


def test_a_second_click_on_a_target_while_the_answer_is_late_is_no_second_attack(gm_page):
    line = Line(gm_page)
    gm_page.click(*MIRA)
    gm_page.press("Attack")
    line.held = []
    gm_page.click(47.5, 27.5)
    gm_page.click(*SOUTH)
    eventually(lambda: gm_page.settle() or line.held)
    assert sum('"type":"attack"' in frame for frame in line.held) == 1
    line.release()
