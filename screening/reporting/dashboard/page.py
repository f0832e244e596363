"""The dashboard."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from screening.records.models import Erasure, Job
from screening.records.permissions import Permission, Reach
from screening.reporting.dashboard import outcomes
from screening.reporting.dashboard.activity import Activity
from screening.reporting.dashboard.next_steps import due_now
from screening.reporting.dashboard.panel import Links
from screening.reporting.fictional import FICTIONAL, is_demo
from screening.reporting.monthly.page import MonthForm
from screening.staff import tasks
from screening.staff.access import StaffRequest, requires
from screening.staff.selection import Selection


@requires(Permission.VIEW_REPORTS)
def dashboard(request: StaffRequest) -> HttpResponse:
    selection = Selection(request.user, request.GET)
    context = {
        "selection": selection,
        "form": MonthForm(request.user),
        "tasks": tasks.recent(request, Job.Name.MONTHLY_REPORT),
        **(figures(selection) if selection.is_valid() else {}),
    }
    return render(request, "review/data/dashboard.html", context)


def figures(selection: Selection) -> dict[str, Any]:
    links = Links(selection.choices)
    activity = Activity(selection, links)
    if not activity.total:
        return {}
    funnel, referrals = outcomes.funnel(selection, links), outcomes.referrals(selection, links)
    overdue = referrals.lines[0]._replace(label=_("Overdue referrals"))
    return {
        "screenings": f"{activity.total:,}",
        "screenings_link": links.to("screenings"),
        "tiles": [funnel.lines[0], funnel.lines[1], overdue],
        "warning": FICTIONAL if is_demo() else "",
        "panels": [
            activity.volume(),
            activity.advice(),
            funnel,
            due_now(selection),
            referrals,
            outcomes.diagnoses(selection, links),
            activity.by_site(),
            activity.by_worker(),
        ],
        # An erasure keeps no site, so its count is for those who see every site.
        "erased": Erasure.objects.count() if selection.user.reach is Reach.EVERYONE else None,
    }
