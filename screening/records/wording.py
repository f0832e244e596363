"""Steps, facts and conflicts in words, for the console and the phone."""

from collections.abc import Mapping
from datetime import date
from typing import Any

from django.utils.formats import date_format
from django.utils.translation import gettext_lazy as _

from screening.records.conflicts import DETAILS, SUBJECTS, Conflict
from screening.records.findings import particulars
from screening.records.models import Account, Facility, Fact, Person, Village
from screening.records.models.people import Finding
from screening.results.result import Advice

STEPS = {
    "get_help": _("Get help now"),
    "refer": _("Refer to a doctor"),
    "chase": _("Ask whether they went"),
    "offer_again": _("Offer the referral again"),
    "find_out": _("Find out what the doctor said"),
    "call": _("Call the family"),
    "tell": _("Tell the family the new advice"),
    "fix": _("Fix a check"),
    "care_visit": _("Care visit"),
    "invite": _("Invite to the clinic"),
    "repeat": _("Repeat the check"),
    "first_check": _("First check"),
}
# By a fact's kind and value, or else by its kind.
FACTS = {
    "registered": _("Registered"),
    "details_changed": _("Details changed"),
    "assigned": _("Put on a worker's list"),
    "screened": _("Checked"),
    "screened:urgent": _("A check found an urgent sign"),
    "screened:see_doctor_soon": _("A check said to see a doctor within days"),
    "screened:see_doctor": _("A check said to see a doctor"),
    "screened:follow_up": _("A check found some changes"),
    "screened:incomplete": _("A check was incomplete"),
    "screened:no_signs": _("A check found no clear signs"),
    "reviewed:new": _("A check was put back for review"),
    "reviewed:approved": _("A check was approved"),
    "reviewed:needs_fix": _("A reviewer asked for a fix"),
    "reviewed:rejected": _("A check was rejected"),
    "advice_raised": _("Today's rules give their answers stronger advice"),
    "told": _("The family was told the advice"),
    "told:withdrawn": _("The family was told that a check does not count"),
    "not_seen:absent": _("Not at home"),
    "not_seen:refused": _("Refused"),
    "not_seen:later": _("Come back later"),
    "concern": _("Someone is worried about them"),
    "call_requested": _("The family asked to be contacted."),
    "called": _("The family was called"),
    "referred": _("Referred"),
    "referred:appointment": _("A clinician has given them another appointment."),
    "referral_changed": _("The referral's place or day changed"),
    "followed_up:not_yet": _("They have not gone yet"),
    "followed_up:declined": _("They declined to go"),
    "followed_up:attended": _("They saw the doctor"),
    "finding:dementia": _("The doctor found dementia"),
    "finding:mci": _("The doctor found mild impairment"),
    "finding:other": _("The doctor found another cause"),
    "finding:none": _("The doctor found nothing"),
    "finding:specialist": _("Sent on to a specialist"),
    "need_ended": _("No doctor is needed"),
    "screened:care_at_home": _("A care visit was made"),
    "screened:care_clinic": _("A care visit sent them back to the clinic"),
    "screened:care_urgent": _("A care visit found something urgent"),
    "drawn": _("Drawn by chance to be examined"),
    "invitation_declined": _("They declined the invitation"),
    "left:moved": _("Moved away"),
    "left:died": _("Died"),
    "returned": _("Living here again"),
    "merged": _("Another record was merged into this one"),
    "kept_apart": _("Two records were found to be two people"),
    "chosen": _("One of two versions was chosen"),
    "accepted": _("A held entry was accepted"),
    "undone": _("An entry was undone"),
}
WHY = FACTS | {
    "registered": _("No completed check yet"),
    "screened": _("The advice has changed since the family was told"),
    "reviewed": FACTS["reviewed:needs_fix"],
    "undone": _("A check was withdrawn. The result that they were told does not count."),
}
UNDOING = {
    "registered": _("They leave every list, and their checks and referrals no longer count."),
    "details_changed": _("The details go back to what they were."),
    "assigned": _("They go back to the list that they were on."),
    "screened": _("The check no longer counts. A referral made from it stays."),
    "corrected": _("The answers and the result go back to what they were."),
    "referred": _("The slip no longer counts. If they need a doctor, they must be referred again."),
    "left": _("They come back on their list, and their open referrals open again."),
    "merged": _("They become two records again, each with its own checks and referrals."),
    "undone": _("The entry counts again."),
    "": _("The entry no longer counts, and their next step is worked out without it."),
}
SEXES = {"female": _("Female"), "male": _("Male"), "other": _("Other")}
BLANK = _("Not given")


def is_correction(fact: Fact) -> bool:
    return fact.kind == "screened" and fact.data["revision"] > 1


def describe(fact: Fact) -> str:
    data = fact.data
    said = FACTS.get(f"{fact.kind}:{data.get('value')}") or FACTS[fact.kind]
    more = [
        *particulars(data),
        data.get("reason"),
        data.get("note"),
        data.get("village_name"),
        data.get("facility_name"),
    ]
    if is_correction(fact):
        said, more = _("A check was corrected"), [value_of("answers", data)]
    elif fact.kind in ("details_changed", "assigned"):
        changed = (name for name, fields in DETAILS.items() if fields[0] in data and name != "site")
        more += [f"{SUBJECTS[name]}: {value_of(name, data)}" for name in changed]
    elif "due_on" in data:
        more = [value_of("slip", data), *more]
    return " · ".join(map(str, filter(None, [said, *more])))


def describe_finding(data: Mapping[str, Any]) -> str:
    """One that is not yet a fact."""
    said = [FACTS[f"finding:{data['value']}"], *particulars(data), data["note"]]
    return " · ".join(map(str, filter(None, said)))


def undoing(fact: Fact) -> str:
    return str(UNDOING.get("corrected" if is_correction(fact) else fact.kind, UNDOING[""]))


def version_of(conflict: Conflict, fact: Fact) -> str:
    return value_of(conflict.about.split()[0], fact.data)


def say_day(day: str) -> str:
    return date_format(date.fromisoformat(day), "j M Y")


def value_of(subject: str, data: Mapping[str, Any]) -> str:
    value = data.get(subject)
    match subject:
        case "age" if data["birth_date"]:
            value = _("born %s") % say_day(data["birth_date"])
        case "age" if data["stated_age_on"]:
            stated = {"age": data["stated_age"], "day": say_day(data["stated_age_on"])}
            value = _("about %(age)s on %(day)s") % stated
        case "education_years" if value is not None:
            value = f"{value:g}"
        case "sex":
            value = SEXES.get(data["sex"])
        case "consent":
            value = value and Person.Consent(value).label
        case "village":
            value = Village.objects.filter(pk=data["village"]).first()
        case "worker":
            value = Account.objects.filter(pk=data["worker"]).first()
        case "answers":
            value = data["advice"] and Advice(data["advice"]).label
        case "finding":
            value = Finding(data["value"]).label
        case "slip":
            place = Facility.objects.filter(pk=data["facility"]).first()
            value = f"{place or BLANK}, {say_day(data['due_on'])}"
    return str(value or BLANK)
