"""Who is drawn, what an invitation leads to, and which finding counts for a check."""

import random
from datetime import timedelta

import pytest

from screening.records import sample_settings, services
from screening.records.history import history_of
from screening.records.models import Fact, Person, Referral, Screening, Site
from screening.records.services.ledger import Origin, author_of, ledger_of
from screening.records.services.screenings import made_on
from tests.support.answers import memory_answers, risk_answers
from tests.support.console import filled_in
from tests.support.factories import PersonFactory, make_screening
from tests.support.sync_client import SyncClient

pytestmark = pytest.mark.review


@pytest.fixture
def sampled(site, admin):
    """Everyone who may be drawn is."""
    sample_settings.change(site=site, share=1, clinicians_blind=False, actor=admin)
    site.sample_since -= timedelta(400)
    site.save()
    return site


def screened(site, answers=None, days_ago=0, person=None, **fields):
    person, day = person or PersonFactory(site=site), site.today() - timedelta(days_ago)
    return make_screening(person, answers, taken_on=day, **fields)


def steps(screening):
    return [step.step for step in history_of(screening.person).steps]


def accept(screening, actor, reason=""):
    facility = screening.site.facility_set.first()
    return services.refer(
        person=screening.person, screening=screening, facility=facility, reason=reason, actor=actor
    )


def test_nobody_is_drawn_until_an_admin_sets_a_share(site, worker, desk):
    phone = SyncClient.in_process(worker)
    phone.visit()
    phone.sync()
    assert not Fact.objects.filter(kind="drawn")

    desk.start(f"/staff/accuracy/{site.pk}/sample/", percent="25", clinicians_blind="on")
    random.seed(1)
    for _ in range(120):
        phone.visit()
    phone.sync().sync()
    invited = [pk for pk in phone.people if phone.steps(pk)[0].step == "invite"]
    assert 18 <= len(invited) <= 42
    chances = Screening.objects.exclude(draw_probability=None).values_list(
        "draw_probability", flat=True
    )
    assert list(chances) == [0.25] * len(invited)
    assert phone.setup["sites"][0]["clinicians_blind"] is True

    phone.waiting = phone.sent[:]
    phone.sync()
    assert Fact.objects.filter(kind="drawn").count() == len(invited)


@pytest.mark.parametrize("percent", ["0.1", "-1", "101", "ten", ""])
def test_a_share_that_is_no_percentage_is_refused(site, desk, percent):
    page = desk.start(f"/staff/accuracy/{site.pk}/sample/", percent=percent)
    site.refresh_from_db()
    assert ("wrong" in page.html, site.sample_share, site.sample_since) == (True, 0, None)


@pytest.mark.parametrize(
    "fields",
    [
        {"answers": memory_answers(3, 13)},
        {"answers": memory_answers(urgent_signs="yes")},
        {"answers": {"age": 82, "country": "IN"}},
        {"answers": risk_answers(depression=1, rem_sleep_disorder=1), "form": "risk"},
        {"source": "family"},
        {"days_ago": 100},
    ],
    ids=["see a doctor", "urgent", "insufficient", "other form", "family", "long ago"],
)
def test_who_is_never_drawn(sampled, fields):
    assert "invite" not in steps(screened(sampled, **fields))
    assert "invite" in steps(screened(sampled))


def test_only_the_first_check_of_a_round_is_drawn(sampled, admin):
    first = screened(sampled, days_ago=200)
    assert "invite" not in steps(screened(sampled, days_ago=1, person=first.person))
    sample_settings.change(
        site=sampled, share=1, clinicians_blind=False, is_new_round=True, actor=admin
    )
    assert "invite" in steps(screened(sampled, person=first.person))


def test_a_check_that_is_withdrawn_takes_its_invitation_with_it(sampled, admin):
    screening = screened(sampled)
    services.withdraw(screening=screening, actor=admin)
    assert "invite" not in steps(screening)
    services.reinstate(screening=screening, actor=admin)
    assert "invite" in steps(screening)


def test_they_may_decline_at_once_or_after_accepting_and_are_not_asked_again(sampled, admin, desk):
    at_once, later = screened(sampled), screened(sampled)
    assert "They do not want to come" in desk.page(f"/staff/people/{at_once.person_id}/").text
    for _ in range(2):
        desk.start(f"/staff/people/{at_once.person_id}/not-coming/")
    referral = accept(later, admin)
    assert (referral.is_invitation, steps(later)) == (True, ["chase", "repeat"])
    services.record_outcome(referral=referral, outcome="declined", actor=admin)
    assert steps(at_once) == steps(later) == ["repeat"]
    assert Fact.objects.filter(kind="invitation_declined").count() == 1
    assert set(Screening.objects.values_list("is_referred", "has_declined")) == {(False, True)}


def test_a_real_need_is_never_taken_for_an_invitation(sampled, admin):
    worried, worse = screened(sampled), screened(sampled)
    screened(sampled, memory_answers(3, 13), person=worse.person)
    for screening, reason in ((worried, "She seemed lost"), (worse, "")):
        referral = accept(screening, admin, reason)
        services.record_outcome(referral=referral, outcome="declined", actor=admin)
        assert (referral.is_invitation, steps(screening)[0]) == (False, "offer_again")
        assert Screening.objects.get(pk=screening.pk).is_referred


def test_a_referral_that_follows_the_examination_does_not_make_them_one_of_the_referred(
    sampled, admin
):
    screening = screened(sampled)
    found = {"finding": "dementia", "signed": True, "referral": accept(screening, admin)}
    services.record_finding(person=screening.person, **found, actor=admin)
    accept(screening, admin, "She has had a fall")
    assert list(Screening.objects.values_list("is_referred", "finding")) == [(False, "dementia")]


def test_her_own_referral_ends_the_invitation_even_if_it_arrives_after_the_draw(sampled, worker):
    phone = SyncClient.in_process(worker)
    visit = phone.visit(made_at=(phone.now() - timedelta(minutes=1)).isoformat())
    phone.refer(visit, reason="She seemed lost")
    phone.sync(batch_size=1)
    assert [step.step for step in phone.steps(visit["person_id"])] == ["chase", "repeat"]
    assert not Referral.objects.get().is_invitation


@pytest.mark.parametrize(
    ("days_ago", "finding", "signed", "counted"),
    [
        (183, "dementia", True, "dementia"),
        (0, "mci", True, "mci"),
        (184, "dementia", True, None),
        (10, "dementia", False, None),
        (10, "specialist", True, None),
    ],
)
def test_only_a_signed_finding_within_six_months_counts(
    site, admin, days_ago, finding, signed, counted
):
    screening = screened(site, days_ago=days_ago)
    services.record_finding(person=screening.person, finding=finding, signed=signed, actor=admin)
    found = Screening.objects.values_list("finding", "days_to_finding").get()
    assert found == ((counted, days_ago) if counted else ("", None))


def test_a_finding_follows_its_correction_its_undoing_a_merge_and_an_erasure(site, admin):
    screening, twin = screened(site, days_ago=5), PersonFactory(site=site)
    with ledger_of(twin.pk) as ledger:
        found = {"referral": None, "value": "dementia", "signed": True, "blind": True, "note": ""}
        ledger.add("finding", twin.pk, Origin(author_of(admin)), **found)
    services.merge(kept=screening.person, other=twin, actor=admin)
    now = Screening.objects.values_list("finding", "is_blind")
    assert list(now.all()) == [("dementia", True)]
    services.record_finding(person=screening.person, finding="other", signed=True, actor=admin)
    assert list(now.all()) == [("other", False)]
    services.undo(fact=Fact.objects.get(data__value="other", kind="finding"), actor=admin)
    assert list(now.all()) == [("dementia", True)]
    services.erase(people=Person.objects.filter(pk=screening.person_id), actor=admin)
    assert not now.all()


def test_a_refusal_in_one_round_is_none_in_the_next(sampled, admin):
    first = screened(sampled, days_ago=60)
    with ledger_of(first.person_id) as ledger:
        day = first.taken_on + timedelta(1)
        ledger.add(
            "invitation_declined", first.person_id, made_on(ledger, first.person_id, day, None)
        )
    sample_settings.change(
        site=sampled, share=1, clinicians_blind=False, is_new_round=True, actor=admin
    )
    second = screened(sampled, person=first.person)
    assert "invite" in steps(second)
    declined = dict(Screening.objects.values_list("pk", "has_declined"))
    assert declined == {first.pk: True, second.pk: False}


def test_an_old_page_neither_stops_the_sample_nor_restarts_its_round(site, desk):
    address = f"/staff/accuracy/{site.pk}/sample/"
    old = filled_in(desk.client, address, clinicians_blind="on")
    turning_on = filled_in(desk.client, address, percent="10")
    for _ in range(2):
        assert "has changed this" not in desk.client.post(address, turning_on, follow=True).text
    assert "has changed this" in desk.client.post(address, old, follow=True).text

    Site.objects.update(sample_since=site.today() - timedelta(200))
    new_round = filled_in(desk.client, address, is_new_round="on")
    for _ in range(2):
        assert "has changed this" not in desk.client.post(address, new_round, follow=True).text
    Site.objects.update(sample_since=(month_ago := site.today() - timedelta(30)))
    desk.post(address, new_round)
    site.refresh_from_db()
    assert (site.sample_share, site.sample_since) == (0.1, month_ago)
