"""A family's answers in progress, and the private links that reach them."""

import secrets

from django.db import models
from django.utils import timezone

from screening.records.models.people import Person


def unguessable() -> str:
    return secrets.token_urlsafe(18)


class Journey(models.Model):
    person = models.OneToOneField(Person, models.CASCADE, related_name="journey")
    # The form that is being filled, if one is, and the part of it last answered.
    form = models.CharField(max_length=10, blank=True)
    part = models.CharField(max_length=11, blank=True)
    # Every form's answers together, so that nothing is asked twice. No key means "not yet asked".
    answers = models.JSONField(default=dict)
    # Form -> the screening that a change to these answers revises.
    screening_ids = models.JSONField(default=dict)
    # The prevention plan's finished answers. It has no score, so it is no screening.
    plan = models.JSONField(null=True, blank=True)
    # What the pages keep beside the answers: each form's version, and when things were asked.
    notes = models.JSONField(default=dict)
    changed_at = models.DateTimeField(default=timezone.now)
    last_result_at = models.DateTimeField(null=True, blank=True)


class Link(models.Model):
    class Kind(models.TextChoices):
        OWNER = "owner"
        READER = "reader"
        ORIENTATION = "orientation"
        INFORMANT = "informant"

    token = models.CharField(primary_key=True, max_length=24, default=unguessable)
    journey = models.ForeignKey(Journey, models.CASCADE, related_name="links")
    kind = models.CharField(max_length=11, choices=Kind)

    class Meta:
        constraints = [models.UniqueConstraint("journey", "kind", name="one_link_of_a_kind")]
