"""Whether the server expected a record from this phone, and what to hold for a reviewer."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any
from uuid import UUID

from screening.records.findings import is_signed_upon
from screening.records.models import Fact, Flag, Phone
from screening.records.models.phones import Holding
from screening.records.services.ledger import Ledger

# These only ever add to what is known of someone.
VISITS = ("screened", "referred", "concern", "not_seen", "told")
# A phone that has been switched off may be in anyone's hands.
NOT_FROM_INACTIVE = (
    *("registered", "details_changed", "left", "returned"),
    *("finding", "need_ended", "called", "undone"),
)


class Trust:
    def __init__(self, phone: Phone, ledger: Ledger, is_active: bool) -> None:
        self.worker_id, self.ledger, self.is_active = phone.worker_id, ledger, is_active
        # By this batch.
        self.registered: set[UUID] = set()

    def is_unknown(self, person_id: UUID) -> bool:
        if person_id not in self.ledger.people:
            return True
        was_named = any(fact.held == Fact.Held.PERSON for fact in self.ledger.facts_of(person_id))
        return was_named and self.ledger.history(person_id).is_unknown

    def is_hers(self, person_id: UUID) -> bool:
        person = self.ledger.person(person_id)
        return person.worker_id == self.worker_id or person.pk in self.registered

    @cached_property
    def on_her_phone(self) -> set[UUID]:
        """Until it is told that they are gone, it may hold people who are now another's."""
        held = Holding.objects.filter(worker=self.worker_id, person__in=self.ledger.people)
        return {self.ledger.person(pk).pk for pk in held.values_list("person", flat=True)}

    def first_of(self, person_id: UUID, screening: str) -> Fact | None:
        facts = self.ledger.facts_of(person_id) if person_id in self.ledger.people else []
        made = (f for f in facts if f.kind == "screened" and f.data["screening"] == screening)
        return min(made, key=lambda fact: fact.order, default=None)

    def reason_to_hold(self, record: Any) -> str:
        pk = record.person_id
        if self.is_unknown(pk):
            return "" if record.kind == "registered" else Fact.Held.PERSON
        if record.kind == "undone" and is_signed_upon(self.ledger.history(pk), str(record.fact)):
            return Fact.Held.CHANGE
        if self.is_hers(pk) or self.ledger.person(pk).pk in self.on_her_phone:
            return (
                "" if self.is_active or record.kind not in NOT_FROM_INACTIVE else Fact.Held.CHANGE
            )
        first = self.first_of(pk, str(getattr(record, "screening", None)))
        is_own_visit = record.kind in VISITS and (not first or first.author_id == self.worker_id)
        return Fact.Held.VISIT if is_own_visit else Fact.Held.CHANGE

    def doubts(self, fact: Fact) -> Iterator[str]:
        if fact.held in (Fact.Held.VISIT, Fact.Held.CHANGE):
            yield Flag.Kind.UNEXPECTED
        elif not fact.held and not self.is_hers(fact.person_id):
            yield Flag.Kind.REASSIGNED
        if not self.is_active:
            yield Flag.Kind.REVOKED
