"""What would leave a row with too soft an advice, though each of its answers is sound."""

from collections.abc import Collection

from django.utils.translation import gettext as _

from modeling.tables import Table, WithMargin
from questionnaires.fields import yes_or_no
from questionnaires.models import QUESTIONNAIRES
from questionnaires.spelling import as_word, label_key, meanings
from questionnaires.validation import Checked
from screening.reading.split_records import PartOfRecord
from screening.reading.stray_signs import StraySigns


class RowChecks:
    def __init__(self, form: str, table: Table, ignored: Collection[str], whole_row: str) -> None:
        """whole_row: where to put an error that is no one column's."""
        self.strays, self.whole_row = StraySigns.of_table(form, table, ignored), whole_row
        self.options = meanings(
            (text, True)
            for field in QUESTIONNAIRES[form].answer_fields().values()
            for option in field.options
            for text in option
        )

    def query(self, cells: list[str], checked: Checked) -> None:
        self.strays.query(cells, checked)
        if isinstance(cells, WithMargin):
            for cell in cells.margin:
                self.query_margin(cell, checked)
            if isinstance(cells, PartOfRecord):
                checked.errors[self.whole_row] = cells.fault()

    def query_misfit(self, cells: list[str], checked: Checked) -> None:
        """A surplus cell may have pushed an urgent sign under any heading."""
        for cell in cells:
            self.strays.query_cell(self.whole_row, cell, checked)

    def query_margin(self, cell: str, checked: Checked) -> None:
        """An answer there lacks its heading, or was pushed out by a cell put in before it."""
        self.strays.query_cell(self.whole_row, cell, checked)
        word = as_word(cell)
        if word == "x" or yes_or_no(word) or label_key(word) in self.options:
            cause = _("“%s” stands beyond the last heading. Move it, or give its column a heading.")
            checked.errors.setdefault(self.whole_row, cause % cell.strip())
