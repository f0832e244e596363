"""The job that writes an export."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from django.db.models import Count, QuerySet, TextChoices
from django.utils import translation
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from orjson import dumps

from questionnaires.models import VERSIONS, questionnaire_of
from screening.exports import fhir, fhir_referrals, tables
from screening.exports.columns import Layout, dictionary_headings
from screening.exports.paging import Record
from screening.exports.records import add_messages, record_batches
from screening.exports.referrals import TABLE, ReferralTable
from screening.exports.unidentified import Disguise
from screening.jobs import JobFailed, Run
from screening.records import scope
from screening.records.bulk import collecting_seldom, larger_cache
from screening.records.models import Screening
from screening.records.permissions import Permission
from screening.records.reports import screening_report
from screening.results.pdf import report_pdf
from screening.staff import spreadsheets
from screening.staff.due import todays
from screening.staff.selection import Selection, selected_for


class Format(TextChoices):
    XLSX = "xlsx", _("Excel workbook (XLSX)")
    CSV = "csv", _("CSV, for statistics programs")
    PDF = "pdf", _("A PDF for each screening, in a ZIP")
    FHIR = "fhir", _("FHIR R4 bundles, for a health record system")


MOST_SCREENINGS: dict[str, int] = {Format.XLSX: 1_000_000, Format.PDF: 2_000}


def refusal(kind: str, screenings: int) -> str:
    if not screenings:
        return gettext("No screening matches these filters.")
    if screenings > MOST_SCREENINGS.get(kind, screenings):
        return gettext(
            "This format takes up to %(most)s screenings at a time, and %(count)s match. "
            "Choose fewer dates or one site."
        ) % {"most": f"{MOST_SCREENINGS[kind]:,}", "count": f"{screenings:,}"}
    return ""


class Export:
    def __init__(self, run: Run, selection: Selection, identified: bool) -> None:
        screenings: QuerySet[Screening] = selection.matching
        self.run, self.screenings, self.identified = run, screenings, identified
        self.disguise = None if identified else Disguise()
        self.referrals = (
            [ReferralTable(selection.referrals, self.disguise, run)]
            if selection.referrals.exists()
            else []
        )
        sizes = dict(screenings.values_list("form").annotate(n=Count("*")).order_by("form"))
        self.layouts = [Layout(form, identified=identified) for form in sizes]
        sites, chosen = scope.sites_of(selection.user), selection.choices.get("site")
        self.stamp = run.job.stamp(max(todays(sites.filter(pk=chosen) if chosen else sites)))
        self.done, self.total = 0, sum(sizes.values())

    def name(self, what: str, extension: str) -> str:
        kind = "identified" if self.identified else "unidentified"
        return f"memorycheck-{what}-{kind}-{self.stamp}.{extension}"

    def advance(self, screenings: int) -> None:
        self.done += screenings
        self.run.progress(self.done, max(self.done, self.total))

    def records(self, form: str) -> Iterator[Record]:
        of_form = self.screenings.filter(form=form)
        for batch in record_batches(of_form, self.disguise, self.advance, self.run.holds):
            if self.identified:  # A message may quote an exact age.
                add_messages(form, batch)
            yield from batch

    def dictionary(self) -> tables.Table:
        described: list[Layout | ReferralTable] = [*self.layouts, *self.referrals]
        entries, headings = (e for d in described for e in d.dictionary()), dictionary_headings()
        rows = (dict(zip(headings, entry, strict=True)) for entry in entries)
        return tables.Table("dictionary", headings, headings, rows, widths=[10, 22, 80, 80])

    def all_tables(self) -> list[tables.Table]:
        return [
            *(layout.table(self.records(layout.form)) for layout in self.layouts),
            *(referrals.table() for referrals in self.referrals),
            self.dictionary(),
        ]

    def csv(self) -> None:
        for table in self.all_tables():
            with self.run.output(self.name(table.name, "csv"), spreadsheets.CSV) as file:
                tables.write_csv(file, table)

    def xlsx(self) -> None:
        with self.run.output(self.name("screenings", "xlsx"), spreadsheets.XLSX) as file:
            tables.write_workbook(file, self.all_tables())

    @contextmanager
    def archive(self, what: str) -> Iterator[zipfile.ZipFile]:
        with (
            self.run.output(self.name(what, "zip"), "application/zip") as file,
            zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zipped,
        ):
            yield zipped

    def pdf(self) -> None:
        ids = list(self.screenings.order_by("taken_on").values_list("pk", flat=True))
        with self.archive("reports") as zipped:
            for pk in ids:
                if screening := self.screenings.select_related("person").filter(pk=pk).first():
                    self.run.holds([screening.person_id])
                    name = f"{screening.taken_on}-{screening.form}-{pk}.pdf"
                    zipped.writestr(name, report_pdf(screening_report(screening)))
                self.advance(1)

    def fhir(self) -> None:
        with self.archive("fhir") as zipped, translation.override("en"):
            for name, resources in self.bundles():
                zipped.writestr(f"{name}.json", dumps(fhir.transaction(resources)))

    def bundles(self) -> Iterator[tuple[str, list[dict[str, Any]]]]:
        slugs = [layout.form for layout in self.layouts]
        forms = {
            model: fhir.Form(s, number) for s in slugs for number, model in VERSIONS[s].items()
        }
        yield "questionnaires", [form.questionnaire() for form in forms.values()]

        def resources(visit: fhir.Visit) -> list[fhir.Resource]:
            return forms[questionnaire_of(visit.form, visit.form_version)].resources(visit)

        for slug in slugs:
            yield from numbered(slug, (resources(as_visit(slug, r)) for r in self.records(slug)))
        for table in self.referrals:
            diagnosed = fhir_referrals.ever_diagnosed(table.referrals)
            groups = (list(fhir_referrals.resources(r, diagnosed)) for r in table.records())
            yield from numbered(TABLE, groups)


def numbered(
    name: str, groups: Iterator[list[fhir.Resource]]
) -> Iterator[tuple[str, list[fhir.Resource]]]:
    for number, bundle in enumerate(fhir.in_bundles(groups), 1):
        yield f"{name}-{number:05}", bundle


def as_visit(form: str, record: Record) -> fhir.Visit:
    return fhir.Visit(
        id=UUID(record["id"]),
        subject=fhir.Subject.of(record),
        form=form,
        form_version=record["form_version"],
        date=str(record.get("taken_on") or record["taken_month"]),
        is_corrected=record["revision"] > 1,
        answers=record["answers"],
        result=record["result"],
    )


def write_export(run: Run, choices: dict[str, str], kind: str, identified: bool) -> dict[str, int]:
    export = Export(run, selected_for(run, choices, Permission.EXPORT), identified)
    if cause := refusal(kind, export.total):
        raise JobFailed(cause)
    export.advance(0)
    run.holds([])
    writers = {"csv": export.csv, "xlsx": export.xlsx, "pdf": export.pdf, "fhir": export.fhir}
    with larger_cache(megabytes=40), collecting_seldom():
        writers[kind]()
    return {"screenings": export.done}
