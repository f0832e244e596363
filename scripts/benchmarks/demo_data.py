"""
Servers on a database that `demo` has filled. Each size is built once, then copied. With BENCH_DIR
set, they are kept there for the day's later runs, since a million screenings take an hour.
"""

import atexit
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from functools import cache
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from tests.support.programme import query
from tests.support.server import Server, wait_until
from tests.support.services import Postgres

DISTRICT = 200_000


class Original(NamedTuple):
    server: Server
    password: str


@cache
def scratch() -> Path:
    if kept := os.environ.get("BENCH_DIR"):
        folder = Path(kept) / str(date.today())
        folder.mkdir(parents=True, exist_ok=True)
        return folder
    folder = Path(tempfile.mkdtemp(prefix="memorycheck-demo-"))
    folder.chmod(0o711)  # PostgreSQL may run as another user.
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


@cache
def postgres() -> Postgres:
    service = Postgres(scratch() / "postgres").start()
    atexit.register(service.stop)
    return service


@contextmanager
def settled(server: Server) -> Iterator[Server]:
    """Running, and done with the backup and chores that would be timed with the rest."""
    ended = "SELECT id FROM records_job WHERE state = 'done'"
    earlier = query(server, ended)
    with server:
        wait_until(lambda: set(query(server, ended)) - set(earlier), "the chores", seconds=3600)
        yield server


def build(server: Server, screenings: int) -> str:
    """Returns the accounts' password."""
    shutil.rmtree(server.data_dir)
    server.data_dir.mkdir()
    if "DATABASE_URL" in server.environment:
        postgres().execute(f"DROP DATABASE IF EXISTS demo_{screenings}")
        postgres().execute(f"CREATE DATABASE demo_{screenings}")
    secret = server.manage("demo", "--screenings", screenings).split()[-1]
    with settled(server):
        return secret


@cache
def original(screenings: int, database: str) -> Original:
    place = (
        {"DATABASE_URL": postgres().url_of(f"demo_{screenings}")} if database != "SQLite" else {}
    )
    server = Server(scratch() / f"{database}-{screenings}", **place)
    note = server.data_dir.with_suffix(".password")
    if not note.exists():
        note.write_text(build(server, screenings))
    server.manage("migrate")
    return Original(server, note.read_text())


def password(screenings: int, database: str = "SQLite") -> str:
    """Of demo-admin, demo-reviewer, and demo-worker-1 and onwards."""
    return original(screenings, database).password


@contextmanager
def demo_server(screenings: int, database: str = "SQLite", **environment: str) -> Iterator[Server]:
    """A running server on a copy of its own, which the caller may change."""
    source, name = original(screenings, database).server, f"copy_{uuid4().hex}"
    folder = shutil.copytree(source.data_dir, scratch() / name)
    if database == "PostgreSQL":
        postgres().execute(f"CREATE DATABASE {name} TEMPLATE demo_{screenings} STRATEGY file_copy")
        environment["DATABASE_URL"] = postgres().url_of(name)
    os.sync()  # Or the copy would still be being written during the timings.
    try:
        with settled(Server(folder, **environment)) as server:
            yield server
    finally:
        shutil.rmtree(folder)
        if database == "PostgreSQL":
            postgres().execute(f"DROP DATABASE {name} WITH (FORCE)")
