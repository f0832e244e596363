"""A programme's own wording in one language. Each upload makes a new row, and none is reworded."""

import uuid

from django.db import models
from django.utils import timezone


class Translation(models.Model):
    class State(models.TextChoices):
        DRAFT = "draft"
        PUBLISHED = "published"
        # Kept, so that one can tell what a family was asked on a given day.
        EARLIER = "earlier"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    code = models.CharField(max_length=10)
    name = models.CharField(max_length=40)
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    # By the English of each line.
    wording = models.JSONField(default=dict)
    # The rows of the last upload that were refused, each as [row, English, cause].
    faults = models.JSONField(default=list)
    reviewed_by = models.CharField(max_length=120, blank=True)
    is_by_model = models.BooleanField(default=False)
    # The last of the readers to whom it was offered when it was published.
    reach = models.PositiveSmallIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    published_at = models.DateTimeField(null=True)
    ended_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["code", "state"],
                condition=~models.Q(state="earlier"),
                name="one_draft_and_one_published_wording",
            )
        ]
