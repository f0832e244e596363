"""The columns that an import knows, and what a file must have of them."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from modeling.tables import Table
from questionnaires.fields import Answer, Signs
from questionnaires.models import QUESTIONNAIRES
from questionnaires.spelling import label_key
from screening.instruments import MAIN
from screening.reading.columns import lacking, sheet_faults, suspects
from screening.reading.headings import TICK, Headings
from screening.reading.near_misses import URGENT

PEOPLE = "people"
ABOUT = ["age", "sex", "education_years"]
SURNAMES = ["surname", "second_surname"]
# Our own label first, and then a few headings that registers commonly have.
LABELS: dict[str, list[Any]] = {
    "name": [
        _("Name"),
        "name of patient",
        "patient name",
        "full name",
        "मरीज का नाम",
        "nombre completo",
        "लाभार्थी का नाम",
        "first name",
        "given name",
        *("participant name", "name of beneficiary", "beneficiary name", "patient's name"),
        *("nombre del paciente", "nombre y apellidos"),
    ],
    "surname": [
        _("Surname"),
        *("last name", "family name", "apellidos", "apellido", "apellido paterno"),
        "primer apellido",
    ],
    "second_surname": [_("Second surname"), "apellido materno", "segundo apellido"],
    "household": [
        _("Household"),
        *("father/husband name", "husband name", "father name", "पिता/पति का नाम"),
        *("husband/father name", "पति/पिता का नाम", "पति का नाम", "पिता का नाम"),
        *("father's/husband's name", "husband's/father's name", "husband's name", "father's name"),
        *("name of husband", "name of father", "spouse name", "guardian name", "guardian"),
        *("w/o", "s/o w/o", "w/o s/o", "s/o d/o w/o", "nombre del esposo", "jefe de familia"),
    ],
    "phone": [
        _("Phone"),
        *("mobile", "mobile no", "mobile number", "phone no", "मोबाइल", "मोबाइल नंबर", "teléfono"),
        *("मोबाइल नं.", "मो. नं.", "celular"),
        *("phone number", "contact no", "contact number", "mob no"),
    ],
    "person_id": [_("Register number"), "reg no", "register no", "registration no"],
    "outside_id": [_("Health id"), "ABHA", "ABHA number", "NHS number", "आभा संख्या", "CURP"],
    "village": [_("Village"), "village name", "ग्राम", "गाँव का नाम", "localidad"],
    "worker": [_("Health worker"), "ASHA"],
    "consent": [_("Consent")],
    "birth_date": [_("Date of birth"), "dob", "year of birth", "जन्म तिथि", "fecha de nacimiento"],
    "taken_on": [
        _("Date of the screening"),
        *(_("Date"), "visit date", "date of visit", "दिनांक", "date of screening", "screening date"),
    ],
    "language": [_("Asked in"), _("Language")],
    "site": [_("Site")],
    # ODK's and Kobo's, whose exports keep the submissions that a supervisor has rejected.
    "review_state": [_("Review"), "validation status"],
}


def answer_fields(kind: str) -> dict[str, Answer]:
    if kind == PEOPLE:
        return {name: MAIN.questionnaire.answer_fields()[name] for name in ABOUT}
    return QUESTIONNAIRES[kind].answer_fields()


def person_labels(kind: str) -> dict[str, list[Any]]:
    of_a_screening = ("taken_on", "language") if kind == PEOPLE else ()
    return {name: own for name, own in LABELS.items() if name not in of_a_screening}


def headings_for(kind: str, chosen: Mapping[str, str]) -> Headings:
    if kind != PEOPLE:
        return Headings.of_form(kind, person_labels(kind), chosen)
    about = {name: [field.verbose_name, field.short] for name, field in answer_fields(kind).items()}
    return Headings(person_labels(kind) | about, chosen=chosen)


def titles(kind: str) -> dict[str, str]:
    """Everything that a column can be taken for, in words."""
    named = {name: str(own[0]) for name, own in person_labels(kind).items()}
    for name, field in answer_fields(kind).items():
        named[name] = str(field.short)
        if isinstance(field, Signs):
            signs = [*field.options, ("", gettext("None of these")), (field.codes[-1], _("Yes"))]
            named |= {f"{name}{TICK}{code}": f"{field.short}: {label}" for code, label in signs}
    return named


def missing_from(kind: str, columns: list[str]) -> list[str]:
    # The site gives the country, a birth date the age, and an id may stand for a name.
    given = {name.partition(TICK)[0] for name in columns} | {"country"}
    given |= {"age"} if "birth_date" in given else set()
    given |= {"name"} if "person_id" in given and kind != PEOPLE else set()
    wanted = ["name", "age"] if kind == PEOPLE else ["name", "taken_on"]
    missing = [name for name in wanted if name not in given]
    return missing + ([] if kind == PEOPLE else QUESTIONNAIRES[kind].missing_columns(given))


def doubtful(kind: str, table: Table, ignored: Collection[str]) -> dict[str, str]:
    """Unknown headings that may hold a sign, with the likely field. Someone must say."""
    if kind != PEOPLE:
        return dict(suspects(kind, table, ignored))
    # Screenings that were uploaded as a list of people.
    unread = [table.headings[name] for name in table.unknown]
    return {
        heading: URGENT
        for heading, name in zip(unread, Headings.of_form(MAIN.slug)(unread), strict=True)
        if name and name.startswith(URGENT) and label_key(heading) not in ignored
    }


def obstacles(kind: str, table: Table, ignored: Collection[str]) -> Iterator[str]:
    """Why no row can be read yet."""
    for sheet, columns in table.sheets.items():
        if missing := missing_from(kind, columns):
            yield lacking(table, missing, sheet)
    for name in dict.fromkeys(table.repeated):
        yield gettext("Two columns are taken for %s. Choose one of them.") % name
    for heading, likely in doubtful(kind, table, ignored).items():
        if kind == PEOPLE:
            cause = gettext(
                "The column “%(heading)s” holds urgent signs, which a list of people does not "
                "keep. Upload the file as screenings, or say that the column is not to be read."
            )
        else:
            cause = gettext(
                "The column “%(heading)s” looks like %(field)s, which can change the advice. "
                "Say what it is."
            )
        yield cause % {"heading": heading, "field": likely}
    if kind != PEOPLE:
        yield from sheet_faults(kind, table)
