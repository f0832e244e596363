"""What she had open has gone, or is no longer hers. She is told why, and never left to guess."""

from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.utils.translation import gettext as _

from screening.clinic.expected import first_page
from screening.clinic.forms import CodeForm
from screening.records.models import Fact, Referral
from screening.staff.access import StaffRequest

ReferralView = Callable[[StaffRequest, UUID], HttpResponse]


def say_why(request: StaffRequest, reason: str) -> None:
    if request.method == "POST":
        reason = _("Nothing was saved. %s") % reason
    messages.warning(request, reason)


def was_withdrawn(referral_id: UUID) -> bool:
    """Undoing removes the referral's row. Only erasure removes its fact."""
    has_row = Referral.objects.filter(pk=referral_id).exists()
    return not has_row and Fact.objects.filter(pk=referral_id).exists()


def why_missing(referral_id: UUID) -> str:
    if was_withdrawn(referral_id):
        return _("That referral was withdrawn. Look the code up again.")
    if Referral.objects.filter(pk=referral_id).exists():
        return _("They are not referred to your facility now. If they have come, type their code.")
    return _("That person's record has been erased.")


def explains_missing(view: ReferralView) -> ReferralView:
    @wraps(view)
    def explaining(request: StaffRequest, referral_id: UUID) -> HttpResponse:
        try:
            return view(request, referral_id)
        except Http404:
            say_why(request, why_missing(referral_id))
            return first_page(request, CodeForm(), HTTPStatus.NOT_FOUND)

    return explaining
