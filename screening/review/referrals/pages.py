"""Making a referral from the console, and recording what came of one."""

import secrets
from datetime import date, timedelta
from http import HTTPStatus
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from screening.records import audit, scope
from screening.records.actions import Action
from screening.records.models import Facility, Person, Referral, Screening
from screening.records.people import mark_changed
from screening.records.permissions import Permission
from screening.records.referrals import LEFT, record_outcome
from screening.staff.access import StaffRequest, requires

# No sign that a hand-written copy could turn into another.
CODE_SIGNS = "34679ACDEFHJKMNPRTWXY"
CODE_LENGTH = 6
USUAL_WAIT = timedelta(days=14)


class ReferralForm(forms.ModelForm):
    class Meta:
        model = Referral
        fields = ["facility", "due_on"]
        widgets = {"due_on": forms.DateInput({"type": "date"}, "%Y-%m-%d")}


class OutcomeForm(forms.Form):
    state = forms.ChoiceField(label=_("Outcome"), choices=Referral.State.choices)
    diagnosis = forms.ChoiceField(
        label=_("Diagnosis"),
        choices=[("", _("None yet")), *Referral.Diagnosis.choices],
        required=False,
    )

    def __init__(self, data: Any, referral: Referral) -> None:
        super().__init__(data, initial={"state": referral.state, "diagnosis": referral.diagnosis})
        self.has_left = referral.screening.person.status in LEFT

    def clean(self) -> None:
        if self.has_left and self.cleaned_data.get("state") == Referral.State.OPEN:
            self.add_error(
                "state",
                _("They have moved away or died. If that is wrong, change their details first."),
            )
        unseen = self.cleaned_data.get("state") in (Referral.State.OPEN, Referral.State.DECLINED)
        if unseen and self.cleaned_data.get("diagnosis"):
            self.add_error("diagnosis", _("Only someone who saw a doctor can have a diagnosis."))


def version_of(referral: Referral | None) -> str:
    return f"{referral.state}.{referral.diagnosis}" if referral else ""


def form_for(screening: Screening, referral: Referral | None, today: date, data: Any) -> Any:
    if referral:
        return OutcomeForm(data, referral)
    code = "".join(secrets.choice(CODE_SIGNS) for _sign in range(CODE_LENGTH))
    new = Referral(screening=screening, code=code, due_on=today + USUAL_WAIT)
    form: Any = ReferralForm(data, instance=new)
    form.fields["facility"].queryset = Facility.objects.filter(site=screening.site_id)
    return form


@requires(Permission.REFER)
def referral(request: StaffRequest, screening_id: UUID) -> HttpResponse:
    """Refers the person of a screening or, once they are referred, records the outcome."""
    screenings = scope.screenings_of(request.user).exclude(site=None)
    if request.method != "POST":
        return referral_page(request, get_object_or_404(screenings, pk=screening_id), None)
    with transaction.atomic():
        screening = get_object_or_404(screenings.select_for_update(), pk=screening_id)
        return referral_page(request, screening, request.POST)


def referral_page(request: StaffRequest, screening: Any, data: Any) -> HttpResponse:
    referral, today = Referral.objects.filter(screening=screening).first(), screening.site.today()
    conflict = data is not None and data.get("version", "") != version_of(referral)
    form = form_for(screening, referral, today, None if conflict else data)
    can_be_saved = referral or screening.person.status == Person.Status.ACTIVE
    if can_be_saved and form.is_valid():
        if referral:
            referral.diagnosis = form.cleaned_data["diagnosis"]
            record_outcome(referral=referral, day=today, actor=request.user, **form.cleaned_data)
        else:
            audit.log(request.user, Action.REFER, audit.About(screening.person_id, form.save().pk))
            mark_changed(Person.objects.filter(pk=screening.person_id))
        messages.success(request, _("The referral is saved."))
        return redirect("review:screening", screening.pk)
    context = {
        "screening": screening,
        "referral": referral,
        "form": form if can_be_saved else None,
        "version": version_of(referral),
        "conflict": conflict,
    }
    status = HTTPStatus.CONFLICT if conflict else HTTPStatus.OK
    return render(request, "review/referral.html", context, status=status)
