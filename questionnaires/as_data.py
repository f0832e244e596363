"""A form's steps and fields, as static/forms/ reads them on a family's phone or a worker's."""

from typing import Any

from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _

from questionnaires.fields import Answer, Number
from questionnaires.forms import Question, StepForm
from questionnaires.models import Questionnaire
from questionnaires.steps import Step

# Mostly the site's own sentences, so that each is translated once.
WORDS = {
    "choose": _("Choose an answer."),
    "required": _("Answer this question. A good guess is fine."),
    "tick_any": _("Tick any that are true, or “None of these”."),
    "out_of_range": _("Enter a number from %(low)s to %(high)s."),
    "whole_number": _("Enter a whole number."),
    "too_long": _("Use %s characters or fewer."),
    "unusual": _("%(value)s is unusual: most are from %(low)s to %(high)s."),
    "too_many_years": _("%(years)s years is too many for someone aged %(age)s."),
    "press_again": _("If it is right, press Continue again."),
    "your_answer": _("Your answer"),
}


def describe_step(questionnaire: type[Questionnaire], step: Step) -> dict[str, Any]:
    return {
        "slug": step.slug,
        "part": step.part.value,
        "title": str(step.part.label),
        "fields": step.fields,
        "required": step.required,
        "skip_if": [each.as_data() for each in step.skipping_conditions],
        "deadline": step.deadline and step.deadline._asdict(),
        "shows": step.shows and step.shows._asdict(),
        "has_units": bool(step.units),
        "is_confidential": step.is_confidential,
        "opt_out": step.opt_out,
        "html": render_to_string("questions/step.html", {"form": StepForm(questionnaire, step)}),
    }


def describe_field(field: Answer) -> dict[str, Any]:
    question = Question(field, alone=False)
    described = {
        "kind": question.kind,
        "label": field.verbose_name,
        "short": field.short,
        "options": question.options,
        "if_blank": field.display(None),
        "needs_column": field.needs_column,
        "max_length": field.max_length,
    }
    if isinstance(field, Number):
        limits = {"possible": field.possible, "usual": field.usual, "whole": field.whole}
        return described | limits | {"since_age": field.since_age, "hint": field.help_text}
    return described


def describe_fields(questionnaire: type[Questionnaire]) -> dict[str, Any]:
    return {name: describe_field(field) for name, field in questionnaire.answer_fields().items()}
