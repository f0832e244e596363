"""What a reviewer decides of one fact: to undo it, to prefer it, or to let it count."""

from uuid import UUID

from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from screening.records import services, wording
from screening.records.history import history_of
from screening.records.models import Fact, Person
from screening.records.permissions import Permission
from screening.review.acting import action_page, attempt, find_person, posted
from screening.review.people.presenters import entry_of
from screening.staff.access import StaffRequest, requires


class ChoiceForm(forms.Form):
    about = forms.CharField(max_length=100)
    fact = forms.UUIDField()


def find_fact(request: StaffRequest, fact_id: UUID) -> tuple[Fact, Person]:
    fact = get_object_or_404(Fact, pk=fact_id)
    return fact, find_person(request, fact.person_id)


@requires(Permission.EDIT_RECORDS)
def undo(request: StaffRequest, fact_id: UUID) -> HttpResponse:
    fact, person = find_fact(request, fact_id)
    history = history_of(person)
    if request.method == "GET" and history.is_undone(str(fact.pk)):
        return redirect("review:person", person.pk)
    return action_page(
        request,
        person,
        forms.Form(posted(request)),
        lambda: services.undo(fact=fact, actor=request.user),
        template="review/people/undo.html",
        title=_("Undo this?"),
        entry=entry_of(fact, history, request.user),
        effect=wording.undoing(fact),
        button=_("Undo it"),
        done=_("Undone. The worker's phone follows at its next sync."),
    )


@requires(Permission.REVIEW)
@require_POST
def choose(request: StaffRequest, person_id: UUID) -> HttpResponse:
    person, form = find_person(request, person_id), ChoiceForm(request.POST)
    if not form.is_valid():
        raise Http404
    about, fact_id = form.cleaned_data["about"], form.cleaned_data["fact"]
    attempt(
        request,
        lambda: services.choose(person=person, about=about, fact_id=fact_id, actor=request.user),
        _("Kept. The other version stays in their history."),
    )
    return redirect("review:person", person.pk)


@requires(Permission.REVIEW)
@require_POST
def accept(request: StaffRequest, fact_id: UUID) -> HttpResponse:
    fact, person = find_fact(request, fact_id)
    attempt(request, lambda: services.accept(fact=fact, actor=request.user), _("Accepted."))
    return redirect("review:person", person.pk)
