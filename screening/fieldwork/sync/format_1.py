"""Format 1, which phones speak until they update, and which their queues hold after that."""

from collections import defaultdict
from datetime import date, datetime
from typing import Any, Literal
from uuid import UUID

from screening.fieldwork.sync import records
from screening.fieldwork.sync.records import Code, Day, Form, Moment, PlaceId, Record, Version
from screening.records import bulk
from screening.records.history import History
from screening.records.models import Attempt, Person, Referral, Screening
from screening.records.services.ledger import Ledger
from screening.records.services.screenings import revisions_of
from screening.records.summaries import details_of
from screening.results.result import Advice

REFERRAL_FIELDS = ("code", "due_on", "state", "diagnosis")
SAME_IN_BOTH = ("name", "household", "phone", "sex", "education_years", "consent")


class PersonRecord(records.Details):
    """Registers a person, or corrects their details. It has them all, changed or not."""

    kind: Literal["person"]


class LeavingRecord(Record):
    kind: Literal["leaving"]
    status: Literal["moved", "died"]


class ScreeningRecord(Record):
    kind: Literal["screening"]
    screening_id: UUID
    form: Form
    form_version: Version
    answers: dict[str, Any]
    started_at: Moment
    told_advice: Advice | None = None


class ReferralRecord(Record):
    kind: Literal["referral"]
    screening_id: UUID
    facility: PlaceId
    code: Code
    due_on: Day


class OutcomeRecord(Record):
    kind: Literal["outcome"]
    screening_id: UUID
    state: Literal["attended", "declined", "moved", "died"]
    diagnosis: Referral.Diagnosis | None = None


class AttemptRecord(Record):
    kind: Literal["attempt"]
    outcome: Attempt.Outcome


AnyRecord = (
    PersonRecord | LeavingRecord | ScreeningRecord | ReferralRecord | OutcomeRecord | AttemptRecord
)


def upgraded(record: Any, seen: datetime | None, history: History | None) -> Any:
    """As format 2 would have said it. `seen` is when the phone last fetched before making it."""

    def rewrite(model: Any, kind: str, **fields: Any) -> Any:
        kept = {name: value for name, value in record if name in model.model_fields}
        return model.model_construct(**kept | {"kind": kind, "seen": seen} | fields)

    match record.kind:
        case "person":
            return rewrite(records.Registered, "registered")
        case "screening":
            named = {"screening": record.screening_id, "told": record.told_advice}
            return rewrite(records.Screened, "screened", **named)
        case "referral":
            made = (
                fact for fact in (history.live if history else ()) if fact["kind"] == "referred"
            )
            for fact in made:
                if (fact["screening"], fact["code"]) == (str(record.screening_id), record.code):
                    referral = UUID(fact["id"])
                    return rewrite(records.ReferralChanged, "referral_changed", referral=referral)
            return rewrite(records.Referred, "referred", screening=record.screening_id)
        case "outcome" if record.state in Person.LEFT:
            return rewrite(records.Left, "left", value=record.state)
        case "outcome" if record.state == "attended" and record.diagnosis:
            found = {"referral": record.screening_id, "value": record.diagnosis.value}
            return rewrite(records.Found, "finding", **found)
        case "outcome":
            outcome = {"referral": record.screening_id, "value": record.state}
            return rewrite(records.FollowedUp, "followed_up", **outcome)
        case "leaving":
            return rewrite(records.Left, "left", value=record.status)
    return rewrite(records.NotSeen, "not_seen", value=record.outcome)


def changed_details(record: Any, ledger: Ledger, phone_id: UUID, day: date) -> dict[str, Any]:
    """Those that differ from what the phone held, so that the rest undo no one's correction."""

    def was_held(fact: Any) -> bool:
        is_fetched = record.seen and fact.arrived_at <= record.seen
        return is_fetched or fact.phone_id == phone_id or fact.kind == "registered"

    theirs = ledger.history(record.person_id).records
    held = details_of(
        History(record.person_id, {pk: list(filter(was_held, ledger.facts[pk])) for pk in theirs})
    )
    changes = {
        name: getattr(record, name) for name in SAME_IN_BOTH if getattr(record, name) != held[name]
    }
    if "consent" in changes:
        changes["consent_version"] = record.consent_version
    if record.village != held["village_id"]:
        changes["village"] = record.village
    age = Person(
        **{name: held[name] for name in ("birth_date", "stated_age", "stated_age_on")}
    ).age_on(day)
    if record.birth_date != held["birth_date"] or (not record.birth_date and record.age != age):
        changes |= {"birth_date": record.birth_date, "age": record.age}
    return changes


def seen_by_correction(record: Any, answers: dict[str, Any], ledger: Ledger) -> datetime | None:
    """Answers that staff have since corrected come from a draft that was opened before that."""
    history, screening = ledger.history(record.person_id), str(record.screening)
    if history.by_id[history.checks[screening].version["id"]].is_by_staff:
        same = {
            n for n, old in revisions_of(ledger, record.screening).items() if old.answers == answers
        }
        for fact in history.facts:
            if fact.data.get("screening") == screening and fact.data.get("revision") in same:
                return fact.arrived_at
    return record.seen


def add_referrals_and_attempts(people: list[dict[str, Any]]) -> None:
    """Turns people as format 2 sends them, but for their facts, into format 1's."""
    ids = [person["id"] for person in people]
    slips = {
        referral.screening_id: {name: getattr(referral, name) for name in REFERRAL_FIELDS}
        | {"facility": referral.facility_id}
        for referral in bulk.select(Referral, "person_id", ids)
    }
    attempts: dict[UUID, Any] = defaultdict(lambda: None)
    for attempt in sorted(bulk.select(Attempt, "person_id", ids), key=lambda each: each.made_on):
        attempts[attempt.person_id] = {"outcome": attempt.outcome, "made_on": attempt.made_on}
    for person in people:
        person["attempt"] = attempts[person["id"]]
        screenings = [each | {"referral": slips.get(each["id"])} for each in person["screenings"]]
        person["screenings"] = list(filter(is_shown, screenings))


def is_shown(screening: dict[str, Any]) -> bool:
    """The old app has no way to mark a check as rejected, but must not lose a need."""
    needs_doctor = screening["result"]["advice"] in (Advice.SEE_DOCTOR, Advice.URGENT)
    stands = screening["review_state"] != Screening.Review.REJECTED
    return bool(stands or screening["referral"] or (needs_doctor and not screening["is_withdrawn"]))
