"""Whom a code opens, and whom it does not."""

import re

import pytest

from screening.clinic.codes import MISSES_AN_HOUR
from screening.records.models import AuditEvent
from tests.support import factories
from tests.support.answers import memory_answers
from tests.support.clinic import Clinician, address_of

pytestmark = pytest.mark.clinic


def test_she_expects_those_sent_to_her_facility_the_urgent_first(clinician, refer, hospital):
    refer("Asha")
    refer("Bina", "AAAAAA", answers=memory_answers(urgent_signs="danger"))
    elsewhere = refer("Chand", "CCCCCC", to=hospital)
    assert clinician.expected() == ["Bina", "Asha"]
    assert clinician.open(f"/clinic/referrals/{elsewhere.pk}/").status_code == 404


@pytest.mark.parametrize(
    "typed", ["7K4M3X", " 7k4-m3x ", "७K४M३X", "https://x.test/clinic/#7K4M3X"]
)
def test_a_code_opens_the_doctors_summary_however_it_is_typed(typed, clinician, refer):
    referral = refer()
    page = clinician.look_up(typed)
    assert all(words in page.text for words in ("Asha", "Short IQCODE", "3 wrong of 11"))
    looks = AuditEvent.objects.filter(actor=clinician.account, person_id=referral.person_id)
    assert sorted(looks.values_list("action", flat=True)) == ["look up", "view"]


def test_a_code_of_the_first_release_still_works(clinician, refer):
    refer(code="0B1Z")
    assert "Asha" in clinician.look_up("0b1z").text


def test_what_is_no_code_is_refused_and_kept(clinician):
    page = clinician.look_up("Asha Devi, Hill Village")
    assert "six letters and digits" in page.text and "Asha Devi, Hill Village" in page.text


def test_a_code_for_elsewhere_needs_its_bearer_and_tells_a_guesser_nothing(
    clinician, refer, hospital, asha
):
    referral = refer(to=hospital)

    def seen_by_a_guesser(code, **bearer):
        text = clinician.look_up(code, **bearer).text.replace(code, "")
        return re.sub(r'value="[^"]{30,}"', "", text)

    assert seen_by_a_guesser("7K4M3X") == seen_by_a_guesser("9K4M3X")
    for wrong in ({"age": 70}, {"sex": "male"}, {"village": ""}):
        guess = asha | wrong
        assert seen_by_a_guesser("7K4M3X", **guess) == seen_by_a_guesser("9K4M3X", **guess)
    assert clinician.open(f"/clinic/referrals/{referral.pk}/").status_code == 404
    assert "Asha" in clinician.look_up("7K4M3X", **asha).text
    assert "Asha" in clinician.open(f"/clinic/referrals/{referral.pk}/").text
    assert clinician.expected() == []


def test_after_many_misses_only_her_own_people_open(clinician, refer, hospital, asha):
    refer("Asha", to=hospital)
    refer("Bina", "AAAAAA")
    for number in range(MISSES_AN_HOUR):
        assert clinician.look_up(f"XXXX{number:02}", **asha).status_code == 200
    refused = clinician.look_up("7K4M3X", **asha)
    assert refused.status_code == 429 and "Asha" not in refused.text
    assert "Bina" in clinician.look_up("AAAAAA").text


def test_two_alike_are_told_apart_by_their_bearers(clinician, refer, asha):
    refer("Asha")
    refer("Mohan", sex="male")
    asked = clinician.look_up("7K4M3X")
    assert "Asha" not in asked.text and "Mohan" not in asked.text
    assert "Asha" in clinician.look_up("7K4M3X", **asha).text
    assert "Mohan" in clinician.look_up("7K4M3X", **asha | {"sex": "male"}).text
    refer("Her twin")
    assert address_of(clinician.look_up("7K4M3X", **asha)).startswith("/clinic/slips/")


def test_another_sites_code_opens_nothing(refer, asha):
    refer()
    village = factories.VillageFactory()
    stranger = Clinician(factories.FacilityFactory(site=village.site))
    for named in (asha["village"], village.pk):
        assert "Asha" not in stranger.look_up("7K4M3X", **asha | {"village": named}).text


def test_losing_the_site_or_the_facility_ends_her_access(clinician, refer, site):
    address = f"/clinic/referrals/{refer().pk}/"
    clinician.account.sites.clear()
    assert clinician.open(address).status_code == 404
    clinician.account.sites.add(site)
    clinician.account.facilities.clear()
    assert clinician.open(address).status_code == 404
    assert "no facility yet" in clinician.open().text
