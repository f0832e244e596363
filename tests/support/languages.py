"""A made-up right-to-left language, and an admin who fills in the sheet of wording."""

import csv
import io
import re
import string

import xlsxwriter
from python_calamine import CalamineWorkbook

from screening.languages.text import PLACEHOLDER

# Sindhi, because Django has no catalogue for it and does not know that it runs right to left.
CODE, NAME = "sd", "سنڌي"
LETTERS = "ابصدعفغحيجكلمنوپقرستثڤۆخىز"
_RESPELT = str.maketrans(string.ascii_letters, LETTERS * 2)
ENGLISH, YOURS = 3, 5
FAMILIES = ("Questions and advice", "Families")
WORKERS = (*FAMILIES, "Health workers")


def respelt(english):
    """English in Arabic letters, with its placeholders as they were."""
    parts = re.split(f"({PLACEHOLDER.pattern})", str(english))
    return "".join(part if at % 2 else part.translate(_RESPELT) for at, part in enumerate(parts))


def rows_of(content):
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    return book.get_sheet_by_index(0, load_merged_cells=False).to_python()


def filled(rows, readers=None):
    """The rows of these readers are respelt, or every row if none are named."""
    for row in rows[1:]:
        if readers is None or row[1] in readers:
            row[YOURS] = respelt(row[ENGLISH])
    return rows


def word(rows, english, yours):
    """Returns the row's number, as a spreadsheet shows it."""
    (number,) = (number for number, row in enumerate(rows, 1) if row[ENGLISH] == english)
    rows[number - 1][YOURS] = yours
    return number


def as_csv(rows, encoding="utf-8"):
    file = io.StringIO()
    csv.writer(file).writerows(rows)
    return file.getvalue().encode(encoding)


def as_xlsx(rows):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    return file.getvalue()


class Translator:
    """An admin on one language's page, through Django's test client."""

    def __init__(self, client, code=CODE):
        self.client, self.path = client, f"/staff/languages/{code}/"
        self.page = client.post("/staff/languages/", {"code": code}, follow=True).text

    def download(self):
        return rows_of(self.client.get(f"{self.path}wording.xlsx").content)

    def post(self, action, **data):
        self.page = self.client.post(self.path, {"action": action, **data}, follow=True).text
        return self.page

    def upload(self, rows):
        content = rows if isinstance(rows, bytes) else as_csv(rows)
        return self.post("upload", file=io.BytesIO(content))

    def edition(self, action):
        """That which the form with this button is for."""
        forms = re.findall("<form.*?</form>", self.page, re.DOTALL)
        form = next(each for each in forms if f'value="{action}"' in each)
        return re.search('name="edition" value="(.*?)"', form)[1]

    def press(self, action, **data):
        return self.post(action, edition=self.edition(action), **data)

    def publish(self, rows, reviewed_by="ڊاڪٽر", **data):
        self.upload(rows)
        return self.press("publish", reviewed_by=reviewed_by, **data)

    def faults(self):
        return dict(re.findall(r"<b>Row (.*?):</b> (.*)", self.page))
