"""The broker's side of jobs. A message is a job's id and a hint to look: the row is the truth."""

import uuid

from celery import Celery
from django.conf import settings
from kombu.exceptions import OperationalError

# Waiting jobs are announced again and again, so an old message is worth nothing.
MESSAGE_SECONDS = 60
TASK = "work_on"

app = Celery("memorycheck", broker=settings.REDIS_URL, fixups=[])
app.conf.update(
    task_ignore_result=True,
    task_default_queue="memorycheck",
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    broker_transport_options={"socket_connect_timeout": 1, "socket_timeout": 5},
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_prefetch_multiplier=1,
)


def send(job_id: uuid.UUID) -> None:
    """Fails at once if the broker is down, so that no request waits for it."""
    options = {"max_retries": 0, "socket_timeout": 1}
    try:
        with app.connection_for_write(transport_options=options) as broker:
            app.send_task(
                TASK,
                [str(job_id)],
                connection=broker,
                retry=False,
                expires=MESSAGE_SECONDS,
                ignore_result=True,
            )
    except OperationalError as error:
        raise ConnectionError from error
