"""Small indexes from which PostgreSQL counts, where it would read a whole table."""

from django.db import migrations
from django.db.models import Q

from screening.records.models.indexes import PostgreSQLIndex

IS_A_CHECK = ~Q(review_state="rejected") & ~Q(form="care")


class Migration(migrations.Migration):
    dependencies = [("records", "0018_checks_for_studies")]

    operations = [
        migrations.AddIndex(
            "person",
            PostgreSQLIndex(
                fields=["screened_on", "registered_on", "left_on"], name="people_screened"
            ),
        ),
        migrations.AddIndex(
            "screening",
            PostgreSQLIndex(
                fields=["taken_on", "form"], condition=IS_A_CHECK, name="checks_by_day"
            ),
        ),
        migrations.AddIndex(
            "screening", PostgreSQLIndex(fields=["site", "id"], name="screenings_of_sites")
        ),
    ]
