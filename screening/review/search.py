"""Finds people by name, phone, referral code or either id. What is typed enters no address."""

import secrets
from contextlib import suppress
from uuid import UUID

from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from screening.matching import id_key
from screening.matching.names import in_latin, search_terms
from screening.matching.phones import search_digits
from screening.records import audit, scope, slips
from screening.records.actions import Action
from screening.records.models import Account, Person, Referral, Screening
from screening.records.permissions import Permission
from screening.staff.access import StaffRequest, requires
from screening.staff.listing import page_of

MOST_FOUND = 200
REMEMBERED = 5
SEARCHES = "searches"


def widest(ways: list[list[str]]) -> list[list[str]]:
    """Without those that could find no one whom another does not."""
    kept: list[list[str]] = []
    for terms in sorted(ways, key=lambda terms: max(map(len, terms))):
        if not any(all(any(part in term for term in terms) for part in way) for way in kept):
            kept.append(terms)
    return kept


def matching_people(user: Account, text: str) -> QuerySet[Person]:
    return people_like(text, scope.people_of(user)).exclude(status=Person.Status.MERGED)


def people_like(text: str, people: QuerySet[Person]) -> QuerySet[Person]:
    with suppress(ValueError):
        pk = UUID(text)
        kept = Person.objects.filter(pk=pk).values_list("merged_into", flat=True)
        screened = Screening.objects.filter(pk=pk).values_list("person", flat=True)
        return people.filter(pk__in=[pk, *kept, *screened])
    code = slips.plain_code(text)
    referred = Referral.objects.filter(code=code).values_list("person", flat=True)
    ways = search_terms(text)
    ways += [[id_key(text)]] if in_latin(text) else []
    ways += [[digits]] if (digits := search_digits(text)) else []
    found = (Q(*(Q(search_text__contains=term) for term in terms)) for terms in widest(ways))
    return people.filter(Q(Q(pk__in=list(referred)), *found, _connector=Q.OR))


def typed_text(request: StaffRequest) -> str:
    return request.POST.get("text", "").replace("\0", "").strip()[:100]


@requires(Permission.VIEW_RECORDS)
@require_http_methods(["GET", "POST"])
def search(request: StaffRequest) -> HttpResponse:
    """The session keeps who was found, by id, so that Back and paging work without the name."""
    searches = request.session.get(SEARCHES, [])
    if text := typed_text(request):
        ids = matching_people(request.user, text).values_list("pk", flat=True)[: MOST_FOUND + 1]
        found, key = [str(pk) for pk in ids], secrets.token_hex(4)
        request.session[SEARCHES] = [[key, found[:MOST_FOUND]], *searches][:REMEMBERED]
        audit.log(request.user, Action.SEARCH)
        if len(found) > MOST_FOUND:
            message = _("More than %s people match. Type more of the name.") % MOST_FOUND
            messages.warning(request, message)
        return redirect(f"{reverse('review:search')}?found={key}")
    earlier = dict(searches).get(request.GET.get("found"))
    people = scope.people_of(request.user).filter(pk__in=earlier or []).order_by("name", "pk")
    page = page_of(
        request,
        people,
        lambda rows: rows.select_related("village", "site", "worker").prefetch_related(
            "screenings", "referrals"
        ),
    )
    return render(request, "review/search.html", {"page": page, "searched": earlier is not None})
