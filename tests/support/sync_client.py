"""A phone in plain Python. It speaks the field app's protocol and keeps the same queue."""

import json
from base64 import b64decode, b64encode
from datetime import timedelta
from http.cookiejar import CookieJar
from secrets import token_bytes
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, Request, build_opener, urlopen
from uuid import uuid4

from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from django.test import Client
from django.utils import timezone

from questionnaires.validation import check
from screening.fieldwork.sync.wire import MOST_RECORDS
from screening.instruments.assess import assess
from screening.records.pathway.steps import next_steps
from tests.support.answers import memory_answers
from tests.support.factories import PASSWORD

SYNC = "/field/api/sync"
ENROL = "/field/enrol/"
JSON = "application/json"


class SyncFailed(OSError):
    """Any answer but 200. The queue is as it was."""


def screening_id(record):
    return record.get("screening") or record["screening_id"]


class SyncClient:
    """
    `register`, `screen`, `refer` and the like queue a record and return it. `sync` sends the
    queue and fetches her people; it raises OSError if the server fails, and may be called again.
    """

    FORMAT = 2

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
        return timezone.now() + self.clock_error

    def queue(self, kind, person_id, **fields):
        made = {"id": str(uuid4()), "kind": kind, "made_at": self.now().isoformat()}
        if self.FORMAT > 1:
            made["seen"] = self.people.get(str(person_id), {}).get("seen")
        self.waiting.append({**made, "person_id": str(person_id), **fields})
        return self.waiting[-1]

    def details(self, name, **details):
        usual = {"sex": "female", "age": 82, "education_years": 12}
        usual |= {"village": self.setup["villages"][0]["id"], "name": name}
        return usual | {"consent": "own", "consent_version": 1} | details

    def register(self, name="Test person", person_id=None, **details):
        return self.queue("registered", person_id or uuid4(), **self.details(name, **details))

    def change(self, person_id, **details):
        return self.queue("details_changed", person_id, **details)

    def filled(self, form, answers):
        """A form's fields, and the advice that the phone gives."""
        answers = answers or memory_answers()
        started_at = (self.now() - timedelta(minutes=9)).isoformat()
        fields = {"form": form, "form_version": 1, "answers": answers, "started_at": started_at}
        return fields, assess(form, check(form, answers, 1)).advice

    def screen(self, person_id, answers=None, form="memory", screening_id=None, **fields):
        """Give the `screening_id` of an earlier screening to correct it."""
        usual, told = self.filled(form, answers)
        usual |= {"screening": str(screening_id or uuid4()), "told": None if screening_id else told}
        return self.queue("screened", person_id, **usual | fields)

    def visit(self, name="Test person", answers=None, **fields):
        """Registers and screens someone. Returns the screening's record."""
        return self.screen(self.register(name)["person_id"], answers, **fields)

    def slip(self):
        due_on = str(self.now().date() + timedelta(days=14))
        return {"code": "7K4M2X", "facility": self.setup["facilities"][0]["id"], "due_on": due_on}

    def refer(self, screening, **fields):
        slip = self.slip() | {"screening": screening_id(screening)} | fields
        return self.queue("referred", screening["person_id"], **slip)

    def close_referral(self, screening, state="attended", diagnosis=None):
        if state in ("moved", "died"):
            return self.leave(screening["person_id"], state)
        outcome = {"referral": screening_id(screening), "value": diagnosis or state}
        return self.queue(
            "finding" if diagnosis else "followed_up", screening["person_id"], **outcome
        )

    def call(self, person_id, outcome):
        return self.queue("not_seen", person_id, value=outcome)

    def leave(self, person_id, status):
        return self.queue("left", person_id, value=status)

    def undo(self, record):
        return self.queue("undone", record["person_id"], fact=record["id"])

    def steps(self, person_id):
        """From the facts that it has fetched."""
        return next_steps(self.people[str(person_id)]["facts"])

    def send(self, records=(), **fields):
        """One request, which changes nothing on this phone. Returns the reply."""
        body = {
            "format": self.FORMAT,
            "sent_at": self.now().isoformat(),
            "records": list(records),
            **fields,
        }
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
        file = {
            "format": self.FORMAT,
            "phone": self.id,
            "worker": self.enrolment["worker"],
            "records": rows,
        }
        return json.dumps(file).encode()


class OldSyncClient(SyncClient):
    """The app of release 0.1.0."""

    FORMAT = 1

    def register(self, name="Test person", person_id=None, **details):
        return self.queue("person", person_id or uuid4(), **self.details(name, **details))

    def change(self, person_id, **details):
        """It sends every detail, as it holds them."""
        held, usual = self.people[str(person_id)], self.details("", household="", phone="")
        held = held | {"age": held["stated_age"]}
        kept = {name: usual[name] if held[name] in (None, "") else held[name] for name in usual}
        return self.queue("person", person_id, **kept | details)

    def screen(self, person_id, answers=None, form="memory", screening_id=None, **fields):
        usual, told = self.filled(form, answers)
        usual |= {
            "screening_id": str(screening_id or uuid4()),
            "told_advice": fields.pop("told", told),
        }
        return self.queue("screening", person_id, **usual | fields)

    def refer(self, screening, **fields):
        slip = self.slip() | {"screening_id": screening_id(screening)} | fields
        return self.queue("referral", screening["person_id"], **slip)

    def close_referral(self, screening, state="attended", diagnosis=None):
        outcome = {"screening_id": screening_id(screening), "state": state}
        return self.queue("outcome", screening["person_id"], **outcome, diagnosis=diagnosis)

    def call(self, person_id, outcome):
        return self.queue("attempt", person_id, outcome=outcome)

    def leave(self, person_id, status):
        return self.queue("leaving", person_id, status=status)
