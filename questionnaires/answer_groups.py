"""A form's answers in words, in the order in which they were asked."""

from typing import NamedTuple

from questionnaires.models import Answers, Questionnaire
from questionnaires.steps import Part


class AnswerRow(NamedTuple):
    step: str
    field: str
    question: str
    answer: str


class AnswerGroup(NamedTuple):
    part: Part
    rows: list[AnswerRow]


def answer_groups(questionnaire: type[Questionnaire], answers: Answers) -> list[AnswerGroup]:
    """A part that has no answer is left out."""
    fields, groups = questionnaire.answer_fields(), []
    for part in Part:
        asked = [(step, name) for step in questionnaire.steps_in(part) for name in step.fields]
        rows = [
            AnswerRow(
                step.slug, name, str(fields[name].short), fields[name].display(answers.get(name))
            )
            for step, name in asked
            if answers.get(name) is not None
            # A blank is "don't know" only where the question is known to have been put.
            or (name == step.slug and name in answers)
            or (fields[name].needs_column and not step.is_skipped(answers))
        ]
        if any(name in answers for _step, name in asked):
            groups.append(AnswerGroup(part, rows))
    return groups
