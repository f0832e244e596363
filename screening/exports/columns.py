"""An export's columns, and the data dictionary that describes them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from django.db.models import Case, Value, When
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from questionnaires import fields
from questionnaires.models import VERSIONS
from screening.exports.tables import Row, Table
from screening.exports.unidentified import FREE_TEXT, TOP_AGE
from screening.records.models import Person, Referral, Screening
from screening.records.models.people import Finding
from screening.results.result import FIRST_RULES, PUBLIC_FIELDS, Advice, Status


class Column(NamedTuple):
    name: str
    # Or an expression.
    path: Any
    meaning: Any
    options: Sequence[tuple[Any, Any]] = ()


YES_NO = [(1, _("Yes")), (0, _("No"))]
IDS = [
    Column("id", "pk", _("The screening's id.")),
    Column("person_id", "person", _("The same for every screening of one person.")),
]
MONTH = Column("taken_month", "taken_on", _("The month of the screening."))
BIRTH = Column("birth_date", "person__birth_date", _("Date of birth, if known."))
DAYS = ("taken_on", "birth_date", "referral_due_on")
IDENTIFYING = [
    Column("taken_on", "taken_on", _("The date of the screening, where it took place.")),
    Column("name", "person__name", _("Name")),
    Column("household", "person__household", _("Household")),
    Column("phone", "person__phone", _("Phone")),
    Column("outside_id", "person__outside_id", _("Health id")),
    BIRTH,
    Column("village", "person__village__name", _("Village")),
    Column("worker", "worker__username", _("The health worker's username.")),
    Column("facility", "referral__facility__name", _("Where they were referred.")),
    Column("referral_due_on", "referral__due_on", _("When they were due there.")),
]
HARMLESS = [
    Column("site", "site__name", _("Site")),
    Column("source", "source", _("Source"), Screening.Source.choices),
    Column("language", "language", _("The language that it was asked in, if known.")),
    Column("consent", "person__consent", _("Consent"), Person.Consent.choices),
    Column("person_status", "person__status", _("The person now."), Person.Status.choices),
    Column("review_state", "review_state", _("Review"), Screening.Review.choices),
    Column("revision", "revision_number", _("1, and one more for each correction.")),
    Column("form_version", "revisions__form_version", _("The version of the questions.")),
    Column("referral_state", "referral__state", _("Referral"), Referral.State.choices),
    Column("diagnosis", "referral__diagnosis", _("Diagnosis"), Referral.Diagnosis.choices),
    Column(
        "diagnosis_signed",
        Case(
            When(referral__is_signed=True, then=Value(1)),
            When(referral__diagnosis__gt="", then=Value(0)),
        ),
        _("A clinician signed the finding."),
        YES_NO,
    ),
    Column(
        "person_finding",
        "person__finding",
        _("What stands of all their findings, signed or reported."),
        Finding.choices,
    ),
]


def of_the_examined(**holds: Any) -> Case:
    return Case(When(**holds, then=Value(1)), When(finding__gt="", then=Value(0)))


# What `evaluate` and `calibrate` read, and what a study must report.
VERIFICATION = [
    Column(
        "referred",
        Case(When(is_referred=True, then=Value(1)), default=Value(0)),
        _("Referred within six months, other than by an invitation to the accuracy sample."),
        YES_NO,
    ),
    Column(
        "draw_probability",
        "draw_probability",
        _("From 0 to 1: their chance of being drawn for the accuracy sample, if they were."),
    ),
    Column(
        "dementia",
        of_the_examined(finding="dementia"),
        _("By a clinician's signed finding within six months. Empty if there is none."),
        YES_NO,
    ),
    Column(
        "finding_blind",
        of_the_examined(is_blind=True),
        _("The clinician recorded that finding before seeing the scores."),
        YES_NO,
    ),
]
RULES = Column("rules_version", "", _("The version of the rules that gave the advice."))
RESULT_MEANINGS = {
    "status": _("Whether the answers could be scored."),
    "advice": _("Advice"),
    "probability": _(
        "From 0 to 1: the chance of dementia now or, for the future form, within 14 years. "
        "It is not a diagnosis."
    ),
    "probability_low": _("The low end of the probability's range."),
    "probability_high": _("The high end of the probability's range."),
    "base_rate": _("From 0 to 1: how common dementia is at this age and sex in this country."),
    "likelihood_ratio": _("How many times the answers multiply the base rate's odds."),
    "model": _("The version of the model that gave the result."),
    "message": _("Why something is missing or doubtful."),
}
RESULT_OPTIONS = {"status": Status.choices, "advice": Advice.choices}


def stored_columns(*, identified: bool) -> list[Column]:
    return [*IDS, *(IDENTIFYING if identified else [MONTH]), *HARMLESS, *VERIFICATION]


class Layout:
    """One form's table. Its answers are spelt as `score` and imports read them."""

    def __init__(self, form: str, *, identified: bool) -> None:
        self.form, self.identified = form, identified
        self.stored = stored_columns(identified=identified)
        left_out = set() if identified else {*FREE_TEXT, "message"}
        # The columns of every version, each as the newest one that has it asks it.
        self.versions = {number: each.answer_fields() for number, each in VERSIONS[form].items()}
        asked = {name: field for each in self.versions.values() for name, field in each.items()}
        self.fields = {name: field for name, field in asked.items() if name not in left_out}
        self.results = [name for name in PUBLIC_FIELDS if name not in left_out]
        self.headings = [
            *(column.name for column in self.stored),
            *self.fields,
            *self.results,
            RULES.name,
        ]

    def table(self, records: Iterable[dict[str, Any]]) -> Table:
        uncoded = [
            *(
                column.name
                for column in self.stored
                if not (column.options or column in IDS or column.name in DAYS)
            ),
            *(name for name in self.fields if name in FREE_TEXT),
            *(name for name in self.results if name in ("model", "message")),
        ]
        days = DAYS if self.identified else ()
        return Table(self.form, self.headings, uncoded, self.rows(records), days)

    def rows(self, records: Iterable[dict[str, Any]]) -> Iterator[Row]:
        blank = dict.fromkeys(self.headings)
        signs = [name for name, field in self.fields.items() if isinstance(field, fields.Signs)]
        for record in records:
            answers, result = record["answers"], record["result"]
            row = {**blank, **answers, **result, **record}
            while len(row) > len(blank):  # What has no column came last.
                row.popitem()
            for name in signs:
                if name in answers:
                    row[name] = ";".join(answers[name]) or "no"
            row[RULES.name] = result["detail"].get("rules", FIRST_RULES)
            yield row

    def questions(self) -> Iterator[tuple[str, str, str]]:
        """A question that is not the same in every version has a line for each wording."""
        for name in self.fields:
            wordings: dict[tuple[str, str], list[str]] = {}
            for number, asked in self.versions.items():
                if field := asked.get(name):
                    wording = (str(field.verbose_name), allowed(field))
                    wordings.setdefault(wording, []).append(str(number))
            for (question, values), numbers in wordings.items():
                if len(numbers) < len(self.versions):
                    question += " " + gettext("Form version %s.") % ", ".join(numbers)
                yield name, question, values

    def dictionary(self) -> Iterator[tuple[str, str, str, str]]:
        remarks = {} if self.identified else unidentified_remarks()
        entries = [
            *((each.name, each.meaning, listed(each.options)) for each in self.stored),
            *self.questions(),
            *(
                (name, RESULT_MEANINGS[name], listed(RESULT_OPTIONS.get(name, ())))
                for name in self.results
            ),
            (RULES.name, RULES.meaning, ""),
        ]
        for name, meaning, values in entries:
            yield self.form, name, f"{meaning} {remarks.get(name, '')}".strip(), values


def dictionary_headings() -> list[str]:
    return [gettext("Form"), gettext("Column"), gettext("Meaning"), gettext("Values")]


def unidentified_remarks() -> dict[str, str]:
    made_up = gettext("Made for this export alone.")
    as_shown = gettext("Worked out for the age as this file gives it.")
    return {
        "id": made_up,
        "person_id": made_up,
        "age": gettext("%(age)s stands for %(age)s or more.") % {"age": TOP_AGE},
        "probability": as_shown,
        "base_rate": as_shown,
    }


def listed(options: Iterable[tuple[Any, Any]]) -> str:
    return "; ".join(f"{value}: {label}" for value, label in options)


def allowed(field: fields.Answer) -> str:
    blank = (gettext("empty"), field.unknown or gettext("Not given"))
    if isinstance(field, fields.Number):
        return "{}–{}; {}".format(*field.possible, listed([blank]))
    if isinstance(field, fields.Signs):
        others = [(fields.UNSPECIFIED_SIGN, gettext("Yes")), ("no", gettext("None of these"))]
        return listed([*field.options, *others, blank])
    return listed([*field.options, blank])
