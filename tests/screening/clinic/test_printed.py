"""The doctor's sheet, which the family carries."""

import io

import pytest
from pypdf import PdfReader

from screening.records import services
from tests.support import factories

pytestmark = pytest.mark.clinic


def sheets(reviewer, screening_id):
    content = reviewer.get(f"/staff/screenings/{screening_id}/report.pdf").content
    return [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(content)).pages]


def test_it_bears_the_code_and_a_part_to_tick(refer, reviewer, settings):
    settings.PUBLIC_URL = "https://check.example"
    settings.MIDDLEWARE = [
        each for each in settings.MIDDLEWARE if "screening.middleware" not in each
    ]
    doctors = sheets(reviewer, refer().screening_id)[-1]
    for words in ("Short IQCODE", "7K4M3X", "Nothing found", "https://check.example/clinic/"):
        assert words in doctors


def test_where_clinicians_are_blind_it_keeps_the_result_back(refer, reviewer, site):
    site.clinicians_blind = True
    site.save()
    doctors = sheets(reviewer, refer().screening_id)[-1]
    assert "kept back" in doctors and "7K4M3X" in doctors
    assert "IQCODE" not in doctors and "See a doctor" not in doctors


def test_harm_reaches_the_clinician_and_no_paper(refer, reviewer, clinician, facility):
    person = refer().person
    clinician.sign(clinician.look_up("7K4M3X"), value="dementia", severity="mild")
    visit = factories.make_screening(
        person, {"age": 82, "harm": 1}, "care", taken_on=facility.site.today()
    )
    again = services.refer(
        person=person, screening=visit, facility=facility, reason="Bruises", actor=reviewer.account
    )
    page = clinician.look_up(again.code).text
    assert "Bruises" in page and "Signs of harm" in page.partition("Every answer")[0]
    printed = " ".join(sheets(reviewer, visit.pk)).lower()
    assert again.code.lower() in printed
    assert not any(word in printed for word in ("bruises", "harm", "tied"))
