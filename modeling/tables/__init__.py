"""The one reader of users' tables, and the guard on the CSV that goes back to them."""

from modeling.tables.cells import column_name, number, safe_cell
from modeling.tables.frames import numbers, read_frame
from modeling.tables.header import IN_GROUP, WithMargin
from modeling.tables.limits import Limits, TableError
from modeling.tables.table import RowNumber, SheetRow, Table, open_table

__all__ = [
    "IN_GROUP",
    "Limits",
    "RowNumber",
    "SheetRow",
    "Table",
    "TableError",
    "WithMargin",
    "column_name",
    "number",
    "numbers",
    "open_table",
    "read_frame",
    "safe_cell",
]
