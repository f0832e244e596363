"""Takes away again, in a restored database, what was taken away after its backup was made."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar
from uuid import UUID

from django.contrib.sessions.models import Session
from django.utils import timezone
from django_otp.plugins.otp_totp.models import TOTPDevice

from screening.operations.backups import removals as lists
from screening.operations.backups.archive import Manifest
from screening.operations.backups.removals import NEVER, AccountState, PhoneState, Removals
from screening.records import links, services
from screening.records.families import is_taken_up
from screening.records.models import (
    Account,
    Erasure,
    Fact,
    Link,
    Person,
    Phone,
    Receipt,
    UnplacedFinding,
)
from screening.records.permissions import Role
from screening.records.phones import unsaved_phone

BATCH = 500
T = TypeVar("T")
# Passwords and authenticator apps by their digest. Only a database that is replaced has them.
Credentials = dict[str, tuple[str, list[TOTPDevice]]]


@dataclass(frozen=True)
class Reapplied:
    people: int
    links: int
    entries: int
    phones: int
    without_password: list[str]
    made_inactive: list[str]


def current_credentials() -> Credentials:
    return {
        lists.credentials_digest(account): (account.password, lists.authenticators(account))
        for account in lists.accounts()
    }


def reapply(removals: Removals, credentials: Credentials, manifest: Manifest) -> Reapplied:
    Session.objects.all().delete()  # or whoever has signed out since would be signed in
    without_password = []
    for account in lists.accounts():
        state = removals.accounts.get((account.pk, account.date_joined))
        if state and state.version > (account.access_changed_at or NEVER, manifest.taken_at):
            if not replace_credentials(account, state, credentials):
                without_password.append(account.username)
            restrict(account, state)
    made_inactive = keep_names_of_cut_off(removals.phones.values())
    return Reapplied(
        people=erase_people(removals.people),
        links=end_links(removals.links),
        entries=withdraw_entries(removals.entries),
        phones=update_phones(removals.phones, manifest.secret_key),
        without_password=without_password,
        made_inactive=made_inactive,
    )


def batches(items: Iterable[T]) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, BATCH)):
        yield batch


def erase_people(ids: set[UUID]) -> int:
    """How many of them the backup held."""
    before, unregistered = Person.objects.count(), 0
    for batch in batches(ids):
        services.erase(people=Person.objects.filter(pk__in=batch), actor=None)
        rejected = Receipt.objects.filter(person_id__in=batch).values_list("person_id", flat=True)
        for person_id in filter(None, set(rejected)):
            services.erase_unregistered(person_id=person_id, actor=None)
            unregistered += 1
        # Those registered after the backup too, whom a phone may still send.
        Erasure.objects.bulk_create([Erasure(pk=pk) for pk in batch], ignore_conflicts=True)
    return before - Person.objects.count() + unregistered


def end_links(digests: set[str]) -> int:
    tokens = Link.objects.values_list("token", flat=True)
    ended = [token for token in tokens if links.digest(token) in digests]
    for batch in batches(ended):
        owners = Link.objects.filter(token__in=batch, kind=Link.Kind.OWNER)
        # They deleted their answers, and the programme kept its record.
        theirs = Person.objects.filter(journey__links__in=owners)
        kept = [person.pk for person in theirs if is_taken_up(person)]
        services.end_journeys(people=Person.objects.filter(pk__in=kept))
        Link.objects.filter(token__in=batch).delete()
    return len(ended)


def withdraw_entries(ids: set[UUID]) -> int:
    """An urgent sign that a family unticked comes back, as their page then shows it again."""
    count = 0
    for batch in batches(ids):
        count += UnplacedFinding.objects.filter(pk__in=batch).delete()[0]
        facts = Fact.objects.filter(pk__in=batch).exclude(kind__in=["screened", "undone"])
        count += sum(services.undo_again(fact=fact) for fact in facts)
    return count


def replace_credentials(account: Account, state: AccountState, credentials: Credentials) -> bool:
    """False if the old ones had to go and the new ones are not known."""
    if lists.credentials_digest(account) == state.credentials_digest:
        return True
    TOTPDevice.objects.filter(user=account).delete()
    if state.credentials_digest not in credentials:
        account.set_unusable_password()
        return False
    account.password, devices = credentials[state.credentials_digest]
    for device in devices:
        device.pk = None
        device.save()
    return True


def restrict(account: Account, state: AccountState) -> None:
    """Rights that were given since are not given again: they may be the reason for the restore."""
    account.is_active &= state.is_active
    account.is_superuser &= state.is_superuser
    account.needs_second_factor |= state.needs_second_factor
    is_promoted = state.role == Role.REVIEWER and account.role != Role.ADMIN
    if not (is_promoted or state.role == Role.ADMIN):
        account.role = state.role
    account.access_changed_at = state.access_changed_at
    account.invited_at = max(filter(None, [account.invited_at, state.invited_at]), default=None)
    account.save()
    account.sites.remove(*(site for site in account.sites.all() if site.pk not in state.sites))
    account.facilities.remove(*account.facilities.exclude(pk__in=state.facilities))


def keep_names_of_cut_off(states: Iterable[PhoneState]) -> list[str]:
    """A phone needs only its worker's name to be let in, so it could return with a new account."""
    known = set(Phone.objects.values_list("pk", flat=True))
    names = {state.worker for state in states if state.is_cut_off and state.id not in known}
    missing = sorted(names - set(Account.objects.values_list("username", flat=True)))
    for username in missing:
        account = Account(username=username, is_active=False, access_changed_at=timezone.now())
        account.set_unusable_password()
        account.save()
    return missing


def update_phones(states: dict[UUID, PhoneState], secret_key: str) -> int:
    """How many were revoked again. One enrolled since gets its row, or it would count as new."""
    known = {phone.pk: phone for phone in Phone.objects.all()}
    workers = {account.username: account for account in Account.objects.all()}
    revoked = 0
    for state in states.values():
        phone = known.get(state.id)
        if phone is None:
            if state.worker not in workers:
                continue
            phone = unsaved_phone(state.id, workers[state.worker], secret_key)
            phone.created_at = state.signed_in_at
        if state.signed_in_at > (phone.signed_in_again_at or phone.created_at):
            phone.signed_in_again_at = state.signed_in_at
        if state.revoked_at and not phone.revoked_at:
            phone.revoked_at = state.revoked_at
            revoked += 1
        phone.save()
    return revoked
