"""Who did what, and when. It names records by id and never holds health data."""

from django.db import models
from django.utils import timezone

from screening.records.actions import Kind, action_choices
from screening.records.models.accounts import Account
from screening.records.models.labels import display_of


class AuditEvent(models.Model):
    at = models.DateTimeField(default=timezone.now, db_index=True)
    actor = models.ForeignKey(Account, models.PROTECT, null=True, blank=True, db_index=False)
    kind = models.CharField(max_length=7, choices=Kind, default=Kind.CHANGE)
    action = models.CharField(max_length=60, choices=action_choices)
    # A code that narrows the action: a page's name, a file's format, a reviewer's decision.
    detail = models.CharField(max_length=60, blank=True)
    subject = models.CharField(max_length=60, blank=True, db_index=True)
    # Not a foreign key: the entry outlives the person's record.
    person_id = models.UUIDField(null=True, blank=True)

    get_kind_display = display_of("kind")
    get_action_display = display_of("action")

    class Meta:
        indexes = [
            models.Index(fields=["kind", "at"]),
            models.Index(fields=["actor", "at", "kind"]),
            models.Index(fields=["action"], name="audit_by_action"),
            models.Index(fields=["person_id"], name="audit_by_person"),
        ]
