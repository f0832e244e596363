"""What must happen by the clock."""

import time
from datetime import timedelta

from django.contrib.sessions.models import Session
from django.db import close_old_connections, connection
from django.utils import timezone

from screening import jobs
from screening.jobs import queue
from screening.operations.backups import shelf
from screening.operations.scrubbing import scrub_if_due
from screening.records import retention
from screening.records.models import Job, StoredFile
from screening.records.stored_files import delete_files

HOUR = 3600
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
    if connection.vendor == "sqlite":  # PostgreSQL keeps its planner's statistics by itself
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA analysis_limit=1000")
            cursor.execute("ANALYZE")


class Clock:
    """Every worker keeps one. Its chores do no harm if done twice, so none has to lead."""

    def __init__(self) -> None:
        self.chores_due = 0.0

    def tick(self) -> None:
        close_old_connections()
        queue.retry_abandoned()
        if time.time() < self.chores_due:
            return
        chore = Job.objects.filter(name=Job.Name.TIDY)
        if not chore.filter(state=Job.State.WAITING).exists():
            jobs.enqueue(Job.Name.TIDY, owner=None)
        self.chores_due = time.time() + HOUR
        # Not a job: backups are on this machine's disk, and any machine may claim a job.
        shelf.remove_expired()
