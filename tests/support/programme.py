"""A running server with `demo`'s fictional programme in it, seen from outside."""

import re
import sqlite3
import threading
import time
from contextlib import closing
from http.client import HTTPException
from uuid import UUID, uuid4

import psycopg
import requests

from tests.support.server import wait_until
from tests.support.sync_client import SyncClient

A_FALL = {"age": 82, "country": "IN", "setbacks": ["falls"]}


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


class SignedIn:
    def __init__(self, server, password):
        self.server, self.session = server, requests.Session()
        self.get("/staff/login/")
        self.post("/staff/login/", {"username": self.USERNAME, "password": password})

    def get(self, path):
        return self.session.get(self.server.url + path)

    def post(self, path, data, **options):
        headers = {"X-CSRFToken": self.session.cookies["csrftoken"]}
        return self.session.post(self.server.url + path, data, headers=headers, **options)


class Admin(SignedIn):
    USERNAME = "demo-admin"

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
        self.statuses, self.was_asked_to_resend = [], False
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

    def send_visits(self, count, seconds=300, in_care=()):
        """`in_care` are people of the first phone, who each get a care visit among the others."""
        self.statuses, self.failures, self.was_asked_to_resend = [], [], False
        self.visits, in_care = [], list(in_care)
        for n in range(count):
            phone = self.phones[n % len(self.phones)]
            if in_care and n % (8 * len(self.phones)) == 0:
                self.visits.append(phone.screen(in_care.pop(), A_FALL, "care")["screening"])
            else:
                self.visits.append(phone.visit(f"Test person {n}")["screening"])
        assert not in_care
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


class Clinic(SignedIn):
    """The clinician to whom a fleet's first phone refers. She presses Sign until it is taken."""

    USERNAME = "demo-clinician-2"

    def __init__(self, servers, password):
        super().__init__(servers[0], password)
        self.servers = servers

    def expect(self, phone, count):
        """Returns their people."""
        visits = [phone.visit(f"Referred person {n}") for n in range(count)]
        self.waiting = [phone.refer(visit, code=f"C{n:05}")["id"] for n, visit in enumerate(visits)]
        self.referrals, self.statuses = list(self.waiting), []
        phone.sync()
        return [visit["person_id"] for visit in visits]

    def open(self, seconds=300):
        self.deadline = time.monotonic() + seconds
        self.thread = threading.Thread(target=self.keep_signing)
        self.thread.start()

    def keep_signing(self):
        finding = {"value": "dementia", "severity": "mild", "key": uuid4()}
        while self.waiting and time.monotonic() < self.deadline:
            address = f"/clinic/referrals/{self.waiting[-1]}/"
            try:
                status = self.post(address, finding, allow_redirects=False).status_code
            except OSError:
                status = None
            self.statuses.append(status)
            if status == 302:
                self.waiting.pop()
                finding["key"] = uuid4()
            else:
                self.server = self.servers[len(self.statuses) % len(self.servers)]
            time.sleep(0.1)

    def findings_stored(self):
        """How many each referral has."""
        self.thread.join()
        rows = query(self.server, "SELECT data FROM records_fact WHERE kind = 'finding'")
        return [sum(pk in str(data) for data in rows) for pk in self.referrals]

    def give_up(self):
        self.deadline = 0
