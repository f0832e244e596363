"""What imports have stored, and how each site's files are to be read."""

from django.db import models
from django.utils import timezone

from screening.records.models.accounts import Account
from screening.records.models.places import Site


class ImportBatch(models.Model):
    """The rows that one transaction stored, so that they can be counted and undone. Only ids."""

    # Of the job, which is deleted long before this is.
    job_id = models.UUIDField(db_index=True)
    site = models.ForeignKey(Site, models.CASCADE)
    kind = models.CharField(max_length=20)
    author = models.ForeignKey(Account, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    people = models.PositiveIntegerField(default=0)
    screenings = models.PositiveIntegerField(default=0)
    filled = models.PositiveIntegerField(default=0)
    facts = models.JSONField(default=list)
    # The new people and screenings.
    added = models.JSONField(default=list)
    # [A keyed digest of a register number or of a row, whom it stands for, whether it is numbered].
    aliases = models.JSONField(default=list)
    is_undone = models.BooleanField(default=False)
    # People and screenings that an undo left, since someone has worked with them.
    kept = models.PositiveIntegerField(default=0)


class ImportHabits(models.Model):
    """The columns and values that someone has matched in a site's files of one kind."""

    site = models.ForeignKey(Site, models.CASCADE, db_index=False)
    kind = models.CharField(max_length=20)
    columns = models.JSONField(default=dict)
    values = models.JSONField(default=dict)

    class Meta:
        constraints = [models.UniqueConstraint("site", "kind", name="one_set_of_import_habits")]
