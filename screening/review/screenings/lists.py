"""The review queue, and the list of every screening."""

from contextlib import suppress
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from questionnaires.models import QUESTIONNAIRES
from screening.instruments.assess import SCORERS
from screening.records import reviews, scope
from screening.records.models import Account, Flag, Screening
from screening.records.models.screenings import WAITING
from screening.results.result import Advice
from screening.review.access import StaffRequest, reviewers_only
from screening.review.listing import PAGE_SIZE, Filters, choice, day, page_of, several
from screening.review.screenings.decisions import DecisionForm

NEWEST_FIRST = ["-taken_on", "-received_at"]
FORMS = [(form, QUESTIONNAIRES[form]._meta.verbose_name) for form in SCORERS]
COUNTED = "counted"


class ScreeningFilters(Filters):
    site = choice(_("Site"))
    worker = choice(_("Health worker"))
    date_from = day(_("From"), "taken_on", "gte")
    date_to = day(_("To"), "taken_on", "lte")
    form = choice(_("Form"), choices=FORMS)
    source = choice(_("Source"), choices=Screening.Source.choices)
    advice = several(_("Advice"), Advice.choices)
    flag = choice(_("Flag"), "flags__kind", choices=Flag.Kind.choices)
    state = choice(
        _("Review"),
        choices=[*Screening.Review.choices, (COUNTED, _("All but rejected"))],
        method="in_state",
    )

    def in_state(self, records: QuerySet[Screening], _name: str, state: str) -> Any:
        if state == COUNTED:
            return records.exclude(review_state=Screening.Review.REJECTED)
        return records.filter(review_state=state)


class QueueFilters(ScreeningFilters):
    state = None
    reason = choice(_("Reason"), "attention", choices=Screening.Attention.choices[:0:-1])


def waiting_for(user: Account) -> QuerySet[Screening]:
    return scope.screenings_of(user).filter(WAITING).order_by("-attention", *NEWEST_FIRST)


@reviewers_only
def queue(request: StaffRequest) -> HttpResponse:
    return show(request, QueueFilters(request, waiting_for(request.user)), is_queue=True)


@reviewers_only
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
    decided = reviews.decide(seen=seen, actor=request.user, **decision.cleaned_data)
    if decided:
        state = Screening.Review(decision.cleaned_data["state"])
        messages.success(request, f"{state.label}: {len(decided)}")
    if left := len(ticked) - len(decided):
        messages.warning(request, _("Left as they are, since someone else changed them: %s") % left)
