"""From a request's body to its result."""

import json
from typing import Any

from django.http import HttpRequest
from django.utils.translation import gettext as _
from ninja.errors import HttpError

from modeling.tables import column_name
from questionnaires.models import QUESTIONNAIRES
from questionnaires.validation import Checked
from screening.instruments.assess import assess
from screening.reading.answers import AnswerReader
from screening.reading.headings import Headings
from screening.reading.near_misses import NearMisses
from screening.records.model_versions import active_model
from screening.results.result import Result

MAX_BYTES = 65_536
MOST_KEYS = 500


def read_row(request: HttpRequest) -> dict[str, Any]:
    """The JSON object in the body, with its keys spelt as a file's column names would be."""
    body = request.read(MAX_BYTES + 1)
    if len(body) > MAX_BYTES:
        raise HttpError(413, _("The request is larger than %s bytes.") % MAX_BYTES)
    try:
        row = json.loads(body, object_pairs_hook=_named, parse_constant=_refuse)
    except (ValueError, RecursionError):
        row = None
    if not isinstance(row, dict):
        raise HttpError(400, _("Send one row as a JSON object."))
    return row


def result_of(form: str, row: dict[str, Any]) -> tuple[str | int | None, Result]:
    """The caller's id, and the result."""
    given_id, checked = check_row(form, row)
    return given_id, assess(form, checked, active_model(form))


def check_row(form: str, row: dict[str, Any]) -> tuple[str | int | None, Checked]:
    """The caller's id, and the checked answers."""
    questionnaire = QUESTIONNAIRES[form]
    unknown: list[str] = []
    if not row.keys() <= {"id", *questionnaire.answer_fields()}:
        row, unknown = _as_columns(form, row)
    nested = sorted(name for name in row if name != "id" and not _is_flat(row[name]))
    flat = {name: value for name, value in row.items() if name not in nested}
    checked = AnswerReader(form, list(flat), remembered_values=0).check(list(flat.values()))
    checked.errors.update(dict.fromkeys(nested, _("Give a number or a word.")))

    if unknown:
        # A misspelt key must not read as "don't know".
        near_misses = NearMisses(form)
        likely = [name for key in unknown if (name := near_misses.likely_field(key, row))]
        if meant := likely or questionnaire.missing_columns(set(row)):
            cause = _("Not a field of this form. Is it a misspelling of one of these: %s?")
            checked.errors[", ".join(unknown)] = cause % ", ".join(dict.fromkeys(meant))
        else:
            checked.queries[", ".join(unknown)] = _("Not a field of this form, so ignored.")

    given = row.get("id")
    if given is None or type(given) in (str, int):
        return given, checked
    checked.errors["id"] = _("Give text or a whole number.")
    return None, checked


def _as_columns(form: str, row: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """The row with its keys read as a file's headings are, and the keys that are unknown."""
    if len(row) > MOST_KEYS:
        raise HttpError(400, _("Send no more than %s keys.") % MOST_KEYS)
    names = dict(zip(row, Headings.of_form(form, ["id"])(list(row)), strict=True))
    known = _named([(name, row[key]) for key, name in names.items() if name])
    return known, sorted(key for key, name in names.items() if not name)


def _named(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    named: dict[str, Any] = {}
    for key, value in pairs:
        if (name := column_name(key)) in named:
            raise HttpError(400, _("%s: given twice.") % name)
        named[name] = value
    return named


def _refuse(constant: str) -> None:
    raise ValueError(f"{constant} is not JSON")


def _is_flat(value: object) -> bool:
    items = value if isinstance(value, list) else [value]
    return not any(isinstance(item, list | dict) for item in items)
