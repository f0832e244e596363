"""Empty files to fill in: a CSV's header, or a workbook with the questions and their lists."""

import io
from collections.abc import Iterator
from typing import Any, NamedTuple

from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from questionnaires import fields
from screening.imports import columns
from screening.imports.forms import KINDS
from screening.records import scope
from screening.records.models import Account, Person, Site
from screening.records.permissions import Permission
from screening.staff import spreadsheets
from screening.staff.access import StaffRequest, requires

PREPARED_ROWS = 2000
# Excel's limit on the text that it shows beside a chosen cell.
LONGEST_PROMPT = 255


class Column(NamedTuple):
    name: str
    question: str
    hint: str = ""
    options: list[str] = []
    # Whether a cell may hold something that is not in the list.
    is_open: bool = True


def options_of(field: fields.Answer) -> list[str]:
    if isinstance(field, fields.Signs):
        return [*(str(label) for _code, label in field.options), _("None of these")]
    if isinstance(field, fields.Choice) and any(
        isinstance(code, int) for code in dict(field.options)
    ):
        return [f"{code} - {label}" for code, label in field.options]
    return [str(label) for _code, label in field.options]


def columns_of(kind: str, site: Site | None) -> Iterator[Column]:
    a_date = _("Such as 2026-06-25, or 25 June 2026.")
    hints = {
        "household": _("Such as a husband's or father's name. It tells two of one name apart."),
        "person_id": _("Their number in your own register, if it has numbers."),
        "birth_date": " ".join([a_date, _("A year alone will do. Or give the age.")]),
        "taken_on": a_date,
    }
    lists = {"consent": list(map(str, Person.Consent.labels))}
    if site:
        workers = site.account_set.filter(role=Account.Role.WORKER, is_active=True)
        lists["village"] = list(site.village_set.values_list("name", flat=True))
        lists["worker"] = sorted(workers.values_list("username", flat=True))
    for name, labels in columns.person_labels(kind).items():
        if name not in ("site", "review_state", *columns.SURNAMES):
            yield Column(name, str(labels[0]), hints.get(name, ""), lists.get(name, []))
    for name, field in columns.answer_fields(kind).items():
        hint = str(field.help_text)
        if isinstance(field, fields.Signs):
            hint = _("Pick one, or type several with a semicolon between.")
        is_open = not isinstance(field, fields.Choice)
        yield Column(name, str(field.verbose_name), hint, options_of(field), is_open)


def write_workbook(file: io.BytesIO, described: list[Column]) -> None:
    import xlsxwriter

    options = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with xlsxwriter.Workbook(file, options) as book:
        sheet, guide = book.add_worksheet("Register"), book.add_worksheet("Guide")
        wrapped = {"text_wrap": True, "valign": "top"}
        bold, plain = book.add_format(wrapped | {"bold": True}), book.add_format(wrapped)
        as_text = book.add_format({"num_format": "@"})
        sheet.freeze_panes(2, 1)
        sheet.set_row(0, 110)
        guide.set_column(0, 0, 22, plain)
        guide.set_column(1, 2, 60, plain)
        line = 0
        for place, column in enumerate(described):
            # As text, a phone number keeps its noughts and its plus.
            sheet.set_column(
                place,
                place,
                24,
                as_text if column.name in ("phone", "person_id", "outside_id") else None,
            )
            sheet.write_column(0, place, [column.question], bold)
            sheet.write_column(1, place, [column.name], plain)
            guide.write_row(line, 0, [column.name, column.question], bold)
            guide.write_column(line, 2, [column.hint, *column.options], plain)
            rule: dict[str, Any] = {
                "validate": "any",
                "input_message": column.hint[:LONGEST_PROMPT],
            }
            if column.options:
                source = f"=Guide!$C${line + 2}:$C${line + 1 + len(column.options)}"
                rule |= {"validate": "list", "source": source, "show_error": not column.is_open}
            if column.options or column.hint:
                sheet.data_validation(2, place, PREPARED_ROWS, place, rule)
            line += 1 + len(column.options)


@requires(Permission.IMPORT)
def template(request: StaffRequest) -> HttpResponse:
    kind, is_workbook = request.GET.get("kind", columns.PEOPLE), request.GET.get("format") == "xlsx"
    if kind not in dict(KINDS):
        raise Http404
    sites = {str(site.pk): site for site in scope.sites_of(request.user)}
    described = list(columns_of(kind, sites.get(request.GET.get("site", ""))))
    file = io.BytesIO()
    if is_workbook:
        write_workbook(file, described)
    else:
        spreadsheets.write_csv(file, [column.name for column in described], [])
    name = f"memorycheck-{kind}-template.{'xlsx' if is_workbook else 'csv'}"
    content_type = spreadsheets.XLSX if is_workbook else spreadsheets.CSV
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(file.getvalue(), content_type, headers=headers)
