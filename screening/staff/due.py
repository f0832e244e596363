"""Comparing a due day with today, which begins at different moments in different sites."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, timedelta

from django.db.models import Q
from django.utils import timezone

from screening.records.models import Site


def todays(sites: Iterable[Site]) -> set[date]:
    """The server's, if there is no site."""
    return {site.today() for site in sites} or {timezone.localdate()}


def before_today(field: str, days_on: int = 0) -> Q:
    """For records that have a `site`."""
    sites_by_day = defaultdict(list)
    for site in Site.objects.all():
        sites_by_day[site.today() + timedelta(days_on)].append(site.pk)
    earliest = min(sites_by_day, default=timezone.localdate() + timedelta(days_on))
    ahead = (
        Q(**{f"{field}__lt": day}, site__in=ids)
        for day, ids in sites_by_day.items()
        if day > earliest
    )
    return Q(Q(**{f"{field}__lt": earliest}), *ahead, _connector=Q.OR)


def on_or_before_today(field: str) -> Q:
    return before_today(field, days_on=1)
