"""Scores a table a batch at a time, so that memory stays flat however long it is."""

import csv
import io
from collections.abc import Iterator
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

from modeling.catalogue import Model
from modeling.tables import RowNumber, Table, safe_cell
from questionnaires.validation import Checked
from screening.instruments.assess import assess_many
from screening.reading.answers import AnswerReader
from screening.results.result import PUBLIC_FIELDS, Result

BATCH_ROWS = 100
OUTPUT_COLUMNS = ["id", *PUBLIC_FIELDS]

_public_values = attrgetter(*PUBLIC_FIELDS)


class Row(NamedTuple):
    number: RowNumber
    cells: dict[str, str]
    checked: Checked


def checked_rows(form: str, table: Table) -> Iterator[Row]:
    columns, check = table.columns, AnswerReader(form, table.columns).check
    for number, cells in table.rows:
        named = dict(zip(columns, cells, strict=False))
        checked = check(named)
        if problem := table.misfit(cells):
            # Its cells are under the wrong names, so any other complaint would mislead.
            checked = checked._replace(errors={"row": str(problem)})
        yield Row(number, named, checked)


def scored_batches(form: str, table: Table, model: Model) -> Iterator[list[tuple[Row, Result]]]:
    rows = checked_rows(form, table)
    while batch := list(islice(rows, BATCH_ROWS)):
        results = assess_many(form, [row.checked for row in batch], model)
        yield list(zip(batch, results, strict=True))


def as_csv(batch: list[tuple[Row, Result]], *, with_header: bool) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    if with_header:
        writer.writerow(OUTPUT_COLUMNS)
    # Only the id is the user's text: every message begins with our own words.
    writer.writerows(
        (safe_cell(row.cells.get("id", "").strip()), *_public_values(result))
        for row, result in batch
    )
    return text.getvalue()
