"""Whose record is whose: merging two, keeping them apart, and a check of the wrong person."""

from contextlib import suppress
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from screening.records import audit, scope, services
from screening.records.actions import Action
from screening.records.models import Person
from screening.records.permissions import Permission
from screening.review.acting import action_page, attempt, find_person, posted
from screening.review.search import matching_people, typed_text
from screening.staff.access import StaffRequest, requires

MOST_OFFERED = 20


def chosen_other(request: StaffRequest) -> Person | None:
    """The second person whom the address names. The look at them is audited too."""
    with suppress(ValueError):
        people = scope.people_of(request.user)
        if other := people.filter(pk=UUID(request.GET.get("with", "").strip())).first():
            page = request.resolver_match.view_name if request.resolver_match else ""
            if request.method == "GET":
                audit.log(request.user, Action.VIEW, other, detail=page)
            return find_person(request, other.pk)
    return None


def find_other(request: StaffRequest, person: Person, title: str) -> HttpResponse:
    found: list[Person] = []
    if "with" in request.GET and request.method == "GET":
        messages.warning(request, _("No person of your sites has that record id."))
    if text := typed_text(request):
        others = matching_people(request.user, text).filter(journey=None)
        # The site of someone whom the server does not know is a guess.
        others = others if person.is_held else others.filter(site=person.site_id)
        found = list(others.exclude(pk=person.pk).select_related("village")[: MOST_OFFERED + 1])
        audit.log(request.user, Action.SEARCH)
    context: dict[str, Any] = {"person": person, "title": title, "text": text}
    context |= {"found": found[:MOST_OFFERED], "has_more": len(found) > MOST_OFFERED}
    return render(request, "review/people/find_other.html", context)


@requires(Permission.EDIT_RECORDS)
def merge(request: StaffRequest, person_id: UUID) -> HttpResponse:
    first, second, actor = find_person(request, person_id), chosen_other(request), request.user
    if second is None:
        return find_other(request, first, _("Merge with another record"))
    keep, merged = request.POST.get("keep"), _("Merged. All the screenings are on this record.")
    if first == second and keep == str(first.pk) and request.GET["with"] != str(person_id):
        messages.success(request, merged)  # A second tap.
        return redirect("review:person", first.pk)
    try:
        services.check_mergeable(*((second, first) if first.is_held else (first, second)))
    except services.Refused as refusal:
        messages.warning(request, refusal.message)
        return redirect("review:person", first.pk)
    if keep == "both":
        apart = _("Recorded as two people. You will not be asked again.")
        attempt(
            request, lambda: services.keep_apart(first=first, second=second, actor=actor), apart
        )
        return redirect("review:person", first.pk)
    if keep in (str(first.pk), str(second.pk)):
        kept, other = (first, second) if keep == str(first.pk) else (second, first)
        attempt(request, lambda: services.merge(kept=kept, other=other, actor=actor), merged)
        return redirect("review:person", kept.pk)
    is_here = [person.status == Person.Status.ACTIVE for person in (first, second)]
    context = {"pair": [first, second], "one_has_left": sum(is_here) == 1}
    return render(request, "review/people/merge.html", context)


@requires(Permission.EDIT_RECORDS)
def move_screening(request: StaffRequest, screening_id: UUID) -> HttpResponse:
    screenings = scope.screenings_of(request.user).filter(person__journey=None)
    screening = get_object_or_404(screenings, pk=screening_id)
    title = _("Give this screening to the right person")
    if (other := chosen_other(request)) is None:
        return find_other(request, screening.person, title)
    effect = _(
        "The screening of %(day)s, and any need for a doctor that it found, will leave "
        "%(wrong)s and go to %(right)s. It is scored again with their age, sex and schooling."
    )
    return action_page(
        request,
        other if request.method == "POST" else screening.person,
        forms.Form(posted(request)),
        lambda: services.move_screening(screening=screening, to=other, actor=request.user),
        template="review/people/move_screening.html",
        title=title,
        other=other,
        has_referral=hasattr(screening, "referral"),
        effect=effect
        % {
            "day": date_format(screening.taken_on, "j M Y"),
            "wrong": screening.person.name,
            "right": other.name,
        },
        done=_("The screening is now on this record."),
    )
