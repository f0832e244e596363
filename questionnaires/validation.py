"""The one check of raw answers, for pages, the API, sync and files alike."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import compress
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from questionnaires.fields import Answer
from questionnaires.models import Answers, questionnaire_of

# Such as #DIV/0! and #N/A.
SPREADSHEET_ERROR = re.compile(r"#(N/A|[A-Z/0]+[!?])")
# Most answers that come as JSON, or from a cohort, are numbers below this.
SMALL = 300


class Verdict(NamedTuple):
    value: Any
    error: str = ""
    query: str = ""


class Checked(NamedTuple):
    """`answers` has every field of the form; one that was missing or refused is None."""

    answers: Answers
    errors: dict[str, str]
    queries: dict[str, str]
    # Of the form that they were checked against.
    version: int

    def known(self) -> Answers:
        return {name: value for name, value in self.answers.items() if value is not None}


def judge(field: Answer, raw: Any) -> Verdict:
    if isinstance(raw, str) and SPREADSHEET_ERROR.fullmatch(raw):
        cause = _("This formula has no result. Open the workbook, mend it if need be, and save it.")
        return Verdict(None, error=cause)
    try:
        value = field.to_python(raw)
    except ValidationError as error:
        return Verdict(None, error=error.messages[0])
    if value is None and not field.blank:
        return Verdict(None, error=str(field.error_messages.get("blank", _("Give an answer."))))
    return Verdict(value, query=field.query_spelling(raw) or field.query(value))


@lru_cache(maxsize=4096, typed=True)
def unremarked(field: Answer, raw: float | None) -> Verdict | None:
    """A remark is in some language, so only verdicts without one are kept for all."""
    verdict = judge(field, raw)
    return None if verdict.error or verdict.query else verdict


class Memo(dict[Any, Any]):
    """A field's value for each text that needs no remark. The remarks on others go in a list."""

    def __init__(
        self, name: str, field: Answer, most: int, remarks: list[tuple[str, Verdict]]
    ) -> None:
        self.name, self.field, self.most, self.remarks = name, field, most, remarks
        self.remarked: dict[Any, Verdict] = {}

    def __missing__(self, raw: Any) -> Any:
        is_small = raw is None or (type(raw) in (int, float) and 0 <= raw < SMALL)
        known = unremarked(self.field, raw) if is_small else self.remarked.get(raw)
        verdict = known or judge(self.field, raw)
        # True is equal to 1 as a key, but is another answer.
        is_kept = (raw is None or type(raw) is str) and len(self) + len(self.remarked) < self.most
        if verdict.error or verdict.query:
            self.remarks.append((self.name, verdict))
            if is_kept:
                self.remarked[raw] = verdict
        elif is_kept:
            self[raw] = verdict.value
        return verdict.value


class Validator:
    """
    Checks rows of one form. It remembers its verdict on each text, which makes files many times
    faster, so keep one for a whole file, in one thread. Its messages are in the language that was
    then active.
    """

    def __init__(
        self, form: str, version: int | None = None, remembered_values: int = 4096
    ) -> None:
        self.questionnaire = questionnaire_of(form, version)
        self.fields = self.questionnaire.answer_fields()
        self.remarks: list[tuple[str, Verdict]] = []
        self.memos = {
            name: Memo(name, field, remembered_values, self.remarks)
            for name, field in self.fields.items()
        }

    def check(self, row: Mapping[str, Any]) -> Checked:
        given, remarks = self.questionnaire.spread(row).get, self.remarks
        try:
            answers = {name: memo[given(name)] for name, memo in self.memos.items()}
        except TypeError:  # A list cannot be remembered.
            remarks[:] = [(name, judge(field, given(name))) for name, field in self.fields.items()]
            answers = {name: verdict.value for name, verdict in remarks}
        return self.conclude(answers)

    def for_columns(self, columns: Sequence[str]) -> Callable[[Sequence[Any]], Checked]:
        """`check` for rows of a table, which spares naming each row's cells."""
        is_field = [name in self.fields for name in columns]
        names = list(compress(columns, is_field))
        memos, blank = [self.memos[name] for name in names], dict.fromkeys(self.fields)
        is_complete = all(field.blank or name in names for name, field in self.fields.items())

        def check(cells: Sequence[Any]) -> Checked:
            answers = blank.copy()
            try:
                values = map(dict.__getitem__, memos, compress(cells, is_field))
                answers.update(zip(names, values))  # noqa: B905
                if not (checked := self.conclude(answers)).errors and is_complete:
                    return checked
            except TypeError:
                self.remarks.clear()
            # A cell may hold a list, or be one that is to be spread.
            return self.check(dict(zip(columns, cells, strict=False)))

        return check

    def conclude(self, answers: Answers) -> Checked:
        checked, remarks = Checked(answers, {}, {}, self.questionnaire.version), self.remarks
        for name, (_value, error, query) in remarks:
            if error:
                checked.errors[name] = error
            elif query:
                checked.queries[name] = query
        remarks.clear()
        self.reconcile(checked)
        return checked

    def reconcile(self, checked: Checked) -> None:
        checked.queries.update(self.questionnaire.queries(checked.answers))
        try:
            derived = self.questionnaire.reconcile(checked.answers)
        except ValidationError as error:
            checked.errors.update({name: why[0] for name, why in error.message_dict.items()})
            return
        for name, value in derived.items():
            checked.answers[name] = value
            if query := self.fields[name].query(value):
                checked.queries[name] = query


def check(form: str, row: Mapping[str, Any], version: int | None = None) -> Checked:
    """Checks one row, remembering nothing."""
    return Validator(form, version, remembered_values=0).check(row)
