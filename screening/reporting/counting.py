"""The kinds of indicator, and how each is counted: in all, or by site, village and so on."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from statistics import median
from typing import Any, NamedTuple

from django.db import models
from django.db.models import Case, F, Q, QuerySet, Value, When

from screening.instruments import CARE
from screening.records import scope
from screening.records.models import Account
from screening.staff.screening_filters import counted

Records = QuerySet[Any]
# Narrows records, as of a period's last day.
Narrowing = Callable[[Records, date], Records]
# By group. The whole is one group, called None. A group with no figure is left out.
Figures = dict[Any, float]

TODAY = "today"
# Each is the first age that is too old for its band.
AGE_LIMITS, UNKNOWN_AGE = (60, 70, 80, 90, 999), 1000


class Source(NamedTuple):
    of: Callable[[Account], Records]
    # From a record to its person, and to each thing that it can be filtered or grouped by.
    paths: Mapping[str, str]


OF_PERSON = {"person": "person", "site": "site", "village": "person__village"}
OF_SCREENING = OF_PERSON | {name: name for name in ("worker", "sex", "age")}
AFTER_SCREENING = {
    **OF_PERSON,
    **{"worker": "person__worker", "facility": "facility"},
    **{name: f"screening__{name}" for name in ("sex", "age")},
}
PEOPLE = Source(
    scope.people_of, {"person": "pk"} | {n: n for n in ("site", "village", "worker", "sex")}
)
CHECKS = Source(
    lambda user: counted(scope.screenings_of(user)).exclude(form=CARE.slug),
    OF_SCREENING | {"form": "form"},
)
CARE_VISITS_MADE = Source(
    lambda user: counted(scope.screenings_of(user)).filter(form=CARE.slug), OF_SCREENING
)
REFERRALS = Source(scope.referrals_of, AFTER_SCREENING)
EXAMINATIONS = Source(scope.examinations_of, AFTER_SCREENING)


def where(*conditions: Q, **lookups: Any) -> Narrowing:
    return lambda records, _day: records.filter(*conditions, **lookups)


def grouping(source: Source, by: str) -> Any:
    path = source.paths[by]
    if by == "age":
        bands = (When(**{f"{path}__lt": limit}, then=limit) for limit in AGE_LIMITS)
        return Case(*bands, default=UNKNOWN_AGE)
    if by == "sex":
        # A referral may have no screening, and a family's record has no details.
        paths = [path] if source is PEOPLE else [path, "person__sex"]
        said = (When(**{f"{each}__in": ["female", "male"]}, then=F(each)) for each in paths)
        return Case(*said, default=Value("other"))
    return F(path)


@dataclass(frozen=True, eq=False)
class Indicator:
    key: str
    label: Any
    definition: Any

    @property
    def listed(self) -> "Count":
        """The count whose records stand behind it."""
        raise NotImplementedError

    def figures(self, tally: "Tally", by: str) -> Figures:
        raise NotImplementedError

    def written(self, figure: float | None) -> str:
        return "–" if figure is None else f"{figure:,.1f}".removesuffix(".0")

    def can_split(self, by: str) -> bool:
        return not by or by in self.listed.source.paths


@dataclass(frozen=True, eq=False)
class Count(Indicator):
    source: Source
    narrow: Narrowing = field(default=where())
    # An event's own day. Without one it is how things stood on the period's last day, or TODAY.
    dated_by: str = ""
    counts_people: bool = True

    @property
    def listed(self) -> "Count":
        return self

    @property
    def is_event(self) -> bool:
        return self.dated_by not in ("", TODAY)

    def figures(self, tally: "Tally", by: str) -> Figures:
        records, person = tally.records(self), self.source.paths["person"]
        is_distinct = self.counts_people and self.source is not PEOPLE
        if not by:
            # A distinct subquery follows an index, and is several times as fast as COUNT(DISTINCT).
            return {None: (records.values(person).distinct() if is_distinct else records).count()}
        counts = models.Count(person, distinct=True) if is_distinct else models.Count("*")
        return dict(records.values_list(grouping(self.source, by)).annotate(n=counts))


@dataclass(frozen=True, eq=False, kw_only=True)
class Rest(Count):
    """Those of a whole who are not in its part, who need no query of their own to be counted."""

    part: Count
    whole: Count

    def figures(self, tally: "Tally", by: str) -> Figures:
        parts, wholes = tally.figures(self.part, by), tally.figures(self.whole, by)
        return {group: n - parts.get(group, 0) for group, n in wholes.items()}


@dataclass(frozen=True, eq=False)
class Share(Indicator):
    """The part is always among the whole, so no share passes 100%."""

    part: Count
    whole: Count

    @property
    def listed(self) -> Count:
        return self.part

    def figures(self, tally: "Tally", by: str) -> Figures:
        parts, wholes = tally.figures(self.part, by), tally.figures(self.whole, by)
        return {group: 100 * parts.get(group, 0) / n for group, n in wholes.items() if n}

    def written(self, figure: float | None) -> str:
        if figure is None:
            return "–"
        # Rounding must not say that nobody, or everybody, was reached.
        return "<1%" if 0 < figure < 1 else ">99%" if 99 < figure < 100 else f"{figure:.0f}%"


@dataclass(frozen=True, eq=False)
class Median(Indicator):
    among: Count
    column: str

    @property
    def listed(self) -> Count:
        return self.among

    def figures(self, tally: "Tally", by: str) -> Figures:
        records, groups = tally.records(self.among), defaultdict(list)
        rows: Iterable[tuple[Any, int]] = (
            records.values_list(grouping(self.among.source, by), self.column)
            if by
            else ((None, value) for value in records.values_list(self.column, flat=True))
        )
        for group, value in rows:
            groups[group].append(value)
        return {group: median(values) for group, values in groups.items()}


class Tally:
    """The figures of one period, within what a user may see. Each is counted once."""

    def __init__(
        self, user: Account, date_from: date | None, date_to: date | None, **filters: Any
    ) -> None:
        self.user, self.first, self.last = user, date_from, date_to
        self.filters = {name: value for name, value in filters.items() if value}
        self.known: dict[tuple[Indicator, str], Figures] = {}

    def records(self, count: Count) -> Records:
        records = count.narrow(count.source.of(self.user), self.last or date.max)
        paths = count.source.paths
        lookups = {paths[name]: value for name, value in self.filters.items() if name in paths}
        for lookup, day in {"gte": self.first, "lte": self.last}.items():
            if day and count.is_event:
                lookups[f"{count.dated_by}__{lookup}"] = day
        return records.filter(**lookups).order_by()

    def figures(self, indicator: Indicator, by: str = "") -> Figures:
        if (indicator, by) not in self.known:
            self.known[indicator, by] = indicator.figures(self, by)
        return self.known[indicator, by]

    def figure(self, indicator: Indicator, by: str = "", group: Any = None) -> float | None:
        """None for a share or median of nobody."""
        return self.figures(indicator, by).get(group, 0 if isinstance(indicator, Count) else None)
