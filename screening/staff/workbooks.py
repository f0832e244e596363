"""
Plain tables as XLSX (ECMA-376), a row at a time. XlsxWriter takes five times as long over each
cell, which is most of a large export.
"""

import math
import re
from collections.abc import Iterable, Sequence
from datetime import date
from functools import lru_cache, partial
from html import escape
from tempfile import NamedTemporaryFile
from typing import Any
from zipfile import ZipFile

from screening.records.bulk import batches

SCHEMAS = "http://schemas.openxmlformats.org"
MAIN = f"{SCHEMAS}/spreadsheetml/2006/main"
RELATIONSHIPS = f"{SCHEMAS}/officeDocument/2006/relationships"
TYPES = "application/vnd.openxmlformats"
DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'

# Excel's limits, and the day from which it counts.
LONGEST_TITLE, LONGEST_TEXT, MOST_ROWS = 31, 32_767, 1_048_576
DAY_ZERO = date(1899, 12, 30)
USUAL_WIDTH, ROWS_A_WRITE = 16, 100
# What XML cannot hold is written as _xHHHH_, so text that looks like that is escaped too.
UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")

# Places in `cellXfs`. Prose is formatted as text, or Excel would take a line that someone begins
# with a dash for a formula.
PLAIN, HEADING, DATE, PROSE = range(4)
WRAPPED = '<alignment vertical="top" wrapText="1"/>'
STYLES = f"""<styleSheet xmlns="{MAIN}">
<numFmts count="1"><numFmt numFmtId="164" formatCode="yyyy-mm-dd"/></numFmts>
<fonts count="2">
<font><sz val="11"/><name val="Calibri"/></font>
<font><b/><sz val="11"/><name val="Calibri"/></font>
</fonts>
<fills count="2">
<fill><patternFill patternType="none"/></fill>
<fill><patternFill patternType="gray125"/></fill>
</fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="4">
<xf numFmtId="0" fontId="0" xfId="0"/>
<xf numFmtId="0" fontId="1" xfId="0" applyFont="1" applyAlignment="1">{WRAPPED}</xf>
<xf numFmtId="164" fontId="0" xfId="0" applyNumberFormat="1"/>
<xf numFmtId="49" fontId="0" xfId="0" applyNumberFormat="1" applyAlignment="1">{WRAPPED}</xf>
</cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>"""
FROZEN_HEADINGS = (
    '<sheetViews><sheetView workbookViewId="0">'
    '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
    "</sheetView></sheetViews>"
)


def cell_xml(style: int, value: Any) -> str:
    """It has no address, so one value's XML serves wherever that value comes again."""
    start = f'<c s="{style}"' if style else "<c"
    if value is None or value == "":
        return f"{start}/>"
    if isinstance(value, int | float) and math.isfinite(value):
        return f"{start}><v>{value:.16G}</v></c>"
    if isinstance(value, date):
        return f'<c s="{DATE}"><v>{(value - DAY_ZERO).days}</v></c>'
    text = escape(UNWRITABLE.sub(by_code, str(value)[:LONGEST_TEXT]), quote=False)
    return f'{start} t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'


def by_code(sign: re.Match[str]) -> str:
    return f"_x{ord(sign[0]):04X}_"


def relationships(targets: Iterable[tuple[str, str]]) -> str:
    listed = "".join(
        f'<Relationship Id="rId{number}" Type="{RELATIONSHIPS}/{kind}" Target="{target}"/>'
        for number, (kind, target) in enumerate(targets, 1)
    )
    return f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{listed}</Relationships>'


def content_types(parts: Iterable[tuple[str, str]]) -> str:
    listed = "".join(
        f'<Override PartName="/xl/{name}" '
        f'ContentType="{TYPES}-officedocument.spreadsheetml.{kind}+xml"/>'
        for kind, name in parts
    )
    return (
        f'<Types xmlns="{SCHEMAS}/package/2006/content-types">'
        f'<Default Extension="rels" ContentType="{TYPES}-package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="application/xml"/>{listed}</Types>'
    )


class Workbook:
    def __init__(self, archive: ZipFile) -> None:
        self.archive = archive
        # Each sheet's title, by the name of its part.
        self.sheets: dict[str, str] = {}

    def add_sheet(
        self,
        title: str,
        headings: Sequence[str],
        rows: Iterable[Sequence[Any]],
        widths: Sequence[int] = (),
        *,
        is_prose: bool = False,
    ) -> None:
        part, style = f"worksheets/sheet{len(self.sheets) + 1}.xml", PROSE if is_prose else PLAIN
        self.sheets[part] = title[:LONGEST_TITLE]
        columns = "".join(
            f'<col min="{at}" max="{at}" width="{width}" style="{style}" customWidth="1"/>'
            for at, width in enumerate([*widths, *[USUAL_WIDTH] * (len(headings) - len(widths))], 1)
        )
        top = "".join(cell_xml(HEADING, heading) for heading in headings)
        # Most cells are a few codes, over and over.
        cell = lru_cache(maxsize=4096)(partial(cell_xml, style))
        # With its size known, only a sheet that needs ZIP64 gets it. Some programs refuse that.
        with NamedTemporaryFile() as file:
            file.write(
                f'{DECLARATION}<worksheet xmlns="{MAIN}">{FROZEN_HEADINGS}<cols>{columns}</cols>'
                f'<sheetData><row r="1">{top}</row>'.encode()
            )
            for batch in batches(enumerate(rows, 2), ROWS_A_WRITE):
                if batch[-1][0] > MOST_ROWS:
                    raise ValueError(f"A sheet holds at most {MOST_ROWS:,} rows.")
                lines = (f'<row r="{at}">{"".join(map(cell, row))}</row>' for at, row in batch)
                file.write("".join(lines).encode())
            file.write(b"</sheetData></worksheet>")
            file.flush()
            self.archive.write(file.name, f"xl/{part}")

    def finish(self) -> None:
        sheets = "".join(
            f'<sheet name="{escape(title)}" sheetId="{number}" r:id="rId{number}"/>'
            for number, title in enumerate(self.sheets.values(), 1)
        )
        parts = [*(("worksheet", part) for part in self.sheets), ("styles", "styles.xml")]
        contents = {
            "[Content_Types].xml": content_types([("sheet.main", "workbook.xml"), *parts]),
            "_rels/.rels": relationships([("officeDocument", "xl/workbook.xml")]),
            "xl/_rels/workbook.xml.rels": relationships(parts),
            "xl/workbook.xml": (
                f'<workbook xmlns="{MAIN}" xmlns:r="{RELATIONSHIPS}">'
                f"<bookViews><workbookView/></bookViews><sheets>{sheets}</sheets></workbook>"
            ),
            "xl/styles.xml": STYLES,
        }
        for name, xml in contents.items():
            self.archive.writestr(name, DECLARATION + xml)
