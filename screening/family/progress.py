"""How far a family has come through one form, and which screen is next."""

from datetime import datetime, timedelta

from django.utils import timezone

from questionnaires.models import Answers
from questionnaires.steps import Part, Step
from screening.family import drafts
from screening.instruments import INSTRUMENTS
from screening.records.models import Journey

# Screens that ask nothing.
CHOOSE_HALF, CHECK = "halves", "check"


def suitable_forms(age: float) -> list[str]:
    """The forms that can say something at this age, in the order they are offered."""
    return [form for form, instrument in INSTRUMENTS.items() if instrument.suits(age)]


class Progress:
    def __init__(self, journey: Journey, form: str) -> None:
        self.form = form
        self.questionnaire = drafts.questionnaire_for(journey, form)
        self.answers = drafts.answers_to(journey, self.questionnaire)
        self.answered_at = journey.notes.get(drafts.ANSWERED_AT, {})
        self.halves = [half.part for half in self.questionnaire.halves]

    def is_too_late(self, step: Step) -> bool:
        """An answer that was given in time can still be corrected."""
        if not step.deadline or self.answers.get(step.fields[0]) is not None:
            return False
        since = self.answered_at.get(step.deadline.after)
        limit = timedelta(minutes=step.deadline.minutes)
        return since is not None and timezone.now() - datetime.fromisoformat(since) > limit

    def is_asked(self, step: Step) -> bool:
        return not (step.is_skipped(self.answers) or self.is_too_late(step))

    def steps(self, part: str | None = None) -> list[Step]:
        """Those that the answers so far leave to be asked: of one part, or of all."""
        every = self.questionnaire.steps if part is None else self.questionnaire.steps_in(part)
        return [step for step in every if self.is_asked(step)]

    def counted_answers(self) -> Answers:
        """Without those to steps that a later change has ruled out."""
        ruled_out = (step for step in self.questionnaire.steps if not self.is_asked(step))
        names = {name for step in ruled_out for name in step.fields}
        return {name: answer for name, answer in self.answers.items() if name not in names}

    def is_answered(self, step: Step) -> bool:
        return all(name in self.answers for name in step.fields) and all(
            self.answers[name] is not None for name in step.required
        )

    def unanswered(self, part: str) -> list[Step]:
        return [step for step in self.steps(part) if not self.is_answered(step)]

    def is_closed(self, part: str) -> bool:
        """Its first answer rules out the rest, as when the older person is unwilling or away."""
        return part in self.halves and len(self.steps(part)) == 1

    def next_in(self, part: str) -> Step | None:
        return next(iter(self.unanswered(part)), None)

    def finished_halves(self) -> list[Part]:
        return [half for half in self.halves if not (self.is_closed(half) or self.unanswered(half))]

    def next_screen(self, part: str = "") -> str:
        """Where to go, having last answered something in `part`."""
        for each in (Part.START, part) if self.halves else Part:
            if step := self.next_in(each):
                return step.slug
        if not self.halves:
            return CHECK
        done, closing = len(self.finished_halves()), self.next_in(Part.CLOSING)
        if done == len(self.halves):
            return closing.slug if closing else CHECK
        return CHECK if done and not closing and not self.is_closed(part) else CHOOSE_HALF

    @property
    def is_ready(self) -> bool:
        return self.next_screen() == CHECK

    def previous_screen(self, step: Step) -> str | None:
        steps = self.steps()
        place = steps.index(step)
        if place == 0:
            return None
        starts_a_part = steps[place - 1].part != step.part
        return CHOOSE_HALF if starts_a_part and self.halves else steps[place - 1].slug
