import re

import pytest
from django.conf import settings
from django.utils import translation
from django.utils.translation import trans_real
from hypothesis import given
from hypothesis import strategies as st

from modeling.tables import number
from questionnaires.forms import StepForm
from questionnaires.memory_scores import IQCODE_ITEMS, ORIENTATION_ITEMS
from questionnaires.models import QUESTIONNAIRES
from questionnaires.models.risk import BODY_SIZE
from questionnaires.spelling import read_number
from questionnaires.validation import Validator, check
from tests.support.answers import memory_answers, risk_answers

JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=12),
    lambda values: st.lists(values, max_size=2) | st.dictionaries(st.text(max_size=2), values),
    max_leaves=3,
)


def test_the_memory_check_has_27_items():
    assert (len(ORIENTATION_ITEMS), len(IQCODE_ITEMS)) == (11, 16)


@pytest.mark.parametrize(
    ("name", "typed", "meant"),
    [
        ("age", "७२", 72),
        ("age", "٧٢", 72),
        ("age", " 72.0 ", 72),
        ("age", "About 72 years", 72),
        ("bmi", "23,5", 23.5),
        ("bmi", "२३,५", 23.5),
        ("bmi", "2.35E+01", 23.5),
        ("bmi", "NA", None),
        ("depression", "Yes", 1),
        ("depression", False, 0),
        ("depression", "1.0", 1),
        ("depression", "dk", None),
        ("sex", "F", "female"),
        ("country", "uk", "GB"),
        ("country", "India", "IN"),
        ("urgent_signs", "0", []),
        ("urgent_signs", "yes", ["unspecified"]),
        ("urgent_signs", "danger; stroke_signs", ["stroke_signs", "danger"]),
    ],
)
def test_an_answer_is_read_as_it_was_meant(name, typed, meant):
    checked = check("risk", risk_answers(**{name: typed}))
    assert (checked.answers[name], checked.errors) == (meant, {})


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("age", ""),
        ("age", "seventy"),
        ("age", "7 2"),
        ("age", 121),
        ("age", "inf"),
        ("sex", "1"),
        ("country", "XQ"),
        ("knows_year", 2),
        ("iqcode_3", 0),
        ("iqcode_3", 3.5),
        ("warning_signs", ["flood"]),
        ("examples", "a\0b"),
        ("examples", "a" * 601),
    ],
)
def test_a_bad_answer_is_refused_under_its_own_name(name, typed):
    assert list(check("memory", memory_answers(**{name: typed})).errors) == [name]


def test_never_did_this_is_not_dont_know():
    answers = check("memory", memory_answers(iqcode_1="N/A", iqcode_2="DK", iqcode_3="")).answers
    assert [answers[name] for name in IQCODE_ITEMS[:3]] == ["na", "dk", None]


@pytest.mark.parametrize(("name", "value"), [("bmi", 62), ("systolic_bp", 13), ("medications", 25)])
def test_an_unusual_value_is_queried_but_kept(name, value):
    checked = check("risk", risk_answers(**{name: value}))
    assert (checked.answers[name], checked.errors, list(checked.queries)) == (value, {}, [name])


@pytest.mark.parametrize(
    "size",
    [
        {"height_ft": 5, "height_in": 4, "weight_st": 10, "weight_lb": 3},
        {"height_in": 64, "weight_lb": 143},
        {"height_cm": 162.56, "weight_kg": 64.86370891},
    ],
)
def test_every_unit_gives_the_same_bmi(size):
    assert check("risk", risk_answers(bmi=None, **size)).answers["bmi"] == pytest.approx(24.545618)


@pytest.mark.parametrize(
    ("size", "blamed"),
    [
        ({"bmi": 30, "height_cm": 170, "weight_kg": 60}, "bmi"),
        ({"bmi": None, "height_cm": 62, "weight_kg": 170}, "bmi"),
        ({"height_cm": 150, "height_ft": 6}, "height_cm"),
    ],
)
def test_measures_that_contradict_each_other_are_refused(size, blamed):
    assert list(check("risk", risk_answers(**size)).errors) == [blamed]


@pytest.mark.slow
@given(st.data(), st.sampled_from(sorted(QUESTIONNAIRES)))
def test_any_json_gets_a_verdict_and_accepted_answers_check_again_unchanged(data, form):
    names = st.sampled_from(sorted(QUESTIONNAIRES[form].answer_fields()))
    row = data.draw(st.dictionaries(names, JSON_VALUES, max_size=6))
    checked = Validator(form).check(row)
    assert checked == check(form, row)
    if not checked.errors:
        assert check(form, checked.answers).answers == checked.answers


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("age", "65 months"),
        ("iqcode_3", "4 - Much worse"),
        ("iqcode_3", "-4"),
        ("knows_year", "x"),
        ("education_years", "5th year of college"),
        ("history", "falls, and other things"),
    ],
)
def test_what_only_looks_like_an_answer_is_refused(name, typed):
    assert list(check("memory", memory_answers(**{name: typed})).errors) == [name]


@pytest.mark.parametrize("language", dict(settings.LANGUAGES))
@pytest.mark.parametrize("form", QUESTIONNAIRES)
def test_every_label_reads_as_its_own_answer(form, language):
    for field in QUESTIONNAIRES[form].answer_fields().values():
        with translation.override(language):
            labels = [(value, str(label)) for value, label in field.options]
        for value, label in labels:
            assert field.to_python(label) in (value, [value], None if value == "dk" else value)


def test_wording_that_changes_while_the_site_runs_is_read(monkeypatch):
    assert check("memory", memory_answers(iqcode_1="ख़ूब बिगड़ा")).errors
    catalogue = trans_real.translation("hi")._catalog._catalogs[0]
    monkeypatch.setitem(catalogue, "Much worse", "ख़ूब बिगड़ा")
    assert check("memory", memory_answers(iqcode_1="खूब बिगड़ा")).answers["iqcode_1"] == 5


@pytest.mark.parametrize(
    "size",
    [
        {"height_ft": "5'10", "weight_st": 11, "weight_lb": 154},
        {"height_cm": "5 ft 10 in", "weight_kg": "11 st"},
        {"height_ft": 5, "height_in": 70, "weight_lb": "154 lbs"},
    ],
)
def test_a_measure_in_one_box_or_given_twice_is_read_once(size):
    checked = check("risk", risk_answers(bmi=None, **size))
    assert (checked.errors, checked.queries) == ({}, {})
    assert checked.answers["bmi"] == pytest.approx(22.1, abs=0.01)


@pytest.mark.parametrize(
    ("form", "answers", "name"),
    [
        ("memory", memory_answers(age=78, informant_years=99), "informant_years"),
        ("memory", memory_answers(age=19, education_years=25), "education_years"),
        ("risk", risk_answers(bmi=None, weight_st=11, weight_lb=30), "weight_lb"),
    ],
)
def test_answers_that_do_not_fit_each_other_are_queried_on_the_page_too(form, answers, name):
    assert list(check(form, answers).queries) == [name]
    questionnaire = QUESTIONNAIRES[form]
    step = next(step for step in questionnaire.steps if name in step.fields)
    typed = {key: str(value or "") for key, value in answers.items()} | {"informant": "child"}
    assert list(StepForm(questionnaire, step, typed, {"age": answers["age"]}).errors) == [name]


def test_a_page_keeps_both_parts_of_a_height_typed_in_one_box():
    form = StepForm(QUESTIONNAIRES["risk"], BODY_SIZE, {"height_ft": "5'10"})
    assert form.is_valid()
    assert (form.cleaned_data["height_ft"], form.cleaned_data["height_in"]) == (5, 10)


@given(st.text("0123456789७.,٫-−+e", max_size=6))
def test_answers_and_research_tables_read_a_number_alike(text):
    """They differ only where an answer's exponent is out of all proportion."""
    if not re.search(r"e[+−-]?\d{3}", text):
        assert read_number(text) == number(text)
