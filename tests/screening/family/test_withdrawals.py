"""Whoever was shown a finding or a result is told when it is withdrawn, and by whom."""

import pytest

from screening.records import services
from screening.records.models import Fact, Person, Screening
from tests.screening.family.test_contact import ask
from tests.support import factories
from tests.support.answers import memory_answers
from tests.support.clinic import DEMENTIA, Clinician
from tests.support.reports import plain
from tests.support.shortcuts import finish_at_once, printed, quick_check

pytestmark = pytest.mark.clinic


@pytest.fixture
def reviewer(site):
    return factories.AccountFactory(role="reviewer", sites=[site])


def read(family):
    return plain(family.open(family.link).content.decode())


def at_the_clinic(family, site, reviewer):
    ask(family, site)
    doctor = Clinician(site.facility_set.get())
    slip = {"facility": doctor.facility, "reason": "The family asked"}
    referral = services.refer(person=Person.objects.get(), actor=reviewer, **slip)
    return doctor, doctor.open(f"/clinic/referrals/{referral.pk}/")


def test_a_withdrawn_finding_is_told_until_another_is_signed(family, site, reviewer):
    quick_check(family, memory_answers(3, 13), site)
    doctor, patient = at_the_clinic(family, site, reviewer)
    doctor.sign(patient, value="none")
    assert "The doctor found nothing" in read(family)
    doctor.withdraw(patient)
    text = read(family)
    assert "the clinic withdrew" in text and "found nothing" not in text
    assert "See a doctor" in text and "have been referred" in text
    doctor.sign(patient, **DEMENTIA)
    assert "withdrew" not in read(family)
    doctor.correct(patient, value="specialist", severity=None)
    text = read(family)
    assert "withdrew" not in text and "Caring for someone" not in text


def test_a_finding_that_now_says_otherwise_says_that_it_changed(family, site, reviewer):
    quick_check(family, memory_answers(3, 13), site)
    doctor, patient = at_the_clinic(family, site, reviewer)
    doctor.sign(patient, **DEMENTIA)
    doctor.correct(patient, severity="moderate")
    assert "was changed" not in read(family)
    doctor.correct(patient, value="none", severity=None)
    assert "was changed" in read(family) and "From the clinic" in family.text


@pytest.mark.parametrize("keeps_own_word", [True, False])
def test_it_is_told_to_a_family_that_made_no_check(family, site, reviewer, keeps_own_word):
    family.post({"finding": "mci"}, f"/s/{site.code}/doctor/")
    own = Fact.objects.get(kind="finding")
    doctor, patient = at_the_clinic(family, site, reviewer)
    doctor.sign(patient, **DEMENTIA)
    if not keeps_own_word:
        family.post({"take_back": own.pk}, f"{family.link}doctor/")
    assert "withdrew" not in read(family)
    services.undo(fact=Fact.objects.get(data__signed=True), actor=reviewer)
    assert "the staff withdrew the doctor" in read(family)
    services.undo(fact=Fact.objects.get(kind="undone", author=reviewer), actor=reviewer)
    assert "withdrew" not in read(family)


def test_a_milder_result_does_not_silently_replace_a_withdrawn_check(family, site, reviewer):
    quick_check(family, memory_answers(), site)
    family.post({}, f"{family.link}again/")
    finish_at_once(family, memory_answers(3, 13))
    services.withdraw(screening=Screening.objects.latest("received_at"), actor=reviewer)
    assert "the staff withdrew your check" in read(family)
    assert "the staff withdrew your check" in printed(family)[0]
    family.open(f"{family.link}memory/")
    family.finish()
    assert "About 41 in 100" in plain(family.text) and "withdrew" not in family.text


def test_a_rejected_check_does_not_reassure(family, site, reviewer):
    quick_check(family, memory_answers(), site)
    assert "unreliable" not in family.text
    seen = [(each, each.version) for each in Screening.objects.all()]
    services.decide(seen=seen, state="rejected", note="The son answered", actor=reviewer)
    assert "cannot show that all is well" in read(family) and "The son" not in family.text
    assert ["cannot show that all is well" in page for page in printed(family)] == [True, True]
