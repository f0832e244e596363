"""Keeping a person's age, sex and schooling the same as on their screenings."""

from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from questionnaires.validation import Checked, check
from screening.instruments.assess import assess
from screening.records.model_versions import active_model
from screening.records.models import Account, Person, Screening
from screening.records.services.errors import CHANGED_SINCE, Refused
from screening.records.services.ledger import Ledger, Origin, author_of, ledger_of
from screening.records.services.mistakes import add_undo
from screening.records.services.people import as_data
from screening.records.services.screenings import add_screening, check_of, correct

# A stated age is true only to within a year.
YEARS_APART = 1


def mismatches(screening: Screening, person: Person | None = None) -> dict[str, tuple[Any, Any]]:
    """For each that differs: the person's value, and the screening's."""
    person, answers = person or screening.person, screening.answers
    if screening.source == Screening.Source.FAMILY:
        return {}
    known: dict[str, Any] = {"age": person.age_on(screening.taken_on), "sex": person.sex or None}
    known["education_years"] = person.education_years
    if person.stated_age_on and person.stated_age is not None:
        years_later = (person.stated_age_on - screening.taken_on).days // 365
        known["age"] = person.stated_age - years_later if years_later > 0 else known["age"]
    pairs = {name: (value, answers.get(name)) for name, value in known.items()}
    return {
        name: (own, given)
        for name, (own, given) in pairs.items()
        if own is not None and given is not None and not agree(name, own, given)
    }


def agree(name: str, own: Any, given: Any) -> bool:
    return abs(own - given) <= YEARS_APART if name == "age" else own == given


def answers_for(screening: Screening, person: Person) -> Checked:
    """Its answers, with that person's details."""
    revision = screening.latest()
    theirs = {name: own for name, (own, _given) in mismatches(screening, person).items()}
    checked = check(screening.form, revision.answers | theirs, revision.form_version)
    if checked.errors and not checked.answers["urgent_signs"]:
        raise Refused(" ".join(checked.errors.values()))
    return checked


def copy_to_screening(*, screening: Screening, actor: Account) -> Screening:
    checked, revision = answers_for(screening, screening.person), screening.revision_number
    return correct(screening=screening, checked=checked, revision=revision, actor=actor)


def copy_to_person(*, screening: Screening, actor: Account) -> None:
    with ledger_of(screening.person_id) as ledger:
        person = ledger.person(screening.person_id)
        given = {name: pair[1] for name, pair in mismatches(screening, person).items()}
        if "age" in given:
            given["age"] = int(given["age"])
        if given:
            data = as_data(given, screening.taken_on)
            ledger.add("details_changed", person.pk, Origin(author_of(actor)), **data)


def undo_referrals(ledger: Ledger, screening: Screening, actor: Account) -> None:
    """They were made for whoever was really checked, and so was anything that a doctor found."""
    history = ledger.history(screening.person_id)
    for fact in history.live:
        if fact["kind"] == "referred" and fact["screening"] == str(screening.pk):
            if history.about_referral(fact["id"], "finding"):
                raise Refused(_("A doctor's finding is recorded. If that is wrong, undo it first."))
            add_undo(ledger, screening.person_id, fact["id"], actor)


@transaction.atomic
def move_screening(*, screening: Screening, to: Person, actor: Account) -> Screening:
    """For a check that was made under the wrong name. It is scored again with their details."""
    with ledger_of(screening.person_id, to.pk) as ledger:
        to, old = ledger.person(to.pk), check_of(ledger, screening)
        for fact in ledger.history(to.pk).live:
            if fact.get("moved_from") == str(screening.pk) and old.is_withdrawn:
                return Screening.objects.get(pk=fact["screening"])
        if screening.source == Screening.Source.FAMILY or hasattr(to, "journey"):
            raise Refused(_("A family's own record stays theirs, and cannot be merged."))
        if to == ledger.person(screening.person_id):
            raise Refused(_("That is the same record."))
        if old.is_withdrawn:  # A colleague may have given it to someone else.
            raise Refused(CHANGED_SINCE)
        checked = answers_for(screening, to)
        undo_referrals(ledger, screening, actor)
        add_undo(ledger, screening.person_id, old.first["id"], actor, is_move=True)
        kept = (
            "form",
            "source",
            "worker_id",
            "started_at",
            "finished_at",
            "told_advice",
            "language",
        )
        moved = Screening(person_id=to.pk, **{name: getattr(screening, name) for name in kept})
        first = ledger.history(screening.person_id).by_id[old.first["id"]]
        origin = Origin(author_of(actor), at=first.happened_at, day=first.day, is_backdated=True)
        result = assess(screening.form, checked, active_model(screening.form, to.site_id))
        add_screening(
            ledger, moved, checked, result, origin, told=old.told, moved_from=str(screening.pk)
        )
    return Screening.objects.get(pk=moved.pk)
