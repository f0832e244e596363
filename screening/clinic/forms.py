"""What a clinician types."""

import re
from collections.abc import Mapping
from datetime import date, timedelta
from typing import Any

from django import forms
from django.utils.formats import date_format
from django.utils.translation import gettext_lazy as _

from screening.records import wording
from screening.records.findings import Assessment, RuledOut, Severity, Subtype
from screening.records.models import Facility, Village
from screening.records.models.people import Finding
from screening.records.pathway import table
from screening.records.slips import plain_code

# Wider than the codes that are made today, like the sync's.
CODE = re.compile(r"[0-9A-Z]{4,8}")
WAITS = {
    0: _("Today"),
    14: _("In 2 weeks"),
    30: _("In a month"),
    table.MONTHS_3: _("In 3 months"),
    table.MONTHS_6: _("In 6 months"),
    table.YEAR: _("In a year"),
}


class CodeForm(forms.Form):
    code = forms.CharField(
        label=_("The code on their slip"),
        help_text=_("Type it, or scan the slip with your phone's camera."),
        max_length=300,
        widget=forms.TextInput(
            {"autocomplete": "off", "autocapitalize": "characters", "spellcheck": "false"}
        ),
    )

    def clean_code(self) -> str:
        # A scanner types the slip's whole address, which ends in the code.
        code = plain_code(self.cleaned_data["code"].rpartition("#")[2])
        if not CODE.fullmatch(code):
            raise forms.ValidationError(_("A code has six letters and digits, such as 7K4M3X."))
        return code


class BearerForm(forms.Form):
    age = forms.IntegerField(label=_("Age"), min_value=18, max_value=120)
    sex = forms.ChoiceField(label=_("Sex"), choices=wording.SEXES, widget=forms.RadioSelect)
    village: Any = forms.ModelChoiceField(
        None, label=_("Village"), required=False, empty_label=_("Not known, or not listed")
    )

    def __init__(self, data: Any, facilities: list[Facility]) -> None:
        super().__init__(data)
        fields: Any = self.fields
        fields["village"].queryset = Village.objects.filter(
            site__in={each.site_id for each in facilities}
        )


class FindingForm(forms.Form):
    # The finding's id, so that a second tap adds nothing.
    key = forms.UUIDField(widget=forms.HiddenInput, required=False)
    seen = forms.CharField(widget=forms.HiddenInput, required=False)
    ticket = forms.CharField(widget=forms.HiddenInput, required=False)
    is_new_visit = forms.BooleanField(widget=forms.HiddenInput, required=False)
    value = forms.ChoiceField(
        label=_("What did you find?"),
        choices=Finding,
        widget=forms.RadioSelect,
        error_messages={"required": _("Choose what you found.")},
    )
    severity = forms.ChoiceField(
        label=_("How far has the dementia gone?"),
        choices=Severity,
        widget=forms.RadioSelect,
        required=False,
    )
    subtype = forms.ChoiceField(
        label=_("Its type"), choices=[("", _("Not known yet")), *Subtype.choices], required=False
    )
    cause = forms.CharField(label=_("Which other cause?"), max_length=100, required=False)
    ruled_out = forms.MultipleChoiceField(
        label=_("What did you rule out?"),
        choices=RuledOut,
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    note = forms.CharField(
        label=_("A line for the worker and the family"),
        help_text=_("Anyone in the household may read it. Write nothing here about harm."),
        max_length=300,
        widget=forms.Textarea({"rows": 2}),
        required=False,
    )
    next_on = forms.DateField(
        label=_("When should they be seen next?"),
        input_formats=["%Y-%m-%d"],
        widget=forms.Select,
        required=False,
    )
    next_at: Any = forms.ModelChoiceField(None, label=_("Where"), empty_label=None, required=False)

    def __init__(self, data: Any, facility: Facility, initial: Mapping[str, Any]) -> None:
        super().__init__(
            data, initial={**initial, "next_at": initial.get("next_at") or facility.pk}
        )
        self.facility, self.today = facility, facility.site.today()
        fields: Any = self.fields
        fields["next_at"].queryset = Facility.objects.filter(site=facility.site_id)
        days: dict[str, Any] = {
            str(self.today + timedelta(days)): label for days, label in WAITS.items()
        }
        if given := initial.get("next_on"):
            days[given] = date_format(date.fromisoformat(given), "j M Y")
        fields["next_on"].widget.choices = [("", _("No appointment")), *sorted(days.items())]

    def clean(self) -> None:
        given = self.cleaned_data
        if given.get("value") == Finding.DEMENTIA and given.get("severity") == "":
            self.add_error("severity", _("Choose mild, moderate or severe."))
        if given.get("value") == Finding.OTHER_CAUSE and given.get("cause") == "":
            self.add_error("cause", _("Name the cause."))
        day = given.get("next_on")
        is_soon = not day or 0 <= (day - self.today).days <= table.FURTHEST_DAYS
        if not is_soon and str(day) != self.initial.get("next_on"):
            self.add_error("next_on", _("Choose today, or a day within the next year."))
        place = given.get("next_at") or self.facility
        is_elsewhere = place != self.facility and place.pk != self.initial["next_at"]
        if is_elsewhere and not day and "next_on" not in self.errors:
            self.add_error("next_on", _("Choose when they should go there."))

    def assessment(self) -> Assessment:
        given = self.cleaned_data
        is_dementia, day = given["value"] == Finding.DEMENTIA, given["next_on"]
        return {
            "value": given["value"],
            "severity": given["severity"] if is_dementia else "",
            "subtype": given["subtype"] if is_dementia else "",
            "cause": given["cause"] if given["value"] == Finding.OTHER_CAUSE else "",
            "ruled_out": [each for each in RuledOut.values if each in given["ruled_out"]],
            "note": given["note"],
            "next_on": str(day) if day else None,
            "next_at": (given["next_at"] or self.facility).pk if day else None,
        }
