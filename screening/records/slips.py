"""Whose slip this is, and what it may show."""

import unicodedata
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from django.conf import settings
from django.db.models import QuerySet

from screening.records.history import History
from screening.records.models import Person, Referral, UnplacedFinding
from screening.results.report import Slip

# Many people know their age only roughly.
YEARS_APART = 5


def plain_code(text: str) -> str:
    """Without spaces or dashes, in capitals and Western digits."""
    signs = (str(unicodedata.digit(sign, sign)) for sign in text if sign.isalnum())
    return "".join(signs).upper()


class Bearer(NamedTuple):
    """Whoever has brought a code, as the clinician describes them."""

    code: str
    age: int
    sex: str
    village_id: int | None

    def is_like(self, person: Person, day: date) -> bool:
        """What either side does not know is no agreement."""
        age = person.age_on(day)
        is_of_age = age is not None and abs(age - self.age) <= YEARS_APART
        is_from_there = self.village_id is not None and person.village_id == self.village_id
        return is_of_age and is_from_there and person.sex == self.sex


def bearer_of(unplaced: UnplacedFinding) -> Bearer:
    return Bearer(unplaced.code, unplaced.age, unplaced.sex, unplaced.village_id)


def with_code(code: str, site_ids: Iterable[int]) -> QuerySet[Referral]:
    """Newest first. Someone who is asked back or sent on keeps their code."""
    referrals = Referral.objects.filter(code=code, site__in=site_ids)
    return referrals.select_related("person__village", "site").order_by("-created_at")


def of_one_person(referrals: Iterable[Referral]) -> list[Referral]:
    """None of them, if they are two people's."""
    found = list(referrals)
    return found if len({each.person_id for each in found}) == 1 else []


def borne_by(bearer: Bearer, site_ids: Iterable[int], day: date) -> list[Referral]:
    candidates = with_code(bearer.code, site_ids)
    return of_one_person(each for each in candidates if bearer.is_like(each.person, day))


def is_blind(person: Person, history: History) -> bool:
    """Whether their scores are kept from the clinician. Never when they need help now."""
    if not (person.site and person.site.clinicians_blind) or person.is_urgent:
        return False
    checked_at = max((check.first["at"] for check in history.checks.values()), default=0)
    # One that was undone counts too: she has seen the scores since.
    is_examined = any(f.get("signed") and f["at"] >= checked_at for f in history.flat)
    return not is_examined and person.finding != "dementia"


def awaited_slips(person: Person, history: History) -> list[Slip]:
    awaited = [step.referral for step in history.steps if step.step in ("chase", "offer_again")]
    referrals = Referral.objects.filter(pk__in=awaited).select_related("facility")
    address = settings.PUBLIC_URL and f"{settings.PUBLIC_URL.rstrip('/')}/clinic/"
    return [
        Slip(str(each.facility or ""), each.due_on, each.code, address, is_blind(person, history))
        for each in referrals.order_by("due_on")
    ]
