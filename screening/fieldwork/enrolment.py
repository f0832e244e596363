"""The one step that needs a password: handing a phone her key."""

from datetime import timedelta
from http import HTTPStatus
from typing import Annotated, cast
from uuid import UUID

from django.contrib.auth import logout
from django.core.exceptions import BadRequest, PermissionDenied
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.utils import timezone
from django.views.decorators.http import require_http_methods
from pydantic import Field, TypeAdapter, ValidationError

from screening.fieldwork import phones
from screening.records.models import Account
from screening.records.permissions import Permission

MOST_WORKERS_A_PHONE = 50
TIME_TO_CHOOSE_PIN = timedelta(minutes=10)
# The id and the worker of each key that the phone already has.
KNOWN: TypeAdapter[dict[UUID, str]] = TypeAdapter(
    Annotated[dict[UUID, str], Field(max_length=MOST_WORKERS_A_PHONE)]
)


@require_http_methods(["GET", "POST"])
def enrol(request: HttpRequest) -> HttpResponse:
    """GET says who is signed in, once. POST gives the key."""
    worker = cast(Account, request.user)
    if not worker.can(Permission.USE_FIELD_APP):
        raise PermissionDenied
    # She closed the app, or walked away, before choosing a PIN: anyone may hold the phone now.
    is_reopened = request.method == "GET" and request.session.get("pin_offered")
    if (
        is_reopened
        or not worker.last_login
        or worker.last_login < timezone.now() - TIME_TO_CHOOSE_PIN
    ):
        logout(request)
        return HttpResponse(status=HTTPStatus.UNAUTHORIZED)
    if request.method == "GET":
        request.session["pin_offered"] = True
        language = worker.sites.values_list("language", flat=True).first()
        return JsonResponse({"name": str(worker), "language": language, "csrf": get_token(request)})
    try:
        known = KNOWN.validate_json(request.body)
    except ValidationError as error:
        raise BadRequest("Send an object of phone ids and their workers.") from error
    enrolled = phones.enrol(worker, known)
    # A session left open would let a borrower choose a new PIN.
    logout(request)
    return JsonResponse(enrolled)
