"""Rows from CSV and its relatives."""

import csv
import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from typing import BinaryIO, TextIO

from modeling.tables.header import SEARCHED_ROWS, Naming, Sheet, find_header
from modeling.tables.limits import Limits, TableError, gettext_noop

SEPARATORS = ",;\t|"
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
BLOCK_BYTES = 1 << 16
UNREADABLE = gettext_noop(
    "The file is not text in UTF-8, UTF-16 or Windows-1252. Save it as CSV UTF-8 or XLSX."
)


@contextmanager
def read_delimited(file: BinaryIO, naming: Naming, limits: Limits) -> Iterator[list[Sheet]]:
    """The whole file is checked first, so none is half imported."""
    from charset_normalizer import from_bytes  # a megabyte that most web processes never need

    matches = from_bytes(_telling_bytes(file), cp_isolation=ENCODINGS, threshold=10)
    # Not the best guess: with one rare name, that can be Windows-1252 for sound UTF-8.
    match = min(matches, key=lambda each: ENCODINGS.index(each.encoding), default=None)
    if match is None:
        raise TableError(UNREADABLE)
    file.seek(0)
    text = io.TextIOWrapper(file, "utf_8_sig" if match.encoding == "utf_8" else match.encoding)
    try:
        top = list(islice(_lines(text, limits), 2 * SEARCHED_ROWS))
        headers = {each: find_header(_tolerant_rows(top, each), naming) for each in SEPARATORS}
        separator = max(headers, key=headers.__getitem__)
        header = headers[separator]
        line_count = sum(1 for _ in islice(_lines(text, limits), header.last_row + limits.rows + 1))
        text.seek(0)
        yield [Sheet("", header, line_count, _rows(text, separator))]
    finally:
        text.detach()  # The file is the caller's to close.


def _telling_bytes(file: BinaryIO) -> bytes:
    """The first block that is not plain ASCII: however deep it lies, only it shows the encoding."""
    for block in iter(partial(file.read, BLOCK_BYTES), b""):
        if not block.isascii():
            # End on a whole character. Reading in pairs keeps UTF-16 in step.
            while block[-1] > 127 and len(block) < 2 * BLOCK_BYTES and (more := file.read(2)):
                block += more
            return block
    return b""


def _lines(text: TextIO, limits: Limits) -> Iterator[str]:
    text.seek(0)
    try:
        for line in iter(partial(text.readline, limits.line_characters + 1), ""):
            if "\0" in line:
                raise TableError(UNREADABLE)
            if len(line) > limits.line_characters:
                raise TableError(
                    gettext_noop("A line is longer than %(most)s characters."),
                    most=f"{limits.line_characters:,}",
                )
            yield line
    except UnicodeError as error:
        raise TableError(UNREADABLE) from error


def _tolerant_rows(lines: list[str], separator: str) -> Iterator[list[str]]:
    with suppress(csv.Error):
        yield from csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _rows(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    # Strict, since a quotation mark left open would swallow every later row in silence.
    row = 1
    try:
        for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
            yield cells
            row += 1
    except csv.Error as error:
        raise TableError(
            gettext_noop(
                "Row %(row)s has a quotation mark out of place, or a cell of more than "
                "%(most)s characters."
            ),
            row=row,
            most=f"{csv.field_size_limit():,}",
        ) from error
