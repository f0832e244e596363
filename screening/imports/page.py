"""Uploading a file, answering its preview, importing it, and undoing that."""

from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Max, Min, Q, QuerySet, Sum
from django.db.models.aggregates import Count
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from screening import jobs
from screening.imports.choices import Choices
from screening.imports.forms import KINDS, PreviewForm, UploadForm
from screening.imports.work import Upload, rows_left_out
from screening.records import audit, scope
from screening.records.actions import Action
from screening.records.models import ImportBatch, Job, Site, StoredFile, Village
from screening.records.permissions import Permission
from screening.staff import tasks
from screening.staff.access import StaffRequest, requires

LISTED = 20


def batches_of(request: StaffRequest) -> QuerySet[ImportBatch]:
    return ImportBatch.objects.filter(site__in=scope.sites_of(request.user))


def totals(batches: QuerySet[ImportBatch]) -> list[dict[str, Any]]:
    """What each import stored, the latest first. It outlasts the import's job and file."""
    sums = {f"{name}_count": Sum(name) for name in ("people", "screenings", "filled", "kept")}
    imports = batches.values("job_id", "site", "site__name", "kind", "author__username").annotate(
        **sums, at=Min("created_at"), last=Max("pk"), standing=Count("pk", Q(is_undone=False))
    )
    titles = dict(KINDS)
    return [
        each | {"title": titles.get(each["kind"])} for each in imports.order_by("-last")[:LISTED]
    ]


def recent(request: StaffRequest) -> list[tuple[str, Job]]:
    """The latest task of each upload, under its file's name while the file is kept."""
    own = tasks.jobs_of(request).filter(name__in=[Job.Name.CHECK_IMPORT, Job.Name.IMPORT])
    latest: dict[str, Job] = {}
    for job in own.order_by("-created_at")[: 5 * tasks.LISTED]:
        latest.setdefault(job.arguments["upload"], job)
    names = {
        str(pk): name
        for pk, name in StoredFile.objects.filter(pk__in=latest).values_list("pk", "name")
    }
    titles = dict(KINDS)
    return [
        (
            f"{Job.Name(job.name).label}: {names.get(upload) or titles.get(job.arguments['kind'])}",
            job,
        )
        for upload, job in list(latest.items())[: tasks.LISTED]
    ]


def start_check(request: StaffRequest, upload: Upload, choices: Choices) -> HttpResponse:
    arguments = upload._replace(choices=choices.save(request.user))._asdict()
    return tasks.start(request, Job.Name.CHECK_IMPORT, Action.CHECK_IMPORT, **arguments)


@requires(Permission.IMPORT)
def imports(request: StaffRequest) -> HttpResponse:
    form = UploadForm(request.user, request.POST or None, request.FILES or None)
    if form.is_valid():
        file = form.cleaned_data.pop("file")
        stored = jobs.save_file(file, name=file.name, owner=request.user)
        upload = Upload(str(stored.pk), **form.cleaned_data)
        return start_check(request, upload, Choices.remembered(upload.site, upload.kind))
    context = {
        "form": form,
        "kinds": KINDS,
        "tasks": recent(request),
        "imports": totals(batches_of(request)),
    }
    return render(request, "imports/upload.html", context)


def import_of(request: StaffRequest, check: Job) -> Job | None:
    """The import that has used this preview up. One that was stopped has not."""
    started = tasks.jobs_of(request).filter(
        name=Job.Name.IMPORT,
        arguments__upload=check.arguments["upload"],
        created_at__gte=check.created_at,
        state__in=[*Job.UNFINISHED, Job.State.DONE],
    )
    return started.order_by("created_at").first()


def form_for(request: StaffRequest, check: Job, data: Any = None) -> tuple[Any, PreviewForm | None]:
    """The preview and its form. Neither, once their files have gone."""
    upload = Upload(**check.arguments)
    preview = tasks.read_preview(tasks.files_of(request).filter(job=check))
    kept = StoredFile.objects.filter(
        pk__in=filter(None, [upload.choices]), expires_at__gt=timezone.now()
    )
    if not (preview and kept.exists()):
        return None, None
    choices, may_add = (
        Choices.load(upload.choices, request.user),
        request.user.can(Permission.MANAGE_SITES),
    )
    return preview, PreviewForm(preview, upload, choices, may_add, data)


def ending(request: StaffRequest, job: Job) -> HttpResponse:
    """The page of an import's task, once that has ended."""
    context: dict[str, Any] = {"job": job, "title": Job.Name(job.name).label}
    if job.name == Job.Name.CHECK_IMPORT:
        preview, form = form_for(request, job)
        problems = tasks.files_of(request).filter(job=job).exclude(name=tasks.PREVIEW)
        context |= {
            "preview": preview,
            "form": form,
            "files": problems,
            "used_by": import_of(request, job),
        }
        return render(request, "imports/check.html", context)
    stored = totals(batches_of(request).filter(job_id=job.arguments.get("job", job.pk)))
    context |= {
        "stored": stored[0] if stored else None,
        "is_undo": job.name == Job.Name.UNDO_IMPORT,
    }
    return render(request, "imports/ended.html", context)


def add_villages(request: StaffRequest, site: Site, names: list[str]) -> None:
    for name in names:
        village, is_new = Village.objects.get_or_create(site=site, name=" ".join(name.split()))
        if is_new:
            audit.log(request.user, Action.ADD_VILLAGE, village)


@requires(Permission.IMPORT)
@require_POST
@transaction.atomic
def confirm(request: StaffRequest, pk: UUID) -> HttpResponse:
    """Only what a preview has shown is imported. Any change is checked first."""
    done = tasks.jobs_of(request).filter(name=Job.Name.CHECK_IMPORT, state=Job.State.DONE)
    check = get_object_or_404(done.select_for_update(), pk=pk)
    if job := import_of(request, check):
        return redirect("data:task", job.pk)
    preview, form = form_for(request, check, request.POST)
    if not (form and form.is_valid()):
        return redirect("data:task", pk)
    upload, choices = form.upload._replace(dates=form.new_dates()), form.new_choices()
    site = get_object_or_404(scope.sites_of(request.user), pk=upload.site)
    add_villages(request, site, form.new_villages())
    if form.cleaned_data["remember"]:
        form.habits().remember(site.pk, upload.kind)
    is_changed = (upload, choices) != (form.upload, form.choices) or form.new_villages()
    # Another import may have added some of these people, or their look-alikes.
    is_stale = ImportBatch.objects.filter(site=site, created_at__gt=check.created_at).exists()
    if is_changed or is_stale or preview["obstacles"] or "check" in request.POST:
        return start_check(request, upload, choices)
    arguments = {"rows": check.done, "left_out": rows_left_out(check.outcome), **check.arguments}
    return tasks.start(request, Job.Name.IMPORT, Action.START_IMPORT, **arguments)


@requires(Permission.IMPORT)
def undo(request: StaffRequest, pk: UUID) -> HttpResponse:
    stored = totals(batches_of(request).filter(job_id=pk))
    if not stored:
        raise Http404
    is_running = Job.objects.filter(pk=pk, state__in=Job.UNFINISHED).exists()
    if request.method == "POST" and not is_running:
        arguments = {"job": str(pk), "site": stored[0]["site"]}
        return tasks.start(request, Job.Name.UNDO_IMPORT, Action.UNDO_IMPORT, **arguments)
    return render(request, "imports/undo.html", {"stored": stored[0], "is_running": is_running})
