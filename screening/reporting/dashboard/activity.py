"""The panels on screenings: how many, when, with what advice, where and by whom."""

from collections import Counter
from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any

from django.db.models import Count
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from screening.records.models import Account, Site
from screening.reporting.counting import Records
from screening.reporting.dashboard import panel
from screening.reporting.dashboard.answers import tally_of
from screening.reporting.dashboard.panel import Line, Links, Panel, share
from screening.reporting.indicators import NEEDS_A_DOCTOR, SCREENINGS
from screening.results.charts import HAS, HAS_NOT, TYPICAL
from screening.results.result import Advice
from screening.staff.listing import account_choices
from screening.staff.screening_filters import NO_ADVICE
from screening.staff.selection import Selection, month_end

ADVICE_COLOURS = {
    "no_signs": HAS_NOT,
    "follow_up": "#c98a1b",
    "see_doctor": HAS,
    "urgent": "#a3231b",
}
MOST_DAYS, MOST_MONTHS = 35, 60


def periods(first: date, last: date) -> Iterator[tuple[str, date, date]]:
    """Days, months or years, whichever makes a readable chart. None reaches outside the dates."""
    span, start = (last - first).days, first
    while start <= last:
        if span < MOST_DAYS:
            style, end = "j M Y", start
        elif span < 31 * MOST_MONTHS:
            style, end = "M Y", month_end(start)
        else:
            style, end = "Y", start.replace(month=12, day=31)
        yield date_format(start, style), start, min(end, last)
        start = end + timedelta(days=1)


def screenings(selection: Selection) -> Records:
    return tally_of(selection).records(SCREENINGS)


def volume(selection: Selection, links: Links) -> Panel:
    by_day = dict(screenings(selection).values_list("taken_on").annotate(n=Count("*")))
    lines = []
    for label, start, end in periods(min(by_day), max(by_day)) if by_day else ():
        count = sum(count for day, count in by_day.items() if start <= day <= end)
        link = links.screenings(date_from=start, date_to=end)
        lines.append(Line(label, link, count, [f"{count:,}"]))
    columns = panel.trace(
        lines, x=[line.label for line in lines], y=[line.value for line in lines], hoverinfo="x+y"
    )
    axes = {
        "xaxis": {"type": "category", "nticks": 4, "ticklabelstandoff": 6},
        "yaxis": {"tickformat": ",d"},
    }
    note = _("By the date where the visit took place.")
    return Panel(note, [_("Date"), _("Screenings")], lines, panel.figure([columns], 240, **axes))


def advice(selection: Selection, links: Links) -> Panel:
    counts = Counter(dict(screenings(selection).values_list("advice").annotate(n=Count("*"))))
    rows = [(value, str(label), counts[value]) for value, label in Advice.choices]
    if unadvised := counts[""]:
        rows.append((NO_ADVICE, _("No advice"), unadvised))
    lines = [
        Line(label, links.screenings(advice=value), n, [f"{n:,}", share(n, counts.total())])
        for value, label, n in rows
    ]
    return Panel(
        _("The two risk forms often give a figure and no advice.") if unadvised else "",
        [_("Advice"), _("Screenings"), _("Share")],
        lines,
        panel.bars(lines, [*(ADVICE_COLOURS[value] for value in Advice.values), TYPICAL]),
    )


def by_site(selection: Selection, links: Links) -> Panel:
    names = dict(Site.objects.values_list("pk", "name")) | {None: _("No site")}
    return ranked(selection, links, "site", _("Site"), names)


def by_worker(selection: Selection, links: Links) -> Panel:
    names = dict(account_choices(Account.objects.all())) | {None: _("No worker")}
    return ranked(selection, links, "worker", _("Health worker"), names)


def ranked(
    selection: Selection, links: Links, by: str, heading: str, names: dict[Any, str]
) -> Panel:
    totals: Counter[Any] = Counter()
    advised: Counter[Any] = Counter()
    groups = screenings(selection).values("site", "worker", "advice").annotate(n=Count("*"))
    for group in groups:
        totals[group[by]] += group["n"]
        advised[group[by]] += group["n"] * (group["advice"] in NEEDS_A_DOCTOR)
    lines = [
        Line(
            names[pk], links.screenings(**{by: pk or "null"}), n, [f"{n:,}", share(advised[pk], n)]
        )
        for pk, n in totals.most_common()
    ]
    note = _("The chart shows the busiest. The table has them all.")
    headings = [heading, _("Screenings"), _("Advised to see a doctor")]
    return Panel(note if len(lines) > panel.MOST_BARS else "", headings, lines, panel.bars(lines))
