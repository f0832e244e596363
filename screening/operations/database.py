"""The database's connection and its migrations."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection, connections
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Min

from screening.operations.backups import folder
from screening.operations.backups.archive import BackupError
from screening.operations.locks import file_lock

MIGRATION_LOCK = 0x4D454D43


def connect() -> None:
    try:
        connection.ensure_connection()
    except DatabaseError as error:
        setting = "DATA_DIR" if connection.vendor == "sqlite" else "DATABASE_URL"
        cause = str(error).splitlines()[0]
        raise CommandError(f"Cannot open the database. Check {setting}: {cause}") from error


def installed_at() -> datetime:
    return MigrationRecorder(connection).migration_qs.aggregate(at=Min("applied"))["at"]


def migrate() -> None:
    """Backs up first. Processes that start together take turns."""
    connect()
    try:
        with turn_to_migrate():
            executor = MigrationExecutor(connection)
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                if executor.loader.applied_migrations:
                    back_up_first()
                call_command("migrate", verbosity=0)
    finally:
        connection.close()


def back_up_first() -> None:
    try:
        path = folder.add_before_migrating()
    except (BackupError, OSError, DatabaseError) as error:
        cause = str(error).splitlines()[0]
        raise CommandError(
            f"The database was not upgraded, since it could not be backed up first: {cause}"
        ) from error
    print(f"Backed up to {path} before upgrading the database.", flush=True)


@contextmanager
def turn_to_migrate() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with file_lock(settings.DATA_DIR / ".migrating"):
            yield
        return
    # A transaction's lock, on a connection of its own: a pooler would keep a session's for ever.
    with closing(connections.create_connection("default")) as holder, holder.cursor() as cursor:
        cursor.execute("BEGIN")
        cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        cursor.execute("SELECT pg_advisory_xact_lock(%s)", [MIGRATION_LOCK])
        yield
        cursor.execute("ROLLBACK")
