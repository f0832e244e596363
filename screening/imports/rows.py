"""Reads one row of an upload into a person's details and, for a paper form, its answers."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import lru_cache, partial
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from modeling.tables import RowNumber, SheetRow, Table, safe_cell
from questionnaires import fields
from questionnaires.spelling import DITTO, as_word, label_key, meanings, read_number, words_of
from questionnaires.validation import Checked, judge
from screening.imports.choices import Choices
from screening.imports.columns import ABOUT, PEOPLE, SURNAMES, answer_fields
from screening.imports.entries import Entry
from screening.instruments import MAIN
from screening.languages.names import code_of
from screening.reading.answers import AnswerReader, ticked
from screening.reading.dates import read_date
from screening.reading.headings import TICK
from screening.reading.row_checks import RowChecks
from screening.records.models import Account, Person, Site
from screening.records.models.people import years_between

TEXTS = {"name": 100, "household": 100, "phone": 30, "person_id": 100, "outside_id": 40}
NOTHING = {*fields.EMPTY_WORDS, *fields.UNKNOWN_WORDS, *fields.ZERO_WORDS}
# कुल also begins names, such as कुल बहादुर.
TOTAL = re.compile(
    r"((grand|sub)[ -]?)?(totals?|average|promedio)\b.*"
    r"|(कुल( योग| संख्या| लाभार्थी| व्यक्ति)?|योग|औसत)[-:= \d]*",
    re.IGNORECASE,
)
# A spreadsheet shows a long number as 9.19877E+11, and once saved so, as 919877000000.
CUT_SHORT = re.compile(r"\d([.,]\d+e\+?|e\+)\d+|[1-9]\d{5}0{6,}", re.IGNORECASE)
EARLIEST_VISIT, LONG_AGO = date(2000, 1, 1), timedelta(days=3 * 365)
OLDEST_YEAR = 1890
REJECTED = {"rejected", "notapproved", "validationstatusnotapproved"}


@dataclass(slots=True)
class Row:
    number: RowNumber
    cells: list[str]
    # By column. A row with an error is left out; one with only notes is imported.
    errors: dict[str, str] = field(default_factory=dict)
    notes: dict[str, str] = field(default_factory=dict)
    reference: str = ""
    language: str = ""
    entry: Entry = field(init=False)
    day: date = field(init=False)
    is_dated: bool = True
    checked: Checked = field(init=False)
    is_urgent: bool = False
    # The register sets these. A row with no person waits for an answer, or has an error.
    person_id: UUID | None = None
    adds_person: bool = False
    fills: dict[str, Any] = field(default_factory=dict)
    aliases: list[UUID] = field(default_factory=list)
    apart_from: list[UUID] = field(default_factory=list)
    adds_screening: bool = False
    # Its person's withdrawn screenings of that day, which keep their ids.
    replaces: Collection[UUID] = ()
    # What it will be known by, if its person was found by their details alone.
    paper_id: UUID | None = None

    @property
    def is_new(self) -> bool:
        return not self.errors and bool(
            self.adds_person or self.adds_screening or self.fills or self.aliases
        )


def as_typed(cell: str) -> str:
    """Without the apostrophe that our own CSV puts before what looks like a formula."""
    return cell[1:] if cell[:1] == "'" and safe_cell(cell[1:]) == cell else cell.strip()


def read_text(most: fields.Text, text: str) -> str:
    value, error, _query = judge(most, text)
    if error:
        raise ValidationError(error)
    if "??" in text or "\N{REPLACEMENT CHARACTER}" in text:
        raise ValidationError(_("The letters were lost in saving. Save as XLSX or CSV UTF-8."))
    return " ".join(value.split())


def read_name(most: fields.Text, text: str) -> str:
    name = read_text(most, text)
    # Na and Nan are names, unless a program wrote them.
    is_blank = name.casefold() in NOTHING and name not in ("Na", "Nan")
    if (
        is_blank
        or TOTAL.fullmatch(name)
        or DITTO.fullmatch(name)
        or not any(map(str.isalpha, name))
    ):
        raise ValidationError(_("Give the person's name."))
    return name


def whole_name(values: dict[str, Any]) -> str:
    """Without her surname, every Rosa of one age would be one person."""
    name, given = values["name"], set(words_of(values["name"]))
    surnames = [values[each] for each in SURNAMES if each in values]
    lacking = [each for each in surnames if not given.issuperset(words_of(each))]
    return " ".join([name, *lacking])[: TEXTS["name"]]


def read_reference(most: fields.Text, text: str) -> str:
    if CUT_SHORT.fullmatch(text):
        raise ValidationError(_("A spreadsheet has cut this number short. Type it again as text."))
    return read_text(most, text)


def read_digits(most: fields.Text, text: str) -> str:
    digits = read_reference(most, text).removesuffix(".0")
    # A formula gives 0 for an empty cell.
    return digits if digits.strip("0") else ""


def read_consent(consents: dict[str, str], text: str) -> str:
    if fields.yes_or_no(as_word(text)) == 0:
        raise ValidationError(_("No one is registered without their consent."))
    if fields.yes_or_no(as_word(text)):
        return Person.Consent.OWN.value
    return one_of(consents, _("Choose one of: %s.") % ", ".join(Person.Consent.values), text)


def refuse_rejected(text: str) -> None:
    if label_key(text) in REJECTED:
        raise ValidationError(_("This row was rejected in review. Empty this cell to import it."))


def one_of(options: dict[str, Any], cause: str, text: str) -> Any:
    for key in (as_word(text), label_key(text)):
        if key in options:
            return options[key]
    raise ValidationError(cause)


def by_name(rows: list[tuple[str, Any]]) -> dict[str, Any]:
    """As written, and loosely too where that leaves no doubt."""
    return meanings(rows) | {as_word(name): value for name, value in rows}


class RowReader:
    def __init__(self, table: Table, kind: str, site: Site, dates: str, choices: Choices) -> None:
        values = choices.values
        self.table, self.kind, self.site, self.today = table, kind, site, site.today()
        self.places = {name: place for place, name in enumerate(table.columns)}
        self.matched = [(self.places[name], values[name]) for name in values if name in self.places]
        self.word = lru_cache(4096)(as_word)
        self.villages = by_name(list(site.village_set.values_list("name", "pk")))
        self.workers = site.account_set.filter(role=Account.Role.WORKER, is_active=True)
        workers = by_name(
            [
                (each.get_full_name(), each.pk)
                for each in self.workers
                if each.first_name and self.is_only(each)
            ]
        )
        workers |= by_name([(each.username, each.pk) for each in self.workers])
        consents = meanings(
            (text, each.value) for each in Person.Consent for text in (each.value, each.label)
        )
        self.as_date = partial(read_date, order=dates, zone=site.zone, today=self.today)
        texts = {name: fields.Text("", max_length=most) for name, most in TEXTS.items()}
        readers: dict[str, Callable[[str], Any]] = {
            **{name: partial(read_text, most) for name, most in texts.items()},
            "name": partial(read_name, texts["name"]),
            **dict.fromkeys(SURNAMES, partial(read_text, texts["name"])),
            "person_id": partial(read_reference, texts["person_id"]),
            **{name: partial(read_digits, texts[name]) for name in ("phone", "outside_id")},
            "site": partial(one_of, by_name([(site.name, 1)]), _("This is another site's row.")),
            "village": partial(one_of, self.villages, _("The site has no village of this name.")),
            "worker": partial(one_of, workers, _("The site has no worker with this username.")),
            "consent": partial(read_consent, consents),
            "language": code_of,
            "review_state": refuse_rejected,
            "birth_date": self.read_birth,
            "taken_on": self.as_date,
        }
        self.readers = [
            (name, self.places[name], lru_cache(4096)(reader))
            for name, reader in readers.items()
            if name in self.places and name not in table.unknown
        ]
        self.has_surnames = any(name in self.places for name in SURNAMES)
        self.above: dict[str, Any] = {}
        self.sheet = next(iter(table.sheets))
        self.sheet_villages = self.villages_of_sheets(values.get("village", {}))
        # The age and the country can come from elsewhere, so they follow the row's own cells.
        own = [
            name if name not in (*table.unknown, "age", "country") else "" for name in table.columns
        ]
        form = MAIN.slug if kind == PEOPLE else kind
        self.answers = AnswerReader(form, [*own, "age", "country"], headings=table.headings)
        self.checks = None if kind == PEOPLE else RowChecks(kind, table, choices.ignored, "")
        asked = answer_fields(kind)
        self.questions = [name for name in asked if name not in (*ABOUT, "country")]
        # Where a row can say "none of these" of a list that the form must ask, as a care visit's.
        self.lists = [
            (place, asks)
            for place, column in enumerate(own)
            if isinstance(asks := asked.get(column.removesuffix(TICK)), fields.Signs)
            and asks.needs_column
        ]
        self.free_text = [
            self.places[name] for name in own if isinstance(asked.get(name), fields.Text)
        ]

    def is_only(self, worker: Account) -> bool:
        names = [as_word(each.get_full_name()) for each in self.workers]
        return names.count(as_word(worker.get_full_name())) == 1

    def villages_of_sheets(self, matched: dict[str, str]) -> dict[str, int | None]:
        """If one sheet is a village's, None marks each other whose village has yet to be said."""
        names = {sheet: matched.get(as_word(sheet), sheet) for sheet in self.table.sheets}
        found = {
            sheet: self.villages.get(as_word(name)) or self.villages.get(label_key(name))
            for sheet, name in names.items()
            if name
        }
        return found if any(found.values()) else {}

    def cell(self, row: Row, column: str) -> str:
        text = row.cells[self.places[column]] if column in self.places else ""
        if column == "village" and isinstance(row.number, SheetRow):
            return text.strip() or row.number.sheet
        return text

    def read_birth(self, text: str) -> date | int:
        """A year alone stays a year: no birthday is invented."""
        year = read_number(text)
        is_year = isinstance(year, int) and OLDEST_YEAR <= year <= self.today.year
        return int(year or 0) if is_year else self.as_date(text)

    def read(self, number: RowNumber, cells: list[str]) -> Row:
        row = Row(number, cells, is_dated=self.kind != PEOPLE)
        if misfit := self.table.misfit(cells):
            row.errors[""] = misfit.translated(_)
            if self.checks:
                checked = self.answers.check([*cells[: len(self.places)], "", ""])
                self.checks.query_misfit(cells, checked)
                row.is_urgent = bool(checked.answers["urgent_signs"])
            return row
        for place, words in self.matched:
            cells[place] = words.get(self.word(cells[place]), cells[place])
        if isinstance(number, SheetRow) and number.sheet != self.sheet:
            self.sheet, self.above = number.sheet, {}
        values = self.read_details(row)
        if self.has_surnames and "name" in values:
            values["name"] = whole_name(values)
        if self.sheet in self.sheet_villages and "village" not in values:
            values["village"] = self.sheet_villages[self.sheet]
            if not values["village"] and "village" not in self.table.sheets[self.sheet]:
                row.errors["village"] = _("The site has no village of this name.")
        row.day, row.reference = values.get("taken_on", self.today), values.get("person_id", "")
        if self.kind != PEOPLE and ("taken_on" not in values or row.day < EARLIEST_VISIT):
            row.errors.setdefault("taken_on", _("Give the date of the screening."))
        elif self.today - row.day > LONG_AGO:
            row.notes["taken_on"] = _("This is more than three years ago. Is the year right?")
        if not (values.get("name") or row.reference):
            row.errors.setdefault("name", _("Give the person's name."))
        if values.get("language") == "":
            row.notes["language"] = _("We know no language of that name. Give its code.")
        row.language = values.get("language", "")
        birth = values.get("birth_date")
        answers = self.read_answers(row, birth)
        birth_date = birth if isinstance(birth, date) else None
        is_stated = answers["age"] is not None and not birth_date
        row.entry = Entry(
            values.get("name", ""),
            values.get("village"),
            values.get("household", ""),
            values.get("phone", ""),
            answers["sex"] or "",
            birth_date,
            int(answers["age"]) if is_stated else None,
            row.day if is_stated else None,
            answers["education_years"],
            values.get("consent", ""),
            values.get("worker"),
            values.get("outside_id", ""),
        )
        return row

    def read_details(self, row: Row) -> dict[str, Any]:
        values = {}
        for name, place, reader in self.readers:
            text = as_typed(row.cells[place])
            if name not in ("name", "person_id", "outside_id") and DITTO.fullmatch(text):
                text = row.cells[place] = self.above.get(name, "")
            self.above[name] = text
            if text and (name == "name" or text.casefold() not in NOTHING):
                try:
                    values[name] = reader(text)
                except ValidationError as error:
                    row.errors[name] = error.messages[0]
        return values

    def read_answers(self, row: Row, birth: date | int | None) -> dict[str, Any]:
        by_birth = None
        if birth:
            by_birth = (
                years_between(birth, row.day) if isinstance(birth, date) else row.day.year - birth
            )
        age, country = (self.cell(row, name) for name in ("age", "country"))
        has_age = age.strip().casefold() not in NOTHING
        cells = [
            *row.cells,
            age if has_age or by_birth is None else str(by_birth),
            country.strip() or self.site.country,
        ]
        for place in self.free_text:
            cells[place] = as_typed(cells[place])
        row.checked = answers, errors, queries, _version = self.answers.check(cells)
        if self.checks:
            self.checks.query(row.cells, row.checked)
        row.is_urgent = bool(answers["urgent_signs"])
        row.errors |= errors
        row.notes |= queries
        if "birth_date" in row.errors and not has_age:
            del row.errors["age"]
        if None not in (answers["age"], by_birth) and abs(answers["age"] - by_birth) > 1:
            row.errors["age"] = _("The date of birth makes this %s.") % by_birth
        if self.questions and not errors and self.answers_nothing(cells, answers):
            row.errors[""] = _(
                "No question is answered. If they were not screened, leave the row out."
            )
        return answers

    def answers_nothing(self, cells: list[str], answers: dict[str, Any]) -> bool:
        """Boxes that are all unticked may never have been looked at."""
        return all(answers[name] in (None, []) for name in self.questions) and not any(
            ticked(asks, "", cells[place])
            if self.table.columns[place].endswith(TICK)
            else asks.to_python(cells[place]) == []
            for place, asks in self.lists
        )
