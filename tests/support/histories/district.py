"""One site, and everything that its workers, reviewer, clerk and families might do."""

import re
from datetime import timedelta
from io import StringIO
from uuid import uuid4

from django.core.management import call_command
from django.test import Client

from screening.records.history import history_of
from screening.records.models import Fact, Person, Referral, Screening
from screening.records.pathway.table import NEEDS, WITHDRAWN
from tests.support.answers import memory_answers
from tests.support.clinic import Clinician, address_of
from tests.support.data_desk import Desk
from tests.support.factories import AccountFactory, FacilityFactory, SiteFactory, VillageFactory
from tests.support.journey import ClientFamily
from tests.support.programme import A_FALL
from tests.support.spreadsheets import csv_bytes, lines_of
from tests.support.sync_client import OldSyncClient, SyncClient

ANSWERS = [
    memory_answers(),
    memory_answers(errors=2),
    memory_answers(errors=3, points_worse=13),
    memory_answers(errors=1, rapid_decline=1),
    {"age": 82, "country": "GB", "education_years": 12, "knows_year": 1},
    memory_answers(urgent_signs=["danger"]),
]
CARE_ANSWERS = [{"age": 82, "daily_problems": "poor_sleep"}, A_FALL]
FINDINGS = ["dementia", "mci", "other", "none", "specialist"]
PARTICULARS = {"dementia": {"severity": "mild"}, "other": {"cause": "Depression"}}
OUTCOMES = ["attended", "declined", "not_yet"]
BACKEND = "django.contrib.auth.backends.ModelBackend"


class District:
    def __init__(self, random, clock, counts):
        self.random, self.clock, self.counts, self.done = random, clock, counts, []
        self.site = SiteFactory()
        self.villages = VillageFactory.create_batch(2, site=self.site)
        self.facilities = FacilityFactory.create_batch(2, site=self.site)
        self.workers = AccountFactory.create_batch(2, sites=[self.site])
        self.reviewer = AccountFactory(role="reviewer", sites=[self.site])
        self.clinician = Clinician(self.facilities[0])
        self.clinician.account.facilities.add(self.facilities[1])
        first, second = self.workers
        # One worker has two phones, and one of the other's has not been updated.
        kinds = [
            (SyncClient, first),
            (SyncClient, first),
            (SyncClient, second),
            (OldSyncClient, second),
        ]
        self.phones = [kind.in_process(worker) for kind, worker in kinds]
        self.owners = {phone: worker for phone, (_, worker) in zip(self.phones, kinds, strict=True)}
        self.sign_in()

    def sign_in(self):
        self.console = Client()
        self.console.force_login(self.reviewer, BACKEND)
        self.clinician.client = Client()
        self.clinician.client.force_login(self.clinician.account, BACKEND)

    @property
    def people(self):
        return Person.objects.filter(site=self.site).order_by("created_at", "name")

    def pick(self, choices):
        choices = list(choices)
        return self.random.choice(choices) if choices else None

    def tick(self):
        self.clock.ahead += timedelta(seconds=self.random.randrange(1, 600))

    def act(self):
        actions = [
            self.visit,
            self.sync,
            self.in_console,
            self.at_clinic,
            self.let_days_pass,
            self.upload,
            self.family,
        ]
        (action,) = self.random.choices(actions, [50, 18, 26, 10, 4, 1.5, 0.5])
        self.tick()
        self.note(action() or action.__name__)

    def note(self, what):
        self.done.append(what)
        self.counts[what] += 1

    def let_days_pass(self):
        self.clock.ahead += timedelta(days=self.random.choice([1, 3, 20]))
        self.sign_in()

    def sync(self):
        phone = self.pick(self.phones)
        if phone.waiting and self.random.random() < 0.3:  # The reply is lost.
            phone.send(phone.waiting, synced_at=phone.synced_at)
            return "lost reply"
        phone.sync(batch_size=self.random.choice([1, 3, 100]))
        return None

    def sync_all(self):
        for phone in [*self.phones, *self.phones]:
            phone.sync()

    def back_up(self):
        call_command("backup", stdout=(printed := StringIO()), stderr=StringIO())
        self.backup = printed.getvalue().strip()

    def restore(self):
        call_command("restore", self.backup, replace=True, stdout=StringIO())
        self.sign_in()
        self.note("restore")

    def known_to(self, phone):
        """Each person's facts, with those that it has not sent."""
        known = {}
        for pk, person in sorted(phone.people.items(), key=lambda pair: pair[1]["name"]):
            screened = [
                {"kind": "screened", "screening": each["id"], "form": each["form"]}
                for each in person["screenings"]
            ]
            known[pk] = list(person.get("facts", screened))
        for record in phone.waiting:
            known.setdefault(record["person_id"], []).append(record | {"mine": True})
        return known

    def visit(self, phone=None):
        random, phone = self.random, phone or self.pick(self.phones)
        known = self.known_to(phone)
        if not known or random.random() < 0.12:
            return phone.register(f"Person {random.randrange(10**6)}")["kind"]
        pk = self.pick(known)
        checks = {
            fact.get("screening") or fact["screening_id"]: fact["form"]
            for fact in known[pk]
            if fact["kind"] in ("screened", "screening")
        }
        check = {"person_id": pk, "screening": self.pick(checks)}
        choices = [lambda: phone.screen(pk, self.pick(ANSWERS))] * 3
        choices += [lambda: phone.call(pk, self.pick(["absent", "refused", "later"]))]
        choices += [lambda: phone.leave(pk, self.pick(["moved", "died"]))] * (random.random() < 0.3)
        if pk in phone.people and phone.people[pk]["name"]:
            detail = self.pick(["name", "household"])
            choices += [lambda: phone.change(pk, **{detail: f"Detail {random.randrange(99)}"})]
        if checks:
            choices += [lambda: phone.refer(check, code=f"{random.randrange(10**6):06}")] * 2
            form = checks[check["screening"]]
            answers = self.pick(CARE_ANSWERS if form == "care" else ANSWERS)
            choices += [lambda: phone.screen(pk, answers, form, check["screening"])]
        if phone.FORMAT == 1:
            if checks:
                found = self.pick([None, *FINDINGS[:4]])
                choices += [lambda: phone.close_referral(check, self.pick(OUTCOMES[:2]), found)]
        else:
            choices += self.new_choices(phone, pk, known[pk])
        return self.pick(choices)()["kind"]

    def new_choices(self, phone, pk, facts):
        def record(kind, **fields):
            return lambda: phone.queue(kind, pk, **fields)

        choices = [record("concern", reason="Not herself"), record("concern", reason="Fell")][
            : self.random.randrange(3)
        ]
        if referral := self.pick(fact["id"] for fact in facts if fact["kind"] == "referred"):
            slip = phone.slip() | {"facility": self.pick(self.facilities).pk}
            choices += [record("followed_up", referral=referral, value=self.pick(OUTCOMES))] * 2
            choices += [record("finding", referral=referral, value=self.pick(FINDINGS))]
            choices += [record("referral_changed", referral=referral, **slip)]
        if mine := self.pick(fact["id"] for fact in facts if fact.get("mine")):
            choices += [record("undone", fact=mine)]
        for step in phone.steps(pk) if pk in phone.people else ():
            if step.step == "tell":
                advice = next(
                    fact.get("advice", WITHDRAWN) for fact in facts if fact["id"] == step.fact
                )
                choices += [record("told", screening=step.screening, value=advice)]
            elif step.step == "care_visit":
                choices += [lambda: self.care_visit(phone, pk)] * 4
            elif step.step in NEEDS and self.random.random() < 0.3:
                choices += [record("need_ended", reason="Saw her own doctor", facts=[step.fact])]
        return choices

    def care_visit(self, phone, pk):
        self.counts["care visit"] += 1
        return phone.screen(pk, self.pick(CARE_ANSWERS), "care")

    def at_clinic(self):
        """Signs, corrects or withdraws, each with a double click."""
        referrals = Referral.objects.filter(site=self.site, facility__isnull=False)
        if not (referral := self.pick(referrals.order_by("created_at"))):
            return "nobody referred"
        clinician = self.clinician
        page = clinician.open(f"/clinic/referrals/{referral.pk}/")
        assert page.status_code == 200
        action = self.pick(["", "correct/", "withdraw/"]) if referral.signed_finding else ""
        address, found = address_of(page) + action, self.pick([*FINDINGS, "dementia", "dementia"])
        typed = {"key": uuid4(), "seen": referral.person.seen, "value": found}
        typed |= {"is_new_visit": bool(referral.signed_finding), **PARTICULARS.get(found, {})}
        if found == "specialist":
            typed |= {"next_on": self.site.today() + timedelta(9), "next_at": self.facilities[1].pk}
        if (reply := clinician.client.post(address, typed)).status_code != 302:
            # Such as an appointment for someone who has died.
            assert re.search('class="(error|card alert)', reply.text), action
            return "clinic refused"
        before = Fact.objects.count()
        assert clinician.client.post(address, typed).status_code < 500
        assert Fact.objects.count() == before, f"{action or 'signing'} was done twice"
        return f"clinic {action.rstrip('/') or 'sign'}"

    def post(self, path, data):
        """Now and then with a double click, which must add nothing."""
        assert self.console.post(f"/staff/{path}", data).status_code in (200, 302, 409), path
        if self.random.random() < 0.3:
            before = Fact.objects.count()
            assert self.console.post(f"/staff/{path}", data).status_code < 500, path
            assert Fact.objects.count() == before, f"{path} was done twice"
            self.counts["double click"] += 1

    def in_console(self):
        if not (person := self.pick(self.people.filter(merged_into=None))):
            return "nobody yet"
        name, path, data = self.pick(self.console_choices(person))
        self.post(path, data)
        return f"console {name}"

    def console_choices(self, person):
        history, own, today = history_of(person), f"people/{person.pk}", self.site.today()
        slip = {"facility": self.pick(self.facilities).pk, "due_on": today + timedelta(days=5)}
        yield "refer", f"{own}/refer/", slip | {"reason": "Worried"}
        yield "finding", f"{own}/finding/", {"outcome": self.pick(FINDINGS), "day": today}
        if needs := [step.fact for step in history.steps if step.step in NEEDS]:
            yield "end need", f"{own}/no-need/", {"reason": "Seen", "needs": f'["{needs[0]}"]'}
        if not hasattr(person, "journey"):
            yield (
                "edit",
                f"{own}/edit/",
                {"seen": person.seen, "name": f"Name {self.random.randrange(99)}"},
            )
            yield "assign", f"{own}/edit/", {"worker": self.pick(self.workers).pk}
            yield "leave", f"{own}/whereabouts/", {"status": self.pick(["moved", "died", "active"])}
            if other := self.pick(
                self.people.filter(merged_into=None, journey=None).exclude(pk=person.pk)
            ):
                yield "merge", f"{own}/merge/?with={other.pk}", {"keep": person.pk}
        if check := self.pick(
            Screening.objects.filter(person=person).order_by("received_at", "finished_at")
        ):
            state = self.pick(["approved", "needs_fix", "rejected"])
            decision = {"state": state, "note": "Look again", "version": check.version}
            yield "review", f"screenings/{check.pk}/", decision
            answers = {**check.answers, "revision": check.revision_number}
            answers |= {f"iqcode_{item}": self.pick([3, 3, 3, 5]) for item in range(1, 5)}
            yield (
                "correct",
                f"screenings/{check.pk}/correct/",
                {k: v for k, v in answers.items() if k != "answered_on"},
            )
        if referral := self.pick(Referral.objects.filter(person=person).order_by("created_at")):
            outcome = {"outcome": self.pick(OUTCOMES + FINDINGS), "day": today}
            yield "outcome", f"referrals/{referral.pk}/", outcome
            yield "change referral", f"referrals/{referral.pk}/change/", slip
        if fact := self.pick(history.facts):
            yield "undo", f"history/{fact.pk}/undo/", {}
        for conflict in history.conflicts * 3:
            yield (
                "choose",
                f"{own}/choose/",
                {"about": conflict.about, "fact": conflict.others[0].pk},
            )
        for fact in history.held[:1] * 3:
            yield "accept", f"history/{fact.pk}/accept/", {}

    def upload(self):
        day = self.site.today() - timedelta(days=self.random.randrange(30))
        worker = self.pick([*self.workers, None])
        row = {"name": f"Paper {uuid4().hex}", "taken_on": str(day), "worker": str(worker or "")}
        row |= self.pick(ANSWERS[:3])
        Desk(self.reviewer).preview(csv_bytes(lines_of([row])), self.site.pk).confirm()

    def family(self):
        family, answers = ClientFamily(Client()), self.pick(ANSWERS[:3])
        family.start("changes", f"/s/{self.site.code}/")
        family.answer_all(answers)
        family.both_halves(answers)
