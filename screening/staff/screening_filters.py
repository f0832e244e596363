"""Choosing screenings, the same for a list, a report and an export."""

from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from screening.instruments import CARE, SCORED
from screening.records.models import Flag, Screening
from screening.results.result import Advice
from screening.staff.listing import Filters, choice, day, several

NEWEST_FIRST = ["-taken_on", "-received_at"]
FORMS = [(form, instrument.title) for form, instrument in SCORED.items()]
COUNTED, NO_ADVICE = "counted", "none"
KINDS = [("check", _("Screenings")), (CARE.slug, _("Care visits"))]


def counted(screenings: QuerySet[Screening]) -> QuerySet[Screening]:
    return screenings.exclude(review_state=Screening.Review.REJECTED)


class ScreeningFilters(Filters):
    site = choice(_("Site"), null_label=_("No site"))
    worker = choice(_("Health worker"), null_label=_("No worker"))
    date_from = day(_("From"), "taken_on", "gte")
    date_to = day(_("To"), "taken_on", "lte")
    form = choice(_("Form"), choices=FORMS)
    kind = choice(_("Show"), choices=KINDS, method="of_kind")
    source = choice(_("Source"), choices=Screening.Source.choices)
    advice = several(_("Advice"), [*Advice.choices, (NO_ADVICE, _("No advice"))], "with_advice")
    flag = choice(_("Flag"), choices=Flag.Kind.choices, method="with_flag")
    state = choice(
        _("Review"),
        choices=[*Screening.Review.choices, (COUNTED, _("All but rejected"))],
        method="in_state",
    )

    def of_kind(self, records: QuerySet[Screening], _name: str, kind: str) -> Any:
        return (records.filter if kind == CARE.slug else records.exclude)(form=CARE.slug)

    def with_advice(self, records: QuerySet[Screening], _name: str, advice: list[str]) -> Any:
        return records.filter(advice__in=["" if each == NO_ADVICE else each for each in advice])

    def with_flag(self, records: QuerySet[Screening], _name: str, kind: str) -> Any:
        """As a subquery, so that the database starts from the few flags."""
        return records.filter(pk__in=Flag.objects.filter(kind=kind).values("screening"))

    def in_state(self, records: QuerySet[Screening], _name: str, state: str) -> Any:
        if state == COUNTED:
            return counted(records)
        return records.filter(review_state=state)
