"""Saying no, in the form that the asker reads, and without losing what was typed."""

import sys
from contextlib import suppress

from django.core.exceptions import BadRequest, SuspiciousOperation
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views import defaults

from screening.results.result import Result, Status


def refuse(request: HttpRequest, status: int, message: str, wait: int = 0) -> HttpResponse:
    """With `wait`, the same request may succeed after so many seconds."""
    headers = {"Retry-After": str(wait)} if wait else {}
    if request.path.startswith("/api/"):
        result = {"id": None, **Result(Status.INVALID, message=message).public()}
        return JsonResponse(result, status=status, headers=headers)
    if request.path.startswith("/field/api/") or request.content_type == "application/json":
        return JsonResponse({"detail": message}, status=status, headers=headers)
    context = {
        "message": message,
        "can_retry": wait and request.method == "GET",
        "typed": typed(request) if wait else [],
    }
    # Rendered without the request: no database is needed, and a forged POST gains no CSRF token.
    page = render_to_string("operations/refused.html", context)
    return HttpResponse(page, status=status, headers=headers)


def typed(request: HttpRequest) -> list[tuple[str, str]]:
    """A form's fields, to be sent again. A password is never written into a page."""
    is_plain_form = request.content_type == "application/x-www-form-urlencoded"
    with suppress(SuspiciousOperation, BadRequest):
        if is_plain_form and not any("password" in name for name in request.POST):
            return [(name, value) for name, values in request.POST.lists() for value in values]
    return []


def server_error(request: HttpRequest) -> HttpResponse:
    """A database that is restarting or full is worth another try, unlike a bug."""
    if isinstance(sys.exception(), OperationalError | InterfaceError):
        message = _("The server cannot save or read records just now. Try again in a minute.")
        return refuse(request, 503, message, wait=10)
    return defaults.server_error(request)
