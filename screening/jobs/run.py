"""One attempt at a job: what its function is handed, and how its ending is recorded."""

import errno
import logging
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any, BinaryIO
from uuid import UUID

from django.db import InterfaceError, OperationalError, close_old_connections, transaction
from django.db.models import QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from screening.jobs import queue
from screening.jobs.catalogue import function_of
from screening.jobs.files import save_file
from screening.records import translations
from screening.records.models import Erasure
from screening.records.models.jobs import Job, JobContents, StoredFile
from screening.records.stored_files import delete_files, digests, overlap

# An erasure is dated when it begins, and shows only once it is committed.
LONGEST_ERASURE = timedelta(hours=1)

logger = logging.getLogger(__name__)


class JobFailed(Exception):
    """Its message is shown to the job's owner."""


class Stopped(Exception):
    """The job was cancelled, or given to another worker."""


class Run:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.is_stopped = False
        self.file_ids: list[object] = []
        self.wrote_file = False
        self.started_at = timezone.now()
        # Whom its files hold. None, for anyone at all, unless its function says.
        self.people: bytearray | None = None

    @property
    def row(self) -> QuerySet[Job]:
        """The job's row, for as long as it belongs to this attempt."""
        return Job.objects.filter(pk=self.job.pk, claim=self.job.claim, state=Job.State.RUNNING)

    def progress(self, done: int, total: int) -> None:
        """Writes nothing, so it is safe inside a transaction or over an open cursor."""
        self.job.done, self.job.total = done, total
        if self.is_stopped or not self.row.exists():
            raise Stopped

    def holds(self, person_ids: Iterable[UUID | str]) -> None:
        """Names people who are in its files, so that no one else's erasure deletes those."""
        self.people = self.people or bytearray()
        self.people += digests(person_ids)

    def is_overtaken(self) -> bool:
        """Whether someone who may be in its files has been erased since it read them."""
        if self.people is None:
            return self.row.filter(saw_erasure=True).exists()
        erased = Erasure.objects.filter(erased_at__gt=self.started_at - LONGEST_ERASURE)
        return overlap(self.people, erased.values_list("pk", flat=True))

    def record(self, row: QuerySet[Job], **fields: Any) -> bool:
        progress = {"done": self.job.done, "total": self.job.total, "seen_at": timezone.now()}
        return bool(row.update(**progress, **fields))

    @contextmanager
    def output(self, name: str, content_type: str) -> Iterator[BinaryIO]:
        with tempfile.TemporaryFile() as file:
            yield file
            self.wrote_file = True
            if not self.row.exists() or self.is_overtaken():
                raise Stopped
            stored = save_file(
                file, name=name, content_type=content_type, owner=self.job.owner, job=self.job
            )
            self.file_ids.append(stored.pk)

    def perform(self) -> None:
        try:
            translations.refresh()
            with translation.override(self.job.language):
                self._attempt()
        except (OperationalError, InterfaceError):
            logger.exception("A job lost its database.")
            close_old_connections()
            queue.retry(self.row)

    def _attempt(self) -> None:
        if self.row.exists():
            delete_files(self.job.files.all())  # what a crashed attempt left
        ending: dict[str, Any]
        try:
            outcome = function_of(self.job)(self, **self.job.arguments)
            ending = {"state": Job.State.DONE, "outcome": outcome}
        except (OperationalError, InterfaceError):
            raise
        except Stopped:
            ending = {"state": Job.State.WAITING}
        except Exception as error:
            ending = {"state": Job.State.FAILED, "error": cause_of(error)}
        if not self._end(ending):
            delete_files(StoredFile.objects.filter(pk__in=self.file_ids))

    @transaction.atomic
    def _end(self, ending: dict[str, Any]) -> bool:
        """Whether its files stay. It starts again if an erasure has spoilt them."""
        if not self.row.select_for_update().values_list("pk"):
            return False
        if self.wrote_file and self.is_overtaken():
            ending = {"state": Job.State.WAITING}
        self.record(self.row, **ending)
        is_done = ending["state"] == Job.State.DONE
        if is_done and self.people is not None:
            JobContents.objects.create(job=self.job, people=self.people)
        return is_done


def cause_of(error: Exception) -> str:
    if isinstance(error, JobFailed):
        return str(error)
    if isinstance(error, StoredFile.DoesNotExist):
        return _("The file has expired, or was removed when a person was erased. Upload it again.")
    logger.error("A job failed.", exc_info=error)
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT):
        return _("The server's disk is full. Ask whoever runs it to make room, then try again.")
    return _("Something went wrong on the server. Try again, and tell whoever runs it.")
