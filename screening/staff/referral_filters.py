"""Choosing referrals, the same for a list and a report."""

from typing import Any

from django.db.models import F, Q, QuerySet
from django.utils.translation import gettext_lazy as _
from django_filters import NumberFilter

from screening.records import scope
from screening.records.models import Referral
from screening.staff.access import StaffRequest
from screening.staff.due import before_today
from screening.staff.listing import Filters, choice, day, several
from screening.staff.screening_filters import FORMS

STILL_OPEN: list[tuple[str, Any]] = [("overdue", _("Overdue")), ("waiting", _("Not yet due"))]
OUTCOMES = [choice for choice in Referral.State.choices if choice[0] != Referral.State.OPEN]
FIRST_REFERRALS = Q(is_invitation=False, follows=None)
KINDS = {
    "first": (_("Referrals"), FIRST_REFERRALS),
    "next": (_("Next appointments"), Q(follows__isnull=False)),
    "invited": (_("Accuracy sample"), Q(is_invitation=True)),
}


def of_kind(referrals: QuerySet[Referral], _name: str, kind: str) -> QuerySet[Referral]:
    return referrals.filter(KINDS[kind][1])


def past_due() -> Q:
    return before_today("step_due")


def in_state(referrals: QuerySet[Referral], _name: str, state: str) -> QuerySet[Referral]:
    if state in Referral.State.values:
        return referrals.filter(state=state)
    if state == "all":
        return referrals
    still_open = referrals.filter(state=Referral.State.OPEN).order_by(
        "-is_urgent", "step_due", "pk"
    )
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
    kind = choice(
        _("Kind"), choices=[(key, kind[0]) for key, kind in KINDS.items()], method=of_kind
    )
    site = choice(_("Site"))
    assigned = choice(_("On the list of"), "person__worker", null_label=_("Nobody"))
    worker = choice(_("Screened by"), "screening__worker")
    date_from = day(_("Referred from"), "made_on", "gte")
    date_to = day(_("Referred until"), "made_on", "lte")
    form = choice(_("Form"), choices=FORMS)
    probability_from = probability(_("Probability from (0 to 1)"), "gte")
    probability_below = probability(_("Probability below"), "lt")
    diagnosis = several(_("Diagnosis"), Referral.Diagnosis.choices)

    def __init__(self, request: StaffRequest) -> None:
        # No index has this order, so PostgreSQL starts from one worker's few, not from every day.
        latest = F("due_on").desc(nulls_last=True) if request.GET.get("worker") else "-due_on"
        super().__init__(request, scope.referrals_of(request.user).order_by(latest, "pk"))
        self.data = request.GET.copy()
        self.data.setdefault("state", "all" if "diagnosis" in self.data else "overdue")
