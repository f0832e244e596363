"""
Each fault strikes while 1,000 visits are syncing, care visits among them, a clinic is signing
findings for the same people, and an export is running.
"""

import io
import os
import resource
import signal
import sqlite3
import zipfile
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import psutil
import pytest
import requests

from tests.support.journey import complete_memory_check
from tests.support.programme import Admin, Clinic, Fleet, connect, fill, query, stored_visits
from tests.support.server import Server, wait_until
from tests.support.services import CeleryWorker, Postgres, Redis

pytestmark = pytest.mark.services

VISITS = 1000
AT_THE_CLINIC = 25
SCREENINGS_BEFORE = 80
IMPATIENT = {"JOB_SILENCE_SECONDS": "5"}


def staffed(servers, password, **others):
    people = {"admin": Admin(servers[0], password), "fleet": Fleet(servers, password)}
    people["clinic"] = Clinic(servers, password)
    services = [*others.values(), *servers]
    return SimpleNamespace(servers=servers, services=services, **people, **others)


@pytest.fixture(scope="module")
def district(tmp_path_factory):
    """Two web servers and a worker that share nothing but PostgreSQL, Redis and the secret key."""
    with ExitStack() as running:
        postgres, redis = running.enter_context(Postgres()), running.enter_context(Redis())
        shared = {"DATABASE_URL": postgres.migrated_database(), "REDIS_URL": redis.url}
        shared |= {"SECRET_KEY": os.urandom(32).hex(), "WEB_PROCESSES": "1", **IMPATIENT}
        *servers, elsewhere = (Server(tmp_path_factory.mktemp("host"), **shared) for _ in range(3))
        password = fill(elsewhere, SCREENINGS_BEFORE)
        for server in servers:
            running.enter_context(server)
        worker = running.enter_context(CeleryWorker(elsewhere))
        yield staffed(servers, password, postgres=postgres, redis=redis, worker=worker)


@pytest.fixture(scope="module")
def one_machine(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("host"), **IMPATIENT)
    password = fill(server, SCREENINGS_BEFORE)
    with server:
        yield staffed([server], password)


@contextmanager
def busy_day(site, may_fail_with=None):
    """Afterwards each visit and finding is stored once. An export is whole or says why not."""
    admin, fleet, clinic, server = site.admin, site.fleet, site.clinic, site.servers[0]
    in_care = clinic.expect(fleet.phones[0], AT_THE_CLINIC)
    before = stored_visits(server)
    # Of a site where no phone is at work, so that its size is known.
    reports = admin.export("pdf", site=1)
    tasks = [reports, admin.export("csv")]
    wait_until(lambda: admin.job(reports)[0] == "running", "the export to start")
    fleet.send_visits(VISITS, in_care=in_care)
    try:
        fleet.wait_until_under_way()
        clinic.open()
        wait_until(lambda: clinic.statuses, "the first finding")
        assert fleet.waiting() and clinic.waiting
        assert admin.job(reports)[0] == "running"
        yield tasks
        fleet.finish()
        assert clinic.findings_stored() == [1] * AT_THE_CLINIC, clinic.statuses
    finally:
        clinic.give_up()
        fleet.give_up()
        for service in site.services:
            if service.process.poll() is not None:
                service.start()

    # A phone would make good an acknowledged visit that was lost, and so hide the loss.
    assert not fleet.was_asked_to_resend
    assert 500 not in fleet.statuses + clinic.statuses
    assert stored_visits(server) == before | dict.fromkeys(fleet.visits, 1)
    for task in tasks:
        state, error = admin.ending(task)
        assert state == "done" or (may_fail_with and may_fail_with in error), (state, error)
    if admin.job(reports)[0] == "done":
        [archive] = admin.files(reports)
        wanted = "SELECT count(*) FROM records_screening WHERE site_id = 1"
        [(count,)] = query(server, f"{wanted} AND review_state != 'rejected'")
        assert len(zipfile.ZipFile(io.BytesIO(archive)).namelist()) == count


def test_a_web_process_is_killed(district):
    first, second = district.servers
    with busy_day(district):
        second.stop()
        psutil.Process(first.process.pid).children()[0].kill()
    assert district.fleet.failures


def test_the_worker_is_killed_mid_task(district):
    with busy_day(district):
        district.worker.stop()
        assert query(district.servers[0], "SELECT 1 FROM records_job WHERE state = 'running'")
        district.worker.start()


def test_redis_stops_and_comes_back_empty(district):
    with busy_day(district) as tasks:
        district.redis.stop()
        assert complete_memory_check(district.servers[1].url).pdf().startswith(b"%PDF")
        tasks.append(district.admin.export("xlsx"))
        district.redis.start()
    assert not district.fleet.failures


def test_postgresql_restarts(district):
    ready = f"{district.servers[0].url}/readyz"
    with busy_day(district):
        district.postgres.stop()
        wait_until(lambda: 503 in district.fleet.statuses, "a refusal")
        assert requests.get(ready).status_code == 503
        district.postgres.start()
    assert requests.get(ready).ok


def freeze_if_writing(server):
    os.killpg(server.process.pid, signal.SIGSTOP)
    with connect(server, timeout=0) as database:
        try:
            database.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            return True
    os.killpg(server.process.pid, signal.SIGCONT)
    return False


def test_one_machine_is_killed_mid_write(one_machine):
    [server] = one_machine.servers
    with busy_day(one_machine):
        wait_until(lambda: freeze_if_writing(server), "a write")
        server.stop()
        server.start()
    assert one_machine.fleet.failures
    assert query(server, "PRAGMA integrity_check") == [("ok",)]


def test_one_machine_runs_out_of_space(one_machine):
    [server] = one_machine.servers

    def allow_files_up_to(size):
        for process in psutil.Process(server.process.pid).children():
            process.rlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    with busy_day(one_machine, may_fail_with="disk is full"):
        allow_files_up_to(16_384)
        wait_until(lambda: one_machine.fleet.statuses.count(503) >= 12, "refusals")
        allow_files_up_to(resource.RLIM_INFINITY)
    assert query(server, "PRAGMA integrity_check") == [("ok",)]
    assert one_machine.admin.ending(one_machine.admin.export("csv")) == ("done", "")
