"""The little that exists in both Python and JavaScript gives the same in both."""

import random
from datetime import date

import pytest

from modeling.catalogue import bundled, parse
from questionnaires.forms import StepForm
from questionnaires.memory_scores import IQCODE_ITEMS, ORIENTATION_ITEMS
from questionnaires.models.memory import HISTORY, WARNING_SIGNS
from questionnaires.models.risk import RiskForm
from questionnaires.validation import check
from screening.fieldwork.forms import one_question_each
from screening.instruments import INSTRUMENTS
from screening.instruments.assess import assess
from screening.instruments.care.wording import TO_TRY
from screening.matching.names import same_name, search_terms, search_text
from screening.records.services.screenings import grade
from screening.results.entry import Entry
from screening.results.numbers import basis, probability_chart
from tests.support.answers import memory_answers
from tests.support.local_models import RATES, local_model
from tests.support.names import SAME
from tests.support.reports import entry as entry_of

pytestmark = [pytest.mark.offline, pytest.mark.browser]
CASES = 2000
FIGURES = ("probability", "probability_low", "probability_high", "base_rate")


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
        "words_recalled": draw.choice([None, 0, 1, 2, 3, 3, 3, 3]),
        "onset": draw.choice([None] * 20 + ["weeks", "months", "years"]),
        "history": [sign for sign, _label in HISTORY if draw.random() < 0.03],
        "warning_signs": ["fire"] if draw.random() < 0.04 else [],
    }


def risk_case(draw):
    conditions = ["depression", "anxiety", "insomnia", "rem_sleep_disorder", "stent"]
    sizes = [
        {},
        {"bmi": draw.randint(150, 400) / 10},
        {"height_cm": draw.randint(140, 190), "weight_kg": draw.randint(38, 110)},
        {"height_ft": 5, "height_in": draw.randint(0, 11), "weight_st": draw.randint(7, 16)},
        {"height_cm": 160, "weight_st": 11, "weight_lb": draw.choice([4, 30, 154])},
    ]
    return {
        **about(draw),
        **draw.choice(sizes),
        **{name: draw.choice([0, 0, 1, None]) for name in conditions},
        "systolic_bp": draw.choice([None, draw.randint(90, 200), draw.randint(9, 20)]),
        "medications": draw.choice([None, draw.randint(0, 10)]),
    }


def single_items():
    """One answer changed in a faultless check, at each side of the line for schooling."""
    changes = [
        *({name: mark} for name in ORIENTATION_ITEMS for mark in (0, None)),
        *({name: rating} for name in IQCODE_ITEMS for rating in (1, 4, 5, "dk")),
        *({"words_recalled": count} for count in range(4)),
        *({"onset": onset} for onset in ("weeks", "months", "years")),
        *({"history": [sign]} for sign, _label in HISTORY),
        *({"warning_signs": [sign]} for sign, _label in WARNING_SIGNS),
        {"examples": "Lost her keys"},
    ]
    return [
        memory_answers(education_years=years, **change) for years in (0, 7, 8) for change in changes
    ]


SCORE = """(app, [form, model, cases]) => cases.map((answers) => {
  const screening = { form, answers, result: app.assess(form, answers, model) };
  const { figures, say, steps, reasons } = app.explain(screening);
  const shown = document.createElement("div");
  shown.append(...figures.flat(Infinity).filter(Boolean));
  const charts = [...shown.querySelectorAll("figcaption, b")].map((part) => part.textContent);
  const row = app.grade(screening);
  return [screening.result, app.verdictOf(screening), row, { say, steps, reasons, charts }];
})"""


def as_the_site_says(entry):
    section = entry.instrument.describe(entry)
    charts = filter(None, [section.chart, section.drivers_chart])
    return {
        "say": str(section.verdict.say),
        "steps": list(map(str, section.steps)),
        "reasons": list(map(str, section.reasons)),
        "charts": [t for c in charts for t in [c.caption, *(bar["text"] for bar in c.bars())]],
    }


@pytest.mark.parametrize(("form", "make_case"), [("memory", memory_case), ("risk", risk_case)])
def test_phone_and_server_agree(in_app, form, make_case):
    draw, instrument = random.Random(4), INSTRUMENTS[form]
    cases = [make_case(draw) for _case in range(CASES)]
    cases += single_items() if form == "memory" else []
    scored = in_app(SCORE, [form, bundled(form).document, cases], ["facts.js"])
    verdicts, reasons = set(), set()
    for number, (case, (phone, verdict, row, said)) in enumerate(zip(cases, scored, strict=True)):
        checked = check(form, case)
        server = assess(form, checked)
        assert (phone["status"], phone["advice"]) == (server.status, server.advice), case
        assert phone["detail"].get("reasons") == server.detail.get("reasons"), case
        assert row == grade(form, checked.answers, server), case
        for name in FIGURES:
            assert phone.get(name) == pytest.approx(getattr(server, name), abs=1e-5), case
        if server.status == "urgent":
            continue
        assert verdict == instrument.verdict(checked.answers, server), case
        verdicts.add(verdict)
        reasons.update(server.detail.get("reasons", ()))
        if number % 10 == 0:  # The server's charts are slow to make.
            assert said == as_the_site_says(
                Entry(instrument, checked.known(), server, date.today())
            ), case
    assert verdicts == set(instrument.verdicts)
    # Only a file can mark the history without naming anything.
    assert reasons == {floor.reason for floor in instrument.floors} - {"history"}


def care_case(draw):
    chance = draw.choice([0, 0.1, 0.3, 0.9])
    problems = {
        name: draw.sample(list(lines), sum(draw.random() < chance for _code in lines))
        for name, lines in TO_TRY.items()
        if draw.random() < 0.9
    }
    return about(draw) | problems | {"urgent_signs": [], "harm": draw.choice([None, 0, 0, 0, 1])}


def test_phone_and_server_say_the_same_after_a_care_visit(in_app):
    draw, instrument = random.Random(6), INSTRUMENTS["care"]
    visits = [care_case(draw) for _case in range(300)]
    cases = [(now, draw.choice([None, now, *draw.sample(visits, 4)])) for now in visits]
    say = """(app, cases) => cases.map(([answers, earlier]) => {
      const screening = { form: "care", answers, result: app.assess("care", answers) };
      const { say, steps, changes } = app.explain({
        ...screening, before: earlier && { answers: earlier },
      });
      return [app.grade(screening), say, steps, changes];
    })"""
    said = in_app(say, cases, ["facts.js"])
    for (now, before), phone in zip(cases, said, strict=True):
        visit = entry_of("care", now, earlier=[entry_of("care", before)] if before else [])
        section, row = instrument.describe(visit), grade("care", visit.answers, visit.result)
        assert phone == [row, section.verdict.say, section.steps, section.before_number], now
    assert {row for row, *_words in said} == set(instrument.verdicts)
    assert {len(changes) for *_words, changes in said} == {0, 1, 2}


@pytest.mark.parametrize(
    ("model", "make_case"),
    [
        (local_model(1.2, 0.7), memory_case),
        (local_model(-1.5, 1.4, RATES), memory_case),
        (parse("risk", bundled("risk").document | {"base_rates": RATES}), risk_case),
    ],
    ids=["calibrated", "calibrated with rates", "rates"],
)
def test_phone_and_server_agree_with_a_sites_own_model(in_app, model, make_case):
    draw, form = random.Random(5), model.document["form"]
    cases = [make_case(draw) for _case in range(CASES // 2)]
    score = """(app, [form, model, cases]) => cases.map((answers) => {
      const screening = { answers, result: app.assess(form, answers, model) };
      const caption = app.probabilityChart(screening)?.querySelector("figcaption").textContent;
      return [screening.result, app.basis(screening)?.textContent ?? "", caption];
    })"""
    scored = in_app(score, [form, model.document, cases], ["charts.js"])
    for number, (case, (phone, said, caption)) in enumerate(zip(cases, scored, strict=True)):
        server = assess(form, checked := check(form, case), model)
        assert (phone["status"], phone["advice"]) == (server.status, server.advice), case
        assert phone["detail"].get("reasons") == server.detail.get("reasons"), case
        for name in FIGURES:
            assert phone.get(name) == pytest.approx(getattr(server, name), abs=1e-5), case
        if number % 20 == 0 and server.probability:
            entry = Entry(INSTRUMENTS[form], checked.known(), server, date.today())
            assert (said, caption) == (basis(entry), probability_chart(entry).caption)


def test_phone_and_site_read_typed_numbers_alike(in_app):
    draw = random.Random(4)
    texts = ["", "", "", "0", "5", "13", "७२", "23,5", "1.", "60", "١٦٠", "500", "x", "1,2,3", "-4"]
    texts += ["5'10", "11 st 4", "154", "11", "130/80"]
    steps = {step.slug: step for step in one_question_each(RiskForm)}
    cases = [
        (slug, {name: draw.choice(texts[: draw.choice([4, 99])]) for name in steps[slug].fields})
        for slug in ["age", "systolic_bp", "medications", *["body_size"] * 5] * 60
    ]
    read = """({ readStep, readerOf, questionnaire }, all) => all.map(([slug, typed]) => readStep(
      readerOf({ form: "risk" }),
      questionnaire("risk").steps.find((step) => step.slug === slug),
      Object.fromEntries(Object.entries(typed).map(([name, text]) => [name, [text]])),
    ))"""
    for (slug, typed), phone in zip(cases, in_app(read, cases), strict=True):
        form = StepForm(RiskForm, steps[slug], typed)
        assert form.is_valid() == (not phone["errors"] and not phone["queries"]), typed
        if form.is_valid():
            assert phone["answers"] == form.cleaned_data


def test_phone_and_console_match_names_alike(in_app):
    names = [name for spellings in SAME for name in spellings]
    read = """(app, names) => names.map((name) => [
      app.searchText(name), app.searchTerms(name), names.filter((each) => app.sameName(name, each)),
    ])"""
    assert in_app(read, names, ["names.js"]) == [
        [search_text(name), search_terms(name), [each for each in names if same_name(name, each)]]
        for name in names
    ]


def test_the_phone_warns_of_and_finds_a_name_in_another_script(in_app):
    known = {"id": "a", "name": "लक्ष्मी देवी", "phone": "55500 00006", "village": 1, "sex": "female"}
    look = """(app, known) => {
      const people = [known, { ...known, id: "b", name: "Kamla", phone: "" }];
      const book = {
        overlaid: new Map(people.map((each) => [each.id, { ...each, facts: [] }])),
        setup: { villages: [] },
        today: () => "2026-06-25",
      };
      const age = { stated_age: 70, stated_age_on: "2026-06-25" };
      const newcomer = { ...known, ...age, name: "Smt. Laxmi" };
      const found = ["laxmi", "+91 55500 00006"].map(app.searchIn(book));
      return [app.likelyDuplicates(book, newcomer), ...found].map((all) => all.map(({ id }) => id));
    }"""
    assert in_app(look, known) == [["a"]] * 3
