"""What a share of invitations would cost, and how long until there is an answer."""

import math
from datetime import timedelta
from typing import NamedTuple

from django.db.models import Min

from modeling.accuracy.sample import FEWEST_EXAMINED, POSITIVE
from screening.accuracy.study import Study
from screening.records.models import Site
from screening.records.models.places import today_at
from screening.records.pathway.table import MONTHS_3
from screening.results.result import Advice

SHARES = (0.02, 0.05, 0.1, 0.2)
MONTH_DAYS = MONTHS_3 / 3
FEWEST_DAYS = 14
# A judgement. A site's own figure would run low, since its newest invitations are still open.
ATTENDING = 2 / 3


class Outlook(NamedTuple):
    share: float
    invitations_a_month: int
    examinations_a_month: int
    # None if, at this pace, never.
    months: int | None

    @property
    def percent(self) -> str:
        return f"{100 * self.share:g}%"


def outlooks(site: Site) -> list[Outlook]:
    """At the pace of the last three months. Empty if nobody was screened in them."""
    today = today_at(site)
    recent = Study(site, today - timedelta(MONTHS_3 - 1), today)
    if not recent.sample.screened:
        return []
    begun = Study(site).checks.aggregate(day=Min("taken_on"))["day"]
    months = min(max((today - begun).days + 1, FEWEST_DAYS), MONTHS_3) / MONTH_DAYS
    pace = {
        each.advice: (each.screened - (0 if each.advice == POSITIVE else each.referred)) / months
        for each in recent.branches()
        if each.screened
    }
    needed = dict.fromkeys(pace, FEWEST_EXAMINED)
    if site.sample_since:
        levels = Study(site, site.sample_since).sample.levels
        needed |= {Advice(level.advice): level.needed for level in levels}

    def outlook(share: float) -> Outlook:
        sent = {advice: pace[advice] * (1 if advice == POSITIVE else share) for advice in pace}
        invited = sum(count for advice, count in sent.items() if advice != POSITIVE)
        waits = [
            count / (ATTENDING * sent[advice]) if sent.get(advice) else math.inf
            for advice, count in needed.items()
            if count
        ]
        wait = max(waits, default=0)
        counts = (round(invited), round(invited * ATTENDING))
        return Outlook(share, *counts, math.ceil(wait) if math.isfinite(wait) else None)

    return [outlook(share) for share in sorted({*SHARES, site.sample_share} - {0})]
