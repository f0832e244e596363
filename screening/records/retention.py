"""Removes families' answers when the time that they were promised is up."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from screening.records.models import Erasure, Journey, Person
from screening.records.services import end_journeys

DAYS_IN_A_MONTH = 365 / 12
BATCH = 500


def result_lifetime() -> timedelta:
    return timedelta(days=int(settings.RESULT_MONTHS * DAYS_IN_A_MONTH))


def kept_until(journey: Journey) -> datetime:
    if journey.last_result_at:
        return journey.last_result_at + result_lifetime()
    return journey.changed_at + timedelta(days=settings.DRAFT_DAYS)


def remove_expired() -> None:
    now = timezone.now()
    expired = Journey.objects.filter(
        Q(last_result_at=None, changed_at__lt=now - timedelta(days=settings.DRAFT_DAYS))
        | Q(last_result_at__lt=now - result_lifetime())
    )
    while ids := list(expired.values_list("person", flat=True)[:BATCH]):
        end_journeys(people=Person.objects.filter(pk__in=ids))
    Erasure.objects.filter(kept_until__lt=now).delete()
