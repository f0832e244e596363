"""Sheets from an XLSX, XLSB, XLS or ODS workbook."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, BinaryIO, cast

from modeling.tables.header import SEARCHED_ROWS, Naming, Sheet, WithMargin, find_header
from modeling.tables.limits import MEGABYTE, Limits, TableError, gettext_noop

ZIP, OLD_EXCEL = SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
READER = Path(__file__).with_name("workbook_process.py")
# The reader's memory: what it needs anyway, and what a byte of workbook or a cell may add.
BASE_MEMORY, MEMORY_PER_BYTE, MEMORY_PER_CELL = 128 * MEGABYTE, 40, 150

DAMAGED = gettext_noop("The file is not a workbook, or is damaged. Save it again as XLSX.")
REFUSALS = {
    "damaged": DAMAGED,
    "password": gettext_noop("The workbook has a password. Save a copy without one."),
    "memory": gettext_noop(
        "A sheet reaches too far to be read. Press Ctrl+End in it to find any stray cell and "
        "delete that, or save the sheet as CSV."
    ),
}


@contextmanager
def read_workbook(file: BinaryIO, naming: Naming, limits: Limits) -> Iterator[list[Sheet]]:
    """
    A sheet is held in memory from corner to corner, and the parser aborts if that fails. So it
    runs in a process of its own, with only the memory that a workbook of this size can need.
    """
    size = _unpacked_size(file, limits)
    memory = BASE_MEMORY + min(MEMORY_PER_BYTE * size, MEMORY_PER_CELL * limits.sheet_cells)
    command = [sys.executable, "-P", str(READER), str(memory), str(SEARCHED_ROWS)]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as reader:
        sent, received = cast(IO[bytes], reader.stdin), cast(IO[bytes], reader.stdout)
        try:
            file.seek(0)
            with suppress(BrokenPipeError), sent:
                shutil.copyfileobj(file, sent)
            yield _sheets(received, naming, limits)
        finally:
            reader.kill()


def _unpacked_size(file: BinaryIO, limits: Limits) -> int:
    if file.read(4) == OLD_EXCEL:
        return file.seek(0, os.SEEK_END)
    try:
        with zipfile.ZipFile(file) as archive:
            size = sum(part.file_size for part in archive.infolist())
    except Exception as error:  # zipfile passes on whatever a damaged directory makes it raise.
        raise TableError(DAMAGED) from error
    if size > limits.unpacked_bytes:
        raise TableError(
            gettext_noop("The workbook unpacks to more than %(most)s MB. Save it as CSV."),
            most=f"{limits.unpacked_bytes / MEGABYTE:,g}",
        )
    return size


def _next_message(received: IO[bytes]) -> Any:
    line = received.readline()
    message = json.loads(line) if line.endswith(b"\n") else "memory"
    if isinstance(message, str):
        raise TableError(REFUSALS[message])
    return message


def _sheets(received: IO[bytes], naming: Naming, limits: Limits) -> list[Sheet]:
    sheets = []
    for place, about in enumerate(_next_message(received)):
        if about["rows"] * about["columns"] > limits.sheet_cells:
            raise TableError(
                gettext_noop(
                    "A sheet spans %(rows)s rows and %(columns)s columns, which is more than "
                    "%(most)s cells. Delete any stray cells, or save it as CSV."
                ),
                rows=f"{about['rows']:,}",
                columns=f"{about['columns']:,}",
                most=f"{limits.sheet_cells:,}",
            )
        header = find_header(about["top"], naming)
        rows = _rows(received, place, header.headings)
        sheets.append(Sheet(about["name"], header, about["rows"], rows, about["is_hidden"]))
    if all(sheet.is_hidden for sheet in sheets):
        raise TableError(gettext_noop("The workbook has no visible sheet with anything in it."))
    return sheets


def _rows(received: IO[bytes], wanted: int, headings: list[str]) -> Iterator[list[str]]:
    def within_table(cells: list[str]) -> list[str]:
        """A note beside the table shifts nothing, unlike a CSV's surplus cell. A heading counts."""
        if (inside := cells[: len(headings)]) == headings:
            return cells
        margin = list(filter(None, cells[len(headings) :]))
        return WithMargin(inside, margin) if margin else inside

    while True:
        place, rows = _next_message(received)
        if place == wanted and not rows:
            return
        if place == wanted:
            yield from map(within_table, rows) if len(rows[0]) > len(headings) else rows
