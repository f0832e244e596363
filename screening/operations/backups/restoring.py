"""Replaces the database's contents with a backup's, wholly or not at all."""

import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from uuid import UUID

from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from screening.operations.backups import archive, shelf
from screening.operations.backups.archive import BackupError, Manifest
from screening.operations.backups.erasures import erase_again, erased_ids
from screening.records import audit
from screening.records.actions import Action
from screening.records.models import Account, Erasure, Person


@dataclass(frozen=True)
class Restored:
    manifest: Manifest
    erased_again: int
    # A backup of what was replaced, if anything was.
    replaced: Path | None


def restore(path: Path, *, replace: bool, erased: set[UUID]) -> Restored:
    try:
        with zipfile.ZipFile(path) as backup:
            if backup.testzip():
                raise zipfile.BadZipFile
            manifest = archive.read_manifest(backup)
            return replace_all(backup, manifest, replace, erased)
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError) as error:
        raise BackupError(f"{path} is damaged, or is not a MemoryCheck backup.") from error


def replace_all(
    backup: zipfile.ZipFile, manifest: Manifest, replace: bool, erased: set[UUID]
) -> Restored:
    # SQLite changes tables inside a transaction only if its checks were turned off outside it.
    with connection.constraint_checks_disabled(), transaction.atomic():
        tables = own_tables()
        replaced = None
        if tables and connection.vendor == "postgresql":
            run(f"LOCK TABLE {', '.join(tables)}")
        if holds_records():
            if not replace:
                raise BackupError(
                    "The database holds records. Add --replace to replace them; "
                    "they will be backed up first."
                )
            replaced = shelf.new_path()
            archive.write(replaced)
            erased = erased | set(erased_ids())
        for table in tables:
            run(f"DROP TABLE {table}" + (" CASCADE" if connection.vendor == "postgresql" else ""))
        fill(backup, manifest)
        call_command("migrate", verbosity=0)
        erased_again = erase_again(erased)
        audit.log(None, Action.RESTORE)
        connection.check_constraints()
    return Restored(manifest, erased_again, replaced)


def run(statement: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(statement)


def own_tables() -> list[str]:
    """Quoted. Another program's tables in the same database are left alone."""
    introspection = connection.introspection
    ours = {*introspection.django_table_names(), "django_migrations"}
    return [connection.ops.quote_name(name) for name in introspection.table_names() if name in ours]


def holds_records() -> bool:
    tables = connection.introspection.table_names()
    models = (Account, Person, Erasure)
    return any(model._meta.db_table in tables and model.objects.exists() for model in models)


def fill(backup: zipfile.ZipFile, manifest: Manifest) -> None:
    executor = MigrationExecutor(connection)
    graph = executor.loader.graph
    if not graph.nodes.keys() >= set(manifest.migrations):
        raise BackupError("A newer release made this backup. Upgrade MemoryCheck first.")
    plan = [
        (migration, False)
        for migration, _ in executor.migration_plan(graph.leaf_nodes())
        if (migration.app_label, migration.name) in manifest.migrations
    ]
    models = archive.tables_of(executor.migrate([], plan))
    if connection.vendor == "postgresql":
        run("SET CONSTRAINTS ALL DEFERRED")  # migrations leave some immediate
    for table, count in manifest.rows.items():
        archive.load_table(backup, table, models[table])
        if models[table]._base_manager.count() != count:
            raise BackupError(f"The backup is damaged: {table} should have {count} rows.")
    for statement in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
        run(statement)
    # PostgreSQL alters no table, as later migrations may, while checks on it are pending.
    connection.check_constraints()
