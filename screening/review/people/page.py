"""One person: what is next for them, what awaits a reviewer, and all that has happened."""

from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect, render

from screening.records import lists
from screening.records.families import is_unreachable
from screening.records.flags import likely_duplicates
from screening.records.history import history_of
from screening.records.models import Person, Referral
from screening.records.permissions import Permission
from screening.review.acting import find_person
from screening.review.people import presenters
from screening.staff.access import StaffRequest, requires
from screening.staff.listing import page_of
from screening.staff.screening_filters import NEWEST_FIRST


@requires(Permission.VIEW_RECORDS)
def person_page(request: StaffRequest, person_id: UUID) -> HttpResponse:
    person, user = find_person(request, person_id), request.user
    if person.pk != person_id:
        return redirect("review:person", person.pk)
    history = history_of(person)
    entries = [presenters.entry_of(fact, history, user) for fact in reversed(history.facts)]
    can_edit = user.can(Permission.EDIT_RECORDS) and not is_unreachable(person)
    referrals = Referral.objects.filter(person=person).select_related("facility")
    page = page_of(
        request,
        person.screenings.order_by(*NEWEST_FIRST),
        lambda rows: rows.prefetch_related("flags"),
    )
    context = {
        "person": person,
        "is_unreachable": is_unreachable(person),
        "can_edit": can_edit,
        "links": presenters.person_links(person, user),
        "steps": presenters.shown_steps(history.steps, person, user),
        "has_no_worker": lists.without_worker(Person.objects.filter(pk=person.pk)).exists(),
        "conflicts": [presenters.shown_conflict(conflict) for conflict in history.conflicts],
        "held": [entry for entry in reversed(entries) if entry.is_waiting],
        "entries": entries,
        "disagreeing": presenters.disagreeing(person, page.rows) if can_edit else [],
        "referrals": referrals.order_by("-created_at"),
        "duplicates": likely_duplicates([person]).get(person_id, []) if can_edit else [],
        "page": page,
    }
    return render(request, "review/people/person.html", context)
