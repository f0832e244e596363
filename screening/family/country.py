"""Where a family probably is, before they have said."""

from django.conf import settings
from django.http import HttpRequest
from django.utils.translation.trans_real import parse_accept_lang_header

from screening.records.models import Site


def likely_country(request: HttpRequest, site: Site | None = None) -> str | None:
    """The browser's region comes last, since many phones say en-US wherever they are."""
    if site:
        return site.country
    languages = parse_accept_lang_header(request.headers.get("Accept-Language", ""))
    regions = (tag.rpartition("-")[2].upper() for tag, _quality in languages if "-" in tag)
    return settings.DEFAULT_COUNTRY or next(regions, None)
