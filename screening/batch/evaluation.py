"""Puts a cohort's people through the same validation and scoring as a visitor."""

from dataclasses import replace

import pandas as pd

from modeling import cards, evaluation
from modeling.catalogue import Model
from modeling.cohorts.cohort import OUTCOME, Cohort
from questionnaires.memory_scores import NO_CHANGE
from questionnaires.models.memory import IQCODE_ITEMS
from questionnaires.validation import Validator
from screening.instruments.assess import assess_many
from screening.results.base_rates import YOUNGEST

MEASURES = ["probability", "base_rate", "likelihood_ratio"]


def shipped_results(form: str, model: Model, people: pd.DataFrame) -> pd.DataFrame:
    """Each person's advice and MEASURES, which are NaN where the site would give none."""
    if form == "memory" and IQCODE_ITEMS[0] not in people:
        people = people.assign(**_ratings_with_mean(people["iqcode"]))
    validator = Validator(form)
    answers = people.filter(list(validator.fields))
    rows = answers.astype(object).where(answers.notna(), None).to_dict("records")
    results = assess_many(form, [validator.check(row) for row in rows], model)
    frame = pd.DataFrame([result.public() for result in results], index=people.index)
    return frame[MEASURES].astype(float).assign(advice=frame["advice"])


def report(form: str, model: Model, cohort: Cohort) -> str:
    cohort.require(1, "Evaluation")
    people, notes = cohort.people, list(cohort.notes)
    stand_ins = {}
    if form == "memory" and not _holds(people, "education_years"):
        stand_ins["education_years"] = 0
        notes.append("The cohort gives no schooling, so the schooling shift is off.")
    if not _holds(people, "age"):
        stand_ins["age"] = YOUNGEST - 1  # An age that gets a likelihood ratio but no base rate.
        notes.append("The cohort gives no ages, so its own rate stands in for the base rate.")

    results = shipped_results(form, model, people.assign(**stand_ins))
    if "age" in stand_ins:
        rate = people[OUTCOME].mean()
        weighted = results["likelihood_ratio"] * rate
        results["probability"] = weighted / (weighted + 1 - rate)
    scored = replace(cohort, people=people.assign(**results), notes=notes).keeping(
        results["probability"].notna(),
        "for want of a probability (under 60, an urgent sign, or answers missing or impossible)",
    )
    scored.require(1, "Evaluation")
    same_source = cohort.name.split()[0] == model.cohort.split()[0].rstrip(":")
    return cards.page(
        f"# Evaluation of {model.version}",
        f"Evaluated on {scored}.",
        f"Trained on {model.cohort}.",
        "**Both come from one source. If anyone is in both, these figures flatter the model.**"
        if same_source
        else "",
        cards.bullets(scored.notes),
        *evaluation.sections(scored.people),
    )


def _holds(people: pd.DataFrame, column: str) -> bool:
    return column in people and bool(people[column].notna().any())


def _ratings_with_mean(iqcode: pd.Series) -> dict[str, pd.Series]:
    """For a cohort that kept only the mean: 16 ratings that come to it, within 1/32."""
    count = len(IQCODE_ITEMS)
    points = ((iqcode - NO_CHANGE) * count).round()
    return {item: NO_CHANGE + (points + place) // count for place, item in enumerate(IQCODE_ITEMS)}
