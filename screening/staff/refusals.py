"""Putting a service's refusal on the form that was sent."""

from django import forms

from screening.records import services
from screening.records.models import Person


def show_refusal(form: forms.Form, refusal: services.Refused, person: Person) -> None:
    form.add_error(refusal.field if refusal.field in form.fields else None, refusal.message)
    if isinstance(refusal, services.UnseenEmergency):
        # The page that comes back shows it, so sending that one is no longer refused.
        data = form.data.copy()  # type: ignore[attr-defined]
        data["seen"] = person.seen
        form.data = data
