"""Opens a CSV or a workbook as people save them."""

import os
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

from modeling.tables.delimited import read_delimited
from modeling.tables.header import SEARCHED_ROWS, Header, Naming, Sheet, WithMargin, by_name
from modeling.tables.limits import DEFAULT_LIMITS, Limits, TableError, gettext_noop
from modeling.tables.workbook import SIGNATURES, read_workbook


@dataclass(frozen=True)
class SheetRow:
    """A row's number, where several sheets are read."""

    number: int
    sheet: str

    def __str__(self) -> str:
        return f"{self.number} ({self.sheet})"


RowNumber = int | SheetRow


@dataclass(frozen=True)
class Table:
    """`rows` streams (row number as a spreadsheet shows it, cells), leaving out empty rows.

    Short rows are padded. A row that is too long keeps its surplus cells: ask `misfit`.
    Sheets follow one another, each blank in the columns that only others have.
    """

    # Each column's heading, as it was typed.
    headings: dict[str, str]
    columns: list[str]
    # Those that the caller did not expect.
    unknown: list[str]
    rows: Iterator[tuple[RowNumber, list[str]]]
    # The columns of each sheet that is read. A CSV's one sheet has no name.
    sheets: dict[str, list[str]]
    # Sheets that hold something else, or are hidden.
    left_out: list[Sheet]
    repeated: list[str]

    def misfit(self, cells: list[str]) -> TableError | None:
        """Why these cells cannot be matched to the columns, if they cannot."""
        if len(cells) == len(self.columns):
            return None
        return TableError(
            gettext_noop(
                "It has %(cells)s cells for %(columns)s columns. "
                "Put quotation marks around any value that holds a comma or other separator."
            ),
            cells=len(cells),
            columns=len(self.columns),
        )


@contextmanager
def open_table(
    source: Path | BinaryIO,
    expected: Collection[str] | Naming = (),
    limits: Limits = DEFAULT_LIMITS,
    *,
    may_repeat: bool = False,
) -> Iterator[Table]:
    """`expected` names help to find the header; whether they are all there is for the caller.

    A repeated column is refused, unless the caller would ignore it or asks to see `repeated`.
    """
    naming = expected if callable(expected) else by_name(expected)
    with ExitStack() as stack:
        file = stack.enter_context(_open(source)) if isinstance(source, Path) else source
        if not file.seekable():
            raise TableError("The table must be a saved file, not a pipe.")
        limits.check_bytes(file.seek(0, os.SEEK_END))
        file.seek(0)
        read = read_workbook if file.read(4) in SIGNATURES else read_delimited
        file.seek(0)
        sheets = stack.enter_context(read(file, naming, limits))
        best = max(sheet.header for sheet in sheets if not sheet.is_hidden)
        if not best.labels:
            raise TableError(
                gettext_noop("The file has no column names in its first %(rows)s rows."),
                rows=SEARCHED_ROWS,
            )
        kept = [sheet for sheet in sheets if not sheet.is_hidden and _fits(sheet.header, best)]
        limits.check_rows(sum(sheet.row_count - sheet.header.last_row for sheet in kept))
        headings: dict[str, str] = {}
        own_columns, repeated = {}, []
        for sheet in kept:
            own_columns[sheet.name], twice = sheet.header.columns()
            for name, heading in zip(own_columns[sheet.name], sheet.header.headings, strict=True):
                headings.setdefault(name, heading)
            repeated += [name for name in twice if name in sheet.header.names or not expected]
            if repeated and not may_repeat:
                raise TableError(
                    gettext_noop(
                        "The column %(name)s stands twice in row %(row)s. Remove or rename one."
                    ),
                    name=repeated[0],
                    row=SheetRow(sheet.header.row, sheet.name) if kept[1:] else sheet.header.row,
                )
        limits.check_columns(len(headings))
        columns = list(headings)
        bodies = [_body(sheet, limits) for sheet in kept]
        if len(kept) > 1:
            bodies = [
                _under(columns, own_columns[sheet.name], sheet.name, body)
                for sheet, body in zip(kept, bodies, strict=True)
            ]
        left_out = [sheet for sheet in sheets if sheet.name not in own_columns]
        known = {name for sheet in kept for name in sheet.header.names}
        unknown = [name for name in columns if name not in known]
        yield Table(headings, columns, unknown, chain(*bodies), own_columns, left_out, repeated)


def _open(path: Path) -> BinaryIO:
    try:
        return path.open("rb")
    except OSError as error:
        raise TableError(f"Cannot read {path}: {error.strerror}.") from error


def _fits(header: Header, best: Header) -> bool:
    """Half is enough, so that a sheet with a few misspelt headings is refused, not passed over."""
    if header is best or header.known >= max(best.known / 2, 2):
        return True
    ours, theirs = (set(each.columns()[0]) for each in (header, best))
    return 2 * len(ours & theirs) > len(theirs)


def _body(sheet: Sheet, limits: Limits) -> Iterator[tuple[RowNumber, list[str]]]:
    top, width = sheet.header.last_row, len(sheet.header.headings)
    header_rows = []
    places = {heading: at for at, heading in enumerate(sheet.header.headings) if heading}
    below_titles = islice(sheet.rows, sheet.header.row - 1, None)
    for number, cells in enumerate(below_titles, sheet.header.row):
        if number - top > limits.rows:
            limits.check_rows(number - top)
        if not any(map(str.strip, cells)):
            continue
        if len(cells) < width:
            cells += [""] * (width - len(cells))
        while len(cells) > width and not cells[-1].strip():
            cells.pop()
        if number <= top:
            header_rows.append(cells)
        elif cells not in header_rows:  # A register repeats them on each printed page.
            if cells[0] in places and _heads_other_columns(cells, places, width):
                raise TableError(
                    gettext_noop(
                        "Row %(row)s begins a table with other columns. Put it on its own sheet."
                    ),
                    row=SheetRow(number, sheet.name) if sheet.name else number,
                )
            yield number, cells


def _heads_other_columns(cells: list[str], places: dict[str, int], width: int) -> bool:
    """As when a later export, with a column added or moved, is pasted below the first."""
    shifts = [at - places[cell] for at, cell in enumerate(cells) if cell in places]
    return len(shifts) > max(len(places) / 2, 1) and (any(shifts) or len(cells) > width)


def _under(
    columns: list[str], own: list[str], sheet: str, body: Iterator[tuple[RowNumber, list[str]]]
) -> Iterator[tuple[RowNumber, list[str]]]:
    places = [own.index(name) if name in own else None for name in columns]
    for number, cells in body:
        assert isinstance(number, int)
        moved = ["" if at is None else cells[at] for at in places]
        if isinstance(cells, WithMargin):
            moved = WithMargin(moved, cells.margin)
        yield SheetRow(number, sheet), moved
