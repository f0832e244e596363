"""A need for a doctor: the referral, what came of it, and ending the need without one."""

from typing import Any
from uuid import UUID

from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from screening.records import scope, services
from screening.records.families import is_unreachable
from screening.records.history import history_of
from screening.records.models import Person, Referral, Screening
from screening.records.models.places import today_at
from screening.records.pathway.steps import Step
from screening.records.pathway.table import NEEDS, NOT_REFERRED
from screening.records.permissions import Permission
from screening.review.acting import action_page, find_person, posted
from screening.review.people.presenters import shown_steps
from screening.review.referrals.forms import (
    FINDINGS,
    EndNeedForm,
    OutcomeForm,
    ReferralForm,
    SlipForm,
    UnreferredFindingForm,
)
from screening.staff.access import StaffRequest, requires


def find_referral(request: StaffRequest, referral_id: UUID) -> Referral:
    referrals = scope.referrals_of(request.user).select_related("person__site", "facility")
    return get_object_or_404(referrals, pk=referral_id)


def needs_of(person: Person) -> list[Step]:
    return [step for step in history_of(person).steps if step.step in NEEDS]


def needs_page(
    request: StaffRequest, person: Person, form: forms.Form, save: Any, **context: Any
) -> HttpResponse:
    """Shows the needs above the form, so that nobody acts on one unseen."""
    steps = shown_steps(needs_of(person), person, request.user)
    template = "review/people/needs.html"
    return action_page(request, person, form, save, template=template, steps=steps, **context)


@requires(Permission.REFER)
def of_screening(request: StaffRequest, screening_id: UUID) -> HttpResponse:
    """On to a screening's referral, or to making one."""
    screening = get_object_or_404(scope.screenings_of(request.user), pk=screening_id)
    if referral := Referral.objects.filter(screening=screening).first():
        return redirect("review:outcome", referral.pk)
    query = {"screening": str(screening_id)}
    return redirect(reverse("review:refer", args=[screening.person_id], query=query))


@requires(Permission.REFER)
def refer(request: StaffRequest, person_id: UUID) -> HttpResponse:
    person = find_person(request, person_id)
    if not person.site_id:
        raise Http404
    if is_unreachable(person):
        return redirect("review:person", person.pk)
    calling = [step for step in needs_of(person) if step.step in NOT_REFERRED]
    asked = request.GET.get("screening") or next((s.screening for s in calling if s.screening), "")
    initial = {"due_on": services.usual_due_day(person=person), "screening": asked}

    def save(screening: Screening | None, **slip: Any) -> None:
        services.refer(person=person, screening=screening, actor=request.user, **slip)

    is_invited = any(step.step == "invite" for step in history_of(person).steps)
    needs_reason = not (person.need or (is_invited and asked))
    form = ReferralForm(posted(request), person, initial, needs_reason=needs_reason)
    title = _("Make a referral")
    return needs_page(request, person, form, save, title=title, done=_("The referral is saved."))


@requires(Permission.REFER)
def called(request: StaffRequest, person_id: UUID) -> HttpResponse:
    person = find_person(request, person_id)
    return action_page(
        request,
        person,
        forms.Form(posted(request)),
        lambda: services.record_call(person=person, actor=request.user),
        title=_("I have spoken to the family"),
        effect=_("Their request ends. Any need for a doctor stays."),
        done=_("Saved."),
    )


@requires(Permission.REFER)
def decline_invitation(request: StaffRequest, person_id: UUID) -> HttpResponse:
    person = find_person(request, person_id)
    return action_page(
        request,
        person,
        forms.Form(posted(request)),
        lambda: services.decline_invitation(person=person, actor=request.user),
        title=_("They do not want to come"),
        effect=_("The invitation ends. Nothing else changes for them."),
        done=_("Saved."),
    )


@requires(Permission.REFER)
def change(request: StaffRequest, referral_id: UUID) -> HttpResponse:
    referral = find_referral(request, referral_id)
    initial = {"facility": referral.facility_id, "due_on": referral.due_on}
    return action_page(
        request,
        referral.person,
        SlipForm(posted(request), referral.person, initial),
        lambda **slip: services.change_referral(referral=referral, actor=request.user, **slip),
        title=_("Change the place or day"),
        effect=_("The code stays the same. Make sure that the family is told."),
        done=_("The referral is saved."),
    )


@requires(Permission.REFER)
def outcome(request: StaffRequest, referral_id: UUID) -> HttpResponse:
    referral, actor = find_referral(request, referral_id), request.user
    person = referral.person

    def save(outcome: str, day: Any, note: str) -> None:
        if outcome in FINDINGS:
            services.record_finding(
                person=person, referral=referral, finding=outcome, note=note, day=day, actor=actor
            )
        else:
            services.record_outcome(referral=referral, outcome=outcome, day=day, actor=actor)

    return action_page(
        request,
        person,
        OutcomeForm(posted(request), initial={"day": today_at(person.site)}),
        save,
        template="review/referral.html",
        title=_("Referral"),
        referral=referral,
        done=_("The outcome is saved."),
    )


@requires(Permission.REFER)
def finding(request: StaffRequest, person_id: UUID) -> HttpResponse:
    """For someone who saw a doctor without a referral."""
    person = find_person(request, person_id)
    initial = {"day": today_at(person.site), "seen": person.seen}

    def save(outcome: str, **others: Any) -> None:
        services.record_finding(person=person, finding=outcome, actor=request.user, **others)

    return needs_page(
        request,
        person,
        UnreferredFindingForm(posted(request), initial=initial),
        save,
        title=_("They have seen a doctor"),
        effect=_("This ends the needs for a doctor that arose before that day."),
        done=_("The outcome is saved."),
    )


@requires(Permission.REFER)
def end_need(request: StaffRequest, person_id: UUID) -> HttpResponse:
    person = find_person(request, person_id)
    form = EndNeedForm(posted(request), initial={"needs": [s.fact for s in needs_of(person)]})

    def save(reason: str, needs: list[str]) -> None:
        services.end_need(person=person, reason=reason, facts=needs, actor=request.user)

    return needs_page(
        request,
        person,
        form,
        save,
        title=_("No doctor is needed"),
        effect=_(
            "This ends every need above, under your name, and closes their open referrals. "
            "They come back for a repeat check."
        ),
        done=_("Saved. The worker's phone follows at its next sync."),
    )
