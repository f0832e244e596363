"""A filled form, and each version of its answers and result."""

import uuid
from functools import cached_property
from typing import Any

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from questionnaires.models import QUESTIONNAIRES
from screening.instruments import CARE, MAIN
from screening.records.models.accounts import Account
from screening.records.models.indexes import PostgreSQLIndex
from screening.records.models.labels import display_of
from screening.records.models.people import Person
from screening.records.models.places import Site
from screening.results.result import Advice, Status

NEWEST = ["taken_on", "received_at"]
# Indexes carry what lists filter on, so that a rare match is found without reading the table.
FILTERED = ["review_state", "advice", "form", "source", "worker"]
WAITING = models.Q(review_state="new", attention__gt=0)
IS_A_CHECK = ~models.Q(review_state="rejected") & ~models.Q(form=CARE.slug)
# Families who come by a link chose to, and are never drawn, so theirs are no part of a study.
IS_STUDIED = (
    models.Q(form=MAIN.slug) & ~models.Q(source="family") & ~models.Q(review_state="rejected")
)
# All that a study tells its checks apart by.
STUDIED = [
    *("finding", "status", "advice", "is_referred", "draw_probability", "has_declined"),
    *("is_blind", "sex", "schooling", "language"),
]
COUNTED_APART = {
    "for_a_doctor": models.Q(advice__in=[Advice.SEE_DOCTOR.value, Advice.URGENT.value]),
    "of_care": models.Q(form=CARE.slug),
}


class Screening(models.Model):
    class Source(models.TextChoices):
        FAMILY = "family", _("Family")
        FIELD = "field", _("Home visit")
        PAPER = "paper", _("Paper form")

    class Review(models.TextChoices):
        NEW = "new", _("New")
        APPROVED = "approved", _("Approved")
        NEEDS_FIX = "needs_fix", _("Needs a fix")
        REJECTED = "rejected", _("Rejected")

    class Attention(models.IntegerChoices):
        """Why a new screening is in the review queue. The highest comes first."""

        NONE = 0, _("Counts without approval")
        SAMPLE = 1, _("Random sample")
        FAMILY = 2, _("Sent by a family")
        CHANGED = 3, _("Changed since review")
        FLAGGED = 4, _("Flagged")
        # Anyone may post these, so they cannot bury what staff have seen.
        FAMILY_URGENT = 5, _("Urgent, from a family")
        URGENT = 6, _("Urgent")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    person = models.ForeignKey(Person, models.CASCADE, related_name="screenings", db_index=False)
    form = models.CharField(max_length=10)
    source = models.CharField(max_length=6, choices=Source)
    site = models.ForeignKey(Site, models.PROTECT, null=True, blank=True, db_index=False)
    worker = models.ForeignKey(Account, models.PROTECT, null=True, blank=True, db_index=False)
    # The date where the visit happened, which is the one that every list and report uses.
    taken_on = models.DateField()
    received_at = models.DateTimeField(default=timezone.now)
    # By the phone's own clock, which may be wrong.
    started_at = models.DateTimeField(null=True, blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)
    # That it was asked in, where that is known.
    language = models.CharField(max_length=10, blank=True)
    # What a phone told the family, which the server's own scoring may contradict.
    told_advice = models.CharField(max_length=10, choices=Advice, blank=True)

    # Copied from the revision that stands, so that lists and reports need no join.
    revision_number = models.PositiveSmallIntegerField(default=1)
    status = models.CharField(max_length=12, choices=Status)
    advice = models.CharField(max_length=10, choices=Advice, blank=True)
    probability = models.FloatField(null=True, blank=True)
    age = models.PositiveSmallIntegerField(null=True, blank=True)
    sex = models.CharField(max_length=6, blank=True)
    # Equal for two memory checks with the same 27 answers.
    pattern = models.CharField(max_length=27, blank=True)
    # The version of its form's rules that its answers were last tried against.
    rules_tried = models.PositiveSmallIntegerField(default=1)

    # Made by mistake. It then counts as rejected too.
    is_withdrawn = models.BooleanField(default=False)
    review_state = models.CharField(max_length=9, choices=Review, default=Review.NEW)
    review_note = models.TextField(blank=True)
    # Counts decisions, so that a reviewer who has not seen the last one cannot replace it.
    review_number = models.PositiveSmallIntegerField(default=0)
    reviewed_by = models.ForeignKey(
        Account, models.PROTECT, null=True, blank=True, related_name="+", db_index=False
    )
    attention = models.PositiveSmallIntegerField(choices=Attention, default=Attention.NONE)

    # What became of it, as far as that bears on whether it was right.
    # For a need or a concern. Accepting an invitation is not being referred.
    is_referred = models.BooleanField(default=False)
    # The chance with which they were drawn for the accuracy sample, if they were.
    draw_probability = models.FloatField(null=True, blank=True)
    has_declined = models.BooleanField(default=False)
    # Signed, and soon enough after the check.
    finding = models.CharField(max_length=8, blank=True)
    days_to_finding = models.PositiveSmallIntegerField(null=True, blank=True)
    # The clinician had not seen the scores.
    is_blind = models.BooleanField(default=False)

    # So that a study needs no join: the person's years of schooling, and the day of their last
    # scored check before this one.
    schooling = models.FloatField(null=True, blank=True)
    previous_on = models.DateField(null=True, blank=True)

    get_source_display = display_of("source")
    get_status_display = display_of("status")
    get_advice_display = display_of("advice")
    get_review_state_display = display_of("review_state")
    get_attention_display = display_of("attention")

    class Meta:
        indexes = [
            models.Index(fields=[*NEWEST, "site", *FILTERED, "person"], name="screenings_by_date"),
            models.Index(
                fields=["person", "taken_on", "site", *FILTERED], name="screenings_of_people"
            ),
            models.Index(fields=["site", *NEWEST, *FILTERED], name="screenings_by_site"),
            models.Index(fields=["worker", "received_at"], name="screenings_by_worker"),
            # In the order of the dashboard's groups, so that counting them needs no sort.
            models.Index(
                fields=["site", "worker", "advice", "review_state", "form", "taken_on", "person"],
                name="screenings_for_reports",
            ),
            PostgreSQLIndex(
                fields=["person", "taken_on", "site", "form"],
                condition=IS_A_CHECK,
                name="checks_of_people",
            ),
            # Without the person, many rows share one entry, which makes it small.
            PostgreSQLIndex(
                fields=["site", "worker", "advice", "form", "taken_on"],
                condition=IS_A_CHECK,
                name="checks_for_charts",
            ),
            PostgreSQLIndex(
                fields=["taken_on", "form"], condition=IS_A_CHECK, name="checks_by_day"
            ),
            # For one site's flagged screenings.
            PostgreSQLIndex(fields=["site", "id"], name="screenings_of_sites"),
            # SQLite reads the table for any column that an index lacks, even its condition's.
            models.Index(
                fields=[
                    *("site", *STUDIED, "taken_on", "previous_on", "probability"),
                    *("form", "source", "review_state"),
                ],
                condition=IS_STUDIED,
                name="checks_for_studies",
            ),
            models.Index(
                fields=["id", "form", "worker", "probability"],
                name="screenings_of_referrals",
            ),
            models.Index(
                fields=["attention", *NEWEST, "site", *FILTERED],
                condition=WAITING,
                name="review_queue",
            ),
            models.Index(
                fields=[*NEWEST, "site"],
                condition=models.Q(review_state="needs_fix"),
                name="screenings_to_fix",
            ),
            *(
                models.Index(
                    fields=[
                        "person",
                        "taken_on",
                        "site",
                        "review_state",
                        "advice",
                        "form",
                        "worker",
                    ],
                    condition=condition,
                    name=f"screenings_{name}",
                )
                for name, condition in COUNTED_APART.items()
            ),
        ]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(is_withdrawn=False) | models.Q(review_state="rejected"),
                name="withdrawn_is_not_counted",
            ),
            models.CheckConstraint(
                condition=models.Q(probability=None) | models.Q(probability__range=(0, 1)),
                name="probability_is_a_share",
            ),
        ]

    @property
    def form_title(self) -> str:
        return str(QUESTIONNAIRES[self.form]._meta.verbose_name)

    @property
    def version(self) -> str:
        """Changes with every correction and every decision."""
        return f"{self.revision_number}.{self.review_number}"

    @cached_property
    def answers(self) -> dict[str, Any]:
        return self.latest().answers

    def latest(self) -> "Revision":
        return self.revisions.get(number=self.revision_number)


class Revision(models.Model):
    screening = models.ForeignKey(
        Screening, models.CASCADE, related_name="revisions", db_index=False
    )
    number = models.PositiveSmallIntegerField()
    form_version = models.PositiveSmallIntegerField()
    # Without the unknown answers.
    answers = models.JSONField()
    # The fields of a Result, which names its model's version.
    result = models.JSONField()
    author = models.ForeignKey(Account, models.PROTECT, null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint("screening", "number", name="one_revision_a_number")]

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError("A stored result never changes. Add a revision.")
        super().save(*args, **kwargs)


class Flag(models.Model):
    """A reason for a reviewer to look at a screening."""

    class Kind(models.TextChoices):
        TOO_QUICK = "too_quick", _("Implausibly quick")
        SAME_ANSWERS = "same_answers", _("Same answers as the visits before")
        READ_BACKWARDS = "read_backwards", _("Scale may be read backwards")
        WRONG_CLOCK = "wrong_clock", _("The phone's clock was wrong")
        DUPLICATE = "duplicate", _("May be registered twice")
        ADVICE_DIFFERS = "advice_differs", _("The family was told other advice")
        REASSIGNED = "reassigned", _("The person is now another worker's")
        REVOKED = "revoked", _("From a revoked phone or a deactivated worker")
        RESENT = "resent", _("Sent again with other answers")
        UNEXPECTED = "unexpected", _("Of someone who was not on her list")
        AFTER_LEAVING = "after_leaving", _("Of someone recorded as moved away or dead")

    screening = models.ForeignKey(Screening, models.CASCADE, related_name="flags", db_index=False)
    kind = models.CharField(max_length=16, choices=Kind)

    class Meta:
        constraints = [models.UniqueConstraint("screening", "kind", name="one_flag_of_a_kind")]
