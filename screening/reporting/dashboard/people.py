"""The people behind one of the dashboard's figures."""

from django.http import Http404, HttpResponse
from django.shortcuts import render

from screening.records import scope, wording
from screening.records.permissions import Permission
from screening.reporting.counting import PEOPLE
from screening.reporting.dashboard.answers import tally_of
from screening.reporting.indicators import BY_KEY
from screening.staff.access import StaffRequest, demand, requires
from screening.staff.listing import page_of, rows_needed
from screening.staff.selection import Selection


@requires(Permission.VIEW_REPORTS)
def people_behind(request: StaffRequest, figure: str) -> HttpResponse:
    demand(request, Permission.VIEW_RECORDS)
    if figure not in BY_KEY:
        raise Http404
    count, selection = BY_KEY[figure].listed, Selection(request.user, request.GET)
    people = scope.people_of(request.user).order_by("pk")
    if not selection.is_valid():
        people = people.none()
    elif count.source is PEOPLE:
        people = tally_of(selection).records(count).order_by("site_id", "screened_on", "pk")
    else:
        theirs = tally_of(selection).records(count).values("person").distinct().order_by("person")
        people = people.filter(pk__in=theirs[: rows_needed(request)])
    page = page_of(
        request,
        people,
        lambda rows: rows.select_related("site", "village", "worker"),
    )
    context = {
        "queue": {"title": count.label, "hint": count.definition},
        "filters": selection,
        "page": page,
        "rows": [(p, wording.STEPS.get(p.next_step, ""), p.next_due) for p in page.rows],
    }
    return render(request, "review/people/list.html", context)
