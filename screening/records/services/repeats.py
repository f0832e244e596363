"""Dating the check before each check, so that a study can tell whose first it is in any period."""

from collections.abc import Iterable
from datetime import date
from uuid import UUID

from django.db.models import BooleanField, ExpressionWrapper, Q

from screening.instruments import MAIN
from screening.records import bulk
from screening.records.history import History
from screening.records.models import Screening
from screening.records.models.screenings import IS_STUDIED, NEWEST
from screening.results.result import Status

COUNTS = ExpressionWrapper(IS_STUDIED & Q(status=Status.SCORED), BooleanField())


def date_repeats(histories: Iterable[History]) -> None:
    """From the stored rows, since a fact does not say whether its check could be scored."""
    people = {pk for history in histories if len(history.checks) > 1 for pk in history.records}
    latest: dict[UUID, date] = {}
    changes = {}
    for ids in bulk.batches(people, bulk.MOST_VALUES):
        checks = Screening.objects.filter(person__in=ids, form=MAIN.slug).order_by(*NEWEST, "pk")
        for pk, person, taken_on, previous_on, counts in checks.values_list(
            "pk", "person", "taken_on", "previous_on", COUNTS
        ):
            if previous_on != latest.get(person):
                changes[pk] = {"previous_on": latest.get(person)}
            if counts:
                latest[person] = taken_on
    bulk.update(Screening, changes)
