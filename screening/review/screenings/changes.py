"""What differs between one revision of a screening and the next."""

from itertools import pairwise
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from questionnaires.models import questionnaire_of
from screening.records.models import Revision, Screening
from screening.results.result import Advice


class Change(NamedTuple):
    what: Any
    before: str
    after: str


def shown_result(result: dict[str, Any]) -> dict[str, str]:
    probability = result["probability"]
    return {
        _("Advice"): str(Advice(result["advice"]).label) if result["advice"] else "–",
        _("Probability"): "–" if probability is None else f"{probability:.1%}",
        _("Model"): result["model"] or "–",
    }


def changes(form: str, old: Revision, new: Revision) -> list[Change]:
    answers = [
        Change(field.short, field.display(before), field.display(after))
        for name, field in questionnaire_of(form, new.form_version).answer_fields().items()
        if (before := old.answers.get(name)) != (after := new.answers.get(name))
    ]
    was, now = shown_result(old.result), shown_result(new.result)
    return answers + [Change(what, was[what], now[what]) for what in now if was[what] != now[what]]


def history(screening: Screening) -> list[tuple[Revision, list[Change]]]:
    """Each correction with what it changed, the latest first."""
    revisions = screening.revisions.select_related("author").order_by("-number")
    return [(new, changes(screening.form, old, new)) for new, old in pairwise(revisions)]
