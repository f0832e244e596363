"""The endpoints that a phone calls with its own secret."""

import logging
from typing import Any
from uuid import UUID

from django.db import IntegrityError, OperationalError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.utils import translation
from django.utils.translation import gettext as _
from ninja import NinjaAPI
from ninja.errors import ValidationError
from ninja.security import HttpBearer

from screening.fieldwork import phones
from screening.fieldwork.sync import wire
from screening.fieldwork.sync.exchange import exchange
from screening.languages import Readers, editions, offered_or_english
from screening.records import audit
from screening.records.actions import Action
from screening.records.lists import list_of
from screening.records.models import Phone, Screening
from screening.records.phones import is_active
from screening.records.reports import printed_report
from screening.results.pdf import pdf_response

logger = logging.getLogger(__name__)


class PhoneSecret(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Phone | None:
        return phones.authenticate(token)


api = NinjaAPI(
    title="MemoryCheck sync",
    version=str(wire.FORMAT),
    auth=PhoneSecret(),
    docs_url=None,
    urls_namespace="field:sync",
)


def refuse(status: int, detail: str) -> HttpResponse:
    return JsonResponse({"detail": detail}, status=status)


@api.exception_handler(ValidationError)
def unreadable(request: HttpRequest, error: Any) -> HttpResponse:
    faults = (f"{'.'.join(map(str, f['loc'][2:]))}: {f['msg']}" for f in error.errors[:5])
    return refuse(422, "; ".join(faults))


@api.exception_handler(IntegrityError)
@api.exception_handler(OperationalError)
def try_later(request: HttpRequest, error: Any) -> HttpResponse:
    """The database is down, full or raced. The phone keeps its records and sends them again."""
    logger.error("Sync failed: %s", type(error).__name__)
    return refuse(503, _("The server could not store this now. Nothing is lost."))


@api.post("/sync", response={200: wire.SyncReply, frozenset({400, 401, 422}): wire.Refusal})
def sync(request: Any, sent: wire.SyncRequest) -> HttpResponse:
    """Stores up to 100 records, and returns a receipt for each and what the phone lacks."""
    with translation.override(offered_or_english(sent.language, Readers.WORKERS)):
        reply = exchange(request.auth, sent)
    headers = {"Wording-Editions": editions()}
    return HttpResponse(reply.model_dump_json(), content_type="application/json", headers=headers)


@api.get("/report/{screening_id}", response={frozenset({401, 404, 422}): wire.Refusal})
def report(request: Any, screening_id: UUID, language: str = "") -> HttpResponse:
    """The PDF of a screening of someone on her list."""
    worker = request.auth.worker
    if not is_active(request.auth):
        raise Http404
    screening = get_object_or_404(Screening, pk=screening_id, person__in=list_of(worker))
    audit.log(worker, Action.PHONE_PDF, screening)
    with translation.override(offered_or_english(language, Readers.WORKERS)):
        return pdf_response(printed_report(screening))
