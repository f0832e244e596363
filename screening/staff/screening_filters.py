"""Choosing screenings, the same for a list, a report and an export."""

from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from screening.instruments import SCORED
from screening.records.models import Flag, Screening
from screening.results.result import Advice
from screening.staff.listing import Filters, choice, day, several

NEWEST_FIRST = ["-taken_on", "-received_at"]
FORMS = [(form, instrument.title) for form, instrument in SCORED.items()]
COUNTED = "counted"


class ScreeningFilters(Filters):
    site = choice(_("Site"))
    worker = choice(_("Health worker"))
    date_from = day(_("From"), "taken_on", "gte")
    date_to = day(_("To"), "taken_on", "lte")
    form = choice(_("Form"), choices=FORMS)
    source = choice(_("Source"), choices=Screening.Source.choices)
    advice = several(_("Advice"), Advice.choices)
    flag = choice(_("Flag"), choices=Flag.Kind.choices, method="with_flag")
    state = choice(
        _("Review"),
        choices=[*Screening.Review.choices, (COUNTED, _("All but rejected"))],
        method="in_state",
    )

    def with_flag(self, records: QuerySet[Screening], _name: str, kind: str) -> Any:
        """As a subquery, so that the database starts from the few flags."""
        return records.filter(pk__in=Flag.objects.filter(kind=kind).values("screening"))

    def in_state(self, records: QuerySet[Screening], _name: str, state: str) -> Any:
        if state == COUNTED:
            return records.exclude(review_state=Screening.Review.REJECTED)
        return records.filter(review_state=state)
