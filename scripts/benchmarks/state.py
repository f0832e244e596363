"""The console at a state's size."""

from collections.abc import Iterator
from dataclasses import replace

from scripts.benchmarks import clinic, reports, staff_pages
from scripts.benchmarks.demo_data import demo_server, password
from scripts.benchmarks.figure import Figure
from tests.support.data_desk import RemoteDesk

SCREENINGS, DATABASE = 1_000_000, "PostgreSQL"


def measure() -> Iterator[Figure]:
    with demo_server(SCREENINGS, DATABASE) as server:
        secret, where = password(SCREENINGS, DATABASE), f"{SCREENINGS:,} screenings, {DATABASE}"
        yield from staff_pages.figures(server, secret, where, budget=200)
        yield from clinic.figures(server, secret, where, budget=200)
        desk = RemoteDesk(server, "demo-admin", secret)
        yield replace(reports.dashboard(desk, where), budget=1)
        yield replace(reports.accuracy_page(server, desk, where), budget=200)
        yield from reports.export(server, desk, f"CSV export of a fifth of {where}", site=1)
