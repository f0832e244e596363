"""What became of a check, as far as it bears on whether the check was right."""

from django.db import models

from screening.records.models.screenings import Screening


class Verification(models.Model):
    """A summary of facts. A check that led to none of these has no row."""

    # The screening's.
    id = models.UUIDField(primary_key=True)
    screening = models.OneToOneField(Screening, models.CASCADE)
    # For a need or a concern. Accepting an invitation is not being referred.
    is_referred = models.BooleanField(default=False)
    # The chance with which they were drawn for the accuracy sample, if they were.
    draw_probability = models.FloatField(null=True, blank=True)
    has_declined = models.BooleanField(default=False)
    # Signed, and soon enough after the check.
    finding = models.CharField(max_length=8, blank=True)
    days_to_finding = models.PositiveSmallIntegerField(null=True, blank=True)
    # The clinician had not seen the scores.
    is_blind = models.BooleanField(default=False)
