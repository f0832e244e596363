"""A program that turns the workbook on its input into lines of JSON. workbook.py starts it.

The first line describes the sheets. Each later one is a sheet's place and some of its rows, and no
rows end the sheet. A line that is only a word says why the workbook cannot be read.
"""

import io
import json
import re
import resource
import sys
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice, repeat
from pathlib import PurePosixPath
from xml.etree import ElementTree

from python_calamine import CalamineSheet, CalamineWorkbook, CellError, PasswordError
from python_calamine import SheetTypeEnum as SheetType
from python_calamine import SheetVisibleEnum as Visibility

# Written like a spreadsheet's own errors, so that it is refused as they are.
UNCALCULATED = "#UNCALCULATED!"
ROWS_A_LINE = 200
BLOCK_BYTES = 1 << 20
FORMULA = rb'<c r="([A-Z]+)(\d+)"([^>]*)><f\b[^<]*(?:</f>)?(%s)</c>'
NO_VALUE = rb"<v ?/>|<v></v>|"

# The columns, by row, of a sheet's formulas that have no result.
Gaps = dict[int, list[int]]
# The row and column of a merged cell's first and last corners.
Merge = tuple[tuple[int, int], tuple[int, int]]
ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
SPANS_ROWS = re.compile(rb"""number-rows-spanned=["'](?!1["'])""")
# A spreadsheet keeps 15 digits of a number.
TOO_LONG = 10**15


def text(value: object) -> str:
    if isinstance(value, CellError):
        return value.value  # So that "#DIV/0!" is refused, not read as "don't know".
    if isinstance(value, int | float) and abs(value) >= TOO_LONG:
        return f"{value:.15g}"  # So that a long id does not seem whole.
    if isinstance(value, bool) or (isinstance(value, float) and value.is_integer()):
        return str(int(value))
    return str(value)


class Texts(dict[object, str]):
    def __missing__(self, value: object) -> str:
        if len(self) > 4096:
            self.clear()
        self[value] = written = text(value)
        return written


def survey(archive: zipfile.ZipFile) -> tuple[dict[str, Gaps], set[str]]:
    """
    Of an XLSX: its uncalculated formulas, which the parser would give as a blank or a 0, and the
    sheets with merged cells, since the parser reads a whole sheet again to list those.
    """
    gaps: dict[str, Gaps] = defaultdict(lambda: defaultdict(list))
    with_merges: set[str] = set()
    book = archive.read("xl/workbook.xml")
    # A library that cannot calculate may store 0, and ask for the sums to be done on opening.
    zero = rb"<v>0</v>|" if b'fullCalcOnLoad="1"' in book else b""
    formula = re.compile(FORMULA % (zero + NO_VALUE))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    parts = {link.get("Id"): PurePosixPath("/xl", link.attrib["Target"]) for link in links}
    for sheet in ElementTree.fromstring(book).iterfind(".//{*}sheet"):
        link = next(value for key, value in sheet.items() if key.endswith("}id"))
        if (part := str(parts.get(link))[1:]) not in archive.namelist():
            continue
        rest = b""
        for block in iter(partial(archive.open(part).read, BLOCK_BYTES), b""):
            rows, _, rest = (rest + block).rpartition(b"</row>")
            for letters, row, kind, value in formula.findall(rows) if b"<f" in rows else ():
                if not (value and b't="str"' in kind):  # That one's result is an empty text.
                    places = enumerate(reversed(letters))
                    column = sum((letter - ord("@")) * 26**place for place, letter in places)
                    gaps[sheet.attrib["name"]][int(row) - 1].append(column - 1)
        if b"mergeCell " in rest:
            with_merges.add(sheet.attrib["name"])
    return gaps, with_merges


def ods_merges(content: bytes) -> dict[str, list[Merge]]:
    """Each sheet's cells that are merged downwards, which the parser does not list for an ODS."""
    sheets: dict[str, list[Merge]] = {}
    merges: list[Merge] = []
    row = column = 0
    parts = ElementTree.iterparse(io.BytesIO(content)) if SPANS_ROWS.search(content) else ()
    for _end, part in parts:
        if part.tag in (f"{ODS}table-cell", f"{ODS}covered-table-cell"):
            if (span := int(part.get(f"{ODS}number-rows-spanned", 1))) > 1:
                merges.append(((row, column), (row + span - 1, column)))
            column += int(part.get(f"{ODS}number-columns-repeated", 1))
        elif part.tag == f"{ODS}table-row":
            row, column = row + int(part.get(f"{ODS}number-rows-repeated", 1)), 0
        elif part.tag == f"{ODS}table":
            sheets[part.get(f"{ODS}name", "")], merges, row = merges, [], 0
        part.clear()
    return sheets


def rows_of(sheet: CalamineSheet, gaps: Gaps) -> Iterator[list[str]]:
    remembered, left = Texts().__getitem__, (sheet.start or (0, 0))[1]
    below = repeat([""] * sheet.width, max(gaps, default=0) - sheet.total_height)
    rows: Iterator[Sequence[object]] = chain(sheet.iter_rows(preserve_errors=True), below)
    for row, values in enumerate(rows):
        try:
            cells = list(map(remembered, values))
        except TypeError:  # An error cell cannot be remembered.
            cells = list(map(text, values))
        for column in gaps.get(row, ()):
            if 0 <= column - left < len(cells):
                cells[column - left] = UNCALCULATED
        yield cells


def filled_down(
    sheet: CalamineSheet, merged: list[Merge], rows: Iterator[list[str]]
) -> Iterator[list[str]]:
    """A cell that is merged down several rows, such as their village, holds for each of them."""
    left = (sheet.start or (0, 0))[1]
    starting = defaultdict(list)
    for (first, column), (last, _column) in merged:
        if 0 <= column - left < sheet.width:
            starting[first].append((column - left, last))
    merges: list[tuple[int, int, str]] = []
    for row, cells in enumerate(rows):
        merges = [merge for merge in merges if row <= merge[1]]
        for column, _last, value in merges if any(cells) else ():
            cells[column] = cells[column] or value
        merges += [(column, last, cells[column]) for column, last in starting.get(row, ())]
        yield cells


def send(message: object) -> None:
    print(json.dumps(message, separators=(",", ":"), check_circular=False), flush=True)


def send_sheets(content: bytes, top_rows: int) -> None:
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    gaps: dict[str, Gaps] = defaultdict(dict)
    listed, merges = set(workbook.sheet_names), {}
    if content.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(content))
        if "xl/workbook.xml" in archive.namelist():
            gaps, listed = survey(archive)
        elif "content.xml" in archive.namelist():
            listed, merges = set(), ods_merges(archive.read("content.xml"))
    sheets = [
        (
            workbook.get_sheet_by_name(about.name, load_merged_cells=about.name in listed),
            about.visible,
        )
        for about in workbook.sheets_metadata
        if about.typ == SheetType.WorkSheet
    ]
    sheets = [(sheet, visible) for sheet, visible in sheets if sheet.end]
    send(
        [
            {
                "name": sheet.name,
                "is_hidden": visible != Visibility.Visible,
                "rows": sheet.total_height + 1,
                "columns": sheet.total_width + 1,
                "top": list(islice(rows_of(sheet, gaps[sheet.name]), top_rows)),
            }
            for sheet, visible in sheets
        ]
    )
    for place, (sheet, _visible) in enumerate(sheets):
        rows = rows_of(sheet, gaps[sheet.name])
        if merged := sheet.merged_cell_ranges if sheet.name in listed else merges.get(sheet.name):
            rows = filled_down(sheet, merged, rows)
        while some := list(islice(rows, ROWS_A_LINE)):
            send([place, some])
        send([place, []])


if __name__ == "__main__":
    memory, top_rows = map(int, sys.argv[1:])
    _soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    if hard == resource.RLIM_INFINITY or memory < hard:
        resource.setrlimit(resource.RLIMIT_DATA, (memory, hard))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # An abort must leave no one's answers behind.
    try:
        send_sheets(sys.stdin.buffer.read(), top_rows)
    except PasswordError:
        send("password")
    except MemoryError:
        send("memory")
    except BaseException:  # The parser's panics are no Exception.
        send("damaged")
