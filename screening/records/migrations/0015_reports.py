"""The days by which reports count, worked out for the records that are already there."""

from typing import Any

import django.db.models.deletion
from django.db import migrations, models
from django.db.models import F, OuterRef, Subquery

CASCADE, PROTECT = django.db.models.deletion.CASCADE, django.db.models.deletion.PROTECT


def date_people(apps: Any) -> None:
    people = apps.get_model("records", "Person").objects
    facts = apps.get_model("records", "Fact").objects.filter(person=OuterRef("pk"))
    checks = apps.get_model("records", "Screening").objects.filter(person=OuterRef("pk"))
    checks = checks.exclude(review_state="rejected").exclude(form="care")
    people.exclude(status="mistake").update(
        registered_on=Subquery(facts.filter(kind="registered").values("day")[:1]),
        screened_on=Subquery(checks.order_by("taken_on").values("taken_on")[:1]),
    )
    merged = people.filter(status="merged")
    for kept, day in list(
        merged.exclude(registered_on=None).values_list("merged_into", "registered_on")
    ):
        people.filter(pk=kept).exclude(registered_on__lte=day).update(registered_on=day)
    merged.update(registered_on=None)
    people.filter(screened_on__lt=F("registered_on")).update(registered_on=F("screened_on"))
    leavings = facts.filter(kind="left").order_by("-happened_at")
    people.filter(status__in=["moved", "died"]).update(left_on=Subquery(leavings.values("day")[:1]))


def date_referrals(apps: Any) -> None:
    referrals = apps.get_model("records", "Referral").objects
    made = apps.get_model("records", "Fact").objects.filter(pk=OuterRef("pk"))
    referrals.update(made_on=Subquery(made.values("day")))
    examination = apps.get_model("records", "Examination")
    rows = (
        examination(
            id=referral.pk,
            person_id=referral.person_id,
            site_id=referral.site_id,
            facility_id=referral.facility_id,
            screening_id=referral.screening_id,
            finding=referral.diagnosis,
            found_on=referral.closed_on,
            days_waited=max((referral.closed_on - referral.made_on).days, 0),
        )
        for referral in referrals.exclude(diagnosis="")
    )
    examination.objects.bulk_create(rows, batch_size=1000)


def fill(apps: Any, schema_editor: Any) -> None:
    date_people(apps)
    date_referrals(apps)
    # PostgreSQL alters no table while checks on its rows are pending.
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.connection.check_constraints()


def place(to: str) -> models.ForeignKey:
    return models.ForeignKey(to, PROTECT, db_index=False, null=True)


class Migration(migrations.Migration):
    dependencies = [("records", "0014_names_of_places")]

    operations = [
        migrations.AddField(
            "site",
            "dhis2_code",
            models.CharField(
                blank=True,
                help_text="The code of its organisation unit, if you send reports to DHIS2.",
                max_length=50,
                verbose_name="code in DHIS2",
            ),
        ),
        *(
            migrations.AddField("person", name, models.DateField(blank=True, null=True))
            for name in ("registered_on", "screened_on", "left_on")
        ),
        migrations.RemoveIndex("referral", "referrals_by_month"),
        migrations.RenameField("referral", "counted_on", "made_on"),
        migrations.CreateModel(
            "Examination",
            [
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("person", models.ForeignKey("records.person", CASCADE, "examinations")),
                ("site", place("records.site")),
                ("facility", place("records.facility")),
                ("screening", models.ForeignKey("records.screening", CASCADE, "+", null=True)),
                (
                    "finding",
                    models.CharField(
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
                ("found_on", models.DateField(db_index=True)),
                ("days_waited", models.PositiveIntegerField(null=True)),
            ],
        ),
        migrations.RunPython(fill),
        migrations.AddIndex(
            "referral", models.Index(fields=["made_on", "site"], name="referrals_by_month")
        ),
        migrations.AddIndex(
            "person",
            models.Index(
                fields=["screened_on", "left_on", "registered_on", "site"], name="people_registered"
            ),
        ),
    ]
