import io
import re
from random import Random

import pytest
from pypdf import PdfReader

from questionnaires.memory_scores import IQCODE_ITEMS, ORIENTATION_ITEMS
from questionnaires.models.memory import HISTORY, WARNING_SIGNS
from screening.instruments import MAIN
from screening.results.pdf import html_to_pdf
from screening.results.report import Report
from tests.support.answers import UK_WOMAN, memory_answers, risk_answers
from tests.support.reports import entry, pdf_pages, words


def doctors_page(*entries):
    return words(pdf_pages(Report(list(entries)))[-1])


def text_runs(sheet):
    """The height above the sheet's foot and the size, in points, of each run of text."""
    runs = []

    def note(text, matrix, text_matrix, _font, size):
        if text.strip():
            height = text_matrix[5] * matrix[3] + matrix[5]
            runs.append((height, abs(size * text_matrix[0] * matrix[0])))

    sheet.extract_text(visitor_text=note)
    return runs


@pytest.mark.parametrize(("country", "width"), [("GB", 595), ("US", 612)])
def test_the_fullest_check_still_gives_the_doctor_one_sheet_of_the_countrys_paper(country, width):
    answers = memory_answers(
        6,
        25,
        country=country,
        warning_signs=[code for code, _ in WARNING_SIGNS],
        history=[code for code, _ in HISTORY],
        examples="Left the stove on. " * 31,
        hindrances="noise language",
        informant_years=3,
        **dict.fromkeys(ORIENTATION_ITEMS[-4:]),
        **dict.fromkeys(IQCODE_ITEMS[-3:], 1),
    )
    checked = entry("memory", answers, earlier=[entry("memory", memory_answers())])
    sheets = pdf_pages(Report([checked], "Test Name"))
    assert {round(sheet.mediabox.width) for sheet in sheets} == {width}
    doctor = words(sheets[-1])
    assert re.match("MemoryCheck: For the doctor · 1 June 2026 · Test Name", doctor)
    for expected in ("Left the stove", "6 wrong of 7 asked", "less than 10 years", "noisy", "B12"):
        assert expected in doctor


@pytest.mark.parametrize("seed", range(8))
def test_a_usual_check_fills_one_sheet_each_in_type_that_can_be_read(seed):
    random = Random(seed)
    about = UK_WOMAN | {"country": ["GB", "US"][seed % 2]}
    answers = about | MAIN.invent(random, about, decline=seed / 9)
    family, doctor = pdf_pages(Report([entry("memory", answers)], "Test Name"))
    assert min(size for _height, size in text_runs(family)) >= 9.8
    assert min(height for height, _size in text_runs(doctor)) < doctor.mediabox.height / 4


def test_the_doctor_reads_the_request_then_the_worst_and_the_method_last():
    answers = memory_answers(
        knows_date=0, iqcode_2=5, iqcode_3=5, iqcode_9=4, onset="months", examples="Own words"
    )
    in_order = [
        "Age: 82",
        "Please assess for dementia",
        "!! Much worse Recent events; Recent conversations",
        "! Did not know Day of the month",
        "! A bit worse Learning a new gadget",
        "Own words",
        "1 wrong of 11 asked",
        "3.31, from 16 of 16 items",
        "Some months ago",
        "What else can look like this",
        "Not much change",
        "Linear SVM",
        "rules 2, form 2",
    ]
    assert re.search(".*".join(map(re.escape, in_order)), doctors_page(entry("memory", answers)))


@pytest.mark.parametrize(
    ("changes", "errors", "iqcode"),
    [
        ({"education_years": 12}, "watch from 2, refer from 3", "watch above 3.3, refer from 4.0"),
        ({"education_years": 0}, "watch from 5, refer from 8", "watch from 3.5, refer from 4.0"),
        ({"informant_years": 2}, "watch from 2, refer from 3", "watch above 3.3, refer from 4.5"),
    ],
)
def test_the_cut_offs_printed_are_those_that_apply(changes, errors, iqcode):
    text = doctors_page(entry("memory", memory_answers(**changes)))
    assert re.search(f"Orientation.*{errors}.*IQCODE.*{iqcode}", text)


def test_sixteen_dont_knows_are_not_printed_as_not_asked():
    text = doctors_page(entry("memory", memory_answers(**dict.fromkeys(IQCODE_ITEMS, "dk"))))
    assert "Asked, but no item could be rated" in text and "Not asked" not in text


def test_what_a_file_did_not_record_is_not_made_up():
    assert "asleep" not in doctors_page(entry("memory", memory_answers(3, 13)))


def test_the_doctor_gets_every_forms_answers_and_one_figure_for_now():
    plan = entry("plan", UK_WOMAN | {"diabetes": 1, "everyday_factors": "smoking"})
    risk = entry("risk", risk_answers(depression=1))
    text = doctors_page(entry("memory", memory_answers(3, 13)), risk, plan)
    for expected in ("Diabetes: Yes", "Smokes", "Depression: Yes"):
        assert expected in text
    assert text.count("Dementia now") == 1


def test_a_users_text_stays_text():
    text = "<b>x</b> =1+1 {{ 2 }}"
    _, doctor = pdf_pages(Report([entry("memory", memory_answers(examples=text))], name=text))
    assert words(doctor).count(text) == 2


def test_a_pdf_reads_no_file_that_its_html_names(tmp_path):
    (tmp_path / "private.txt").write_text("private")
    pdf = html_to_pdf(f'<link rel="attachment" href="{(tmp_path / "private.txt").as_uri()}"><p>a')
    assert not PdfReader(io.BytesIO(pdf)).attachments
