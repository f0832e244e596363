"""A process that does background jobs."""

from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand

from screening.operations import database, supervisor, workers


class Command(BaseCommand):
    help = "Does exports, imports and periodic work: through Celery if REDIS_URL is set."

    def handle(self, *args: Any, **options: Any) -> None:
        database.migrate()
        print("Waiting for jobs.", flush=True)
        if settings.REDIS_URL:
            workers.run_celery()
        else:
            supervisor.exit_on_signal()
            workers.watch_database()
