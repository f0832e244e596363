"""A finding that meets a late sync, a stale page, a reviewer's choice, an undo or a move."""

import re
from datetime import timedelta
from itertools import count
from uuid import uuid4

import pytest
from django.utils import timezone

from screening.records import scope, services, slips
from screening.records.history import history_of
from screening.records.models import Fact, Person, Referral, UnplacedFinding
from tests.support import factories
from tests.support.answers import memory_answers
from tests.support.clinic import DEMENTIA, Clinician, address_of
from tests.support.console import filled_in, submit

pytestmark = pytest.mark.clinic
URGENT = memory_answers(urgent_signs=["danger"])


@pytest.fixture(autouse=True)
def slow_clock(monkeypatch):
    """Each act is well after the one before, and all are on one day."""
    start, ticks = (timezone.now() - timedelta(1)).replace(hour=6), count()
    monkeypatch.setattr(timezone, "now", lambda: start + timedelta(seconds=next(ticks)))


@pytest.fixture
def referral(refer):
    return refer()


@pytest.fixture
def address(referral):
    return f"/clinic/referrals/{referral.pk}/"


@pytest.fixture
def sign(clinician, referral, site):
    """Without her pages, which take longer. Signing again is a correction."""

    def signed(value, in_days=None, note="", **how):
        found = {"value": value, "note": note, "next_on": None, "next_at": None}
        if in_days:
            day = site.today() + timedelta(in_days)
            found |= {"next_on": str(day), "next_at": clinician.facility.pk}
        who = {"facility": clinician.facility, "actor": clinician.account}
        return services.sign_finding(referral=referral, assessment=found, **who, **how)

    return signed


def steps(name="Asha"):
    return [
        each.step + "!" * each.urgent for each in history_of(Person.objects.get(name=name)).steps
    ]


def test_a_return_visit_ends_no_emergency_that_was_still_on_a_phone(sign, referral, phone):
    sign("dementia")
    phone.sync().screen(referral.person_id, URGENT)
    sign("dementia", is_new_visit=True)
    phone.sync()
    assert steps() == ["get_help!", "care_visit"]
    assert phone.steps(referral.person_id)[0].urgent


def test_a_reviewers_word_ends_no_emergency_that_was_still_on_a_phone(referral, phone, reviewer):
    phone.screen(referral.person_id, URGENT)
    submit(reviewer, f"/staff/people/{referral.person_id}/finding/", outcome="none")
    phone.sync()
    assert steps() == ["get_help!", "repeat"]


@pytest.mark.parametrize(
    ("page", "typed"),
    [
        ("/clinic/referrals/{0.pk}/", {"value": "none"}),
        ("/staff/people/{0.person_id}/finding/", {"outcome": "none"}),
        ("/staff/people/{0.person_id}/whereabouts/", {"status": "moved"}),
    ],
)
def test_an_emergency_that_came_while_she_was_writing_is_shown_first(
    page, typed, referral, phone, clinician, reviewer
):
    client, address = clinician.client if "clinic" in page else reviewer, page.format(referral)
    sent = filled_in(client, address, **typed)
    phone.screen(referral.person_id, URGENT)
    phone.sync()
    shown = client.post(address, sent)
    assert steps() == ["get_help!", "chase"]
    assert "an urgent sign has just been reported" in shown.text
    client.post(address, sent | {"seen": shown.context["form"]["seen"].value()})
    assert "get_help!" not in steps()


def test_going_back_to_sent_on_ends_no_need_that_has_arisen_since(sign, referral, phone):
    sign("specialist")
    phone.sync().screen(referral.person_id, URGENT)
    phone.sync()
    sign("mci")
    sign("specialist")
    assert steps() == ["get_help!", "find_out"]


@pytest.fixture
def overruled(sign, referral, reviewer):
    """Two signed at once, and a reviewer kept the first."""
    person = referral.person
    sign("dementia")
    sign("none", seen=person.seen)
    (conflict,) = history_of(person).conflicts
    kept = conflict.others[0].pk
    services.choose(person=person, about=conflict.about, fact_id=kept, actor=reviewer.account)


def test_withdrawing_does_not_bring_back_an_overruled_finding(overruled, clinician, address):
    clinician.client.post(f"{address}withdraw/")
    assert steps() == ["chase"]


@pytest.mark.parametrize(
    ("value", "step"), [("dementia", "care_visit"), ("mci", "repeat"), ("specialist", "find_out")]
)
def test_a_finding_that_a_reviewer_kept_can_be_corrected(value, step, overruled, sign):
    sign(value, note="Corrected")
    signed = Referral.objects.get().signed_finding
    assert (signed["value"], steps(), Person.objects.get().has_conflict) == (value, [step], False)
    assert history_of(Person.objects.get()).stands(Fact.objects.get(data__note="Corrected"))


def test_the_form_of_a_withdrawn_visit_does_not_overwrite_an_earlier_one(sign, clinician, address):
    sign("dementia")
    sent = filled_in(clinician.client, address, value="none")
    returned = clinician.client.post(address, sent)["Location"]
    for _tap in range(2):
        assert clinician.client.post(f"{returned}withdraw/").status_code == 302
    assert "out of date" in clinician.client.post(address, sent).text
    assert steps() == ["care_visit"]


def test_later_visits_go_with_their_slip_when_records_are_parted(sign, referral, site, reviewer):
    kept, actor = factories.PersonFactory(site=site, name="Bina"), reviewer.account
    services.merge(kept=kept, other=referral.person, actor=actor)
    referral.refresh_from_db()
    sign("mci", in_days=30)
    sign("dementia", is_new_visit=True)
    services.undo(fact=Fact.objects.get(kind="merged"), actor=actor)
    assert (steps("Asha"), steps("Bina")) == (["care_visit"], ["first_check"])
    assert not kept.referrals.exists()


def test_signing_again_after_an_undo_gives_the_appointment_again(sign, reviewer):
    sign("mci", in_days=30)
    services.undo(fact=Fact.objects.get(kind="finding"), actor=reviewer.account)
    sign("mci", in_days=30)
    assert steps() == ["chase", "repeat"]


def test_an_appointment_added_to_an_earlier_visit_is_not_ended_by_a_later_one(sign):
    sign("dementia")
    sign("dementia", is_new_visit=True)
    sign("dementia", in_days=30)
    assert steps() == ["care_visit", "chase"]


def test_someone_who_has_moved_to_another_site_is_still_seen_where_they_were_sent(
    referral, phone, facility, site
):
    village, clinician = factories.VillageFactory(), Clinician(facility)
    referral.person.worker.sites.add(village.site)
    phone.sync().change(referral.person_id, village=village.pk)
    phone.sync()
    page = clinician.look_up("7K4M3X")
    assert address_of(page) == f"/clinic/referrals/{referral.pk}/"
    clinician.sign(page, **DEMENTIA, next_on=str(site.today() + timedelta(30)))
    assert steps() == ["care_visit", "chase"]


def test_what_a_specialist_said_ends_no_emergency_that_the_visit_missed(sign, referral, phone):
    phone.screen(referral.person_id, URGENT)
    sign("specialist")
    phone.sync()
    sign("mci")
    assert steps() == ["get_help!", "repeat"]
    sign("dementia")
    assert steps() == ["get_help!", "care_visit"]


@pytest.fixture
def send_elsewhere(referral, hospital, reviewer):
    slip = {"facility": hospital, "due_on": referral.due_on}
    return lambda: services.change_referral(referral=referral, **slip, actor=reviewer.account)


def test_she_can_sign_for_someone_sent_elsewhere_while_she_was_writing(
    send_elsewhere, clinician, address, facility
):
    sent = filled_in(clinician.client, address, **DEMENTIA)
    send_elsewhere()
    assert Clinician(facility).client.post(address, sent).status_code == 404
    assert clinician.client.post(address, sent).status_code == 302
    assert Fact.objects.get(kind="finding").data["facility"] == facility.pk


def test_a_late_change_of_the_slip_leaves_her_finding_hers_to_correct(
    sign, send_elsewhere, clinician, address
):
    sign("none")
    send_elsewhere()
    assert clinician.client.get(f"{address}correct/").status_code == 200


@pytest.fixture
def sign_blank(clinician, village):
    """Against the code alone. Asha is 82."""

    def signed(value, facility, age=82, next_on=None):
        found = {"value": value, "note": "", "next_on": next_on, "next_at": next_on and facility.pk}
        services.sign_against_code(
            pk=(pk := uuid4()),
            bearer=slips.Bearer("7K4M3X", age, "female", village.pk),
            assessment=found,
            facility=facility,
            actor=clinician.account,
        )
        # The field's default reads the real clock.
        UnplacedFinding.objects.filter(pk=pk).update(signed_at=timezone.now())
        return f"/staff/findings/{pk}/"

    return signed


@pytest.mark.parametrize("is_asked_back", [False, True])
def test_two_findings_against_one_code_both_join_the_visit(
    is_asked_back, sign_blank, refer, phone, facility, hospital, site
):
    refer(sync=False)
    sign_blank("none", facility, next_on=str(site.today()) if is_asked_back else None)
    sign_blank("dementia", hospital)
    phone.sync()
    assert steps() == ["care_visit"] and not UnplacedFinding.objects.exists()
    assert sorted(Referral.objects.values_list("diagnosis", flat=True)) == ["dementia", "none"]


@pytest.mark.parametrize("is_signed", [False, True])
def test_a_placed_finding_ends_no_emergency_that_its_blank_form_did_not_show(
    is_signed, sign, sign_blank, referral, phone, facility, reviewer, clinician
):
    if is_signed:
        sign("none")
    phone.sync().screen(referral.person_id, URGENT)
    phone.sync()
    reviewer.post(sign_blank("dementia", facility, age=60), {"place": "", "referral": referral.pk})
    assert steps() == ["get_help!", "care_visit"]
    assert phone.sync().steps(referral.person_id)[0].urgent
    placed = scope.referrals_of(clinician.account).get(diagnosis="dementia")
    corrected = {"value": "mci", "note": "", "next_on": None, "next_at": None}
    services.sign_finding(
        referral=placed, assessment=corrected, facility=facility, actor=clinician.account
    )
    assert steps() == ["get_help!", "repeat"]


def test_a_placed_finding_answers_the_emergency_of_its_own_slip(sign_blank, refer, phone, facility):
    refer(sync=False, answers=URGENT)
    sign_blank("other", facility)
    phone.sync()
    assert steps() == ["repeat"]


@pytest.mark.parametrize("referrals", [1, 2])
def test_an_unseen_emergency_stays_though_its_referral_names_no_check(
    referrals, sign, referral, phone
):
    phone.screen(referral.person_id, URGENT)
    for number in range(referrals):
        slip = phone.slip() | {"screening": None, "code": f"AAAAA{number}"}
        phone.queue("referred", referral.person_id, **slip)
    sign("none")
    phone.sync()
    assert steps() == ["chase!", "repeat"]
    assert phone.steps(referral.person_id)[0].urgent


def test_a_familys_word_of_an_earlier_day_leaves_an_appointment_that_was_moved_since(
    sign, referral, site, monkeypatch
):
    sign("mci", in_days=30)
    now = timezone.now
    monkeypatch.setattr(timezone, "now", lambda: now() + timedelta(2))
    sign("mci", in_days=40)
    services.report_finding(person=referral.person, finding="mci", day=site.today() - timedelta(1))
    assert steps() == ["chase", "repeat"]


def test_a_familys_word_leaves_an_appointment_that_had_yet_to_join_the_record(
    sign_blank, phone, facility, site
):
    visit = phone.visit("Asha")
    phone.sync().refer(visit, code="7K4M3X")
    sign_blank("mci", facility, next_on=str(site.today() + timedelta(30)))
    services.report_finding(person=Person.objects.get(), finding="mci", day=None)
    phone.sync()
    assert steps() == ["chase", "repeat"]
    assert phone.steps(visit["person_id"])[0].step == "chase"


def care_visit(phone, referral, **answers):
    return phone.screen(referral.person_id, {"age": 82, "harm": 0} | answers, "care")


def unfolded(page):
    return re.sub(r"<details>\s*<summary>[^<]* · .*?</details>", "", page.text, flags=re.S)


def test_she_reads_of_each_need_that_her_finding_will_end(clinician, refer, phone):
    referral = refer()
    clinician.sign(clinician.look_up("7K4M3X"), **DEMENTIA)
    care_visit(phone.sync(), referral, setbacks=["falls"])
    care_visit(phone, referral)
    phone.sync()
    assert "A fall with an injury" in unfolded(clinician.look_up("7K4M3X"))


def test_a_slip_for_two_emergencies_shows_both(clinician, refer, phone):
    referral = refer()
    first = phone.screen(referral.person_id, URGENT)
    care_visit(phone, referral, harm=1)
    phone.refer(first, code="AAAAAA")
    care_visit(phone, referral)
    phone.sync()
    assert "Not to be shown to the household" in unfolded(clinician.look_up("AAAAAA"))
