"""Fits ln LR' = a + b × ln LR to the weighted people, and tests whether it is worth having."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from modeling.accuracy.sample import Sample, effective_size
from modeling.metrics import Z_95

# The normal prior that shrinks a and b towards changing nothing.
NO_CHANGE, PRIOR_SD = np.array([0.0, 1.0]), np.array([1.0, 0.25])
FOLDS, REPEATS = 10, 3


class People(NamedTuple):
    """The examined."""

    log_lr: np.ndarray
    base_log_odds: np.ndarray
    outcome: np.ndarray
    weights: np.ndarray

    def among(self, members: np.ndarray) -> "People":
        return People(*(column[members] for column in self))

    def log_odds(self, terms: np.ndarray) -> np.ndarray:
        return self.base_log_odds + terms[0] + terms[1] * self.log_lr


class Fit(NamedTuple):
    # What a model.json keeps under `calibration`.
    terms: dict[str, float]
    # Weighted Brier scores. The calibration's is from fits that did not see the person.
    brier_before: float
    brier_after: float
    standard_error: float

    @property
    def is_a_gain(self) -> bool:
        """By more than one standard error: noise alone wins a bare contest too often."""
        return self.brier_before - self.brier_after > self.standard_error


def calibrate(sample: Sample, log_lr: np.ndarray, base_rate: np.ndarray) -> Fit:
    """`log_lr` is uncalibrated. The sample's probabilities are those of the model to beat."""
    seen = sample.examined
    base_log_odds = np.log(base_rate / (1 - base_rate))
    people = People(log_lr[seen], base_log_odds[seen], sample.outcome[seen], sample.weights)
    active, unseen = sample.probability[seen], _cross_validated(people, sample.strata[seen])
    before, after = (active - people.outcome) ** 2, ((unseen - people.outcome) ** 2).mean(axis=0)
    shares, gains = people.weights / people.weights.sum(), before - after
    observed = np.linalg.norm(shares * (gains - shares @ gains))
    # Where no rare case happened to turn up, the spread that was seen is far too small.
    spread = 2 * (unseen.mean(axis=0) - active) * np.sqrt(active * (1 - active))
    error = max(observed, np.linalg.norm(shares * spread))
    return Fit(_with_margins(people), float(shares @ before), float(shares @ after), float(error))


def _fit(people: People) -> np.ndarray:
    weights = _evidence(people)

    def loss(terms: np.ndarray) -> tuple[float, np.ndarray]:
        log_odds, distance = people.log_odds(terms), (terms - NO_CHANGE) / PRIOR_SD
        misfit = weights @ (np.logaddexp(0, log_odds) - people.outcome * log_odds)
        residuals = weights * (expit(log_odds) - people.outcome)
        gradient = np.array([residuals.sum(), residuals @ people.log_lr]) + distance / PRIOR_SD
        return misfit + distance @ distance / 2, gradient

    return minimize(loss, NO_CHANGE, jac=True, method="BFGS").x


def _evidence(people: People) -> np.ndarray:
    """Weights that sum to the effective number examined, or the screened would swamp the prior."""
    return people.weights * effective_size(people.weights) / people.weights.sum()


def _cross_validated(people: People, strata: np.ndarray) -> np.ndarray:
    """A row of probabilities for each repeat. Each fold has its share of the rare cases."""
    random, probabilities = np.random.default_rng(0), np.empty((REPEATS, len(strata)))
    for repeat in probabilities:
        order = np.lexsort((random.random(len(strata)), people.outcome, strata))
        for fold in range(FOLDS):
            unseen = order[fold::FOLDS]
            terms = _fit(people.among(np.setdiff1d(order, unseen)))
            repeat[unseen] = expit(people.among(unseen).log_odds(terms))
    return probabilities


def _with_margins(people: People) -> dict[str, float]:
    """The covariance is the sandwich estimate, since the weights are no counts."""
    terms, weights = _fit(people), _evidence(people)
    inputs = np.column_stack([np.ones(len(weights)), people.log_lr])
    fitted, prior = expit(people.log_odds(terms)), np.diag(PRIOR_SD**-2)
    bread = np.linalg.inv(inputs.T * (weights * fitted * (1 - fitted)) @ inputs + prior)
    meat = inputs.T * (weights * (fitted - people.outcome)) ** 2 @ inputs + prior
    covariance = bread @ meat @ bread
    errors = np.sqrt(np.diag(covariance))
    found = {
        **dict(zip(("intercept", "slope"), terms, strict=True)),
        **dict(zip(("intercept_margin", "slope_margin"), Z_95 * errors, strict=True)),
        "correlation": covariance[0, 1] / errors.prod(),
    }
    return {name: round(float(value), 4) for name, value in found.items()}
