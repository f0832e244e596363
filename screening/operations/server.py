"""The site's processes: those that serve, and one that does jobs when there is no broker."""

import fcntl
import gc
import logging
import os
import socket
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from wsgiref.types import WSGIApplication

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver
from django.utils import autoreload

from screening.instruments import SCORED
from screening.operations import supervisor, web
from screening.operations.backups import folder
from screening.operations.workers import expire_backups, watch_database
from screening.records import translations
from screening.results import charts, pdf

Listen = Callable[[], socket.socket]


def run(prepare: Callable[[], None], listen: Listen) -> None:
    def serve_pages() -> None:
        import_module("screening.operations.metrics").open_files()
        translations.keep_fresh()
        pdf.warm()
        web.serve(application, listener)

    def in_background() -> None:
        listener.close()
        os.nice(5)  # an export can wait; a form should not
        (expire_backups if settings.REDIS_URL else watch_database)()

    web.share_one_heap()
    with scratch_folder() as scratch:
        # prometheus_client reads this when it is imported, which Django's checks do.
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = scratch
        prepare()
        application, listener = preload(), listen()
        others = [in_background] if not settings.REDIS_URL or folder.backups() else []
        supervisor.supervise([serve_pages] * settings.WEB_PROCESSES + others)


@contextmanager
def scratch_folder() -> Iterator[str]:
    """Takes all temporary files, so that those of a killed process go when the server stops."""
    with tempfile.TemporaryDirectory(prefix="memorycheck-", ignore_cleanup_errors=True) as scratch:
        # systemd clears old files from /tmp, but not from a folder that is locked.
        fcntl.flock(os.open(scratch, os.O_RDONLY), fcntl.LOCK_SH)
        tempfile.tempdir = scratch
        yield scratch


def preload() -> WSGIApplication:
    """Loaded once, before forking, so that all processes share the memory."""
    application = get_wsgi_application()
    get_resolver().reverse_dict  # noqa: B018
    for instrument in SCORED.values():
        instrument.bundled_model()
    import_module("weasyprint")
    charts.warm()
    if settings.REDIS_URL:
        import_module("screening.jobs.broker")
    gc.collect()
    web.return_free_memory()
    gc.freeze()
    return application


def run_for_developer(prepare: Callable[[], None], listen: Listen) -> None:
    """One process, which shows tracebacks and starts again when a file changes."""

    def watch_assets(sender: autoreload.BaseReloader, **_: object) -> None:
        # Their address holds a digest of them, which is taken at start-up.
        for place in settings.STATICFILES_DIRS:
            sender.watch_dir(Path(place), "**/*")

    def serve() -> None:
        autoreload.raise_last_exception()
        prepare()
        translations.keep_fresh()
        if not settings.REDIS_URL:
            threading.Thread(target=watch_database, daemon=True).start()
        web.serve(get_wsgi_application(), listen())

    settings.DEBUG = True
    for handler in logging.getLogger().handlers:
        handler.setFormatter(logging.Formatter("%(message)s %(facts)s", defaults={"facts": ""}))
    autoreload.autoreload_started.connect(watch_assets)
    autoreload.run_with_reloader(serve)
