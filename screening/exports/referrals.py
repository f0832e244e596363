"""An export's table of referrals, with what was found at each."""

from collections.abc import Iterator
from operator import itemgetter

from django.db.models import QuerySet
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from screening.exports.columns import BIRTH, YES_NO, Column, listed
from screening.exports.ids import hyphenated
from screening.exports.paging import Record, read_ahead
from screening.exports.records import after_id
from screening.exports.tables import Table
from screening.exports.unidentified import SHUFFLED, Disguise
from screening.jobs import Run
from screening.records.bulk import batches
from screening.records.findings import RuledOut, Severity, Subtype
from screening.records.models import Referral
from screening.records.models.people import Finding

TABLE, SIGNED = "referrals", "signed_finding"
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
    BIRTH,
    Column("outside_id", "person__outside_id", _("Health id")),
]


class ReferralTable:
    def __init__(self, referrals: QuerySet[Referral], disguise: Disguise | None, run: Run) -> None:
        self.referrals, self.disguise, self.run = referrals, disguise, run
        self.columns = [*IDS, *DAYS, *HARMLESS, *([] if disguise else IDENTIFYING)]
        self.headings = [column.name for column in self.columns]
        self.signed = {
            column.name: column.path.removeprefix(f"{SIGNED}__")
            for column in self.columns
            if column.path.startswith(SIGNED)
        }

    def records(self) -> Iterator[Record]:
        own = {c.name: c.path for c in self.columns if c.name not in self.signed}
        rows, job = self.referrals.order_by("pk"), self.run.job
        found = read_ahead(
            rows, own, {SIGNED: SIGNED}, after_id, lambda _n: self.run.progress(job.done, job.total)
        )
        for records in batches(found, SHUFFLED):
            self.run.holds(record["person_id"] for record in records)
            yield from sorted(map(self.tidied, records), key=itemgetter("id"))

    def tidied(self, record: Record) -> Record:
        for name, key in self.signed.items():
            record[name] = record[SIGNED].get(key)
        for column in IDS:
            if pk := record[column.name] and hyphenated(record[column.name]):
                record[column.name] = self.disguise.pseudonym(pk) if self.disguise else pk
        for column in DAYS if self.disguise else ():
            record[column.name] = record[column.name] and record[column.name][:7]
        finding, signed = record["finding"], record["signed"]
        record["invitation"], record["finding"] = int(record["invitation"]), finding or signed
        record["signed"] = int(signed is not None and finding in ("", signed))
        record["ruled_out"] = ";".join(record["ruled_out"] or ())
        return {name: record[name] for name in self.headings}

    def table(self) -> Table:
        uncoded = [c.name for c in self.columns if not (c.options or c in IDS or c in DAYS)]
        days = [] if self.disguise else [column.name for column in (*DAYS, BIRTH)]
        return Table(TABLE, self.headings, uncoded, self.records(), days)

    def dictionary(self) -> Iterator[tuple[str, str, str, str]]:
        remarks = {column.name: gettext("Made for this export alone.") for column in IDS}
        remarks |= {column.name: gettext("Given as a month.") for column in DAYS}
        for name, _path, meaning, options in self.columns:
            remark = remarks.get(name, "") if self.disguise else ""
            yield TABLE, name, f"{meaning} {remark}".strip(), listed(options)
