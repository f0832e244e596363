"""The pages of a background job: its progress, its cancelling and its files."""

from collections.abc import Callable
from http import HTTPStatus
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from screening.exports.files import write_export
from screening.imports import work
from screening.records import audit, jobs
from screening.records.jobs.queue import path_of
from screening.records.models import Job, StoredFile
from screening.reporting.monthly.files import write_report
from screening.review.access import StaffRequest, reviewers_only

LISTED = 10
# Each job's title, and the page that starts another.
KINDS = {
    path_of(write_export): (_("Export"), "data:exports"),
    path_of(write_report): (_("Monthly report"), "data:dashboard"),
    path_of(work.check_file): (_("Check before importing"), "data:imports"),
    path_of(work.import_file): (_("Import"), "data:imports"),
}


def jobs_of(request: StaffRequest) -> QuerySet[Job]:
    return Job.objects.filter(owner=request.user, function__in=KINDS)


def files_of(request: StaffRequest) -> QuerySet[StoredFile]:
    done = jobs_of(request).filter(state=Job.State.DONE)
    return StoredFile.objects.filter(job__in=done, expires_at__gt=timezone.now())


def start(
    request: StaffRequest, function: Callable[..., Any], action: str, **arguments: Any
) -> HttpResponse:
    job = jobs.enqueue(function, owner=request.user, **arguments)
    audit.log(request.user, action, job.pk)
    return redirect("data:task", job.pk)


def recent(request: StaffRequest, *functions: Callable[..., Any]) -> list[tuple[Any, Job]]:
    own = jobs_of(request).filter(function__in=map(path_of, functions))
    return [(KINDS[job.function][0], job) for job in own.order_by("-created_at")[:LISTED]]


@reviewers_only
def task(request: StaffRequest, pk: UUID) -> HttpResponse:
    job = get_object_or_404(jobs_of(request), pk=pk)
    title, start_again = KINDS[job.function]
    files = files_of(request).filter(job=job).order_by("expires_at")
    context = {
        "job": job,
        "title": title,
        "start_again": start_again,
        "files": files.exclude(name=work.PREVIEW),
        "is_import": job.function == path_of(work.import_file),
        "preview": work.read_preview(files),
    }
    # 202 tells the page's script to ask again, and keeps its asking out of the audit trail.
    status = HTTPStatus.OK if job.is_finished else HTTPStatus.ACCEPTED
    return render(request, "review/data/task.html", context, status=status)


@reviewers_only
@require_POST
def cancel(request: StaffRequest, pk: UUID) -> HttpResponse:
    jobs.cancel(get_object_or_404(jobs_of(request), pk=pk))
    audit.log(request.user, "cancel task", pk)
    return redirect("data:task", pk)


@reviewers_only
def download(request: StaffRequest, pk: UUID, file_id: UUID) -> HttpResponseBase:
    job = get_object_or_404(jobs_of(request), pk=pk)
    stored = files_of(request).filter(job=job, pk=file_id).first()
    return jobs.file_response(stored) if stored else redirect("data:task", pk)
