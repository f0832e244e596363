"""Registering people, and changes to who and where they are."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import date, datetime
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from questionnaires.validation import judge
from screening.instruments import MAIN
from screening.records import bulk
from screening.records.conflicts import DETAILS
from screening.records.families import UNREACHABLE
from screening.records.history import History
from screening.records.models import Account, Person, Site
from screening.records.services import locks
from screening.records.services.errors import Gone, Refused, UnseenEmergency
from screening.records.services.ledger import Ledger, Origin, author_of, ledger_of
from screening.records.summaries import DETAIL_COLUMNS
from screening.records.unseen import is_emergency

BATCH = 2000


def faults_in(details: Mapping[str, Any], day: date) -> dict[str, str]:
    """An age and years of schooling must be such as a check would take."""
    given = {name: details[name] for name in ("age", "education_years") if name in details}
    if details.get("birth_date"):
        given["age"] = Person(birth_date=details["birth_date"]).age_on(day)
    fields = MAIN.questionnaire.answer_fields()
    errors = {name: judge(fields[name], value).error for name, value in given.items()}
    return {name: error for name, error in errors.items() if error}


def age_data(birth_date: date | None, age: int | None, day: date | None) -> dict[str, Any]:
    is_stated = not birth_date and age is not None
    return {
        "birth_date": str(birth_date) if birth_date else None,
        "stated_age": age if is_stated else None,
        "stated_age_on": str(day) if is_stated else None,
    }


def as_data(details: Mapping[str, Any], day: date) -> dict[str, Any]:
    """Details as a fact holds them. `age` is as it was on that day, and `village` is a row."""
    data = {name: value for name, value in details.items() if name not in ("age", "birth_date")}
    if "age" in details or "birth_date" in details:
        data |= age_data(details.get("birth_date"), details.get("age"), day)
    if "consent" in details:
        data["consent"] = str(details["consent"])
    if village := details.get("village"):
        data |= {"village": village.pk, "site": village.site_id}
    return data


def checked_data(details: Mapping[str, Any], day: date) -> dict[str, Any]:
    for name, error in faults_in(details, day).items():
        raise Refused(error, "birth_date" if name == "age" and details.get("birth_date") else name)
    return as_data(details, day)


def open_record(ledger: Ledger, person_id: UUID, site_id: int | None) -> None:
    ledger.open_record(bulk.new(Person, id=person_id, site_id=site_id))


def details_in(person: Person) -> dict[str, Any]:
    data = dict(zip(DETAIL_COLUMNS, map(vars(person).get, DETAIL_COLUMNS.values()), strict=True))
    return data | age_data(person.birth_date, person.stated_age, person.stated_age_on)


def add_person(ledger: Ledger, person: Person, origin: Origin) -> None:
    """Registers an unsaved row with the details that it has."""
    ledger.open_record(person)
    ledger.add("registered", person.pk, origin, **details_in(person))


@transaction.atomic
def register(
    *, site: Site, details: Mapping[str, Any], worker: Account | None = None, actor: Account
) -> Person:
    person, data = Person(site=site), checked_data(details, site.today())
    with ledger_of() as ledger:
        ledger.open_record(person)
        data = {"site": site.pk, "worker": worker.pk if worker else None} | data
        ledger.add("registered", person.pk, Origin(author_of(actor)), **data)
    return Person.objects.get(pk=person.pk)


def start_family(*, site: Site | None) -> Person:
    """They are on no one's list until they have a result, so no one registers them."""
    return Person.objects.create(site=site)


@contextmanager
def locked(person_id: UUID) -> Iterator[Person]:
    """For a change to a family's journey or links, which their person's lock covers too."""
    with transaction.atomic():
        if person_id not in (people := locks.lock_people([person_id])):
            raise Gone
        yield people[person_id]


def as_moment(seen: str | None) -> datetime | None:
    try:
        moment = datetime.fromisoformat(seen) if seen else None
    except ValueError:
        moment = datetime.min
    if moment and not moment.tzinfo:
        raise Refused(_("This page is out of date. Open it again."))
    return moment


def refuse_if_emergency_since(seen: str | None, history: History) -> None:
    """Before an act that would take an emergency off the lists."""
    moment = as_moment(seen)
    since = (fact for fact in history.facts if moment and fact.arrived_at > moment)
    if any(map(is_emergency, since)) and any(step.urgent for step in history.steps):
        raise UnseenEmergency(
            _("Not saved: an urgent sign has just been reported. Read it, then try again.")
        )


def change_details(
    *, person: Person, changes: Mapping[str, Any], seen: str | None = None, actor: Account | None
) -> None:
    """`seen` is `person.seen` as her page had it, so that a change made meanwhile is noticed."""
    with ledger_of(person.pk) as ledger:
        history = ledger.history(person.pk)
        data = checked_data(changes, ledger.today(person.pk))
        for detail, names in DETAILS.items():
            known = history.details[detail].data if detail in history.details else {}
            if all(known.get(name, "") == data[name] for name in names if name in data):
                data = {name: value for name, value in data.items() if name not in names}
        if data:
            origin = Origin(author_of(actor), seen=as_moment(seen))
            ledger.add("details_changed", history.person_id, origin, **data)


@transaction.atomic
def assign(
    *, people: QuerySet[Person] | Iterable[UUID], worker: Account | None, actor: Account
) -> int:
    """Moves those who live in one of the worker's sites, and says how many that was."""
    ids = people.values_list("pk", flat=True) if isinstance(people, QuerySet) else people
    worker_id, origin, count = worker.pk if worker else None, Origin(author_of(actor)), 0
    for batch in bulk.batches(sorted(ids), BATCH):
        with ledger_of(*batch) as ledger:
            unreachable = Person.objects.filter(UNREACHABLE, pk__in=batch)
            strangers = set(unreachable.values_list("pk", flat=True))
            for person in {ledger.person(pk) for pk in batch if pk in ledger.people}:
                if person.pk in strangers:
                    continue
                if worker is None or person.site_id in worker.site_ids:
                    count += 1
                    if person.worker_id != worker_id:
                        ledger.add("assigned", person.pk, origin, worker=worker_id)
    return count


def record_leaving(*, person: Person, status: str, actor: Account, seen: str | None = None) -> None:
    """Someone who moved or died leaves every list, and their open referrals say why."""
    with ledger_of(person.pk) as ledger:
        if (person := ledger.person(person.pk)).status == Person.Status.MISTAKE:
            raise Refused(_("They were registered by mistake. If that is wrong, undo it first."))
        if status == Person.Status.MOVED:
            refuse_if_emergency_since(seen, ledger.history(person.pk))
        if person.status != status:
            ledger.add("left", person.pk, Origin(author_of(actor)), value=status)


def record_return(*, person: Person, actor: Account) -> None:
    with ledger_of(person.pk) as ledger:
        if (person := ledger.person(person.pk)).status in Person.LEFT:
            ledger.add("returned", person.pk, Origin(author_of(actor)))
