"""All of one person's facts, those of merged records too, and what stands of them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from uuid import UUID

from django.utils.functional import cached_property

from screening.records import bulk
from screening.records.conflicts import DETAIL_KINDS, DETAILS, Conflict, by_subject, settle
from screening.records.models import Fact, Person
from screening.records.models.facts import FAMILY
from screening.records.pathway import standing
from screening.records.pathway.steps import Step, Walk, open_steps
from screening.records.unseen import (
    EMERGENCIES,
    SIGNS_OF_A_PERSON,
    missed,
    missed_a_visit,
    unseen_news,
)

FactsByRecord = Mapping[UUID, list[Fact]]


def undone_by_staff(facts: list[Fact]) -> Callable[[str], bool]:
    return standing.undone_among([fact.flat for fact in facts if fact.is_by_staff])


def merges_among(facts: list[Fact]) -> dict[UUID, Fact]:
    """Of one record's facts: each record that is merged into it, and the fact that says so."""
    merges = [fact for fact in facts if fact.kind == "merged"]
    if not merges:
        return {}
    is_undone = undone_by_staff(facts)
    return {UUID(fact.data["other"]): fact for fact in merges if not is_undone(fact.flat["id"])}


def load_facts(person_ids: Collection[UUID]) -> dict[UUID, list[Fact]]:
    """Theirs, and those of every record that is merged into one of them."""
    loaded: dict[UUID, list[Fact]] = {}
    while person_ids:
        found: dict[UUID, list[Fact]] = {pk: [] for pk in person_ids}
        for fact in bulk.select(Fact, "person_id", person_ids):
            found[fact.person_id].append(fact)
        loaded |= found
        person_ids = {pk for facts in found.values() for pk in merges_among(facts)} - set(loaded)
    return loaded


class History:
    def __init__(self, person_id: UUID, by_record: FactsByRecord) -> None:
        self.person_id = person_id
        # Each record, with the fact that merged it in.
        self.records: dict[UUID, Fact | None] = {person_id: None}
        for record in (pending := [person_id]):
            merged = merges_among(by_record[record])
            pending += merged
            self.records |= merged
        facts = (fact for record in self.records for fact in by_record[record])
        self.facts = sorted(facts, key=lambda fact: fact.order)
        self.set_aside: set[str] = set()
        self.accepted: set[str] = set()
        if any(fact.held or fact.kind == "undone" for fact in self.facts):
            self.set_aside_unallowed()
            self.keep_the_visited()
        self.is_undone = standing.undone_among(self.flattened())
        self.conflicts: list[Conflict] = []
        self.details = self.settled()
        if len(self.records) > 1:
            self.join_records()
        self.read_facts()
        if self.status == Person.Status.MOVED and (moves := self.moves_blind_to_an_emergency()):
            self.set_aside |= moves
            self.read_facts()

    def read_facts(self) -> None:
        self.flat = self.flattened()
        if unseen := unseen_news(self.facts, self.records):
            self.flat = [
                fact | {"unseen": unseen[fact["id"]]} if fact["id"] in unseen else fact
                for fact in self.flat
            ]
        self.live = standing.standing(self.flat)
        self.status = standing.status_of(self.flat, self.live)
        self.checks = standing.checks_of(self.flat, self.live)

    def moves_blind_to_an_emergency(self) -> set[str]:
        """They wait while it stands, and lapse if the person is then seen here."""
        urgent = {step.screening for step in open_steps(self.live, self.checks) if step.urgent}
        emergencies = [
            (pk in urgent, self.by_id[check.version["id"]])
            for pk, check in self.checks.items()
            if check.version["value"] in EMERGENCIES and not check.is_withdrawn
        ]
        standing_facts = list(filter(self.stands, self.facts))
        visits = [f for f in standing_facts if f.kind in SIGNS_OF_A_PERSON and f.role != FAMILY]
        return {
            move.flat["id"]
            for move in standing_facts
            if move.kind == "left" and move.data["value"] == Person.Status.MOVED
            for is_open, emergency in emergencies
            if missed(move, emergency, self.records)
            and (is_open or any(each.order > max(move.order, emergency.order) for each in visits))
        }

    def flattened(self) -> list[standing.FlatFact]:
        aside = self.set_aside
        return [
            fact.flat | {"set_aside": True} if fact.flat["id"] in aside else fact.flat
            for fact in self.facts
        ]

    def stands(self, fact: Fact) -> bool:
        return fact.flat["id"] not in self.set_aside and not self.is_undone(fact.flat["id"])

    @cached_property
    def by_id(self) -> dict[str, Fact]:
        return {fact.flat["id"]: fact for fact in self.facts}

    def set_aside_unallowed(self) -> None:
        """Held changes that no reviewer has accepted, and undos of what was not theirs to undo."""
        is_undone = undone_by_staff(self.facts)
        self.accepted = {
            fact.data["fact"]
            for fact in self.facts
            if fact.kind == "accepted" and not is_undone(fact.flat["id"])
        }
        for fact in self.facts:
            is_waiting = fact.held == Fact.Held.CHANGE and fact.flat["id"] not in self.accepted
            undone = self.by_id.get(fact.data["fact"]) if fact.kind == "undone" else None
            if is_waiting or (undone and not may_undo(fact.author_id, fact.is_by_staff, undone)):
                self.set_aside.add(fact.flat["id"])

    def keep_the_visited(self) -> None:
        """Undoing a registration on one phone must not take along a visit made on another."""
        counted = [fact for fact in self.facts if fact.flat["id"] not in self.set_aside]
        for undo in counted:
            undone = self.by_id.get(undo.data["fact"]) if undo.kind == "undone" else None
            is_striking_off = undo.phone_id and undone and undone.kind == "registered"
            is_accepted = undo.flat["id"] in self.accepted
            if is_striking_off and not is_accepted and missed_a_visit(undo, counted):
                self.set_aside.add(undo.flat["id"])

    def speaks_for_them(self, fact: Fact) -> bool:
        """A merged record's details give way, but for a change that its merger had not seen."""
        merge = self.records[fact.person_id]
        if merge is None or fact.kind not in DETAIL_KINDS:
            return True
        return fact.kind == "details_changed" and fact.arrived_at > merge.arrived_at

    def settled(self) -> dict[str, Fact]:
        """The fact that gives each detail. Notes conflicts, and sets aside the losing versions."""
        details = {}
        # Someone registered by mistake keeps their name and place, so that this can be undone.
        counted = (fact for fact in self.facts if fact.kind == "registered" or self.stands(fact))
        for about, facts in by_subject(filter(self.speaks_for_them, counted)).items():
            winner, rivals = settle(about, facts)
            if winner is None:
                continue
            if rivals and about != "site":
                self.conflicts.append(Conflict(about, winner, rivals))
            if about in DETAILS:
                details[about] = winner
            elif len(facts) > 1:
                later = (f for f in facts if f.kind != "chosen" and f.order > winner.order)
                self.set_aside.update(fact.flat["id"] for fact in later)
        return details

    def join_records(self) -> None:
        by_record = defaultdict(list)
        for fact in filter(self.stands, self.facts):
            by_record[fact.person_id].append(fact)
        for record, merge in list(self.records.items())[1:]:
            for about, facts in by_subject(by_record[record]).items():
                winner = settle(about, facts)[0] if about in DETAILS else None
                own = self.details.get(about)
                was_cleared_since = own and merge and own.order > merge.order
                if winner and self.is_blank(about) and not was_cleared_since:
                    self.details[about] = winner
            # A merge ends no need: they have left only if both records had said so.
            earlier = [
                [f.flat for f in by_record[each] if merge and f.order < merge.order]
                for each in (record, merge.person_id if merge else record)
            ]
            if "active" in (standing.status_of([], each) for each in earlier):
                left = (fact for each in earlier for fact in each if fact["kind"] == "left")
                self.set_aside.update(fact["id"] for fact in left)

    def is_blank(self, detail: str) -> bool:
        data = self.details[detail].data if detail in self.details else {}
        return all(data.get(field) in (None, "") for field in DETAILS[detail])

    @cached_property
    def open_steps(self) -> list[Step]:
        return open_steps(self.live, self.checks)

    @cached_property
    def invitations(self) -> set[str]:
        """The referrals by which they accepted an invitation to the accuracy sample."""
        was_drawn = any(fact["kind"] == "drawn" for fact in self.live)
        return Walk(self.live, self.checks).invitations if was_drawn else set()

    @property
    def steps(self) -> list[Step]:
        return self.open_steps if self.status == "active" else []

    @property
    def was_registered(self) -> bool:
        return any(fact.kind == "registered" for fact in self.facts)

    @property
    def is_unknown(self) -> bool:
        """A phone has named them, and no one has registered them."""
        return not self.was_registered and any(f.held == Fact.Held.PERSON for f in self.facts)

    @cached_property
    def held(self) -> list[Fact]:
        """What still waits for a reviewer."""
        return [
            fact
            for fact in self.facts
            if fact.held
            and fact.flat["id"] not in self.accepted
            and not self.is_undone(fact.flat["id"])
            and not self.has_been_placed(fact)
        ]

    def has_been_placed(self, fact: Fact) -> bool:
        if fact.held == Fact.Held.PERSON:
            return not self.is_unknown
        if fact.held != Fact.Held.PLACE:
            return False
        if "referral" in fact.data:
            slips = self.about_referral(fact.data["referral"], "referred", "referral_changed")
            return not slips or slips[-1]["facility"] is not None
        return not self.is_blank("village") and self.details["village"].order > fact.order

    def about_referral(self, referral: str | None, *kinds: str) -> list[standing.FlatFact]:
        return [
            fact
            for fact in self.live
            if fact["kind"] in kinds and fact["referral"] == referral and "set_aside" not in fact
        ]


def may_undo(account_id: int | None, is_staff: bool, fact: Fact) -> bool:
    return is_staff or (fact.author_id == account_id and not fact.is_by_staff)


def histories_of(person_ids: Iterable[UUID]) -> dict[UUID, History]:
    by_record = load_facts(ids := list(person_ids))
    return {pk: History(pk, by_record) for pk in ids}


def history_of(person: Person) -> History:
    pk = person.merged_into_id or person.pk
    return histories_of([pk])[pk]
