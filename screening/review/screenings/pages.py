"""One screening: its result and answers, the decision on it, and its correction."""

from http import HTTPStatus
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from questionnaires.models import questionnaire_of
from screening.records import scope, services
from screening.records.families import has_no_worker_to_read_a_note, is_unreachable
from screening.records.history import history_of
from screening.records.models import Screening
from screening.records.pathway.table import NEEDS
from screening.records.permissions import Permission
from screening.records.reports import printed_report, screening_report
from screening.results.pdf import pdf_response
from screening.results.result import Advice
from screening.review.acting import attempt
from screening.review.screenings.changes import history
from screening.review.screenings.correction import CorrectionForm
from screening.review.screenings.decisions import DecisionForm
from screening.review.screenings.lists import QueueFilters, waiting_for
from screening.staff.access import StaffRequest, requires


def find(request: StaffRequest, screening_id: UUID) -> Screening:
    related = ["person__village", "site", "worker", "reviewed_by", "referral__facility"]
    return get_object_or_404(
        scope.screenings_of(request.user).select_related(*related), pk=screening_id
    )


def loose_ends(screening: Screening) -> dict[str, Any]:
    """What a correction or a mistake has left to settle."""
    history = history_of(screening.person)
    check = history.checks[str(screening.pk)]
    own = [step.step for step in history.steps if step.screening == str(screening.pk)]
    fields = questionnaire_of(screening.form, screening.latest().form_version).answer_fields()
    is_familys = screening.source == Screening.Source.FAMILY
    differing = (
        {} if is_familys or screening.is_withdrawn else services.mismatches(screening=screening)
    )
    return {
        "is_unreachable": is_unreachable(screening.person),
        "has_no_worker": has_no_worker_to_read_a_note(screening),
        "first_fact": check.first["id"],
        "raised_to": Advice(check.advised["advice"]).label
        if check.advised is not check.version
        else "",
        "is_untold": "tell" in own,
        "need_stands": not set(own).isdisjoint(NEEDS),
        "mismatches": [
            (fields[name].short, *map(fields[name].display, values))
            for name, values in differing.items()
        ],
    }


def next_in_queue(request: StaffRequest) -> str:
    """Under the filters that the reviewer came with."""
    waiting = QueueFilters(request, waiting_for(request.user)).matching
    pk = waiting.values_list("pk", flat=True).first()
    query = request.GET.copy()
    if pk:
        return reverse("review:screening", args=[pk], query=query)
    del query["queue"]
    return reverse("review:queue", query=query)


@requires(Permission.VIEW_RECORDS, to_post=Permission.REVIEW)
def detail(request: StaffRequest, screening_id: UUID) -> HttpResponse:
    screening, status = find(request, screening_id), HTTPStatus.OK
    decision = DecisionForm(request.POST or None)
    if decision.is_valid():
        seen = [(screening, request.POST.get("version", ""))]
        if services.decide(seen=seen, actor=request.user, **decision.cleaned_data):
            label = Screening.Review(decision.cleaned_data["state"]).label
            if "queue" not in request.GET:
                messages.success(request, _("Saved: %s.") % label)
                return redirect(request.path)
            messages.success(request, _("The last screening was saved: %s.") % label)
            return redirect(next_in_queue(request))
        screening, status = find(request, screening_id), HTTPStatus.CONFLICT
    context = {
        "screening": screening,
        "report": screening_report(screening, for_staff=True),
        "query": request.get_full_path().removeprefix(request.path),
        **loose_ends(screening),
        "flags": screening.flags.all(),
        "history": history(screening),
        "decision": decision,
        "conflict": status == HTTPStatus.CONFLICT,
        # A form that comes back with an error must not vouch for changes made meanwhile.
        "version": request.POST.get("version") if decision.errors else screening.version,
    }
    return render(request, "review/screening.html", context, status=status)


@requires(Permission.VIEW_RECORDS)
def pdf(request: StaffRequest, screening_id: UUID) -> HttpResponse:
    return pdf_response(printed_report(find(request, screening_id)))


@requires(Permission.EDIT_RECORDS)
def correct(request: StaffRequest, screening_id: UUID) -> HttpResponse:
    screening, status = find(request, screening_id), HTTPStatus.OK
    revisions = screening.revisions.order_by("-number")
    # What she changed is judged against the revision that her page was made from.
    asked = request.POST.get("revision", "")[:4]
    seen = (asked.isdecimal() and revisions.filter(number=asked).first()) or screening.latest()
    form = CorrectionForm(screening.form, seen, request.POST or None)
    if form.is_valid():
        try:
            services.correct(
                screening=screening, checked=form.checked, revision=seen.number, actor=request.user
            )
        except services.ChangedMeanwhile:
            screening, status = find(request, screening_id), HTTPStatus.CONFLICT
            form = form.on_top_of(screening.latest())
        else:
            messages.success(request, _("Corrected and scored again."))
            return redirect(reverse("review:screening", args=[screening_id], query=request.GET))
    context = {"screening": screening, "form": form}
    if status == HTTPStatus.CONFLICT:
        context["history"] = [
            entry for entry in history(screening) if entry[0].number > seen.number
        ]
    return render(request, "review/correct.html", context, status=status)


@requires(Permission.EDIT_RECORDS)
@require_POST
def align(request: StaffRequest, screening_id: UUID) -> HttpResponse:
    """Gives the screening the person's age, sex and schooling, or the other way round."""
    screening, actor = find(request, screening_id), request.user
    if request.POST.get("right") == "person":
        done = _("Corrected and scored again.")
        attempt(request, lambda: services.copy_to_screening(screening=screening, actor=actor), done)
    elif request.POST.get("right") == "screening":
        done = _("The details are saved.")
        attempt(request, lambda: services.copy_to_person(screening=screening, actor=actor), done)
    return redirect("review:screening", screening_id)


@requires(Permission.REVIEW)
@require_POST
def told(request: StaffRequest, screening_id: UUID) -> HttpResponse:
    screening = find(request, screening_id)
    if request.POST.get("version") == screening.version:
        done = _("Recorded that the family has been told.")
        attempt(request, lambda: services.mark_told(screening=screening, actor=request.user), done)
    else:
        messages.warning(request, _("Not saved: someone else has just changed this screening."))
    return redirect("review:screening", screening_id)
