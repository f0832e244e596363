"""The two ways in which jobs get done: by watching the database, or by Celery."""

import logging
import signal
import threading
import time
from collections.abc import Callable

from django.db import close_old_connections

from screening.jobs import queue
from screening.jobs.working import work_on
from screening.operations.backups import making
from screening.operations.chores import HOUR, Clock
from screening.operations.supervisor import STOP_SIGNALS

WATCH_SECONDS = 0.1
ANNOUNCE_SECONDS = 3
REST_AFTER_FAULT_SECONDS = 3

logger = logging.getLogger(__name__)


def repeat(action: Callable[[], None], seconds: float) -> None:
    """Outlives any fault, such as a database that is restarting."""
    while True:
        try:
            action()
        except Exception:
            logger.exception("A worker's round failed. It will try again.")
            time.sleep(REST_AFTER_FAULT_SECONDS)
        time.sleep(seconds)


def watch_database() -> None:
    clock = Clock()

    def work_through_queue() -> None:
        clock.tick()
        for job_id in queue.waiting():
            work_on(job_id)

    repeat(work_through_queue, WATCH_SECONDS)


def run_celery() -> None:
    """One job at a time, since Python runs one thread at a time. For more, start more workers."""
    from celery.exceptions import WorkerTerminate
    from celery.signals import setup_logging, worker_shutting_down

    from screening.jobs.broker import TASK, app

    app.task(name=TASK)(work_on)
    clock = Clock()

    def remind_broker() -> None:
        clock.tick()
        queue.announce(*queue.waiting())

    def stop_at_once(**_: object) -> None:
        """Celery would finish the job first, and be killed for it. This way it is handed back."""
        for number in STOP_SIGNALS:
            signal.signal(number, lambda *_: None)
        raise WorkerTerminate(0)

    worker_shutting_down.connect(stop_at_once, weak=False)
    threading.Thread(target=repeat, args=(remind_broker, ANNOUNCE_SECONDS), daemon=True).start()
    # With any receiver connected, Celery leaves our logs as they are.
    setup_logging.connect(lambda **_: None, weak=False)
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.start(["--quiet", "worker", "--pool=solo", *alone])


def expire_backups() -> None:
    """For a server whose jobs, and so whose chores, are done on other machines."""

    def remove() -> None:
        close_old_connections()
        making.remove_expired()

    repeat(remove, HOUR)
