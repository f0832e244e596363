"""What follows a visit: a referral, or another try at the door."""

import uuid

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from screening.records.models.accounts import Account
from screening.records.models.indexes import PostgreSQLIndex
from screening.records.models.labels import display_of
from screening.records.models.people import Person
from screening.records.models.places import Facility, Site
from screening.records.models.screenings import Screening


class Referral(models.Model):
    """A summary of its facts. Its id is that of the fact that made it."""

    class State(models.TextChoices):
        OPEN = "open", _("Waiting")
        ATTENDED = "attended", _("Attended")
        DECLINED = "declined", _("Declined")
        MOVED = "moved", _("Moved away")
        DIED = "died", _("Died")
        CLOSED = "closed", _("No longer needed")

    class Outcome(models.TextChoices):
        ATTENDED = "attended", _("Attended")
        DECLINED = "declined", _("Declined")
        NOT_YET = "not_yet", _("Not yet")

    class Diagnosis(models.TextChoices):
        DEMENTIA = "dementia", _("Dementia")
        MILD_IMPAIRMENT = "mci", _("Mild cognitive impairment")
        OTHER_CAUSE = "other", _("Another cause")
        NOTHING_FOUND = "none", _("Nothing found")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    person = models.ForeignKey(Person, models.CASCADE, related_name="referrals")
    site = models.ForeignKey(Site, models.PROTECT, null=True, blank=True, db_index=False)
    # Of several for one screening, the one with a finding has this, or else the latest.
    screening = models.OneToOneField(
        Screening, models.CASCADE, null=True, blank=True, related_name="referral"
    )
    # That screening's, since a rare form would otherwise be looked up for every referral.
    form = models.CharField(max_length=10, blank=True)
    # Empty while a reviewer has yet to say which place a phone meant.
    facility = models.ForeignKey(Facility, models.PROTECT, null=True, verbose_name=_("facility"))
    reason = models.TextField(_("reason"), blank=True)
    # Short enough to copy by hand. A phone makes it offline, so two may rarely be alike.
    code = models.CharField(_("code"), max_length=8, db_index=True)
    due_on = models.DateField(_("due date"))
    state = models.CharField(_("outcome"), max_length=8, choices=State, default=State.OPEN)
    diagnosis = models.CharField(_("diagnosis"), max_length=8, choices=Diagnosis, blank=True)
    # They accepted an invitation to the accuracy sample, and have no need of a doctor.
    is_invitation = models.BooleanField(default=False)
    is_signed = models.BooleanField(default=False)
    # The last that a clinician signed: its value, particulars and day.
    signed_finding = models.JSONField(null=True, blank=True)
    # The referral at whose visit a clinician made this one.
    follows = models.UUIDField(null=True, blank=True)
    # Of the step that it has left open, if any.
    step_due = models.DateField(null=True, blank=True)
    is_urgent = models.BooleanField(default=False)
    made_on = models.DateField()
    closed_on = models.DateField(null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    get_state_display = display_of("state")
    get_diagnosis_display = display_of("diagnosis")

    class Meta:
        indexes = [
            models.Index(fields=["state", "step_due", "site"], name="referrals_by_state"),
            models.Index(fields=["made_on", "site"], name="referrals_by_month"),
            models.Index(fields=["due_on", "site"], name="referrals_by_day"),
            models.Index(fields=["facility", "state", "due_on"], name="referrals_by_facility"),
            PostgreSQLIndex(
                fields=["person", "state", "made_on", "site"],
                condition=models.Q(is_invitation=False, follows=None),
                name="first_referrals",
            ),
        ]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(state="open", closed_on=None, diagnosis="")
                | ~models.Q(state="open") & models.Q(closed_on__isnull=False),
                name="a_referral_is_open_or_has_closed",
            )
        ]


class Attempt(models.Model):
    """A call at the door that led to no screening."""

    class Outcome(models.TextChoices):
        ABSENT = "absent", _("Not at home")
        REFUSED = "refused", _("Refused")
        LATER = "later", _("Come back later")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    person = models.ForeignKey(Person, models.CASCADE, related_name="attempts")
    worker = models.ForeignKey(Account, models.PROTECT)
    outcome = models.CharField(max_length=7, choices=Outcome)
    made_on = models.DateField()
