"""Indexes for lists, for the dashboard, and for finding what was withdrawn."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("records", "0015_reports"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="person",
            name="people_registered",
        ),
        migrations.RemoveIndex(
            model_name="screening",
            name="screenings_for_reports",
        ),
        migrations.AddIndex(
            model_name="auditevent",
            index=models.Index(fields=["action"], name="audit_by_action"),
        ),
        migrations.AddIndex(
            model_name="person",
            index=models.Index(
                fields=["site", "screened_on", "left_on", "registered_on", "id"],
                name="people_registered",
            ),
        ),
        migrations.AddIndex(
            model_name="person",
            index=models.Index(
                condition=models.Q(("next_due__isnull", False)),
                fields=["-is_urgent", "next_due", "id", "site", "next_step", "worker", "village"],
                name="people_by_due",
            ),
        ),
        migrations.AddIndex(
            model_name="person",
            index=models.Index(fields=["worker", "site"], name="people_by_list"),
        ),
        migrations.AddIndex(
            model_name="person",
            index=models.Index(
                condition=models.Q(("left_on__isnull", False)),
                fields=["left_on", "id"],
                name="people_left",
            ),
        ),
        migrations.AddIndex(
            model_name="screening",
            index=models.Index(
                fields=["site", "worker", "advice", "review_state", "form", "taken_on", "person"],
                name="screenings_for_reports",
            ),
        ),
        migrations.AddIndex(
            model_name="screening",
            index=models.Index(
                condition=models.Q(("review_state", "needs_fix")),
                fields=["taken_on", "received_at", "site"],
                name="screenings_to_fix",
            ),
        ),
        migrations.AddIndex(
            model_name="screening",
            index=models.Index(
                condition=models.Q(("advice__in", ["see_doctor", "urgent"])),
                fields=["person", "taken_on", "site", "review_state", "advice", "form", "worker"],
                name="screenings_for_a_doctor",
            ),
        ),
        migrations.AddIndex(
            model_name="screening",
            index=models.Index(
                condition=models.Q(("form", "care")),
                fields=["person", "taken_on", "site", "review_state", "advice", "form", "worker"],
                name="screenings_of_care",
            ),
        ),
    ]
