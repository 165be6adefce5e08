"""A page as a person uses it, and the scene that the tests play on."""

from pathlib import Path

from playwright.sync_api import Error, Page, expect

from tests.helpers import eventually as eventually

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
LAPTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
WHOLE_SCENE = (0, 0, 120, 60)
# Where the map is, and the margins that it is fitted within.
MAP_BOX = """(map) => {
    const style = getComputedStyle(map.closest(".board"));
    const margins = ["Left", "Top", "Right", "Bottom"].map((side) => parseFloat(style[`scrollPadding${side}`]));
    return { ...map.getBoundingClientRect().toJSON(), margins };
}"""


def ambush(id):
    """Two bright rooms with a shut door between them. The party is west of it, and two goblins hide to the east."""
    goblin = {"group": "raiders", "cover": "three-quarters", "stats": {"passive": 5}}
    return {
        "id": id,
        "name": "The hall",
        "width": 120,
        "height": 60,
        "walls": [
            {"id": "north-wall", "a": [60, 0], "b": [60, 25]},
            {"id": "gate", "a": [60, 25], "b": [60, 30], "door": "closed"},
            {"id": "south-wall", "a": [60, 30], "b": [60, 50]},
            {"id": "bookcase", "a": [60, 50], "b": [60, 60], "door": "closed", "secret": True, "concealment": 30},
        ],
        "lights": [{"id": "brazier", "at": [107.5, 52.5], "bright": 5, "dim": 10}],
        "zones": [{"id": "threshold", "name": "Threshold", "polygon": [[50, 35], [60, 35], [60, 45], [50, 45]]}],
        "tokens": [
            {"id": "mira", "name": "Mira", "at": [52.5, 27.5], "group": "party", "stats": {"passive": 15}},
            {"id": "bram", "name": "Bram", "at": [47.5, 27.5], "group": "party", "stats": {"passive": 8}},
            {**goblin, "id": "snikt", "name": "Snikt", "label": "A goblin", "at": [82.5, 27.5], "hide": 12},
            {**goblin, "id": "vexil", "name": "Vexil", "label": "An archer", "at": [97.5, 27.5], "hide": 40},
        ],
        "objects": [{"id": "oubliette", "kind": "trap", "label": "A pitfall", "at": [92.5, 12.5], "concealment": 40}],
    }


def around(x, y):
    """The rectangle that a player's map first shows, with their token at this place."""
    return x - 32, y - 32, x + 32, y + 32


def pixel_in(box, x, y, framed):
    """Where a place is on screen, while the map that `MAP_BOX` gave `box` for is fitted to the rectangle `framed`."""
    west, north, east, south = framed
    left, top, right, bottom = box["margins"]
    zoom = min((box["width"] - left - right) / (east - west), (box["height"] - top - bottom) / (south - north))
    across = max(box["width"] / 2, left + (east - west) * zoom / 2)
    down = min(box["height"] / 2, box["height"] - bottom - (south - north) * zoom / 2)
    return (
        box["x"] + across + (x - (west + east) / 2) * zoom,
        box["y"] + down + (y - (north + south) / 2) * zoom,
    )


def new_tab(browser, **device):
    """One on a device of its own, which is a laptop unless this says otherwise."""
    context = browser.new_context(**(device or LAPTOP), reduced_motion="reduce")
    context.add_init_script(path=Path(__file__).with_name("rest.js"))
    tab = context.new_page()
    tab.set_default_timeout(15_000)
    return tab


class Screen:
    """A link in a tab. It keeps the frames that it got or sent, the page's faults and, if asked, its requests."""

    def __init__(self, page, link, keep_requests=False):
        self.page = page
        self.frames, self.sent, self.faults = [], [], []
        self._listeners = {
            "websocket": self._tap,
            "pageerror": lambda error: self.faults.append(error.stack),
            "console": lambda line: "Content Security" in line.text and self.faults.append(line.text),
        }
        if keep_requests:
            self.requests = []
            self._listeners["request"] = lambda request: self.requests.append(request)
        for event, listener in self._listeners.items():
            page.on(event, listener)
        self.page.goto(link)
        self.map = self.page.get_by_role("application")
        self.dialog = self.page.get_by_role("dialog").last
        self.inspector = self.page.get_by_role("region", name="Selection")
        self.advice = self.page.locator(".advice")
        self.log = self.page.get_by_role("log")

    def _tap(self, socket):
        socket.on("framesent", lambda frame: self.sent.append(frame))
        socket.on("framereceived", lambda frame: self.frames.append(frame))

    def stop_listening(self):
        for event, listener in self._listeners.items():
            Page.remove_listener(self.page, event, listener)

    def reload_with(self, script):
        """Load the page again, with a script that runs first this once."""
        with Page.add_init_script(self.page, script):
            self.page.reload()

    def ready(self):
        """Wait for the map to be drawn. `expect` would look for it ever less often, and find it late."""
        try:
            self.page.evaluate("becomeReady()")
        except Error as error:
            if "navigation" not in error.message:
                raise
            return self.ready()
        return self

    def come_to_rest(self):
        """Wait until the page has had every answer, and has drawn it."""
        self.page.evaluate("comeToRest()")

    def settle(self):
        """Let three frames pass, for what the page has not asked for: news, a picture or another size."""
        self.page.evaluate("async () => { for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame); }")

    def press(self, name, within=None):
        (within or self.page).get_by_role("button", name=name, exact=True).click()

    def tab(self, name):
        self.page.get_by_role("tab", name=name).click()

    def fill(self, label, text, within=None):
        field = (within or self.dialog).get_by_label(label, exact=True)
        field.fill(text)
        field.blur()

    def choose(self, label, option, within=None):
        (within or self.dialog).get_by_label(label, exact=True).select_option(label=option)
        self.come_to_rest()  # A choice may bring other fields.

    def pixel(self, x, y, framed=WHOLE_SCENE):
        return pixel_in(self.map.evaluate(MAP_BOX), x, y, framed)

    def uncovered(self):
        """A dialog closes only when its answer comes, which may be after a test has seen the change on the server."""
        expect(self.page.locator("dialog:modal")).to_have_count(0)

    def click(self, x, y, framed=WHOLE_SCENE, **options):
        self.uncovered()
        self.page.mouse.click(*self.pixel(x, y, framed), **options)
        self.come_to_rest()

    def tap(self, x, y, framed):
        self.uncovered()
        self.page.touchscreen.tap(*self.pixel(x, y, framed))
        self.come_to_rest()

    def drag(self, start, *places, framed=WHOLE_SCENE, drop=True):
        self.uncovered()
        self.page.mouse.move(*self.pixel(*start, framed))
        self.page.mouse.down()
        for place in places:
            self.page.mouse.move(*self.pixel(*place, framed), steps=6)
        if drop:
            self.page.mouse.up()

    def ground(self, x, y, framed=WHOLE_SCENE):
        """The red, green, blue and alpha of the ground at a place."""
        return self.colour(self.page.locator("canvas").first, self.pixel(x, y, framed))

    def colour(self, canvas, pixel):
        self.settle()
        return canvas.evaluate(
            """(canvas, [x, y]) => {
                const { left, top } = canvas.getBoundingClientRect();
                return [...canvas.getContext("2d").getImageData(x - left, y - top, 1, 1).data];
            }""",
            pixel,
        )

    def drop(self, name, data, type="", at=(400, 300)):
        """Drop a file on the page, as from the desktop."""
        self.drop_all([(name, data, type)], at)

    def drop_all(self, files, at=(400, 300)):
        """Drop several at once, each a name, its bytes and its media type."""
        self.page.evaluate(
            """([files, [clientX, clientY]]) => {
                const dataTransfer = new DataTransfer();
                for (const [name, bytes, type] of files)
                    dataTransfer.items.add(new File([new Uint8Array(bytes)], name, { type }));
                const event = new DragEvent("drop", { dataTransfer, clientX, clientY, bubbles: true });
                document.elementFromPoint(clientX, clientY).dispatchEvent(event);
            }""",
            [[[name, list(data), type] for name, data, type in files], at],
        )
