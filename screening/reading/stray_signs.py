"""Signs that a row names under a heading that is not read, such as "Symptoms" or none at all."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import compress

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from modeling.tables import Table
from questionnaires.fields import Signs
from questionnaires.models import QUESTIONNAIRES
from questionnaires.spelling import as_word, label_key, meanings
from questionnaires.validation import Checked
from screening.reading.near_misses import URGENT, NearMisses


class StraySigns:
    """A cell counts if it is nothing but signs in our own words. "No stroke signs" is a remark."""

    def __init__(self, form: str, table: Table, ignored: Collection[str] = ()) -> None:
        """ignored: the label_keys of headings that someone has said are something else."""
        fields = QUESTIONNAIRES[form].answer_fields()
        raising = NearMisses(form).raising
        self.fields = {n: f for n, f in fields.items() if n in raising and isinstance(f, Signs)}
        # A code of one word, such as "driving", may be anything.
        self.telling = meanings(
            (label, name)
            for name, field in self.fields.items()
            for code, sentence in field.options
            for label in ([sentence, code] if "_" in code else [sentence])
        )
        self.shortest = min(map(len, self.telling))
        self.is_unread = [
            name in table.unknown and label_key(heading) not in ignored
            for name, heading in table.headings.items()
        ]
        self.columns = list(compress(table.columns, self.is_unread))
        self.signs_in = lru_cache(4096)(self._signs_in)

    def _signs_in(self, cell: str) -> tuple[str, list[str]] | None:
        text = label_key(cell) if len(cell) >= self.shortest else ""
        for name in dict.fromkeys(name for key, name in self.telling.items() if key in text):
            try:
                return name, self.fields[name].named(as_word(cell))
            except ValidationError:
                continue
        return None

    def query(self, cells: Sequence[str], checked: Checked) -> None:
        """Makes the row invalid if its answers lack such a sign. An urgent one is announced too."""
        if not any(map(self.signs_in, compress(cells, self.is_unread))):
            return
        for column, cell in zip(self.columns, compress(cells, self.is_unread), strict=True):
            name, signs = self.signs_in(cell) or ("", [])
            given = checked.answers.get(name) or []
            if set(filter(None, signs)).difference(given):
                cause = _("This names a sign, in a column that is not read. Put it under %s.")
                checked.errors[column] = cause % name
                if name == URGENT:
                    checked.answers[name] = self.fields[name].in_order([*given, *signs])
