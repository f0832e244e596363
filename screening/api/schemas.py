"""JSON Schemas of a row and a result, drawn from the questionnaires' own fields."""

from typing import Any

from django.utils.translation import gettext_lazy as _

from questionnaires import fields
from questionnaires.models import QUESTIONNAIRES
from screening.instruments import INSTRUMENTS
from screening.results.result import Advice, Status

JsonSchema = dict[str, Any]

PERSON = {"id": "A1", "age": 72, "sex": "female", "country": "GB", "education_years": 12}
ID: JsonSchema = {"type": ["string", "integer", "null"], "description": _("Your own, sent back.")}


def row_schema(form: str) -> JsonSchema:
    answers = QUESTIONNAIRES[form].answer_fields()
    return {
        "type": "object",
        "properties": {"id": ID, **{name: _property(field) for name, field in answers.items()}},
        "required": [name for name, field in answers.items() if not field.blank],
        "examples": [PERSON | dict(INSTRUMENTS[form].example)],
    }


def _property(field: fields.Answer) -> JsonSchema:
    """The plainest way to give the answer. Files' spellings, such as "yes", are accepted too."""
    schema: JsonSchema = {"description": field.verbose_name}
    values = [value for value, _label in field.options]
    if field.options:
        schema["x-meanings"] = {str(value): label for value, label in field.options}
    if field.help_text:
        schema["x-hint"] = field.help_text
    or_null = ["null"] if field.blank else []
    if isinstance(field, fields.Number):
        low, high = field.possible
        kind = "integer" if field.whole else "number"
        return schema | {"type": [kind, *or_null], "minimum": low, "maximum": high}
    if isinstance(field, fields.Choice):
        return schema | {"enum": [*values, None]}
    if isinstance(field, fields.Signs):
        return schema | {"type": ["array", *or_null], "items": {"enum": values}}
    if isinstance(field, fields.Country):
        return schema | {"type": ["string", *or_null], "examples": values}
    return schema | {"type": ["string", *or_null], "maxLength": field.max_length}


def _share(description: Any) -> JsonSchema:
    return {"type": ["number", "null"], "minimum": 0, "maximum": 1, "description": description}


_RESULT_PROPERTIES: dict[str, JsonSchema] = {
    "id": ID,
    "status": {
        "enum": Status.values,
        "description": _("Whether the row could be scored."),
        "x-meanings": dict(Status.choices),
    },
    "advice": {
        "enum": [*Advice.values, None],
        "description": _("What to do next."),
        "x-meanings": dict(Advice.choices),
    },
    "probability": _share(_("Of dementia now. For the future form, within 14 years.")),
    "probability_low": _share(_("The low end of its range.")),
    "probability_high": _share(_("The high end of its range.")),
    "base_rate": _share(_("What is typical for the age, sex and country.")),
    "likelihood_ratio": {
        "type": ["number", "null"],
        "minimum": 0,
        "description": _("How far the answers multiply the typical odds."),
    },
    "model": {"type": ["string", "null"], "description": _("The version of the model.")},
    "message": {
        "type": ["string", "null"],
        "description": _("What was wrong or unusual: the field and the cause."),
    },
}
RESULT: JsonSchema = {
    "type": "object",
    "properties": _RESULT_PROPERTIES,
    "required": list(_RESULT_PROPERTIES),
    "additionalProperties": False,
}
