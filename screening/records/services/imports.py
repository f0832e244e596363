"""Storing many people and paper forms at once, and taking them back."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple
from uuid import UUID

from django.db import transaction

from questionnaires.validation import Checked
from screening.records import bulk
from screening.records.history import History
from screening.records.models import Account, Fact, ImportBatch, Person, Screening
from screening.records.services import locks
from screening.records.services.ledger import Ledger, Origin, author_of, ledger_of
from screening.records.services.people import add_person, age_data, details_in
from screening.records.services.rows import Rows
from screening.records.services.screenings import add_screening, made_on, scored
from screening.records.summaries import DETAIL_IN

# Facts that show no dealings with the person, and so do not stand in the way of an undo.
OFFICE_WORK = {"reviewed", "assigned", "kept_apart", "drawn", "advice_raised", "undone"}


class ImportedRow(NamedTuple):
    person_id: UUID
    # By a person's columns, if they are new.
    details: Mapping[str, Any] | None
    # The same. Each is stored only if it is still blank.
    fills: Mapping[str, Any]
    aliases: Sequence[tuple[UUID, bool]]
    # Look-alikes whom someone has said they are not.
    apart_from: Sequence[UUID]
    # By a screening's columns: its id, worker, day and language.
    paper: Mapping[str, Any] | None
    checked: Checked


def fill_gaps(ledger: Ledger, row: ImportedRow, origin: Origin) -> None:
    history = ledger.history(row.person_id)
    data: dict[str, Any] = {}
    for column, value in row.fills.items():
        name = DETAIL_IN.get(column, column)
        if name == "birth_date":
            if not ("age" in history.details and history.details["age"].data.get(name)):
                data |= age_data(value, None, None)
        elif history.is_blank(name):
            data[name] = value
    if data:
        ledger.add("details_changed", history.person_id, origin, **data)


class ImportDraft:
    """
    Does what it can for an unsaved batch before anything is locked: the scores and, if all its
    people are new, their facts and summaries.
    """

    def __init__(self, batch: ImportBatch, rows: Sequence[ImportedRow]) -> None:
        self.batch, self.rows, self.origin = batch, rows, Origin(author_of(batch.author))
        forms = [(batch.kind, row.checked) for row in rows if row.paper]
        self.results = scored(forms, batch.site_id)
        self.named = {pk for row in rows for pk in (row.person_id, *row.apart_from)}
        are_all_new = self.named == {row.person_id for row in rows if row.details}
        self.drafted = self.added_to(Ledger(())) if are_all_new else None

    def store(self) -> None:
        """Whatever is already stored, or has been erased, is passed over."""
        with transaction.atomic():
            locks.lock_site(self.batch.site_id)
            # Not `ledger_of`, whose savepoint would make SQLite copy each page that it changes.
            ledger = Ledger(self.named)
            if self.drafted and not (ledger.people or ledger.erased):
                # Or a phone that has synced since the draft would take them for old news.
                self.drafted.ledger.now = max(self.drafted.ledger.now, ledger.now)
                self.drafted.write()
            else:
                self.added_to(ledger).write()
            if self.batch.facts or self.batch.aliases:
                self.batch.save()

    def added_to(self, ledger: Ledger) -> Rows:
        batch, results = self.batch, iter(self.results)
        known = [r.paper["id"] for r in self.rows if r.paper and r.person_id in ledger.people]
        stored = {screening.pk for screening in bulk.select(Screening, "id", known)}
        shared = {"form": batch.kind, "source": Screening.Source.PAPER, "site_id": batch.site_id}
        batch.aliases = []
        for row in self.rows:
            pk, result = row.person_id, next(results) if row.paper else None
            self.add_row(ledger, row)
            if pk not in ledger.people:
                continue
            batch.aliases += [[str(each), str(pk), is_number] for each, is_number in row.aliases]
            if row.paper and result and row.paper["id"] not in stored:
                screening = bulk.new(Screening, person_id=pk, **shared, **row.paper)
                made = made_on(ledger, pk, screening.taken_on, batch.author)
                add_screening(ledger, screening, row.checked, result, made)
        note_facts(batch, ledger.added)
        return ledger.close()

    def add_row(self, ledger: Ledger, row: ImportedRow) -> None:
        pk, existing = row.person_id, ledger.people.get(row.person_id)
        made = {"site_id": self.batch.site_id, "created_at": ledger.now, "changed_at": ledger.now}
        person = row.details and bulk.new(Person, id=pk, **made, **row.details)
        if person and existing and existing.status == Person.Status.MISTAKE:
            # An import of them was undone.
            ledger.add("registered", pk, self.origin, **details_in(person))
        elif person and not existing and pk not in ledger.erased:
            add_person(ledger, person, self.origin)
        elif existing and row.fills:
            fill_gaps(ledger, row, self.origin)
        for other in row.apart_from:
            if {pk, other} <= ledger.people.keys():
                ledger.add("kept_apart", pk, self.origin, other=str(other))


def note_facts(batch: ImportBatch, facts: Sequence[Fact]) -> None:
    kinds = Counter(fact.kind for fact in facts)
    batch.people, batch.screenings = kinds["registered"], kinds["screened"]
    batch.filled = kinds["details_changed"]
    batch.facts = [fact.flat["id"] for fact in facts]
    batch.added = [
        fact.data.get("screening") or str(fact.person_id)
        for fact in facts
        if fact.kind in ("registered", "screened")
    ]


def is_in_use(fact: Fact, history: History, undoing: set[str]) -> bool:
    """Undoing it would hide a visit, a referral or a merge that came afterwards."""
    others = [f for f in history.live if f["id"] not in undoing and f["kind"] not in OFFICE_WORK]
    if fact.kind == "screened":
        return any(each.get("screening") == fact.data["screening"] for each in others)
    return fact.kind == "registered" and bool(others)


@transaction.atomic
def undo_import(*, batch_id: int, actor: Account) -> Counter[str]:
    """Undo an import's batches from the last to the first. Counts the kinds of fact that stay."""
    batch = ImportBatch.objects.get(pk=batch_id)
    locks.lock_site(batch.site_id)
    facts = list(bulk.select(Fact, "id", list(map(UUID, batch.facts))))
    kept: Counter[str] = Counter()
    with ledger_of(*{fact.person_id for fact in facts}) as ledger:
        facts = [fact for fact in facts if fact.person_id in ledger.people]
        histories = {fact.person_id: ledger.history(fact.person_id) for fact in facts}
        undoing = set(batch.facts)
        for fact in sorted(facts, key=lambda fact: fact.kind == "registered"):
            history = histories[fact.person_id]
            if history.is_undone(fact.flat["id"]):
                continue
            if is_in_use(fact, history, undoing):
                kept[fact.kind] += 1
                undoing.remove(fact.flat["id"])
            else:
                ledger.add("undone", fact.person_id, Origin(author_of(actor)), fact=fact.flat["id"])
    ImportBatch.objects.filter(pk=batch_id).update(is_undone=True, kept=kept.total())
    return kept
