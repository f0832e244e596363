"""A journey keeps every form's answers together, so that nothing is asked twice."""

from collections import Counter
from functools import cache

from questionnaires.models import QUESTIONNAIRES, VERSIONS, Answers, Questionnaire
from questionnaires.steps import Part
from screening.records.models import Journey

# The keys of Journey.notes. By form: the version that is being answered.
FORM_VERSIONS = "versions"
# By step, for those that another step is timed from.
ANSWERED_AT = "answered_at"
# By answer, so that one that waited on a phone does not replace a later one.
GIVEN_AT = "given_at"
# By half.
DAYS = "days"
# How often the person has been asked afresh.
REPEATS = "repeats"
# How often a form was begun again or given up, which answers still on a phone must not outlive.
ROUND = "round"
# The ids of the last taps that a script sent.
TAPS = "taps"
# As typed, until the form is finished.
NAME = "name"


def keys_of(questionnaire: type[Questionnaire]) -> dict[str, str]:
    """Each field's name among the journey's answers."""
    return {
        name: questionnaire.journey_keys.get(name, name) for name in questionnaire.answer_fields()
    }


def own_keys(questionnaire: type[Questionnaire]) -> set[str]:
    """Of all but what every form asks."""
    keys = keys_of(questionnaire)
    common = {name for step in questionnaire.steps_in(Part.START) for name in step.fields}
    return {key for name, key in keys.items() if name not in common}


def fields_in(questionnaire: type[Questionnaire], half: str) -> set[str]:
    """With those that say what was shown, such as the list of words."""
    steps = questionnaire.steps_in(half)
    shown = {step.shows.field for step in steps if step.shows}
    return shown.union(*(step.fields for step in steps))


@cache
def shared_fields(questionnaire: type[Questionnaire]) -> set[str]:
    """Those whose answer can change while another form is filled."""
    uses = Counter(key for form in QUESTIONNAIRES.values() for key in keys_of(form).values())
    shared = {name for name, key in keys_of(questionnaire).items() if uses[key] > 1}
    return shared | set(questionnaire.implied_by)


def questionnaire_for(journey: Journey, form: str) -> type[Questionnaire]:
    """A form is finished, and later corrected, in the version in which it was begun."""
    versions = VERSIONS[form]
    if version := journey.notes.get(FORM_VERSIONS, {}).get(form):
        return versions[version]
    # The first release noted no version.
    first = versions[min(versions)]
    return QUESTIONNAIRES[form] if own_keys(first).isdisjoint(journey.answers) else first


def answers_to(journey: Journey, questionnaire: type[Questionnaire]) -> Answers:
    """This form's share of the journey's answers, under its own field names."""
    saved = journey.answers
    implied = {name: 1 for name, other in questionnaire.implied_by.items() if saved.get(other)}
    return implied | {
        name: saved[key] for name, key in keys_of(questionnaire).items() if key in saved
    }
