"""Deleting uploads and exports, and knowing which of them hold a person."""

from collections.abc import Collection, Iterable
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet

from screening.records.models import Job, Person, StoredFile
from screening.records.models.jobs import JobContents


def digests(person_ids: Iterable[UUID | str]) -> bytes:
    """The last 8 bytes of each id, which tell people apart in half the room."""
    return bytes.fromhex("".join(str(pk)[-17:].replace("-", "")[-16:] for pk in person_ids))


def overlap(held: bytes | bytearray | memoryview, person_ids: Iterable[UUID]) -> bool:
    wanted = set(memoryview(digests(person_ids)).cast("Q"))
    return bool(wanted) and not wanted.isdisjoint(memoryview(bytes(held)).cast("Q"))


@transaction.atomic
def delete_files(files: QuerySet[StoredFile]) -> None:
    # Locked first, or a chunk that is being added would make the deletion fail.
    locked = list(files.select_for_update().values_list("pk", flat=True))
    StoredFile.objects.filter(pk__in=locked).delete()


@transaction.atomic
def delete_files_about(person_ids: Collection[UUID]) -> None:
    """
    For erasure, before the people's rows go. An export says whom it holds. An upload, and what was
    made from it, may hold anyone but a family's own record.
    """
    # Locked, so that a job ends either before this looks at its files or after the erasure shows.
    unfinished = Job.objects.filter(state__in=Job.UNFINISHED)
    list(unfinished.select_for_update().order_by("pk").values_list("pk"))
    listed = JobContents.objects.filter(job__in=StoredFile.objects.values("job"))
    holding = [each.pk for each in listed.iterator(1) if overlap(each.people, person_ids)]
    unlisted = Q(job__contents=None, job__state=Job.State.DONE)
    families = Person.objects.filter(pk__in=person_ids).exclude(journey=None)
    if families.count() == len(person_ids):
        unlisted &= Q(job__name=Job.Name.EXPORT)
    else:
        unfinished.update(saw_erasure=True)
        unlisted |= Q(job=None)
    doomed = StoredFile.objects.filter(unlisted | Q(job__in=holding))
    delete_files(StoredFile.objects.filter(pk__in=doomed.values("pk")))
