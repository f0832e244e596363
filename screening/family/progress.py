"""How far a family has come through one form, and which screen is next."""

from datetime import datetime, timedelta
from enum import StrEnum

from django.utils import timezone

from questionnaires.models import Answers
from questionnaires.steps import Part, Step
from questionnaires.validation import check
from screening.family import drafts
from screening.instruments import INSTRUMENTS
from screening.records.models import Journey

# Screens that ask nothing.
CHOOSE_HALF, CHECK = "halves", "check"


def suitable_forms(age: float) -> list[str]:
    """The forms that can say something at this age, in the order they are offered."""
    return [form for form, each in INSTRUMENTS.items() if each.suits(age) and not each.for_step]


class HalfState(StrEnum):
    FRESH = "fresh"
    BEGUN = "begun"
    DONE = "done"
    # Its first answer rules out the rest: a no, or a "don't know".
    REFUSED = "refused"
    AWAY = "away"

    @property
    def is_closed(self) -> bool:
        return self in (self.REFUSED, self.AWAY)


class Progress:
    """static/family/progress.js gives the same on the phone."""

    def __init__(self, journey: Journey, form: str, at: datetime | None = None) -> None:
        self.journey, self.form, self.now = journey, form, at or timezone.now()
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
        return since is not None and self.now - datetime.fromisoformat(since) > limit

    def is_asked(self, step: Step) -> bool:
        return not (step.is_confidential or step.is_skipped(self.answers) or self.is_too_late(step))

    def steps(self, part: str | None = None) -> list[Step]:
        """Those that the answers so far leave to be asked: of one part, or of all."""
        every = self.questionnaire.steps if part is None else self.questionnaire.steps_in(part)
        return [step for step in every if self.is_asked(step)]

    def counted_answers(self) -> Answers:
        """Without those to steps that a later change has ruled out."""
        ruled_out = (step for step in self.questionnaire.steps if not self.is_asked(step))
        names = {name for step in ruled_out for name in step.fields}
        return {name: answer for name, answer in self.answers.items() if name not in names}

    def with_worked_out(self) -> Answers:
        return (
            self.answers
            | check(self.form, self.counted_answers(), self.questionnaire.version).known()
        )

    def offered_answers(self, *steps: Step) -> Answers:
        """With what these steps show before any answer: a site's country, a list of words."""
        site, repeats = self.journey.person.site, self.journey.notes.get(drafts.REPEATS, 0)
        turns = {step.shows.field: step.shows.turn(repeats) for step in steps if step.shows}
        return ({"country": site.country} if site else {}) | turns | self.answers

    def is_answered(self, step: Step) -> bool:
        return all(name in self.answers for name in step.fields) and all(
            self.answers[name] is not None for name in step.required
        )

    def unanswered(self, part: str) -> list[Step]:
        return [step for step in self.steps(part) if not self.is_answered(step)]

    def state_of(self, half: str) -> HalfState:
        steps, left = self.steps(half), self.unanswered(half)
        if len(steps) == 1:
            return HalfState.AWAY if self.answers[steps[0].fields[0]] is None else HalfState.REFUSED
        if not left:
            return HalfState.DONE
        return HalfState.BEGUN if len(steps) - len(left) > 1 else HalfState.FRESH

    def is_closed(self, part: str) -> bool:
        return part in self.halves and self.state_of(part).is_closed

    def next_in(self, part: str) -> Step | None:
        return next(iter(self.unanswered(part)), None)

    def finished_halves(self) -> list[Part]:
        return [half for half in self.halves if self.state_of(half) == HalfState.DONE]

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

    def number_of(self, step: Step) -> int:
        """In the whole form, whichever half came first."""
        steps, finished = self.questionnaire.steps, self.finished_halves()

        def is_before(place: int, other: Step) -> bool:
            if other.part != step.part and {other.part, step.part} <= set(self.halves):
                return other.part in finished
            return place < steps.index(step)

        return sum(is_before(*each) for each in enumerate(steps)) + 1
