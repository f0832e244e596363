"""What `evaluate` prints: a report, or its headline figures for a program."""

import math
from dataclasses import replace
from typing import Any

from modeling import cards, evaluation
from modeling.accuracy import figures
from modeling.accuracy.sample import POSITIVE
from modeling.catalogue import Model
from modeling.cohorts.cohort import Cohort
from screening.batch.samples import ONLY_THE_REFERRED, screened


def report(form: str, model: Model, cohort: Cohort) -> str:
    cohort.require(1, "Evaluation")
    scored = _with_cautions(model, screened(form, model, cohort))
    scored.require(1, "Evaluation")
    return cards.page(
        f"# Evaluation of {model.version}",
        f"Evaluated on {scored}.",
        f"Trained on {model.cohort}.",
        cards.bullets(scored.notes),
        *evaluation.sections(scored.people),
    )


def headline_figures(form: str, model: Model, cohort: Cohort) -> dict[str, Any]:
    """What cannot be told is None, and the notes say why."""
    scored = _with_cautions(model, screened(form, model, cohort))
    sample = evaluation.sample_of(scored.people)
    raw, corrected = evaluation.accuracy_of(scored.people, [POSITIVE])
    estimates = {"auc": figures.auc(sample.with_a_probability), **corrected._asdict()}
    return {
        **{name: _known(estimate.value) for name, estimate in estimates.items()},
        "brier": _known(figures.brier(sample.with_a_probability)),
        "intervals": {
            name: None if math.isnan(value) else [low, high]
            for name, (value, low, high) in estimates.items()
        },
        "raw": {name: _known(estimate.value) for name, estimate in raw._asdict().items()},
        "model": model.version,
        "screened": sample.screened,
        "examined": scored.examined,
        "cases": scored.cases,
        "notes": scored.notes,
    }


def _with_cautions(model: Model, cohort: Cohort) -> Cohort:
    sample, notes = evaluation.sample_of(cohort.people), list(cohort.notes)
    if cohort.name.split()[:1] == [model.cohort.split(" ")[0].rstrip(":")]:
        notes.append(
            "The model was fitted to the same source. If anyone is in both, these figures flatter "
            "the model."
        )
    if lacking := sample.screened - sample.with_a_probability.screened:
        notes.append(
            "With advice but no probability (under 60, or no schooling given), and so not in the "
            f"AUC, Brier score or calibration: {lacking:,} of {sample.screened:,}."
        )
    if sample.holds_only_the_referred and (sample.is_complete or sample.shortfall):
        notes.append(ONLY_THE_REFERRED)
    if not figures.can_be_told(sample):
        notes.append(evaluation.still_needed(sample))
    return replace(cohort, notes=notes)


def _known(value: float) -> float | None:
    return None if math.isnan(value) else value
