"""Finds the row of headings, whatever titles stand above it, and names its columns."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from modeling.tables.cells import column_name, number

SEARCHED_ROWS = 50

# Given a row of headings, the name of each one that the caller knows, and None for the others.
Naming = Callable[[Sequence[str]], list[str | None]]


def by_name(expected: Collection[str]) -> Naming:
    return lambda cells: [name if name in expected else None for name in map(column_name, cells)]


@dataclass(frozen=True, order=True)
class Header:
    """A row read as a header. The greater of two is the likelier."""

    known: int = 0
    labels: int = 0
    row: int = field(default=0, compare=False)
    headings: list[str] = field(default_factory=list, compare=False)
    names: list[str | None] = field(default_factory=list, compare=False)
    # Some exports put the questions in one row and their codes in the next.
    last_row: int = field(default=0, compare=False)

    def columns(self) -> tuple[list[str], list[str]]:
        """Distinct names for the columns, and the names that stand more than once."""
        seen: Counter[str] = Counter()
        taken = set(self.names)
        columns = []
        for position, (heading, known) in enumerate(zip(self.headings, self.names, strict=True), 1):
            name = known or column_name(heading)
            is_free = bool(known) or name not in taken
            seen[name] += is_free
            is_first = name and is_free and seen[name] == 1
            columns.append(name if is_first else f"{name or 'column'}_#{position}")
        return columns, [name for name, count in seen.items() if name and count > 1]


class Sheet(NamedTuple):
    """A workbook's sheet, or the whole of a CSV. Read sheets in their order."""

    name: str
    header: Header
    row_count: int
    rows: Iterator[list[str]]
    is_hidden: bool = False


def find_header(rows: Iterable[list[str]], naming: Naming) -> Header:
    """The first row with the most known names, then the most cells that are not numbers."""
    read = [
        _as_header(cells, row, naming) for row, cells in enumerate(islice(rows, SEARCHED_ROWS), 1)
    ]
    best = max([Header(), *read])
    for below in read[best.row : best.row + 1]:
        alike = sum(bool(a) and a == b for a, b in zip(best.names, below.names, strict=False))
        if alike > max(best.known / 2, 1):
            return Header(best.known, best.labels, best.row, best.headings, best.names, below.row)
    return best


def _as_header(cells: list[str], row: int, naming: Naming) -> Header:
    headings = [" ".join(cell.split()) for cell in cells]
    while headings and not headings[-1]:
        headings.pop()
    labels = {column_name(each) for each in headings if each and number(each) is None}
    names = naming(headings)
    return Header(len(set(filter(None, names))), len(labels), row, headings, names, row)
