"""Lists of the people whom someone must act for, read from the next-step table's summary."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple
from uuid import UUID

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from screening.records import lists, scope, wording
from screening.records.models import Account, Person, Village
from screening.records.permissions import Permission
from screening.review.hand_over import HandOverForm, hand_over
from screening.staff.access import StaffRequest, requires
from screening.staff.due import on_or_before_today
from screening.staff.listing import PAGE_SIZE, Filters, choice, page_of

People = QuerySet[Person]


class Queue(NamedTuple):
    title: Any
    hint: Any
    of: Callable[[People], People]
    # Whether a row shows the need for a doctor, even if another step is due sooner.
    shows_need: bool = False
    anchor: str = ""


QUEUES = {
    "urgent": Queue(
        _("Need help now"),
        _("They stay here until an outcome, a finding or a reason is recorded."),
        lists.urgent,
        shows_need=True,
    ),
    "not-referred": Queue(
        _("Need a doctor, not referred"),
        _("A later, milder check does not take anyone off this list."),
        lists.not_referred,
        shows_need=True,
    ),
    "no-worker": Queue(
        _("Have no worker"),
        _("They were given to nobody, or their worker has left, moved or changed role."),
        lists.without_worker,
    ),
    "asked": Queue(
        _("Asked to be contacted"),
        _("They came by a site's link and left a number. Call them, or give them to a worker."),
        lists.asked_for_contact,
    ),
    "unreachable": Queue(
        _("Need a doctor, cannot be reached"),
        _("They checked by themselves and left no number. Their own page gives them the advice."),
        lists.unreachable,
        shows_need=True,
    ),
    "stronger-advice": Queue(
        _("Would now get stronger advice"),
        _("Today's rules give their answers stronger advice than the family was told."),
        lists.stronger_advice,
    ),
    "held": Queue(
        _("Held visits to place"),
        _("A visit named a person, place or worker that the server did not expect."),
        lists.held,
        anchor="#held",
    ),
    "conflicts": Queue(
        _("Two versions to choose from"),
        _("Two people changed the same thing, and neither had seen the other's change."),
        lists.in_conflict,
        anchor="#conflicts",
    ),
    "due": Queue(
        _("Have a step due"),
        _("Each person is listed once, under the step that leads."),
        lambda people: people.filter(on_or_before_today("next_due"), next_due__isnull=False),
    ),
}


class PeopleFilters(Filters):
    site = choice(_("Site"))
    village = choice(_("Village"))
    assigned = choice(_("On the list of"), "worker", null_label=_("Nobody"))
    step = choice(_("What is next"), "next_step", choices=list(wording.STEPS.items()))

    def __init__(self, request: StaffRequest, people: People) -> None:
        super().__init__(request, people)
        villages = Village.objects.filter(site__in=scope.sites_of(request.user))
        self.filters["village"].extra["choices"] = list(villages.values_list("pk", "name"))


def people_in(name: str, user: Account) -> People:
    return QUEUES[name].of(scope.people_of(user))


def ticked_ids(request: StaffRequest) -> set[UUID]:
    ids = set()
    for mark in request.POST.getlist("ticked")[:PAGE_SIZE]:
        with suppress(ValueError):
            ids.add(UUID(mark))
    return ids


def row_of(person: Person, queue: Queue) -> tuple[Person, Any, Any]:
    if queue.shows_need:
        return person, wording.STEPS.get(person.need, ""), person.need_due
    return person, wording.STEPS.get(person.next_step, ""), person.next_due


@requires(Permission.VIEW_RECORDS, to_post=Permission.ASSIGN)
def queue_page(request: StaffRequest, queue: str) -> HttpResponse:
    if queue not in QUEUES:
        raise Http404
    shown, user, ticked = QUEUES[queue], request.user, ticked_ids(request)
    order = ["-is_urgent", "need_due" if shown.shows_need else "next_due", "pk"]
    filters = PeopleFilters(request, people_in(queue, user).order_by(*order))
    form: forms.Form | None = None
    if queue in ("no-worker", "asked") and user.can(Permission.ASSIGN):
        form = HandOverForm(request.POST or None, user)
        takes_all = request.POST.get("who") == "all"
        if form.is_valid() and (takes_all or ticked):
            people = filters.matching if takes_all else filters.matching.filter(pk__in=ticked)
            hand_over(request, people, form.cleaned_data["to"])
            return redirect(request.get_full_path())
        if form.is_valid():
            messages.warning(request, _("Tick the people first."))
    page = page_of(
        request, filters.matching, lambda rows: rows.select_related("site", "village", "worker")
    )
    context = {"queue": shown, "filters": filters, "page": page, "hand_over": form}
    context |= {"ticked": ticked, "rows": [row_of(person, shown) for person in page.rows]}
    return render(request, "review/people/list.html", context)
