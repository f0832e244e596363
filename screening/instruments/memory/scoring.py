"""The memory check's result: which reading of the answers counts, and the measures it gives."""

import math
from typing import NamedTuple

from modeling.memory.predictor import Estimate, MemoryModel
from questionnaires.memory_scores import Informant, Orientation, score_informant, score_orientation
from questionnaires.models import Answers
from screening.instruments.memory.rules import FLOORS, schooling_of
from screening.results.base_rates import base_rate, updated
from screening.results.floors import advise
from screening.results.result import DECIMALS, Advice, Result, Status


class Reading(NamedTuple):
    """The model's two inputs. A doubtful half has its gaps counted as normal."""

    errors: float
    iqcode: float
    errors_are_sound: bool
    iqcode_is_sound: bool

    @classmethod
    def of(cls, orientation: Orientation, informant: Informant) -> "Reading":
        errors = None if orientation.doubts else orientation.errors
        iqcode = None if informant.doubts else informant.iqcode
        return cls(
            orientation.wrong if errors is None else errors,
            informant.iqcode_if_rest_unchanged if iqcode is None else iqcode,
            errors is not None,
            iqcode is not None,
        )

    def log_lr(self, model: MemoryModel, schooling: float) -> Estimate:
        """A doubtful half may add to the other, but never weakens it."""
        errors, iqcode, errors_are_sound, iqcode_is_sound = self
        both = model.log_lr(errors, iqcode, schooling)
        if errors_are_sound == iqcode_is_sound:
            return both
        if errors_are_sound:
            return max(both, model.log_lr(errors, None, schooling))
        return max(both, model.log_lr(None, iqcode, schooling))


def score(answers: Answers, model: MemoryModel) -> Result:
    orientation, informant = score_orientation(answers), score_informant(answers)
    reading, schooling = Reading.of(orientation, informant), schooling_of(answers)
    log_lr = reading.log_lr(model, schooling)
    ratio = math.exp(log_lr.value)
    typical = base_rate(answers["country"], answers["age"], answers["sex"], model.base_rates)
    probability = updated(typical, log_lr.value) if typical else None
    doubts = orientation.doubts + informant.doubts
    iqcode = round(informant.iqcode or 0, DECIMALS)
    measures = {
        "schooling": schooling,
        "likelihood_ratio": round(ratio, DECIMALS),
        "probability": round(probability or 0, DECIMALS),
        "errors": round(orientation.errors or 0, DECIMALS),
        "iqcode": iqcode,
        "much_worse": informant.much_worse,
        "doubts": len(doubts),
    }
    if reading.iqcode_is_sound:
        alone = math.exp(model.log_lr(None, reading.iqcode, schooling).value)
        measures |= {"sound_iqcode": iqcode, "informant_ratio": round(alone, DECIMALS)}
    advice, reasons = advise(FLOORS, answers | measures)

    result = Result(
        Status.SCORED,
        advice or Advice.NO_SIGNS,
        base_rate=typical,
        model=model.version,
        detail={"reasons": reasons, "doubts": doubts},
    )
    if not (reading.errors_are_sound or reading.iqcode_is_sound or advice == Advice.SEE_DOCTOR):
        result.status = Status.INSUFFICIENT
    elif answers["education_years"] is not None:
        result.likelihood_ratio = ratio
        if typical:
            result.probability = probability
            result.probability_low = updated(typical, log_lr.low)
            result.probability_high = updated(typical, log_lr.high)
    return result
