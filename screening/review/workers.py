"""Health workers: whether their phones are syncing, and handing their people on."""

from datetime import timedelta
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.db import transaction
from django.db.models import Count, F, Max, Q, QuerySet, Sum
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from screening.records import audit, lists, scope
from screening.records.actions import Action
from screening.records.models import Account, Person, Phone, Village
from screening.records.permissions import Permission
from screening.review.hand_over import HandOverForm, hand_over
from screening.staff.access import StaffRequest, requires
from screening.staff.listing import Filters, LongSelect, choice, page_of

SILENT_AFTER = timedelta(days=7)
STATES = [
    ("silent", _("Workers with no sync for 7 days")),
    ("unsent", _("Workers with unsent records")),
]


def with_sync(workers: QuerySet[Account]) -> QuerySet[Any]:
    return workers.annotate(last_sync=Max("phones__last_sync_at"), unsent=Sum("phones__unsent"))


def in_state(workers: QuerySet[Any], _name: str, state: str) -> QuerySet[Any]:
    """Of workers annotated by `with_sync`."""
    silent = Q(last_sync=None) | Q(last_sync__lt=timezone.now() - SILENT_AFTER)
    return workers.filter(silent & Q(is_active=True) if state == "silent" else Q(unsent__gt=0))


class WorkerFilters(Filters):
    site = choice(_("Site"), "sites")
    state = choice(_("Show"), choices=STATES, method=in_state)


class VillageHandOverForm(HandOverForm):
    village = forms.TypedChoiceField(label=_("Who"), coerce=int, required=False, widget=LongSelect)
    field_order = ["village", "to"]

    def __init__(self, data: Any, user: Account, worker: Account, people: QuerySet[Person]) -> None:
        super().__init__(data, user, leaving=worker)
        counts = dict(people.values_list("village").annotate(count=Count("*")))
        self.total = sum(counts.values())
        villages = Village.objects.filter(pk__in=counts)
        fields: Any = self.fields
        fields["village"].choices = [
            ("", _("Everyone") + f" ({self.total})"),
            *((village.pk, f"{village} ({counts[village.pk]})") for village in villages),
        ]


@requires(Permission.VIEW_RECORDS)
def workers(request: StaffRequest) -> HttpResponse:
    longest_silent: list[Any] = ["-is_active", F("last_sync").asc(nulls_first=True), "username"]
    filters = WorkerFilters(
        request, with_sync(scope.workers_of(request.user)).order_by(*longest_silent)
    )
    page = page_of(
        request, filters.matching, lambda rows: with_sync(rows).prefetch_related("sites")
    )
    return render(request, "review/workers.html", {"filters": filters, "page": page})


@requires(Permission.VIEW_RECORDS, to_post=Permission.ASSIGN)
def worker(request: StaffRequest, account_id: int) -> HttpResponse:
    worker = get_object_or_404(scope.workers_known_to(request.user), pk=account_id)
    people = scope.people_of(request.user).filter(worker=worker, status=Person.Status.ACTIVE)
    form = VillageHandOverForm(request.POST or None, request.user, worker, people)
    if form.is_valid():
        if village := form.cleaned_data["village"]:
            people = people.filter(village=village)
        hand_over(request, people, form.cleaned_data["to"])
        return redirect(request.path)
    phones = worker.phones.defer("key").order_by("-created_at")
    context = {"worker": worker, "form": form, "phones": phones}
    context["stranded"] = lists.without_worker(people).count()
    return render(request, "review/worker.html", context)


@requires(Permission.MANAGE_ACCOUNTS)
@require_POST
@transaction.atomic
def revoke(request: StaffRequest, phone_id: UUID) -> HttpResponse:
    phone = get_object_or_404(Phone, pk=phone_id)
    if Phone.objects.filter(pk=phone_id, revoked_at=None).update(revoked_at=timezone.now()):
        audit.log(request.user, Action.REVOKE_PHONE, phone_id)
    messages.success(
        request, _("The phone receives nothing more. Its unsent visits are still taken in.")
    )
    return redirect("review:worker", phone.worker_id)
