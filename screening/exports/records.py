"""Reads screenings for export, a batch at a time."""

from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from functools import cache
from operator import itemgetter

from django.db.models import F, Q, QuerySet, TextField
from django.db.models.functions import Cast

from questionnaires.fields import Number
from questionnaires.models import VERSIONS
from screening.exports.columns import stored_columns
from screening.exports.ids import hyphenated
from screening.exports.paging import BATCH, Record, read_ahead
from screening.exports.unidentified import SHUFFLED, Disguise
from screening.instruments.assess import message_of
from screening.records.bulk import batches
from screening.records.models import Screening
from screening.results.result import Result

DOCUMENTS = {"answers": "revisions__answers", "result": "revisions__result"}
result_values = itemgetter(*Result.__dataclass_fields__)


def record_batches(
    screenings: QuerySet[Screening],
    disguise: Disguise | None,
    report: Callable[[int], None],
    note_people: Callable[[Iterable[str]], None],
) -> Iterator[list[Record]]:
    """In order of date or, if disguised, in an order that tells nothing."""
    columns = {column.name: column.path for column in stored_columns(identified=not disguise)}
    columns["received_at"] = Cast("received_at", TextField())
    order, after = (
        (["pk"], after_id) if disguise else (["taken_on", "received_at", "pk"], later_than)
    )
    latest = screenings.filter(revisions__number=F("revision_number")).order_by(*order)
    found = read_ahead(latest, columns, DOCUMENTS, after, report)
    for records in batches(found, SHUFFLED if disguise else BATCH):
        for record in records:
            record["id"] = hyphenated(record["id"])
            record["person_id"] = hyphenated(record["person_id"])
            # The first release stored a sentence, in whichever language was then in use.
            record["result"]["message"] = None
        note_people(record["person_id"] for record in records)
        yield disguise.applied_to(records) if disguise else records


def after_id(last: Record) -> Q:
    return Q(pk__gt=last["id"])


def later_than(last: Record) -> Q:
    day, moment = last["taken_on"], datetime.fromisoformat(last["received_at"]).replace(tzinfo=UTC)
    later = (
        Q(taken_on__gt=day) | Q(received_at__gt=moment) | Q(received_at=moment, pk__gt=last["id"])
    )
    return Q(taken_on__gte=day) & later


@cache
def number_fields(form: str) -> dict[int, list[tuple[str, Number]]]:
    return {
        version: [(name, f) for name, f in each.answer_fields().items() if isinstance(f, Number)]
        for version, each in VERSIONS[form].items()
    }


def add_messages(form: str, records: list[Record]) -> None:
    """As the API would word them, in the active language."""
    numbers = number_fields(form)
    for record in records:
        answers, result = record["answers"], record["result"]
        asked = numbers.get(record["form_version"], ())
        queries = {
            name: query for name, field in asked if (query := field.query(answers.get(name)))
        }
        result["message"] = message_of(form, answers, Result(*result_values(result)), queries)
