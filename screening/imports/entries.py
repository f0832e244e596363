"""What a row or a record says of a person, and how far two of them agree."""

from datetime import date
from enum import Enum
from functools import lru_cache
from typing import Any, NamedTuple

from questionnaires.spelling import as_word
from screening.matching import id_key
from screening.matching.names import same_name, sounds
from screening.matching.phones import same_phone
from screening.records.flags import YEARS_APART

# A stated age gives the year of birth only to within one.
SAME_YEAR = 1
PUNCTUATION = str.maketrans("-–.,", "    ", "'’")


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """The same whatever a spreadsheet or a typist did to its case and punctuation."""
    return as_word(name.translate(PUNCTUATION))


def id_clue(outside_id: str) -> str:
    """Without the noughts that a spreadsheet drops. "Not made" and 9999 are no one's id."""
    key = id_key(outside_id.lstrip("0")) if outside_id else ""
    return key if "@" in outside_id or (not key[1:-1].isalpha() and len(set(key)) > 2) else ""


def ids_differ(first: str, second: str) -> bool:
    if not (first and second) or first == second:
        return False
    return id_key(first.lstrip("0")) != id_key(second.lstrip("0"))


class Entry(NamedTuple):
    """Named as a person's columns are. What is not known is "" or None."""

    name: str
    village_id: int | None
    household: str
    phone: str
    sex: str
    birth_date: date | None
    stated_age: int | None
    stated_age_on: date | None
    education_years: float | None
    consent: str
    worker_id: int | None
    outside_id: str

    @property
    def birth_year(self) -> int:
        if self.birth_date:
            return self.birth_date.year
        return self.stated_age_on.year - (self.stated_age or 0) if self.stated_age_on else 0

    @property
    def identity(self) -> tuple[object, ...]:
        """With the birth, what a stored person's id was made from. It can never change."""
        digits = "".join(filter(str.isdigit, self.phone)).lstrip("0")
        household = self.household and as_word(self.household)
        return plain(self.name), self.village_id, household, digits, self.sex

    def gaps_filled_by(self, given: "Entry") -> dict[str, Any]:
        filled = {
            name: value
            for name, own, value in zip(self._fields, self, given, strict=True)
            if own in (None, "") and value not in (None, "") and not name.startswith("stated_")
        }
        if abs(self.birth_year - given.birth_year) > SAME_YEAR:
            filled.pop("birth_date", None)
        return filled


class Likeness(Enum):
    SAME = "same"
    UNSURE = "unsure"
    DIFFERENT = "different"


def households_agree(first: str, second: str) -> Likeness:
    if plain(first) == plain(second) or same_name(first, second):
        return Likeness.SAME
    ours, theirs = set(sounds(first)), set(sounds(second))
    return Likeness.UNSURE if ours <= theirs or theirs <= ours else Likeness.DIFFERENT


def compare(given: Entry, known: Entry) -> Likeness:
    """Of two with a like name. Joining two people is worse than asking, so it takes much."""
    years = abs(given.birth_year - known.birth_year) if known.birth_year else 0
    both_housed, both_have_phones = given.household and known.household, given.phone and known.phone
    household = households_agree(given.household, known.household) if both_housed else None
    shares_phone = bool(both_have_phones) and same_phone(given.phone, known.phone)
    clashes = (
        (years > YEARS_APART)
        + bool(given.sex and known.sex and given.sex != known.sex)
        + bool(given.village_id and known.village_id and given.village_id != known.village_id)
        + (household is Likeness.DIFFERENT)
    )
    if clashes:  # One clash may be a slip that has since been mended.
        is_vouched_for = shares_phone or household is Likeness.SAME
        return Likeness.UNSURE if clashes == 1 and is_vouched_for else Likeness.DIFFERENT
    doubts = (
        plain(given.name) != plain(known.name),
        years > SAME_YEAR,
        given.birth_date and known.birth_date and given.birth_date != known.birth_date,
        both_have_phones and not shares_phone,
        ids_differ(given.outside_id, known.outside_id),
        household is Likeness.UNSURE,
        # It is what tells two of one name apart, so a record without it may be either.
        given.household and not known.household and not shares_phone,
    )
    return Likeness.UNSURE if any(doubts) else Likeness.SAME
