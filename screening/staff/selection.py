"""Which screenings a dashboard, report or export is about."""

from calendar import monthrange
from collections.abc import Mapping
from datetime import date
from functools import cached_property
from types import SimpleNamespace
from typing import cast

from django.db.models import QuerySet
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from screening.jobs import JobFailed, Run
from screening.records import scope
from screening.records.models import Account, Referral
from screening.records.permissions import Permission
from screening.staff.access import StaffRequest
from screening.staff.listing import choice
from screening.staff.referral_filters import ReferralFilters
from screening.staff.screening_filters import ScreeningFilters, counted


class Selection(ScreeningFilters):
    """Within the user's own sites, and never a rejected screening."""

    kind = source = advice = flag = state = None
    site = choice(_("Site"))
    worker = choice(_("Health worker"))

    def __init__(self, user: Account, choices: Mapping[str, str]) -> None:
        asked = SimpleNamespace(user=user, GET=choices)
        super().__init__(asked, counted(scope.screenings_of(user)))
        self.user = user

    @cached_property
    def referrals(self) -> QuerySet[Referral]:
        """Invitations and next appointments too."""
        return self.referrals_listed_by({**self.choices, "state": "all"})

    def referrals_listed_by(self, filters: Mapping[str, str]) -> QuerySet[Referral]:
        """By the referral list's own filters, so that the two agree."""
        asked = SimpleNamespace(user=self.user, GET=filters)
        return ReferralFilters(cast(StaffRequest, asked)).matching.order_by()

    @property
    def choices(self) -> dict[str, str]:
        """As an address or a job's arguments can carry them."""
        return {name: str(value) for name, value in self.form.cleaned_data.items() if value}


def month_end(day: date) -> date:
    return day.replace(day=monthrange(day.year, day.month)[1])


def selected_for(run: Run, choices: Mapping[str, str], permission: Permission) -> Selection:
    """Asked again when the job runs, since its owner's sites may have changed."""
    owner = cast(Account, run.job.owner)
    selection = Selection(owner, choices)
    if not (owner.can(permission) and selection.is_valid()):
        raise JobFailed(gettext("You no longer have access to these records."))
    return selection
