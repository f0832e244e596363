"""Gunicorn, and beside it the process that does jobs when there is no broker."""

import gc
import logging
import os
import signal
import sys
import time
from contextlib import suppress
from importlib import import_module
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connections
from django.urls import get_resolver
from gunicorn import glogging
from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter

from screening.instruments import SCORED
from screening.operations.workers import watch_database
from screening.results import charts, pdf

THREADS = 8
GRACE_SECONDS = 5


class QuietLogger(glogging.Logger):
    """Gunicorn's own handlers would print a failed request's path."""

    def setup(self, cfg: Any) -> None:
        self.error_log.propagate = True
        self.error_log.setLevel(logging.WARNING)


def prepare_process(worker: object) -> None:
    # The arbiter passes Ctrl-C on. Told twice at once, gunicorn's worker can hang until killed.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    pdf.warm()


class Site(BaseApplication):
    def __init__(self, **options: Any) -> None:
        self.options = {
            "workers": settings.WEB_PROCESSES,
            "threads": THREADS,
            "preload_app": True,
            "keepalive": 5,
            "graceful_timeout": GRACE_SECONDS,
            "timeout": 120,
            "logger_class": QuietLogger,
            "control_socket_disable": True,
            # What a proxy says is weighed in operations.proxy alone.
            "forwarded_allow_ips": "",
            "post_worker_init": prepare_process,
            **options,
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        """Loaded once, before forking, so that all processes share the memory."""
        application = get_wsgi_application()
        get_resolver().reverse_dict  # noqa: B018
        for instrument in SCORED.values():
            instrument.bundled_model()
        import_module("weasyprint")
        charts.warm()
        if settings.REDIS_URL:
            import_module("screening.jobs.broker")
        connections.close_all()
        gc.freeze()
        return application

    def run(self) -> None:
        (Arbiter if settings.REDIS_URL else ArbiterWithJobs)(self).run()


class ArbiterWithJobs(Arbiter):
    job_pid = 0

    def has_job_process(self) -> bool:
        with suppress(ChildProcessError):
            return bool(self.job_pid) and os.waitpid(self.job_pid, os.WNOHANG)[0] == 0
        return False

    def manage_workers(self) -> None:
        super().manage_workers()
        if not self.has_job_process():
            self.job_pid = os.fork()
            if self.job_pid == 0:
                self.become_job_process()

    def become_job_process(self) -> None:
        try:
            for listener in self.LISTENERS:
                listener.close()
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            os.nice(5)  # an export can wait; a form should not
            watch_database(parent=self.pid)
        finally:
            sys.exit()  # never back into the arbiter's loop

    def stop(self, graceful: bool = True) -> None:
        if self.has_job_process():
            os.kill(self.job_pid, signal.SIGTERM)
        deadline = time.monotonic() + GRACE_SECONDS
        super().stop(graceful)
        while self.has_job_process():
            if time.monotonic() > deadline:
                os.kill(self.job_pid, signal.SIGKILL)
            time.sleep(0.05)
