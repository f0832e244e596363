"""Puts all that a study counts by on the screening itself, in place of a table beside it."""

from typing import Any

from django.db import migrations, models
from django.db.models import Case, OuterRef, Q, Subquery, When

IS_STUDIED = Q(form="memory") & ~Q(source="family") & ~Q(review_state="rejected")
VERIFIED: dict[str, Any] = {
    "is_referred": models.BooleanField(default=False),
    "draw_probability": models.FloatField(blank=True, null=True),
    "has_declined": models.BooleanField(default=False),
    "finding": models.CharField(blank=True, max_length=8),
    "days_to_finding": models.PositiveSmallIntegerField(blank=True, null=True),
    "is_blind": models.BooleanField(default=False),
}
INDEXED = [
    *("site", "finding", "status", "advice", "is_referred", "draw_probability", "has_declined"),
    *("is_blind", "sex", "schooling", "language", "taken_on", "previous_on", "probability"),
    *("form", "source", "review_state"),
]


def fill(apps: Any, schema_editor: Any) -> None:
    screenings, people, verifications = (
        apps.get_model("records", name).objects for name in ("Screening", "Person", "Verification")
    )
    its_own = verifications.filter(screening=OuterRef("pk"))
    screenings.filter(pk__in=verifications.values("screening")).update(
        **{name: Subquery(its_own.values(name)) for name in VERIFIED}
    )
    day, moment = OuterRef("taken_on"), OuterRef("received_at")
    earlier = screenings.filter(
        IS_STUDIED,
        Q(taken_on__lt=day)
        | Q(taken_on=day, received_at__lt=moment)
        | Q(taken_on=day, received_at=moment, pk__lt=OuterRef("pk")),
        person=OuterRef("person"),
        status="scored",
    )
    previous_on = Subquery(earlier.order_by("-taken_on").values("taken_on")[:1])
    screenings.update(
        schooling=Subquery(people.filter(pk=OuterRef("person")).values("education_years")),
        previous_on=Case(When(form="memory", then=previous_on)),
    )
    # PostgreSQL alters no table while checks on its rows are pending.
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("records", "0017_state_indexes")]

    operations = [
        *(migrations.AddField("screening", name, field) for name, field in VERIFIED.items()),
        migrations.AddField("screening", "schooling", models.FloatField(blank=True, null=True)),
        migrations.AddField("screening", "previous_on", models.DateField(blank=True, null=True)),
        migrations.RunPython(fill),
        migrations.DeleteModel("Verification"),
        migrations.AddIndex(
            "screening",
            models.Index(fields=INDEXED, condition=IS_STUDIED, name="checks_for_studies"),
        ),
    ]
