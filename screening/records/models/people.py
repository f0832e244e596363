"""The older person, whether a family's nameless relative or someone on a worker's list."""

import random
import uuid
from datetime import date

from django.db import models
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from screening.records.models.accounts import Account
from screening.records.models.indexes import PostgreSQLIndex
from screening.records.models.places import Site, Village


def new_stamp() -> int:
    return random.getrandbits(31)


def years_between(since: date, day: date) -> int:
    return day.year - since.year - ((day.month, day.day) < (since.month, since.day))


class Finding(models.TextChoices):
    DEMENTIA = "dementia", _("Dementia")
    MILD_IMPAIRMENT = "mci", _("Mild cognitive impairment")
    OTHER_CAUSE = "other", _("Another cause")
    NOTHING_FOUND = "none", _("Nothing found")
    SPECIALIST = "specialist", _("Sent on to a specialist")


class Person(models.Model):
    """A summary of their facts, which `records.services` keeps up."""

    class Consent(models.TextChoices):
        OWN = "own", _("Their own")
        PROXY = "proxy", _("By a relative or carer")

    class Status(models.TextChoices):
        ACTIVE = "active", _("Active")
        MOVED = "moved", _("Moved away")
        DIED = "died", _("Died")
        MERGED = "merged", _("Merged with another record")
        MISTAKE = "mistake", _("Registered by mistake")

    LEFT = (Status.MOVED, Status.DIED)

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    site = models.ForeignKey(Site, models.PROTECT, null=True, blank=True, db_index=False)
    village = models.ForeignKey(Village, models.PROTECT, null=True, blank=True, db_index=False)
    worker = models.ForeignKey(
        Account, models.PROTECT, null=True, blank=True, related_name="people", db_index=False
    )
    name = models.CharField(_("name"), max_length=100, blank=True)
    # Alike for spellings of one name, so that duplicates are found by an index.
    name_key = models.CharField(max_length=100, blank=True)
    # How the name sounds, and the phone's digits.
    search_text = models.TextField(blank=True, default="")
    household = models.CharField(_("household"), max_length=100, blank=True)
    phone = models.CharField(_("phone"), max_length=30, blank=True)
    # Such as a national health id.
    outside_id = models.CharField(_("Health id"), max_length=40, blank=True)
    sex = models.CharField(_("sex"), max_length=6, blank=True)
    education_years = models.FloatField(_("years of schooling"), null=True, blank=True)
    # Either a birth date, or an age and the day it was given: no birthday is invented.
    birth_date = models.DateField(_("date of birth"), null=True, blank=True)
    stated_age = models.PositiveSmallIntegerField(_("age"), null=True, blank=True)
    stated_age_on = models.DateField(null=True, blank=True)
    consent = models.CharField(_("consent"), max_length=5, choices=Consent, blank=True)
    consent_version = models.PositiveSmallIntegerField(null=True, blank=True)
    status = models.CharField(max_length=7, choices=Status, default=Status.ACTIVE)
    merged_into = models.ForeignKey(
        "self", models.CASCADE, null=True, blank=True, related_name="duplicates", db_index=False
    )
    is_fictional = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    # Moves when the person or anything about them changes, so that phones fetch them again.
    changed_at = models.DateTimeField(default=timezone.now)
    # New at each change. A phone whose stamps add up to another sum has missed something.
    stamp = models.PositiveIntegerField(default=new_stamp)

    # The leading step, and the leading one of those that call for a doctor.
    next_step = models.CharField(max_length=12, blank=True)
    next_due = models.DateField(null=True, blank=True)
    need = models.CharField(max_length=12, blank=True)
    need_due = models.DateField(null=True, blank=True)
    is_urgent = models.BooleanField(default=False)
    # Something calls for a doctor, and no referral has been made for it.
    awaits_referral = models.BooleanField(default=False)
    finding = models.CharField(max_length=10, choices=Finding, blank=True)
    # Today's rules give their answers stronger advice, and they have not yet been told.
    advice_raised = models.BooleanField(default=False)
    has_conflict = models.BooleanField(default=False)
    is_held = models.BooleanField(default=False)
    # So that a report can say how things stood on a past day. A family is never registered.
    registered_on = models.DateField(null=True, blank=True)
    screened_on = models.DateField(null=True, blank=True)
    left_on = models.DateField(null=True, blank=True)

    class Meta:
        indexes = [
            models.Index(
                fields=["worker", "changed_at", "site", "status", "stamp"], name="people_by_worker"
            ),
            models.Index(fields=["village", "name", "merged_into", "id"], name="people_by_village"),
            models.Index(fields=["site", "next_step", "next_due", "worker"], name="people_by_step"),
            models.Index(
                fields=["site", "screened_on", "left_on", "registered_on", "id"],
                name="people_registered",
            ),
            PostgreSQLIndex(
                fields=["screened_on", "registered_on", "left_on"], name="people_screened"
            ),
            models.Index(
                fields=["-is_urgent", "next_due", "id", "site", "next_step", "worker", "village"],
                condition=Q(next_due__isnull=False),
                name="people_by_due",
            ),
            models.Index(fields=["worker", "site"], name="people_by_list"),
            models.Index(
                fields=["left_on", "id"], condition=Q(left_on__isnull=False), name="people_left"
            ),
            models.Index(fields=["name_key", "village"], name="people_by_sound"),
            # Search reads all of it, which is far less than the table.
            models.Index(fields=["site", "search_text", "status", "id"], name="people_by_search"),
            models.Index(
                fields=["merged_into"], condition=Q(merged_into__isnull=False), name="people_merged"
            ),
            models.Index(
                fields=["site", "need_due", "need", "worker"],
                condition=Q(need_due__isnull=False),
                name="people_in_need",
            ),
            PostgreSQLIndex(
                fields=["-is_urgent", "need_due", "id", "site", "consent", "worker"],
                condition=Q(awaits_referral=True),
                name="people_to_refer",
            ),
            *(
                models.Index(fields=["site"], condition=Q(**{mark: True}), name=f"people_{mark}")
                for mark in (
                    "is_urgent",
                    "awaits_referral",
                    "advice_raised",
                    "has_conflict",
                    "is_held",
                )
            ),
        ]
        constraints = [
            models.CheckConstraint(
                condition=Q(status="merged", merged_into__isnull=False) & ~Q(merged_into=F("id"))
                | ~Q(status="merged") & Q(merged_into=None),
                name="merged_into_another",
            ),
            models.CheckConstraint(
                condition=Q(next_step="", next_due=None, need="", need_due=None)
                | ~Q(next_step="") & Q(status="active", next_due__isnull=False),
                name="steps_are_dated_and_for_the_active",
            ),
        ]

    @property
    def seen(self) -> str:
        """Goes with a change, to say which of their facts its author had seen."""
        return self.changed_at.isoformat()

    def age_on(self, day: date) -> int | None:
        since = self.birth_date or self.stated_age_on
        if since is None:
            return None
        years = years_between(since, day)
        return years if self.birth_date else (self.stated_age or 0) + max(years, 0)


class Erasure(models.Model):
    """All that remains of an erased person: an id, so that a late upload cannot revive them."""

    person_id = models.UUIDField(primary_key=True)
    erased_at = models.DateTimeField(default=timezone.now, db_index=True)
    # For a family's draft, which no phone holds and no restore could keep past this day.
    kept_until = models.DateTimeField(null=True, blank=True)
