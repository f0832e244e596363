"""The two jobs of an import: checking the file, and then storing its sound rows."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO, cast

from django.utils.translation import gettext as _

from modeling.tables import Limits, TableError, open_table
from screening import jobs
from screening.imports.plan import Plan
from screening.imports.rows import OTHER_HEADINGS, Row, columns_for
from screening.records import bulk, scope, services
from screening.records.models import Account, Site, StoredFile
from screening.records.permissions import Permission
from screening.records.services.screenings import scored
from screening.results.result import Advice
from screening.staff import spreadsheets
from screening.staff.tasks import PREVIEW

LIMITS = Limits(file_bytes=20_000_000, rows=100_000, columns=500, unpacked_bytes=200_000_000)
SHOWN_ROWS, SHOWN_PROBLEMS = 5, 50


@contextmanager
def planned(run: jobs.Run, upload: str, kind: str, site: int, dates: str) -> Iterator[Plan]:
    owner = cast(Account, run.job.owner)
    place = scope.sites_of(owner).filter(pk=site).first()
    if not (place and owner.can(Permission.IMPORT)):
        raise jobs.JobFailed(_("You no longer have access to these records."))
    expected = [*columns_for(kind), *OTHER_HEADINGS]
    try:
        with (
            jobs.open_file(StoredFile.objects.get(pk=upload, owner=owner)) as file,
            open_table(cast(BinaryIO, file), expected, LIMITS) as table,
        ):
            yield Plan(table, kind, place, dates)
    except TableError as error:
        raise jobs.JobFailed(str(error)) from error


def tally(counts: Counter[str], batch: list[Row]) -> None:
    for row in batch:
        counts["rows"] += 1
        counts["faulty" if row.errors else "new" if row.is_new else "known"] += 1
        counts["people"] += row.adds_person
        counts["screenings"] += row.screening is not None


def forms_of(batch: list[Row]) -> list[services.PaperForm]:
    return [services.PaperForm(row.screening, row.checked) for row in batch if row.screening]


class Preview:
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.first_rows: list[Row] = []
        self.errors: list[list[Any]] = []
        self.notes: list[list[Any]] = []

    def problems(self, run: jobs.Run, plan: Plan) -> Iterator[list[Any]]:
        for batch in plan.batches():
            tally(self.counts, batch)
            self.first_rows = [*self.first_rows, *(row for row in batch if row.is_new)][:SHOWN_ROWS]
            for row in batch:
                shown = self.errors if row.errors else self.notes
                for column, cause in (row.errors or row.notes).items():
                    problem = [row.number, column, row.cells.get(column, "")[:100], cause]
                    if len(shown) < SHOWN_PROBLEMS:
                        shown.append(problem)
                    yield [*problem, _("Yes") if row.errors else _("No")]
            run.progress(self.counts["rows"], 0)

    def as_json(self, plan: Plan) -> bytes:
        forms = [(plan.kind, row.checked) for row in self.first_rows if row.screening]
        advice = iter(
            dict(Advice.choices).get(each.advice or "", "") for each in scored(forms, plan.site.pk)
        )
        first_rows = [
            {
                "number": row.number,
                "name": row.person.name or row.reference,
                "age": row.checked.answers["age"],
                "day": str(row.day) if row.screening else "",
                "advice": str(next(advice)) if row.screening else "",
            }
            for row in self.first_rows
        ]
        shown = {"rows": first_rows, "errors": self.errors, "notes": self.notes}
        return json.dumps({**shown, "site": plan.site.name, "ignored": plan.ignored}).encode()


def check_file(run: jobs.Run, **upload: Any) -> dict[str, int]:
    """Stores no record. What it shows of people goes in files, which erasure reaches."""
    preview = Preview()
    headings = [_("Row"), _("Column"), _("Value"), _("Problem"), _("Left out")]
    with planned(run, **upload) as plan, run.output("problems.csv", spreadsheets.CSV) as file:
        spreadsheets.write_csv(file, headings, preview.problems(run, plan))
        if not preview.counts["rows"]:
            raise jobs.JobFailed(_("The file has no rows below its header."))
    with run.output(PREVIEW, "application/json") as file:
        file.write(preview.as_json(plan))
    return dict(preview.counts)


def store(batch: list[Row], site: Site, actor: Account) -> None:
    if new := [row for row in batch if row.is_new]:
        people = [row.person for row in new if row.adds_person]
        services.store_import(site=site, people=people, forms=forms_of(new), actor=actor)


def import_file(run: jobs.Run, rows: int, **upload: Any) -> dict[str, int]:
    counts: Counter[str] = Counter()
    with bulk.larger_cache(megabytes=40), planned(run, **upload) as plan:
        for batch in plan.batches():
            run.progress(counts["rows"], rows)
            store(batch, plan.site, cast(Account, run.job.owner))
            tally(counts, batch)
    return dict(counts)
