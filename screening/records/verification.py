"""Which draw, referral and signed finding belong to each of a person's checks."""

from datetime import date
from itertools import dropwhile, takewhile
from typing import Any
from uuid import UUID

from screening.records.history import History
from screening.records.pathway.standing import Check, FlatFact
from screening.records.pathway.steps import add_days
from screening.records.pathway.table import MONTHS_6

WINDOW_DAYS = MONTHS_6
KINDS = ("drawn", "invitation_declined", "referred", "finding")
UNVERIFIED: dict[str, Any] = {
    **dict.fromkeys(("is_referred", "has_declined", "is_blind"), False),
    **{"draw_probability": None, "finding": "", "days_to_finding": None},
}


def verifications_of(history: History, schooling: float | None) -> dict[UUID, dict[str, Any]]:
    facts = [fact for fact in history.live if fact["kind"] in KINDS and "set_aside" not in fact]
    return {
        UUID(pk): (verification(history, check, facts) if facts else UNVERIFIED)
        | {"schooling": schooling}
        for pk, check in history.checks.items()
    }


def verification(history: History, check: Check, facts: list[FlatFact]) -> dict[str, Any]:
    start, pk = check.first["on"], check.first["screening"]
    end = add_days(start, WINDOW_DAYS)
    soon = [fact for fact in facts if start <= fact["on"] <= end]
    # One made once a clinician had seen them follows from the outcome, and would bias the weights.
    before_clinic = takewhile(lambda fact: not (fact.get("signed") or fact.get("follows")), soon)
    referrals = {fact["id"] for fact in before_clinic if fact["kind"] == "referred"}
    draw = next((f for f in facts if f["kind"] == "drawn" and f["screening"] == pk), {})
    finding = finding_among(soon)
    waited = date.fromisoformat(finding.get("on") or start) - date.fromisoformat(start)
    since_draw = dropwhile(lambda fact: fact is not draw, history.live if draw else ())
    has_declined = any(is_a_refusal(history, fact) for fact in since_draw)
    return {
        "is_referred": bool(referrals - history.invitations),
        "draw_probability": draw.get("probability"),
        "has_declined": has_declined and not finding,
        "finding": finding.get("value", ""),
        "days_to_finding": waited.days if finding else None,
        "is_blind": bool(finding.get("blind")),
    }


def finding_among(facts: list[FlatFact]) -> FlatFact:
    """A referral's last signed finding replaces its others. Of several referrals', dementia."""
    signed = {
        fact["referral"]: fact
        for fact in facts
        if fact["kind"] == "finding" and fact.get("signed") and fact["value"] != "specialist"
    }
    return min(signed.values(), key=lambda f: (f["value"] != "dementia", f["at"]), default={})


def is_a_refusal(history: History, fact: FlatFact) -> bool:
    has_backed_out = fact.get("value") == "declined" and fact.get("referral") in history.invitations
    return "set_aside" not in fact and (has_backed_out or fact["kind"] == "invitation_declined")
