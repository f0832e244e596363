"""Stores an import's batches in their order. A second process shares the work of a large one."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from itertools import islice, starmap
from typing import NamedTuple

from screening.operations.second_process import second_process
from screening.records import bulk
from screening.records.models import ImportBatch
from screening.records.services import ImportDraft, ImportedRow

# Fewer are stored before another process could be of use.
MANY_ROWS = 5_000
# Batches in a turn. The job's own process takes fewer, since it also reads the file.
OUR_SHARE, THEIR_SHARE = 1, 2
CACHE_MEGABYTES = 40

# In the second process, the batches that wait for their turn.
waiting: list[ImportDraft] = []


class Unsaved(NamedTuple):
    batch: ImportBatch
    rows: list[ImportedRow]


def draft_theirs(batches: list[Unsaved]) -> None:
    waiting[:] = starmap(ImportDraft, batches)


def store_theirs() -> None:
    with bulk.larger_cache(CACHE_MEGABYTES):
        while waiting:
            waiting.pop(0).store()


def wait_for(tasks: list[Future[None]]) -> None:
    for task in tasks:
        task.result()


def store_in_turns(batches: Iterator[Unsaved], other: Executor, go_on: Callable[[], None]) -> None:
    """Each process drafts while the other writes."""
    # There is nothing to store yet, but this starts the process.
    last_turn = [other.submit(store_theirs)]
    while ours := list(islice(batches, OUR_SHARE)):
        drafting = other.submit(draft_theirs, list(islice(batches, THEIR_SHARE)))
        drafts = list(starmap(ImportDraft, ours))
        wait_for(last_turn)
        while drafts:
            go_on()
            drafts.pop(0).store()
        go_on()
        last_turn = [drafting, other.submit(store_theirs)]
    wait_for(last_turn)


def store_all(batches: Iterator[Unsaved], rows: int, go_on: Callable[[], None]) -> None:
    """`go_on` raises an error if no more should be stored."""
    with bulk.larger_cache(CACHE_MEGABYTES):
        if rows < MANY_ROWS:
            for unsaved in batches:
                ImportDraft(*unsaved).store()
        else:
            with second_process() as other:
                store_in_turns(batches, other, go_on)
