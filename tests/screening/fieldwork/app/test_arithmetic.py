"""The little that exists in both Python and JavaScript gives the same in both."""

import json
import random
from collections import Counter
from datetime import date

import pytest

from modeling.catalogue import bundled
from questionnaires.forms import StepForm
from questionnaires.memory_scores import IQCODE_ITEMS, ORIENTATION_ITEMS
from questionnaires.validation import check
from screening.fieldwork.pack import one_question_each
from screening.instruments.assess import assess
from screening.instruments.memory import wording as memory
from screening.instruments.risk import wording as risk
from screening.records.flags import name_key
from screening.results.entry import Entry

pytestmark = [pytest.mark.offline, pytest.mark.browser]
CASES = 2000
FIGURES = ("probability", "probability_low", "probability_high", "base_rate")


@pytest.fixture
def in_app(blank_app):
    """Runs a function of the app's exports and one argument."""
    page = blank_app.open().page
    modules = ["scoring/assess.js", "charts.js", "answers.js", "people.js", "pack.js"]

    def run(function, argument):
        script = f"""async ([modules, argument]) => {{
          const base = document.querySelector("script[type=module]").src;
          const loaded = await Promise.all(modules.map((name) => import(new URL(name, base))));
          return JSON.stringify(({function})(Object.assign({{}}, ...loaded), JSON.parse(argument)));
        }}"""
        return json.loads(page.evaluate(script, [modules, json.dumps(argument)]))

    return run


def about(draw):
    return {
        "age": draw.choice([draw.randint(55, 100), draw.choice([59, 60, 62, 67, 92])]),
        "sex": draw.choice(["female", "male", "other", None]),
        "country": draw.choice(["IN", "GB", "US", "ZZ", "FR"]),
        "education_years": draw.choice([None, 0, 4, 5, 7.5, 8, 10, 12, 16]),
        "urgent_signs": ["danger"] if draw.random() < 0.02 else [],
    }


def memory_case(draw):
    wrong, worse, better = draw.random() ** 3, draw.random() ** 3, draw.choice([0, 0, 0, 0.15])
    unasked, unrated = (draw.choice([0, 0, 0.1, 0.4, 1]) for _half in range(2))

    def rating():
        for chance, ratings in [(unrated, ["dk", "na", None]), (better, [1, 2]), (worse, [4, 5])]:
            if draw.random() < chance:
                return draw.choice(ratings)
        return 3

    return {
        **about(draw),
        **{
            name: None if draw.random() < unasked else int(draw.random() > wrong)
            for name in ORIENTATION_ITEMS
        },
        **{name: rating() for name in IQCODE_ITEMS},
        "informant_years": draw.choice([None, 9, 10, 40, 40]),
        "rapid_decline": int(draw.random() < 0.04),
        "warning_signs": ["fire"] if draw.random() < 0.04 else [],
    }


def risk_case(draw):
    conditions = ["depression", "anxiety", "insomnia", "rem_sleep_disorder", "stent"]
    sizes = [
        {},
        {"bmi": draw.randint(150, 400) / 10},
        {"height_cm": draw.randint(140, 190), "weight_kg": draw.randint(38, 110)},
        {"height_ft": 5, "height_in": draw.randint(0, 11), "weight_st": draw.randint(7, 16)},
    ]
    return {
        **about(draw),
        **draw.choice(sizes),
        **{name: draw.choice([0, 0, 1, None]) for name in conditions},
        "systolic_bp": draw.choice([None, draw.randint(90, 200), draw.randint(9, 20)]),
        "medications": draw.choice([None, draw.randint(0, 10)]),
    }


SCORE = """(app, [form, model, cases]) => cases.map((answers) => {
  const screening = { form, answers, result: app.assess(form, answers, model) };
  const charts = [app.probabilityChart(screening), app.contributionsChart(screening)?.[1]];
  const said = charts.filter(Boolean).map((chart) => [...chart.querySelectorAll("figcaption, b")]);
  return [screening.result, app.verdictOf(screening), said.flat().map((part) => part.textContent)];
})"""


@pytest.mark.parametrize(
    ("form", "make_case", "wording"), [("memory", memory_case, memory), ("risk", risk_case, risk)]
)
def test_phone_and_server_agree(in_app, form, make_case, wording):
    draw = random.Random(4)
    cases = [make_case(draw) for _case in range(CASES)]
    scored = in_app(SCORE, [form, bundled(form).document, cases])
    verdicts = Counter()
    for number, (case, (phone, verdict, said)) in enumerate(zip(cases, scored, strict=True)):
        checked = check(form, case)
        server = assess(form, checked)
        assert (phone["status"], phone["advice"]) == (server.status, server.advice), case
        for name in FIGURES:
            assert phone.get(name) == pytest.approx(getattr(server, name), abs=1e-5), case
        if server.status == "urgent":
            continue
        assert verdict == wording.verdict(server), case
        verdicts[verdict] += 1
        if number % 10 == 0:  # The server's charts are slow to make.
            section = wording.describe(Entry(form, checked.known(), server, date.today()))
            charts = filter(None, [section.chart, section.drivers_chart])
            assert said == [t for c in charts for t in [c.caption, *(b["text"] for b in c.bars())]]
    assert set(verdicts) == set(wording.VERDICTS)


def test_phone_and_site_read_typed_numbers_alike(in_app):
    draw = random.Random(4)
    texts = ["", "", "", "0", "5", "13", "७२", "23,5", "1.", "60", "١٦٠", "500", "x", "1,2,3", "-4"]
    steps = {step.slug: step for step in one_question_each("risk")}
    cases = [
        (slug, {name: draw.choice(texts[: draw.choice([4, 99])]) for name in steps[slug].fields})
        for slug in ["age", "systolic_bp", "medications", *["body_size"] * 5] * 60
    ]
    read = """({ readStep, pack }, cases) => cases.map(([slug, typed]) => readStep(
      "risk",
      pack.forms.risk.steps.find((step) => step.slug === slug),
      Object.fromEntries(Object.entries(typed).map(([name, text]) => [name, [text]])),
    ))"""
    for (slug, typed), phone in zip(cases, in_app(read, cases), strict=True):
        form = StepForm("risk", steps[slug], typed)
        assert form.is_valid() == (not phone["errors"] and not phone["queries"]), typed
        if form.is_valid():
            assert phone["answers"] == form.cleaned_data


def test_phone_and_console_match_names_alike(in_app):
    names = ["Raam Kalee", "SHEELA  Dewi", "राम कली", "D'Souza-Roo", "Ｍｏｈａｎ 2"]
    assert in_app("(app, names) => names.map(app.nameKey)", names) == list(map(name_key, names))
