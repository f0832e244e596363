"""Which version stands when two people change one thing, neither having seen the other."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from django.utils.translation import gettext_lazy as _

from screening.records.models import Fact
from screening.records.pathway.standing import is_final_finding

# The fields of a detail change together.
DETAILS = {
    "name": ("name",),
    "household": ("household",),
    "phone": ("phone",),
    "sex": ("sex",),
    "education_years": ("education_years",),
    "age": ("birth_date", "stated_age", "stated_age_on"),
    "consent": ("consent", "consent_version"),
    "village": ("village",),
    "site": ("site",),
    "worker": ("worker",),
}
DETAIL_KINDS = ("registered", "details_changed", "assigned")
SUBJECTS = {
    "name": _("Name"),
    "household": _("Household"),
    "phone": _("Phone"),
    "sex": _("Sex"),
    "education_years": _("Years of schooling"),
    "age": _("Age"),
    "consent": _("Consent"),
    "village": _("Village"),
    "worker": _("Health worker"),
    "answers": _("Answers"),
    "slip": _("Place and day"),
    "finding": _("Finding"),
}


class Conflict(NamedTuple):
    """`about` is a detail, or "answers", "slip" or "finding" followed by its record's id."""

    about: str
    standing: Fact
    others: list[Fact]

    @property
    def label(self) -> str:
        return str(SUBJECTS[self.about.split()[0]])


class Claim(NamedTuple):
    # Who made it, and where its value is. They differ for a reviewer's choice.
    by: Fact
    source: Fact
    value: Any


def values_in(fact: Fact) -> Iterator[tuple[str, Any]]:
    data = fact.data
    if fact.kind in DETAIL_KINDS:
        for detail, fields in DETAILS.items():
            if fields[0] in data:
                yield detail, [data.get(field) for field in fields]
    elif fact.kind == "screened":
        yield f"answers {data['screening']}", data["revision"]
    elif fact.kind in ("referred", "referral_changed"):
        yield f"slip {data['referral']}", (data["facility"], data["due_on"])
    elif is_final_finding(fact.flat):
        yield f"finding {data['referral']}", data["value"]


def claims_of(facts: list[Fact]) -> dict[str, list[Claim]]:
    claims = defaultdict(list)
    for fact in facts:
        for about, value in values_in(fact):
            claims[about].append(Claim(fact, fact, value))
        if fact.kind == "chosen":
            rivals = claims.get(fact.data["about"], [])
            chosen = [claim for claim in rivals if claim.by.flat["id"] == fact.data["fact"]]
            rivals += [claim._replace(by=fact) for claim in chosen]
    return claims


def settle(claims: list[Claim]) -> tuple[Fact, list[Fact]]:
    """The fact that stands, and its rivals. Staff's beats a worker's, then the later one."""
    if len(claims) == 1:
        return claims[0].source, []
    claims = [claim for claim in claims if claim.source.data.get("signed")] or claims
    unanswered = [
        claim for claim in claims if not any(c.by.follows(claim.by) for c in reversed(claims))
    ]
    winner = max(unanswered, key=lambda claim: (claim.by.is_by_staff, claim.by.order))
    return winner.source, [claim.source for claim in unanswered if claim.value != winner.value]
