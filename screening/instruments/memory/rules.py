"""The memory check's advice. The model weighs two totals, which can hide a telling answer."""

from questionnaires.conditions import at_least, one_of
from questionnaires.fields import UNSPECIFIED_SIGN
from questionnaires.memory_scores import IQCODE_ITEMS, ORIENTATION_ITEMS
from questionnaires.models import Answers
from questionnaires.models.memory import WARNING_SIGNS
from screening.results.floors import Floor
from screening.results.result import Advice, Result, Status

# The schooling that is assumed when it is not known, since it never gives the softer advice.
STRICTEST_SCHOOLING = 10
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
# Reasons that can hold of one half with nothing wrong in it.
SAYS_NOTHING_ALONE = ["doubtful", "likelihood_ratio"]
# Any answer to these means that the family has noticed something.
NOTICED = ["noticed_changes", "examples", "onset", "history"]


def schooling_of(answers: Answers) -> float:
    years = answers.get("education_years")
    return STRICTEST_SCHOOLING if years is None else years


def cut_off(measure: str, advice: Advice, schooling: float) -> float:
    """The least value of a score that gives this advice to someone with this schooling."""
    # What holds of any IQCODE holds of a sound one too.
    names = (measure, measure.removeprefix("sound_"))
    return min(
        when.at_least
        for level, _reason, when, only_if in FLOORS
        if level == advice and when.at_least and when.name in names
        if not only_if or only_if.holds({"schooling": schooling})
    )


def verdict(answers: Answers, result: Result) -> str:
    """No headline may say less than the answers below it, nor more."""
    reasons = result.detail["reasons"]
    if result.advice == SEE_DOCTOR:
        return "see_doctor_soon" if "rapid_decline" in reasons else "see_doctor"
    is_worse = not {4, 5}.isdisjoint(map(answers.get, IQCODE_ITEMS))
    if result.advice == Advice.NO_SIGNS:
        return "no_signs_noticed" if is_worse or any(map(answers.get, NOTICED)) else "no_signs"
    is_amiss = is_worse or 0 in map(answers.get, ORIENTATION_ITEMS)
    telling = set(reasons).difference(["doubtful"] if is_amiss else SAYS_NOTHING_ALONE)
    return "follow_up" if telling and result.status == Status.SCORED else "incomplete"
