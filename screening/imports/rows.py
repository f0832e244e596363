"""Reads one row of an upload into a person and, for a paper form, its answers."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache, partial
from typing import Any

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from modeling.tables import TableError, safe_cell
from questionnaires import fields
from questionnaires.models import QUESTIONNAIRES
from questionnaires.spelling import as_word
from questionnaires.validation import Checked, Validator
from screening.imports.dates import read_date
from screening.instruments import MAIN
from screening.records.models import Account, Person, Screening, Site

PEOPLE = "people"
TEXTS = {"name": 100, "household": 100, "phone": 30, "person_id": 100}
ABOUT = ["age", "sex", "education_years"]
PERSON_COLUMNS = [*TEXTS, "village", "worker", "consent", "birth_date"]
OTHER_HEADINGS = {
    "date": "taken_on",
    "date_of_birth": "birth_date",
    "dob": "birth_date",
    "gender": "sex",
    "mobile": "phone",
    "health_worker": "worker",
}
NOTHING = {*fields.EMPTY_WORDS, *fields.UNKNOWN_WORDS, "-"}
EARLIEST_VISIT = date(2000, 1, 1)


@dataclass
class Row:
    number: int
    cells: dict[str, str]
    # By column. A row with an error is left out; one with only notes is imported.
    errors: dict[str, str] = field(default_factory=dict)
    notes: dict[str, str] = field(default_factory=dict)
    reference: str = ""
    person: Person = field(init=False)
    day: date = field(init=False)
    checked: Checked = field(init=False)
    # Set once the row is known to add something.
    is_new: bool = False
    adds_person: bool = False
    screening: Screening | None = None


def columns_for(kind: str) -> list[str]:
    if kind == PEOPLE:
        return [*PERSON_COLUMNS, *ABOUT]
    return [*PERSON_COLUMNS, "taken_on", *QUESTIONNAIRES[kind].answer_fields()]


def usual_names(columns: list[str]) -> list[str]:
    names = list(columns)
    for place, name in enumerate(columns):
        if name in OTHER_HEADINGS and OTHER_HEADINGS[name] not in names:
            names[place] = OTHER_HEADINGS[name]
    return names


def require_columns(kind: str, columns: list[str]) -> None:
    # The site gives the country, a birth date the age, and an id may stand for a name.
    given = {*columns, "country"}
    given |= {"age"} if "birth_date" in given else set()
    given |= {"name"} if "person_id" in given and kind != PEOPLE else set()
    wanted = ["name", "age"] if kind == PEOPLE else ["name", "taken_on"]
    missing = [name for name in wanted if name not in given]
    missing += [] if kind == PEOPLE else QUESTIONNAIRES[kind].missing_columns(given)
    if missing:
        cause = _("The file lacks these columns: %s. Check their spelling against the template.")
        raise TableError(cause % ", ".join(missing))


def as_typed(cell: str) -> str:
    """Without the apostrophe that our own CSV puts before what looks like a formula."""
    return cell[1:] if cell[:1] == "'" and safe_cell(cell[1:]) == cell else cell.strip()


def one_of(options: dict[str, Any], cause: str, text: str) -> Any:
    if as_word(text) not in options:
        raise ValidationError(cause)
    return options[as_word(text)]


class RowReader:
    def __init__(self, kind: str, site: Site, date_order: str) -> None:
        self.kind, self.site = kind, site
        self.today = timezone.localdate(timezone=site.zone)
        self.validator = Validator(MAIN.slug if kind == PEOPLE else kind)
        villages = {as_word(each.name): each.pk for each in site.village_set.all()}
        staff = site.account_set.filter(role=Account.Role.WORKER, is_active=True)
        workers = {as_word(each.username): each.pk for each in staff}
        consents = {value: value for value in Person.Consent.values}
        as_date = partial(read_date, order=date_order, zone=site.zone, today=self.today)
        readers: dict[str, Callable[[str], Any]] = {
            **{name: fields.Text("", max_length=most).to_python for name, most in TEXTS.items()},
            "site": partial(one_of, {as_word(site.name): site}, _("This is another site's row.")),
            "village": partial(one_of, villages, _("The site has no village of this name.")),
            "worker": partial(one_of, workers, _("The site has no worker with this username.")),
            "consent": partial(one_of, consents, _("Choose one of: %s.") % ", ".join(consents)),
            "birth_date": as_date,
            **({} if kind == PEOPLE else {"taken_on": as_date}),
        }
        self.readers = {name: lru_cache(4096)(reader) for name, reader in readers.items()}

    def read(self, row: Row) -> None:
        values = {}
        for name, reader in self.readers.items():
            text = as_typed(row.cells.get(name, ""))
            if text and (name == "name" or text.casefold() not in NOTHING):
                try:
                    values[name] = reader(text)
                except ValidationError as error:
                    row.errors[name] = error.messages[0]
        row.day = values.get("taken_on", self.today)
        if self.kind != PEOPLE and ("taken_on" not in values or row.day < EARLIEST_VISIT):
            row.errors.setdefault("taken_on", _("Give the date of the screening."))
        row.reference = values.get("person_id") or ""
        if not (values.get("name") or row.reference):
            row.errors.setdefault("name", _("Give the person's name."))
        row.person = Person(
            id=None,
            site_id=self.site.pk,
            village_id=values.get("village"),
            worker_id=values.get("worker"),
            birth_date=values.get("birth_date"),
            consent=values.get("consent", ""),
            **{name: " ".join((values.get(name) or "").split()) for name in list(TEXTS)[:3]},
        )
        self.read_answers(row)

    def read_answers(self, row: Row) -> None:
        person = row.person
        age_by_birth = person.age_on(row.day)
        answers: dict[str, Any] = dict(row.cells)
        if self.kind == PEOPLE:
            answers = {name: answers.get(name) for name in ABOUT}
        for name, implied in (("age", age_by_birth), ("country", self.site.country)):
            if not (answers.get(name) or "").strip():
                answers[name] = implied
        if "examples" in answers:
            answers["examples"] = as_typed(answers["examples"])
        row.checked = checked = self.validator.check(answers)
        row.errors |= checked.errors
        row.notes |= checked.queries
        age = checked.answers["age"]
        if "birth_date" in row.errors and not row.cells.get("age", "").strip():
            del row.errors["age"]
        if age is not None and age_by_birth is not None and abs(age - age_by_birth) > 1:
            row.errors["age"] = _("The date of birth makes this %s.") % age_by_birth
        if age is not None and not person.birth_date:
            person.stated_age, person.stated_age_on = int(age), row.day
        person.sex = checked.answers["sex"] or ""
        person.education_years = checked.answers["education_years"]
