"""How common dementia is at an age, and how a likelihood ratio moves that figure."""

import math
from functools import lru_cache
from itertools import pairwise
from statistics import fmean

from modeling.documents import BaseRates

YOUNGEST = 60
AGES = (62, 67, 72, 77, 82, 87, 92)
HALVING_YEARS = 6

_US = (None, 3.6, 4.8, 9.9, 15.3, 24.0, 36.2)  # Older Americans 2016
_INDIA = (2.9, 4.0, 10.3, 13.3, 16.3, 25.4, 25.4)  # Lee and others, 2023
PERCENT_WITH_DEMENTIA: dict[str, dict[str, tuple[float | None, ...]]] = {
    "GB": {  # CFAS II
        "male": (None, 1.2, 3.0, 5.2, 10.6, 12.8, 17.1),
        "female": (None, 1.8, 2.5, 6.2, 9.5, 18.1, 35.0),
    },
    "US": {"male": _US, "female": _US},
    "IN": {"male": _INDIA, "female": _INDIA},
}
# As a result cites them.
SOURCES = {"GB": "CFAS II", "US": "Older Americans 2016", "IN": "Lee 2023"}


def log_odds(probability: float) -> float:
    return math.log(probability / (1 - probability))


def probability_of(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2  # The logistic function, safe from overflow.


def updated(base_rate: float, log_lr: float) -> float:
    return probability_of(log_odds(base_rate) + log_lr) if log_lr else base_rate


def interpolated(percentages: tuple[float | None, ...], age: float) -> float:
    known = [(at, p / 100) for at, p in zip(AGES, percentages, strict=True) if p is not None]
    first_age, first_rate = known[0]
    if age <= first_age:
        surveyed_from_60 = first_age == AGES[0]
        return first_rate * (1 if surveyed_from_60 else 0.5 ** ((first_age - age) / HALVING_YEARS))
    for (younger, low), (older, high) in pairwise(known):
        if age < older:
            share = (age - younger) / (older - younger)
            return updated(low, share * (log_odds(high) - log_odds(low)))
    return known[-1][1]


@lru_cache(maxsize=8192)
def base_rate(
    country: str | None, age: float, sex: str | None, local: BaseRates | None = None
) -> float | None:
    """None under 60. An unknown sex, or a country with no survey, gets the mean of the rest."""
    if age < YOUNGEST:
        return None
    sexes = [sex] if sex in ("female", "male") else ["female", "male"]
    if local:
        return fmean(interpolated(getattr(local, each), age) for each in sexes)
    countries = [country] if country in PERCENT_WITH_DEMENTIA else list(PERCENT_WITH_DEMENTIA)
    return fmean(interpolated(PERCENT_WITH_DEMENTIA[c][s], age) for c in countries for s in sexes)
