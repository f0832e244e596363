"""Accuracy as counted among the examined (raw), and as it is among all the screened (corrected).

Sensitivity turns on a few missed cases who each stand for many, so a normal approximation fails,
and a bootstrap gives no width at all when none was found. The corrected intervals are therefore
the middle 95% of a posterior: Dirichlet within each stratum, with Jeffreys' prior of half a
person with dementia and half a person without. Where cases are rare those halves pull one way, so
an interval also takes in the middle 95% without them.
"""

import math
from typing import NamedTuple

import numpy as np

from modeling import metrics
from modeling.accuracy.sample import Sample, effective_size
from modeling.metrics import UNKNOWN, Bin, Interval, proportion, wilson

DRAWS = 2000
AUC_DRAWS, AUC_BINS = 1000, 50
FEWEST_FOR_AUC = 5
# Equal fifths would put nearly every case in one band, since most people's probability is tiny.
BAND_EDGES = (0.01, 0.05, 0.2, 0.5)
FEWEST_IN_A_BAND = 10


class Accuracy(NamedTuple):
    sensitivity: Interval = UNKNOWN
    specificity: Interval = UNKNOWN
    ppv: Interval = UNKNOWN
    npv: Interval = UNKNOWN
    prevalence: Interval = UNKNOWN


def raw_accuracy(sample: Sample, positive: np.ndarray) -> Accuracy:
    flagged, is_case = positive[sample.examined], sample.outcome[sample.examined] == 1
    hits = (flagged[is_case], ~flagged[~is_case], is_case[flagged], ~is_case[~flagged], is_case)
    return Accuracy(*map(proportion, hits))


def corrected_accuracy(sample: Sample, positive: np.ndarray) -> Accuracy:
    """`positive` marks each screened person whom the rule under test flags."""
    if sample.is_complete:
        return raw_accuracy(sample, positive)
    if sample.shortfall:
        return Accuracy()
    results = positive.astype(int)
    values = _shares(weighted_table(sample, results, 2))
    draws = _posterior(sample, results, DRAWS, prior_by=sample.people)
    return Accuracy(*map(_interval, values, _shares(draws)))


def auc(sample: Sample) -> Interval:
    """Everyone in the sample must have a probability, here and below."""
    outcomes = sample.outcome[sample.examined]
    if not can_be_told(sample) or min(outcomes.sum(), (1 - outcomes).sum()) < FEWEST_FOR_AUC:
        return UNKNOWN
    if sample.is_complete:
        return metrics.auc(outcomes, sample.probability)
    distinct, ranks = np.unique(sample.probability, return_inverse=True)
    value = _area(weighted_table(sample, ranks, len(distinct)))
    # The draws are made on bins of the probability, and moved by what the binning costs.
    edges = np.quantile(sample.probability[sample.examined], np.arange(1, AUC_BINS) / AUC_BINS)
    bins = np.searchsorted(edges, sample.probability)
    loss = value - _area(weighted_table(sample, bins, AUC_BINS))
    # Only the examined are sure to have a place, and so a probability, of their own.
    draws = _posterior(sample, bins, AUC_DRAWS, prior_by=sample.examined)
    return _interval(value, np.clip(_area(draws) + loss, 0, 1))


def brier(sample: Sample) -> float:
    if not can_be_told(sample):
        return math.nan
    errors = (sample.probability - sample.outcome)[sample.examined] ** 2
    return float(np.average(errors, weights=sample.weights))


def calibration_bands(sample: Sample) -> list[Bin]:
    """The examined in bands of probability, with Wilson's interval on their effective number."""
    if not can_be_told(sample):
        return []
    predicted, outcomes = sample.probability[sample.examined], sample.outcome[sample.examined]
    bands = np.searchsorted(BAND_EDGES, predicted, "right")

    def band(members: np.ndarray) -> Bin:
        weights = sample.weights[members]
        mean, share = (np.average(each[members], weights=weights) for each in (predicted, outcomes))
        return Bin(len(weights), float(mean), wilson(float(share), effective_size(weights)))

    found = (band(bands == number) for number in np.unique(bands))
    return [each for each in found if each.people >= FEWEST_IN_A_BAND]


def can_be_told(sample: Sample) -> bool:
    """Where everyone was examined there is nothing to correct, however few they are."""
    return bool(sample.screened) and (sample.is_complete or not sample.shortfall)


def weighted_table(sample: Sample, results: np.ndarray, levels: int) -> np.ndarray:
    """How many of the screened are reckoned to have each result (rows) and outcome (columns)."""
    cells = 2 * results[sample.examined] + sample.outcome[sample.examined].astype(int)
    return np.bincount(cells, sample.weights, 2 * levels).reshape(levels, 2)


def _posterior(sample: Sample, results: np.ndarray, draws: int, prior_by: np.ndarray) -> np.ndarray:
    """Draws of `weighted_table`, without the prior and with it. Seeded, so that they repeat."""
    random, levels = np.random.default_rng(0), int(max(results.max(), 1)) + 1
    # With the draws last, since NumPy is slow along a short axis.
    tables = np.zeros((2, 2 * levels, draws))
    for stratum in np.unique(sample.strata):
        members = sample.strata == stratum
        seen = members & sample.examined
        cells = 2 * results[seen] + sample.outcome[seen].astype(int)
        counts = np.bincount(cells, minlength=2 * levels)
        spread = np.bincount(results[members], prior_by[members], levels).repeat(2)
        held, prior = np.flatnonzero(spread), spread / spread.sum()
        bare = random.standard_gamma(counts[held, None], (len(held), draws))
        shares = np.array([bare, bare + random.standard_gamma(prior[held, None], bare.shape)])
        size = random.standard_gamma(sample.count(members), draws)
        tables[:, held] += shares * (size / shares.sum(axis=1, keepdims=True))
    return tables.transpose(0, 2, 1).reshape(2, draws, levels, 2)


def _shares(table: np.ndarray) -> np.ndarray:
    """In the order of Accuracy's fields. NaN where there is nobody to count."""
    (cleared, missed), (alarmed, found) = np.moveaxis(table, (-2, -1), (0, 1))
    parts = np.array([found, cleared, found, cleared, found + missed])
    rests = np.array([missed, alarmed, alarmed, missed, cleared + alarmed])
    with np.errstate(invalid="ignore"):
        return parts / (parts + rests)


def _area(table: np.ndarray) -> np.ndarray:
    controls, cases = table[..., 0], table[..., 1]
    below = controls.cumsum(axis=-1) - controls / 2
    return (cases * below).sum(axis=-1) / (cases.sum(axis=-1) * controls.sum(axis=-1))


def _interval(value: np.ndarray, draws: np.ndarray) -> Interval:
    if np.isnan(value):
        return UNKNOWN
    limits = [value, *np.quantile(draws, [0.025, 0.975], axis=-1).flat]
    return Interval(float(value), float(min(limits)), float(max(limits)))
