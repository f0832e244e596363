import io

import pytest

from screening.records.models import Account
from tests.support.clinic import signed_in

pytestmark = pytest.mark.clinic


def upload(admin, *rows):
    sheet = io.BytesIO("\n".join(["site,facility,username,role", *rows]).encode())
    sheet.name = "staff.csv"
    return admin.post("/staff/sites/set-up/", {"file": sheet})


def test_the_spreadsheet_ties_a_clinician_to_her_facilities(site, facility):
    admin = signed_in("admin")
    assert "Name the facility" in upload(admin, f"{site},,doctor,clinician").text
    for _time in range(2):
        upload(admin, f"{site},block CLINIC,doctor,Clinician", f"{site},New ward,doctor,")
    doctor = Account.objects.get(username="doctor", role="clinician")
    assert [each.name for each in doctor.facilities.all()] == ["Block clinic", "New ward"]


def test_an_admin_cannot_leave_a_clinician_without_a_facility(site, facility):
    admin, address = signed_in("admin"), "/admin/records/account/add/"
    doctor = {"username": "doctor", "role": "clinician", "sites": [site.pk], "is_active": "on"}
    assert "Tick a clinician" in admin.post(address, doctor).text
    assert admin.post(address, doctor | {"facilities": [facility.pk]}).status_code == 302


def test_signing_in_leads_to_the_clinic(clinician):
    assert clinician.open("/staff/").resolver_match.view_name == "clinic:home"
