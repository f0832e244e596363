"""What a page or a PDF says about one filled form."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from questionnaires.steps import Part
from screening.results.charts import Chart, Plot
from screening.results.entry import Entry


class Concern(TextChoices):
    """How worried to be. Each has its own sign, so that colour alone never tells them apart."""

    URGENT = "urgent", _("Get help now")
    SEE_DOCTOR = "see_doctor", _("See a doctor")
    FOLLOW_UP = "follow_up", _("Keep watch")
    UNKNOWN = "unknown", _("Cannot tell")
    NO_SIGNS = "no_signs", _("No clear signs")


class Verdict(NamedTuple):
    """One way in which a form can end."""

    concern: Concern | None
    headline: Any
    action: Any
    # For a health worker: what to say to the family, and her own next step.
    say: Any = ""
    next_step: Any = ""


class Topic(NamedTuple):
    """Answers that belong together, for a family to read."""

    title: Any
    # Pairs of what was found and the items that it was found in.
    lines: list[tuple[Any, list[Any]]]


class Finding(NamedTuple):
    heading: Any
    text: Any
    # 2 calls for a doctor, 1 is abnormal, and 0 is neither.
    gravity: int = 0

    @property
    def mark(self) -> str:
        return "!" * self.gravity


@dataclass
class ForDoctor:
    """In the order of the doctor's page."""

    request: Any = ""
    abnormal: list[Finding] = field(default_factory=list)
    scores: list[Finding] = field(default_factory=list)
    context: list[Finding] = field(default_factory=list)
    other_answers: list[Finding] = field(default_factory=list)
    method: Any = ""


@dataclass
class Section:
    entry: Entry
    verdict: Verdict
    # Says so when the result rests on one half alone.
    label: Any = ""
    # What to do now, beyond the one action.
    steps: list[Any] = field(default_factory=list)
    # Read before the number, since it changes what the number means.
    before_number: list[Any] = field(default_factory=list)
    chart: Chart | None = None
    reasons: list[Any] = field(default_factory=list)
    topics: list[Topic] = field(default_factory=list)
    # What was found to be as it should be.
    unremarkable: list[Any] = field(default_factory=list)
    drivers_chart: Chart | None = None
    # Rows of a heading, the check before and this one. The first row holds their dates.
    comparison: list[tuple[Any, ...]] = field(default_factory=list)
    plots: list[Plot] = field(default_factory=list)
    notes: list[Any] = field(default_factory=list)
    # The base rates and any calibration that its number rests on.
    basis: str = ""
    # What became of the result since it was first given.
    changes: list[str] = field(default_factory=list)
    # What today's rules say of the same answers, if that is stronger.
    stronger: "Section | None" = None
    doctor: ForDoctor = field(default_factory=ForDoctor)


def answers_for_doctor(entry: Entry, *, in_brief: bool = False) -> list[Finding]:
    """A row for each answer or, beside the main check, one for each part of the form."""
    groups = [group for group in entry.answer_groups() if group.part != Part.START]
    if not in_brief:
        return [Finding(row.question, row.answer) for group in groups for row in group.rows]
    return [
        Finding(part.label, " · ".join(f"{row.question}: {row.answer}" for row in rows))
        for part, rows in groups
    ]
