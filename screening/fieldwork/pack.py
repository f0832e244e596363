"""All that the app needs in one language: the site's forms, rendered, and its wording."""

from typing import Any

from django.conf import settings
from django.template.loader import render_to_string
from django.utils.dates import MONTHS_3

from questionnaires.as_data import describe_fields
from questionnaires.models import Questionnaire
from screening import languages
from screening.fieldwork import words
from screening.fieldwork.forms import describe_forms
from screening.fieldwork.rules import rules
from screening.instruments import MAIN
from screening.languages.credit import credit
from screening.records import wording
from screening.records.findings import Severity
from screening.records.models import Person
from screening.records.pathway import table
from screening.results import numbers, urgent
from screening.results.help_lines import EMERGENCY, Directory
from screening.results.result import Advice
from screening.results.section import Concern


def describe_concern(concern: Concern) -> dict[str, Any]:
    sign = render_to_string("results/concern_sign.html", {"concern": concern})
    return {"label": concern.label, "sign": sign.strip()}


def listed(directory: Directory, country: str) -> list[tuple[str, str]]:
    return [
        (f"{label} ({line.run_by})" if line.run_by else label, line.shown)
        for label, line in directory.rows(country, settings.DEFAULT_COUNTRY)
    ]


def pack(directory: Directory) -> dict[str, Any]:
    """In the active language."""
    language, offered = languages.active(), languages.offered_to(languages.Readers.WORKERS)
    return {
        "language": language.code,
        "is_right_to_left": language.is_right_to_left,
        "months": [month.title() for month in MONTHS_3.values()],
        "credit": credit(),
        "languages": {code: each.name for code, each in offered.items()},
        "editions": languages.editions(),
        "scripts": settings.STATIC_URL,
        "operator": " · ".join(filter(None, [settings.OPERATOR_NAME, settings.OPERATOR_CONTACT])),
        "rules": rules(),
        "forms": describe_forms(),
        "main": MAIN.slug,
        "about": describe_fields(Questionnaire),  # type: ignore[type-abstract]
        "words": words.WORDS,
        "tasks": {**wording.STEPS, **words.TASKS},
        "why": wording.WHY,
        "facts": wording.FACTS,
        "choices": words.CHOICES,
        "statuses": {each: each.label for each in Person.Status if each != Person.Status.ACTIVE},
        "numbers": numbers.WORDS,
        "urgent": {**urgent.WORDS, "verdict": urgent.VERDICT._asdict()},
        "concerns": {concern: describe_concern(concern) for concern in Concern},
        "emergency": {line.country: line.shown for line in directory.of_kind(EMERGENCY)},
        "help_lines": {code: listed(directory, code) for code in ["", *directory.countries]},
        "advice": {**dict(Advice.choices), table.WITHDRAWN: words.WITHDRAWN},
        "severities": dict(Severity.choices),
        "consents": words.CONSENTS,
    }
