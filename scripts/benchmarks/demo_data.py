"""Servers on a database that `demo` has filled. Each size is built once a run, then copied."""

import atexit
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

import psycopg

from tests.support.programme import query
from tests.support.server import Server, wait_until
from tests.support.services import Postgres

DATABASES = ("SQLite", "PostgreSQL")


class Original(NamedTuple):
    server: Server
    password: str


@cache
def scratch() -> Path:
    folder = tempfile.mkdtemp(prefix="memorycheck-demo-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


@cache
def postgres() -> Postgres:
    service = Postgres()
    service.start()
    atexit.register(service.stop)
    return service


@cache
def original(screenings: int, database: str) -> Original:
    place = {"DATABASE_URL": postgres().new_database()} if database == "PostgreSQL" else {}
    server = Server(scratch() / f"{database}-{screenings}", **place)
    return Original(server, server.manage("demo", "--screenings", screenings).split()[-1])


def password(screenings: int, database: str = "SQLite") -> str:
    """Of demo-admin, demo-reviewer, and demo-worker-1 and onwards."""
    return original(screenings, database).password


@contextmanager
def demo_server(screenings: int, database: str = "SQLite", **environment: str) -> Iterator[Server]:
    """A running server on a copy of its own, which the caller may change."""
    source, name = original(screenings, database).server, f"copy_{uuid4().hex}"
    folder = shutil.copytree(source.data_dir, scratch() / name)
    if url := source.environment.get("DATABASE_URL"):
        address, template = url.rsplit("/", 1)
        with psycopg.connect(f"{address}/postgres", autocommit=True) as connection:
            connection.execute(f'CREATE DATABASE {name} TEMPLATE "{template}"')
        environment["DATABASE_URL"] = f"{address}/{name}"
    with Server(folder, **environment) as server:
        # A new server first makes a backup and does its chores, which would be timed with the rest.
        ended = "SELECT 1 FROM records_job WHERE state = 'done'"
        wait_until(lambda: query(server, ended), "the first chores", seconds=1800)
        yield server
    shutil.rmtree(folder)
