"""A clinician's signed finding, and the appointment that she gives with it."""

from datetime import date, datetime, timedelta
from typing import Any
from uuid import UUID

from django.utils.translation import gettext as _

from screening.records import slips
from screening.records.findings import Assessment
from screening.records.history import History
from screening.records.models import Account, Facility, Fact, PresentedSlip, Referral
from screening.records.models.facts import MILLISECOND
from screening.records.models.people import Finding
from screening.records.services.errors import Refused
from screening.records.services.ledger import Ledger, Origin, author_of, ledger_of
from screening.records.services.people import as_moment, refuse_if_emergency_since
from screening.records.services.referrals import active_history, slip_for, slip_of
from screening.records.unseen import marks_of_the_visit

# Leaves room before the next appointment for the finding's corrections, a millisecond each.
AFTER_THE_VISIT = timedelta(milliseconds=200)


def signed_findings(history: History, referral_id: UUID) -> list[Fact]:
    """Oldest first. The last is the one that stands."""
    findings = history.about_referral(str(referral_id), "finding")
    return [history.by_id[fact["id"]] for fact in findings if fact.get("signed")]


def signed_versions(history: History, referral_id: UUID) -> list[str]:
    """Their ids. One that a reviewer overruled would stand again if only the others were undone."""
    signed = (fact for fact in history.live if fact.get("signed"))
    return [fact["id"] for fact in signed if fact["referral"] == str(referral_id)]


def appointment_after(history: History, referral_id: UUID) -> dict[str, Any] | None:
    """With its place and day as they now are."""
    visit = next(iter(signed_findings(history, referral_id)), None)
    for fact in reversed(history.live):
        if visit and fact["id"] == str(visit.pk):
            break  # An earlier one came with a finding that was undone, and this one has ended it.
        if fact.get("follows") == str(referral_id):
            return history.about_referral(fact["id"], "referred", "referral_changed")[-1]
    return None


def add_finding(
    ledger: Ledger, referral: Referral, assessment: Assessment, origin: Origin, **more: Any
) -> None:
    """A correction keeps the time of the visit, so that it ends no need and moves no day since."""
    person_id, pk = referral.person_id, str(referral.pk)
    earlier = signed_findings(ledger.history(person_id), referral.pk)
    data = {name: value for name, value in assessment.items() if not name.startswith("next_")}
    if earlier and data.items() <= earlier[-1].data.items():
        return
    if earlier:
        more |= marks_of_the_visit(earlier[0])
    is_sent_on = data["value"] == Finding.SPECIALIST
    if earlier and (is_sent_on or earlier[-1].data["value"] != Finding.SPECIALIST):
        # What a specialist found is dated when it was heard, which may be long after the visit.
        alike = (f for f in reversed(earlier) if is_sent_on and f.data["value"] == data["value"])
        corrected = next(alike, earlier[-1])
        at, day = corrected.happened_at + MILLISECOND, corrected.day
        origin = origin._replace(at=at, day=day, seen=origin.seen or ledger.now, is_backdated=True)
    # Being sent on settles nothing, so it would not overtake them by itself.
    for version in signed_versions(ledger.history(person_id), referral.pk) if is_sent_on else ():
        ledger.add("undone", person_id, Origin(origin.author), fact=version)
    more |= {"signed": True, "signed_on": str(ledger.today(person_id))}
    ledger.add("finding", person_id, origin, referral=pk, **data, **more)


def set_appointment(
    ledger: Ledger, referral: Referral, assessment: Assessment, actor: Account, given_at: datetime
) -> None:
    """It is a referral under the same code, so the worker follows it up and the old slip serves."""
    person_id, author = referral.person_id, author_of(actor)
    history = ledger.history(person_id)
    made = appointment_after(history, referral.pk)
    wanted = {"facility": assessment["next_at"], "due_on": assessment["next_on"]}
    if wanted.items() <= made.items() if made else not wanted["due_on"]:
        return
    if made and history.about_referral(made["referral"], "finding"):
        raise Refused(_("They have already been seen at that appointment."), "next_on")
    if made and not wanted["due_on"]:
        ledger.add("undone", person_id, Origin(author), fact=made["referral"])
    elif made:
        about = {"referral": made["referral"]}
        ledger.add("referral_changed", person_id, Origin(author), **about, **wanted)
    else:
        at = max(given_at, signed_findings(history, referral.pk)[-1].happened_at + AFTER_THE_VISIT)
        origin = Origin(author, at=at, day=ledger.today(person_id), is_backdated=True)
        about = {"code": referral.code, "reason": "", "follows": str(referral.pk)}
        ledger.add(
            "referred", person_id, origin, value="appointment", screening=None, **about, **wanted
        )


def check_appointment(ledger: Ledger, referral: Referral, assessment: Assessment) -> None:
    if day := assessment["next_on"]:
        made = appointment_after(ledger.history(referral.person_id), referral.pk) or {}
        is_kept = made.get("due_on") == day
        if not is_kept:
            active_history(ledger, referral.person_id)
        due_on = ledger.today(referral.person_id) if is_kept else date.fromisoformat(day)
        # The place is of the clinic's site, which they may have left since they were referred.
        slip_for(ledger, referral.person_id, None, due_on)


def add_return(
    ledger: Ledger, referral: Referral, facility: Facility, origin: Origin, **more: Any
) -> Referral:
    """For someone who comes again with their old slip, and no appointment."""
    slip: dict[str, Any] = {
        "facility": facility.pk,
        "due_on": str(origin.day or ledger.today(referral.person_id)),
    }
    slip |= {"screening": None, "code": referral.code, "reason": "", "returns": str(referral.pk)}
    fact = ledger.add("referred", referral.person_id, origin, **slip, **more)
    return Referral(id=fact.pk, person_id=referral.person_id, code=referral.code)


def sign_finding(
    *,
    referral: Referral,
    assessment: Assessment,
    facility: Facility,
    actor: Account,
    fact_id: UUID | None = None,
    seen: str | None = None,
    is_new_visit: bool = False,
) -> UUID:
    """Corrects the referral's finding, if it has one. Returns the id of the finding's referral."""
    with ledger_of(referral.person_id) as ledger:
        history = ledger.history(referral.person_id)
        slip_of(history, referral)
        if sent_before := history.by_id.get(str(fact_id)):
            if sent_before.author_id != actor.pk or history.is_undone(str(fact_id)):
                raise Refused(_("This page is out of date. Open it again."))
            # A second tap, or Back and a change.
            pk = sent_before.data.get("referral")
            referral = Referral.objects.filter(pk=pk).first() or referral
            fact_id, seen, is_new_visit = None, None, False
        if is_new_visit or not signed_findings(history, referral.pk):
            refuse_if_emergency_since(seen, history)
        is_blind = slips.is_blind(ledger.person(referral.person_id), history)
        present_slip(referral=referral, facility=facility)
        if is_new_visit:
            referral, seen = add_return(ledger, referral, facility, Origin(author_of(actor))), None
        check_appointment(ledger, referral, assessment)
        origin = Origin(author_of(actor), fact_id, seen=as_moment(seen))
        add_finding(ledger, referral, assessment, origin, blind=is_blind, facility=facility.pk)
        made = appointment_after(history, referral.pk)
        is_unseen = made and origin.seen and history.by_id[made["id"]].arrived_at > origin.seen
        # Leaving it blank does not cancel one that a colleague has given meanwhile.
        if assessment["next_on"] or not is_unseen:
            set_appointment(ledger, referral, assessment, actor, ledger.now)
    return referral.pk


def withdraw_finding(*, referral: Referral, actor: Account) -> None:
    """It was signed for the wrong person. Its versions stay in the history, undone."""
    with ledger_of(referral.person_id) as ledger:
        history = ledger.history(referral.person_id)
        ids = signed_versions(history, referral.pk)
        made = appointment_after(history, referral.pk)
        if made and not history.about_referral(made["referral"], "finding"):
            ids.append(made["referral"])
        if any(f["id"] == str(referral.pk) and "returns" in f for f in history.live):
            ids.append(str(referral.pk))
        for pk in ids:
            ledger.add("undone", referral.person_id, Origin(author_of(actor)), fact=pk)


def present_slip(*, referral: Referral, facility: Facility) -> None:
    """Even where they were sent, since the slip may yet be changed to another place."""
    if Referral.objects.filter(pk=referral.pk).exists():
        PresentedSlip.objects.get_or_create(referral=referral, facility=facility)
