"""The 11-variable risk form: how common dementia is now among people with this health."""

import math
import re
from collections.abc import Mapping
from typing import Any, cast

from django.core.exceptions import ValidationError
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from questionnaires import fields
from questionnaires.models.base import Answers, Questionnaire
from questionnaires.spelling import as_word
from questionnaires.steps import ABOUT, URGENT, Part, Step, Units, one_each

DONT_KNOW = _("Don't know")
# Two ways of giving one measure may differ by this share, since each is rounded.
ROUNDING = 0.05
# For each metric measure: its large and small imperial units, and what they are worth in it.
IMPERIAL = {
    "height_cm": {"height_ft": 30.48, "height_in": 2.54},
    "weight_kg": {"weight_st": 6.35029318, "weight_lb": 0.45359237},
}
# Both imperial units in one box, as in 5'10" and 11 st 4. Normalising makes two primes of a double.
IN_ONE_BOX = {
    "height_cm": re.compile(
        r"(\d) ?(?:['’′]|ft\.?|feet|foot) ?(\d{1,2}(?:\.\d)?)? ?(?:[\"”'’′]{1,2}|in|inch|inches)?"
    ),
    "weight_kg": re.compile(r"(\d{1,2}) ?(?:st|stones?) ?(\d{1,2}(?:\.\d)?)? ?(?:lbs?|pounds?)?"),
}
BOTH_PRESSURES = re.compile(r"(\d+) ?/ ?(\d+)(?: ?mm ?hg)?")
# Some cuffs and doctors give cmHg. No one at home has 30 mmHg, so the two cannot be confused.
CMHG = (6, 30)
BODY_SIZE = Step(
    "body_size",
    Part.HEALTH,
    ("height_cm", "height_ft", "height_in", "weight_kg", "weight_st", "weight_lb", "bmi"),
    title=_("What are their height and weight?"),
    hint=_("Use whichever units you know, and leave the rest empty."),
    units=(
        Units(_("Height"), "height_cm", ("height_ft", "height_in")),
        Units(_("Weight"), "weight_kg", ("weight_st", "weight_lb")),
        Units(_("Or, if you know it"), "bmi"),
    ),
)


def in_mmhg(pressure: float | None) -> float | None:
    return pressure * 10 if pressure and CMHG[0] <= pressure <= CMHG[1] else pressure


def in_metric(units: Mapping[str, float], answers: Answers) -> float:
    """11 stones beside 154 pounds is one weight, given twice."""
    large, small = ((answers[unit] or 0) * worth for unit, worth in units.items())
    is_given_twice = abs(small - large) < max(units.values()) <= small
    return small if is_given_twice else large + small


class Pressure(fields.Number):
    def number_in(self, word: str) -> int | float | None:
        if both := BOTH_PRESSURES.fullmatch(word):
            return max(map(int, both.groups()))
        return super().number_in(word)

    def read(self, word: str) -> int | float:
        number = self.number_in(word)
        return number if number and in_mmhg(number) != number else super().read(word)

    def query(self, value: Any) -> str:
        if in_mmhg(value) == value:
            return super().query(value)
        return gettext("%(value)s looks like cmHg, so it is read as %(mmhg)s mmHg.") % {
            "value": super().display(value),
            "mmhg": self.display(value),
        }

    def display(self, value: Any) -> str:
        return super().display(in_mmhg(value))


class RiskForm(Questionnaire):
    slug = "risk"
    steps = [
        URGENT,
        ABOUT,
        BODY_SIZE,
        *one_each(Part.HEALTH, ["systolic_bp", "medications", "depression", "anxiety"]),
        *one_each(Part.HEALTH, ["insomnia", "rem_sleep_disorder", "stent"]),
    ]

    height_cm = fields.Number(
        _("Height in centimetres"),
        possible=(60, 250),
        usual=(130, 205),
        unit="length-centimeter",
        column=False,
    )
    weight_kg = fields.Number(
        _("Weight in kilograms"),
        possible=(15, 400),
        usual=(30, 180),
        unit="mass-kilogram",
        column=False,
    )
    height_ft = fields.Number(_("Feet"), possible=(2, 8), whole=True, column=False)
    height_in = fields.Number(_("Inches"), possible=(0, 98), unit="length-inch", column=False)
    weight_st = fields.Number(_("Stones"), possible=(2, 62), column=False)
    weight_lb = fields.Number(_("Pounds"), possible=(0, 880), unit="mass-pound", column=False)
    bmi = fields.Number(
        _("Body mass index (BMI)"), possible=(7, 150), usual=(14, 50), unknown=DONT_KNOW
    )
    systolic_bp = Pressure(
        _("What is their usual blood pressure?"),
        short=_("Blood pressure (upper number)"),
        help_text=_("Only the upper, larger number, marked SYS on the cuff. For 130/80, type 130."),
        possible=(40, 320),
        usual=(80, 220),
        unit="pressure-millimeter-ofhg",
        unknown=DONT_KNOW,
    )
    medications = fields.Number(
        _("How many prescribed medicines do they take?"),
        short=_("Number of medicines"),
        help_text=_(
            "Count each medicine once, with inhalers, drops and injections. Leave out vitamins, "
            "anything bought without a prescription, and medicines for memory."
        ),
        possible=(0, 60),
        usual=(0, 20),
        whole=True,
        unknown=DONT_KNOW,
    )
    depression = fields.YesNo(
        _("Do they have depression?"),
        short=_("Depression"),
        help_text=_("Low mood or no interest on most days for weeks, or treatment for it now."),
    )
    anxiety = fields.YesNo(
        _("Do they have anxiety?"),
        short=_("Anxiety"),
        help_text=_("Worry or nerves that get in the way of daily life, or medicine for it."),
    )
    insomnia = fields.YesNo(
        _("Do they have lasting trouble sleeping?"),
        short=_("Trouble sleeping"),
        help_text=_("Bad enough that they have told a doctor, or would."),
    )
    rem_sleep_disorder = fields.YesNo(
        _("Do they often act out their dreams?"),
        short=_("Acting out dreams"),
        help_text=_(
            "Punching, kicking or shouting while asleep. Doctors call it REM sleep behaviour "
            "disorder."
        ),
    )
    stent = fields.YesNo(
        _("Have they had a heart stent?"),
        short=_("Heart stent"),
        help_text=_("A small tube put in to hold a heart artery open (angioplasty)."),
    )

    class Meta(Questionnaire.Meta):
        verbose_name = _("Health and dementia today")

    @classmethod
    def missing_columns(cls, columns: set[str]) -> list[str]:
        has_body_size = all(columns & {metric, *units} for metric, units in IMPERIAL.items())
        return super().missing_columns(columns | {"bmi"} if has_body_size else columns)

    @classmethod
    def spread(cls, typed: Mapping[str, Any]) -> Mapping[str, Any]:
        for metric, (large, small) in IMPERIAL.items():
            for name in (metric, large):
                text = typed.get(name)
                if not isinstance(text, str) or text.isdecimal() or not text:
                    continue
                if both := IN_ONE_BOX[metric].fullmatch(as_word(text)):
                    moved = {large: both[1], small: both[2]}
                    # What stands in the other boxes is never overwritten.
                    if not any(typed.get(box) for box in moved if box != name and moved[box]):
                        typed = {**typed, name: "", **{k: v for k, v in moved.items() if v}}
        return typed

    @classmethod
    def queries(cls, answers: Answers) -> dict[str, str]:
        queries = super().queries(answers)
        for units in IMPERIAL.values():
            (large, large_worth), (small, worth) = units.items()
            part = (answers[small] or 0) * worth
            if answers[large] and large_worth < part < in_metric(units, answers):
                queries[small] = gettext("This is added to the box before it.")
        return queries

    @classmethod
    def reconcile(cls, answers: Answers) -> Answers:
        derived: Answers = {}
        for metric, units in IMPERIAL.items():
            if amount := in_metric(units, answers):
                derived |= cls.worked_out(metric, round(amount, 8), answers)
        height, weight = (answers[metric] or derived.get(metric) for metric in IMPERIAL)
        if height and weight:
            derived |= cls.worked_out("bmi", weight / (height / 100) ** 2, answers)
        return derived

    @classmethod
    def worked_out(cls, name: str, value: float, answers: Answers) -> Answers:
        """A measure that other answers imply, unless it was also given and agrees."""
        low, high = cast(fields.Number, cls._meta.get_field(name)).possible
        if not low <= value <= high:
            why = gettext("The other answers make this %.1f, which is not possible.")
        elif answers[name] is None:
            return {name: value}
        elif math.isclose(answers[name], value, rel_tol=ROUNDING):
            return {}
        else:
            why = gettext("The other answers make this %.1f. Correct one, or leave it empty.")
        raise ValidationError({name: why % value})

    @staticmethod
    def features(answers: Answers) -> Answers:
        """The answers in the units that a model expects."""
        return {**answers, "systolic_bp": in_mmhg(answers.get("systolic_bp"))}
