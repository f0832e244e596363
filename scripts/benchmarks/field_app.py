"""The field app in Chromium, with the processor slowed four times and 2,000 people on her list."""

import gzip
import random
import statistics
import tempfile
from collections.abc import Iterator

from screening.fieldwork import shell
from screening.results.help_lines import installed_directory
from scripts.benchmarks.figure import Figure, seconds
from scripts.benchmarks.pages import SLOW_3G
from scripts.benchmarks.sync import queue_visits
from tests.support.answers import memory_answers
from tests.support.browser import PHONE, chromium
from tests.support.field_app import PIN, FieldApp
from tests.support.office import Office
from tests.support.server import Server
from tests.support.sync_client import SyncClient

PEOPLE, QUEUED, REPEATS = 2000, 100, 5

# Milliseconds from the action to the frame after the selector first matches.
TIME_UNTIL = """async (selector, action) => {
  const started = performance.now();
  action();
  while (!document.querySelector(selector)) await new Promise((next) => setTimeout(next));
  await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
  return performance.now() - started;
}"""
TYPE = """(name, text) => {
  const input = document.querySelector(`[name=${name}]`);
  input.value = text;
  input.dispatchEvent(new Event("input", { bubbles: true }));
}"""
NOTE_OPENING = """new MutationObserver(() => {
  if (!document.querySelector(".pin")) return;
  requestAnimationFrame(() => (window.openedAt ??= performance.now()));
}).observe(document, { childList: true, subtree: true })"""


def measure() -> Iterator[Figure]:
    yield size()
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(folder) as server,
        Office(server) as office,
        chromium() as browser,
    ):
        username = office.new_worker()
        earlier_phone = SyncClient.over_http(server.url, username)
        queue_visits(earlier_phone, PEOPLE, random.Random(1))
        earlier_phone.sync()
        app = FieldApp(browser.new_context(**PHONE).new_page(), server.url).sign_in(username)
        server.stop()
        for number in range(QUEUED):
            app.register(f"Queued {number}")
            app.screen(memory_answers(errors=number % 7, points_worse=number % 20))

        devtools = app.page.context.new_cdp_session(app.page)
        devtools.send("Emulation.setCPUThrottlingRate", {"rate": 4})
        yield from opening(app)
        yield from searching(app)
        app.lock()
        server.start()
        devtools.send("Network.enable")
        devtools.send("Network.emulateNetworkConditions", SLOW_3G)
        yield sending(app)
        if office("screenings.count()") != PEOPLE + QUEUED:
            raise RuntimeError("Not every visit was stored")


def size() -> Figure:
    """Every file that a phone keeps, with English and the largest other language, each gzipped."""
    english, *others = shell.packs(installed_directory()).values()
    script = shell.service_worker_content(installed_directory(), "").encode()
    files = [*shell.release().values(), english, max(others, key=len), script]
    kilobytes = sum(len(gzip.compress(file, compresslevel=6)) for file in files) / 1000
    return Figure("the whole field app, compressed", kilobytes, "KB", 150)


def timed(app: FieldApp, selector: str, action: str) -> float:
    return app.page.evaluate(f"({TIME_UNTIL})({selector!r}, () => {action})") / 1000


def opening(app: FieldApp) -> Iterator[Figure]:
    """With the server stopped: to the PIN screen, and from its last digit to today's list."""
    app.page.add_init_script(NOTE_OPENING)
    to_pin, to_list = [], []
    for _repeat in range(REPEATS):
        to_pin.append(app.open().page.wait_for_function("window.openedAt").json_value() / 1000)
        to_list.append(timed(app, "[data-screen=today]", f"({TYPE})('pin', '{PIN}')"))
    yield Figure("field app opens offline, median", statistics.median(to_pin), "s", 1)
    name = f"from PIN to today's list, {PEOPLE:,} people"
    yield Figure(name, statistics.median(to_list), "s", 0.5)


def searching(app: FieldApp) -> Iterator[Figure]:
    """From a tap to the list of people, and from a keystroke to the painted matches."""
    to_list = timed(app, "[data-screen=people]", "location.hash = '#/people'")
    yield Figure(f"the list of {PEOPLE:,} people opens", to_list, "s")
    app.page.wait_for_timeout(500)  # She reaches for the box.
    queries = ["k", "ka", "kal", "queued 4", "no such name", "test vil"]
    slowest = max(timed(app, ".rows", f"({TYPE})('search', '{query}')") for query in queries)
    yield Figure(f"search among {PEOPLE:,} people, slowest of six", slowest, "s", 0.1)


def sending(app: FieldApp) -> Figure:
    """Each visit is a new person and a memory check. From entering the PIN until none waits."""
    app.expect_waiting(QUEUED)
    taken = seconds(lambda: app.unlock().expect_waiting(0))
    return Figure(f"{QUEUED} queued visits sent over slow 3G", taken, "s", 10)
