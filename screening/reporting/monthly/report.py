"""A month's figures beside the year so far, in all and by group."""

from collections.abc import Mapping
from datetime import date
from functools import cached_property
from typing import Any

from django.db.models import Q
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from screening.records import scope
from screening.records.models import Account, Facility, Village
from screening.records.permissions import Reach
from screening.reporting import indicators
from screening.reporting.counting import AGE_LIMITS, UNKNOWN_AGE, Count, Indicator, Share, Tally
from screening.reporting.monthly.small_counts import Column, Rounding, safe_rounding
from screening.staff.due import todays
from screening.staff.listing import account_choices
from screening.staff.selection import month_end

INDICATORS: list[Indicator] = [*indicators.MONTHLY, *indicators.NEED_ATTENTION]
TITLES = {
    "": _("All"),
    "site": _("Site"),
    "village": _("Village"),
    "worker": _("Health worker"),
    "facility": _("Facility"),
    "sex": _("Sex"),
    "age": _("Age"),
}
SEXES = {"female": _("Female"), "male": _("Male"), "other": _("Other, or not said")}
AGES = dict(zip(AGE_LIMITS, [_("Under 60"), "60–69", "70–79", "80–89", "90+"], strict=True))
HIDDEN = "*"

# None where there is no such figure.
Cell = float | str | None


class Report:
    """With exact counts."""

    is_exact = True

    def __init__(self, user: Account, first: date, site: str) -> None:
        self.user, self.first = user, first
        self.month = Tally(user, first, month_end(first), site=site)
        self.year = Tally(user, first.replace(month=1), month_end(first), site=site)
        self.sites = list(scope.sites_of(user).filter(**({"pk": site} if site else {})))
        self.made_on = max(todays(self.sites))
        self.is_everywhere = user.reach is Reach.EVERYONE and not site

    @cached_property
    def groups(self) -> dict[str, Mapping[Any, Any]]:
        """Each way of splitting the figures, with its groups' names."""
        named = {
            "site": {site.pk: site.name for site in self.sites},
            "village": self.places(Village),
            "worker": self.workers(),
            "facility": self.places(Facility),
        }
        for by, names in named.items():
            if None in self.found_by(by):
                names[None] = gettext("No site") if by == "site" else gettext("Not given")
        return {"": {None: _("Total")}, **named, **self.sexes_and_ages()}

    def sexes_and_ages(self) -> dict[str, Mapping[Any, Any]]:
        return {"sex": SEXES, "age": AGES | {UNKNOWN_AGE: _("Not given")}}

    def found_by(self, by: str) -> set[Any]:
        """The groups that have any figure."""
        counts = (each for each in INDICATORS if isinstance(each, Count) and each.can_split(by))
        return {group for each in counts for group in self.tally(each, self.year).figures(each, by)}

    def places(self, model: type[Village | Facility]) -> dict[Any, str]:
        """With any of another site that these sites' people used."""
        used = self.found_by(model.__name__.lower()) - {None}
        found = model.objects.filter(Q(site__in=self.sites) | Q(pk__in=used))
        places = found.select_related("site").order_by("site__name", "name")
        is_one_site = len({place.site_id for place in places}) == 1
        return {p.pk: p.name if is_one_site else f"{p.name} ({p.site})" for p in places}

    def workers(self) -> dict[Any, str]:
        posted = scope.postings().filter(site__in=self.sites).values_list("account", flat=True)
        ids = {*posted, *self.found_by("worker")} - {None}
        return dict(account_choices(Account.objects.filter(pk__in=ids)))

    def tally(self, indicator: Indicator, period: Tally) -> Tally:
        """The month and the year end on one day, so only events differ between them."""
        return period if indicator.listed.is_event else self.month

    def cell(self, indicator: Indicator, period: Tally, by: str = "", group: Any = None) -> Cell:
        if not indicator.can_split(by):
            return None
        return self.tally(indicator, period).figure(indicator, by, group)

    def written(self, indicator: Indicator, period: Tally, by: str = "", group: Any = None) -> str:
        cell = self.cell(indicator, period, by, group)
        return cell if isinstance(cell, str) else indicator.written(cell)

    def caution(self) -> str:
        return gettext("Small counts can point to a person. Do not publish this.")

    def notes(self) -> list[str]:
        return [
            gettext(
                "Each event counts in the month when it happened. A late sync or a correction can "
                "still change a past month."
            ),
            gettext(
                "Rejected screenings and erased people are left out. Merged records count as one "
                "person. Someone who is in two groups counts in both rows, and once in the total."
            ),
            gettext(
                "Only people who attended were examined, so these figures do not show how common "
                "dementia is."
            ),
        ]


class PublishedReport(Report):
    """No exact count is in its cells, and it names no village, worker or facility."""

    is_exact = False

    @cached_property
    def groups(self) -> dict[str, Mapping[Any, Any]]:
        """Every group has a row, since a missing row would give away a nought."""
        sites: dict[Any, Any] = {site.pk: site.name for site in self.sites}
        nowhere = {None: _("No site")} if self.is_everywhere else {}
        return {"": {None: _("Total")}, "site": sites | nowhere, **self.sexes_and_ages()}

    @cached_property
    def rounding(self) -> Rounding:
        counts = [each for each in INDICATORS if isinstance(each, Count)]
        periods = (self.month, self.year)
        return safe_rounding([self.column(each, period) for each in counts for period in periods])

    def exact(self, count: Count, period: Tally, by: str = "", group: Any = None) -> int:
        return int(self.tally(count, period).figure(count, by, group) or 0)

    def column(self, count: Count, period: Tally) -> Column:
        splits = [
            [self.exact(count, period, by, group) for group in groups]
            for by, groups in self.groups.items()
            if by and count.can_split(by)
        ]
        return Column(self.exact(count, period), splits)

    def cell(self, indicator: Indicator, period: Tally, by: str = "", group: Any = None) -> Cell:
        def rounded(count: Count) -> int | None:
            return self.rounding.shown(self.exact(count, period, by, group))

        if not indicator.can_split(by):
            return None
        if (shown := rounded(indicator.listed)) is None:
            return HIDDEN
        if isinstance(indicator, Share):
            # Of the rounded counts, since the exact share would give the exact counts away.
            return 100 * shown / (rounded(indicator.whole) or shown)
        return shown if isinstance(indicator, Count) else super().cell(indicator, period, by, group)

    def caution(self) -> str:
        hiding = gettext(
            "To protect people, a count from 0 to %(most)s is shown as *, and the others are "
            "rounded to the nearest %(step)s. So rows may not add up to the total."
        )
        return hiding % {"most": self.rounding.most_hidden, "step": self.rounding.step}
