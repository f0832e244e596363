"""Who is on which list. Each narrows some people, whom the caller has already scoped."""

from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from screening.records import scope
from screening.records.families import UNREACHABLE
from screening.records.models import Account, Journey, Person


def list_of(worker: Account) -> QuerySet[Person]:
    return scope.people_of(worker).filter(status=Person.Status.ACTIVE)


def not_referred(people: QuerySet[Person]) -> QuerySet[Person]:
    return people.filter(~UNREACHABLE, awaits_referral=True)


def without_worker(people: QuerySet[Person]) -> QuerySet[Person]:
    """A family that checks by itself is here only once it has asked to be contacted."""
    lists = people.exclude(worker=None).values("worker", "site").distinct().order_by()
    unserved = Q(worker=None, site__isnull=False) & ~UNREACHABLE
    # Asked of each list and not of each person, of whom there are a thousand times as many.
    served = set(scope.postings().values_list("account", "site"))
    for each in lists:
        if (each["worker"], each["site"]) not in served:
            unserved |= Q(**each)
    return people.filter(unserved, status=Person.Status.ACTIVE)


def urgent(people: QuerySet[Person]) -> QuerySet[Person]:
    """Those whose `need` is "offer_again" have declined to get help."""
    return people.filter(~UNREACHABLE, is_urgent=True)


def stronger_advice(people: QuerySet[Person]) -> QuerySet[Person]:
    return people.filter(~UNREACHABLE, advice_raised=True)


def families_among(people: QuerySet[Person]) -> QuerySet[Person]:
    """As a subquery, so that the database starts from them and not from everyone in need."""
    return people.filter(pk__in=Journey.objects.values("person"))


def asked_for_contact(people: QuerySet[Person]) -> QuerySet[Person]:
    """Until they are given a worker, or have been called and have nothing else to be done."""
    latest_today = timezone.localdate() + timedelta(1)  # A site's day may be ahead of ours.
    is_waiting = Q(next_due__lte=latest_today) | Q(need_due__isnull=False)
    return families_among(people).filter(is_waiting, ~UNREACHABLE, worker=None)


def unreachable(people: QuerySet[Person]) -> QuerySet[Person]:
    """They need a doctor, and are on none of the lists above, which ask someone to act."""
    return families_among(people).filter(UNREACHABLE, need_due__isnull=False)


def in_conflict(people: QuerySet[Person]) -> QuerySet[Person]:
    return people.filter(has_conflict=True)


def held(people: QuerySet[Person]) -> QuerySet[Person]:
    return people.filter(is_held=True)
