"""What the dashboard, the monthly report and DHIS2 count, each defined once."""

from datetime import date

from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from screening.records import lists
from screening.records.models import Person, Referral
from screening.records.models.people import Finding
from screening.reporting.counting import (
    CARE_VISITS_MADE,
    CHECKS,
    EXAMINATIONS,
    PEOPLE,
    REFERRALS,
    TODAY,
    Count,
    Median,
    Records,
    Rest,
    Share,
    where,
)
from screening.results.result import Advice
from screening.staff.referral_filters import FIRST_REFERRALS, past_due

NEEDS_A_DOCTOR = [Advice.SEE_DOCTOR, Advice.URGENT]
DIAGNOSES = [Finding.DEMENTIA, Finding.MILD_IMPAIRMENT, Finding.OTHER_CAUSE]
HAS_ATTENDED = FIRST_REFERRALS & Q(state=Referral.State.ATTENDED)


def on_the_register(people: Records, day: date) -> Records:
    return people.filter(registered_on__lte=day).exclude(left_on__lte=day)


def in_care(examinations: Records, day: date) -> Records:
    found = examinations.filter(finding=Finding.DEMENTIA, found_on__lte=day)
    return found.exclude(person__in=Person.objects.filter(left_on__lte=day))


def overdue(referrals: Records, _day: date) -> Records:
    return referrals.filter(past_due(), state=Referral.State.OPEN, is_invitation=False)


REGISTERED = Count(
    "registered",
    _("People registered"),
    _("People on the register on the last day, who had not moved away or died."),
    PEOPLE,
    on_the_register,
)
COVERED = Count(
    "covered",
    _("Registered and screened"),
    _("Of those registered, the people who had ever been screened by then."),
    PEOPLE,
    lambda people, day: on_the_register(people, day).filter(screened_on__lte=day),
)
UNSCREENED = Rest(
    "unscreened",
    _("Not yet screened"),
    _("Of those registered, the people who had never been screened by then."),
    PEOPLE,
    lambda people, day: on_the_register(people, day).filter(
        Q(screened_on=None) | Q(screened_on__gt=day)
    ),
    part=COVERED,
    whole=REGISTERED,
)
COVERAGE = Share(
    "coverage",
    _("Coverage"),
    _("The share of those registered who have been screened."),
    COVERED,
    REGISTERED,
)
SCREENINGS = Count(
    "screenings",
    _("Screenings"),
    _("Forms filled in, but for care visits. One person may have several."),
    CHECKS,
    dated_by="taken_on",
    counts_people=False,
)
SCREENED = Count(
    "screened",
    _("People screened"),
    _("People with at least one screening in the period, whether registered or not."),
    CHECKS,
    dated_by="taken_on",
)
ADVISED = Count(
    "advised",
    _("Advised to see a doctor"),
    _("People whose advice was to see a doctor, or to get help urgently."),
    CHECKS,
    where(advice__in=NEEDS_A_DOCTOR),
    "taken_on",
)
REFERRED = Count(
    "referred",
    _("Referred"),
    _("People referred in the period. Invitations and next appointments are left out."),
    REFERRALS,
    where(FIRST_REFERRALS),
    "made_on",
)
ARRIVED = Count(
    "arrived",
    _("Referred and since attended"),
    _("Of those referred in the period, the people who are now known to have gone."),
    REFERRALS,
    where(HAS_ATTENDED),
    "made_on",
)
COMPLETION = Share(
    "completion",
    _("Reached the clinic"),
    _("The share of those referred who have attended since."),
    ARRIVED,
    REFERRED,
)
ATTENDED = Count(
    "attended",
    _("Attended"),
    _("People who went to the facility in the period, whenever they were referred."),
    REFERRALS,
    where(HAS_ATTENDED),
    "closed_on",
)
MOVED_OR_DIED = Count(
    "left",
    _("Moved or died"),
    _("People who were referred, but moved away or died before they attended."),
    REFERRALS,
    where(FIRST_REFERRALS, state__in=[Referral.State.MOVED, Referral.State.DIED]),
    "closed_on",
)
ANSWERED = Count(
    "answered",
    _("Referrals with a finding"),
    _("Referrals that got their first finding in the period, whatever it was."),
    EXAMINATIONS,
    where(days_waited__isnull=False),
    "found_on",
    counts_people=False,
)
DAYS_TO_FINDING = Median(
    "days_to_finding",
    _("Days from referral to finding"),
    _("The median for referrals with a finding. Those still waiting are not in it."),
    ANSWERED,
    "days_waited",
)
DIAGNOSED = Count(
    "diagnosed",
    _("Diagnosed"),
    _("People in whom the facility found dementia, mild impairment or another cause."),
    EXAMINATIONS,
    where(finding__in=DIAGNOSES),
    "found_on",
)
DEMENTIA = Count(
    "dementia",
    _("With dementia"),
    _("People in whom the facility found dementia."),
    EXAMINATIONS,
    where(finding=Finding.DEMENTIA),
    "found_on",
)
IN_CARE = Count(
    "in_care",
    _("People in care"),
    _("People found to have dementia by the last day, who had not moved away or died."),
    EXAMINATIONS,
    in_care,
)
CARE_VISITS = Count(
    "care_visits",
    _("Care visits"),
    _("Visits to people in care, and their families' own check-ins."),
    CARE_VISITS_MADE,
    dated_by="taken_on",
    counts_people=False,
)
URGENT = Count(
    "urgent",
    _("Need help now"),
    _("People with an urgent need that is still open today."),
    PEOPLE,
    lambda people, _day: lists.urgent(people),
    TODAY,
)
NOT_REFERRED = Count(
    "not_referred",
    _("Need a doctor, not referred"),
    _("People who need a doctor today, and have no referral for it."),
    PEOPLE,
    lambda people, _day: lists.not_referred(people),
    TODAY,
)
OVERDUE = Count(
    "overdue",
    _("Overdue at the clinic"),
    _("People whose referral or next appointment is past its day today."),
    REFERRALS,
    overdue,
    TODAY,
)

NEED_ATTENTION = [URGENT, NOT_REFERRED, OVERDUE]
MONTHLY: list[Count | Share | Median] = [
    *(REGISTERED, COVERED, COVERAGE, SCREENINGS, SCREENED, ADVISED),
    *(REFERRED, ARRIVED, COMPLETION, ATTENDED, MOVED_OR_DIED),
    *(ANSWERED, DAYS_TO_FINDING, DIAGNOSED, DEMENTIA, IN_CARE, CARE_VISITS),
]
BY_KEY = {each.key: each for each in (*MONTHLY, UNSCREENED, *NEED_ATTENTION)}
