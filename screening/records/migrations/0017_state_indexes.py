"""Indexes for a million screenings, and two fewer for every visit to write."""

from typing import Any

from django.db import migrations, models

from screening.records.models.indexes import PostgreSQLIndex

IS_A_CHECK = ~models.Q(review_state="rejected") & ~models.Q(form="care")
# Search gives the same without it, so a server that lacks or forbids the extension still upgrades.
SEARCH_INDEX = """
DO $$ BEGIN
    CREATE EXTENSION IF NOT EXISTS pg_trgm;
    CREATE INDEX IF NOT EXISTS people_by_trigram ON records_person
        USING gin (search_text gin_trgm_ops);
EXCEPTION WHEN insufficient_privilege OR feature_not_supported OR undefined_file
    OR undefined_object THEN NULL;
END $$
"""


def index_search(apps: Any, schema_editor: Any) -> None:
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.execute(SEARCH_INDEX)


def note_forms(apps: Any, schema_editor: Any) -> None:
    Referral, Screening = (apps.get_model("records", name) for name in ("Referral", "Screening"))
    form = Screening.objects.filter(pk=models.OuterRef("screening")).values("form")
    Referral.objects.exclude(screening=None).update(form=models.Subquery(form))


def without_own_index(model: str, index: str) -> migrations.SeparateDatabaseAndState:
    """Its unique constraint has one. AlterField would make SQLite copy the whole table."""
    field: Any = models.ForeignKey(
        "records.screening", models.CASCADE, related_name=f"{model}s", db_index=False
    )
    drop = migrations.RunSQL(
        f"DROP INDEX {index}", f"CREATE INDEX {index} ON records_{model} (screening_id)"
    )
    return migrations.SeparateDatabaseAndState(
        [drop], [migrations.AlterField(model, "screening", field)]
    )


class Migration(migrations.Migration):
    dependencies = [
        ("records", "0016_list_indexes"),
    ]

    operations = [
        without_own_index("flag", "records_flag_screening_id_d562ced2"),
        without_own_index("revision", "records_revision_screening_id_11c5cd86"),
        migrations.AddField("referral", "form", models.CharField(blank=True, max_length=10)),
        migrations.RunPython(index_search, migrations.RunPython.noop),
        migrations.AddIndex(
            model_name="person",
            index=PostgreSQLIndex(
                condition=models.Q(("awaits_referral", True)),
                fields=["-is_urgent", "need_due", "id", "site", "consent", "worker"],
                name="people_to_refer",
            ),
        ),
        migrations.AddIndex(
            model_name="referral",
            index=PostgreSQLIndex(
                condition=models.Q(("follows", None), ("is_invitation", False)),
                fields=["person", "state", "made_on", "site"],
                name="first_referrals",
            ),
        ),
        migrations.AddIndex(
            model_name="screening",
            index=PostgreSQLIndex(
                condition=IS_A_CHECK,
                fields=["person", "taken_on", "site", "form"],
                name="checks_of_people",
            ),
        ),
        migrations.AddIndex(
            model_name="screening",
            index=PostgreSQLIndex(
                condition=IS_A_CHECK,
                fields=["site", "worker", "advice", "form", "taken_on"],
                name="checks_for_charts",
            ),
        ),
        migrations.RunPython(note_forms, migrations.RunPython.noop),
    ]
