"""
Every lock on records, in the order in which they are taken: a worker, all records, a site, people.
A person's lock covers all their rows. SQLite has one writer at a time, and needs none of these.
"""

from collections.abc import Collection
from uuid import UUID

from django.db import connection

from screening.records import bulk
from screening.records.models import Account, Person, Site

ALL_RECORDS = 0x4D43_0011


def has_locks() -> bool:
    return connection.features.has_select_for_update


def lock_worker(worker_id: int) -> None:
    """One worker's batches are stored one at a time, so that a retry finds the first's receipts."""
    if has_locks():
        Account.objects.select_for_update(no_key=True).values("pk").get(pk=worker_id)


def lock_records(alone: bool = False) -> None:
    """Writers share this. Merging and erasing hold it alone, since they change who is who."""
    if has_locks():
        bulk.rows(f"SELECT pg_advisory_xact_lock{'' if alone else '_shared'}(%s)", [ALL_RECORDS])


def lock_site(site_id: int) -> None:
    """For imports, since people who are not yet stored cannot be locked."""
    lock_records()
    if has_locks():
        Site.objects.select_for_update(no_key=True).values("pk").get(pk=site_id)


def lock_people(ids: Collection[UUID], alone: bool = False) -> dict[UUID, Person]:
    """Those who exist, and whomever they are merged into, as they are once locked."""
    lock_records(alone)
    people = {person.pk: person for person in bulk.select(Person, "id", ids)}
    kept = {person.merged_into_id or pk for pk, person in people.items()}
    if kept and (has_locks() or not kept <= people.keys()):
        locked = Person.objects.select_for_update(no_key=True).filter(pk__in=kept).order_by("pk")
        merged = {pk: person for pk, person in people.items() if person.merged_into_id}
        return merged | {person.pk: person for person in locked}
    return people
