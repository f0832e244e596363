"""The review queue, and the list of every screening."""

from contextlib import suppress
from uuid import UUID

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from screening.records import scope, services
from screening.records.families import has_no_worker_to_read_a_note
from screening.records.models import Account, Screening
from screening.records.models.screenings import WAITING
from screening.records.permissions import Permission
from screening.review.screenings.decisions import DecisionForm
from screening.staff.access import StaffRequest, requires
from screening.staff.listing import PAGE_SIZE, Filters, choice, page_of
from screening.staff.screening_filters import NEWEST_FIRST, ScreeningFilters


class QueueFilters(ScreeningFilters):
    state = None
    reason = choice(_("Reason"), "attention", choices=Screening.Attention.choices[:0:-1])


def waiting_for(user: Account) -> QuerySet[Screening]:
    return scope.screenings_of(user).filter(WAITING).order_by("-attention", *NEWEST_FIRST)


@requires(Permission.VIEW_RECORDS, to_post=Permission.REVIEW)
def queue(request: StaffRequest) -> HttpResponse:
    return show(request, QueueFilters(request, waiting_for(request.user)), is_queue=True)


@requires(Permission.VIEW_RECORDS, to_post=Permission.REVIEW)
def everything(request: StaffRequest) -> HttpResponse:
    records = scope.screenings_of(request.user).order_by(*NEWEST_FIRST)
    return show(request, ScreeningFilters(request, records), is_queue=False)


def show(request: StaffRequest, filters: Filters, *, is_queue: bool) -> HttpResponse:
    decision = DecisionForm(request.POST or None)
    ticked = ticked_versions(request)
    if decision.is_bound and not ticked:
        messages.warning(request, _("Tick the screenings first."))
    elif decision.is_valid():
        decide_all(request, ticked, decision)
        return redirect(request.get_full_path())
    page = page_of(
        request,
        filters.matching,
        lambda rows: rows.select_related("person", "site", "worker").prefetch_related("flags"),
    )
    context = {"filters": filters, "page": page, "decision": decision, "is_queue": is_queue}
    return render(request, "review/screenings.html", {**context, "ticked": ticked})


def ticked_versions(request: StaffRequest) -> dict[UUID, str]:
    versions = {}
    for mark in request.POST.getlist("ticked")[:PAGE_SIZE]:
        with suppress(ValueError):
            pk, version = mark.split(":")
            versions[UUID(pk)] = version
    return versions


def decide_all(request: StaffRequest, ticked: dict[UUID, str], decision: DecisionForm) -> None:
    seen = [
        (screening, ticked[screening.pk])
        for screening in scope.screenings_of(request.user).filter(pk__in=ticked)
    ]
    unread = []
    if decision.cleaned_data["state"] == Screening.Review.NEEDS_FIX:
        unread = [pair for pair in seen if has_no_worker_to_read_a_note(pair[0])]
        seen = [pair for pair in seen if pair not in unread]
    if unread:
        message = _("Left as they are, since a family made them and no worker can fix them: %s")
        messages.warning(request, message % len(unread))
    decided = services.decide(seen=seen, actor=request.user, **decision.cleaned_data)
    if decided:
        state = Screening.Review(decision.cleaned_data["state"])
        messages.success(request, f"{state.label}: {len(decided)}")
    if left := len(ticked) - len(decided) - len(unread):
        messages.warning(request, _("Left as they are, since someone else changed them: %s") % left)
