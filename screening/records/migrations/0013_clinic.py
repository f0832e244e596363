import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("records", "0012_link_of_a_sent_half"),
    ]

    operations = [
        migrations.CreateModel(
            name="PresentedSlip",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="UnplacedFinding",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("code", models.CharField(db_index=True, max_length=8)),
                ("age", models.PositiveSmallIntegerField()),
                ("sex", models.CharField(max_length=6)),
                ("day", models.DateField()),
                ("signed_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("versions", models.JSONField(default=list)),
            ],
        ),
        migrations.AddField(
            model_name="account",
            name="facilities",
            field=models.ManyToManyField(
                blank=True, to="records.facility", verbose_name="facilities"
            ),
        ),
        migrations.AddField(
            model_name="person",
            name="outside_id",
            field=models.CharField(blank=True, max_length=40, verbose_name="Health id"),
        ),
        migrations.AddField(
            model_name="referral",
            name="follows",
            field=models.UUIDField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="referral",
            name="signed_finding",
            field=models.JSONField(blank=True, null=True),
        ),
        migrations.AlterField(
            model_name="account",
            name="role",
            field=models.CharField(
                choices=[
                    ("admin", "Admin"),
                    ("reviewer", "Reviewer"),
                    ("worker", "Health worker"),
                    ("clinician", "Clinician"),
                ],
                default="worker",
                max_length=10,
                verbose_name="role",
            ),
        ),
        migrations.AddIndex(
            model_name="referral",
            index=models.Index(
                fields=["facility", "state", "due_on"], name="referrals_by_facility"
            ),
        ),
        migrations.AddField(
            model_name="presentedslip",
            name="facility",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="records.facility"
            ),
        ),
        migrations.AddField(
            model_name="presentedslip",
            name="referral",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="records.referral"
            ),
        ),
        migrations.AddField(
            model_name="unplacedfinding",
            name="clinician",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="unplacedfinding",
            name="facility",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="records.facility"
            ),
        ),
        migrations.AddField(
            model_name="unplacedfinding",
            name="village",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="records.village",
            ),
        ),
        migrations.AddConstraint(
            model_name="presentedslip",
            constraint=models.UniqueConstraint(
                models.F("facility"), models.F("referral"), name="presented_once"
            ),
        ),
    ]
