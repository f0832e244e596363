"""Which of a family's results its page and PDF show."""

from collections.abc import Iterable
from datetime import date

from questionnaires.models import Answers
from screening.family.standing import Standing
from screening.family.storing import MADE_ON, UNSCORED, has_unused_answers, latest_of_each_form
from screening.instruments import CARE
from screening.records.models import Journey, Screening
from screening.records.reports import entry_of, report_for
from screening.results.entry import Entry
from screening.results.report import Report
from screening.results.result import Result, Status


def plan_of(journey: Journey) -> list[Entry]:
    if not (journey.plan and journey.last_result_at):
        return []
    answers: Answers = {name: each for name, each in journey.plan.items() if each is not None}
    made_on = date.fromisoformat(answers.pop(MADE_ON, str(journey.last_result_at.date())))
    return [Entry(UNSCORED, answers, Result(Status.SCORED), made_on)]


class Reports:
    """The latest result of each form. A check-in leads, and what came before it stands apart."""

    def __init__(self, journey: Journey) -> None:
        self.journey, self.standing = journey, Standing(journey.person)
        self.screenings = [
            each
            for each in latest_of_each_form(journey).values()
            if each.form != CARE.slug or self.standing.shows_check_in(each.pk)
        ]
        self.check_in = next((each for each in self.screenings if each.form == CARE.slug), None)
        since = self.check_in and self.check_in.received_at
        self.older = [each for each in self.screenings if since and each.received_at < since]

    @property
    def has_earlier(self) -> bool:
        return bool(self.older or (self.check_in and self.journey.plan))

    @property
    def has_unused_answers(self) -> bool:
        return any(has_unused_answers(self.journey, each) for each in self.screenings)

    def report(self, screenings: Iterable[Screening], with_plan: bool) -> Report | None:
        entries = [*map(entry_of, screenings), *(plan_of(self.journey) if with_plan else ())]
        if not entries:
            return None
        report, finding = report_for(self.journey.person, entries), self.standing.finding
        if finding and self.standing.is_in_care and any(e.form != CARE.slug for e in entries):
            report.diagnosed_on = finding.day
        return report

    def current(self) -> Report | None:
        """Only the urgent one, while its sign stands."""
        if urgent := Screening.objects.filter(pk=self.journey.screening_ids.get(Status.URGENT)):
            return self.report(urgent, with_plan=False)
        newer = (each for each in self.screenings if each not in self.older)
        return self.report(newer, with_plan=not self.check_in)

    def earlier(self) -> Report | None:
        return self.report(self.older, with_plan=bool(self.check_in))
