"""Background work and its files, kept as rows so that a dead broker or machine loses nothing."""

import uuid
from datetime import date

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from screening.records.models.accounts import Account


class Job(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")
        CANCELLED = "cancelled", _("Cancelled")

    class Name(models.TextChoices):
        EXPORT = "export", _("Export")
        MONTHLY_REPORT = "monthly_report", _("Monthly report")
        CHECK_IMPORT = "check_import", _("Check before importing")
        IMPORT = "import", _("Import")
        CALIBRATE = "calibrate", _("Calibration")
        UNDO_IMPORT = "undo_import", _("Undo an import")
        TIDY = "tidy"
        SCRUB = "scrub"

    UNFINISHED = (State.WAITING, State.RUNNING)

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(max_length=200)
    arguments = models.JSONField(default=dict)
    owner = models.ForeignKey(Account, models.PROTECT, null=True, blank=True)
    language = models.CharField(max_length=15, default="en")
    state = models.CharField(max_length=9, choices=State, default=State.WAITING, db_index=True)
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    outcome = models.JSONField(null=True, blank=True)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    # New for each attempt, so that a worker that was given up for dead can change nothing.
    claim = models.UUIDField(null=True, editable=False)
    # The last sign of life, or the time that it ended.
    seen_at = models.DateTimeField(default=timezone.now)
    crashes = models.PositiveSmallIntegerField(default=0)
    # Someone who may be in an upload was erased during this attempt.
    saw_erasure = models.BooleanField(default=False)

    @property
    def is_finished(self) -> bool:
        return self.state not in self.UNFINISHED

    @property
    def tag(self) -> str:
        """Tells it from others that were asked alike."""
        return self.id.hex[:6]

    def stamp(self, day: date) -> str:
        """For its files' names."""
        return f"{day}-{self.tag}"


class JobContents(models.Model):
    """Whom a job's files hold, so that an erasure deletes those files and no others."""

    job = models.OneToOneField(Job, models.CASCADE, primary_key=True, related_name="contents")
    people = models.BinaryField()


class StoredFile(models.Model):
    """An upload or an export."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(max_length=255)
    content_type = models.CharField(max_length=100)
    size = models.PositiveBigIntegerField()
    owner = models.ForeignKey(Account, models.PROTECT, null=True, blank=True)
    job = models.ForeignKey(Job, models.CASCADE, null=True, blank=True, related_name="files")
    expires_at = models.DateTimeField(db_index=True)


class Chunk(models.Model):
    file = models.ForeignKey(StoredFile, models.CASCADE, related_name="chunks")
    content = models.BinaryField()
