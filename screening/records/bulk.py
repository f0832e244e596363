"""
Reading and writing rows without building a query each time, which is most of what a sync or an
import would otherwise cost. Each does what the ORM's call of that kind does.
"""

import gc
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, partial
from itertools import islice
from operator import itemgetter
from typing import Any, TypeVar
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connection, connections, models
from django.db.models.base import ModelState
from django.db.models.sql import Query
from pydantic_core import to_json

Item = TypeVar("Item")
Row = TypeVar("Row", bound=models.Model)

# In one statement.
MOST_VALUES = 10_000
# New objects between two searches for cycles.
SELDOM = 500_000
ID_START = 0xFFFF << 112
# Their values go to the database as they are.
PLAIN = (
    *(models.CharField, models.TextField),
    *(models.IntegerField, models.FloatField, models.BooleanField),
)


def batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def marks(values: Collection[Any]) -> str:
    return ", ".join(["%s"] * len(values))


def as_uuid(stored: str | UUID) -> UUID:
    return stored if isinstance(stored, UUID) else UUID(stored)


def beside(other: UUID, pk: UUID) -> UUID:
    """
    `pk` with the start of `other`. Rows with such ids share a page of each index, where random ids
    would each make the database rewrite another.
    """
    return UUID(int=other.int & ID_START | ending(pk))


def ending(pk: UUID) -> int:
    """What `beside` keeps of it."""
    return pk.int & ~ID_START


@cache
def fields_of(model: type[models.Model]) -> dict[str, Any]:
    """By attribute name."""
    return {field.attname: field for field in model._meta.concrete_fields}


@cache
def preparer(field: Any, vendor: str) -> Callable[[Sequence[Any]], Sequence[Any]]:
    """Turns a column's values into what the database takes."""
    database, kind = (
        connections[DEFAULT_DB_ALIAS],
        field.target_field if field.is_relation else field,
    )
    is_uuid = isinstance(kind, models.UUIDField)
    if isinstance(kind, PLAIN) or (is_uuid and database.features.has_native_uuid_field):
        return lambda values: values
    if is_uuid:
        return lambda values: [value and value.hex for value in values]
    if isinstance(kind, models.JSONField):
        return lambda values: [None if each is None else to_json(each).decode() for each in values]
    if isinstance(kind, models.DateTimeField):
        prepare = database.ops.adapt_datetimefield_value
    else:
        prepare = partial(field.get_db_prep_save, connection=database)

    def prepare_each_once(values: Sequence[Any]) -> Sequence[Any]:
        stored = {each: each and prepare(each) for each in set(values)}
        return [stored[value] for value in values]

    return prepare_each_once


def prepared(field: Any, values: Sequence[Any]) -> Sequence[Any]:
    return preparer(field, connection.vendor)(values)


@cache
def reader(model: type[Row], vendor: str) -> tuple[str, Callable[[list[Any]], list[Row]]]:
    """The start of a query for whole rows, and what turns its result into them."""
    database, fields, table = connections[DEFAULT_DB_ALIAS], fields_of(model), model._meta.db_table
    compiler = database.ops.compiler("SQLCompiler")(Query(model), database, DEFAULT_DB_ALIAS)
    converters = compiler.get_converters([field.get_col(table) for field in fields.values()])
    columns = ", ".join(f'"{field.column}"' for field in fields.values())

    def read(found: list[Any]) -> list[Row]:
        made = [from_values(model, row) for row in compiler.apply_converters(found, converters)]
        for row in made:
            row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
        return made

    return f"SELECT {columns} FROM {table}", read


def rows(statement: str, parameters: Sequence[Any]) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters)
        return cursor.fetchall()


def where(model: type[Row], condition: str, parameters: Sequence[Any]) -> list[Row]:
    start, read = reader(model, connection.vendor)
    return read(rows(f"{start} WHERE {condition}", parameters))


def select(model: type[Row], name: str, values: Collection[Any]) -> Iterator[Row]:
    """The rows whose field of that name has one of the values."""
    key = fields_of(model)[name]
    for batch in batches(values, MOST_VALUES):
        yield from where(model, f'"{key.column}" IN ({marks(batch)})', prepared(key, batch))


def pairs(model: type[models.Model], name: str, ids: Collection[UUID]) -> dict[UUID, UUID]:
    """For each of these rows that exists, the id in its field of that name."""
    statement = f"SELECT id, {name} FROM {model._meta.db_table} WHERE id IN ({marks(ids)})"
    found = rows(statement, prepared(model._meta.pk, list(ids))) if ids else []
    return {as_uuid(pk): as_uuid(value) for pk, value in found}


@cache
def defaults_of(model: type[models.Model]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Each field's default: those that are fixed, and the functions that make the others."""
    fields = fields_of(model)
    made = {
        name: f.default for name, f in fields.items() if f.has_default() and callable(f.default)
    }
    return {name: f.get_default() for name, f in fields.items() if name not in made}, made


def new(model: type[Row], **values: Any) -> Row:
    """As `model(**values)`, by attribute name, and quicker."""
    (fixed, made), row = defaults_of(model), model.__new__(model)
    row.__dict__ = fixed | values
    for name in made.keys() - values.keys():
        row.__dict__[name] = made[name]()
    row._state = ModelState()
    return row


def from_values(model: type[Row], values: Sequence[Any]) -> Row:
    """As `model(*values)`, with a value for every field, and quicker."""
    row = model.__new__(model)
    vars(row).update(zip(fields_of(model), values, strict=True), _state=ModelState())
    return row


def insert(records: Sequence[models.Model]) -> None:
    """As `bulk_create`, except that numbered rows do not learn their ids."""
    if not records:
        return
    model = type(records[0])
    names = [
        name for name, field in fields_of(model).items() if field is not model._meta.auto_field
    ]
    # Past the descriptors of foreign keys, which are slow.
    insert_values(model, names, map(itemgetter(*names), map(vars, records)))
    for record in records:
        record._state.adding = False


def insert_values(
    model: type[models.Model], names: Sequence[str], values: Iterable[Sequence[Any]]
) -> None:
    fields = [fields_of(model)[name] for name in names]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    statement = f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({marks(fields)})"
    run_many(statement, fields, values)


def update(model: type[models.Model], changes: Mapping[Any, Mapping[str, Any]]) -> None:
    """`changes` has the new values for each id."""
    alike = defaultdict(list)
    for pk, values in changes.items():
        if values:
            alike[tuple(values)].append([*values.values(), pk])
    for names, group in alike.items():
        fields = [fields_of(model)[name] for name in names]
        columns = ", ".join(f'"{field.column}" = %s' for field in fields)
        statement = f"UPDATE {model._meta.db_table} SET {columns} WHERE id = %s"
        run_many(statement, [*fields, model._meta.pk], group)


def run_many(statement: str, fields: Sequence[Any], values: Iterable[Sequence[Any]]) -> None:
    vendor, given = connection.vendor, zip(fields, zip(*values, strict=True), strict=False)
    columns = [preparer(field, vendor)(column) for field, column in given]
    if columns:
        with connection.cursor() as cursor:
            cursor.executemany(statement, list(zip(*columns, strict=True)))


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """A batch makes many objects and few cycles. Looking for those often is slow."""
    usual = gc.get_threshold()
    gc.set_threshold(SELDOM)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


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
