"""The pages of a background job: its progress, its cancelling and its files."""

import json
from collections.abc import Callable
from http import HTTPStatus
from typing import Any, NamedTuple
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpResponse, HttpResponseNotAllowed
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.module_loading import import_string

from screening import jobs
from screening.records import audit
from screening.records.actions import Action
from screening.records.models import Job, StoredFile
from screening.records.permissions import Permission
from screening.staff.access import StaffRequest

LISTED = 10
# A job's file of this name is shown on its page, and is no download.
PREVIEW = "preview.json"


class Task(NamedTuple):
    """A job that staff start."""

    permission: Permission
    # The page that starts another.
    page: str
    # The path of a view of its own, for when it has ended.
    ending: str = ""


TASKS: dict[str, Task] = {
    Job.Name.EXPORT: Task(Permission.EXPORT, "data:exports"),
    Job.Name.MONTHLY_REPORT: Task(Permission.VIEW_REPORTS, "data:monthly_report"),
    Job.Name.CALIBRATE: Task(Permission.MANAGE_MODELS, "data:accuracy_sites"),
    **dict.fromkeys(
        (Job.Name.CHECK_IMPORT, Job.Name.IMPORT, Job.Name.UNDO_IMPORT),
        Task(Permission.IMPORT, "data:imports", "screening.imports.page.ending"),
    ),
}


def jobs_of(request: StaffRequest) -> QuerySet[Job]:
    allowed = [name for name, task in TASKS.items() if request.user.can(task.permission)]
    if not allowed:
        raise PermissionDenied
    return Job.objects.filter(owner=request.user, name__in=allowed)


def files_of(request: StaffRequest) -> QuerySet[StoredFile]:
    done = jobs_of(request).filter(state=Job.State.DONE)
    return StoredFile.objects.filter(job__in=done, expires_at__gt=timezone.now())


def start(
    request: StaffRequest, name: str, action: Action, /, *, detail: str = "", **arguments: Any
) -> HttpResponse:
    job = jobs.enqueue(name, owner=request.user, **arguments)
    audit.log(request.user, action, job, detail=detail)
    return redirect("data:task", job.pk)


def recent(
    request: StaffRequest, name: str, describe: Callable[[Job], list[Any]]
) -> list[tuple[str, Job]]:
    """Each with what was asked of it, in words."""
    own = jobs_of(request).filter(name=name).order_by("-created_at")[:LISTED]
    return [(", ".join(str(part) for part in describe(job) if part), job) for job in own]


def read_preview(files: QuerySet[StoredFile]) -> dict[str, Any] | None:
    stored = files.filter(name=PREVIEW).first()
    if not stored:
        return None
    with jobs.open_file(stored) as file:
        return json.load(file)


def task(request: StaffRequest, pk: UUID) -> HttpResponse:
    job = get_object_or_404(jobs_of(request), pk=pk)
    if job.is_finished and TASKS[job.name].ending:
        return import_string(TASKS[job.name].ending)(request, job)
    context: dict[str, Any] = {"job": job, "title": Job.Name(job.name).label}
    if not job.is_finished:
        # 202 tells the page's script to ask again, and keeps its asking out of the audit trail.
        return render(request, "review/data/task.html", context, status=HTTPStatus.ACCEPTED)
    files = files_of(request).filter(job=job).order_by("expires_at")
    context |= {
        "start_again": TASKS[job.name].page,
        "files": files.exclude(name=PREVIEW),
        "is_calibration": job.name == Job.Name.CALIBRATE,
        "preview": read_preview(files),
    }
    return render(request, "review/data/task.html", context)


def cancel(request: StaffRequest, pk: UUID) -> HttpResponse:
    job = get_object_or_404(jobs_of(request), pk=pk)
    if request.method != "POST":
        return HttpResponseNotAllowed(["POST"])
    jobs.cancel(job)
    audit.log(request.user, Action.CANCEL_TASK, pk)
    return redirect("data:task", pk)


def download(request: StaffRequest, pk: UUID, file_id: UUID) -> HttpResponseBase:
    job = get_object_or_404(jobs_of(request), pk=pk)
    stored = files_of(request).filter(job=job, pk=file_id).first()
    return jobs.file_response(stored) if stored else redirect("data:task", pk)
