"""What the monthly report opens with: what needs attention, and where."""

from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from screening.reporting import indicators
from screening.reporting.counting import Count
from screening.reporting.monthly.report import Report

MOST_NAMED = 5


class Concern(NamedTuple):
    label: Any
    total: str
    # The groups that have the most of it.
    where: str


def named(names: list[str]) -> str:
    return "; ".join(names[:MOST_NAMED]) + ("; …" if len(names) > MOST_NAMED else "")


def concern(report: Report, count: Count, by: str) -> Concern:
    figures = report.month.figures(count, by) if report.is_exact else {}
    ranked = sorted((-n, str(report.groups[by][group])) for group, n in figures.items())
    where = named([f"{name}: {count.written(-n)}" for n, name in ranked])
    return Concern(count.label, report.written(count, report.month), where)


def idle_workers(report: Report) -> Concern:
    waiting, screened = (
        report.month.figures(each, "worker")
        for each in (indicators.UNSCREENED, indicators.SCREENINGS)
    )
    names = [
        n for pk, n in report.groups["worker"].items() if pk in waiting.keys() - {None, *screened}
    ]
    label = _("Workers who screened nobody this month, with people still to screen")
    return Concern(label, f"{len(names):,}", named(names))


def concerns(report: Report) -> list[Concern]:
    found = [
        concern(report, indicators.URGENT, "village"),
        concern(report, indicators.NOT_REFERRED, "worker"),
        concern(report, indicators.OVERDUE, "facility"),
    ]
    if report.is_exact:
        found += [concern(report, indicators.UNSCREENED, "village"), idle_workers(report)]
    return found
