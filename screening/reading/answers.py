"""From a row of cells to checked answers."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, cast

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from questionnaires.fields import UNSPECIFIED_SIGN, Answer, Signs
from questionnaires.spelling import as_word, in_every_language, label_key
from questionnaires.validation import Checked, Validator
from screening.reading.headings import TICK, readings


def ticked(field: Signs, sign: str, cell: Any) -> list[str] | None:
    """A tick box holds a yes or a no, a cross, or its own label. None if it is blank."""
    given = [UNSPECIFIED_SIGN] if as_word(cell) == "x" else field.to_python(cell)
    if given is None:
        return None
    if not set(given) <= {sign, UNSPECIFIED_SIGN}:
        raise ValidationError("Another sign's label.")
    return [sign] if given else []


def m_may_be_female(sex: Answer, heading: str) -> bool:
    """Under "Sexo" or "Género", M is Mujer in one register and Masculino in the next."""
    female, keys = dict(sex.options)["female"], set(map(label_key, readings(heading)))
    return "genero" in keys or any(
        in_every_language(
            lambda: [
                label_key(female).startswith("m") and label_key(label) in keys
                for label in (sex.verbose_name, sex.short)
            ]
        )
    )


class AnswerReader:
    """A Validator that also gathers signs from a column for each. Keep one for a whole file."""

    def __init__(
        self,
        form: str,
        columns: Sequence[str],
        remembered_values: int = 4096,
        headings: Mapping[str, str] = {},
    ) -> None:
        """headings: those of the columns, as they were typed."""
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
        self.check = self.with_any_sex = self.with_ticks if self.ticks else self.without_ticks
        if "sex" in headings and m_may_be_female(fields["sex"], headings["sex"]):
            self.sex_at, self.check = columns.index("sex"), self.with_clear_sex

    def with_clear_sex(self, cells: Sequence[Any]) -> Checked:
        checked = self.with_any_sex(cells)
        if checked.answers["sex"] == "male" and label_key(cells[self.sex_at]) == "m":
            checked.errors["sex"] = _("Under this heading, M may be male or female. Say which.")
        return checked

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
