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
from screening.records.services.screenings import add_screening, made_on, scored
from screening.records.summaries import DETAIL_IN

# Facts that show no dealings with the person, and so do not stand in the way of an undo.
OFFICE_WORK = {"reviewed", "assigned", "kept_apart", "drawn", "advice_raised", "undone"}


class ImportedRow(NamedTuple):
    person_id: UUID
    # Unsaved, if they are new.
    person: Person | None
    # By a person's columns. Each is stored only if it is still blank.
    fills: Mapping[str, Any]
    aliases: Sequence[tuple[UUID, bool]]
    # Look-alikes whom someone has said they are not.
    apart_from: Sequence[UUID]
    # Unsaved, with its id, person, form, worker and day.
    screening: Screening | None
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


def store_import(*, batch: ImportBatch, rows: Sequence[ImportedRow]) -> None:
    """`batch` is unsaved. Whatever is already stored, or has been erased, is passed over."""
    forms = [(row.screening.form, row.checked) for row in rows if row.screening]
    results = iter(scored(forms, batch.site_id))
    named = {pk for row in rows for pk in (row.person_id, *row.apart_from)}
    origin = Origin(author_of(batch.author))
    with transaction.atomic():
        locks.lock_site(batch.site_id)
        # Not `ledger_of`, whose savepoint would make SQLite copy each page that it changes.
        ledger = Ledger(named)
        known = [r.screening.pk for r in rows if r.screening and r.person_id in ledger.people]
        stored = {screening.pk for screening in bulk.select(Screening, "id", known)}
        for row in rows:
            result = next(results) if row.screening else None
            add_row(ledger, row, origin)
            if row.person_id not in ledger.people:
                continue
            batch.aliases += [
                [str(each), str(row.person_id), is_number] for each, is_number in row.aliases
            ]
            if row.screening and result and row.screening.pk not in stored:
                made = made_on(ledger, row.person_id, row.screening.taken_on, batch.author)
                add_screening(ledger, row.screening, row.checked, result, made)
        note_facts(batch, ledger.added)
        ledger.store()
        if batch.facts or batch.aliases:
            batch.save()


def add_row(ledger: Ledger, row: ImportedRow, origin: Origin) -> None:
    existing = ledger.people.get(row.person_id)
    if row.person and existing and existing.status == Person.Status.MISTAKE:
        # An import of them was undone.
        ledger.add("registered", row.person_id, origin, **details_in(row.person))
    elif row.person and not existing and row.person_id not in ledger.erased:
        add_person(ledger, row.person, origin)
    elif existing and row.fills:
        fill_gaps(ledger, row, origin)
    for other in row.apart_from:
        if {row.person_id, other} <= ledger.people.keys():
            ledger.add("kept_apart", row.person_id, origin, other=str(other))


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
