"""Turns a phone's records into rows. Each is judged in full before anything of it is written."""

from collections.abc import Callable, Sequence
from datetime import date, datetime, timedelta
from functools import cache, cached_property
from typing import Any
from uuid import UUID

from django.db.models import Q
from django.utils.translation import gettext as _

from questionnaires.models import QUESTIONNAIRES
from questionnaires.validation import Checked, Validator, judge
from screening.fieldwork.phones import is_active
from screening.fieldwork.sync import wire
from screening.fieldwork.sync.clock import timing
from screening.instruments import MAIN
from screening.instruments.assess import assess
from screening.records import audit, flags
from screening.records.actions import Action
from screening.records.model_versions import active_model
from screening.records.models import (
    Attempt,
    Facility,
    Flag,
    Person,
    Phone,
    Referral,
    Screening,
    Site,
    Village,
)
from screening.records.models.phones import Holding
from screening.records.people import mark_changed
from screening.records.referrals import record_leaving, record_outcome
from screening.records.screenings import new_revision, revise

DETAILS = ("name", "household", "phone", "sex", "education_years", "birth_date", "consent")


class Rejected(Exception):
    def __init__(self, reason: str, fields: Sequence[str] = ()) -> None:
        self.reason, self.fields = reason, list(fields)


def reject_answers(form: str, errors: dict[str, str]) -> None:
    if errors:
        fields = QUESTIONNAIRES[form].answer_fields()
        reasons = (f"{fields[name].short}: {error}" for name, error in errors.items())
        raise Rejected(" ".join(reasons), list(errors))


class Store:
    """One batch from one phone, inside one transaction. Call `finish` after the last record."""

    def __init__(
        self, phone: Phone, records: list[Any], now: datetime, clock_error: timedelta
    ) -> None:
        self.worker, self.is_active = phone.worker, is_active(phone)
        self.now, self.clock_error = now, clock_error
        named = {record.person_id for record in records}
        # Locked, so that no one is erased or merged halfway through.
        self.people = Person.objects.select_for_update().order_by("pk").in_bulk(named)
        self.screenings = Screening.objects.in_bulk(
            {record.screening_id for record in records if hasattr(record, "screening_id")}
        )
        self.model, self.validator = cache(active_model), cache(Validator)
        self.site: Callable[[Any], Site] = cache(lambda pk: Site.objects.get(pk=pk))
        self.registered: list[Person] = []
        self.screened: dict[UUID, Screening] = {}
        self.flags: list[Flag] = []
        self.changed: set[UUID] = set()

    def add(self, record: Any) -> None:
        getattr(self, f"add_{record.kind}")(record)

    def finish(self) -> None:
        holdings = [Holding(worker=self.worker, person=person) for person in self.registered]
        Holding.objects.bulk_create(holdings)
        flags.add(self.flags)
        if self.screened:
            flags.flag_new(self.screened.values())
        if known := self.changed - {person.pk for person in self.registered}:
            mark_changed(Person.objects.filter(pk__in=known))
        if self.changed:
            audit.log(self.worker, Action.SYNC_STORE, *map(audit.About, self.changed))

    @cached_property
    def villages(self) -> dict[int, Village]:
        return Village.objects.filter(site__in=self.worker.sites.all()).in_bulk()

    def village(self, pk: int) -> Village:
        if pk not in self.villages:
            # She may have been moved to another site since she was last online.
            held = Holding.objects.filter(worker=self.worker).values("person__site")
            self.villages |= Village.objects.filter(pk=pk, site__in=held).in_bulk()
        if pk not in self.villages:
            raise Rejected(_("Choose one of your villages."), ["village"])
        return self.villages[pk]

    def day(self, record: wire.Record, site_id: int | None) -> date:
        moment = timing(record, self.now, self.clock_error).moment
        return moment.astimezone(self.site(site_id).zone if site_id else None).date()

    def visited(self, record: wire.Record) -> Person:
        """The person, or whoever they were merged into, if they are or were ever hers."""
        named = person = self.people.get(record.person_id)
        while person and person.merged_into:
            person = person.merged_into
        if person and named:
            held = Holding.objects.filter(Q(person=named) | Q(person=person), worker=self.worker)
            if self.worker.pk in (named.worker_id, person.worker_id) or held.exists():
                return person
        raise Rejected(_("This person is not on your list. If they are new, mend their details."))

    def hers_to_change(self, record: wire.Record) -> Person:
        person = self.visited(record)
        if person.worker_id != self.worker.pk or not self.is_active:
            raise Rejected(_("This person is no longer on your list. Tell your supervisor."))
        return person

    def screening_of(self, record: Any) -> Screening:
        person, screening = self.visited(record), self.screenings.get(record.screening_id)
        if not screening or screening.person_id != person.pk:
            raise Rejected(_("The check that this belongs to has not arrived. Mend that first."))
        if self.worker.pk not in (person.worker_id, screening.worker_id):
            raise Rejected(_("This person is no longer on your list. Tell your supervisor."))
        screening.person = person
        return screening

    def note(self, screening: Screening, *kinds: str) -> None:
        """Marks a screening as changed by this phone, with any reason to look at it."""
        if screening.person.worker_id != self.worker.pk:
            kinds += (Flag.Kind.REASSIGNED,)
        if not self.is_active:
            kinds += (Flag.Kind.REVOKED,)
        self.flags += [Flag(screening=screening, kind=kind) for kind in kinds]
        self.changed.add(screening.person_id)

    def add_person(self, record: wire.PersonRecord) -> None:
        is_new = record.person_id not in self.people
        person = Person(id=record.person_id) if is_new else self.hers_to_change(record)
        village = self.village(record.village)
        day = self.day(record, village.site_id)
        age = Person(birth_date=record.birth_date).age_on(day) if record.birth_date else record.age
        fields = QUESTIONNAIRES[MAIN.slug].answer_fields()
        given = {"age": age, "education_years": record.education_years}
        errors = {name: judge(fields[name], value).error for name, value in given.items()}
        reject_answers(MAIN.slug, {name: error for name, error in errors.items() if error})

        if record.birth_date:
            person.stated_age = person.stated_age_on = None
        elif person.birth_date or person.age_on(day) != age:
            person.stated_age, person.stated_age_on = age, day
        for name in (*DETAILS, "consent_version"):
            setattr(person, name, getattr(record, name))
        person.village, person.site_id, person.worker = village, village.site_id, self.worker
        person.save(force_insert=is_new)
        if is_new:
            self.people[person.pk] = person
            self.registered.append(person)
        self.changed.add(person.pk)

    def add_leaving(self, record: wire.LeavingRecord) -> None:
        person = self.hers_to_change(record)
        day = self.day(record, person.site_id)
        record_leaving(person=person, status=record.status, day=day, actor=self.worker)

    def checked(self, record: wire.ScreeningRecord) -> Checked:
        checked = self.validator(record.form, record.form_version).check(record.answers)
        # An emergency is stored even if some other answer is wrong.
        if not checked.answers["urgent_signs"]:
            reject_answers(record.form, checked.errors)
        return checked

    def add_screening(self, record: wire.ScreeningRecord, *kinds: str) -> None:
        is_revision = record.screening_id in self.screenings
        screening = self.revised(record) if is_revision else self.first_stored(record)
        if timing(record, self.now, self.clock_error).clock_was_wrong:
            kinds += (Flag.Kind.WRONG_CLOCK,)
        if screening.advice != (record.told_advice or ""):
            kinds += (Flag.Kind.ADVICE_DIFFERS,)
        self.screenings[screening.pk] = self.screened[screening.pk] = screening
        self.note(screening, *kinds)

    def first_stored(self, record: wire.ScreeningRecord) -> Screening:
        person, checked = self.visited(record), self.checked(record)
        screening = Screening(
            id=record.screening_id,
            person=person,
            form=record.form,
            source=Screening.Source.FIELD,
            site_id=person.site_id,
            worker=self.worker,
            taken_on=self.day(record, person.site_id),
            started_at=record.started_at,
            finished_at=record.made_at,
            told_advice=record.told_advice or "",
        )
        result = assess(record.form, checked, self.model(record.form))
        revision = new_revision(screening, checked, result, self.worker)
        revision.form_version = record.form_version
        screening.save(force_insert=True)
        revision.save()
        return screening

    def revised(self, record: wire.ScreeningRecord) -> Screening:
        screening = self.screening_of(record)
        screening.refresh_from_db(from_queryset=Screening.objects.select_for_update())
        if screening.form != record.form:
            raise Rejected(_("Another record was already sent under this id."))
        revision = revise(screening=screening, checked=self.checked(record), actor=self.worker)
        screening.revisions.filter(pk=revision.pk).update(form_version=record.form_version)
        return screening

    def add_referral(self, record: wire.ReferralRecord) -> None:
        screening = self.screening_of(record)
        sites = Q(site=screening.site_id) | Q(site__in=self.worker.sites.all())
        if not Facility.objects.filter(sites, pk=record.facility).exists():
            raise Rejected(_("Choose one of your facilities."), ["facility"])
        # The family holds this slip, so it replaces any other.
        slip = {"facility_id": record.facility, "code": record.code, "due_on": record.due_on}
        made_at = timing(record, self.now, self.clock_error).moment
        if not Referral.objects.filter(screening=screening).update(**slip):
            Referral.objects.create(screening=screening, created_at=made_at, **slip)
        self.note(screening)

    def add_outcome(self, record: wire.OutcomeRecord) -> None:
        screening = self.screening_of(record)
        if record.state in Person.Status.values:
            self.hers_to_change(record)
        referral = Referral.objects.filter(screening=screening).first()
        if not referral:
            raise Rejected(_("The referral has not arrived. Mend that first."))
        referral.screening = screening
        record_outcome(
            referral=referral,
            state=record.state,
            diagnosis=record.diagnosis or "",
            day=self.day(record, screening.site_id),
            actor=self.worker,
        )
        self.note(screening)

    def add_attempt(self, record: wire.AttemptRecord) -> None:
        person = self.visited(record)
        day = self.day(record, person.site_id)
        Attempt.objects.create(
            person=person, worker=self.worker, outcome=record.outcome, made_on=day
        )
        self.changed.add(person.pk)
