from datetime import UTC, date, datetime, timedelta

import pytest
from django.utils import timezone

from screening.records import services
from screening.records.models import Person, Referral
from screening.records.pathway.table import CODE_SIGNS
from tests.support.answers import memory_answers
from tests.support.console import filled_in, in_queue, person_page, steps_shown, submit, undo_last
from tests.support.factories import (
    AccountFactory,
    FacilityFactory,
    PersonFactory,
    SiteFactory,
    make_referral,
)
from tests.support.sync_client import SyncClient

pytestmark = pytest.mark.review

WORRYING, URGENT = memory_answers(8, 30), memory_answers(urgent_signs="stroke_signs")


@pytest.fixture
def facility(site):
    return site.facility_set.get()


@pytest.fixture
def refer(visit, facility):
    def referral(due_on=date(2026, 6, 9), answers=WORRYING, **fields):
        return make_referral(visit(answers, **fields), facility=facility, due_on=due_on)

    return referral


def listed(client, query=""):
    return client.get(f"/staff/referrals/?{query}").context["page"].rows


def record(client, referral, outcome, **more):
    return submit(client, f"/staff/referrals/{referral.pk}/", outcome=outcome, **more)


def test_the_overdue_come_urgent_then_oldest_first_and_count_for_whoever_has_them_now(
    reviewer, refer, site
):
    late, later, early = refer(), refer(date(2026, 6, 2)), refer(site.today() + timedelta(days=5))
    colleague = AccountFactory(sites=[site])
    services.assign(people=[late.person_id], worker=colleague, actor=reviewer.account)
    assert listed(reviewer) == [later, late]
    assert listed(reviewer, "state=waiting") == [early]
    assert listed(reviewer, f"assigned={colleague.pk}") == [late]
    groups = reviewer.get("/staff/referrals/by-worker/").context["groups"]
    assert {group["worker"]: group["count"] for group in groups} == {
        colleague: 1,
        later.screening.worker: 1,
    }
    assert [refer(date(2026, 7, 1), URGENT), later, late] == listed(reviewer)


def test_a_referral_falls_overdue_at_its_own_sites_midnight(admin, refer, monkeypatch):
    in_india = refer(date(2026, 6, 9))
    refer(date(2026, 6, 9), person=PersonFactory(site=SiteFactory(time_zone="America/Chicago")))
    monkeypatch.setattr(timezone, "now", lambda: datetime(2026, 6, 9, 19, tzinfo=UTC))
    assert listed(admin) == [in_india]


def test_those_who_died_moved_or_were_erased_leave_the_overdue_list(admin, refer):
    died, moved, erased, remaining = refer(), refer(), refer(), refer()
    for referral, status in ((died, "died"), (moved, "moved")):
        submit(admin, f"/staff/people/{referral.person_id}/whereabouts/", status=status)
    admin.post(f"/staff/people/{erased.person_id}/erase/", {"sure": "on"})
    assert listed(admin) == [remaining]
    assert (listed(admin, "state=died"), listed(admin, "state=moved")) == ([died], [moved])
    assert len(listed(admin, "state=all")) == 3


@pytest.mark.parametrize(
    ("answers", "days"), [(URGENT, 0), (memory_answers(8, 30, rapid_decline=1), 3), (WORRYING, 14)]
)
def test_a_referral_is_due_as_on_a_phone_and_is_made_once(
    reviewer, visit, site, facility, answers, days
):
    screening = visit(answers)
    assert in_queue(reviewer, "not-referred") == [screening.person_id]
    address = reviewer.get(f"/staff/screenings/{screening.pk}/referral/").url
    sent = filled_in(reviewer, address, facility=facility.pk)
    assert [reviewer.post(address, sent).status_code for _tap in range(2)] == [302, 302]

    made = Referral.objects.get(screening=screening)
    assert (Referral.objects.count(), made.due_on) == (1, site.today() + timedelta(days))
    assert set(made.code) <= set(CODE_SIGNS)
    assert in_queue(reviewer, "not-referred") == []
    assert in_queue(reviewer, "urgent") == ([screening.person_id] if answers is URGENT else [])


def test_a_faulty_referral_is_refused_with_what_was_typed(reviewer, visit, site, facility):
    address = f"/staff/people/{visit().person_id}/refer/"
    sound = {"facility": facility.pk, "reason": "Her son is worried"}
    for field, value in {
        "due_on": site.today() - timedelta(1),
        "facility": FacilityFactory().pk,
        "reason": "",
    }.items():
        refused = submit(reviewer, address, **sound | {field: value})
        assert list(refused.context["form"].errors) == [field]
        assert field == "reason" or "Her son is worried" in refused.text
    assert not Referral.objects.exists()
    submit(reviewer, address, **sound)
    assert [each.screening for each in listed(reviewer, "state=waiting")] == [None]


def test_a_new_place_and_day_keep_the_code_and_reach_the_phone(reviewer, refer, site, worker):
    referral, nearer, day = refer(), FacilityFactory(site=site), site.today() + timedelta(3)
    submit(reviewer, f"/staff/referrals/{referral.pk}/change/", facility=nearer.pk, due_on=day)
    (changed,) = listed(reviewer, "state=waiting")
    assert (changed.code, changed.facility, changed.due_on) == (referral.code, nearer, day)
    (step,) = SyncClient.in_process(worker).steps(referral.person_id)
    assert (step.step, step.due) == ("chase", str(day))


@pytest.mark.parametrize(
    ("outcome", "step", "days"),
    [
        ("not_yet", "chase", 7),
        ("declined", "offer_again", 30),
        ("attended", "find_out", 14),
        ("specialist", "find_out", 60),
        ("dementia", "care_visit", 14),
        ("mci", "repeat", 183),
    ],
)
def test_after_any_outcome_they_come_back_and_it_can_be_undone(
    reviewer, refer, site, outcome, step, days
):
    referral = refer()
    record(reviewer, referral, outcome)
    person = Person.objects.get()
    assert (person.next_step, person.next_due) == (step, site.today() + timedelta(days))
    assert listed(reviewer) == []

    undo_last(reviewer, person.pk, person_page(reviewer, person.pk).context["entries"][0].fact.kind)
    assert listed(reviewer) == [referral]


def test_neither_a_late_sync_nor_a_stale_page_wipes_a_diagnosis(reviewer, admin, refer, worker):
    referral = refer()
    phone = SyncClient.in_process(worker)
    phone.queue("followed_up", referral.person_id, referral=str(referral.pk), value="declined")
    record(reviewer, referral, "dementia")
    phone.sync()
    assert "undo it first" in record(admin, referral, "declined").text
    assert listed(reviewer, "diagnosis=dementia&diagnosis=mci") == [referral]


def test_a_rejected_screenings_need_and_diagnosis_stay_on_their_lists(reviewer, visit, facility):
    screening = visit(WORRYING)
    page = f"/staff/screenings/{screening.pk}/"
    rejected = reviewer.post(page, {"state": "rejected", "version": screening.version}, follow=True)
    assert "need for a doctor that it found still stands" in rejected.text
    assert in_queue(reviewer, "not-referred") == [screening.person_id]
    submit(reviewer, f"/staff/people/{screening.person_id}/refer/", facility=facility.pk)
    record(reviewer, Referral.objects.get(), "dementia")
    assert listed(reviewer, "diagnosis=dementia") == [Referral.objects.get()]


def test_a_reason_ends_only_the_needs_that_the_reviewer_was_shown(reviewer, visit):
    person = visit(WORRYING).person
    address = f"/staff/people/{person.pk}/no-need/"
    assert list(submit(reviewer, address).context["form"].errors) == ["reason"]
    sent = filled_in(reviewer, address, reason="Already under a neurologist")
    visit(URGENT, person, taken_on=person.site.today())
    assert "Already under a neurologist" in reviewer.post(address, sent, follow=True).text
    assert "Get help now" in steps_shown(reviewer, person.pk)
    assert "Refer to a doctor" not in steps_shown(reviewer, person.pk)


def test_a_finding_with_no_referral_ends_the_need(reviewer, visit):
    person = visit(WORRYING).person
    submit(reviewer, f"/staff/people/{person.pk}/finding/", outcome="dementia")
    assert steps_shown(reviewer, person.pk) == ["Care visit"]


def test_a_band_of_probability_narrows_the_list(reviewer, refer):
    low, high = refer(answers=None), refer()
    assert listed(reviewer, "probability_from=0&probability_below=0.2") == [low]
    assert listed(reviewer, "probability_from=0.2") == [high]
