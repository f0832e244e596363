"""Putting people on a worker's list."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from screening.records import scope, services
from screening.records.models import Account, Person
from screening.staff.access import StaffRequest
from screening.staff.listing import LongSelect, account_choices


class HandOverForm(forms.Form):
    to = forms.TypedChoiceField(
        label=_("To which worker"), coerce=lambda pk: Account.objects.get(pk=pk), widget=LongSelect
    )

    def __init__(self, data: Any, user: Account, leaving: Account | None = None) -> None:
        super().__init__(data)
        workers = scope.workers_of(user).filter(is_active=True)
        choices = account_choices(workers.exclude(pk=leaving.pk) if leaving else workers)
        fields: Any = self.fields
        fields["to"].choices = [("", _("Choose a health worker")), *choices]


def hand_over(request: StaffRequest, people: QuerySet[Person], worker: Account) -> None:
    """Moves those who live in one of the worker's sites, and says how many did not."""
    elsewhere = people.exclude(site__in=worker.site_ids).count()
    moved = services.assign(people=people, worker=worker, actor=request.user)
    if moved or not elsewhere:
        messages.success(
            request, _("People moved: %s. Both phones follow at their next sync.") % moved
        )
    if elsewhere:
        message = _("Not moved, since the new worker does not work at their site: %s")
        messages.warning(request, message % elsewhere)
