"""What measuring a site's accuracy needs. The first release kept referrals, but nothing else."""

from datetime import timedelta
from typing import Any

import django.db.models.deletion
from django.db import migrations, models

WINDOW = timedelta(183)


def note_referrals(apps: Any, schema_editor: Any) -> None:
    Screening, Fact, Referral, Verification = (
        apps.get_model("records", name)
        for name in ("Screening", "Fact", "Referral", "Verification")
    )
    made_on = Fact.objects.filter(pk=models.OuterRef("pk")).values("day")
    days: dict[Any, list[Any]] = {}
    for person, day in Referral.objects.values_list("person", models.Subquery(made_on)):
        days.setdefault(person, []).append(day)
    theirs = Screening.objects.filter(person__in=Referral.objects.values("person"))
    rows = [
        Verification(id=pk, screening_id=pk, is_referred=True)
        for pk, person, taken_on in theirs.values_list("pk", "person", "taken_on")
        if any(taken_on <= day <= taken_on + WINDOW for day in days[person])
    ]
    Verification.objects.bulk_create(rows, batch_size=1000)
    # PostgreSQL alters no table while checks on its rows are pending.
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [
        ("records", "0007_report_indexes"),
    ]

    operations = [
        migrations.CreateModel(
            name="LocalRates",
            fields=[
                ("id", models.CharField(max_length=8, primary_key=True, serialize=False)),
                ("document", models.JSONField()),
            ],
        ),
        migrations.AddField(
            model_name="modelversion",
            name="card",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="modelversion",
            name="site",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="candidates",
                to="records.site",
            ),
        ),
        migrations.AddField(
            model_name="referral",
            name="is_invitation",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="site",
            name="clinicians_blind",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="site",
            name="own_models",
            field=models.JSONField(default=dict, editable=False),
        ),
        migrations.AddField(
            model_name="site",
            name="sample_share",
            field=models.FloatField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name="site",
            name="sample_since",
            field=models.DateField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="site",
            name="base_rates",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                to="records.localrates",
            ),
        ),
        migrations.CreateModel(
            name="Verification",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("is_referred", models.BooleanField(default=False)),
                ("draw_probability", models.FloatField(blank=True, null=True)),
                ("has_declined", models.BooleanField(default=False)),
                ("finding", models.CharField(blank=True, max_length=8)),
                ("days_to_finding", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("is_blind", models.BooleanField(default=False)),
                (
                    "screening",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, to="records.screening"
                    ),
                ),
            ],
        ),
        migrations.RunPython(note_referrals, migrations.RunPython.noop),
    ]
