"""Indexes for the dashboard."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("records", "0006_help_lines"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="screening",
            name="screenings_of_referrals",
        ),
        migrations.AddIndex(
            model_name="screening",
            index=models.Index(
                fields=["site", "worker", "advice", "review_state", "form", "taken_on"],
                name="screenings_for_reports",
            ),
        ),
        migrations.AddIndex(
            model_name="screening",
            index=models.Index(
                fields=["id", "form", "worker", "probability"], name="screenings_of_referrals"
            ),
        ),
    ]
