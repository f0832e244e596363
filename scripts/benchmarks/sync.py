"""Visits through sync, from many phones at once."""

import random
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from scripts.benchmarks.figure import Figure, seconds
from tests.support.answers import memory_answers
from tests.support.office import Office
from tests.support.server import Server
from tests.support.sync_client import SyncClient

PHONES = 50
# The visits in one sync, and how often each phone syncs.
A_DAY, ONE_BY_ONE = (12, 4), (1, 10)
# Visits a second, by the visits in one sync.
BUDGETS = {1: 100, 12: 400}


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server:
        yield from on_server(server, [A_DAY, ONE_BY_ONE])


def on_server(server: Server, loads: list[tuple[int, int]]) -> Iterator[Figure]:
    with Office(server) as office:
        office.new_worker()
        usernames = office(f"[colleague(site).username for _ in range({PHONES})]")
        phones = [SyncClient.over_http(server.url, username) for username in usernames]
        for visits_a_sync, syncs in loads:
            yield throughput(phones, office, visits_a_sync, syncs)


def queue_visits(phone: SyncClient, count: int, draw: random.Random) -> None:
    """Each registers someone new and gives them the memory check. A fifth are referred."""
    for _visit in range(count):
        name = "".join(draw.choices("abdeghiklmnoprstuv", k=12)).title()
        visit = phone.visit(name, memory_answers(draw.randint(0, 6), draw.randint(0, 20)))
        if draw.random() < 0.2:
            phone.refer(visit)


def throughput(phones: list[SyncClient], office: Office, visits_a_sync: int, syncs: int) -> Figure:
    """
    50 phones of one village sync at once, both ways. Visits stored, as
    counted in the database, over the wall time. The clients share the machine with the server.
    """
    draw, before, taken = random.Random(visits_a_sync), office("screenings.count()"), 0.0
    with ThreadPoolExecutor(len(phones)) as pool:
        for _sync in range(syncs):
            for phone in phones:
                queue_visits(phone, visits_a_sync, draw)
            taken += seconds(lambda: list(pool.map(SyncClient.sync, phones)))
    stored = office("screenings.count()") - before
    if stored != len(phones) * visits_a_sync * syncs:
        raise RuntimeError(f"Only {stored} visits were stored")
    what = f"visits scored and stored through sync, {len(phones)} phones, {visits_a_sync} a sync"
    return Figure(what, stored / taken, "visits/s", BUDGETS[visits_a_sync], higher_is_better=True)
