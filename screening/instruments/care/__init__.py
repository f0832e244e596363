"""The care visit. It has no score: each problem has a line of advice, and some need the clinic."""

from random import Random
from typing import Any

from django.utils.translation import gettext_lazy as _

from questionnaires.conditions import one_of
from questionnaires.fields import UNSPECIFIED_SIGN
from questionnaires.models import Answers
from questionnaires.models.care import SETBACKS
from screening.instruments.care import wording
from screening.instruments.descriptor import Instrument, constants
from screening.results.entry import Entry
from screening.results.floors import Floor
from screening.results.result import Advice, Result
from screening.results.section import Section


class Care(Instrument):
    slug = "care"
    for_step = "care_visit"
    summary = _("It asks how they and their carer are doing, and gives up to three things to try.")
    floors = [
        Floor(Advice.URGENT, "harm", one_of("harm", 1)),
        Floor(Advice.SEE_DOCTOR, "setback", one_of("setbacks", *dict(SETBACKS), UNSPECIFIED_SIGN)),
        Floor(
            Advice.SEE_DOCTOR,
            "carer",
            one_of("carer_strain", "cannot_go_on", "low_mood", UNSPECIFIED_SIGN),
        ),
    ]
    reasons = wording.REASONS
    verdicts = wording.VERDICTS
    phone_script = "care.js"
    example = {"setbacks": ["falls"], "daily_problems": ["poor_sleep"], "carer_strain": []}

    def verdict(self, answers: Answers, result: Result) -> str:
        return wording.VERDICT_OF.get(result.advice or "", wording.AT_HOME)

    def describe(self, entry: Entry, *, is_beside_main: bool = False) -> Section:
        verdict = self.verdicts[self.verdict(entry.answers, entry.result)]
        return wording.describe(entry, verdict, self.floors)

    def phone_data(self) -> dict[str, Any]:
        return constants(wording, "TO_TRY", "MOST_TO_TRY", "WORDS", "VERDICT_OF", "AT_HOME")

    def invent(self, random: Random, about: Answers, decline: float) -> Answers:
        chances = {"setbacks": 0.04, "daily_problems": 0.25, "carer_strain": 0.08}
        return {
            name: [code for code in wording.TO_TRY[name] if random.random() < chance]
            for name, chance in chances.items()
        }


INSTRUMENT = Care()
