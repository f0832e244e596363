"""The one check of raw answers, for pages, the API, sync and files alike."""

from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from questionnaires.fields import Answer
from questionnaires.models import Answers, questionnaire_of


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
    try:
        value = field.to_python(raw)
    except ValidationError as error:
        return Verdict(None, error=error.messages[0])
    if value is None and not field.blank:
        return Verdict(None, error=str(field.error_messages.get("blank", _("Give an answer."))))
    return Verdict(value, query=field.query(value))


class Validator:
    """
    Checks rows of one form. It remembers its verdict on each text, which makes files many times
    faster, so keep one for a whole file. Its messages are in the language that was then active.
    """

    def __init__(
        self, form: str, version: int | None = None, remembered_values: int = 4096
    ) -> None:
        self.questionnaire = questionnaire_of(form, version)
        self.fields = self.questionnaire.answer_fields()
        self.judges: dict[str, Callable[[Any], Verdict]] = {
            name: partial(judge, field) for name, field in self.fields.items()
        }
        if remembered_values:
            remember = lru_cache(remembered_values, typed=True)
            self.judges = {name: remember(verdict) for name, verdict in self.judges.items()}

    def check(self, row: Mapping[str, Any]) -> Checked:
        answers, errors, queries, _version = checked = Checked(
            {}, {}, {}, self.questionnaire.version
        )
        for name, remembered in self.judges.items():
            try:
                answers[name], error, query = remembered(row.get(name))
            except TypeError:  # A list cannot be remembered.
                answers[name], error, query = judge(self.fields[name], row[name])
            if error:
                errors[name] = error
            elif query:
                queries[name] = query
        self.reconcile(checked)
        return checked

    def reconcile(self, checked: Checked) -> None:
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
