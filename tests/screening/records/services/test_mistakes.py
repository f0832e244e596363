"""Undoing, merging and correcting."""

from datetime import timedelta

import pytest
from django.db import IntegrityError, transaction
from django.utils import timezone

from questionnaires.validation import check
from screening.records import audit, lists, retention, services, wording
from screening.records.flags import likely_duplicates
from screening.records.models import (
    AuditEvent,
    Erasure,
    Facility,
    Fact,
    Flag,
    Journey,
    Person,
    Referral,
    Screening,
)
from tests.support.answers import memory_answers
from tests.support.factories import PersonFactory, make_referral, make_screening

pytestmark = pytest.mark.pathway
WORRYING = memory_answers(errors=3, points_worse=13)


@pytest.fixture
def new_person(site, worker):
    village = site.village_set.first()
    return lambda **details: PersonFactory(site=site, village=village, worker=worker, **details)


def now(person, *fields):
    return Person.objects.values_list(*fields).get(pk=person.pk)


def last(kind):
    return Fact.objects.filter(kind=kind).latest("arrived_at")


@pytest.mark.parametrize("mend", ["undo", "return"])
def test_a_referral_closed_by_a_move_opens_again(new_person, reviewer, mend):
    person = make_referral(make_screening(new_person(), WORRYING)).person
    services.record_leaving(person=person, status="moved", actor=reviewer)
    assert (now(person, "need"), Referral.objects.get().state) == (("",), "moved")
    if mend == "undo":
        assert "referrals open again" in wording.undoing(last("left"))
        services.undo(fact=last("left"), actor=reviewer)
    else:
        services.record_return(person=person, actor=reviewer)
    assert (now(person, "need"), Referral.objects.get().state) == (("chase",), "open")


@pytest.mark.parametrize("keep_the_dead", [True, False])
def test_a_merge_kills_no_one_and_can_be_undone(new_person, reviewer, keep_the_dead):
    living, dead = new_person(phone="0770"), new_person(status="died")
    referral = make_referral(make_screening(living, WORRYING))
    kept, other = (dead, living) if keep_the_dead else (living, dead)
    services.merge(kept=kept, other=other, actor=reviewer)
    assert now(kept, "status", "need", "phone") == ("active", "chase", "0770")
    services.record_outcome(referral=Referral.objects.get(), outcome="declined", actor=reviewer)

    services.undo(fact=last("merged"), actor=reviewer)
    assert now(dead, "status", "phone") == ("died", "")
    assert now(living, "status", "need") == ("active", "offer_again")
    assert Referral.objects.get(pk=referral.pk).person == Screening.objects.get().person == living


def test_a_detail_cleared_after_a_merge_stays_clear(new_person, reviewer):
    kept, other = new_person(), new_person(phone="0770")
    services.merge(kept=kept, other=other, actor=reviewer)
    services.change_details(person=kept, changes={"phone": ""}, actor=reviewer)
    assert now(kept, "phone") == ("",)


def test_removing_a_duplicate_that_was_merged_meanwhile_loses_no_need(phone, reviewer):
    first, second = phone.register("Sita"), phone.visit("Sita", WORRYING)
    phone.sync().undo(first)
    kept, other = (Person.objects.get(pk=each["person_id"]) for each in (first, second))
    services.merge(kept=kept, other=other, actor=reviewer)
    phone.sync()
    assert now(kept, "status", "need") == ("active", "refer")


def test_someone_registered_by_mistake_counts_for_nothing_until_that_is_undone(phone):
    visit = phone.visit("Sita", WORRYING)
    phone.refer(visit)
    undo = phone.undo(phone.waiting[0])
    assert phone.sync().people[visit["person_id"]]["status"] == "mistake"
    assert (Screening.objects.get().review_state, Referral.objects.count()) == ("rejected", 0)
    phone.undo(undo)
    phone.sync()
    assert Person.objects.values_list("name", "need").get() == ("Sita", "chase")


def test_a_check_moves_to_the_right_person_and_is_scored_as_theirs(new_person, reviewer):
    wrong, right = new_person(education_years=0), new_person(education_years=15)
    screening = make_screening(wrong, memory_answers(errors=3, education_years=0))
    assert screening.advice != "see_doctor"
    for _twice in range(2):
        moved = services.move_screening(screening=screening, to=right, actor=reviewer)
    assert (moved.advice, moved.taken_on) == ("see_doctor", screening.taken_on)
    assert (now(wrong, "next_step"), now(right, "need")) == (("first_check",), ("refer",))
    assert Screening.objects.count() == 2
    assert AuditEvent.objects.filter(
        audit.about(right.pk), subject=screening.pk, action="screen"
    ).exists()


def test_a_corrected_age_is_offered_to_the_other_record(new_person, reviewer):
    person = new_person(stated_age=57, education_years=0)
    screening = make_screening(person, memory_answers(errors=3, age=57, education_years=0))
    assert not services.mismatches(screening)
    services.change_details(
        person=person, changes={"age": 75, "education_years": 15}, actor=reviewer
    )
    screening = Screening.objects.get()
    assert services.mismatches(screening).keys() == {"age", "education_years"}
    screening = services.copy_to_screening(screening=screening, actor=reviewer)
    assert screening.advice == "see_doctor" and not services.mismatches(screening)

    checked = check("memory", screening.answers | {"age": 85})
    screening = services.correct(screening=screening, checked=checked, actor=reviewer)
    services.copy_to_person(screening=screening, actor=reviewer)
    assert Person.objects.get().age_on(screening.taken_on) == 85


def test_a_correction_raises_flags_and_leaves_a_rejection(new_person, reviewer):
    screening = make_screening(new_person(), review_state="rejected")
    backwards = check("memory", memory_answers(errors=8, iqcode_1=1, iqcode_2=1, iqcode_3=1))
    screening = services.correct(screening=screening, checked=backwards, actor=reviewer)
    assert (screening.review_state, Flag.objects.get().kind) == ("rejected", "read_backwards")
    assert lists.not_referred(Person.objects.all()).get() == screening.person


def test_two_people_kept_apart_are_not_asked_about_again(new_person, reviewer):
    first, second = new_person(name="Ramkali"), new_person(name="Ram Kali")
    make_screening(second)
    services.keep_apart(first=first, second=second, actor=reviewer)
    make_screening(first)
    assert not (Flag.objects.exists() or likely_duplicates([first, second]))
    services.undo(fact=last("kept_apart"), actor=reviewer)
    assert Flag.objects.filter(kind="duplicate").count() == 2


def test_a_double_click_on_approve_is_one_decision_saved_both_times(new_person, reviewer):
    screening = make_screening(new_person())
    for _twice in range(2):
        assert services.decide(
            seen=[(screening, screening.version)], state="approved", note="", actor=reviewer
        )
    assert AuditEvent.objects.filter(action="review").count() == 1


def test_anyone_can_be_referred_with_a_reason_and_no_slip_is_for_a_past_day(
    new_person, worker, site
):
    screening = make_screening(new_person())
    slip = {"person": screening.person, "facility": Facility.objects.get(), "actor": worker}
    for wrong, field in [
        ({}, "reason"),
        ({"reason": "Lost twice", "due_on": site.today() - timedelta(1)}, "due_on"),
    ]:
        with pytest.raises(services.Refused) as refusal:
            services.refer(**slip, **wrong)
        assert refusal.value.field == field
    referral = services.refer(**slip, reason="Lost twice")
    assert (screening.advice, referral.reason) == ("no_signs", "Lost twice")
    assert now(screening.person, "need", "need_due") == ("chase", site.today() + timedelta(14))


def test_a_familys_urgent_sign_comes_after_one_that_staff_saw(new_person, site):
    urgent = check("memory", {"urgent_signs": ["danger"]})
    seen_by_staff = make_screening(new_person(), urgent.known())
    family = services.start_family(site=site)
    posted = services.screen(
        person=family, form="memory", checked=urgent, source="family", day=site.today(), actor=None
    )
    assert Screening.Attention.FLAGGED < posted.attention < seen_by_staff.attention
    services.withdraw(screening=posted, actor=None)
    assert list(lists.urgent(Person.objects.all())) == [seen_by_staff.person]


def test_an_abandoned_draft_leaves_nothing_for_good(site, settings, monkeypatch):
    Journey.objects.create(person=services.start_family(site=site))
    start = timezone.now()
    for days in (settings.DRAFT_DAYS + 1, 2 * settings.DRAFT_DAYS + settings.BACKUP_DAYS + 2):
        monkeypatch.setattr(timezone, "now", lambda days=days: start + timedelta(days))
        retention.remove_expired()
    assert not any(model.objects.exists() for model in (Person, Erasure, AuditEvent, Fact))


@pytest.mark.parametrize(
    ("model", "change"),
    [
        (Person, {"status": "died"}),
        (
            Person,
            {"status": "merged", "next_step": "", "next_due": None, "need": "", "need_due": None},
        ),
        (Screening, {"is_withdrawn": True}),
        (Screening, {"probability": 1.5}),
        (Referral, {"diagnosis": "dementia"}),
        (Referral, {"state": "attended"}),
    ],
)
def test_the_database_refuses_a_row_that_no_facts_could_make(new_person, model, change):
    make_referral(make_screening(new_person(), WORRYING))
    with pytest.raises(IntegrityError), transaction.atomic():
        model.objects.update(**change)


def test_a_family_is_told_that_a_result_was_withdrawn_and_again_if_it_is_put_back(phone, reviewer):
    person_id = phone.visit()["person_id"]
    phone.sync()
    screening = Screening.objects.get()
    for change in (services.withdraw, services.reinstate):
        change(screening=screening, actor=reviewer)
        assert "tell" in [step.step for step in phone.sync().steps(person_id)]
        services.mark_told(screening=screening, actor=reviewer)
        assert "tell" not in [step.step for step in phone.sync().steps(person_id)]


def test_no_one_is_told_of_a_check_that_was_only_under_their_name(phone, reviewer):
    wrong, right = phone.visit("Asha")["person_id"], phone.register("Bina")["person_id"]
    phone.sync()
    to = Person.objects.get(pk=right)
    services.move_screening(screening=Screening.objects.get(), to=to, actor=reviewer)
    assert [step.step for step in phone.sync().steps(wrong)] == ["first_check"]


@pytest.mark.parametrize(("had_heard", "status"), [(False, "active"), (True, "mistake")])
def test_an_unsent_visit_brings_back_someone_struck_off(phone, reviewer, had_heard, status):
    registered = phone.register()
    phone.sync()
    services.undo(fact=Fact.objects.get(pk=registered["id"]), actor=reviewer)
    if had_heard:
        phone.sync()
    phone.refer(phone.screen(registered["person_id"], {"urgent_signs": ["danger"]}))
    phone.sync()
    person = Person.objects.get()
    assert (person.status, person.is_urgent) == (status, not had_heard)


@pytest.mark.parametrize(
    ("signs", "had_heard", "stands"),
    [(["danger"], False, True), (["danger"], True, False), ([], False, False)],
)
def test_an_unsent_emergency_brings_back_the_withdrawn_check_that_it_corrects(
    phone, reviewer, signs, had_heard, stands
):
    visit = phone.visit()
    phone.sync()
    services.withdraw(screening=Screening.objects.get(), actor=reviewer)
    if had_heard:
        phone.sync()
    answers = memory_answers(2) | {"urgent_signs": signs}
    phone.screen(visit["person_id"], answers, screening_id=visit["screening"])
    phone.sync()
    assert Person.objects.get().is_urgent == stands
    assert Screening.objects.get().is_withdrawn != stands


def test_a_record_that_was_struck_off_and_merged_keeps_its_late_visit_when_parted(
    phone, reviewer, site
):
    registered = phone.register()
    phone.sync()
    visited, kept = Person.objects.get(), PersonFactory(site=site)
    services.merge(kept=kept, other=visited, actor=reviewer)
    services.undo(fact=Fact.objects.get(pk=registered["id"]), actor=reviewer)
    phone.screen(visited.pk, WORRYING)
    phone.sync()

    services.undo(fact=Fact.objects.get(kind="merged"), actor=reviewer)
    visited.refresh_from_db()
    assert (visited.status, visited.next_step) == ("active", "refer")
