"""The page for doing one thing to a person: a form, a service, and where to go next."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from screening.records import scope, services
from screening.records.models import Person
from screening.staff.access import StaffRequest
from screening.staff.refusals import show_refusal


def find_person(request: StaffRequest, person_id: UUID) -> Person:
    """The record that was kept, if this one has been merged."""
    people = scope.people_of(request.user).select_related("site", "village", "worker")
    person = get_object_or_404(people, pk=person_id)
    return find_person(request, person.merged_into_id) if person.merged_into_id else person


def posted(request: StaffRequest) -> Any:
    """A form with no fields is sent too."""
    return request.POST if request.method == "POST" else None


def day_field(label: Any, **options: Any) -> forms.DateField:
    widget = forms.DateInput({"type": "date"}, "%Y-%m-%d")
    return forms.DateField(label=label, widget=widget, **options)


def action_page(
    request: StaffRequest,
    person: Person,
    form: forms.Form,
    save: Callable[..., object],
    *,
    done: Any,
    template: str = "review/action.html",
    **context: Any,
) -> HttpResponse:
    """`save` takes the form's values. If it refuses, its reason is shown and nothing is lost."""
    if form.is_valid():
        try:
            save(**form.cleaned_data)
        except services.Refused as refusal:
            show_refusal(form, refusal, person)
        else:
            messages.success(request, done)
            return redirect("review:person", person.pk)
    return render(request, template, {"person": person, "form": form, **context})


def attempt(request: StaffRequest, save: Callable[[], object], done: str) -> bool:
    """For a single button: says what came of it on the next page."""
    try:
        save()
    except services.Refused as refusal:
        messages.warning(request, refusal.message)
        return False
    messages.success(request, done)
    return True
