"""Choosing what to export."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from screening.exports.files import Format, refusal, write_export
from screening.review import tasks
from screening.review.access import StaffRequest, reviewers_only
from screening.review.selection import Selection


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


@reviewers_only
def exports(request: StaffRequest) -> HttpResponse:
    form = ExportForm(request.POST or None)
    selection = Selection(request.user, request.POST or request.GET)
    if selection.is_valid() and form.is_valid():
        if cause := refusal(form.cleaned_data["kind"], selection.matching.count()):
            form.add_error(None, cause)
        else:
            named = "identified" if form.cleaned_data["identified"] else "unidentified"
            action = f"export {form.cleaned_data['kind']} {named}"
            arguments = {"choices": selection.choices, **form.cleaned_data}
            return tasks.start(request, write_export, action, **arguments)
    context = {"form": form, "selection": selection, "tasks": tasks.recent(request, write_export)}
    return render(request, "review/data/exports.html", context)
