"""The report of `evaluate`."""

from dataclasses import replace

import pandas as pd

from modeling import cards, evaluation
from modeling.catalogue import Model
from modeling.cohorts.cohort import OUTCOME, Cohort
from screening.instruments import TRAINED
from screening.instruments.cohort_results import shipped_results
from screening.results.base_rates import YOUNGEST


def report(form: str, model: Model, cohort: Cohort) -> str:
    cohort.require(1, "Evaluation")
    training = TRAINED[form].training()
    people, notes = training.with_items(cohort.people), list(cohort.notes)
    stand_ins = {}
    for column, (value, note) in training.STAND_INS.items():
        if not _holds(people, column):
            stand_ins[column] = value
            notes.append(note)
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
