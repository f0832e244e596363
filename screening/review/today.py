"""The first page: who needs attention, and whether the data can be trusted."""

from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from screening.operations import warnings
from screening.records import scope
from screening.records.models import Account, Screening, Site
from screening.records.permissions import Permission
from screening.review import workers
from screening.review.accounts.sign_in import FIELD_APP
from screening.review.people.queues import QUEUES, people_in
from screening.review.screenings.lists import waiting_for
from screening.staff import referral_filters as referrals
from screening.staff.access import StaffRequest, demand
from screening.staff.listing import rough_count

URGENT = (Screening.Attention.URGENT, Screening.Attention.FAMILY_URGENT)


class Tile(NamedTuple):
    label: str
    total: str
    address: str
    is_urgent: bool


def tile(label: str, records: QuerySet[Any], page: str, **query: Any) -> Tile:
    count = rough_count(records)
    is_urgent = query.get("reason") in URGENT and count != "0"
    return Tile(label, count, reverse(f"review:{page}", query=query), is_urgent)


def queue_tiles(user: Account, *names: str) -> list[Tile]:
    counts = {name: rough_count(people_in(name, user)) for name in names}
    return [
        Tile(
            QUEUES[name].title,
            count,
            reverse("review:people", args=[name]),
            is_urgent=name == "urgent" and count != "0",
        )
        for name, count in counts.items()
    ]


def today(request: StaffRequest) -> HttpResponse:
    user = request.user
    if user.can(Permission.USE_FIELD_APP):
        return redirect(FIELD_APP)
    if user.can(Permission.USE_CLINIC):
        return redirect("clinic:home")
    demand(request, Permission.VIEW_RECORDS)
    waiting, referred = waiting_for(user), scope.referrals_of(user)
    team = workers.with_sync(scope.workers_of(user))
    to_fix = scope.screenings_of(user).filter(review_state=Screening.Review.NEEDS_FIX)
    groups = {
        _("Who needs care?"): queue_tiles(
            user, "urgent", "asked", "not-referred", "stronger-advice", "no-worker", "unreachable"
        ),
        _("Waiting for review"): [
            tile(str(reason.label), waiting.filter(attention=reason), "queue", reason=reason.value)
            for reason in reversed(Screening.Attention)
            if reason
        ]
        + queue_tiles(user, "held", "conflicts")
        + [tile(_("Findings to place"), scope.unplaced_findings_of(user), "unplaced_findings")],
        _("Did they reach a doctor?"): [
            tile(label, referrals.in_state(referred, "state", state), "referrals", state=state)
            for state, label in referrals.STILL_OPEN
        ],
        _("Is the data arriving?"): [
            tile(
                _("Records rejected at sync"), scope.rejected_records_of(user), "rejected_records"
            ),
            tile(_("Returned for a fix"), to_fix, "screenings", state="needs_fix"),
            *(
                tile(str(label), workers.in_state(team, "state", state), "workers", state=state)
                for state, label in workers.STATES
            ),
        ],
    }
    context: dict[str, Any] = {
        "groups": groups,
        "is_new": user.can(Permission.MANAGE_SITES) and not Site.objects.exists(),
    }
    if user.can(Permission.MANAGE_SITES):
        context["warnings"] = warnings.for_admins()
    return render(request, "review/today.html", context)
