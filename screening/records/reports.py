"""Stored screenings, as the report that pages and PDFs show."""

from django.conf import settings
from django.utils import timezone

from questionnaires.models import questionnaire_of
from screening.instruments import INSTRUMENTS
from screening.instruments.assess import stronger_now
from screening.records.help_lines import current_directory
from screening.records.history import history_of
from screening.records.model_versions import active_model, model_named
from screening.records.models import Person, Revision, Screening
from screening.records.slips import awaited_slips
from screening.results.entry import Correction, Entry
from screening.results.report import Report
from screening.results.result import Result, Status, is_stronger

MOST_EARLIER = 12


def as_stored(screening: Screening, revision: Revision) -> Entry:
    instrument, result = INSTRUMENTS[screening.form], Result(**revision.result)
    questionnaire = questionnaire_of(screening.form, revision.form_version)
    answers = questionnaire.without_confidential(revision.answers)
    return Entry(instrument, answers, result, screening.taken_on, revision.form_version)


def checks_before(screening: Screening) -> list[Entry]:
    """The person's scored screenings of this form before this one, the oldest first."""
    earlier = (
        Screening.objects.filter(person=screening.person_id, form=screening.form)
        .filter(status=Status.SCORED, taken_on__lte=screening.taken_on)
        .exclude(taken_on=screening.taken_on, received_at__gte=screening.received_at)
        .exclude(review_state=Screening.Review.REJECTED)
        .order_by("-taken_on", "-received_at")
    )
    if screening.source == Screening.Source.FAMILY:
        # Their link may be shared, and tells nothing of a worker's visits.
        earlier = earlier.filter(source=screening.source)
    return [as_stored(each, each.latest()) for each in earlier[:MOST_EARLIER]][::-1]


def correction_of(screening: Screening, latest: Revision, older: list[Revision]) -> Correction:
    """Measured from the last stronger advice, so that a later change hides no softening."""
    advice = latest.result["advice"]
    before = next((each for each in older if is_stronger(each.result["advice"], advice)), older[0])
    since = [latest, *(each for each in older if each.number > before.number)]
    change = next((each for each in since if each.author_id), latest)
    zone = screening.site.zone if screening.site else None
    day = timezone.localdate(change.created_at, zone)
    return Correction(as_stored(screening, before), day, str(change.author or ""))


def entry_of(screening: Screening, *, for_staff: bool = False) -> Entry:
    """`for_staff` adds the confidential answers, for a page that no household is handed."""
    # The revision that stands is not always the highest, since a correction can be undone.
    revisions = screening.revisions.filter(number__lte=screening.revision_number)
    latest, *older = revisions.select_related("author").order_by("-number")
    entry = as_stored(screening, latest)
    entry.is_rejected = screening.review_state == Screening.Review.REJECTED
    if older:
        entry.correction = correction_of(screening, latest, older)
    if entry.result.rules_version < INSTRUMENTS[entry.form].rules_version:
        model = active_model(entry.form, screening.site_id)
        entry.stronger = stronger_now(
            entry.form, latest.form_version, entry.given, entry.result, model
        )
    if entry.instrument.is_main:
        entry.model = model_named(entry.form, entry.result.model)
    if entry.instrument.is_main or INSTRUMENTS[entry.form].for_step:
        entry.earlier = checks_before(screening)
    if for_staff:
        entry.given = latest.answers
    return entry


def report_for(person: Person, entries: list[Entry]) -> Report:
    return Report(entries, person.name, current_directory(), settings.DEFAULT_COUNTRY)


def screening_report(screening: Screening, *, for_staff: bool = False) -> Report:
    return report_for(screening.person, [entry_of(screening, for_staff=for_staff)])


def printed_report(screening: Screening) -> Report:
    """With the slips that they have yet to take to a doctor."""
    report = screening_report(screening)
    report.slips = awaited_slips(screening.person, history_of(screening.person))
    return report
