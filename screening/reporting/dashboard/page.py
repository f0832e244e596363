"""The dashboard: its answers, and one chart at a time below them."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from screening.records.models import Erasure
from screening.records.permissions import Permission, Reach
from screening.reporting.dashboard import activity, outcomes
from screening.reporting.dashboard.answers import answers
from screening.reporting.dashboard.next_steps import due_now
from screening.reporting.dashboard.panel import Links, Panel
from screening.reporting.fictional import FICTIONAL, is_demo
from screening.staff.access import StaffRequest, requires
from screening.staff.selection import Selection


class Chart(NamedTuple):
    title: Any
    panel: Callable[[Selection, Links], Panel]


CHARTS = {
    "volume": Chart(_("Screenings"), activity.volume),
    "advice": Chart(_("Advice given"), activity.advice),
    "due": Chart(_("Have a step due"), due_now),
    "referrals": Chart(_("What came of referrals"), outcomes.referrals),
    "diagnoses": Chart(_("Diagnoses against the probability given"), outcomes.diagnoses),
    "site": Chart(_("By site"), activity.by_site),
    "worker": Chart(_("By health worker"), activity.by_worker),
}


@requires(Permission.VIEW_REPORTS)
def dashboard(request: StaffRequest, chart: str = "volume") -> HttpResponse:
    if chart not in CHARTS:
        raise Http404
    selection = Selection(request.user, request.GET)
    context = {"selection": selection, "charts": CHARTS, "chart": chart}
    shown = figures(selection, CHARTS[chart]) if selection.is_valid() else {}
    return render(request, "review/data/dashboard.html", context | shown)


def figures(selection: Selection, chart: Chart) -> dict[str, Any]:
    links = Links(selection.choices)
    given = answers(selection, links)
    if not any(figure.value for answer in given for figure in answer.figures):
        return {}
    return {
        "answers": given,
        "warning": FICTIONAL if is_demo() else "",
        "title": chart.title,
        "panel": chart.panel(selection, links),
        # An erasure keeps no site, so its count is for those who see every site.
        "erased": Erasure.objects.count() if selection.user.reach is Reach.EVERYONE else None,
    }
