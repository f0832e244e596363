"""Models that were uploaded or calibrated here. With none active, the bundled one scores."""

from django.db import models
from django.utils import timezone


class LocalRates(models.Model):
    """Base rates that a site has used. They stay, since results name them."""

    id = models.CharField(primary_key=True, max_length=8)
    document = models.JSONField()


class ModelVersion(models.Model):
    version = models.CharField(max_length=40, unique=True)
    form = models.CharField(max_length=10)
    document = models.JSONField()
    # For every site that has no model of its own.
    is_active = models.BooleanField(default=False)
    # If it was calibrated here: on whose records, and its model card.
    site = models.ForeignKey(
        "Site", models.PROTECT, null=True, blank=True, related_name="candidates"
    )
    card = models.TextField(blank=True)
    uploaded_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "form", condition=models.Q(is_active=True), name="one_active_model_a_form"
            )
        ]
