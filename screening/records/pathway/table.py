"""What each fact ends and opens. Phones get this as data. The intervals are judgements."""

from typing import Any, Literal, NamedTuple

# Of two steps that are due on one day, the earlier here leads.
STEPS = (
    *("get_help", "refer", "chase", "offer_again", "find_out"),
    *("call", "tell", "fix", "care_visit", "invite", "repeat", "first_check"),
)
# While one of these stands, the person needs a doctor.
NEEDS = STEPS[:5]
NOT_REFERRED = ("get_help", "refer")
# Nobody in care is screened or sampled.
CHECKS = ("invite", "repeat", "first_check")

MONTHS_3, MONTHS_6, YEAR = 91, 183, 365
# Days until the next call after one that found no one to see. A need waits a day at most.
RETURN_DAYS = {"later": 0, "absent": 1, "refused": 90}
NEED_RETURN_DAYS = 1
# A referral's usual wait, by why a step stands. An urgent one is due at once.
REFERRAL_DAYS = {"screened:see_doctor_soon": 3, "usual": 14}
FURTHEST_DAYS = 366
# Without the letters and digits that are confused when copied by hand.
CODE_SIGNS = "34679ACEFHJKMNPRTWXY"
CODE_LENGTH = 6
# Stands for the advice of a check that staff have withdrawn, of which the family must be told.
WITHDRAWN = "withdrawn"


Reach = Literal["all", "own_referral", "same_check", "before_clinic", "named", "if_confirmed"]


class Opening(NamedTuple):
    step: str
    # From the fact's day. None takes the day that the fact names.
    days: int | None = 0
    # "referral": if its referral was made for something urgent.
    urgent: Literal["no", "yes", "referral"] = "no"
    # It opens only in the place of a step that the fact ended.
    replaces: bool = False
    # The days instead, when it replaces a step of its own kind.
    days_again: int | None = None


class Row(NamedTuple):
    ends: tuple[str, ...] = ()
    opens: tuple[Opening, ...] = ()
    # Which steps of those kinds it ends. `reaches` in steps.py gives each its meaning.
    reach: Reach = "all"


def check(*opens: Opening) -> Row:
    return Row(("repeat", "first_check"), opens)


def follow_up(opening: Opening) -> Row:
    return Row(NEEDS, (opening._replace(replaces=True),), "own_referral")


def finding(opening: Opening, *also_ends: str) -> Row:
    return Row((*NEEDS, *CHECKS, *also_ends), (opening,), "before_clinic")


def care_visit(*opens: Opening) -> Row:
    again = Opening("care_visit", MONTHS_3, replaces=True)
    return Row(("care_visit",), (again, *opens), "if_confirmed")


GET_HELP, REFER = Opening("get_help", urgent="yes"), Opening("refer")

# By a fact's kind, and its value if it has one.
ROWS = {
    "screened:urgent": Row(opens=(GET_HELP,)),
    "screened:see_doctor_soon": check(REFER),
    "screened:see_doctor": check(REFER),
    "screened:follow_up": check(Opening("repeat", MONTHS_6)),
    "screened:incomplete": check(Opening("repeat", 7)),
    "screened:no_signs": check(Opening("repeat", 2 * YEAR)),
    "concern": Row(opens=(REFER,)),
    "call_requested": Row(("call",), (Opening("call"),)),
    "called": Row(("call",)),
    "referred": Row(
        (*NOT_REFERRED, "chase", "offer_again", "invite", "call"),
        (Opening("chase", None, "referral"),),
        "same_check",
    ),
    # It may be months away, so it answers no other need.
    "referred:appointment": Row(opens=(Opening("chase", None),)),
    "referral_changed": Row(
        ("chase", "offer_again"), (Opening("chase", None, "referral", True),), "own_referral"
    ),
    "followed_up:not_yet": follow_up(Opening("chase", 7, "referral")),
    "followed_up:declined": follow_up(Opening("offer_again", 30, "referral", days_again=MONTHS_6)),
    "followed_up:attended": follow_up(Opening("find_out", 14)),
    "finding:specialist": finding(Opening("find_out", 60)),
    "finding:dementia": finding(Opening("care_visit", 14), "care_visit"),
    "finding:mci": finding(Opening("repeat", MONTHS_6)),
    "finding:other": finding(Opening("repeat", MONTHS_3)),
    "finding:none": finding(Opening("repeat", YEAR)),
    "need_ended": Row(NEEDS, (Opening("repeat", MONTHS_6, replaces=True),), "named"),
    "screened:care_at_home": care_visit(),
    "screened:care_clinic": care_visit(REFER),
    "screened:care_urgent": care_visit(GET_HELP),
    "drawn": Row(opens=(Opening("invite", 30),)),
    "invitation_declined": Row(("invite",)),
}


def as_data() -> dict[str, Any]:
    """Each keeps its name in the scripts, so that one search finds both uses."""
    rows = {
        why: row._asdict() | {"opens": [opening._asdict() for opening in row.opens]}
        for why, row in ROWS.items()
    }
    return {
        "ROWS": rows,
        "STEPS": STEPS,
        "NEEDS": NEEDS,
        "CHECKS": CHECKS,
        "RETURN_DAYS": RETURN_DAYS,
        "NEED_RETURN_DAYS": NEED_RETURN_DAYS,
        "REFERRAL_DAYS": REFERRAL_DAYS,
        "FURTHEST_DAYS": FURTHEST_DAYS,
        "CODE_SIGNS": CODE_SIGNS,
        "CODE_LENGTH": CODE_LENGTH,
        "WITHDRAWN": WITHDRAWN,
    }
