"""A model calibrated to a cohort, and its card: for the command and for the console's task."""

import numpy as np

from modeling import cards, evaluation
from modeling.accuracy import calibration, figures
from modeling.accuracy.sample import Sample
from modeling.catalogue import Model, ModelError, parse
from modeling.cohorts.cohort import Cohort
from screening.batch.samples import ONLY_THE_REFERRED, screened
from screening.instruments import CALIBRATED
from screening.results.result import Advice

FEWEST = 20


class TooFew(ModelError):
    pass


class NothingGained(ModelError):
    pass


class Implausible(ModelError):
    pass


def calibrate(form: str, active: Model, cohort: Cohort) -> cards.Trained:
    """A calibration that the active model has is replaced, never built upon."""
    plain = parse(form, {**active.document, "calibration": None})
    before = screened(form, active, cohort)
    fitted = before.keeping(before.people["probability"].notna(), "with no probability")
    fitted = fitted.keeping(
        CALIBRATED[form].training().moved_by_calibration(fitted.people),
        "with a result that no calibration moves",
    )
    sample = evaluation.sample_of(fitted.people)
    _require_enough(fitted, sample)
    uncalibrated = screened(form, plain, cohort) if active.is_calibrated else before
    ratios = uncalibrated.people.loc[fitted.people.index, "likelihood_ratio"].to_numpy()
    log_lr = np.log(ratios.clip(np.finfo(float).tiny))
    fit = calibration.calibrate(sample, log_lr, fitted.people["base_rate"].to_numpy())
    if not fit.is_a_gain:
        raise NothingGained(
            f"Nothing is gained, so keep {active.version}. Its Brier score on these people is "
            f"{fit.brier_before:.4f}, and a calibration's under cross-validation is "
            f"{fit.brier_after:.4f}. It must be lower by more than {fit.standard_error:.4f}, the "
            "standard error of the difference."
        )
    model = _model(form, plain, fitted, fit)
    card = _card(model, active, fitted, fit, _changes(before, screened(form, model, cohort)))
    return cards.Trained(model, None, card)


def _require_enough(cohort: Cohort, sample: Sample) -> None:
    if sample.is_complete and sample.holds_only_the_referred:
        raise TooFew(ONLY_THE_REFERRED)
    if not figures.can_be_told(sample):
        raise TooFew(" ".join([f"{cohort}.", evaluation.still_needed(sample), *cohort.notes]))
    try:
        cohort.require(FEWEST, "Too few were examined: calibration")
    except ModelError as error:
        raise TooFew(error) from error


def _model(form: str, plain: Model, cohort: Cohort, fit: calibration.Fit) -> Model:
    stated = {
        "people": len(cohort.people),
        "examined": cohort.examined,
        "cases": cohort.cases,
        "brier": round(fit.brier_after, 4),
        "brier_before": round(fit.brier_before, 4),
    }
    local = {"calibration": fit.terms, "cohort": str(cohort)[:300], "figures": stated}
    try:
        return parse(form, plain.document | local)
    except ModelError as error:
        raise Implausible(
            f"The outcomes hardly fit the answers (intercept {fit.terms['intercept']}, slope "
            f"{fit.terms['slope']}). Check how `dementia` and the answers are coded."
        ) from error


def _changes(before: Cohort, after: Cohort) -> str:
    rows: list[list[object]] = [
        [advice, *(int((each.people["advice"] == advice).sum()) for each in (before, after))]
        for advice in (Advice.SEE_DOCTOR.value, Advice.FOLLOW_UP.value, Advice.NO_SIGNS.value)
    ]
    means = [float(each.people["probability"].mean()) for each in (before, after)]
    return cards.table(["", "before", "after"], [*rows, ["mean probability", *means]])


def _card(model: Model, active: Model, cohort: Cohort, fit: calibration.Fit, changes: str) -> str:
    terms, prior = fit.terms, calibration.PRIOR_SD
    rates = model.base_rates.source if model.base_rates else "the published ones for each country"
    return cards.page(
        f"# Model card: {model.version}",
        model.warning(),
        f"A calibration of {active.version}, whose own card says how it was trained. "
        f"Its base rates: {rates}.",
        "## Cohort",
        f"{cohort}.",
        cards.bullets(
            [*cohort.notes, evaluation.WEIGHTING * (cohort.examined < len(cohort.people))]
        ),
        "## Parameters",
        "ln LR becomes a + b × ln LR. Both are fitted against each person's base rate, and shrunk "
        f"towards a = 0 and b = 1 by normal priors with standard deviations of {prior[0]:g} and "
        f"{prior[1]:g}.",
        cards.table(
            ["term", "estimate", "95% interval, ±"],
            [
                ["a", terms["intercept"], terms["intercept_margin"]],
                ["b", terms["slope"], terms["slope_margin"]],
            ],
        ),
        "## Accuracy",
        f"The weighted Brier score falls from {fit.brier_before:.4f} to {fit.brier_after:.4f}, "
        f"under {calibration.REPEATS} × {calibration.FOLDS}-fold cross-validation. The standard "
        f"error of the difference is {fit.standard_error:.4f}.",
        "## What it changes for these people",
        changes,
        "## Limits",
        cards.bullets(
            [
                "It moves the probability, and the advice that rests on the probability or the "
                "likelihood ratio. It moves no other floor, and the informant's half by itself is "
                "read uncalibrated.",
                "It suits people like these, with these base rates. If the cohort was picked by "
                "its outcomes, as in a case-control study, it suits nobody.",
                "The method has been tried on simulations only.",
                cards.NOT_VALIDATED,
            ]
        ),
    )
