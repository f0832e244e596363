"""A family's answers in progress, and the private links that reach them."""

import secrets
from copy import deepcopy
from typing import Any

from django.db import models
from django.utils import timezone

from questionnaires.models import QUESTIONNAIRES
from screening.records.models.people import Person

# In Journey.notes while something is unfinished: how the journey stood at its last result.
SETTLED = "settled"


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

    def as_settled(self) -> dict[str, Any] | None:
        if self.form:
            return self.notes.get(SETTLED)
        kept = {name: getattr(self, name) for name in ("answers", "screening_ids", "notes")}
        return deepcopy(kept) if self.last_result_at else None

    def keep_settled(self, settled: dict[str, Any] | None) -> None:
        self.notes.pop(SETTLED, None)
        if self.form and settled:
            self.notes[SETTLED] = settled

    @property
    def is_repeating(self) -> bool:
        """The whole check was begun again, and not just one of its forms."""
        settled = self.notes.get(SETTLED, {}).get("screening_ids")
        return bool(settled) and self.screening_ids.keys().isdisjoint(settled)

    def settle_too(self, answers: dict[str, Any]) -> None:
        """Answers from another phone are not the owner's to give up, unless of a repeat."""
        settled = self.notes.get(SETTLED)
        if settled and not self.is_repeating:
            settled["answers"] |= answers

    def drop_unfinished(self) -> None:
        dropped, was_repeating = self.answers, self.is_repeating
        for name, value in self.notes.get(SETTLED, {}).items():
            setattr(self, name, value)
        # The first release kept nothing for a repeat to go back to.
        if not self.screening_ids:
            self.answers = {}
        self.form = self.part = ""
        # A link to a half that is dropped would show the older answers, and write over them.
        halves = {
            half.part
            for form in QUESTIONNAIRES.values()
            for half in form.halves
            for step in form.steps_in(half.part)
            if was_repeating or any(dropped.get(n) != self.answers.get(n) for n in step.fields)
        }
        self.links.filter(kind__in=halves).delete()


class Link(models.Model):
    class Kind(models.TextChoices):
        OWNER = "owner"
        READER = "reader"
        ORIENTATION = "orientation"
        INFORMANT = "informant"
        # Was a half's link, until that half was sent.
        SENT = "sent"

    token = models.CharField(primary_key=True, max_length=24, default=unguessable)
    journey = models.ForeignKey(Journey, models.CASCADE, related_name="links")
    kind = models.CharField(max_length=11, choices=Kind)

    class Meta:
        constraints = [models.UniqueConstraint("journey", "kind", name="one_link_of_a_kind")]
