"""The first screen: three questions, each with its figures and the lists behind them."""

from typing import Any, NamedTuple

from django.utils.translation import gettext_lazy as _

from screening.instruments import CARE
from screening.reporting import indicators
from screening.reporting.counting import Indicator, Tally
from screening.reporting.dashboard.panel import Links
from screening.staff.selection import Selection

QUESTIONS: dict[str, tuple[Any, list[Indicator]]] = {
    "reach": (
        _("Are we reaching people?"),
        [
            *(indicators.COVERAGE, indicators.REGISTERED, indicators.UNSCREENED),
            *(indicators.SCREENED, indicators.ADVISED),
        ],
    ),
    "funnel": (
        _("Are they reaching care?"),
        [
            *(indicators.COMPLETION, indicators.REFERRED, indicators.DAYS_TO_FINDING),
            *(indicators.DIAGNOSED, indicators.IN_CARE, indicators.CARE_VISITS),
        ],
    ),
    "attention": (_("What needs attention today?"), [*indicators.NEED_ATTENTION]),
}


class Figure(NamedTuple):
    indicator: Indicator
    value: float | None
    link: str

    @property
    def written(self) -> str:
        return self.indicator.written(self.value)


class Answer(NamedTuple):
    key: str
    question: Any
    figures: list[Figure]


def tally_of(selection: Selection) -> Tally:
    return Tally(selection.user, **selection.form.cleaned_data)


def answers(selection: Selection, links: Links) -> list[Answer]:
    tally = tally_of(selection)

    def figure(indicator: Indicator) -> Figure:
        is_visits = indicator is indicators.CARE_VISITS
        link = (
            links.screenings(kind=CARE.slug, form="") if is_visits else links.people(indicator.key)
        )
        return Figure(indicator, tally.figure(indicator), link)

    return [
        Answer(key, question, [figure(each) for each in shown])
        for key, (question, shown) in QUESTIONS.items()
    ]
