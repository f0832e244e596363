"""The one path from checked answers to a result."""

from collections.abc import Callable, Sequence
from typing import Any

from django.utils.translation import gettext as _

from modeling.catalogue import Model, bundled
from questionnaires.models import Answers
from questionnaires.validation import Checked
from screening.results import future, memory, risk
from screening.results.result import Advice, Result, Status

SCORERS: dict[str, Callable[[Sequence[Answers], Any], list[Result]]] = {
    "memory": memory.score,
    "risk": risk.score,
    "future": future.score,
}


def unscored(row: Checked) -> Result:
    # An emergency is announced even if some other answer is wrong.
    if row.answers["urgent_signs"]:
        message = _("An urgent sign is present. Get medical help now.")
        return Result(Status.URGENT, Advice.URGENT, message=message)
    return Result(Status.INVALID)


def assess_many(form: str, rows: Sequence[Checked], model: Model | None = None) -> list[Result]:
    """A result for each row that `Validator(form).check` gave. A bad row spoils no other."""
    scorable = [not (row.errors or row.answers["urgent_signs"]) for row in rows]
    answers = [row.answers for row, sound in zip(rows, scorable, strict=True) if sound]
    scored = iter(SCORERS[form](answers, model or bundled(form)) if answers else ())
    results = []
    for row, sound in zip(rows, scorable, strict=True):
        result = next(scored) if sound else unscored(row)
        if remarks := row.errors or row.queries:
            sentences = [f"{name}: {remark}" for name, remark in remarks.items()]
            result.message = " ".join(filter(None, [result.message, *sentences]))
        results.append(result)
    return results


def assess(form: str, row: Checked, model: Model | None = None) -> Result:
    return assess_many(form, [row], model)[0]
