"""Discrimination and calibration of a model's results, for everyone and for groups.

`people` each have an outcome and the model's `advice` and `probability`. Where some outcomes are
NaN, they also have what decided who was examined: the `advice_given`, and `referred`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit, logit

from modeling import cards
from modeling.accuracy import figures
from modeling.accuracy.figures import Accuracy
from modeling.accuracy.sample import FEWEST_EXAMINED, Sample
from modeling.cohorts.cohort import OUTCOME
from modeling.metrics import calibration_bins

AGE_BANDS = {"age 60 to 69": (60, 70), "age 70 to 79": (70, 80), "age 80 or more": (80, np.inf)}
SCHOOLING_BANDS = {
    "schooling under 5 years": (0, 5),
    "schooling 5 to 9 years": (5, 10),
    "schooling 10 to 12 years": (10, 13),
    "schooling 13 years or more": (13, np.inf),
}
RULES = {"see_doctor": ["see_doctor"], "follow_up or stronger": ["follow_up", "see_doctor"]}
WEIGHTING = (
    "Not everyone was examined. Each examined person stands for the unexamined who had the same "
    "advice and were likewise referred, or not (Begg and Greenes, 1983). This assumes that those "
    "who came are like those who did not."
)


def sample_of(people: pd.DataFrame) -> Sample:
    return Sample(
        people.get("advice_given", people["advice"]).to_numpy(str),
        people.get("referred", pd.Series(False, people.index)).to_numpy(bool),
        people[OUTCOME].to_numpy(float),
        people["probability"].to_numpy(float),
        np.ones(len(people), int),
    )


def accuracy_of(people: pd.DataFrame, advice: Sequence[str]) -> tuple[Accuracy, Accuracy]:
    """Raw, then corrected, with these levels of advice as the positive result."""
    sample, flagged = sample_of(people), people["advice"].isin(advice).to_numpy()
    if not flagged.any():
        return Accuracy(), Accuracy()
    raw = figures.raw_accuracy(sample, flagged)
    if sample.is_complete and sample.holds_only_the_referred:
        return raw, Accuracy()
    return raw, figures.corrected_accuracy(sample, flagged)


def still_needed(sample: Sample) -> str:
    lacking = (
        f"{level.needed} more with {level.advice or 'no advice'}"
        + (f", {level.needed_not_referred} of them not referred" * bool(level.needed_not_referred))
        for level in sample.shortfall
    )
    return (
        f"Too few were examined: each level of advice needs {FEWEST_EXAMINED}. "
        f"Still needed: {'; '.join(lacking) or 'people who were scored'}."
    )


def at_cohort_rate(sample: Sample) -> Sample:
    """Multiplies everyone's odds by the one factor that makes the mean probability the cohort's."""
    log_odds = logit(sample.probability.clip(1e-12, 1 - 1e-12))
    rate = np.average(sample.outcome[sample.examined], weights=sample.weights).clip(1e-9, 1 - 1e-9)
    shift = brentq(lambda shift: expit(log_odds + shift).mean() - rate, -60, 60)
    return replace(sample, probability=expit(log_odds + shift))


def groups(people: pd.DataFrame) -> Iterator[tuple[str, np.ndarray]]:
    known = people.reindex(columns=["age", "sex", "education_years"])
    members = {
        "everyone": pd.Series(True, people.index),
        **{name: known["age"].between(*band, "left") for name, band in AGE_BANDS.items()},
        **{sex: known["sex"] == sex for sex in ("female", "male")},
        **{
            name: known["education_years"].between(*band, "left")
            for name, band in SCHOOLING_BANDS.items()
        },
    }
    yield from ((name, member.to_numpy()) for name, member in members.items() if member.any())


def sections(people: pd.DataFrame) -> list[str]:
    """As Markdown."""
    sample = sample_of(people)
    # A cohort that was examined whole was often picked by outcome, which predictive values follow.
    names = Accuracy._fields[: 2 if sample.is_complete else 4]
    return [
        *([] if sample.is_complete else _who_was_examined(sample)),
        *_probabilities(people[people["probability"].notna()]),
        "## Advice",
        cards.table(["advice", *names], _advice_rows(people, len(names))),
    ]


def _who_was_examined(sample: Sample) -> list[str]:
    rows = ([each.advice or "none", each.screened, each.examined] for each in sample.levels)
    table = cards.table(["advice given", "screened", "examined"], rows)
    return ["## Who was examined", f"{WEIGHTING} Only the rows marked raw are uncorrected.", table]


def _probabilities(people: pd.DataFrame) -> list[str]:
    sample = sample_of(people)
    if not figures.can_be_told(sample):
        return []
    rescaled = at_cohort_rate(sample)
    headings = ["group", "people", "cases", "AUC", "Brier", "mean probability", "rescaled"]
    method = (
        "DeLong's for the AUC, Wilson's for shares"
        if sample.is_complete
        else "from a posterior that allows for how few cases were found among those not referred"
    )
    return [
        "## Discrimination and calibration, by group",
        f"Brackets hold 95% intervals: {method}. The probability "
        "is the one that a user sees. Where dementia is rarer or commoner in a cohort than in the "
        "population, it is too high or too low for everyone; “rescaled” takes that away, by one "
        "factor on the odds that is fitted to these people.",
        cards.table(
            [*headings, "share with dementia"],
            (
                [name, *_summary(sample.among(members), rescaled.probability[members])]
                for name, members in groups(people)
            ),
        ),
        "## Calibration, from the lowest probabilities to the highest",
        _calibration(sample),
        "Rescaled:",
        _calibration(rescaled),
    ]


def _calibration(sample: Sample) -> str:
    if sample.is_complete:
        return cards.bins_table(calibration_bins(sample.outcome, sample.probability))
    return cards.bins_table(figures.calibration_bands(sample))


def _summary(group: Sample, rescaled: np.ndarray) -> list[object]:
    return [
        group.screened,
        int(np.nansum(group.outcome)),
        figures.auc(group),
        figures.brier(group),
        group.probability.mean(),
        rescaled.mean(),
        figures.corrected_accuracy(group, group.positive).prevalence,
    ]


def _advice_rows(people: pd.DataFrame, columns: int) -> Iterator[list[object]]:
    for name, advice in RULES.items():
        if people["advice"].isin(advice).any():
            raw, corrected = accuracy_of(people, advice)
            yield [name, *corrected[:columns]]
            if people[OUTCOME].isna().any():
                yield [f"{name}, raw", *raw[:columns]]
