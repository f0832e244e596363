"""An export's table of referrals, with what was found at each."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from screening.exports.columns import YES_NO, Column, listed
from screening.exports.records import ROWS_A_QUERY, Record
from screening.exports.unidentified import Disguise
from screening.records.findings import RuledOut, Severity, Subtype
from screening.records.models import Referral
from screening.records.models.people import Finding

TABLE = "referrals"
IDS = [
    Column("id", "pk", _("The referral's id.")),
    Column("person_id", "person", _("The same for every screening of one person.")),
    Column("screening_id", "screening", _("The screening that it was made from, if any.")),
    Column(
        "follows_id", "follows", _("The referral at whose visit a clinician made this one, if any.")
    ),
]
DAYS = [
    Column("made_on", "made_on", _("The day when they were referred.")),
    Column("due_on", "due_on", _("When they were due there.")),
    Column("closed_on", "closed_on", _("The day of its outcome.")),
    Column("signed_on", "signed_finding__on", _("The day of the signed finding.")),
]
HARMLESS = [
    Column("site", "site__name", _("Site")),
    Column("sex", "person__sex", _("Sex")),
    Column("invitation", "is_invitation", _("An invitation to the accuracy sample."), YES_NO),
    Column("state", "state", _("Referral"), Referral.State.choices),
    Column("finding", "diagnosis", _("Finding"), Finding.choices),
    Column("signed", "signed_finding__value", _("A clinician signed the finding."), YES_NO),
    Column(
        "severity",
        "signed_finding__severity",
        _("How far the dementia has gone."),
        Severity.choices,
    ),
    Column(
        "subtype", "signed_finding__subtype", _("The type of dementia, if known."), Subtype.choices
    ),
    Column(
        "ruled_out",
        "signed_finding__ruled_out",
        _("What was ruled out, with a semicolon between each."),
        RuledOut.choices,
    ),
]
IDENTIFYING = [
    Column("cause", "signed_finding__cause", _("The other cause that was found.")),
    Column("code", "code", _("Referral code")),
    Column("facility", "facility__name", _("Where they were referred.")),
    Column("name", "person__name", _("Name")),
    Column("phone", "person__phone", _("Phone")),
    Column("birth_date", "person__birth_date", _("Date of birth, if known.")),
    Column("outside_id", "person__outside_id", _("Health id")),
]


class ReferralTable:
    def __init__(self, referrals: QuerySet[Referral], disguise: Disguise | None) -> None:
        self.referrals, self.disguise = referrals, disguise
        self.columns = [*IDS, *DAYS, *HARMLESS, *([] if disguise else IDENTIFYING)]
        self.headings = [column.name for column in self.columns]

    def records(self, note_people: Callable[[Iterable[str]], None]) -> Iterator[Record]:
        rows = rest = self.referrals.order_by("pk").values_list(*(c.path for c in self.columns))
        while fetched := list(rest[:ROWS_A_QUERY]):
            rest = rows.filter(pk__gt=fetched[-1][0])
            note_people(str(row[1]) for row in fetched)
            records = [self.tidied(dict(zip(self.headings, row, strict=True))) for row in fetched]
            yield from sorted(records, key=lambda record: record["id"])

    def tidied(self, record: Record) -> Record:
        for name in (column.name for column in IDS if record[column.name]):
            pk = str(record[name])
            record[name] = self.disguise.pseudonym(pk) if self.disguise else pk
        for name in (column.name for column in DAYS if record[column.name]):
            record[name] = str(record[name])[: 7 if self.disguise else None]
        return record | {
            "invitation": int(record["invitation"]),
            "finding": record["finding"] or record["signed"],
            "signed": int(
                record["signed"] is not None and record["finding"] in ("", record["signed"])
            ),
            "ruled_out": ";".join(record["ruled_out"] or ()),
        }

    def rows(self, note_people: Callable[[Iterable[str]], None]) -> Iterator[list[Any]]:
        return (list(record.values()) for record in self.records(note_people))

    def dictionary(self) -> Iterator[tuple[str, str, str, str]]:
        remarks = {column.name: gettext("Made for this export alone.") for column in IDS}
        remarks |= {column.name: gettext("Given as a month.") for column in DAYS}
        for name, _path, meaning, options in self.columns:
            remark = remarks.get(name, "") if self.disguise else ""
            yield TABLE, name, f"{meaning} {remark}".strip(), listed(options)
