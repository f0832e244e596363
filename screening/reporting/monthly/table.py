"""The monthly report's figures, by site, sex and age."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from django.db.models import Case, F, IntegerField, Value, When
from django.db.models.functions import Coalesce
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from screening.reporting import indicators
from screening.reporting.monthly.small_counts import Column, safe_rounding
from screening.staff.selection import Selection

INDICATORS = [indicators.SCREENINGS, *indicators.FUNNEL, indicators.MOVED_OR_DIED]
HIDDEN = "*"
SEXES = {"female": _("Female"), "male": _("Male"), "other": _("Other, or not said")}
# By the first age that is too old for the band.
AGE_BANDS = {60: _("Under 60"), 70: "60–69", 80: "70–79", 90: "80–89", 999: "90+"}
UNKNOWN_AGE = 1000
NO_SITE = 0


def site(_path: str) -> Any:
    return Coalesce("site", NO_SITE, output_field=IntegerField())


def sex(path: str) -> Any:
    is_said = {f"{path}sex__in": ["female", "male"]}
    return Case(When(**is_said, then=F(f"{path}sex")), default=Value("other"))


def age(path: str) -> Any:
    bands = (When(**{f"{path}age__lt": limit}, then=limit) for limit in AGE_BANDS)
    return Case(*bands, default=UNKNOWN_AGE)


class Table:
    """`sections` holds only what may be shown: no exact count leaves this class."""

    def __init__(self, selection: Selection, sites: Mapping[int, Any]) -> None:
        # Every group has a row, since a missing row would give away a nought.
        breakdowns: list[tuple[str, indicators.Grouping, Mapping[Any, Any]]] = [
            (gettext("Site"), site, sites),
            (gettext("Sex"), sex, SEXES),
            (gettext("Age"), age, {**AGE_BANDS, UNKNOWN_AGE: _("Not given")}),
        ]
        total = indicators.count(selection, INDICATORS)[None]
        splits = {}
        for title, by, labels in breakdowns:
            groups = indicators.count(selection, INDICATORS, by)
            splits[title] = [(label, groups[key]) for key, label in labels.items()]
        columns = [
            Column(
                total[key], [[counts[key] for _label, counts in rows] for rows in splits.values()]
            )
            for key in (indicator.key for indicator in INDICATORS)
        ]
        self.rounding = safe_rounding(columns)
        self.sections = [
            (title, [self.row(*row) for row in rows])
            for title, rows in {gettext("All"): [(gettext("Total"), total)], **splits}.items()
        ]

    def row(self, label: Any, counts: Counter[str]) -> list[Any]:
        shown = (self.rounding.shown(counts[indicator.key]) for indicator in INDICATORS)
        return [str(label), *(HIDDEN if count is None else count for count in shown)]

    def notes(self) -> list[str]:
        return [
            gettext(
                "To protect people, a count from 0 to %(most)s is shown as *, and the others are "
                "rounded to the nearest %(step)s. So rows may not add up to the total."
            )
            % {"most": self.rounding.most_hidden, "step": self.rounding.step},
            gettext(
                "Referrals and diagnoses follow this month's screenings, and are as known on the "
                "day of the report. They may still rise."
            ),
            gettext(
                "Rejected screenings and erased people are left out. Merged records count as one "
                "person. Someone screened at two ages or sites is in both rows."
            ),
            gettext(
                "Only people who attended were examined, so these figures do not show how common "
                "dementia is."
            ),
        ]
