"""Drawing people at random for the accuracy sample, so that missed cases can be counted."""

import random
from datetime import timedelta
from typing import TYPE_CHECKING
from uuid import UUID

from screening.instruments import MAIN
from screening.records import bulk
from screening.records.models import Fact, Person, Screening, Site
from screening.records.pathway import table
from screening.results.result import Advice, Status

if TYPE_CHECKING:
    from screening.records.services.ledger import Ledger

NOT_SENT = (Advice.NO_SIGNS, Advice.FOLLOW_UP)
# An older check leaves too little of the six months in which a finding counts.
OLDEST = timedelta(table.MONTHS_3)


def draws(ledger: "Ledger") -> list[tuple[Fact, float]]:
    """The facts of those new checks that are drawn, each with the chance that it had."""
    site_ids = {person.site_id for person in ledger.people.values()} - {None}
    found = bulk.select(Site, "id", site_ids if ledger.new_screenings else ())
    sites: dict[int | None, Site] = {site.pk: site for site in found if site.sample_share}
    if not sites:
        return []
    new = {
        str(screening.pk)
        for screening in ledger.new_screenings.values()
        if screening.form == MAIN.slug and screening.source != Screening.Source.FAMILY
    }
    return [
        (fact, site.sample_share)
        for fact in ledger.added
        if fact.kind == "screened" and fact.data["screening"] in new
        if fact.data["revision"] == 1 and fact.data["advice"] in NOT_SENT
        if (site := sites.get(ledger.person(fact.person_id).site_id))
        if random.random() < site.sample_share
        and ledger.today(fact.person_id) - fact.day <= OLDEST
        and may_be_invited(ledger, fact, str(site.sample_since))
    ]


def may_be_invited(ledger: "Ledger", fact: Fact, since: str) -> bool:
    """On their first check of the round, which is the one that counts, and with no other errand."""
    history = ledger.history(fact.person_id)
    stored = bulk.select(Screening, "id", [UUID(pk) for pk in history.checks])
    statuses = {str(each.pk): each.status for each in stored}
    statuses |= {str(each.screening_id): each.result["status"] for each in ledger.new_revisions}
    counted = (
        check.first["id"]
        for pk, check in history.checks.items()
        if check.first["form"] == MAIN.slug
        and check.first["on"] >= since
        and statuses[pk] == Status.SCORED
        and check.is_counted
    )
    errands = (*table.NEEDS, "care_visit", "invite")
    return (
        next(counted, None) == fact.flat["id"]
        and history.status == Person.Status.ACTIVE
        and not any(step.step in errands for step in history.steps)
    )
