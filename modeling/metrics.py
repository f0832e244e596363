"""How well probabilities match outcomes. Outcomes are 1 and 0."""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

Z_95 = NormalDist().inv_cdf(0.975)


class Interval(NamedTuple):
    """An estimate with its 95% confidence interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.3f} ({self.low:.3f} to {self.high:.3f})"


UNKNOWN = Interval(math.nan, math.nan, math.nan)


class Bin(NamedTuple):
    people: int
    predicted: float
    observed: Interval


def auc(outcomes: ArrayLike, scores: ArrayLike) -> Interval:
    """The area under the ROC curve, with DeLong's (1988) interval on the logit scale.

    With fewer than two people of either outcome the interval is 0 to 1; with none, all is NaN.
    """
    is_case, values = np.asarray(outcomes) == 1, np.asarray(scores, dtype=float)
    cases, controls = int(is_case.sum()), int((~is_case).sum())
    if not cases or not controls:
        return UNKNOWN
    controls_below = _share_below(values[~is_case], values[is_case])
    cases_below = _share_below(values[is_case], values[~is_case])
    area = float(controls_below.mean())
    if min(cases, controls) < 2 or area in (0, 1):
        return Interval(area, 0.0, 1.0)
    variance = controls_below.var(ddof=1) / cases + cases_below.var(ddof=1) / controls
    spread = math.exp(Z_95 * math.sqrt(variance) / (area * (1 - area)))
    odds = area / (1 - area)
    return Interval(area, odds / (odds + spread), odds * spread / (1 + odds * spread))


def _share_below(others: np.ndarray, values: np.ndarray) -> np.ndarray:
    """A tie counts as a half."""
    ordered = np.sort(others)
    places = np.searchsorted(ordered, values, "left") + np.searchsorted(ordered, values, "right")
    return places / (2 * len(ordered))


def brier(outcomes: ArrayLike, probabilities: ArrayLike) -> float:
    return float(np.mean((np.asarray(probabilities, dtype=float) - np.asarray(outcomes)) ** 2))


def proportion(hits: ArrayLike) -> Interval:
    """The share that is true, with Wilson's interval; NaN if there is nobody to count."""
    flags = np.asarray(hits, dtype=bool)
    return wilson(float(flags.mean()), flags.size) if flags.size else UNKNOWN


def wilson(share: float, people: float) -> Interval:
    """`people` need not be whole, so that it serves a weighted share too, as SciPy's does not."""
    pull = Z_95**2 / people
    centre = (share + pull / 2) / (1 + pull)
    margin = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return Interval(share, max(centre - margin, 0.0), min(centre + margin, 1.0))


def calibration_bins(outcomes: ArrayLike, probabilities: ArrayLike, bins: int = 5) -> list[Bin]:
    """Groups of about equal size, from the lowest probabilities up. Ties stay together."""
    observed, predicted = np.asarray(outcomes), np.asarray(probabilities, dtype=float)
    edges = np.quantile(predicted, np.linspace(0, 1, bins + 1)[1:-1])
    groups = np.searchsorted(edges, predicted)
    return [
        Bin(int(members.sum()), float(predicted[members].mean()), proportion(observed[members]))
        for members in (groups == group for group in np.unique(groups))
    ]
