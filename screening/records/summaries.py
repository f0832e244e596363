"""The rows that lists and reports read, as a person's facts make them."""

from datetime import date
from typing import Any
from uuid import UUID

from screening.instruments import CARE
from screening.matching import keys_of
from screening.records.conflicts import DETAILS
from screening.records.history import History
from screening.records.pathway import table
from screening.records.pathway.standing import FlatFact, findings_of
from screening.records.pathway.steps import Step, open_steps

Fields = dict[str, Any]

TEXTS = ("name", "household", "phone", "outside_id", "sex", "consent")
SIGNED = ("value", "on", "severity", "subtype", "cause", "ruled_out")
DAYS = ("birth_date", "stated_age_on")
COLUMNS = {"village": "village_id", "site": "site_id", "worker": "worker_id"}
DETAIL_IN = {column: detail for detail, column in COLUMNS.items()}
DETAIL_COLUMNS = {name: COLUMNS.get(name, name) for names in DETAILS.values() for name in names}
NO_STEPS: Fields = {
    **{"next_step": "", "next_due": None, "need": "", "need_due": None, "finding": ""},
    **dict.fromkeys(("registered_on", "screened_on", "left_on")),
    **dict.fromkeys(
        ("is_urgent", "awaits_referral", "advice_raised", "has_conflict", "is_held"), False
    ),
}


def as_day(text: str | None) -> date | None:
    return date.fromisoformat(text) if text else None


def details_of(history: History) -> Fields:
    fields: Fields = {}
    # What a phone said of someone whom the server does not know.
    described: Fields = next(
        (fact.data["about"] for fact in history.facts if "about" in fact.data and fact.held), {}
    )
    for detail, names in DETAILS.items():
        data = history.details[detail].data if detail in history.details else described
        for name in names:
            fields[DETAIL_COLUMNS[name]] = data.get(name)
    for name in TEXTS:
        fields[name] = fields[name] or ""
    for name in DAYS:
        fields[name] = as_day(fields[name])
    if "site" not in history.details:  # A family's site is that of the link that they came by.
        del fields["site_id"]
    return fields | keys_of(fields["name"], fields["phone"], fields["outside_id"])


def step_columns(steps: list[Step]) -> Fields:
    if not steps:
        return {}
    fields: Fields = {"next_step": steps[0].step, "next_due": as_day(steps[0].due)}
    for step in reversed(steps):
        if step.step in table.NEEDS:
            fields |= {"need": step.step, "need_due": as_day(step.due), "is_urgent": step.urgent}
        if step.step in table.NOT_REFERRED:
            fields["awaits_referral"] = True
        if step.why == "advice_raised":
            fields["advice_raised"] = True
    return fields


def days_of(history: History) -> Fields:
    """Someone whose paper form was entered later counts as registered from the day on it."""
    if history.status == "mistake":
        return {}
    checks = (check.first for check in history.checks.values() if check.is_counted)
    screened = [fact["on"] for fact in checks if fact["form"] != CARE.slug]
    registered = [fact["on"] for fact in history.live if fact["kind"] == "registered"]
    left = [f["on"] for f in history.live if f["kind"] == "left" and "set_aside" not in f]
    return {
        "registered_on": as_day(min(registered + screened)) if registered else None,
        "screened_on": as_day(min(screened, default=None)),
        "left_on": None if history.status == "active" else as_day(left[-1]),
    }


def person_of(history: History) -> Fields:
    finals = findings_of(history.live)
    findings = [
        fact["value"]
        for fact in history.live
        if fact["kind"] == "finding" and finals.get(fact["referral"], fact) is fact
    ]
    return {
        **details_of(history),
        **NO_STEPS,
        **step_columns(history.steps),
        **days_of(history),
        "status": history.status,
        "merged_into_id": None,
        # Another cause of a later trouble does not take dementia away.
        "finding": "dementia" if "dementia" in findings else findings[-1] if findings else "",
        "has_conflict": bool(history.conflicts),
        "is_held": bool(history.held),
    }


def screenings_of(history: History, site_id: int | None) -> dict[UUID, Fields]:
    rows = {}
    for screening, check in history.checks.items():
        is_withdrawn, review = check.is_withdrawn or history.status == "mistake", check.review
        rows[UUID(screening)] = {
            "person_id": history.person_id,
            "site_id": site_id,
            "taken_on": as_day(check.first["on"]),
            "revision_number": check.version["revision"],
            "is_withdrawn": is_withdrawn,
            "review_state": "rejected" if is_withdrawn else check.review_state,
            "review_note": review["note"] if review else "",
            "reviewed_by_id": history.by_id[review["id"]].author_id if review else None,
        }
    return rows


def outcome_of(history: History, referral: str) -> Fields:
    facts = history.about_referral(referral, "followed_up", "finding", "referral_changed")
    finding = findings_of(facts).get(referral)
    signed = [fact for fact in facts if fact.get("signed")]
    fields: Fields = {
        "signed_finding": {name: signed[-1].get(name) for name in SIGNED} if signed else None,
        "diagnosis": finding["value"] if finding else "",
        "is_signed": bool(finding and finding.get("signed")),
    }
    went = [fact for fact in facts if fact["kind"] == "finding" or fact.get("value") == "attended"]
    last: FlatFact = facts[-1] if facts else {}
    if any(fact["kind"] == "finding" for fact in went) or last.get("value") == "attended":
        return fields | {"state": "attended", "closed_on": as_day(went[0]["on"])}
    own = [step.step for step in history.open_steps if step.referral == referral]
    if "chase" not in own:
        closing = [fact for fact in facts if fact.get("value") in ("attended", "declined")]
        if closing and (closing[-1] is last or closing[-1]["value"] == "attended"):
            return fields | {"state": closing[-1]["value"], "closed_on": as_day(closing[-1]["on"])}
        return fields | {"state": "closed", "closed_on": closing_day(history, referral)}
    if history.status == "active":
        return fields | {"state": "open", "closed_on": None}
    left = [fact for fact in history.live if fact["kind"] == "left"]
    return fields | {"state": history.status, "closed_on": as_day(left[-1]["on"])}


def closing_day(history: History, referral: str) -> date | None:
    """The day of the first fact after which no one had to ask whether they went."""
    start = next(at for at, fact in enumerate(history.live) if fact["id"] == referral)
    for end in range(start + 1, len(history.live)):
        steps = open_steps(history.live[: end + 1], history.checks)
        if not any(step.referral == referral for step in steps):
            return as_day(history.live[end]["on"])
    return as_day(history.live[-1]["on"])


def referrals_of(history: History, site_id: int | None) -> dict[UUID, Fields]:
    rows: dict[UUID, Fields] = {}
    holders: dict[str, Fields] = {}
    for fact in history.live if history.status != "mistake" else ():
        if fact["kind"] != "referred" or "set_aside" in fact:
            continue
        slip = history.about_referral(fact["id"], "referred", "referral_changed")[-1]
        own = (s for s in history.steps if s.referral == fact["id"] and s.step in table.NEEDS)
        step, check = next(own, None), history.checks.get(fact["screening"])
        follows = fact.get("follows") or fact.get("returns")
        row = rows[UUID(fact["id"])] = {
            "person_id": history.person_id,
            "site_id": site_id,
            "screening_id": None,
            "form": "",
            "facility_id": slip["facility"],
            "due_on": as_day(slip["due_on"]),
            "code": fact["code"],
            "reason": fact["reason"],
            "follows": UUID(follows) if follows else None,
            "is_invitation": fact["id"] in history.invitations,
            "created_at": history.by_id[fact["id"]].happened_at,
            "made_on": as_day(fact["on"]),
            "step_due": as_day(step.due) if step else None,
            "is_urgent": bool(step and step.urgent),
            **outcome_of(history, fact["id"]),
        }
        if check:
            holder = holders.setdefault(fact["screening"], row)
            if row["diagnosis"] or not holder["diagnosis"]:
                holders[fact["screening"]] = row
    for screening, row in holders.items():
        row |= {"screening_id": UUID(screening), "form": history.checks[screening].first["form"]}
    return rows


def attempts_of(history: History) -> dict[UUID, Fields]:
    return {
        fact.pk: {
            "person_id": history.person_id,
            "worker_id": fact.author_id,
            "outcome": fact.data["value"],
            "made_on": fact.day,
        }
        for fact in history.facts
        if fact.kind == "not_seen" and history.stands(fact)
    }
