"""Tables saved as files."""

import csv
import io
import zipfile
from xml.sax.saxutils import escape

import openpyxl


def lines_of(rows):
    """Dictionaries as a header and rows of values."""
    names = list(dict.fromkeys(name for row in rows for name in row))
    return [names, *([row.get(name) for name in names] for row in rows)]


def csv_bytes(lines, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(lines)
    return text.getvalue().encode(encoding)


def xlsx_bytes(*sheets, change=lambda workbook: None):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for lines in sheets:
        sheet = workbook.create_sheet()
        for line in lines:
            sheet.append(line)
    change(workbook)
    saved = io.BytesIO()
    workbook.save(saved)
    return saved.getvalue()


def ods_bytes(lines):
    def cell(value):
        text = "" if value is None else f"<text:p>{escape(str(value))}</text:p>"
        kind = ' office:value-type="string"' if text else ""
        return f"<table:table-cell{kind}>{text}</table:table-cell>"

    rows = "".join(
        f"<table:table-row>{''.join(map(cell, line))}</table:table-row>" for line in lines
    )
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Camp">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return saved.getvalue()
