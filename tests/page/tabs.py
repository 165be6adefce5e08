"""Tabs that one test after another uses. One that has the scripts cached opens the page in a third of the time."""

from collections import defaultdict
from contextlib import contextmanager

from playwright.sync_api import Page

from tests.page.screens import new_tab

# All that a test may do with a tab that is to be used again. Nothing here outlasts `Tabs.give_back` and `Tabs.opening`.
_PASSING = (
    *("get_by_", "locator", "evaluate", "content", "url", "title", "screenshot", "expect_", "wait_for_"),
    *("goto", "reload", "keyboard", "mouse", "touchscreen", "viewport_size", "set_viewport_size", "_"),
)


class _Lent(Page):
    """It notes any other use, such as a clock, a route, a listener or a second tab."""

    _altered = False

    def __getattribute__(self, name):
        if not name.startswith(_PASSING):
            self._altered = True
        return super().__getattribute__(name)


class Tabs:
    """Each is alone in its context, as on a device of its own."""

    def __init__(self, browser):
        self._browser, self._idle, self._devices = browser, defaultdict(list), {}

    def take(self, device):
        idle = self._idle[repr(device)]
        tab = idle.pop() if idle else new_tab(self._browser, **device)
        self._devices[tab] = repr(device), tab.viewport_size
        return tab

    @contextmanager
    def opening(self, tab):
        """The page that is opened within this finds nothing stored. After it, the tab is the test's."""
        with tab.add_init_script("localStorage.clear(), sessionStorage.clear()"):
            yield
        tab.__class__ = _Lent

    def give_back(self, tab):
        (device, size), altered = self._devices.pop(tab), getattr(tab, "_altered", True)
        tab.__class__ = Page
        if altered:
            tab.context.close()
            return
        tab.goto("about:blank")
        if tab.viewport_size != size:
            tab.set_viewport_size(size)
        for key in ("Shift", "Alt", "Control", "Meta", "Space"):
            tab.keyboard.up(key)
        tab.mouse.up()
        tab.mouse.move(0, 0)
        self._idle[device].append(tab)
