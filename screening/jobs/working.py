"""Does a job while showing that its worker lives. The same with and without a broker."""

import threading
import uuid
from contextlib import suppress

from django.db import Error, close_old_connections, connection

from screening.jobs import queue
from screening.jobs.run import Run

PULSE_SECONDS = 1


def work_on(job_id: uuid.UUID | str) -> None:
    close_old_connections()
    job = queue.claim(job_id)
    if job is None:
        return
    run, ended = Run(job), threading.Event()
    threading.Thread(target=pulse, args=(run, ended), daemon=True).start()
    try:
        run.perform()
    except (SystemExit, KeyboardInterrupt):
        # Told to stop, which is no fault of the job's: the next worker starts it afresh.
        connection.close()
        run.row.update(state=job.State.WAITING)
        raise
    finally:
        ended.set()


def pulse(run: Run, ended: threading.Event) -> None:
    """On its own connection, so that progress shows even from inside a transaction."""
    while not ended.wait(PULSE_SECONDS):
        close_old_connections()
        with suppress(Error):
            run.is_stopped = not run.record(run.row)
    connection.close()
