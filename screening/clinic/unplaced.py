"""A finding for someone who has come before the worker's phone has sent their visit."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from screening.clinic.codes import remembered
from screening.clinic.forms import FindingForm
from screening.clinic.gone import say_why
from screening.clinic.workplace import facility_in
from screening.records import scope, services, slips, wording
from screening.records.actions import Action
from screening.records.models import AuditEvent, Fact, UnplacedFinding, Village
from screening.records.permissions import Permission
from screening.staff.access import StaffRequest, requires


def placed_on(request: StaffRequest, key: UUID) -> UUID | None:
    """The referral that it has joined. Its first version keeps the key as its id."""
    data = Fact.objects.filter(pk=key).values_list("data", flat=True).first() or {}
    referrals = scope.referrals_of(request.user).filter(pk__in=[data.get("referral")])
    return referrals.values_list("pk", flat=True).first()


def was_signed(key: UUID) -> bool:
    """The trail alone remembers one that has been withdrawn or erased."""
    return AuditEvent.objects.filter(subject=str(key), action=Action.SIGN_AGAINST_CODE).exists()


def gone(request: StaffRequest, key: UUID) -> HttpResponse:
    if was_signed(key):
        say_why(request, _("That finding has been withdrawn, or erased with the person's record."))
    else:
        say_why(request, _("This page is out of date. Look the code up again."))
    return redirect("clinic:home")


def described(bearer: slips.Bearer) -> dict[str, Any]:
    village = Village.objects.filter(pk=bearer.village_id or 0).first()
    return {"bearer": bearer, "sex": wording.SEXES[bearer.sex], "village": village}


@requires(Permission.USE_CLINIC)
def sign(request: StaffRequest, key: UUID) -> HttpResponse:
    if referral_id := placed_on(request, key):
        if request.method == "POST":
            message = _("Their visit has just arrived. Check the finding, and correct it here.")
            messages.warning(request, message)
        return redirect("clinic:patient", referral_id)
    slip, earlier = remembered(request, key), []
    if unplaced := scope.unplaced_findings_of(request.user).filter(pk=key).first():
        bearer, facility = slips.bearer_of(unplaced), unplaced.facility
        earlier = [version["assessment"] for version in reversed(unplaced.versions)]
    elif "site" in slip and not was_signed(key):
        bearer = slips.Bearer(*(slip[name] for name in slips.Bearer._fields))
        facility = facility_in(request.user, slip["site"])
    else:
        return gone(request, key)
    form = FindingForm(request.POST or None, facility, earlier[0] if earlier else {})
    if form.is_valid():
        found, user = form.assessment(), request.user
        try:
            services.sign_against_code(
                pk=key, bearer=bearer, assessment=found, facility=facility, actor=user
            )
        except services.Refused as refusal:
            form.add_error(None, refusal.message)
        else:
            messages.success(request, _("Signed. It joins their record when the visit arrives."))
            return redirect("clinic:home")
    versions = [wording.describe_finding(each) for each in earlier]
    context = described(bearer) | {"form": form, "key": key, "versions": versions}
    return render(request, "clinic/unplaced.html", context)


@requires(Permission.USE_CLINIC)
def withdraw(request: StaffRequest, key: UUID) -> HttpResponse:
    if referral_id := placed_on(request, key):
        return redirect("clinic:withdraw", referral_id)
    if request.method == "POST" and not UnplacedFinding.objects.filter(pk=key).exists():
        return redirect("clinic:home")  # A second tap.
    if not (unplaced := scope.unplaced_findings_of(request.user).filter(pk=key).first()):
        return gone(request, key)
    if request.method == "POST":
        services.discard_finding(unplaced=unplaced, actor=request.user)
        messages.success(request, _("The finding is withdrawn."))
        return redirect("clinic:home")
    return render(request, "clinic/withdraw.html", described(slips.bearer_of(unplaced)))
