"""Removes families' answers when the time that they were promised is up."""

from contextlib import suppress
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from screening.records.models import Erasure, Journey, Person
from screening.records.services import Gone, end_journeys, locked

DAYS_IN_A_MONTH = 365 / 12
BATCH = 500


def result_lifetime() -> timedelta:
    return timedelta(days=int(settings.RESULT_MONTHS * DAYS_IN_A_MONTH))


def kept_until(journey: Journey) -> datetime:
    """A repeat that is begun on a result's last day still has a draft's time."""
    as_a_draft = journey.changed_at + timedelta(days=settings.DRAFT_DAYS)
    if not journey.last_result_at:
        return as_a_draft
    as_a_result = journey.last_result_at + result_lifetime()
    return max(as_a_result, as_a_draft) if journey.form else as_a_result


def drop_abandoned_forms(since: datetime) -> None:
    """Beside a result, unfinished answers last no longer than any others. An urgent sign stays."""
    abandoned = (
        Journey.objects.filter(changed_at__lt=since)
        .exclude(form="")
        .exclude(screening_ids__has_key="urgent")
    )
    for person in abandoned.values_list("person", flat=True):
        with suppress(Gone), locked(person):
            for journey in abandoned.filter(person=person):
                journey.drop_unfinished()
                journey.save()


def remove_expired() -> None:
    now = timezone.now()
    idle_since = now - timedelta(days=settings.DRAFT_DAYS)
    is_idle = Q(changed_at__lt=idle_since)
    expired = Journey.objects.filter(
        (Q(last_result_at=None) & is_idle)
        | (Q(last_result_at__lt=now - result_lifetime()) & (Q(form="") | is_idle))
    )
    while ids := list(expired.values_list("person", flat=True)[:BATCH]):
        end_journeys(people=Person.objects.filter(pk__in=ids))
    drop_abandoned_forms(idle_since)
    Erasure.objects.filter(kept_until__lt=now).delete()
