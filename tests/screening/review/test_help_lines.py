"""An admin edits the help lines, and everyone who is given them gets the edit."""

import pytest
from django.test import Client

from screening.records.help_lines import current_directory
from screening.records.models import Account, HelpLineEdit, Site
from tests.support.answers import memory_answers
from tests.support.journey import ClientFamily
from tests.support.reports import pdf_words, plain
from tests.support.shortcuts import quick_check

PAGE = "/staff/help-lines/GB/"


@pytest.fixture
def admin(client, db):
    client.force_login(Account.objects.create(username="asha", role="admin"))
    return client


def as_loaded(client, page=PAGE):
    """What the page would send untouched."""
    return {
        name: field.value() or ""
        for form in client.get(page).context["lines"]
        for field in form
        for name in (field.html_name, field.html_initial_name)
    }


def test_an_edit_reaches_the_page_the_pdf_and_the_phones(admin):
    family, phone = ClientFamily(Client()), Client()
    quick_check(family, memory_answers(3, 13))
    old_release = phone.get("/field/service-worker.js").content
    edit = {"dementia-number": "0808 808 3000", "dementia-organisation": "Alzheimer Scotland"}
    admin.post(PAGE, as_loaded(admin) | edit | {"advice-number": ""})
    page = plain(family.open(f"{family.link}result/").content.decode())
    sheet = pdf_words(family.open(f"{family.link}report.pdf").content)[0]
    pack = str(phone.get("/field/pack/en").json()["help_lines"]["GB"])
    for text in (page, sheet, pack):
        assert "Alzheimer Scotland" in text and "0808 808 3000" in text
        assert "0333" not in text and "Northern Ireland" not in text
    assert phone.get("/field/service-worker.js").content != old_release
    assert HelpLineEdit.objects.count() == 2

    admin.post(PAGE, {"put_back": 1})
    assert phone.get("/field/service-worker.js").content == old_release


def test_a_page_left_open_undoes_no_other_admins_edit(admin):
    stale = as_loaded(admin)
    admin.post(PAGE, stale | {"crisis-number": "116 000"})
    admin.post(PAGE, stale | {"abuse-number": "0800 1"})
    numbers = [current_directory().line("GB", kind).number for kind in ("crisis", "abuse")]
    assert numbers == ["116 000", "0800 1"]


@pytest.mark.parametrize(
    ("number", "said"), [("", "but not removed"), ("999 or 112", "one number")]
)
def test_a_number_that_cannot_be_rung_is_refused_and_nothing_typed_is_lost(admin, number, said):
    typed = {"emergency-number": number, "crisis-organisation": "Breathing Space"}
    text = admin.post(PAGE, as_loaded(admin) | typed).content.decode()
    assert said in text and "Breathing Space" in text and not HelpLineEdit.objects.exists()


def test_a_site_in_a_new_country_is_prompted_for_its_numbers_and_then_leads_with_them(admin):
    site = Site.objects.create(name="Kaski", country="NP", time_zone="Asia/Kathmandu")
    assert "no number of their own country" in admin.get("/staff/help-lines/").content.decode()
    page = "/staff/help-lines/NP/"
    admin.post(page, as_loaded(admin, page) | {"emergency-number": "102"})
    family = ClientFamily(Client())
    family.start("changes", home=f"/s/{site.code}/")
    family.post({"urgent_signs": "stroke_signs"})
    assert "Call 102" in plain(family.text)
