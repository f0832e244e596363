"""Choosing what to export."""

from typing import Any, cast

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from screening.exports.files import Format, refusal
from screening.records.actions import Action
from screening.records.models import Account, Job
from screening.records.permissions import Permission
from screening.staff import tasks
from screening.staff.access import StaffRequest, requires
from screening.staff.selection import Selection


class ExportForm(forms.Form):
    kind = forms.ChoiceField(
        label=_("Format"), choices=Format.choices, initial=Format.XLSX, widget=forms.RadioSelect
    )
    identified = forms.BooleanField(
        label=_("Include names and other details that identify people"),
        help_text=_(
            "Unless you tick the box, the export has no names, contacts, villages, free text or "
            "exact dates, and ages stop at 90."
        ),
        required=False,
    )

    def clean(self) -> dict[str, Any]:
        if self.cleaned_data.get("kind") == Format.PDF and not self.cleaned_data["identified"]:
            self.add_error("identified", _("A PDF names the person. Tick this to export PDFs."))
        return self.cleaned_data


def describe(job: Job) -> list[Any]:
    asked = job.arguments
    filters = Selection(cast(Account, job.owner), asked["choices"]).in_use
    naming = _("with names") if asked["identified"] else _("without names")
    return [asked["kind"].upper(), naming, *(f"{label}: {value}" for label, value in filters)]


@requires(Permission.EXPORT)
def exports(request: StaffRequest) -> HttpResponse:
    form = ExportForm(request.POST or None)
    selection = Selection(request.user, request.POST or request.GET)
    if selection.is_valid() and form.is_valid():
        if cause := refusal(form.cleaned_data["kind"], selection.matching.count()):
            form.add_error(None, cause)
        else:
            named, kind = form.cleaned_data["identified"], form.cleaned_data["kind"]
            action = Action.EXPORT_IDENTIFIED if named else Action.EXPORT_UNIDENTIFIED
            arguments = {"choices": selection.choices, **form.cleaned_data}
            return tasks.start(request, Job.Name.EXPORT, action, detail=kind, **arguments)
    context = {
        "form": form,
        "selection": selection,
        "tasks": tasks.recent(request, Job.Name.EXPORT, describe),
    }
    return render(request, "review/data/exports.html", context)
