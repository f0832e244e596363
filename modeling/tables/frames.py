"""A whole table as a DataFrame, for training and studies."""

from __future__ import annotations

import re
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

from modeling.tables.cells import column_name, number
from modeling.tables.limits import COHORT_LIMITS, TableError
from modeling.tables.table import open_table

if TYPE_CHECKING:
    import pandas as pd

MISSING = frozenset({"", ".", "na", "n/a", "#n/a", "nan", "null", "<na>"})
_GROUPED_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


def read_frame(path: Path, only: Collection[str] = ()) -> pd.DataFrame:
    """CSV, a workbook or Stata, by row number. Columns of numbers are floats, the rest text.

    `only` keeps just those columns, where present, which spares memory on a wide export.
    """
    frame = _read_stata(path, only) if path.suffix.lower() == ".dta" else _read_table(path, only)
    if len(frame) == 0:
        raise TableError("The file has no rows below its header.")
    return frame


def numbers(column: pd.Series) -> pd.Series:
    """The column as floats, or a TableError that names its first cell that is not a number."""
    if column.dtype.kind in "fiub":
        return column.astype(float)
    values = {text: number(str(text)) for text in column.dropna().unique()}
    for text, value in values.items():
        if value is None:
            row = column.index[column == text][0]
            raise TableError(f"Row {row}, {column.name}: “{text}” is not a number.")
    return column.map(values).astype(float)


def _read_table(path: Path, only: Collection[str]) -> pd.DataFrame:
    import pandas as pd

    with open_table(path, only, COHORT_LIMITS) as table:
        kept = [at for at, name in enumerate(table.columns) if name in only or not only]
        shared: dict[str, str] = {}  # One object for each distinct text keeps a long table small.
        rows = {}
        for row, cells in table.rows:
            if problem := table.misfit(cells):
                raise TableError(f"Row {row}: {problem}")
            rows[row if isinstance(row, int) else str(row)] = [
                shared.setdefault(cells[at], cells[at]) for at in kept
            ]
    names = [table.columns[at] for at in kept]
    text = pd.DataFrame(list(rows.values()), index=list(rows), columns=names, dtype=object)
    return pd.DataFrame({name: _inferred(text[name]) for name in names}, index=text.index)


def _inferred(column: pd.Series) -> pd.Series:
    texts = {cell: cell.strip() for cell in column.unique() if cell.strip().lower() not in MISSING}
    values = {cell: number(text) for cell, text in texts.items()}
    if None in values.values():
        return column.map(texts)
    with_comma = [cell for cell in texts if "," in cell]
    if with_comma and all(_GROUPED_THOUSANDS.fullmatch(texts[cell]) for cell in with_comma):
        row = column.index[column == with_comma[0]][0]
        raise TableError(
            f"Row {row}, {column.name}: the comma in “{with_comma[0]}” could mark decimals or "
            "thousands. Save the column with a decimal point and no thousands separator."
        )
    return column.map(values).astype(float)


def _read_stata(path: Path, only: Collection[str]) -> pd.DataFrame:
    import pandas as pd

    try:
        COHORT_LIMITS.check_bytes(path.stat().st_size)
        with pd.read_stata(path, iterator=True, convert_categoricals=False) as reader:
            kept = [name for name in reader.variable_labels() if column_name(name) in only]
            frame = reader.read(columns=kept if only else None)
    except TableError:
        raise
    except Exception as error:  # pandas passes on whatever a damaged file makes it raise.
        raise TableError(f"Cannot read {path} as a Stata file: {error}") from error
    frame = frame.astype(dict.fromkeys(frame.select_dtypes("number").columns, float))
    return frame.rename(columns=column_name).set_axis(range(1, len(frame) + 1))
