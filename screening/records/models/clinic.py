"""What a clinic keeps beside people's facts."""

import uuid

from django.db import models
from django.utils import timezone

from screening.records.models.accounts import Account
from screening.records.models.places import Facility, Village
from screening.records.models.referrals import Referral


class PresentedSlip(models.Model):
    """Someone who was referred elsewhere brought their code here, so this facility may see them."""

    referral = models.ForeignKey(Referral, models.CASCADE, related_name="+")
    facility = models.ForeignKey(Facility, models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint("facility", "referral", name="presented_once")]


class UnplacedFinding(models.Model):
    """Signed against a code whose visit has not arrived. It becomes facts when the visit does."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    code = models.CharField(max_length=8, db_index=True)
    age = models.PositiveSmallIntegerField()
    sex = models.CharField(max_length=6)
    village = models.ForeignKey(Village, models.PROTECT, null=True, related_name="+")
    facility = models.ForeignKey(Facility, models.PROTECT, related_name="+")
    day = models.DateField()
    signed_at = models.DateTimeField(default=timezone.now)
    # Who signed last.
    clinician = models.ForeignKey(Account, models.PROTECT, related_name="+")
    # Oldest first. Each has an `id`, its `author`'s id and an `assessment`.
    versions = models.JSONField(default=list)
