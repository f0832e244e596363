"""What each row of an upload would add. The preview and the import itself both follow this."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from functools import cache, partial
from typing import NamedTuple
from uuid import UUID

from django.utils.translation import gettext as _
from pydantic_core import to_json

from modeling.tables import RowNumber, Table
from questionnaires.models import Answers
from questionnaires.models.care import CareVisit
from screening.imports.choices import Choices
from screening.imports.columns import PEOPLE
from screening.imports.register import Register, derived_id
from screening.imports.rows import Row, RowReader
from screening.reading.split_records import rows_with_parts_marked
from screening.records.bulk import batches, beside
from screening.records.models import Revision, Site

# Each batch is stored in a transaction of its own, short enough not to keep a visit waiting.
BATCH = 500
# No one is screened again so soon with the very same answers. A care visit may be.
TOO_SOON = timedelta(days=31)

Occasion = tuple[UUID | None, date]


class Stored(NamedTuple):
    """Every revision counts, so that a correction does not make the paper look new."""

    screening_id: UUID
    answers: Answers
    is_withdrawn: bool


def fingerprint(answers: Answers) -> int:
    """Rounded, since a workbook keeps fewer digits of a worked-out BMI."""
    given = (
        (
            name,
            round(value, 6)
            if type(value) is float
            else tuple(value)
            if type(value) is list
            else value,
        )
        for name, value in answers.items()
        if value is not None
    )
    return hash(frozenset(given))


def query_date(row: Row, others: list[tuple[date, list[Stored]]], is_frequent: bool) -> None:
    """The same answers on another day may be one paper, whose date has since been mended."""
    answers = fingerprint(row.checked.answers)
    for day, stored in others:
        if all(each.is_withdrawn or fingerprint(each.answers) != answers for each in stored):
            continue
        cause = _(
            "This person has these answers on %s. If that date was wrong, undo the import that "
            "added it."
        )
        is_turned = (day.year, day.day, day.month) == (row.day.year, row.day.month, row.day.day)
        if is_turned or (abs(day - row.day) <= TOO_SOON and not is_frequent):
            way_out = _("If there were two visits, put that one above this row.")
            row.errors["taken_on"] = f"{cause % day} {way_out}"
        else:
            row.notes["taken_on"] = cause % day


class Plan:
    def __init__(self, table: Table, kind: str, site: Site, dates: str, choices: Choices) -> None:
        self.table, self.kind, self.site = table, kind, site
        self.reader = RowReader(table, kind, site, dates, choices)
        self.register = Register(site, choices)
        self.id_of_day = cache(partial(derived_id, site.pk))
        # The first row for each person and day, and its answers.
        self.earlier: dict[Occasion, tuple[RowNumber, int]] = {}
        # The stored screenings that the file gives too, so that they are no other row's paper.
        self.repeated: set[Occasion] = set()
        # The screenings that it adds. It must make no difference which are stored by now.
        self.added: set[UUID] = set()

    def batches(self) -> Iterator[list[Row]]:
        is_form = self.kind != PEOPLE
        rows = rows_with_parts_marked(self.kind, self.table) if is_form else self.table.rows
        for count, lines in enumerate(batches(rows, BATCH)):
            self.register.start_batch(count)
            batch = [self.reader.read(number, cells) for number, cells in lines]
            for row in batch:
                if not row.errors:
                    self.register.place(row)
            placed = [row for row in batch if row.person_id and not row.errors]
            stored = self.stored_answers(placed)
            if stored:
                self.query_dates(placed, stored)
            for row in placed:
                if not row.errors:
                    self.settle(row, stored.get((row.person_id, row.day), []))
            yield batch

    def query_dates(self, batch: list[Row], stored: dict[Occasion, list[Stored]]) -> None:
        self.repeated |= stored.keys() & {(row.person_id, row.day) for row in batch}
        others = defaultdict(list)
        for person, day in sorted(stored.keys() - self.repeated):
            others[person].append((day, stored[person, day]))
        for row in batch:
            if row.person_id in others and (row.person_id, row.day) not in stored:
                query_date(row, others[row.person_id], self.kind == CareVisit.slug)

    def stored_answers(self, batch: list[Row]) -> dict[Occasion, list[Stored]]:
        # Someone who seems new may have been undone, or have gone to another site.
        imported = self.register.imported
        people = {r.person_id for r in batch if not r.adds_person or r.person_id in imported}
        revisions = Revision.objects.filter(screening__person__in=people, screening__form=self.kind)
        stored: dict[Occasion, list[Stored]] = defaultdict(list)
        for person, day, *revision in revisions.values_list(
            "screening__person",
            "screening__taken_on",
            "screening",
            "answers",
            "screening__is_withdrawn",
        ):
            if (each := Stored._make(revision)).screening_id not in self.added:
                stored[person, day].append(each)
        return dict(stored)

    def settle(self, row: Row, stored: list[Stored]) -> None:
        """A person has one screening of a form on a day."""
        counted = [
            s for s in stored if not (s.is_withdrawn and s.screening_id in self.register.undone)
        ]
        if counted and fingerprint(row.checked.answers) in (
            fingerprint(s.answers) for s in counted
        ):
            return
        # Within a file the fields are in one order, so their values say all.
        answers = 0 if self.kind == PEOPLE else hash(to_json([*row.checked.answers.values()]))
        occasion = (row.person_id, row.day)
        first, first_answers = self.earlier.setdefault(occasion, (row.number, answers))
        if answers != first_answers:
            row.errors["taken_on"] = _("Row %s has this person and day with other answers.") % first
        elif not all(each.is_withdrawn for each in counted):
            row.errors["taken_on"] = _(
                "This person has a screening on this day with other answers. Correct that one, "
                "or undo the import that added it."
            )
        elif first != row.number:
            way_out = _("If they are two people, give each a household or a village.")
            cause = _("It repeats row %s, so it is counted once.") % first
            row.notes[""] = f"{cause} {way_out}"
        else:
            if self.kind != PEOPLE:
                row.adds_screening, row.replaces = True, {each.screening_id for each in stored}
            if row.paper_id and not (row.adds_person or row.aliases):
                row.aliases.append(row.paper_id)

    def new_screening_id(self, row: Row) -> UUID:
        own = derived_id(row.person_id, row.day, self.kind, *sorted(row.replaces))
        near = self.register.batch_id if row.adds_person else self.id_of_day(row.day)
        self.added.add(pk := beside(near, own))
        return pk
