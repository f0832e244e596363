"""What each row of an upload would add. The preview and the import itself both follow this."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from uuid import UUID

from django.utils.translation import gettext as _

from modeling.tables import Table
from questionnaires.models import Answers
from screening.imports import rows
from screening.imports.register import Register, derived_id
from screening.imports.rows import PEOPLE, Row
from screening.records.bulk import batches
from screening.records.models import Revision, Screening, Site

# Each batch is stored in a transaction of its own, short enough not to keep a visit waiting.
BATCH = 250

Occasion = tuple[UUID, date]


def fingerprint(answers: Answers) -> int:
    """Rounded, since a workbook keeps fewer digits of a worked-out BMI."""
    given = {
        name: round(value, 6) if isinstance(value, int | float) else str(value)
        for name, value in answers.items()
        if value is not None
    }
    return hash(frozenset(given.items()))


class Plan:
    def __init__(self, table: Table, kind: str, site: Site, date_order: str) -> None:
        self.table, self.kind, self.site = table, kind, site
        self.columns = rows.usual_names(table.columns)
        rows.require_columns(kind, self.columns)
        known = {*rows.columns_for(kind), "site"}
        self.ignored = [name for name in self.columns if name not in known]
        self.reader = rows.RowReader(kind, site, date_order)
        self.register = Register(site)
        # The first row for each person and day, and its answers.
        self.earlier: dict[Occasion, tuple[int, int]] = {}

    def batches(self) -> Iterator[list[Row]]:
        for lines in batches(self.table.rows, BATCH):
            batch = [self.read(number, cells) for number, cells in lines]
            sound = [row for row in batch if not row.errors]
            stored = self.stored_answers(sound)
            for row in sound:
                self.settle(row, stored[row.person.pk, row.day])
            yield batch

    def read(self, number: int, cells: list[str]) -> Row:
        row = Row(number, dict(zip(self.columns, cells, strict=False)))
        if misfit := self.table.misfit(cells):
            row.errors[""] = misfit.translated(_)
            return row
        self.reader.read(row)
        if not row.errors:
            self.register.place(row)
        return row

    def stored_answers(self, batch: list[Row]) -> dict[Occasion, set[int]]:
        """Every revision counts, so that a correction does not make the paper look new."""
        people = {row.person.pk for row in batch if not row.adds_person}
        revisions = Revision.objects.filter(screening__person__in=people, screening__form=self.kind)
        stored = defaultdict(set)
        for person, day, answers in revisions.values_list(
            "screening__person", "screening__taken_on", "answers"
        ):
            stored[person, day].add(fingerprint(answers))
        return stored

    def settle(self, row: Row, stored: set[int]) -> None:
        """A person has one screening of a form on a day."""
        answers = 0 if self.kind == PEOPLE else fingerprint(row.checked.answers)
        if answers in stored:
            return
        occasion = (row.person.pk, row.day)
        first, first_answers = self.earlier.setdefault(occasion, (row.number, answers))
        if answers != first_answers:
            row.errors["taken_on"] = _("Row %s has this person and day with other answers.") % first
        elif stored:
            row.errors["taken_on"] = _(
                "This person has a screening on this day with other answers. Correct that one."
            )
        elif first != row.number:
            row.notes[""] = _("It repeats row %s, so it is counted once.") % first
        elif self.kind == PEOPLE:
            row.is_new = row.adds_person
        else:
            row.is_new = True
            row.screening = Screening(
                id=derived_id(*occasion, self.kind),
                person_id=row.person.pk,
                form=self.kind,
                source=Screening.Source.PAPER,
                site_id=self.site.pk,
                worker_id=row.person.worker_id,
                taken_on=row.day,
            )
