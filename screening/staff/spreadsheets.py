"""Writing CSV and XLSX, so that text stays text and numbers stay numbers."""

import csv
import io
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from typing import IO, Any

from modeling.tables import safe_cell

CSV = "text/csv; charset=utf-8"
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

Rows = Iterable[Sequence[Any]]


def write_csv(file: IO[bytes], headings: Sequence[str], rows: Rows) -> None:
    # Without the byte order mark, Excel garbles every script but Latin.
    text = io.TextIOWrapper(file, "utf-8-sig", newline="")
    try:
        writer = csv.writer(text)
        writer.writerow(headings)
        writer.writerows(
            [safe_cell(cell) if type(cell) is str else cell for cell in row] for row in rows
        )
    finally:
        text.detach()  # The file is the caller's to close.


class Workbook:
    def __init__(self, book: Any) -> None:
        self.book = book
        self.bold = book.add_format({"bold": True, "text_wrap": True, "valign": "top"})
        # As text, or Excel would take a line that begins with a dash for a formula.
        self.prose = book.add_format({"text_wrap": True, "valign": "top", "num_format": "@"})

    def add_sheet(
        self,
        title: str,
        headings: Sequence[str],
        rows: Rows,
        widths: Sequence[int] = (),
        *,
        is_prose: bool = False,
    ) -> None:
        sheet = self.book.add_worksheet(title[:31])
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(headings) - 1, 16)
        for column, width in enumerate(widths):
            sheet.set_column(column, column, width, self.prose if is_prose else None)
        sheet.write_row(0, 0, headings, self.bold)
        for number, row in enumerate(rows, 1):
            for column, cell in enumerate(row):
                if cell is None or cell == "":
                    continue
                if isinstance(cell, int | float):
                    sheet.write_number(number, column, cell)
                elif isinstance(cell, date):
                    sheet.write_datetime(number, column, cell)
                elif (text := str(cell)).startswith("<r>"):
                    # Whole, XlsxWriter would take it for its own markup and not escape it.
                    sheet.write_rich_string(number, column, text[0], text[1], text[2:])
                else:
                    sheet.write_string(number, column, text)


@contextmanager
def workbook(file: IO[bytes]) -> Iterator[Workbook]:
    import xlsxwriter

    with tempfile.TemporaryDirectory() as scratch:
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        with xlsxwriter.Workbook(file, {**options, "default_date_format": "yyyy-mm-dd"}) as book:
            yield Workbook(book)
