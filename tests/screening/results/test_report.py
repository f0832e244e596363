import re
from datetime import date

import plotly.graph_objects as go
import pytest
from django.template.loader import render_to_string

from modeling.catalogue import bundled
from questionnaires.memory_scores import IQCODE_ITEMS, ORIENTATION_ITEMS
from questionnaires.models.memory import WARNING_SIGNS
from screening.instruments.memory.family import TOPICS
from screening.instruments.plan.wording import ACTIONS
from screening.results.numbers import range_in_words, said
from screening.results.report import Report
from screening.results.result import Result
from tests.support.answers import UK_WOMAN, future_answers, memory_answers, risk_answers
from tests.support.reports import entry, page, plain, section


@pytest.mark.parametrize(
    ("probability", "words"),
    [(0.004, "fewer than 1"), (0.009, "about 1"), (0.904, "about 90"), (0.95, "more than 90")],
)
def test_numbers_are_whole_and_never_certain(probability, words):
    assert said(probability) == words


@pytest.mark.parametrize(
    ("low", "high", "words"),
    [
        (0.11, 0.74, "from 11 to 74 in 100"),
        (0.001, 0.08, "as high as 8 in 100"),
        (0.6, 0.97, "as low as 60 in 100"),
    ],
)
def test_a_range_is_a_plain_sentence(low, high, words):
    result = Result("scored", probability_low=low, probability_high=high)
    assert range_in_words(result) == f"It could be {words} (the black line)."


def test_the_drawn_bars_are_those_of_the_plotly_figure():
    chart = section("memory", memory_answers(3, 13)).chart
    widths = [float(bar["width"]) for bar in chart.bars()]
    assert widths == pytest.approx(chart.figure.data[0].x, abs=0.01)
    assert [round(width, 1) for width in widths] == [pytest.approx(41, abs=0.5), 9.5]


def test_a_low_number_with_see_doctor_is_explained_before_it_is_given():
    html = page(entry("memory", memory_answers(2, 8, age=62)))
    assert html.index("unusual at this age") < html.index("in 100 people with")


def test_no_signs_never_says_healthy_and_still_offers_a_doctor():
    html = page(entry("memory", memory_answers()))
    assert "healthy" not in html.lower()
    assert "see a doctor anyway" in html


def test_each_warning_sign_has_its_own_line():
    signs = [code for code, _ in WARNING_SIGNS]
    assert len(set(section("memory", memory_answers(warning_signs=signs)).steps)) == len(signs)


def test_decline_over_weeks_means_a_doctor_within_days():
    assert "next few days" in str(section("memory", memory_answers(rapid_decline=1)).verdict.action)


def test_the_printed_contributions_add_up_with_the_limit_as_its_own_bar():
    chart = section("risk", risk_answers(depression=1, rem_sleep_disorder=1, bmi=19)).drivers_chart
    start, end = map(float, re.findall(r"\d+\.\d", chart.caption))
    printed = [float(bar["text"].replace("−", "-")) for bar in chart.bars()]
    assert start + sum(printed) == pytest.approx(end)
    assert chart.bars()[-1]["label"].startswith("Kept within") and printed[-1] < 0
    assert "the last bar keeps the total" in chart.caption


def test_a_very_high_future_risk_is_said_as_45_or_more():
    answers = future_answers(age=73, stroke=1, parent_dementia=1, apoe4=1)
    assert "45 or more" in section("future", answers).verdict.headline


def test_the_plan_has_at_most_three_steps_and_no_weight_loss_late_in_life():
    known = {"diabetes": 0, "hypertension": 0, "high_cholesterol": 0}
    many = {"age": 40, "everyday_factors": "hearing sight smoking air weight"}
    assert len(section("plan", many).steps) == 3
    for age, is_advised in ((50, True), (70, False)):
        steps = section("plan", {"age": age, "everyday_factors": "weight", **known}).steps
        assert (ACTIONS["weight"] in steps) == is_advised


def test_a_report_with_every_form_has_one_action_and_one_figure_for_now():
    html = page(
        entry("risk", risk_answers(depression=1)),
        entry("future", future_answers()),
        entry("memory", memory_answers(3, 13)),
    )
    assert re.findall('class="action">(.{6})', html) == ["Book a"]
    assert plain(html).count("answers have dementia") == 1 and "Depression: Yes raises" in plain(
        html
    )
    assert not re.search(r"\d\.\d in 100", html)


def test_each_level_has_its_own_sign_and_words():
    levels = [{"urgent_signs": 1}, {"knows_city": 0}, {"knows_year": 0}, {"informant_years": 1}, {}]
    pages = [page(entry("memory", memory_answers(**changes))) for changes in levels]
    shown = [re.search(r'<svg class="sign"(.*?)</svg>(.*?)</p>', html, re.S) for html in pages]
    shapes = {re.sub("#\\w+", "", each[1]) for each in shown}
    assert len(shapes) == len({each[2].strip() for each in shown}) == len(levels)


def test_what_was_found_is_grouped_and_listed():
    assert sorted(name for _title, names in TOPICS for name in names) == sorted(
        ORIENTATION_ITEMS + IQCODE_ITEMS
    )
    found = section("memory", memory_answers(iqcode_2=5, iqcode_13=4, knows_address=0)).topics
    assert [(str(title), lines) for title, lines in found] == [
        ("Memory", [("Much worse", ["Recent events"])]),
        ("Everyday tasks", [("A bit worse", ["Shopping money"])]),
        ("Finding their way in time and place", [("Did not know", ["Home address"])]),
    ]


@pytest.mark.parametrize("code", ["low_mood", "alcohol", "sedatives"])
def test_a_cause_that_can_be_treated_gets_a_line_saying_so(code):
    (line,) = section("memory", memory_answers(history=code)).steps
    assert "can cause changes like these" in str(line) and "treated" in str(line)


@pytest.mark.parametrize(("hindrance", "is_said"), [("sight_or_hearing", 1), ("prompts", 0)])
def test_a_number_that_may_be_too_high_says_so(hindrance, is_said):
    html = page(entry("memory", memory_answers(3, 13, hindrances=hindrance)))
    assert html.count("may be too high") == is_said


@pytest.mark.parametrize("missing", [[], ORIENTATION_ITEMS])
def test_explore_puts_the_result_on_the_curve_of_all_scores_and_in_its_course(missing):
    earlier = [entry("memory", memory_answers(), date(2025, month, 1)) for month in (1, 7)]
    answers = memory_answers(3, 13, **dict.fromkeys(missing))
    checked = entry("memory", answers, model=bundled("memory"), earlier=earlier)
    course, *curves = Report([checked]).sections()[0].plots
    assert [point.x for point in course.line] == ["2025-01-01", "2025-07-01", "2026-06-01"]
    assert len(curves) == (1 if missing else 2)
    for curve in curves:
        line, _marked = go.Figure(curve.figure()).data
        assert list(line.y) == sorted(line.y) and line.y[0] < line.y[-1]
        at_own_score = line.y[line.x.index(curve.marked.x)]
        assert at_own_score == pytest.approx(100 * checked.result.probability, abs=0.06)


def sheet(reader, *entries):
    report = Report(list(entries))
    context = {"report": report, "sections": report.sections(), "language": "en"}
    return plain(render_to_string(f"results/pdf_{reader}.html", context))


def test_an_older_check_does_not_stand_under_the_date_of_a_newer_form():
    check = entry("memory", memory_answers(), date(2026, 1, 4))
    above_the_advice = sheet("family", check, entry("risk", risk_answers())).split("No clear")[0]
    assert "Memory check · 4 January 2026" in above_the_advice


def test_a_softer_repeat_does_not_cancel_the_advice_to_see_a_doctor():
    worrying = entry("memory", memory_answers(3, 13), date(2026, 1, 4))
    clear = entry("memory", memory_answers(), date(2026, 1, 5))
    still_go = "The check of 4 January 2026 advised seeing a doctor"
    for earlier in ([worrying], [worrying, clear]):
        repeat = entry("memory", memory_answers(), earlier=earlier)
        assert still_go in plain(page(repeat)) and still_go in sheet("doctor", repeat)
    assert still_go not in plain(page(entry("memory", memory_answers(3, 13), earlier=[worrying])))


def test_the_14_year_figure_says_that_it_leaves_out_the_memory_check():
    future = entry("future", future_answers())
    assert "leaves out the memory check" in page(entry("memory", memory_answers(3, 13)), future)
    assert "leaves out the memory check" not in page(future)


def test_the_doctor_is_told_what_could_not_be_heard_or_repeated():
    check = entry("memory", memory_answers(words_repeated=0))
    assert "Repeated the three words: They could not hear" in sheet("doctor", check)


def test_the_doctor_sees_a_care_visits_problems_marked_and_the_worst_first():
    visit = {"setbacks": [], "daily_problems": ["fire"], "carer_strain": ["cannot_go_on"]}
    doctor = section("care", UK_WOMAN | visit).doctor
    marked = [(each.mark, each.heading) for each in doctor.abnormal]
    assert marked == [("!!", "The carer"), ("!", "Problems at home")]
    assert [each.heading for each in doctor.other_answers] == ["Setbacks"]


def test_a_newer_memory_check_does_not_bury_a_check_in_that_needs_the_clinic():
    visit = {"setbacks": ["falls"], "daily_problems": [], "carer_strain": []}
    entries = entry("memory", memory_answers()), entry("care", UK_WOMAN | visit, date(2026, 5, 30))
    assert "Book a visit this week" in sheet("family", *entries).split("no clear signs")[0]
    assert "Care visit: See a doctor" in sheet("doctor", *entries)
