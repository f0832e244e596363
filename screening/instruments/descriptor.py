"""All that the rest of the site knows about a form. Each folder here has one of these."""

import math
from collections.abc import Mapping, Sequence
from importlib import import_module
from random import Random
from types import ModuleType
from typing import Any, NamedTuple

from modeling.catalogue import bundled
from questionnaires.models import QUESTIONNAIRES, Answers, Questionnaire
from screening.results.entry import Entry
from screening.results.floors import Floor, advise
from screening.results.result import Advice, Result, Status
from screening.results.section import ForDoctor, Section, Verdict, answers_for_doctor

# The verdict of a result that carries no advice.
NO_ADVICE = "none"
STEPS_A_MINUTE = 4


class RulesOnly(NamedTuple):
    """Stands where a fitted model would, for a form that has floors alone."""

    version: str
    document: Mapping[str, Any] = {}

    def warning(self) -> str:
        return ""


class Score(NamedTuple):
    """A figure that goes into a health record by itself."""

    code: str
    title: str
    value: float | None
    note: str
    is_loinc: bool = False


class Panel(NamedTuple):
    """Items that a health record holds together, under the lead-in that they need."""

    name: str
    lead: str
    loinc: str
    items: Sequence[str]


class Instrument:
    """As it stands, it scores by its floors and says its verdicts. Override what a form needs."""

    slug: str
    # Its place in a report and in lists: what a person shows now outranks what may come.
    rank = 50
    # The check that a person's pathway rests on and repeats. Only one form is.
    is_main = False
    # The next step that it carries out, if it is only for those who have that step. Its verdicts
    # are then rows of the next-step table, and its result is compared with the one before.
    for_step = ""
    # Without a score it is no screening: only a family's link keeps it.
    is_scored = True
    has_model = False
    is_trained = False
    # Its model can be fitted to a programme's own findings.
    is_calibrated = False
    # It can say something from the first age until the second.
    ages: tuple[float, float] = (0, 200)
    # For a family that has not heard of it: what it tells them, and whom it suits if not all.
    summary: Any = ""
    who_it_is_for: Any = ""
    # What a family's button says, and whether it is shown to those who are to see a doctor.
    offer: Any = ""
    is_offered_before_a_visit = True
    # Whether its result sends the family or the worker on to the main check.
    leads_to_main = False

    # Raise it whenever the same answers could get other advice.
    rules_version = 1
    floors: Sequence[Floor] = ()
    advice_otherwise: Advice | None = None
    reasons: Mapping[str, Any] = {}
    verdicts: Mapping[str, Verdict] = {}

    on_phone = True
    # Its own arithmetic under static/field/scoring/, if floors on the answers are not all.
    phone_script = ""

    # For the API's page: answers to a few of its own questions.
    example: Mapping[str, Any] = {}
    # For FHIR, in English: what the probability is of, its panels, and who else answers.
    outcome = ""
    panels: Sequence[Panel] = ()
    informant_field = ""
    # Its share of a demo's screenings.
    demo_weight = 0

    @property
    def questionnaire(self) -> type[Questionnaire]:
        return QUESTIONNAIRES[self.slug]

    @property
    def title(self) -> Any:
        return self.questionnaire.title()

    @property
    def minutes(self) -> int:
        return math.ceil(len(self.questionnaire.steps) / STEPS_A_MINUTE)

    def suits(self, age: float) -> bool:
        return self.ages[0] <= age < self.ages[1]

    def bundled_model(self) -> Any:
        if self.has_model:
            return bundled(self.slug)
        return RulesOnly(f"{self.slug}-rules-{self.rules_version}")

    def score(self, rows: Sequence[Answers], model: Any) -> list[Result]:
        """Of valid answers with no urgent sign, given on any version of the form."""
        return [
            Result(
                Status.SCORED,
                advice or self.advice_otherwise,
                model=model.version,
                detail={"reasons": reasons},
            )
            for advice, reasons in (advise(self.floors, answers) for answers in rows)
        ]

    def message(self, answers: Answers, result: Result) -> str:
        """For a program's user: why the result lacks something, if it does."""
        return ""

    def verdict(self, answers: Answers, result: Result) -> str:
        """Its key among the verdicts."""
        return result.advice or NO_ADVICE

    def describe(self, entry: Entry, *, is_beside_main: bool = False) -> Section:
        codes = entry.result.detail.get("reasons", ())
        return Section(
            entry,
            self.verdicts[self.verdict(entry.answers, entry.result)],
            reasons=[self.reasons[code] for code in codes],
            doctor=ForDoctor(other_answers=answers_for_doctor(entry, in_brief=is_beside_main)),
        )

    def pattern(self, answers: Answers) -> str:
        """A character for each item, by which copied or hurried checks are noticed."""
        return ""

    def is_read_backwards(self, answers: Answers) -> bool:
        return bool(self.questionnaire.to_ask_again(answers))

    def record_scores(self, answers: Answers) -> list[Score]:
        return []

    def phone_data(self) -> dict[str, Any]:
        """The constants and wording that its script reads."""
        return {}

    def invent(self, random: Random, about: Answers, decline: float) -> Answers:
        """Answers for a demo. `decline` runs from 0 for none to 1 for severe."""
        return {}

    def training(self) -> ModuleType:
        """Of a form that `is_trained`. Imported late, since it loads the training libraries."""
        return import_module(f"{type(self).__module__}.training")


def constants(module: ModuleType, *names: str) -> dict[str, Any]:
    """Each keeps its name in the scripts, so that one search finds both uses."""
    return {name: getattr(module, name) for name in names}


def invented_conditions(random: Random, names: Sequence[str]) -> Answers:
    return dict(zip(names, random.choices([0, 1, None], [85, 13, 2], k=len(names)), strict=True))
