"""The panels on screenings: how many, when, with what advice, where and by whom."""

from collections import Counter
from collections.abc import Container, Iterator
from datetime import date, timedelta
from typing import Any

from django.db.models import Count
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from screening.records.models import Account, Site
from screening.reporting.dashboard import panel
from screening.reporting.dashboard.panel import Line, Links, Panel, share
from screening.reporting.indicators import NEEDS_A_DOCTOR
from screening.results.charts import HAS, HAS_NOT, TYPICAL
from screening.results.result import Advice
from screening.staff.listing import account_choices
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


class Activity:
    def __init__(self, selection: Selection, links: Links) -> None:
        self.links = links
        self.by_day = dict(selection.matching.values_list("taken_on").annotate(n=Count("*")))
        self.total = sum(self.by_day.values())
        groups = selection.matching.values("site", "worker", "advice")
        self.groups = list(groups.annotate(n=Count("*")))

    def counts_by(self, key: str, advice: Container[str] | None = None) -> Counter[Any]:
        counts: Counter[Any] = Counter()
        for group in self.groups:
            if advice is None or group["advice"] in advice:
                counts[group[key]] += group["n"]
        return counts

    def volume(self) -> Panel:
        lines = []
        for label, start, end in periods(min(self.by_day), max(self.by_day)):
            count = sum(count for day, count in self.by_day.items() if start <= day <= end)
            link = self.links.to("screenings", date_from=start, date_to=end)
            lines.append(Line(label, link, count, [f"{count:,}"]))
        columns = panel.trace(
            lines,
            x=[line.label for line in lines],
            y=[line.value for line in lines],
            hoverinfo="x+y",
        )
        axes = {
            "xaxis": {"type": "category", "nticks": 4, "ticklabelstandoff": 6},
            "yaxis": {"tickformat": ",d"},
        }
        note = _("By the date where the visit took place.")
        figure = panel.figure([columns], 240, **axes)
        return Panel("volume", _("Screenings"), note, [_("Date"), _("Screenings")], lines, figure)

    def advice(self) -> Panel:
        counts = self.counts_by("advice")
        rows = [
            (str(label), self.links.to("screenings", advice=value), counts[value])
            for value, label in Advice.choices
        ]
        if unadvised := counts[""]:
            rows.append((_("No advice"), "", unadvised))
        lines = [Line(*row, [f"{row[2]:,}", share(row[2], self.total)]) for row in rows]
        return Panel(
            "advice",
            _("Advice given"),
            _("The two risk forms often give a figure and no advice.") if unadvised else "",
            [_("Advice"), _("Screenings"), _("Share")],
            lines,
            panel.bars(lines, [*(ADVICE_COLOURS[value] for value in Advice.values), TYPICAL]),
        )

    def by_site(self) -> Panel:
        names = dict(Site.objects.values_list("pk", "name")) | {None: _("No site")}
        return self.ranked("site", _("By site"), _("Site"), names)

    def by_worker(self) -> Panel:
        names = dict(account_choices(Account.objects.all())) | {None: _("No worker")}
        return self.ranked("worker", _("By health worker"), _("Health worker"), names)

    def ranked(self, key: str, title: str, heading: str, names: dict[Any, str]) -> Panel:
        screenings, advised = self.counts_by(key), self.counts_by(key, NEEDS_A_DOCTOR)
        lines = [
            Line(
                names[pk],
                self.links.to("screenings", **{key: pk}) if pk else "",
                count,
                [f"{count:,}", share(advised[pk], count)],
            )
            for pk, count in screenings.most_common()
        ]
        note = _("The chart shows the busiest. The table has them all.")
        headings = [heading, _("Screenings"), _("Advised to see a doctor")]
        is_cut = len(lines) > panel.MOST_BARS
        return Panel(key, title, note if is_cut else "", headings, lines, panel.bars(lines))
