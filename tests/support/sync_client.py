"""A phone in plain Python. It speaks the field app's protocol and keeps the same queue."""

import json
from base64 import b64decode, b64encode
from datetime import UTC, date, datetime, timedelta
from http.cookiejar import CookieJar
from secrets import token_bytes
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, Request, build_opener, urlopen
from uuid import uuid4

from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from django.test import Client

from questionnaires.validation import check
from screening.fieldwork.sync.wire import MOST_RECORDS
from screening.instruments.assess import assess
from tests.support.answers import memory_answers
from tests.support.factories import PASSWORD

SYNC = "/field/api/sync"
ENROL = "/field/enrol/"
JSON = "application/json"


class SyncFailed(OSError):
    """Any answer but 200. The queue is as it was."""


class SyncClient:
    """
    `register`, `screen`, `refer` and the like queue a record and return it. `sync` sends the
    queue and fetches her people; it raises OSError if the server fails, and may be called again.
    """

    def __init__(self, enrolment, post):
        self.enrolment, self.post = enrolment, post
        self.id, self.token = enrolment["id"], enrolment["token"]
        self.waiting, self.sent, self.rejected = [], [], []
        self.receipts, self.people = {}, {}
        self.setup, self.cursor, self.synced_at = {}, "", None
        self.active = True
        self.clock_error = timedelta()

    @classmethod
    def over_http(cls, url, username, password=PASSWORD, seconds=60):
        """Enrols with a running server. Change `.url` to sync through another."""
        cookies = CookieJar()
        browser = build_opener(HTTPCookieProcessor(cookies))
        browser.open(f"{url}/staff/login/").close()
        csrf = next(cookie.value for cookie in cookies if "csrftoken" in cookie.name)
        login = {"username": username, "password": password, "csrfmiddlewaretoken": csrf}
        with browser.open(f"{url}/staff/login/?next={ENROL}", urlencode(login).encode()) as reply:
            headers = {"X-CSRFToken": json.load(reply)["csrf"], "Content-Type": JSON}
        with browser.open(Request(url + ENROL, b"{}", headers)) as reply:
            enrolment = json.load(reply)

        def post(body, headers):
            request = Request(phone.url + SYNC, body.encode(), {"Content-Type": JSON, **headers})
            try:
                with urlopen(request, timeout=seconds) as reply:
                    return reply.status, reply.read()
            except HTTPError as error:
                return error.code, error.read()

        phone = cls(enrolment, post)
        phone.url = url
        return phone.sync()

    @classmethod
    def in_process(cls, worker):
        """Enrols through Django's test client."""
        client = Client()
        client.force_login(worker, "django.contrib.auth.backends.ModelBackend")

        def post(body, headers):
            reply = client.post(SYNC, body, JSON, headers=headers)
            return reply.status_code, reply.content

        return cls(client.post(ENROL, {}, JSON).json(), post).sync()

    def now(self):
        return datetime.now(UTC) + self.clock_error

    def queue(self, kind, person_id, **fields):
        made = {"id": str(uuid4()), "kind": kind, "made_at": self.now().isoformat()}
        self.waiting.append({**made, "person_id": str(person_id), **fields})
        return self.waiting[-1]

    def register(self, name="Test person", person_id=None, **details):
        usual = {"sex": "female", "age": 82, "education_years": 12}
        usual |= {"village": self.setup["villages"][0]["id"], "name": name}
        usual |= {"consent": "own", "consent_version": 1}
        return self.queue("person", person_id or uuid4(), **usual | details)

    def screen(self, person_id, answers=None, form="memory", **fields):
        """Give the `screening_id` of an earlier screening to mend it."""
        answers = answers or memory_answers()
        usual = {"screening_id": str(uuid4()), "form": form, "form_version": 1, "answers": answers}
        usual["started_at"] = (self.now() - timedelta(minutes=9)).isoformat()
        usual["told_advice"] = assess(form, check(form, answers)).advice
        return self.queue("screening", person_id, **usual | fields)

    def visit(self, name="Test person", answers=None, **fields):
        """Registers and screens someone. Returns the screening's record."""
        return self.screen(self.register(name)["person_id"], answers, **fields)

    def refer(self, screening, **fields):
        usual = {"screening_id": screening["screening_id"], "code": "7K4M2X"}
        usual["facility"] = self.setup["facilities"][0]["id"]
        usual["due_on"] = str(date.today() + timedelta(days=14))
        return self.queue("referral", screening["person_id"], **usual | fields)

    def close_referral(self, screening, state="attended", diagnosis=None):
        outcome = {"screening_id": screening["screening_id"], "state": state}
        return self.queue("outcome", screening["person_id"], **outcome, diagnosis=diagnosis)

    def send(self, records=(), **fields):
        """One request, which changes nothing on this phone. Returns the reply."""
        body = {"format": 1, "sent_at": self.now().isoformat(), "records": list(records), **fields}
        status, content = self.post(json.dumps(body), {"Authorization": f"Bearer {self.token}"})
        if status != 200:
            raise SyncFailed(status, content[:300])
        return json.loads(content)

    def sync(self, batch_size=MOST_RECORDS):
        holding = None
        while True:
            batch, rest = self.waiting[:batch_size], self.waiting[batch_size:]
            known = {record["person_id"] for record in self.sent + self.rejected + batch}
            fetch = {"cursor": self.cursor, "setup": self.setup.get("version", "")}
            fetch |= {"holding": holding, "others": list(known - set(self.people))}
            reply = self.send(
                batch,
                synced_at=self.synced_at,
                unsent=len({record["person_id"] for record in rest + self.rejected}),
                fetch=None if rest else fetch,
            )
            if reply["restored"]:
                self.waiting, self.sent = self.sent + self.waiting, []
                self.cursor, self.synced_at = "", None
                continue
            self.waiting, self.synced_at, self.active = rest, reply["synced_at"], reply["active"]
            for record, receipt in zip(batch, reply["receipts"], strict=True):
                self.receipts[record["id"]] = receipt
                (self.rejected if receipt["rejected_because"] else self.sent).append(record)
            changes, holding = reply["changes"], None
            if changes:
                self.apply(changes)
            if rest or (changes and changes["more"]):
                continue
            stamps = {pk: person["stamp"] for pk, person in self.people.items()}
            if not changes or changes["checksum"] == sum(stamps.values()):
                return self
            holding = stamps

    def apply(self, changes):
        self.setup, self.cursor = changes["setup"] or self.setup, changes["cursor"]
        self.tally = changes["tally"]
        self.people |= {person["id"]: person for person in changes["people"]}
        for pk in changes["gone"]:
            del self.people[pk]
        for records in (self.sent, self.rejected):
            records[:] = [each for each in records if each["person_id"] not in changes["erased"]]

    def rescue_file(self):
        """The bytes of a rescue file of the waiting records."""
        cipher, rows = AESGCM(b64decode(self.enrolment["key"])), []
        for order, record in enumerate(self.waiting):
            nonce, row = token_bytes(12), json.dumps({"order": order, "record": record})
            rows.append(b64encode(nonce + cipher.encrypt(nonce, row.encode(), None)).decode())
        file = {"format": 1, "phone": self.id, "worker": self.enrolment["worker"], "records": rows}
        return json.dumps(file).encode()
