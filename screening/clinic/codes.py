"""
From a slip's code to its person. A code alone opens only someone whom she may already see. Any
other needs their age, sex and village too, and no reply says whether the code exists.
"""

from datetime import timedelta
from http import HTTPStatus
from typing import Any
from uuid import UUID, uuid4

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from screening.clinic.expected import first_page
from screening.clinic.forms import BearerForm, CodeForm
from screening.clinic.workplace import facility_in
from screening.records import audit, scope, services, slips
from screening.records.actions import Action
from screening.records.models import Account, AuditEvent, Referral
from screening.records.models.places import today_at
from screening.records.permissions import Permission
from screening.staff.access import StaffRequest, requires

# A camp's whole morning may come before the worker's phone has synced.
MISSES_AN_HOUR = 30
REMEMBERED = 10
SLIPS = "slips"


def remember(request: StaffRequest, **slip: Any) -> UUID:
    """In the session, so that no address holds a code, and each tab keeps to its own person."""
    key = uuid4()
    request.session[SLIPS] = [[str(key), slip], *request.session.get(SLIPS, [])][:REMEMBERED]
    return key


def remembered(request: StaffRequest, key: UUID) -> dict[str, Any]:
    return dict(request.session.get(SLIPS, [])).get(str(key), {})


def current(referrals: list[Referral]) -> Referral:
    """Of one person's, newest first: the one signed today, or else the one that they await."""
    today = today_at(referrals[0].site)
    signed_today = (each for each in referrals if each.signed_finding and each.closed_on == today)
    awaited = (each for each in referrals if not each.signed_finding)
    return next(signed_today, None) or next(awaited, referrals[0])


def has_missed_too_often(user: Account) -> bool:
    misses = AuditEvent.objects.filter(
        actor=user, action=Action.UNKNOWN_CODE, at__gt=timezone.now() - timedelta(hours=1)
    )
    return misses.count() >= MISSES_AN_HOUR


@requires(Permission.USE_CLINIC)
@require_http_methods(["GET", "POST"])
def look_up(request: StaffRequest) -> HttpResponse:
    if request.method == "GET":
        return redirect("clinic:home")
    if not (form := CodeForm(request.POST)).is_valid():
        return first_page(request, form)
    code = form.cleaned_data["code"]
    hers = scope.referrals_of(request.user).filter(code=code).select_related("site")
    found = slips.of_one_person(hers.order_by("-created_at"))
    is_shared = not slips.of_one_person([*found, *slips.with_code(code, request.user.site_ids)])
    if found and not is_shared and "someone_else" not in request.POST:
        audit.log(request.user, Action.LOOK_UP, referral := current(found))
        return redirect("clinic:patient", referral.pk)
    return redirect("clinic:describe", remember(request, code=code))


def open_described(request: StaffRequest, bearer: slips.Bearer, site_id: int) -> HttpResponse:
    user, facility = request.user, facility_in(request.user, site_id)
    today = facility.site.today()
    if theirs := slips.borne_by(bearer, [site_id], today):
        hers = set(scope.referrals_of(user).filter(code=bearer.code))
        referral = current([each for each in theirs if each in hers] or theirs)
        if referral not in hers:
            services.present_slip(referral=referral, facility=facility)
        audit.log(user, Action.LOOK_UP, referral)
        return redirect("clinic:patient", referral.pk)
    audit.log(user, Action.UNKNOWN_CODE)
    for unplaced in scope.unplaced_findings_of(user).filter(code=bearer.code):
        is_of_age = abs(unplaced.age - bearer.age) <= slips.YEARS_APART
        if is_of_age and (unplaced.sex, unplaced.village_id) == (bearer.sex, bearer.village_id):
            return redirect("clinic:unplaced", unplaced.pk)
    return redirect("clinic:unplaced", remember(request, site=site_id, **bearer._asdict()))


@requires(Permission.USE_CLINIC)
def describe(request: StaffRequest, key: UUID) -> HttpResponse:
    code = remembered(request, key).get("code")
    facilities = list(scope.facilities_of(request.user))
    if not (code and facilities):
        return redirect("clinic:home")
    form, status = BearerForm(request.POST or None, facilities), HTTPStatus.OK
    if form.is_valid() and has_missed_too_often(request.user):
        message = _("Too many codes were not found. Try again in an hour, or use the paper slip.")
        form.add_error(None, message)
        status = HTTPStatus.TOO_MANY_REQUESTS
    elif form.is_valid():
        age, sex, village = (form.cleaned_data[name] for name in ("age", "sex", "village"))
        bearer = slips.Bearer(code, age, sex, village and village.pk)
        return open_described(request, bearer, (village or facilities[0]).site_id)
    return render(request, "clinic/describe.html", {"form": form, "code": code}, status=status)
