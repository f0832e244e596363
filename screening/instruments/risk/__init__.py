"""The 11-variable risk form."""

from collections.abc import Sequence
from random import Random
from typing import Any

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from questionnaires.models import Answers
from questionnaires.models import risk as form
from screening.instruments.descriptor import Instrument, constants, invented_conditions
from screening.instruments.risk import scoring, wording
from screening.results.base_rates import YOUNGEST
from screening.results.entry import Entry
from screening.results.result import Result, Status
from screening.results.section import Section

CONDITIONS = ["depression", "anxiety", "insomnia", "rem_sleep_disorder", "stent"]


class Risk(Instrument):
    slug = "risk"
    rank = 20
    has_model = is_trained = leads_to_main = True
    ages = (YOUNGEST, Instrument.ages[1])
    summary = _("It shows how common dementia is now among people of their age and health.")
    who_it_is_for = _("How common dementia is today can only be worked out from the age of 60.")
    offer = _("Add their health history")
    floors = scoring.FLOORS
    reasons = wording.REASONS
    verdicts = wording.VERDICTS
    phone_script = "risk.js"
    example = {"bmi": 23.5, "systolic_bp": 130, "medications": 4, "depression": 1, "anxiety": 0}
    outcome = "Has dementia now"
    demo_weight = 12

    def score(self, rows: Sequence[Answers], model: Any) -> list[Result]:
        return scoring.score(rows, model)

    def message(self, answers: Answers, result: Result) -> str:
        if result.status == Status.SCORED:
            return ""
        return gettext("age: this form is for people aged 60 or more, so there is no probability.")

    def verdict(self, answers: Answers, result: Result) -> str:
        return wording.verdict(result)

    def describe(self, entry: Entry, *, is_beside_main: bool = False) -> Section:
        return wording.describe(entry, is_beside_main=is_beside_main)

    def phone_data(self) -> dict[str, Any]:
        return {
            **constants(form, "ROUNDING", "IMPERIAL", "CMHG"),
            **constants(wording, "WORDS"),
            "IN_ONE_BOX": {name: both.pattern for name, both in form.IN_ONE_BOX.items()},
            "BOTH_PRESSURES": form.BOTH_PRESSURES.pattern,
        }

    def invent(self, random: Random, about: Answers, decline: float) -> Answers:
        return {
            "bmi": round(random.triangular(16, 36, 24), 1),
            "systolic_bp": round(random.triangular(100, 190, 132)),
            "medications": round(random.triangular(0, 10, 1)),
            **invented_conditions(random, CONDITIONS),
        }


INSTRUMENT = Risk()
