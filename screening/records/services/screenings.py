"""Storing a screening, correcting it, and deciding on it."""

from collections.abc import Sequence
from datetime import date, time
from typing import Any
from uuid import UUID

from django.db import transaction
from django.utils import translation

from questionnaires.validation import Checked
from screening.instruments import INSTRUMENTS
from screening.instruments.assess import assess, assess_many
from screening.records import bulk
from screening.records.families import marks_of_own_word
from screening.records.model_versions import active_model
from screening.records.models import Account, Fact, Person, Revision, Screening
from screening.records.models.facts import FAMILY
from screening.records.pathway.standing import Check
from screening.records.pathway.table import WITHDRAWN
from screening.records.services.errors import ChangedMeanwhile, Gone
from screening.records.services.ledger import Ledger, Origin, author_of, ledger_of
from screening.results.result import Advice, Result, Status


def grade(form: str, answers: dict[str, Any], result: Result) -> str:
    """A result's row in the next-step table."""
    instrument = INSTRUMENTS[form]
    if instrument.for_step and result.status != Status.URGENT:
        return instrument.verdict(answers, result)
    if result.advice == Advice.URGENT:
        return "urgent"
    if result.advice != Advice.SEE_DOCTOR and not instrument.is_main:
        return "other"
    verdict = instrument.verdict(answers, result)
    return verdict if verdict in ("see_doctor_soon", "incomplete") else str(result.advice)


def scored(rows: Sequence[tuple[str, Checked]], site_id: int | None = None) -> list[Result]:
    """A result for each form and its answers, so that scoring is over before anything is locked."""
    results = {}
    for form in {form for form, _checked in rows}:
        of_form = [checked for each, checked in rows if each == form]
        results[form] = iter(assess_many(form, of_form, active_model(form, site_id)))
    return [next(results[form]) for form, _checked in rows]


def add_version(
    ledger: Ledger,
    screening: Screening,
    number: int,
    checked: Checked,
    result: Result,
    origin: Origin,
    **data: Any,
) -> Fact:
    if result.status == Status.INVALID:
        raise ValueError("Invalid answers are never stored as a screening.")
    answers, author = checked.known(), origin.author
    ledger.new_revisions.append(
        bulk.new(
            Revision,
            screening_id=screening.pk,
            number=number,
            form_version=checked.version,
            answers=answers,
            result=result.stored(),
            author_id=author.account_id,
            created_at=ledger.now,
        )
    )
    advice = result.advice and str(result.advice)
    return ledger.add(
        "screened",
        screening.person_id,
        origin,
        screening=str(screening.pk),
        form=screening.form,
        revision=number,
        advice=advice,
        value=grade(screening.form, checked.answers, result),
        # A family reads its own result at once.
        **{"told": advice if author.role == FAMILY else None} | data,
    )


def add_screening(
    ledger: Ledger,
    screening: Screening,
    checked: Checked,
    result: Result,
    origin: Origin,
    **data: Any,
) -> Fact:
    """`screening` is unsaved, and says who was screened, with what and by whom."""
    ledger.new_screenings[screening.pk] = screening
    return add_version(ledger, screening, 1, checked, result, origin, **data)


def revisions_of(ledger: Ledger, screening_id: UUID) -> dict[int, Revision]:
    new = (each for each in ledger.new_revisions if each.screening_id == screening_id)
    return {
        each.number: each for each in (*bulk.select(Revision, "screening_id", [screening_id]), *new)
    }


def add_correction(
    ledger: Ledger,
    screening: Screening,
    checked: Checked,
    result: Result,
    origin: Origin,
    **data: Any,
) -> Fact | None:
    """The same answers again add no revision, and cancel no approval."""
    check, revisions = check_of(ledger, screening), revisions_of(ledger, screening.pk)
    if revisions[check.version["revision"]].answers != checked.known():
        return add_version(ledger, screening, max(revisions) + 1, checked, result, origin, **data)
    if check.review_state == Screening.Review.APPROVED:
        return None
    same = {name: check.version[name] for name in ("screening", "form", "revision")}
    same |= {name: check.advised[name] for name in ("advice", "value")}
    return ledger.add("screened", screening.person_id, origin, **same, told=data.get("told"))


def check_of(ledger: Ledger, screening: Screening) -> Check:
    check = ledger.history(screening.person_id).checks.get(str(screening.pk))
    if check is None:  # It went with a record that was parted from this one.
        raise Gone
    return check


def made_on(ledger: Ledger, person_id: UUID, day: date, actor: Account | None) -> Origin:
    """A check of an earlier day goes at its end, so that nothing of that day ends its need."""
    if day >= ledger.today(person_id):
        return Origin(author_of(actor), day=day)
    at = ledger.moment_of(day, time.max, person_id)
    return Origin(author_of(actor), at=at, day=day, is_backdated=True)


@transaction.atomic
def screen(
    *, person: Person, form: str, checked: Checked, source: str, day: date, actor: Account | None
) -> Screening:
    result = assess(form, checked, active_model(form, person.site_id))
    with ledger_of(person.pk) as ledger:
        person = ledger.person(person.pk)
        screening = Screening(
            person_id=person.pk,
            form=form,
            source=source,
            worker_id=person.worker_id,
            language=translation.get_language() if source == Screening.Source.FAMILY else "",
        )
        origin = made_on(ledger, person.pk, day, actor)
        marks = marks_of_own_word(person) if source == Screening.Source.FAMILY else {}
        add_screening(ledger, screening, checked, result, origin, **marks)
    return Screening.objects.get(pk=screening.pk)


@transaction.atomic
def correct(
    *, screening: Screening, checked: Checked, actor: Account | None, revision: int | None = None
) -> Screening:
    """Scores corrected answers. `revision` is the one that she was correcting."""
    result = assess(screening.form, checked, active_model(screening.form, screening.site_id))
    with ledger_of(screening.person_id) as ledger:
        standing = check_of(ledger, screening).version["revision"]
        if revisions_of(ledger, screening.pk)[standing].answers != checked.known():
            if revision not in (None, standing):
                raise ChangedMeanwhile
            add_correction(ledger, screening, checked, result, Origin(author_of(actor)))
    return Screening.objects.get(pk=screening.pk)


def decide(
    *, seen: Sequence[tuple[Screening, str]], state: str, note: str, actor: Account
) -> list[Screening]:
    """
    `seen` pairs each screening with the version that the reviewer had before her. Returns those
    that are decided as she wished: any that someone else has changed since is left as it is.
    """
    versions, decided = dict(seen), []
    with ledger_of(*{screening.person_id for screening in versions}) as ledger:
        for now in bulk.select(Screening, "id", [screening.pk for screening in versions]):
            if now.is_withdrawn or now.person_id not in ledger.people:
                continue
            if (now.review_state, now.review_note, now.reviewed_by_id) != (state, note, actor.pk):
                if now.version != versions[now]:
                    continue
                about = {"screening": str(now.pk), "of": check_of(ledger, now).version["id"]}
                origin = Origin(author_of(actor))
                ledger.add("reviewed", now.person_id, origin, **about, value=state, note=note)
            decided.append(now)
    return decided


def mark_told(*, screening: Screening, actor: Account | None) -> None:
    """The family has been told the advice that stands now."""
    with ledger_of(screening.person_id) as ledger:
        check = check_of(ledger, screening)
        advice = WITHDRAWN if check.is_withdrawn else check.advised["advice"]
        if advice and advice != check.told:
            origin = Origin(author_of(actor))
            ledger.add(
                "told", screening.person_id, origin, screening=str(screening.pk), value=advice
            )
