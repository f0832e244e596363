"""The one path from checked answers to a result."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.utils.translation import gettext as _

from questionnaires.models import Answers
from questionnaires.validation import Checked, check
from screening.instruments import INSTRUMENTS
from screening.results.result import Advice, Result, Status, is_stronger


def unscored(row: Checked) -> Result:
    # An emergency is announced even if some other answer is wrong.
    if row.answers["urgent_signs"]:
        return Result(Status.URGENT, Advice.URGENT)
    return Result(Status.INVALID)


def assess_many(form: str, rows: Sequence[Checked], model: Any = None) -> list[Result]:
    """A result for each row that `Validator(form).check` gave. A bad row spoils no other."""
    instrument = INSTRUMENTS[form]
    scorable = [not (row.errors or row.answers["urgent_signs"]) for row in rows]
    answers = [row.answers for row, sound in zip(rows, scorable, strict=True) if sound]
    scored = iter(instrument.score(answers, model or instrument.bundled_model()) if answers else ())
    results = []
    for row, sound in zip(rows, scorable, strict=True):
        result = next(scored) if sound else unscored(row)
        result.detail["rules"] = instrument.rules_version
        result.message = message_of(form, row.answers, result, row.errors or row.queries)
        results.append(result)
    return results


def assess(form: str, row: Checked, model: Any = None) -> Result:
    return assess_many(form, [row], model)[0]


def message_of(
    form: str, answers: Answers, result: Result, remarks: Mapping[str, str]
) -> str | None:
    """In the active language. It is never stored, since the result's codes give it again."""
    if result.status == Status.URGENT:
        own = _("An urgent sign is present. Get medical help now.")
    else:
        own = "" if result.status == Status.INVALID else INSTRUMENTS[form].message(answers, result)
    if not remarks:
        return own or None
    sentences = [own, *(f"{name}: {remark}" for name, remark in remarks.items())]
    return " ".join(filter(None, sentences))


def stronger_now(
    form: str, version: int, answers: Answers, given: Result, model: Any = None
) -> Result | None:
    """What today's rules make of answers that older ones judged, if their advice is stronger."""
    if given.rules_version >= INSTRUMENTS[form].rules_version:
        return None
    now = assess(form, check(form, answers, version), model)
    return now if is_stronger(now.advice, given.advice) else None
