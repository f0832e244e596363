"""Every change that a family makes to its journey."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.http import Http404
from django.utils import timezone

from questionnaires.models import QUESTIONNAIRES, Answers
from questionnaires.steps import URGENT, Step
from screening.family import drafts, storing
from screening.family.progress import Progress
from screening.instruments import MAIN, SCORED
from screening.records import services
from screening.records.models import Journey, Link, Site

# What a repeat need not ask again.
LASTING_ANSWERS = ("sex", "country", "education_years", "noticed_changes")
HALF_LINKS = [Link.Kind.ORIENTATION, Link.Kind.INFORMANT]


@contextmanager
def changing(journey: Journey) -> Iterator[None]:
    """Two phones may write at once, so each works on the row as it is now."""
    with services.locked(journey.person_id):
        journey.refresh_from_db()
        yield
        journey.changed_at = timezone.now()
        journey.save()


def note(journey: Journey, topic: str, key: str, value: Any) -> None:
    journey.notes.setdefault(topic, {})[key] = value


def forget(journey: Journey, keys: Iterable[str]) -> None:
    for key in keys:
        journey.answers.pop(key, None)


@transaction.atomic
def start(*, form: str, site: Site | None, answers: Answers) -> Link:
    person = services.start_family(site=site)
    journey = Journey.objects.create(person=person, form=form, answers=answers)
    return Link.objects.create(journey=journey, kind=Link.Kind.OWNER)


def rotation_turn(journey: Journey, step: Step) -> Answers:
    """Which of its texts a step shows. Once one has been shown, it stays."""
    if not step.shows:
        return {}
    turn = journey.answers.get(step.shows.field)
    return {step.shows.field: turn or step.shows.turn(journey.notes.get(drafts.REPEATS, 0))}


def save_step(*, link: Link, form: str, step: Step, answers: Answers) -> None:
    journey = link.journey
    with changing(journey):
        if not journey.links.filter(pk=link.pk).exists():  # Closed while this page was open.
            raise Http404
        progress = Progress(journey, form)
        questionnaire, keys = progress.questionnaire, drafts.keys_of(progress.questionnaire)
        is_first_answer = not progress.is_answered(step)
        note(journey, drafts.FORM_VERSIONS, form, questionnaire.version)
        if any(each.deadline and each.deadline.after == step.slug for each in questionnaire.steps):
            is_changed = any(progress.answers.get(name) != answers[name] for name in answers)
            if is_first_answer or is_changed:
                note(journey, drafts.ANSWERED_AT, step.slug, timezone.now().isoformat())
        if step.part in progress.halves and is_first_answer:
            note(journey, drafts.DAYS, step.part, storing.today(journey).isoformat())
        answers = answers | rotation_turn(journey, step)
        journey.answers |= {keys[name]: answer for name, answer in answers.items()}
        if link.kind == Link.Kind.OWNER:
            journey.form, journey.part = form, step.part
            # Whoever was sent this half would see these answers, and could change them.
            if step.part in progress.halves and not Progress(journey, form).is_closed(step.part):
                journey.links.filter(kind=step.part).delete()
        if step is URGENT:
            storing.store_urgent_signs(journey, form if form in SCORED else MAIN.slug)


def finish(*, journey: Journey, form: str, name: str) -> None:
    with changing(journey):
        # Another phone may have cleared a half, or begun again, since this page was drawn.
        if journey.answers.get("urgent_signs") or not Progress(journey, form).is_ready:
            return
        services.change_details(person=journey.person, changes={"name": name}, actor=None)
        storing.store(journey, form)
        storing.pass_on_corrections(journey, finished=form)
        journey.form = journey.part = ""


def send_half(*, link: Link) -> None:
    journey, form = link.journey, MAIN.slug
    with changing(journey):
        has_result = form in journey.screening_ids and not journey.answers.get("urgent_signs")
        if has_result and Progress(journey, form).is_ready:
            storing.store(journey, form)
        link.delete()


def ask_again(*, journey: Journey, names: list[str]) -> None:
    with changing(journey):
        forget(journey, names)


def clear_half(*, journey: Journey, form: str, half: str) -> None:
    """The result stands until the new answers revise it. The old ones stay in its history."""
    with changing(journey):
        questionnaire = drafts.questionnaire_for(journey, form)
        note(journey, drafts.FORM_VERSIONS, form, questionnaire.version)
        steps = questionnaire.steps_in(half)
        forget(journey, (name for step in steps for name in step.fields))
        if rotations := {step.shows.field for step in steps if step.shows}:
            forget(journey, rotations)
            journey.notes[drafts.REPEATS] = journey.notes.get(drafts.REPEATS, 0) + 1
        for step in steps:
            journey.notes.get(drafts.ANSWERED_AT, {}).pop(step.slug, None)
        journey.notes.get(drafts.DAYS, {}).pop(half, None)
        journey.form, journey.part = form, ""


def start_again(*, journey: Journey, form: str) -> None:
    """Earlier results stay. Their answers are not shown again, or they would be copied."""
    with changing(journey):
        # A second tap must not wipe the repeat that is under way.
        if form not in journey.screening_ids and journey.form == form:
            return
        if form == MAIN.slug:
            journey.answers = {k: v for k, v in journey.answers.items() if k in LASTING_ANSWERS}
            journey.screening_ids = {}
            journey.notes = {drafts.REPEATS: journey.notes.get(drafts.REPEATS, 0) + 1}
            journey.links.filter(kind__in=HALF_LINKS).delete()
        else:
            # An urgent sign may have appeared since, so that is asked again too.
            forget(
                journey, [*drafts.own_keys(drafts.questionnaire_for(journey, form)), *URGENT.fields]
            )
            journey.screening_ids.pop(form, None)
            note(journey, drafts.FORM_VERSIONS, form, QUESTIONNAIRES[form].version)
        journey.form, journey.part = form, ""


def open_link(*, journey: Journey, kind: str) -> None:
    with services.locked(journey.person_id):
        Link.objects.get_or_create(journey=journey, kind=kind)
