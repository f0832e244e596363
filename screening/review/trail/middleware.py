"""Writes every staff page that is opened, or refused, to the audit trail."""

from collections.abc import Callable
from http import HTTPStatus
from typing import Any

from django.http import HttpRequest, HttpResponse

from screening.records import audit
from screening.records.actions import Action
from screening.records.models import Fact, Receipt, Referral, Screening

AUDITED = ("review:", "data:", "admin:", "clinic:", "field:rescue")
ACTIONS: dict[int, Action] = {
    HTTPStatus.OK: Action.VIEW,
    HTTPStatus.CONFLICT: Action.VIEW,
    HTTPStatus.FORBIDDEN: Action.REFUSED_PAGE,
    HTTPStatus.NOT_FOUND: Action.REFUSED_PAGE,
}
# The parts of an address that name one of a person's records.
RECORDS: dict[str, Any] = {
    "screening_id": Screening,
    "receipt_id": Receipt,
    "referral_id": Referral,
    "fact_id": Fact,
}


def subject_of(named: dict[str, Any]) -> object:
    """Only an id that a converter has read: never a token, or text that someone typed."""
    for name, model in RECORDS.items():
        if name in named:
            people = model.objects.filter(pk=named[name]).values_list("person_id", flat=True)
            return audit.About(people.first(), named[name])
    if "person_id" in named:
        return audit.About(named["person_id"])
    if (admin_id := named.get("object_id", "")).isdecimal():
        return admin_id[:20]
    return next((str(value)[:36] for value in named.values() if not isinstance(value, str)), "")


class StaffMiddleware:
    """Here and not in each view, so that a new page cannot be left out."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        page = request.resolver_match
        action = ACTIONS.get(response.status_code)
        if page and action and page.view_name.startswith(AUDITED) and request.user.is_authenticated:
            if response.has_header("Content-Disposition"):
                action = Action.DOWNLOAD
            audit.log(request.user, action, subject_of(page.kwargs), detail=page.view_name[:60])
        return response
