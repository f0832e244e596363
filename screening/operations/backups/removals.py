"""The list of erasures and of access that was taken away, which a restore applies again.

It is a CSV file with ids, digests and staff's usernames, and no health data or secret.
"""

import csv
import hashlib
import logging
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Any
from uuid import UUID

from django.conf import settings
from django.db.models import Count, Max, QuerySet
from django.utils import timezone
from django_otp.plugins.otp_totp.models import TOTPDevice
from pydantic import AwareDatetime, BaseModel

from modeling.tables import TableError, open_table
from modeling.tables.limits import Limits
from screening.operations.backups.archive import whole_file
from screening.records.actions import Action
from screening.records.models import Account, AuditEvent, Erasure, Phone
from screening.records.permissions import Role
from screening.records.phones import is_active

FILE_NAME = "erasures.csv"
# A row fills one of them. A list from 0.1.0 has only the first.
COLUMNS = ["person_id", "link", "phone", "account"]
LIMITS = Limits(file_bytes=10**10, rows=10**8)
NEVER = datetime.min.replace(tzinfo=UTC)

logger = logging.getLogger(__name__)


class PhoneState(BaseModel):
    id: UUID
    worker: str
    signed_in_at: AwareDatetime
    revoked_at: AwareDatetime | None
    is_cut_off: bool

    @property
    def version(self) -> tuple[bool, datetime, bool]:
        return bool(self.revoked_at), self.signed_in_at, self.is_cut_off


class AccountState(BaseModel):
    # With the id, it tells an account from one that was given the same id after a restore.
    date_joined: AwareDatetime
    id: int
    as_of: AwareDatetime
    access_changed_at: AwareDatetime | None
    invited_at: AwareDatetime | None
    is_active: bool
    is_superuser: bool
    needs_second_factor: bool
    role: Role
    sites: list[int]
    facilities: list[int] = []
    credentials_digest: str

    @property
    def version(self) -> tuple[datetime, datetime]:
        return self.access_changed_at or NEVER, self.as_of


@dataclass
class Removals:
    people: set[UUID] = field(default_factory=set)
    links: set[str] = field(default_factory=set)
    phones: dict[UUID, PhoneState] = field(default_factory=dict)
    accounts: dict[tuple[int, datetime], AccountState] = field(default_factory=dict)

    def add_phone(self, state: PhoneState) -> None:
        keep_later(self.phones, state.id, state)

    def add_account(self, state: AccountState) -> None:
        keep_later(self.accounts, (state.id, state.date_joined), state)

    def add_database(self) -> None:
        self.people.update(Erasure.objects.values_list("pk", flat=True))
        self.links.update(ended_links().values_list("subject", flat=True))
        for phone in Phone.objects.select_related("worker"):
            self.add_phone(state_of_phone(phone))
        for account in accounts():
            self.add_account(state_of_account(account))

    def add_file(self, path: Path) -> None:
        with open_table(path, COLUMNS, LIMITS) as table:
            if COLUMNS[0] not in table.columns:
                raise TableError(
                    f"{path} has no column {COLUMNS[0]}. Make it with `backup --erasures`."
                )
            for number, cells in table.rows:
                for column, cell in zip(table.columns, cells, strict=False):
                    try:
                        self.add_cell(column, cell.strip())
                    except ValueError:
                        raise TableError(
                            f"{path}, row {number}: {column} is not as `backup` wrote it."
                        ) from None

    def add_cell(self, column: str, text: str) -> None:
        match column if text else None:
            case "person_id":
                self.people.add(UUID(text))
            case "link":
                self.links.add(bytes.fromhex(text).hex())
            case "phone":
                self.add_phone(PhoneState.model_validate_json(text))
            case "account":
                self.add_account(AccountState.model_validate_json(text))

    def write(self, file: IO[str]) -> None:
        rows = csv.DictWriter(file, COLUMNS, lineterminator="\n")
        rows.writeheader()
        rows.writerows({"person_id": person} for person in sorted(self.people))
        rows.writerows({"link": link} for link in sorted(self.links))
        rows.writerows({"phone": each.model_dump_json()} for each in self.phones.values())
        rows.writerows({"account": each.model_dump_json()} for each in self.accounts.values())


def keep_later(states: dict[Any, Any], key: object, state: PhoneState | AccountState) -> None:
    if key not in states or state.version >= states[key].version:
        states[key] = state


def ended_links() -> QuerySet[AuditEvent]:
    return AuditEvent.objects.filter(kind=Action.WITHDRAW_LINK.kind, action=Action.WITHDRAW_LINK)


def accounts() -> QuerySet[Account]:
    return Account.objects.prefetch_related("sites", "facilities", "totpdevice_set")


def authenticators(account: Any) -> list[TOTPDevice]:
    return [device for device in account.totpdevice_set.all() if device.confirmed]


def credentials_digest(account: Account) -> str:
    """Shows that they have changed. Without the password's salt, it cannot test a guess."""
    secrets = [account.password, *sorted(device.key for device in authenticators(account))]
    return hashlib.sha256(" ".join(secrets).encode()).hexdigest()[:32]


def state_of_account(account: Account) -> AccountState:
    derived = {
        "as_of": timezone.now(),
        "sites": [site.pk for site in account.sites.all()],
        "facilities": [facility.pk for facility in account.facilities.all()],
        "credentials_digest": credentials_digest(account),
    }
    copied = {name: getattr(account, name) for name in AccountState.model_fields.keys() - derived}
    return AccountState.model_validate(copied | derived)


def state_of_phone(phone: Phone) -> PhoneState:
    return PhoneState(
        id=phone.pk,
        worker=phone.worker.username,
        signed_in_at=phone.signed_in_again_at or phone.created_at,
        revoked_at=phone.revoked_at,
        is_cut_off=not is_active(phone),
    )


def fingerprint() -> object:
    """Quick to take, and different after anything is erased, or taken away in the console."""
    return (
        Erasure.objects.count(),
        ended_links().count(),
        Phone.objects.aggregate(Count("pk"), Max("revoked_at"), Max("signed_in_again_at")),
        Account.objects.aggregate(Max("access_changed_at"), Max("invited_at")),
    )


def save(removals: Removals | None = None) -> None:
    """Adds to the list beside the backups, so that a new and empty database takes nothing off it.

    The caller holds the folder's lock.
    """
    path, removals = settings.BACKUP_DIR / FILE_NAME, removals or Removals()
    if path.exists():
        try:
            removals.add_file(path)
        except TableError:
            logger.error("The list of erasures in BACKUP_DIR was damaged, and is written afresh.")
    removals.add_database()
    with whole_file(path) as draft, draft.open("w", encoding="utf-8") as file:
        removals.write(file)
