"""A worker's phone, and the server's answer to each record that it sent."""

import uuid

from django.db import models
from django.utils import timezone

from screening.records.models.accounts import Account
from screening.records.models.people import Person


class Phone(models.Model):
    """One worker on one phone."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    worker = models.ForeignKey(Account, models.PROTECT, related_name="phones")
    # Encrypts her records on that phone. Kept here, so that a forgotten PIN loses nothing.
    key = models.BinaryField()
    created_at = models.DateTimeField(default=timezone.now)
    # When her password was last given on it, if that was after it was first set up.
    signed_in_again_at = models.DateTimeField(null=True, blank=True)
    revoked_at = models.DateTimeField(null=True, blank=True)
    last_sync_at = models.DateTimeField(null=True, blank=True)
    unsent = models.PositiveIntegerField(default=0)


class Receipt(models.Model):
    id = models.UUIDField(primary_key=True, editable=False)
    phone = models.ForeignKey(Phone, models.PROTECT, related_name="receipts")
    # Not a foreign key: the person's own record may be the one that was rejected.
    person_id = models.UUIDField(null=True, db_index=True)
    received_at = models.DateTimeField(default=timezone.now)
    # Tells a retry from other content under the same id.
    digest = models.CharField(max_length=64, blank=True)
    # Empty if the record was accepted. If not, the record is kept beside its reason.
    rejected_because = models.TextField(blank=True)
    rejected_record = models.JSONField(null=True, blank=True)

    class Meta:
        indexes = [
            models.Index(
                fields=["received_at"],
                condition=~models.Q(rejected_because=""),
                name="rejected_receipts",
            )
        ]


class Holding(models.Model):
    """A person who has been on a worker's phone, and whom she may visit before it next syncs."""

    worker = models.ForeignKey(Account, models.PROTECT, related_name="+")
    person = models.ForeignKey(Person, models.CASCADE, related_name="holdings")

    class Meta:
        constraints = [models.UniqueConstraint("worker", "person", name="one_holding_a_person")]
