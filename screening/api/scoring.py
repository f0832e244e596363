"""POST /api/v1/score/FORM: one row in, one result out, nothing stored."""

from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext_lazy as _
from ninja import NinjaAPI
from ninja.errors import HttpError

from screening.api.docs import JSON, PlainDocs
from screening.api.rows import read_row, result_of
from screening.api.schemas import RESULT, row_schema
from screening.instruments import SCORED
from screening.results.result import Result, Status

DESCRIPTION: Any = _(
    "Send one person's answers and get one result. Nothing is stored and no login is needed. "
    "A result is not a diagnosis."
)
RESPONSES = {
    200: _("A result: scored, urgent or insufficient."),
    400: _("The body is not one JSON object."),
    413: _("The body is too large."),
    422: _("An answer is invalid. The message gives the field and the cause."),
    429: _("Too many requests. Retry-After says how long to wait."),
    503: _("The server cannot score at the moment."),
}

api = NinjaAPI(
    title="MemoryCheck",
    version="1",
    description=DESCRIPTION,
    docs=PlainDocs(),
    urls_namespace="api",
)


def respond(given_id: str | int | None, result: Result, status: int) -> HttpResponse:
    return JsonResponse({"id": given_id, **result.public()}, status=status)


@api.exception_handler(HttpError)
def refuse(request: HttpRequest, error: Any) -> HttpResponse:
    """Every answer has the shape of a result, so that a client needs one parser."""
    return respond(None, Result(Status.INVALID, message=error.message), error.status_code)


def add_form(form: str) -> None:
    @api.post(
        f"/score/{form}",
        operation_id=f"score_{form}",
        url_name=f"score_{form}",
        openapi_extra={
            "summary": SCORED[form].title,
            "requestBody": {"required": True, "content": {JSON: {"schema": row_schema(form)}}},
            "responses": {
                status: {"description": meaning, "content": {JSON: {"schema": RESULT}}}
                for status, meaning in RESPONSES.items()
            },
        },
    )
    def score(request: HttpRequest) -> HttpResponse:
        given_id, result = result_of(form, read_row(request))
        return respond(given_id, result, 422 if result.status == Status.INVALID else 200)


for slug in SCORED:
    add_form(slug)


def unknown_form(request: HttpRequest, form: str) -> HttpResponse:
    message = _("There is no such form. Choose one of: %s.") % ", ".join(SCORED)
    return refuse(request, HttpError(404, message))
