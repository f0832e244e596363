"""Turns a phone's records into facts. Only one that is malformed is refused."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import cache, cached_property, partial
from typing import Any
from uuid import UUID

from django.utils.translation import gettext as _

from questionnaires.models import questionnaire_of
from questionnaires.validation import Checked, Validator
from screening.fieldwork.sync import format_1, records
from screening.fieldwork.sync.clock import Timing, timing
from screening.fieldwork.sync.trust import Trust
from screening.fieldwork.sync.workplace import Workplace
from screening.instruments import MAIN
from screening.instruments.assess import assess
from screening.records import bulk
from screening.records.models import Facility, Fact, Flag, Phone, Screening, Village
from screening.records.models.facts import MILLISECOND
from screening.records.models.phones import Holding
from screening.records.pathway.table import FURTHEST_DAYS
from screening.records.phones import is_active
from screening.records.services import mistakes, people, place_findings, screenings
from screening.records.services.ledger import Author, Ledger, Origin

ENVELOPE = {*records.Record.model_fields, "kind"}


class Rejected(Exception):
    def __init__(self, reason: str, fields: Sequence[str] = ()) -> None:
        self.reason, self.fields = reason, list(fields)


def reject_answers(errors: dict[str, str], form: str, version: int | None = None) -> None:
    if errors:
        fields = questionnaire_of(form, version).answer_fields()
        reasons = (f"{fields[name].short}: {error}" for name, error in errors.items())
        raise Rejected(" ".join(reasons), list(errors))


def named(record: Any, *fields: str) -> list[UUID]:
    return [value for field in fields if (value := record.__dict__.get(field))]


class Store:
    """One batch from one phone, inside one transaction. Call `finish` after the last record."""

    def __init__(
        self,
        phone: Phone,
        workplace: Workplace,
        sent: list[Any],
        clock_error: timedelta,
        fetched_at: datetime | None,
    ) -> None:
        self.phone, self.workplace, self.sent = phone, workplace, sent
        self.clock_error, self.fetched_at = clock_error, fetched_at
        self.author = Author(phone.worker_id, phone.worker.role, phone.pk)
        # What a record is about may have gone with a record that was parted from its person's.
        ids = {pk for each in sent for pk in named(each, "screening", "screening_id", "referral")}
        self.owners = bulk.pairs(Screening, "person_id", ids)
        ids = {pk for each in sent for pk in named(each, "id", "referral", "fact")}
        self.facts = bulk.pairs(Fact, "person_id", ids)
        self.ledger = Ledger(
            {*(r.person_id for r in sent), *self.owners.values(), *self.facts.values()}
        )
        self.ledger.know_zones(workplace.sites)
        self.trust = Trust(phone, self.ledger, is_active(phone))
        # Remembering verdicts pays only from the second visit on.
        remembered = 64 * (sum("answers" in vars(record) for record in sent) > 1)
        self.validator = cache(partial(Validator, remembered_values=remembered))
        self.previous: dict[UUID, tuple[datetime, Fact, bool]] = {}

    def finish(self) -> None:
        mistakes.restore_the_visited(self.ledger)
        self.ledger.store()
        new = [(self.phone.worker_id, pk) for pk in self.trust.registered]
        bulk.insert_values(Holding, ["worker_id", "person_id"], new)
        if codes := {fact.data["code"] for fact in self.ledger.added if fact.kind == "referred"}:
            place_findings(codes=codes, among=self.ledger.people.keys())

    def add(self, record: Any, second_version: UUID | None = None) -> None:
        """Other content under an id that is taken gets the id `second_version`."""
        if record.id in self.facts and not second_version:
            raise Rejected(_("Another record was already sent under this id."))
        about = named(record, "fact", "referral", "screening", "screening_id")
        owners = (self.owners.get(pk) or self.facts.get(pk) for pk in about)
        owner = next((pk for pk in owners if pk in self.ledger.people), None)
        if owner and record.person_id != owner:
            record = record.model_copy(update={"person_id": owner})
        when = timing(record, self.ledger.now, self.clock_error)
        is_old = isinstance(record, format_1.AnyRecord)
        if is_old:
            is_known = record.kind == "referral" and record.person_id in self.ledger.people
            history = self.ledger.history(record.person_id) if is_known else None
            # One that was still queued at the last sync was made in sight of who knows what.
            seen = self.fetched_at if self.fetched_at and self.fetched_at <= when.moment else None
            record = format_1.upgraded(record, seen, history)
        origin = Origin(
            self.author, second_version or record.id, self.moment_of(record, when), seen=record.seen
        )
        if record.kind == "screened":
            fact = self.add_screened(record, origin, when, is_old)
        elif record.kind in ("registered", "details_changed"):
            fact = self.add_details(record, origin)
        else:
            fact = self.add_other(record, origin, when)
        if fact:
            self.previous[record.person_id] = record.made_at, fact, when.clock_was_wrong
            self.flag(fact, *[Flag.Kind.RESENT] * bool(second_version))

    def moment_of(self, record: Any, when: Timing) -> datetime:
        """Records keep the order of her queue, unless a clock that was right says otherwise."""
        after = []
        if record.id in self.facts and record.person_id in self.ledger.people:
            after += [
                fact for fact in self.ledger.facts_of(record.person_id) if fact.pk == record.id
            ]
        if record.person_id in self.previous:
            made_at, fact, was_wrong = self.previous[record.person_id]
            if made_at <= record.made_at or was_wrong or when.clock_was_wrong:
                after.append(fact)
        return max([when.moment, *(fact.happened_at + MILLISECOND for fact in after)])

    def flag(self, fact: Fact, *kinds: str) -> None:
        screening = fact.data.get("screening")
        if referral := fact.data.get("referral"):
            made = (f for f in self.ledger.facts_of(fact.person_id) if f.flat["id"] == referral)
            screening = next((each.data.get("screening") for each in made), None)
        if screening and self.trust.first_of(fact.person_id, screening):
            found = (*kinds, *self.trust.doubts(fact))
            self.ledger.flags.update((UUID(screening), kind) for kind in found)

    def place(self, model: Any, pk: int | None, name: str, site_id: int | None = None) -> Any:
        """By its id, or by its name if a restore has lost it and it was made again."""
        hers = self.workplace.villages if model is Village else self.workplace.facilities
        found = [each for each in hers if each[0] == pk] or [
            each
            for each in hers
            if each[1].casefold() == name.casefold() and site_id in (None, each[2])
        ]
        if len(found) == 1:
            return bulk.new(model, id=found[0][0], site_id=found[0][2])
        # She may have been moved to another site since she was last online.
        held = Holding.objects.filter(worker=self.phone.worker_id).values("person__site")
        return model.objects.filter(pk=pk, site__in=held).first() if pk else None

    @cached_property
    def usual_site(self) -> int | None:
        return next(iter(self.workplace.site_ids), None)

    def admit(self, record: Any, origin: Origin, site_id: int | None = None) -> Origin:
        """Call once the record is known to be sound. Someone unknown gets a record of their own."""
        held = self.trust.reason_to_hold(record)
        if record.person_id not in self.ledger.people:
            people.open_record(self.ledger, record.person_id, site_id or self.usual_site)
        return origin._replace(held=held)

    def add_details(self, record: Any, origin: Origin) -> Fact | None:
        ledger, pk = self.ledger, record.person_id
        village = self.place(Village, record.village, record.village_name)
        is_new = record.kind == "registered" and self.trust.is_unknown(pk)
        site_id = village.site_id if village else self.usual_site
        day = ledger.day_at(
            origin.at, site_id if is_new or pk not in ledger.people else ledger.person(pk).site_id
        )
        if record.kind == "registered" and not is_new:
            details = format_1.changed_details(record, ledger, self.phone.pk, day)
        else:
            given = type(record).model_fields if is_new else record.model_fields_set
            details = {name: getattr(record, name) for name in given if name not in ENVELOPE}
            details.pop("village_name", None)
        reject_answers(people.faults_in(details, day), MAIN.slug)
        if not details:
            return None
        origin = self.admit(record, origin, site_id)._replace(day=day)
        if village and "village" in details:
            details["village"] = village
        elif details.pop("village", None):
            details["village_name"] = record.village_name
            origin = origin._replace(held=origin.held or Fact.Held.PLACE)
        data = people.as_data(details, day)
        if not is_new:
            return ledger.add("details_changed", pk, origin, **data)
        self.trust.registered.add(pk)
        return ledger.add(
            "registered", pk, origin, **data | {"site": site_id, "worker": self.phone.worker_id}
        )

    def checked(self, record: records.Screened) -> Checked:
        checked = self.validator(record.form, record.form_version).check(record.answers)
        # An emergency is stored even if some other answer is wrong.
        if not checked.answers["urgent_signs"]:
            reject_answers(checked.errors, record.form, record.form_version)
        return checked

    def add_screened(
        self, record: records.Screened, origin: Origin, when: Timing, is_old: bool
    ) -> Fact | None:
        ledger, checked = self.ledger, self.checked(record)
        first = self.trust.first_of(record.person_id, str(record.screening))
        is_taken = record.screening in self.owners or record.screening in ledger.new_screenings
        if first.data["form"] != record.form if first else is_taken:
            raise Rejected(_("Another record was already sent under this id."))
        told = record.told.value if record.told else None
        data: dict[str, Any] = {"told": told}
        site_id = None
        if record.about and self.trust.is_unknown(record.person_id):
            village = self.place(Village, record.about.village, record.about.village_name)
            data["about"] = {"name": record.about.name, "household": record.about.household}
            data["about"]["village"], site_id = (
                (village.pk, village.site_id) if village else (None, None)
            )
        origin = self.admit(record, origin, site_id)
        model = self.workplace.models.at(record.form, ledger.person(record.person_id).site_id)
        result = assess(record.form, checked, model)
        screening = bulk.new(
            Screening,
            id=record.screening,
            person_id=record.person_id,
            form=record.form,
            source=Screening.Source.FIELD,
            worker_id=self.phone.worker_id,
            started_at=record.started_at,
            finished_at=record.made_at,
            language=record.language,
            told_advice=told or "",
        )
        if first:
            if is_old:
                origin = origin._replace(
                    seen=format_1.seen_by_correction(record, checked.known(), ledger)
                )
            if origin.held == Fact.Held.CHANGE and origin.at:
                origin = origin._replace(at=max(origin.at, first.happened_at + MILLISECOND))
            fact = screenings.add_correction(ledger, screening, checked, result, origin, **data)
        else:
            if record.moved_from and (moved := self.own_screening(record.moved_from)):
                data["moved_from"], origin = str(moved.pk), origin._replace(day=moved.taken_on)
            fact = screenings.add_screening(ledger, screening, checked, result, origin, **data)
        if fact and when.clock_was_wrong:
            ledger.flags.add((record.screening, Flag.Kind.WRONG_CLOCK))
        if fact and result.advice != told and (told or not first):
            ledger.flags.add((record.screening, Flag.Kind.ADVICE_DIFFERS))
        return fact

    def own_screening(self, pk: UUID) -> Screening | None:
        return Screening.objects.filter(pk=pk, worker=self.phone.worker_id).first()

    def add_other(self, record: Any, origin: Origin, when: Timing) -> Fact:
        ledger, pk = self.ledger, record.person_id
        origin = self.admit(record, origin)
        data = record.model_dump(mode="json", exclude=ENVELOPE, warnings=False)
        if data.get("referral"):
            data["referral"] = self.referral_meant(pk, data["referral"])
        if isinstance(record, records.Slip):
            site_id = ledger.person(pk).site_id
            facility = self.place(Facility, record.facility, record.facility_name, site_id)
            data["facility"] = facility and facility.pk
            if facility or not record.facility:
                del data["facility_name"]
            else:
                origin = origin._replace(held=origin.held or Fact.Held.PLACE)
            if when.clock_was_wrong:
                reckoned = record.on or ledger.day_of(record.made_at, pk)
                wait = min(max(record.due_on - reckoned, timedelta()), timedelta(FURTHEST_DAYS))
                data["due_on"] = str(ledger.day_of(when.moment, pk) + wait)
        return ledger.add(record.kind, pk, origin, **data)

    def referral_meant(self, person_id: UUID, given: str) -> str:
        """Format 1 knew a referral only by its screening."""
        made = (f for f in self.ledger.history(person_id).live if f["kind"] == "referred")
        return [given, *(fact["id"] for fact in made if fact["screening"] == given)][-1]
