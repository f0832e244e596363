"""Signing, correcting and withdrawing, and who sees the result."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from screening.records import sample_settings, services
from screening.records.history import history_of
from screening.records.models import Fact, Person, Phone, Referral, Screening
from tests.support.answers import memory_answers
from tests.support.clinic import DEMENTIA, Clinician, address_of
from tests.support.console import in_queue, person_page

pytestmark = pytest.mark.clinic


def steps(phone, referral):
    return [(step.step, step.due) for step in phone.sync().steps(referral.person_id)]


def in_days(site, days):
    return str(site.today() + timedelta(days))


def test_a_finding_reaches_the_phone_and_outranks_what_was_reported(
    clinician, refer, phone, site, reviewer
):
    referral = refer()
    reported = {"referral": str(referral.pk), "value": "none"}
    phone.queue("finding", referral.person_id, **reported)
    page = clinician.look_up("7K4M3X")
    page = clinician.sign(page, **DEMENTIA, ruled_out=["delirium"], note="<b>Walk daily</b>")
    assert f"Signed by {clinician.account}" in page.text and "<b>Walk" not in page.text
    phone.queue("finding", referral.person_id, **reported)
    assert steps(phone, referral) == [("care_visit", in_days(site, 14))]
    (sent,) = [f for f in phone.people[str(referral.person_id)]["facts"] if f.get("signed")]
    assert (sent["note"], sent["by"]) == ("<b>Walk daily</b>", str(clinician.account))
    assert "Mild · Ruled out: Delirium" in reviewer.get(f"/staff/people/{referral.person_id}/").text
    assert clinician.expected() == []
    phone.undo(sent | {"person_id": str(referral.person_id)})
    assert steps(phone, referral) == [("care_visit", in_days(site, 14))]


@pytest.mark.parametrize(
    ("finding", "error"),
    [
        ({}, "Choose what you found"),
        ({"value": "dementia"}, "mild, moderate or severe"),
        ({"value": "other"}, "Name the cause"),
        ({"value": "none", "next_on": "2020-01-01"}, "within the next year"),
    ],
)
def test_what_is_missing_is_named_and_nothing_typed_is_lost(finding, error, clinician, refer):
    refer()
    page = clinician.sign(clinician.look_up("7K4M3X"), **finding, note="Kept for her")
    assert error in page.text and "Kept for her" in page.text
    assert not Fact.objects.filter(kind="finding").exists()


def test_signing_twice_is_signing_once(clinician, refer, site):
    refer()
    for _visit in range(2):
        page = clinician.look_up("7K4M3X")
        sent = clinician.typed(page, **DEMENTIA, next_on=in_days(site, 30))
        clinician.client.post(address_of(page), sent)
        count = Fact.objects.count()
        assert clinician.client.post(address_of(page), sent).status_code == 302
        assert Fact.objects.count() == count
    assert Fact.objects.filter(kind="finding").count() == 2


def test_a_correction_keeps_its_history_and_ends_no_newer_need(clinician, refer, phone, site):
    referral = refer()
    page = clinician.sign(clinician.look_up("7K4M3X"), value="mci")
    phone.sync().queue("concern", referral.person_id, reason="She fell")
    phone.sync()
    page = clinician.correct(page, **DEMENTIA, next_on=in_days(site, 91))
    assert [line.stands for line in page.context["findings"]] == [True, False]
    assert [step for step, _due in steps(phone, referral)] == ["refer", "care_visit", "chase"]

    clinician.correct(page, value="specialist", next_on="")
    assert [step for step, _due in steps(phone, referral)] == ["refer", "find_out"]
    person = Person.objects.get()
    assert (person.finding, person.has_conflict) == ("specialist", False)


def test_coming_back_is_followed_up_and_the_old_slip_serves(clinician, refer, phone, site):
    referral = refer()
    page = clinician.sign(clinician.look_up("7K4M3X"), value="mci", next_on=in_days(site, 30))
    assert steps(phone, referral) == [("chase", in_days(site, 30)), ("repeat", in_days(site, 183))]
    assert clinician.expected() == ["Asha"]
    assert address_of(clinician.look_up("7K4M3X")) == address_of(page)
    clinician.correct(page, next_on=in_days(site, 14))
    assert steps(phone, referral)[0] == ("chase", in_days(site, 14))
    again = Referral.objects.get(follows=referral.pk)
    clinician.sign(clinician.open(f"/clinic/referrals/{again.pk}/"), **DEMENTIA)
    assert steps(phone, referral) == [("care_visit", in_days(site, 14))]


def test_someone_sent_on_is_expected_by_the_specialist(clinician, refer, phone, site, hospital):
    referral, specialist = refer(), Clinician(hospital)
    page = clinician.look_up("7K4M3X")
    sent_on = {"value": "specialist", "next_at": hospital.pk}
    assert "Choose when they should go there" in clinician.sign(page, **sent_on).text
    clinician.sign(page, **sent_on, next_on=in_days(site, 14))
    assert (clinician.expected(), specialist.expected()) == ([], ["Asha"])
    there = specialist.look_up("7K4M3X")
    assert "Short IQCODE" in there.text and f"Signed by {clinician.account}" in there.text
    specialist.sign(there, **DEMENTIA)
    assert steps(phone, referral) == [("care_visit", in_days(site, 14))]


def test_another_facilitys_finding_is_added_to_and_not_changed(clinician, refer, hospital, asha):
    referral, other = refer(), Clinician(hospital)
    clinician.sign(clinician.look_up("7K4M3X"), value="mci")
    page = other.look_up("7K4M3X", **asha)
    assert "Correct the finding" not in page.text
    other.withdraw(page)
    other.sign(page, **DEMENTIA)
    assert Referral.objects.get(pk=referral.pk).diagnosis == "mci"
    assert Person.objects.get().finding == "dementia"


def test_two_who_sign_at_once_leave_a_choice_for_a_reviewer(clinician, refer, facility, site):
    refer()
    colleague = Clinician(facility)
    page = colleague.look_up("7K4M3X")
    late = colleague.typed(page, value="none")
    clinician.sign(clinician.look_up("7K4M3X"), **DEMENTIA, next_on=in_days(site, 30))
    colleague.client.post(address_of(page), late)
    assert Person.objects.get().has_conflict
    assert clinician.expected() == ["Asha"]


def test_asking_an_invited_person_back_leaves_them_in_the_sample(clinician, phone, site, reviewer):
    sample_settings.change(site=site, share=1, clinicians_blind=True, actor=reviewer.account)
    screened = phone.visit()
    phone.sync().refer(screened, code="7K4M3X", facility=clinician.facility.pk)
    phone.sync()
    assert Referral.objects.get().is_invitation
    clinician.sign(clinician.look_up("7K4M3X"), value="mci", next_on=in_days(site, 30))
    verified = Screening.objects.get()
    assert (verified.is_referred, verified.is_blind, verified.finding) == (False, True, "mci")


def test_withdrawing_brings_the_need_back(clinician, refer, phone, site):
    referral = refer()
    before = steps(phone, referral)
    page = clinician.sign(clinician.look_up("7K4M3X"), value="none", next_on=in_days(site, 30))
    clinician.withdraw(clinician.correct(page, value="mci"))
    assert steps(phone, referral) == before
    assert clinician.expected() == ["Asha"]
    assert Referral.objects.get().signed_finding is None


def test_no_appointment_is_made_for_someone_who_has_died(clinician, refer, site, reviewer):
    referral = refer()
    services.record_leaving(person=referral.person, status="died", actor=reviewer.account)
    page = clinician.look_up("7K4M3X")
    assert "moved away or died" in clinician.sign(page, **DEMENTIA, next_on=in_days(site, 30)).text
    clinician.sign(page, **DEMENTIA)
    assert history_of(referral.person).steps == []
    assert Referral.objects.get().is_signed


def test_a_blind_clinician_sees_scores_only_after_signing_unless_it_is_urgent(
    clinician, refer, site
):
    site.clinicians_blind = True
    site.save()
    referral = refer()
    refer("Bina", "AAAAAA", answers=memory_answers(urgent_signs="danger"))
    assert "kept back" not in clinician.look_up("AAAAAA").text
    page = clinician.look_up("7K4M3X")
    assert "kept back" in page.text and "IQCODE" not in page.text
    page = clinician.sign(page, value="mci")
    verified = Screening.objects.filter(pk=referral.screening_id)
    assert "IQCODE" in page.text and verified.get().is_blind
    clinician.correct(page, **DEMENTIA)
    assert (verified.get().finding, verified.get().is_blind) == ("dementia", False)


def test_a_revoked_phones_word_of_a_finding_waits_for_a_reviewer(refer, phone):
    person = refer().person
    Phone.objects.update(revoked_at=timezone.now())
    phone.queue("finding", person.pk, value="none")
    phone.sync()
    person.refresh_from_db()
    assert (person.need, person.is_held) == ("chase", True)


@pytest.mark.parametrize("kind", ["referred", "registered"])
def test_a_workers_undo_of_what_a_finding_rests_on_waits_for_a_reviewer(
    kind, clinician, refer, phone, reviewer
):
    person = refer().person
    phone.undo(next(record for record in phone.sent if record["kind"] == kind))
    clinician.sign(clinician.look_up("7K4M3X"), **DEMENTIA)
    phone.sync()
    assert Referral.objects.get().diagnosis == "dementia"
    assert person.pk in in_queue(reviewer, "held")
    assert "If it is someone else" in person_page(reviewer, person.pk).text


def test_a_check_is_moved_without_its_slip_and_never_from_under_a_finding(
    clinician, refer, phone, reviewer
):
    right, referral = phone.register("Bina")["person_id"], refer()
    page = clinician.sign(clinician.look_up("7K4M3X"), **DEMENTIA)
    address = reverse("review:move_screening", args=[referral.screening_id], query={"with": right})
    assert "undo it first" in reviewer.post(address).text
    clinician.withdraw(page)
    assert "Its referral will be undone" in reviewer.get(address).text
    reviewer.post(address)
    assert dict(Person.objects.values_list("name", "need")) == {"Asha": "", "Bina": "refer"}


def test_she_is_told_if_the_referral_went_while_she_was_writing(clinician, refer, phone):
    refer()
    page = clinician.look_up("7K4M3X")
    sent = clinician.typed(page, **DEMENTIA)
    phone.undo(phone.sent[-1])
    phone.sync()
    assert "Nothing was saved" in clinician.client.post(address_of(page), sent, follow=True).text
