"""The spreadsheet of one language's wording: writing it, and reading it back."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import permutations
from typing import IO, BinaryIO, NamedTuple

from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop

from modeling.tables import Limits, Table, TableError, open_table
from questionnaires.forms import Question
from questionnaires.models import QUESTIONNAIRES
from questionnaires.spelling import label_key, meanings
from screening.instruments import INSTRUMENTS
from screening.languages import Readers, text
from screening.languages.catalogue import locale_of
from screening.languages.coverage import Coverage, Entry
from screening.languages.installed import ENGLISH, own_name
from screening.languages.names import CODE
from screening.results import urgent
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
# It words these in its own language: #NAME? is #¿NOMBRE? in Spanish.
NO_RESULT = re.compile(r"=.*|#\S+[!?]|#N/[A-Z]|#NV|Err:\d+|(Loading|Cargando)\.\.\.")
FILE_NAME = "memorycheck-wording-"
# So many placeholders beside English that has none are no typist's slip.
SLIPPED_ROWS = 3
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


def mark_of(wording: str) -> str:
    """By which an upload tells a cell that is as it was downloaded from one that she typed."""
    return f"[{hashlib.sha256(wording.encode()).hexdigest()[:6]}]"


def where(entry: Entry) -> str:
    places = [
        f"{place.name} ({', '.join(topics[:3])})" if topics else str(place.name)
        for place, topics in entry.line.places.items()
    ]
    if entry.examples:
        places.append(_("For a count such as %s") % ", ".join(map(str, entry.examples)))
    return "; ".join(places) + (f" {mark_of(entry.theirs)}" if entry.theirs else "")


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


class Row(NamedTuple):
    number: str
    code: str
    english: str
    yours: str
    where: str


@dataclass
class Upload:
    """What a filled sheet adds to `coverage`. A faulty row adds nothing."""

    coverage: Coverage
    wording: dict[str, str] = field(default_factory=dict)
    faults: list[tuple[str, str, str]] = field(default_factory=list)
    # Filled rows whose line this release no longer has.
    unused: list[str] = field(default_factory=list)
    # Rows that nobody touched, and that would undo a change made since their download.
    outdated: list[str] = field(default_factory=list)
    in_english: list[str] = field(default_factory=list)
    row_of: dict[str, str] = field(default_factory=dict)

    def read(self, file: BinaryIO, other_headings: Iterable[tuple[str, str]] = ()) -> None:
        rows = list(filled_rows(file, self.coverage.code, other_headings))
        refuse_if_damaged(rows)
        by_code = {entry.code.casefold(): entry for entry in self.coverage.entries}
        by_english = {label_key(entry.english): entry for entry in self.coverage.entries}
        for row in rows:
            if entry := by_code.get(row.code.casefold()):
                self.take(row, entry)
            elif not row.code or label_key(row.english) in by_english:
                cause = _("Its first column has been changed. Copy it from a new download.")
                self.faults.append((row.number, row.english[:200], cause))
            else:
                self.unused.append(row.number)
        self.refuse_lines_that_read_alike()

    def take(self, row: Row, entry: Entry) -> None:
        if entry.theirs not in ("", row.yours) and row.where.endswith(mark_of(row.yours)):
            self.outdated.append(row.number)
        elif cause := self.fault_in(row, entry):
            self.faults.append((row.number, entry.english, cause))
        else:
            self.wording[entry.key], self.row_of[entry.key] = row.yours, row.number
            if self.is_untranslated(row, entry):
                self.in_english.append(row.number)

    def fault_in(self, row: Row, entry: Entry) -> str:
        if label_key(row.english) != label_key(entry.english):
            return _("The English is not this line's. Was one column sorted, or written over?")
        if self.wording.get(entry.key, row.yours) != row.yours:
            return _("Row %s words the same line differently.") % self.row_of[entry.key]
        if NO_RESULT.fullmatch(row.yours):
            return _("This is a formula with no result. Type the words instead.")
        return text.fault_in(row.yours, entry.english)

    def is_untranslated(self, row: Row, entry: Entry) -> bool:
        """She may mean it, where her workers read English."""
        return (
            general(self.coverage.code) != ENGLISH
            and entry.line.readers < Readers.STAFF
            and bool(text.SENTENCE.fullmatch(entry.english))
            and label_key(row.yours) == label_key(entry.english)
        )

    def refuse_lines_that_read_alike(self) -> None:
        """Nobody could choose between two such answers, and one advice would pass for another."""
        shown = {
            entry.key: label_key(self.wording.get(entry.key) or entry.theirs or entry.ours)
            for entry in self.coverage.entries
        }
        rivals = {
            _("It reads the same as another answer to its question: “%s”."): answer_lists(),
            _("It reads the same as the advice for another result: “%s”."): advice_lists(),
        }
        for cause, lists in rivals.items():
            for first, second in (pair for keys in lists for pair in permutations(keys, 2)):
                if first in self.wording and first != second and shown[first] == shown.get(second):
                    self.faults.append((self.row_of[first], first, cause % second))
                    del self.wording[first]


def advice_lists() -> set[tuple[str, ...]]:
    """For each form: its verdicts' headlines, their actions, and so on."""
    by_form = ([urgent.VERDICT, *each.verdicts.values()] for each in INSTRUMENTS.values())
    with translation.override(None):
        return {
            tuple(str(getattr(verdict, part)) for verdict in verdicts)
            for verdicts in by_form
            for part in ("headline", "action", "say", "next_step")
        }


def answer_lists() -> set[tuple[str, ...]]:
    fields = (each for form in QUESTIONNAIRES.values() for each in form.answer_fields().values())
    with translation.override(None):
        offered = (Question(each, alone=False).options for each in fields)
        return {tuple(str(label) for _value, label in options) for options in offered}


def general(code: str) -> str:
    return code.partition("-")[0]


def refuse_if_damaged(rows: Sequence[Row]) -> None:
    """The whole file, since most of the rows that such damage reaches show no sign of it."""
    for row in rows:
        if lost := text.LOST_LETTERS.search(row.yours):
            message = gettext_noop(
                "Row %(row)s has lost some letters: “%(text)s”. Go back to the spreadsheet in "
                "which they are right, and save it as XLSX or CSV UTF-8."
            )
            around = row.yours[max(lost.start() - 10, 0) : lost.end() + 10]
            raise TableError(message, row=row.number, text=around)
    slipped = [
        row.number
        for row in rows
        if row.english and text.placeholders(row.yours) and not text.placeholders(row.english)
    ]
    if len(slipped) >= SLIPPED_ROWS:
        message = gettext_noop(
            "Some wording stands beside the wrong English, as in rows %(rows)s. Was one column "
            "sorted, or a cell deleted or added?"
        )
        raise TableError(message, rows=", ".join(slipped[:SLIPPED_ROWS]))


def refuse_another_languages(file: BinaryIO, table: Table, code: str) -> None:
    """The file's name counts before its sheet's, so she can translate from another's download."""
    name = str(getattr(file, "name", "")).lower()
    named = re.findall(rf"{FILE_NAME}([a-z]{{2,3}})(?![a-z])", name)
    found = named or [general(each) for each in table.sheets if CODE.fullmatch(each)]
    if found and general(code) not in found and locale_of(found[0]):
        message = gettext_noop(
            "This sheet was downloaded for %(language)s. If it does hold this page's language, "
            "name the file %(name)s and upload it again."
        )
        raise TableError(message, language=own_name(found[0]), name=f"{FILE_NAME}{code}")


def filled_rows(
    file: BinaryIO, code: str, other_headings: Iterable[tuple[str, str]]
) -> Iterator[Row]:
    """Its headings may be in any language, since whoever downloaded it may be someone else."""
    names = meanings(other_headings) | meanings((each, name) for name, each in COLUMNS.items())

    def naming(headings: Sequence[str]) -> list[str | None]:
        return [names.get(label_key(heading)) for heading in headings]

    with open_table(file, naming, LIMITS) as table:
        for name in NEEDED:
            if any(name not in columns for columns in table.sheets.values()):
                message = gettext_noop("It has no column “%(name)s”. Use the sheet from this page.")
                raise TableError(message, name=COLUMNS[name])
        refuse_another_languages(file, table, code)
        for number, cells in table.rows:
            if misfit := table.misfit(cells):
                raise TableError(
                    gettext_noop("Row %(row)s: %(cause)s"), row=number, cause=misfit.translated(_)
                )
            named = dict(zip(table.columns, cells, strict=True))
            row = Row(str(number), *(text.tidy(named.get(name, "")) for name in (*NEEDED, "where")))
            if row.yours:
                yield row
