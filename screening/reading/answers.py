"""From a row of cells to checked answers."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, cast

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from questionnaires.fields import UNSPECIFIED_SIGN, Signs
from questionnaires.spelling import as_word
from questionnaires.validation import Checked, Validator
from screening.reading.headings import TICK


def ticked(field: Signs, sign: str, cell: Any) -> list[str] | None:
    """A tick box holds a yes or a no, a cross, or its own label. None if it is blank."""
    given = [UNSPECIFIED_SIGN] if as_word(cell) == "x" else field.to_python(cell)
    if given is None:
        return None
    if not set(given) <= {sign, UNSPECIFIED_SIGN}:
        raise ValidationError("Another sign's label.")
    return [sign] if given else []


class AnswerReader:
    """A Validator that also gathers signs from a column for each. Keep one for a whole file."""

    def __init__(self, form: str, columns: Sequence[str], remembered_values: int = 4096) -> None:
        self.validator = Validator(form, remembered_values=remembered_values)
        self.ticked = lru_cache(remembered_values)(ticked)
        fields = self.validator.fields
        self.ticks = [
            (place, column, name, field, sign)
            for place, column in enumerate(columns)
            for name, joint, sign in [column.partition(TICK)]
            if joint and isinstance(field := fields.get(name), Signs) and sign in ("", *field.codes)
        ]
        self.without_ticks = self.validator.for_columns(columns)
        self.check = self.with_ticks if self.ticks else self.without_ticks

    def with_ticks(self, cells: Sequence[Any]) -> Checked:
        checked = self.without_ticks(cells)
        for place, column, name, field, sign in self.ticks:
            try:
                signs = self.ticked(field, sign, cells[place])
            except (ValidationError, TypeError):
                checked.errors[column] = _("Answer 1 or yes, or 0 or no.")
                continue
            if signs is not None:
                earlier = cast(list[str], checked.answers[name] or [])
                checked.answers[name] = field.in_order([*earlier, *signs])
        return checked
