"""The memory check's result: which reading of the answers counts, and what to advise."""

import math
from collections.abc import Sequence

from django.utils.translation import gettext as _

from modeling.memory.predictor import Estimate, MemoryModel
from questionnaires.conditions import at_least, one_of
from questionnaires.fields import UNSPECIFIED_SIGN
from questionnaires.memory_scores import Informant, Orientation, score_informant, score_orientation
from questionnaires.models import Answers
from questionnaires.models.memory import WARNING_SIGNS
from screening.results.base_rates import base_rate, updated
from screening.results.floors import Floor, advise
from screening.results.result import DECIMALS, Advice, Result, Status

SEE_DOCTOR, FOLLOW_UP = Advice.SEE_DOCTOR, Advice.FOLLOW_UP
SCHOOLED = at_least("schooling", 8)
HIGH_PROBABILITY = 0.2
# Jorm's cut-off is "above 3.3", which at six decimals is this.
ABOVE_JORMS = 3.300001
ANY_WARNING = [*dict(WARNING_SIGNS), UNSPECIFIED_SIGN]

# On the answers and the measures. Within a level, what the family reported comes first.
FLOORS = (
    Floor(SEE_DOCTOR, "rapid_decline", one_of("rapid_decline", 1)),
    Floor(SEE_DOCTOR, "rapid_decline", one_of("onset", "weeks")),
    Floor(SEE_DOCTOR, "warning_signs", one_of("warning_signs", *ANY_WARNING)),
    Floor(SEE_DOCTOR, "hallucinations", one_of("history", "hallucinations")),
    Floor(SEE_DOCTOR, "much_worse", at_least("much_worse", 4)),
    Floor(SEE_DOCTOR, "much_worse", at_least("much_worse", 2), SCHOOLED),
    Floor(SEE_DOCTOR, "iqcode", at_least("iqcode", 4.5)),
    Floor(SEE_DOCTOR, "iqcode", at_least("sound_iqcode", 4.0)),
    Floor(SEE_DOCTOR, "own_city", one_of("knows_city", 0)),
    Floor(SEE_DOCTOR, "errors", at_least("errors", 8)),
    Floor(SEE_DOCTOR, "errors", at_least("errors", 3), SCHOOLED),
    Floor(SEE_DOCTOR, "no_words", one_of("words_recalled", 0), SCHOOLED),
    Floor(SEE_DOCTOR, "informant_ratio", at_least("informant_ratio", 1)),
    Floor(SEE_DOCTOR, "likelihood_ratio", at_least("likelihood_ratio", 1)),
    Floor(SEE_DOCTOR, "probability", at_least("probability", HIGH_PROBABILITY)),
    Floor(FOLLOW_UP, "much_worse", at_least("much_worse", 1)),
    Floor(FOLLOW_UP, "iqcode", at_least("iqcode", 3.5)),
    Floor(FOLLOW_UP, "iqcode", at_least("iqcode", ABOVE_JORMS), SCHOOLED),
    Floor(FOLLOW_UP, "needs_help", one_of("history", "needs_help")),
    Floor(FOLLOW_UP, "low_mood", one_of("history", "low_mood")),
    # A file's plain "yes" may stand for any of the history.
    Floor(FOLLOW_UP, "history", one_of("history", UNSPECIFIED_SIGN)),
    Floor(FOLLOW_UP, "whereabouts", one_of("knows_place", 0)),
    Floor(FOLLOW_UP, "whereabouts", one_of("knows_address", 0)),
    Floor(FOLLOW_UP, "errors", at_least("errors", 5)),
    Floor(FOLLOW_UP, "errors", at_least("errors", 2), SCHOOLED),
    Floor(FOLLOW_UP, "year_or_month", one_of("knows_year", 0), SCHOOLED),
    Floor(FOLLOW_UP, "year_or_month", one_of("knows_month", 0), SCHOOLED),
    Floor(FOLLOW_UP, "no_words", one_of("words_recalled", 0)),
    Floor(FOLLOW_UP, "likelihood_ratio", at_least("likelihood_ratio", 0.2)),
    Floor(FOLLOW_UP, "doubtful", at_least("doubts", 1)),
)
REPEAT_AFTER_DAYS = 183
# The schooling that is assumed when it is not known, since it never gives the softer advice.
STRICTEST_SCHOOLING = 10


def strongest_reading(
    model: MemoryModel, orientation: Orientation, informant: Informant, schooling: float
) -> Estimate:
    """A doubtful half may add to the other, but never weakens it."""
    errors_sound, iqcode_sound = not orientation.doubts, not informant.doubts
    errors = orientation.errors if errors_sound else orientation.wrong
    iqcode = informant.iqcode if iqcode_sound else informant.iqcode_if_rest_unchanged
    both = model.log_lr(errors, iqcode, schooling)
    if errors_sound == iqcode_sound:
        return both
    alone = model.log_lr(
        errors if errors_sound else None, iqcode if iqcode_sound else None, schooling
    )
    return max(both, alone)


def score_one(answers: Answers, model: MemoryModel) -> Result:
    orientation, informant = score_orientation(answers), score_informant(answers)
    schooling_known = answers["education_years"] is not None
    schooling = answers["education_years"] if schooling_known else STRICTEST_SCHOOLING
    log_lr = strongest_reading(model, orientation, informant, schooling)
    ratio = math.exp(log_lr.value)
    typical = base_rate(answers["country"], answers["age"], answers["sex"])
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
    if not informant.doubts:
        alone = math.exp(model.log_lr(None, informant.iqcode, schooling).value)
        measures |= {"sound_iqcode": iqcode, "informant_ratio": round(alone, DECIMALS)}
    advice, reasons = advise(FLOORS, answers | measures)

    result = Result(
        Status.SCORED, advice or Advice.NO_SIGNS, base_rate=typical, model=model.version
    )
    result.detail = {"reasons": reasons, "doubts": doubts}
    if orientation.doubts and informant.doubts and advice != Advice.SEE_DOCTOR:
        result.status = Status.INSUFFICIENT
        result.message = _("Too few answers can be relied on. Complete at least one half.")
    elif not schooling_known:
        result.message = _(
            "education_years: not given, so there is no probability. The advice is that for "
            "10 years of schooling."
        )
    elif typical is None:
        result.likelihood_ratio = ratio
        result.message = _("age: under 60 there is advice but no probability.")
    else:
        result.likelihood_ratio = ratio
        result.probability = probability
        result.probability_low = updated(typical, log_lr.low)
        result.probability_high = updated(typical, log_lr.high)
        if doubts:
            result.message = _("One half or both is incomplete or doubtful: %s.") % ", ".join(
                doubts
            )
    return result


def score(rows: Sequence[Answers], model: MemoryModel) -> list[Result]:
    return [score_one(answers, model) for answers in rows]
