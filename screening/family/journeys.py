"""Every write that a family makes."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from zoneinfo import ZoneInfo

from django.db import transaction
from django.http import Http404
from django.utils import timezone

from questionnaires.models import QUESTIONNAIRES, Answers
from questionnaires.models.memory import IQCODE_ITEMS
from questionnaires.steps import URGENT, Step
from questionnaires.validation import Checked, check
from screening.family.progress import Progress, own_answers
from screening.instruments.assess import SCORERS
from screening.records.flags import flag_new
from screening.records.models import Journey, Link, Person, Screening, Site
from screening.records.reports import check_before, entry_of
from screening.records.screenings import add_screening, revise
from screening.results.report import Report
from screening.results.result import Result, Status
from screening.results.section import Entry

# Without scripts a page cannot know the phone's zone, so a family's date follows its country.
ZONES = {"IN": "Asia/Kolkata", "GB": "Europe/London", "US": "America/Chicago"}
# What a repeat need not ask again.
LASTING_ANSWERS = ("sex", "country", "education_years")


@contextmanager
def changing(journey: Journey) -> Iterator[None]:
    """Two phones may write at once, so each works on the row as it is now."""
    with transaction.atomic():
        try:
            journey.refresh_from_db(from_queryset=Journey.objects.select_for_update())
        except Journey.DoesNotExist:
            raise Http404 from None
        yield
        journey.changed_at = timezone.now()
        journey.save()


@transaction.atomic
def start(*, form: str, site: Site | None) -> Link:
    journey = Journey.objects.create(person=Person.objects.create(site=site), form=form)
    return Link.objects.create(journey=journey, kind=Link.Kind.OWNER)


def today(journey: Journey) -> date:
    site, zone = journey.person.site, ZONES.get(journey.answers.get("country"))
    return timezone.localdate(timezone=site.zone if site else ZoneInfo(zone) if zone else None)


def checked_answers(journey: Journey, form: str) -> Checked:
    answers = own_answers(journey, form)
    if site := journey.person.site:
        answers.setdefault("country", site.country)
    return check(form, answers)


def store(journey: Journey, form: str, slot: str) -> None:
    """Keeps the form's answers as the screening in `slot`: new, revised, or already so."""
    checked = checked_answers(journey, form)
    screening = Screening.objects.filter(pk=journey.screening_ids.get(slot), form=form).first()
    if screening is None:
        screening = Screening(
            person=journey.person,
            site=journey.person.site,
            form=form,
            source=Screening.Source.FAMILY,
            taken_on=today(journey),
        )
        add_screening(screening=screening, checked=checked, actor=None)
        journey.screening_ids[slot] = str(screening.pk)
    else:
        # Compared with the family's own last word, so that a reviewer's correction stands.
        theirs = screening.revisions.filter(author=None).latest("number")
        if theirs.answers == checked.known():
            return
        revise(screening=screening, checked=checked, actor=None)
    flag_new([screening])
    journey.last_result_at = timezone.now()


def update_results(journey: Journey) -> None:
    """A corrected age, or a half that came from another phone, reaches every result."""
    for form in SCORERS:
        if form in journey.screening_ids and Progress(journey, form).is_ready:
            store(journey, form, slot=form)


def save_step(*, link: Link, form: str, step: Step, answers: Answers) -> None:
    journey, keys = link.journey, QUESTIONNAIRES[form].journey_keys
    with changing(journey):
        journey.answers |= {keys.get(name, name): answer for name, answer in answers.items()}
        if link.kind == Link.Kind.OWNER:
            journey.form, journey.part = form, step.part
        if step is URGENT and answers["urgent_signs"]:
            # A record of its own: if it was ticked by mistake, no earlier result is overwritten.
            store(journey, form if form in SCORERS else "memory", slot=Status.URGENT)
        elif step is URGENT:
            journey.screening_ids.pop(Status.URGENT, None)


def finish(*, journey: Journey, form: str, name: str) -> None:
    with changing(journey):
        Person.objects.filter(pk=journey.person_id).update(name=name)
        if form in SCORERS:
            store(journey, form, slot=form)
        else:
            journey.plan = checked_answers(journey, form).known()
            journey.last_result_at = timezone.now()
        update_results(journey)
        journey.form = journey.part = ""


def send_half(*, link: Link) -> None:
    with changing(link.journey):
        if not link.journey.answers.get("urgent_signs"):
            update_results(link.journey)
        link.delete()


def ask_improved_again(*, journey: Journey) -> None:
    with changing(journey):
        for name in IQCODE_ITEMS:
            if journey.answers.get(name) in (1, 2):
                del journey.answers[name]


def clear_half(*, journey: Journey, half: str) -> None:
    """What is answered next is a new screening, so the one that had this half stays whole."""
    with changing(journey):
        for step in Progress(journey, "memory").steps(half):
            for name in step.fields:
                journey.answers.pop(name, None)
        journey.screening_ids.pop("memory", None)
        journey.form, journey.part = "memory", ""


def start_again(*, journey: Journey) -> None:
    """Earlier results stay. Their answers are not shown again, or they would be copied."""
    with changing(journey):
        journey.answers = {k: v for k, v in journey.answers.items() if k in LASTING_ANSWERS}
        journey.screening_ids, journey.form, journey.part = {}, "memory", ""
        journey.links.filter(kind__in=[Link.Kind.ORIENTATION, Link.Kind.INFORMANT]).delete()


def report_of(journey: Journey) -> Report | None:
    """The latest result of each form, or only the urgent one while its sign stands."""
    screenings = journey.person.screenings.order_by("received_at")
    if urgent := screenings.filter(pk=journey.screening_ids.get(Status.URGENT)).first():
        return Report([entry_of(urgent)], journey.person.name)
    latest = {screening.form: screening for screening in screenings.exclude(status=Status.URGENT)}
    entries = [entry_of(screening) for screening in latest.values()]
    if journey.plan and journey.last_result_at:
        made_on = max((e.taken_on for e in entries), default=journey.last_result_at.date())
        entries.append(Entry("plan", journey.plan, Result(Status.SCORED), made_on))
    earlier = check_before(latest["memory"]) if "memory" in latest else None
    return Report(entries, journey.person.name, earlier) if entries else None
