"""What a clinic found, and when."""

from django.db import models

from screening.records.models.people import Finding, Person
from screening.records.models.places import Facility, Site
from screening.records.models.screenings import Screening


class Examination(models.Model):
    """A summary of facts: the finding that stands for a referral, or one made without any."""

    # The referral's, or else the finding's.
    id = models.UUIDField(primary_key=True)
    person = models.ForeignKey(Person, models.CASCADE, related_name="examinations")
    site = models.ForeignKey(Site, models.PROTECT, null=True, db_index=False)
    facility = models.ForeignKey(Facility, models.PROTECT, null=True, db_index=False)
    # The check that led to it.
    screening = models.ForeignKey(Screening, models.CASCADE, null=True, related_name="+")
    finding = models.CharField(max_length=10, choices=Finding)
    found_on = models.DateField(db_index=True)
    # Since the referral. Only its first finding has this, and an invitation's has not.
    days_waited = models.PositiveIntegerField(null=True)
