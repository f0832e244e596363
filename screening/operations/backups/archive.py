"""A backup's file: a ZIP with a manifest, the secret key, and each table as lines of JSON.

The manifest names the migrations that shaped the tables. A later release builds those same
tables, fills them, and migrates on, so an old backup opens just as an old database does.
"""

import base64
import io
import json
import os
import uuid
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, Literal

from django.conf import settings
from django.db import connection, connections
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.state import ProjectState
from django.utils import timezone
from pydantic import BaseModel

MANIFEST = "manifest.json"
BATCH = 2000
# Exports, uploads and counts of failed logins are short-lived, and must not live on in a backup.
LEFT_OUT = ("records_job", "records_storedfile", "records_chunk", "axes_")
RECORD_TABLES = ("records_account", "records_person", "records_erasure")


class BackupError(Exception):
    """The message says why, for the operator."""


class Manifest(BaseModel):
    format: Literal[1]
    taken_at: datetime
    secret_key: str
    migrations: list[tuple[str, str]]
    rows: dict[str, int]
    before_migrating: bool = False

    @property
    def holds_records(self) -> bool:
        return any(self.rows.get(table) for table in RECORD_TABLES)


def tables_of(state: ProjectState) -> dict[str, Any]:
    models = state.apps.get_models(include_auto_created=True)
    return {
        model._meta.db_table: model
        for model in models
        if model._meta.can_migrate(connection) and not model._meta.db_table.startswith(LEFT_OUT)
    }


@contextmanager
def snapshot() -> Iterator[None]:
    """One moment's view of every table. Unlike `atomic` on SQLite, it holds up no writer."""
    is_sqlite = connection.vendor == "sqlite"
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED" if is_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """A draft to write, which takes the name only once all of it is on the disk."""
    draft = path.with_suffix(".partial")
    try:
        yield draft
        flush(draft)
        draft.replace(path)
        flush(path.parent)
    finally:
        draft.unlink(missing_ok=True)


def flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def write(path: Path, *, before_migrating: bool) -> Manifest:
    """The caller holds the tables still."""
    loader = MigrationLoader(connection)
    applied = sorted(loader.applied_migrations.keys() & loader.graph.nodes.keys())
    if not applied:
        raise BackupError("The database is empty. Check DATA_DIR and DATABASE_URL.")
    manifest = Manifest(
        format=1,
        taken_at=timezone.now(),
        secret_key=settings.SECRET_KEY,
        migrations=applied,
        rows={},
        before_migrating=before_migrating,
    )
    with whole_file(path) as draft:
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for table, model in tables_of(loader.project_state(applied)).items():
                manifest.rows[table] = write_table(archive, table, model)
            archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
        check_references()
        return check(draft)


def check_references() -> None:
    """A restore would refuse rows that point at nothing. PostgreSQL never lets them arise."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            if broken := cursor.execute("PRAGMA foreign_key_check").fetchone():
                raise BackupError(
                    f"The database is damaged: {broken[2]} has lost rows that {broken[0]} needs."
                )


@contextmanager
def reading(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError) as error:
        raise BackupError(f"{path} is damaged, or is not a MemoryCheck backup.") from error


def check(path: Path) -> Manifest:
    """Reads all of it, against each part's checksum and the manifest's counts."""
    with reading(path) as archive:
        manifest = read_manifest(archive)
        for table, count in manifest.rows.items():
            with archive.open(f"{table}.jsonl") as part:
                lines = sum(block.count(b"\n") for block in iter(partial(part.read, 2**20), b""))
            if lines != 1 + count:
                raise BackupError(f"{path} is damaged: {table} should have {count} rows.")
    return manifest


def write_table(archive: zipfile.ZipFile, table: str, model: Any) -> int:
    columns = [field.attname for field in model._meta.concrete_fields]
    encode = json.JSONEncoder(default=as_text).encode
    count = 0
    with io.TextIOWrapper(archive.open(f"{table}.jsonl", "w", force_zip64=True), "ascii") as lines:
        lines.write(encode(columns) + "\n")
        for row in model._base_manager.order_by().values_list(*columns).iterator(BATCH):
            lines.write(encode(row) + "\n")
            count += 1
    return count


def as_text(value: object) -> str:
    """As each field's `to_python` reads it back. Django's own encoder drops microseconds."""
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    if isinstance(value, date | uuid.UUID):
        return str(value)
    raise TypeError(f"A backup cannot hold a {type(value).__name__}.")


def read_manifest(archive: zipfile.ZipFile) -> Manifest:
    content = json.loads(archive.read(MANIFEST))
    if isinstance(content, dict) and content.get("format", 1) != 1:
        raise BackupError("A newer release made this backup. Upgrade MemoryCheck first.")
    return Manifest.model_validate(content)


def load_table(archive: zipfile.ZipFile, table: str, model: Any) -> None:
    """By plain SQL, since saving a model would stamp its automatic dates anew."""
    database = connections["default"]
    with io.TextIOWrapper(archive.open(f"{table}.jsonl"), "ascii") as lines:
        fields = [model._meta.get_field(name) for name in json.loads(next(lines))]
        quote = database.ops.quote_name
        columns = ", ".join(quote(field.column) for field in fields)
        insert = (
            f"INSERT INTO {quote(table)} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})"
        )
        rows = (
            [
                None if value is None else field.get_db_prep_save(field.to_python(value), database)
                for field, value in zip(fields, json.loads(line), strict=True)
            ]
            for line in lines
        )
        with database.cursor() as cursor:
            while batch := list(islice(rows, BATCH)):
                cursor.executemany(insert, batch)
