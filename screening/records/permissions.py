"""What each role may do, and to whom. Pages and jobs ask for a permission, never for a role."""

from enum import Enum, StrEnum, auto
from typing import NamedTuple

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _


class Role(TextChoices):
    ADMIN = "admin", _("Admin")
    REVIEWER = "reviewer", _("Reviewer")
    WORKER = "worker", _("Health worker")
    CLINICIAN = "clinician", _("Clinician")


class Permission(StrEnum):
    USE_FIELD_APP = auto()
    # Looking slips up, and signing findings.
    USE_CLINIC = auto()
    VIEW_RECORDS = auto()
    # Deciding on screenings, conflicts and held visits.
    REVIEW = auto()
    # Correcting, merging and undoing.
    EDIT_RECORDS = auto()
    REFER = auto()
    ASSIGN = auto()
    RESCUE = auto()
    VIEW_REPORTS = auto()
    EXPORT = auto()
    IMPORT = auto()
    ERASE = auto()
    MANAGE_ACCOUNTS = auto()
    MANAGE_SITES = auto()
    MANAGE_MODELS = auto()
    MANAGE_LANGUAGES = auto()
    VIEW_AUDIT = auto()


class Reach(Enum):
    """Whose records a role's permissions apply to. `scope` turns each into a filter."""

    EVERYONE = auto()
    OWN_SITES = auto()
    OWN_LIST = auto()
    OWN_FACILITIES = auto()


class Grant(NamedTuple):
    reach: Reach
    permissions: frozenset[Permission]


GRANTS: dict[str, Grant] = {
    Role.ADMIN: Grant(
        Reach.EVERYONE, frozenset(Permission) - {Permission.USE_FIELD_APP, Permission.USE_CLINIC}
    ),
    Role.REVIEWER: Grant(
        Reach.OWN_SITES,
        frozenset(
            {
                Permission.VIEW_RECORDS,
                Permission.REVIEW,
                Permission.EDIT_RECORDS,
                Permission.REFER,
                Permission.ASSIGN,
                Permission.RESCUE,
                Permission.VIEW_REPORTS,
                Permission.EXPORT,
                Permission.IMPORT,
            }
        ),
    ),
    Role.WORKER: Grant(Reach.OWN_LIST, frozenset({Permission.USE_FIELD_APP})),
    Role.CLINICIAN: Grant(Reach.OWN_FACILITIES, frozenset({Permission.USE_CLINIC})),
}


def roles_with(permission: Permission) -> list[str]:
    return [role for role, grant in GRANTS.items() if permission in grant.permissions]
