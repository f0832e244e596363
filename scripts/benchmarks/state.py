"""The console at a state's size."""

from collections.abc import Iterator
from dataclasses import replace

from scripts.benchmarks import reports, staff_pages
from scripts.benchmarks.demo_data import demo_server, password
from scripts.benchmarks.figure import Figure
from tests.support.data_desk import RemoteDesk

SCREENINGS, DATABASE = 1_000_000, "PostgreSQL"


def measure() -> Iterator[Figure]:
    with demo_server(SCREENINGS, DATABASE) as server:
        secret, where = password(SCREENINGS, DATABASE), f"{SCREENINGS:,} screenings, {DATABASE}"
        yield from staff_pages.figures(server, secret, where, budget=200)
        dashboard = reports.dashboard(RemoteDesk(server, "demo-admin", secret), where)
        yield replace(dashboard, budget=1)
