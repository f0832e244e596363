"""The forms for referrals and findings. They carry what was typed, and the services judge it."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from screening.records.models import Facility, Person
from screening.records.models.people import Finding
from screening.review.acting import day_field

OUTCOMES = {
    "not_yet": _("They have not gone yet"),
    "declined": _("They declined to go"),
    "attended": _("They went, but the finding is not known"),
}
FINDINGS = dict(Finding.choices)


def sentence_field(label: Any, **options: Any) -> forms.CharField:
    widget = forms.Textarea({"rows": 2})
    return forms.CharField(label=label, max_length=500, widget=widget, **options)


class SlipForm(forms.Form):
    facility: Any = forms.ModelChoiceField(
        None, label=_("Facility"), empty_label=_("Choose a facility")
    )
    due_on = day_field(_("Due"))

    def __init__(self, data: Any, person: Person, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        field: Any = self.fields["facility"]
        field.queryset = Facility.objects.filter(site=person.site_id)
        # A site that has named no facility can still refer.
        field.required = field.queryset.exists()


class ReferralForm(SlipForm):
    screening: Any = forms.ModelChoiceField(None, widget=forms.HiddenInput, required=False)
    reason = sentence_field(_("Reason"), required=False)

    def __init__(
        self, data: Any, person: Person, initial: dict[str, Any], *, needs_reason: bool
    ) -> None:
        super().__init__(data, person, initial)
        fields: Any = self.fields
        fields["screening"].queryset = person.screenings.all()
        fields["reason"].help_text = (
            _("Nothing on record calls for a doctor, so say why.")
            if needs_reason
            else _("Optional.")
        )


class FindingForm(forms.Form):
    """Nothing is chosen at first, so that a stray tap records nothing."""

    outcome = forms.ChoiceField(
        label=_("What did the doctor find?"), choices=FINDINGS, widget=forms.RadioSelect
    )
    day = day_field(_("When?"))
    note = sentence_field(_("A note on the finding"), help_text=_("Optional."), required=False)


class UnreferredFindingForm(FindingForm):
    seen = forms.CharField(widget=forms.HiddenInput, required=False)


class OutcomeForm(FindingForm):
    outcome = forms.ChoiceField(
        label=_("What came of it?"), choices=OUTCOMES | FINDINGS, widget=forms.RadioSelect
    )

    def clean(self) -> None:
        if self.cleaned_data.get("note") and self.cleaned_data.get("outcome") in OUTCOMES:
            self.add_error("note", _("A note is kept only with a finding."))


class EndNeedForm(forms.Form):
    # The facts behind the needs that the page showed.
    needs = forms.JSONField(widget=forms.HiddenInput, required=False)
    reason = sentence_field(_("Why is no doctor needed?"))

    def clean_needs(self) -> list[str]:
        needs = self.cleaned_data["needs"]
        return list(map(str, needs)) if isinstance(needs, list) else []
