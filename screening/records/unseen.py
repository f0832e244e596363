"""What the author of a fact could not have known, and so cannot have dealt with."""

from collections.abc import Mapping
from datetime import datetime
from uuid import UUID

from screening.records.models import Fact

# Only someone who exists can have these.
SIGNS_OF_A_PERSON = ("screened", "referred", "concern", "finding")
EMERGENCIES = ("urgent", "care_urgent")
# These end steps, or put them off.
ANSWERS = ("referred", "followed_up", "finding", "need_ended", "called", "not_seen")
# Marks what a clinician signed on the blank form, with no record before her.
FROM_THE_SLIP = "from_slip"

# Each of a person's records, with the fact that merged it in.
Records = Mapping[UUID, Fact | None]


def visit_time(finding: Fact) -> datetime:
    at = finding.data.get("visit_at")
    return datetime.fromisoformat(at) if at else finding.happened_at


def marks_of_the_visit(first_version: Fact) -> dict[str, bool | str]:
    """For a correction, whose page shows her nothing that the visit did not."""
    visit_at = {"visit_at": visit_time(first_version).isoformat()}
    return visit_at | ({FROM_THE_SLIP: True} if FROM_THE_SLIP in first_version.data else {})


def knew_of(fact: Fact, other: Fact) -> bool:
    if FROM_THE_SLIP in fact.data and is_emergency(other):
        return False
    if fact.data.get("signed"):
        return not other.phone_id or other.arrived_at <= visit_time(fact)
    # It names that check. An old app's records may not say what else it had fetched.
    if other.kind == "screened" and fact.data.get("screening") == other.data["screening"]:
        return True
    if not fact.phone_id:
        return other.arrived_at <= fact.arrived_at
    return fact.phone_id == other.phone_id or bool(fact.seen and other.arrived_at <= fact.seen)


def missed(fact: Fact, news: Fact, records: Records) -> bool:
    """An emergency on another of their records reaches a phone only with the merge."""
    if not knew_of(fact, news):
        return True
    is_on_another_record = fact.person_id != news.person_id and is_emergency(news)
    if not is_on_another_record or fact.phone_id in (None, news.phone_id):
        return False
    merges = (records[fact.person_id], records[news.person_id])
    return any(merge and not knew_of(fact, merge) for merge in merges)


def is_emergency(fact: Fact) -> bool:
    return fact.kind == "screened" and fact.data["value"] in EMERGENCIES


def is_news(fact: Fact) -> bool:
    return is_emergency(fact) or fact.kind == "call_requested" or bool(fact.data.get("signed"))


def unseen_news(facts: list[Fact], records: Records) -> dict[str, list[str]]:
    """
    By fact: the earlier emergencies (their screenings), requests and findings that it missed, and
    the appointments still to come, if it missed them or is a family's word.
    """
    answers = [fact for fact in facts if fact.kind in ANSWERS]
    unseen = {f.flat["id"]: list(f.data["spares"]) for f in answers if "spares" in f.data}
    for news in filter(is_news, facts) if answers else ():
        # With the record before her, its author misses only what was still on a phone.
        for fact in (f for f in answers if f.phone_id or news.phone_id or FROM_THE_SLIP in f.data):
            # A finding that says the same may take the other's place.
            is_same = fact.kind == news.kind and fact.data.get("value") == news.data.get("value")
            if not is_same and news.order < fact.order and missed(fact, news, records):
                pk = news.data.get("screening") or news.flat["id"]
                unseen.setdefault(fact.flat["id"], []).append(pk)
    # Of reported findings, only one that names no referral could end another's appointment.
    for fact in (f for f in answers if f.kind == "finding" and not f.data.get("referral")):
        for appointment in (f for f in answers if f.data.get("value") == "appointment"):
            if appointment.data["due_on"] > str(fact.day) and not knew_of(fact, appointment):
                unseen.setdefault(fact.flat["id"], []).append(appointment.flat["id"])
    return unseen


def missed_a_visit(undo: Fact, facts: list[Fact]) -> bool:
    """Whether a visit and this undo were each made in ignorance of the other."""
    visits = (fact for fact in facts if fact.kind in SIGNS_OF_A_PERSON)
    return any(not knew_of(undo, visit) and not knew_of(visit, undo) for visit in visits)
