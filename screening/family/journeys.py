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
from screening.records.families import is_unreachable
from screening.records.models import Journey, Link, Site

# What a repeat need not ask again.
LASTING_ANSWERS = ("sex", "country", "education_years", "noticed_changes")
HALF_LINKS = [Link.Kind.ORIENTATION, Link.Kind.INFORMANT]


@contextmanager
def changing(journey: Journey, by: Link | None = None) -> Iterator[None]:
    """Two phones may write at once, so each works on the row as it is now."""
    with services.locked(journey.person_id):
        journey.refresh_from_db()
        if by and not journey.links.filter(pk=by.pk, kind=by.kind).exists():
            raise Http404  # Closed while its page was open.
        settled = journey.as_settled()
        yield
        journey.keep_settled(settled)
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


def note_times(journey: Journey, progress: Progress, step: Step, answers: Answers) -> None:
    steps = progress.questionnaire.steps
    is_timed_from = any(each.deadline and each.deadline.after == step.slug for each in steps)
    # Tapping the same answer again does not restart a time limit.
    if is_timed_from and not answers.items() <= progress.answers.items():
        note(journey, drafts.ANSWERED_AT, step.slug, progress.now.isoformat())
    if step.part in progress.halves and not progress.is_answered(step):
        note(journey, drafts.DAYS, step.part, storing.today(journey, progress.now).isoformat())


def is_stale(journey: Journey, version: str) -> bool:
    """Of a page that was drawn at that version."""
    return version != journey.changed_at.isoformat()


def clears_unseen_sign(progress: Progress, answers: Answers, version: str) -> bool:
    says_none = "urgent_signs" in answers and not answers["urgent_signs"]
    has_sign = bool(progress.answers.get("urgent_signs"))
    return says_none and has_sign and is_stale(progress.journey, version)


# Each `apply_` is called while `changing`, so that several can share one turn.
def apply_step(link: Link, progress: Progress, step: Step, answers: Answers) -> None:
    journey, form = link.journey, progress.form
    note(journey, drafts.FORM_VERSIONS, form, progress.questionnaire.version)
    note_times(journey, progress, step, answers)
    if step.shows:
        answers = answers | {step.shows.field: progress.offered_answers(step)[step.shows.field]}
    keys = drafts.keys_of(progress.questionnaire)
    given = {keys[name]: answer for name, answer in answers.items()}
    journey.answers |= given
    for key in given:
        note(journey, drafts.GIVEN_AT, key, progress.now.isoformat())
    if link.kind == Link.Kind.OWNER:
        journey.form, journey.part = form, step.part
        # Whoever was sent this half would see these answers, and could change them.
        if step.part in progress.halves and not Progress(journey, form).is_closed(step.part):
            journey.links.filter(kind=step.part).delete()
    else:
        journey.settle_too(given)
    if step is URGENT:
        storing.store_urgent_signs(journey, form if form in SCORED else MAIN.slug)


def apply_finish(journey: Journey, form: str, name: str) -> bool:
    # Another phone may have cleared a half, or begun again, since the answers were shown.
    if journey.answers.get("urgent_signs") or not Progress(journey, form).is_ready:
        return False
    # The report's name is optional, but a worker who is to call needs one.
    if name or is_unreachable(journey.person):
        services.change_details(person=journey.person, changes={"name": name}, actor=None)
    storing.store(journey, form)
    storing.pass_on_corrections(journey, finished=form)
    journey.form = journey.part = ""
    journey.notes.pop(drafts.NAME, None)
    return True


def apply_half(link: Link) -> bool:
    journey, progress = link.journey, Progress(link.journey, MAIN.slug)
    if progress.next_in(link.kind):
        return False
    has_result = MAIN.slug in journey.screening_ids and not journey.answers.get("urgent_signs")
    if has_result and progress.is_ready:
        storing.store_half(journey, link.kind)
    # It opens nothing more, but a second tap on "Send" is still thanked.
    journey.links.filter(kind=Link.Kind.SENT).delete()
    journey.links.filter(pk=link.pk).update(kind=Link.Kind.SENT)
    return True


def save_step(*, link: Link, form: str, step: Step, answers: Answers, version: str) -> bool:
    """False if it would clear an urgent sign that its page had not shown."""
    with changing(link.journey, by=link):
        progress = Progress(link.journey, form)
        if clears_unseen_sign(progress, answers, version):
            return False
        apply_step(link, progress, step, answers)
        return True


def finish(*, journey: Journey, form: str, name: str) -> None:
    with changing(journey):
        apply_finish(journey, form, name)


def send_half(*, link: Link) -> None:
    with changing(link.journey, by=link):
        apply_half(link)


def keep_name(*, journey: Journey, name: str) -> None:
    with changing(journey):
        journey.notes[drafts.NAME] = name


def stop_half(*, link: Link, form: str, half: str) -> None:
    """What was not yet asked counts as unknown, so that the rest can give a result."""
    with changing(link.journey):
        while step := (progress := Progress(link.journey, form)).next_in(half):
            if step.required:
                return
            apply_step(link, progress, step, dict.fromkeys(step.fields))


def give_up(*, journey: Journey) -> None:
    """Drops an unfinished form or change, and leaves the result as it was."""
    with changing(journey):
        if journey.form and journey.last_result_at and not journey.answers.get("urgent_signs"):
            round_now = journey.notes.get(drafts.ROUND, 0)
            journey.drop_unfinished()
            journey.notes[drafts.ROUND] = round_now + 1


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
        # Nor may a page that was opened before an urgent sign was ticked clear that sign.
        if journey.answers.get("urgent_signs"):
            return
        round_now = journey.notes.get(drafts.ROUND, 0)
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
        journey.notes[drafts.ROUND] = round_now + 1
        journey.form, journey.part = form, ""


def open_link(*, journey: Journey, kind: str) -> None:
    with services.locked(journey.person_id):
        Link.objects.get_or_create(journey=journey, kind=kind)
