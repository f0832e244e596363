"""What stands between every request and its page."""

import logging
import time
from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from screening.health import PROBES
from screening.operations import metrics, proxy, rates
from screening.operations.refusals import refuse

View = Callable[[HttpRequest], HttpResponse]
MEGABYTE = 1024 * 1024

logger = logging.getLogger(__name__)


def front_door(get_response: View) -> View:
    """Probes come first, since a load balancer asks by address and without HTTPS."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if probe := PROBES.get(request.path):
            return probe(request)
        if settings.PUBLIC_URL:
            proxy.look_through_proxy(request)
        return get_response(request)

    return middleware


def observe(get_response: View) -> View:
    """Logs the route's pattern and never the path, which may be a family's private link."""

    def middleware(request: HttpRequest) -> HttpResponse:
        started = time.perf_counter()
        response = get_response(request)
        seconds = time.perf_counter() - started
        metrics.count_request(rates.kind_of(request), response.status_code, seconds)
        facts = {
            "method": request.method,
            "route": request.resolver_match and f"/{request.resolver_match.route}",
            "status": response.status_code,
            "ms": round(seconds * 1000, 1),
        }
        level = logging.ERROR if response.status_code >= 500 else logging.INFO
        logger.log(level, "request", extra={"facts": facts})
        return response

    return middleware


def keep_private(get_response: View) -> View:
    """Keeps every page out of caches and search engines, so that a new one cannot be left out."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Cache-Control", "no-store, private")
        if request.path != "/":
            response.headers["X-Robots-Tag"] = "noindex, nofollow, noarchive"
        return response

    return middleware


def limit_rate(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        if wait := rates.seconds_to_wait(rates.kind_of(request), request.META["REMOTE_ADDR"]):
            message = _("Too many requests have come from your network. Try again in a minute.")
            return refuse(request, 429, message, wait)
        return get_response(request)

    return middleware


def limit_size(get_response: View) -> View:
    """Refuses by the length alone, before any of the body is parsed."""

    def middleware(request: HttpRequest) -> HttpResponse:
        size = int(request.META.get("CONTENT_LENGTH") or 0)
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        is_upload = request.content_type == "multipart/form-data"
        if size > limit and is_upload and request.user.is_authenticated:
            limit = settings.UPLOAD_BYTES
        if size > limit:
            message = _("That is larger than %s MB, the most that can be sent at once.")
            return refuse(request, 413, message % (limit // MEGABYTE))
        return get_response(request)

    return middleware
