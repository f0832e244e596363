"""
What a family's link may know of their record, beyond their own results.

Whoever holds the link may be the one who is harming them. So nothing here comes from a worker's
visit, from why a step stands or from the reason for a referral.
"""

from datetime import date, timedelta
from functools import cached_property
from typing import Any, NamedTuple
from uuid import UUID

from screening.instruments import CARE, MAIN
from screening.records import services
from screening.records.families import is_taken_up
from screening.records.history import history_of
from screening.records.models import Fact, Person
from screening.records.models.facts import FAMILY
from screening.records.models.people import Finding
from screening.records.models.places import today_at
from screening.records.pathway.standing import findings_of, is_final_finding
from screening.records.pathway.table import MONTHS_3, NEEDS
from screening.records.slips import awaited_slips
from screening.results.report import Slip

CHECK_IN, REPEAT = "care_visit", "repeat"


class Due(NamedTuple):
    step: str
    day: date
    has_come: bool

    @property
    def is_check_in(self) -> bool:
        return self.step == CHECK_IN

    @property
    def form(self) -> str:
        return (CARE if self.is_check_in else MAIN).slug


class Withdrawal(NamedTuple):
    """Of something that the link had shown. What it said is not repeated: it may be another's."""

    fact: Fact
    undo: Fact


def precedence(finding: Fact) -> tuple[bool, tuple[int, str]]:
    return bool(finding.data.get("signed")), finding.order


class Standing:
    def __init__(self, person: Person) -> None:
        self.person, self.history = person, history_of(person)

    @cached_property
    def findings(self) -> list[Fact]:
        """Those that stand, the oldest first."""
        finals = findings_of(self.history.live)
        return [
            self.history.by_id[fact["id"]]
            for fact in self.history.live
            if fact["kind"] == "finding" and finals.get(fact["referral"], fact) is fact
        ]

    @cached_property
    def finding(self) -> Fact | None:
        """The latest. A later word on something else does not take dementia away."""
        dementia = [fact for fact in self.findings if fact.data["value"] == Finding.DEMENTIA]
        return next(reversed(dementia or self.findings), None)

    @property
    def later_finding(self) -> Fact | None:
        return None if self.findings[-1:] == [self.finding] else next(reversed(self.findings), None)

    @property
    def changed_findings(self) -> list[Fact]:
        """Those that took the place of one that said otherwise, of the same referral."""
        finals = [fact for fact in self.history.facts if is_final_finding(fact.flat)]
        return [
            finding
            for finding in self.findings
            if any(
                earlier.data["referral"] == finding.data["referral"]
                and earlier.data["value"] != finding.data["value"]
                and earlier.arrived_at < finding.arrived_at
                for earlier in finals
            )
        ]

    def last_withdrawal(self, facts: list[Fact], standing: list[Fact]) -> Withdrawal | None:
        """By anyone but the family, and only until another of its kind has come."""
        by_id = {str(fact.pk): fact for fact in facts}
        withdrawals = [
            Withdrawal(by_id[undo.data["fact"]], undo)
            for undo in self.history.facts
            if undo.kind == "undone" and undo.data["fact"] in by_id and undo.role != FAMILY
            if self.history.stands(undo)
            and not any(fact.arrived_at > undo.arrived_at for fact in standing)
        ]
        return max(withdrawals, key=lambda each: each.fact.order, default=None)

    @cached_property
    def withdrawn_finding(self) -> Withdrawal | None:
        """Not one whose place a correction or a signed finding has taken."""
        shown = [
            fact
            for fact in self.history.facts
            if fact.kind == "finding"
            and not any(
                other.data["referral"] == fact.data["referral"]
                and precedence(other) > precedence(fact)
                for other in self.findings
            )
        ]
        return self.last_withdrawal(shown, self.findings)

    @cached_property
    def withdrawn_check(self) -> Withdrawal | None:
        firsts = (self.history.by_id[check.first["id"]] for check in self.history.checks.values())
        own = [fact for fact in firsts if fact.role == FAMILY]
        return self.last_withdrawal(own, list(filter(self.history.stands, own)))

    @property
    def is_in_care(self) -> bool:
        return bool(self.finding and self.finding.data["value"] == Finding.DEMENTIA)

    @property
    def own_word(self) -> Fact | None:
        """The one that they can take back."""
        return next((fact for fact in self.findings[-1:] if fact.role == FAMILY), None)

    def shows_check_in(self, screening: UUID | str) -> bool:
        """Once a diagnosis is withdrawn, only for as long as it sends them to the clinic."""
        needs = {step.screening for step in self.history.steps if step.step in NEEDS}
        return self.is_in_care or str(screening) in needs

    @property
    def finding_leads(self) -> bool:
        """Only over answers that are older, so that it never soothes away a new result."""
        return bool(self.findings) and all(
            fact.order < self.findings[-1].order
            for fact in services.own_facts(self.history, "screened")
            if fact.data["form"] != CARE.slug or self.shows_check_in(fact.data["screening"])
        )

    @property
    def own_check_ins(self) -> list[date]:
        """The days of those that left a worker's visit due."""
        checks = (check.first for check in self.history.checks.values() if check.is_counted)
        own = (fact for fact in checks if fact["form"] == CARE.slug and fact.get("unconfirmed"))
        return [date.fromisoformat(fact["on"]) for fact in own]

    @property
    def due(self) -> Due | None:
        for step in self.history.steps:
            if step.step in (CHECK_IN, REPEAT):
                day = date.fromisoformat(step.due)
                if step.step == CHECK_IN:
                    day = max([day, *(made + timedelta(MONTHS_3) for made in self.own_check_ins)])
                return Due(step.step, day, day <= today_at(self.person.site))
        return None

    @cached_property
    def slips(self) -> list[Slip]:
        return awaited_slips(self.person, self.history)

    @property
    def can_ask_for_contact(self) -> bool:
        return self.person.site_id is not None and self.person.status == Person.Status.ACTIVE

    @property
    def details_given(self) -> dict[str, Any]:
        return services.details_given(self.history)

    @property
    def awaits_contact(self) -> bool:
        return services.awaits_contact(self.history)

    @cached_property
    def is_taken_up(self) -> bool:
        return is_taken_up(self.person)
