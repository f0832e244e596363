"""A screen of a form. Its branching is data, which the site and the phone both read."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from questionnaires.conditions import Condition


class Part(TextChoices):
    START = "start", _("Before you start")
    ORIENTATION = "orientation", _("Memory questions")
    INFORMANT = "informant", _("Everyday changes")
    CLOSING = "closing", _("Last questions")
    HEALTH = "health", _("Their health")


class Half(NamedTuple):
    """A part that can be answered by itself: later, or on another phone."""

    part: Part
    summary: Any
    invitation: Any
    # What to do once this half is done and the other is not.
    handing_over: Any


class Deadline(NamedTuple):
    """A question that means nothing once this long has passed since another step's answer."""

    after: str
    minutes: int


class Rotation(NamedTuple):
    """Texts that take turns from one check of a person to the next. `field` keeps which, from 1."""

    field: str
    texts: tuple[Any, ...]

    def turn(self, earlier_checks: int) -> int:
        return earlier_checks % len(self.texts) + 1


class SecondLook(NamedTuple):
    """This many of these answers suggest that their scale was read backwards."""

    fields: Sequence[str]
    values: tuple[Any, ...]
    at_least: int


class Units(NamedTuple):
    """One measure: in a single unit, or in a pair of others."""

    title: Any
    single: str
    pair: tuple[str, ...] = ()


@dataclass(frozen=True)
class Step:
    slug: str
    part: Part
    fields: tuple[str, ...]
    # The heading of a screen with several fields. A single question is its own heading.
    title: Any = ""
    # A line above the heading, and one below it.
    lead: Any = ""
    hint: Any = ""
    # What a page insists on, though a file may leave it blank.
    required: tuple[str, ...] = ()
    skip_if: tuple[Condition, ...] = ()
    deadline: Deadline | None = None
    shows: Rotation | None = None
    # Set if the fields are one question, in whichever units.
    units: tuple[Units, ...] = ()
    # The label of a button that leaves the first field unknown, where a door allows that.
    opt_out: Any = ""
    # For staff alone: no family is asked it, it is never read aloud, and no PDF holds its answer.
    is_confidential: bool = False

    @property
    def skipping_conditions(self) -> list[Condition]:
        """No step is skipped for an answer that it asks for itself."""
        return [each for each in self.skip_if if each.name not in self.fields]

    def is_skipped(self, answers: Mapping[str, Any]) -> bool:
        return any(each.holds(answers) for each in self.skipping_conditions)


def one_each(part: Part, names: Iterable[str], **common: Any) -> list[Step]:
    return [Step(name, part, (name,), **common) for name in names]


URGENT = Step("urgent_signs", Part.START, ("urgent_signs",))
ABOUT = Step(
    "about",
    Part.START,
    ("age", "sex", "country", "education_years"),
    title=_("About the person"),
    hint=_("If this check is for you, answer every question about yourself."),
    required=("age", "sex", "country"),
)
