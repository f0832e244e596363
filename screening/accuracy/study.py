"""A site's checks in a period, one a person, with what became of each."""

from collections.abc import Iterator
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from django.conf.locale import LANG_INFO
from django.db.models import Aggregate, Count, Q, QuerySet, TextField, Value
from django.db.models.functions import Cast
from django.utils.translation import gettext as _

from modeling.accuracy.sample import Sample
from screening.records.models import Screening, Site
from screening.records.models.people import Finding
from screening.records.models.screenings import IS_STUDIED, STUDIED
from screening.results.result import Advice, Status

LEVELS = (Advice.SEE_DOCTOR, Advice.FOLLOW_UP, Advice.NO_SIGNS)
EXAMINED = Q(finding__gt="")


class Listed(Aggregate):
    """A group's numbers with commas between, which is far quicker to read than a row for each."""

    function = "GROUP_CONCAT"

    def __init__(self, name: str, among: Q) -> None:
        super().__init__(
            Cast(name, TextField()), Value(","), filter=among, output_field=TextField()
        )

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        return self.as_sql(compiler, connection, function="STRING_AGG")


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
        since = Q(taken_on__gte=self.start) if self.start else Q()
        # Negated, since SQLite takes any range for a narrow one, and would then read the table.
        until = ~Q(taken_on__gt=self.end) if self.end else Q()
        return Screening.objects.filter(IS_STUDIED, since, until, site=self.site)

    @property
    def _is_first(self) -> Q:
        is_no_repeat = Q(previous_on=None) | Q(previous_on__lt=self.start or date.min)
        return is_no_repeat & Q(status=Status.SCORED)

    @property
    def firsts(self) -> QuerySet[Screening]:
        """Each person's first scored check, which is the one that counts."""
        return self.checks.filter(self._is_first)

    @cached_property
    def _tally(self) -> dict[str, np.ndarray]:
        """Alike checks are counted together, in the order of their index, which needs no sort."""
        counts = {
            "checks": Count("*"),
            "firsts": Count("status", filter=self._is_first),
            "with_probability": Count("probability", filter=self._is_first),
            "probabilities": Listed("probability", among=EXAMINED & self._is_first),
        }
        columns = [*STUDIED, *counts]
        rows = list(self.checks.values(*STUDIED).annotate(**counts).values_list(*columns))
        return dict(zip(columns, np.array(rows, object).reshape(-1, len(columns)).T, strict=True))

    @cached_property
    def _places(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each place in the sample: its row of the tally, its probability and its people."""
        firsts, known = (self._tally[name].astype(int) for name in ("firsts", "with_probability"))
        # Each row comes twice: for those with a probability, and for those without.
        rows, people = np.tile(np.arange(len(firsts)), 2), np.append(known, firsts - known)
        is_examined = self._tally["finding"].astype(bool)[rows]
        places = np.where(is_examined, people, people > 0)
        has_one = np.repeat([True, False], len(firsts))
        # The unexamined keep the 0, which says only that they got one.
        probability = np.where(has_one, 0, np.nan).repeat(places)
        listed = (each for text in self._tally["probabilities"] if text for each in text.split(","))
        probability[(is_examined & has_one).repeat(places)] = list(map(float, listed))
        return rows.repeat(places), probability, np.where(is_examined, 1, people).repeat(places)

    def column(self, name: str, kind: type = object) -> np.ndarray:
        """By the sample's places. As floats, what is unknown is NaN. As booleans, it is false."""
        return self._tally[name].astype(kind)[self._places[0]]

    @cached_property
    def sample(self) -> Sample:
        is_case = self.column("finding") == Finding.DEMENTIA
        return Sample(
            self.column("advice", str),
            self.column("is_referred", bool),
            np.where(self.column("finding", bool), is_case, np.nan),
            *self._places[1:],
        )

    @property
    def is_enough(self) -> bool:
        return len(self.sample.levels) > 1 and not self.sample.shortfall

    def intake(self) -> dict[str, int]:
        """From all checks down to the people who count."""
        checks, statuses = self._tally["checks"].astype(int), self._tally["status"].astype(str)
        counts = {status: int(checks @ (statuses == status)) for status in Status.values}
        return {
            "checks": sum(counts.values()),
            "urgent": counts[Status.URGENT],
            "insufficient": counts[Status.INSUFFICIENT],
            "repeats": counts[Status.SCORED] - self.sample.screened,
            "people": self.sample.screened,
        }

    def branches(self) -> list[Branch]:
        sample = self.sample
        marks = (
            np.ones_like(sample.examined),
            sample.referred,
            *(self.column(name, bool) for name in ("draw_probability", "has_declined")),
            sample.examined,
            sample.outcome == 1,
        )
        return [
            Branch(advice, *(sample.count(mark & (sample.advice == advice)) for mark in marks))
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
