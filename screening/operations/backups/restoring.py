"""Replaces the database's contents with a backup's, wholly or not at all."""

import zipfile
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from screening.operations.backups import archive, folder, reapplying, removals
from screening.operations.backups.archive import BackupError, Manifest
from screening.records import audit
from screening.records.actions import Action


@dataclass(frozen=True)
class Restored:
    manifest: Manifest
    reapplied: reapplying.Reapplied
    # The lists of erasures that were read.
    lists: list[Path]
    # A backup of what was replaced, if anything was.
    replaced: Path | None


def restore(path: Path, *, replace: bool, erasures: Path | None) -> Restored:
    manifest = archive.check(path)
    nearby = [place / removals.FILE_NAME for place in (path.parent, settings.BACKUP_DIR)]
    found = [*filter(Path.exists, nearby), *filter(None, [erasures])]
    lists = list(dict.fromkeys(each.resolve() for each in found))
    taken_away, credentials, replaced = removals.Removals(), {}, None
    for each in lists:
        taken_away.add_file(each)
    with (
        archive.reading(path) as backup,
        folder.lock(),
        # SQLite changes tables inside a transaction only if its checks were turned off outside it.
        connection.constraint_checks_disabled(),
        transaction.atomic(),
    ):
        if own_tables() and connection.vendor == "postgresql":
            run(f"LOCK TABLE {', '.join(own_tables())}")
        if holds_records():
            if not replace:
                raise BackupError(
                    "The database holds records. Add --replace to replace them; "
                    "they will be backed up first."
                )
            replaced, _ = folder.add()
            migrate()  # so that today's code can read it
            taken_away.add_database()
            credentials = reapplying.current_credentials()
        elif own_tables():
            migrate()  # or a table that only an older release has would be left
        for table in own_tables():
            run(f"DROP TABLE {table}" + (" CASCADE" if connection.vendor == "postgresql" else ""))
        fill(backup, manifest)
        migrate()
        reapplied = reapplying.reapply(taken_away, credentials, manifest)
        audit.log(None, Action.RESTORE)
        connection.check_constraints()
        if replaced or lists:
            removals.save(taken_away)  # what this backup never held, a later one may
    return Restored(manifest, reapplied, lists, replaced)


def migrate() -> None:
    """In a transaction. PostgreSQL alters no table while an earlier step's checks are pending."""

    def settle(action: str, *_: object) -> None:
        if action == "apply_success" and connection.vendor == "postgresql":
            connection.check_constraints()

    executor = MigrationExecutor(connection, settle)
    executor.migrate(executor.loader.graph.leaf_nodes())
    call_command("migrate", verbosity=0)  # for Django's content types and permissions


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
    with connection.cursor() as cursor:
        for table in set(archive.RECORD_TABLES).intersection(tables):
            cursor.execute(f"SELECT 1 FROM {table} LIMIT 1")
            if cursor.fetchone():
                return True
    return False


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
    for table in manifest.rows:
        archive.load_table(backup, table, models[table])
    for statement in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
        run(statement)
    # PostgreSQL alters no table, as later migrations may, while checks on it are pending.
    connection.check_constraints()
