"""Writes a ledger's new facts, and whatever they change in the rows that summarise them."""

import random
from collections import defaultdict
from collections.abc import Collection
from typing import TYPE_CHECKING, Any
from uuid import UUID

from screening.instruments import INSTRUMENTS
from screening.records import bulk, flags, summaries
from screening.records.examinations import examinations_of
from screening.records.history import FactsByRecord, History, merges_among
from screening.records.models import (
    Attempt,
    Examination,
    Flag,
    Person,
    Referral,
    Revision,
    Screening,
)
from screening.records.models.people import new_stamp
from screening.records.services import trail
from screening.records.services.repeats import date_repeats
from screening.records.summaries import Fields
from screening.records.verification import verifications_of
from screening.results.result import Status

if TYPE_CHECKING:
    from screening.records.services.ledger import Ledger

Attention = Screening.Attention
SAMPLED_SHARE = 0.05
REVIEW_FIELDS = {"review_state", "review_note", "reviewed_by_id"}


class Summary:
    """The rows that some records' facts make, by id."""

    def __init__(
        self, records: Collection[UUID], facts: FactsByRecord, people: dict[UUID, Person]
    ) -> None:
        self.people: dict[UUID, Fields] = {}
        self.screenings: dict[UUID, Fields] = {}
        self.referrals: dict[UUID, Fields] = {}
        self.examinations: dict[UUID, Fields] = {}
        self.attempts: dict[UUID, Fields] = {}
        self.verifications: dict[UUID, Fields] = {}
        merged = {other for record in records for other in merges_among(facts[record])}
        self.histories = [History(pk, facts) for pk in records if pk not in merged]
        for history in self.histories:
            pk, *others = history.records
            person = self.people[pk] = summaries.person_of(history)
            for other in others:
                self.people[other] = summaries.NO_STEPS | {"status": "merged", "merged_into_id": pk}
            site_id = person["site_id"] if "site_id" in person else people[pk].site_id
            self.screenings |= summaries.screenings_of(history, site_id)
            referrals = summaries.referrals_of(history, site_id)
            self.referrals |= referrals
            self.examinations |= examinations_of(history, site_id, referrals)
            self.attempts |= summaries.attempts_of(history)
            self.verifications |= verifications_of(history, person["education_years"])


def differences(before: Fields, after: Fields) -> Fields:
    return {name: new for name, new in after.items() if name not in before or before[name] != new}


def changes_in(before: dict[UUID, Fields], after: dict[UUID, Fields]) -> dict[UUID, Fields]:
    return {pk: differences(before[pk], after[pk]) for pk in before if pk in after}


def columns_from(revision: Revision, form: str) -> Fields:
    answers, result = revision.answers, revision.result
    return {
        "status": result["status"],
        "advice": result["advice"] or "",
        "probability": result["probability"],
        "age": None if answers.get("age") is None else int(answers["age"]),
        "sex": answers.get("sex", ""),
        "pattern": INSTRUMENTS[form].pattern(answers),
        "rules_tried": result["detail"].get("rules", 1),
    }


def attention_for(screening: Screening) -> int:
    is_family = screening.source == Screening.Source.FAMILY
    if screening.status == Status.URGENT:
        return Attention.FAMILY_URGENT if is_family else Attention.URGENT
    return Attention.FAMILY if is_family and screening.site_id else Attention.NONE


def set_fields(row: Any, fields: Fields) -> None:
    # Past the descriptors of foreign keys, which cost more than the rest of a bulk write.
    vars(row).update(fields)


class Rows:
    def __init__(self, ledger: "Ledger") -> None:
        self.ledger = ledger
        kept = {ledger.person(pk).id for pk in {fact.person_id for fact in ledger.added}}
        kept |= {UUID(fact.data["other"]) for fact in ledger.added if fact.kind == "merged"}
        people = ledger.people
        records = [pk for pk, person in people.items() if (person.merged_into_id or pk) in kept]
        old_records = [pk for pk in records if not people[pk]._state.adding]
        self.before = Summary(old_records, ledger.stored, people)
        self.after = Summary(records, ledger.facts, people)
        self.revisions = {(each.screening_id, each.number): each for each in ledger.new_revisions}

    def write(self) -> None:
        if not (self.ledger.added or self.ledger.flags):
            return
        self.write_people()
        bulk.insert(self.ledger.added)
        scored = [*self.add_screenings(), *self.change_screenings()]
        bulk.insert(self.ledger.new_revisions)
        self.write_rows(Referral, self.before.referrals, self.after.referrals)
        self.write_rows(Examination, self.before.examinations, self.after.examinations)
        self.write_rows(Attempt, self.before.attempts, self.after.attempts)
        bulk.update(Screening, changes_in(self.before.verifications, self.after.verifications))
        date_repeats([*self.before.histories, *self.after.histories])
        people = (self.ledger.people[pk] for pk in {each.person_id for each in scored})
        self.ledger.flags.update(flags.doubts_about(scored, people))
        self.flag_contradictions()
        self.reconsider_duplicates()
        add_flags(self.ledger.flags)
        trail.write_entries(self.ledger)

    def write_people(self) -> None:
        new, changes = [], {}
        for pk, fields in self.after.people.items():
            person = self.ledger.people[pk]
            if person._state.adding:
                new.append(person)
                fields["changed_at"] = self.ledger.now
            else:
                steps = {name: getattr(person, name) for name in summaries.NO_STEPS}
                fields = differences(self.before.people[pk] | steps, fields)
                fields = changes[pk] = fields | {
                    "changed_at": self.ledger.now,
                    "stamp": new_stamp(),
                }
            set_fields(person, fields)
        bulk.insert(new)
        bulk.update(Person, changes)

    def take_revision(self, screening: Screening) -> Fields:
        revision = (
            self.revisions.get((screening.pk, screening.revision_number)) or screening.latest()
        )
        columns = columns_from(revision, screening.form)
        set_fields(screening, columns | {"answers": revision.answers})
        return columns

    def add_screenings(self) -> list[Screening]:
        new = list(self.ledger.new_screenings.values())
        for screening in new:
            set_fields(screening, self.after.screenings[screening.pk])
            set_fields(screening, self.after.verifications[screening.pk])
            self.take_revision(screening)
            # Drawn here, not from the id, which a phone chooses.
            is_sampled = screening.source != "family" and random.random() < SAMPLED_SHARE
            screening.attention = attention_for(screening) or Attention.SAMPLE * is_sampled
        bulk.insert(new)
        return new

    def change_screenings(self) -> list[Screening]:
        """Returns those whose answers changed."""
        changes = {
            pk: changed
            for pk, before in self.before.screenings.items()
            if (changed := differences(before, self.after.screenings[pk]))
        }
        corrected = []
        for screening in bulk.select(Screening, "id", changes):
            changed, was_reviewed = changes[screening.pk], screening.review_state != "new"
            set_fields(screening, changed)
            if REVIEW_FIELDS & changed.keys():
                changed["review_number"] = screening.review_number + 1
            if "revision_number" in changed:
                was_urgent = screening.status == Status.URGENT
                changed |= self.take_revision(screening)
                # Withdrawing an urgent sign is a change that a reviewer should see too.
                attention = Attention.CHANGED if was_urgent or was_reviewed else screening.attention
                changed["attention"] = max(attention, attention_for(screening))
                corrected.append(screening)
            elif self.before.screenings[screening.pk]["review_state"] == "needs_fix":
                changed["attention"] = max(screening.attention, Attention.CHANGED)
        bulk.update(Screening, changes)
        return corrected

    def write_rows(self, model: Any, before: dict[UUID, Fields], after: dict[UUID, Fields]) -> None:
        if gone := before.keys() - after.keys():
            model.objects.filter(pk__in=gone).delete()
        changes = changes_in(before, after)
        # A screening has one referral, so the old one lets go of it first.
        relinked = (pk for pk, changed in changes.items() if "screening_id" in changed)
        bulk.update(model, {pk: {"screening_id": None} for pk in relinked})
        bulk.update(model, changes)
        bulk.insert(
            [bulk.new(model, id=pk, **fields) for pk, fields in after.items() if pk not in before]
        )

    def flag_contradictions(self) -> None:
        for history in self.after.histories:
            for conflict in history.conflicts:
                if conflict.standing.kind == "screened":
                    self.ledger.flags.add((UUID(conflict.standing.data["screening"]), "resent"))
            if history.status in Person.LEFT:
                left_at = max(fact["at"] for fact in history.live if fact["kind"] == "left")
                later = (pk for pk, check in history.checks.items() if check.first["at"] > left_at)
                self.ledger.flags.update((UUID(pk), Flag.Kind.AFTER_LEAVING) for pk in later)

    def reconsider_duplicates(self) -> None:
        """After two records were merged or kept apart, or either was undone."""
        involved = set()
        for fact in self.ledger.added:
            if fact.kind == "undone":
                undone = (
                    f
                    for f in self.ledger.facts[fact.person_id]
                    if f.flat["id"] == fact.data["fact"]
                )
                fact = next(undone, fact)
            if "other" in fact.data:
                involved |= {fact.person_id, UUID(fact.data["other"])}
        if not involved:
            return
        doubled = flags.likely_duplicates(bulk.select(Person, "id", involved)).keys()
        theirs = Screening.objects.filter(person__in=doubled).values_list("pk", flat=True)
        self.ledger.flags.update((pk, Flag.Kind.DUPLICATE) for pk in theirs)
        cleared = Screening.objects.filter(person__in=involved - doubled)
        Flag.objects.filter(screening__in=cleared, kind=Flag.Kind.DUPLICATE).delete()
        cleared.filter(attention=Attention.FLAGGED, flags=None).update(attention=Attention.CHANGED)


def add_flags(found: Collection[tuple[UUID, str]]) -> None:
    """A flagged screening also joins the review queue."""
    kinds = defaultdict(list)
    for pk, kind in found:
        kinds[pk].append(kind)
    for ids in bulk.batches(kinds, 500):
        new = (Flag(screening_id=pk, kind=kind) for pk in ids for kind in kinds[pk])
        Flag.objects.bulk_create(new, ignore_conflicts=True)
        unflagged = Screening.objects.filter(pk__in=ids, attention__lt=Attention.FLAGGED)
        unflagged.update(attention=Attention.FLAGGED)
