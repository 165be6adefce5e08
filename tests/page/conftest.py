"""A real browser, pointed at a real server."""

import itertools
from contextlib import ExitStack, contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.needs import quick_chromium
from tests.page.screens import PHONE, QUIET, Screen, ambush, new_tab
from tests.page.tabs import Tabs
from tests.server.harness import Server

SHORT_LIVED = "--js-flags=--no-maglev"  # A test's page is gone before that compiler has paid for itself.

_numbers = itertools.count(1)


@pytest.fixture(scope="package")
def browser():
    """Ends with the folder, since Playwright's event loop would be in the way of other folders' async tests."""
    path = quick_chromium()
    expect.set_options(timeout=15_000)
    with sync_playwright() as playwright:
        running = playwright.chromium.launch(executable_path=path, args=[*QUIET, SHORT_LIVED])
        yield running
        running.close()


@pytest.fixture(scope="package")
def tabs(browser):
    return Tabs(browser)


@pytest.fixture(scope="package")
def serving(tmp_path_factory):
    """Runs a server on the port of one that has ended, if it can, so that what the tabs have cached still counts."""
    ports = []

    @contextmanager
    def serve(*args, **options):
        running = Server(tmp_path_factory.mktemp("server"), *args, **options)
        running.port = ports.pop() if ports else 0
        try:
            running.start()
        except AssertionError:  # Another program may have taken the port meanwhile.
            running.port = 0
            running.start()
        yield running
        running.close()
        ports.append(running.port)

    return serve


@pytest.fixture(scope="module")
def server(serving):
    with serving() as running:
        yield running


@pytest.fixture
def start_server(serving):
    with ExitStack() as started:
        yield lambda *args, **options: started.enter_context(serving(*args, **options))


@pytest.fixture
def visit(browser, tabs, request):
    """Opens a link on a device of its own. The test fails if any page threw or broke the content security policy."""
    screens, first_visit = [], bool(request.node.get_closest_marker("first_visit"))

    def open_link(link, **device):
        tab = new_tab(browser, **device) if first_visit else tabs.take(device)
        request.addfinalizer(lambda: tab.context.close() if first_visit else tabs.give_back(tab))
        with tabs.opening(tab):
            screens.append(screen := Screen(tab, link, keep_requests=first_visit))
        request.addfinalizer(screen.stop_listening)
        return screen

    yield open_link
    assert [fault for screen in screens for fault in screen.faults] == []


@pytest.fixture
def scene(gm):
    """The id of a fresh ambush, which is the server's only scene."""
    for entry in gm.ask("list-scenes")["scenes"]:
        gm.ask("delete-scene", scene=entry["id"])
    for seat in gm.ask("list-seats")["seats"]:
        if seat["role"] != "gm":
            gm.ask("delete-seat", name=seat["name"])
    return gm.ask("create-scene", document=ambush(f"hall{next(_numbers)}"))["scene"]


@pytest.fixture
def gm_page(visit, server, scene):
    """The GM's screen, showing the ambush."""
    return visit(server.link).ready()


@pytest.fixture
def join(visit, server, gm, scene):
    """Seats a player with a token, and opens their phone."""

    def seat(token, **device):
        key = gm.ask("create-seat", name=f"seat-{token}", role="player", scene=scene, tokens=[token])["key"]
        return visit(f"{server.http}/#key={key}", **(device or PHONE)).ready()

    return seat


@pytest.fixture
def stored(gm, scene):
    """One of the scene's lists as the server has it now, by id."""
    return lambda kind: {thing["id"]: thing for thing in gm.ask("export-scene", scene=scene)["document"][kind]}
