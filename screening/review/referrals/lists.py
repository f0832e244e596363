"""Who was referred, and who is overdue."""

from typing import Any

from django.db.models import Count, Min, QuerySet
from django.http import HttpResponse
from django.shortcuts import render

from screening.records import scope
from screening.records.models import Account, Referral, Site
from screening.records.permissions import Permission
from screening.staff.access import StaffRequest, requires
from screening.staff.listing import PAGE_SIZE, page_of
from screening.staff.referral_filters import ReferralFilters, in_state


def by_site_and_worker(overdue: QuerySet[Referral]) -> list[dict[str, Any]]:
    """The lists with the most to chase."""
    groups = overdue.values_list("site", "person__worker")
    rows = list(groups.annotate(n=Count("*"), since=Min("step_due")).order_by("-n")[:PAGE_SIZE])
    sites = Site.objects.in_bulk({row[0] for row in rows})
    workers = Account.objects.in_bulk({row[1] for row in rows})
    return [
        {"site": sites.get(site), "worker": workers.get(worker), "count": count, "since": since}
        for site, worker, count, since in rows
    ]


@requires(Permission.VIEW_RECORDS)
def referrals(request: StaffRequest) -> HttpResponse:
    filters = ReferralFilters(request)
    related = ["facility", "person__worker", "person__village"]
    page = page_of(request, filters.matching, lambda rows: rows.select_related(*related))
    title = dict(filters.filters["state"].extra["choices"]).get(filters.data["state"], "")
    context = {"filters": filters, "page": page, "showing": title}
    return render(request, "review/referrals.html", context)


@requires(Permission.VIEW_RECORDS)
def overdue_by_worker(request: StaffRequest) -> HttpResponse:
    groups = by_site_and_worker(in_state(scope.referrals_of(request.user), "state", "overdue"))
    return render(request, "review/overdue.html", {"groups": groups})
