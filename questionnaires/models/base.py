"""What every questionnaire asks, and what each must provide."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, ClassVar

from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from questionnaires import fields
from questionnaires.steps import Half, SecondLook, Step

Answers = dict[str, Any]
# Kept among the answers, but no question: the day on which each half was answered.
ANSWERED_ON = "answered_on"

URGENT_SIGNS = [
    ("sudden_confusion", _("Confusion or drowsiness that started in the last hours or days")),
    ("stroke_signs", _("A drooping face, a weak arm or slurred speech")),
    ("injury_or_fever", _("A recent blow to the head, a fit (seizure), or fever with confusion")),
    ("danger", _("Talk of suicide, or someone is in danger")),
]
# No one's schooling starts younger.
SCHOOL_AGE = 3


class Questionnaire(models.Model):
    """
    Defines and validates answers. It has no table: a screening keeps its answers as JSON with
    the form's version, so that changing a form can never alter a stored visit. A released version
    stays as it is; a change is a new class with the same slug and the next version.
    """

    slug: ClassVar[str]
    version: ClassVar[int] = 1
    # Questions that share their name with another form's but not their meaning.
    journey_keys: ClassVar[Mapping[str, str]] = {}
    # A yes to the other form's question, named second, answers the first one too.
    implied_by: ClassVar[Mapping[str, str]] = {}
    steps: ClassVar[Sequence[Step]]
    halves: ClassVar[Sequence[Half]] = ()
    second_look: ClassVar[SecondLook | None] = None

    urgent_signs = fields.Signs(
        _("Is any of this happening now?"),
        short=_("Urgent signs"),
        options=URGENT_SIGNS,
        column=False,
    )
    age = fields.Number(
        _("How old are they?"),
        short=_("Age"),
        help_text=_("In years. A good guess is fine."),
        possible=(18, 120),
        usual=(18, 105),
        unit=fields.YEARS,
        blank=False,
        error_messages={"blank": _("Enter their age in years.")},
    )
    sex = fields.Choice(
        _("What is their sex?"),
        short=_("Sex"),
        options=[("female", _("Female")), ("male", _("Male")), ("other", _("Other, or not said"))],
        spellings={
            **dict.fromkeys(["f", "woman", "स्त्री", "femenino"], "female"),
            **dict.fromkeys(["m", "man", "पुरूष", "masculino"], "male"),
        },
    )
    country = fields.Country(
        _("Where do they live?"),
        short=_("Country"),
        options=[
            ("IN", _("India")),
            ("GB", _("United Kingdom")),
            ("US", _("United States")),
            (fields.OTHER_COUNTRY, _("Another country")),
        ],
    )
    education_years = fields.Schooling(
        _("How many years did they spend in school and college?"),
        short=_("Years of schooling"),
        help_text=_("A rough number is fine: none 0, primary 5, secondary 11, a degree 15."),
        possible=(0, 40),
        usual=(0, 25),
        since_age=SCHOOL_AGE,
        unit=fields.YEARS,
    )

    class Meta:
        abstract = True
        managed = False

    @classmethod
    @cache
    def answer_fields(cls) -> dict[str, fields.Answer]:
        return {field.name: field for field in cls._meta.fields if isinstance(field, fields.Answer)}

    @classmethod
    def title(cls) -> Any:
        return cls._meta.verbose_name

    @classmethod
    def steps_in(cls, part: str) -> list[Step]:
        return [step for step in cls.steps if step.part == part]

    @classmethod
    def without_confidential(cls, answers: Answers) -> Answers:
        hidden = [name for step in cls.steps if step.is_confidential for name in step.fields]
        return {name: answer for name, answer in answers.items() if name not in hidden}

    @classmethod
    def missing_columns(cls, columns: set[str]) -> list[str]:
        """Columns without which a file cannot be scored."""
        wanted = cls.answer_fields().items()
        return [name for name, field in wanted if field.needs_column and name not in columns]

    @classmethod
    def spread(cls, typed: Mapping[str, Any]) -> Mapping[str, Any]:
        """Moves what was typed in one box, but belongs in two, before any is checked."""
        return typed

    @classmethod
    def queries(cls, answers: Answers) -> dict[str, str]:
        """Answers that are possible, but unlikely beside the others."""
        age = answers["age"]
        return {
            name: gettext("%(years)s years is too many for someone aged %(age)s.")
            % {"years": years, "age": age}
            for name, since in cls.counts_of_years()
            if age and (years := answers[name]) and years > age - since
        }

    @classmethod
    @cache
    def counts_of_years(cls) -> list[tuple[str, int]]:
        """Each with the age before which it cannot have begun."""
        ages = (
            (name, getattr(field, "since_age", None)) for name, field in cls.answer_fields().items()
        )
        return [(name, age) for name, age in ages if age is not None]

    @classmethod
    def reconcile(cls, answers: Answers) -> Answers:
        """The rules that span fields. Returns derived answers, or raises a ValidationError."""
        return {}

    @classmethod
    def to_ask_again(cls, answers: Answers) -> list[str]:
        if not (rule := cls.second_look):
            return []
        doubted = [name for name in rule.fields if answers.get(name) in rule.values]
        return doubted if len(doubted) >= rule.at_least else []
