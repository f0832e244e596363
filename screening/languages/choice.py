"""Which language a request gets: only ever one that is offered to whoever reads that page."""

from collections.abc import Callable, Collection, Iterator

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils import translation
from django.utils.cache import patch_vary_headers
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation.trans_real import parse_accept_lang_header

from screening.languages.installed import ENGLISH, known, offered_to
from screening.languages.places import Readers

View = Callable[[HttpRequest], HttpResponse]

FOR_WORKERS = ("/staff/login/", "/staff/join/", "/field/")
FOR_STAFF = ("/staff/", "/admin/", "/field/rescue/", "/api/v1/docs", "/clinic/")


def readers_of(path: str) -> Readers:
    """By the longest prefix that fits."""
    prefix = max(
        (each for each in (*FOR_WORKERS, *FOR_STAFF, "") if path.startswith(each)), key=len
    )
    if prefix in FOR_STAFF:
        return Readers.STAFF
    return Readers.WORKERS if prefix else Readers.FAMILIES


def wanted_by(request: HttpRequest) -> Iterator[str]:
    if picked := request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME):
        yield picked
    for code, _quality in parse_accept_lang_header(request.META.get("HTTP_ACCEPT_LANGUAGE", "")):
        yield code


def nearest(code: str, offered: Collection[str]) -> str | None:
    """For es-MX: itself, then Spanish, then any other variety of Spanish."""
    general = code.partition("-")[0]
    varieties = (each for each in offered if each.startswith(f"{general}-"))
    return next((each for each in (code, general) if each in offered), next(varieties, None))


def choose_language(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        offered = offered_to(readers_of(request.path))
        matches = (nearest(code, offered) for code in wanted_by(request))
        translation.activate(code := next(filter(None, matches), ENGLISH))
        response = get_response(request)
        patch_vary_headers(response, ["Accept-Language"])
        response.headers.setdefault("Content-Language", code)
        return response

    return middleware


@login_not_required
def pick(request: HttpRequest) -> HttpResponse:
    """Django's own view knows only the languages that have a file."""
    back = request.POST.get("next", "")
    is_ours = url_has_allowed_host_and_scheme(back, request.get_host(), request.is_secure())
    response = HttpResponseRedirect(back if is_ours else "/")
    if (code := request.POST.get("language", "")) in known():
        response.set_cookie(
            settings.LANGUAGE_COOKIE_NAME,
            code,
            max_age=settings.LANGUAGE_COOKIE_AGE,
            secure=settings.LANGUAGE_COOKIE_SECURE,
            samesite="Lax",
        )
    return response
