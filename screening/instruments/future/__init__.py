"""The risk of dementia within 14 years."""

from collections.abc import Sequence
from random import Random
from typing import Any

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from questionnaires.models import Answers
from screening.instruments.descriptor import Instrument, invented_conditions
from screening.instruments.future import scoring, wording
from screening.results.entry import Entry
from screening.results.result import Result, Status
from screening.results.section import Section


class Future(Instrument):
    slug = "future"
    rank = 30
    has_model = True
    ages = scoring.AGES
    summary = _("It shows how many people like them may get dementia in the years ahead.")
    who_it_is_for = _("The risk for the next 14 years is only known for ages 50 to 73.")
    offer = _("Look 14 years ahead")
    is_offered_before_a_visit = on_phone = False
    example = {"diabetes": 1, "hypertension": 1, "stroke": 0, "lives_alone": 0}
    outcome = "Develops dementia within 14 years"
    demo_weight = 3

    def score(self, rows: Sequence[Answers], model: Any) -> list[Result]:
        return [scoring.score(answers, model) for answers in rows]

    def message(self, answers: Answers, result: Result) -> str:
        if result.status == Status.INSUFFICIENT:
            return gettext("age: the 14-year risk is only known for ages 50 to 73.")
        unknown = ", ".join(scoring.unknown_in(answers))
        return (
            unknown and gettext("Only a range can be given, since these are unknown: %s.") % unknown
        )

    def describe(self, entry: Entry, *, is_beside_main: bool = False) -> Section:
        return wording.describe(entry, is_beside_main=is_beside_main)

    def invent(self, random: Random, about: Answers, decline: float) -> Answers:
        return invented_conditions(random, [name for name in scoring.EXTREMES if name not in about])


INSTRUMENT = Future()
