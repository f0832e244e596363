"""Who may sign in. Families never do."""

from functools import cached_property
from typing import Any

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils.translation import gettext_lazy as _

from screening.records.models.places import Facility, Site
from screening.records.permissions import GRANTS, Permission, Reach, Role


class Account(AbstractUser):
    Role = Role

    REQUIRED_FIELDS = []

    role = models.CharField(_("role"), max_length=10, choices=Role, default=Role.WORKER)
    sites = models.ManyToManyField(Site, blank=True, verbose_name=_("sites"))
    # A clinician's. Each counts only while she also has its site.
    facilities = models.ManyToManyField(Facility, blank=True, verbose_name=_("facilities"))
    needs_second_factor = models.BooleanField(
        _("needs a code from an authenticator app to sign in"), default=False
    )
    # Sessions and links that are older than this no longer work.
    access_changed_at = models.DateTimeField(null=True, editable=False)
    # When the newest sign-in link was made, which is the only one that works.
    invited_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        verbose_name = _("account")
        verbose_name_plural = _("accounts")

    def __str__(self) -> str:
        return self.get_full_name() or self.username

    def save(self, *args: Any, **kwargs: Any) -> None:
        # createsuperuser knows nothing of roles.
        if self.is_superuser:
            self.role = self.Role.ADMIN
        super().save(*args, **kwargs)

    @property
    def permissions(self) -> frozenset[Permission]:
        return GRANTS[self.role].permissions if self.is_active else frozenset()

    @property
    def reach(self) -> Reach:
        return GRANTS[self.role].reach

    def can(self, permission: Permission) -> bool:
        return permission in self.permissions

    @cached_property
    def site_ids(self) -> list[int]:
        return list(self.sites.values_list("pk", flat=True))

    def has_perm(self, perm: str, obj: Any = None) -> bool:
        """Django's admin asks this. It edits only accounts, sites and their places."""
        is_account = perm.endswith("_account")
        return self.can(Permission.MANAGE_ACCOUNTS if is_account else Permission.MANAGE_SITES)

    def has_module_perms(self, app_label: str) -> bool:
        return self.can(Permission.MANAGE_ACCOUNTS) or self.can(Permission.MANAGE_SITES)

    def get_session_auth_hash(self) -> str:
        """A session ends when this changes: with the password, the second factor or access."""
        changed = self.access_changed_at.timestamp() if self.access_changed_at else ""
        return f"{super().get_session_auth_hash()}{'+' * self.needs_second_factor}{changed}"
