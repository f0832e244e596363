"""Erasing a person for good."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from screening.records import services
from screening.records.models import Person
from screening.records.permissions import Permission
from screening.review.acting import find_person, posted
from screening.staff.access import StaffRequest, requires


class ErasureForm(forms.Form):
    sure = forms.BooleanField(
        label=_("I understand that this cannot be undone"),
        error_messages={"required": _("Tick the box to go ahead.")},
    )


@requires(Permission.ERASE)
def erase(request: StaffRequest, person_id: UUID) -> HttpResponse:
    person = find_person(request, person_id)
    if person.pk != person_id:
        return redirect("review:erase", person.pk)
    form = ErasureForm(posted(request))
    if form.is_valid():
        services.erase(people=Person.objects.filter(pk=person_id), actor=request.user)
        messages.success(request, _("Erased. Phones forget them at their next sync."))
        return redirect("review:screenings")
    return render(request, "review/people/erase.html", {"person": person, "form": form})
