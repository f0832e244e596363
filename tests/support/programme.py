"""A running server with `demo`'s fictional programme in it, seen from outside."""

import re
import sqlite3
import threading
import time
from contextlib import closing
from http.client import HTTPException
from uuid import UUID

import psycopg
import requests

from tests.support.server import wait_until
from tests.support.sync_client import SyncClient


def fill(server, screenings):
    """Returns the password of every account."""
    return server.manage("demo", "--screenings", screenings).split()[-1]


def connect(server, **sqlite_options):
    if url := server.environment.get("DATABASE_URL"):
        return closing(psycopg.connect(url))
    return closing(sqlite3.connect(server.data_dir / "memorycheck.sqlite3", **sqlite_options))


def query(server, sql):
    with connect(server) as database:
        return database.execute(sql).fetchall()


def stored_visits(server):
    """Each home visit's id, and how many revisions it has."""
    sql = """SELECT s.id, count(r.id) FROM records_screening s
        LEFT JOIN records_revision r ON r.screening_id = s.id WHERE source = 'field' GROUP BY 1"""
    rows = query(server, sql)
    return {str(UUID(str(pk))): revisions for pk, revisions in rows}


class Admin:
    def __init__(self, server, password):
        self.server, self.session = server, requests.Session()
        self.get("/staff/login/")
        self.post("/staff/login/", {"username": "demo-admin", "password": password})

    def get(self, path):
        return self.session.get(self.server.url + path)

    def post(self, path, data, **options):
        headers = {"X-CSRFToken": self.session.cookies["csrftoken"]}
        return self.session.post(self.server.url + path, data, headers=headers, **options)

    def start_task(self, path, data, **options):
        """Returns the job's id."""
        page = self.post(path, data, **options)
        assert "/tasks/" in page.url, page.text
        return page.url.split("/")[-2]

    def export(self, kind, **filters):
        return self.start_task("/staff/exports/", {"kind": kind, "identified": "on", **filters})

    def job(self, job_id):
        """Its state and its error."""
        rows = query(self.server, "SELECT id, state, error FROM records_job")
        return next(row[1:] for row in rows if UUID(str(row[0])) == UUID(job_id))

    def ending(self, job_id):
        wait_until(lambda: self.job(job_id)[0] not in ("waiting", "running"), "a task", 240)
        return self.job(job_id)

    def files(self, job_id):
        page = self.get(f"/staff/tasks/{job_id}/").text
        return [self.get(path).content for path in re.findall(r'href="([^"]+/files/[^"]+)"', page)]


class Fleet:
    """Phones that keep trying, through one server after another, until all has a receipt."""

    def __init__(self, servers, password, phones=4):
        self.urls = [server.url for server in servers]
        self.phones = [
            SyncClient.over_http(self.urls[n % len(servers)], f"demo-worker-{n + 2}", password)
            for n in range(phones)
        ]
        for phone in self.phones:
            phone.post = self.watched(phone.post)

    def watched(self, post):
        def post_and_note(body, headers):
            status, content = post(body, headers)
            self.statuses.append(status)
            self.was_asked_to_resend |= b'"restored":true' in content
            return status, content

        return post_and_note

    def send_visits(self, count, seconds=300):
        self.statuses, self.failures, self.was_asked_to_resend = [], [], False
        self.visits = [
            self.phones[n % len(self.phones)].visit(f"Test person {n}")["screening"]
            for n in range(count)
        ]
        self.queued, self.deadline = self.waiting(), time.monotonic() + seconds
        self.threads = [
            threading.Thread(target=self.keep_trying, args=[phone]) for phone in self.phones
        ]
        for thread in self.threads:
            thread.start()

    def keep_trying(self, phone):
        while time.monotonic() < self.deadline:
            try:
                phone.sync(batch_size=20)
                return
            except (OSError, HTTPException) as error:
                self.failures.append(error)
                phone.url = self.urls[(self.urls.index(phone.url) + 1) % len(self.urls)]
                time.sleep(0.3)

    def waiting(self):
        return sum(len(phone.waiting) for phone in self.phones)

    def wait_until_under_way(self):
        wait_until(lambda: self.waiting() <= self.queued - 100, "the first receipts")

    def finish(self):
        for thread in self.threads:
            thread.join()
        assert self.waiting() == 0, self.failures[-3:]
        assert not any(phone.rejected for phone in self.phones)

    def give_up(self):
        self.deadline = 0
