"""Storing a screening and correcting it. Pages, sync and imports all come through here."""

import random

from django.db import transaction

from questionnaires.validation import Checked
from screening.instruments import INSTRUMENTS
from screening.instruments.assess import assess
from screening.records.model_versions import active_model
from screening.records.models import Account, Person, Revision, Screening
from screening.records.people import mark_changed
from screening.results.result import Result, Status

SAMPLED_SHARE = 0.05
SUMMARY = ["status", "advice", "probability", "age", "sex", "pattern", "attention"]


class ChangedMeanwhile(Exception):
    """Someone else revised the screening since it was read."""


def attention_for(screening: Screening) -> int:
    if screening.status == Status.URGENT:
        return Screening.Attention.URGENT
    if screening.source == Screening.Source.FAMILY:
        return Screening.Attention.FAMILY if screening.site_id else Screening.Attention.NONE
    # Drawn here, not from the id, which a phone chooses.
    sampled = screening.revision_number == 1 and random.random() < SAMPLED_SHARE
    return Screening.Attention.SAMPLE if sampled else Screening.Attention.NONE


def new_revision(
    screening: Screening, checked: Checked, result: Result, author: Account | None
) -> Revision:
    """An unsaved revision, with its summary copied to `screening`. For bulk writes too."""
    if result.status == Status.INVALID:
        raise ValueError("Invalid answers are never stored as a screening.")
    age = checked.answers["age"]
    screening.status = result.status
    screening.advice = result.advice or ""
    screening.probability = result.probability
    screening.age = None if age is None else int(age)
    screening.sex = checked.answers["sex"] or ""
    screening.answers = checked.known()
    screening.pattern = INSTRUMENTS[screening.form].pattern(screening.answers)
    screening.attention = max(screening.attention, attention_for(screening))
    return Revision(
        screening=screening,
        number=screening.revision_number,
        form_version=checked.version,
        answers=screening.answers,
        result=result.stored(),
        author=author,
    )


def scored_revision(screening: Screening, checked: Checked, author: Account | None) -> Revision:
    result = assess(screening.form, checked, active_model(screening.form))
    return new_revision(screening, checked, result, author)


@transaction.atomic
def add_screening(*, screening: Screening, checked: Checked, actor: Account | None) -> Revision:
    """Scores the answers, and saves the unsaved `screening` with its first revision."""
    revision = scored_revision(screening, checked, actor)
    screening.save(force_insert=True)
    revision.save()
    mark_changed(Person.objects.filter(pk=screening.person_id))
    return revision


@transaction.atomic
def revise(*, screening: Screening, checked: Checked, actor: Account | None) -> Revision:
    """Scores corrected answers as the next revision, which goes back for review."""
    unchanged = Screening.objects.filter(pk=screening.pk, revision_number=screening.revision_number)
    screening.revision_number += 1
    if not unchanged.update(revision_number=screening.revision_number):
        raise ChangedMeanwhile
    screening.refresh_from_db(fields=["review_state", "attention"])
    # Withdrawing an urgent sign is a change that a reviewer should see too.
    was_urgent = screening.attention == Screening.Attention.URGENT
    if was_urgent or screening.review_state != Screening.Review.NEW:
        screening.attention = Screening.Attention.CHANGED
    revision = scored_revision(screening, checked, actor)
    screening.review_state = Screening.Review.NEW
    screening.save(update_fields=[*SUMMARY, "review_state"])
    revision.save()
    mark_changed(Person.objects.filter(pk=screening.person_id))
    return revision
