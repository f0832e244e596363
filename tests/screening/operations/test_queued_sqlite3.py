import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from django.db import IntegrityError, connection

from screening.operations.queued_sqlite3.base import DatabaseWrapper

WRITERS, WRITES = 12, 30


def test_no_writer_is_left_waiting_while_others_write_again_and_again(tmp_path, django_db_blocker):
    turns = []

    def write(writer):
        database = DatabaseWrapper({**connection.settings_dict, "NAME": str(tmp_path / "db")})
        for _ in range(WRITES):
            database.cursor().execute("BEGIN IMMEDIATE")
            turns.append(writer)
            time.sleep(0.002)
            database.commit()
        database.close()

    with django_db_blocker.unblock():
        write("the first, who makes the file")
        turns.clear()
        with ThreadPoolExecutor(WRITERS) as pool:
            list(pool.map(write, range(WRITERS)))
    # Without the queue, each writer keeps the lock for nearly all of its writes in a row.
    handovers = sum(one != other for one, other in pairwise(turns))
    assert handovers > WRITERS * WRITES / 4


@pytest.fixture
def connect(tmp_path, django_db_blocker):
    with django_db_blocker.unblock():
        yield lambda: DatabaseWrapper({**connection.settings_dict, "NAME": str(tmp_path / "db")})


@pytest.mark.parametrize(
    ("write", "end"),
    [
        ("BEGIN IMMEDIATE", lambda database, cursor: database.commit()),
        ("BEGIN IMMEDIATE", lambda database, cursor: database.rollback()),
        ("BEGIN IMMEDIATE", lambda database, cursor: database.close()),
        ("INSERT INTO t VALUES (1) RETURNING n", lambda database, cursor: cursor.close()),
    ],
)
def test_a_checkpoint_does_not_start_until_a_write_has_ended(connect, write, end):
    writer, started = connect(), threading.Event()
    cursor = writer.cursor()
    cursor.execute("CREATE TABLE t (n)")

    def checkpoint():
        other = connect()
        # SQLite itself would let this kind run beside the write.
        other.ensure_connection()
        other.connection.set_trace_callback(lambda sql: started.set())
        other.cursor().execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
        other.close()

    cursor.execute(write)
    with ThreadPoolExecutor() as pool:
        done = pool.submit(checkpoint)
        started_meanwhile = started.wait(0.3)
        end(writer, cursor)
        done.result(30)
    writer.close()
    assert not started_meanwhile
    assert started.is_set()


def test_a_write_that_fails_lets_the_next_one_in(connect):
    database = connect()
    database.cursor().execute("CREATE TABLE t (n NOT NULL)")
    with pytest.raises(IntegrityError):
        database.cursor().execute("INSERT INTO t VALUES (NULL) RETURNING n")
    assert database.write_lock is None
    database.close()
