"""The panels on what followed: each referral's fate, and the diagnoses."""

from itertools import pairwise

from django.db.models import Avg, Case, Count, Q, When
from django.utils.translation import gettext as _

from screening.instruments import MAIN
from screening.records.models import Referral
from screening.reporting.dashboard import panel
from screening.reporting.dashboard.panel import Line, Links, Panel, share
from screening.results.charts import HAS, TYPICAL
from screening.staff.referral_filters import OUTCOMES, past_due
from screening.staff.selection import Selection

BAND_EDGES = [0, 0.1, 0.25, 0.5, 0.75, 1]


def referrals(selection: Selection, links: Links) -> Panel:
    """Every referral is in one line, so those who moved or died are accounted for."""
    made = selection.referrals_listed_by(links.first_referrals)
    groups = made.values_list("state").annotate(
        n=Count("*"), overdue=Count("state", filter=past_due())
    )
    counts: dict[str, int] = {}
    for state, count, overdue in groups:
        is_open = state == Referral.State.OPEN
        counts |= {"overdue": overdue, "waiting": count - overdue} if is_open else {state: count}
    lines = []
    for state, label in [("overdue", _("Overdue")), ("waiting", _("Not yet due")), *OUTCOMES]:
        count = counts.get(state, 0)
        cells = [f"{count:,}", share(count, sum(counts.values()))]
        lines.append(Line(str(label), links.referrals(state=state), count, cells))
    headings = [_("Outcome"), _("Referrals"), _("Share")]
    return Panel("", headings, lines, panel.bars(lines))


def diagnoses(selection: Selection, links: Links) -> Panel:
    bands = list(pairwise(BAND_EDGES))
    lower = [
        When(screening__probability__lt=high, then=n) for n, (_l, high) in enumerate(bands[:-1])
    ]
    made = selection.referrals_listed_by(links.first_referrals)
    checked = made.exclude(diagnosis="").filter(
        form=MAIN.slug, screening__probability__isnull=False
    )
    groups = checked.values_list(Case(*lower, default=len(lower))).annotate(
        n=Count("*"),
        given=Avg("screening__probability"),
        found=Count("diagnosis", filter=Q(diagnosis=Referral.Diagnosis.DEMENTIA)),
    )
    listed = {"form": MAIN.slug, "diagnosis": Referral.Diagnosis.values}
    lines, averages = [], []
    for band, count, given, found in sorted(groups):
        low, high = bands[band]
        below = {"probability_below": high} if high < 1 else {}
        link = links.referrals(**listed, probability_from=low, **below)
        cells = [f"{count:,}", f"{given:.0%}", f"{found:,} ({share(found, count)})"]
        lines.append(Line(f"{100 * low:.0f}–{high:.0%}", link, found / count, cells))
        averages.append(given)
    given_label, found_label = _("Average given"), _("Dementia found")
    series = [(given_label, averages, TYPICAL), (found_label, [x.value for x in lines], HAS)]
    labels = [line.label for line in lines]
    traces = [
        panel.trace(lines, name=name, x=labels, y=values, marker={"color": colour})
        for name, values, colour in series
    ]
    layout = {
        "xaxis": {"type": "category", "tickfont": {"size": 11}},
        "yaxis": {"tickformat": ".0%", "range": [0, 1.02]},
        "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
    }
    return Panel(
        _(
            "Memory checks only. Only people who were referred and attended were checked, so this "
            "says nothing about those who were told there were no signs. A small group can be "
            "far off by chance."
        ),
        [_("Probability given"), _("Checked"), given_label, found_label],
        lines,
        panel.figure(traces, 280, **layout),
    )
