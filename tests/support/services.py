"""PostgreSQL, Redis and a Celery worker of the tests' own, on free loopback ports.

Each is a context manager, and may be stopped and started again inside it.
"""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import uuid
from contextlib import suppress
from pathlib import Path

import psycopg
import redis

from tests.support.server import ROOT, Server, Service, free_port


def postgres_program(name):
    """Debian keeps the server's programs off the PATH."""
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    return debian[-1] if debian else shutil.which(name)


class Postgres(Service):
    migrated_dump = b""

    def __init__(self, folder=None):
        """`folder` may hold the data of an earlier one."""
        # Not under pytest's folder, which the postgres user may not enter.
        self.folder = Path(folder or tempfile.mkdtemp(prefix="memorycheck-postgres-"))
        self.folder.mkdir(exist_ok=True)
        self.log = self.folder / "postgres.log"
        self.port = free_port()
        self.url = self.url_of("postgres")
        self.options = {"cwd": self.folder}
        if os.geteuid() == 0:  # it refuses to run as root
            shutil.chown(self.folder, "postgres")
            self.options["user"] = "postgres"
        data = self.folder / "data"
        initdb = [postgres_program("initdb"), data, "--username=memorycheck", "--auth=trust"]
        initdb += ["--encoding=UTF8", "--locale=C.UTF-8", "--no-sync"]
        if not data.exists():
            subprocess.run(initdb, check=True, capture_output=True, **self.options)
        self.command = [postgres_program("postgres"), "-D", data, "-p", self.port]
        self.command += ["-h", "127.0.0.1", "-k", ""]

    def url_of(self, database):
        return f"postgres://memorycheck@127.0.0.1:{self.port}/{database}"

    def execute(self, statement):
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(statement)

    def new_database(self):
        """The URL of an empty database."""
        name = f"test_{uuid.uuid4().hex}"
        self.execute(f"CREATE DATABASE {name}")
        return self.url_of(name)

    def migrated_database(self):
        """Every migration takes seconds, so the first such database is dumped for the others."""
        url = self.new_database()
        if Postgres.migrated_dump:
            load = [postgres_program("psql"), "--no-psqlrc", "--set=ON_ERROR_STOP=1", "-1f-", url]
            subprocess.run(load, input=self.migrated_dump, check=True, capture_output=True)
        else:
            with tempfile.TemporaryDirectory() as folder:
                Server(folder, DATABASE_URL=url).manage("migrate")
            Postgres.migrated_dump = subprocess.check_output([postgres_program("pg_dump"), url])
        return url

    def answers(self):
        with suppress(psycopg.OperationalError), psycopg.connect(self.url):
            return True
        return False

    def stop(self):
        """An immediate shutdown: no checkpoint, so the next start recovers as from a crash."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    def __exit__(self, *exception):
        self.stop()
        shutil.rmtree(self.folder)


class PgBouncer(Service):
    """In transaction mode, and giving each transaction another connection where it can."""

    def __init__(self, postgres):
        self.postgres, self.port, self.options = postgres, free_port(), postgres.options
        self.log, settings = postgres.folder / "pgbouncer.log", postgres.folder / "pgbouncer.ini"
        settings.write_text(f"""[databases]
* = host=127.0.0.1 port={postgres.port} user=memorycheck
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {self.port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
server_round_robin = 1
""")
        settings.chmod(0o644)
        self.command = [shutil.which("pgbouncer") or "/usr/sbin/pgbouncer", settings]

    def in_front_of(self, url):
        return url.replace(f":{self.postgres.port}/", f":{self.port}/")

    def answers(self):
        url = self.in_front_of(self.postgres.url)
        with suppress(psycopg.OperationalError), psycopg.connect(url):
            return True
        return False


class Redis(Service):
    """Keeps nothing, so it comes back empty."""

    def __init__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="memorycheck-redis-"))
        self.log = self.folder / "redis.log"
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.command = ["redis-server", "--bind", "127.0.0.1", "--port", self.port, "--save", ""]
        self.options = {"cwd": self.folder}

    def add_tls(self, key, certificate):
        """Before it starts. Returns the port for rediss://."""
        port = free_port()
        self.command += ["--tls-port", port, "--tls-auth-clients", "no"]
        self.command += ["--tls-key-file", key, "--tls-cert-file", certificate]
        return port

    def answers(self):
        with suppress(redis.ConnectionError), redis.Redis.from_url(self.url) as client:
            return client.ping()
        return False

    def __exit__(self, *exception):
        self.stop()
        shutil.rmtree(self.folder)


class CeleryWorker(Service):
    """`manage.py worker`, with the DATABASE_URL and REDIS_URL of a server that has started."""

    def __init__(self, server):
        self.log = server.data_dir / "worker.log"
        self.command = [sys.executable, ROOT / "manage.py", "worker"]
        self.options = {"env": server.environment}

    def answers(self):
        return "Waiting for jobs" in self.log.read_text()

    def start(self):
        self.log.write_text("")
        return super().start()
