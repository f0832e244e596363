"""Reads the one spreadsheet that sets up sites, villages, facilities and accounts."""

from typing import Any, BinaryIO, NamedTuple

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.utils.translation import get_language_info, gettext_lazy
from django.utils.translation import gettext as _

from modeling.tables import Limits, RowNumber, TableError, open_table
from questionnaires.fields import Country
from questionnaires.spelling import DITTO, as_word, label_key, meanings
from questionnaires.validation import judge
from screening.reading.headings import Headings
from screening.records import audit
from screening.records.actions import Action
from screening.records.models import Account, Facility, Site, Village
from screening.records.models.places import time_zones
from screening.records.permissions import Reach

SITE_FACTS = ["country", "language", "time_zone"]
LABELS: dict[str, list[Any]] = {
    "site": [gettext_lazy("Site")],
    "country": [gettext_lazy("Country")],
    "language": [gettext_lazy("Language")],
    "time_zone": [gettext_lazy("Time zone")],
    "village": [gettext_lazy("Village"), "village name"],
    "facility": [gettext_lazy("Facility"), "facility name"],
    "username": [gettext_lazy("Username")],
    "name": [gettext_lazy("Name"), "full name"],
    "role": [gettext_lazy("Role")],
}
COLUMNS = list(LABELS)
# In these, a ditto stands for the cell above.
SHARED = [name for name in COLUMNS if name not in ("username", "name")]
LIMITS = Limits(file_bytes=2_000_000, rows=5000, columns=100, unpacked_bytes=20_000_000)
ROLES = [Account.Role.WORKER, Account.Role.REVIEWER, Account.Role.CLINICIAN]
COUNTRY = Country("")

Row = dict[str, str]


class Fault(NamedTuple):
    row: RowNumber
    column: str
    cause: str


def known_spellings() -> dict[str, dict[str, str]]:
    languages = {
        label_key(get_language_info(code)[name]): code
        for code, _label in settings.LANGUAGES
        for name in ("code", "name", "name_local")
    }
    return {
        "language": languages,
        "time_zone": {label_key(zone): zone for zone in time_zones() if "GMT" not in zone},
        "role": meanings((each, role.value) for role in ROLES for each in (role.value, role.label)),
    }


class Setup:
    """What a sheet would add. Whatever is there already, in any case of letters, is left alone."""

    def __init__(self, file: BinaryIO) -> None:
        self.faults: list[Fault] = []
        self.spellings, self.above = known_spellings(), dict.fromkeys(SHARED, "")
        self.sites = {as_word(site.name): site for site in Site.objects.all()}
        accounts = Account.objects.prefetch_related("sites", "facilities")
        self.accounts = {account.username.casefold(): account for account in accounts}
        self.places: dict[tuple[Any, str, str], Any] = {
            (model, as_word(place.site.name), as_word(place.name)): place
            for model in (Village, Facility)
            for place in model.objects.select_related("site")
        }
        self.new: dict[Any, list[Any]] = {Site: [], Village: [], Facility: [], Account: []}
        self.postings: list[tuple[Account, Site]] = []
        self.practices: list[tuple[Account, Facility]] = []
        # Places given to accounts that exist. An old sheet may give back what was taken away.
        self.granted: set[tuple[Account, str]] = set()
        with open_table(file, Headings(LABELS), LIMITS) as table:
            if any("site" not in columns for columns in table.sheets.values()):
                raise TableError(_("The file has no column called site."))
            self.ignored = [*table.unknown, *(sheet.name for sheet in table.left_out)]
            for self.row_number, cells in table.rows:
                if misfit := table.misfit(cells):
                    self.refuse("", misfit.translated(_))
                else:
                    self.read(self.tidied(dict(zip(table.columns, cells, strict=True))))

    def refuse(self, column: str, cause: str) -> None:
        self.faults.append(Fault(self.row_number, column, cause))

    def tidied(self, cells: Row) -> Row:
        row = {name: " ".join(cells.get(name, "").split()) for name in COLUMNS}
        for name in SHARED:
            row[name] = self.above[name] if DITTO.fullmatch(row[name]) else row[name]
            self.above[name] = row[name]
        for name, spellings in self.spellings.items():
            row[name] = spellings.get(label_key(row[name]), row[name])
        row["country"] = judge(COUNTRY, row["country"]).value or row["country"]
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
                self.places[key] = model(site=site, name=row[column])
                self.add(self.places[key], name=column)
        if row["role"] and row["role"] not in ROLES:
            self.refuse("role", _("Choose one of: %s.") % ", ".join(ROLES))
        elif row["username"]:
            self.post(self.account_of(row), site, row["facility"])
        elif row["name"] or row["role"]:
            self.refuse("username", _("Give this person a username to sign in with."))
        return None

    def post(self, account: Account, site: Site, facility: str) -> None:
        self.postings.append((account, site))
        if account.pk and site not in account.sites.all():
            self.granted.add((account, site.name))
        if account.reach is not Reach.OWN_FACILITIES:
            return
        if facility:
            place = self.places[Facility, as_word(site.name), as_word(facility)]
            self.practices.append((account, place))
            if account.pk and place not in account.facilities.all():
                self.granted.add((account, place.name))
        else:
            self.refuse("facility", _("Name the facility where this clinician works."))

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
        if self.granted:
            audit.log(actor, Action.CHANGE_ACCOUNT, *{account for account, _place in self.granted})
        for model, records in self.new.items():
            if model.objects.bulk_create(records):
                audit.log(actor, Action[f"ADD_{model._meta.model_name}".upper()], *records)
        posting = Account.sites.through
        posting.objects.bulk_create(
            (posting(account=account, site=site) for account, site in self.postings),
            ignore_conflicts=True,
        )
        practice = Account.facilities.through
        practice.objects.bulk_create(
            (practice(account=account, facility=place) for account, place in self.practices),
            ignore_conflicts=True,
        )
        audit.log(actor, Action.SET_UP)
