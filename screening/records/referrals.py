"""Closing referrals, the same from a phone and from the console."""

from datetime import date

from django.db import transaction

from screening.records import audit
from screening.records.actions import Action
from screening.records.models import Account, Person, Referral
from screening.records.people import mark_changed

LEFT = (Person.Status.MOVED, Person.Status.DIED)


@transaction.atomic
def record_leaving(*, person: Person, status: str, day: date, actor: Account | None) -> None:
    """Someone who moved or died leaves every list, and their open referrals say why."""
    waiting = Referral.objects.filter(screening__person=person, state=Referral.State.OPEN)
    waiting.update(state=status, closed_on=day)
    person.status = status
    person.save(update_fields=["status"])
    mark_changed(Person.objects.filter(pk=person.pk))
    audit.log(actor, Action.LEAVE, person)


@transaction.atomic
def record_outcome(
    *, referral: Referral, state: str, diagnosis: str, day: date, actor: Account | None
) -> None:
    """A diagnosis is kept until another replaces it, or the referral is declined or reopened."""
    keeps_diagnosis = state not in (Referral.State.OPEN, Referral.State.DECLINED)
    referral.diagnosis = (diagnosis or referral.diagnosis) if keeps_diagnosis else ""
    # Whoever has seen the doctor stays counted as attended, whatever became of them.
    if not (state in LEFT and referral.state == Referral.State.ATTENDED):
        referral.state = state
        referral.closed_on = None if state == Referral.State.OPEN else day
    referral.save(update_fields=["state", "diagnosis", "closed_on"])
    person = referral.screening.person
    if state in LEFT:
        record_leaving(person=person, status=state, day=day, actor=actor)
    mark_changed(Person.objects.filter(pk=person.pk))
    audit.log(actor, Action.OUTCOME, audit.About(person.pk, referral.pk))
