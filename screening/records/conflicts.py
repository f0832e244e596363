"""Which version stands when two people change one thing, neither having seen the other."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from django.utils.translation import gettext_lazy as _

from screening.records.models import Fact
from screening.records.pathway.standing import is_final_finding

# The fields of a detail change together.
DETAILS = {
    "name": ("name",),
    "household": ("household",),
    "phone": ("phone",),
    "outside_id": ("outside_id",),
    "sex": ("sex",),
    "education_years": ("education_years",),
    "age": ("birth_date", "stated_age", "stated_age_on"),
    "consent": ("consent", "consent_version"),
    "village": ("village",),
    "site": ("site",),
    "worker": ("worker",),
}
RECORDS = {"answers": ("revision",), "slip": ("facility", "due_on"), "finding": ("value",)}
DETAIL_KINDS = ("registered", "details_changed", "assigned")
SUBJECTS = {
    "name": _("Name"),
    "household": _("Household"),
    "phone": _("Phone"),
    "outside_id": _("Health id"),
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


def subjects_of(fact: Fact) -> list[str]:
    """What it gives a version of."""
    data = fact.data
    if fact.kind in DETAIL_KINDS:
        return [detail for detail, fields in DETAILS.items() if fields[0] in data]
    if fact.kind == "screened":
        return [f"answers {data['screening']}"]
    if fact.kind in ("referred", "referral_changed"):
        return [f"slip {data['referral']}"]
    if fact.kind == "chosen":
        return [data["about"]]
    return [f"finding {data['referral']}"] if is_final_finding(fact.flat) else []


def by_subject(facts: Iterable[Fact]) -> dict[str, list[Fact]]:
    grouped = defaultdict(list)
    for fact in facts:
        for about in subjects_of(fact):
            grouped[about].append(fact)
    return grouped


def settle(about: str, facts: list[Fact]) -> tuple[Fact | None, list[Fact]]:
    """The version that stands, and its rivals. Staff's beats a worker's, then the later one."""
    if len(facts) == 1 and facts[0].kind != "chosen":
        return facts[0], []
    versions = {fact.flat["id"]: fact for fact in facts if fact.kind != "chosen"}
    versions = {pk: fact for pk, fact in versions.items() if fact.data.get("signed")} or versions
    # A reviewer's choice speaks for the version that it names.
    named = (
        (fact, fact.data["fact"] if fact.kind == "chosen" else fact.flat["id"]) for fact in facts
    )
    claims = {fact: versions[pk] for fact, pk in named if pk in versions}
    unanswered = [fact for fact in claims if not any(f.follows(fact) for f in reversed(claims))]
    if not unanswered:
        return None, []
    winner = claims[max(unanswered, key=lambda fact: (fact.is_by_staff, fact.order))]
    fields = DETAILS.get(about) or RECORDS[about.split()[0]]
    rivals = dict.fromkeys(claims[fact] for fact in unanswered)
    return winner, [f for f in rivals if any(f.data.get(n) != winner.data.get(n) for n in fields)]
