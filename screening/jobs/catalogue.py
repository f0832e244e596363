"""The function behind each job's name. Rows hold the name, so a function is free to move."""

from collections.abc import Callable
from typing import Any

from django.utils.module_loading import import_string

from screening.records.models import Job

FUNCTIONS: dict[str, str] = {
    Job.Name.EXPORT: "screening.exports.files.write_export",
    Job.Name.MONTHLY_REPORT: "screening.reporting.monthly.files.write_report",
    Job.Name.CHECK_IMPORT: "screening.imports.work.check_file",
    Job.Name.IMPORT: "screening.imports.work.import_file",
    Job.Name.CALIBRATE: "screening.accuracy.calibrating.calibrate_site",
    Job.Name.UNDO_IMPORT: "screening.imports.work.undo",
    Job.Name.TIDY: "screening.operations.chores.tidy",
    Job.Name.SCRUB: "screening.operations.scrubbing.scrub",
}


def function_of(job: Job) -> Callable[..., Any]:
    return import_string(FUNCTIONS[job.name])
