"""What a load balancer or monitor asks."""

from django.conf import settings
from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.crypto import constant_time_compare

from screening.operations import metrics
from screening.records.models import Site


def alive(request: HttpRequest) -> HttpResponse:
    return HttpResponse("ok", content_type="text/plain")


def ready(request: HttpRequest) -> HttpResponse:
    """Only the database counts: every page works without Redis or a worker."""
    try:
        Site.objects.exists()
    except Error:
        return JsonResponse({"database": "down"}, status=503)
    return JsonResponse({"database": "ok"})


def measurements(request: HttpRequest) -> HttpResponse:
    given = request.headers.get("Authorization", "").removeprefix("Bearer ")
    if not settings.METRICS_TOKEN or not constant_time_compare(given, settings.METRICS_TOKEN):
        message = "Set METRICS_TOKEN, and send it as a bearer token."
        return HttpResponse(message, content_type="text/plain", status=403)
    return HttpResponse(metrics.exposition(), content_type="text/plain; version=0.0.4")


PROBES = {"/healthz": alive, "/readyz": ready, "/metrics": measurements}
