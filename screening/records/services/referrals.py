"""Sending someone to a doctor, and what came of it."""

import secrets
from collections.abc import Iterable, Sequence
from datetime import date, time, timedelta
from typing import Any
from uuid import UUID

from django.db import transaction
from django.utils.translation import gettext as _

from screening.records.families import is_unreachable, marks_of_own_word
from screening.records.history import History, history_of
from screening.records.models import Account, Facility, Person, Referral, Screening
from screening.records.models.facts import MILLISECOND
from screening.records.models.people import Finding
from screening.records.models.places import today_at
from screening.records.pathway import table
from screening.records.pathway.standing import findings_of
from screening.records.pathway.steps import Step, referral_days
from screening.records.services.errors import Gone, Refused
from screening.records.services.ledger import Ledger, Origin, author_of, ledger_of
from screening.records.services.people import refuse_if_emergency_since


def new_code() -> str:
    return "".join(secrets.choice(table.CODE_SIGNS) for _sign in range(table.CODE_LENGTH))


def due_day(steps: Iterable[Step], today: date) -> date:
    return today + timedelta(referral_days(steps))


def usual_due_day(person: Person) -> date:
    return due_day(history_of(person).steps, today_at(person.site))


def active_history(ledger: Ledger, person_id: UUID) -> History:
    if (history := ledger.history(person_id)).status == Person.Status.MISTAKE:
        raise Refused(_("They were registered by mistake. If that is wrong, undo it first."))
    if history.status != Person.Status.ACTIVE:
        raise Refused(_("They have moved away or died. If that is wrong, undo it first."))
    return history


def slip_for(
    ledger: Ledger, person_id: UUID, facility: Facility | None, day: date
) -> dict[str, Any]:
    today = ledger.today(person_id)
    if not today <= day <= today + timedelta(table.FURTHEST_DAYS):
        raise Refused(_("Choose today, or a day within the next year."), "due_on")
    if facility and facility.site_id != ledger.person(person_id).site_id:
        raise Refused(_("Choose a facility of their site."), "facility")
    return {"facility": facility.pk if facility else None, "due_on": str(day)}


def require_reason(reason: str) -> str:
    if not reason.strip():
        raise Refused(_("Give your reason."), "reason")
    return reason.strip()


@transaction.atomic
def refer(
    *,
    person: Person,
    screening: Screening | None = None,
    facility: Facility | None,
    due_on: date | None = None,
    reason: str = "",
    actor: Account,
) -> Referral:
    with ledger_of(person.pk) as ledger:
        history = active_history(ledger, person.pk)
        if is_unreachable(ledger.person(person.pk)):
            raise Refused(_("This family cannot be reached."))
        screening_id = str(screening.pk) if screening else None
        if screening_id and screening_id not in history.checks:
            raise Gone
        chased = {step.referral for step in history.steps if step.step == "chase"}
        is_unanswered = any(step.step in table.NOT_REFERRED for step in history.steps)
        for made in Referral.objects.filter(pk__in=chased, screening=screening, facility=facility):
            if not is_unanswered and due_on in (None, made.due_on):
                return made
        if not any(step.step in (*table.NEEDS, "invite") for step in history.steps):
            require_reason(reason)
        due_on = due_on or due_day(history.steps, ledger.today(person.pk))
        data = slip_for(ledger, person.pk, facility, due_on)
        data |= {"screening": screening_id, "code": new_code(), "reason": reason.strip()}
        fact = ledger.add("referred", history.person_id, Origin(author_of(actor)), **data)
    return Referral.objects.get(pk=fact.pk)


def slip_of(history: History, referral: Referral) -> dict[str, Any]:
    slips = history.about_referral(str(referral.pk), "referred", "referral_changed")
    if not slips or slips[0]["kind"] != "referred":
        raise Gone
    return slips[-1]


def change_referral(
    *, referral: Referral, facility: Facility | None, due_on: date, actor: Account
) -> None:
    with ledger_of(referral.person_id) as ledger:
        old = slip_of(active_history(ledger, referral.person_id), referral)
        # The place alone may change, even when the day has passed.
        day = ledger.today(referral.person_id) if str(due_on) == old["due_on"] else due_on
        slip = slip_for(ledger, referral.person_id, facility, day) | {"due_on": str(due_on)}
        if not slip.items() <= old.items():
            origin = Origin(author_of(actor))
            ledger.add(
                "referral_changed", referral.person_id, origin, referral=str(referral.pk), **slip
            )


def happened_on(
    ledger: Ledger, person_id: UUID, referral: str | None, day: date | None, actor: Account | None
) -> Origin:
    """News of an earlier day goes at that day's start, but after all else of its referral."""
    today, history = ledger.today(person_id), ledger.history(person_id)
    if day and day > today:
        raise Refused(_("That day is still to come."), "day")
    if day is None or day == today:
        return Origin(author_of(actor))
    if referral and day < history.by_id[referral].day:
        raise Refused(_("That is before they were referred."), "day")
    own = (f for f in history.facts if referral and f.data.get("referral") == referral)
    start = ledger.moment_of(day, time.min, person_id)
    at = max([start, *(fact.happened_at + MILLISECOND for fact in own)])
    return Origin(author_of(actor), at=at, day=day, seen=ledger.now, is_backdated=True)


def record_outcome(
    *, referral: Referral, outcome: str, actor: Account | None, day: date | None = None
) -> None:
    person_id, pk = referral.person_id, str(referral.pk)
    with ledger_of(person_id) as ledger:
        history = ledger.history(person_id)
        slip_of(history, referral)
        origin = happened_on(ledger, person_id, pk, day, actor)
        facts = history.about_referral(pk, "followed_up", "finding", "referral_changed")
        if findings_of(facts):
            if outcome == Referral.Outcome.ATTENDED:
                return
            raise Refused(_("A doctor's finding is recorded. If that is wrong, undo it first."))
        again = {"value": outcome, "on": str(day or ledger.today(person_id))}
        if not (facts and again.items() <= facts[-1].items()):
            ledger.add(
                "followed_up", person_id, origin, referral=pk, value=Referral.Outcome(outcome).value
            )


def record_finding(
    *,
    person: Person,
    referral: Referral | None = None,
    finding: str,
    signed: bool = False,
    note: str = "",
    actor: Account | None,
    day: date | None = None,
    seen: str | None = None,
    spares: Sequence[str] = (),
) -> None:
    """`spares` are the referrals that it must leave open."""
    pk = str(referral.pk) if referral else None
    with ledger_of(person.pk) as ledger:
        history = ledger.history(person.pk)
        refuse_if_emergency_since(seen, history)
        if referral:
            slip_of(history, referral)
        origin = happened_on(ledger, person.pk, pk, day, actor)
        data = {"referral": pk, "value": Finding(finding).value, "signed": signed, "note": note}
        earlier = history.about_referral(pk, "finding")
        if any(fact.get("signed") for fact in findings_of(earlier).values()) and not signed:
            raise Refused(_("A clinician has signed a finding, and that one stands."))
        again = data if referral else data | {"on": str(day or ledger.today(person.pk))}
        if not (earlier and again.items() <= earlier[-1].items()):
            marks: dict[str, Any] = {} if actor else marks_of_own_word(person)
            marks |= {"spares": list(spares)} if spares else {}
            ledger.add("finding", history.person_id, origin, **data, **marks)


def raise_concern(*, person: Person, reason: str, actor: Account) -> None:
    """Whatever their check said, they should see a doctor."""
    with ledger_of(person.pk) as ledger:
        history, reason = active_history(ledger, person.pk), require_reason(reason)
        raised = (history.by_id[step.fact] for step in history.steps if step.why == "concern")
        if not any(fact.data["reason"] == reason for fact in raised):
            ledger.add("concern", history.person_id, Origin(author_of(actor)), reason=reason)


def decline_invitation(*, person: Person, actor: Account) -> None:
    with ledger_of(person.pk) as ledger:
        history = ledger.history(person.pk)
        if any(step.step == "invite" for step in history.steps):
            ledger.add("invitation_declined", history.person_id, Origin(author_of(actor)))


def end_need(
    *, person: Person, reason: str, actor: Account, facts: Iterable[str] | None = None
) -> None:
    """`facts` are those of the steps that she had before her. A need that is newer stays."""
    with ledger_of(person.pk) as ledger:
        history, reason = ledger.history(person.pk), require_reason(reason)
        needs = {step.fact for step in history.steps if step.step in table.NEEDS}
        if ended := sorted(needs if facts is None else needs.intersection(facts)):
            origin = Origin(author_of(actor))
            ledger.add("need_ended", history.person_id, origin, reason=reason, facts=ended)
