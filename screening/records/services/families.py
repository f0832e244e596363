"""What a family does to its own record, beyond answering."""

from collections.abc import Mapping
from datetime import date, timedelta
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import translation
from django.utils.translation import gettext as _

from screening.instruments import CARE
from screening.records.families import is_taken_up
from screening.records.history import History, history_of
from screening.records.models import Account, Fact, Journey, Link, Person, Referral
from screening.records.models.facts import FAMILY
from screening.records.models.people import Finding
from screening.records.models.places import today_at
from screening.records.pathway.steps import Step
from screening.records.pathway.table import NEEDS
from screening.records.services import locks
from screening.records.services.erasure import erase
from screening.records.services.errors import Refused
from screening.records.services.ledger import THE_SYSTEM, Origin, author_of, ledger_of
from screening.records.services.mistakes import undo
from screening.records.services.people import as_data, change_details, locked
from screening.records.services.referrals import record_finding

# Of templates/family/contact.html. Those of the words that a worker reads out are under 100.
CONSENT_VERSION = 101
SECOND_TAP = timedelta(minutes=1)


def own_facts(history: History, kind: str) -> list[Fact]:
    """Those that the family made and that stand, the oldest first."""
    of_kind = (fact for fact in history.facts if fact.kind == kind and fact.role == FAMILY)
    return [fact for fact in of_kind if history.stands(fact)]


def details_given(history: History) -> dict[str, Any]:
    """As they gave them, and not as a worker has since changed them."""
    facts = own_facts(history, "details_changed")
    return {name: value for fact in facts for name, value in fact.data.items()}


def newly_given(person: Person, details: Mapping[str, Any]) -> dict[str, Any]:
    """Their form repeats what they gave before, which must not undo a worker's correction."""
    before = {"household": ""} | details_given(history_of(person))
    now = as_data(details, today_at(person.site))
    # The request itself says which number to call, and who agreed.
    repeated = {
        name for name in before.keys() - {"phone", "consent"} if before[name] == now.get(name)
    }
    if "stated_age" in repeated:
        repeated.add("age")
    return {name: value for name, value in details.items() if name not in repeated}


def has_a_care_step(history: History) -> bool:
    return any(step.step == "care_visit" for step in history.steps)


def awaits_contact(history: History) -> bool:
    return any(step.step == "call" for step in history.steps)


def ask_for_contact(*, person: Person, details: Mapping[str, Any]) -> None:
    with locked(person.pk) as person:
        if person.status != Person.Status.ACTIVE:
            raise Refused(_("Their record here is closed. Please contact whoever runs this site."))
        changes = {**newly_given(person, details), "consent_version": CONSENT_VERSION}
        change_details(person=person, changes=changes, actor=None)
        with ledger_of(person.pk) as ledger:
            # One that still stands may have been answered on a phone that has not synced.
            last = ledger.history(person.pk).facts[-1]
            if last.kind != "call_requested" or ledger.now - last.arrived_at > SECOND_TAP:
                ledger.add("call_requested", person.pk, Origin(author_of(None)))


def record_call(*, person: Person, actor: Account) -> None:
    with ledger_of(person.pk) as ledger:
        if awaits_contact(ledger.history(person.pk)):
            ledger.add("called", person.pk, Origin(author_of(actor)))


def withdraw_request(*, person: Person) -> None:
    with locked(person.pk) as person:
        if is_taken_up(person):
            raise Refused(_("A health worker already has your request. Tell them when they call."))
        history = history_of(person)
        details = own_facts(history, "details_changed")
        given = [fact for fact in details if fact.data.keys() & {"phone", "village", "consent"}]
        for fact in given + own_facts(history, "call_requested"):
            undo(fact=fact, actor=None)


def is_appointment_after(day: date, step: Step, history: History) -> bool:
    slips = history.about_referral(step.referral, "referred", "referral_changed")
    is_appointment = step.step == "chase" and slips[0].get("value") == "appointment"
    return is_appointment and slips[-1]["due_on"] > str(day)


def report_finding(*, person: Person, finding: str, day: date | None) -> None:
    """It answers their open referral, unless that is urgent: a worker must confirm that."""
    with locked(person.pk) as person:
        history, seen_on = history_of(person), day or today_at(person.site)
        # What they heard at one visit says nothing of the next.
        to_come = [step for step in history.steps if is_appointment_after(seen_on, step, history)]
        needs = [s for s in history.steps if s.step in NEEDS and not s.urgent and s not in to_come]
        is_known = finding == Finding.DEMENTIA and has_a_care_step(history) and not needs
        if is_known and is_taken_up(person):
            return  # It would do nothing but put off the worker's visit.
        chased = [step.referral for step in needs if step.referral]
        # So that a second tap, which finds the referral closed, is seen to be the same.
        again = [f for f in own_facts(history, "finding")[-1:] if f.data["value"] == finding]
        if again and not chased and seen_on == again[0].day:
            return
        sent_by_then = [pk for pk in chased if not day or history.by_id[pk].day <= day]
        referral = Referral.objects.filter(pk__in=sent_by_then[:1]).first()
        record_finding(
            person=person,
            referral=referral,
            finding=finding,
            day=day,
            actor=None,
            spares=[step.referral for step in to_come if step.referral],
        )


def take_back_finding(*, person: Person, fact_id: UUID | str) -> None:
    with locked(person.pk) as person:
        history = history_of(person)
        for fact in own_facts(history, "finding"):
            if str(fact.pk) == str(fact_id):
                undo(fact=fact, actor=None)
                if has_a_care_step(history) and is_taken_up(person):
                    question_end_of_care(person)


def question_end_of_care(person: Person) -> None:
    """A link alone must neither stop a worker's visits nor leave someone with no next step."""
    with ledger_of(person.pk) as ledger:
        history = ledger.history(person.pk)
        steps = {step.step for step in history.steps}
        checks = (history.by_id[check.first["id"]] for check in history.checks.values())
        was_visited = any(f.data["form"] == CARE.slug and f.role != FAMILY for f in checks)
        is_followed = steps & {"care_visit", *NEEDS} or ("repeat" in steps and not was_visited)
        if not is_followed:
            with translation.override(person.site.language if person.site else None):
                reason = _("The family took back the diagnosis that it had reported.")
            ledger.add("concern", person.pk, Origin(THE_SYSTEM), reason=reason)


@transaction.atomic
def end_journeys(*, people: QuerySet[Person]) -> None:
    """Erases them, unless the programme has taken them up: a link must not delete its visits."""
    held = locks.lock_people(list(people.values_list("pk", flat=True)))
    kept = [pk for pk, person in held.items() if is_taken_up(person)]
    Link.objects.filter(journey__person__in=kept).delete()
    Journey.objects.filter(person__in=kept).delete()
    erase(people=Person.objects.filter(pk__in=held.keys() - kept), actor=None)
