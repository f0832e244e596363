"""A site's checks in a period, one a person, with what became of each."""

from collections import Counter
from collections.abc import Iterator
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from django.conf.locale import LANG_INFO
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast
from django.utils.translation import gettext as _

from modeling.accuracy.sample import Sample
from screening.instruments import MAIN
from screening.records import bulk
from screening.records.models import Screening, Site
from screening.records.models.people import Finding
from screening.results.result import Advice, Status

LEVELS = (Advice.SEE_DOCTOR, Advice.FOLLOW_UP, Advice.NO_SIGNS)
COLUMNS: dict[str, Any] = {
    # As text, since making a UUID of each would take most of the page's time.
    "person": Cast("person", TextField()),
    **{name: name for name in ("status", "advice", "probability", "age", "sex", "language")},
    "schooling": "person__education_years",
    **{
        name: f"verification__{name}"
        for name in ("is_referred", "draw_probability", "has_declined")
    },
    **{name: f"verification__{name}" for name in ("finding", "days_to_finding", "is_blind")},
}


def language_name(code: str) -> str:
    return str(LANG_INFO.get(code, {}).get("name_local", code))


class Branch(NamedTuple):
    """Of the flow diagram: those with one advice."""

    advice: Advice
    screened: int
    referred: int
    invited: int
    declined: int
    examined: int
    cases: int

    @property
    def not_examined(self) -> int:
        return self.screened - self.examined

    @property
    def others(self) -> int:
        return self.examined - self.cases


class Study:
    def __init__(self, site: Site, start: date | None = None, end: date | None = None) -> None:
        self.site, self.start, self.end = site, start, end

    @property
    def checks(self) -> QuerySet[Screening]:
        """Families who come by a link chose to, and are never drawn, so theirs are no part."""
        return (
            Screening.objects.filter(site=self.site, form=MAIN.slug)
            .filter(taken_on__range=(self.start or date.min, self.end or date.max))
            .exclude(source=Screening.Source.FAMILY)
            .exclude(review_state=Screening.Review.REJECTED)
            .order_by("taken_on", "received_at")
        )

    @cached_property
    def _rows(self) -> list[tuple[Any, ...]]:
        """As the database gives them, since Django's conversions are slow."""
        return bulk.rows(*self.checks.values_list(*COLUMNS.values()).query.sql_with_params())

    @cached_property
    def _columns(self) -> dict[str, np.ndarray]:
        first: dict[str, tuple[Any, ...]] = {}
        for row in self._rows:
            if row[1] == Status.SCORED:
                first.setdefault(row[0], row)
        table = np.array(list(first.values()), dtype=object).reshape(-1, len(COLUMNS))
        return dict(zip(COLUMNS, table.T, strict=True))

    def column(self, name: str, kind: type = object) -> np.ndarray:
        """As floats, what is unknown is NaN. As booleans, it is false."""
        return self._columns[name].astype(kind)

    @cached_property
    def sample(self) -> Sample:
        is_case = self.column("finding") == Finding.DEMENTIA
        return Sample(
            self.column("advice", str),
            self.column("is_referred", bool),
            np.where(self.column("finding", bool), is_case, np.nan),
            self.column("probability", float),
        )

    @property
    def is_enough(self) -> bool:
        return len(self.sample.levels) > 1 and not self.sample.shortfall

    def intake(self) -> dict[str, int]:
        """From all checks down to the people who count."""
        statuses = Counter(row[1] for row in self._rows)
        return {
            "checks": len(self._rows),
            "urgent": statuses[Status.URGENT],
            "insufficient": statuses[Status.INSUFFICIENT],
            "repeats": statuses[Status.SCORED] - len(self.sample),
            "people": len(self.sample),
        }

    def branches(self) -> list[Branch]:
        sample = self.sample
        marks = (
            np.ones(len(sample), bool),
            sample.referred,
            *(self.column(name, bool) for name in ("draw_probability", "has_declined")),
            sample.examined,
            sample.outcome == 1,
        )
        return [
            Branch(advice, *(int(mark[sample.advice == advice].sum()) for mark in marks))
            for advice in LEVELS
        ]

    def groups(self) -> Iterator[tuple[str, np.ndarray]]:
        """Each group that has anyone in it, and who is."""
        sex, language = self.column("sex"), self.column("language")
        schooling = self.column("schooling", float)
        members = {
            _("Women"): sex == "female",
            _("Men"): sex == "male",
            _("Under 5 years of school"): schooling < 5,
            _("5 to 9 years of school"): (schooling >= 5) & (schooling < 10),
            _("10 or more years of school"): schooling >= 10,
            **{
                _("Asked in %s") % language_name(code): language == code
                for code in sorted(set(language) - {""})
            },
        }
        yield from ((name, member) for name, member in members.items() if member.any())
