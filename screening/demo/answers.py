"""Invented answers. They look plausible, and say nothing about how well any model works."""

from random import Random

from questionnaires.models import Answers
from questionnaires.models.base import URGENT_SIGNS
from screening.instruments import SCORED

URGENT_SHARE = 0.004


def choose_form(random: Random, age: float) -> str:
    weights = [each.demo_weight * each.suits(age) for each in SCORED.values()]
    return random.choices(list(SCORED), weights)[0]


def invent(random: Random, form: str, about: Answers, decline: float) -> Answers:
    """`about` has what every form asks. `decline` runs from 0 for none to 1 for severe."""
    if random.random() < URGENT_SHARE:
        return {**about, "urgent_signs": random.choice(URGENT_SIGNS)[0]}
    return {**about, "urgent_signs": "no", **SCORED[form].invent(random, about, decline)}
