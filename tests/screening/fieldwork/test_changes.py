"""What comes down to a phone, and whose people she can reach."""

import copy
from datetime import timedelta

import pytest
from django.utils import timezone

from modeling.catalogue import bundled, parse
from screening.fieldwork.sync import wire
from screening.records import services
from screening.records.history import history_of
from screening.records.models import (
    Account,
    Flag,
    ModelVersion,
    Person,
    Phone,
    Receipt,
    Referral,
    Screening,
)
from tests.support.answers import memory_answers
from tests.support.factories import AccountFactory, PersonFactory
from tests.support.sync_client import ENROL, JSON, SyncClient, SyncFailed, screening_id

pytestmark = pytest.mark.offline


def flags():
    return set(Flag.objects.values_list("kind", flat=True))


def report(client, phone, screening):
    url = f"/field/api/report/{screening_id(screening)}"
    return client.get(url, headers={"Authorization": f"Bearer {phone.token}"})


def test_people_come_in_pages_and_then_only_when_changed(phone, worker, site, monkeypatch):
    monkeypatch.setattr(wire, "PEOPLE_A_PAGE", 2)
    people = PersonFactory.create_batch(5, worker=worker, site=site)
    assert len(phone.send(fetch={})["changes"]["people"]) == 2
    assert len(phone.sync().people) == 5
    services.change_details(person=people[0], changes={"phone": "1"}, actor=worker)
    changed = phone.send(fetch={"cursor": phone.cursor})["changes"]["people"]
    assert [person["id"] for person in changed] == [str(people[0].pk)]


def test_a_change_committed_behind_the_cursor_still_arrives(phone, worker, site):
    phone.visit()
    phone.sync()
    late = PersonFactory(worker=worker, site=site)
    Person.objects.filter(pk=late.pk).update(changed_at=timezone.now() - timedelta(hours=1))
    assert str(late.pk) in phone.sync().people


def test_one_worker_cannot_read_or_change_anothers_people(phone, other_phone, client):
    visit = phone.visit("Sita")
    phone.refer(visit)
    phone.sync()
    hers, own = visit["person_id"], other_phone.register("Gita")["person_id"]
    details = ("name", "village", "worker", "status", "need", "need_due")
    before = Person.objects.values(*details).get(pk=hers)
    other_phone.sync()

    other_phone.register("Renamed", hers)
    other_phone.leave(hers, "died")
    for person_id in (hers, own):
        other_phone.screen(person_id, memory_answers(1), screening_id=screening_id(visit))
        other_phone.refer({**visit, "person_id": person_id}, code="AAAA")
        other_phone.close_referral({**visit, "person_id": person_id}, diagnosis="none")
    held = len(other_phone.waiting)
    other_phone.waiting += copy.deepcopy([phone.sent[0], phone.sent[2]])

    assert len(other_phone.sync().rejected) == 2
    assert Person.objects.values(*details).get(pk=hers) == before
    assert len(history_of(Person.objects.get(pk=hers)).held) == held
    assert (Screening.objects.get().revision_number, list(other_phone.people)) == (1, [own])
    assert (Referral.objects.get().code, Referral.objects.get().state) == ("7K4M2X", "open")
    assert "Sita" not in str(other_phone.send(fetch={"holding": {hers: 0}, "others": [hers]}))
    assert report(client, other_phone, visit).status_code == 404
    assert report(client, phone, visit).content.startswith(b"%PDF")


def test_a_secret_opens_only_its_own_phone(phone, other_phone):
    borrowed = phone.token.rpartition(".")[0] + "." + other_phone.token.rpartition(".")[2]
    for other_phone.token in (borrowed, "", "a.b.c", f"{phone.id}.AA.é"):
        with pytest.raises(SyncFailed, match="401"):
            other_phone.send()


def test_enrolling_returns_only_her_own_key_and_ends_the_session(
    phone, other_phone, worker, client
):
    client.force_login(worker, "django.contrib.auth.backends.ModelBackend")
    known = {other_phone.id: worker.username, phone.id: worker.username}
    assert client.post(ENROL, known, JSON).json() == phone.enrolment
    assert client.get(ENROL).status_code == 302


def test_a_visit_to_someone_since_reassigned_is_accepted_for_review(phone, worker, site):
    person = PersonFactory(worker=worker, site=site)
    phone.sync()
    services.assign(people=[person.pk], worker=AccountFactory(sites=[site]), actor=worker)
    phone.refer(phone.screen(person.pk))
    phone.change(person.pk, name="Renamed")
    phone.sync()
    assert (phone.rejected, phone.people, Person.objects.get().name) == ([], {}, "Renamed")
    assert (Referral.objects.get().screening.worker, flags()) == (worker, {"reassigned"})


def test_a_visit_to_a_merged_person_lands_on_the_one_kept(phone, worker, site):
    kept, other = PersonFactory.create_batch(2, worker=worker, site=site)
    phone.sync()
    services.merge(kept=kept, other=other, actor=AccountFactory(role="admin"))
    phone.refer(phone.screen(other.pk))
    assert list(phone.sync().people) == [str(kept.pk)]
    assert Referral.objects.get().screening.person == kept


@pytest.mark.parametrize("status", ["moved", "died"])
@pytest.mark.parametrize("by_referral", [True, False])
def test_people_who_moved_or_died_leave_her_list_but_not_her_tally(phone, status, by_referral):
    visit = phone.visit()
    phone.refer(visit)
    phone.sync()
    if by_referral:
        phone.close_referral(visit, status)
    else:
        phone.leave(visit["person_id"], status)
    assert [each["status"] for each in phone.sync().people.values()] == [status] * (
        phone.FORMAT - 1
    )
    assert phone.tally["referred"] == 1
    assert Person.objects.get().status == Referral.objects.get().state == status


def test_a_replayed_upload_does_not_revive_an_erased_person(phone):
    phone.visit()
    upload = list(phone.waiting)
    phone.sync()
    services.erase(people=Person.objects.all(), actor=None)
    phone.send(upload)
    assert not (Person.objects.exists() or Screening.objects.exists() or Receipt.objects.exists())
    assert (phone.sync().people, phone.sent) == ({}, [])


@pytest.mark.parametrize(
    "switch_off",
    [
        lambda: Phone.objects.update(revoked_at=timezone.now()),
        lambda: Account.objects.update(is_active=False),
    ],
    ids=["revoked", "deactivated"],
)
def test_a_phone_switched_off_hands_in_visits_and_receives_nothing(phone, switch_off, client):
    visit = phone.visit()
    switch_off()
    reply = phone.send(phone.waiting, fetch={})
    assert (reply["active"], reply["changes"]) == (False, None)
    assert (Screening.objects.count(), flags()) == (1, {"revoked"})
    assert report(client, phone, visit).status_code == 404


def test_a_mended_visit_returns_as_a_revision(phone):
    visit = phone.visit()
    phone.sync()
    seen = [(each, each.version) for each in Screening.objects.all()]
    services.decide(
        seen=seen, state="needs_fix", note="Ask again", actor=AccountFactory(role="admin")
    )
    assert phone.sync().people[visit["person_id"]]["screenings"][0]["review_note"] == "Ask again"
    phone.screen(visit["person_id"], memory_answers(errors=2), screening_id=screening_id(visit))
    phone.sync()
    screening = Screening.objects.get()
    assert (screening.revision_number, screening.review_state) == (2, "new")


def test_a_newly_activated_model_reaches_phones(phone):
    assert phone.send(fetch={"setup": phone.setup["version"]})["changes"]["setup"] is None
    document = copy.deepcopy(bundled("risk").document) | {"limit": {"low": 0.5, "high": 3.0}}
    version = parse("risk", document).version
    ModelVersion.objects.create(version=version, form="risk", document=document, is_active=True)
    assert phone.sync().setup["models"]["risk"] == document


def test_a_phone_enrolled_after_the_restored_backup_resends_everything(worker):
    phone = SyncClient.in_process(worker)
    visit = phone.visit()
    phone.sync()
    for table in (Receipt, Person, Phone):
        table.objects.all().delete()
    phone.refer(visit)
    assert phone.send(phone.waiting, synced_at=phone.synced_at)["restored"]
    assert phone.sync().rejected == []
    assert str(Referral.objects.get().screening_id) == screening_id(visit)
