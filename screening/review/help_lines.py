"""The numbers that families and phones are given, and editing one country's."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from questionnaires.fields import OTHER_COUNTRY, country_codes
from screening.records import help_lines
from screening.records.models import HelpLineEdit, Site
from screening.records.permissions import Permission
from screening.results.help_lines import EMERGENCY, KINDS, HelpLine, country_name
from screening.review.acting import posted
from screening.staff.access import StaffRequest, requires

DIALLABLE = r"^\+?\(?[0-9]([ ()-]*[0-9])+$"


class LineForm(forms.Form):
    number = forms.RegexField(
        DIALLABLE,
        label=_("Number"),
        max_length=30,
        required=False,
        strip=True,
        widget=forms.TextInput({"type": "tel"}),
        error_messages={"invalid": _("Enter one number, in digits, as it is dialled.")},
    )
    organisation = forms.CharField(
        label=_("Who answers it"),
        max_length=60,
        required=False,
        widget=forms.TextInput({"class": "wide"}),
    )

    def __init__(self, data: Any, country: str, kind: str, line: HelpLine | None) -> None:
        super().__init__(data, prefix=kind, initial=line._asdict() if line else {})
        self.country, self.kind, self.title = country, kind, KINDS[kind]
        # So that only what she changed is saved, and nobody else's change is undone.
        for field in self.fields.values():
            field.show_hidden_initial = True

    def clean(self) -> None:
        if self.cleaned_data.get("number") != "" or not self.has_changed():
            return
        if self.kind == EMERGENCY and self.initial:
            self.add_error("number", _("An emergency number can be changed, but not removed."))
        elif "organisation" in self.changed_data and self.cleaned_data.get("organisation"):
            self.add_error("number", _("Enter one number, in digits, as it is dialled."))

    def line(self) -> HelpLine:
        return HelpLine(self.country, self.kind, **self.cleaned_data)


@requires(Permission.MANAGE_SITES)
def overview(request: StaffRequest) -> HttpResponse:
    """With a place for every country in which there is a site."""
    directory = help_lines.current_directory()
    own = [settings.DEFAULT_COUNTRY, *Site.objects.values_list("country", flat=True)]
    edited = HelpLineEdit.objects.values_list("country", flat=True)
    countries = [
        (code, country_name(code), directory.rows(code) if code in directory.countries else [])
        for code in dict.fromkeys([*own, *directory.countries, *edited])
        if code not in ("", OTHER_COUNTRY)
    ]
    return render(request, "review/help_lines.html", {"countries": countries})


@requires(Permission.MANAGE_SITES)
def edit(request: StaffRequest, country: str) -> HttpResponse:
    if country == OTHER_COUNTRY or country not in country_codes().values():
        raise Http404
    directory = help_lines.current_directory()
    lines = [
        LineForm(posted(request), country, kind, directory.line(country, kind)) for kind in KINDS
    ]
    if "put_back" in request.POST:
        help_lines.put_back(country=country, actor=request.user)
    elif all(form.is_valid() for form in lines):
        changed = [form.line() for form in lines if form.has_changed()]
        help_lines.save(lines=changed, actor=request.user)
    else:
        is_edited = HelpLineEdit.objects.filter(country=country).exists()
        context = {"country": country_name(country), "lines": lines, "is_edited": is_edited}
        return render(request, "review/help_lines_edit.html", context)
    messages.success(request, _("Saved. Families see it now, and phones when they next update."))
    return redirect("review:help_lines")
