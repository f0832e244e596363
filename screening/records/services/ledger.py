"""The one way in for facts: lock some people, add to their histories, and store it all at once."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from functools import cached_property
from typing import Any, NamedTuple
from uuid import UUID, uuid4
from zoneinfo import ZoneInfo

from django.db import transaction
from django.utils import timezone

from screening.records import bulk
from screening.records.history import History, load_facts
from screening.records.models import Account, Erasure, Fact, Person, Revision, Screening, Site
from screening.records.models.facts import FAMILY, MILLISECOND, SYSTEM
from screening.records.services import locks, sampling
from screening.records.services.errors import Gone
from screening.records.services.rows import Rows

MICROSECOND = timedelta(microseconds=1)


class Author(NamedTuple):
    account_id: int | None
    role: str
    phone_id: UUID | None = None


THE_SYSTEM = Author(None, SYSTEM)


def author_of(actor: Account | None) -> Author:
    return Author(actor.pk, actor.role) if actor else Author(None, FAMILY)


class Origin(NamedTuple):
    """Where a fact comes from. With an author alone, it is made now, in sight of all others."""

    author: Author
    id: UUID | None = None
    at: datetime | None = None
    day: date | None = None
    # With `at`, None means that its author had seen nothing.
    seen: datetime | None = None
    # It keeps its time, even if its author had seen later facts.
    is_backdated: bool = False
    held: str = ""


class Ledger:
    """Use it inside a transaction, and end with `store`. `ledger_of` does both."""

    def __init__(self, person_ids: Collection[UUID], alone: bool = False) -> None:
        self.people = locks.lock_people(person_ids, alone)
        self.stored = load_facts([pk for pk, p in self.people.items() if not p.merged_into_id])
        merged = bulk.select(Person, "id", self.stored.keys() - self.people.keys())
        self.people |= {person.pk: person for person in merged}
        self.missing = set(person_ids) - self.people.keys()
        self.facts = {pk: list(facts) for pk, facts in self.stored.items()}
        # Later than all that they hold, even if the clock has stepped back.
        changes = (person.changed_at + MICROSECOND for person in self.people.values())
        self.now = max([timezone.now(), *changes])
        # Its facts' ids count on from here, so that they share a page of each index.
        self.first_id = uuid4().int
        self.added: list[Fact] = []
        self.new_screenings: dict[UUID, Screening] = {}
        self.new_revisions: list[Revision] = []
        self.flags: set[tuple[UUID, str]] = set()
        self.histories: dict[UUID, History] = {}
        self.zones: dict[int | None, ZoneInfo] = {None: timezone.get_default_timezone()}

    @cached_property
    def erased(self) -> set[UUID]:
        return {each.pk for each in bulk.select(Erasure, "person_id", self.missing)}

    def person(self, person_id: UUID) -> Person:
        """Or whomever they are merged into. The row is as it was before anything was added."""
        if (person := self.people.get(person_id)) is None:
            raise Gone
        return self.people[into] if (into := person.merged_into_id) else person

    def history(self, person_id: UUID) -> History:
        pk = self.person(person_id).pk
        if pk not in self.histories:
            self.histories[pk] = History(pk, self.facts)
        return self.histories[pk]

    def facts_of(self, person_id: UUID) -> list[Fact]:
        """In no order. Quicker than their history, for most people."""
        facts = self.facts[self.person(person_id).id]
        is_merged = "merged" in [fact.kind for fact in facts]
        return self.history(person_id).facts if is_merged else facts

    def zone(self, site_id: int | None) -> ZoneInfo:
        if site_id not in self.zones:
            self.zones |= {site.pk: site.zone for site in bulk.select(Site, "id", [site_id])}
        return self.zones[site_id]

    def know_zones(self, sites: list[dict[str, Any]]) -> None:
        self.zones |= {site["id"]: ZoneInfo(site["time_zone"]) for site in sites}

    def day_at(self, moment: datetime | None, site_id: int | None) -> date:
        return (moment or self.now).astimezone(self.zone(site_id)).date()

    def day_of(self, moment: datetime, person_id: UUID) -> date:
        return self.day_at(moment, self.person(person_id).site_id)

    def today(self, person_id: UUID) -> date:
        return self.day_of(self.now, person_id)

    def moment_of(self, day: date, clock: time, person_id: UUID) -> datetime:
        return datetime.combine(day, clock, self.zone(self.person(person_id).site_id))

    def open_record(self, person: Person) -> None:
        """For an unsaved row with an id and a site. Their facts give the rest."""
        pk = person.id
        self.people[pk], self.stored[pk], self.facts[pk] = person, [], []

    def record_for(self, person_id: UUID, data: dict[str, Any]) -> UUID:
        """A fact goes on the record of what it is about, so that an unmerge keeps both together."""
        for key in ("fact", "referral", "follows", "returns", "screening"):
            for fact in self.facts_of(person_id) if data.get(key) else ():
                if key == "screening" and fact.kind == "screened":
                    if fact.data["screening"] == data[key]:
                        return fact.person_id
                elif fact.flat["id"] == data[key]:
                    return fact.person_id
        return person_id

    def time_of(self, person_id: UUID, origin: Origin, seen: datetime | None) -> datetime:
        """After all that its author had seen, whatever her clock says."""
        at = origin.at or self.now
        at -= at.microsecond % 1000 * MICROSECOND
        if origin.is_backdated or seen is None:
            return at
        facts, phone = self.facts_of(person_id), origin.author.phone_id
        if all(fact.happened_at < at for fact in facts if fact.arrived_at <= seen):
            return at
        known = (f for f in facts if f.arrived_at <= seen or (phone and f.phone_id == phone))
        return max(fact.happened_at for fact in known) + MILLISECOND

    def add(self, kind: str, person_id: UUID, origin: Origin, /, **data: Any) -> Fact:
        pk, kept = origin.id or UUID(int=self.first_id + len(self.added)), self.person(person_id)
        record = self.record_for(person_id, data) if kind != "chosen" else kept.id
        seen = origin.seen or (None if origin.at else self.now)
        at = self.time_of(person_id, origin, seen)
        if kind == "referred":
            data["referral"] = str(pk)
        author, day = origin.author, origin.day or self.day_at(origin.at or at, kept.site_id)
        values = (pk, record, kind, data, *author, at, day, self.now, seen, origin.held)
        fact = bulk.from_values(Fact, values)
        self.facts[record].append(fact)
        self.added.append(fact)
        if self.histories:
            self.histories.pop(kept.id, None)
        return fact

    def close(self) -> Rows:
        """Works out all that will be written. Nothing may be added afterwards."""
        for check, chance in sampling.draws(self):
            # Straight after its check, so that a referral that is still on its way ends it.
            at, today = check.happened_at + MILLISECOND, self.today(check.person_id)
            origin = Origin(THE_SYSTEM, at=at, day=today, is_backdated=True)
            about = {"screening": check.data["screening"], "probability": chance}
            self.add("drawn", check.person_id, origin, **about)
        return Rows(self)

    def store(self) -> None:
        self.close().write()


@contextmanager
def ledger_of(*person_ids: UUID, alone: bool = False) -> Iterator[Ledger]:
    with transaction.atomic():
        ledger = Ledger(person_ids, alone)
        yield ledger
        ledger.store()
