"""What she was working on has gone. She is told why, and that nothing was saved."""

import pytest

from screening.records import services
from screening.records.models import Person, UnplacedFinding
from tests.support.clinic import DEMENTIA, Clinician, address_of

pytestmark = pytest.mark.clinic


def test_each_page_of_an_erased_person_says_so(clinician, refer):
    refer()
    page = clinician.sign(clinician.look_up("7K4M3X"), **DEMENTIA)
    sent = clinician.typed(page, value="none")
    services.erase(people=Person.objects.all(), actor=None)
    for address in (address_of(page) + end for end in ("", "correct/", "withdraw/")):
        opened, posted = clinician.open(address), clinician.client.post(address, sent, follow=True)
        assert "has been erased" in opened.text and "Nothing was saved" not in opened.text
        assert "has been erased" in posted.text and "Nothing was saved" in posted.text


def test_a_name_on_an_old_list_says_where_it_went(clinician, refer, phone, hospital):
    moved, undone = refer(), refer("Mohan", code="AAAAAA")
    phone.undo(phone.sent[-1])
    slip = phone.slip() | {"facility": hospital.pk, "referral": str(moved.pk)}
    del slip["code"]
    phone.queue("referral_changed", moved.person_id, **slip)
    phone.sync()
    assert "not referred to your facility" in clinician.open(f"/clinic/referrals/{moved.pk}/").text
    assert "referral was withdrawn" in clinician.open(f"/clinic/referrals/{undone.pk}/").text


def test_a_correction_of_a_withdrawn_finding_is_not_lost_in_silence(clinician, refer, facility):
    refer()
    page = clinician.sign(clinician.look_up("7K4M3X"), **DEMENTIA)
    form = clinician.open(f"{address_of(page)}correct/")
    sent = clinician.typed(form, value="mci")
    Clinician(facility).withdraw(page)
    said = clinician.client.post(address_of(form), sent, follow=True).text
    assert "Nothing was saved" in said and "finding has been withdrawn" in said


@pytest.mark.parametrize("age", [80, 60], ids=["placed", "still waiting"])
def test_correcting_a_finding_on_the_form_alone_undoes_no_erasure(clinician, refer, asha, age):
    form = clinician.look_up("7K4M3X", **asha | {"age": age})
    clinician.sign(form, **DEMENTIA)
    sent = clinician.typed(form, value="mci")
    refer()
    services.erase(people=Person.objects.all(), actor=None)
    said = clinician.client.post(address_of(form), sent, follow=True).text
    assert not UnplacedFinding.objects.exists()
    assert "Nothing was saved" in said and "erased" in said
