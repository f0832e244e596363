"""Moving people from one health worker's list to another's."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from screening.records import audit
from screening.records.actions import Action
from screening.records.models import Account, Person


@transaction.atomic
def reassign(*, people: QuerySet[Person], worker: Account, actor: Account) -> int:
    """Moves those who live in one of the worker's sites, and says how many that was."""
    ids = list(people.filter(site__in=worker.site_ids).values_list("pk", flat=True))
    if ids:
        Person.objects.filter(pk__in=ids).update(worker=worker, changed_at=timezone.now())
        audit.log(actor, Action.ASSIGN, *map(audit.About, ids))
    return len(ids)
