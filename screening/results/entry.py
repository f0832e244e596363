"""One filled form with its result, and what else a report needs to know of it."""

from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from questionnaires.answer_groups import AnswerGroup, answer_groups
from questionnaires.fields import Answer
from questionnaires.models import Answers, Questionnaire, questionnaire_of
from questionnaires.models.base import ANSWERED_ON
from screening.results.result import Advice, Result

if TYPE_CHECKING:
    from screening.results.section import Section


class Describer(Protocol):
    slug: str
    rank: int
    is_main: bool

    def describe(self, entry: "Entry", *, is_beside_main: bool = False) -> "Section": ...


class Correction(NamedTuple):
    """The last time that the answers were changed."""

    before: "Entry"
    on: date
    # Empty if the family changed them.
    by: str


@dataclass
class Entry:
    instrument: Describer
    given: Answers
    result: Result
    taken_on: date
    form_version: int | None = None
    # The model that gave the result, if it is still at hand.
    model: Any = None
    # The person's earlier results of this form, the oldest first.
    earlier: list["Entry"] = field(default_factory=list)
    correction: Correction | None = None
    # The result under today's rules, if their advice is stronger than that which was given.
    stronger: Result | None = None
    is_rejected: bool = False

    @property
    def form(self) -> str:
        return self.instrument.slug

    @property
    def questionnaire(self) -> type[Questionnaire]:
        """As it was when these answers were given."""
        return questionnaire_of(self.form, self.form_version)

    @property
    def fields(self) -> dict[str, Answer]:
        return self.questionnaire.answer_fields()

    @cached_property
    def answers(self) -> Answers:
        """Every field of the form, with None for what is not known."""
        return dict.fromkeys(self.fields) | self.given

    @property
    def title(self) -> str:
        return str(self.questionnaire.title())

    @property
    def advice_label(self) -> str:
        return str(Advice(self.result.advice).label) if self.result.advice else ""

    def answer_groups(self) -> list[AnswerGroup]:
        return answer_groups(self.questionnaire, self.given)

    def days_of_halves(self) -> list[tuple[Any, date]]:
        """Empty unless a half was answered on another day than the form's own."""
        stored = self.given.get(ANSWERED_ON, {})
        days = [
            (group.part.label, date.fromisoformat(stored.get(group.part, str(self.taken_on))))
            for group in self.answer_groups()
            if any(half.part == group.part for half in self.questionnaire.halves)
        ]
        return days if any(day != self.taken_on for _half, day in days) else []

    @property
    def latest_day(self) -> date:
        return max((day for _half, day in self.days_of_halves()), default=self.taken_on)
