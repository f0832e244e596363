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
from screening.reading.headings import LONGEST, Headings
from screening.reading.near_misses import NearMisses
from screening.reading.stray_signs import StraySigns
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
    unknown: dict[str, Any] = {}
    if not row.keys() <= {"id", *questionnaire.answer_fields()}:
        row, unknown = _as_columns(form, row)
    nested = sorted(name for name in row if name != "id" and not _is_flat(row[name]))
    flat = {name: value for name, value in row.items() if name not in nested}
    checked = AnswerReader(form, list(flat), remembered_values=0).check(list(flat.values()))
    checked.errors.update(dict.fromkeys(nested, _("Give a number or a word.")))

    if unknown:
        # A misspelt key must not read as "don't know".
        near_misses = NearMisses(form)
        cells = _unnested(unknown)
        likely = [name for key, _text in cells if (name := near_misses.likely_field(key, row))]
        if meant := likely or questionnaire.missing_columns(set(row)):
            cause = _("Not a field of this form. Is it a misspelling of one of these: %s?")
            checked.errors[", ".join(unknown)] = cause % ", ".join(dict.fromkeys(meant))
        else:
            checked.queries[", ".join(unknown)] = _("Not a field of this form, so ignored.")
        strays = StraySigns(form, {})
        for key, text in cells:
            strays.query_cell(key, text, checked)

    given = row.get("id")
    if given is None or type(given) in (str, int):
        return given, checked
    checked.errors["id"] = _("Give text or a whole number.")
    return None, checked


def _as_columns(form: str, row: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The row with its keys read as a file's headings are, and what is unknown of it."""
    _limit_keys(len(row))
    names = dict(zip(row, Headings.of_form(form, ["id"])(list(row)), strict=True))
    known = _named([(name, row[key]) for key, name in names.items() if name])
    return known, {key: row[key] for key in sorted(row) if not names[key]}


def _unnested(unknown: dict[str, Any]) -> list[tuple[str, str]]:
    """Each key at any depth, since ODK and Kobo nest groups, with its value as a file's cell."""
    cells = []
    # Lists that grow, since the nesting may be deeper than Python lets a function recur.
    waiting = list(unknown.items())
    for key, value in waiting:
        _limit_keys(len(waiting))
        items = [value]
        for item in items:
            if isinstance(item, dict):
                group = key[-LONGEST // 2 :]
                waiting += [(f"{group}/{inner}", each) for inner, each in item.items()]
            elif isinstance(item, list):
                items += item
        cells.append((key, ";".join(item for item in items if isinstance(item, str))))
    return cells


def _limit_keys(count: int) -> None:
    if count > MOST_KEYS:
        raise HttpError(400, _("Send no more than %s keys.") % MOST_KEYS)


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
