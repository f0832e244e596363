"""Makes room for facts, and for the columns that summarise them."""

import uuid
from typing import Any

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import screening.records.models.people
import screening.records.models.places


class InOneCopy(migrations.SeparateDatabaseAndState):
    """Changes to one table that has a constraint. SQLite would otherwise copy it for each."""

    def __init__(self, model_name: str, operations: list[Any]) -> None:
        super().__init__(operations, operations)
        self.model_name = model_name

    def database_forwards(
        self, app_label: str, schema_editor: Any, from_state: Any, to_state: Any
    ) -> None:
        if schema_editor.connection.vendor != "sqlite":
            super().database_forwards(app_label, schema_editor, from_state, to_state)
            return
        old, new = (
            state.apps.get_model(app_label, self.model_name) for state in (from_state, to_state)
        )
        for field in new._meta.concrete_fields:
            if field.column not in {each.column for each in old._meta.concrete_fields}:
                default = schema_editor.quote_value(schema_editor.effective_default(field))
                schema_editor.execute(
                    f'ALTER TABLE {new._meta.db_table} ADD "{field.column}" DEFAULT {default}'
                )
        # This makes the table again, as the new model describes it.
        schema_editor.add_constraint(new, new._meta.constraints[0])


class Migration(migrations.Migration):
    dependencies = [("records", "0002_audit_jobs_and_access")]

    operations = [
        InOneCopy(
            "person",
            [
                migrations.RemoveIndex("person", "records_per_worker__837e95_idx"),
                migrations.AddField("person", "advice_raised", models.BooleanField(default=False)),
                migrations.AddField(
                    "person", "awaits_referral", models.BooleanField(default=False)
                ),
                migrations.AddField(
                    "person",
                    "finding",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("dementia", "Dementia"),
                            ("mci", "Mild cognitive impairment"),
                            ("other", "Another cause"),
                            ("none", "Nothing found"),
                            ("specialist", "Sent on to a specialist"),
                        ],
                        max_length=10,
                    ),
                ),
                migrations.AddField("person", "has_conflict", models.BooleanField(default=False)),
                migrations.AddField("person", "is_held", models.BooleanField(default=False)),
                migrations.AddField("person", "is_urgent", models.BooleanField(default=False)),
                migrations.AddField(
                    "person", "name_key", models.CharField(blank=True, max_length=100)
                ),
                migrations.AddField("person", "need", models.CharField(blank=True, max_length=12)),
                migrations.AddField("person", "need_due", models.DateField(blank=True, null=True)),
                migrations.AddField("person", "next_due", models.DateField(blank=True, null=True)),
                migrations.AddField(
                    "person", "next_step", models.CharField(blank=True, max_length=12)
                ),
                migrations.AddField(
                    "person",
                    "stamp",
                    models.PositiveIntegerField(default=screening.records.models.people.new_stamp),
                ),
                migrations.AlterField(
                    "person",
                    "merged_into",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="duplicates",
                        to="records.person",
                    ),
                ),
                migrations.AlterField(
                    "person",
                    "site",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="records.site",
                    ),
                ),
                migrations.AlterField(
                    "person",
                    "status",
                    models.CharField(
                        choices=[
                            ("active", "Active"),
                            ("moved", "Moved away"),
                            ("died", "Died"),
                            ("merged", "Merged with another record"),
                            ("mistake", "Registered by mistake"),
                        ],
                        default="active",
                        max_length=7,
                    ),
                ),
                migrations.AlterField(
                    "person",
                    "village",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="records.village",
                    ),
                ),
                migrations.AlterField(
                    "person",
                    "worker",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="people",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                migrations.AddIndex(
                    model_name="person",
                    index=models.Index(
                        fields=["worker", "changed_at", "site", "status", "stamp"],
                        name="people_by_worker",
                    ),
                ),
                migrations.AddIndex(
                    model_name="person",
                    index=models.Index(
                        fields=["site", "next_step", "next_due", "worker"], name="people_by_step"
                    ),
                ),
                migrations.AddIndex(
                    model_name="person",
                    index=models.Index(fields=["name_key", "village"], name="people_by_sound"),
                ),
                migrations.AddIndex(
                    model_name="person",
                    index=models.Index(
                        condition=models.Q(("merged_into__isnull", False)),
                        fields=["merged_into"],
                        name="people_merged",
                    ),
                ),
                migrations.AddIndex(
                    model_name="person",
                    index=models.Index(
                        condition=models.Q(("need_due__isnull", False)),
                        fields=["site", "need_due", "need", "worker"],
                        name="people_in_need",
                    ),
                ),
                migrations.AddIndex(
                    model_name="person",
                    index=models.Index(
                        condition=models.Q(("is_urgent", True)),
                        fields=["site"],
                        name="people_is_urgent",
                    ),
                ),
                migrations.AddIndex(
                    model_name="person",
                    index=models.Index(
                        condition=models.Q(("awaits_referral", True)),
                        fields=["site"],
                        name="people_awaits_referral",
                    ),
                ),
                migrations.AddIndex(
                    model_name="person",
                    index=models.Index(
                        condition=models.Q(("advice_raised", True)),
                        fields=["site"],
                        name="people_advice_raised",
                    ),
                ),
                migrations.AddIndex(
                    model_name="person",
                    index=models.Index(
                        condition=models.Q(("has_conflict", True)),
                        fields=["site"],
                        name="people_has_conflict",
                    ),
                ),
                migrations.AddIndex(
                    model_name="person",
                    index=models.Index(
                        condition=models.Q(("is_held", True)),
                        fields=["site"],
                        name="people_is_held",
                    ),
                ),
                migrations.AddConstraint(
                    model_name="person",
                    constraint=models.CheckConstraint(
                        condition=models.Q(
                            models.Q(
                                ("merged_into__isnull", False),
                                ("status", "merged"),
                                models.Q(("merged_into", models.F("id")), _negated=True),
                            ),
                            models.Q(
                                models.Q(("status", "merged"), _negated=True), ("merged_into", None)
                            ),
                            _connector="OR",
                        ),
                        name="merged_into_another",
                    ),
                ),
                migrations.AddConstraint(
                    model_name="person",
                    constraint=models.CheckConstraint(
                        condition=models.Q(
                            models.Q(
                                ("need", ""),
                                ("need_due", None),
                                ("next_due", None),
                                ("next_step", ""),
                            ),
                            models.Q(
                                models.Q(("next_step", ""), _negated=True),
                                ("next_due__isnull", False),
                                ("status", "active"),
                            ),
                            _connector="OR",
                        ),
                        name="steps_are_dated_and_for_the_active",
                    ),
                ),
            ],
        ),
        InOneCopy(
            "screening",
            [
                migrations.AddField(
                    "screening", "is_withdrawn", models.BooleanField(default=False)
                ),
                migrations.AddField(
                    "screening", "language", models.CharField(blank=True, max_length=10)
                ),
                migrations.AddField(
                    "screening", "rules_tried", models.PositiveSmallIntegerField(default=1)
                ),
                migrations.AlterField(
                    "screening",
                    "advice",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("no_signs", "No clear signs"),
                            ("follow_up", "Follow up"),
                            ("see_doctor", "See a doctor"),
                            ("urgent", "Urgent"),
                        ],
                        max_length=10,
                    ),
                ),
                migrations.AlterField(
                    "screening",
                    "attention",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (0, "Counts without approval"),
                            (1, "Random sample"),
                            (2, "Sent by a family"),
                            (3, "Changed since review"),
                            (4, "Flagged"),
                            (5, "Urgent, from a family"),
                            (6, "Urgent"),
                        ],
                        default=0,
                    ),
                ),
                migrations.AlterField(
                    "screening",
                    "told_advice",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("no_signs", "No clear signs"),
                            ("follow_up", "Follow up"),
                            ("see_doctor", "See a doctor"),
                            ("urgent", "Urgent"),
                        ],
                        max_length=10,
                    ),
                ),
                migrations.AddConstraint(
                    model_name="screening",
                    constraint=models.CheckConstraint(
                        condition=models.Q(
                            ("is_withdrawn", False), ("review_state", "rejected"), _connector="OR"
                        ),
                        name="withdrawn_is_not_counted",
                    ),
                ),
                migrations.AddConstraint(
                    model_name="screening",
                    constraint=models.CheckConstraint(
                        condition=models.Q(
                            ("probability", None), ("probability__range", (0, 1)), _connector="OR"
                        ),
                        name="probability_is_a_share",
                    ),
                ),
            ],
        ),
        InOneCopy(
            "referral",
            [
                migrations.RemoveIndex("referral", "records_ref_state_4e92af_idx"),
                migrations.RemoveIndex("referral", "records_ref_due_on_c1e4ab_idx"),
                migrations.AddField("referral", "counted_on", models.DateField(null=True)),
                migrations.AddField("referral", "is_signed", models.BooleanField(default=False)),
                migrations.AddField("referral", "is_urgent", models.BooleanField(default=False)),
                migrations.AddField(
                    "referral",
                    "person",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="referrals",
                        to="records.person",
                    ),
                ),
                migrations.AddField(
                    "referral", "reason", models.TextField(blank=True, verbose_name="reason")
                ),
                migrations.AddField(
                    "referral",
                    "site",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="records.site",
                    ),
                ),
                migrations.AddField(
                    "referral", "step_due", models.DateField(blank=True, null=True)
                ),
                migrations.AlterField(
                    "referral",
                    "facility",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="records.facility",
                        verbose_name="facility",
                    ),
                ),
                migrations.AlterField(
                    "referral",
                    "screening",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="referral",
                        to="records.screening",
                    ),
                ),
                migrations.AlterField(
                    "referral",
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "Waiting"),
                            ("attended", "Attended"),
                            ("declined", "Declined"),
                            ("moved", "Moved away"),
                            ("died", "Died"),
                            ("closed", "No longer needed"),
                        ],
                        default="open",
                        max_length=8,
                        verbose_name="outcome",
                    ),
                ),
                migrations.AddIndex(
                    model_name="referral",
                    index=models.Index(
                        fields=["state", "step_due", "site"], name="referrals_by_state"
                    ),
                ),
                migrations.AddIndex(
                    model_name="referral",
                    index=models.Index(fields=["counted_on", "site"], name="referrals_by_month"),
                ),
                migrations.AddIndex(
                    model_name="referral",
                    index=models.Index(fields=["due_on", "site"], name="referrals_by_day"),
                ),
                migrations.AddConstraint(
                    model_name="referral",
                    constraint=models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("closed_on", None), ("diagnosis", ""), ("state", "open")),
                            models.Q(
                                models.Q(("state", "open"), _negated=True),
                                ("closed_on__isnull", False),
                            ),
                            _connector="OR",
                        ),
                        name="a_referral_is_open_or_has_closed",
                    ),
                ),
            ],
        ),
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterField(
                    "facility",
                    "id",
                    models.BigAutoField(
                        default=screening.records.models.places.place_id,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                migrations.AlterField(
                    "village",
                    "id",
                    models.BigAutoField(
                        default=screening.records.models.places.place_id,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
            ]
        ),
        migrations.AddField("erasure", "kept_until", models.DateTimeField(blank=True, null=True)),
        migrations.AlterField(
            "flag",
            "kind",
            models.CharField(
                choices=[
                    ("too_quick", "Implausibly quick"),
                    ("same_answers", "Same answers as the visits before"),
                    ("read_backwards", "Scale may be read backwards"),
                    ("wrong_clock", "The phone's clock was wrong"),
                    ("duplicate", "May be registered twice"),
                    ("advice_differs", "The family was told other advice"),
                    ("reassigned", "The person is now another worker's"),
                    ("revoked", "From a revoked phone or a deactivated worker"),
                    ("resent", "Sent again with other answers"),
                    ("unexpected", "Of someone who was not on her list"),
                    ("after_leaving", "Of someone recorded as moved away or dead"),
                ],
                max_length=16,
            ),
        ),
        migrations.CreateModel(
            name="Fact",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("kind", models.CharField(max_length=20)),
                ("data", models.JSONField(default=dict)),
                ("role", models.CharField(max_length=10)),
                ("phone_id", models.UUIDField(blank=True, null=True)),
                ("happened_at", models.DateTimeField()),
                ("day", models.DateField()),
                ("arrived_at", models.DateTimeField()),
                ("seen", models.DateTimeField(blank=True, null=True)),
                (
                    "held",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("person", "The server does not know this person"),
                            ("place", "The server does not know this village or facility"),
                            ("visit", "A visit to someone who is not on her list"),
                            ("change", "A change by someone who is not their health worker now"),
                        ],
                        max_length=6,
                    ),
                ),
            ],
        ),
        migrations.AddField(
            "fact",
            "author",
            models.ForeignKey(
                blank=True,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            "fact",
            "person",
            models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="facts",
                to="records.person",
            ),
        ),
        migrations.AddConstraint(
            model_name="fact",
            constraint=models.CheckConstraint(
                condition=models.Q(("phone_id", None), ("author__isnull", False), _connector="OR"),
                name="a_phones_fact_has_an_author",
            ),
        ),
    ]
