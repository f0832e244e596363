"""A person's findings, as reports count them."""

from uuid import UUID

from screening.records.history import History
from screening.records.models.people import Finding
from screening.records.pathway.standing import FlatFact, findings_of
from screening.records.summaries import Fields


def first_referral(referral: UUID, referrals: dict[UUID, Fields]) -> UUID:
    """Back through the appointments that clinicians gave."""
    while referrals[referral]["follows"] in referrals:
        referral = referrals[referral]["follows"]
    return referral


def settling(history: History) -> list[FlatFact]:
    """Being sent on to a specialist settles nothing."""
    findings = (f for f in history.live if f["kind"] == "finding" and "set_aside" not in f)
    return [fact for fact in findings if fact["value"] != Finding.SPECIALIST]


def examinations_of(
    history: History, site_id: int | None, referrals: dict[UUID, Fields]
) -> dict[UUID, Fields]:
    """Each keeps the day of its first finding, so that a correction moves it to no other month."""
    rows: dict[UUID, Fields] = {}
    answered: set[UUID] = set()
    for fact in settling(history) if history.status != "mistake" else ():
        pk = UUID(fact.get("referral") or fact["id"])
        if pk in rows:
            continue
        standing, day = findings_of(history.live).get(str(pk), fact), history.by_id[fact["id"]].day
        row: Fields = {
            "person_id": history.person_id,
            "site_id": site_id,
            "facility_id": standing.get("facility") or referrals.get(pk, {}).get("facility_id"),
            "screening_id": None,
            "finding": standing["value"],
            "found_on": day,
            "days_waited": None,
        }
        if pk in referrals:
            first = first_referral(pk, referrals)
            if (check := history.by_id[str(first)].data["screening"]) in history.checks:
                row["screening_id"] = UUID(check)
            if first not in answered and not referrals[first]["is_invitation"]:
                row["days_waited"] = max((day - referrals[first]["made_on"]).days, 0)
            answered.add(first)
        rows[pk] = row
    return rows
