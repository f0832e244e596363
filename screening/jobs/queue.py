"""A job's row from state to state. Every change is a conditional update, so none needs a lock."""

import logging
import uuid
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from screening.records.models.accounts import Account
from screening.records.models.jobs import Job
from screening.records.stored_files import delete_files

MAX_CRASHES = 3
logger = logging.getLogger(__name__)


def enqueue(name: str, /, *, owner: Account | None, **arguments: Any) -> Job:
    job = Job.objects.create(
        name=name,
        arguments=arguments,
        owner=owner,
        language=translation.get_language() or settings.LANGUAGE_CODE,
    )
    transaction.on_commit(lambda: announce(job.pk))
    return job


def announce(*job_ids: uuid.UUID) -> None:
    """Tells the broker, if there is one. If it is down, the workers' clock tells it later."""
    if not settings.REDIS_URL:
        return
    from screening.jobs.broker import send

    try:
        for job_id in job_ids:
            send(job_id)
    except ConnectionError:
        logger.warning("The broker is down. Jobs wait in the database.")


def waiting() -> list[uuid.UUID]:
    jobs = Job.objects.filter(state=Job.State.WAITING).order_by("created_at")
    return list(jobs.values_list("pk", flat=True)[:100])


def claim(job_id: uuid.UUID | str) -> Job | None:
    """The job, if this caller is the one who gets it."""
    token = uuid.uuid4()
    Job.objects.filter(pk=job_id, state=Job.State.WAITING).update(
        state=Job.State.RUNNING, claim=token, seen_at=timezone.now(), done=0, saw_erasure=False
    )
    return Job.objects.filter(pk=job_id, claim=token).first()


def cancel(job: Job) -> None:
    unfinished = Job.objects.filter(pk=job.pk, state__in=Job.UNFINISHED)
    if unfinished.update(state=Job.State.CANCELLED, seen_at=timezone.now()):
        delete_files(job.files.all())
    job.refresh_from_db()


def retry(running: QuerySet[Job]) -> None:
    """After a crash. A job that keeps crashing may be the cause, so it is given up."""
    for job in running.filter(crashes__gte=MAX_CRASHES - 1):
        with translation.override(job.language):
            error = _("The server stopped each time that it tried this. Try again later.")
        if running.filter(pk=job.pk).update(state=Job.State.FAILED, error=error):
            delete_files(job.files.all())
    running.update(state=Job.State.WAITING, crashes=F("crashes") + 1)


def retry_abandoned() -> None:
    silent_since = timezone.now() - timedelta(seconds=settings.JOB_SILENCE_SECONDS)
    abandoned = Job.objects.filter(state=Job.State.RUNNING, seen_at__lt=silent_since)
    if abandoned.exists():
        retry(abandoned)
