"""The clinic's first page: a box for a code, and who is expected."""

from datetime import timedelta

from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from screening.clinic.forms import CodeForm
from screening.records import scope
from screening.records.models import Referral
from screening.records.permissions import Permission
from screening.staff.access import StaffRequest, requires
from screening.staff.listing import page_of

# After so long past their day, they are listed apart.
LATE_DAYS = 30
RECENT = 10


@requires(Permission.USE_CLINIC)
@require_safe
def home(request: StaffRequest) -> HttpResponse:
    return first_page(request, CodeForm())


def first_page(request: StaffRequest, form: CodeForm, status: int = 200) -> HttpResponse:
    facilities = list(scope.facilities_of(request.user))
    today = facilities[0].site.today() if facilities else timezone.localdate()
    sent_here = Referral.objects.filter(facility__in=facilities)
    lately = today - timedelta(LATE_DAYS)
    waiting, shows_late = sent_here.filter(state=Referral.State.OPEN), "late" in request.GET
    if shows_late:
        listed = waiting.filter(due_on__lt=lately, is_urgent=False).order_by("-due_on", "pk")
    else:
        is_current = Q(due_on__gte=lately) | Q(is_urgent=True)
        listed = waiting.filter(is_current).order_by("-is_urgent", "due_on", "pk")
    seen = scope.referrals_of(request.user).filter(
        state=Referral.State.ATTENDED, closed_on__gte=lately
    )
    page = page_of(request, listed, lambda rows: rows.select_related("person__village", "facility"))
    context = {
        "form": form,
        "facilities": facilities,
        "today": today,
        "page": page,
        "rows": [(referral, referral.person.age_on(today)) for referral in page.rows],
        "shows_late": shows_late,
        "unplaced": scope.unplaced_findings_of(request.user).order_by("-signed_at")[:RECENT],
        "seen": seen.select_related("person").order_by("-closed_on", "-created_at")[:RECENT],
    }
    return render(request, "clinic/home.html", context, status=status)
