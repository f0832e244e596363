"""Lends a job another core."""

import gc
import multiprocessing
import signal
import threading
from concurrent.futures import ProcessPoolExecutor

import django

from screening.operations.supervisor import end_with_parent
from screening.records.bulk import SELDOM


def second_process() -> ProcessPoolExecutor:
    """Started afresh, since an open database and its locks must not be carried over a fork."""
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), set_up)


def set_up() -> None:
    # Ctrl-C reaches it too, and it is for the job to say how it ends.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
    django.setup()
    gc.freeze()
    gc.set_threshold(SELDOM)
