"""Trains the memory check's model, cross-validates it and writes its card."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy.special import logit
from sklearn.model_selection import RepeatedStratifiedKFold

from modeling import cards
from modeling.catalogue import Model, parse
from modeling.cohorts.cohort import OUTCOME, Cohort
from modeling.memory.fitting import IMPAIRED_FROM, RESAMPLES, SCHOOLING, fit_document, fit_svm
from modeling.memory.predictor import FEATURES, LINES
from modeling.metrics import Interval, auc, brier, proportion

FOLDS = REPEATS = 10
FEWEST = 20
# The share of India's people over 60 with dementia (Lee and others, 2023).
PLANNING_RATE = 0.074
SEE_DOCTOR = "`see_doctor`"
ADVICE_LEVELS = {
    SEE_DOCTOR: ["see_doctor"],
    "`follow_up` or stronger": ["follow_up", "see_doctor"],
}
# From people, a base rate, and their ln LR by both halves and by the informant's: their advice.
Advise = Callable[[list[dict[str, Any]], float, np.ndarray, np.ndarray], list[str]]
TITLES = {
    "both": "**both halves: errors and IQCODE**",
    "paper": "the paper's SVM: 11 items and IQCODE",
    "orientation": "errors alone",
    "informant": "IQCODE alone",
}


def train(cohort: Cohort, advise: Advise) -> cards.Trained:
    complete = cohort.people[list(FEATURES)].notna().all(axis=1)
    cohort = cohort.keeping(complete, "with an incomplete or doubtful half")
    cohort.require(FEWEST, "Training")
    people = cohort.people
    outcomes = people[OUTCOME].to_numpy()
    inputs = {name: people[list(features)].to_numpy() for name, features in LINES.items()}
    inputs["paper"] = _paper_inputs(people)
    unseen = {name: cross_validated(inputs[name], outcomes) for name in TITLES}
    scores = {name: _scores(outcomes, repeats) for name, repeats in unseen.items()}

    figures = {name: round(score.value, 4) for name, score in scores["both"].items()}
    figures |= {"people": len(people), "cases": cohort.cases}
    advice = _advice_accuracy(people, unseen, advise)
    found, cleared = advice[SEE_DOCTOR]
    figures |= {
        "see_doctor_sensitivity": round(found.value, 4),
        "see_doctor_specificity": round(cleared.value, 4),
    }
    model = parse("memory", fit_document(people, str(cohort)) | {"figures": figures})
    card = _card(model, cohort, scores, unseen["both"].mean(axis=0), _advice_table(advice))
    return cards.Trained(model, fit_svm(people[list(FEATURES)], outcomes), card)


def cross_validated(inputs: np.ndarray, outcomes: np.ndarray) -> np.ndarray:
    """A row for each repeat: everyone's probability, from a fit that did not see them."""
    splitter = RepeatedStratifiedKFold(n_splits=FOLDS, n_repeats=REPEATS, random_state=0)
    folds = list(splitter.split(inputs, outcomes))
    found = Parallel()(delayed(_of_unseen)(inputs, outcomes, *fold) for fold in folds)
    probabilities = np.empty((REPEATS, len(outcomes)))
    for count, (_seen, unseen) in enumerate(folds):
        probabilities[count // FOLDS, unseen] = found[count]
    return probabilities


def _of_unseen(
    inputs: np.ndarray, outcomes: np.ndarray, seen: np.ndarray, unseen: np.ndarray
) -> np.ndarray:
    return fit_svm(inputs[seen], outcomes[seen]).predict_proba(inputs[unseen])[:, 1]


def _paper_inputs(people: pd.DataFrame) -> np.ndarray:
    """An item that was not asked counts as the person's share of right answers."""
    items = people.filter(like="knows_")
    filled = items.mask(items.isna(), items.mean(axis=1), axis=0)
    return np.column_stack([filled, people["iqcode_published"]])


def _scores(outcomes: np.ndarray, repeats: np.ndarray) -> dict[str, Interval]:
    is_case = outcomes == 1

    def measured(probabilities: np.ndarray) -> dict[str, Interval]:
        flagged = probabilities >= outcomes.mean()  # A likelihood ratio of 1 or more.
        return {
            "accuracy": proportion(flagged == is_case),
            "sensitivity": proportion(flagged[is_case]),
            "specificity": proportion(~flagged[~is_case]),
            "auc": auc(outcomes, probabilities),
            "brier": Interval(brier(outcomes, probabilities), np.nan, np.nan),
        }

    each = [measured(probabilities) for probabilities in repeats]
    return {name: _mean([repeat[name] for repeat in each]) for name in each[0]}


def _advice_accuracy(
    people: pd.DataFrame, unseen: dict[str, np.ndarray], advise: Advise
) -> dict[str, tuple[Interval, Interval]]:
    """The sensitivity and specificity of each rule."""
    is_case = people[OUTCOME].to_numpy() == 1
    both, informant = (
        logit(unseen[name]) - logit(is_case.mean()) for name in ("both", "informant")
    )
    records = people.to_dict("records")
    given = [
        advise(records, PLANNING_RATE, *ratios) for ratios in zip(both, informant, strict=True)
    ]
    rules = {"LR ≥ 1 alone": both >= 0}
    rules |= {name: np.isin(given, advice) for name, advice in ADVICE_LEVELS.items()}
    return {
        name: (
            _mean([proportion(flagged[is_case]) for flagged in repeats]),
            _mean([proportion(~flagged[~is_case]) for flagged in repeats]),
        )
        for name, repeats in rules.items()
    }


def _advice_table(rules: dict[str, tuple[Interval, Interval]]) -> str:
    def row(name: str, found: Interval, cleared: Interval) -> list[object]:
        share = PLANNING_RATE * found.value + (1 - PLANNING_RATE) * (1 - cleared.value)
        return [name, found, cleared, f"{100 * share:.0f}"]

    return cards.table(
        ["rule", "sensitivity", "specificity", "people in 100 who get it"],
        (row(name, *accuracy) for name, accuracy in rules.items()),
    )


def _mean(intervals: list[Interval]) -> Interval:
    return Interval(*np.mean(intervals, axis=0).tolist())


def _card(
    model: Model,
    cohort: Cohort,
    scores: dict[str, dict[str, Interval]],
    unseen: np.ndarray,
    advice: str,
) -> str:
    terms = ["intercept", *FEATURES, "shift"]
    return cards.page(
        f"# Model card: {model.version}",
        model.warning(),
        "A linear SVM with Platt calibration on two features: `errors` among the 11 orientation "
        "questions, and the `iqcode`. The same recipe on each feature alone serves when only one "
        "half of the check can be relied on.",
        "## Cohort",
        f"{cohort}.",
        cards.bullets(cohort.notes),
        "## Accuracy",
        f"{REPEATS} × {FOLDS}-fold cross-validation, on the same folds for every model, with "
        "scaling and calibration fitted inside each fold. A likelihood ratio of 1 or more counts "
        "as positive. Figures and their 95% intervals are means over the repeats. The schooling "
        "shift is off.",
        cards.table(
            ["model", "accuracy", "sensitivity", "specificity", "AUC", "Brier"],
            (
                [TITLES[name], *list(score.values())[:-1], score["brier"].value]
                for name, score in scores.items()
            ),
        ),
        "## Advice",
        "The advice adds floors on single answers to the likelihood ratio. These figures are from "
        "the same folds, with everyone taken as unschooled and a base rate of "
        f"{PLANNING_RATE:.1%}. The last column is what a district with that rate must plan for. "
        "A floor on something that the cohort did not record, such as single IQCODE items or the "
        "three words, adds to it by an amount that is not known, and so does schooling.",
        advice,
        "## Calibration",
        "Both halves, cross-validated, at this cohort's own rate of dementia.",
        cards.calibration_table(cohort.people[OUTCOME], unseen),
        "## Parameters",
        "The calibrated odds, divided by the cohort's own odds, are a likelihood ratio (LR). "
        "ln LR is the intercept, plus each feature times its weight, plus the schooling shift.",
        cards.table(
            ["model", *terms],
            (
                [TITLES[name], *(line[term] for term in terms)]
                for name, line in model.document["lines"].items()
            ),
        ),
        "## Limits",
        cards.bullets(
            [
                f"The shift applies in full from {SCHOOLING['full_from']} years of schooling, not "
                f"at all up to {SCHOOLING['none_up_to']}, and in proportion between. It puts LR at "
                f"1 for {IMPAIRED_FROM['errors']} errors and an IQCODE of "
                f"{IMPAIRED_FROM['iqcode']}, the US HCAP study's thresholds for impairment, and "
                "never lowers a result. It rests on published cut-offs, not on person-level data, "
                "and no figure above includes it.",
                f"The range is the middle 95% of {RESAMPLES} bootstrap refits with the shift held "
                f"fixed, widened by up to ±{SCHOOLING['widening']} in ln LR in step with the "
                "shift. That widening is a judgement.",
                "The two-feature form was picked among ten on READi-Dem's 276 people, so its "
                "figures on those people are a little optimistic.",
                "The check does not detect mild impairment or tell dementias apart.",
                cards.NOT_VALIDATED,
            ]
        ),
    )
