"""Scoring and storing many screenings at once."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Model

from questionnaires.validation import Checked
from screening.instruments.assess import assess_many
from screening.records.model_versions import active_model
from screening.records.models import Account, Revision, Screening
from screening.records.screenings import new_revision

Item = TypeVar("Item")


def batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def scored_revisions(
    visits: Sequence[tuple[Screening, Checked]], author: Account | None
) -> list[Revision]:
    """Unsaved, so that scoring is over before a transaction begins."""
    revisions = []
    for form in sorted({screening.form for screening, _checked in visits}):
        of_form = [visit for visit in visits if visit[0].form == form]
        results = assess_many(
            form, [checked for _screening, checked in of_form], active_model(form)
        )
        revisions += [
            new_revision(screening, checked, result, author)
            for (screening, checked), result in zip(of_form, results, strict=True)
        ]
    return revisions


def store(revisions: Sequence[Revision]) -> None:
    """Saves first revisions with their screenings. The caller holds the transaction."""
    insert([revision.screening for revision in revisions])
    insert(revisions)


def insert(records: Sequence[Model]) -> None:
    """As `bulk_create` in less than half the time, since the SQL is not built for every row."""
    if not records:
        return
    database, table = connections[DEFAULT_DB_ALIAS], records[0]._meta
    fields = [field for field in table.concrete_fields if field is not table.auto_field]
    columns = ", ".join(database.ops.quote_name(str(field.column)) for field in fields)
    values = [
        [field.get_db_prep_save(getattr(record, field.attname), database) for record in records]
        for field in fields
    ]
    statement = (
        f"INSERT INTO {table.db_table} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})"
    )
    with database.cursor() as cursor:
        cursor.executemany(statement, list(zip(*values, strict=True)))
    for record in records:
        record._state.adding = False


@contextmanager
def larger_cache(megabytes: int) -> Iterator[None]:
    """Random ids touch every page of an index, far more than SQLite keeps in memory by default."""
    if connection.vendor != "sqlite":
        yield
        return
    with connection.cursor() as cursor:
        (usual,) = cursor.execute("PRAGMA cache_size").fetchone()
        cursor.execute(f"PRAGMA cache_size = -{1000 * megabytes}")
        try:
            yield
        finally:
            cursor.execute(f"PRAGMA cache_size = {usual}")
