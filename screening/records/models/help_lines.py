"""An admin's edits to the help lines. What has no row here stays as it was installed."""

from django.db import models


class HelpLineEdit(models.Model):
    country = models.CharField(max_length=2)
    kind = models.CharField(max_length=10)
    # Empty takes the line away.
    number = models.CharField(max_length=30, blank=True)
    organisation = models.CharField(max_length=60, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint("country", "kind", name="one_help_line_of_a_kind")]
