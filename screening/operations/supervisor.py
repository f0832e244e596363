"""Keeps forked processes alive until it is told to stop."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
GRACE_SECONDS = 6
RESTART_PAUSE_SECONDS = 0.5

logger = logging.getLogger(__name__)


def exit_on_signal() -> None:
    """Only on the first: Ctrl-C and the supervisor's SIGTERM both come, and tidying takes time."""

    def stop(*_: object) -> None:
        for number in STOP_SIGNALS:
            signal.signal(number, lambda *_: None)  # SIG_IGN complains of one already on its way.
        sys.exit()

    for number in STOP_SIGNALS:
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # as by nohup
            signal.signal(number, stop)


def supervise(tasks: list[Callable[[], None]]) -> None:
    """Runs each task in a process of its own, and again whenever that process ends."""
    exit_on_signal()
    running: dict[int, BaseProcess] = {}
    try:
        while True:
            for place, task in enumerate(tasks):
                if place not in running:
                    running[place] = start(task)
            wait([process.sentinel for process in running.values()])
            time.sleep(RESTART_PAUSE_SECONDS)
            for place, process in list(running.items()):
                if not process.is_alive():
                    facts = {"exit_code": running.pop(place).exitcode}
                    logger.warning("A process ended, and is replaced.", extra={"facts": facts})
    finally:
        stop_all(multiprocessing.active_children())


def start(task: Callable[[], None]) -> BaseProcess:
    process = multiprocessing.get_context("fork").Process(target=run_child, args=[task])
    process.start()
    return process


def run_child(task: Callable[[], None]) -> None:
    threading.Thread(target=end_with_parent, daemon=True).start()
    try:
        task()
    except Exception:  # multiprocessing would print its message, which might quote an answer
        logger.exception("A process failed.")
        sys.exit(1)


def end_with_parent() -> None:
    """Or an orphan would keep the port."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)


def stop_all(processes: list[BaseProcess]) -> None:
    for process in processes:
        process.terminate()
    deadline = time.monotonic() + GRACE_SECONDS
    for process in processes:
        process.join(max(0, deadline - time.monotonic()))
        process.kill()
        process.join()
