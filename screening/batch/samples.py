"""Puts a cohort through a model, and works out what decided who among them was examined."""

from dataclasses import replace

import numpy as np
import pandas as pd

from modeling.accuracy.sample import POSITIVE
from modeling.catalogue import Model
from modeling.cohorts.cohort import OUTCOME, Cohort
from modeling.evaluation import sample_of
from screening.instruments import TRAINED
from screening.instruments.cohort_results import shipped_results
from screening.results.base_rates import YOUNGEST
from screening.results.result import Advice, Status

ONLY_THE_REFERRED = (
    "The file holds outcomes for only the referred, or nearly so. It cannot show whom the check "
    "misses, and a model trained on it will mislead for everyone else. Have a random share of the "
    "others examined too, and keep the unexamined in the file with `dementia` blank."
)
NOT_WEIGHTED = (
    "Only some of these people were examined, and training does not allow for who. If the "
    "referred were examined more often than the others, this model and its figures are biased: "
    "use `calibrate`, which does allow for it."
)


def screened(form: str, model: Model, cohort: Cohort) -> Cohort:
    """Those whom the model scores, with its results, `referred` and the `advice_given`."""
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
    if "model" in people and (others := (~people["model"].isin(["", model.version])).sum()):
        notes.append(f"Screened with another model or other rates, and scored again: {others:,}.")

    answers = people.assign(**stand_ins)
    results = shipped_results(form, model, answers)
    people = people.assign(
        advice_given=_advice_given(form, model, answers, results["advice"]),
        referred=people["referred"] == 1 if "referred" in people else False,
        **results,
    )
    cohort = replace(cohort, people=people, notes=notes).keeping(
        results["status"] == Status.SCORED,
        "for want of a score (too young, an urgent sign, or answers missing or impossible)",
    )
    if "age" in stand_ins and cohort.examined:
        cohort = replace(cohort, people=_at_own_rate(cohort.people))
    return cohort


def for_training(form: str, cohort: Cohort) -> tuple[Cohort, str]:
    """The examined, and what a user must be told of how they were picked, if anything."""
    examined = cohort.keeping(cohort.people[OUTCOME].notna(), "with no outcome")
    instrument, bias = TRAINED[form], ""
    if examined.examined and any(floor.advice == POSITIVE for floor in instrument.floors):
        people = screened(form, instrument.bundled_model(), examined).people
        if sample_of(people).holds_only_the_referred:
            bias = ONLY_THE_REFERRED
        elif examined is not cohort:
            bias = NOT_WEIGHTED
    return replace(examined, notes=[*examined.notes, bias]) if bias else examined, bias


def _advice_given(form: str, model: Model, people: pd.DataFrame, now: pd.Series) -> pd.Series:
    """As the file says. If it does not, they are taken to have met the bundled model."""
    if "advice" in people and people["advice"].isin(Advice.values).all():
        return people["advice"]
    bundled = TRAINED[form].bundled_model()
    if model.version != bundled.version and people[OUTCOME].isna().any():
        now = shipped_results(form, bundled, people)["advice"]
    return now.fillna("")


def _at_own_rate(people: pd.DataFrame) -> pd.DataFrame:
    rate = np.average(people[OUTCOME].dropna(), weights=sample_of(people).weights)
    weighted = people["likelihood_ratio"] * rate
    return people.assign(base_rate=rate, probability=weighted / (weighted + 1 - rate))


def _holds(people: pd.DataFrame, column: str) -> bool:
    return column in people and bool(people[column].notna().any())
