"""The job that saves a month's report: a PDF, a workbook and, if it is exact, DHIS2's files."""

import json
from datetime import date
from typing import IO, Any

from django.template.loader import render_to_string
from django.utils import translation
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from screening.jobs import Run
from screening.records.permissions import Permission
from screening.reporting import indicators
from screening.reporting.counting import Indicator, Share, Tally
from screening.reporting.fictional import FICTIONAL, is_demo
from screening.reporting.monthly import dhis2
from screening.reporting.monthly.attention import concerns
from screening.reporting.monthly.page import Version
from screening.reporting.monthly.report import INDICATORS, TITLES, Cell, PublishedReport, Report
from screening.results.pdf import html_to_pdf
from screening.staff import spreadsheets
from screening.staff.selection import selected_for

# As many as a page holds. The workbook has them all.
PRINTED_BY_GROUP: list[Indicator] = [
    *(indicators.REGISTERED, indicators.COVERAGE, indicators.SCREENED, indicators.ADVISED),
    *(indicators.REFERRED, indicators.COMPLETION, indicators.DAYS_TO_FINDING),
    *(indicators.DEMENTIA, indicators.IN_CARE, indicators.CARE_VISITS, indicators.OVERDUE),
]


def facts_of(report: Report) -> list[tuple[str, str]]:
    sites = ", ".join(site.name for site in report.sites)
    facts = [
        (_("Month"), date_format(report.first, "F Y")),
        (_("Sites"), _("All sites") if report.is_everywhere else sites),
        (_("Made on"), date_format(report.made_on, "j F Y")),
        (_("Note"), report.caution()),
    ]
    if is_demo():
        facts.append((_("Note"), str(FICTIONAL)))
    return facts


def month_and_year(report: Report, indicator: Indicator, *group: Any) -> tuple[str, str]:
    year = report.written(indicator, report.year, *group) if indicator.listed.is_event else ""
    return report.written(indicator, report.month, *group), year


def printed_table(report: Report, by: str) -> dict[str, Any]:
    columns = [each for each in PRINTED_BY_GROUP if each.can_split(by)]
    rows = [
        (name, [month_and_year(report, each, by, group) for each in columns])
        for group, name in report.groups[by].items()
    ]
    return {"title": TITLES[by], "columns": columns, "rows": rows}


def as_pdf(report: Report) -> bytes:
    context = {
        "language": translation.get_language(),
        "facts": facts_of(report),
        "concerns": concerns(report),
        "totals": [(each, *month_and_year(report, each)) for each in indicators.MONTHLY],
        "tables": [
            printed_table(report, by) for by, names in report.groups.items() if by and names
        ],
        "notes": report.notes(),
        "defined": indicators.NEED_ATTENTION,
    }
    return html_to_pdf(render_to_string("review/data/monthly_pdf.html", context))


def sheet_rows(report: Report, period: Tally) -> list[list[Cell]]:
    def cell(indicator: Indicator, by: str, group: Any) -> Cell:
        figure = report.cell(indicator, period, by, group)
        return round(figure, 1) if isinstance(figure, float) else figure

    return [
        [str(TITLES[by]), str(name), *(cell(each, by, group) for each in INDICATORS)]
        for by, names in report.groups.items()
        for group, name in names.items()
    ]


def write_workbook(file: IO[bytes], report: Report) -> None:
    labels = [f"{i.label} (%)" if isinstance(i, Share) else str(i.label) for i in INDICATORS]
    about = [
        *facts_of(report),
        *((str(each.label), str(each.definition)) for each in INDICATORS),
        *((_("Note"), note) for note in report.notes()),
    ]
    month = f"{report.first:%Y-%m}"
    periods = {month: report.month, f"{report.first.year}-01..{month}": report.year}
    with spreadsheets.workbook(file) as book:
        for title, period in periods.items():
            rows = sheet_rows(report, period)
            book.add_sheet(title, [_("By"), _("Group"), *labels], rows, [14, 28])
        book.add_sheet("attention", [_("What needs attention")] + [""] * 2, concerns(report), [60])
        book.add_sheet("definitions", ["MemoryCheck", _("Monthly report")], about, [28, 140])


def write_report(run: Run, month: str, site: str, version: str = Version.PUBLISHED) -> None:
    user = selected_for(run, {"site": site}, Permission.VIEW_REPORTS).user
    run.holds([])
    kind = Report if version == Version.EXACT else PublishedReport
    report = kind(user, date.fromisoformat(month), site)
    name = f"memorycheck-report-{report.first:%Y-%m}-{version}-made-{run.job.stamp(report.made_on)}"
    with run.output(f"{name}.pdf", "application/pdf") as file:
        file.write(as_pdf(report))
    with run.output(f"{name}.xlsx", spreadsheets.XLSX) as file:
        write_workbook(file, report)
    if report.is_exact:
        documents = {"values": dhis2.data_value_set(report), "metadata": dhis2.metadata()}
        for what, document in documents.items():
            with run.output(f"{name}-dhis2-{what}.json", "application/json") as file:
                file.write(json.dumps(document, indent=2).encode())
