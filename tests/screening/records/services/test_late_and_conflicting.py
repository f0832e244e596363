"""A phone that was offline meets what staff did meanwhile."""

import time
from datetime import timedelta
from uuid import uuid4

import pytest

from questionnaires.validation import check
from screening.fieldwork.sync import wire
from screening.records import lists, services, wording
from screening.records.history import history_of
from screening.records.models import Facility, Fact, Flag, Person, Referral, Screening, Village
from tests.support.answers import memory_answers
from tests.support.factories import AccountFactory, PersonFactory, VillageFactory
from tests.support.sync_client import OldSyncClient, SyncClient, screening_id

pytestmark = pytest.mark.pathway
WORRYING = memory_answers(errors=3, points_worse=13)


def flags():
    return set(Flag.objects.values_list("kind", flat=True))


def synced(phone, answers=WORRYING, referred=False):
    visit = phone.visit("Sita", answers)
    if referred:
        phone.refer(visit)
    phone.sync()
    time.sleep(0.003)  # Format 1 tells what it had seen only to the millisecond.
    return visit, Person.objects.get()


def decide(reviewer, state, note=""):
    screening = Screening.objects.get()
    return services.decide(
        seen=[(screening, screening.version)], state=state, note=note, actor=reviewer
    )


def correct(reviewer, answers):
    checked = check("memory", answers, 1)
    return services.correct(screening=Screening.objects.get(), checked=checked, actor=reviewer)


@pytest.mark.parametrize("staff_first", [True, False])
def test_a_late_outcome_wipes_no_diagnosis(either_phone, reviewer, staff_first):
    visit, person = synced(either_phone, referred=True)
    acts = [
        lambda: either_phone.close_referral(visit, "declined"),
        lambda: services.record_finding(
            person=person, referral=Referral.objects.get(), finding="dementia", actor=reviewer
        ),
    ]
    for act in reversed(acts) if staff_first else acts:
        act()
        time.sleep(0.003)
    either_phone.sync()
    assert Referral.objects.values_list("state", "diagnosis").get() == ("attended", "dementia")
    assert Person.objects.get().next_step == "care_visit"


@pytest.mark.parametrize("batch_size", [1, 100])
def test_changes_to_different_details_all_hold(either_phone, reviewer, site, batch_size):
    _, person = synced(either_phone)
    village = site.village_set.exclude(pk=person.village_id).get()
    services.change_details(
        person=person, changes={"name": "Gita", "village": village}, actor=reviewer
    )
    time.sleep(0.003)
    either_phone.call(person.pk, "absent")
    either_phone.change(person.pk, phone="0770")
    either_phone.sync(batch_size)
    stored = Person.objects.values_list("name", "village", "phone", "has_conflict").get()
    assert stored == ("Gita", village.pk, "0770", False)


def test_staff_win_a_conflict_which_is_shown_and_can_be_settled_either_way(either_phone, reviewer):
    _, person = synced(either_phone)
    services.change_details(person=person, changes={"name": "Gita"}, actor=reviewer)
    either_phone.change(person.pk, name="Rita")
    either_phone.sync()
    person = lists.in_conflict(Person.objects.all()).get(name="Gita")
    (conflict,) = history_of(person).conflicts
    assert (conflict.label, wording.version_of(conflict, conflict.others[0])) == ("Name", "Rita")

    services.choose(person=person, about="name", fact_id=conflict.others[0].pk, actor=reviewer)
    assert Person.objects.values_list("name", "has_conflict").get() == ("Rita", False)


def test_a_worker_who_has_seen_a_correction_may_change_it_again(phone, reviewer):
    _, person = synced(phone)
    services.change_details(person=person, changes={"name": "Gita"}, actor=reviewer)
    phone.sync().change(person.pk, name="Rita")
    phone.sync()
    assert Person.objects.values_list("name", "has_conflict").get() == ("Rita", False)


def test_answers_from_an_older_revision_are_kept_and_flagged(either_phone, reviewer):
    visit, person = synced(either_phone, memory_answers())
    correct(reviewer, WORRYING)
    either_phone.screen(person.pk, memory_answers(1), screening_id=screening_id(visit))
    either_phone.sync()
    screening = Screening.objects.get()
    assert (screening.advice, screening.revision_number, screening.revisions.count()) == (
        "see_doctor",
        2,
        3,
    )
    assert "resent" in flags() and Person.objects.get().has_conflict


def test_the_old_apps_stale_draft_undoes_no_correction(worker, reviewer):
    phone = OldSyncClient.in_process(worker)
    visit, person = synced(phone, memory_answers())
    correct(reviewer, WORRYING)
    phone.sync()
    time.sleep(0.003)
    phone.screen(person.pk, memory_answers(), screening_id=screening_id(visit))
    phone.sync()
    assert Screening.objects.get().advice == "see_doctor" and "resent" in flags()


@pytest.mark.parametrize(
    ("state", "after"), [("approved",) * 2, ("rejected",) * 2, ("needs_fix", "new")]
)
def test_the_same_answers_again_cancel_no_decision(either_phone, reviewer, state, after):
    visit, person = synced(either_phone)
    decide(reviewer, state, "A note")
    either_phone.sync().screen(person.pk, WORRYING, screening_id=screening_id(visit))
    either_phone.sync()
    screening = Screening.objects.get()
    assert (screening.review_state, screening.revisions.count()) == (after, 1)


def test_an_approval_does_not_cover_answers_that_it_never_saw(phone, reviewer):
    visit, person = synced(phone)
    phone.screen(person.pk, memory_answers(), screening_id=screening_id(visit))
    decide(reviewer, "approved")
    phone.sync()
    assert Screening.objects.values_list("review_state", "attention").get() == ("new", 3)


@pytest.mark.parametrize("state", ["approved", "rejected"])
def test_a_reviewers_note_and_name_reach_the_phone(phone, reviewer, state):
    visit, _ = synced(phone)
    decide(reviewer, state, "Ask the son")
    facts = phone.sync().people[visit["person_id"]]["facts"]
    assert {"value": state, "note": "Ask the son", "by": str(reviewer)}.items() <= facts[-1].items()
    assert [step.step for step in phone.steps(visit["person_id"])] == ["refer"]


def test_a_changed_result_stays_on_her_list_until_she_has_told_them(phone, reviewer):
    visit, person = synced(phone)
    correct(reviewer, memory_answers())
    assert phone.sync().steps(person.pk)[0].step == "tell"
    phone.queue("told", person.pk, screening=visit["screening"], value="no_signs")
    assert [step.step for step in phone.sync().steps(person.pk)] == ["repeat"]


def test_a_check_of_someone_marked_dead_goes_to_a_reviewer(phone, reviewer, site, worker):
    person = PersonFactory(site=site, worker=worker)
    phone.sync()
    services.record_leaving(person=person, status="died", actor=reviewer)
    time.sleep(0.003)
    phone.screen(person.pk, WORRYING)
    sent = phone.sync().people[str(person.pk)]
    assert (sent["status"], sent["screenings"][0]["result"]["advice"]) == ("died", "see_doctor")
    assert flags() == {"after_leaving"}


@pytest.mark.parametrize("days", [40, -40])
def test_a_slip_follows_the_corrected_clock(either_phone, site, days):
    either_phone.clock_error = timedelta(days=days)
    today = either_phone.now().astimezone(site.zone).date()
    either_phone.refer(either_phone.visit(answers=WORRYING), due_on=str(today + timedelta(14)))
    either_phone.sync()
    assert Referral.objects.get().due_on == site.today() + timedelta(14)


def test_a_reset_clock_keeps_the_order_of_her_queue(phone):
    for number in range(8):
        phone.refer(phone.visit(f"Person {number}", WORRYING))
    for record in phone.waiting:
        record["made_at"] = "1970-01-01T00:00:00Z"
    phone.sync()
    assert set(Person.objects.values_list("next_step", flat=True)) == {"chase"}


def test_a_visit_to_someone_lost_in_a_restore_is_scored_and_held(either_phone, reviewer, site):
    lost, about = uuid4(), {"name": "Sita", "village": site.village_set.first().pk}
    either_phone.refer(
        either_phone.screen(lost, memory_answers(urgent_signs=["danger"]), about=about)
    )
    assert (either_phone.sync().rejected, either_phone.people) == ([], {})
    held = lists.held(lists.urgent(lists.without_worker(Person.objects.filter(site=site)))).get()
    assert held.name == ("Sita" if either_phone.FORMAT > 1 else "")

    real = PersonFactory(site=site, name="Sita Devi")
    services.merge(kept=real, other=held, actor=reviewer)
    assert not lists.held(Person.objects.all()).exists()
    assert lists.urgent(Person.objects.all()).get() == Referral.objects.get().person == real


def test_a_visit_to_anothers_person_counts_but_a_change_waits(either_phone, reviewer, site):
    person = PersonFactory(site=site, worker=AccountFactory(sites=[site]))
    either_phone.screen(person.pk, WORRYING)
    either_phone.leave(person.pk, "died")
    assert (either_phone.sync().rejected, either_phone.people) == ([], {})
    assert (Person.objects.values_list("status", "need").get(), flags()) == (
        ("active", "refer"),
        {"unexpected"},
    )
    for fact in history_of(person).held:
        services.accept(fact=fact, actor=reviewer)
    assert Person.objects.values_list("status", "is_held").get() == ("died", False)


def test_villages_made_again_in_another_order_swap_no_residents(phone, site):
    old = {village.name: village.pk for village in site.village_set.all()}
    Village.objects.all().delete()
    for name in reversed(old):
        VillageFactory(site=site, name=name)
    for name, pk in old.items():
        phone.register(name, village=pk, village_name=name)
    phone.sync()
    assert set(Person.objects.values_list("name", "village__name", "is_held")) == {
        (name, name, False) for name in old
    }


def test_an_unknown_village_or_facility_waits_for_a_reviewer_to_name_it(
    either_phone, reviewer, site
):
    pk = either_phone.register(village=7)["person_id"]
    either_phone.refer(either_phone.screen(pk, WORRYING), facility=7)
    assert (either_phone.sync().rejected, list(either_phone.people)) == ([], [pk])
    person, referral = Person.objects.get(village=None), Referral.objects.get(facility=None)
    services.change_details(
        person=person, changes={"village": site.village_set.first()}, actor=reviewer
    )
    assert Person.objects.get().is_held
    services.change_referral(
        referral=referral, facility=Facility.objects.get(), due_on=referral.due_on, actor=reviewer
    )
    assert not Person.objects.get().is_held


def test_a_phone_undoes_only_what_she_did(phone, reviewer):
    _, person = synced(phone)
    services.record_leaving(person=person, status="moved", actor=reviewer)
    phone.sync().queue("undone", person.pk, fact=str(Fact.objects.get(kind="left").pk))
    phone.sync()
    assert Person.objects.get().status == "moved"


@pytest.mark.parametrize("client_type", [SyncClient, OldSyncClient])
def test_a_list_of_any_length_syncs_and_forgets_the_erased(worker, reviewer, client_type):
    phone = client_type.in_process(worker)
    visit, _ = synced(phone)
    services.erase(people=Person.objects.all(), actor=reviewer)
    holding = {str(uuid4()): 1 for _ in range(wire.MOST_PEOPLE + 1)} | {visit["person_id"]: 1}
    changes = phone.send(fetch={"holding": holding})["changes"]
    assert (len(changes["gone"]), changes["erased"]) == (len(holding), [visit["person_id"]])
