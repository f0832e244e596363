import io
import struct
import zipfile

import pytest
import xlwt
from hypothesis import given
from hypothesis import strategies as st

from modeling.tables import Limits, TableError, number, open_table, safe_cell
from modeling.tables.delimited import BLOCK_BYTES
from tests.support.spreadsheets import csv_bytes, ods_bytes, xlsx_bytes

HEADER = ["id", "age", "bmi"]
BODY = [["José", "72", "23,5"], ["Zoë; senior", "80", ""]]
CLEAN = [HEADER, *BODY]
TITLED = [["Clinic list, March"], [], *CLEAN]


def read(content, expected=HEADER, **limits):
    with open_table(io.BytesIO(content), expected, Limits(**limits)) as table:
        return table.columns, list(table.rows)


SAVED = {
    "semicolons": csv_bytes(CLEAN, delimiter=";"),
    "bars": csv_bytes(CLEAN, delimiter="|"),
    "Excel's Unicode text": csv_bytes(CLEAN, "utf-16", delimiter="\t"),
    "byte order mark": csv_bytes(CLEAN, "utf-8-sig"),
    "Windows-1252": csv_bytes(CLEAN, "cp1252"),
    "old Mac line ends": csv_bytes(CLEAN, lineterminator="\r"),
    "title": csv_bytes(TITLED),
    "separator line": b"sep=;\n" + csv_bytes(CLEAN, delimiter=";"),
    "headings' case": csv_bytes([[" ID", "Age ", "BMI"], *BODY]),
    "empty rows": csv_bytes([HEADER, [], BODY[0], ["", " ", ""], BODY[1], []]),
    "ragged": csv_bytes([[*HEADER, ""], [*BODY[0], "", ""], BODY[1][:2]]),
    "workbook": xlsx_bytes([HEADER, ["José", 72, "23,5"], ["Zoë; senior", 80.0, None]]),
    "workbook with notes": xlsx_bytes([["Read me"]], [], [*TITLED, [None] * 5 + ["a note"]]),
}


@pytest.mark.parametrize("expected", [HEADER, ()])
@pytest.mark.parametrize("how", SAVED)
def test_a_file_as_people_save_it_reads_as_the_clean_one(how, expected):
    columns, rows = read(SAVED[how], expected)
    assert (columns, [cells for _, cells in rows]) == (HEADER, BODY)


@pytest.mark.parametrize("save", [csv_bytes, xlsx_bytes])
def test_rows_are_numbered_as_a_spreadsheet_shows_them(save):
    _, rows = read(save([[], ["Title"], HEADER, BODY[0], [], BODY[1]]))
    assert [row for row, _ in rows] == [4, 6]


@pytest.mark.parametrize("gap", range(-8, 2))
@pytest.mark.parametrize(("encoding", "name"), [("utf-8", "सीता"), ("cp1252", "Renée")])
def test_one_foreign_name_deep_in_a_file_is_read_rightly(encoding, name, gap):
    filler = b"id,age\n" + (b"x" * 1020 + b",70\n") * 190
    filler += b"\n" * (3 * BLOCK_BYTES + gap - len(filler))
    _, rows = read(filler + f"{name},80\n".encode(encoding))
    assert rows[-1][1] == [name, "80"]


@pytest.mark.parametrize("name", ["粱胆厕摧", "Ѳекла", "ঋতু", "Zoë"])
def test_one_rare_name_does_not_make_utf8_pass_for_windows_1252(name):
    items = [f"item_{number}" for number in range(30)]
    lines = [["id", *items], *([each, *"3" * 30] for each in (name, "Gita", "Ravi"))]
    assert read(csv_bytes(lines))[1][0][1][0] == name


def test_a_row_with_surplus_cells_is_not_read_under_the_wrong_names():
    with open_table(io.BytesIO(b"id,bmi,age\na,23,5,72\nb,23,72\n")) as table:
        long, sound = (table.misfit(cells) for _, cells in table.rows)
    assert "4 cells for 3 columns" in str(long)
    assert not sound


def test_a_repeated_column_is_refused_only_if_it_matters():
    assert len(set(read(b"age,note,,note\n70,a,b,c\n")[0])) == 4
    with pytest.raises(TableError, match="age stands twice in row 1"):
        read(b"Age,id,age\n70,a,71\n")


def test_a_hidden_sheet_is_not_taken_for_the_table():
    def hide_first(workbook):
        workbook.worksheets[0].sheet_state = "hidden"
        workbook.active = 1

    assert len(read(xlsx_bytes([HEADER], CLEAN, change=hide_first))[1]) == 2


def test_a_spreadsheet_error_is_not_read_as_blank():
    assert read(xlsx_bytes([HEADER, ["a", True, "#DIV/0!"]]))[1] == [(2, ["a", "1", "#DIV/0!"])]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no column names"),
        (b"1,2\n3,4\n", "no column names"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not text"),
        (b'id,age\n"a,70\nb,71\n', "Row 2 has a quotation mark"),
        (xlsx_bytes(CLEAN)[:900], "damaged"),
        (xlsx_bytes([]), "no visible sheet"),
    ],
    ids=range(6),
)
def test_an_unusable_file_gets_its_cause(content, cause):
    with pytest.raises(TableError, match=cause):
        read(content)


def unpacked(content):
    return sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist())


@pytest.mark.parametrize(
    ("save", "limit", "size", "cause"),
    [
        (csv_bytes, "file_bytes", len, "larger than"),
        (csv_bytes, "rows", lambda _: 2, "more than 1 rows"),
        (xlsx_bytes, "rows", lambda _: 2, "more than 1 rows"),
        (csv_bytes, "columns", lambda _: 3, "more than 2 columns"),
        (csv_bytes, "line_characters", lambda _: 21, "line is longer"),
        (xlsx_bytes, "unpacked_bytes", unpacked, "unpacks to"),
        (xlsx_bytes, "sheet_cells", lambda _: 15, "5 rows and 3 columns"),
    ],
)
def test_a_limit_admits_its_own_size_and_refuses_more_before_any_row(save, limit, size, cause):
    content = save(TITLED)
    assert len(read(content, **{limit: size(content)})[1]) == 2
    tighter = Limits(**{limit: size(content) - 1})
    with pytest.raises(TableError, match=cause), open_table(io.BytesIO(content), HEADER, tighter):
        pass


def xls_with_a_stray_cell():
    book, saved = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Camp")
    sheet.write(0, 0, "id")
    sheet.write(65_000, 250, "x")
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        xlsx_bytes(CLEAN, change=lambda workbook: workbook.active.cell(900_000, 100, "x")),
        xlsx_bytes(CLEAN, change=lambda workbook: workbook.active.cell(1200, 16_000, "x")),
        xls_with_a_stray_cell(),
    ],
    ids=range(3),
)
def test_a_stray_cell_in_the_far_corner_is_refused_rather_than_filling_memory(content, capfd):
    with pytest.raises(TableError, match="any stray cell"):
        read(content)
    assert capfd.readouterr().err == ""


def test_a_stray_cell_nearer_by_is_passed_over():
    content = xlsx_bytes(CLEAN, change=lambda workbook: workbook.active.cell(5000, 100, "x"))
    assert [cells for _, cells in read(content)[1]] == BODY


@pytest.mark.parametrize("expected", [HEADER, ()])
def test_every_sheet_with_the_headings_is_read(expected):
    _, rows = read(xlsx_bytes(CLEAN, [["Notes"]], [HEADER[::-1], BODY[0][::-1]]), expected)
    assert [(str(row), cells) for row, cells in rows][1:] == [
        ("3 (Sheet)", BODY[1]),
        ("2 (Sheet2)", BODY[0]),
    ]


@given(st.binary(max_size=60), st.sampled_from([b"", b"id,age\n", b"\xff\xfe", b"PK\x03\x04"]))
def test_any_bytes_give_a_table_or_a_table_error(noise, start):
    try:
        columns, rows = read(start + noise)
    except TableError:
        return
    assert all(len(cells) >= len(columns) for _, cells in rows)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("७२", 72),
        ("23,5", 23.5),
        ("２３．５", 23.5),
        (" −1e2 ", -100),
        ("1e999", None),
        ("1_0", None),
    ],
)
def test_numbers_are_read_in_any_script(text, value):
    assert number(text) == value


def test_formulas_stay_text_and_numbers_stay_numbers():
    for formula in ["=1+1", "+44 7700", "-1+1", "@SUM(A1)", " =1", "\tx", "＝1"]:
        assert safe_cell(formula) == f"'{formula}"
    for plain in ["-1.5", "72", "सीता", "a=b", ""]:
        assert safe_cell(plain) == plain


@pytest.mark.parametrize(
    "top",
    [
        [["id", "age", "Measures", ""], ["", "", "bmi", "waist"]],
        [["id", "", "Measures", ""], ["", "age", "bmi", "waist"]],
        [["Person", "", "Measures", ""], ["id", "age", "bmi", "waist"]],
    ],
)
@pytest.mark.parametrize("save", [csv_bytes, xlsx_bytes])
def test_a_header_of_two_rows_is_read_as_one_on_every_page(save, top):
    row = ["A", "72", "23", "80"]
    columns, rows = read(save([["Clinic list"], *top, row, *top, row]))
    assert (columns, rows) == ([*HEADER, "measures:_waist"], [(4, row), (7, row)])


@pytest.mark.parametrize("title", [["Block", "North"], ["Block: North", "", "Month: June"]])
def test_a_title_of_several_cells_is_no_part_of_the_header(title):
    assert read(csv_bytes([title, [*HEADER, "note"], BODY[0]]))[0] == [*HEADER, "note"]


def merged_xls():
    workbook, saved = xlwt.Workbook(), io.BytesIO()
    sheet = workbook.add_sheet("Camp")
    for column, heading in enumerate(HEADER, 1):
        sheet.write(1, column, heading)
    sheet.write_merge(2, 4, 2, 2, 72)
    for row, name in {2: "A", 3: "B", 5: "C"}.items():
        sheet.write(row, 1, name)
    workbook.save(saved)
    return saved.getvalue()


def merged_xlsx():
    lines = [[], [None, *HEADER], [None, "A", 72], [None, "B"], [], [None, "C"]]
    return xlsx_bytes(lines, change=lambda workbook: workbook.active.merge_cells("C3:C5"))


def merged_ods():
    saved = io.BytesIO()
    lines = [[None], [None, *HEADER], [None, "A", 72], [None, "B", None], [None], [None, "C"]]
    cell = 'office:value-type="string"><text:p>72'
    with (
        zipfile.ZipFile(io.BytesIO(ods_bytes(lines))) as plain,
        zipfile.ZipFile(saved, "w") as book,
    ):
        for name in plain.namelist():
            text = plain.read(name).decode()
            book.writestr(name, text.replace(cell, f'table:number-rows-spanned="3" {cell}'))
    return saved.getvalue()


def merged_xlsb():
    """No library writes the format. A record is its kind, its length and its fields."""

    def record(kind, body=b""):
        start = [kind] if kind < 128 else [kind & 127 | 128, kind >> 7]
        return bytes([*start, len(body)]) + body

    def words(*numbers):
        return struct.pack(f"<{len(numbers)}I", *numbers)

    def wide(text):
        return words(len(text)) + text.encode("utf-16-le")

    sheet = record(129) + record(148, words(1, 5, 1, 3)) + record(145)
    for row, cells in {1: HEADER, 2: ["A", "72"], 3: ["B"], 5: ["C"]}.items():
        sheet += record(0, words(row, 0, 0, 0) + b"\0")
        sheet += b"".join(record(6, words(at, 0) + wide(text)) for at, text in enumerate(cells, 1))
    sheet += record(146) + record(177, words(1)) + record(176, words(2, 4, 2, 2)) + record(178)
    listed = record(156, words(0, 1) + wide("rId1") + wide("Camp"))
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = '<Relationships><Relationship Id="rId1" Type="{}" Target="{}"/></Relationships>'
    parts = {
        "_rels/.rels": link.format(f"{kinds}/officeDocument", "xl/workbook.bin"),
        "xl/_rels/workbook.bin.rels": link.format(f"{kinds}/worksheet", "worksheets/sheet1.bin"),
        "xl/workbook.bin": record(131) + record(143) + listed + record(144) + record(132),
        "xl/worksheets/sheet1.bin": sheet + record(130),
    }
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as book:
        for name, content in parts.items():
            book.writestr(name, content)
    return saved.getvalue()


@pytest.mark.parametrize("save", [merged_xls, merged_xlsx, merged_ods, merged_xlsb])
def test_a_cell_merged_downwards_holds_for_each_row_but_an_empty_one(save):
    assert read(save())[1] == [(3, ["A", "72", ""]), (4, ["B", "72", ""]), (6, ["C", "", ""])]


@pytest.mark.parametrize("second", [[*HEADER, "signs"], [*HEADER, "note"], ["id", "bmi", "age"]])
@pytest.mark.parametrize("save", [csv_bytes, xlsx_bytes])
def test_a_second_table_with_other_columns_is_not_read_under_the_first(save, second):
    with pytest.raises(TableError, match=r"Row 4 .*begins a table"):
        read(save([*CLEAN, second, *BODY]), [*HEADER, "signs"])
