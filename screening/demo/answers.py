"""Invented answers. They look plausible, and say nothing about how well any model works."""

from random import Random

from questionnaires.models import Answers
from questionnaires.models.base import URGENT_SIGNS
from questionnaires.models.memory import IQCODE_ITEMS, ORIENTATION_ITEMS, WARNING_SIGNS

RISK_CONDITIONS = ["depression", "anxiety", "insomnia", "rem_sleep_disorder", "stent"]
FUTURE_CONDITIONS = [
    *("parent_dementia", "deprived", "diabetes", "depression"),
    *("stroke", "hypertension", "high_cholesterol", "lives_alone"),
]
URGENT_SHARE = 0.004


def memory(random: Random, decline: float, schooling: float) -> Answers:
    wrong = (0.03 if schooling >= 8 else 0.15) + 0.6 * decline
    marks = random.choices([1, 0, None], [1 - wrong, wrong, 0.01], k=len(ORIENTATION_ITEMS))
    weights = [1.02 - decline, 0.06 + decline, decline**2, 0.04, 0.01]
    ratings = random.choices([3, 4, 5, "na", "dk"], weights, k=len(IQCODE_ITEMS))
    warned = random.random() < 0.3 * decline**2
    return {
        **dict(zip(ORIENTATION_ITEMS + IQCODE_ITEMS, marks + ratings, strict=True)),
        "agreed": 1,
        "informant": random.choice(["partner", "child", "child", "relative"]),
        "informant_years": random.randrange(15, 55),
        "rapid_decline": int(random.random() < 0.03 * decline),
        "warning_signs": random.choice(WARNING_SIGNS)[0] if warned else "no",
    }


def conditions(random: Random, names: list[str]) -> Answers:
    return dict(zip(names, random.choices([0, 1, None], [85, 13, 2], k=len(names)), strict=True))


def invent(random: Random, form: str, about: Answers, decline: float) -> Answers:
    """`about` has what every form asks. `decline` runs from 0 for none to 1 for severe."""
    if random.random() < URGENT_SHARE:
        return {**about, "urgent_signs": random.choice(URGENT_SIGNS)[0]}
    answers = {**about, "urgent_signs": "no"}
    if form == "memory":
        return answers | memory(random, decline, about["education_years"])
    if form == "future":
        return answers | conditions(random, FUTURE_CONDITIONS)
    measures = {
        "bmi": round(random.triangular(16, 36, 24), 1),
        "systolic_bp": round(random.triangular(100, 190, 132)),
        "medications": round(random.triangular(0, 10, 1)),
    }
    return answers | measures | conditions(random, RISK_CONDITIONS)
