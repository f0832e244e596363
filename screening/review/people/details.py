"""Correcting a person's details, and recording that they have left or come back."""

from typing import Any
from uuid import UUID

from django import forms
from django.db import transaction
from django.db.models import Q
from django.http import Http404, HttpResponse
from django.utils.translation import gettext_lazy as _

from screening.records import scope, services, wording
from screening.records.families import is_unreachable
from screening.records.models import Account, Person, Village
from screening.records.models.places import today_at
from screening.records.permissions import Permission
from screening.review.acting import action_page, day_field, find_person, posted
from screening.review.referrals.pages import needs_page
from screening.staff.access import StaffRequest, demand, requires

SEXES = {"": wording.BLANK, **wording.SEXES}


class DetailsForm(forms.Form):
    """Carries what was typed. The service judges it, as it does for every door."""

    seen = forms.CharField(widget=forms.HiddenInput, required=False)
    name = forms.CharField(label=_("Name"), max_length=100, required=False)
    age = forms.IntegerField(label=_("Age"), required=False)
    birth_date = day_field(_("Date of birth"), required=False, help_text=_("Only if it is known."))
    sex = forms.ChoiceField(label=_("Sex"), choices=SEXES, required=False)
    education_years = forms.FloatField(label=_("Years of schooling"), required=False)
    household = forms.CharField(label=_("Household"), max_length=100, required=False)
    phone = forms.CharField(label=_("Phone"), max_length=30, required=False)
    outside_id = forms.CharField(label=_("Health id"), max_length=40, required=False)
    village: Any = forms.ModelChoiceField(
        None, label=_("Village"), required=False, empty_label=wording.BLANK
    )
    worker: Any = forms.ModelChoiceField(
        None, label=_("Health worker"), required=False, empty_label=_("Nobody")
    )

    def __init__(self, data: Any, person: Person, user: Account) -> None:
        initial = {name: getattr(person, name, None) for name in self.base_fields}
        super().__init__(data, initial=initial | {"age": person.age_on(today_at(person.site))})
        fields: Any = self.fields
        workers = scope.workers_of(user).filter(sites=person.site_id, is_active=True)
        fields["worker"].queryset = Account.objects.filter(
            Q(pk__in=workers) | Q(pk=person.worker_id)
        )
        fields["village"].queryset = Village.objects.filter(site=person.site_id)
        # So that only what this reviewer changed is saved, and nobody else's change is undone.
        for name in fields.keys() - {"seen"}:
            fields[name].show_hidden_initial = True

    def changes(self) -> dict[str, Any]:
        """A new date of birth wins over an age, and the age stays if the date is cleared."""
        changes = {name: self.cleaned_data[name] for name in set(self.changed_data) - {"seen"}}
        if changes.get("birth_date"):
            changes.pop("age", None)
        elif changes.keys() & {"age", "birth_date"}:
            changes.pop("birth_date", None)
            changes["age"] = self.cleaned_data["age"]
        return changes


class WhereaboutsForm(forms.Form):
    seen = forms.CharField(widget=forms.HiddenInput, required=False)
    status = forms.ChoiceField(label=_("What has happened?"), widget=forms.RadioSelect)

    def __init__(self, data: Any, person: Person) -> None:
        super().__init__(data, initial={"seen": person.seen})
        choices = {
            Person.Status.ACTIVE: _("Moved back"),
            Person.Status.MOVED: _("Moved away"),
            Person.Status.DIED: _("Died"),
        }
        # Whatever was sent is taken, so that a second tap is no error.
        self.fields["status"].choices = [  # type: ignore[attr-defined]
            choice for choice in choices.items() if choice[0] != person.status or data
        ]


def find_editable(request: StaffRequest, person_id: UUID) -> Person:
    """A family's own record is theirs to change, until they ask to be contacted."""
    person = find_person(request, person_id)
    if is_unreachable(person):
        raise Http404
    return person


@requires(Permission.EDIT_RECORDS)
def edit(request: StaffRequest, person_id: UUID) -> HttpResponse:
    person, actor = find_editable(request, person_id), request.user
    form = DetailsForm(posted(request), person, actor)

    @transaction.atomic
    def save(seen: str, worker: Account | None, **_others: Any) -> None:
        changes = form.changes()
        if details := {name: value for name, value in changes.items() if name != "worker"}:
            services.change_details(person=person, changes=details, seen=seen or None, actor=actor)
        if "worker" in changes:
            demand(request, Permission.ASSIGN)
            services.assign(people=[person.pk], worker=worker, actor=actor)

    title = _("Change details or worker")
    return action_page(request, person, form, save, title=title, done=_("The details are saved."))


@requires(Permission.EDIT_RECORDS)
def whereabouts(request: StaffRequest, person_id: UUID) -> HttpResponse:
    person = find_editable(request, person_id)

    def save(status: str, seen: str) -> None:
        if status == Person.Status.ACTIVE:
            services.record_return(person=person, actor=request.user)
        else:
            services.record_leaving(person=person, status=status, seen=seen, actor=request.user)

    return needs_page(
        request,
        person,
        WhereaboutsForm(posted(request), person),
        save,
        title=_("Moved away or died"),
        effect=_(
            "Someone who has moved away or died leaves every list, and their open referrals close. "
            "If they move back, or you undo this, their next steps return."
        ),
        done=_("Saved. The worker's phone follows at its next sync."),
    )
