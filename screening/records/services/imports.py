"""Storing many people and paper forms at once."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db import transaction

from questionnaires.validation import Checked
from screening.records import bulk
from screening.records.models import Account, Person, Screening, Site
from screening.records.services import locks
from screening.records.services.ledger import Origin, author_of, ledger_of
from screening.records.services.people import add_person
from screening.records.services.screenings import add_screening, made_on, scored


class PaperForm(NamedTuple):
    """`screening` is unsaved, and has its id, person, form, worker and day."""

    screening: Screening
    checked: Checked


def store_import(
    *, site: Site, people: Sequence[Person], forms: Sequence[PaperForm], actor: Account
) -> None:
    """`people` are unsaved. Whatever is already stored, or has been erased, is passed over."""
    results = scored([(form.screening.form, form.checked) for form in forms], site.pk)
    named = {person.pk for person in people} | {form.screening.person_id for form in forms}
    with transaction.atomic():
        locks.lock_site(site.pk)
        with ledger_of(*named) as ledger:
            known = [
                form.screening.pk for form in forms if form.screening.person_id in ledger.people
            ]
            stored = {screening.pk for screening in bulk.select(Screening, "id", known)}
            origin = Origin(author_of(actor))
            for person in people:
                if person.pk not in ledger.people and person.pk not in ledger.erased:
                    add_person(ledger, person, origin)
            for (screening, checked), result in zip(forms, results, strict=True):
                if screening.pk not in stored and screening.person_id in ledger.people:
                    origin = made_on(ledger, screening.person_id, screening.taken_on, actor)
                    add_screening(ledger, screening, checked, result, origin)
