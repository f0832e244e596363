"""The spreadsheet of one language's wording: writing it, and reading it back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import IO, BinaryIO

from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop

from modeling.tables import Limits, TableError, open_table
from questionnaires.forms import Question
from questionnaires.models import QUESTIONNAIRES
from questionnaires.spelling import label_key, meanings
from screening.languages import text
from screening.languages.coverage import Coverage, Entry
from screening.staff.spreadsheets import workbook

COLUMNS = {
    "line": gettext_lazy("Line"),
    "readers": gettext_lazy("Who reads it"),
    "where": gettext_lazy("Where it appears"),
    "english": gettext_lazy("English"),
    "ours": gettext_lazy("MemoryCheck's wording"),
    "yours": gettext_lazy("Your wording"),
}
WIDTHS = [12, 20, 36, 60, 40, 60]
NEEDED = ("line", "english", "yours")
LIMITS = Limits(file_bytes=5_000_000, rows=20_000, columns=50, unpacked_bytes=50_000_000)
# What a spreadsheet leaves where a formula, such as a machine translation, gave nothing.
NO_RESULT = ("#N/A", "#NAME?", "#VALUE!", "#REF!", "#ERROR!", "#DIV/0!", "Loading...")
ADVICE = [
    gettext_lazy(
        "Write in the last column, and change no other. An empty cell changes nothing, so several "
        "people can each fill in a part."
    ),
    gettext_lazy(
        "A mark that begins with a per cent sign is filled with a name or a number. Copy each one "
        "exactly. Those with a name in brackets may change places."
    ),
    gettext_lazy(
        "Keep each piece of advice exactly as urgent as the English, and never call anyone healthy."
    ),
    gettext_lazy(
        "For the lists of three words, choose short, everyday words that have nothing to do with "
        "one another. Use a validated IQCODE if your language has one."
    ),
]


def where(entry: Entry) -> str:
    places = [
        f"{place.name} ({', '.join(topics[:3])})" if topics else str(place.name)
        for place, topics in entry.line.places.items()
    ]
    if entry.examples:
        places.append(_("For a count such as %s") % ", ".join(map(str, entry.examples)))
    return "; ".join(places)


def write(file: IO[bytes], coverage: Coverage) -> None:
    rows = (
        [
            entry.code,
            entry.line.readers.label,
            where(entry),
            entry.english,
            entry.ours,
            entry.theirs,
        ]
        for entry in coverage.entries
    )
    with workbook(file) as book:
        headings = [str(heading) for heading in COLUMNS.values()]
        book.add_sheet(coverage.code, headings, rows, WIDTHS, is_prose=True)
        advice = ([each] for each in ADVICE)
        book.add_sheet("help", [_("How to fill it in")], advice, [100], is_prose=True)


@dataclass
class Upload:
    """What a filled sheet adds to `coverage`. A faulty row adds nothing."""

    coverage: Coverage
    wording: dict[str, str] = field(default_factory=dict)
    faults: list[tuple[str, str, str]] = field(default_factory=list)
    # Filled rows whose line this release no longer has.
    unused: list[str] = field(default_factory=list)
    row_of: dict[str, str] = field(default_factory=dict)

    def read(self, file: BinaryIO) -> None:
        by_code = {entry.code.casefold(): entry for entry in self.coverage.entries}
        by_english = {label_key(entry.english): entry for entry in self.coverage.entries}
        for row, code, english, yours in filled_rows(file):
            if entry := by_code.get(code.casefold()):
                self.take(row, entry, english, yours)
            elif not code or label_key(english) in by_english:
                cause = _("Its first column has been changed. Copy it from a new download.")
                self.faults.append((row, english[:200], cause))
            else:
                self.unused.append(row)
        self.refuse_answers_that_read_alike()

    def take(self, row: str, entry: Entry, english: str, yours: str) -> None:
        if label_key(english) != label_key(entry.english):
            cause = _("The English is not this line's. Was one column sorted, or written over?")
        elif self.wording.get(entry.key, yours) != yours:
            cause = _("Row %s words the same line differently.") % self.row_of[entry.key]
        elif yours in NO_RESULT or yours.startswith("="):
            cause = _("This is a formula with no result. Type the words instead.")
        else:
            cause = text.fault_in(yours, entry.english)
        if cause:
            self.faults.append((row, entry.english, cause))
        else:
            self.wording[entry.key], self.row_of[entry.key] = yours, row

    def refuse_answers_that_read_alike(self) -> None:
        """Nobody could choose between them, and one of the two may raise the advice."""
        shown = {
            entry.key: label_key(self.wording.get(entry.key) or entry.theirs or entry.ours)
            for entry in self.coverage.entries
        }
        for answers in answer_lists():
            for first, second in ((a, b) for a in answers for b in answers if a != b):
                if first in self.wording and shown[first] == shown.get(second):
                    cause = _("It reads the same as another answer to its question: “%s”.") % second
                    self.faults.append((self.row_of[first], first, cause))
                    del self.wording[first]


def answer_lists() -> set[tuple[str, ...]]:
    fields = (each for form in QUESTIONNAIRES.values() for each in form.answer_fields().values())
    with translation.override(None):
        offered = (Question(each, alone=False).options for each in fields)
        return {tuple(str(label) for _value, label in options) for options in offered}


def filled_rows(file: BinaryIO) -> Iterator[tuple[str, str, str, str]]:
    """Its headings may be in any language, since whoever downloaded it may be someone else."""
    names = meanings((heading, name) for name, heading in COLUMNS.items())

    def naming(headings: Sequence[str]) -> list[str | None]:
        return [names.get(label_key(heading)) for heading in headings]

    with open_table(file, naming, LIMITS) as table:
        for name in NEEDED:
            if any(name not in columns for columns in table.sheets.values()):
                message = gettext_noop("It has no column “%(name)s”. Use the sheet from this page.")
                raise TableError(message, name=COLUMNS[name])
        places = [table.columns.index(name) for name in NEEDED]
        for row, cells in table.rows:
            if misfit := table.misfit(cells):
                raise TableError(
                    gettext_noop("Row %(row)s: %(cause)s"), row=row, cause=misfit.translated(_)
                )
            code, english, yours = (text.tidy(cells[place]) for place in places)
            if yours:
                yield str(row), code, english, yours
