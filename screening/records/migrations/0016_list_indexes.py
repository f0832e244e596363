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
            model_name="person",
            index=models.Index(
                fields=["site", "screened_on", "left_on", "registered_on"], name="people_registered"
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
    ]
