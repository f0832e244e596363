"""The 14-year risk. With answers unknown it gives a range, and no single number."""

from modeling.future import FutureModel
from questionnaires.models import Answers
from screening.results.result import Result, Status

# From 50 until the 74th birthday.
AGES = (50, 74)
# The answer that gives the lowest risk, and the one that gives the highest.
EXTREMES = {
    "education_years": (20, 0),
    **dict.fromkeys(
        [
            "parent_dementia",
            "deprived",
            "diabetes",
            "depression",
            "stroke",
            "hypertension",
            "high_cholesterol",
            "lives_alone",
        ],
        (0, 1),
    ),
}
MALE = {"female": (0,), "male": (1,)}


def unknown_in(answers: Answers) -> list[str]:
    return [name for name in EXTREMES if answers.get(name) is None]


def risk(answers: Answers, model: FutureModel) -> float:
    risks = [model.risk({**answers, "male": male}) for male in MALE.get(answers["sex"], (0, 1))]
    return sum(risks) / len(risks)


def score(answers: Answers, model: FutureModel) -> Result:
    if not AGES[0] <= answers["age"] < AGES[1]:
        return Result(Status.INSUFFICIENT, model=model.version)
    if not (unknown := unknown_in(answers)):
        return Result(Status.SCORED, probability=risk(answers, model), model=model.version)
    low, high = (
        risk(answers | {name: EXTREMES[name][end] for name in unknown}, model) for end in (0, 1)
    )
    return Result(Status.SCORED, probability_low=low, probability_high=high, model=model.version)
