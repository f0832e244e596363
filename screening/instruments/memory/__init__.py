"""The memory check."""

from collections.abc import Sequence
from functools import lru_cache
from random import Random
from typing import Any

from django.utils.translation import gettext_lazy as _

from questionnaires import memory_scores
from questionnaires.memory_scores import IQCODE_ITEMS, ORIENTATION_ITEMS
from questionnaires.models import Answers
from screening.instruments.descriptor import Instrument, Score, constants
from screening.instruments.memory import demo, family, fhir, rules, scoring, wording
from screening.results.entry import Entry
from screening.results.result import Result
from screening.results.section import Section


@lru_cache(maxsize=64, typed=True)
def initial_of(mark: object) -> str:
    return "-" if mark is None else str(mark)[0]


class Memory(Instrument):
    slug = "memory"
    rank = 10
    is_main = has_model = is_trained = is_calibrated = True
    offer = _("Take the memory check")
    rules_version = 2
    floors = rules.FLOORS
    reasons = wording.REASONS
    verdicts = wording.VERDICTS
    phone_script = "memory.js"
    example = {
        **dict.fromkeys(ORIENTATION_ITEMS, 1),
        **dict.fromkeys(IQCODE_ITEMS, 3),
        **{"knows_date": 0, "iqcode_2": 4, "iqcode_9": "na", "words_recalled": 2},
    }
    outcome = "Has dementia now"
    panels = [fhir.IQCODE]
    informant_field = "informant"
    demo_weight = 85

    def score(self, rows: Sequence[Answers], model: Any) -> list[Result]:
        return [scoring.score(answers, model) for answers in rows]

    def message(self, answers: Answers, result: Result) -> str:
        return wording.message(answers, result)

    def verdict(self, answers: Answers, result: Result) -> str:
        return rules.verdict(answers, result)

    def describe(self, entry: Entry, *, is_beside_main: bool = False) -> Section:
        return family.describe(entry)

    def pattern(self, answers: Answers) -> str:
        marks = map(answers.get, (*ORIENTATION_ITEMS, *IQCODE_ITEMS))
        return "".join(map(initial_of, marks)).rstrip("-")

    def record_scores(self, answers: Answers) -> list[Score]:
        return fhir.scores(answers)

    def phone_data(self) -> dict[str, Any]:
        return {
            **constants(memory_scores, "ORIENTATION_ITEMS", "IQCODE_ITEMS"),
            **constants(memory_scores, "NO_CHANGE", "SOUND_HALF"),
            **constants(rules, "HIGH_PROBABILITY", "STRICTEST_SCHOOLING", "SAYS_NOTHING_ALONE"),
            **constants(rules, "NOTICED"),
            **constants(wording, "WARNING_ADVICE", "HISTORY_ADVICE", "DOUBTS", "WORDS"),
            **constants(family, "UNUSUAL_BEFORE_AGE", "RAISE_THE_NUMBER", "OF_THE_MODEL"),
        }

    def invent(self, random: Random, about: Answers, decline: float) -> Answers:
        return demo.invent(random, decline, about["education_years"])


INSTRUMENT = Memory()
