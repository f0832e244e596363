"""Removing a person from everywhere."""

from uuid import UUID

from django.db import connection, transaction
from django.db.models import Q, QuerySet

from screening.records import audit
from screening.records.actions import Action
from screening.records.models import Account, Erasure, Job, Person, Receipt
from screening.records.stored_files import delete_files_about

PATIENCE_MS = 250


@transaction.atomic
def erase(*, people: QuerySet[Person], actor: Account | None) -> None:
    """`actor` is None for the family themselves, and for retention."""
    everyone = Person.objects.filter(Q(pk__in=people) | Q(merged_into__in=people))
    if ids := list(everyone.select_for_update().values_list("pk", flat=True)):
        remove(ids, actor)


@transaction.atomic
def erase_unregistered(*, person_id: UUID, actor: Account) -> None:
    """For someone of whom the server holds only records that it rejected."""
    remove([person_id], actor)


def remove(ids: list[UUID], actor: Account | None) -> None:
    delete_files_about(ids)
    Erasure.objects.bulk_create([Erasure(person_id=pk) for pk in ids], ignore_conflicts=True)
    Receipt.objects.filter(person_id__in=ids).delete()
    Person.objects.filter(pk__in=ids).delete()
    audit.log(actor, Action.ERASE, *map(audit.About, ids))
    if connection.vendor == "sqlite":
        transaction.on_commit(empty_log, robust=True)
        if actor:
            scrub_soon()


def empty_log() -> bool:
    """
    SQLite's write-ahead log keeps earlier copies of pages. This gives way to a long reader, since
    every writer waits for as long as it does.
    """
    with connection.cursor() as cursor:
        (usual_patience,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout={PATIENCE_MS}")
        try:
            busy, *_pages = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        finally:
            cursor.execute(f"PRAGMA busy_timeout={usual_patience}")
    return not busy


def scrub_soon() -> None:
    """Workers find a waiting row by themselves, with or without a broker."""
    if not Job.objects.filter(name=Job.Name.SCRUB, state=Job.State.WAITING).exists():
        Job.objects.create(name=Job.Name.SCRUB)
