"""Tells whether a row's person is already at the site, so that a second upload doubles no one."""

from collections import defaultdict
from contextlib import suppress
from datetime import date
from functools import partial
from typing import NamedTuple
from uuid import UUID

from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from questionnaires.spelling import as_word
from screening.imports.rows import Row
from screening.records.models import Erasure, Person, Site
from screening.records.names import name_key

# A stated age gives the year of birth only to within one.
YEARS_APART = 1
PUNCTUATION = str.maketrans("-–.,", "    ", "'’")


def plain(name: str) -> str:
    """The same whatever a spreadsheet or a typist did to its case and punctuation."""
    return as_word(name.translate(PUNCTUATION))


class Entry(NamedTuple):
    pk: UUID
    worker_id: int | None
    name: str
    village_id: int | None
    household: str
    phone: str
    sex: str
    birth_date: date | None
    stated_age: int | None
    stated_age_on: date | None

    @property
    def details(self) -> tuple[object, ...]:
        digits = "".join(filter(str.isdigit, self.phone))
        # A spreadsheet drops the noughts at the start of a phone number.
        return self.village_id, as_word(self.household), digits.lstrip("0"), self.sex

    @property
    def birth_year(self) -> int:
        if self.birth_date:
            return self.birth_date.year
        return self.stated_age_on.year - (self.stated_age or 0) if self.stated_age_on else 0

    def fits(self, known: "Entry") -> bool:
        """A row may say less than the record does, but nothing else."""
        pairs = zip(self.details, known.details, strict=True)
        return (
            abs(self.birth_year - known.birth_year) <= YEARS_APART
            and not (self.birth_date and known.birth_date and self.birth_date != known.birth_date)
            and all(given == kept for given, kept in pairs if given)
        )


def derived_id(*facts: object) -> UUID:
    """The same for the same facts. It is keyed, so that an erased person's id tells nothing."""
    digest = salted_hmac("import", "\n".join(map(str, facts)), algorithm="sha256").digest()
    return UUID(bytes=digest[:16], version=4)


class Register:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.erased = set(Erasure.objects.values_list("pk", flat=True))
        self.by_id: dict[UUID, Entry] = {}
        self.by_name: dict[str, list[Entry]] = defaultdict(list)
        self.merged: dict[UUID, UUID] = {}
        people = Person.objects.filter(site=site, journey=None)
        for merged_into, *facts in people.values_list("merged_into", *Entry._fields):
            self.add(entry := Entry(*facts))
            if merged_into:
                self.merged[entry.pk] = merged_into

    def add(self, entry: Entry) -> None:
        self.by_id[entry.pk] = entry
        self.by_name[plain(entry.name)].append(entry)

    def place(self, row: Row) -> None:
        """Gives the row's person their id, known or new; or gives the row an error."""
        person = row.person
        given = Entry(*(getattr(person, name) for name in Entry._fields))
        ids = self.ids_for(row.reference) if row.reference else self.ids_like(given)
        column = "person_id" if row.reference else "name"
        known = self.by_id.get(ids[0])
        if len(ids) > 1:
            row.errors[column] = _("Several people fit. Add the village, household or person_id.")
        elif ids[0] in self.erased:
            row.errors[column] = _("This person's records were erased, and cannot be brought back.")
        elif not known and not person.name:
            row.errors["name"] = _("No one has this person_id yet, so give their name.")
        elif not known:
            person.pk, row.adds_person = ids[0], True
            self.add(given._replace(pk=person.pk))
        elif row.reference and person.name and name_key(person.name) != name_key(known.name):
            row.errors[column] = _("This id belongs to someone of another name.")
        else:
            kept = self.by_id.get(self.merged.get(known.pk, known.pk), known)
            person.pk, person.worker_id = kept.pk, person.worker_id or kept.worker_id

    def ids_for(self, reference: str) -> list[UUID]:
        """One of our own ids, or any number from the programme's own register."""
        with suppress(ValueError):
            if (pk := UUID(reference)) in self.by_id or pk in self.erased:
                return [pk]
        return [derived_id(self.site.pk, as_word(reference))]

    def ids_like(self, given: Entry) -> list[UUID]:
        name = plain(given.name)
        id_if_born = partial(derived_id, self.site.pk, name, *given.details)
        own = id_if_born(given.birth_date or given.birth_year)
        if own in self.by_id or own in self.erased:
            return [own]
        if self.erased and not given.birth_date:
            years = range(given.birth_year - YEARS_APART, given.birth_year + YEARS_APART + 1)
            if erased := self.erased.intersection(map(id_if_born, years)):
                return [erased.pop()]
        fitting = [known for known in self.by_name.get(name, ()) if given.fits(known)]
        exact = [known for known in fitting if known.details == given.details]
        return list({self.merged.get(each.pk, each.pk) for each in exact or fitting}) or [own]
