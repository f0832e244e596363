"""What the dashboard and the monthly report count, each defined once."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from django.db.models import Count, Q, QuerySet
from django.utils.translation import gettext_lazy as _

from screening.records.models import Referral
from screening.results.result import Advice
from screening.staff.selection import Selection

State, Diagnosis = Referral.State, Referral.Diagnosis
NEEDS_A_DOCTOR = [Advice.SEE_DOCTOR, Advice.URGENT]
FINDINGS = [Diagnosis.DEMENTIA, Diagnosis.MILD_IMPAIRMENT, Diagnosis.OTHER_CAUSE]

# Given the path from a record to its screening, what the record is grouped by.
Grouping = Callable[[str], Any]


class Indicator(NamedTuple):
    key: str
    label: Any
    definition: Any
    # Which list shows the records behind it, and with what filters.
    records: str
    listed_by: Mapping[str, Any] = {}
    where: Q | None = None
    counts_people: bool = True


SCREENINGS = Indicator(
    "screenings",
    _("Screenings"),
    _("Forms filled in, by the date where the visit took place. One person may have several."),
    "screenings",
    counts_people=False,
)
FUNNEL = [
    Indicator(
        "screened",
        _("People screened"),
        _("People with at least one of those screenings, each counted once."),
        "screenings",
    ),
    Indicator(
        "advised",
        _("Advised to see a doctor"),
        _("People whose advice was to see a doctor, or to get help urgently."),
        "screenings",
        {"advice": NEEDS_A_DOCTOR},
        Q(advice__in=NEEDS_A_DOCTOR),
    ),
    Indicator(
        "referred",
        _("Referred"),
        _("People referred after one of those screenings, or in those dates without one."),
        "referrals",
        {"state": "all"},
    ),
    Indicator(
        "attended",
        _("Attended"),
        _("People known to have gone to the facility."),
        "referrals",
        {"state": State.ATTENDED},
        Q(state=State.ATTENDED),
    ),
    Indicator(
        "diagnosed",
        _("Diagnosed"),
        _("People in whom the facility found dementia, mild impairment or another cause."),
        "referrals",
        {"state": "all", "diagnosis": FINDINGS},
        Q(diagnosis__in=FINDINGS),
    ),
    Indicator(
        "dementia",
        _("With dementia"),
        _("People in whom the facility found dementia."),
        "referrals",
        {"state": "all", "diagnosis": Diagnosis.DEMENTIA},
        Q(diagnosis=Diagnosis.DEMENTIA),
    ),
]
MOVED_OR_DIED = Indicator(
    "left",
    _("Moved or died"),
    _("People who were referred, but moved away or died before they attended."),
    "referrals",
    where=Q(state__in=[State.MOVED, State.DIED]),
)


def count(
    selection: Selection, indicators: Sequence[Indicator], by: Grouping | None = None
) -> dict[Any, Counter[str]]:
    """Each group's counts, by indicator. Without `by` there is one group, called None."""
    sources: dict[str, tuple[QuerySet[Any], str]] = {
        "screenings": (selection.matching, ""),
        "referrals": (selection.referrals, "screening__"),
    }
    groups: dict[Any, Counter[str]] = defaultdict(Counter)
    for source, (records, path) in sources.items():
        wanted = [each for each in indicators if each.records == source]
        counts = {
            each.key: Count("person", filter=each.where, distinct=each.counts_people)
            for each in wanted
        }
        if by:
            for row in records.values(group=by(path)).annotate(**counts):
                groups[row.pop("group")].update(row)
        else:
            groups[None].update(records.aggregate(**counts) if path else totals(records, wanted))
    return groups


def totals(screenings: QuerySet[Any], wanted: Sequence[Indicator]) -> dict[str, int]:
    """A distinct subquery follows an index, and is several times as fast as COUNT(DISTINCT)."""
    counts = {}
    for each in wanted:
        counted = screenings.filter(each.where or Q()).values("person")
        counts[each.key] = (counted.distinct() if each.counts_people else counted).count()
    return counts
