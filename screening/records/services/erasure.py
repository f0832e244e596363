"""Removing a person from everywhere."""

from collections.abc import Collection
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from screening.records import audit
from screening.records.actions import Action
from screening.records.models import Account, Erasure, Fact, Job, Person, Receipt
from screening.records.services import locks
from screening.records.services.unplaced import erase_findings
from screening.records.stored_files import delete_files_about

PATIENCE_MS = 250


@transaction.atomic
def erase(*, people: QuerySet[Person], actor: Account | None) -> None:
    """`actor` is None for the family themselves, and for retention."""
    rows = people.values_list("pk", "journey", "consent")
    named = {pk: journey and not consent for pk, journey, consent in rows}
    # An unreachable family's record is never merged and is on no phone, so no writer need wait.
    remove_people(named, actor, alone=not all(named.values()))


@transaction.atomic
def erase_unregistered(*, person_id: UUID, actor: Account | None) -> None:
    """For someone of whom the server holds only records that it rejected."""
    if not remove_people([person_id], actor, alone=True):
        remove([person_id], actor)


def remove_people(ids: Collection[UUID], actor: Account | None, alone: bool) -> bool:
    """With every record that is merged with theirs."""
    kept = {pk for pk, each in locks.lock_people(ids, alone).items() if not each.merged_into_id}
    if kept:
        merged = Person.objects.filter(merged_into__in=kept).values_list("pk", flat=True)
        remove([*kept, *merged], actor)
    return bool(kept)


def remove(ids: list[UUID], actor: Account | None) -> None:
    delete_files_about(ids)
    # Anyone can begin a check and leave it, so that must leave nothing for good.
    unfinished = Person.objects.filter(
        pk__in=ids, journey__isnull=False, facts=None, journey__last_result_at=None
    )
    drafts = set(unfinished.values_list("pk", flat=True))
    until = timezone.now() + timedelta(days=max(settings.DRAFT_DAYS, settings.BACKUP_DAYS))
    erasures = [Erasure(person_id=pk, kept_until=until if pk in drafts else None) for pk in ids]
    Erasure.objects.bulk_create(erasures, ignore_conflicts=True)
    Receipt.objects.filter(person_id__in=ids).delete()
    # A slip that was undone may have reached the clinic too.
    referred = Fact.objects.filter(person__in=ids, kind="referred")
    slips = {(data["code"], site) for data, site in referred.values_list("data", "person__site")}
    Person.objects.filter(pk__in=ids).delete()
    for code, site_id in slips:
        erase_findings(code=code, site_ids=[site_id], actor=actor)
    if recorded := [audit.About(pk) for pk in ids if pk not in drafts]:
        audit.log(actor, Action.ERASE, *recorded)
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
