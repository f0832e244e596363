"""PostgreSQL, Redis and Celery, as they are set up in the field."""

import json
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module

import psycopg
import pytest

from tests.support.journey import complete_memory_check
from tests.support.programme import Admin, fill, query
from tests.support.server import Server, wait_until
from tests.support.services import CeleryWorker, PgBouncer, Postgres, Redis

pytestmark = pytest.mark.services

SEND = """
import uuid
from screening.jobs.broker import send
from screening.operations.rates import count_in_redis
try:
    send(uuid.uuid4())
    print("sent", count_in_redis(1))
except ConnectionError:
    print("refused", count_in_redis(1))"""
VACUUMED = "SELECT 1 FROM pg_stat_user_tables WHERE relname = 'records_person' AND vacuum_count > 0"


def test_behind_pgbouncer_in_transaction_mode(tmp_path):
    with Postgres() as postgres, PgBouncer(postgres) as pooler:
        url = pooler.in_front_of(postgres.new_database())
        first, second = (
            Server(tmp_path / name, DATABASE_URL=url, WEB_PROCESSES="1") for name in "ab"
        )
        try:
            with ThreadPoolExecutor() as pool:
                list(pool.map(Server.start, [first, second]))
            assert query(first, "SELECT 1 FROM pg_locks WHERE locktype = 'advisory'") == []
            assert complete_memory_check(second.url).pdf().startswith(b"%PDF")
            wait_until(lambda: query(first, VACUUMED), "the chores to vacuum")
            assert "people: 1," in first.manage("restore", first.back_up(), "--replace")
        finally:
            first.stop()
            second.stop()


@pytest.mark.parametrize("may_add_extensions", [True, False])
def test_search_is_indexed_where_postgresql_allows_and_stops_no_upgrade(may_add_extensions):
    migration = import_module("screening.records.migrations.0017_state_indexes")
    with Postgres() as postgres, psycopg.connect(postgres.url) as database:
        database.execute("CREATE ROLE site; GRANT CREATE ON SCHEMA public TO site")
        if may_add_extensions:
            database.execute("ALTER DATABASE postgres OWNER TO site")
        database.execute("SET ROLE site; CREATE TABLE records_person (search_text text)")
        database.execute(migration.SEARCH_INDEX)
        (index,) = database.execute("SELECT to_regclass('people_by_trigram')").fetchone()
        assert bool(index) is may_add_extensions


def test_the_certificate_of_redis_is_checked(tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    make = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test"]
    make += ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run(make, check=True, capture_output=True)
    redis = Redis()
    port = redis.add_tls(key, certificate)

    def outcome(url):
        return Server(tmp_path / "data", REDIS_URL=url).python(SEND)

    with redis:
        trusted = f"?ssl_ca_certs={certificate}"
        assert outcome(f"rediss://127.0.0.1:{port}/0") == "refused 0"
        assert outcome(f"rediss://localhost:{port}/0{trusted}") == "refused 0"
        assert outcome(f"rediss://127.0.0.1:{port}/0{trusted}") == "sent 1"


def test_a_celery_worker_that_is_told_to_stop_hands_its_job_back(tmp_path):
    with Redis() as redis:
        server = Server(tmp_path, REDIS_URL=redis.url, WEB_PROCESSES="1")
        password = fill(server, 200)
        with server, CeleryWorker(server) as worker:
            admin = Admin(server, password)
            task = admin.export("pdf")
            started = "SELECT 1 FROM records_job WHERE state = 'running' AND done > 0"
            wait_until(lambda: query(server, started), "the export to start")
            worker.process.send_signal(signal.SIGTERM)
            assert worker.process.wait(30) == 0
            assert admin.job(task)[0] == "waiting"
            assert query(server, "SELECT max(crashes) FROM records_job") == [(0,)]
    lines = [json.loads(line) for line in worker.log.read_text().splitlines() if line[:1] == "{"]
    assert not [line for line in lines if line["level"] in ("error", "critical")]
