"""What each account may see. Staff pages reach records through here and nowhere else."""

from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from screening.records.models import (
    Account,
    Examination,
    Facility,
    Person,
    PresentedSlip,
    Receipt,
    Referral,
    Screening,
    Site,
    UnplacedFinding,
)
from screening.records.permissions import Permission, Reach, roles_with

Posting = Account.sites.through


def within(user: Account, person: str = "", site: str = "") -> Q:
    """`person` is the path from a record to its person. `site` names a site of its own."""
    match user.reach:
        case Reach.EVERYONE:
            return Q()
        case Reach.OWN_SITES:
            return Q(**{f"{site or person + 'site'}__in": user.site_ids})
        case Reach.OWN_LIST:
            sites = Posting.objects.filter(account=user).values("site")
            return Q(**{f"{person}worker": user, f"{person}site__in": sites})
        case Reach.OWN_FACILITIES:
            return Q(**{f"{person}pk__in": referrals_of(user).values("person")})


def facilities_of(user: Account) -> QuerySet[Facility]:
    return user.facilities.filter(site__in=user.site_ids).select_related("site")


def postings() -> QuerySet[Any]:
    """Each active worker with each of her sites."""
    workers = roles_with(Permission.USE_FIELD_APP)
    return Posting.objects.filter(account__is_active=True, account__role__in=workers)


def has_worker(person: str = "") -> Exists:
    """Whether someone's worker can still visit them: she is active, and works at their site."""
    theirs = {"account": OuterRef(f"{person}worker"), "site": OuterRef(f"{person}site")}
    return Exists(postings().filter(**theirs))


def sites_of(user: Account) -> QuerySet[Site]:
    return Site.objects.all() if user.reach is Reach.EVERYONE else user.sites.all()


def people_of(user: Account) -> QuerySet[Person]:
    return Person.objects.filter(within(user))


def screenings_of(user: Account) -> QuerySet[Screening]:
    return Screening.objects.filter(within(user, "person__", "site"))


def referrals_of(user: Account) -> QuerySet[Referral]:
    if user.reach is Reach.OWN_FACILITIES:
        hers = list(facilities_of(user).values_list("pk", flat=True))
        brought = PresentedSlip.objects.filter(facility__in=hers).values("referral")
        return Referral.objects.filter(Q(facility__in=hers) | Q(pk__in=brought))
    return Referral.objects.filter(within(user, "person__", "site"))


def unplaced_findings_of(user: Account) -> QuerySet[UnplacedFinding]:
    if user.reach is Reach.OWN_FACILITIES:
        return UnplacedFinding.objects.filter(facility__in=facilities_of(user))
    return UnplacedFinding.objects.filter(facility__site__in=sites_of(user))


def examinations_of(user: Account) -> QuerySet[Examination]:
    return Examination.objects.filter(within(user, "person__", "site"))


def colleagues_of(user: Account) -> QuerySet[Account]:
    accounts = Account.objects.order_by("username")
    if user.reach is Reach.EVERYONE:
        return accounts
    if user.reach is Reach.OWN_SITES:
        return accounts.filter(pk__in=Account.objects.filter(sites__in=user.site_ids))
    return accounts.filter(pk=user.pk)


def workers_of(user: Account) -> QuerySet[Account]:
    return colleagues_of(user).filter(role__in=roles_with(Permission.USE_FIELD_APP))


def workers_known_to(user: Account) -> QuerySet[Account]:
    """With those who have since left or changed role. Too slow for a list: look one up in it."""
    return Account.objects.filter(
        Q(pk__in=workers_of(user))
        | Exists(people_of(user).filter(worker=OuterRef("pk")))
        | Exists(screenings_of(user).filter(worker=OuterRef("pk")))
    )


def rejected_records_of(user: Account) -> QuerySet[Receipt]:
    rejected = Receipt.objects.exclude(rejected_because="")
    if user.reach is Reach.EVERYONE:
        return rejected
    named = {"pk": OuterRef("person_id")}
    # A record that names no known person could be from any of its worker's sites.
    only_hers = colleagues_of(user).exclude(sites__in=Site.objects.exclude(pk__in=user.site_ids))
    return rejected.filter(
        Exists(people_of(user).filter(**named))
        | Q(~Exists(Person.objects.filter(**named)), phone__worker__in=only_hers)
    )
