"""Simulated cohorts with a known truth. No real person is in them."""

import numpy as np
import pandas as pd
from scipy.special import expit

from modeling.cohorts.lasi_dad import ITEMS
from questionnaires.memory_scores import IQCODE_ITEMS


def memory_people(count=160, seed=0):
    """Cases miss more questions and are rated worse. In the form's own field names."""
    random = np.random.default_rng(seed)
    dementia = np.arange(count) % 3 == 0
    severity = expit(random.normal(np.where(dementia, 0, -1.8), 0.8, (2, count)))
    return pd.DataFrame(
        {
            "age": random.integers(60, 95, count),
            "sex": random.choice(["female", "male"], count),
            "education_years": random.integers(0, 16, count),
            **{name: random.binomial(1, 1 - severity[0]) for name in ITEMS.values()},
            **{name: 3 + random.binomial(2, severity[1]) for name in IQCODE_ITEMS},
            "dementia": dementia.astype(int),
        }
    )


def as_lasi_dad(people):
    """The same people under the harmonised export's names and codes."""
    return pd.DataFrame(
        {
            "prim_key": [f"simulated-{row}" for row in people.index],
            "r1agey": people["age"],
            "ragender": people["sex"].map({"male": 1, "female": 2}),
            "raedyrs": people["education_years"],
            **{column: people[name] for column, name in ITEMS.items()},
            "r1jormscore": people[IQCODE_ITEMS].mean(axis=1),
            "r1cdr_final": people["dementia"] + 0.5 * (people["dementia"] == 0),
        }
    )


def risk_people(count=1500, seed=0):
    """Age, depression, acting out dreams and low weight raise the odds; nothing else does."""
    random = np.random.default_rng(seed)
    conditions = ["depression", "anxiety", "insomnia", "rem_sleep_disorder", "stent"]
    people = pd.DataFrame(
        {
            "age": random.integers(60, 95, count),
            "sex": random.choice(["female", "male"], count),
            "education_years": random.integers(0, 18, count),
            "bmi": random.normal(27, 4, count).round(1),
            "systolic_bp": random.integers(100, 180, count),
            "medications": random.poisson(3, count),
            **{name: random.binomial(1, 0.25, count) for name in conditions},
        }
    )
    truth = "0.1 * (age - 95) + 1.2 * depression + rem_sleep_disorder - 0.15 * (bmi - 27)"
    people["dementia"] = random.binomial(1, expit(people.eval(truth)))
    people.loc[random.random(count) < 0.1, ["bmi", "depression"]] = np.nan
    return people
