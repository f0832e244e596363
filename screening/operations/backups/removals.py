"""The list of what was erased, withdrawn or revoked, which a restore applies again.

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
from django.db.models import Count, Max, Q, QuerySet
from django.utils import timezone
from django_otp.plugins.otp_totp.models import TOTPDevice
from pydantic import AwareDatetime, BaseModel

from modeling.tables import TableError, open_table
from modeling.tables.limits import Limits
from screening.operations.backups.archive import whole_file
from screening.records.actions import Action
from screening.records.models import Account, AuditEvent, Erasure, Fact, Phone
from screening.records.models.facts import FAMILY
from screening.records.permissions import Role
from screening.records.phones import is_active

FILE_NAME = "erasures.csv"
# A row fills one of them. A list from 0.1.0 has only the first.
COLUMNS = ["person_id", "link", "phone", "account", "entry"]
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
    # Facts, and findings that were signed against a code.
    entries: set[UUID] = field(default_factory=set)
    phones: dict[UUID, PhoneState] = field(default_factory=dict)
    accounts: dict[tuple[int, datetime], AccountState] = field(default_factory=dict)

    def add_phone(self, state: PhoneState) -> None:
        keep_later(self.phones, state.id, state)

    def add_account(self, state: AccountState) -> None:
        keep_later(self.accounts, (state.id, state.date_joined), state)

    def add_database(self) -> None:
        self.people.update(Erasure.objects.values_list("pk", flat=True))
        self.links.update(logged(Action.WITHDRAW_LINK).values_list("subject", flat=True))
        self.entries.update(withdrawn_entries())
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
            case "entry":
                self.entries.add(UUID(text))
            case "phone":
                self.add_phone(PhoneState.model_validate_json(text))
            case "account":
                self.add_account(AccountState.model_validate_json(text))

    def write(self, file: IO[str]) -> None:
        rows = csv.DictWriter(file, COLUMNS, lineterminator="\n")
        rows.writeheader()
        rows.writerows({"person_id": person} for person in sorted(self.people))
        rows.writerows({"link": link} for link in sorted(self.links))
        rows.writerows({"entry": entry} for entry in sorted(self.entries))
        rows.writerows({"phone": each.model_dump_json()} for each in self.phones.values())
        rows.writerows({"account": each.model_dump_json()} for each in self.accounts.values())


def keep_later(states: dict[Any, Any], key: object, state: PhoneState | AccountState) -> None:
    if key not in states or state.version >= states[key].version:
        states[key] = state


def logged(*changes: Action) -> QuerySet[AuditEvent]:
    return AuditEvent.objects.filter(action__in=changes)


def withdrawn_entries() -> set[UUID]:
    """
    What a family or a clinician took back. A phone sends its own undos again, and the console's
    may be the reason for the restore.
    """
    # Facts have no index but their person's.
    undos = logged(Action.UNDO).filter(Q(actor=None) | Q(actor__role=Role.CLINICIAN))
    undone = Fact.objects.filter(
        person__in=undos.values("person_id"), kind="undone", role__in=[FAMILY, Role.CLINICIAN]
    )
    # A backup may hold one as it was before it joined the record of someone since erased.
    erased = logged(Action.PLACE_FINDING).filter(person_id__in=Erasure.objects.values("pk"))
    unplaced = (logged(Action.DISCARD_FINDING) | erased).values_list("subject", flat=True)
    return {UUID(pk) for pk in (*(fact.data["fact"] for fact in undone), *unplaced)}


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
        logged(Action.WITHDRAW_LINK, Action.UNDO, Action.DISCARD_FINDING).count(),
        # Taking a site or facility away leaves `access_changed_at` as it was.
        logged(Action.CHANGE_ACCOUNT).count(),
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
