"""One person: their details and screenings, merging two records, and erasure."""

from contextlib import suppress
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from screening.records import audit, erasure, merging, scope
from screening.records.actions import Action
from screening.records.flags import likely_duplicates
from screening.records.models import Account, Person, Village
from screening.records.models.places import today_at
from screening.records.people import mark_changed
from screening.records.permissions import Permission
from screening.records.referrals import LEFT, record_leaving
from screening.staff.access import StaffRequest, requires
from screening.staff.listing import page_of
from screening.staff.screening_filters import NEWEST_FIRST


def find(request: StaffRequest, person_id: UUID) -> Person:
    people = scope.people_of(request.user).select_related("site", "village", "worker")
    return get_object_or_404(people, pk=person_id)


class DetailsForm(forms.ModelForm):
    class Meta:
        model = Person
        fields = ["name", "household", "phone", "village", "worker", "status"]
        labels = {"village": _("Village"), "worker": _("Health worker"), "status": _("Status")}

    def __init__(self, data: Any, person: Person) -> None:
        super().__init__(data, instance=person)
        fields: Any = self.fields
        workers = Account.objects.filter(
            role=Account.Role.WORKER, sites=person.site_id, is_active=True
        )
        fields["worker"].queryset = (workers | Account.objects.filter(people=person)).distinct()
        fields["village"].queryset = Village.objects.filter(site=person.site_id)
        fields["status"].choices = [
            c for c in Person.Status.choices if c[0] != Person.Status.MERGED
        ]
        # So that only what this reviewer changed is saved, and nobody else's change is undone.
        for field in fields.values():
            field.show_hidden_initial = True


class ErasureForm(forms.Form):
    sure = forms.BooleanField(
        label=_("I understand that this cannot be undone"),
        error_messages={"required": _("Tick the box to go ahead.")},
    )


@requires(Permission.VIEW_RECORDS)
def person(request: StaffRequest, person_id: UUID) -> HttpResponse:
    person = find(request, person_id)
    if person.merged_into_id:
        return redirect("review:person", person.merged_into_id)
    context = {
        "person": person,
        "page": page_of(
            request,
            person.screenings.order_by(*NEWEST_FIRST),
            lambda rows: rows.select_related("worker", "referral").prefetch_related("flags"),
        ),
        "duplicates": likely_duplicates([person]).get(person_id, []),
    }
    return render(request, "review/person.html", context)


@requires(Permission.EDIT_RECORDS)
def edit(request: StaffRequest, person_id: UUID) -> HttpResponse:
    """A family's own record is theirs to change."""
    person = get_object_or_404(
        scope.people_of(request.user), pk=person_id, journey=None, merged_into=None
    )
    form = DetailsForm(request.POST or None, person)
    if form.is_valid():
        with transaction.atomic():
            person.save(update_fields=form.changed_data)
            if "status" in form.changed_data and person.status in LEFT:
                today = today_at(person.site)
                record_leaving(person=person, status=person.status, day=today, actor=request.user)
            mark_changed(Person.objects.filter(pk=person_id))
            audit.log(request.user, Action.CHANGE_PERSON, person)
        messages.success(request, _("The details are saved."))
        return redirect("review:person", person_id)
    return render(request, "review/person_edit.html", {"person": person, "form": form})


@requires(Permission.EDIT_RECORDS)
def merge(request: StaffRequest, person_id: UUID) -> HttpResponse:
    first, second = find(request, person_id), None
    with suppress(ValueError):
        other_id = UUID(request.GET.get("with", "").strip())
        second = scope.people_of(request.user).filter(pk=other_id).first()
    if second is None:
        messages.warning(request, _("No person of your sites has that record id."))
        return redirect("review:person", person_id)
    try:
        merging.check_mergeable(first, second)
        if request.POST.get("keep") in (str(first.pk), str(second.pk)):
            kept, other = (
                (first, second) if request.POST["keep"] == str(person_id) else (second, first)
            )
            merging.merge(kept=kept, other=other, actor=request.user)
            messages.success(request, _("Merged. All the screenings are on this record."))
            return redirect("review:person", kept.pk)
    except merging.CannotMerge as refusal:
        messages.warning(request, str(refusal))
        return redirect("review:person", person_id)
    audit.log(request.user, Action.VIEW, second, detail="review:merge")
    return render(request, "review/merge.html", {"pair": [first, second]})


@requires(Permission.ERASE)
def erase(request: StaffRequest, person_id: UUID) -> HttpResponse:
    person = find(request, person_id)
    if person.merged_into_id:
        return redirect("review:erase", person.merged_into_id)
    form = ErasureForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        erasure.erase(people=Person.objects.filter(pk=person_id), actor=request.user)
        messages.success(request, _("Erased. Phones forget them at their next sync."))
        return redirect("review:screenings")
    return render(request, "review/erase.html", {"person": person, "form": form})
