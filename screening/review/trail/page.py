"""The audit trail, as a list that an admin can search."""

from datetime import date, datetime, time
from uuid import UUID

import django_filters
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from screening.records import audit
from screening.records.actions import Kind
from screening.records.models import Account, AuditEvent
from screening.records.permissions import Permission
from screening.review.trail.wording import lines, usual_zone
from screening.staff.access import StaffRequest, requires
from screening.staff.listing import Filters, account_choices, choice, day, page_of


def between(events: QuerySet[AuditEvent], lookup: str, local_day: date) -> QuerySet[AuditEvent]:
    """Compares moments, not dates, so that the index serves."""
    edge = datetime.combine(local_day, time.min if lookup == "at__gte" else time.max)
    return events.filter(**{lookup: edge.replace(tzinfo=usual_zone())})


def about(events: QuerySet[AuditEvent], _name: str, subject: str) -> QuerySet[AuditEvent]:
    """A person's id also finds what was done to their screenings and referrals."""
    try:
        pk = UUID(subject)
    except ValueError:
        return events.filter(subject=subject)
    return events.filter(audit.about(pk) | Q(subject=str(pk)))


class TrailFilters(Filters):
    actor = choice(_("Who"))
    kind = choice(_("What"), choices=Kind.choices)
    subject = django_filters.CharFilter(label=_("Record id"), max_length=60, method=about)
    date_from = day(_("From"), "at__gte", "exact", method=between)
    date_to = day(_("To"), "at__lte", "exact", method=between)


@requires(Permission.VIEW_AUDIT)
def trail(request: StaffRequest) -> HttpResponse:
    filters = TrailFilters(request, AuditEvent.objects.order_by("-at", "-pk"))
    filters.filters["actor"].extra["choices"] = account_choices(Account.objects.all())
    page = page_of(request, filters.matching, lambda rows: rows.select_related("actor"))
    return render(
        request, "review/trail.html", {"filters": filters, "page": page, "lines": lines(page.rows)}
    )
