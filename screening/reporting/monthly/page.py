"""Asking for a month's report."""

from datetime import date, timedelta
from typing import Any

from django import forms
from django.db.models import TextChoices
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.formats import date_format
from django.utils.translation import gettext_lazy as _

from screening.records import scope
from screening.records.actions import Action
from screening.records.models import Account, Job, Site
from screening.records.permissions import Permission
from screening.staff import tasks
from screening.staff.access import StaffRequest, requires
from screening.staff.due import todays
from screening.staff.listing import LongSelect
from screening.staff.selection import month_end

MONTHS_OFFERED = 60


class Version(TextChoices):
    EXACT = "exact", _("Exact counts, for the programme and DHIS2")
    PUBLISHED = "published", _("Small counts hidden, for publishing")


class MonthForm(forms.Form):
    """Whole months only: two reports a day apart would show one person by their difference."""

    def __init__(self, user: Account, data: Any = None) -> None:
        super().__init__(data, auto_id="report_%s")
        own = scope.sites_of(user)
        days = todays(own)
        firsts = [max(days).replace(day=1)]
        while len(firsts) < MONTHS_OFFERED:
            firsts.append((firsts[-1] - timedelta(days=1)).replace(day=1))
        months = [(str(first), date_format(first, "M Y")) for first in firsts]
        sites = [("", _("All sites")), *((site.pk, site.name) for site in own)]
        ended_everywhere = next(first for first in firsts if month_end(first) < min(days))
        self.fields["month"] = forms.ChoiceField(
            label=_("Month"), choices=months, initial=str(ended_everywhere), widget=LongSelect
        )
        self.fields["site"] = forms.ChoiceField(
            label=_("Site"), choices=sites, required=False, widget=LongSelect
        )
        self.fields["version"] = forms.ChoiceField(
            label=_("Version"),
            choices=Version.choices,
            initial=Version.EXACT,
            required=False,
            widget=forms.RadioSelect,
        )

    def clean_version(self) -> str:
        """Exact counts go only to someone who asked for them."""
        return self.cleaned_data["version"] or Version.PUBLISHED


def describe(job: Job) -> list[Any]:
    asked = job.arguments
    site = Site.objects.filter(pk=asked["site"]).first() if asked["site"] else _("All sites")
    version = Version(asked.get("version", Version.PUBLISHED))
    return [date_format(date.fromisoformat(asked["month"]), "M Y"), site, version.label]


@requires(Permission.VIEW_REPORTS)
def monthly_report(request: StaffRequest) -> HttpResponse:
    form = MonthForm(request.user, request.POST or None)
    if form.is_valid():
        return tasks.start(
            request, Job.Name.MONTHLY_REPORT, Action.MONTHLY_REPORT, **form.cleaned_data
        )
    context = {
        "form": form,
        "sites": scope.sites_of(request.user),
        "tasks": tasks.recent(request, Job.Name.MONTHLY_REPORT, describe),
    }
    return render(request, "review/data/monthly.html", context)
