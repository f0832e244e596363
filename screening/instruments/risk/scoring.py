"""The risk form's result. It can raise a concern, but never reassures."""

import math
from collections.abc import Sequence

from modeling.risk.predictor import Explanation, RiskModel
from questionnaires.conditions import at_least
from questionnaires.models import Answers
from questionnaires.models.risk import RiskForm
from screening.results.base_rates import base_rate, updated
from screening.results.floors import Floor, advise
from screening.results.result import DECIMALS, Advice, Result, Status

FLOORS = (
    Floor(Advice.FOLLOW_UP, "likelihood_ratio", at_least("likelihood_ratio", 2)),
    Floor(Advice.FOLLOW_UP, "probability", at_least("probability", 0.2)),
)


def score_one(answers: Answers, explanation: Explanation, model: RiskModel) -> Result:
    typical = base_rate(answers["country"], answers["age"], answers["sex"], model.base_rates)
    if typical is None:
        return Result(Status.INSUFFICIENT, model=model.version)
    ratio = math.exp(explanation.log_lr)
    probability = updated(typical, explanation.log_lr)
    measures = {
        "likelihood_ratio": round(ratio, DECIMALS),
        "probability": round(probability, DECIMALS),
    }
    advice, reasons = advise(FLOORS, measures)
    return Result(
        Status.SCORED,
        advice,
        probability=probability,
        base_rate=typical,
        likelihood_ratio=ratio,
        model=model.version,
        detail={
            "reasons": reasons,
            "contributions": explanation.contributions,
            "published": model.published_fields,
            **model.local_detail,
        },
    )


def score(rows: Sequence[Answers], model: RiskModel) -> list[Result]:
    explanations = model.explain([RiskForm.features(answers) for answers in rows])
    return [score_one(*pair, model) for pair in zip(rows, explanations, strict=True)]
