"""Every door stores through the services, and so stores the same."""

import re
from datetime import timedelta

import pytest
from django.test import Client

from screening.fieldwork.rescue import import_rescue_file
from screening.imports import work
from screening.records import services
from screening.records.actions import Action
from screening.records.models import AuditEvent, Facility, Flag, Person, Referral, Screening
from tests.support.answers import memory_answers
from tests.support.data_desk import Desk
from tests.support.factories import PersonFactory
from tests.support.journey import ClientFamily
from tests.support.only_services_write import PACKAGE, WRITERS
from tests.support.spreadsheets import csv_bytes, lines_of
from tests.support.sync_client import OldSyncClient, SyncClient

pytestmark = pytest.mark.pathway

# Decline over weeks, with the scale read backwards.
ANSWERS = memory_answers(
    errors=3, rapid_decline=1, iqcode_1=1, iqcode_2=1, iqcode_3=1, country="IN"
)
# How a person comes onto the books differs by door.
ENTERING = [Action.REGISTER, Action.CHANGE_PERSON, Action.ASK_FOR_CALL]


def as_csv(**row):
    return csv_bytes(lines_of([row]))


def stored_about(person):
    screening, referral = Screening.objects.get(person=person), Referral.objects.get(person=person)
    entries = AuditEvent.objects.filter(person_id=person.pk, kind="change").order_by("pk")
    names = {str(person.pk): "person", str(screening.pk): "screening", str(referral.pk): "referral"}
    return {
        "steps": Person.objects.values(
            "next_step", "next_due", "need", "need_due", "is_urgent"
        ).get(pk=person.pk),
        "result": [screening.advice, screening.probability, screening.pattern, screening.taken_on],
        "queue": [screening.review_state, screening.attention],
        "flags": set(Flag.objects.filter(screening=screening).values_list("kind", flat=True)),
        "referral": [
            referral.screening == screening,
            referral.state,
            referral.due_on,
            referral.step_due,
            referral.facility,
        ],
        "audit": [
            (entry.action, names[entry.subject]) for entry in entries.exclude(action__in=ENTERING)
        ],
    }


def test_one_visit_and_referral_give_the_same_rows_by_every_door(site, worker, reviewer):
    due_on, desk = site.today() + timedelta(days=3), Desk(reviewer)

    def by_phone(client_type, name, rescued=False):
        phone = client_type.in_process(worker)
        phone.refer(phone.visit(name, ANSWERS), due_on=str(due_on))
        import_rescue_file(content=phone.rescue_file(), actor=reviewer) if rescued else phone.sync()
        return Person.objects.get(name=name)

    def referred_in_console(name):
        path = f"/staff/people/{(person := Person.objects.get(name=name)).pk}/refer/"
        offered = desk.get(path).context["form"].initial
        desk.post(path, {**offered, "facility": Facility.objects.get().pk})
        return person

    desk.preview(as_csv(name="Paper", taken_on=str(site.today()), **ANSWERS), site.pk).confirm()
    family = ClientFamily(Client())
    family.start("changes", f"/s/{site.code}/")
    family.answer_all(ANSWERS | {"onset": "weeks"})
    family.both_halves(ANSWERS | {"onset": "weeks"})
    # Only a family that can be reached can be referred.
    contact = {"name": "Zubeida", "age": 82, "phone": "98765 43210", "consent": "proxy"}
    family.post(contact | {"village": site.village_set.first().pk}, f"{family.link}contact/")

    first, *others = map(
        stored_about,
        [
            by_phone(SyncClient, "Asha"),
            by_phone(OldSyncClient, "Meera"),
            by_phone(SyncClient, "Kamla", rescued=True),
            by_phone(OldSyncClient, "Ruth", rescued=True),
            referred_in_console("Paper"),
            referred_in_console("Zubeida"),
        ],
    )
    for other in others:
        assert other == first
    assert (first["steps"]["need_due"], first["flags"]) == (due_on, {"read_backwards"})
    assert first["audit"] == [("screen", "screening"), ("refer", "referral")]


def test_a_merge_during_an_import_leaves_one_screening_on_the_one_kept(site, reviewer, monkeypatch):
    kept, other = PersonFactory(site=site, name="Ramkali"), PersonFactory(site=site, name="Sita")
    file, store = (
        as_csv(person_id=str(other.pk), taken_on="2026-06-25", **memory_answers()),
        services.ImportDraft.store,
    )

    def merge_first(draft):
        services.merge(kept=kept, other=other, actor=reviewer)
        store(draft)

    monkeypatch.setattr(services.ImportDraft, "store", merge_first)
    Desk(reviewer).preview(file, site.pk).confirm()
    again = Desk(reviewer).preview(file, site.pk)
    if "/confirm/" in again.html:
        again.confirm()
    assert Screening.objects.get().person == kept


def test_a_door_that_writes_by_itself_fails_its_tests(site):
    door = compile("Person.objects.update(name='x')", work.__file__, "exec")
    with pytest.raises(AssertionError, match=r"imports/work\.py wrote"):
        exec(door, {"Person": Person})


def test_only_the_services_lock_or_insert_records():
    """Unlike the guard on every test, this sees lines that no test reaches."""
    records = "Person|Fact|Screening|Revision|Flag|Referral|Attempt"
    writing = re.compile(
        rf"\b({records})\.objects[^\n]*\.(\w*create|\w*update|delete)\(|bulk\.(update|insert_values)\(({records})\b"
    )
    paths = [path for path in PACKAGE.rglob("*.py") if not str(path).startswith(WRITERS)]
    assert paths and [path for path in paths if writing.search(path.read_text())] == []
