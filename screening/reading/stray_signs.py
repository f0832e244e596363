"""Signs that a row names under a heading that is not read, such as "Symptoms" or none at all."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from itertools import compress

from django.utils.translation import gettext as _

from modeling.tables import Table
from questionnaires.fields import Signs
from questionnaires.models import QUESTIONNAIRES
from questionnaires.spelling import label_key, meanings
from questionnaires.validation import Checked
from screening.reading.near_misses import URGENT, raising_answers
from screening.reading.split_records import OCCASIONS

# The choices of a select_multiple, some of which may be none of ours: "stroke_signs other".
CODES = re.compile(r"[a-z0-9_ ;,|]+")
BETWEEN_CODES = re.compile(r"[ ;,|]+")
DENIALS = {"no", "not"}


class StraySigns:
    """A cell counts if it is a list of signs in our own words. "No stroke signs" is a remark."""

    def __init__(self, form: str, is_unread: Mapping[str, bool]) -> None:
        """is_unread: for each column, in order."""
        fields = QUESTIONNAIRES[form].answer_fields()
        raising = raising_answers(form)
        self.fields = {n: f for n, f in fields.items() if n in raising and isinstance(f, Signs)}
        self.labelled = {name: field.labelled() for name, field in self.fields.items()}
        labels = sorted({key for own in self.labelled.values() for key in own}, key=len)
        self.any_label = re.compile("|".join(reversed(labels)))
        # A code of one word, such as "driving", may be anything.
        self.telling = meanings(
            (label, name)
            for name, field in self.fields.items()
            for code, sentence in field.options
            for label in ([sentence, code] if "_" in code else [sentence])
        )
        self.any_telling = re.compile("|".join(self.telling))
        self.shortest = min(map(len, self.telling))
        self.is_unread = list(is_unread.values())
        self.columns = list(compress(is_unread, self.is_unread))
        self.signs_in = lru_cache(4096)(self._signs_in)

    @classmethod
    def of_table(cls, form: str, table: Table, ignored: Collection[str]) -> "StraySigns":
        """ignored: the label_keys of headings that someone has said are something else."""
        is_unread = {
            name: name in table.unknown and label_key(heading) not in ignored
            for name, heading in table.headings.items()
        }
        return cls(form, is_unread)

    def _signs_in(self, cell: str) -> dict[str, list[str]]:
        if len(cell) < self.shortest or not self.any_telling.search(text := label_key(cell)):
            return {}
        keys = self.any_label.findall(text)
        if "".join(keys) != text:
            codes = BETWEEN_CODES.split(cell) if CODES.fullmatch(cell) else []
            keys = list(map(label_key, codes)) if DENIALS.isdisjoint(codes) else []
        if self.telling.keys().isdisjoint(keys):
            return {}
        return {
            name: [own[key] for key in keys if own.get(key) in dict(self.fields[name].options)]
            for name, own in self.labelled.items()
        }

    def query(self, cells: Sequence[str], checked: Checked) -> None:
        if any(map(self.signs_in, compress(cells, self.is_unread))):
            for column, cell in zip(self.columns, compress(cells, self.is_unread), strict=True):
                self.query_cell(column, cell, checked)

    def query_cell(self, column: str, cell: str, checked: Checked) -> None:
        """Makes the row invalid if its answers lack such a sign. An urgent one is announced too."""
        if column in OCCASIONS:  # A REDCap form may be named after the sign that it asks about.
            return
        for name, signs in self.signs_in(cell).items():
            given = checked.answers.get(name) or []
            if set(signs).difference(given):
                cause = _("This names a sign, in a column that is not read. Put it under %s.")
                checked.errors.setdefault(column, cause % name)
                if name == URGENT:
                    checked.answers[name] = self.fields[name].in_order([*given, *signs])
