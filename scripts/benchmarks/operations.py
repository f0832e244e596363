"""Starting, memory, slow clients, a burst of PDFs, and backing up and restoring."""

import json
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import psutil
import requests

from scripts.benchmarks.demo_data import DISTRICT, demo_server
from scripts.benchmarks.figure import Figure, p95, seconds
from tests.support import slow_clients
from tests.support.answers import memory_answers
from tests.support.caddy import Caddy
from tests.support.journey import RemoteFamily, complete_memory_check
from tests.support.programme import fill
from tests.support.server import Server, free_port
from tests.support.sync_client import SYNC, SyncClient

PDF_CLIENTS = 20
STALLED = 100
SLOW_BYTES_A_SECOND = 2000


def starting_and_burst(folder: Path) -> Iterator[Figure]:
    """From launch to /healthz, on a migrated database. Then 200 views of a question page while
    20 clients ask for a PDF without pause, waiting only as long as a refusal tells them to."""
    server = Server(folder)
    server.manage("migrate")
    started = time.perf_counter()
    with server:
        yield Figure("`serve`, from launch to first answer", time.perf_counter() - started, "s")
        family, ended = complete_memory_check(server.url), threading.Event()

        def fetch_pdfs() -> None:
            while not ended.is_set():
                reply = requests.get(f"{server.url}{family.link}report.pdf")
                ended.wait(int(reply.headers.get("Retry-After", 0)))

        clients = [threading.Thread(target=fetch_pdfs) for _ in range(PDF_CLIENTS)]
        for client in clients:
            client.start()
        try:
            view = partial(family.open, f"{family.link}memory/knows_year/")
            times = [seconds(view) for _ in range(200)]
        finally:
            ended.set()
            for client in clients:
                client.join()
        yield Figure("a question page during a burst of PDFs, p95", 1000 * p95(times), "ms")


def memory(folder: Path) -> Iterator[Figure]:
    """All of the default set-up's processes on a migrated database, after ten memory checks with
    their PDFs. They come two at a time, or one web process might serve them all while the other
    stayed small. Libraries that this process has loaded too count only in part."""
    server = Server(folder)
    server.manage("migrate")
    with server, ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda _: complete_memory_check(server.url).pdf(), range(10)))
        parent = psutil.Process(server.process.pid)
        used = sum(each.memory_full_info().pss for each in [parent, *parent.children()])
        yield Figure("memory of the whole server (PSS)", used / 2**20, "MB", 240)


def stalled_uploads(folder: Path) -> Iterator[Figure]:
    """While 100 uploads are stalled: the slowest of three pages, each viewed 100 times. Then a
    sync of twelve visits, sent at 2 kB a second."""
    direct = Server(folder)
    password = fill(direct, 20)
    with direct:
        phone = SyncClient.over_http(direct.url, "demo-worker-1", password)
        yield from beside_stalled("directly", RemoteFamily(direct.url), phone, direct.url)
    url = f"https://localhost:{free_port()}"
    with (
        Server(direct.data_dir, PUBLIC_URL=url) as server,
        Caddy(direct.data_dir, url, f"127.0.0.1:{server.port}") as caddy,
    ):
        yield from beside_stalled("behind Caddy", caddy.family(), phone, url, caddy.certificate)


def beside_stalled(
    how: str, family: RemoteFamily, phone: SyncClient, url: str, certificate: str | None = None
) -> Iterator[Figure]:
    family.memory_check(memory_answers())
    pages = ["/", f"{family.link}memory/check/", f"{family.link}result/"]
    with slow_clients.stalled_uploads(url, STALLED, certificate):
        slowest = max(p95([seconds(partial(family.open, at)) for _ in range(100)]) for at in pages)
        yield Figure(f"a page, {STALLED} uploads stalled, {how}, p95", 1000 * slowest, "ms", 200)

        records = twelve_visits(phone)
        batch = {"format": 1, "sent_at": phone.now().isoformat(), "records": records}
        request = slow_clients.post(url, SYNC, json.dumps(batch), phone.token)
        started = time.perf_counter()
        _, reply = slow_clients.send_slowly(url, request, SLOW_BYTES_A_SECOND, certificate)
        if [each["rejected_because"] for each in reply["receipts"]] != [""] * len(records):
            raise RuntimeError(f"The slow sync was not stored: {reply['receipts']}")
        what = f"a sync of {len(request) // 1000} kB at 2 kB a second beside them, {how}"
        yield Figure(what, time.perf_counter() - started, "s")


def twelve_visits(phone: SyncClient) -> list[dict[str, object]]:
    phone.waiting.clear()
    for _ in range(12):
        phone.visit()
    return list(phone.waiting)


def backup_and_restore() -> Iterator[Figure]:
    """Each whole command: a backup while serving, then a restore of it into an empty database."""
    with demo_server(DISTRICT) as server:
        started = time.perf_counter()
        backup = server.manage("backup").strip()
        yield Figure(f"backup, {DISTRICT:,} screenings", time.perf_counter() - started, "s")
        restore = partial(Server(server.data_dir / "restored").manage, "restore", backup)
        yield Figure(f"restore, {DISTRICT:,} screenings", seconds(restore), "s")


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        yield from starting_and_burst(Path(folder, "burst"))
        yield from memory(Path(folder, "memory"))
        yield from stalled_uploads(Path(folder, "stalled"))
    yield from backup_and_restore()
