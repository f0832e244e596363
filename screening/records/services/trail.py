"""The audit entry of each fact, the same by whichever door it came."""

from collections.abc import Iterator
from typing import TYPE_CHECKING
from uuid import UUID

from screening.records import audit
from screening.records.actions import Action
from screening.records.models import Fact

if TYPE_CHECKING:
    from screening.records.services.ledger import Ledger

ACTIONS = {
    "registered": Action.REGISTER,
    "details_changed": Action.CHANGE_PERSON,
    "assigned": Action.ASSIGN,
    "screened": Action.SCREEN,
    "reviewed": Action.REVIEW,
    "advice_raised": Action.RESCORE,
    "told": Action.TELL,
    "not_seen": Action.ATTEMPT,
    "concern": Action.JUDGE_NEED,
    "call_requested": Action.ASK_FOR_CALL,
    "called": Action.CALL,
    "referred": Action.REFER,
    "referral_changed": Action.MOVE_REFERRAL,
    "followed_up": Action.OUTCOME,
    "finding": Action.FINDING,
    "need_ended": Action.JUDGE_NEED,
    "drawn": Action.SAMPLE,
    "invitation_declined": Action.SAMPLE,
    "left": Action.LEAVE,
    "returned": Action.RETURN,
    "merged": Action.MERGE,
    "kept_apart": Action.KEEP_APART,
    "chosen": Action.CHOOSE,
    "accepted": Action.ACCEPT,
    "undone": Action.UNDO,
}


def subject_of(fact: Fact) -> str:
    return fact.data.get("referral") or fact.data.get("screening") or str(fact.person_id)


def described(fact: Fact, ledger: "Ledger") -> Iterator[tuple[Action, UUID, str]]:
    """Each entry's action, person and subject."""
    action, person, data = ACTIONS[fact.kind], fact.person_id, fact.data
    if "other" in data:
        yield action, person, data["other"]
        yield action, UUID(data["other"]), str(person)
    elif "fact" in data and (named := ledger.history(person).by_id.get(data["fact"])):
        is_mistake = fact.kind == "undone" and named.kind == "registered"
        yield Action.MISTAKE if is_mistake else action, person, subject_of(named)
    elif fact.kind == "screened":
        is_new = data["revision"] == 1 and UUID(data["screening"]) in ledger.new_screenings
        yield action if is_new else Action.CORRECT, person, data["screening"]
        if "moved_from" in data:
            yield Action.MOVE_SCREENING, person, data["moved_from"]
    else:
        yield action, person, subject_of(fact)


def write_entries(ledger: "Ledger") -> None:
    audit.save_values(
        (
            ledger.now,
            fact.author_id,
            action,
            fact.data["value"] if action is Action.REVIEW else "",
            subject,
            person_id,
        )
        for fact in ledger.added
        for action, person_id, subject in described(fact, ledger)
    )
