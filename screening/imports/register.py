"""Tells whether a row's person is already at the site, or asks. A second upload doubles no one."""

import hashlib
import hmac
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from functools import cache
from typing import NamedTuple
from uuid import UUID

from django.conf import settings
from django.utils.translation import gettext as _

from questionnaires.spelling import as_word
from screening.imports.choices import DIFFERENT, SAME, Choices
from screening.imports.clues import Index
from screening.imports.entries import SAME_YEAR, Entry, Likeness, compare, id_clue, ids_differ
from screening.imports.rows import Row
from screening.matching import id_key
from screening.matching.names import name_key, same_name
from screening.matching.phones import same_phone
from screening.records.bulk import beside, ending
from screening.records.flags import YEARS_APART
from screening.records.models import Erasure, ImportBatch, Person, Site
from screening.records.summaries import DETAIL_IN


class Question(NamedTuple):
    """A row, and those whom it may be."""

    row: Row
    people: list[tuple[UUID, Entry]]
    answer: str


@cache
def signer(secret: str) -> hmac.HMAC:
    """As Django's salted_hmac, which works the key out again for every call. Copy it to use it."""
    return hmac.new(hashlib.sha256(f"import{secret}".encode()).digest(), digestmod="sha256")


def derived_id(*facts: object) -> UUID:
    """The same for the same facts. It is keyed, so that an erased person's id tells nothing."""
    signature = signer(settings.SECRET_KEY).copy()
    signature.update("\n".join(map(str, facts)).encode())
    return UUID(bytes=signature.digest()[:16], version=4)


def paper_id(own: UUID, row: Row) -> UUID:
    """For a row's person on its day. `own` is keyed already, which spares most rows a digest."""
    whose = derived_id(own, id_clue(row.entry.outside_id)) if row.entry.outside_id else own
    # A list of people has no date, and is the same list on whatever day it is uploaded.
    return UUID(int=whose.int ^ (row.day if row.is_dated else date.min).toordinal())


class Register:
    def __init__(self, site: Site, choices: Choices) -> None:
        self.site, self.choices = site, choices
        self.questions: dict[UUID, Question] = {}
        self.erased = set(Erasure.objects.values_list("pk", flat=True))
        self.people: dict[UUID, Entry] = {}
        self.index = Index()
        self.merged: dict[UUID, UUID] = {}
        # Whom each register number or row has stood for, and who has a number.
        self.aliases: dict[UUID, set[UUID]] = defaultdict(set)
        self.numbered: set[UUID] = set()
        self.numbered_here: set[UUID] = set()
        # The people and screenings of earlier imports, and of those that were undone.
        self.imported: set[UUID] = set()
        self.undone: set[UUID] = set()
        # A person's id starts as their batch's does, and ends as the one derived for them.
        self.ids = {ending(pk): pk for pk in self.erased}
        self.start_batch(0)
        for batch in ImportBatch.objects.filter(site=site).order_by("pk"):
            added = set(map(UUID, batch.added))
            self.imported |= added
            self.ids |= {ending(pk): pk for pk in added}  # Some have since gone to another site.
            if batch.is_undone:
                self.undone |= added
            else:
                self.undone -= added
            for alias, person, is_number in () if batch.is_undone else batch.aliases:
                self.aliases[UUID(alias)].add(UUID(person))
                self.numbered.update([UUID(person)] * is_number)
        self.mistakes: set[UUID] = set()
        people = Person.objects.filter(site=site, journey=None)
        stored = list(people.values_list("pk", "status", "merged_into", "name_key", *Entry._fields))
        self.has_records = bool(stored or self.aliases)
        mistake = Person.Status.MISTAKE.value
        mistakes = {row[0] for row in stored if row[1] == mistake}
        here = {row[0] for row in stored}
        for pk, _status, into, key, *details in stored:
            self.ids[ending(pk)] = pk
            if into and into not in here:
                continue  # A held record, whose site was a guess, may be merged into any site's.
            if (into or pk) not in mistakes:
                self.people[pk] = entry = Entry._make(details)
                self.index.add_stored(pk, entry, key)
            elif pk not in self.undone:
                self.mistakes.add(pk)
            if into:
                self.merged[pk] = into

    def start_batch(self, number: int) -> None:
        self.batch_id = derived_id(self.site.pk, "batch", number)

    def add(self, pk: UUID, entry: Entry, key: str) -> None:
        self.people[pk] = entry
        self.index.add(pk, entry, key)

    def stored_as(self, identity: UUID) -> UUID:
        return self.ids.get(ending(identity), identity)

    def holders(self, identity: UUID) -> set[UUID]:
        ids = (self.stored_as(identity), *self.aliases.get(identity, ()))
        return {pk for pk in ids if pk in self.people or pk in self.erased or pk in self.mistakes}

    def place(self, row: Row) -> None:
        """Gives the row its person, known or new; or an error; or leaves it waiting."""
        given, column = row.entry, "person_id" if row.reference else "name"
        own = self.id_of(given, given.birth_date or given.birth_year)
        number, numbers = own, []
        if row.reference:
            numbers = self.ids_for(row.reference, given.village_id)
            number = numbers[0]
            own = derived_id(number, own)
        settled = self.holders(own)
        if settled and given.outside_id:
            own = self.told_apart(own, given.outside_id)
            settled = self.holders(own)
        if not (settled or numbers) and self.has_records:
            # Whoever took this very paper keeps it, even once corrected or erased.
            row.paper_id = paper_id(own, row)
            settled = self.holders(row.paper_id)
            if settled and not row.is_dated:
                row.paper_id = None  # Nothing of this row is left to remember.
        ours = settled or (self.holders(number) if numbers else settled)
        if self.erased and not (ours or row.reference or given.birth_date):
            years = range(given.birth_year - SAME_YEAR, given.birth_year + SAME_YEAR + 1)
            ids = [self.id_of(given, year) for year in years]
            ids += [] if row.is_dated else [paper_id(each, row) for each in ids]
            ours = {pk for each in ids for pk in self.holders(each)} & self.erased
        ours = ours or self.erased.intersection(map(self.stored_as, numbers))
        if ours & self.erased:
            row.errors[column] = _("This person's records were erased, and cannot be brought back.")
        elif ours and ours <= self.mistakes:
            row.errors[column] = _(
                "This person is marked as registered by mistake. Undo that first."
            )
        elif settled := {pk for pk in settled if pk in self.people}:
            self.join(row, min(settled), [])
        else:
            self.weigh(row, own, numbers)

    def told_apart(self, own: UUID, outside_id: str) -> UUID:
        """A second person may differ from the first in nothing but their health id."""
        second = derived_id(own, id_key(outside_id.lstrip("0")))
        ids = [self.people[pk].outside_id for pk in self.holders(own) if pk in self.people]
        is_other = ids and all(ids_differ(outside_id, each) for each in ids)
        return second if is_other or self.holders(second) else own

    def weigh(self, row: Row, own: UUID, numbers: list[UUID]) -> None:
        given = row.entry
        holders = {pk for each in numbers for pk in self.holders(each) if pk in self.people}
        found = {pk: self.as_holder(given, self.people[pk]) for pk in holders}
        if not given.name and not set(found.values()) - {Likeness.DIFFERENT}:
            row.errors["name"] = _("No one has this person_id yet, so give their name.")
            return None
        key = name_key(given.name)
        if Likeness.SAME not in found.values() and given.name:
            found = dict(self.look_alikes(given, key, is_numbered=bool(numbers))) | {
                pk: each for pk, each in found.items() if each is not Likeness.DIFFERENT
            }
        if given.outside_id and (holder := self.index.holder_of(given.outside_id)):
            is_found = found.get(holder) is Likeness.SAME
            found[holder] = Likeness.SAME if is_found else Likeness.UNSURE
        same, unsure = self.sorted_out(found, given) if found else ([], [])
        likely = same + unsure
        if len(same) == 1 and (
            not unsure or holders or self.people[same[0]].identity == given.identity
        ):
            return self.join(row, same[0], numbers)
        answer = self.ask(row, own, likely) if likely else DIFFERENT
        if answer == DIFFERENT and not given.name:
            row.errors["name"] = _("Give the person's name.")
        elif answer == DIFFERENT:
            is_number_free = numbers and not self.holders(numbers[0])
            identity = numbers[0] if is_number_free else own
            row.person_id = self.ids.setdefault(ending(identity), beside(self.batch_id, identity))
            row.adds_person, row.apart_from = True, likely
            self.add(row.person_id, given, key)
            self.remember(row, [own, *numbers] if likely else numbers, numbers)
        elif answer:
            self.join(row, UUID(answer), numbers, own)
        return None

    def sorted_out(self, found: dict[UUID, Likeness], given: Entry) -> tuple[list[UUID], ...]:
        """Those who are the same, and those who may be."""
        same, unsure = (
            sorted({self.merged.get(pk, pk) for pk, each in found.items() if each is wanted})
            for wanted in (Likeness.SAME, Likeness.UNSURE)
        )
        if len(same) > 1:
            same = [pk for pk in same if self.people[pk].identity == given.identity] or same
        return same, [pk for pk in unsure if pk not in same]

    def ask(self, row: Row, own: UUID, likely: list[UUID]) -> str:
        answer = self.choices.people.get(str(own)) or self.choices.others
        if answer == SAME and len(likely) == 1:
            answer = str(likely[0])
        if answer not in (DIFFERENT, *map(str, likely)):
            answer = ""
        self.questions.setdefault(
            own, Question(row, [(pk, self.people[pk]) for pk in likely], answer)
        )
        return answer

    def as_holder(self, given: Entry, known: Entry) -> Likeness:
        """Of someone with the row's number. Each village's register may start from 1."""
        if given.village_id and known.village_id and given.village_id != known.village_id:
            is_alike = not given.name or (
                same_name(given.name, known.name)
                and abs(given.birth_year - known.birth_year) <= YEARS_APART
            )
            return Likeness.UNSURE if is_alike else Likeness.DIFFERENT
        if given.name and not same_name(given.name, known.name):
            return Likeness.UNSURE
        beside_number = given._replace(
            name=known.name, phone="", household=known.household and given.household
        )
        return Likeness.SAME if compare(beside_number, known) is Likeness.SAME else Likeness.UNSURE

    def look_alikes(
        self, given: Entry, key: str, is_numbered: bool
    ) -> Iterator[tuple[UUID, Likeness]]:
        village = given.village_id
        near = {
            pk
            for pk in self.index.born_about(given.birth_year, key)
            if not village or self.people[pk].village_id in (village, None)
        }
        for pk in near | self.index.linked_to(given, key):
            known = self.people[pk]
            if is_numbered and pk in self.numbered_here:
                continue  # This very file gives them another number.
            if same_name(given.name, known.name):
                likeness = compare(given, known)
                is_renumbered = is_numbered and pk in self.numbered and likeness is Likeness.SAME
                yield pk, Likeness.UNSURE if is_renumbered else likeness
            elif pk not in near and compare(given, known) is not Likeness.DIFFERENT:
                yield pk, Likeness.UNSURE

    def join(self, row: Row, pk: UUID, numbers: list[UUID], *more: UUID) -> None:
        row.person_id = pk = self.merged.get(pk, pk)
        self.remember(row, [*more, *numbers], numbers)
        known = self.people[pk]
        row.fills = known.gaps_filled_by(row.entry)
        if row.fills:
            self.add(pk, known._replace(**row.fills), name_key(known.name))
        for name in ("household", "phone", "village_id", "worker_id", "outside_id"):
            ours, theirs = getattr(row.entry, name), getattr(known, name)
            is_alike = (
                ours == theirs
                or (name == "phone" and same_phone(ours, theirs))
                or (name == "outside_id" and not ids_differ(ours, theirs))
                or (name == "household" and same_name(ours, theirs))
            )
            if ours and theirs and not is_alike:
                row.notes[DETAIL_IN.get(name, name)] = _(
                    "Their record says otherwise, and is left as it is."
                )

    def remember(self, row: Row, identities: list[UUID], numbers: list[UUID]) -> None:
        assert row.person_id
        if numbers:
            self.numbered_here.add(row.person_id)
        for each in identities:
            if self.stored_as(each) != row.person_id and row.person_id not in self.aliases[each]:
                self.aliases[each].add(row.person_id)
                row.aliases.append(each)
        if row.adds_person and numbers and not row.aliases:
            row.aliases.append(row.person_id)  # So that they are known to have a number.

    def id_of(self, entry: Entry, birth: object) -> UUID:
        return derived_id(self.site.pk, *entry.identity, birth)

    def ids_for(self, reference: str, village: int | None) -> list[UUID]:
        """One of our own ids; or a register's number, in its village and then in the site."""
        with suppress(ValueError):
            if self.holders(pk := UUID(reference)):
                return [pk]
        in_site = derived_id(self.site.pk, as_word(reference))
        return [derived_id(in_site, village), in_site] if village else [in_site]
