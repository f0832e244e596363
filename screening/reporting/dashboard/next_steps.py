"""The panel on what is due today, by the table that workers' lists follow."""

from urllib.parse import urlencode

from django.db.models import Count
from django.urls import reverse
from django.utils.translation import gettext as _

from screening.records import scope, wording
from screening.reporting.dashboard import panel
from screening.reporting.dashboard.panel import Line, Links, Panel
from screening.staff.due import on_or_before_today
from screening.staff.selection import Selection


def due_now(selection: Selection, _links: Links) -> Panel:
    chosen = {name: pk for name, pk in selection.choices.items() if name in ("site", "worker")}
    people = scope.people_of(selection.user).filter(on_or_before_today("next_due"), **chosen)
    counts = dict(people.values_list("next_step").annotate(Count("next_step")))
    address = reverse("review:people", args=["due"])
    query = {"assigned" if name == "worker" else name: pk for name, pk in chosen.items()}
    lines = [
        Line(str(label), f"{address}?{urlencode(query | {'step': step})}", count, [f"{count:,}"])
        for step, label in wording.STEPS.items()
        if (count := counts.get(step))
    ]
    note = _("As of today, whatever the dates chosen. Each person is counted under one step.")
    headings = [_("What is next"), _("People")]
    return Panel(note, headings, lines, panel.bars(lines))
