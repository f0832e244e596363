"""A family in Debian's WebKit and Firefox. Playwright needs its own builds of those two."""

import os
import shutil
import signal
from base64 import b64decode
from contextlib import contextmanager, suppress

import pytest
import requests
from marionette_driver.marionette import Marionette
from selenium import webdriver
from selenium.webdriver.common.actions.action_builder import ActionBuilder

from questionnaires.forms import UNKNOWN
from tests.support.browser import PHONE
from tests.support.journey import NEW_MARKS, Family, posted
from tests.support.server import Service, free_port, wait_until

PATIENCE = 30
FETCH_LINK = """
return fetch(arguments[0].href)
  .then((reply) => reply.arrayBuffer())
  .then((bytes) => btoa(Array.from(new Uint8Array(bytes), (n) => String.fromCharCode(n)).join("")));
"""
MIDDLE = """
arguments[0].scrollIntoView({ block: "center" });
const { x, y, width, height } = arguments[0].getBoundingClientRect();
return [Math.round(x + width / 2), Math.round(y + height / 2)];
"""


def program(name):
    return shutil.which(name) or pytest.skip(f"needs {name}: scripts/test installs it on Debian")


class DrivenFamily(Family):
    """Subclasses say how to `visit` an address, `run` a script, `click_twice` and `photograph`."""

    def __init__(self, driver, base_url):
        self.driver, self.base_url = driver, base_url

    def evaluate(self, expression):
        return self.run(f"return {expression}")

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    @property
    def path(self):
        return self.evaluate("location.pathname")

    @property
    def text(self):
        return self.evaluate("document.querySelector('main').innerText")

    def open(self, path):
        self.visit(self.base_url + path)

    def reload(self):
        wait_until(lambda: self.evaluate("localStorage.length === 0"), "saving", PATIENCE)
        self.driver.refresh()

    @contextmanager
    def moving_on(self):
        self.evaluate(
            f"document.querySelectorAll('{NEW_MARKS}').forEach((e) => (e.dataset.left = ''))"
        )
        yield
        self.find(NEW_MARKS)

    def go_back(self):
        with self.moving_on():
            self.evaluate("history.back()")

    def click(self, selector):
        """With no pointer, since after each real tap the next is ignored for half a second."""
        self.run("arguments[0].click()", self.find(selector))

    def tap(self, selector):
        with self.moving_on():
            self.click(selector)

    def double_tap(self, selector):
        with self.moving_on():
            self.click_twice(*self.run(MIDDLE, self.find(selector)))

    def fetch(self, link):
        """By the page, since WebDriver cannot answer the dialog that saves a file."""
        return b64decode(self.run(FETCH_LINK, self.find(link)))

    def start(self, reason, home="/"):
        self.open(home)
        self.tap(f"[name=reason][value={reason}]")
        wait_until(lambda: self.path.endswith("/urgent_signs/"), "the private link", PATIENCE)

    def answer(self, step, answers):
        data = posted(step, answers)
        if UNKNOWN in data:
            return self.tap(f"button[name={UNKNOWN}], button[value={UNKNOWN}]")
        for name, value in data.items():
            control = self.find(f"[name={name}]")
            kind = control.get_property("type")
            if kind == "submit":
                return self.tap(f"[name={name}][value='{value}']")
            if kind in ("checkbox", "radio"):
                for choice in value if isinstance(value, list) else [value]:
                    self.click(f"[name={name}][value='{choice}']")
            elif kind == "select-one":
                self.run("arguments[0].value = arguments[1]", control, value)
            elif value != "":
                control.send_keys(str(value))
        return self.tap("main button.button")

    def begin_half(self, part):
        self.tap(f"#{part} > a")

    def finish(self, name=""):
        self.find("[name=name]").send_keys(name)
        self.tap("#finish button")


class WebKitFamily(DrivenFamily):
    def visit(self, address):
        self.driver.get(address)

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def click_twice(self, x, y):
        actions = ActionBuilder(self.driver, duration=0)
        actions.pointer_action.move_to_location(x, y).double_click()
        actions.perform()

    def photograph(self):
        return self.driver.get_screenshot_as_png()


class FirefoxFamily(DrivenFamily):
    def visit(self, address):
        self.driver.navigate(address)

    def run(self, script, *arguments):
        return self.driver.execute_script(script, arguments, sandbox=None)

    def click_twice(self, x, y):
        mouse = self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(x, y).click().click().perform()

    def photograph(self):
        return self.driver.screenshot(format="binary", full=False)


class WebKitDriver(Service):
    """On a virtual screen, since WebKitGTK has no headless mode."""

    def __init__(self, folder):
        port = free_port()
        self.url, self.log = f"http://127.0.0.1:{port}", folder / "webkit.log"
        self.command = [program("xvfb-run"), "-a", program("WebKitWebDriver"), f"--port={port}"]
        self.options = {"env": {**os.environ, "HOME": str(folder), "TMPDIR": str(folder)}}

    def answers(self):
        with suppress(requests.ConnectionError):
            return requests.get(f"{self.url}/status", timeout=PATIENCE).ok
        return False

    def stop(self):
        """Gently, or Xvfb leaves its lock file behind."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGTERM)
        self.process.wait()


@contextmanager
def in_webkit(folder, base_url):
    options = webdriver.WebKitGTKOptions()
    with WebKitDriver(folder) as service, webdriver.Remote(service.url, options=options) as driver:
        driver.implicitly_wait(PATIENCE)
        driver.set_window_size(**PHONE["viewport"])
        yield WebKitFamily(driver, base_url)


@contextmanager
def in_firefox(folder, base_url):
    """Over Marionette, since Debian has no geckodriver for Selenium."""
    driver = Marionette(
        port=free_port(),
        bin=program("firefox-esr"),
        headless=True,
        workspace=str(folder),
        gecko_log=str(folder / "firefox.log"),
        prefs={"network.dns.disabled": True},
    )
    try:
        driver.start_session()
        driver.timeout.implicit = PATIENCE
        driver.set_window_rect(**PHONE["viewport"])
        yield FirefoxFamily(driver, base_url)
    finally:
        driver.cleanup()
