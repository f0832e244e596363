from screening.records.models.accounts import Account
from screening.records.models.audit import AuditEvent
from screening.records.models.clinic import PresentedSlip, UnplacedFinding
from screening.records.models.examinations import Examination
from screening.records.models.facts import Fact
from screening.records.models.help_lines import HelpLineEdit
from screening.records.models.imports import ImportBatch, ImportHabits
from screening.records.models.jobs import Job, StoredFile
from screening.records.models.journeys import Journey, Link
from screening.records.models.model_versions import LocalRates, ModelVersion
from screening.records.models.people import Erasure, Person
from screening.records.models.phones import Phone, Receipt
from screening.records.models.places import Facility, Site, Village
from screening.records.models.referrals import Attempt, Referral
from screening.records.models.screenings import Flag, Revision, Screening
from screening.records.models.translations import Translation

__all__ = [
    "Account",
    "Attempt",
    "AuditEvent",
    "Erasure",
    "Examination",
    "Facility",
    "Fact",
    "Flag",
    "HelpLineEdit",
    "ImportBatch",
    "ImportHabits",
    "Job",
    "Journey",
    "Link",
    "LocalRates",
    "ModelVersion",
    "Person",
    "Phone",
    "PresentedSlip",
    "Receipt",
    "Referral",
    "Revision",
    "Screening",
    "Site",
    "StoredFile",
    "Translation",
    "UnplacedFinding",
    "Village",
]
