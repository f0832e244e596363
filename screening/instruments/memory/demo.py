"""Invented answers. They look plausible, and say nothing about how well the model works."""

from random import Random

from questionnaires.memory_scores import IQCODE_ITEMS, ORIENTATION_ITEMS
from questionnaires.models import Answers
from questionnaires.models.memory import HISTORY, WARNING_SIGNS


def invent(random: Random, decline: float, schooling: float) -> Answers:
    wrong = (0.03 if schooling >= 8 else 0.15) + 0.6 * decline
    marks = random.choices([1, 0, None], [1 - wrong, wrong, 0.01], k=len(ORIENTATION_ITEMS))
    weights = [1.02 - decline, 0.06 + decline, decline**2, 0.04, 0.01]
    ratings = random.choices([3, 4, 5, "na", "dk"], weights, k=len(IQCODE_ITEMS))
    warned, has_history = random.random() < 0.3 * decline**2, random.random() < 0.05 + decline / 2
    onsets = [0.03 * decline, decline, 2 * decline, 1.01 - decline]
    return {
        **dict(zip(ORIENTATION_ITEMS + IQCODE_ITEMS, marks + ratings, strict=True)),
        # Even people with dementia seldom forget where they live.
        "knows_city": int(random.random() > 0.01 + 0.3 * decline),
        "agreed": 1,
        "words_repeated": 1,
        "words_recalled": sum(random.random() > 0.25 + 0.7 * decline for _word in range(3)),
        "informant": random.choice(["partner", "child", "child", "relative"]),
        "informant_years": random.randrange(15, 55),
        "onset": random.choices(["weeks", "months", "years", None], onsets)[0],
        "history": random.choice(HISTORY)[0] if has_history else "no",
        "warning_signs": random.choice(WARNING_SIGNS)[0] if warned else "no",
    }
