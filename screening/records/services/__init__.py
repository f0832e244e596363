"""
The only writers of people, screenings and referrals. Each is atomic, takes its own locks and
writes its own audit entries. Doing one twice is doing it once. Doors check permission and scope.
"""

from screening.records.services.agreement import (
    copy_to_person,
    copy_to_screening,
    mismatches,
    move_screening,
)
from screening.records.services.clinic import present_slip, sign_finding, withdraw_finding
from screening.records.services.erasure import erase, erase_unregistered
from screening.records.services.errors import (
    CHANGED_SINCE,
    ChangedMeanwhile,
    Gone,
    Refused,
    UnseenEmergency,
)
from screening.records.services.families import (
    ask_for_contact,
    awaits_contact,
    details_given,
    end_journeys,
    own_facts,
    record_call,
    report_finding,
    take_back_finding,
    withdraw_request,
)
from screening.records.services.imports import ImportDraft, ImportedRow, undo_import
from screening.records.services.mistakes import (
    accept,
    check_mergeable,
    choose,
    keep_apart,
    merge,
    reinstate,
    undo,
    undo_again,
    withdraw,
)
from screening.records.services.new_rules import apply_new_rules
from screening.records.services.people import (
    assign,
    change_details,
    locked,
    record_leaving,
    record_return,
    register,
    start_family,
)
from screening.records.services.referrals import (
    change_referral,
    decline_invitation,
    end_need,
    raise_concern,
    record_finding,
    record_outcome,
    refer,
    usual_due_day,
)
from screening.records.services.screenings import correct, decide, mark_told, screen
from screening.records.services.unplaced import (
    discard_finding,
    erase_findings,
    place_finding,
    place_findings,
    sign_against_code,
)

__all__ = [
    "CHANGED_SINCE",
    "ChangedMeanwhile",
    "Gone",
    "ImportDraft",
    "ImportedRow",
    "Refused",
    "UnseenEmergency",
    "accept",
    "apply_new_rules",
    "ask_for_contact",
    "assign",
    "awaits_contact",
    "change_details",
    "change_referral",
    "check_mergeable",
    "choose",
    "copy_to_person",
    "copy_to_screening",
    "correct",
    "decide",
    "decline_invitation",
    "details_given",
    "discard_finding",
    "end_journeys",
    "end_need",
    "erase",
    "erase_findings",
    "erase_unregistered",
    "keep_apart",
    "locked",
    "mark_told",
    "merge",
    "mismatches",
    "move_screening",
    "own_facts",
    "place_finding",
    "place_findings",
    "present_slip",
    "raise_concern",
    "record_call",
    "record_finding",
    "record_leaving",
    "record_outcome",
    "record_return",
    "refer",
    "register",
    "reinstate",
    "report_finding",
    "screen",
    "sign_against_code",
    "sign_finding",
    "start_family",
    "take_back_finding",
    "undo",
    "undo_again",
    "undo_import",
    "usual_due_day",
    "withdraw",
    "withdraw_finding",
    "withdraw_request",
]
