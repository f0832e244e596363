"""All that the app needs in one language: the site's forms, rendered, and its wording."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from django.conf import settings
from django.template.loader import render_to_string
from django.utils import translation

from questionnaires.fields import Answer, Number
from questionnaires.forms import Question, StepForm
from questionnaires.models import questionnaire_of
from questionnaires.steps import ABOUT, Step
from screening.fieldwork import words
from screening.fieldwork.rules import rules
from screening.fieldwork.sync.wire import FORMS
from screening.instruments.memory import wording as memory
from screening.instruments.risk import wording as risk
from screening.records.models import Attempt, Referral
from screening.results import numbers, urgent
from screening.results.help_lines import EMERGENCY, Directory
from screening.results.result import Advice


def one_question_each(form: str) -> Iterator[Step]:
    for step in questionnaire_of(form, 1).steps:
        if step.units:  # One question, in whichever units.
            yield step
            continue
        for name in step.fields:
            required = (name,) if name in step.required else ()
            hint = step.hint if name == step.fields[0] and name not in ABOUT.fields else ""
            yield replace(step, slug=name, fields=(name,), title="", hint=hint, required=required)


def describe_step(form: str, step: Step) -> dict[str, Any]:
    return {
        "slug": step.slug,
        "part": step.part.value,
        "title": step.part.label,
        "fields": step.fields,
        "required": step.required,
        "html": render_to_string(
            "questions/step.html", {"form": StepForm(questionnaire_of(form, 1), step)}
        ),
    }


def describe_field(field: Answer) -> dict[str, Any]:
    question = Question(field, alone=False)
    described = {
        "kind": question.kind,
        "label": field.verbose_name,
        "short": field.short,
        "options": question.options,
        "max_length": field.max_length,
    }
    if isinstance(field, Number):
        limits = {"possible": field.possible, "usual": field.usual, "whole": field.whole}
        return described | limits | {"hint": field.help_text}
    return described


def describe_form(form: str) -> dict[str, Any]:
    questionnaire = questionnaire_of(form, 1)
    return {
        "title": questionnaire._meta.verbose_name,
        "version": questionnaire.version,
        "steps": [describe_step(form, step) for step in one_question_each(form)],
        "fields": {name: describe_field(f) for name, f in questionnaire.answer_fields().items()},
    }


def listed(directory: Directory, country: str) -> list[tuple[str, str]]:
    return [
        (f"{label} ({line.run_by})" if line.run_by else label, line.number)
        for label, line in directory.rows(country, settings.DEFAULT_COUNTRY)
    ]


def pack(directory: Directory) -> dict[str, Any]:
    """In the active language."""
    return {
        "language": translation.get_language(),
        "is_right_to_left": translation.get_language_bidi(),
        "is_translated": translation.get_language() != settings.LANGUAGE_CODE,
        "languages": {
            code: translation.get_language_info(code)["name_local"]
            for code, _name in settings.LANGUAGES
        },
        "rules": rules(),
        "forms": {form: describe_form(form) for form in FORMS},
        "words": words.WORDS,
        "scripts": words.SCRIPTS,
        "tasks": words.TASKS,
        "numbers": numbers.WORDS | {"typical_sentence": "%s", "sentence": "%(has)s", "has_not": ""},
        "urgent": urgent.WORDS,
        "memory": {
            "verdicts": {key: each[1:] for key, each in memory.VERDICTS.items()},
            "warnings": memory.WARNING_ADVICE,
            "doubts": memory.DOUBTS,
            "words": memory.WORDS,
        },
        "risk": {
            "verdicts": {key: each[1:] for key, each in risk.VERDICTS.items()},
            "words": risk.WORDS,
        },
        "emergency": {line.country: line.number for line in directory.of_kind(EMERGENCY)},
        "help_lines": {code: listed(directory, code) for code in ["", *directory.countries]},
        "advice": dict(Advice.choices),
        "consents": words.CONSENTS,
        "attempts": dict(Attempt.Outcome.choices),
        "outcomes": dict(Referral.State.choices),
        "diagnoses": dict(Referral.Diagnosis.choices),
    }
