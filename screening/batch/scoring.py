"""Scores a table a batch at a time, so that memory stays flat however long it is."""

import csv
import gc
import io
import multiprocessing
import os
import threading
from collections import deque
from collections.abc import Collection, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

from modeling.catalogue import Model
from modeling.tables import RowNumber, Table, safe_cell
from questionnaires.validation import Checked
from screening.instruments.assess import assess_many
from screening.reading.answers import AnswerReader
from screening.reading.row_checks import RowChecks
from screening.reading.split_records import Line, rows_with_parts_marked
from screening.results.result import PUBLIC_FIELDS

BATCH_ROWS = 250
# A longer table is shared among processes. More of them than this would wait for the reading.
BATCHES_ALONE, MOST_PROCESSES = 4, 4
HEADER = ",".join(["id", *PUBLIC_FIELDS]) + "\r\n"

_public_values = attrgetter(*PUBLIC_FIELDS)


class Row(NamedTuple):
    number: RowNumber
    cells: dict[str, str]
    checked: Checked


class Scored(NamedTuple):
    csv: str
    rows: int
    # Each invalid row's number and message.
    faults: list[tuple[RowNumber, str | None]]


class LineChecker:
    def __init__(self, form: str, table: Table, ignored: Collection[str] = ()) -> None:
        self.table, self.checks = table, RowChecks(form, table, ignored, "row")
        self.check_answers = AnswerReader(form, table.columns, headings=table.headings).check

    def check(self, cells: list[str]) -> Checked:
        checked = self.check_answers(cells)
        if problem := self.table.misfit(cells):
            self.checks.query_misfit(cells, checked)
            # Its cells are under the wrong names, so any other complaint would mislead.
            return checked._replace(errors={"row": str(problem)})
        self.checks.query(cells, checked)
        return checked


def checked_rows(form: str, table: Table) -> Iterator[Row]:
    check = LineChecker(form, table).check
    for number, cells in rows_with_parts_marked(form, table):
        yield Row(number, dict(zip(table.columns, cells, strict=False)), check(cells))


class Scorer:
    def __init__(self, form: str, table: Table, model: Model, ignored: Collection[str]) -> None:
        self.form, self.model, self.check = form, model, LineChecker(form, table, ignored).check
        self.id_at = table.columns.index("id") if "id" in table.columns else None

    def score(self, batch: list[Line]) -> Scored:
        checked = [self.check(cells) for _number, cells in batch]
        results = assess_many(self.form, checked, self.model)
        text, at = io.StringIO(), self.id_at
        # Only the id is the user's text: every message begins with our own words.
        csv.writer(text).writerows(
            ("" if at is None else safe_cell(cells[at].strip()), *_public_values(result))
            for (_number, cells), result in zip(batch, results, strict=True)
        )
        faults = [
            (line[0], result.message)
            for line, row, result in zip(batch, checked, results, strict=True)
            if row.errors
        ]
        return Scored(text.getvalue(), len(batch), faults)


_scorer: Scorer


def _adopt(scorer: Scorer) -> None:
    global _scorer
    _scorer = scorer
    # Scoring makes few cycles, and looking for them often is slow.
    gc.freeze()
    gc.set_threshold(50_000)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _score(batch: list[Line]) -> Scored:
    return _scorer.score(batch)


def scored_batches(
    form: str, table: Table, model: Model, ignored: Collection[str]
) -> Iterator[Scored]:
    """In the table's order."""
    scorer = Scorer(form, table, model, ignored)
    rows = rows_with_parts_marked(form, table)
    batches = iter(lambda: list(islice(rows, BATCH_ROWS)), [])
    yield from map(scorer.score, islice(batches, BATCHES_ALONE))
    processes, forking = (
        min(os.cpu_count() or 1, MOST_PROCESSES),
        multiprocessing.get_context("fork"),
    )
    with ProcessPoolExecutor(processes, forking, _adopt, (scorer,)) as pool:
        waiting: deque[Future[Scored]] = deque()
        for batch in batches:
            waiting.append(pool.submit(_score, batch))
            if len(waiting) > 4 * processes:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
