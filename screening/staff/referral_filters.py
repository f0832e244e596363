"""Choosing referrals, the same for a list and a report."""

from collections import defaultdict
from typing import Any

from django.db.models import DateField, Q, QuerySet
from django.db.models.functions import Cast
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django_filters import NumberFilter

from screening.records import scope
from screening.records.models import Account, Referral, Screening, Site
from screening.staff.access import StaffRequest
from screening.staff.listing import Filters, choice, day, several
from screening.staff.screening_filters import FORMS

STILL_OPEN: list[tuple[str, Any]] = [("overdue", _("Overdue")), ("waiting", _("Not yet due"))]
OUTCOMES = [choice for choice in Referral.State.choices if choice[0] != Referral.State.OPEN]


def counted(user: Account) -> QuerySet[Referral]:
    return scope.referrals_of(user).exclude(screening__review_state=Screening.Review.REJECTED)


def past_due() -> Q:
    """A day ends at different moments in different sites."""
    sites_by_day = defaultdict(list)
    for site in Site.objects.all():
        sites_by_day[site.today()].append(site.pk)
    earliest = min(sites_by_day, default=timezone.localdate())
    ahead = (
        Q(due_on__lt=day, screening__site__in=ids)
        for day, ids in sites_by_day.items()
        if day > earliest
    )
    return Q(Q(due_on__lt=earliest), *ahead, _connector=Q.OR)


def in_state(referrals: QuerySet[Referral], _name: str, state: str) -> QuerySet[Referral]:
    if state in Referral.State.values:
        return referrals.filter(state=state)
    if state == "all":
        return referrals
    still_open = referrals.filter(state=Referral.State.OPEN).order_by("due_on", "pk")
    return still_open.filter(past_due() if state == "overdue" else ~past_due())


def probability(label: Any, lookup: str) -> NumberFilter:
    return NumberFilter("screening__probability", lookup, label=label)


class ReferralFilters(Filters):
    state = choice(
        _("Show"),
        choices=[*STILL_OPEN, *OUTCOMES, ("all", _("All"))],
        empty_label=None,
        method=in_state,
    )
    site = choice(_("Site"))
    assigned = choice(_("On the list of"), "screening__person__worker", null_label=_("Nobody"))
    worker = choice(_("Screened by"), "screening__worker")
    date_from = day(_("Screened from"), "taken_on", "gte")
    date_to = day(_("Screened to"), "taken_on", "lte")
    form = choice(_("Form"), "screening__form", choices=FORMS)
    probability_from = probability(_("Probability from (0 to 1)"), "gte")
    probability_below = probability(_("Probability below"), "lt")
    diagnosis = several(_("Diagnosis"), Referral.Diagnosis.choices)

    def __init__(self, request: StaffRequest) -> None:
        # The cast keeps SQLite from starting at the period's screenings instead of the referrals.
        dated = counted(request.user).alias(taken_on=Cast("screening__taken_on", DateField()))
        super().__init__(request, dated.order_by("-due_on"))
        self.data = request.GET.copy()
        self.data.setdefault("state", "all" if "diagnosis" in self.data else "overdue")
