"""Rewrites SQLite's file after erasures. Even with secure_delete, a moved row can leave a copy."""

import time
from datetime import timedelta

from django.db import connection
from django.utils import timezone

from screening import jobs
from screening.records import audit
from screening.records.actions import Action
from screening.records.models import AuditEvent, Erasure
from screening.records.services.erasure import empty_log, scrub_soon

TRIES = 60
SCRUB_EVERY = timedelta(days=1)


def scrub_if_due() -> None:
    """For erasures by families and by retention: daily, since writers wait while it runs."""
    if connection.vendor != "sqlite":
        return
    scrubs = AuditEvent.objects.filter(kind=Action.SCRUB.kind, action=Action.SCRUB)
    last = scrubs.order_by("-at").values_list("at", flat=True).first()
    since = Erasure.objects.filter(erased_at__gt=last) if last else Erasure.objects.all()
    if since.exists() and (not last or timezone.now() - last > SCRUB_EVERY):
        scrub_soon()


def scrub(run: jobs.Run) -> None:
    # Dated from the start, so that an erasure made meanwhile gets a scrub of its own.
    entry = audit.entries(None, Action.SCRUB)
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
    for attempt in range(TRIES):
        if empty_log():
            audit.save(entry)
            return
        run.progress(attempt, TRIES)
        time.sleep(1)
    raise jobs.JobFailed("The database was never idle. This will be tried again.")
