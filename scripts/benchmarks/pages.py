"""The family's pages and PDFs, in Chromium and over HTTP, on the default set-up."""

import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings

from scripts.benchmarks.figure import Figure, p95, seconds
from tests.support.answers import future_answers, memory_answers, risk_answers
from tests.support.browser import PHONE, chromium
from tests.support.journey import PhoneFamily, RemoteFamily
from tests.support.server import Server

SLOW_3G = {"offline": False, "latency": 400, "downloadThroughput": 50e3, "uploadThroughput": 50e3}
REPEATS = 9
# When the page had all arrived and was first drawn, in seconds since it was asked for.
READY = """async () => {
    const painted = () => performance.getEntriesByName("first-contentful-paint")[0];
    while (!painted()) await new Promise(requestAnimationFrame);
    const parsed = performance.getEntriesByType("navigation")[0].domInteractive;
    return Math.max(parsed, painted().startTime) / 1000;
}"""
LOADED = "performance.getEntriesByType('navigation')[0].loadEventStart / 1000"
# Seconds from a tap until the frame that shows the next screen has been drawn.
TAP_UNTIL_PAINTED = """async (target) => {
    const [heading, started] = [document.querySelector("main h1"), performance.now()];
    target.click();
    do await new Promise(requestAnimationFrame);
    while (heading.isConnected);
    await new Promise((resolve) => setTimeout(resolve));
    return (performance.now() - started) / 1000;
}"""


def at_last_tap(server: Server, form: str, number: int) -> RemoteFamily:
    """A family on its check-your-answers page. No two have the same answers."""
    family = RemoteFamily(server.url)
    answers = {
        "memory": memory_answers(number % 8, 3 * number, age=70 + number),
        "risk": risk_answers(age=70 + number, medications=number, depression=number % 2),
        "future": future_answers(age=60 + number, stroke=number % 2),
    }[form]
    family.start("changes")
    family.open(f"{family.link}{form}/")
    family.answer_all(answers)
    if form == "memory":
        family.do_half("orientation", answers)
        family.do_half("informant", answers)
    return family


@contextmanager
def on_a_phone(
    browser: Any, *, slow: bool, scripts: bool = True
) -> Iterator[tuple[Any, list[int]]]:
    """A page with an empty cache, and the bytes on the wire of each of its replies."""
    with browser.new_context(**PHONE, java_script_enabled=scripts) as context:
        page, sizes = context.new_page(), list[int]()
        network = context.new_cdp_session(page)
        network.send("Network.enable")
        network.on("Network.loadingFinished", lambda done: sizes.append(done["encodedDataLength"]))
        if slow:
            network.send("Network.emulateNetworkConditions", SLOW_3G)
        yield page, sizes


def first_page(browser: Any, server: Server) -> Iterator[Figure]:
    with on_a_phone(browser, slow=False) as (page, sizes):
        page.goto(server.url, wait_until="networkidle")
    yield Figure("first page, with all that it loads", sum(sizes) / 1000, "KB", 20)
    waits = []
    for _ in range(3):
        with on_a_phone(browser, slow=True) as (page, _sizes):
            page.goto(server.url)
            waits.append(page.evaluate(READY))
    yield Figure("first page usable on slow 3G", statistics.median(waits), "s", 1.0)


class TimedFamily(PhoneFamily):
    """Reads each screen for a while, then notes how long its tap takes to bring the next."""

    def __init__(self, page: Any, base_url: str, reading: float, *, scripts: bool) -> None:
        super().__init__(page, base_url)
        self.reading, self.scripts, self.shown_at = reading, scripts, 0.0
        self.waits: list[float] = []

    def open(self, path: str) -> None:
        self.page.goto(self.base_url + path, wait_until="commit")
        self.note(self.page.evaluate(READY) if self.scripts else self.loaded())

    def loaded(self) -> float:
        self.page.wait_for_load_state()
        return self.page.evaluate(LOADED)

    def note(self, wait: float) -> None:
        self.waits.append(wait)
        self.shown_at = time.monotonic()

    def tap(self, selector: str) -> None:
        time.sleep(max(0, self.shown_at + self.reading - time.monotonic()))
        target = self.page.locator(selector).first
        if self.scripts:
            return self.note(target.evaluate(TAP_UNTIL_PAINTED))
        with self.page.expect_navigation():
            target.dispatch_event("click")
        return self.note(self.loaded())


def whole_check(browser: Any, server: Server) -> Iterator[Figure]:
    """From asking for the home page to the painted result."""
    for scripts in (True, False):
        with on_a_phone(browser, slow=True, scripts=scripts) as (page, sizes):
            family = TimedFamily(page, server.url, reading=1, scripts=scripts)
            family.memory_check(memory_answers(4, 11, age=77, onset="months"))
            assert page.locator("svg.bar").count()
        what = f"a whole check on slow 3G, scripts {'on' if scripts else 'off'}"
        yield Figure(f"{what}: all waiting", sum(family.waits), "s", 3.0 if scripts else None)
        yield Figure(f"{what}: bytes", sum(sizes) / 1000, "KB", 90 if scripts else None)
        if scripts:
            yield Figure(
                "tap to the next question on slow 3G, p95", p95(family.waits[1:-1]), "s", 0.05
            )


def results(browser: Any, server: Server, form: str) -> Iterator[Figure]:
    """Medians of nine families: from the last tap to the painted chart, and fetching the PDF."""
    families = [at_last_tap(server, form, number) for number in range(REPEATS)]
    waits = []
    with browser.new_context(**PHONE) as context:
        page = context.new_page()
        for family in families:
            page.goto(server.url + family.path)
            page.wait_for_load_state("networkidle")
            waits.append(page.locator("#finish button").evaluate(TAP_UNTIL_PAINTED))
            assert page.locator("svg.bar").count()
    yield Figure(f"last tap to chart, {form}", statistics.median(waits), "s", 0.15)
    waits = [seconds(family.pdf) for family in families]
    yield Figure(f"PDF, {form}", statistics.median(waits), "s", 0.25)


def fullest_report(server: Server) -> Iterator[Figure]:
    """All four forms in one report, in each language."""
    family = at_last_tap(server, "memory", 2)
    family.finish()
    for form, answers in (("risk", risk_answers()), ("future", future_answers()), ("plan", {})):
        family.fill(form, answers)
    for language, _ in settings.LANGUAGES:
        family.session.headers["Accept-Language"] = language
        waits = [seconds(family.pdf) for _ in range(REPEATS)]
        yield Figure(f"PDF, all four forms, `{language}`", statistics.median(waits), "s", 0.25)


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server, chromium() as browser:
        yield from first_page(browser, server)
        yield from whole_check(browser, server)
        for form in ("memory", "risk", "future"):
            yield from results(browser, server, form)
        yield from fullest_report(server)
