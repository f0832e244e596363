import io
import re
from datetime import date

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.template.loader import render_to_string
from pypdf import PdfReader

from questionnaires.models.memory import IQCODE_ITEMS, ORIENTATION_ITEMS, WARNING_SIGNS
from questionnaires.validation import check
from screening.instruments.assess import assess
from screening.results import help_lines
from screening.results.pdf import html_to_pdf, report_pdf
from screening.results.report import Report
from screening.results.result import Result
from screening.results.section import Entry
from screening.results.wording.numbers import said
from screening.results.wording.plan import ACTIONS
from tests.support.answers import future_answers, memory_answers, risk_answers


def entry(form, answers):
    checked = check(form, answers)
    assert not checked.errors
    result = Result("scored") if form == "plan" else assess(form, checked)
    return Entry(form, checked.known(), result, date(2026, 6, 1))


def section(form, answers):
    return Report([entry(form, answers)]).sections()[0]


def page(*entries):
    return render_to_string("results/report.html", {"report": Report(list(entries))})


def pdf_pages(report):
    return PdfReader(io.BytesIO(report_pdf(report))).pages


def words(pdf_page):
    return " ".join(pdf_page.extract_text().split())


@pytest.mark.parametrize(
    ("probability", "has", "has_not"),
    [
        (0.004, "fewer than 1", "more than 99"),
        (0.009, "about 1", "about 99"),
        (0.904, "about 90", "about 10"),
        (0.95, "more than 90", "fewer than 10"),
    ],
)
def test_numbers_are_whole_and_never_certain(probability, has, has_not):
    assert (said(probability), said(probability, of_the_rest=True)) == (has, has_not)


def test_the_drawn_bars_are_those_of_the_plotly_figure():
    chart = section("memory", memory_answers(3, 13)).chart
    widths = [float(bar["width"]) for bar in chart.bars()]
    assert widths == pytest.approx(chart.figure.data[0].x, abs=0.01)
    assert [round(width) for width in widths[:2]] == [41, 59]
    assert widths[2] == 9.5


def test_a_low_number_with_see_doctor_is_explained_before_it_is_given():
    html = page(entry("memory", memory_answers(2, 8, age=62)))
    assert html.index("unusual at this age") < html.index("Of 100 people")


def test_no_signs_never_says_healthy_and_still_offers_a_doctor():
    html = page(entry("memory", memory_answers()))
    assert "healthy" not in html.lower()
    assert "see a doctor anyway" in html


def test_each_warning_sign_has_its_own_line():
    signs = [code for code, _ in WARNING_SIGNS]
    assert len(set(section("memory", memory_answers(warning_signs=signs)).steps)) == len(signs)


def test_decline_over_weeks_means_a_doctor_within_days():
    assert "next few days" in str(section("memory", memory_answers(rapid_decline=1)).action)


def test_the_printed_contributions_add_up_with_the_limit_as_its_own_bar():
    chart = section("risk", risk_answers(depression=1, rem_sleep_disorder=1, bmi=19)).drivers_chart
    start, end = map(float, re.findall(r"\d+\.\d", chart.caption))
    printed = [float(bar["text"].replace("−", "-")) for bar in chart.bars()]
    assert start + sum(printed) == pytest.approx(end)
    assert chart.bars()[-1]["label"].startswith("Limit") and printed[-1] < 0


def test_a_very_high_future_risk_is_said_as_45_or_more():
    answers = future_answers(age=73, stroke=1, parent_dementia=1, apoe4=1)
    assert "45 or more" in section("future", answers).headline


def test_the_plan_has_at_most_three_steps_and_no_weight_loss_late_in_life():
    known = {"diabetes": 0, "hypertension": 0, "high_cholesterol": 0}
    many = {"age": 40, "everyday_factors": "hearing sight smoking air weight"}
    assert len(section("plan", many).steps) == 3
    for age, is_advised in ((50, True), (70, False)):
        steps = section("plan", {"age": age, "everyday_factors": "weight", **known}).steps
        assert (ACTIONS["weight"] in steps) == is_advised


def test_a_report_with_every_form_has_one_action():
    entries = [
        entry("risk", risk_answers()),
        entry("future", future_answers()),
        entry("memory", memory_answers(3, 13)),
    ]
    actions = [(s.entry.form, bool(s.action)) for s in Report(entries).sections()]
    assert actions == [("memory", True), ("risk", False), ("future", False)]


@pytest.mark.parametrize(("country", "width"), [("GB", 595), ("IN", 595), ("US", 612)])
@pytest.mark.parametrize("is_repeat", [True, False], ids=["small type", "large type"])
def test_the_fullest_memory_report_is_one_page_each_on_the_countrys_paper(
    country, width, is_repeat
):
    answers = memory_answers(
        6,
        25,
        country=country,
        warning_signs=[code for code, _ in WARNING_SIGNS][: None if is_repeat else 1],
        examples="Left the stove on. " * 31,
        hindrances="noise language",
        informant_years=3,
        **dict.fromkeys(ORIENTATION_ITEMS[-4:]),
        **dict.fromkeys(IQCODE_ITEMS[-3:], 1),
    )
    checked = entry("memory", answers)
    family, doctor = pdf_pages(Report([checked], "Test Name", checked if is_repeat else None))
    for sheet in (family, doctor):
        assert round(sheet.mediabox.width) == width
        assert re.search("1 June 2026 · Test Name.*Left the stove on", words(sheet))
    for expected in ("6 wrong of 7 asked", "less than 10 years", "noisy", "B12", "memory-"):
        assert expected in words(doctor)


def test_a_users_text_stays_text_in_the_pdf():
    text = "<b>x</b> =1+1 {{ 2 }}"
    family, _ = pdf_pages(Report([entry("memory", memory_answers(examples=text))], name=text))
    assert words(family).count(text) == 2


def test_a_pdf_reads_no_file_that_its_html_names(tmp_path):
    (tmp_path / "private.txt").write_text("private")
    pdf = html_to_pdf(f'<link rel="attachment" href="{(tmp_path / "private.txt").as_uri()}"><p>a')
    assert not PdfReader(io.BytesIO(pdf)).attachments


@pytest.fixture
def help_lines_file(settings, tmp_path):
    settings.HELP_LINES_FILE = tmp_path / "lines.json"
    help_lines.numbers_by_country.cache_clear()
    yield settings.HELP_LINES_FILE
    help_lines.numbers_by_country.cache_clear()


def test_an_operator_can_change_one_help_line(help_lines_file):
    help_lines_file.write_text('{"in": {"dementia": "1800 11"}}')
    assert [line.number for line in help_lines.help_lines("IN")][:2] == ["112", "1800 11"]


def test_a_misspelt_help_line_is_refused(help_lines_file):
    help_lines_file.write_text('{"IN": {"emergancy": "112"}}')
    with pytest.raises(ImproperlyConfigured, match="emergancy"):
        help_lines.numbers_by_country()
