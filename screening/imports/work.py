"""The jobs of an import: checking the file, storing its sound rows, and undoing that."""

import json
from collections import Counter
from collections.abc import Generator, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import chain, islice
from typing import Any, BinaryIO, NamedTuple, cast
from uuid import UUID

from django.utils.translation import gettext as _

from modeling.tables import Limits, Table, TableError, open_table
from screening import jobs
from screening.imports import columns
from screening.imports.choices import Choices
from screening.imports.plan import Plan
from screening.imports.preview import SAMPLED_ROWS, Preview, columns_of, tally
from screening.imports.rows import Row
from screening.imports.storing import Unsaved, store_all
from screening.records import bulk, scope, services
from screening.records.models import Account, ImportBatch, Job, Site, StoredFile
from screening.records.permissions import Permission
from screening.staff import spreadsheets
from screening.staff.tasks import PREVIEW

LIMITS = Limits(file_bytes=20_000_000, rows=100_000, columns=500, unpacked_bytes=200_000_000)


class Upload(NamedTuple):
    """The arguments of a check, and of its import. `upload` and `choices` are stored files."""

    upload: str
    kind: str
    site: int
    dates: str
    choices: str = ""


def site_for(run: jobs.Run, site_id: int) -> Site:
    owner = cast(Account, run.job.owner)
    site = scope.sites_of(owner).filter(pk=site_id).first()
    if not (site and owner.can(Permission.IMPORT)):
        raise jobs.JobFailed(_("You no longer have access to these records."))
    return site


@contextmanager
def opened(run: jobs.Run, upload: Upload) -> Iterator[tuple[Table, Site, Choices]]:
    owner, site = cast(Account, run.job.owner), site_for(run, upload.site)
    choices = Choices.load(upload.choices, owner) if upload.choices else Choices()
    headings = columns.headings_for(upload.kind, choices.columns)
    try:
        with (
            jobs.open_file(StoredFile.objects.get(pk=upload.upload, owner=owner)) as file,
            open_table(cast(BinaryIO, file), headings, LIMITS, may_repeat=True) as table,
        ):
            yield table, site, choices
    except TableError as error:
        raise jobs.JobFailed(error.translated(_)) from error


def problems(run: jobs.Run, preview: Preview) -> Iterator[list[Any]]:
    for batch in preview.plan.batches():
        yield from preview.problems(batch)
        run.progress(preview.counts["rows"], 0)


@bulk.collecting_seldom()
def check_file(run: jobs.Run, **arguments: Any) -> dict[str, int]:
    """Stores no record. What it shows of people goes in files, which erasure reaches."""
    upload, counts = Upload(**arguments), {}
    with opened(run, upload) as (table, site, choices):
        top = list(islice(table.rows, SAMPLED_ROWS))
        if not top:
            raise jobs.JobFailed(_("The file has no rows below its header."))
        doubtful = columns.doubtful(upload.kind, table, choices.ignored)
        shown = {
            "site": site.name,
            "columns": columns_of(table, [cells for _number, cells in top], doubtful),
            "sheets": list(table.sheets) if len(table.sheets) > 1 else [],
            "left_out": [sheet.name for sheet in table.left_out],
            "obstacles": list(columns.obstacles(upload.kind, table, choices.ignored)),
        }
        if not shown["obstacles"]:
            whole = replace(table, rows=chain(top, table.rows))
            preview = Preview(Plan(whole, upload.kind, site, upload.dates, choices), choices)
            headings = [_("Row"), _("Column"), _("Value"), _("Problem"), _("Left out")]
            with run.output("problems.csv", spreadsheets.CSV) as file:
                spreadsheets.write_csv(file, headings, problems(run, preview))
            shown, counts = shown | preview.as_json(), dict(preview.counts)
    with run.output(PREVIEW, "application/json") as file:
        file.write(json.dumps(shown).encode())
    return counts


def as_imported(row: Row, plan: Plan) -> services.ImportedRow:
    pk, paper = cast(UUID, row.person_id), None
    if row.adds_screening:
        paper = {
            "id": plan.new_screening_id(row),
            "worker_id": row.entry.worker_id or plan.register.people[pk].worker_id,
            "taken_on": row.day,
            "language": row.language,
        }
    details = row.entry._asdict() if row.adds_person else None
    aliases = [(alias, bool(row.reference)) for alias in row.aliases]
    return services.ImportedRow(pk, details, row.fills, aliases, row.apart_from, paper, row.checked)


def unsaved_batches(run: jobs.Run, upload: Upload, counts: Counter[str]) -> Generator[Unsaved]:
    with opened(run, upload) as (table, site, choices):
        for obstacle in columns.obstacles(upload.kind, table, choices.ignored):
            raise jobs.JobFailed(obstacle)
        plan = Plan(table, upload.kind, site, upload.dates, choices)
        for batch in plan.batches():
            run.progress(counts["rows"], run.job.total)
            tally(counts, batch)
            if rows := [as_imported(row, plan) for row in batch if row.is_new]:
                about = {"job_id": run.job.pk, "kind": plan.kind, "author": run.job.owner}
                yield Unsaved(ImportBatch(site=site, **about), rows)


def rows_left_out(counts: Mapping[str, int]) -> int:
    return counts.get("faulty", 0) + counts.get("waiting", 0)


def require_turn(run: jobs.Run, site_id: int) -> None:
    """Two at once could not see each other's people, and might give one number to two of them."""
    unfinished = Job.objects.filter(name=Job.Name.IMPORT, state__in=Job.UNFINISHED)
    if unfinished.filter(arguments__site=site_id, created_at__lt=run.job.created_at).exists():
        raise jobs.JobFailed(
            _("Another import is adding to this site. Upload the file again when it has finished.")
        )


@bulk.collecting_seldom()
def import_file(run: jobs.Run, rows: int, left_out: int = 0, **arguments: Any) -> dict[str, int]:
    """`rows` and `left_out` are as its preview showed them."""
    upload, counts = Upload(**arguments), Counter[str]()
    require_turn(run, upload.site)
    run.progress(0, rows)
    with closing(unsaved_batches(run, upload, counts)) as batches:
        store_all(batches, rows, go_on=lambda: run.progress(counts["rows"], rows))
    # Such as a row with an urgent sign, whose look-alike a phone has since registered.
    if (unseen := rows_left_out(counts) - left_out) > 0:
        raise jobs.JobFailed(
            _("Records changed after the preview, so more rows were left out than it showed: %s.")
            % unseen
        )
    return dict(counts)


def undo(run: jobs.Run, job: str, site: int) -> dict[str, int]:
    batches = ImportBatch.objects.filter(job_id=job, site=site_for(run, site))
    ids, kept = list(batches.order_by("-pk").values_list("pk", flat=True)), Counter[str]()
    for done, pk in enumerate(ids):
        run.progress(done, len(ids))
        kept.update(services.undo_import(batch_id=pk, actor=cast(Account, run.job.owner)))
    return {"people": kept["registered"], "screenings": kept["screened"]}
