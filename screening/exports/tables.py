"""Writes an export's tables in flat memory. Python's own writers take several times as long."""

import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from modeling.tables import safe_cell
from screening.exports.paging import BATCH
from screening.records.bulk import batches

Row = dict[str, Any]
FIRST_EXCEL_DAY = "1900-01-01"
COLUMN_WIDTH = 16
PANIC_CODE = re.compile(r"Os \{ code: (\d+)")


class Table(NamedTuple):
    name: str
    headings: Sequence[str]
    # The columns that hold anything but ids, days and our own codes.
    uncoded: Sequence[str]
    # Each has exactly the headings, in their order.
    rows: Iterable[Row]
    # The columns that hold a day, in ISO 8601.
    days: Sequence[str] = ()
    widths: Sequence[float] = ()


def write_csv(file: BinaryIO, table: Table) -> None:
    import rustpy_xlsxwriter as writer

    # Without the byte order mark, Excel garbles every script but Latin.
    writer.write_csv([{name: name for name in table.headings}], file, header=False, bom=True)
    for batch in batches(table.rows, BATCH):
        for name in table.uncoded:
            for row in batch:
                if type(cell := row[name]) is str:
                    row[name] = safe_cell(cell)
        writer.write_csv(batch, file, header=False)


def with_dates(table: Table) -> Iterator[Row]:
    for row in table.rows:
        for name in table.days:
            if row[name] and row[name] >= FIRST_EXCEL_DAY:
                row[name] = date.fromisoformat(row[name])
        yield row


@contextmanager
def system_errors() -> Iterator[None]:
    """At a full disk the workbook's writer panics, which would end the worker and not the job."""
    try:
        yield
    except BaseException as error:
        if found := type(error).__name__ == "PanicException" and PANIC_CODE.search(str(error)):
            raise OSError(int(found[1]), "The workbook could not be written.") from error
        raise


def write_workbook(file: BinaryIO, tables: Sequence[Table]) -> None:
    import rustpy_xlsxwriter as writer

    # To anything but a path, it would build the whole file in memory first.
    with tempfile.TemporaryDirectory() as folder, system_errors():
        path = Path(folder) / "export.xlsx"
        writer.write_worksheets(
            [(table.name, with_dates(table)) for table in tables],
            str(path),
            freeze_panes={"general": {"row": 1}},
            datetime_format="yyyy-mm-dd",
            bold_headers=True,
            column_width={"general": COLUMN_WIDTH},
            column_widths={table.name: list(table.widths) for table in tables if table.widths},
        )
        with path.open("rb") as written:
            shutil.copyfileobj(written, file)
