"""The memory check's result: which reading of the answers counts, and the measures it gives."""

import math
from functools import lru_cache
from typing import Any, NamedTuple

from modeling.memory.predictor import Estimate, MemoryModel
from questionnaires.memory_scores import Informant, Orientation, score_informant, score_orientation
from questionnaires.models import Answers
from screening.instruments.memory.rules import FLOORS, schooling_of
from screening.results.base_rates import base_rate, updated
from screening.results.floors import Adviser
from screening.results.result import DECIMALS, Advice, Result, Status

REMEMBERED = 16_384
ADVISER = Adviser(FLOORS)


class Reading(NamedTuple):
    """The model's two inputs. A doubtful half has its gaps counted as normal."""

    errors: float
    iqcode: float
    errors_are_sound: bool
    iqcode_is_sound: bool

    @classmethod
    def of(cls, orientation: Orientation, informant: Informant) -> "Reading":
        first, second = orientation_half(orientation), informant_half(informant)
        return cls(first.value, second.value, not first.doubts, not second.doubts)

    def log_lr(self, model: MemoryModel, schooling: float) -> Estimate:
        """A doubtful half may add to the other, but never weakens it."""
        errors, iqcode, errors_are_sound, iqcode_is_sound = self
        both = model.log_lr(errors, iqcode, schooling)
        if errors_are_sound == iqcode_is_sound:
            return both
        if errors_are_sound:
            return max(both, model.log_lr(errors, None, schooling))
        return max(both, model.log_lr(None, iqcode, schooling))


class Half(NamedTuple):
    # For the model; and for the floors.
    value: float
    doubts: list[str]
    measures: dict[str, float]


@lru_cache(REMEMBERED)
def orientation_half(orientation: Orientation) -> Half:
    errors, doubts = orientation.errors or 0, orientation.doubts
    return Half(
        orientation.wrong if doubts else errors, doubts, {"errors": round(errors, DECIMALS)}
    )


@lru_cache(REMEMBERED)
def informant_half(informant: Informant) -> Half:
    iqcode, doubts = informant.iqcode or 0, informant.doubts
    measures = {"iqcode": round(iqcode, DECIMALS), "much_worse": informant.much_worse}
    if doubts:
        return Half(informant.iqcode_if_rest_unchanged, doubts, measures)
    return Half(iqcode, doubts, measures | {"sound_iqcode": measures["iqcode"]})


@lru_cache(REMEMBERED)
def weighed(
    model: MemoryModel, schooling: float, *inputs: Any
) -> tuple[Estimate, float, dict[str, float]]:
    """Of a Reading's values: ln LR, the ratio, and what the floors read of them."""
    reading = Reading(*inputs)
    log_lr = reading.log_lr(model, schooling)
    ratio = math.exp(log_lr.value)
    measures = {"schooling": schooling, "likelihood_ratio": round(ratio, DECIMALS)}
    if reading.iqcode_is_sound:
        alone = math.exp(model.log_lr(None, reading.iqcode, schooling).value)
        measures["informant_ratio"] = round(alone, DECIMALS)
    return log_lr, ratio, measures


def score(answers: Answers, model: MemoryModel) -> Result:
    errors, orientation_doubts, of_orientation = orientation_half(score_orientation(answers))
    iqcode, informant_doubts, of_informant = informant_half(score_informant(answers))
    log_lr, ratio, of_both = weighed(
        model, schooling_of(answers), errors, iqcode, not orientation_doubts, not informant_doubts
    )
    typical = base_rate(answers["country"], answers["age"], answers["sex"], model.base_rates)
    probability = updated(typical, log_lr.value) if typical else None
    doubts = orientation_doubts + informant_doubts
    values = {**answers, **of_orientation, **of_informant, **of_both}
    values["probability"], values["doubts"] = round(probability or 0, DECIMALS), len(doubts)
    advice, reasons = ADVISER(values)

    result = Result(
        Status.SCORED,
        advice or Advice.NO_SIGNS,
        base_rate=typical,
        model=model.version,
        detail={"reasons": reasons, "doubts": doubts, **model.local_detail},
    )
    if orientation_doubts and informant_doubts and advice != Advice.SEE_DOCTOR:
        result.status = Status.INSUFFICIENT
    elif answers["education_years"] is not None:
        result.likelihood_ratio = ratio
        if typical:
            result.probability = probability
            result.probability_low = updated(typical, log_lr.low)
            result.probability_high = updated(typical, log_lr.high)
    return result
