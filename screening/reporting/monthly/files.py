"""The job that saves a month's report as a PDF and a workbook."""

from datetime import date

from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from screening.jobs import Run
from screening.records import scope
from screening.records.permissions import Permission, Reach
from screening.reporting.fictional import FICTIONAL, is_demo
from screening.reporting.monthly.table import INDICATORS, NO_SITE, Table
from screening.results.pdf import html_to_pdf
from screening.staff import spreadsheets
from screening.staff.selection import month_end, selected_for


def write_report(run: Run, month: str, site: str) -> None:
    first, today = date.fromisoformat(month), timezone.localdate()
    dates = {"date_from": str(first), "date_to": str(month_end(first))}
    selection = selected_for(run, {**dates, "site": site}, Permission.VIEW_REPORTS)
    run.holds([])
    sites = scope.sites_of(selection.user).filter(**({"pk": site} if site else {}))
    is_everywhere = selection.user.reach is Reach.EVERYONE and not site
    names = dict(sites.values_list("pk", "name"))
    table = Table(selection, names | ({NO_SITE: _("No site")} if is_everywhere else {}))
    facts = [
        (_("Month"), date_format(first, "F Y")),
        (_("Sites"), _("All sites") if is_everywhere else ", ".join(names.values())),
        (_("Made on"), date_format(today, "j F Y")),
    ]
    if is_demo():
        facts.append((_("Note"), str(FICTIONAL)))
    definitions = [(str(each.label), str(each.definition)) for each in INDICATORS]
    name = f"memorycheck-report-{first:%Y-%m}-made-{today}"

    context = {"table": table, "facts": facts, "definitions": definitions}
    html = render_to_string(
        "review/data/monthly_pdf.html", {**context, "language": translation.get_language()}
    )
    with run.output(f"{name}.pdf", "application/pdf") as file:
        file.write(html_to_pdf(html))

    headings = [_("By"), _("Group"), *(label for label, _definition in definitions)]
    rows = [[title, *row] for title, section in table.sections for row in section]
    about = [*facts, *definitions, *((_("Note"), note) for note in table.notes())]
    with run.output(f"{name}.xlsx", spreadsheets.XLSX) as file, spreadsheets.workbook(file) as book:
        book.add_sheet(f"{first:%Y-%m}", headings, rows, [10, 28])
        book.add_sheet("definitions", ["MemoryCheck", _("Monthly report")], about, [28, 140])
