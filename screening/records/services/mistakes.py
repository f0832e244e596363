"""Undoing, merging, and settling what the server could not settle by itself."""

from uuid import UUID

from django.utils.translation import gettext as _

from screening.records.history import History, may_undo
from screening.records.models import Account, Fact, Person, Screening
from screening.records.models.facts import FAMILY, is_staff
from screening.records.pathway.standing import Check
from screening.records.services.errors import CHANGED_SINCE, Gone, Refused
from screening.records.services.ledger import Author, Ledger, Origin, author_of, ledger_of
from screening.records.services.screenings import check_of
from screening.records.unseen import SIGNS_OF_A_PERSON, is_emergency


def retraction_of(fact: Fact, history: History) -> dict[str, str]:
    """Marks the undo of a check whose result a worker gave, so that she is asked to unsay it."""
    check = history.checks[fact.data["screening"]] if fact.kind == "screened" else None
    was_told = fact.data.get("told") and fact.role != FAMILY
    is_retracted = was_told and check and check.first["id"] == str(fact.pk)
    return {"retracts": fact.data["screening"]} if is_retracted else {}


def add_undo(
    ledger: Ledger, person_id: UUID, fact_id: str, actor: Account | None, is_move: bool = False
) -> None:
    """A check that is moved takes along what was told: this family never heard it."""
    history, author = ledger.history(person_id), author_of(actor)
    if (fact := history.by_id.get(fact_id)) is None:
        raise Gone
    if not may_undo(author.account_id, is_staff(author.role), fact):
        raise Refused(_("Only whoever made this entry, or a reviewer, can undo it."))
    undone = history.by_id.get(fact.data["fact"]) if fact.kind == "undone" else None
    if undone and undone.kind == "merged":
        raise Refused(_("To join these records once more, merge them again."))
    if not history.is_undone(fact_id):
        more = {} if is_move else retraction_of(fact, history)
        ledger.add("undone", person_id, Origin(author), fact=fact_id, **more)


def undo(*, fact: Fact, actor: Account | None) -> None:
    with ledger_of(fact.person_id, alone=fact.kind == "merged") as ledger:
        add_undo(ledger, fact.person_id, str(fact.pk), actor)


def undo_again(*, fact: Fact) -> bool:
    """After a restore that has lost its undo. False if the backup had that too."""
    with ledger_of(fact.person_id) as ledger:
        pk, facts = str(fact.pk), ledger.facts_of(fact.person_id)
        if any(each.kind == "undone" and each.data["fact"] == pk for each in facts):
            return False
        ledger.add("undone", fact.person_id, Origin(Author(None, fact.role)), fact=pk)
    return True


def strikings_off(history: History, record: UUID) -> list[Fact]:
    """The undos by staff that keep them off every list, or would if that record were parted."""
    is_off = history.status == Person.Status.MISTAKE
    facts = [fact for fact in history.facts if is_off or fact.person_id == record]
    registrations = {str(fact.pk) for fact in facts if fact.kind == "registered"}
    if not all(map(history.is_undone, registrations)):
        return []
    undos = (fact for fact in facts if fact.kind == "undone" and fact.is_by_staff)
    return [undo for undo in undos if undo.data["fact"] in registrations and history.stands(undo)]


def withdrawals(history: History, check: Check) -> list[Fact]:
    undos = (fact for fact in history.facts if fact.kind == "undone" and history.stands(fact))
    return [undo for undo in undos if undo.data["fact"] == check.first["id"]]


def restore_the_visited(ledger: Ledger) -> None:
    """
    Staff undid their registration, or its import, not knowing of a visit still on a phone; or a
    check, not knowing that it was being corrected to an emergency.
    """
    for visit in list(ledger.added):
        is_a_visit = visit.kind in SIGNS_OF_A_PERSON and visit.held != Fact.Held.CHANGE
        if is_a_visit and any(f.kind == "undone" for f in ledger.facts_of(visit.person_id)):
            history = ledger.history(visit.person_id)
            undos = strikings_off(history, visit.person_id)
            if is_emergency(visit):
                undos += withdrawals(history, history.checks[visit.data["screening"]])
            for undo in undos:
                if undo.is_by_staff and (not visit.seen or visit.seen < undo.arrived_at):
                    origin = Origin(Author(None, undo.role))
                    ledger.add("undone", visit.person_id, origin, fact=str(undo.pk))


def withdraw(*, screening: Screening, actor: Account | None) -> None:
    """It stays, marked as made by mistake, and counts for nothing."""
    with ledger_of(screening.person_id) as ledger:
        add_undo(ledger, screening.person_id, check_of(ledger, screening).first["id"], actor)


def reinstate(*, screening: Screening, actor: Account | None) -> None:
    with ledger_of(screening.person_id) as ledger:
        for undo in withdrawals(ledger.history(screening.person_id), check_of(ledger, screening)):
            add_undo(ledger, screening.person_id, str(undo.pk), actor)


def check_mergeable(kept: Person, other: Person) -> None:
    if kept.pk == other.pk:
        raise Refused(_("That is the same record."))
    if kept.merged_into_id or other.merged_into_id:
        raise Refused(_("One of these records has already been merged."))
    # The site of someone whom the server does not know is a guess.
    if kept.site_id != other.site_id and not other.is_held:
        raise Refused(_("These records belong to different sites."))
    # A family's link would then read, and delete, a worker's records.
    if hasattr(kept, "journey") or hasattr(other, "journey"):
        raise Refused(_("A family's own record stays theirs, and cannot be merged."))


def merge(*, kept: Person, other: Person, actor: Account) -> None:
    """`other` stays as a pointer, for visits still on a phone, and so that this can be undone."""
    with ledger_of(kept.pk, other.pk, alone=True) as ledger:
        if ledger.missing:
            raise Gone
        kept, other = ledger.people[kept.pk], ledger.people[other.pk]
        if other.merged_into_id != kept.pk:
            check_mergeable(kept, other)
            ledger.add("merged", kept.pk, Origin(author_of(actor)), other=str(other.pk))


def keep_apart(*, first: Person, second: Person, actor: Account) -> None:
    """They are two people, and are no longer shown as likely duplicates."""
    low, high = sorted([first.pk, second.pk])
    with ledger_of(low, high) as ledger:
        if ledger.person(low) == ledger.person(high):
            raise Refused(_("That is the same record."))
        live = ledger.history(low).live
        if not any(fact["kind"] == "kept_apart" and fact["other"] == str(high) for fact in live):
            ledger.add("kept_apart", low, Origin(author_of(actor)), other=str(high))


def choose(*, person: Person, about: str, fact_id: UUID | str, actor: Account) -> None:
    """Settles a conflict. If it is already settled that way, nothing happens."""
    with ledger_of(person.pk) as ledger:
        history = ledger.history(person.pk)
        choice = {"about": about, "fact": str(fact_id)}
        for conflict in history.conflicts:
            versions = (str(fact.pk) for fact in (conflict.standing, *conflict.others))
            if conflict.about == about and str(fact_id) in versions:
                ledger.add("chosen", person.pk, Origin(author_of(actor)), **choice)
                return
        if not any(choice.items() <= fact.items() for fact in history.live):
            raise Refused(CHANGED_SINCE)


def accept(*, fact: Fact, actor: Account) -> None:
    """Lets a held fact count. Someone whom the server did not know is accepted whole."""
    with ledger_of(fact.person_id) as ledger:
        for held in ledger.history(fact.person_id).held:
            if held == fact or held.held == fact.held == Fact.Held.PERSON:
                ledger.add("accepted", held.person_id, Origin(author_of(actor)), fact=str(held.pk))
