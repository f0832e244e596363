"""Who reads a line, and where, told from the file in which it stands."""

from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

from django.db.models import IntegerChoices
from django.utils.translation import gettext_lazy as _


class Readers(IntegerChoices):
    """Each reads all that comes before: a worker asks the questions, and hands over the PDF."""

    EVERYONE = 1, _("Questions and advice")
    FAMILIES = 2, _("Families")
    WORKERS = 3, _("Health workers")
    STAFF = 4, _("Staff")


# Known by identity, since the hash of its name changes with the active language.
@dataclass(frozen=True, eq=False)
class Place:
    readers: Readers
    name: Any
    patterns: str


# A file belongs to the first place that it matches. The spreadsheet is in this order too.
PLACES = [
    Place(Readers.EVERYONE, _("The questions"), "questionnaires/models/* questionnaires/steps.py"),
    Place(
        Readers.EVERYONE,
        _("The result and its advice"),
        "screening/results/urgent.py screening/instruments/*/wording.py",
    ),
    Place(
        Readers.FAMILIES,
        _("Buttons and errors beside a question"),
        "questionnaires/* templates/questions/* */borrowed/forms.py",
    ),
    Place(
        Readers.FAMILIES,
        _("The doctor's page of the PDF"),
        "screening/instruments/*/doctor.py templates/results/*_doctor.html "
        "templates/results/hand_back.html templates/results/blind.html",
    ),
    Place(
        Readers.FAMILIES,
        _("The result page and its PDF"),
        "screening/instruments/* screening/results/* templates/results/*",
    ),
    Place(Readers.FAMILIES, _("A family's pages"), "screening/family/* templates/family/*"),
    Place(Readers.FAMILIES, _("A site's poster"), "templates/review/site.html"),
    Place(
        Readers.FAMILIES,
        _("The foot of every page"),
        "templates/base.html templates/operator.html screening/languages/credit.py",
    ),
    Place(
        Readers.FAMILIES,
        _("When something goes wrong"),
        "templates/[45]0* templates/operations/* screening/middleware.py */operations/refusals.py",
    ),
    Place(
        Readers.STAFF,
        _("Taking in a phone's rescue file"),
        "screening/fieldwork/rescue.py templates/field/rescue.html",
    ),
    Place(Readers.WORKERS, _("The health workers' app"), "screening/fieldwork/* templates/field/*"),
    Place(
        Readers.WORKERS,
        _("Next steps and referrals, in the app and the console"),
        "screening/records/wording.py screening/records/models/people.py "
        "screening/records/models/referrals.py screening/records/services/* "
        "screening/records/findings.py",
    ),
    Place(
        Readers.WORKERS,
        _("Signing in"),
        "screening/review/accounts/sign_in.py templates/review/sign_in.html "
        "templates/review/choose_password.html templates/review/second_factor.html "
        "templates/review/locked_out.html templates/review/invitations.html */passwords.py",
    ),
    Place(Readers.STAFF, _("A clinic's pages"), "*/clinic/*"),
    Place(Readers.STAFF, _("Reports and exports"), "*/reporting/* */exports/*"),
    Place(Readers.STAFF, _("Reading a file"), "*/imports/* */reading/* modeling/*"),
    Place(Readers.STAFF, _("The score API"), "*/api/*"),
    Place(Readers.STAFF, _("The console"), "*"),
]
# The months are Django's, and are needed only in a language that it does not ship.
DATES = Place(Readers.FAMILIES, _("Dates"), "")


def place_of(path: str) -> Place:
    return next(p for p in PLACES if any(fnmatchcase(path, each) for each in p.patterns.split()))
