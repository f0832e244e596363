"""One person at the clinic: the doctor's summary, and her finding."""

from typing import Any, NamedTuple
from uuid import UUID, uuid4

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from screening.clinic.forms import FindingForm
from screening.clinic.gone import explains_missing, say_why, was_withdrawn
from screening.clinic.workplace import facility_for, facility_on, ticket_for
from screening.records import scope, services, slips, wording
from screening.records.history import History, history_of
from screening.records.models import Account, Facility, Fact, Referral, Screening
from screening.records.models.places import today_at
from screening.records.pathway import table
from screening.records.pathway.steps import Walk
from screening.records.permissions import Permission
from screening.records.reports import entry_of, report_for
from screening.records.services.clinic import appointment_after, signed_findings
from screening.results.report import Report
from screening.results.result import Advice
from screening.staff.access import StaffRequest, requires
from screening.staff.refusals import show_refusal


class Line(NamedTuple):
    """A finding, or one version of it."""

    fact: Fact
    text: str
    author: Account | None
    stands: bool


class Visit:
    def __init__(self, user: Account, referral_id: UUID) -> None:
        referrals = scope.referrals_of(user).select_related(
            "person__village", "person__site", "person__worker", "facility"
        )
        self.referral = get_object_or_404(referrals, pk=referral_id)
        self.user, self.person = user, self.referral.person
        self.history = history_of(self.person)
        self.signed = signed_findings(self.history, referral_id)
        self.facility = facility_for(user, self.referral)
        self.appointment = appointment_after(self.history, referral_id) or {}

    @property
    def is_hers_to_correct(self) -> bool:
        """Another facility's finding stays theirs. She can add her own."""
        signed_at = self.signed[-1].data.get("facility", 0) if self.signed else 0
        return scope.facilities_of(self.user).filter(pk=signed_at).exists()

    def sign(self, form: FindingForm, is_new_visit: bool) -> UUID | None:
        """Returns the referral that has the finding, or else puts the reason on the form."""
        if not form.is_valid():
            return None
        try:
            return services.sign_finding(
                referral=self.referral,
                assessment=form.assessment(),
                facility=self.facility,
                actor=self.user,
                fact_id=form.cleaned_data["key"],
                seen=form.cleaned_data["seen"] or None,
                is_new_visit=is_new_visit,
            )
        except services.Refused as refusal:
            show_refusal(form, refusal, self.person)
            return None

    def context(self) -> dict[str, Any]:
        person = self.person
        return {
            "referral": self.referral,
            "person": person,
            "age": person.age_on(today_at(person.site)),
            "sex": wording.SEXES.get(person.sex, ""),
        }


def unanswered(history: History) -> list[str | None]:
    """The checks whose needs her finding may end, the urgent first. A slip names only one."""
    walk = Walk(history.live, history.checks)
    needs = [step for step in history.steps if step.step in table.NEEDS]
    found_at = max((fact["at"] for fact in history.live if fact["kind"] == "finding"), default=0)
    since = [
        pk
        for pk, check in history.checks.items()
        if check.advised["advice"] in (Advice.URGENT, Advice.SEE_DOCTOR)
        and check.first["at"] > found_at
    ]
    emergencies = [pk for step in needs for pk in walk.emergencies_behind(step)]
    return [*emergencies, *(step.screening for step in needs), *since]


def reports_on(referral: Referral, history: History) -> list[tuple[Report, bool]]:
    """
    What calls for a doctor, what they were sent for, then the latest of each form. Each alone, so
    that none hides one, and with whether it is still unanswered.
    """
    sent_for = history.by_id[str(referral.pk)].data["screening"]
    checks = {pk: check for pk, check in history.checks.items() if not check.is_withdrawn}
    latest = {check.first["form"]: pk for pk, check in checks.items() if check.is_counted}
    in_need = unanswered(history)
    ids = [pk for pk in dict.fromkeys([*in_need, sent_for, *latest.values()]) if pk in checks]
    stored = Screening.objects.select_related("site").in_bulk(ids)
    entries = {pk: entry_of(stored[UUID(pk)], for_staff=True) for pk in ids}
    return [(report_for(referral.person, [entry]), pk in in_need) for pk, entry in entries.items()]


def findings_in(history: History) -> list[Line]:
    """Newest first, with the versions that were corrected or withdrawn."""
    facts = [fact for fact in history.facts if fact.kind == "finding"]
    counted = [fact for fact in facts if history.stands(fact)]
    ranked = sorted(counted, key=lambda fact: bool(fact.data.get("signed")))
    standing = {fact.data.get("referral") or fact.pk: fact for fact in ranked}.values()
    authors = Account.objects.in_bulk({fact.author_id for fact in facts} - {None})
    return [
        Line(fact, wording.describe(fact), authors.get(fact.author_id), fact in standing)
        for fact in reversed(facts)
    ]


def signed(request: StaffRequest, referral_id: UUID) -> HttpResponse:
    messages.success(request, _("Signed. The worker's phone follows at its next sync."))
    return redirect("clinic:patient", referral_id)


@requires(Permission.USE_CLINIC)
@explains_missing
def summary(request: StaffRequest, referral_id: UUID) -> HttpResponse:
    if request.method == "POST":
        referral = get_object_or_404(Referral, pk=referral_id)
        if facility := facility_on(request.POST.get("ticket", ""), request.user, referral_id):
            services.present_slip(referral=referral, facility=facility)
    visit = Visit(request.user, referral_id)
    fresh = {"key": uuid4(), "seen": visit.person.seen, "is_new_visit": bool(visit.signed)}
    fresh["ticket"] = ticket_for(request.user, visit.referral, visit.facility)
    form = FindingForm(request.POST or None, visit.facility, fresh)
    if form.is_valid():
        # If a colleague has signed since this page was opened, a reviewer sees both versions.
        is_new = form.cleaned_data["is_new_visit"] or not visit.is_hers_to_correct
        if signed_on := visit.sign(form, is_new and bool(visit.signed)):
            return signed(request, signed_on)
    is_blind = slips.is_blind(visit.person, visit.history)
    context = visit.context() | {
        "form": form,
        "is_blind": is_blind,
        "reports": [] if is_blind else reports_on(visit.referral, visit.history),
        "findings": (findings := findings_in(visit.history)),
        "examined_on": max((line.fact.day for line in findings if line.stands), default=None),
        "is_signed": bool(visit.signed),
        "can_correct": visit.is_hers_to_correct,
        "appointment": visit.appointment and wording.value_of("slip", visit.appointment),
    }
    return render(request, "clinic/patient.html", context)


@requires(Permission.USE_CLINIC)
@explains_missing
def correct(request: StaffRequest, referral_id: UUID) -> HttpResponse:
    visit = Visit(request.user, referral_id)
    if not visit.is_hers_to_correct:
        if not visit.signed:
            say_why(request, _("That finding has been withdrawn. You can sign a new one."))
        return redirect("clinic:patient", referral_id)
    finding, appointment = visit.signed[-1].data, visit.appointment
    initial = finding | {"key": uuid4(), "seen": visit.person.seen}
    initial |= {"next_on": appointment.get("due_on"), "next_at": appointment.get("facility")}
    facility = Facility.objects.select_related("site").get(pk=finding["facility"])
    visit.facility, form = facility, FindingForm(request.POST or None, facility, initial)
    if signed_on := visit.sign(form, is_new_visit=False):
        return signed(request, signed_on)
    return render(request, "clinic/correct.html", visit.context() | {"form": form})


@requires(Permission.USE_CLINIC)
@explains_missing
def withdraw(request: StaffRequest, referral_id: UUID) -> HttpResponse:
    if request.method == "POST" and was_withdrawn(referral_id):
        return redirect("clinic:home")  # A second tap: a return visit goes with its finding.
    visit = Visit(request.user, referral_id)
    if not visit.is_hers_to_correct:
        return redirect("clinic:patient", referral_id)
    if request.method == "POST":
        services.withdraw_finding(referral=visit.referral, actor=request.user)
        messages.success(request, _("The finding is withdrawn."))
        return redirect("clinic:home")
    return render(request, "clinic/withdraw.html", visit.context())
