import io
from datetime import date
from random import Random

import openpyxl
import pytest
from python_calamine import CalamineWorkbook

from screening.staff import spreadsheets, workbooks


def written(rows, **options):
    with spreadsheets.workbook(file := io.BytesIO()) as book:
        book.add_sheet('"A" & <B>', ["a", "b", "c"], rows, [30], **options)
        book.add_sheet("empty", ["d"], [])
    file.seek(0)
    return file


def test_each_value_keeps_its_kind_and_its_column():
    rows = [[None, 1, 0.25], ["", "", date(1931, 2, 28)], ["=1+1", "007", -3e-9]]
    book = openpyxl.load_workbook(written(rows))
    sheet = book.active

    assert book.sheetnames == ['"A" & <B>', "empty"]
    assert [cell.value for cell in sheet[2]] == [None, 1, 0.25]
    assert (sheet["C3"].value.date(), sheet["C3"].number_format) == (rows[1][2], "yyyy-mm-dd")
    assert [(cell.value, cell.data_type) for cell in sheet[4]] == [
        ("=1+1", "s"),
        ("007", "s"),
        (-3e-9, "n"),
    ]
    assert (sheet.freeze_panes, sheet["A1"].font.b) == ("A2", True)
    assert [sheet.column_dimensions[name].width for name in "ABC"] == [30, 16, 16]


def test_an_empty_cell_of_prose_takes_what_is_typed_as_text():
    sheet = openpyxl.load_workbook(written([["a", "", "c"]], is_prose=True)).active
    assert [cell.number_format for cell in sheet[2]] == ["@"] * 3


def test_any_text_is_read_back_as_it_was():
    pieces = [*"<>&\"' \t\r\n\x00\x1b_xक😀", "_x000D_", "_x0041", "<r>", "</t>", "]]>", "&amp;"]
    random = Random(1)
    rows = [["".join(random.choices(pieces, k=5)) for _ in range(3)] for _ in range(350)]
    sheet = CalamineWorkbook.from_filelike(written(rows)).get_sheet_by_index(
        0, load_merged_cells=False
    )
    assert sheet.to_python()[1:] == rows


def test_rows_that_excel_would_drop_are_refused(monkeypatch):
    monkeypatch.setattr(workbooks, "MOST_ROWS", 3)
    written([[1]] * 2)
    with pytest.raises(ValueError, match="at most 3 rows"):
        written([[1]] * 3)
