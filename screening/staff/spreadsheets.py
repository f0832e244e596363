"""Writing CSV and XLSX in flat memory, so that text stays text and numbers stay numbers."""

import codecs
import csv
import io
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import chain
from typing import IO, Any

from modeling.tables import safe_cell
from screening.records.bulk import batches
from screening.staff.workbooks import ROWS_A_WRITE, Workbook

CSV = "text/csv; charset=utf-8"
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

Rows = Iterable[Sequence[Any]]


def write_csv(file: IO[bytes], headings: Sequence[str], rows: Rows) -> None:
    # Without the byte order mark, Excel garbles every script but Latin.
    file.write(codecs.BOM_UTF8)
    # Most texts are a few codes, over and over.
    safe = lru_cache(maxsize=4096)(safe_cell)
    lines = ([safe(cell) if type(cell) is str else cell for cell in row] for row in rows)
    for batch in batches(chain([headings], lines), ROWS_A_WRITE):
        csv.writer(text := io.StringIO()).writerows(batch)
        file.write(text.getvalue().encode())


@contextmanager
def workbook(file: IO[bytes]) -> Iterator[Workbook]:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        yield (book := Workbook(archive))
        book.finish()
