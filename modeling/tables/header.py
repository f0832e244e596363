"""Finds the row of headings, whatever titles stand above it, and names its columns."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, pairwise, zip_longest
from typing import NamedTuple

from modeling.tables.cells import column_name, number

SEARCHED_ROWS = 50
# Between the heading of a group of columns and that of one of them.
IN_GROUP = ": "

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
    # A header may take two rows: questions and their codes, or groups and their columns.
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


class WithMargin(list[str]):
    """A row's cells, and whatever a workbook has beside them beyond its last heading."""

    margin: Sequence[str]

    def __init__(self, cells: Iterable[str], margin: Sequence[str]) -> None:
        super().__init__(cells)
        self.margin = margin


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
    # The rows of an earlier table with fewer columns must not pass for titles.
    best = next((each for each in read[: max(best.row - 2, 0)] if _is_like(each, best)), best)
    for below in read[best.row : best.row + 1]:
        alike = sum(bool(a) and a == b for a, b in zip(best.names, below.names, strict=False))
        if alike > max(best.known / 2, 1):
            return replace(best, last_row=below.row)
        if best.known and _divides_groups(below, best):
            return _joined(best, below, naming)
    if best.known and best.row > 1 and not _is_title(above := read[best.row - 2], best):
        return _joined(above, best, naming)
    return best


def _is_like(row: Header, header: Header) -> bool:
    shared = set(filter(None, row.names)).intersection(header.names)
    return len(shared) > max(header.known / 2, 2)


def _divides_groups(lower: Header, upper: Header) -> bool:
    """A merged heading stands in its first cell. Under most others there is then nothing."""
    pairs = [*zip_longest(upper.headings, lower.headings, fillvalue=""), ("", "")]
    grouped: list[str] = []
    single: list[str] = []
    for (top, own), (next_top, next_own) in pairwise(pairs):
        if top:
            (grouped if own and next_own and not next_top else single).append(own)
    filled = list(filter(None, single))
    is_text = all(number(cell) is None for cell in filled)
    return bool(grouped) and is_text and len(filled) < len(single) / 2


def _is_title(row: Header, header: Header) -> bool:
    """Such as "Camp register", "Block: North", or "Block" with "North" in the next cell."""
    if (row.labels < 2 and not row.known) or any(":" in cell for cell in row.headings):
        return True
    first, second, *_others = [*(at for at, cell in enumerate(row.headings) if cell), -1]
    is_pair = second == first + 1 and all(header.headings[first : second + 1])
    return is_pair and row.labels < header.labels


def _joined(upper: Header, lower: Header, naming: Naming) -> Header:
    """A heading that does not say enough alone gets its group's before it."""
    uses = Counter(lower.names)
    group, headings = "", []
    for top, own, name in zip_longest(upper.headings, lower.headings, lower.names):
        group = (top or group) if own else ""
        is_enough = not group or (name and uses[name] == 1)
        headings.append((own or top or "") if is_enough else f"{group}{IN_GROUP}{own}")
    return replace(_as_header(headings, upper.row, naming), last_row=lower.row)


def _as_header(cells: list[str], row: int, naming: Naming) -> Header:
    headings = [" ".join(cell.split()) for cell in cells]
    while headings and not headings[-1]:
        headings.pop()
    labels = {column_name(each) for each in headings if each and number(each) is None}
    names = naming(headings)
    return Header(len(set(filter(None, names))), len(labels), row, headings, names, row)
