"""The person reaches the clinic before the worker's phone has synced."""

from datetime import timedelta

import pytest

from screening.records import services
from screening.records.models import Fact, Person, Referral, UnplacedFinding
from tests.support.clinic import DEMENTIA, address_of

pytestmark = pytest.mark.clinic


def steps(phone, record):
    return [step.step for step in phone.steps(record["person_id"])]


def waiting_for(reviewer):
    return reviewer.get("/staff/findings/").context["page"].rows


def test_it_joins_its_visit_with_its_corrections_and_appointment(
    clinician, refer, phone, asha, site, hospital, reviewer
):
    record = refer(sync=False, to=hospital)
    page = clinician.look_up("7K4M3X", **asha)
    clinician.sign(page, value="mci")
    assert address_of(clinician.look_up("7K4M3X", **asha | {"age": 81})) == address_of(page)
    clinician.sign(page, **DEMENTIA, next_on=str(site.today() + timedelta(91)))
    assert len(waiting_for(reviewer)) == 1

    assert steps(phone.sync(), record) == ["care_visit", "chase"]
    assert not waiting_for(reviewer) and not Person.objects.get().has_conflict
    joined = clinician.open(address_of(page))
    assert [(line.author, line.stands) for line in joined.context["findings"]] == [
        (clinician.account, True),
        (clinician.account, False),
    ]


def test_it_joins_a_visit_that_came_while_she_was_writing(clinician, refer, phone, asha):
    record = refer(sync=False)
    page = clinician.look_up("7K4M3X", **asha)
    phone.sync()
    sent = clinician.typed(page, **DEMENTIA)
    for _tap in range(2):
        clinician.client.post(address_of(page), sent)
    assert steps(phone.sync(), record) == ["care_visit"]
    assert Fact.objects.filter(kind="finding").count() == 1
    assert not UnplacedFinding.objects.exists()


@pytest.mark.parametrize("differs", [{"age": 70}, {"sex": "male"}, {"village": ""}])
def test_if_they_disagree_it_waits_for_a_reviewer(differs, clinician, refer, phone, asha, reviewer):
    record = refer(sync=False)
    clinician.sign(clinician.look_up("7K4M3X", **asha | differs), **DEMENTIA)
    assert steps(phone.sync(), record) == ["chase"]
    assert "does not agree" in reviewer.get("/staff/findings/").text
    address = f"/staff/findings/{waiting_for(reviewer)[0].pk}/"
    assert "Asha" in reviewer.get(address).text
    reviewer.post(address, {"place": "", "referral": record["id"]})
    assert steps(phone.sync(), record) == ["care_visit"]
    assert Fact.objects.get(kind="finding").author == clinician.account


def test_it_never_goes_to_a_stranger_who_has_the_same_code(clinician, refer, phone, asha):
    stranger = refer("Mohan", sex="male")
    record = refer(sync=False)
    assert "Mohan" in clinician.look_up("7K4M3X").text
    other = {"code": "7K4M3X", "someone_else": ""}
    asked = clinician.client.post("/clinic/code/", other, follow=True)
    clinician.sign(clinician.client.post(address_of(asked), asha, follow=True), **DEMENTIA)
    assert steps(phone.sync(), record) == ["care_visit"]
    assert Referral.objects.get(pk=stranger.pk).state == "open"


def test_a_slip_that_was_written_on_a_later_day_is_not_theirs(clinician, refer, asha, site):
    clinician.sign(clinician.look_up("7K4M3X", **asha), **DEMENTIA)
    UnplacedFinding.objects.update(day=site.today() - timedelta(3))
    assert refer().state == "open"


def test_a_reviewer_places_a_misread_code_and_either_can_withdraw(clinician, refer, asha, reviewer):
    referral = refer()
    pages = [clinician.look_up(code, **asha) for code in ("7K4M3Y", "AAAAAA", "CCCCCC")]
    for page in pages:
        clinician.sign(page, value="none")
    misread, _mistaken, stray = (f"/staff/findings/{each.pk}/" for each in waiting_for(reviewer))
    reviewer.post(misread, {"place": "", "referral": referral.pk})
    assert Referral.objects.get().diagnosis == "none"
    for _tap in range(2):
        assert clinician.withdraw(pages[1]).status_code == 200
        assert reviewer.post(stray, {"discard": "", "sure": "on"}).status_code == 302
    assert not waiting_for(reviewer)


@pytest.mark.parametrize("is_still_on_the_phone", [False, True])
def test_an_erasure_reaches_a_finding_that_waits_under_their_code(
    is_still_on_the_phone, clinician, phone, asha
):
    person_id = phone.register("Asha")["person_id"]
    phone.sync().queue("referred", person_id, **phone.slip() | {"code": "7K4M3X"})
    for code in ("7K4M3X", "AAAAAA"):
        clinician.sign(clinician.look_up(code, **asha | {"age": 70}), **DEMENTIA)
    if not is_still_on_the_phone:
        phone.sync()
    services.erase(people=Person.objects.all(), actor=None)
    phone.sync()
    assert [each.code for each in UnplacedFinding.objects.all()] == ["AAAAAA"]


def test_an_erasure_spares_a_finding_that_may_be_anothers(clinician, refer, asha):
    clinician.sign(clinician.look_up("7K4M3X", **asha | {"age": 70}), **DEMENTIA)
    refer("Asha"), refer("Mohan", sex="male")
    services.erase(people=Person.objects.filter(name="Mohan"), actor=None)
    assert UnplacedFinding.objects.exists()
