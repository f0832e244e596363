"""What must happen by the clock."""

import time
from datetime import timedelta

from django.contrib.sessions.models import Session
from django.db import close_old_connections, connection
from django.utils import timezone

from screening import jobs
from screening.jobs import queue
from screening.operations.backups import folder, making, removals
from screening.operations.scrubbing import scrub_if_due
from screening.records import retention, services
from screening.records.models import Job, StoredFile
from screening.records.stored_files import delete_files

HOUR = 3600
REMOVALS_SECONDS = 10
JOB_LIFETIME = timedelta(days=7)


def tidy(run: jobs.Run) -> None:
    retention.remove_expired()
    now = timezone.now()
    delete_files(StoredFile.objects.filter(expires_at__lt=now))
    ended = Job.objects.exclude(state__in=Job.UNFINISHED)
    ended.filter(seen_at__lt=now - JOB_LIFETIME, files=None).delete()
    ended.filter(name=Job.Name.TIDY, state=Job.State.DONE).delete()
    Session.objects.filter(expire_date__lt=now).delete()
    scrub_if_due()
    services.apply_new_rules(run.progress)
    keep_counts_quick()


def keep_counts_quick() -> None:
    """
    PostgreSQL counts from an index alone only where the table has been vacuumed since it changed,
    and by itself waits for a fifth of it to change. SQLite is misled if it analyses only a sample.
    """
    command = "ANALYZE" if connection.vendor == "sqlite" else "VACUUM ANALYZE"
    with connection.cursor() as cursor:
        # Singly, so that SQLite's writers get their turn.
        for table in connection.introspection.django_table_names(only_existing=True):
            cursor.execute(f'{command} "{table}"')


class Clock:
    """Every worker keeps one. Its chores do no harm if done twice, so none has to lead."""

    def __init__(self) -> None:
        self.chores_due = self.removals_due = 0.0
        self.saved_removals: object = None

    def tick(self) -> None:
        close_old_connections()
        queue.retry_abandoned()
        if time.monotonic() >= self.chores_due:
            if not Job.objects.filter(name=Job.Name.TIDY, state=Job.State.WAITING).exists():
                jobs.enqueue(Job.Name.TIDY, owner=None)
            self.chores_due = time.monotonic() + HOUR
            self.saved_removals = None  # for changes that the fingerprint misses
            self.look_after_backups()
        if time.monotonic() >= self.removals_due:
            self.removals_due = time.monotonic() + REMOVALS_SECONDS
            self.save_removals()

    def look_after_backups(self) -> None:
        """Not a job: backups are on this machine's disk, and any machine may claim a job."""
        making.remove_expired()
        making.back_up_if_due()

    def save_removals(self) -> None:
        if folder.backups() and (fingerprint := removals.fingerprint()) != self.saved_removals:
            with folder.lock():
                removals.save()
            self.saved_removals = fingerprint
