"""Turns a journey's answers into screenings, and keeps each in step with what it used."""

from collections.abc import Collection
from datetime import date, datetime
from zoneinfo import ZoneInfo

from django.db.models import Q
from django.utils import timezone

from questionnaires.models import Answers
from questionnaires.models.base import ANSWERED_ON
from questionnaires.validation import Checked, check
from screening.family import drafts
from screening.family.progress import Progress
from screening.instruments import INSTRUMENTS, MAIN
from screening.records import services
from screening.records.families import is_taken_up, is_unreachable
from screening.records.models import Journey, Screening
from screening.results.result import Status

# Without scripts a page cannot know the phone's zone, so a family's date follows its country.
ZONES = {"IN": "Asia/Kolkata", "GB": "Europe/London", "US": "America/Chicago"}
# A change to one of these is a correction, even to a result of months ago.
UNCHANGING = ("sex", "education_years")
# The one form without a score is kept on the journey, with this key for its day.
(UNSCORED,) = (each for each in INSTRUMENTS.values() if not each.is_scored)
MADE_ON = "made_on"


def today(journey: Journey, now: datetime | None = None) -> date:
    site, zone = journey.person.site, ZONES.get(journey.answers.get("country"))
    return timezone.localdate(now, timezone=site.zone if site else ZoneInfo(zone) if zone else None)


def checked_answers(journey: Journey, form: str) -> Checked:
    progress = Progress(journey, form)
    answers = progress.counted_answers()
    if site := journey.person.site:
        answers.setdefault("country", site.country)
    checked = check(form, answers, progress.questionnaire.version)
    days = journey.notes.get(drafts.DAYS, {})
    if dated := {half: days[half] for half in progress.halves if half in days}:
        checked.answers[ANSWERED_ON] = dated
    return checked


def add(journey: Journey, form: str) -> Screening:
    journey.last_result_at = timezone.now()
    return services.screen(
        person=journey.person,
        form=form,
        checked=checked_answers(journey, form),
        source=Screening.Source.FAMILY,
        day=today(journey),
        actor=None,
    )


def own_last_answers(screening: Screening) -> Answers:
    return screening.revisions.filter(author=None).latest("number").answers


def correct(journey: Journey, screening: Screening, only: Collection[str] | None = None) -> None:
    """Lays the family's changes over the latest answers, so that a reviewer's correction stands."""
    mine, latest = checked_answers(journey, screening.form), screening.latest()
    last_word = own_last_answers(screening)
    changes = {
        name: answer
        for name, answer in mine.answers.items()
        if answer != last_word.get(name) and (only is None or name in only)
    }
    if not changes.keys() - {ANSWERED_ON}:
        return
    if only and ANSWERED_ON in changes:
        changes[ANSWERED_ON] = latest.answers.get(ANSWERED_ON, {}) | changes[ANSWERED_ON]
    merged = latest.answers | changes
    checked = check(screening.form, merged, latest.form_version)
    if checked.errors:  # As when she changed the weight, and they the height.
        checked = mine
    elif ANSWERED_ON in merged:
        checked.answers[ANSWERED_ON] = merged[ANSWERED_ON]
    services.correct(screening=screening, checked=checked, actor=None)
    journey.last_result_at = timezone.now()
    # Or the reviewer's answers would look like the family's own, and be changed back next time.
    keys = drafts.keys_of(drafts.questionnaire_for(journey, screening.form))
    journey.answers |= {
        key: checked.answers[name]
        for name, key in keys.items()
        if key in journey.answers and latest.answers.get(name) != last_word.get(name)
    }


def correct_details(journey: Journey, before: Answers, now: Answers) -> None:
    """A worker's own check takes these from the person, and does not ask them."""
    names = (name for name in ("age", *UNCHANGING) if now.get(name) not in (None, before.get(name)))
    changes = {name: int(now[name]) if name == "age" else now[name] for name in names}
    if changes and not is_unreachable(journey.person):
        services.change_details(person=journey.person, changes=changes, actor=None)


def store(journey: Journey, form: str) -> None:
    """Keeps the form's answers as its screening: new, revised, or already so."""
    if not INSTRUMENTS[form].is_scored:
        made_on = (journey.plan or {}).get(MADE_ON) if form in journey.screening_ids else None
        journey.plan = checked_answers(journey, form).known() | {
            MADE_ON: made_on or str(today(journey))
        }
        journey.screening_ids[form], journey.last_result_at = None, timezone.now()
    elif stored := Screening.objects.filter(
        pk=journey.screening_ids.get(form), is_withdrawn=False
    ).first():
        before = own_last_answers(stored)
        correct(journey, stored)
        correct_details(journey, before, own_last_answers(stored))
    else:
        journey.screening_ids[form] = str(add(journey, form).pk)


def store_half(journey: Journey, half: str) -> None:
    """That half alone: what the owner has changed or cleared meanwhile is not yet her word."""
    names = drafts.fields_in(drafts.questionnaire_for(journey, MAIN.slug), half)
    for stored in Screening.objects.filter(pk=journey.screening_ids[MAIN.slug]):
        correct(journey, stored, {*names, ANSWERED_ON})


def has_unused_answers(journey: Journey, screening: Screening) -> bool:
    """In a half, as when whoever was sent one has answered it and not tapped "Send"."""
    if journey.screening_ids.get(MAIN.slug) != str(screening.pk):
        return False
    progress, used = Progress(journey, MAIN.slug), own_last_answers(screening)
    given = checked_answers(journey, MAIN.slug).known()
    names = (n for half in progress.halves for n in drafts.fields_in(progress.questionnaire, half))
    return any(given[name] != used.get(name) for name in names if name in given)


def store_urgent_signs(journey: Journey, form: str) -> None:
    """A record of its own, so that a tick by mistake overwrites no result. One serves a day."""
    standing = journey.screening_ids.get(Status.URGENT)
    urgent = journey.person.screenings.filter(status=Status.URGENT)
    if not journey.answers["urgent_signs"]:
        journey.screening_ids.pop(Status.URGENT, None)
        # Whoever holds the link may be the danger, so a worker who has them must still look.
        if not is_taken_up(journey.person):
            for screening in urgent.filter(pk=standing):
                services.withdraw(screening=screening, actor=None)
        return
    if earlier := urgent.filter(Q(pk=standing) | Q(taken_on=today(journey))).first():
        services.reinstate(screening=earlier, actor=None)
        correct(journey, earlier)
    journey.screening_ids[Status.URGENT] = str((earlier or add(journey, form)).pk)


def has_result(journey: Journey) -> bool:
    return bool(journey.plan or latest_of_each_form(journey))


def latest_of_each_form(journey: Journey) -> dict[str, Screening]:
    """Their own alone: a worker's visit may hold what the household must not see."""
    screenings = (
        journey.person.screenings.filter(is_withdrawn=False, source=Screening.Source.FAMILY)
        .exclude(status=Status.URGENT)
        .order_by("received_at")
    )
    return {screening.form: screening for screening in screenings}


def pass_on_corrections(journey: Journey, *, finished: str) -> None:
    """An answer that several forms use reaches them all. One that is now missing is unknown."""

    def fields_to_follow(form: str, is_of_this_check: bool) -> Collection[str]:
        questionnaire = drafts.questionnaire_for(journey, form)
        if not is_of_this_check:
            return UNCHANGING
        known = drafts.answers_to(journey, questionnaire).keys() | questionnaire.implied_by.keys()
        return drafts.shared_fields(questionnaire) & known

    for form, screening in latest_of_each_form(journey).items():
        if form != finished:
            is_of_this_check = journey.screening_ids.get(form) == str(screening.pk)
            correct(journey, screening, fields_to_follow(form, is_of_this_check))
    if journey.plan and finished != UNSCORED.slug:
        # The first release noted no plan among the screenings, but kept its answers.
        is_of_this_check = (
            Progress(journey, UNSCORED.slug).is_ready or UNSCORED.slug in journey.screening_ids
        )
        answers = checked_answers(journey, UNSCORED.slug).answers
        journey.plan |= {
            name: answers[name] for name in fields_to_follow(UNSCORED.slug, is_of_this_check)
        }
