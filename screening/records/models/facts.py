"""What has happened to a person. Every other row about them is a summary of these."""

import uuid
from datetime import UTC, datetime, timedelta
from typing import Any

from django.db import models
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _

from screening.records.models.accounts import Account
from screening.records.models.people import Person
from screening.records.permissions import GRANTS, Reach

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MILLISECOND = timedelta(milliseconds=1)
# Roles of authors who have no account.
FAMILY, SYSTEM = "family", "system"


def is_staff(role: str) -> bool:
    return role in GRANTS and GRANTS[role].reach is not Reach.OWN_LIST


class Fact(models.Model):
    class Kind(models.TextChoices):
        REGISTERED = "registered"
        DETAILS_CHANGED = "details_changed"
        ASSIGNED = "assigned"
        SCREENED = "screened"
        REVIEWED = "reviewed"
        ADVICE_RAISED = "advice_raised"
        TOLD = "told"
        NOT_SEEN = "not_seen"
        CONCERN = "concern"
        CALL_REQUESTED = "call_requested"
        CALLED = "called"
        REFERRED = "referred"
        REFERRAL_CHANGED = "referral_changed"
        FOLLOWED_UP = "followed_up"
        FINDING = "finding"
        NEED_ENDED = "need_ended"
        DRAWN = "drawn"
        INVITATION_DECLINED = "invitation_declined"
        LEFT = "left"
        RETURNED = "returned"
        MERGED = "merged"
        KEPT_APART = "kept_apart"
        CHOSEN = "chosen"
        ACCEPTED = "accepted"
        UNDONE = "undone"

    class Held(models.TextChoices):
        """Why a reviewer must look. All but a held change count meanwhile."""

        PERSON = "person", _("The server does not know this person")
        PLACE = "place", _("The server does not know this village or facility")
        VISIT = "visit", _("A visit to someone who is not on her list")
        CHANGE = "change", _("A change by someone who is not their health worker now")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    # The record that it was made on. A merge moves no fact, so that it can be undone.
    person = models.ForeignKey(Person, models.CASCADE, related_name="facts")
    kind = models.CharField(max_length=20)
    data = models.JSONField(default=dict)
    author = models.ForeignKey(
        Account, models.PROTECT, null=True, blank=True, related_name="+", db_index=False
    )
    # The author's, at the time.
    role = models.CharField(max_length=10)
    phone_id = models.UUIDField(null=True, blank=True)
    happened_at = models.DateTimeField()
    # The date where it happened.
    day = models.DateField()
    arrived_at = models.DateTimeField()
    # Its author had seen every fact that had arrived by then.
    seen = models.DateTimeField(null=True, blank=True)
    held = models.CharField(max_length=6, choices=Held, blank=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(phone_id=None) | models.Q(author__isnull=False),
                name="a_phones_fact_has_an_author",
            )
        ]

    def save(self, *args: Any, **kwargs: Any) -> None:
        raise TypeError("A fact never changes, and only records.services adds one.")

    @cached_property
    def flat(self) -> dict[str, Any]:
        """As the pathway reads it."""
        at = (self.happened_at - EPOCH) // MILLISECOND
        return {**self.data, "id": str(self.id), "kind": self.kind, "at": at, "on": str(self.day)}

    @property
    def order(self) -> tuple[int, str]:
        return self.flat["at"], self.flat["id"]

    @property
    def is_by_staff(self) -> bool:
        return is_staff(self.role)

    def follows(self, other: "Fact") -> bool:
        """Whether its author knew of the other."""
        was_fetched = self.seen is not None and other.arrived_at <= self.seen
        is_same_phone = self.phone_id is not None and self.phone_id == other.phone_id
        if other.kind == "chosen" and self.data.get("signed"):
            return was_fetched  # A correction keeps the visit's time, which is before the choice.
        return (was_fetched or is_same_phone) and other.order < self.order
