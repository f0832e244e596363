"""REDCap gives a record a row for each event and each repeat of a form, with only its answers."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from modeling.tables import RowNumber, Table, WithMargin
from questionnaires.models.base import Questionnaire
from questionnaires.validation import Checked
from screening.reading.answers import AnswerReader
from screening.reading.headings import TICK

# In a raw export, and in one with labels. They follow the record's id, whatever that is called.
OCCASIONS = {
    prefix + name
    for prefix in ("redcap_", "")
    for name in ("event_name", "repeat_instrument", "repeat_instance")
}
ABOUT = Questionnaire.answer_fields().keys() - {"urgent_signs"}

Line = tuple[RowNumber, list[str]]


class PartOfRecord(WithMargin):
    """A row's cells, which would get too soft an advice without those of another row."""

    other_row: RowNumber

    def fault(self) -> str:
        cause = _("Row %s has other answers of this record. Put each person's answers in one row.")
        return cause % self.other_row


def answered(checked: Checked) -> set[str]:
    """Not a list without signs: REDCap may export the boxes of an unopened form as unticked."""
    given = {name for name, value in checked.answers.items() if value not in (None, [])}
    return given.union(name.partition(TICK)[0] for name in checked.errors) - ABOUT


def rows_with_parts_marked(form: str, table: Table) -> Iterator[Line]:
    places = [at for at, name in enumerate(table.columns) if at and name in OCCASIONS]
    return _marked(form, table, places) if places else table.rows


def _records(rows: Iterator[Line], places: list[int]) -> Iterator[list[Line]]:
    """A record has no occasion twice, as a camp's register with an "Event name" has."""
    lines: dict[tuple[str, ...], Line] = {}
    record = ""
    for number, cells in rows:
        own, occasion = cells[places[0] - 1].strip(), tuple(cells[at] for at in places)
        if not own or own != record or occasion in lines:
            yield list(lines.values())
            record, lines = own, {}
        lines[occasion] = number, cells
    yield list(lines.values())


def _marked(form: str, table: Table, places: list[int]) -> Iterator[Line]:
    """Two rows that answer the same question are two screenings, and not parts of one."""
    check = AnswerReader(form, table.columns).check
    for lines in _records(table.rows, places):
        if len(lines) < 2:
            yield from lines
            continue
        questions = [frozenset(answered(check(cells))) for _number, cells in lines]
        row_with = {each: line[0] for each, line in zip(questions, lines, strict=True) if each}
        for own, (number, cells) in zip(questions, lines, strict=True):
            if others := next(filter(own.isdisjoint, row_with), None):
                cells = PartOfRecord(cells, getattr(cells, "margin", ()))
                cells.other_row = row_with[others]
            yield number, cells
