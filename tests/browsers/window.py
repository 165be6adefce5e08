"""A browser's window as a person uses it, through WebDriver. Names are regular expressions, matched whole."""

from pathlib import Path

from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.support.select import Select

from tests.page.screens import MAP_BOX, eventually, pixel_in

HELPERS = Path(__file__).with_name("helpers.js").read_text(encoding="utf-8")
PATIENCE = 40


class Window:
    def __init__(self, driver, link, phone=False):
        driver.switch_to.new_window("window")
        self._driver, self._handle = driver, driver.current_window_handle
        firefox = driver.name == "firefox"
        # WebKitGTK's driver has no fingers, and its window is never narrower than about 450 pixels.
        self._pointer = "touch" if phone and firefox else "mouse"
        width, height = (390, 800) if phone else (1366, 768)
        if firefox:
            driver.browsing_context.set_viewport(context=self._handle, viewport={"width": width, "height": height})
        else:
            driver.set_window_size(width, height)
        driver.get(link)
        self.run(HELPERS)

    @property
    def driver(self):
        """The browser's driver, turned to this window."""
        if self._driver.current_window_handle != self._handle:
            self._driver.switch_to.window(self._handle)
        return self._driver

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def reload(self):
        self.driver.refresh()
        self.run(HELPERS)

    def close(self):
        """Gives the page's uncaught errors and breaches of the content security policy."""
        faults = self.run("return sessionStorage.getItem('faults') ?? ''")
        self.driver.close()
        self._driver.switch_to.window(self._driver.window_handles[0])
        return faults.splitlines()

    def settle(self):
        """Let the page lay itself out and then draw."""
        self.driver.execute_async_script("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")

    def until(self, check, wanted="it"):
        try:
            return eventually(check, PATIENCE)
        except AssertionError:
            raise AssertionError(f"Waited for {wanted}. The page says:\n{self.text('page')}") from None

    def look_for(self, role, name=".*"):
        return self.run("return findByRole(...arguments)", role, name)

    def find(self, role, name=".*"):
        return self.until(lambda: self.look_for(role, name), f"the {role} “{name}”")

    def text(self, role, name=".*"):
        return self.run("return findByRole(...arguments)?.innerText ?? ''", role, name)

    def reads(self, text, role="page", name=".*"):
        self.until(lambda: text in self.text(role, name), f"“{text}”")

    def point(self, start, *path):
        """Press at a pixel, move through any others, and let go."""
        actions = ActionBuilder(self.driver, mouse=PointerInput(self._pointer, self._pointer), duration=0)
        actions.pointer_action.move_to_location(*map(round, start)).pointer_down()
        for pixel in path:
            actions.pointer_action.move_to_location(*map(round, pixel))
        actions.pointer_action.pointer_up()
        actions.perform()
        self.settle()

    def press(self, name, role="button"):
        """Click or tap the middle of a control, once it has stopped moving."""
        script = """const element = findByRole(...arguments);
            element?.scrollIntoView({ block: "nearest" });
            const box = element?.getBoundingClientRect();
            const middle = box && [box.x + box.width / 2, box.y + box.height / 2];
            return box && element.contains(document.elementFromPoint(...middle)) && middle"""

        def at_rest():
            middle = self.run(script, role, name)
            self.settle()
            return middle == self.run(script, role, name) and middle

        self.point(self.until(at_rest, f"the {role} “{name}”, with nothing over it"))

    def type(self, keys, control=False):
        actions = ActionChains(self.driver)
        if control:
            actions.key_down(Keys.CONTROL).send_keys(keys).key_up(Keys.CONTROL).perform()
        else:
            actions.send_keys(keys).perform()
        self.settle()

    def fill(self, label, text):
        self.press(label, "field")
        self.type("a", control=True)
        self.type(text)

    def choose(self, label, option):
        Select(self.find("field", label)).select_by_visible_text(option)
        self.settle()

    def give_file(self, path):
        """Answer the file chooser that the page has asked for."""
        self.driver.find_element("css selector", "input[type=file]").send_keys(str(path))

    def pixel(self, place, framed):
        box = self.run(f"return ({MAP_BOX})(arguments[0])", self.find("application"))
        return pixel_in(box, *place, framed)

    def touch(self, *places, framed):
        """Click or tap at a place on the map, or drag through several."""
        self.point(*(self.pixel(place, framed) for place in places))

    def ground(self, place, framed):
        """The red, green, blue and alpha of the ground at a place."""
        script = """const canvas = document.querySelector("canvas"), { left, top } = canvas.getBoundingClientRect();
            return [...canvas.getContext("2d").getImageData(arguments[0] - left, arguments[1] - top, 1, 1).data]"""
        return self.run(script, *self.pixel(place, framed))
