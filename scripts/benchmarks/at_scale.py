"""The family's result, the API and sync again, beside 200,000 stored screenings."""

from collections.abc import Iterator
from dataclasses import replace

from scripts.benchmarks import pages, scoring, sync
from scripts.benchmarks.demo_data import DISTRICT, demo_server
from scripts.benchmarks.figure import Figure
from tests.support.browser import chromium


def measure() -> Iterator[Figure]:
    with demo_server(DISTRICT) as server:
        with chromium() as browser:
            figures = list(pages.results(browser, server, "memory"))
        figures += [scoring.score_api("memory", server), *sync.on_server(server, [sync.A_DAY])]
    for figure in figures:
        yield replace(figure, what=f"{figure.what}, {DISTRICT:,} screenings")
