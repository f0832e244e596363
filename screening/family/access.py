"""A private link is a family's only key. Each view says which kinds of link open it."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone

from screening.records import bulk
from screening.records.models import Journey, Link, Person, Site
from screening.records.retention import kept_until

View = Callable[..., HttpResponse]

OWNER = [Link.Kind.OWNER]
READERS = [*OWNER, Link.Kind.READER]
ANSWERERS = [*OWNER, Link.Kind.ORIENTATION, Link.Kind.INFORMANT]


def row_or_404(model: type[bulk.Row], name: str, value: object) -> bulk.Row:
    if (row := next(bulk.select(model, name, [value]), None)) is None:
        raise Http404
    return row


def link_of(token: str) -> Link:
    """With its journey, person and site. Building one query for all four takes longer."""
    link = row_or_404(Link, "token", token)
    link.journey = row_or_404(Journey, "id", link.journey_id)
    person = link.journey.person = row_or_404(Person, "id", link.journey.person_id)
    person.site = row_or_404(Site, "id", person.site_id) if person.site_id else None
    return link


def opened_by(kinds: list[Link.Kind]) -> Callable[[View], View]:
    """Hands the view its Link in place of the token. Any other link finds nothing."""

    def decorate(view: View) -> View:
        @wraps(view)
        def opened(request: HttpRequest, token: str, **arguments: Any) -> HttpResponse:
            link = link_of(token)
            if link.kind not in kinds or kept_until(link.journey) < timezone.now():
                raise Http404
            return view(request, link, **arguments)

        return login_not_required(opened)

    return decorate


def address(request: HttpRequest, link: Link) -> str:
    return request.build_absolute_uri(reverse("family:resume", args=[link.token]))
