"""Uploading a file, and confirming it once its preview has been seen."""

import io
from typing import Any
from uuid import UUID

from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from modeling.tables import TableError
from screening import jobs
from screening.imports import work
from screening.imports.dates import Order
from screening.imports.rows import PEOPLE, columns_for
from screening.records import scope
from screening.records.actions import Action
from screening.records.models import Account, Job
from screening.records.permissions import Permission
from screening.staff import spreadsheets, tasks
from screening.staff.access import StaffRequest, requires
from screening.staff.screening_filters import FORMS

KINDS = [(PEOPLE, _("People")), *FORMS]


class UploadForm(forms.Form):
    kind = forms.ChoiceField(
        label=_("What is in the file?"), choices=KINDS, widget=forms.RadioSelect
    )
    site = forms.TypedChoiceField(label=_("Site"), coerce=int)
    dates = forms.ChoiceField(
        label=_("How are dates written?"), choices=Order.choices, required=False
    )
    file = forms.FileField(
        label=_("File"),
        help_text=_("CSV or XLSX, up to 100,000 rows and 20 MB."),
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx"}),
    )

    def __init__(self, user: Account, *args: Any) -> None:
        super().__init__(*args)
        sites = list(scope.sites_of(user).values_list("pk", "name"))
        unchosen = [] if len(sites) == 1 else [("", _("Choose a site"))]
        self.fields["site"].choices = [*unchosen, *sites]  # type: ignore[attr-defined]

    def clean_file(self) -> Any:
        try:
            work.LIMITS.check_bytes(self.cleaned_data["file"].size)
        except TableError as error:
            raise forms.ValidationError(str(error)) from error
        return self.cleaned_data["file"]


@requires(Permission.IMPORT)
def imports(request: StaffRequest) -> HttpResponse:
    form = UploadForm(request.user, request.POST or None, request.FILES or None)
    if form.is_valid():
        upload = jobs.save_file(form.cleaned_data.pop("file"), name="upload", owner=request.user)
        arguments = {"upload": str(upload.pk), **form.cleaned_data}
        return tasks.start(request, Job.Name.CHECK_IMPORT, Action.CHECK_IMPORT, **arguments)
    recent = tasks.recent(request, Job.Name.CHECK_IMPORT, Job.Name.IMPORT)
    context = {"form": form, "kinds": KINDS, "tasks": recent}
    return render(request, "review/data/imports.html", context)


@requires(Permission.IMPORT)
@require_POST
def confirm(request: StaffRequest, pk: UUID) -> HttpResponse:
    own = tasks.jobs_of(request)
    check = get_object_or_404(own, pk=pk, name=Job.Name.CHECK_IMPORT, state=Job.State.DONE)
    pressed_before = own.filter(
        name=Job.Name.IMPORT,
        arguments__upload=check.arguments["upload"],
        state__in=[*Job.UNFINISHED, Job.State.DONE],
    )
    if job := pressed_before.first():
        return redirect("data:task", job.pk)
    arguments = {"rows": check.done, **check.arguments}
    return tasks.start(request, Job.Name.IMPORT, Action.START_IMPORT, **arguments)


@requires(Permission.IMPORT)
def template(request: StaffRequest) -> HttpResponse:
    kind = request.GET.get("kind", PEOPLE)
    if kind not in dict(KINDS):
        raise Http404
    file = io.BytesIO()
    spreadsheets.write_csv(file, columns_for(kind), [])
    disposition = content_disposition_header(True, f"memorycheck-{kind}-template.csv")
    return HttpResponse(
        file.getvalue(), spreadsheets.CSV, headers={"Content-Disposition": disposition}
    )
