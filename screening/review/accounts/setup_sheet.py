"""Reads the one spreadsheet that sets up sites, villages, facilities and accounts."""

from typing import Any, BinaryIO, NamedTuple

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.utils.translation import get_language_info
from django.utils.translation import gettext as _

from modeling.tables import Limits, TableError, open_table
from questionnaires.fields import as_word, country_codes
from screening.records import audit
from screening.records.actions import Action
from screening.records.models import Account, Facility, Site, Village
from screening.records.models.places import time_zones

SITE_FACTS = ["country", "language", "time_zone"]
COLUMNS = ["site", *SITE_FACTS, "village", "facility", "username", "name", "role"]
LIMITS = Limits(file_bytes=2_000_000, rows=5000, columns=100, unpacked_bytes=20_000_000)
ROLES = {"worker": "worker", "health worker": "worker", "reviewer": "reviewer"}

Row = dict[str, str]


class Fault(NamedTuple):
    row: int
    column: str
    cause: str


def known_spellings() -> dict[str, dict[str, str]]:
    languages = {
        as_word(get_language_info(code)[name]): code
        for code, _label in settings.LANGUAGES
        for name in ("code", "name", "name_local")
    }
    return {
        "country": country_codes(),
        "language": languages,
        "time_zone": {as_word(zone): zone for zone in time_zones()},
        "role": ROLES,
    }


class Setup:
    """What a sheet would add. Whatever is there already, in any case of letters, is left alone."""

    def __init__(self, file: BinaryIO) -> None:
        self.faults: list[Fault] = []
        self.spellings = known_spellings()
        self.sites = {as_word(site.name): site for site in Site.objects.all()}
        self.accounts = {account.username.casefold(): account for account in Account.objects.all()}
        self.places = {
            (model, as_word(site), as_word(name))
            for model in (Village, Facility)
            for site, name in model.objects.values_list("site__name", "name")
        }
        self.new: dict[Any, list[Any]] = {Site: [], Village: [], Facility: [], Account: []}
        self.postings: list[tuple[Account, Site]] = []
        with open_table(file, COLUMNS, LIMITS) as table:
            if "site" not in table.columns:
                raise TableError(_("The file has no column called site."))
            self.ignored = [name for name in table.columns if name not in COLUMNS]
            for self.row_number, cells in table.rows:
                if misfit := table.misfit(cells):
                    self.refuse("", misfit)
                else:
                    self.read(self.tidied(dict(zip(table.columns, cells, strict=True))))

    def refuse(self, column: str, cause: str) -> None:
        self.faults.append(Fault(self.row_number, column, cause))

    def tidied(self, cells: Row) -> Row:
        row = {name: " ".join(cells.get(name, "").split()) for name in COLUMNS}
        for name, spellings in self.spellings.items():
            row[name] = spellings.get(as_word(row[name]), row[name])
        return row

    def add(self, record: models.Model, **columns: str) -> None:
        """`columns` says which column each field to be checked came from."""
        unchecked = [field.name for field in record._meta.fields if field.name not in columns]
        try:
            record.clean_fields(exclude=unchecked)
        except ValidationError as error:
            for field, causes in error.message_dict.items():
                self.refuse(columns[field], causes[0])
        self.new[type(record)].append(record)

    def read(self, row: Row) -> None:
        if not row["site"]:
            return self.refuse("site", _("Name the site in every row."))
        site = self.site_of(row)
        for model, column in ((Village, "village"), (Facility, "facility")):
            key = (model, as_word(site.name), as_word(row[column]))
            if row[column] and key not in self.places:
                self.places.add(key)
                self.add(model(site=site, name=row[column]), name=column)
        if row["role"] and row["role"] not in ROLES:
            self.refuse("role", _("Choose one of: %s.") % "worker, reviewer")
        elif row["username"]:
            self.postings.append((self.account_of(row), site))
        elif row["name"] or row["role"]:
            self.refuse("username", _("Give this person a username to sign in with."))
        return None

    def site_of(self, row: Row) -> Site:
        facts = {name: row[name] for name in SITE_FACTS if row[name]}
        if (site := self.sites.get(as_word(row["site"]))) is None:
            site = self.sites[as_word(row["site"])] = Site(name=row["site"], **facts)
            self.add(site, name="site", **{name: name for name in SITE_FACTS})
        for name, value in facts.items():
            self.expect(name, value, getattr(site, name))
        return site

    def account_of(self, row: Row) -> Account:
        if (account := self.accounts.get(row["username"].casefold())) is None:
            account = self.accounts[row["username"].casefold()] = Account(
                username=Account.normalize_username(row["username"]),
                first_name=row["name"],
                role=row["role"] or Account.Role.WORKER,
                password=make_password(None),
            )
            self.add(account, username="username", first_name="name")
        self.expect("role", row["role"], account.role)
        # Two people under one username would share their lists.
        self.expect("name", row["name"], account.get_full_name())
        return account

    def expect(self, column: str, given: str, known: str) -> None:
        if given and known and as_word(given) != as_word(known):
            self.refuse(column, _("This differs from “%s”, which was given before.") % known)

    @transaction.atomic
    def save(self, actor: Account) -> None:
        for model, records in self.new.items():
            if model.objects.bulk_create(records):
                audit.log(actor, Action[f"ADD_{model._meta.model_name}".upper()], *records)
        posting = Account.sites.through
        posting.objects.bulk_create(
            (posting(account=account, site=site) for account, site in self.postings),
            ignore_conflicts=True,
        )
        audit.log(actor, Action.SET_UP)
