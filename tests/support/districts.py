"""Simulated districts with a known truth. No real person is in them.

Answers are made up and scored by the product. Dementia is then drawn from the product's own
probability, moved by `shift` in log odds, so the right calibration is known exactly.
"""

from functools import cache

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from modeling.accuracy import calibration, figures
from modeling.catalogue import bundled
from modeling.evaluation import sample_of
from questionnaires.memory_scores import IQCODE_ITEMS, ORIENTATION_ITEMS
from screening.instruments.cohort_results import shipped_results


@cache
def answered(count, seed=0):
    """With the bundled model's results. Do not change what it returns."""
    random = np.random.default_rng(seed)
    decline = random.normal(0, 1, count)
    schooling = random.choice([0, 3, 6, 12], count, p=[0.55, 0.2, 0.15, 0.1])
    wrong = expit(-1.1 - 0.2 * schooling + 1.0 * decline + random.normal(0, 0.4, count))
    worse = expit(-1.7 + 1.3 * decline + random.normal(0, 0.4, count))
    telling = {"knows_city": 0.15, "knows_place": 0.3, "knows_address": 0.3}
    people = pd.DataFrame(
        {
            "age": np.minimum(60 + random.exponential(10, count), 99).astype(int),
            "sex": random.choice(["female", "male"], count),
            "country": "IN",
            "education_years": schooling,
            **{
                name: random.binomial(1, 1 - wrong * telling.get(name, 1))
                for name in ORIENTATION_ITEMS
            },
            **{name: 3 + random.binomial(2, worse) for name in IQCODE_ITEMS},
        }
    )
    return people, shipped_results("memory", bundled("memory"), people)


def true_chance(results, shift):
    return expit(logit(results["probability"]) + shift)


def examine(results, seed, shift=0.0, shares=(0.8, 0.1)):
    """`dementia` is blank but for these shares of the referred and of the others."""
    random = np.random.default_rng([seed, 1])
    truth = random.binomial(1, true_chance(results, shift))
    referred = results["advice"] == "see_doctor"
    is_seen = random.random(len(results)) < np.where(referred, *shares)
    return results.assign(
        advice_given=results["advice"], referred=referred, dementia=np.where(is_seen, truth, np.nan)
    )


def district_file(count, seed=0, **choices):
    """A table for `evaluate` and `calibrate`."""
    people, results = answered(count, seed)
    return people.assign(dementia=examine(results, seed, **choices)["dementia"].astype("Int64"))


def districts(number, screened, shift):
    """Each is drawn from one large population, whose accuracy is the truth."""
    _people, population = answered(20_000)
    for seed in range(number):
        drawn = population.sample(screened, replace=True, random_state=seed)
        yield examine(drawn.reset_index(drop=True), seed, shift)


def true_accuracy(shift):
    _people, population = answered(20_000)
    chance, positive = true_chance(population, shift), population["advice"] == "see_doctor"
    return figures.Accuracy(
        sensitivity=chance[positive].sum() / chance.sum(),
        specificity=(1 - chance)[~positive].sum() / (1 - chance).sum(),
        ppv=chance[positive].mean(),
        npv=1 - chance[~positive].mean(),
        prevalence=chance.mean(),
    )


def accuracy_in_districts(number, screened, shift):
    """For each figure: its mean error corrected and raw, and how often its interval holds."""
    samples = [sample_of(each) for each in districts(number, screened, shift)]
    truth = np.array(true_accuracy(shift))
    corrected = np.array([figures.corrected_accuracy(each, each.positive) for each in samples])
    raw = np.array([figures.raw_accuracy(each, each.positive) for each in samples])
    found = {
        "error": corrected[..., 0].mean(axis=0) - truth,
        "raw_error": raw[..., 0].mean(axis=0) - truth,
        "coverage": ((corrected[..., 1] <= truth) & (truth <= corrected[..., 2])).mean(axis=0),
    }
    return pd.DataFrame(found, figures.Accuracy._fields)


def share_offered_a_calibration(number, screened, shift):
    fits = (
        calibration.calibrate(
            sample_of(each), np.log(each["likelihood_ratio"].values), each["base_rate"].values
        )
        for each in districts(number, screened, shift)
    )
    return np.mean([fit.is_a_gain for fit in fits])


def mean_error(model, shift):
    """Of the probability, on people whom no calibration saw."""
    people, results = answered(3_000, seed=99)
    given = shipped_results("memory", model, people)["probability"]
    return (given - true_chance(results, shift)).abs().mean()
