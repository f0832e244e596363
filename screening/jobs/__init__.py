"""Work that outlasts a request.

A job's function is `def f(run: Run, **arguments)`, listed in `catalogue`, and returns JSON.
It may be run again after a crash, so it must be idempotent. Arguments and outcomes are not reached
by erasure: anything about a person belongs in a stored file.
"""

from screening.jobs.files import file_response, open_file, save_file
from screening.jobs.queue import cancel, enqueue
from screening.jobs.run import JobFailed, Run

__all__ = [
    "JobFailed",
    "Run",
    "cancel",
    "enqueue",
    "file_response",
    "open_file",
    "save_file",
]
