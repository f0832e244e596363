"""The dashboard, exports and imports, through the real server and its job process."""

import re
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta
from functools import partial
from random import Random
from typing import Any

import psutil

from screening.demo.answers import invent
from screening.reporting.dashboard.page import CHARTS
from scripts.benchmarks.demo_data import DISTRICT, demo_server, password
from scripts.benchmarks.figure import Figure, p95, seconds
from scripts.benchmarks.staff_pages import BUDGET_MS
from tests.support.data_desk import Page, RemoteDesk
from tests.support.server import Server
from tests.support.spreadsheets import csv_bytes, lines_of
from tests.support.sync_client import SyncClient

SMALL = 20_000
IMPORTED_ROWS = 20_000
SYLLABLES = [first + second for first in "bdgjklmnprst" for second in "aiu"]
DASHBOARDS = ["?site=1", "?form=memory&date_from=2001-01-01", *(f"{chart}/" for chart in CHARTS)]
# At the larger size. The smaller shows whether memory stays flat.
EXPORT_SECONDS = {"csv": 10, "xlsx": 40, "fhir": 60}
# `demo` examines only the referred, which is too little to correct by.
EXAMINE_A_SAMPLE = """
from screening.accuracy.study import Study
from screening.records import services
admin = Account.objects.get(username="demo-admin")
others = Study(Site.objects.get(pk=1)).firsts.filter(is_referred=False).order_by("-taken_on")
for advice in ("follow_up", "no_signs"):
    for number, check in enumerate(others.filter(advice=advice)[:200]):
        found = "none" if number % 20 else "dementia"
        services.record_finding(person=check.person, finding=found, signed=True, actor=admin)
"""


def meanwhile(work: Callable[[], Page], probe: Callable[[], Any]) -> tuple[Page, float, list[Any]]:
    """The work's last page, its seconds, and what `probe` gave five times a second until then."""
    started, samples = time.perf_counter(), []
    with ThreadPoolExecutor(1) as pool:
        timed = pool.submit(lambda: (work(), time.perf_counter() - started))
        while not timed.done():
            samples.append(probe())
            time.sleep(0.2)
        return *timed.result(), samples


def dashboard(desk: RemoteDesk, where: str) -> Figure:
    """The slowest p95 of a site's view, a form's, and each chart's, 20 times warm."""

    def fetch(query: str) -> None:
        if b'id="funnel"' not in desk.get(f"/staff/dashboard/{query}").content:
            raise RuntimeError(f"The dashboard {query} shows no figures.")

    times = [[seconds(partial(fetch, query)) for _ in range(21)][1:] for query in DASHBOARDS]
    return Figure(f"dashboard, {where}, p95", max(map(p95, times)), "s", 0.5)


def export(
    server: Server, desk: RemoteDesk, what: str, budget: float | None = None, **choices: Any
) -> Iterator[Figure]:
    """
    From pressing the button until the files are offered. Memory is the most that any one of the
    server's processes grew by meanwhile.
    """
    processes = psutil.Process(server.process.pid).children(recursive=True)

    def sizes() -> list[int]:
        return [process.memory_info().rss for process in processes]

    before = sizes()
    page, taken, samples = meanwhile(partial(desk.export, **choices), sizes)
    if not page.downloads:
        raise RuntimeError(page.text)
    growth = max(now - then for each in samples for now, then in zip(each, before, strict=True))
    yield Figure(what, taken, "s", budget)
    yield Figure(f"{what}: memory added", growth / 1e6, "MB")


def paper_form(random: Random, number: int) -> dict[str, Any]:
    about = {"age": random.randrange(60, 95), "sex": "f", "education_years": number % 13}
    return invent(random, "memory", about, decline=0.9 * random.random() ** 4)


def paper_forms() -> bytes:
    """The file by which the import's budget was set."""
    random, rows = Random(7), []
    for number in range(IMPORTED_ROWS):
        person = {"name": f"Paper Example {number}", "village": "Demo village 1"}
        day = f"{1 + number % 28}/02/2026"
        rows.append({**person, "taken_on": day, **paper_form(random, number)})
    return csv_bytes(lines_of(rows))


def full_register() -> bytes:
    """More to match by, and many names that sound alike."""
    random, rows = Random(8), []
    words = ["".join(random.choices(SYLLABLES, k=3)).title() for _ in range(1500)]
    for number in range(IMPORTED_ROWS):
        person = {
            "person_id": number + 1,
            **{column: " ".join(random.choices(words, k=2)) for column in ("name", "household")},
            "phone": f"555{random.randrange(10**7):07}",
            "village": f"Demo village {1 + number % 3}",
            "taken_on": date(2026, 1, 1) + timedelta(180 * number // IMPORTED_ROWS),
        }
        rows.append(person | paper_form(random, number))
    return csv_bytes(lines_of(rows))


def importing(desk: RemoteDesk, phone: SyncClient, file: bytes, what: str) -> Iterator[Figure]:
    """
    A CSV of memory checks, each of a new person: upload, preview and import together. Meanwhile a
    phone syncs one visit after another, to show how long an import can keep it waiting.
    """

    def sync_a_visit() -> float:
        phone.visit()
        return seconds(phone.sync)

    page, taken, waits = meanwhile(
        lambda: desk.preview(file, 1, dates="day").confirm(), sync_a_visit
    )
    if f"{IMPORTED_ROWS:,} New screenings" not in page.text:
        raise RuntimeError(page.text)
    yield Figure(f"import of {IMPORTED_ROWS:,} rows {what}", taken, "s", 10)
    yield Figure(f"slowest sync during that import {what}", max(waits), "s")


def monthly_report(desk: RemoteDesk, where: str) -> Figure:
    """Last month at every site, exact, from pressing the button."""
    month = re.findall(r'value="([\d-]+)" selected', desk.page("/staff/monthly-report/").html)[0]
    page, taken, _ = meanwhile(
        partial(desk.run, "/staff/monthly-report/", month=month, version="exact"), int
    )
    if not page.downloads:
        raise RuntimeError(page.text)
    return Figure(f"monthly report, {where}", taken, "s")


def accuracy_page(server: Server, desk: RemoteDesk, where: str) -> Figure:
    """Over all of one site's checks, a fifth of the whole, with every corrected figure."""

    def fetch() -> None:
        if b'id="bands"' not in desk.get("/staff/accuracy/1/").content:
            raise RuntimeError("The accuracy page shows no corrected figures.")

    server.python(EXAMINE_A_SAMPLE)
    times = [seconds(fetch) for _ in range(21)][1:]
    return Figure(f"accuracy page, {where}, p95", 1000 * p95(times), "ms", BUDGET_MS)


def exports(server: Server, desk: RemoteDesk, size: int) -> Iterator[Figure]:
    where = f"{size:,} screenings"
    budgets = EXPORT_SECONDS if size == DISTRICT else dict.fromkeys(EXPORT_SECONDS)
    for kind, budget in budgets.items():
        yield from export(server, desk, f"{kind.upper()} export, {where}", budget, kind=kind)
    unidentified = f"unidentified CSV export, {where}"
    yield from export(server, desk, unidentified, budgets["csv"], identified=False)


def measure() -> Iterator[Figure]:
    """On `demo` databases, as an admin over loopback, with `serve`'s own job process."""
    for size in (SMALL, DISTRICT):
        with demo_server(size) as server:
            secret, where = password(size), f"{size:,} screenings"
            desk = RemoteDesk(server, "demo-admin", secret)
            if size == DISTRICT:
                yield dashboard(desk, where)
                yield accuracy_page(server, desk, where)
                yield monthly_report(desk, where)
            yield from exports(server, desk, size)
            phone = SyncClient.over_http(server.url, "demo-worker-2", secret)
            yield from importing(desk, phone, paper_forms(), f"into {where}")
            if size == SMALL:
                what = "with numbers, phones and households, after those"
                yield from importing(desk, phone, full_register(), what)
