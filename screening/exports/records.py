"""Reads screenings for export, a batch at a time."""

from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from typing import Any

from django.db.models import F, Q, QuerySet, TextField
from django.db.models.functions import Cast
from pydantic_core import from_json

from questionnaires.fields import Number
from questionnaires.models import VERSIONS
from screening.exports.columns import stored_columns
from screening.exports.ids import hyphenated
from screening.exports.unidentified import Disguise
from screening.instruments.assess import message_of
from screening.records.bulk import batches
from screening.records.models import Screening
from screening.results.result import Result

Record = dict[str, Any]
# Planning a query costs PostgreSQL as much as 500 rows, but parsed rows take more memory.
ROWS_A_QUERY, BATCH = 5_000, 250
# Read as text, since Django's own parsing of them would be a third of an export's time.
AS_TEXT = {
    "id": "pk",
    "person_id": "person",
    "received_at": "received_at",
    "answers": "revisions__answers",
    "result": "revisions__result",
}


def record_batches(
    screenings: QuerySet[Screening],
    disguise: Disguise | None,
    note_people: Callable[[Iterable[str]], None],
) -> Iterator[list[Record]]:
    """
    In order of date or, if disguised, in an order that tells nothing. By many short queries,
    since a cursor left open would hold up SQLite's log.
    """
    columns: dict[str, Any] = {c.name: c.path for c in stored_columns(identified=not disguise)}
    columns |= {name: Cast(path, TextField()) for name, path in AS_TEXT.items()}
    order = ["pk"] if disguise else ["taken_on", "received_at", "pk"]
    latest = screenings.filter(revisions__number=F("revision_number")).order_by(*order)
    rows = rest = latest.values_list(*columns.values())
    while fetched := list(rest[:ROWS_A_QUERY]):
        last = dict(zip(columns, fetched[-1], strict=True))
        rest = rows.filter(pk__gt=last["id"]) if disguise else rows.filter(later_than(last))
        for batch in batches(fetched, BATCH):
            records = [parsed(dict(zip(columns, row, strict=True))) for row in batch]
            note_people(record["person_id"] for record in records)
            yield disguise.applied_to(records) if disguise else records


def parsed(record: Record) -> Record:
    record["id"], record["person_id"] = hyphenated(record["id"]), hyphenated(record["person_id"])
    record["answers"], record["result"] = from_json(record["answers"]), from_json(record["result"])
    # The first release stored a sentence, in whichever language was then in use.
    record["result"]["message"] = None
    return record


def later_than(last: Record) -> Q:
    day, moment = last["taken_on"], datetime.fromisoformat(last["received_at"]).replace(tzinfo=UTC)
    later = (
        Q(taken_on__gt=day) | Q(received_at__gt=moment) | Q(received_at=moment, pk__gt=last["id"])
    )
    return Q(taken_on__gte=day) & later


def add_messages(form: str, records: list[Record]) -> None:
    """As the API would word them, in the active language."""
    numbers = {
        version: [item for item in each.answer_fields().items() if isinstance(item[1], Number)]
        for version, each in VERSIONS[form].items()
    }
    for record in records:
        answers, result = record["answers"], record["result"]
        asked = numbers.get(record["form_version"], ())
        queries = {
            name: query for name, field in asked if (query := field.query(answers.get(name)))
        }
        result["message"] = message_of(form, answers, Result(**result), queries)
