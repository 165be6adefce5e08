"""A mouse and a finger whose presses are doubles or not as the test says, however slow the machine is."""

import json
import time

from companion.server.access import REPEATABLE


def changes(screen):
    """The types of the commands that the page has sent, other than those that only read."""
    return [kind for frame in screen.sent if (kind := json.loads(frame)["type"]) not in REPEATABLE]


def middle_of(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


class Mouse:
    def __init__(self, screen):
        self.screen = screen

    def press(self, x, y, second=False):
        mouse = self.screen.page.mouse
        if not second:
            mouse.move(x, y)
        mouse.down(click_count=1 + second)
        mouse.up(click_count=1 + second)

    def double(self, x, y):
        """The worst case: the page has changed under the pointer by the time of the second half."""
        for second in (False, True):
            self.press(x, y, second)
            self.screen.come_to_rest()


class Finger(Mouse):
    """Its touches carry times of their own."""

    def __init__(self, screen):
        super().__init__(screen)
        self._device = screen.page.context.new_cdp_session(screen.page)
        self._time = 0

    def touch(self, kind, *points, after=0.02):
        self._time += after
        touches = [{"x": x, "y": y} for x, y in points]
        self._device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches, "timestamp": self._time})

    def down(self, x, y):
        self._time = max(self._time + 0.6, time.time())
        self.touch("touchStart", (x, y))

    def press(self, x, y, second=False):
        if second:
            self.touch("touchStart", (x + 2, y - 1), after=0.15)
        else:
            self.down(x, y)
        self.touch("touchEnd")
