import json
import os
import re
import selectors
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest
import requests

from screening.operations import rates
from tests.support import slow_clients
from tests.support.answers import memory_answers
from tests.support.journey import complete_memory_check
from tests.support.programme import query
from tests.support.server import Server, wait_until
from tests.support.services import Redis

pytestmark = pytest.mark.services


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    options = {"CLIENT_SILENCE_SECONDS": "5", "METRICS_TOKEN": "a-token"}
    with Server(tmp_path_factory.mktemp("site"), **options) as server:
        yield server


def children(server):
    return psutil.Process(server.process.pid).children()


def test_it_says_where_it_is_and_what_to_do_next(site):
    for words in (site.url, "createsuperuser", "phone"):
        assert words in site.log.read_text()


def test_a_taken_port_is_named(site):
    command = [str(part) for part in site.command]
    done = subprocess.run(command, env=site.environment, capture_output=True, text=True)
    assert done.returncode == 1
    [line] = done.stderr.splitlines()
    assert f"Port {site.port} is taken" in line


def test_a_journey_leaves_private_files_and_no_link_in_the_log(site):
    family = complete_memory_check(site.url)
    assert family.pdf().startswith(b"%PDF")
    log = site.log.read_text()
    routes = {json.loads(line).get("route") for line in log.splitlines() if line.startswith("{")}
    assert "/c/<slug:token>/report.pdf" in routes
    assert family.link.split("/")[2] not in log
    files = set(site.data_dir.iterdir()) - {site.log}
    assert len(files) >= 2
    assert {path.stat().st_mode & 0o077 for path in files} == {0}


def test_stalled_uploads_hold_up_nobody_and_are_dropped(site):
    with slow_clients.stalled_uploads(site.url, 100) as connections:
        assert requests.get(site.url).ok
        with selectors.DefaultSelector() as hung_up:
            for connection in connections:
                hung_up.register(connection, selectors.EVENT_READ)
            assert not hung_up.select(0)
        assert {connection.recv(1) for connection in connections} == {b""}


def test_an_upload_that_outlasts_the_silence_allowed_completes(site):
    row = json.dumps(memory_answers()).rjust(14_000)
    request = slow_clients.post(site.url, "/api/v1/score/memory", row)
    status, result = slow_clients.send_slowly(site.url, request, bytes_a_second=2000)
    assert (status, result["status"]) == (200, "scored")


def test_a_body_may_come_in_chunks(site):
    chunks = (letter.encode() for letter in json.dumps(memory_answers()))
    headers = {"Content-Type": "application/json"}
    reply = requests.post(f"{site.url}/api/v1/score/memory", chunks, headers=headers)
    assert reply.json()["status"] == "scored"


def test_the_answer_to_head_has_no_body(site):
    with slow_clients.connect(site.url) as connection, connection.makefile("rb") as reply:
        connection.sendall(b"HEAD / HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n")
        headers, _, body = reply.read().partition(b"\r\n\r\n")
    assert headers.startswith(b"HTTP/1.1 200")
    assert body == b""


def test_metrics_add_up_every_process_even_one_that_died(site):
    def refusals():
        text = requests.get(f"{site.url}/metrics", headers={"Authorization": "Bearer a-token"}).text
        return float(re.search(r'requests_total{kind="api",status="4xx"} (.*)', text)[1])

    before = refusals()
    for _ in range(20):
        requests.post(f"{site.url}/api/v1/score/unknown")
    for process in children(site)[:2]:
        process.kill()
    wait_until(lambda: site.log.read_text().count("is replaced") >= 2, "new processes")
    assert refusals() == before + 20


def test_a_killed_job_process_is_replaced(site):
    [job_process] = [child for child in children(site) if child.nice() > os.nice(0)] or [None]
    if job_process is None:
        pytest.skip("the tests already run at the lowest priority")
    job_process.kill()
    enqueue = """
from screening import jobs
print(jobs.enqueue("tidy", owner=None).pk)"""
    state = f"print(Job.objects.get(pk='{site.python(enqueue)}').state)"
    wait_until(lambda: site.python(state) == "done", "the job")


def test_a_burst_of_pdfs_does_not_starve_the_forms(site):
    family = complete_memory_check(site.url)
    replies, is_bursting = [], True

    def fetch_pdfs():
        while is_bursting:
            replies.append(requests.get(f"{site.url}{family.link}report.pdf"))
            time.sleep(0.2)

    with ThreadPoolExecutor(40) as pool:
        burst = [pool.submit(fetch_pdfs) for _ in range(40)]
        try:
            wait_until(lambda: any(reply.ok for reply in replies), "the first PDF")
            before = sum(reply.ok for reply in replies)
            for _ in range(10):
                family.open(f"{family.link}memory/check/")
            made_meanwhile = sum(reply.ok for reply in replies) - before
        finally:
            is_bursting = False
    assert not any(thread.exception() for thread in burst)
    # Queued behind the burst, every page would wait for a dozen PDFs.
    assert made_meanwhile < 40
    assert {reply.status_code for reply in replies} == {200, 503}
    assert all(reply.ok or reply.headers["Retry-After"] for reply in replies)


@pytest.mark.parametrize(
    ("kill", "number"),
    [(os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM)],
    ids=["ctrl-c", "sigterm"],
)
def test_it_stops_cleanly(tmp_path, kill, number):
    with Server(tmp_path, WEB_PROCESSES="1") as server:
        wait_until(lambda: query(server, "SELECT state FROM records_job") == [("done",)], "chores")
        processes = children(server)
        assert len(processes) == 2
        kill(server.process.pid, number)
        assert server.process.wait(30) == 0
        assert not any(process.is_running() for process in processes)
    assert "Traceback" not in server.log.read_text()
    assert '"error"' not in server.log.read_text()


def test_no_process_outlives_a_killed_server(tmp_path):
    with Server(tmp_path) as server:
        processes = children(server)
        server.process.kill()

        def has_ended(process):
            with suppress(psutil.NoSuchProcess):
                return process.status() == psutil.STATUS_ZOMBIE
            return True

        wait_until(lambda: all(map(has_ended, processes)), "its processes to end")


def test_debug_shows_tracebacks_and_reloads(tmp_path):
    module = tmp_path / "edited.py"
    page = "from screening.settings import *\nROOT_URLCONF = 'edited_urls'\n"
    module.write_text(page)
    urls = tmp_path / "edited_urls.py"
    source = """
from django.contrib.auth.decorators import login_not_required
from django.urls import path
urlpatterns = [path("", login_not_required(lambda request: {}))]"""
    urls.write_text(source.format("1 / 0"))
    server = Server(tmp_path / "data", DJANGO_SETTINGS_MODULE="edited", PYTHONPATH=str(tmp_path))
    server.command.append("--debug")

    def shows(error):
        with suppress(requests.RequestException):
            return error in requests.get(server.url).text

    def has_reloaded():
        # An edit is missed until it first looks, and one made while it starts would stop it again.
        if shows("ZeroDivisionError"):
            urls.write_text(source.format("[][0]"))
        return shows("IndexError")

    with server:
        assert shows("ZeroDivisionError")
        wait_until(has_reloaded, "the edit to show")


def pdfs_let_through(*servers):
    """Of more than one minute's worth, asked of each server in turn."""
    asked = rates.PER_MINUTE["pdf"] + 10
    urls = [f"{servers[n % len(servers)].url}/c/unknown/report.pdf" for n in range(asked)]
    while True:
        minute = time.time() // 60
        # Each try has an address, and so a count, of its own.
        headers = {"X-Forwarded-For": f"2001:db8:{time.time_ns() % 65521:x}::1"}
        passed = sum(requests.get(url, headers=headers).status_code != 429 for url in urls)
        if time.time() // 60 == minute:
            return passed


def test_servers_share_a_rate_limit_and_keep_their_own_without_redis(tmp_path):
    with Redis() as redis:
        shared = {"REDIS_URL": redis.url, "RATE_LIMIT_FACTOR": "1"}
        shared["PUBLIC_URL"] = "http://127.0.0.1"
        with Server(tmp_path, **shared) as first, Server(tmp_path, **shared) as second:
            assert pdfs_let_through(first, second) == rates.PER_MINUTE["pdf"]
            redis.stop()
            assert pdfs_let_through(first) == rates.PER_MINUTE["pdf"]
